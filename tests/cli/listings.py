"""Writes small synthetic thread traces and PC samples by their formats' rules."""

import csv
import json

SMEM, SALU, VMEM, LDS, VALU, JUMP, WAIT = 1, 2, 3, 5, 6, 7, 9
REASON = "ROCPROFILER_PC_SAMPLING_INSTRUCTION_NOT_ISSUED_REASON_"
SOURCE = "/synthetic/src/k.hip"
TEXT = "__global__ void k() {\n  for (;;) {\n\tx = a[i];\n    sum += x;\n  }\n}\n"
BOOT_NS = 11206845818280396  # Past 2^53, as real times are.

# Each takes four bytes. The branch goes back to the load.
KERNEL = [
    ("s_mov_b32 s0, 0", 1, SALU),
    ("global_load_dwordx4 v[0:3], v[4:5], off", 3, VMEM),
    ("s_waitcnt vmcnt(0)", 4, WAIT),
    ("v_add_f32 v6, v6, v0", 4, VALU),
    ("s_cbranch_scc1 65532", 2, JUMP),
    ("s_endpgm", 6, WAIT),
]


def write_json(path, document, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(document, **{"separators": (",", ":"), **options}))
    return path


def steps_of(begin, wait):
    """Two iterations, in each of which it waits so long. All else takes four cycles."""
    steps, time = [], begin
    for row in (0, 1, 2, 3, 4, 1, 2, 3, 4, 5):
        stall = wait if row == 2 else 0
        duration = stall or 4
        steps.append([time, KERNEL[row][2], stall, duration, row + 1])
        time += duration
    return steps, time


def write_trace(folder, wait=100, starts=(1000, 1012), name="k", waitcnt=True):
    """Waves on one SIMD, and a clock of 2 GHz."""
    totals = [[0, 0, 0, 0] for _ in KERNEL]
    names, events = {}, []
    for slot, begin in enumerate(starts):
        steps, end = steps_of(begin, wait)
        for _, _, stall, duration, index in steps:
            totals[index - 1] = [a + b for a, b in zip(totals[index - 1], (1, duration, stall, 0))]
        wave = {"begin": begin, "cu": 1, "end": end, "id": 0, "simd": 2, "slot": slot}
        wave |= {"instructions": steps, "timeline": [[2, 32], [3, 2 * wait]]}
        wave["waitcnt"] = [[3, [[2, 0]]]] * 2 if waitcnt else None
        file = f"se3_sm2_sl{slot}_wv0.json"
        write_json(
            folder / file, {"name": "SE3", "num_insts": 10, "num_stitched": 10, "wave": wave}
        )
        names[slot] = {"0": [file, begin, end]}
        events += [[begin, 1, 2, slot, 1, 1], [end, 1, 2, slot, 0, 1]]
    rows = [[f"; {name}", 0, 0, "", 7, 4096, 0, 0, 0, 0]]
    for i, (text, line, _) in enumerate(KERNEL):
        rows.append([text, 0, i + 1, f"{SOURCE}:{line}", 7, 4096 + 4 * i, *totals[i]])
    write_json(folder / "code.json", {"code": rows, "version": "3.0.0"})
    write_json(folder / "occupancy.json", {"3": sorted(events), "dispatches": {"1": name}})
    clock = {"SE3": [[0, 500], [2000, 600]], "metadata": {"frequency": 10**8}}
    write_json(folder / "realtime.json", clock)
    index = {
        "gfxip": 9,
        "version": "3.0.0",
        "wave_filenames": {"3": {"2": names}} if names else None,
    }
    write_json(folder / "filenames.json", index)
    return folder


# A row of KERNEL or None, the dispatch, and the stall reason or None where the wave issued.
SAMPLES = [
    *[(2, 1, "WAITCNT")] * 60,
    *[(3, 1, None)] * 20,
    *[(3, 1, "ALU_DEPENDENCY")] * 9,
    *[(3, 2, None)] * 10,
    (None, 1, "OTHER_WAIT"),
]
KERNELS = {1: "k", 2: "other"}


def sample_entry(row, dispatch, reason, stochastic):
    record = {
        "pc": {
            "code_object_id": 7 * (row is not None),
            "code_object_offset": 4096 + 4 * (row or 0),
        },
        "exec_mask": 2**64 - 1 if reason else 2**63 + 1,
        "timestamp": BOOT_NS + dispatch,
        "dispatch_id": dispatch,
    }
    if stochastic:
        snapshot = {"stall_reason": REASON + (reason or "OTHER_WAIT"), "lck_err": 0}
        record |= {"wave_issued": int(not reason), "wave_cnt": 6, "snapshot": snapshot}
    return {"record": record, "inst_index": -1 if row is None else row}


