"""Seeded synthetic PC samples and thread traces, of one synthetic kernel with a loop."""

import json
import random
import shutil
from pathlib import Path
from typing import NamedTuple

from traces import draft_of

SEED = 7
KERNEL_SIZE = 2000
LOOP_START = 200
BLOCK = 100_000  # Samples that are drawn; later blocks repeat them at other times.
SLOTS, ROUNDS = 8, 2  # Waves of a SIMD: at once, and one after another.
REASON = "ROCPROFILER_PC_SAMPLING_INSTRUCTION_NOT_ISSUED_REASON_"
KIND = "ROCPROFILER_PC_SAMPLING_INSTRUCTION_TYPE_"
SMEM, SALU, VMEM, LDS, VALU, JUMP, WAIT = 1, 2, 3, 5, 6, 7, 9


class Instruction(NamedTuple):
    text: str
    source: str
    category: int


def kernel(draw: random.Random) -> list[Instruction]:
    shapes = [
        (60, "v_fma_f32 v{0}, v{1}, v{2}, v{0}", VALU),
        (15, "s_add_u32 s{0}, s{1}, {2}", SALU),
        (8, "ds_read_b128 v[{0}:{1}], v{2}", LDS),
        (8, "global_load_dwordx4 v[{0}:{1}], v[{2}:{0}], off", VMEM),
        (1, "s_load_dword s{0}, s[0:1], {1}", SMEM),
        (4, "s_waitcnt vmcnt(0)", WAIT),
        (4, "s_waitcnt lgkmcnt(0)", WAIT),
    ]
    drawn = draw.choices(shapes, [shape[0] for shape in shapes], k=KERNEL_SIZE - 1)
    drawn.append((0, f"s_cbranch_scc1 {65536 - KERNEL_SIZE + LOOP_START}", JUMP))
    return [
        Instruction(
            text.format(*draw.sample(range(100), 3)), f"/synthetic/k.hip:{i // 9 + 1}", kind
        )
        for i, (_, text, kind) in enumerate(drawn)
    ]


def draw_samples(draw: random.Random, code: list[Instruction]) -> list[tuple[int, int, str]]:
    """An instruction, whether it issued, and the reason."""
    weights = [20 if one.category == WAIT else 1 for one in code]
    return [
        (i, 0, "WAITCNT")
        if code[i].category == WAIT
        else (i, draw.randrange(2), draw.choice(["ALU_DEPENDENCY", "ARBITER_NOT_WIN"]))
        for i in draw.choices(range(len(code)), weights, k=BLOCK)
    ]


def write_blocks(path: Path, head: str, block: str, count: int, joint: str, tail: str) -> Path:
    """Each block has its number in place of @."""
    draft = draft_of(path)
    with open(draft, "w", encoding="ascii") as file:
        file.write(head)
        for number in range(count // BLOCK):
            file.write(joint * bool(number) + block.replace("@", str(100 + number)))
        file.write(tail)
    return draft.rename(path)


def sample_csv(path: Path, count: int, stochastic: bool) -> Path:
    """Host-trap rows have no source here, which makes them the shortest that there are."""
    if path.exists():
        return path
    draw = random.Random(SEED)
    code = kernel(draw)
    titles = "Sample_Timestamp Exec_Mask Dispatch_Id Instruction Instruction_Comment Correlation_Id"
    titles += " Wave_Issued_Instruction Instruction_Type Stall_Reason Wave_Count" * stochastic
    rows = []
    for n, (i, issued, reason) in enumerate(draw_samples(draw, code)):
        dispatch = f"@{n // 10_000 + draw.randrange(2):02}"
        row = f'390705@{n:06},{2**64 - 1 if n % 8 else 65535},{dispatch},"{code[i].text}",'
        more = f'"{code[i].source}",{dispatch},{issued},"{KIND}VALU","{REASON}{reason}",{n % 32}'
        rows.append(row + (more if stochastic else f'"",{dispatch}') + "\n")
    head = ",".join(f'"{title}"' for title in titles.split()) + "\n"
    return write_blocks(path, head, "".join(rows), count, "", "")


def compact(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))


