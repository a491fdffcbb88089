# The memory chart, in the notation of ../gfx9/chart.yaml. It stands for all nine tables of panel 3.
block: "3"
stages:
  - - title: Workgroup processors
  - - title: LDS
      in: {Req: chart.lds_req}
      lines: {Busy: chart.lds_util, Conflict: chart.lds_conflict_rate, BW: chart.lds_bw}
    - title: GL0
      in: {Read: chart.gl0_rd, Write: chart.gl0_wr}
      lines: {Hit: chart.vl1_hit, BW: chart.vl1_bw}
      out: {Rd: chart.gl0_gl1_rd_bw, Wr: chart.gl0_gl1_wr_bw}
    - title: Scalar cache
      in: {Read: chart.sl1d_rd}
      lines: {Hit: chart.sl1d_hit}
      out: {Rd: chart.sl1d_gl1_rd_bw}
    - title: Instr cache
      in: {Fetch: chart.il1_fetch}
      lines: {Hit: chart.il1_hit}
      out: {Rd: chart.il1_gl1_rd_bw}
  - - title: GL1
      lines: {Busy: chart.gl1_util, Hit: chart.gl1_hit, Stall on GL2: chart.gl1_stall}
      out: {Read: chart.gl1_l2_rd_bw, Write: chart.gl1_l2_wr_bw}
  - - title: GL2
      lines: {Busy: chart.l2_util, Hit: chart.l2_hit}
      out: {Read: chart.fabric_rd_bw, Write: chart.fabric_wr_bw}
  - - title: Arbiter (GCEA)
      lines: {Busy: chart.arbiter_util, Stall: chart.arbiter_stall}
  - - title: DRAM
      lines: {Read: chart.dram_rd_bw, Write: chart.dram_wr_bw}
