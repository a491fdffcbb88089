command_digest: "4e064131"
gpu_model: "MI300X_A1"
set: null
blocks: ["l2.hit_rate"]
kernel: null
dispatch: null
iteration_multiplexing: null
range_digest: "00000000"
operators: [1, 0]
pc_sampling_method: null
pc_sampling_interval: 0
att: [0, 1, 1, 268435456]
passes_digest: "41361df8"
format_rocprof_output: rocpd
