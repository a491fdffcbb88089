# Architectures, and the facts of known models. A model that is not listed needs only its sysinfo.csv.
families:
  gfx9:
    common: gfx9/common.yaml
    latest: gfx9/gfx950.yaml
    collection: gfx9/collection.yaml
    roofline: gfx9/roofline.yaml
    chart: gfx9/chart.yaml
    measures: gfx9/measures.yaml

# hbm_channels is the whole package's count; memory_modes lists how it can be partitioned.
architectures:
  gfx908: {family: gfx9, delta: gfx9/gfx908.yaml, l2_channels_per_xcd: 32, hbm_channels: 32}
  gfx90a: {family: gfx9, delta: gfx9/gfx90a.yaml, l2_channels_per_xcd: 32, hbm_channels: 32}
  gfx940: {family: gfx9, delta: gfx9/gfx940.yaml, l2_channels_per_xcd: 16, hbm_channels: 128, memory_modes: &nps {NPS1: 1, NPS2: 2, NPS4: 4, NPS8: 8}}
  gfx941: {family: gfx9, delta: gfx9/gfx940.yaml, l2_channels_per_xcd: 16, hbm_channels: 128, memory_modes: *nps}
  gfx942: {family: gfx9, delta: gfx9/gfx942.yaml, l2_channels_per_xcd: 16, hbm_channels: 128, memory_modes: *nps}
  gfx950: {family: gfx9, l2_channels_per_xcd: 16, hbm_channels: 128, memory_modes: *nps}

# ids are PCI device ids, physical then virtual. xcds gives the dies of one partition in each
# compute mode; a model without it has one die.
models:
  MI100: {arch: gfx908, ids: [0x738c]}
  MI210: {arch: gfx90a, ids: [0x740f]}
  MI250: {arch: gfx90a, ids: [0x740c]}
  MI250X: {arch: gfx90a, ids: [0x7408]}
  MI300A_A0: {arch: gfx940, xcds: &six {SPX: 6, TPX: 2, CPX: 1}}
  MI300X_A0: {arch: gfx941, xcds: &eight {SPX: 8, DPX: 4, QPX: 2, CPX: 1}}
  MI300A_A1: {arch: gfx942, ids: [0x74a0, 0x74b4], xcds: *six}
  MI300X_A1: {arch: gfx942, ids: [0x74a1, 0x74b5], xcds: *eight}
  MI300XHF: {arch: gfx942, ids: [0x74a9, 0x74bd], xcds: *eight}
  MI308X: {arch: gfx942, ids: [0x74a2, 0x74b6], xcds: &four {SPX: 4, DPX: 2, CPX: 1}}
  MI308XHF: {arch: gfx942, ids: [0x74a8, 0x74bc], xcds: *four}
  MI325X: {arch: gfx942, ids: [0x74a5, 0x74b9], xcds: *eight}
  MI350: {arch: gfx950, ids: [0x75a0, 0x75b0], xcds: *eight}
  MI355: {arch: gfx950, ids: [0x75a3, 0x75b3], xcds: *eight}
  MI358: {arch: gfx950, ids: [0x75a2, 0x75b2], xcds: *eight}
