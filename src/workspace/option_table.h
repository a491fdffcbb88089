/*
 * Every option of every front end, in the order of the help. docs/extending.md tells how to add
 * one. request.h includes this file for the ids, and request.c for the rows and their short words.
 *
 *   OPTION(id, letter, flag, how many values, where it applies, its value's name, help, the rest..)
 *
 * ALSO is another spelling of an id, or its meaning to other commands. The rest are members of
 * rp_option: a type such as WHOLE(least, most), and the FIELD of rp_inquiry that gets the value.
 */
/* clang-format off */
OPTION(path, 'p', "path", MANY, ASK | RP_REPORT | RP_EXPORT | CAPTURE_TOOLS, "PATH",
       "a capture, or a folder of them", .is_one_in_tools = true,
       .about = "A capture's file or folder", .heading = "Choose the data")
OPTION(kernel, 'k', "kernel", MANY, AE | FILTER | RP_TOOL_HOT_INSTRUCTIONS | RP_TOOL_COMPARE,
       "KERNEL..", "by its # in Top Kernels, its name or label, or a regular expression",
       FIELD(options.filter.kernels), .is_one_in_tools = true,
       .about = "Only this kernel: its index in kernels, its name, or a regular expression")
OPTION(dispatch, 'd', "dispatch", MANY, AE | FILTER, "ID..",
       "ids from the Dispatch List, ranges such as 3-5, or '> 5'", COMMAS,
       FIELD(options.filter.dispatches), .is_one_in_tools = true,
       .about = "Only this dispatch id, or a range such as 3-5")
OPTION(gpu_id, 0, "gpu-id", MANY, AE | FILTER, "ID..", "GPU ids from the Dispatch List", COMMAS,
       FIELD(options.filter.gpus), .parameter = "gpu")
OPTION(shape, 0, "shape", MANY, AE | FILTER, "N..", "by its # in Launch Shapes",
       WHOLE(0, INT32_MAX), FIELD(options.filter.shapes), .is_one_in_tools = true,
       .about = "Only this launch shape: its index in the table shapes of kernels")
OPTION(torch_operator, 0, "torch-operator", ANY, AE | FILTER, "[GLOB..]",
       "launches inside these operators: Linear, '*relu'", COMMAS,
       FIELD(options.filter.operators[RP_TORCH]))
OPTION(triton_operator, 0, "triton-operator", ANY, AE | FILTER, "[GLOB..]",
       "or of these Triton functions", COMMAS, FIELD(options.filter.operators[RP_TRITON]),
       .about = "Only launches of these Triton functions")
OPTION(block, 'b', "block", MANY, A | VIEW | RP_ROUTES | RP_TOOL_METRICS | RP_TOOL_COMPARE,
       "BLOCK..", "panels, tables or metrics: 17, 17.2.3, l2, l2.hit_rate; findings; all", COMMAS,
       FIELD(options.blocks), .argument = "blocks",
       .about = "Panels, tables or metrics, by alias, id or key: sol, roof, memchart, lds, vl1d, l2, 17.2, l2.hit_rate")
OPTION(nodes, 0, "nodes", ANY, ASK | RP_REPORT | S | VIEW, "[NAME..]",
       "merge these sub-folders, or all, as the nodes of one run", FIELD(nodes.names))
OPTION(ranks, 0, "ranks", NONE, A | RP_REPORT | RP_COMPARE | RP_EXPORT, NULL,
       "the folder has a capture for each rank, whatever their names")
OPTION(run, 0, "run", ONE, ASK | RP_REPORT | S | VIEW | OPENING, "RUN",
       "one of several thread traces, by name or dispatch id", FIELD(nodes.run))
OPTION(sampling_method, 0, "sampling-method", ONE, ASK | RP_REPORT | S | VIEW | OPENING,
       "stochastic|host-trap|host_trap", "which PC samples, where there are both",
       FIELD(nodes.sampling_method), .parameter = "method")
OPTION(path_map, 0, "path-map", ONE, ASK | RP_REPORT | S | VIEW, "OLD=NEW",
       "where sources are now; may be repeated", FIELD(nodes.path_map))
