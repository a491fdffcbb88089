# What the rules of ../rules.yaml read from the family's counters. docs/findings.md describes it.
# Times come from counts and the clock. Cycle counters span more than the kernel, so they would
# understate a short one.
terms:
  channel_most: CHANNELS_MAX(TCC_REQ[ch], $total_l2_chan)
  fma_count: SQ_INSTS_VALU_FMA_F16 + SQ_INSTS_VALU_FMA_F32 + SQ_INSTS_VALU_FMA_F64

measures:
  flop_count: {value: $roof_flops}
  traffic_bytes: {value: "FIRST($roof_hbm_bytes, $fabric_write_bytes + 64 * $fabric_reads)"}
  wait_pct: {value: 100 * SQ_WAIT_ANY / SQ_WAVE_CYCLES}
  lane_pct: {value: 100 * $active_lanes / $wave_size if SQ_THREAD_CYCLES_VALU > 0 else None}
  vector_ns: {value: SQ_INSTS_VALU / $cu_ghz}
  fma_busy_pct: {value: 100 * $fma_count / $cu_ghz / Duration}
  fma_as_matrix_ns:
    value: >-
      128 * (SQ_INSTS_VALU_FMA_F16 / $peak_f16 + SQ_INSTS_VALU_FMA_F32 / $peak_f32 +
      SQ_INSTS_VALU_FMA_F64 / $sheet_mfma_f64)
  conflict_pct: {value: 100 * SQ_LDS_BANK_CONFLICT / SQ_LDS_IDX_ACTIVE}
  conflict_ns: {value: SQ_LDS_BANK_CONFLICT / $cu_ghz}
  # A contiguous instruction takes 16 accesses, one for each four lanes. Upstream's own coalescing
  # metric gives such an instruction 25%.
  coalesced_pct: {value: "MIN(100 * 16 * TA_TOTAL_WAVEFRONTS_sum / TCP_TOTAL_CACHE_ACCESSES_sum, 100) if TA_TOTAL_WAVEFRONTS_sum > 0 else None"}
  even_pct: {value: "100 * CHANNELS(TCC_REQ[ch], $total_l2_chan) / $total_l2_chan / $channel_most"}
  hot_channel_pct: {value: "MIN(100 * $channel_most / ($max_sclk / 1000) / Duration, 100)"}
  spill_pct: {value: 100 * TA_BUFFER_WAVEFRONTS_sum / TA_TOTAL_WAVEFRONTS_sum}

# For a baseline: the time, in ns a launch, that each measure or metric needs at its peak rate.
costs:
  traffic_bytes: $roof_hbm_bytes / $hbmBandwidth
  l2_access.req: $l2_bytes / $l2_peak
  vl1d_access.cache_accesses: $vl1d_bytes / $vl1d_peak
  lds.instructions: $lds_bytes / $lds_peak
  lds.bank_conflict: $conflict_ns
  mix.valu: $vector_ns
  mix.salu: SQ_INSTS_SALU / $cu_ghz
  mix.mfma: SQ_VALU_MFMA_BUSY_CYCLES / 4 / $cu_ghz
  even_pct: Duration * $hot_channel_pct / 100 * (1 - $even_pct / 100)
  groups: Duration * MAX(1 - $groups / $units, 0)
  wait_pct: >-
    Duration * $wait_pct / 100 * MIN($groups / $units, 1) *
    MAX(1 - MAX($load_pct, FIRST(100 * $conflict_ns / Duration, 0)) / 60, 0)
