# gfx940 and gfx941 (early MI300), as a delta against the newest chip. docs/catalog.md describes the notation.
terms:
  waves: SPI_CSN_WAVE
  workgroups: SPI_CSN_NUM_THREADGROUPS
  mfma_flops: $mfma_f8 + $mfma_f16 + $mfma_bf16 + $mfma_f32 + $mfma_f64
  peak_f8: 4096 * $cu_ghz
  peak_f16: 2048 * $cu_ghz
  peak_bf16: 2048 * $cu_ghz
  peak_f64: 256 * $cu_ghz
  peak_i8: 4096 * $cu_ghz
  fabric_reads_64: TCC_EA0_RDREQ_sum - TCC_EA0_RDREQ_32B_sum
  fabric_reads_128: 0
  mfma_f6f4: None
  peak_f6f4: None

drop:
  - sol.mfma_flops_f6f4
  - roof.mfma_flops_f6f4
  - cpc.sync_fifo_full_rate
  - cpc.cane_stall_rate
  - cpc.adc_utilization
  - spi.schedule_pipe_wave_occupancy
  - spi.scheduler_pipe_wave_utilization
  - spi.scheduler_pipe_fifo_full_rate
  - mix.spill_stack_coalesceable_instr
  - mix.mfma_f6f4
  - compute.mfma_flops_f6f4
  - pipe.valu_co_issue_efficiency
  - pipe.dual_issue_valu_utilization
  - ops.f6f4_ops
  - lds.load
  - lds.store
  - lds.atomic
  - lds.load_bandwidth
  - lds.store_bandwidth
  - lds.atomic_bandwidth
  - lds.command_fifo_full_rate
  - lds.data_fifo_full_rate
  - ta.global_generic_read_instructions_for_lds
  - ta.spill_stack_read_instructions_for_lds
  - td.write_ack_instructions
  - vl1d.stalled_on_address
  - vl1d.stalled_on_data
  - vl1d.stalled_on_latency_fifo
  - vl1d.stalled_on_request_fifo
  - vl1d.stalled_on_read_return
  - vl1d_access.tag_ram_0_req
  - vl1d_access.tag_ram_1_req
  - vl1d_access.tag_ram_2_req
  - vl1d_access.tag_ram_3_req
  - vl1d_access.l1_access_latency
  - vl1d_access.l1_l2_read_latency
  - vl1d_access.l1_l2_write_latency
  - tlb.inflight_req
  - tlb.misses_under_translation_miss
  - tlb.cache_full_stall
  - tlb.cache_miss_stall
  - tlb.serialization_stall
  - tlb.thrashing_stall
  - tlb.latency_fifo_stall
  - tlb.resident_page_full_stall
  - tlb.utcl2_stall
  - fabric.read_stall
  - fabric.write_stall
  - l2_access.read_bandwidth
  - l2_access.write_bandwidth
  - l2_access.atomic_bandwidth
  - l2_access.bypass_req
  - l2_access.input_buffer_req
  - l2.stalled_on_latency_fifo
  - l2.stalled_on_write_data_fifo
  - l2.input_buffer_stalled_on_l2
  - fabric_stall.read_pcie_stall
  - fabric_stall.read_infinity_fabric_stall
  - fabric_stall.read_hbm_stall
  - fabric_stall.write_pcie_stall
  - fabric_stall.write_infinity_fabric_stall
  - fabric_stall.write_hbm_stall
  - fabric_req.read_128b
  - fabric_req.read_bandwidth_pcie
  - fabric_req.read_bandwidth_infinity_fabric
  - fabric_req.read_bandwidth_hbm
  - fabric_req.write_bandwidth_pcie
  - fabric_req.write_bandwidth_infinity_fabric
  - fabric_req.write_bandwidth_hbm
  - fabric_req.atomic_hbm
  - fabric_req.atomic_bandwidth_pcie
  - fabric_req.atomic_bandwidth_infinity_fabric
  - fabric_req.atomic_bandwidth_hbm

change:
  chart.l2_rd_lat:
    each: None
  chart.l2_wr_lat:
    each: None
  spi.scheduler_pipe_utilization:
    each: 100 * SPI_CSN_BUSY / $pipe_cycles
  spi.vgpr_writes:
    each: RATIO(4 * SPI_VWC_CSC_WR, $waves)
  fabric_req.hbm_write_and_atomic:
    each: TCC_EA0_WRREQ_DRAM_sum / $denom
  channel.read_stalls:
    ea read stall - pcie: None
    ea read stall - if: None
    ea read stall - hbm: None
  channel.write_stalls:
    ea write stall - pcie: None
    ea write stall - if: None
    ea write stall - hbm: None