OPTION(source_dir, 0, "source-dir", ONE, ASK | RP_REPORT | RP_EXPORT | S, "DIR",
       "show source files from this folder; may be repeated", FIELD(nodes.source_folders))
OPTION(name, 'n', "name", ONE, T, "NAME", "of the case and the report (default: the program's)")
OPTION(cases, 0, "cases", ONE, T, "FILE", "a YAML or JSON list, in place of one command")
OPTION(select, 0, "select", ONE, A | RUNS, "CASES", "only these, as in 1,3,6-10 or by name", COMMAS)
OPTION(timed_kernel, 'k', "kernel", ONE, RP_COMPARE, "PATTERN",
       "the mean launch of these kernels decides")

ALSO(name, 'n', "name", ONE, P, "NAME", "the workload goes to workloads/NAME/MODEL",
       .heading = "The workload")
OPTION(output_directory, 'p', "output-directory", ONE, P, "DIR",
       "or here; takes %hostname%, %gpumodel%, %rank% and %env{NAME}%")
ALSO(output_directory, 0, "path", ONE, P, "DIR", NULL)
OPTION(resume, 0, "resume", NONE, P, NULL, "make the runs that it still lacks")
OPTION(overwrite, 0, "overwrite", NONE, P, NULL, "replace it")
OPTION(dry_run, 0, "dry-run", NONE, P, NULL, "print the plan, and run nothing")
OPTION(arch, 0, "arch", ONE, P, "ARCH", "with that, plan for this chip, without a GPU")

ALSO(block, 'b', "block", MANY, P, "BLOCK..",
       "panels, tables or metrics: 17, 17.2, l2, l2.hit_rate", COMMAS, .heading = "What to count")
OPTION(set, 0, "set", ONE, P, "SET",
       "one pass: compute_thruput_util, compute_thruput_flops, mem_thruput or launch_stats")
OPTION(roof_only, 0, "roof-only", NONE, P, NULL, "the counters of a roofline")
ALSO(kernel, 'k', "kernel", MANY, P, "PATTERN..", "only the kernels that these match")
ALSO(dispatch, 'd', "dispatch", MANY, P, "N..", "only these launches of each, from 1: 1 3-5",
       COMMAS)
ALSO(dispatch, 0, "kernel-iteration-range", MANY, P, "N..", NULL, COMMAS)
OPTION(range, 0, "range", ONE, P, "NAME", "only launches inside this ROCTx range")
OPTION(torch_trace, 0, "torch-trace", NONE, P, NULL, "note the PyTorch operator of each launch")
OPTION(triton_trace, 0, "triton-trace", NONE, P, NULL, "and its Triton function")
OPTION(iteration_multiplexing, 0, "iteration-multiplexing", MAYBE, P, "kernel_launch_params|kernel",
       "one run, in which like launches take the passes in turn")

OPTION(no_roof, 0, "no-roof", NONE, P, NULL, "do not measure them", .heading = "Ceilings")
OPTION(bench_only, 0, "bench-only", NONE, P, NULL, "only measure them, afresh; it takes no program")
OPTION(device, 0, "device", ONE, P, "N", "on this GPU", WHOLE(0, 1023), .fallback = "0")

OPTION(pc_sampling, 0, "pc-sampling", NONE, P, NULL, "a run that samples program counters",
       .heading = "Other runs")
OPTION(pc_sampling_method, 0, "pc-sampling-method", ONE, P, "stochastic|host_trap",
       "the first needs an MI300 or later")
OPTION(pc_sampling_interval, 0, "pc-sampling-interval", ONE, P, "N",
       "cycles (default: 1048576), or for host_trap microseconds (512)", WHOLE(1, INT32_MAX))
OPTION(att, 0, "att", NONE, P, NULL, "a thread trace of the launches of -k and -d")
OPTION(att_target_cu, 0, "att-target-cu", ONE, P, "N", "the CU to trace", WHOLE(0, 15),
       .fallback = "1")
OPTION(att_shader_engine_mask, 0, "att-shader-engine-mask", ONE, P, "MASK",
       "the shader engines to trace", BITS, .fallback = "0x1")
OPTION(att_buffer_size, 0, "att-buffer-size", ONE, P, "BYTES", "room for the trace", BITS,
       .fallback = "0x10000000")

