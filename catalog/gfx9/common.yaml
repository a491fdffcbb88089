# What every chip of the family shares. docs/catalog.md describes the notation.

# A variable always reads a counter's default pass, even inside a metric that names another.
variables:
  cycles: GRBM_GUI_ACTIVE / $num_xcd
  GRBM_COUNT_PER_XCD: GRBM_COUNT / $num_xcd
  GRBM_SPI_BUSY_PER_XCD: GRBM_SPI_BUSY / $num_xcd
  busy_simds: ROUND(AVG(4 * SQ_BUSY_CU_CYCLES / $cycles), 0)
  numActiveCUs: >-
    TO_INT(MIN($busy_simds / $max_waves_per_cu * 8 + MIN(MOD($busy_simds, $max_waves_per_cu), 8),
    $cu_per_gpu))
  hbmBandwidth: $max_mclk / 1000 * 32 * $num_hbm_channels

# What $denom stands for under each --normal-unit.
denominators:
  per_kernel: 1
  per_wave: SQ_WAVES
  per_cycle: $cycles
  per_second: Duration / 1000000000

# The columns of a table. A metric's field with a column's key replaces that column's formula.
styles:
  value:
    value: {title: Avg, formula: AVG($each)}
  rounded:
    value: {title: Value, formula: "ROUND(AVG($each), 0)"}
  peak:
    value: {title: Avg, formula: AVG($each)}
    peak: {title: Peak}
    pop: {title: Pct of Peak, formula: 100 * $value / $peak}
  stats:
    avg: {title: Avg, formula: AVG($each)}
    min: {title: Min, formula: MIN($each)}
    max: {title: Max, formula: MAX($each)}
  spread:
    avg: {title: Avg, formula: AVG($each)}
    std dev: {title: Std Dev, formula: STD($each)}
    min: {title: Min, formula: MIN($each)}
    max: {title: Max, formula: MAX($each)}
  box:
    min: {title: Min, formula: MIN($each)}
    q1: {title: Q1, formula: "QUANTILE($each, 0.25)"}
    median: {title: Median, formula: MEDIAN($each)}
    q3: {title: Q3, formula: "QUANTILE($each, 0.75)"}
    max: {title: Max, formula: MAX($each)}

# No dispatch can run without moving these. One that is 0 throughout is dead, not a measurement.
never_zero: [Duration, GRBM_COUNT, GRBM_GUI_ACTIVE, SQ_WAVES, SQ_WAVE_CYCLES, SQ_BUSY_CU_CYCLES, SQ_INSTS]
