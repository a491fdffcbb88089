# Written by `ridgepoint catalog`.
latest_arch: gfx950
panels:
- panel_id: 0
  panel_title: Top Stats
  panel_alias: topstats
  data_sources: []
- panel_id: 1
  panel_title: System Info
  panel_alias: sysinfo
  data_sources: []
- panel_id: 2
  panel_title: System Speed-of-Light
  panel_alias: sol
  data_sources:
  - {type: metric_table, id: 1, title: System Speed-of-Light}
- panel_id: 3
  panel_title: Memory Chart
  panel_alias: memchart
  data_sources:
  - {type: metric_table, id: 1, title: Memory Chart}
- panel_id: 4
  panel_title: Roofline
  panel_alias: roof
  data_sources:
  - {type: metric_table, id: 1, title: Roofline Performance Rates}
  - {type: metric_table, id: 2, title: Roofline Plot Points}
- panel_id: 5
  panel_title: Command Processor (CPC/CPF)
  panel_alias: cpc
  data_sources:
  - {type: metric_table, id: 1, title: Command processor fetcher (CPF)}
  - {type: metric_table, id: 2, title: Command processor packet processor (CPC)}
- panel_id: 6
  panel_title: Workgroup Manager (SPI)
  panel_alias: spi
  data_sources:
  - {type: metric_table, id: 1, title: Workgroup manager utilizations}
  - {type: metric_table, id: 2, title: Workgroup Manager - Resource Allocation}
- panel_id: 7
  panel_title: Wavefront
  panel_alias: wavefront
  data_sources:
  - {type: metric_table, id: 1, title: Wavefront Launch Stats}
  - {type: metric_table, id: 2, title: Wavefront Runtime Stats}
- panel_id: 10
  panel_title: Compute Units - Instruction Mix
  panel_alias: cu_ins
  data_sources:
  - {type: metric_table, id: 1, title: Overall Instruction Mix}
  - {type: metric_table, id: 2, title: VALU Arithmetic Instruction Mix}
  - {type: metric_table, id: 3, title: VMEM Instruction Mix}
  - {type: metric_table, id: 4, title: MFMA Arithmetic Instruction Mix}
- panel_id: 11
  panel_title: Compute Units - Compute Pipeline
  panel_alias: cu_pipe
  data_sources:
  - {type: metric_table, id: 1, title: Compute Speed-of-Light}
  - {type: metric_table, id: 2, title: Pipeline Statistics}
  - {type: metric_table, id: 3, title: Arithmetic Operations}
- panel_id: 12
  panel_title: Local Data Share (LDS)
  panel_alias: lds
  data_sources:
  - {type: metric_table, id: 1, title: LDS Speed-of-Light}
  - {type: metric_table, id: 2, title: LDS Statistics}
- panel_id: 13
  panel_title: Instruction Cache
  panel_alias: ins_cache
  data_sources:
  - {type: metric_table, id: 1, title: L1I Speed-of-Light}
  - {type: metric_table, id: 2, title: L1I cache accesses}
  - {type: metric_table, id: 3, title: L1I <-> L2 interface}
- panel_id: 14
  panel_title: Scalar L1 Data Cache
  panel_alias: sl1d
  data_sources:
  - {type: metric_table, id: 1, title: Scalar L1D Speed-of-Light}
  - {type: metric_table, id: 2, title: Scalar L1D cache accesses}
  - {type: metric_table, id: 3, title: Scalar L1D Cache - L2 Interface}
- panel_id: 15
  panel_title: Address Processing Unit and Data Return Path (TA/TD)
  panel_alias: tatd
  data_sources:
  - {type: metric_table, id: 1, title: Busy and stall metrics}
  - {type: metric_table, id: 2, title: Instruction counts}
  - {type: metric_table, id: 3, title: Spill and stack metrics}
  - {type: metric_table, id: 4, title: Vector L1 data-return path or Texture Data (TD)}
- panel_id: 16
  panel_title: Vector L1 Data Cache
  panel_alias: vl1d
  data_sources:
  - {type: metric_table, id: 1, title: vL1D Speed-of-Light}
  - {type: metric_table, id: 2, title: vL1D cache stall metrics}
  - {type: metric_table, id: 3, title: vL1D cache access metrics}
  - {type: metric_table, id: 4, title: L1D - L2 Transactions}
  - {type: metric_table, id: 5, title: L1 Unified Translation Cache (UTCL1)}
  - {type: metric_table, id: 6, title: L1D Addr Translation Stalls}
- panel_id: 17
  panel_title: L2 Cache
  panel_alias: l2
  data_sources:
  - {type: metric_table, id: 1, title: L2 Speed-of-Light}
  - {type: metric_table, id: 2, title: L2-Fabric interface metrics}
  - {type: metric_table, id: 3, title: L2 Cache Accesses}
  - {type: metric_table, id: 4, title: L2 Cache Stalls}
  - {type: metric_table, id: 5, title: L2 - Fabric Interface stalls}
  - {type: metric_table, id: 6, title: L2 - Fabric interface detailed metrics}
- panel_id: 18
  panel_title: L2 Cache (per Channel)
  panel_alias: l2_per_channel
  data_sources:
  - {type: metric_table, id: 1, title: Aggregate Stats (All channels)}
  - {type: metric_table, id: 2, title: L2 Cache Hit Rate (pct)}
  - {type: metric_table, id: 3, title: L2 Requests ($normUnit)}
  - {type: metric_table, id: 4, title: L2 Requests ($normUnit)}
  - {type: metric_table, id: 5, title: L2-Fabric Requests ($normUnit)}
  - {type: metric_table, id: 6, title: L2-Fabric Read Latency (Cycles)}
  - {type: metric_table, id: 7, title: L2-Fabric Write and Atomic Latency (Cycles)}
  - {type: metric_table, id: 8, title: L2-Fabric Atomic Latency (Cycles)}
  - {type: metric_table, id: 9, title: L2-Fabric Read Stall (Cycles $normUnit)}
  - {type: metric_table, id: 10, title: L2-Fabric Write and Atomic Stall (Cycles $normUnit)}
  - {type: metric_table, id: 12, title: L2-Fabric (128B read requests $normUnit)}