OPTION(attach_pid, 0, "attach-pid", ONE, P, "PID", "count in a process that is running",
       WHOLE(1, INT32_MAX), .heading = "How")
OPTION(attach_duration_msec, 0, "attach-duration-msec", ONE, P, "N",
       "detach after this, not at Enter", WHOLE(1, INT32_MAX))
ALSO(timeout, 0, "timeout", ONE, P, "SECONDS", "for each run (default: none)", AMOUNT)
OPTION(no_native_tool, 0, "no-native-tool", NONE, P, NULL, "let the SDK's own tool count")
OPTION(rocprofiler_sdk_tool_path, 0, "rocprofiler-sdk-tool-path", ONE, P, "FILE",
       "default: under $ROCM_PATH")
OPTION(needless, 0, "retain-rocpd-output", NONE, P, NULL, NULL)
OPTION(no_effect, 0, "kernel-names", NONE, P, NULL, NULL)

OPTION(iterations, 0, "iterations", ONE, T, "N",
       "timed without a profiler, the first cold; 0 only records", WHOLE(0, 1000000),
       .fallback = "2", .heading = "Time and check")
ALSO(timeout, 0, "timeout", ONE, T, "SECONDS", "for each run; 0 for none", AMOUNT, .fallback = "90")
OPTION(reference, 0, "reference", ONE, T, "COMMAND", "prints the right result")
OPTION(tolerance, 0, "tolerance", ONE, T, "X",
       "by which a result's numbers may differ, as a fraction", AMOUNT, .fallback = "0")

OPTION(profiler, 0, "profiler", ONE, T, "PROGRAM",
       "nsys, rocprofv3 or a path (default: the one that fits)", .heading = "Record")
OPTION(delay, 0, "delay", ONE, T, "SECONDS", "before recording starts", AMOUNT)
OPTION(duration, 0, "duration", ONE, T, "SECONDS", "after which it stops", AMOUNT)
OPTION(capture_range, 0, "capture-range", ONE, T, "RANGE",
       "an NVTX range's name, or api for where the program starts and stops the profiler")
OPTION(profiler_arg, 0, "profiler-arg", NEXT, T, "WORD",
       "one more word for the profiler; may be repeated")

OPTION(baseline, 0, "compare", ONE, TR, "BASE",
       "an earlier report, capture or runtimes.csv; adds comparison.md", .heading = "Compare")
OPTION(threshold, 0, "threshold", ONE, RUNS | RP_ROUTES | RP_TOOL_COMPARE, "PERCENT",
       "a change counts if it is larger (default: 10)", PERCENT, .argument = "threshold_pct",
       .about = "The least change that counts; by default 10 for a verdict, 0 for metrics")

OPTION(scale, 0, "scale", MANY, W | RP_ROUTES | RP_TOOL_WHATIF, "PATTERN=FACTOR..",
       "multiply the time of the GPU work whose name, operator or category matches",
       .heading = "Change the run",
       .about = "Each is PATTERN=FACTOR, as in gemm=0.5. It multiplies the time of the kernels and copies whose name, operator or category the regular expression matches")
OPTION(scale_host, 0, "scale-host", MANY, W | RP_ROUTES | RP_TOOL_WHATIF, "PATTERN=FACTOR..",
       "or the host's time in the calls, ranges and functions that match",
       .about = "The same for the host's time inside the calls, ranges and Python functions that match, as in DataLoader=0")
OPTION(fix, 0, "fix", MANY, W | RP_ROUTES | RP_TOOL_WHATIF, "RULE..",
       "apply the remedy of a finding, such as data_loading or precision",
       .about = "Rules whose remedies to apply together: data_loading, launch_gaps, sync, transfers, allocation, compilation, starvation, exposed_collectives, precision, attention, fusion, layout or slow_gemm")

OPTION(domain, 0, "domain", ONE, A | W | Q | RUNS | S | VIEW, "NAME",
       "operators are the ranges of this domain", FIELD(options.domain),
       .heading = "Choose a timeline's window")
OPTION(operators, 0, "operators", ONE, A | W | Q | RUNS | S | VIEW, "PATTERN",
       "operators are the ranges that a regular expression matches", FIELD(options.operators))
