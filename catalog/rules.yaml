# The findings, and the model of a kernel's time. docs/findings.md describes both, and the notation.

thresholds:
  least_gain_pct_of_subject: 5 # Of the time of its launches, or of the window.
  least_gain_pct: 1 # The estimate, of the whole run.
  least_time_pct: 5 # Of the whole run, that a kernel takes for a finding with no such gain.
  implausible_pct: 150 # A share of a ceiling above this is a fault of the counters.
  sustained_pct: 94 # Refresh, turnarounds and ramps keep a resource from being busy for longer.
  likely_pct: 70 # Of a `gain`, which is a bound, where a rule has no better ground for an estimate.
  # A range goes from a speed-up to these powers: a fix may work in part, or bring others with it.
  low_power: 0.45
  high_power: 1.6
  least_spread_pct: 15 # On either side, for the error of the model itself. No range passes the bound.

# One with no value is missing until a family's `measures` file gives it one.
measures:
  # Of one launch
  time: {title: Mean launch, unit: ns, value: Duration}
  launches: {title: Launches, value: Launches}
  units: {title: CUs or SMs, value: Units}
  groups: {title: Workgroups, value: Grid_Size / Workgroup_Size}
  slots: {title: Workgroups that fit at once, value: $units * Resident_Groups}
  rounds: {title: Rounds, value: $groups / $slots}
  whole_rounds: {value: "TO_INT($rounds) + ($rounds > TO_INT($rounds))"}
  occupancy: {title: Theoretical occupancy, unit: pct, value: Occupancy}
  registers: {title: Registers a thread, value: "Arch_VGPR + FIRST(Accum_VGPR, 0)"}
  shared_bytes: {title: LDS or shared memory, unit: B, value: LDS_Per_Workgroup}
  scratch_bytes: {title: Scratch a thread, unit: B, value: Scratch_Per_Workitem}
  nearest_pct: {title: Of the nearest ceiling, unit: pct, value: Ceiling_Pct, may_exceed: yes}
  # Only where the ceilings that bind most often were counted is it known that none is near.
  load_pct: {value: Ceiling_Pct if Hbm_Pct > 0 else None}
  lacks_load: {value: "FIRST($load_pct, -1) < 0"}
  flop_count: {title: FLOPs a launch}
  traffic_bytes: {title: HBM traffic a launch, unit: B}
  has_shapes: {value: "FIRST(Operator_Peak_Pct, 0) > 0"}
  is_short: {value: Duration < 50000 if Duration > 0 else None}
  wait_pct: {title: Wave time spent waiting, unit: pct}
  memory_ns: {value: "Duration * MIN(MAX(MAX(FIRST(Hbm_Pct, 0), FIRST(Cache_Pct, 0)), FIRST($wait_pct, 0)), 100) / 100"}
  waves: {value: "Grid_Size / FIRST(Wave_Size, 32)"}
  uses_lds: {value: "FIRST(LDS_Per_Workgroup, 0) > 0"}
  # The model reads these two by name. An empty kernel takes about as long as the second.
  fill: {value: "FIRST(MIN($groups / $units, 1), 1)"}
  start_ns: {value: 2000}
  is_long: {value: Duration >= 5 * $start_ns} # A shorter launch is mostly ramp, which looks like latency.

  # The loads: for how much of the launch each resource is busy, as a mean over the whole GPU.
  dram_load: {title: Device memory busy, unit: pct, may_exceed: yes}
  l2_load: {title: L2 busy, unit: pct, may_exceed: yes}
  l1_load: {title: L1 busy, unit: pct, may_exceed: yes}
  lds_load: {title: LDS or shared memory busy, unit: pct, may_exceed: yes}
  access_load: {title: Load and store unit busy, unit: pct, may_exceed: yes}
  issue_load: {title: Issue slots busy, unit: pct, may_exceed: yes}
  fp32_load: {title: FP32 units busy, unit: pct, may_exceed: yes}
  fp64_load: {title: FP64 units busy, unit: pct, may_exceed: yes}
  matrix_load: {title: Matrix cores busy, unit: pct, may_exceed: yes}
  other_load: {title: Other pipes busy, unit: pct, may_exceed: yes}
  latency_pct: {title: Time that no resource explains, unit: pct, value: Latency_Pct, table: limits.kernels}
  # Time is put down to latency only where both memory and instructions were counted.
  sees_limits: {value: "FIRST($dram_load + FIRST($issue_load, $other_load), -1) >= 0"}
  math_load: {value: "MAX(MAX(FIRST($fp32_load, 0), FIRST($fp64_load, 0)), FIRST($matrix_load, 0))"}
  path_load: {value: "MAX(MAX(FIRST($l1_load, 0), FIRST($l2_load, 0)), MAX(FIRST($lds_load, 0), FIRST($access_load, 0)))"}

  # Why the resources are loaded
  global_count: {title: Global memory instructions}
  store_count: {title: Global stores and atomics}
  lds_count: {title: LDS instructions}
  lane_pct: {title: Active lanes, unit: pct}
  vector_ns: {title: Vector issue time, unit: ns}
  fma_busy_pct: {title: Time issuing vector FMAs, unit: pct}
  matrix_pct: {title: Of the matrix ceiling, unit: pct, value: Matrix_Pct, may_exceed: yes}
  fma_as_matrix_ns: {title: The same work on matrix cores, unit: ns}
  fp64_slowdown: {title: FP32 rate over FP64 rate, value: 2}
  conflict_pct: {title: LDS cycles lost to conflicts, unit: pct}
  conflict_ns: {title: Conflict time a CU, unit: ns}
  lds_in_l1: {value: 0} # The share of the L1's load that is LDS, where the two are one unit.
  coalesced_pct: {title: Coalescing, unit: pct}
  is_scattered: {value: "FIRST($coalesced_pct, 100) <= 70"}
  accesses_needed: {value: $coalesced_pct / 100} # The share of the cache accesses that unit stride keeps.
  l2_traffic: {title: L2 traffic a launch, unit: B}
  asked_bytes: {title: Bytes that the threads ask for, unit: B}
  lane_bytes: {title: Bytes a thread moves in one access, unit: B}
  global_reuse: {title: Loads of each byte from memory}
  lds_reuse: {title: Reads of each value in LDS}
  likely_reuse: {} # What the loads alone suggest, where no requests were counted.
  store_repeats: {title: Bytes stored for each that reaches memory}
  atomic_count: {title: Atomic requests to L2}
  atomic_pct: {title: Memory cost that is atomics, unit: pct}
  lds_atomic_pct: {title: LDS cycles that are atomics, unit: pct}
  even_pct: {title: Mean channel against the busiest, unit: pct}
  hot_channel_pct: {title: Load of the busiest channel, unit: pct}
  spill_pct: {title: Memory instructions that are scratch, unit: pct}
  barrier_pct: {title: Wave time at barriers, unit: pct}
  empty_pct: {title: Memory instructions with no active lane, unit: pct}

  # A global access takes about 8 times as long as one to LDS.
  global_wait_share: {value: "FIRST(8 * $global_count / (8 * $global_count + $lds_count), 0.7 if $uses_lds else 1)"}
  global_access_share: {value: "FIRST($global_count / ($global_count + $lds_count), 0.5 if $uses_lds else 1)"}
  thread_loads: {title: Global loads a thread, value: ($global_count - $store_count) / $waves}
  # A reduction tree: each thread loads a few values, and most threads store none.
  is_tree: {value: "FIRST($uses_lds * ($store_count / $waves <= 0.5) * ($thread_loads <= 4) * ($lds_count >= 2 * $global_count), 0)"}
  barrier_share: {value: "FIRST($barrier_pct / 100, 0)"}
  atomic_share: {value: "FIRST($atomic_pct / 100, 0)"}
  lds_atomic_share: {value: "FIRST($lds_atomic_pct / 100, 0)"}
  conflict_share: {value: "FIRST($conflict_pct / 100, 0)"}
  conflicts_bind: {value: "($conflict_share >= 0.25) * (FIRST($lds_load, FIRST($l1_load, 0)) / $fill >= 0.8 * FIRST(Busiest_Pct, 100))"}
  is_divergent: {value: "FIRST($lane_pct, 100) < 80"}
  reads_lds_most: {value: "FIRST($lds_load >= 0.4 * MAX($l1_load, $l2_load), 0)"}
  counted_rereads: {value: "$lds_reuse if $reads_lds_most else $global_reuse"}
  rereads: {value: "FIRST($counted_rereads, $likely_reuse)"}
  stores_again: {value: "FIRST(($store_repeats >= 2) * ($store_count / $waves >= 8) * ($thread_loads >= $store_count / $waves / 2), 0) * (1 - $is_scattered)"}
  # The way from the caches to the registers is busy, and much busier than the arithmetic that it feeds.
  feeds_slowly: {value: "($path_load / $fill >= 40) * ($path_load > 0.75 * FIRST($dram_load, 0)) * ($path_load > 1.8 * $math_load)"}
  lacks_reuse: {value: "$feeds_slowly * MAX(FIRST($rereads >= 3, 0), $stores_again) * (1 - $is_tree) * (FIRST($spill_pct, 0) < 30) * ($atomic_share + $lds_atomic_share < 0.5)"}
  # One step of tiling uses each load twice, and leaves a quarter of the load above that of the
  # arithmetic. A sum in a register needs no traffic at all but the last store.
  reuse_leaves:
    value: >-
      MAX(FIRST($traffic_bytes / $asked_bytes, 1 / $store_repeats), 0.1) if $stores_again
      else MAX(0.5 + 0.5 / $rereads, 0.25 + $math_load / $path_load)
  # Two requests in flight in place of one halve the wait, and unrolling usually gives more than two.
  flight_leaves: {value: 0.4}
  # A thread of a tree that loads one more value spreads the tree's cost over it.
  tree_leaves: {value: "1 - $is_tree / (MAX(FIRST($thread_loads, 2), 1) + 1)"}
  streams: {value: "FIRST($dram_load >= 0.8 * Busiest_Pct, 0)"}
  lacks_waves: {value: "FIRST((Occupancy <= 50) * (Next_Occupancy > Occupancy) * ($rounds > 1), 0)"}
  # Kernels with matrix instructions trade waves for large tiles on purpose.
  wants_waves: {value: "$lacks_waves * (FIRST($matrix_load, 0) < 5)"}
  occupancy_goal: {value: "MAX(Next_Occupancy, 2 * Occupancy) if $sees_limits else Next_Occupancy"}
  # Half of the wave slots are enough to hide latency.
  grid_leaves: {value: "MIN($fill, FIRST(MIN(2 * $rounds * Occupancy / MIN(2 * Occupancy, 100), 1) if $sees_limits * ($rounds * Occupancy < 25) * ($rounds <= 0.5) else 1, 1))"}
  has_tail: {value: "FIRST(($rounds > 1) * ($rounds / $whole_rounds <= 0.75), 0)"}
  # Waiting is also a symptom of each of these, so a general remedy for it counts for less beside them.
  has_named_cause:
    value: >-
      $has_tail + $is_scattered + $conflicts_bind + $is_divergent + $lacks_reuse + $wants_waves + ($grid_leaves
      < 0.9) + (FIRST($spill_pct, 0) >= 30) + (FIRST($fp64_load, 0) >= 40) + (FIRST($even_pct, 100) < 50) *
      (FIRST($hot_channel_pct, 0) >= 30) + ($barrier_share >= 0.4) + ($atomic_share + $lds_atomic_share >= 0.5)
      > 0
  symptom_pct: {value: 40 if $has_named_cause else 100}

  # Each is 1 where the profiler could have recorded what tells of a cause, and did not.
  lacks_limits: {value: 0}
  lacks_accesses: {value: 0}
  lacks_conflicts: {value: 0}
  lacks_lanes: {value: 0}
  lacks_stalls: {value: 0}

  # Of a run. Times are means over its GPUs.
  window: {title: Window, unit: ns, value: Window, table: breakdown}
  busy_pct: {title: GPU busy, unit: pct, value: 100 * Busy / Window, table: utilisation}
  sees_idle: {value: Unseen_Pct < 100}
  sees_host: {value: Unseen_Pct < 50} # Where most of the GPU's work is unknown, so is what waits for the host.
  unblocked: {value: Window - Idle_Blocked}
  blocked: {title: Blocked, unit: ns, value: "MAX(Idle_Blocked, FIRST(MIN(Path_Unexplained, Step - Step_Kernel_Time) * Steps * $sees_host * (Calls > 0), 0))", table: idle}
  kernels: {title: Kernels, value: Kernels, table: summary}
  mean_kernel: {title: Mean kernel, unit: ns, value: Kernel_Time / Kernels, table: summary}
  short_gaps: {title: In gaps of under 100 us, unit: ns, value: Short_Gaps, table: idle}
  long_gaps: {title: In longer gaps, unit: ns, value: Long_Gaps, table: idle}
  sync_idle: {title: Idle during a synchronise, unit: ns, value: Idle_Sync, table: idle}
  after_sync: {title: Idle just after one, unit: ns, value: After_Sync, table: idle}
  syncs: {title: Synchronisations, value: Syncs, table: syncs}
  allocation_idle: {title: Idle during allocation, unit: ns, value: Idle_Allocation, table: idle}
  allocations: {title: Allocation calls, value: Allocations, table: host_allocation}
  copy_idle: {title: Idle during copies, unit: ns, value: Idle_Copy, table: idle}
  host_copy_idle: {title: Of that to or from the host, unit: ns, value: Idle_Host_Copy, table: transfers}
  device_copy_idle: {title: Of that within the GPU, unit: ns, value: Idle_Device_Copy, table: transfers}
  # A group of copies gets advice if it has a fifth of the idle time of all that were recorded.
  copy_share: {value: (Idle_Host_Copy + Idle_Device_Copy + Idle_Peer_Copy + Idle_Fill) / 5}
  blames_host_copies: {value: Idle_Host_Copy >= $copy_share}
  copies: {title: Copies, value: Copies, table: transfers}
  mean_copy: {title: Mean size, unit: B, value: Copy_Bytes / Copies, table: transfers}
  pageable_rate: {title: Pageable, unit: GB/s, value: Pageable_Bytes / Pageable_Time, table: transfers}
  pinned_rate: {title: Pinned, unit: GB/s, value: Pinned_Bytes / Pinned_Time, table: transfers}
  # Without a pinned copy to measure, what PCIe 4 x16 usually gives.
  pinning_gain: {value: "MIN(Idle_Host_Copy, Pageable_Time - Pageable_Bytes / MAX(FIRST($pinned_rate, 12), 12))"}
  late_wait: {title: Mean wait for it, unit: ns, value: Late_Wait, table: collectives}
  rank_wait: {title: Mean wait for it, unit: ns, value: Rank_Wait, table: ranks.each}
  rank_last: {title: Came last, value: Rank_Last, table: ranks.each}
  rank_excess: {title: Compute over the median, unit: ns, value: Rank_Excess, table: ranks.excess}
  late_cost: {value: "FIRST($late_wait, FIRST($rank_wait, $rank_excess))"}
  exposed: {title: Exposed collectives, unit: ns, value: Exposed_Collectives, table: overlap}
  collective_wait: {title: Of that waiting, unit: ns, value: Collective_Wait, table: collectives}
  compute: {title: Compute, unit: ns, value: Busy - Exposed_Collectives, table: utilisation}
  cold: {title: Cold, unit: ns, value: Cold, table: cases}
  hot: {title: Hot, unit: ns, value: Hot, table: cases}
  init_pinning: {title: Pinning before the window, unit: ns, value: Init_Pinning, table: outside}

  # Of a steady step, or of the window where the run has no steps.
  step: {title: Steady step, unit: ns, value: Step if Steps > 0 else None, table: steps}
  cold_excess: {title: Lost before the steady steps, unit: ns, value: Cold_Start, table: steps}
  path_host: {title: Host on the critical path, unit: ns, value: Path_Host + Path_Launch, table: path}
  path_compute: {title: Kernels on the critical path, unit: ns, value: Path_Compute, table: path}
  path_copies: {title: Copies on the critical path, unit: ns, value: Path_Copies, table: path}
  path_collectives: {title: Collectives on the critical path, unit: ns, value: Path_Communication, table: path}
  step_kernels: {title: Kernels, value: Step_Kernels, table: summary}
  step_kernel: {title: Mean kernel, unit: ns, value: Step_Kernel_Time / Step_Kernels, table: summary}
  step_busy_pct: {title: Kernel time, unit: pct, value: 100 * Step_Kernel_Time / Step, table: utilisation}
  remedy_pct: {value: 100 * Remedy_Time / Step}
  loader_time: {title: Loading, unit: ns, value: Remedy_Time, table: gaps}
  pause_time: {title: In long pauses, unit: ns, value: Remedy_Time, table: gaps}
  compile_time: {title: Compiling and loading code, unit: ns, value: Remedy_Time, table: gaps}
  startup_time: {title: Starting up, unit: ns, value: Remedy_Time, table: gaps}
  allocation_time: {title: In allocation calls, unit: ns, value: Remedy_Time, table: host_allocation}
  step_waits: {title: Waits, value: Remedy_Count, table: syncs}
  wait_time: {title: In them, unit: ns, value: Remedy_Time, table: syncs}
  staged_rate: {title: Pageable, unit: GB/s, value: Staged_Bytes / Staged_Time if Staged_Time > Host_Copy_Time / 5 else None, table: transfers}
  host_copy_size: {title: Mean size, unit: B, value: Host_Copy_Bytes / Host_Copies, table: transfers}
  # A group of copies gets advice if it has a fifth of their time on the path.
  path_host_copies: {value: Path_Copies - Path_Device_Copies - Path_Peer_Copies - Path_Fills}
  host_copies_matter: {value: (Path_Uploads + Path_Downloads > 0) * ($path_host_copies >= Path_Copies / 5)}
  is_staged: {value: $host_copies_matter * (Staged_Time > Host_Copy_Time / 5)}
  fp32_time: {title: FP32 matrix work, unit: ns, value: Fp32_Time if Fp32_Time > 0 else None, table: precisions}
  tf32_time: {title: TF32 matrix work, unit: ns, value: Tf32_Time if Tf32_Time > 0 else None, table: precisions}
  score_time: {title: Passes over the scores, unit: ns, value: Remedy_Time, table: categories}
  chain_time: {title: In chains, unit: ns, value: Remedy_Time, table: categories}
  layout_time: {title: Converting, unit: ns, value: Remedy_Time, table: categories}
  slow_gemm_time: {title: In slow products, unit: ns, value: Remedy_Time, table: gemms}
  # PyTorch's tracer takes about this long to record the entry and the exit of one Python call.
  stack_cost: {value: 1000 * Python_Calls}

  # Of a kernel's code. Shares are of its latency or samples; exposed ones, of its SIMDs' time.
  code_samples: {title: Samples, value: Samples, table: code.kernels}
  has_enough: {value: "FIRST(Samples, 50) >= 50"}
  hottest_pct: {title: At the hottest instruction, unit: pct, value: Hottest_Pct, table: code.instructions}
  at_waits: {title: At waits for memory, unit: pct, value: Wait_Pct, table: code.classes}
  waits_exposed: {title: SIMD time lost to them, unit: pct, value: Wait_Exposed_Pct, table: code.waits}
  at_barriers: {title: At barriers, unit: pct, value: Barrier_Pct, table: code.classes}
  barriers_exposed: {title: SIMD time lost to them, unit: pct, value: Barrier_Exposed_Pct, table: code.classes}
  at_scratch: {title: At scratch accesses and their waits, unit: pct, value: Scratch_Pct, table: code.accesses}
  at_narrow: {title: At narrow loads and their waits, unit: pct, value: Narrow_Pct, table: code.accesses}
  fetch_pct: {title: Stalled for an instruction, unit: pct, value: Fetch_Pct, table: code.stalls}
  operand_pct: {title: Stalled for an operand, unit: pct, value: Operand_Pct, table: code.stalls}

