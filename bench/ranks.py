"""A synthetic job: a PyTorch trace for each rank, each on a clock of its own.

In each step all ranks compute, and then meet in an all-reduce that ends `TRANSFER_US` after the
last has come. Times are whole microseconds.
"""

import random
from dataclasses import dataclass
from pathlib import Path

KERNELS_US = {"synthetic_gemm": 400, "synthetic_attention": 250, "synthetic_norm": 50}
SLOWED = "synthetic_attention"
ALL_REDUCE = "ncclDevKernel_AllReduce_Sum_f32_RING_LL"
TRANSFER_US = 150
NOISE = 0.03
EVENT = (
    '{"ph": "X", "cat": "kernel", "name": "%s", "pid": 0, "tid": 7, "ts": %d, "dur": %d, '
    '"args": {"device": 0, "stream": 7, "grid": [%d, 1, 1], "block": [256, 1, 1]}}'
)


@dataclass
class Job:
    ranks: int
    steps: int = 20
    late: int | None = None
    delay_us: int = 200
    seed: int = 1

    def kernels_us(self, rank: int) -> list[dict[str, int]]:
        """By step."""
        chance = random.Random(self.seed * 10**9 + rank)
        delay_us = self.delay_us if rank == self.late else 0
        return [
            {
                name: round(us * (1 + NOISE * chance.random())) + delay_us * (name == SLOWED)
                for name, us in KERNELS_US.items()
            }
            for _ in range(self.steps)
        ]

    def arrivals_us(self, rank: int) -> list[int]:
        """When it comes to each all-reduce, from the start of that step."""
        return [sum(step.values()) for step in self.kernels_us(rank)]

    def last_arrivals_us(self) -> list[int]:
        last = [0] * self.steps
        for rank in range(self.ranks):
            last = [max(pair) for pair in zip(last, self.arrivals_us(rank))]
        return last

    def write(self, folder: Path, name: str = "rank%d.json") -> Path:
        if folder.exists():
            return folder
        draft = folder.with_suffix(".draft")
        draft.mkdir(parents=True, exist_ok=True)
        last_us = self.last_arrivals_us()
        for rank in range(self.ranks):
            at_us = random.Random(rank).randrange(10**12)
            events = []
            for step, last in zip(self.kernels_us(rank), last_us):
                meeting_us = last - sum(step.values()) + TRANSFER_US
                for kernel, us in {**step, ALL_REDUCE: meeting_us}.items():
                    events.append(EVENT % (kernel, at_us, us, 16 if kernel == ALL_REDUCE else 4096))
                    at_us += us
            path = draft / (name % rank)
            path.parent.mkdir(exist_ok=True)
            path.write_text('{"synthetic": true, "traceEvents": [\n' + ",\n".join(events) + "]}\n")
        return draft.rename(folder)