OPTION(time_range, 0, "time-range", ONE, A | W | Q | RUNS | VIEW, "FROM:TO",
       "seconds from the trace's start; either may be left out", FIELD(options.to_ns))

OPTION(steps, 0, "steps", ONE, WORK | RUNS | S, "PATTERN",
       "steps start at the ranges that a regular expression matches", FIELD(options.steps),
       .heading = "Operators and steps")
OPTION(graph_capture, 0, "graph-capture", ONE, WORK | RP_REPORT | RP_COMPARE | S, "FILE",
       "replayed graphs get the operators of this trace: a run without graphs, or their capture",
       FIELD(options.graph_capture_path))
OPTION(peak, 0, "peak", MANY, WORK | S, "NAME=VALUE..",
       "TFLOP/s as in bf16=650, memory=TB/s, or gpu=MODEL", COMMAS, FIELD(options.peaks))

OPTION(port, 0, "port", ONE, RP_SERVE, "PORT", "0 for any that is free (default: 8050, if it is)",
       WHOLE(0, UINT16_MAX), .heading = "Serve")
OPTION(timeout, 0, "timeout", ONE, S, "SECONDS", "for each SQL query; 0 for none", AMOUNT, .fallback = "10")

OPTION(normal_unit, 'n', "normal-unit", ONE, AE | METRICS,
       "per_kernel|per_wave|per_cycle|per_second", "what counts are divided by",
       FIELD(options.normal_unit), .parameter = "unit",
       .about = "What counts are per; the first by default", .heading = "Compute")
OPTION(average, 0, "average", ONE, AE | METRICS, "pooled|mean",
       "divide sums, or average each dispatch's ratio as 3.3 does", FIELD(options.mean))
OPTION(no_errata, 0, "no-errata", NONE, AE | S | VIEW | RP_EXPORTED_METRICS, NULL,
       "use rocprof-compute 3.3's formulas, faults included", FIELD(options.no_errata))
OPTION(specs_correction, 0, "specs-correction", ONE,
       ASK | RP_REPORT | S | VIEW | RP_EXPORTED_METRICS, "NAME:VALUE,..",
       "override fields of sysinfo.csv", FIELD(options.corrections))
OPTION(spatial_multiplexing, 0, "spatial-multiplexing", NONE, ASK | S, NULL,
       "pair launches across GPUs that recorded different passes", FIELD(across_devices))
ALSO(arch, 0, "arch", ONE, RP_EXPLAIN | RP_TOOL_EXPLAIN, "ARCH",
       "the chip, without a workload (default: the newest)",
       .about = "The chip, such as gfx942, where there is no path")

OPTION(rules, 0, "rules", ONE, A | W | TR | S, "FILE",
       "your own rules for findings, or changes to ours", FIELD(options.rules_path))
OPTION(report_diff, 0, "report-diff", MAYBE, A, "[PERCENT]",
       "with several -p, only metrics that changed this much", PERCENT, .fallback = "5")

OPTION(ceilings, 0, "ceilings", ONE, WORK | RP_REPORT | S, "PATH",
       "another workload's, or a roofline.csv", FIELD(options.ceilings_path), .heading = "Roofline")
OPTION(roofline_data_type, 'R', "roofline-data-type", MANY, A | ROOFLINE, "TYPE..",
       "FP4, FP6, FP8, FP16, BF16, FP32, FP64, I8, I32, I64 (default: those in use)",
       FIELD(options.data_types), .parameter = "type")
OPTION(mem_level, 'm', "mem-level", MANY, A | ROOFLINE, "LEVEL..",
       "HBM, MALL, L2, vL1D, LDS (default: ALL)", FIELD(options.levels), .parameter = "level")
OPTION(sort, 0, "sort", ONE, A | ROOFLINE, "kernels|dispatches",
       "what a point is (default: a launch shape)", FIELD(options.points_by),
       .about = "What a point of the roofline is; a launch shape by default")
OPTION(no_plot, 0, "no-plot", NONE, A, NULL, "do not write empirRoof_gpu-ID.html")

OPTION(config_dir, 0, "config-dir", ONE, WORK | RP_INFO | RP_REPORT | P | C | S, "DIR",
       "your own overlays and catalog files, or rocprof-compute's panel folders",
       .heading = "Catalog")