# What the remedies of a run change in its graph. A pair of values is [likely, at best], and `left` is the
# share of a time that remains. Lists of names are shell patterns, in any case. The shares are round figures.
remedies:
  data_loading:
    left: [0.2, 0] # Workers load ahead, but each batch is still received, and they take cores from the main thread.
    names: ["*dataloader*next*", "*data?load*", "dataload*", "*load?data*", "*load?batch*", "*get?batch*", "*next?batch*",
            "*fetch?batch*", "*fetch?data*", "*batch?load*", "*wait*for?data*", "*IteratorGetNext*", data, "data [0-9]*"]
    with_workers: ["*MultiProcessingDataLoader*"]
    without_workers: ["*SingleProcessDataLoader*"]
    batch_bytes: 65536 # A smaller upload is an index or a scalar, and no batch.
  compilation:
    left: [0.1, 0] # A cached kernel must still be looked up and loaded.
    names: ["*(dynamo_timed)*", "*compile_inner*", "*compile_fx*", "*CachingAutotuner.benchmark*", "*triton/compiler/compiler.py(*): compile",
            "*): do_bench", "nvrtcCompile*", "hiprtcCompile*", "cuModuleLoad*", "cuLibraryLoad*", "hipModuleLoad*", "cuLink*",
            "*Module Loading", "*Function Loading", "cudnnFind*", "miopenFind*", "XlaCompile*"]
    slow_launch_ns: 1000000 # A hundred times a usual launch.
  cold_start:
    left: [0.1, 0] # A warm process only looks these up.
    slow_call_ns: 10000000 # No call of a running driver takes this long without waiting for the GPU.
    library_kernels: ["Cijk_*", "*cutlass*", "*xmma*", "*cudnn*", "*miopen*", "nvjet_*", "*_?gemm_*x*"]
  allocation:
    left: [0.05, 0] # A pool answers in about a microsecond, and the driver in tens or more.
  starvation:
    long_ns: 500000 # No framework takes this long to dispatch one operator, even under a profiler.
    left: [0.3, 0] # Some of such work depends on the GPU's results, and cannot move.
    library_code: ["torch/*", "*/torch/*", "*-packages/*", "*/lib/python*", "<*", "contextlib.py*", "threading.py*"]
    jitted_calls: ["PjitFunction(*", "ParallelCallable*"]
  launch_gaps:
    left: [0.2, 0] # The loop, the copies of inputs and the graph's own launch stay on the host.
    least_launches: 4 # Between two waits. A graph's launch costs as much as two or three plain ones.
    gap_ns: [1500, 0] # Between the kernels of a graph.
  sync:
    small_bytes: 16384 # A smaller copy takes no longer than its latency, so its cost is the wait.
    left: [0.05, 0] # Of the host's time in a small copy, once many go as one.
    copy_operators: ["aten::item", "aten::_local_scalar_dense", "aten::is_nonzero", "aten::nonzero", "aten::to", "aten::_to_copy",
                     "aten::copy_", "<built-in method item *", "<built-in method cpu *", "<built-in method to *",
                     "<built-in method cuda *", "<built-in method tolist *", "<built-in function _cuda_synchronize>"]
  transfers:
    pinned_gb_s: [24, 55] # What PCIe 4 x16 gives, and PCIe 5.
    slow_pinned_gb_s: [12, 13] # PCIe 3 x16, which these GPUs have.
    slow_links: ["sm_[3-7]?", gfx900, gfx906]
    call_ns: [5000, 0] # An asynchronous copy's call, and its latency.
    hidden: [0.6, 1] # Of the copies that kernels could cover. A pipeline fills and drains, and shares the memory.
    spared: [0.5, 1] # Of the rest, if it is pinned already: narrower types, or data that stays on the GPU.
    device_left: [0.5, 0] # Some copies within a GPU change a layout, and must stay.
    many: 10 # So many copies are a loop; so many small ones in a step are worth batching.
  exposed_collectives:
    hidden: [0.5, 1] # The last gradients, and the sums inside a layer, have nothing to hide behind.
    spared: [0.3, 1] # Of what outlasts all compute: half the bytes, but the same latency.
  precision:
    # The share of each category's time that faster multiplies do not shorten: tails, layouts, the softmax.
    gemm: [0.1, 0]
    convolution: [0.25, 0]
    attention: [0.2, 0]
    over_fp32: [8, 16] # Without a data sheet: a V100's ratio of 16-bit to FP32 peaks, and an A100's.
    least_over_fp32: [2.5, 4] # FP32 kernels share their issue slots with loads, so they get less of their peak.
    over_tf32: 2
    others_left: [0.8, 0.5] # Half the bytes, but autocast keeps norms and losses in FP32, and adds casts.
    least_ns: [4000, 2000] # A kernel's ramp.
    no_matrix_cores: ["sm_[3-6]?", gfx900, gfx906]
  attention:
    products_left: [0.9, 0.4] # The scores are no longer written. At best a causal mask halves the work too.
    host_left: [0.1, 0]
    least_between: 0.25 # Of the two products' time. A classifier's softmax is far shorter.
    exponentials: ["*exp_kernel*"]
    other_uses: ["*nll_loss*", "*cross_entropy*", "*LogSoftMax*", "*log_softmax*", "*topk*", "*ArgMax*", "*sort*"]
    layers: ["aten::addmm", "aten::linear"]
  fusion:
    left: [0.3, 0] # A kernel that joins a chain still reads its other inputs, and saves what the backward pass needs.
    longest_left: [1, 0.5] # At best a chain becomes the epilogue of a product.
    host_left: [0.1, 0] # Compiled code checks its guards.
    eager_kernels: ["*at::native*", "*2at6native*", "*elementwise_kernel*"]
    fused_kernels: ["triton_*", "*FusedOptimizer*", "*FusedAdam*", "*FusedSgd*", "*AdamFunctor*"]
  layout:
    left: [0.1, 0] # A first layer's three channels are still padded and converted.
    kernels: ["*nchwToNhwc*", "*nhwcToNchw*", "batched_transpose_*"]
    amd: ["gfx*"]
  slow_gemm:
    slow_over: 1.5 # Times its realistic time. Less is within the error of that figure.
    least_ns: 20000 # A shorter product is mostly ramp.
    alignment_bytes: 16 # The width of a vector load, which the fast kernels need for each row.
    padding_gains: [0.8, 1] # Of the time above the realistic one.
    tuning_gains: [0.25, 1] # The library's own choice is seldom far from its best.
    unaligned_left: [0.5, 0.25] # With no shapes. Narrow loads halve the rate or worse.
    unaligned_kernels: ["*tensorop*_align1", "*tensorop*_align1[!0-9]*", "*tensorop*f16*_align2*"]

