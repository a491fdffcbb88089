# The family's rooflines. docs/catalog.md describes the notation.

# The counters know neither an instruction's type nor WMMA, so every lane of a vector instruction is
# one operation, and the other units are ceilings with no work under them.
plots:
  flops: {title: Roofline, work: $valu_flops, unit: FLOP, rate: gflops, intensity: ai}
  iops: {title: Integer Roofline, work: None, unit: IOP, rate: giops, intensity: int_ai, when: 0}

figures:
  valu_flops: {title: Vector FLOP, value: $valu_flops}

# A key is a column of roofline.csv. The levels go from the farthest to the nearest. One with
# `pct` in place of `work` has no point, but can be the nearest ceiling.
ceilings:
  HBMBw: {name: DRAM, alias: HBM, kind: hbm, pct: 100 * $fabric_bytes / Duration / $HBMBw_empirical_peak}
  MALLBw: {name: MALL, kind: cache}
  L2Bw: {name: L2, kind: cache, level: l2, work: $gl2_bytes, sheet: $gl2_peak / 1e9, metric: roof.l2_bandwidth}
  L1Bw: {name: L1, kind: cache, level: l1, work: $gl1_bytes, sheet: $gl1_peak / 1e9, metric: roof.gl1_bandwidth}
  L0Bw: {name: L0, alias: vL1D, kind: cache, level: l0, work: $gl0_bytes, sheet: $gl0_peak / 1e9, metric: roof.l1_bandwidth}
  LDSBw: {name: LDS, kind: lds, level: lds, work: $lds_bytes, sheet: $lds_peak / 1e9, metric: roof.lds_bandwidth}

  FP32Flops: {name: FP32 vector, kind: vector, plot: flops, type: FP32, work: $valu_flops, sheet: $peak_valu, metric: roof.valu_flops}
  FP16Flops: {name: FP16 vector, kind: vector, plot: flops, type: FP16}
  FP64Flops: {name: FP64 vector, kind: vector, plot: flops, type: FP64, work: $valu_f64, sheet: $peak_f64, metric: roof.valu_flops_f64}
  WMMAF16Flops: {name: FP16 WMMA, kind: matrix, plot: flops, type: FP16, always: yes}
  WMMABF16Flops: {name: BF16 WMMA, kind: matrix, plot: flops, type: BF16, always: yes}

  I32Ops: {name: I32 vector, kind: vector, plot: iops, type: I32}
  I8Ops: {name: I8 vector, kind: vector, plot: iops, type: I8}
  I64Ops: {name: I64 vector, kind: vector, plot: iops, type: I64}
  WMMAI8Ops: {name: I8 WMMA, kind: matrix, plot: iops, type: I8}

  # A kernel that fills the vector units reaches at most half of FP32Flops, which counts FMAs twice.
  VALUIssue: {name: Vector issue, kind: vector, pct: 100 * $valu_issue_ns / Duration, metric: mix.valu}