ALSO(config_dir, 'p', "path", ONE, C, "DIR", NULL)
OPTION(output, 'o', "output", ONE, C, "PATH", "write the result here")
OPTION(ci, 0, "ci", NONE, C, NULL, "only check the hashes; also --hash-only")
ALSO(ci, 0, "hash-only", NONE, C, NULL, NULL)
OPTION(hash_file, 0, "hash-file", ONE, C, "FILE", "default: DIR/.config_hashes.json")
OPTION(validate_only, 0, "validate-only", NONE, C, NULL, "rocprof-compute's name for validate")
OPTION(edit_existing, 0, "edit-existing", NONE, C, NULL, "and for edit")
OPTION(promote, 0, "promote", ONE, C, "CHIP", "and for promote")

OPTION(list_stats, 0, "list-stats", NONE, A, NULL, "all kernels, launch shapes and dispatches",
       .heading = "List")
OPTION(list_metrics, 0, "list-metrics", MAYBE, A, "[ARCH]",
       "the metrics of a chip, or of the workload's")
OPTION(list_available_metrics, 0, "list-available-metrics", NONE, A, NULL,
       "the metrics whose counters the workload has")
OPTION(list_blocks, 0, "list-blocks", MAYBE, A, "[ARCH]", "the panels and their aliases")
ALSO(list_metrics, 0, "list-metrics", MAYBE, P, "[ARCH]",
       "the metrics of a chip, or of this machine's", .heading = "List")
ALSO(list_available_metrics, 0, "list-available-metrics", NONE, P, NULL, NULL)
ALSO(list_blocks, 0, "list-blocks", MAYBE, P, "[ARCH]", "the panels and their aliases")
OPTION(list_sets, 0, "list-sets", NONE, P, NULL, "the metrics of each set")
OPTION(specs, 's', "specs", NONE, P, NULL, "what sysinfo.csv would hold")
OPTION(self_test, 0, "self-test", NONE, RP_DOCTOR, NULL,
       "profile a known kernel in every pass, and check its count of waves", .heading = "Check")
OPTION(list_nodes, 0, "list-nodes", NONE, A, NULL, "the names that --nodes takes")
ALSO(specs, 's', "specs", NONE, A, NULL, "the workload's machine")
OPTION(debug_single_metric, 'g', "debug-single-metric", NONE, A, NULL,
       "explain the metrics that -b names")

OPTION(time_unit, 't', "time-unit", ONE, ALL | VIEW, "ns|us|ms|s",
       "for times on a page; a timeline's tables pick their own", .heading = "Show")
OPTION(decimal, 0, "decimal", ONE, ALL, "N", "digits after the point", WHOLE(0, 17),
       .fallback = "2")
OPTION(cols, 0, "cols", MANY, A, "N..", "only these columns of metric tables; Metric is 0",
       WHOLE(0, 99))
OPTION(include_cols, 0, "include-cols", MANY, A, "Description", "add each metric's meaning")
OPTION(max_stat_num, 0, "max-stat-num", ONE,
       A | W | RUNS | VIEW | RP_ROUTES | RP_TOOL_SUMMARY | RP_TOOL_KERNELS, "N",
       "rows of each ranking (default: 10 or more)", WHOLE(1, INT32_MAX), FIELD(options.most_rows),
       .parameter = "rows")
OPTION(pc_sampling_sorting_type, 0, "pc-sampling-sorting-type", ONE, A | CODE, "count|offset",
       "the order of the hot instructions", FIELD(options.code_by_address))
OPTION(pc_sampling_rows, 0, "pc-sampling-rows", ONE, A | CODE, "N",
       "rows of the tables of instructions; 0 for all", WHOLE(0, INT32_MAX),
       FIELD(options.code_rows))
OPTION(kernel_verbose, 0, "kernel-verbose", ONE, A | W | RUNS | S, "N",
       "1 to 5: how deep names keep template arguments", WHOLE(1, ALL_TEMPLATES),
       FIELD(options.name_depth), .fallback = "5")
OPTION(rename, 0, "rename", MANY, A | W | RUNS | S, "PATTERN=LABEL..",
       "label the kernels that a regular expression matches", FIELD(options.renames))
