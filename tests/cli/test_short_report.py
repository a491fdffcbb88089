"""The report that a terminal gets with no -b."""

from support import SHARED, Case, needs_shared
from torch_traces import Trace, bf16


class ShortReport(Case):
    def page(self, *args):
        return self.succeed("analyze", *args, env={"COLUMNS": "100"}).stdout

    @needs_shared
    def test_kernels_with_no_clock_get_no_window(self):
        path = SHARED / "corpus/nvidia/ncu-details.csv"
        self.assertIn("GPU time by category", self.page(path))
        self.assertNotIn("The window", self.page(path))
        self.assertIsNone(self.analyze(path).tables["overview"]["rows"][0]["window"])

    def test_the_end_names_the_other_tables_and_files_keep_them(self):
        trace = Trace()
        trace.run("aten::mm", bf16(64, 64), bf16(64, 64))
        path = trace.write(self.folder / "t.json")
        page, whole = self.page(path), self.page(path, "-b", "all")
        self.assertIn("GPU time by category", page)
        self.assertNotIn("Time breakdown", page)
        self.assertIn("Time breakdown", whole)
        self.assertNotIn("-b all", whole)
        self.page(path, "-o", self.folder / "report.txt")
        self.assertIn("Time breakdown", (self.folder / "report.txt").read_text())
        others = page.split("one more table:")[1].split()
        self.assertIn("breakdown", others)
        self.assertLessEqual(set(others), set(self.analyze(path, "-b", *others).tables))

    @needs_shared
    def test_real_traces_fit_two_screens(self):
        corpus = SHARED / "corpus"
        for path in [*corpus.glob("operators/*.gz"), *corpus.glob("nvidia/nsys-202[56]*.sqlite")]:
            with self.subTest(path):
                lines = self.page(path).splitlines()
                self.assertLessEqual(len(lines), 100)
                self.assertLessEqual(max(map(len, lines[1:])), 100)
