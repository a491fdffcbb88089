# gfx1151 (RDNA 3.5), the family's chip in full. docs/catalog.md describes the notation.
# Ids and formulas are those of rocprof-compute 3.10, which gives bandwidths in bytes a second.
# A key is gfx9's where the metric means the same: GL0 is there the vector L1, and GL2 is L2.
terms:
  # Time and room
  seconds: Duration / 1e9
  hertz: $max_sclk * 1e6
  cu_ghz: $max_sclk * $cu_per_gpu / 1000
  wgps: MAX(1, TO_INT($cu_per_gpu / 2))
  # Operations. No counter tells their type, so every lane of a vector instruction counts as one.
  valu_flops: $wave_size * SQ_INSTS_VALU_sum
  valu_f64: $wave_size * SQ_INSTS_VALU_DP_sum
  peak_valu: 128 * $cu_ghz
  peak_f64: 4 * $cu_ghz
  valu_issue_ns: SQ_INSTS_VALU_sum / (2 * $cu_ghz) # Each of the two SIMDs of a CU issues one a cycle.
  # Waves
  dependency_wait: RATIO(100 * SQ_WAIT_ANY, SQ_WAVE_CYCLES)
  # LDS
  lds_useful_cycles: SQC_LDS_IDX_ACTIVE_sum - SQC_LDS_BANK_CONFLICT_sum
  lds_bytes: $lds_useful_cycles * 4 * $lds_banks_per_cu
  lds_peak: 128 * $cu_per_gpu * $hertz
  # Instruction cache and scalar cache
  sqc_peak: 64 * $sqc_per_gpu * $hertz
  l1i_hit_rate: RATIO(100 * SQC_ICACHE_HITS_sum, SQC_ICACHE_HITS_sum + SQC_ICACHE_MISSES_sum)
  l1i_fill_bytes: 128 * SQC_TC_INST_REQ_sum
  sl1d_hit_rate: RATIO(100 * SQC_DCACHE_HITS_sum, SQC_DCACHE_HITS_sum + SQC_DCACHE_MISSES_sum)
  sl1d_fill_bytes: 128 * SQC_TC_DATA_READ_REQ_sum
  # GL0, the vector cache of a CU
  gl0_hit_rate: RATIO(100 * (TCP_REQ_sum - TCP_REQ_MISS_sum), TCP_REQ_sum)
  gl0_bytes: 64 * TCP_REQ_sum
  gl0_peak: 128 * $cu_per_gpu * $hertz
  # GL1, the cache of a shader array
  gl1_hit_rate: RATIO(100 * (GL1C_REQ_sum - GL1C_REQ_MISS_sum), GL1C_REQ_sum)
  gl1_bytes: 64 * (TCP_GL1_REQ_READ_sum + TCP_GL1_REQ_WRITE_sum)
  gl1_peak: 128 * $num_gl1c * $hertz
  gl1_gl2_read_bytes: 32 * GL1C_GL2_REQ_READ_32B_sum + 64 * GL1C_GL2_REQ_READ_64B_sum + 128 * GL1C_GL2_REQ_READ_128B_sum
  gl1_gl2_write_bytes: 32 * GL1C_GL2_REQ_WRITE_32B_sum + 64 * GL1C_GL2_REQ_WRITE_64B_sum
  # GL2, and the fabric behind it
  gl2_hit_rate: RATIO(100 * GL2C_HIT_sum, GL2C_HIT_sum + GL2C_MISS_sum)
  gl2_bytes: $gl1_gl2_read_bytes + $gl1_gl2_write_bytes
  gl2_read_bytes: 32 * GL2C_READ_32_REQ_sum + 64 * GL2C_READ_64_REQ_sum + 96 * GL2C_COMPRESSED_READ_96_REQ_sum + 128 * GL2C_READ_128_REQ_sum
  gl2_peak: 128 * $total_l2_chan * $hertz
  fabric_read_bytes: 32 * GL2C_EA_RDREQ_32B_sum + 64 * GL2C_EA_RDREQ_64B_sum + 96 * GL2C_EA_RDREQ_96B_sum + 128 * GL2C_EA_RDREQ_128B_sum
  fabric_writes_32: GL2C_MC_WRREQ_sum - GL2C_EA_WRREQ_64B_sum
  fabric_write_bytes: 64 * GL2C_EA_WRREQ_64B_sum + 32 * NOISE_CLAMP($fabric_writes_32, GL2C_MC_WRREQ_sum)
  fabric_bytes: $fabric_read_bytes + $fabric_write_bytes
  memory_peak: $max_mclk * 1e6 * 4 * $num_memory_channels * 4 # Four transfers a cycle, of 4 B a channel.