ALSO(port, 0, "gui", MAYBE, A, "[PORT]", "in a browser, as `ridgepoint serve` does",
       WHOLE(0, UINT16_MAX))
OPTION(view, 0, "view", ONE, A, "chart|table", "table leaves bars and pictures out")
OPTION(tui, 0, "tui", NONE, A, NULL, "browse it in the terminal, as `ridgepoint tui` does")

OPTION(output_format, 0, "output-format", ONE, A, "stdout|json|txt|markdown|html|csv|svg|db",
       "json goes to stdout, csv and svg to a folder NAME, the rest to a file", .heading = "Write")
ALSO(output_format, 0, "output-format", ONE, (ASK & ~A) | RP_COMPARE | RP_DOCTOR,
       "stdout|json|txt|markdown|html", "json goes to stdout, the rest to a file",
       .heading = "Write")
OPTION(report_folder, 'o', "output", ONE, TR, "DIR",
       "the report's folder (default: reports/LABEL_DATE_TIME)")
OPTION(label, 0, "label", ONE, TR, "LABEL", "the report's name")
ALSO(output_format, 0, "output-format", ONE, TR, "stdout|json",
       "stdout has the outcome, and json all of the report")
OPTION(output_name, 0, "output-name", ONE, ASK | RP_COMPARE, "NAME",
       "of that file or folder, without its ending")
ALSO(output, 'o', "output", ONE, ASK | RP_COMPARE, "FILE", "write the result to FILE")
OPTION(save_dfs, 0, "save-dfs", ONE, A, "DIR", "also write each table as CSV")
OPTION(gen_pmc, 0, "gen-pmc", MAYBE, A, "[FILE]",
       "also write the merged counters (default: ./pmc_perf.csv)")

OPTION(to, 0, "to", ONE, RP_EXPORT, "capture|project|html|perfetto|parquet|csv",
       "what to write; it must be given", .heading = "Write")
ALSO(output, 'o', "output", ONE, X, "FILE", "the file to write")
OPTION(engine_file, 0, "trace", MANY, RP_ATT_SETUP, "ENGINE=FILE..",
       "the trace of each shader engine", .heading = "The manifest")
OPTION(code_object, 0, "code-object", MANY, RP_ATT_SETUP, "ID=FILE..",
       "each code object, under the id that it was loaded with")
ALSO(run, 0, "run", ONE, RP_ATT_SETUP, "N", "the id of the traced dispatch (default: 0)")

OPTION(strict, 0, "strict", NONE, ALL, NULL, "fail if any data is damaged, missing or unmatched",
       .heading = "Run")
OPTION(threads, 0, "threads", ONE, ALL | S | RP_EXPORT, "N", "default: the usable cores, up to 16",
       WHOLE(1, 256), FIELD(options.threads))
OPTION(no_simd, 0, "no-simd", NONE, AE | S, NULL, "do not use AVX2; the values are the same",
       FIELD(options.no_simd))
OPTION(quiet, 'q', "quiet", NONE, ALL | X | P, NULL, "warn only of damaged data")
ALSO(quiet, 'q', "quiet", NONE, C, NULL, "tell faults, but give no warnings")
OPTION(verbose, 'V', "verbose", NONE, ASK | P, NULL, "name the files that are read")
OPTION(version, 'v', "version", NONE, ANY, NULL, "print the release")
OPTION(help, 'h', "help", NONE, ANY, NULL, "print this")

OPTION(dependency, 0, "dependency", NONE, A, NULL, NULL)
ALSO(dependency, 0, "verify-deps", NONE, A, NULL, NULL)
ALSO(dependency, 0, "debug-verify-deps", NONE, A, NULL, NULL)
OPTION(debug_table_view, 0, "debug-table-view", NONE, A, NULL, NULL)
ALSO(needless, 0, "debug", NONE, A | P, NULL, NULL)
ALSO(needless, 0, "experimental", NONE, A | P, NULL, NULL)
ALSO(no_effect, 'R', "roofline-data-type", MANY, P, "FP4|FP6|FP8|FP16|BF16|FP32|FP64|I8|I32|I64",
       NULL)
