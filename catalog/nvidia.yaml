# What the rules of rules.yaml read from Nsight Compute. docs/findings.md describes the notation.

# Each name stands for the first of these that a capture has: a raw metric, or a line of the details.
counters:
  Dram: [gpu__dram_throughput.avg.pct_of_peak_sustained_elapsed, GPU Speed Of Light Throughput/DRAM Throughput]
  L2: [lts__throughput.avg.pct_of_peak_sustained_elapsed, GPU Speed Of Light Throughput/L2 Cache Throughput]
  L1: [l1tex__throughput.avg.pct_of_peak_sustained_elapsed, GPU Speed Of Light Throughput/L1/TEX Cache Throughput]
  Sm: [sm__throughput.avg.pct_of_peak_sustained_elapsed, GPU Speed Of Light Throughput/Compute (SM) Throughput]
  Tensor: [sm__pipe_tensor_cycles_active.avg.pct_of_peak_sustained_elapsed]
  Fma: [sm__pipe_fma_cycles_active.avg.pct_of_peak_sustained_elapsed]
  Sms: [device__attribute_multiprocessor_count, "Launch Statistics/# SMs"]
  Cycles: [gpc__cycles_elapsed.max, GPU Speed Of Light Throughput/Elapsed Cycles]
  Issuing: [smsp__issue_active.avg.pct_of_peak_sustained_active, Scheduler Statistics/One or More Eligible]
  Lanes: [smsp__thread_inst_executed_per_inst_executed.ratio, Warp State Statistics/Avg. Active Threads Per Warp]
  Shared_Wavefronts: [l1tex__data_pipe_lsu_wavefronts_mem_shared.sum]
  Shared_Excess: [derived__memory_l1_wavefronts_shared_excessive]
  Sectors: [memory_l2_theoretical_sectors_global]
  Sector_Excess: [derived__memory_l2_theoretical_sectors_global_excessive]
  Slice_Mean: [lts__t_sectors.avg]
  Slice_Most: [lts__t_sectors.max]
  Slice_Busiest: [lts__throughput.max.pct_of_peak_sustained_elapsed]

ceilings:
  dram: {name: DRAM, kind: hbm, pct: Dram}
  l2: {name: L2, kind: cache, pct: L2}
  l1: {name: L1, kind: cache, pct: L1}
  tensor: {name: tensor core, kind: matrix, pct: Tensor}
  sm: {name: SM, kind: vector, pct: Sm}

measures:
  units: {value: "FIRST(Units, Sms)"}
  wait_pct: {title: Cycles with no warp to issue, value: 100 - Issuing, table: counters}
  lane_pct: {value: 100 * Lanes / 32 if Lanes > 0 else None, table: counters}
  vector_ns: {value: Duration * Sm / 100}
  fma_busy_pct: {value: Fma, table: counters}
  conflict_pct: {value: 100 * Shared_Excess / Shared_Wavefronts, table: counters}
  conflict_ns: {title: Conflict time an SM, value: Duration * Shared_Excess / $units / Cycles}
  coalesced_pct: {value: 100 * (1 - Sector_Excess / Sectors), table: counters}
  even_pct: {value: 100 * Slice_Mean / Slice_Most, table: counters}
  hot_channel_pct: {value: Slice_Busiest, table: counters}