panels:
  0: {title: Top Stats, alias: topstats}
  1: {title: System Info, alias: sysinfo}

  2:
    title: System Speed-of-Light
    alias: sol
    tables:
      1:
        title: System Speed-of-Light
        style: peak
        metrics:
          sol.valu_flops:
            name: VALU FLOPs
            each: $valu_flops / Duration
            peak: $peak_valu
            unit: GFLOP/s
            about: Lanes of vector instructions a second. Integer work counts too, and a multiply-add or a dual issue only once.
          sol.valu_flops_f64:
            name: VALU FLOPs (F64)
            each: $valu_f64 / Duration
            peak: $peak_f64
            unit: GFLOP/s
            about: Lanes of double-precision instructions a second.
          sol.ipc:
            name: IPC
            each: RATIO(SQ_INSTS_ALL_sum - SQ_INSTS_INTERNAL_sum, SQ_BUSY_CYCLES_sum)
            peak: 5
            unit: Instr/cycle
            about: Instructions sent to an execution unit, for each cycle in which a sequencer was busy.
          sol.wavefront_occupancy:
            name: Wavefront Occupancy
            each: RATIO(SQ_WAVE_CYCLES_sum, SQ_BUSY_CYCLES_avr)
            peak: $max_waves_per_cu * $cu_per_gpu
            unit: Wavefronts
            about: Waves resident on the GPU at once, averaged over its busy time.
          sol.l2_cache_hit_rate:
            name: GL2 Cache Hit Rate
            each: $gl2_hit_rate
            peak: 100
            pop: None
            unit: pct
            about: Share of GL2 lookups that hit.
          sol.l2_fabric_read_bw:
            name: GL2-Fabric Read BW
            each: $fabric_read_bytes / $seconds
            peak: $memory_peak
            unit: Bytes/s
            excess: hits in a last-level cache, or memory that makes more than four transfers a cycle
            about: Bytes a second that GL2 reads from the fabric.
          sol.l2_fabric_write_bw:
            name: GL2-Fabric Write BW
            each: (64 * GL2C_EA_WRREQ_64B_sum + 32 * $fabric_writes_32) / $seconds
            peak: $memory_peak
            unit: Bytes/s
            excess: hits in a last-level cache, or memory that makes more than four transfers a cycle
            about: Bytes a second that GL2 writes to the fabric.
          sol.lds_bank_conflicts:
            name: LDS Bank Conflicts
            each: SQC_LDS_BANK_CONFLICT
            unit: Conflicts
            about: Cycles of a dispatch that the LDS lost to bank conflicts.
          sol.dependency_wait:
            name: Wave Dependency Wait
            each: $dependency_wait
            peak: 100
            pop: None
            unit: pct
            about: Share of wave time spent waiting for a result or a barrier.
          sol.issue_wait:
            name: Wave Issue Wait
            each: RATIO(100 * SQ_WAIT_INST_ANY, SQ_WAVE_CYCLES)
            peak: 100
            pop: None
            unit: pct
            about: Share of wave time spent ready, but waiting for a turn to issue.
          sol.vl1d_cache_hit_rate:
            name: GL0 Cache Hit Rate (TCP Cache)
            each: $gl0_hit_rate
            peak: 100
            pop: None
            unit: pct
            about: Share of GL0 requests that did not miss.
          sol.vl1d_cache_bw:
            name: GL0 Cache BW (TCP Cache)
            each: $gl0_bytes / $seconds
            peak: $gl0_peak
            unit: Bytes/s
            about: Bytes a second through GL0, at 64 B a request.
          sol.gl1_cache_hit_rate:
            name: GL1 Cache Hit Rate
            each: $gl1_hit_rate
            peak: 100
            pop: None
            unit: pct
            about: Share of GL1 requests that did not miss.
          sol.gl1_cache_read_bw:
            name: GL1 Cache Read BW
            each: $gl1_gl2_read_bytes / $seconds
            peak: $gl1_peak
            unit: Bytes/s
            about: Bytes a second that GL1 reads from GL2.
          sol.l2_cache_read_bw:
            name: GL2 Cache BW
            each: $gl2_read_bytes / $seconds
            peak: $gl2_peak
            unit: Bytes/s
            about: Bytes a second that all clients read from GL2. Writes are left out.
          sol.sl1d_cache_hit_rate:
            name: Scalar Data Cache Hit Rate
            each: $sl1d_hit_rate
            peak: 100
            pop: None
            unit: pct
            about: Share of scalar cache lookups that hit.
          sol.sl1d_fill_bw:
            name: Scalar Data Cache BW
            each: $sl1d_fill_bytes / $seconds
            peak: $sqc_peak
            unit: Bytes/s
            about: Bytes a second that the scalar cache reads from GL1, at 128 B a request.
          sol.l1i_hit_rate:
            name: Instruction Cache Hit Rate
            each: $l1i_hit_rate
            peak: 100
            pop: None
            unit: pct
            about: Share of instruction cache lookups that hit.
          sol.l1i_fill_bw:
            name: Instruction Cache BW
            each: $l1i_fill_bytes / $seconds
            peak: $sqc_peak
            unit: Bytes/s
            about: Bytes a second that the instruction cache reads from GL1, at 128 B a request.

  3:
    title: Memory Chart
    alias: memchart
    tables:
      1:
        title: Instruction Cache
        style: value
        metrics:
          chart.il1_fetch:
            name: ICache Requests
            each: SQC_ICACHE_REQ_sum / $denom
            unit: Req $normUnit
            about: Requests to the instruction cache.
          chart.il1_hit:
            name: ICache Hit Rate
            each: $l1i_hit_rate
            unit: pct
            about: Share of instruction cache lookups that hit.
          chart.il1_gl1_rd_bw:
            name: ICache-GL1 Read Bandwidth
            each: $l1i_fill_bytes / $seconds
            unit: Bytes/s
            about: Bytes a second that the instruction cache reads from GL1.
      2:
        title: Scalar Data Cache
        style: value
        metrics:
          chart.sl1d_rd:
            name: DCache Requests
            each: SQC_DCACHE_REQ_sum / $denom
            unit: Req $normUnit
            about: Requests to the scalar cache.
          chart.sl1d_hit:
            name: DCache Hit Rate
            each: $sl1d_hit_rate
            unit: pct
            about: Share of scalar cache lookups that hit.
          chart.sl1d_gl1_rd_bw:
            name: DCache-GL1 Read Bandwidth
            each: $sl1d_fill_bytes / $seconds
            unit: Bytes/s
            about: Bytes a second that the scalar cache reads from GL1.
      3:
        title: TCP Cache (GL0 Vector Cache)
        style: value
        metrics:
          chart.gl0_rd:
            name: TCP Read Requests
            each: TCP_REQ_READ_sum / $denom
            unit: Req $normUnit
            about: Read requests that reach GL0.
          chart.gl0_wr:
            name: TCP Write Requests
            each: TCP_REQ_WRITE_sum / $denom
            unit: Req $normUnit
            about: Write requests that reach GL0.
          chart.vl1_hit:
            name: GL0 Cache Hit Rate (TCP Cache)
            each: $gl0_hit_rate
            unit: pct
            about: Share of GL0 requests that did not miss.
          chart.vl1_bw:
            name: GL0 Cache BW (TCP Cache)
            each: $gl0_bytes / $seconds
            unit: Bytes/s
            about: Bytes a second through GL0, at 64 B a request.
      4:
        title: LDS (Local Data Share)
        style: value
        metrics:
          chart.lds_req:
            name: LDS Req
            each: SQ_INSTS_LDS_sum / $denom
            unit: Instr $normUnit
            about: LDS instructions.
          chart.lds_util:
            name: LDS Utilization
            each: 100 * SQC_LDS_IDX_ACTIVE_sum / ($cycles * $cu_per_gpu)
            unit: pct
            about: Share of CU time in which the LDS was serving an access.
          chart.lds_conflict_rate:
            name: LDS Bank Conflict Rate
            each: RATIO(100 * SQC_LDS_BANK_CONFLICT_sum, SQC_LDS_IDX_ACTIVE_sum)
            unit: pct
            about: Share of the LDS's busy cycles lost to bank conflicts.
          chart.lds_bw:
            name: LDS Estimated Bandwidth
            each: 128 * $lds_useful_cycles / $seconds
            unit: Bytes/s
            about: Bytes a second that the LDS would move if every conflict-free cycle used all 32 banks.
      5:
        title: TCP-GL1 Interface
        style: value
        metrics:
          chart.gl0_gl1_rd_bw:
            name: TCP-GL1 Read Bandwidth
            each: 64 * TCP_GL1_REQ_READ_sum / $seconds
            unit: Bytes/s
            about: Bytes a second that GL0 reads from GL1, at 64 B a request.
          chart.gl0_gl1_wr_bw:
            name: TCP-GL1 Write Bandwidth
            each: 64 * TCP_GL1_REQ_WRITE_sum / $seconds
            unit: Bytes/s
            about: Bytes a second that GL0 writes to GL1, at 64 B a request.
      6:
        title: GL1 Cache (L1)
        style: value
        metrics:
          chart.gl1_util:
            name: GL1 Cache Utilization
            each: RATIO(100 * GL1C_BUSY_sum, GL1C_CYCLE_sum)
            unit: pct
            about: Share of time in which GL1 was busy.
          chart.gl1_hit:
            name: GL1 Cache Hit Rate
            each: $gl1_hit_rate
            unit: pct
            about: Share of GL1 requests that did not miss.
          chart.gl1_stall:
            name: GL1 Cache Stall GL2 Backpressure
            each: RATIO(100 * GL1C_STALL_GL2_GL1_sum, GL1C_BUSY_sum)
            unit: pct
            about: Share of GL1's busy time spent waiting for GL2 to take a request.
      7:
        title: GL1-GL2 Interface
        style: value
        metrics:
          chart.gl1_l2_rd_bw:
            name: GL1-GL2 Read Bandwidth
            each: $gl1_gl2_read_bytes / $seconds
            unit: Bytes/s
            about: Bytes a second that GL1 reads from GL2.
          chart.gl1_l2_wr_bw:
            name: GL1-GL2 Write Bandwidth
            each: $gl1_gl2_write_bytes / $seconds
            unit: Bytes/s
            about: Bytes a second that GL1 writes to GL2.
      8:
        title: GL2 Cache (L2)
        style: value
        metrics:
          chart.l2_util:
            name: GL2 Cache Utilization
            each: RATIO(100 * GL2C_BUSY_sum, GL2C_CYCLE_sum)
            unit: pct
            about: Share of time in which GL2 was busy.
          chart.l2_hit:
            name: GL2 Cache Hit Rate
            each: $gl2_hit_rate
            unit: pct
            about: Share of GL2 lookups that hit.
          chart.fabric_rd_bw:
            name: GL2-Fabric Read BW
            each: $fabric_read_bytes / $seconds
            unit: Bytes/s
            about: Bytes a second that GL2 reads from the fabric.
          chart.fabric_wr_bw:
            name: GL2-Fabric Write BW
            each: $fabric_write_bytes / $seconds
            unit: Bytes/s
            about: Bytes a second that GL2 writes to the fabric.
      9:
        title: Graphics Core Efficiency Arbiter (GCEA) to System Memory
        style: value
        metrics:
          chart.arbiter_util:
            name: SARB Utilization
            each: RATIO(100 * GCEA_SARB_BUSY_sum, GCEA_ALWAYS_COUNT_sum)
            unit: pct
            about: Share of time in which the arbiter for system memory was busy.
          chart.arbiter_stall:
            name: SARB Stall Rate
            each: RATIO(100 * GCEA_SARB_STALLED_sum, GCEA_ALWAYS_COUNT_sum)
            unit: pct
            about: Share of time in which that arbiter could not pass a request on.
          chart.dram_rd_bw:
            name: DRAM Read Bandwidth
            each: 32 * GCEA_RDRAM_SIZE_REQ_sum / $seconds
            unit: Bytes/s
            about: Bytes a second asked of DRAM. Some may hit in a last-level cache.
          chart.dram_wr_bw:
            name: DRAM Write Bandwidth
            each: 32 * GCEA_WDRAM_SIZE_REQ_sum / $seconds
            unit: Bytes/s
            about: Bytes a second sent towards DRAM.

  4:
    title: Roofline
    alias: roof
    tables:
      1:
        title: Roofline Performance Rates
        style: peak
        metrics:
          roof.valu_flops:
            name: VALU FLOPs
            each: $valu_flops / Duration
            peak: FIRST($FP32Flops_empirical_peak, $peak_valu)
            unit: GFLOP/s
            bounded: no
            about: Lanes of vector instructions a second, of any type. The ceiling counts a multiply-add as two, and this as one.
          roof.valu_flops_f64:
            name: VALU FLOPs (F64)
            each: $valu_f64 / Duration
            peak: FIRST($FP64Flops_empirical_peak, $peak_f64)
            unit: GFLOP/s
            bounded: no
            about: Lanes of double-precision instructions a second.
          roof.l2_bandwidth:
            name: GL2 Cache BW
            each: $gl2_bytes / $seconds
            peak: FIRST(1e9 * $L2Bw_empirical_peak, $gl2_peak)
            unit: Bytes/s
            bounded: no
            about: Rate of bytes that GL1 reads from GL2 and writes to it.
          roof.gl1_bandwidth:
            name: GL1 Cache BW
            each: $gl1_bytes / $seconds
            peak: FIRST(1e9 * $L1Bw_empirical_peak, $gl1_peak)
            unit: Bytes/s
            bounded: no
            about: Rate of bytes that GL0 reads from GL1 and writes to it.
          roof.l1_bandwidth:
            name: GL0 Cache BW (TCP Cache)
            each: $gl0_bytes / $seconds
            peak: FIRST(1e9 * $L0Bw_empirical_peak, $gl0_peak)
            unit: Bytes/s
            bounded: no
            about: Rate of bytes looked up in GL0, at 64 B a request.
          roof.lds_bandwidth:
            name: LDS BW
            each: $lds_bytes / $seconds
            peak: FIRST(1e9 * $LDSBw_empirical_peak, $lds_peak)
            unit: Bytes/s
            bounded: no
            about: Rate of bytes that LDS could move in its cycles without a bank conflict.
      2:
        title: Roofline Plot Points
        style: value
        metrics:
          roof.ai_l2:
            name: AI L2
            each: RATIO($valu_flops, $gl2_bytes)
            unit: FLOP/byte
            about: Lanes of vector instructions for each byte between GL1 and GL2.
          roof.ai_gl1:
            name: AI L1
            each: RATIO($valu_flops, $gl1_bytes)
            unit: FLOP/byte
            about: Lanes of vector instructions for each byte between GL0 and GL1.
          roof.ai_l1:
            name: AI L0
            each: RATIO($valu_flops, $gl0_bytes)
            unit: FLOP/byte
            about: Lanes of vector instructions for each byte looked up in GL0.
          roof.ai_lds:
            name: AI LDS
            each: RATIO($valu_flops, $lds_bytes)
            unit: FLOP/byte
            about: Lanes of vector instructions for each byte of LDS traffic.
          roof.performance:
            name: Performance (GFLOPs)
            each: $valu_flops / Duration
            unit: GFLOP/s
            about: The height of a kernel's points, in lanes of vector instructions a second. A WMMA instruction counts as any other.

  5:
    title: Command Processor Compute (CPC)
    alias: cpc
    tables:
      1:
        title: CPC Utilization
        style: stats
        metrics:
          cpc.utilization:
            name: CPC Busy
            each: RATIO(100 * CPC_STAT_BUSY, CPC_ALWAYS_COUNT)
            unit: pct
            about: Share of time in which the packet processor was busy.
          cpc.idle:
            name: CPC Idle
            each: RATIO(100 * CPC_STAT_IDLE, CPC_ALWAYS_COUNT)
            unit: pct
            about: Share of time in which the packet processor had nothing to do.
          cpc.stalled:
            name: CPC Stalled
            each: RATIO(100 * CPC_STAT_STALL, CPC_ALWAYS_COUNT)
            unit: pct
            about: Share of all time in which the packet processor was stalled.
      2:
        title: CPC Interface Utilization
        style: stats
        metrics:
          cpc.l2_utilization:
            name: TCIU Busy
            each: RATIO(100 * CPC_TCIU_BUSY, CPC_ALWAYS_COUNT)
            unit: pct
            about: Share of time in which the packet processor's link to GL2 was busy.
          cpc.utcl2_utilization:
            name: UTCL2 Busy
            each: RATIO(100 * CPC_UTCL2IU_BUSY, CPC_ALWAYS_COUNT)
            unit: pct
            about: Share of time in which its link to the second-level translation cache was busy.
          cpc.cache_control_utilization:
            name: GCRIU Busy
            each: RATIO(100 * CPC_GCRIU_BUSY, CPC_ALWAYS_COUNT)
            unit: pct
            about: Share of time in which its link for flushing and invalidating caches was busy.
      3:
        title: MEC Stall Cycles
        style: stats
        metrics:
          cpc.register_stall:
            name: ME1 Stall on RCIU Ready
            each: CPC_ME1_STALL_WAIT_ON_RCIU_READY / $denom
            unit: Cycles $normUnit
            about: Cycles that the first micro-engine waited for the register interface.
          cpc.read_stall:
            name: ME1 Stall on Memory Read
            each: CPC_ME1_STALL_WAIT_ON_MEM_READ / $denom
            unit: Cycles $normUnit
            about: Cycles that the first micro-engine waited for a read of memory.
          cpc.write_stall:
            name: ME1 Stall on Memory Write
            each: CPC_ME1_STALL_WAIT_ON_MEM_WRITE / $denom
            unit: Cycles $normUnit
            about: Cycles that the first micro-engine waited for a write to memory.
          cpc.queue_stall:
            name: ME1 Stall on ROQ Data
            each: CPC_ME1_STALL_ON_DATA_FROM_ROQ / $denom
            unit: Cycles $normUnit
            about: Cycles that the first micro-engine waited for packets from its reorder queue.
      4:
        title: CPC Memory Requests
        style: stats
        metrics:
          cpc.l2_read_req:
            name: TCIU Read Requests
            each: CPC_TCIU_READ_REQUEST_SENT_sum / $denom
            unit: Req $normUnit
            about: Reads that the packet processor sent through the caches.
          cpc.l2_write_req:
            name: TCIU Write Requests
            each: CPC_TCIU_WRITE_REQUEST_SENT_sum / $denom
            unit: Req $normUnit
            about: Writes that the packet processor sent through the caches.
          cpc.gus_read_req:
            name: GUS Read Requests
            each: CPC_GUS_READ_REQUEST_SENT_sum / $denom
            unit: Req $normUnit
            about: Reads that the packet processor sent over its GUS link.
          cpc.gus_write_req:
            name: GUS Write Requests
            each: CPC_GUS_WRITE_REQUEST_SENT_sum / $denom
            unit: Req $normUnit
            about: Writes that the packet processor sent over its GUS link.
      5:
        title: MEC Instruction Cache
        style: stats
        metrics:
          cpc.firmware_hits:
            name: Instruction Cache Hits
            each: CPC_MEC_INSTR_CACHE_HIT_sum / $denom
            unit: Hits $normUnit
            about: Fetches of the micro-engines' own code that hit in their cache.
          cpc.firmware_misses:
            name: Instruction Cache Misses
            each: CPC_MEC_INSTR_CACHE_MISS_sum / $denom
            unit: Misses $normUnit
            about: Fetches of the micro-engines' own code that missed.
          cpc.firmware_hit_rate:
            name: Instruction Cache Hit Rate
            each: RATIO(100 * CPC_MEC_INSTR_CACHE_HIT_sum, CPC_MEC_INSTR_CACHE_HIT_sum + CPC_MEC_INSTR_CACHE_MISS_sum)
            unit: pct
            about: Share of those fetches that hit. It says nothing of a kernel's code.

  6:
    title: Workgroup Manager (SPI)
    alias: spi
    tables:
      1:
        title: SPI Utilization
        style: stats
        metrics:
          spi.workgroup_manager_utilization:
            name: SPI Busy
            each: 100 * GRBM_SPI_BUSY / $cycles
            unit: pct
            about: Share of the GPU's busy time in which a workgroup manager was busy.
      2:
        title: Wave Dispatch Statistics
        style: stats
        metrics:
          spi.waves:
            name: Compute Wave Dispatches
            each: SPI_CSN_WAVE / $denom
            unit: Wavefronts $normUnit
            about: Compute waves that the workgroup managers started.
          spi.wave_rate:
            name: Wave Dispatch Rate
            each: SPI_CSN_WAVE / $cycles
            unit: Waves/cycle
            about: Waves started in each cycle of the GPU's busy time.

  7:
    title: Workgroup Processor (WGP)
    alias: wavefront
    tables:
      1:
        title: Utilization
        style: stats
        metrics:
          wgp.utilization:
            name: WGP Utilization
            each: None
            unit: pct
            about: Share of time in which the workgroup processors were busy. No counter of this family gives it.
      2:
        title: Wavefront Launch Stats
        style: stats
        metrics:
          launch.grid_size:
            name: Grid Size
            each: Grid_Size
            unit: Work-items
            about: Threads of a dispatch.
          launch.workgroup_size:
            name: Workgroup Size
            each: Workgroup_Size
            unit: Work-items
            about: Threads of a workgroup.
          launch.vgprs:
            name: VGPRs
            each: Arch_VGPR
            unit: Registers
            about: Vector registers given to each lane.
          launch.sgprs:
            name: SGPRs
            each: SGPR
            unit: Registers
            about: Scalar registers given to each wave.
          launch.lds_allocation:
            name: LDS Allocation
            each: LDS_Per_Workgroup
            unit: Bytes
            about: LDS given to each workgroup.
          launch.scratch_allocation:
            name: Scratch Allocation
            each: Scratch_Per_Workitem
            unit: Bytes/work-item
            about: Scratch memory given to each thread.
      3:
        title: Wave Dispatch
        style: stats
        metrics:
          launch.total_wavefronts:
            name: Dispatched Waves
            each: SQ_WAVES_sum
            unit: Wavefronts
            about: Waves that reached a sequencer in a dispatch.
          launch.total_threads:
            name: Dispatched Threads
            each: SQ_ITEMS_sum
            unit: Threads
            about: Threads in those waves, without the empty lanes.
      4:
        title: Wave Life
        style: stats
        metrics:
          wave.life:
            name: Wave Life
            each: RATIO(SQ_WAVE_CYCLES_sum, SQ_WAVES_sum)
            unit: Cycles
            about: Cycles from a wave's start to its end.
      5:
        title: Wave Instruction Mix
        style: stats
        metrics:
          mix.total:
            name: Total Instructions
            each: SQ_INSTS_ALL_sum / $denom
            unit: Instr $normUnit
            about: Instructions of every kind.
          mix.internal:
            name: Instructions - Internal
            each: SQ_INSTS_INTERNAL_sum / $denom
            unit: Instr $normUnit
            about: Instructions that the sequencer handles by itself, such as waits and no-ops.
          mix.valu:
            name: Instructions - VALU
            each: SQ_INSTS_VALU_sum / $denom
            unit: Instr $normUnit
            about: Vector ALU instructions.
          mix.salu:
            name: Instructions - SALU
            each: SQ_INSTS_SALU_sum / $denom
            unit: Instr $normUnit
            about: Scalar ALU instructions.
          mix.smem:
            name: Instructions - SMEM
            each: SQ_INSTS_SMEM_sum / $denom
            unit: Instr $normUnit
            about: Scalar memory instructions.
          mix.transcendental:
            name: Instructions - Transcendental
            each: SQ_INSTS_VALU_TRANS_sum / $denom
            unit: Instr $normUnit
            about: Vector instructions such as reciprocals, roots and sines.
          mix.dual_valu:
            name: Instructions - Dual VALU (VOPD)
            each: SQ_INSTS_DUAL_VALU_WAVE32_sum / $denom
            unit: Instr $normUnit
            about: Instructions that issue two vector operations at once, in waves of 32.
          mix.vmem:
            name: Instructions - VMEM
            each: SQ_INSTS_TEX_sum / $denom
            unit: Instr $normUnit
            about: Vector memory instructions.
          mix.lds:
            name: Instructions - LDS
            each: SQ_INSTS_LDS_sum / $denom
            unit: Instr $normUnit
            about: LDS instructions.
      6:
        title: VMEM Instruction Mix
        style: stats
        metrics:
          mix.flat:
            name: Instructions - VMEM Flat
            each: SQ_INSTS_FLAT_sum / $denom
            unit: Instr $normUnit
            about: Memory instructions with a flat address.
          mix.vmem_load:
            name: Instructions - TEX Load
            each: SQ_INSTS_TEX_LOAD_sum / $denom
            unit: Instr $normUnit
            about: Loads that go through the texture path.
          mix.vmem_store:
            name: Instructions - TEX Store
            each: SQ_INSTS_TEX_STORE_sum / $denom
            unit: Instr $normUnit
            about: Stores that go through the texture path.
          mix.flat_load:
            name: Instructions - Flat Load
            each: SQ_INSTS_FLAT_LOAD_sum / $denom
            unit: Instr $normUnit
            about: Loads with a flat address.
          mix.flat_store:
            name: Instructions - Flat Store
            each: SQ_INSTS_FLAT_STORE_sum / $denom
            unit: Instr $normUnit
            about: Stores with a flat address.
      7:
        title: LDS Instruction Mix
        style: stats
        metrics:
          mix.lds_direct_load:
            name: LDS Direct Load Instructions
            each: SQ_INSTS_LDS_DIRECT_LOAD_sum / $denom
            unit: Instr $normUnit
            about: Loads of one LDS word into every lane.
          mix.lds_parameter_load:
            name: LDS Parameter Load Instructions
            each: SQ_INSTS_LDS_PARAM_LOAD_sum / $denom
            unit: Instr $normUnit
            about: Loads of interpolation parameters from LDS, which are for pixel shaders.
          mix.lds_parameter_load_wave32:
            name: WAVE32 LDS Parameter Load Instructions
            each: SQ_INSTS_WAVE32_LDS_PARAM_LOAD_sum / $denom
            unit: Instr $normUnit
            about: Those of the parameter loads that waves of 32 made.
      9:
        title: Wait State Analysis
        style: stats
        metrics:
          wait.any:
            name: Wait for Any
            each: $dependency_wait
            unit: pct
            about: Share of wave time spent waiting for a result or a barrier.
          wait.instruction_fetch:
            name: Wait for Instruction Fetch
            each: RATIO(100 * SQ_WAIT_IFETCH, SQ_WAVE_CYCLES)
            unit: pct
            about: Share of wave time spent waiting for instructions to arrive.
          wait.barrier:
            name: Wait for Barrier
            each: RATIO(100 * SQ_WAIT_BARRIER, SQ_WAVE_CYCLES)
            unit: pct
            about: Share of wave time spent at a barrier.
          wait.memory:
            name: Wait for Counter
            each: RATIO(100 * SQ_WAIT_CNT_ANY, SQ_WAVE_CYCLES)
            unit: pct
            about: Share of wave time spent in s_waitcnt, for loads, stores or LDS accesses to end.
      10:
        title: Instruction Cache
        style: stats
        metrics:
          l1i.cache_hit_rate:
            name: Icache Hit Rate
            each: $l1i_hit_rate
            unit: pct
            about: Share of instruction cache lookups that hit.
      11:
        title: Scalar Data Cache
        style: stats
        metrics:
          sl1d.cache_hit_rate:
            name: DCache Hit Rate
            each: $sl1d_hit_rate
            unit: pct
            about: Share of scalar cache lookups that hit.

  9:
    title: GL0 Cache (TCP Cache)
    alias: gl0
    tables:
      1:
        title: GL0 Utilization
        style: stats
        metrics:
          gl0.busy:
            name: GL0 Busy (TCP)
            each: 100 * TCP_GATE_EN2 / ($cycles * $wgps)
            unit: pct
            excess: the two GL0 caches of a workgroup processor, which both count
            about: Cycles with a GL0 at work, against the GPU's busy cycles times its workgroup processors.
      2:
        title: GL0 Request Statistics
        style: stats
        metrics:
          gl0.req:
            name: Total Requests
            each: TCP_REQ_sum / $denom
            unit: Req $normUnit
            about: Requests that reach GL0.
          gl0.read_req:
            name: Read Requests
            each: TCP_REQ_READ_sum / $denom
            unit: Req $normUnit
            about: Read requests that reach GL0.
          gl0.write_req:
            name: Write Requests
            each: TCP_REQ_WRITE_sum / $denom
            unit: Req $normUnit
            about: Write requests that reach GL0.
          gl0.misses:
            name: Miss Requests
            each: TCP_REQ_MISS_sum / $denom
            unit: Req $normUnit
            about: Requests that missed in GL0.
      3:
        title: GL0 Cache Performance
        style: stats
        metrics:
          vl1d.hit_rate:
            name: Hit Rate
            each: $gl0_hit_rate
            unit: pct
            about: Share of GL0 requests that did not miss.
      4:
        title: GL0-GL1 Interface
        style: stats
        metrics:
          gl0.gl1_read_req:
            name: GL1 Read Requests
            each: TCP_GL1_REQ_READ_sum / $denom
            unit: Req $normUnit
            about: Reads sent from GL0 to GL1.
          gl0.gl1_read_128b:
            name: GL1 Read 128B Requests
            each: TCP_GL1_REQ_READ_128B_sum / $denom
            unit: Req $normUnit
            about: Those of the reads that ask for a whole line of 128 B.
          gl0.gl1_write_req:
            name: GL1 Write Requests
            each: TCP_GL1_REQ_WRITE_sum / $denom
            unit: Req $normUnit
            about: Writes sent from GL0 to GL1.
      5:
        title: GL0 Stalls
        style: stats
        metrics:
          gl0.address_stall:
            name: TA Req Stall
            each: TCP_TCP_TA_REQ_STALL_sum / $denom
            unit: Cycles $normUnit
            about: Cycles in which GL0 could not take a request from the address unit.
          gl0.gl1_stall:
            name: GL1 Back Pressure
            each: TCP_GL1_TCP_BACK_PRESSURE_sum / $denom
            unit: Cycles $normUnit
            about: Cycles in which GL1 would not take a request from GL0.
          gl0.data_fifo_stall:
            name: Data FIFO Stall
            each: TCP_DATA_FIFO_STALL_sum / $denom
            unit: Cycles $normUnit
            about: Cycles in which GL0 waited on its queue of data.

  11:
    title: GL1 Cache (L1)
    alias: gl1
    tables:
      1:
        title: GL1 Cache Utilization
        style: stats
        metrics:
          gl1.utilization:
            name: GL1 Cache Busy
            each: RATIO(100 * GL1C_BUSY, GL1C_CYCLE)
            unit: pct
            about: Share of time in which GL1 was busy.
          gl1.starved:
            name: GL1 Cache Starve
            each: RATIO(100 * GL1C_STARVE, GL1C_CYCLE)
            unit: pct
            about: Share of time in which GL1 was ready, and got no request.
      2:
        title: GL1 Cache Request Statistics
        style: stats
        metrics:
          gl1.req:
            name: Total Requests
            each: GL1C_REQ_sum / $denom
            unit: Req $normUnit
            about: Requests that reach GL1, from every client.
          gl1.read_req:
            name: Read Requests
            each: GL1C_REQ_READ_sum / $denom
            unit: Req $normUnit
            about: Reads that reach GL1.
          gl1.write_req:
            name: Write Requests
            each: GL1C_REQ_WRITE_sum / $denom
            unit: Req $normUnit
            about: Writes that reach GL1, which passes them on.
          gl1.misses:
            name: Miss Requests
            each: GL1C_REQ_MISS_sum / $denom
            unit: Req $normUnit
            about: Requests that missed in GL1.
      3:
        title: GL1 Cache Performance
        style: stats
        metrics:
          gl1.hit_rate:
            name: Hit Rate
            each: $gl1_hit_rate
            unit: pct
            about: Share of GL1 requests that did not miss.
      4:
        title: GL1-GL2 Interface
        style: stats
        metrics:
          gl1.l2_read_req:
            name: GL2 Read Requests
            each: GL1C_GL2_REQ_READ_sum / $denom
            unit: Req $normUnit
            about: Reads sent from GL1 to GL2.
          gl1.l2_read_128b:
            name: GL2 Read 128B Requests
            each: GL1C_GL2_REQ_READ_128B_sum / $denom
            unit: Req $normUnit
            about: Those of the reads that ask for a whole line of 128 B.
          gl1.l2_write_req:
            name: GL2 Write Requests
            each: GL1C_GL2_REQ_WRITE_sum / $denom
            unit: Req $normUnit
            about: Writes sent from GL1 to GL2.
      5:
        title: GL1 Cache Stalls
        style: stats
        metrics:
          gl1.l2_stall:
            name: GL2 Stall
            each: GL1C_STALL_GL2_GL1_sum / $denom
            unit: Cycles $normUnit
            about: Cycles in which GL2 would not take a request from GL1.
          gl1.latency_fifo_stall:
            name: LFIFO Full Stall
            each: GL1C_STALL_LFIFO_FULL_sum / $denom
            unit: Cycles $normUnit
            about: Cycles in which GL1 had no room for another request in flight.

  13:
    title: GL2 Cache (L2)
    alias: l2
    tables:
      1:
        title: GL2 Cache Performance
        style: stats
        metrics:
          l2.hit_rate:
            name: GL2 Cache Hit Rate
            each: $gl2_hit_rate
            unit: pct
            about: Share of GL2 lookups that hit.
          l2_access.hits:
            name: GL2 Cache Hits
            each: GL2C_HIT_sum / $denom
            unit: Hits $normUnit
            about: GL2 lookups that hit.
          l2_access.misses:
            name: GL2 Cache Misses
            each: GL2C_MISS_sum / $denom
            unit: Misses $normUnit
            about: GL2 lookups that missed.
      2:
        title: GL2 Cache Request Statistics
        style: stats
        metrics:
          l2_access.req:
            name: Total Requests
            each: GL2C_REQ_sum / $denom
            unit: Req $normUnit
            about: Requests that reach GL2, from every client.
          l2_access.read_req:
            name: Read Requests
            each: GL2C_READ_sum / $denom
            unit: Req $normUnit
            about: Reads that reach GL2.
          l2_access.write_req:
            name: Write Requests
            each: GL2C_WRITE_sum / $denom
            unit: Req $normUnit
            about: Writes that reach GL2.
          l2_access.atomic_req:
            name: Atomic Requests
            each: GL2C_ATOMIC_sum / $denom
            unit: Req $normUnit
            about: Atomics that reach GL2.
          fabric_req.hbm_read:
            name: EA Read Requests (DRAM)
            each: GL2C_EA_RDREQ_DRAM_sum / $denom
            unit: Req $normUnit
            about: Reads that GL2 sends towards DRAM.
          fabric_req.hbm_write_and_atomic:
            name: EA Write Requests (DRAM)
            each: GL2C_EA_WRREQ_DRAM_sum / $denom
            unit: Req $normUnit
            about: Writes that GL2 sends towards DRAM.
      3:
        title: GL2 Cache Bandwidth
        style: stats
        metrics:
          l2_access.read_bandwidth:
            name: GL2 Cache Read BW
            each: $gl2_read_bytes / $seconds
            unit: Bytes/s
            about: Bytes a second that all clients read from GL2.
          l2_access.write_bandwidth:
            name: GL2 Cache Write BW
            each: 64 * GL2C_WRITE_sum / $seconds
            unit: Bytes/s
            about: Bytes a second written to GL2, at 64 B a request.

  14:
    title: Graphics Core Efficiency Arbiter (GCEA)
    alias: gcea
    tables:
      1:
        title: DRAM Read Interface
        style: stats
        metrics:
          dram.read_req:
            name: DRAM Read Requests
            each: GCEA_RDRAM_REQ_PER_CLIGRP_sum / $denom
            unit: Req $normUnit
            about: Reads of DRAM that the arbiters took from their clients.
          dram.chained_read_req:
            name: DRAM Read Chained Requests
            each: GCEA_RDRAM_CHAINED_REQ_PER_CLIGRP_sum / $denom
            unit: Req $normUnit
            about: Those of the reads that were chained to a neighbour.
          dram.read_banks:
            name: DRAM Read Banks Active
            each: GCEA_RDRAM_NUM_BANKS_VLD_sum / $denom
            unit: Banks $normUnit
            about: DRAM banks with a read waiting, summed over the run.
          dram.read_sectors:
            name: DRAM Read Size (32B increments)
            each: GCEA_RDRAM_SIZE_REQ_sum / $denom
            unit: Sectors $normUnit
            about: Size of the reads of DRAM, in sectors of 32 B.
      2:
        title: DRAM Write Interface
        style: stats
        metrics:
          dram.write_req:
            name: DRAM Write Requests
            each: GCEA_WDRAM_REQ_PER_CLIGRP_sum / $denom
            unit: Req $normUnit
            about: Writes to DRAM that the arbiters took from their clients.
          dram.chained_write_req:
            name: DRAM Write Chained Requests
            each: GCEA_WDRAM_CHAINED_REQ_PER_CLIGRP_sum / $denom
            unit: Req $normUnit
            about: Those of the writes that were chained to a neighbour.
          dram.write_banks:
            name: DRAM Write Banks Active
            each: GCEA_WDRAM_NUM_BANKS_VLD_sum / $denom
            unit: Banks $normUnit
            about: DRAM banks with a write waiting, summed over the run.
          dram.write_sectors:
            name: DRAM Write Size (32B increments)
            each: GCEA_WDRAM_SIZE_REQ_sum / $denom
            unit: Sectors $normUnit
            about: Size of the writes to DRAM, in sectors of 32 B.
      4:
        title: System Arbiter (SARB)
        style: stats
        metrics:
          arbiter.utilization:
            name: SARB Busy
            each: RATIO(100 * GCEA_SARB_BUSY, GCEA_ALWAYS_COUNT)
            unit: pct
            about: Share of time in which the arbiter for system memory was busy.
          arbiter.stalled:
            name: SARB Stalled
            each: RATIO(100 * GCEA_SARB_STALLED, GCEA_ALWAYS_COUNT)
            unit: pct
            about: Share of time in which it could not pass a request on.
          arbiter.starved:
            name: SARB Starving
            each: RATIO(100 * GCEA_SARB_STARVING, GCEA_ALWAYS_COUNT)
            unit: pct
            about: Share of time in which it had no request to pass on.
          arbiter.req:
            name: SARB Total Requests
            each: GCEA_SARB_REQ_PER_VC_sum / $denom
            unit: Req $normUnit
            about: Requests that went through the arbiter.
          arbiter.dram_req:
            name: SARB DRAM Requests
            each: GCEA_SARB_DRAM_REQ_PER_VC_sum / $denom
            unit: Req $normUnit
            about: Those of its requests that were bound for DRAM.
      5:
        title: Return Interface
        style: stats
        metrics:
          arbiter.read_returns:
            name: Read Returns
            each: GCEA_RRET_VLD_sum / $denom
            unit: Returns $normUnit
            about: Answers to reads that came back from the fabric.
          arbiter.write_returns:
            name: Write Returns
            each: GCEA_WRET_VLD_sum / $denom
            unit: Returns $normUnit
            about: Acknowledgements of writes that came back from the fabric.
          arbiter.probe_req:
            name: Probe Requests
            each: GCEA_PRB_REQ_sum / $denom
            unit: Req $normUnit
            about: Coherence probes that arrived from the fabric.

  17:
    title: Graphics Register Bus Manager (GRBM)
    alias: grbm
    tables:
      1:
        title: GPU Utilization
        style: stats
        metrics:
          spi.accelerator_utilization:
            name: GPU Busy
            each: 100 * $cycles / GRBM_COUNT
            unit: pct
            about: Share of the measured cycles in which the GPU was doing anything.
          gpu.command_processor_busy:
            name: CP Busy
            each: 100 * GRBM_CP_BUSY / $cycles
            unit: pct
            about: Share of the GPU's busy time in which the command processor was busy.
          gpu.l2_busy:
            name: GL2C Busy
            each: 100 * GRBM_GL2C_BUSY / $cycles
            unit: pct
            about: Share of the GPU's busy time in which any part of GL2 was busy.
      2:
        title: Shader Engine Utilization
        style: stats
        metrics:
          gpu.address_unit_busy:
            name: TA Busy
            each: 100 * GRBM_TA_BUSY / $cycles
            unit: pct
            about: Share of the GPU's busy time in which any address unit was busy.
