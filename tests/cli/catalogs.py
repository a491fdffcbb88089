"""Small synthetic catalogs, in our layout and in rocprof-compute's."""

from support import SHARED

PANEL_TREE = SHARED / "corpus" / "rocprof-compute-configs"

OLD_PANEL = """\
# Kept through every change.
Panel Config:
  id: 200
  title: Speed
  metrics_description:
    Rate: Waves a nanosecond.
  data source:
  - metric_table:
      id: 201
      title: Rates
      header:
        metric: Metric
        value: Avg
        unit: Unit
        peak: Peak
        pop: Pct of Peak
      metric:
        # About the rate.
        Rate:
          value: AVG((SQ_WAVES / (End_Timestamp
            - Start_Timestamp)))
          unit: Waves/ns
          peak: $cu_per_gpu  # One each.
          pop: ((100 * AVG((SQ_WAVES / (End_Timestamp - Start_Timestamp)))) / $cu_per_gpu)
        Wavefront Occupancy:
          value: AVG((SQ_ACCUM_PREV_HIRES / $GRBM_GUI_ACTIVE_PER_XCD))
          unit: Wavefronts
          peak: None
          pop: null
          coll_level: SQ_LEVEL_WAVES
"""

OWN = {
    "chips.yaml": """\
families:
  gfx9: {common: gfx9/common.yaml, latest: gfx9/gfx950.yaml}
architectures:
  gfx942: {family: gfx9, delta: gfx9/gfx942.yaml}  # Older.
  gfx950: {family: gfx9}
  gfx960: {family: gfx9, like: gfx950, delta: gfx9/gfx960.yaml}
""",
    "errata.yaml": "{}\n",
    "counters.yaml": "- {chips: [gfx9], counters: [SQ_WAVES, SQ_INSTS]}\n",
    "gfx9/common.yaml": """\
denominators: {per_kernel: 1}
styles: {value: {value: {title: Avg, formula: AVG($each)}}}
""",
    "gfx9/gfx950.yaml": """\
# gfx950, in full.
terms:
  waves: SQ_WAVES  # All of them.
panels:
  2:
    title: Speed
    alias: sol
    tables:
      1:
        title: Counts
        style: value
        metrics:
          # The first.
          sol.waves: {name: Waves, each: $waves, unit: Waves}
          sol.instructions:
            name: Instructions
            each: SQ_INSTS / $denom
            unit: Instr $normUnit
""",
    "gfx9/gfx942.yaml": "# No instructions.\ndrop: [sol.instructions]\n",
    "gfx9/gfx960.yaml": "terms: {waves: 2 * SQ_WAVES}\n",
    "gfx9_config_template.yaml": """\
latest_arch: gfx950
panels:
- {panel_id: 2, panel_title: Speed, panel_alias: sol,
   data_sources: [{type: metric_table, id: 1, title: Counts}]}
""",
}

PANELS = {
    "gfx942/0200_speed.yaml": OLD_PANEL,
    "gfx950/0200_speed.yaml": OLD_PANEL.replace("peak: None", "peak: 32"),
    "gfx950/config_delta/gfx942_diff.yaml": "Addition: []\n",
}


def write_tree(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return folder


def read_tree(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}
