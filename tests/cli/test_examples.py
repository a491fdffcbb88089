"""Runs the commands in the help and the manual, each page's in a fresh folder of synthetic inputs.

Other tests have those of extending.md, install.md and `tui`.
"""

import re
import shlex
import shutil
import sys

import binaries
import fake_rocm
import listings
import ncu_reports
import stand_in
from server import Server
from support import MPIRUN, ROOT, Case, generate, mpirun, run
from traces import write_chrome, write_nsys

sys.path.append(str(ROOT / "bench"))
from ranks import Job  # noqa: E402

EXAMPLE = re.compile(r"(?m)^(?:  |\$ |)(?:mpirun -n (\d+) )?ridgepoint(?:-mpi)? ([a-z-]+ [^[\n]*)$")


class Examples(Case):
    def setUp(self):
        super().setUp()
        self.inputs = inputs = self.folder / "inputs"
        generate(inputs / "workloads/app/MI300X_A1", "--dispatches", 12)
        write_nsys(inputs / "run.sqlite")
        write_chrome(inputs / "trace.json.gz")
        write_chrome(inputs / "eager.json.gz")
        Job(4, 2).write(inputs / "job")
        for name in "before", "after", "ui_output_agent_1_dispatch_44":
            listings.write_trace(inputs / name)
        for name in "before.ncu-rep", "after.ncu-rep":
            ncu_reports.write_report(inputs / name)
        for name in "a.bin", "b.bin", "k.elf":
            binaries.write(inputs / name, b"synthetic")
        (inputs / "app").write_text("#!/bin/sh\necho 42\n")
        (inputs / "app").chmod(0o755)
        (inputs / "cases.yaml").write_text("- command: ./app\n" * 3)
        tools = stand_in.install(self.folder / "bin", "nsys")
        self.env = {"PATH": f"{tools}:/usr/bin:/bin", **fake_rocm.install(inputs)}

    def run_example(self, processes, words, folder):
        if words[0] == "serve":
            server = Server(*words, "--port", 0, cwd=folder)
            states = {capture["state"] for capture in server.settled()}
            self.assertEqual((server.stop(), states - {"ready"}), (0, set()))
        elif not processes:
            self.succeed(*words, cwd=folder, env=self.env, input="")
        elif MPIRUN:
            self.assertEqual(mpirun(min(int(processes), 2), *words, cwd=folder).returncode, 0)

    def run_all(self, texts):
        count = 0
        for text in texts:
            examples = [e for e in EXAMPLE.findall(text) if not re.search(r"\btui\b", e[1])]
            if not examples:
                continue
            folder = shutil.copytree(self.inputs, self.folder / str(count), symlinks=True)
            for processes, example in examples:
                count += 1
                with self.subTest(example):
                    self.run_example(processes, shlex.split(example, comments=True), folder)
        return count

    def test_the_help(self):
        commands = re.findall(r"(?m)^  ridgepoint ([a-z-]+) ", run("--help").stdout)
        texts = [self.succeed(command, "--help").stdout for command in dict.fromkeys(commands)]
        self.assertGreater(self.run_all(["\n".join(texts)]), 25)

    def test_the_manual(self):
        pages = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
        texts = [page.read_text() for page in pages if page.stem not in ("extending", "install")]
        self.assertGreater(self.run_all(texts), 45)

    def test_the_manuals_links_lead_somewhere(self):
        def anchors(page):
            titles = re.findall(r"(?m)^#+ (.*)", page.read_text())
            return {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles}

        linked = set()
        for page in ROOT / "README.md", *ROOT.glob("docs/*.md"):
            for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
                target = (page.parent / path).resolve() if path else page
                with self.subTest(page=page.name, link=f"{path}#{anchor}"):
                    self.assertTrue(target.exists() and (not anchor or anchor in anchors(target)))
                linked |= {target} if page.name == "README.md" else set()
        self.assertLessEqual(set(ROOT.glob("docs/*.md")), linked)