ALSO(no_effect, 'm', "mem-level", MANY, P, "ALL|HBM|L2|vL1D|LDS", NULL)
ALSO(no_effect, 0, "sort", ONE, P, "kernels|dispatches", NULL)
ALSO(no_effect, 0, "membw-analysis", NONE, A | P, NULL, NULL)
OPTION(random_port, 0, "random-port", NONE, A, NULL, NULL)
ALSO(list_stats, 0, "list-torch-operators", NONE, A, NULL, NULL)
ALSO(list_stats, 0, "list-triton-operators", NONE, A, NULL, NULL)

/* These have no flag. */
OPTION(base, 0, NULL, ONE, RP_TOOL_COMPARE, NULL, "The path of the earlier run")
OPTION(new, 0, NULL, ONE, RP_TOOL_COMPARE, NULL, "The path of the later run")
OPTION(sql, 0, NULL, ONE, RP_TOOL_QUERY, NULL, "One statement that only reads", .most = 65536)
OPTION(metric, 0, NULL, MANY, RP_ROUTES | RP_TOOL_EXPLAIN, NULL,
       "A key (l2.hit_rate), an id (17.1.2), or a part of a name", .is_one_in_tools = true)
OPTION(from_ns, 0, NULL, ONE, WINDOW, NULL, "The start of a trace's window, from the trace's start",
       WHOLE(0, INT64_MAX), FIELD(options.from_ns), .parameter = "from")
OPTION(to_ns, 0, NULL, ONE, WINDOW, NULL, "Its end", WHOLE(0, INT64_MAX), FIELD(options.to_ns),
       .parameter = "to")
OPTION(lane, 0, NULL, ONE, RP_ROUTES | RP_TOOL_TIMELINE, NULL, "The first lane", WHOLE(0, INT32_MAX))
OPTION(lanes, 0, NULL, ONE, RP_TOOL_TIMELINE, NULL, "How many lanes", WHOLE(1, RP_MOST_LANES_IN_VIEW),
       .fallback = "8")
ALSO(lanes, 0, NULL, ONE, RP_ROUTES, NULL, NULL, WHOLE(0, RP_MOST_LANES_IN_VIEW), .fallback = "64")
OPTION(slices, 0, NULL, ONE, RP_TOOL_TIMELINE, NULL, "Into how many the stretch is cut",
       WHOLE(1, 1000), .fallback = "8")
ALSO(slices, 0, NULL, ONE, RP_ROUTES, NULL, NULL, WHOLE(0, RP_MOST_PIXELS), .fallback = "1000",
       .parameter = "pixels")
OPTION(slice, 0, NULL, ONE, RP_ROUTES, NULL, NULL, WHOLE(0, UINT32_MAX))
OPTION(way, 0, NULL, ONE, RP_ROUTES, "next|previous", NULL)
OPTION(at, 0, NULL, ONE, RP_ROUTES, NULL, NULL, WHOLE(0, INT64_MAX))
OPTION(by, 0, NULL, ONE, RP_ROUTES, "gpu|host", NULL)
OPTION(frames, 0, NULL, ONE, RP_ROUTES, "classes|modules|functions", NULL)
OPTION(focus, 0, NULL, ONE, RP_ROUTES, NULL, NULL, WHOLE(0, INT32_MAX))
OPTION(order, 0, NULL, ONE, RP_ROUTES, NULL, NULL)
OPTION(search, 0, NULL, ONE, TABLE_TOOLS | RP_ROUTES, NULL, "Only the rows with this in a text, in any case")
OPTION(table, 0, NULL, ONE, TABLE_TOOLS, NULL, "Only the table with this id")
OPTION(only, 0, NULL, MANY, RP_ROUTES, NULL, NULL)
OPTION(offset, 0, NULL, ONE, RP_ROUTES | RP_TOOLS, NULL, "Rows to skip: an answer's next_offset",
       WHOLE(0, INT32_MAX))
OPTION(limit, 0, NULL, ONE, RP_TOOLS, NULL, "The most rows of each table", WHOLE(1, 1000))
ALSO(limit, 0, NULL, ONE, RP_ROUTES, NULL, NULL, WHOLE(0, 100000), .fallback = "200")
/* clang-format on */