# A launch takes as long as the busiest of these needs, plus its start, plus latency that nothing hides.
# One that is `per_unit` is a part of each CU or SM, so only those that have a workgroup share its load.
limits:
  dram: {title: device memory, kind: hbm, load: $dram_load}
  l2: {title: the L2 cache, kind: cache, load: $l2_load}
  l1: {title: the L1 cache, kind: cache, per_unit: yes, load: $l1_load}
  lds: {title: LDS or shared memory, kind: lds, per_unit: yes, load: $lds_load}
  access: {title: the load and store unit, kind: cache, per_unit: yes, load: $access_load}
  issue: {title: instruction issue, kind: vector, per_unit: yes, load: $issue_load}
  fp32: {title: FP32 arithmetic, kind: vector, per_unit: yes, load: $fp32_load}
  fp64: {title: FP64 arithmetic, kind: vector, per_unit: yes, load: $fp64_load}
  matrix: {title: matrix arithmetic, kind: matrix, per_unit: yes, load: $matrix_load}
  other: {title: another pipe, kind: vector, per_unit: yes, load: $other_load}

# A kernel belongs to the first library that has a part of its name here.
libraries:
  FlashAttention: ["flash::", flash_fwd_, flash_bwd_, pytorch_flash, fmha_cutlass, fmha_fwd, fmha_bwd, FmhaFwd, FmhaBwd]
  cuDNN: [cudnn, implicit_convolve, _xmma_fprop, _xmma_dgrad, _xmma_wgrad]
  cuBLAS: [cublas, nvjet_, _xmma_gemm, ampere_sgemm, ampere_dgemm, ampere_hgemm, ampere_fp16_, ampere_bf16_, ampere_s16816,
           ampere_h16816, turing_fp16_, turing_h1688, turing_s1688, volta_sgemm, volta_dgemm, volta_hgemm, volta_fp16_,
           volta_h884, volta_s884, maxwell_sgemm, gemv2T_kernel, gemv2N_kernel, "gemvx::", gemmSN_, splitKreduce_kernel]
  CUTLASS: ["cutlass::", _ZN7cutlass, cutlass_75_, cutlass_80_, cutlass3x_]
  Tensile: [Cijk_]
  rocBLAS: [rocblas_]
  MIOpen: [MIOpen, miopen, igemm_fwd_gtc, igemm_bwd_gtc, igemm_wrw_gtc, naive_conv_, SubTensorOpWith]
  Composable Kernel: [" ck::", "<ck::", _ZN2ck, "ck_tile::", _ZN7ck_tile]
  ATen: ["at::native::", "at::cuda::", _ZN2at6native, at_cuda_detail]
  CUB: [" cub::", _ZN3cub]
  rocPRIM: ["rocprim::", _ZN7rocprim]

