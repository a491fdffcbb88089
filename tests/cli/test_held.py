"""A workspace that holds its capture answers as one that reads it afresh."""

import subprocess

import traces
from support import BUILD, CORPUS, SHARED, Case, generate, needs_shared


class Held(Case):
    def assert_agree(self, *paths):
        result = subprocess.run([BUILD / "tests/ask_twice", *paths], capture_output=True, text=True)
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)

    def test_generated(self):
        flags = "--dispatches", 20, "--processes", 2, "--arch", "gfx90a"
        self.assert_agree(
            *(generate(self.folder / name, "--layout", name, *flags) for name in ("wide", "lanes")),
            traces.write_nsys(self.folder / "run.sqlite"),
            traces.write_rocprof_json(self.folder / "run.json"),
        )

    def test_ranks_that_merge(self):
        for rank, dispatches in enumerate((40, 300, 7)):
            generate(self.folder / f"job/{rank}", "--dispatches", dispatches, "--arch", "gfx908")
        self.assert_agree(self.folder / "job")

    @needs_shared
    def test_real(self):
        self.assert_agree(
            CORPUS / "vcopy" / "MI300X_A1_rocpd",
            CORPUS / "synthetic_mixed" / "MI300X_A1",
            SHARED / "corpus" / "rocm" / "llama-decode" / "counters",
        )