def sample_json(path: Path, count: int) -> Path:
    if path.exists():
        return path
    draw = random.Random(SEED)
    code = kernel(draw)
    places = "chiplet wave_id simd_id pipe_id cu_or_wgp_id shader_array_id shader_engine_id vm_id"
    units = "valu matrix lds lds_direct scalar vmem_tex flat exp misc brmsg"
    arbiter = {
        f"arb_state_{what}_{unit}": 0 for what in ("issue", "stall") for unit in units.split()
    }
    records = []
    for n, (i, issued, reason) in enumerate(draw_samples(draw, code)):
        record = {
            "flags": {"has_mem_cnt": 0},
            "hw_id": {place: draw.randrange(8) for place in places.split()},
            "pc": {"code_object_id": 2, "code_object_offset": 4096 + 4 * i},
            "exec_mask": 2**64 - 1,
            "timestamp": f"<390705@{n:06}>",
            "dispatch_id": "<@>",
            "corr_id": {"internal": 1, "external": 0},
            "wrkgrp_id": {"x": n, "y": 0, "z": 0},
            "wave_issued": issued,
            "inst_type": KIND + "VALU",
            "wave_cnt": n % 32,
            "snapshot": {"stall_reason": REASON + reason, **arbiter, "lck_err": 0},
        }
        records.append(compact({"record": record, "inst_index": i}))
    strings = {
        "pc_sample_instructions": [one.text for one in code],
        "pc_sample_comments": [one.source for one in code],
    }
    process: dict[str, object] = {"metadata": {"pid": 1, "synthetic": True}, "strings": strings}
    process |= {"agents": [], "counters": [], "kernel_symbols": []}
    process["buffer_records"] = {"pc_sample_stochastic": ["HERE"]}
    head, tail = compact({"rocprofiler-sdk-tool": [process]}).split('"HERE"')
    block = ",".join(records).replace('"<', "").replace('>"', "")
    return write_blocks(path, head, block, count, ",", tail)


def run_wave(
    draw: random.Random, code: list[Instruction], begin: int, totals: list[list[int]]
) -> tuple[int, str]:
    """Its end, and its lists as JSON. `totals` get its hits, latency, stall and idle."""
    steps, states, waits, time = [], [], [], begin
    pending: dict[int, list[list[int]]] = {VMEM: [], LDS: []}
    for i in [*range(LOOP_START), *list(range(LOOP_START, KERNEL_SIZE)) * 20]:
        kind = code[i].category
        idle = draw.choice([0] * 9 + [8])
        stall = 4 * draw.randrange(1, 200) if kind == WAIT else draw.choice([0, 0, 4, 12])
        duration = stall + (0 if kind == WAIT else draw.choice([4, 4, 4, 8]))
        steps.append([time + idle, kind, stall, duration, i + 1])
        states += [[3 if kind == WAIT else 4, stall], [2, 8]] if stall else []
        if kind == WAIT and (queue := pending[VMEM if "vm" in code[i].text else LDS]):
            waits.append([i + 1, queue[:]])
            queue.clear()
        pending.get(kind, []).append([i + 1, 0])
        totals[i] = [a + b for a, b in zip(totals[i], (1, duration, stall, idle))]
        time += idle + duration
    return time, compact({"instructions": steps, "timeline": states, "waitcnt": waits})[1:-1]


def decoded_trace(folder: Path, size_bytes: int) -> Path:
    """Every SIMD runs the same sixteen waves."""
    if (folder / "filenames.json").exists():  # It is written last.
        return folder
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    draw = random.Random(SEED)
    code = kernel(draw)
    totals = [[0] * 4 for _ in code]
    waves = []
    for slot in range(SLOTS):
        end = 100_000 + 40 * slot
        for number in range(ROUNDS):
            begin = end + 100
            end, lists = run_wave(draw, code, begin, totals)
            waves.append((slot, number, begin, end, lists))
    simds = -(-size_bytes // sum(len(wave[-1]) for wave in waves))
    names: dict[int, dict[int, dict[int, dict[int, object]]]] = {}
    events: dict[int, list[list[int]]] = {}
    for engine, simd in (divmod(i, 4) for i in range(simds)):
        for slot, number, begin, end, lists in waves:
            name = f"se{engine}_sm{simd}_sl{slot}_wv{number}.json"
            facts = {"begin": begin, "cu": 1, "end": end, "id": number, "simd": simd, "slot": slot}
            (folder / name).write_text(f'{{"wave":{compact(facts)[:-1]},{lists}}}}}')
            slots = names.setdefault(engine, {}).setdefault(simd, {})
            slots.setdefault(slot, {})[number] = [name, begin, end]
            both = [[begin, 1, simd, slot, 1, 1], [end, 1, simd, slot, 0, 1]]
            events.setdefault(engine, []).extend(both)
    rows: list[object] = [["; synthetic", 0, 0, "", 2, 4096, 0, 0, 0, 0]]
    for i, one in enumerate(code):
        rows.append(
            [one.text, 0, i + 1, one.source, 2, 4096 + 4 * i, *(simds * t for t in totals[i])]
        )
    (folder / "code.json").write_text(compact({"code": rows}))
    (folder / "occupancy.json").write_text(compact(events))
    (folder / "filenames.json").write_text(compact({"gfxip": 9, "wave_filenames": names}))
    return folder