# For a kernel of a library, where the rule has no `library_advice` of its own.
library_advice: >-
  This kernel is part of {library}, so change the call: try other sizes, layouts or types, the
  library's own tuning, or a newer release.

# Of two with one estimate, the earlier ranks first. `leaves` is the share of each load that the remedy leaves.
rules:
  ceiling:
    title: At a ceiling
    at_ceiling: yes
    # Work that only moves data within the chip, or computes addresses, is never necessary in itself.
    when: [Ceiling_Pct >= 80, "MAX(FIRST($dram_load, 0), $math_load) >= 75"]
    gain: Duration * (1 - Ceiling_Pct / 100)
    likely: 30 # The last part of a peak is seldom reached.
    evidence: [nearest_pct, ceiling, time]
    cause:
      - It runs at {Ceiling_Pct:pct} of the {ceiling} ceiling.
      - {if: 1 - $lacks_accesses, say: "No counter shows that load to be waste, so tuning has little left to give."}
      - {if: $lacks_accesses, say: "The capture cannot tell how much of that load is waste."}
    advice:
      - {if: Memory_Bound, say: "Move fewer bytes: fuse it with its neighbours, tile for reuse, or use narrower types."}
      - {if: 1 - Memory_Bound, say: "Do fewer operations: use narrower types, or an algorithm that needs less."}
    library_advice: Give {library} less to do, with narrower types or with a fused operation.

  small_grid:
    title: Too few workgroups to fill the GPU
    when: [$grid_leaves < 0.9, Duration >= 10000] # Clusters and even splits leave a few units out on purpose.
    gain: Duration * (1 - $grid_leaves)
    leaves: {each_unit: $fill, latency: $grid_leaves}
    likely: 100 if $sees_limits else 70
    evidence: [groups, units, time, sol.active_cus]
    cause:
      - {if: $groups == 1, say: "It launches one workgroup, so only one of {$units} CUs or SMs has work."}
      - {if: ($fill < 1) * ($groups > 1), say: "It launches {$groups} workgroups on {$units} CUs or SMs, and leaves the rest idle."}
      - {if: $fill == 1, say: "Its {$groups} workgroups fill only {$rounds * Occupancy:pct} of the wave slots, too few to hide latency."}
    advice: >-
      Aim for {MAX(4 * $units, FIRST($slots / 2, 0))} workgroups or more: use smaller tiles, split the reduction (split-K), or
      batch several launches into one.
    library_advice: Give each call of {library} more work, with a larger batch or with several calls batched into one.

  tail:
    title: The last round of workgroups is mostly empty
    when: [$has_tail, Duration / $whole_rounds >= 10000]
    gain: Duration * (1 - $rounds / $whole_rounds)
    likely: 60 # Workgroups run faster in a round that has fewer of them.
    evidence: [groups, slots, rounds, time]
    cause: >-
      {$slots} workgroups fit at once, so its {$groups} take {$whole_rounds} rounds, and the last is
      {100 * ($rounds - $whole_rounds + 1):pct} full.
    advice: Make the grid a multiple of {$slots} workgroups, or let that many loop over the work.
    library_advice: Choose a batch or a size for which {library} launches a multiple of {$slots} workgroups.

  atomics:
    title: Atomics wait for each other
    when: [$atomic_share + $lds_atomic_share >= 0.3]
    # Combining within a wave leaves one atomic in 32 or fewer. Copies of a table in LDS leave about a quarter.
    leaves:
      l2: 1 - $atomic_share
      other: 1 - $atomic_share # The queues to memory, which they fill.
      l1: (1 - $atomic_share) * (1 - 0.75 * $lds_atomic_share * $lds_in_l1)
      lds: 1 - 0.75 * $lds_atomic_share
      latency: (1 - $atomic_share) * (1 - 0.5 * $lds_atomic_share)
    where: atomics
    evidence: [atomic_count, atomic_pct, lds_atomic_pct, latency_pct, l2_access.atomic_req]
    cause:
      - {if: $atomic_share >= 0.15, say: "Atomics make up about {$atomic_pct:pct} of the cost of its memory accesses, and those on one address run one at a time."}
      - {if: $lds_atomic_share >= 0.15, say: "Atomics take {$lds_atomic_pct:pct} of its LDS (shared memory) cycles."}
    advice:
      - if: $atomic_share >= 0.15
        say: >-
          Combine first: sum in a register, then across the wave and the workgroup, and issue one atomic
          for each workgroup. Keep a histogram in LDS (shared memory), and merge it at the end.
      - {if: $lds_atomic_share >= 0.15, say: "Give each wave its own copy of the table in LDS, or combine with shuffles before the atomic."}

  coalescing:
    title: Scattered memory accesses
    when: [$is_scattered]
    # The caches already merge some of the waste, so a farther level sheds only what it moves beyond the need.
    leaves:
      l1: $lds_in_l1 + (1 - $lds_in_l1) * $accesses_needed
      l2: MAX($accesses_needed, FIRST(MIN($asked_bytes, $traffic_bytes) / $l2_traffic, 0))
      dram: MAX($accesses_needed, FIRST($asked_bytes / $traffic_bytes, 1))
      latency: 1 - $global_wait_share * (1 - $accesses_needed) * (1 - $atomic_share)
    where: wasted_sectors
    evidence: [coalesced_pct, vl1d_access.cache_accesses, ta.total_instructions, l1_load, l2_load, dram_load]
    cause: Its memory instructions need about {100 / $coalesced_pct} times the cache accesses of contiguous ones.
    advice: >-
      Let neighbouring threads touch neighbouring addresses: run threadIdx.x along the rows, store a
      structure as separate arrays, or reorder the data through LDS (shared memory).
    library_advice: Pass {library} contiguous data, in the layout that it reads fastest.

  lds_conflicts:
    title: LDS bank conflicts
    when: [$conflict_pct > 10]
    gain: $conflict_ns / $fill
    leaves:
      lds: 1 - $conflict_share
      l1: 1 - $conflict_share * $lds_in_l1
      latency: 1 - $conflict_share * MAX(1 - $global_wait_share, $conflicts_bind / 2)
    where: conflicts
    evidence: [conflict_pct, conflict_ns, lds.bank_conflicts_access, lds_load, time]
    cause: "About {$conflict_pct:pct} of its LDS (shared memory) cycles repeat an access, as lanes hit the same bank."
    advice: Pad each row of the tile by one element, swizzle the index, or let neighbouring lanes take neighbouring words.

  precision:
    title: Arithmetic in a slow type
    when: ["MAX(FIRST($fp64_load, 0) / 40, FIRST($fp32_load, 0) / 60) >= $fill"]
    # Packed FP16 runs at twice the rate of FP32. Either step halves the bytes, if the data changes type too.
    leaves:
      fp64: 1 / $fp64_slowdown
      fp32: 1 if FIRST($fp64_load, 0) >= 40 * $fill else 0.5
      each_unit: 0.6
      l2: 0.6
      dram: 0.6
      latency: 1 / $fp64_slowdown if FIRST($fp64_load, 0) >= 40 * $fill else 0.6
    likely: 100 if FIRST($fp64_load, 0) >= 40 * $fill else 60 # Less arithmetic tolerates FP16, or packs in pairs.
    where: fp64
    evidence: [fp64_load, fp32_load, fp64_slowdown, sol.valu_flops]
    cause:
      - {if: $fp64_load >= 40 * $fill, say: "Its FP64 units are busy for {$fp64_load:pct} of the time, and FP32 runs {$fp64_slowdown} times as fast on this GPU."}
      - {if: "FIRST($fp64_load, 0) < 40 * $fill", say: "Its FP32 units are busy for {$fp32_load:pct} of the time, and packed 16-bit types run twice as fast."}
    advice:
      - if: $fp64_load >= 40 * $fill
        say: >-
          Use float where its accuracy is enough. Look for doubles that slipped in: literals without
          an f, and calls of sqrt or pow for sqrtf or powf.
      - {if: "FIRST($fp64_load, 0) < 40 * $fill", say: "Where the accuracy is enough, compute on pairs of 16-bit values (half2, bfloat162)."}
    library_advice: Call {library} with a narrower type, where its accuracy is enough.

  spills:
    title: Registers spill to scratch memory
    when: ["FIRST($spill_pct, 100 * (Scratch_Per_Workitem > 0)) >= 10"]
    leaves: {l1: &unspilled 1 - $spill_pct / 100, l2: *unspilled, access: *unspilled, latency: *unspilled,
             dram: 1 - $spill_pct / 200, issue: 1 - $spill_pct / 400} # The caches hold much of it.
    where: scratch
    evidence: [scratch_bytes, registers, spill_pct, mix.spill_stack_instr]
    cause:
      - Each thread keeps {Scratch_Per_Workitem:B} in scratch (local) memory.
      - Scratch takes {$spill_pct:pct} of its memory instructions.
    advice: >-
      Keep fewer values live at once, avoid private arrays with variable indexes, or allow more
      registers with __launch_bounds__.

  reuse:
    title: The same data is fetched again and again
    when: [$lacks_reuse]
    leaves: {each_unit: $reuse_leaves, l2: $reuse_leaves, latency: $reuse_leaves, fp32: 1, fp64: 1, matrix: 1}
    likely: 50 if $is_scattered + $conflicts_bind else 100 # Then a part of the load is another fault's.
    where: traffic
    evidence: [global_reuse, lds_reuse, store_repeats, l1_load, access_load, dram_load, vl1d_access.cache_accesses]
    cause:
      - {if: $stores_again, say: "It loads and stores the same addresses over and over: it stores {$store_repeats} times the bytes that device memory moves."}
      - {if: (1 - $stores_again) * (1 - $reads_lds_most), say: "It loads each byte about {$counted_rereads} times."}
      - {if: (1 - $stores_again) * $reads_lds_most, say: "It reads each value in LDS (shared memory) about {$counted_rereads} times."}
      - {if: "(1 - $stores_again) * (FIRST($counted_rereads, -1) < 0)", say: "It loads far more than device memory delivers."}
      - That keeps its caches and its load unit busy for {MIN($path_load, 100):pct} of the time.
    advice:
      - if: $stores_again
        say: >-
          Keep running values in local variables, and store each once. __restrict__ and loop bounds that
          are known at compile time let the compiler do so.
      - if: (1 - $stores_again) * (1 - $uses_lds)
        say: Load a tile into LDS (shared memory) once for the workgroup, and let each thread compute several outputs from values in registers.
      - if: (1 - $stores_again) * $uses_lds
        say: Let each thread compute a larger block of outputs from values in registers, and use larger tiles.

  channels:
    title: Requests crowd a few L2 channels
    when: [$even_pct < 50, $hot_channel_pct >= 30]
    gain: Duration * $hot_channel_pct / 100 * (1 - $even_pct / 100)
    leaves: {l2: $even_pct / 100, l1: 1 - $hot_channel_pct / 100 * (1 - $even_pct / 100)} # The L1 waits for that channel.
    evidence: [even_pct, hot_channel_pct, l2_access.req]
    cause: The busiest channel gets {100 / $even_pct} times the mean number of requests.
    advice: Pad any stride that is a multiple of 512 bytes.
    library_advice: Pad any leading dimension that is a multiple of 512 bytes.

  divergence:
    title: Lanes sit idle
    when: [$is_divergent]
    # Full waves run the same work in fewer instructions, and wait for fewer of them.
    leaves: {each_unit: $lane_pct / 100, matrix: 1, latency: "1 - (1 - $lane_pct / 100) * MIN(FIRST($issue_load / Busiest_Pct, 1), 1)"}
    evidence: [lane_pct, issue_load, sol.valu_active_threads]
    cause: Only {$lane_pct:pct} of the lanes are active in its vector instructions.
    advice:
      - Group the work so that the threads of a wave take the same branch, and the active threads are neighbours.
      - if: MOD(Workgroup_Size, Wave_Size) > 0
        say: Make the workgroup a multiple of {Wave_Size} threads, not {Workgroup_Size}.

  counted_barriers:
    reported_as: barriers
    title: Waves stall at barriers
    when: [$barrier_share >= 0.15, $uses_lds]
    # A wave that takes no part in a step still runs its tests and its barrier. A wave's last 5 or 6 steps,
    # which shuffles replace, are about 0.6 of a tree.
    leaves:
      each_unit: &unsynced "1 - MAX($barrier_share * (1 - $lacks_reuse / 2), 0.6 * FIRST($empty_pct / 100, $is_tree * 0.7))"
      latency: *unsynced
      fp32: 1
      fp64: 1
      matrix: 1
    where: barriers
    evidence: [barrier_pct, empty_pct, latency_pct, lds.instructions]
    cause:
      - Its waves spend {$barrier_pct:pct} of their time at barriers.
      - {if: "FIRST($barrier_pct, -1) < 0", say: "Its counts are those of a loop that synchronises often; no counter here times the barriers."}
      - {if: $empty_pct >= 30, say: "No lane is active in {$empty_pct:pct} of its memory instructions, so most waves only keep step."}
    advice:
      - {if: $is_tree, say: "Do the last steps of the reduction within one wave, with shuffles and no barrier."}
      - {if: 1 - $is_tree, say: "Do more between barriers, double-buffer so that fewer are needed, exchange values within a wave by shuffles, or use smaller workgroups."}

  matrix_idle:
    title: Matrix work on the vector units
    when: ["FIRST($matrix_load, $matrix_pct) < 1", "($fma_busy_pct >= 40) * $uses_lds + ($fma_busy_pct >= 5) * (FIRST($global_reuse, FIRST($likely_reuse, 0)) >= 32) * FIRST($thread_loads >= 16, 1) > 0"]
    # A matrix instruction also shares its operands between the lanes, which halves the loads at least.
    # That halves the waits for LDS too, but not those for global memory.
    leaves: {each_unit: 0.5, fp32: &as_matrix $fma_as_matrix_ns / Duration / ($fma_busy_pct / 100), fp64: *as_matrix, issue: *as_matrix, latency: 0.75}
    likely: 100 if $fma_busy_pct >= 40 else 50 # With few FMAs, the loads must be cured first.
    evidence: [fma_busy_pct, matrix_pct, fma_as_matrix_ns, sol.valu_utilization]
    cause: >-
      It reuses its operands as a matrix product does, and issues vector FMAs for {$fma_busy_pct:pct} of
      its time, while the matrix cores are idle.
    advice: If it multiplies matrices, use matrix instructions (WMMA, MFMA, CUTLASS) or a BLAS library.
    library_advice: >-
      Let {library} use the matrix cores: choose a variant that has them, or a type that they take
      (TF32, BF16, FP16), with sizes that are multiples of 16.

  occupancy:
    title: Too few waves to hide latency
    when:
      - $lacks_waves
      - Duration >= 10000
      - $sees_limits + (Occupancy < 50) * (FIRST(Scratch_Per_Workitem, 0) == 0)
      - FIRST($spill_pct, 0) < 10
      - FIRST(Busiest_Pct, 0) < 80
      - FIRST($wait_pct, 100) >= 40
    gain: Duration * (1 - Occupancy / $occupancy_goal)
    leaves: {latency: Occupancy / $occupancy_goal}
    likely: 100 if $sees_limits * $wants_waves else 40
    where: waits
    evidence: [occupancy, registers, shared_bytes, wait_pct, sol.wavefront_occupancy]
    cause:
      - Its launches can fill only {Occupancy:pct} of the wave slots.
      - Its waves wait for {$wait_pct:pct} of their time.
      - if: 1 - $sees_limits
        say: No counter tells whether they wait; a kernel with much independent work needs few waves.
    advice:
      - "For {Next_Occupancy:pct}:"
      - Use at most {Register_Budget} registers a thread, not {$registers} (__launch_bounds__), and check that none spill.
      - Use at most {Shared_Budget:B} of LDS or shared memory a workgroup, not {$shared_bytes:B}.
      - Launch workgroups of {Better_Workgroup} threads, not {Workgroup_Size}.
      - {if: $occupancy_goal > Next_Occupancy, say: "The estimate is for going on to {$occupancy_goal:pct}."}

  counted_narrow_loads:
    reported_as: narrow_loads
    title: Each access moves few bytes
    when: [$lane_bytes < 9, $sees_limits, $dram_load < 85, 1 - $is_scattered, $is_long]
    # Address arithmetic goes with the accesses. A kernel that streams also gets more bytes in flight.
    leaves:
      access: 1 - $global_access_share * (1 - $lane_bytes / 16)
      issue: &fewer 1 - $global_access_share * (1 - $lane_bytes / 16) / 2
      other: *fewer
      latency: 1 - $global_wait_share * (1 - $atomic_share) * (1 - $lane_bytes / 16) * (0.9 if $streams else 0.5)
    likely: $symptom_pct
    where: narrow_loads
    evidence: [lane_bytes, access_load, latency_pct, ta.total_instructions]
    cause: A thread moves about {ROUND($lane_bytes, 0):B} in one access, where it could move 16.
    advice: Let each thread load and store 128 bits at once (float4, or 8 halves), from addresses that are aligned to that.
    library_advice: Align the data and its leading dimensions to 16 bytes, so that {library} can choose wide accesses.

  waits:
    title: Too little work in flight
    when: [$sees_limits, "($latency_pct >= 25) * (FIRST($wait_pct, 100) >= 40) + $is_tree", $is_long]
    leaves:
      each_unit: $tree_leaves
      latency: $tree_leaves if $is_tree else 1 - (1 - $flight_leaves) * (1 - $atomic_share) * (1 - $barrier_share)
    likely: $symptom_pct
    where: waits
    evidence: [latency_pct, wait_pct, thread_loads, wave.dependency_wait_cycles, pipe.vmem_latency]
    cause:
      - {if: 1 - $is_tree, say: "No resource is busy for more than {Busiest_Pct:pct} of its time. For {$latency_pct:pct} its waves wait, and nothing hides that."}
      - {if: $is_tree, say: "Its threads load few values each, and then spend most of their time on a reduction tree."}
    advice:
      - if: 1 - $is_tree
        say: >-
          Give each thread several independent loads: unroll, handle more elements a thread, or
          prefetch the next tile while computing on this one.
      - {if: $is_tree, say: "Let each thread add up several values as it loads them, and launch fewer workgroups."}

  instructions:
    title: Bound by the count of its instructions
    when: ["MAX(MAX(FIRST($issue_load, 0), FIRST($other_load, 0)), FIRST($access_load, 0)) >= 75", $math_load < 60]
    unless: [reuse, divergence, counted_barriers, counted_narrow_loads, waits, spills, coalescing, lds_conflicts]
    leaves: {issue: 0.8, other: 0.8, access: 0.8} # Tidying a loop seldom takes out more than a fifth.
    where: instructions
    evidence: [issue_load, access_load, other_load, fp32_load]
    cause: Its busiest resource is {limit}, at {Busiest_Pct:pct}, and most of that is not floating-point work.
    advice: >-
      Hoist index arithmetic out of loops, unroll them, and replace division and modulo by shifts or
      multiplications. Samples of its instructions show where to start.

  # For the kernel with most time. A family's file gives the advice.
  missing_counters:
    title: Some causes cannot be judged
    once: yes
    when: [$lacks_limits + $lacks_accesses + $lacks_conflicts + $lacks_lanes + $lacks_stalls, Duration > 0]
    cause:
      - {if: $lacks_limits, say: "The capture lacks the loads of memory or of the pipes, so the busiest resource is not known."}
      - {if: $lacks_accesses, say: "It has no full count of memory requests, which tells of coalescing, reuse and atomics."}
      - {if: $lacks_conflicts, say: "It has no count of LDS (shared memory) bank conflicts."}
      - {if: $lacks_lanes, say: "It has no count of active lanes, which tells of divergence."}
      - {if: $lacks_stalls, say: "It does not tell why waves stall."}
    advice: Record every counter with `ridgepoint profile -n NAME -- PROGRAM`, without -b.

  # The figures of a rule with a remedy are of {span}: a steady step, or else the window.
  data_loading:
    title: The GPU waits for data
    about: run
    remedy: data_loading
    goes_first: yes
    when: [$sees_host]
    evidence: [loader_time, step, step_busy_pct]
    cause:
      - {if: 1 - Loader_Is_Inferred, say: "The host spends {Remedy_Time:ns} of {span} ({$remedy_pct:pct}) in {culprit}."}
      - if: Loader_Is_Inferred
        say: The host pauses for {Remedy_Time:ns} of {span} ({$remedy_pct:pct}) just before it uploads a batch, which is how a slow loader shows.
      - {if: Loader_Is_Inferred, say: "Most of that is in {culprit}."}
      - {if: Loader_Has_Workers == 0, say: "The loader has no workers, so each batch is made while the GPU waits."}
      - {if: Loader_Has_Workers == 1, say: "Its workers do not keep up."}
    advice:
      - {if: Loader_Has_Workers == 0, say: "Give the DataLoader num_workers=4 or more, with pin_memory=True and persistent_workers=True."}
      - if: Is_Pytorch * FIRST(Loader_Has_Workers, 1)
        say: Raise the DataLoader's num_workers, and set persistent_workers=True. If the cores are all busy, decode and augment ahead of time or on the GPU.
      - {if: 1 - Is_Pytorch, say: "Load the next batches on other threads while the GPU works on this one."}

  launch_gaps:
    title: The host launches too slowly
    about: run
    remedy: launch_gaps
    when: [$sees_host, Kernels >= 10]
    gain: Launch_Idle # Launching sooner can also hide other work of the host, but that has its own remedy.
    evidence: [path_host, step_kernels, step_kernel, step_busy_pct, step]
    cause:
      - {if: Step_Kernels < 1.5, say: "The queue runs empty after the one kernel of {span}, which takes {$step_kernel:ns}."}
      - if: Step_Kernels >= 1.5
        say: The queue runs empty between the {ROUND(Step_Kernels, 0)} kernels of {span}, which take {$step_kernel:ns} on average.
      - {if: Launching_Time > Step_Kernel_Time, say: "The host needs {Launching_Time / Remedy_Count:ns} for each launch."}
      - {if: Streams >= 8, say: "{Streams} streams do not help while the work is so finely cut."}
      - &stacks
        if: $stack_cost >= Step / 20
        say: Recording Python's stacks added about {$stack_cost:ns} to the host's time, so expect less without with_stack.
    advice:
      - if: Is_Pytorch * (Graph_Launches == 0)
        say: Capture the step in a graph, with torch.compile(mode="reduce-overhead") or torch.cuda.graph. A larger batch also gives each launch more work.
      - {if: Is_Jax, say: "Put the whole step under one jax.jit, and several steps into one call with jax.lax.scan. A larger batch also gives each launch more work."}
      - {if: "(1 - Is_Pytorch - Is_Jax) * (FIRST(Graph_Launches, 0) == 0)", say: "Capture the sequence in a CUDA or HIP graph, or fuse the short kernels."}
      - {if: (Graph_Launches > 0) * (1 - Is_Jax), say: "Move the launches that are still outside the graphs into them, or fuse those kernels."}

  starvation:
    title: The host starves the GPU
    about: run
    remedy: starvation
    when: [$sees_host]
    gain: Pause_Idle
    evidence: [pause_time, step_busy_pct, step]
    cause:
      - For {Remedy_Time:ns} of {span} the GPU waits while the host works on its own.
      - "{Culprit_Time:ns} of that is in {culprit}."
      - Next is {detail}.
      - {if: Calls == 0, say: "The capture has no host calls, so it does not tell what the host did."}
      - *stacks
    advice:
      - {if: "1 - FIRST(Culprit_Is_Jitted, 0)", say: "Move that work out of the loop, onto the GPU, or to a thread that runs while the GPU does."}
      - if: Culprit_Is_Jitted
        say: >-
          That is the cost of dispatching a jitted call. Run several steps in one call (jax.lax.scan), or a
          larger batch, and put the inputs on their devices beforehand (jax.device_put).
      - {if: (1 - Culprit_Is_Named) * Is_Pytorch * (1 - Has_Stacks), say: "No recorded range covers it; with_stack=True or a range around it would name the function."}
      - {if: (1 - Culprit_Is_Named) * Is_Jax, say: "No recorded range covers it; a jax.profiler.TraceAnnotation would name it."}
      - {if: (1 - Culprit_Is_Named) * (1 - Is_Pytorch - Is_Jax), say: "No recorded range covers it; NVTX or ROCTx ranges would name it."}

  sync:
    title: Synchronising drains the queue
    about: run
    remedy: sync
    when: [$sees_host, "Remedy_Count * MAX(Steps, 1) >= 2"]
    evidence: [step_waits, wait_time, path_host, step]
    cause:
      - {if: Remedy_Count >= 1.5, say: "The host waits for the GPU {ROUND(Remedy_Count, 0)} times in {span}, and the GPU then has no work until the host catches up."}
      - {if: Remedy_Count < 1.5, say: "The host waits for the GPU up to once in {span}, and the GPU then has no work until the host catches up."}
      - It waits longest in {culprit}.
      - Next is {detail}.
      - {if: Readbacks >= 2, say: "{ROUND(Readbacks, 0)} of the waits read back a few values."}
      - *stacks
    advice:
      - if: (Readbacks > Remedy_Count / 10) * Is_Pytorch
        say: Keep values on the GPU, and call .item() or .cpu() once after the loop, or only when logging.
      - {if: (Readbacks > Remedy_Count / 10) * (1 - Is_Pytorch - Is_Jax), say: "Keep results on the GPU, and read them back later in one copy."}
      - {if: Blocking_Launches > Remedy_Count / 2, say: "Each launch waits for its kernel, so unset CUDA_LAUNCH_BLOCKING or AMD_SERIALIZE_KERNEL."}
      - {if: Is_Jax, say: "Call block_until_ready, or read a value, once after the loop or only when logging. JAX then dispatches the next step while the GPU runs."}
      - if: (Readbacks + Blocking_Launches < Remedy_Count / 2) * (1 - Is_Jax)
        say: Drop the waits whose result the host does not need, as a stream keeps its order. Order streams with events.
      - {if: Is_Pytorch * (Readbacks < Remedy_Count / 2), say: "Make small tensors on the GPU, or copy them with non_blocking=True."}

  allocation:
    title: Allocation in the steady state
    about: run
    remedy: allocation
    # A program that allocates once, and never again, has nothing to reuse. Nor has PyTorch's cache while it fills.
    when: [$sees_host, (All_Steps > 1) + (Frees >= 3) + (1 - Is_Pytorch) * (Remedy_Count >= 10)]
    evidence: [allocation_time, step]
    cause:
      - The host spends {Remedy_Time:ns} of {span} in calls that take, pin or free memory.
      - Most is in {culprit}.
      - Next is {detail}.
    advice:
      - {if: 1 - Is_Pytorch, say: "Allocate once before the loop, or from a pool (cudaMallocAsync, hipMallocAsync, RMM)."}
      - if: Is_Pytorch
        say: Let PyTorch's allocator keep its cache. Drop empty_cache(), keep shapes fixed or set PYTORCH_CUDA_ALLOC_CONF=expandable_segments:True, and reuse pinned buffers.

  compilation:
    title: Compiling holds up the run
    about: run
    remedy: compilation
    when: [$sees_host]
    evidence: [compile_time, step]
    cause:
      - The host spends {Remedy_Time:ns} of {span} compiling, tuning or loading kernels.
      - Most is in {culprit}.
      - {if: Steps == 0, say: "The capture has no steady steps, so this may be a cold start, which a process pays once."}
    advice:
      - if: (Steps > 0) * Is_Pytorch
        say: New shapes or values cause this. Pad inputs to a few sizes, or use torch.compile(dynamic=True); TORCH_LOGS=recompiles names the guard that failed.
      - {if: (Steps > 0) * (1 - Is_Pytorch), say: "Compile and load each kernel once, before the loop, and keep it."}
      - {if: Steps == 0, say: "Run a few warm-up iterations before measuring. If users run it once, build for this GPU and keep the compilers' caches."}

  transfers:
    title: Copies that nothing overlaps
    about: run
    remedy: transfers
    when: [$sees_idle]
    evidence: [path_copies, host_copy_size, staged_rate, pinned_rate, step]
    cause:
      - Copies hold up {span} for {Path_Copies:ns}.
      - {if: Path_Device_Copies > Path_Copies / 5, say: "Copies from device to device take {Path_Device_Copies:ns} of that."}
      - {if: Path_Peer_Copies > Path_Copies / 5, say: "Copies between GPUs take {Path_Peer_Copies:ns} of that."}
      - {if: Path_Fills > Path_Copies / 5, say: "Fills take {Path_Fills:ns} of that."}
      - {if: $host_copies_matter * ($pinned_rate < 8), say: "Pinned copies reach only {$pinned_rate:GB/s}, which points to small copies or a shared link."}
      - {if: $is_staged, say: "Copies of pageable memory take {Staged_Time:ns}, at {$staged_rate:GB/s}."}
    advice:
      - {if: Path_Device_Copies > Path_Copies / 5, say: "Write results where they are needed, and use views in place of copies (clone, cat, contiguous)."}
      - {if: Path_Peer_Copies > Path_Copies / 5, say: "Copy between GPUs on a stream of its own while kernels run, with peer access enabled."}
      - {if: Path_Fills > Path_Copies / 5, say: "Clear only what is read before it is written, or let the kernel that writes it do so."}
      - {if: $is_staged * Is_Pytorch, say: "Pinning the host's tensors (pin_memory=True) lets them go at the link's rate."}
      - {if: $is_staged * (1 - Is_Pytorch), say: "Pinning the host's buffers (cudaMallocHost, hipHostMalloc) lets them go at the link's rate."}
      - {if: $host_copies_matter * (Managed_Time > Host_Copy_Time / 5), say: "Prefetch managed memory (cudaMemPrefetchAsync) before the kernel touches it."}
      - {if: $host_copies_matter * Is_Pytorch, say: "Copy with non_blocking=True on a stream of its own while kernels run, or keep the data on the GPU."}
      - {if: $host_copies_matter * (1 - Is_Pytorch), say: "Copy on a stream of its own while kernels run, or keep the data on the GPU."}
      - {if: $host_copies_matter * ($host_copy_size < 65536) * (Host_Copies >= 10), say: "Batch the copies, which have only {$host_copy_size:B} on average."}

  run_precision:
    reported_as: precision
    title: Matrix work runs in 32 bits
    about: run
    remedy: precision
    when: [Step > 0]
    evidence: [fp32_time, tf32_time, path_compute, step]
    cause:
      - {if: Fp32_Time > Tf32_Time / 10, say: "Matrix work in FP32 takes {Fp32_Time:ns} of {span}."}
      - {if: Tf32_Time > Fp32_Time / 10, say: "Matrix work in TF32 takes {Tf32_Time:ns} of {span}."}
      - Most is in {culprit}.
      - {if: Fp32_Time > Tf32_Time, say: "This GPU's peak is {ROUND(Half_Over_Fp32, 0)} times as high in 16 bits as in FP32."}
    advice:
      - {if: "Is_Pytorch * FIRST(Has_Bf16, 1)", say: 'Run the forward pass and the loss under torch.autocast("cuda", dtype=torch.bfloat16).'}
      - {if: Is_Pytorch * (Has_Bf16 == 0), say: 'Run the forward pass and the loss under torch.autocast("cuda", dtype=torch.float16), with a GradScaler.'}
      - if: Is_Pytorch * (Fp32_Time > Tf32_Time) * (Tf32_Over_Fp32 > 1)
        say: Where 16 bits are too few, torch.set_float32_matmul_precision("high") allows TF32.
      - {if: Is_Jax, say: "Cast the operands to jnp.bfloat16, with preferred_element_type=jnp.float32 where the sums need it."}
      - {if: 1 - Is_Pytorch - Is_Jax, say: "Multiply in BF16 or FP16 with sums in FP32 (cublasGemmEx, hipblasGemmEx), or allow TF32."}
      - Check the accuracy of the result.

  attention:
    title: Attention is not fused
    about: run
    remedy: attention
    when: [Step > 0]
    evidence: [score_time, path_compute, step]
    cause:
      - A product, a softmax and another product run as separate kernels {ROUND(Attentions, 0)} times in {span}, so the scores go through memory.
      - The passes over them take {Remedy_Time:ns}, and the products {Product_Time:ns}.
    advice:
      - {if: Is_Pytorch, say: "Use torch.nn.functional.scaled_dot_product_attention, in 16 bits and with is_causal=True in place of a causal mask."}
      - {if: Is_Jax, say: "Use jax.nn.dot_product_attention with a fused implementation, in 16 bits."}
      - {if: 1 - Is_Pytorch - Is_Jax, say: "Use a fused kernel, such as FlashAttention's or cuDNN's."}

  fusion:
    title: Elementwise work is not fused
    about: run
    remedy: fusion
    when: [$sees_host]
    evidence: [chain_time, step_kernels, step]
    cause:
      - if: Remedy_Count >= 1.5
        say: In {span}, {ROUND(Remedy_Count, 0)} elementwise, reducing or normalising kernels follow each other, and each passes over memory again.
      - {if: Remedy_Count < 1.5, say: "Elementwise, reducing or normalising kernels follow each other, one in each step."}
      - They take {Remedy_Time:ns}, most in {culprit}.
      - Next is {detail}.
    advice:
      - {if: Optimizer_Kernels < 0.8 * Remedy_Count, say: "Fuse them with torch.compile, or use fused operators, and one call on a batch in place of a loop."}
      - {if: Optimizer_Kernels > Remedy_Count / 5, say: "Give the optimizer fused=True."}

  layout:
    title: Convolutions convert their tensors' layout
    about: run
    remedy: layout
    when: [Step > 0]
    evidence: [layout_time, path_compute, step]
    cause: >-
      The fast convolutions need channels last (NHWC), so {ROUND(Remedy_Count, 0)} kernels in {span} only convert tensors
      to that layout and back. They take {Remedy_Time:ns}.
    advice:
      - if: Is_Pytorch
        say: Convert the model and its inputs with .to(memory_format=torch.channels_last), or channels_last_3d for volumes.
      - {if: Is_Pytorch * Is_Amd, say: "On ROCm, also set PYTORCH_MIOPEN_SUGGEST_NHWC=1."}
      - {if: 1 - Is_Pytorch, say: "Keep the activations and the filters in NHWC."}

  slow_gemm:
    title: Matrix products far from the peak
    about: run
    remedy: slow_gemm
    when: [Step > 0]
    evidence: [slow_gemm_time, path_compute, step]
    cause:
      - Slow products take {Remedy_Time:ns} of {span}.
      - The worst is {culprit}, with {Culprit_Time:ns}.
      - It runs at {Culprit_Peak_Pct:pct} of the peak.
      - {if: Culprit_Peak_Pct > 0, say: "With {detail} its rows are not a multiple of 16 bytes, which the fast kernels need."}
      - {if: "Is_Unaligned * (FIRST(Culprit_Peak_Pct, 0) == 0)", say: "Its kernel is the library's variant for unaligned rows."}
    advice:
      - {if: Is_Unaligned, say: "Pad the sizes, such as a vocabulary or a sequence, to a multiple of 8, and better of 64."}
      - if: 1 - Is_Unaligned
        say: Tune the choice of kernel (PYTORCH_TUNABLEOP_ENABLED=1, or torch.compile with max-autotune), or join small products into larger ones.

  blocked:
    title: Work waits for something outside the trace
    about: run
    when: [$sees_idle, $blocked >= Window / 10]
    evidence: [blocked, busy_pct, window]
    cause: >-
      For {$blocked:ns} launched work cannot start, or the host waits, while no recorded work runs. The GPU is
      busy with work from before the trace or from another process, or waits for another GPU.
    advice: Synchronise before the profiler starts, and check that no other process uses the GPU.

  late_rank:
    title: One rank or GPU holds up the rest
    about: run
    when: [$late_cost > 0]
    gain: $late_cost
    evidence: [late_wait, exposed, rank_wait, rank_last, rank_excess]
    cause:
      - The other GPUs wait {$late_wait:ns} in collectives for GPU {Late_Gpu}. That is no fault of the network.
      - The others wait {$rank_wait:ns} for {rank}, which comes last to {$rank_last} of {Rank_Collectives} collectives. That is no fault of the network.
      - The kernels of {rank} take {$rank_excess:ns} longer than those of the median rank.
      - {if: "FIRST($rank_wait, $rank_excess) > 0", say: "Its largest excess is in {operator}."}
    advice:
      - Find what delays GPU {Late_Gpu} (more work, a slower host thread, a lower clock), and even it out.
      - Find what delays {rank} (more work, a slower host thread, a lower clock, a bad node), and even it out.

  exposed_collectives:
    title: Collectives that nothing overlaps
    about: run
    remedy: exposed_collectives
    when: [$exposed > 0]
    gain: ($exposed - FIRST($collective_wait, 0)) / MAX(All_Steps, 1)
    evidence: [path_collectives, exposed, collective_wait, step]
    cause:
      - Collectives hold up {span} for {Path_Communication:ns}.
      - {if: "(Path_Communication > Step_Kernel_Time) * (FIRST($collective_wait, 0) == 0)", say: "That is longer than all its compute, and may include waiting for a slower rank."}
    advice:
      - Start each collective as soon as its data is ready, on its own stream, and compute beside it.
      - {if: Path_Communication > Step_Kernel_Time, say: "Send less or less often, or give each GPU more work."}
      - {if: Is_Pytorch, say: "With DDP, tune bucket_cap_mb, reduce in BF16, and accumulate under no_sync(); with FSDP, prefetch."}

  first_cold_start:
    reported_as: cold_start
    title: The capture is of a cold start
    about: run
    remedy: cold_start
    when: [$sees_host]
    evidence: [startup_time, window]
    cause:
      - The host spends {Remedy_Time:ns} of {span} starting the driver and its libraries, and loading kernels for their first launch.
      - Most is in {culprit}.
    advice: >-
      A process pays this once, so run a few warm-up iterations before measuring. If users run it once,
      build for this GPU, keep the compilers' caches, or keep the process alive.

  run_cold_start:
    reported_as: cold_start
    title: The run starts cold
    about: run
    when: [$sees_host, Cold_Start >= Window / 4, Cold_Start > 2 * Step, Cold_Start > 1e7]
    evidence: [cold_excess, step, window]
    cause:
      - Before its steady steps the run loses {Cold_Start:ns}, which the other findings leave out.
      - "{MIN(Culprit_Time, Cold_Start):ns} of that is in {culprit}."
      - {if: Cold_Compiling > Cold_Start / 10, say: "Compiling and loading kernels takes {Cold_Compiling:ns}."}
    advice: A process pays this once, so warm up before measuring. If users run it once, cache compiled kernels and read the input ahead.

  cold_start:
    title: The first run is much slower
    about: run
    when: [Cold > 2 * Hot, Cold - Hot > 1e8]
    evidence: [cold, hot]
    cause: The cold run takes {Cold / Hot} times as long as a hot one, which points to I/O or compilation.
    advice: If users run it once, cache compiled kernels and read the input ahead. Else compare hot runs only.

  init_pinning:
    title: Pinning memory delays the start
    about: run
    when: [$init_pinning >= 1e9]
    evidence: [init_pinning]
    cause: Host memory is pinned for {$init_pinning:ns} before the window. Each process pays that once.
    advice: Pin a smaller pool, or keep the process alive between jobs.

  # The gain of a rule about code is a percentage of its kernel's time.
  exposed_waits:
    about: code
    title: Waves stall on memory
    when: [$has_enough, $at_waits >= 20]
    gain: FIRST($waits_exposed, $at_waits)
    evidence: [at_waits, waits_exposed, code_samples]
    cause:
      - Its waves spend {$at_waits:pct} of their time waiting for loads and stores.
      - For {$waits_exposed:pct} of the SIMDs' time no other wave hides that.
      - A costly wait is {wait}.
      - It is for {access}.
      - {if: "FIRST($waits_exposed, -1) < 0", say: "Other waves may hide much of it, which only a thread trace's waves tell."}
    advice:
      - {if: 1 - Waits_For_Lds - Waits_For_Scalar, say: "Issue loads well before their use: prefetch the next iteration's data, or double-buffer."}
      - {if: Waits_For_Lds, say: "Read the next LDS tile into registers while computing on this one, with wide reads and no bank conflicts."}
      - {if: Waits_For_Scalar, say: "Load arguments and other uniform values once and early, and give each wave more work for them."}
      - More waves on a SIMD hide more.

  barriers:
    about: code
    title: Waves stall at barriers
    when: [$has_enough, $at_barriers >= 15]
    gain: FIRST($barriers_exposed, $at_barriers)
    evidence: [at_barriers, barriers_exposed, code_samples]
    cause: Its waves spend {$at_barriers:pct} of their time waiting for their workgroup, most at {barrier}.
    advice: Even out the work before the barrier, double-buffer so that fewer are needed, or use smaller workgroups.

  scratch_stalls:
    about: code
    title: Waves stall on scratch memory
    when: [$has_enough, $at_scratch >= 5]
    gain: FIRST(Scratch_Exposed_Pct, $at_scratch)
    frees: [hbm, cache]
    evidence: [at_scratch, code_samples]
    cause: Spills and private arrays take {$at_scratch:pct} of its waves' time, as with {scratch}.
    advice: Keep fewer values live at once there, and avoid private arrays with variable indexes.

  narrow_loads:
    about: code
    title: Narrow loads in a hot loop
    when: [$has_enough, $at_narrow >= 15]
    gain: 0.75 * FIRST(Narrow_Exposed_Pct, $at_narrow)
    evidence: [at_narrow, code_samples]
    cause: Loads of 32 bits or less in loops take {$at_narrow:pct} of its waves' time, as with {narrow}.
    advice: Let each thread load 128 bits at once (float4), which takes a quarter of the instructions.

  fetch_stalls:
    about: code
    title: Waves wait for their instructions
    when: [$has_enough, $fetch_pct >= 15]
    gain: $fetch_pct
    evidence: [fetch_pct, code_samples]
    cause: In {$fetch_pct:pct} of its samples the next instruction was not yet fetched.
    advice: Unroll and inline less so that the hot loop fits the instruction cache, and take fewer branches in it.

  operand_stalls:
    about: code
    title: Each instruction waits for the last
    when: [$has_enough, $operand_pct >= 25]
    gain: $operand_pct
    evidence: [operand_pct, code_samples]
    cause: In {$operand_pct:pct} of its samples an earlier result was not ready.
    advice: Interleave independent chains, as with several accumulators or more elements a thread.

  hot_spot:
    about: code
    title: No one stall dominates
    when: [$has_enough, 1 - Is_Timed]
    unless: [exposed_waits, barriers, scratch_stalls, narrow_loads, fetch_stalls, operand_stalls]
    evidence: [hottest_pct, at_waits, at_barriers, code_samples]
    cause: The costliest instruction is {hottest}, with {$hottest_pct:pct} of its waves' time.
    advice: Gains now come from running fewer instructions, so start with the hottest lines and loops.

  # For the kernel with most time, where no other rule fires.
  summary:
    title: No rule found anything to fix
    evidence: [nearest_pct, ceiling, traffic_bytes, time, launches]
    cause:
      - if: Unseen_Pct == 100
        say: Idle time and copies are not judged, as a warning tells of gaps in the record.
      - if: (Unseen_Pct >= 1) * $sees_idle
        say: For {Unseen_Pct:pct} of the window the GPU may have run work that the trace lacks, and that time is not judged.
      - {if: $load_pct >= 0, say: "The kernel with most time runs at {Ceiling_Pct:pct} of its nearest ceiling, {ceiling}."}
      - {if: Capture_Pct >= 10, say: "For {Capture_Pct:pct} of the window the host captures graphs, whose kernels do not run."}
      - if: 1 - $is_short
        say: By its operator's shapes, the longest launch of the kernel with most time runs at {Operator_Peak_Pct:pct} of the GPU's peak.
      - {if: (1 - Has_Counters) * (1 - $has_shapes), say: Only counters can tell how near the kernel with most time is to a ceiling.}
      - if: $lacks_load * Has_Counters * (Duration > 0)
        say: The kernel with most time cannot be set against the memory ceiling, for lack of a counter or of the chip's clocks.
      - {if: $lacks_load, say: "Of the others, the nearest is {ceiling}, at {Ceiling_Pct:pct}."}
      - {if: "FIRST(Duration, 0) == 0", say: "The capture has no durations, so no rate is known."}
      - {if: $flop_count == 0, say: "It does no floating-point work, and only streams {$traffic_bytes / 1e6:MB} a launch."}
      - {if: $is_short, say: "A launch is so short that starting and draining the GPU is a large part of it."}
    advice:
      - {if: Capture_Pct >= 10, say: "Profile the replays, and name this trace with --graph-capture."}
      - if: $is_short
        say: Tuning inside it gains little. Fuse it with its neighbours, or give each launch more data.
      - if: (1 - $is_short) * MAX(1 - $lacks_load, FIRST(Operator_Peak_Pct, 0) >= 50)
        say: Gains now come from doing less, with fewer bytes, narrower types or another algorithm.
      - if: $lacks_load * ($traffic_bytes * Duration >= 0)
        say: For the ceilings, add --ceilings PATH or --specs-correction max_sclk:MHZ,max_mclk:MHZ.
      - if: FIRST(Duration, 0) == 0
        say: For a verdict, use the files as the profiler wrote them, or record it again.
      - if: $lacks_load * (Duration > 0) * (FIRST($traffic_bytes, -1) < 0) * (FIRST(Operator_Peak_Pct, 0) < 50)
        say: For a verdict, record its counters with `ridgepoint profile`, or with `ncu --set full -o NAME`.
