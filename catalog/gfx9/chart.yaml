# The memory chart: stages from the waves to memory, each a list of boxes. A line is a label and the
# key of a metric; `in` and `out` label the arrows from the stage before and to the one after.
# The chart takes the place of `block`, a table or a panel, as long as it has a line for each row.
block: "3.1"
stages:
  - - title: Waves
      lines: {Per CU: chart.wavefront_occupancy, Slots: chart.occupancy, Life: chart.wave_life, SALU: chart.salu, SMEM: chart.smem,
              VALU: chart.valu, MFMA: chart.mfma, VMEM: chart.vmem, LDS: chart.lds, GWS: chart.gws, Branch: chart.br}
    - title: Compute units
      lines: {Active CUs: chart.active_cus, All CUs: chart.num_cus, VGPRs: chart.vgpr, SGPRs: chart.sgpr, LDS: chart.lds_allocation,
              Scratch: chart.scratch_allocation, Waves: chart.wavefronts, Workgroups: chart.workgroups}
  - - title: LDS
      in: {Req: chart.lds_req}
      lines: {Busy: chart.lds_util, Latency: chart.lds_latency, BW: chart.lds_bw}
    - title: Vector L1
      in: {Flat rd: chart.flat_rd, Flat wr: chart.flat_wr, Flat at: chart.flat_atomic, Buf rd: chart.buffer_rd, Buf wr: chart.buffer_wr,
           Buf at: chart.buffer_atomic, Read: chart.vl1_rd, Write: chart.vl1_wr, Atomic: chart.vl1_atomic}
      lines: {Hit: chart.vl1_hit, Latency: chart.vl1_lat, Coalesce: chart.vl1_coalesce, Stall: chart.vl1_stall, BW: chart.vl1_bw}
      out: {Read: chart.vl1_l2_rd, Write: chart.vl1_l2_wr, Atomic: chart.vl1_l2_atomic, Rd: chart.vl1_l2_rd_bw, Wr: chart.vl1_l2_wr_bw,
            At: chart.vl1_l2_atomic_bw}
    - title: Scalar L1
      in: {Read: chart.sl1d_rd}
      lines: {Hit: chart.sl1d_hit, Latency: chart.sl1d_lat}
      out: {Read: chart.sl1d_l2_rd, Write: chart.sl1d_l2_wr, Atomic: chart.sl1d_l2_atomic, Rd: chart.sl1d_l2_rd_bw}
    - title: Instr cache
      in: {Fetch: chart.il1_fetch}
      lines: {Hit: chart.il1_hit, Latency: chart.il1_lat}
      out: {Read: chart.il1_l2_rd, Rd: chart.il1_l2_rd_bw}
  - - title: L2
      lines: {Read: chart.l2_rd, Write: chart.l2_wr, Atomic: chart.l2_atomic, Hit: chart.l2_hit, Rd latency: chart.l2_rd_lat,
              Wr latency: chart.l2_wr_lat, BW: chart.l2_bw}
      out: {Read: chart.fabric_l2_rd, Write: chart.fabric_l2_wr, Atomic: chart.fabric_l2_atomic, Read BW: chart.fabric_rd_bw,
            Write BW: chart.fabric_wr_bw}
  - - title: Fabric
      lines: {Rd latency: chart.fabric_rd_lat, Wr latency: chart.fabric_wr_lat, Atomic lat: chart.fabric_atomic_lat}
      out: {Read: chart.hbm_rd, Write: chart.hbm_wr, Est. read BW: chart.hbm_rd_bw, Est. write BW: chart.hbm_wr_bw}
  - - title: HBM
      lines: {BW: chart.hbm_bw}