def sampled_process(stochastic=SAMPLES, host_trap=(), pid=42):
    size = {"x": 256, "y": 1, "z": 1}
    dispatches = [
        {
            "start_timestamp": BOOT_NS + 10**6 * i,
            "end_timestamp": BOOT_NS + 10**6 * i + 500_000,
            "dispatch_info": {"agent_id": {"handle": 9}, "kernel_id": i, "dispatch_id": i}
            | {"grid_size": size, "workgroup_size": size},
        }
        for i in KERNELS
    ]
    return {
        "metadata": {"pid": pid},
        "agents": [{"id": {"handle": 9}, "type": 2, "name": "gfx942", "logical_node_id": 2}],
        "counters": [],
        "strings": {
            "pc_sample_instructions": [text for text, _, _ in KERNEL],
            "pc_sample_comments": [f"{SOURCE}:{line}" for _, line, _ in KERNEL],
        },
        "kernel_symbols": [
            {"kernel_id": i, "formatted_kernel_name": n} for i, n in KERNELS.items()
        ],
        "buffer_records": {
            "kernel_dispatch": dispatches,
            "pc_sample_host_trap": [sample_entry(*sample, False) for sample in host_trap],
            "pc_sample_stochastic": [sample_entry(*sample, True) for sample in stochastic],
        },
    }


def write_results(path, *processes, **options):
    return write_json(path, {"rocprofiler-sdk-tool": processes or [sampled_process()]}, **options)


def write_code_objects(folder, pid=42):
    """As rocprof-compute lists a process's instructions."""
    rows = [
        {"code_obj_offset": 4096 + 4 * i, "comment": f"{SOURCE}:{line}", "name": text}
        for i, (text, line, _) in enumerate(KERNEL)
    ]
    symbol = {"instructions": rows, "name": "k"}
    write_json(
        folder / f"{pid}_code_obj_info.json", {"code_objects": [{"id": 7, "symbols": [symbol]}]}
    )


def write_rows(path, titles, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    with open(path, "w", newline="") as file:
        writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
        writer.writerows([titles.split(), *rows])
    return path


def write_sample_csv(folder, stochastic=True, prefix="42"):
    titles = "Sample_Timestamp Exec_Mask Dispatch_Id Instruction Instruction_Comment Correlation_Id"
    titles += " Wave_Issued_Instruction Instruction_Type Stall_Reason Wave_Count" * stochastic
    rows = []
    for row, dispatch, reason in SAMPLES:
        where = ["", ""] if row is None else [KERNEL[row][0], f"{SOURCE}:{KERNEL[row][1]}"]
        more = [int(not reason), "", REASON + (reason or "OTHER_WAIT"), 6] * stochastic
        rows.append([BOOT_NS + dispatch, 2**64 - 1, dispatch, *where, dispatch, *more])
    kind = "stochastic" if stochastic else "host_trap"
    return write_rows(folder / f"{prefix}_pc_sampling_{kind}.csv", titles, rows)


def write_kernel_csv(folder, prefix="42", names=KERNELS):
    titles = "Kind Agent_Id Dispatch_Id Kernel_Name Start_Timestamp End_Timestamp"
    rows = [["KERNEL_DISPATCH", 2, i, name, 1000 * i, 1000 * i + 500] for i, name in names.items()]
    return write_rows(folder / f"{prefix}_kernel_trace.csv", titles, rows)


def write_stats(path):
    rows = [[7, 4096, "; _Z1kv", 0, 0, 0, 0, "k()"]]
    for i, (text, line, kind) in enumerate(KERNEL):
        stall = 400 * (i == 2)
        rows.append([7, 4096 + 4 * i, text, 4, stall or 16, stall, kind, f"{SOURCE}:{line}"])
    return write_rows(path, "CodeObj Vaddr Instruction Hitcount Latency Stall Idle Source", rows)


def with_spm(process):
    """Counter 1 has a name for each of two agents. Instance 66 is not listed."""
    dimensions = [{"dimension_name": "DIMENSION_XCC", "index": 3}]
    instances = [{"instance_id": 2**63 + 5, "dimensions": dimensions}]
    process["counters"] = [
        {
            "agent_id": {"handle": 9},
            "id": {"handle": 1},
            "name": "SQ_CYCLES",
            "instances": instances,
        },
        {"agent_id": {"handle": 8}, "id": {"handle": 1}, "name": "TCC_HIT"},
    ]

    def entry(agent, instance, values):
        records = [
            {
                "counter_id": {"handle": 1},
                "instance_id": instance,
                "timestamp": BOOT_NS + t,
                "value": v,
            }
            for t, v in values
        ]
        return {
            "records": records,
            "dispatch_data": {"dispatch_info": {"agent_id": {"handle": agent}}},
        }

    first = entry(9, 2**63 + 5, [(0, 1), (100, 5.0), (100, 3), (300, None)])
    process["callback_records"] = {"spm_counter_collection": [first, entry(8, 66, [(0, 7)])]}
    return process
