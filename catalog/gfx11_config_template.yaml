# Written by `ridgepoint catalog`.
latest_arch: gfx1151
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
  - {type: metric_table, id: 1, title: Instruction Cache}
  - {type: metric_table, id: 2, title: Scalar Data Cache}
  - {type: metric_table, id: 3, title: TCP Cache (GL0 Vector Cache)}
  - {type: metric_table, id: 4, title: LDS (Local Data Share)}
  - {type: metric_table, id: 5, title: TCP-GL1 Interface}
  - {type: metric_table, id: 6, title: GL1 Cache (L1)}
  - {type: metric_table, id: 7, title: GL1-GL2 Interface}
  - {type: metric_table, id: 8, title: GL2 Cache (L2)}
  - {type: metric_table, id: 9, title: Graphics Core Efficiency Arbiter (GCEA) to System Memory}
- panel_id: 4
  panel_title: Roofline
  panel_alias: roof
  data_sources:
  - {type: metric_table, id: 1, title: Roofline Performance Rates}
  - {type: metric_table, id: 2, title: Roofline Plot Points}
- panel_id: 5
  panel_title: Command Processor Compute (CPC)
  panel_alias: cpc
  data_sources:
  - {type: metric_table, id: 1, title: CPC Utilization}
  - {type: metric_table, id: 2, title: CPC Interface Utilization}
  - {type: metric_table, id: 3, title: MEC Stall Cycles}
  - {type: metric_table, id: 4, title: CPC Memory Requests}
  - {type: metric_table, id: 5, title: MEC Instruction Cache}
- panel_id: 6
  panel_title: Workgroup Manager (SPI)
  panel_alias: spi
  data_sources:
  - {type: metric_table, id: 1, title: SPI Utilization}
  - {type: metric_table, id: 2, title: Wave Dispatch Statistics}
- panel_id: 7
  panel_title: Workgroup Processor (WGP)
  panel_alias: wavefront
  data_sources:
  - {type: metric_table, id: 1, title: Utilization}
  - {type: metric_table, id: 2, title: Wavefront Launch Stats}
  - {type: metric_table, id: 3, title: Wave Dispatch}
  - {type: metric_table, id: 4, title: Wave Life}
  - {type: metric_table, id: 5, title: Wave Instruction Mix}
  - {type: metric_table, id: 6, title: VMEM Instruction Mix}
  - {type: metric_table, id: 7, title: LDS Instruction Mix}
  - {type: metric_table, id: 9, title: Wait State Analysis}
  - {type: metric_table, id: 10, title: Instruction Cache}
  - {type: metric_table, id: 11, title: Scalar Data Cache}
- panel_id: 9
  panel_title: GL0 Cache (TCP Cache)
  panel_alias: gl0
  data_sources:
  - {type: metric_table, id: 1, title: GL0 Utilization}
  - {type: metric_table, id: 2, title: GL0 Request Statistics}
  - {type: metric_table, id: 3, title: GL0 Cache Performance}
  - {type: metric_table, id: 4, title: GL0-GL1 Interface}
  - {type: metric_table, id: 5, title: GL0 Stalls}
- panel_id: 11
  panel_title: GL1 Cache (L1)
  panel_alias: gl1
  data_sources:
  - {type: metric_table, id: 1, title: GL1 Cache Utilization}
  - {type: metric_table, id: 2, title: GL1 Cache Request Statistics}
  - {type: metric_table, id: 3, title: GL1 Cache Performance}
  - {type: metric_table, id: 4, title: GL1-GL2 Interface}
  - {type: metric_table, id: 5, title: GL1 Cache Stalls}
- panel_id: 13
  panel_title: GL2 Cache (L2)
  panel_alias: l2
  data_sources:
  - {type: metric_table, id: 1, title: GL2 Cache Performance}
  - {type: metric_table, id: 2, title: GL2 Cache Request Statistics}
  - {type: metric_table, id: 3, title: GL2 Cache Bandwidth}
- panel_id: 14
  panel_title: Graphics Core Efficiency Arbiter (GCEA)
  panel_alias: gcea
  data_sources:
  - {type: metric_table, id: 1, title: DRAM Read Interface}
  - {type: metric_table, id: 2, title: DRAM Write Interface}
  - {type: metric_table, id: 4, title: System Arbiter (SARB)}
  - {type: metric_table, id: 5, title: Return Interface}
- panel_id: 17
  panel_title: Graphics Register Bus Manager (GRBM)
  panel_alias: grbm
  data_sources:
  - {type: metric_table, id: 1, title: GPU Utilization}
  - {type: metric_table, id: 2, title: Shader Engine Utilization}
