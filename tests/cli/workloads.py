"""Writes small synthetic workloads by the layouts' rules, apart from the project's generator."""

import csv

MI300X = {
    "version": 3,
    "compute_partition": "SPX",
    "memory_partition": "NPS1",
    "gpu_model": "MI300X_A1",
    "gpu_arch": "gfx942",
    "cu_per_gpu": 304,
    "simd_per_cu": 4,
    "se_per_gpu": 32,
    "wave_size": 64,
    "max_waves_per_cu": 32,
    "max_sclk": 2100,
    "max_mclk": 1300,
    "total_l2_chan": 128,
    "lds_banks_per_cu": 32,
    "sqc_per_gpu": 160,
    "pipes_per_gpu": 4,
    "num_xcd": 8,
    "num_hbm_channels": 128,
}
ONE_DIE = {
    "compute_partition": "NA",
    "memory_partition": "NA",
    "total_l2_chan": 32,
    "num_xcd": 1,
    "num_hbm_channels": 32,
}


def machine(arch="gfx942", **changes):
    facts = {**MI300X, "gpu_arch": arch}
    if arch != "gfx942":
        facts["gpu_model"] = "SYNTHETIC"
    if arch in ("gfx908", "gfx90a"):
        facts.update(ONE_DIE)
    return {k: v for k, v in {**facts, **changes}.items() if v is not None}


def launch(id, kernel="k", ns=1000, gpu=0, grid=1024, **counters):
    start = 13386742234691895 + id * 10**7  # Past 2^53, as real ones are.
    return {
        "Dispatch_ID": id,
        "GPU_ID": gpu,
        "Grid_Size": grid,
        "Workgroup_Size": 256,
        "LDS_Per_Workgroup": 0,
        "Scratch_Per_Workitem": 0,
        "Arch_VGPR": 8,
        "Accum_VGPR": 0,
        "SGPR": 16,
        "Kernel_Name": kernel,
        "Start_Timestamp": start,
        "End_Timestamp": start + ns,
        **counters,
    }


LAUNCH_COLUMNS = [*launch(0), "PID"]


def write_csv(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    with open(path, "w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)


def read_csv(path):
    with open(path, encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def lengthen(rows):
    """A wide table as a long one."""
    return [
        {**{k: row[k] for k in LAUNCH_COLUMNS if k in row}, "Counter_Name": n, "Counter_Value": v}
        for row in rows
        for n, v in row.items()
        if n not in LAUNCH_COLUMNS
    ]


def write_workload(folder, facts=None, **tables):
    """Each keyword is a file's stem and its rows."""
    write_csv(folder / "sysinfo.csv", [facts or machine()])
    for stem, rows in tables.items():
        write_csv(folder / f"{stem}.csv", rows)
    return folder
