# gfx908 (MI100), as a delta against the newest chip. docs/catalog.md describes the notation.
terms:
  waves: SPI_CSN_WAVE
  workgroups: SPI_CSN_NUM_THREADGROUPS
  peak_f16: 1024 * $cu_ghz
  peak_bf16: 512 * $cu_ghz
  peak_f64: 256 * $cu_ghz
  peak_i8: 1024 * $cu_ghz
  vl1d_line: 64
  summed_channels: 32
  fabric_reads_64: TCC_EA0_RDREQ_sum - TCC_EA0_RDREQ_32B_sum
  fabric_reads_128: 0
  l2_line: 64
  mfma_f6f4: None
  peak_f6f4: None
  mfma_f8: None
  peak_f8: None
  roof_read_bytes: $fabric_read_bytes
  sheet_valu_f32: 128 * $cu_ghz
  sheet_valu_f64: 64 * $cu_ghz
  sheet_mall: None
  sheet_mfma_f64: None
  # It has no counters of operations, and no F64 matrix instructions.
  valu_f16: None
  valu_f32: None
  valu_f64: None
  valu_iops: None
  mfma_f16: None
  mfma_bf16: None
  mfma_f32: None
  mfma_f64: None
  mfma_i8: None

drop:
  - sol.mfma_flops_f8
  - sol.mfma_flops_f6f4
  - roof.mfma_flops_f64
  - roof.mfma_flops_f8
  - roof.mfma_flops_f6f4
  - cpc.sync_fifo_full_rate
  - cpc.cane_stall_rate
  - cpc.adc_utilization
  - spi.schedule_pipe_wave_occupancy
  - spi.scheduler_pipe_wave_utilization
  - spi.scheduler_pipe_fifo_full_rate
  - mix.valu
  - mix.vmem
  - mix.mfma
  - mix.int32
  - mix.int64
  - mix.f16_add
  - mix.f16_mul
  - mix.f16_fma
  - mix.f16_trans
  - mix.f32_add
  - mix.f32_mul
  - mix.f32_fma
  - mix.f32_trans
  - mix.f64_add
  - mix.f64_mul
  - mix.f64_fma
  - mix.f64_trans
  - mix.conversion
  - mix.spill_stack_coalesceable_instr
  - mix.mfma_i8
  - mix.mfma_f8
  - mix.mfma_f16
  - mix.mfma_bf16
  - mix.mfma_f32
  - mix.mfma_f64
  - mix.mfma_f6f4
  - compute.valu_flops
  - compute.valu_iops
  - compute.mfma_flops_f8
  - compute.mfma_flops_bf16
  - compute.mfma_flops_f16
  - compute.mfma_flops_f32
  - compute.mfma_flops_f64
  - compute.mfma_flops_f6f4
  - compute.mfma_iops_int8
  - pipe.valu_co_issue_efficiency
  - pipe.dual_issue_valu_utilization
  - pipe.vmem_utilization
  - pipe.branch_utilization
  - pipe.mfma_utilization
  - pipe.mfma_instruction_cycles
  - pipe.vmem_latency
  - pipe.smem_latency
  - ops.flops_total
  - ops.iops_total
  - ops.f8_ops
  - ops.f16_ops
  - ops.bf16_ops
  - ops.f32_ops
  - ops.f64_ops
  - ops.f6f4_ops
  - ops.int8_ops
  - lds.load
  - lds.store
  - lds.atomic
  - lds.load_bandwidth
  - lds.store_bandwidth
  - lds.atomic_bandwidth
  - lds.command_fifo_full_rate
  - lds.data_fifo_full_rate
  - ta.sequencer_ta_address_stall
  - ta.sequencer_ta_command_stall
  - ta.sequencer_ta_data_stall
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
  sol.valu_flops:
    each: None
  sol.valu_iops:
    each: None
  sol.mfma_flops_bf16:
    each: None
  sol.mfma_flops_f16:
    each: None
  sol.mfma_flops_f32:
    each: None
  sol.mfma_flops_f64:
    each: None
  sol.mfma_iops_int8:
    each: None
  sol.mfma_utilization:
    each: None
  sol.vmem_utilization:
    each: None
  sol.branch_utilization:
    each: None
  sol.l2_fabric_read_bw:
    each: $fabric_read_bytes / Duration
  chart.mfma:
    each: None
  roof.valu_flops_f16:
    each: None
  roof.valu_flops_f32:
    each: None
  roof.valu_flops_f64:
    each: None
  roof.mfma_flops_f32:
    each: None
  roof.mfma_flops_f16:
    each: None
  roof.mfma_flops_bf16:
    each: None
  roof.mfma_iops_int8:
    each: None
  roof.valu_iops:
    each: None
  roof.ai_hbm:
    each: None
  roof.ai_l2:
    each: None
  roof.ai_l1:
    each: None
  roof.ai_lds:
    each: None
  roof.performance:
    each: None
  spi.scheduler_pipe_utilization:
    each: 100 * SPI_CSN_BUSY / $pipe_cycles
  spi.vgpr_writes:
    each: RATIO(4 * SPI_VWC_CSC_WR, $waves)
  td.workgroup_manager_data_return_stall:
    each: None
  vl1d_access.l1_access_latency:
    each: $vl1d_latency
    unit: Cycles
  vl1d_access.l1_l2_read_latency:
    each: $l2_read_latency
    unit: Cycles
  vl1d_access.l1_l2_write_latency:
    each: $l2_write_latency
    unit: Cycles
  fabric.read_bw:
    each: $fabric_read_bytes / $denom
    unit: Bytes $normUnit
  fabric.remote_read_traffic:
    each: 100 * RATIO(TCC_EA0_RDREQ_sum - TCC_EA0_RDREQ_DRAM_sum, TCC_EA0_RDREQ_sum)
  fabric.write_and_atomic_bw:
    each: $fabric_write_bytes / $denom
    unit: Bytes $normUnit
  fabric.remote_write_and_atomic_traffic:
    each: 100 * RATIO(TCC_EA0_WRREQ_sum - TCC_EA0_WRREQ_DRAM_sum, TCC_EA0_WRREQ_sum)
  fabric_req.hbm_write_and_atomic:
    each: TCC_EA0_WRREQ_DRAM_sum / $denom
  channels.l2_cache_hit_rate:
    each: RATIO(100 * $channel_hits, $channel_lookups + TCC_MISS[28] - TCC_MISS[29])
  channel.read_stalls:
    ea read stall - pcie: None
    ea read stall - if: None
    ea read stall - hbm: None
  channel.write_stalls:
    ea write stall - pcie: None
    ea write stall - if: None
    ea write stall - hbm: None
