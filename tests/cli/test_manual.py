"""The man page, and the completions in real shells, against what --help says."""

import re
import subprocess

from shells import completions
from support import BUILD, Case, needs_install, needs_programs, run


def commands():
    listed = re.search(r"(?s)Usage:\n(.*?)\n\n", run("--help").stdout)[1]
    return re.findall(r"(?m)^  ridgepoint (\S+)", listed)


def flags_in(text):
    return set(re.findall(r"(?m)^ {2,7}(?:-\w, )?(--[\w-]+)", text))


FILES = {"run.sqlite", "runs"}
LINES = {
    "analyze ru": FILES,
    "analyze w --output-f": {"--output-format"},
    "analyze w -n per_": {"per_kernel", "per_wave", "per_cycle", "per_second"},
    "analyze w --average=m": {"mean"},
    "analyze w --average=mean ru": FILES,
    "analyze w --view table ru": FILES,
    "analyze w --strict ru": FILES,
    "analyze w --decimal ru": set(),
    "analyze w --include-cols D": {"Description"},
    "analyze w -b fin": {"findings"},
    "analyze w -b sol l2_": {"l2_per_channel"},
    "analyze w -b sol ru": set(),
    "analyze w --save-dfs ru": {"runs"},
    "analyze --list-metrics gfx90": {"gfx908", "gfx90a"},
    "info w --output-format h": {"html"},
    "trace --output-format h": set(),
    "trace --time-range 1:2 --iter": {"--iterations"},
    "explain l2.hit_r": {"l2.hit_rate"},
    "catalog d": {"diff", "delta", "docs"},
    "catalog validate ru": FILES,
    "doctor ru": set(),
    "profile -n per_": set(),
    "profile -n a -- sha256s": {"sha256sum"},
    "profile -n a -- ./app --roof-o": set(),
    "tui --output-f": set(),
    "tui --norm": {"--normal-unit"},
}


@needs_install
class Manual(Case):
    @needs_programs("groff")
    def test_the_man_page_has_each_command_and_flag_and_no_warning(self):
        command = ["groff", "-ww", "-man", "-Tascii", "-P-cbou", BUILD / "manual/ridgepoint.1"]
        result = subprocess.run(command, capture_output=True, text=True, check=True)
        self.assertEqual(result.stderr, "")
        self.assertIn(run("--version").stdout.strip().capitalize(), result.stdout)
        sections = dict(re.findall(r"(?m)^([A-Z][A-Z -]+)\n((?: .*\n|\n)*)", result.stdout))
        self.assertIn("3 regression", sections["EXIT STATUS"])
        for name in commands():
            text, section = run(name, "--help").stdout, sections[f"RIDGEPOINT {name.upper()}"]
            self.assertEqual(flags_in(section), flags_in(text), name)
            self.assert_mentions(section, *re.findall(r"(?m)^(?:Usage:|  ridgepoint) .*", text))

    def check_completions(self, shell):
        folder = self.folder / "here"
        (folder / "runs").mkdir(parents=True)
        (folder / "run.sqlite").touch()
        wanted = {"": set(commands()), "doc": {"doctor"}, **LINES}
        for name in set(commands()) - {"tui"}:
            wanted[f"{name} --"] = flags_in(run(name, "--help").stdout)
        got = completions(shell, [f"ridgepoint {line}" for line in wanted], folder)
        for line, words in wanted.items():
            with self.subTest(line):
                self.assertEqual(got[f"ridgepoint {line}"], words)

    @needs_programs("bash")
    def test_bash_completes(self):
        self.check_completions("bash")

    @needs_programs("zsh")
    def test_zsh_completes(self):
        self.check_completions("zsh")

    @needs_programs("fish")
    def test_fish_completes(self):
        self.check_completions("fish")
