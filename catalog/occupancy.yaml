# What limits the workgroups on one SM, CU or, for RDNA, workgroup processor. A chip takes the first
# entry with a pattern that matches it. Limits that a capture records come before those here.
#
# wave              threads of a wave or warp
# partitions        register files of the unit: its SIMDs or warp schedulers
# waves, groups     most waves and workgroups of the unit; on AMD, groups of one wave have no limit
# registers         of one lane of one partition, given out in multiples of register_granule
# accumulators      "shared" where matrix accumulators lie in the same file, "apart" where not
# scalar_registers  of one partition, given out in multiples of 16
# shared_bytes      LDS or shared memory, given out in multiples of shared_granule, after the driver
#                   has added shared_reserved to each workgroup

- {chips: [sm_50, sm_53, sm_62], like: &maxwell {wave: 32, partitions: 4, registers: 512, register_granule: 8, shared_granule: 256},
   waves: 64, groups: 32, shared_bytes: 65536}
- {chips: [sm_52, sm_61, sm_70, sm_72], like: *maxwell, waves: 64, groups: 32, shared_bytes: 98304}
- {chips: [sm_60], like: *maxwell, partitions: 2, registers: 1024, waves: 64, groups: 32, shared_bytes: 65536}
- {chips: [sm_75], like: *maxwell, waves: 32, groups: 16, shared_bytes: 65536}
- {chips: ["sm_3?"], like: *maxwell}
- {chips: [sm_80], like: &ampere {wave: 32, partitions: 4, registers: 512, register_granule: 8, shared_granule: 128, shared_reserved: 1024},
   waves: 64, groups: 32, shared_bytes: 167936}
- {chips: [sm_86], like: *ampere, waves: 48, groups: 16, shared_bytes: 102400}
- {chips: [sm_87], like: *ampere, waves: 48, groups: 16, shared_bytes: 167936}
- {chips: [sm_89, sm_120, sm_121], like: *ampere, waves: 48, groups: 24, shared_bytes: 102400}
- {chips: [sm_90, sm_100, sm_103], like: *ampere, waves: 64, groups: 32, shared_bytes: 233472}
- {chips: ["sm_*"], like: *ampere}

- {chips: [gfx900, gfx906], like: &gcn {wave: 64, partitions: 4, groups: 16, scalar_registers: 800, shared_bytes: 65536, shared_granule: 512},
   waves: 40, registers: 256, register_granule: 4}
- {chips: [gfx908], like: *gcn, waves: 40, registers: 256, register_granule: 4, accumulators: apart}
- {chips: [gfx90a, "gfx94?"], like: *gcn, waves: 32, registers: 512, register_granule: 8, accumulators: shared}
- {chips: [gfx950], like: *gcn, waves: 32, registers: 512, register_granule: 8, accumulators: shared,
   shared_bytes: 163840, shared_granule: 1280}

# HIP's defaults, which no trace records: waves of 32, and workgroups that span two CUs.
- {chips: ["gfx101?"], like: &rdna {wave: 32, partitions: 4, groups: 32, shared_bytes: 131072, shared_granule: 512},
   waves: 80, registers: 1024, register_granule: 8}
- {chips: [gfx1100, gfx1101, gfx1151, "gfx120?"], like: *rdna, waves: 64, registers: 1536, register_granule: 24}
- {chips: ["gfx103?", "gfx110?", "gfx115?"], like: *rdna, waves: 64, registers: 1024, register_granule: 16}
