# What every chip of the family shares. docs/catalog.md describes the notation.

variables:
  cycles: GRBM_GUI_ACTIVE

# What $denom stands for under each --normal-unit.
denominators:
  per_kernel: 1
  per_wave: SQ_WAVES
  per_cycle: $cycles
  per_second: Duration / 1000000000

# The columns of a table. A metric's field with a column's key replaces that column's formula.
styles:
  value:
    value: {title: Value, formula: AVG($each)}
  peak:
    value: {title: Avg, formula: AVG($each)}
    peak: {title: Peak}
    pop: {title: Pct of Peak, formula: 100 * $value / $peak}
  stats:
    avg: {title: Avg, formula: AVG($each)}
    min: {title: Min, formula: MIN($each)}
    max: {title: Max, formula: MAX($each)}

# Recorders add a counter's instances up, so a capture may have it with or without this ending.
optional_ending: _sum

# No dispatch can do any work without moving these. One that is 0 throughout is dead, not a
# measurement, as TCP_REQ can be at the performance level "auto".
never_zero: [Duration, GRBM_COUNT, GRBM_GUI_ACTIVE, SQ_WAVES, SQ_WAVES_sum, SQ_WAVE_CYCLES, SQ_WAVE_CYCLES_sum,
             SQ_BUSY_CYCLES_sum, SQ_BUSY_CYCLES_avr, SQ_INSTS_ALL_sum, TCP_REQ_sum]
