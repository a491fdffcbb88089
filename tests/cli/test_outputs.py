"""Every output format: its files, its values, and hostile names in it."""

import html.parser
import json
import re
import sqlite3
import xml.etree.ElementTree

from faults import KERNEL_FAULTS, healthy_kernel, healthy_step, write_run
from support import CORPUS, SHARED, Case, generate, needs_shared
from workloads import read_csv, write_csv, write_workload

HOSTILE = [
    "</script><img src=x onerror=alert(1)>",
    "=cmd()",
    "a|b \"c\" 'd' `e` *f* [g](h)",
    "\x1b[2Jred\x1b]0;title\x07",
    "long<" + "abcdefghi," * 499 + "end>",
]
KERNELS = "SELECT kernel_uuid, workload_id, kernel_name FROM compute_kernel WHERE workload_id = 1"


class Markup(html.parser.HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.attributes, self.text = set(), set(), ""
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes |= {name for name, value in attributes if not (value or "").startswith("#")}

    def handle_data(self, data):
        self.text += data


class Outputs(Case):
    def write(self, workload, format, *flags):
        name = self.folder / f"out-{format}"
        flags = "--output-format", format, "--output-name", name, *flags
        result = self.succeed("analyze", "-p", workload, *flags)
        self.assertEqual(result.stdout, "")
        (path,) = self.folder.glob(f"out-{format}*")
        return path

    def database(self, *args):
        db = sqlite3.connect(self.write(args[0], "db", *args[1:]))
        self.addCleanup(db.close)
        return db


class Files(Outputs):
    def test_names(self):
        workload = generate(self.folder / "w", "--dispatches", 6)
        for format, ending in {
            "txt": ".txt",
            "markdown": ".md",
            "html": ".html",
            "db": ".db",
        }.items():
            self.assertEqual(self.write(workload, format).suffix, ending)
        self.assertLessEqual(
            {"2.1_System_Speed-of-Light.csv", "roofline.kernels_Points_by_kernel.csv"}
            | {"kernel.csv", "kernel_metric.csv", "workload_metric.csv", "findings.csv"},
            {path.name for path in self.write(workload, "csv").iterdir()},
        )
        self.assertEqual(
            sorted(path.name.split("_")[0] for path in self.write(workload, "svg").iterdir()),
            ["3.1", "roofline.flops", "roofline.instructions"],
        )
        self.succeed("analyze", workload, "--output-format", "html", cwd=self.folder)
        self.assertEqual(len(list(self.folder.glob("rocprof_compute_*.html"))), 1)

    def test_csv_has_the_reports_values(self):
        workload = generate(self.folder / "w")
        report, folder = self.analyze(workload), self.write(workload, "csv")
        kernels = read_csv(folder / "kernel.csv")
        for column, key in {"sum": "sum", "median": "median", "mean": "mean"}.items():
            self.assertEqual(
                [float(k[f"duration_ns_{column}"]) for k in kernels], report.column("0.1", key)
            )
        rates = [
            r["value"]
            for r in read_csv(folder / "workload_metric.csv")
            if r["metric_id"] == "17.1.2"
        ]
        self.assertEqual([float(rate) for rate in rates], [report["17.1.2"]["value"]])
        findings = read_csv(folder / "findings.csv")
        self.assertEqual(
            [float(f["Gain(ns)"]) for f in findings], [f["gain_ns"] for f in report.findings]
        )

    @needs_shared
    def test_a_timeline_with_short_names_lists_the_full_ones(self):
        trace = SHARED / "corpus" / "nvidia" / "nsys-2022.4-gaussian.sqlite"
        for path in self.write(trace, "csv") / "kernel_names.csv", self.write(trace, "markdown"):
            self.assertIn(
                "Fan2(float *, float *, float *, int, int, int)", path.read_text().replace("\\", "")
            )

    def test_a_folder_appears_whole_and_replaces_nothing(self):
        workload, taken = generate(self.folder / "w"), self.folder / "taken"
        write_csv(taken / "mine.csv", [{"a": 1}])
        trace = write_run(self.folder / "run.json", healthy_step)
        before = sorted(self.folder.rglob("*"))
        for status, path, format, name, part in (
            (2, workload, "csv", taken, "is not empty"),
            (2, workload, "csv", workload / "out", "inside"),
            (2, workload, "db", workload / "out", "inside"),
            (2, trace, "svg", self.folder / "new", "no picture"),
            (2, trace, "db", self.folder / "new", "has none"),
        ):
            args = ["analyze", path, "--output-format", format, "--output-name", name]
            self.refuse(status, args, part)
        self.assertEqual(sorted(self.folder.rglob("*")), before)
        self.assertTrue((self.write(trace, "csv") / "top_kernels_Top_kernels.csv").exists())


class Optiq(Outputs):
    """The queries are those of ROCm Optiq, as the specification lists them."""

    def check(self, workload):
        db, whole = self.database(workload), self.analyze(workload)
        (metadata,) = db.execute("SELECT * FROM compute_metadata")
        self.assertEqual((len(metadata), metadata[3]), (4, "1.4.0"))
        db.execute(
            "CREATE INDEX a ON compute_dispatch(kernel_uuid, end_timestamp - start_timestamp)"
        )
        db.execute("CREATE INDEX b ON compute_workload_metric_value(metric_uuid)")
        ((*names, system, ceilings, config),) = db.execute(
            "SELECT name, sub_name, sys_info_extdata, roofline_bench_extdata, "
            "profiling_config_extdata FROM compute_workload"
        )
        self.assertEqual(names, list(workload.parts[-2:]))
        (recorded,) = read_csv(workload / "sysinfo.csv")
        self.assertEqual(json.loads(system)["cu_per_gpu"], int(recorded["cu_per_gpu"]))
        for facts in system, ceilings, config:
            self.assertFalse(any(isinstance(v, (dict, list)) for v in json.loads(facts).values()))
        self.assert_values(db, "compute_workload_metric_view WHERE workload_id = 1", whole)
        for uuid, _, name in db.execute(KERNELS).fetchall():
            self.check_kernel(db, uuid, self.analyze(workload, "-k", name), name)
        return db, json.loads(ceilings)

    def assert_values(self, db, source, report):
        wanted = {
            (row["id"], column["title"]): row[column["key"]]
            for table in report.tables.values()
            for row in table["rows"]
            for column in table["columns"]
            if "key" in row
            and table["id"] != "4.2"
            and isinstance(row[column["key"]], (int, float))
        }
        rows = db.execute(f"SELECT metric_id, value_name, value FROM {source} AND value NOT NULL")
        self.assertEqual({(id, title): value for id, title, value in rows}, wanted)

    def check_kernel(self, db, uuid, report, name):
        self.assert_values(db, f"compute_kernel_metric_view WHERE kernel_uuid = {uuid}", report)
        top = next(row for row in report.tables["0.1"]["rows"] if row["metric"] == name)
        durations = db.execute(
            "SELECT end_timestamp - start_timestamp FROM compute_dispatch JOIN compute_kernel "
            "USING (kernel_uuid) JOIN compute_workload USING (workload_id) WHERE kernel_uuid = ?",
            [uuid],
        ).fetchall()
        self.assertEqual(len(durations), top["count"])
        self.assertAlmostEqual(sum(d for (d,) in durations), top["sum"], delta=top["count"] / 2)
        (point,) = db.execute(
            "SELECT total_flops, l1_cache_data, l2_cache_data, hbm_cache_data, lds_cache_data "
            "FROM compute_kernel_roofline_data WHERE kernel_uuid = ?",
            [uuid],
        )
        row = report["roofline.kernels.0"]
        self.assertEqual(
            point, tuple(row[k] for k in ("gflops", "ai_l1", "ai_l2", "ai_hbm", "ai_lds"))
        )
        (count,) = db.execute(
            "SELECT count(DISTINCT LOWER(value_name)) FROM compute_kernel_metric_value M JOIN "
            "compute_kernel K ON M.kernel_uuid = K.kernel_uuid WHERE value IS NOT NULL AND "
            "K.workload_id = 1 AND LOWER(value_name) IN ('avg', 'peak', 'pct of peak')"
        )
        self.assertEqual(count, (3,))

    def test_generated(self):
        db, _ = self.check(generate(self.folder / "w", "--dispatches", 20))
        tables = db.execute(
            "SELECT DISTINCT substr(metric_id, 0, instr(metric_id, '.')), table_name, sub_table_name "
            "FROM compute_kernel_metric_view"
        ).fetchall()
        self.assertIn(("17", "L2 Cache", "L2 Cache Accesses"), tables)
        names = db.execute(
            "SELECT name FROM compute_metric_definition WHERE metric_id LIKE '3.1.%'"
        )
        self.assertIn(("Active CUs (deprecated)",), names.fetchall())

    @needs_shared
    def test_real(self):
        _, ceilings = self.check(CORPUS / "vcopy" / "MI200")
        (row, *_) = read_csv(CORPUS / "vcopy" / "MI200" / "roofline.csv")
        self.assertEqual(ceilings["HBMBw"], float(row["HBMBw"]))

    def test_a_baseline_has_a_workload_each(self):
        paths = [generate(self.folder / arch, "--arch", arch) for arch in ("gfx90a", "gfx942")]
        rows = self.database(*paths, "-b", "2").execute(
            "SELECT workload_id, count(*) FROM compute_kernel_view GROUP BY 1"
        )
        self.assertEqual(rows.fetchall(), [(1, 6), (2, 6)])


class HostileNames(Outputs):
    def setUp(self):
        super().setUp()
        fault = KERNEL_FAULTS["lds_conflicts"][0]
        rows = [healthy_kernel(i, name, **fault) for i, name in enumerate(HOSTILE)]
        self.workload = write_workload(self.folder / "w", pmc_perf=rows)

    def assert_has_names(self, text):
        for name in HOSTILE:
            for part in re.split("[\x00-\x1f]", name):
                self.assertTrue(part in text, part[:50])
        self.assertNotRegex(text, "[\x00-\x08\x0b-\x1f]")

    def assert_is_inert(self, text):
        page = Markup(text)
        self.assertFalse(page.tags & {"script", "img", "link", "iframe", "foreignobject"})
        self.assertFalse({a for a in page.attributes if a.startswith("on") or a in ("src", "href")})
        self.assert_has_names(page.text)

    def test_terminal_and_text(self):
        for width in 80, 160:
            page = self.succeed("analyze", self.workload, env={"COLUMNS": str(width)}).stdout
            self.assertNotRegex(page, "[\x00-\x09\x0b-\x1f]")
            self.assertLessEqual(max(map(len, page.splitlines())), width)
            self.assert_mentions(page, "=cmd", "</script><img src=x", "long")
        self.assert_has_names(self.write(self.workload, "txt").read_text())

    def test_html_and_svg(self):
        self.assert_is_inert(self.write(self.workload, "html").read_text())
        (plot,) = self.write(self.workload, "svg").glob("roofline.flops*")
        xml.etree.ElementTree.parse(plot)
        self.assert_is_inert(plot.read_text())
        write_csv(self.workload / "roofline.csv", [{"device": "../0", "HBMBw": 4000}])
        self.succeed("analyze", self.workload, cwd=self.folder)
        (page,) = self.folder.glob("empirRoof_gpu-*.html")
        self.assert_is_inert(page.read_text())
        self.succeed("report", self.workload, "-o", self.folder / "report")
        self.assert_is_inert((self.folder / "report" / "report.html").read_text())

    def test_markdown(self):
        text = self.write(self.workload, "markdown").read_text()
        prose = re.sub(r"(?ms)^(`{3,})\w*$.*?^\1$", "", text)
        self.assertNotRegex(re.sub(r"\\.", "", prose), r"<\w|</|\]\(|\*f\*")
        for table in re.findall(r"(?m)(?:^\|.*\n)+", prose):
            self.assertEqual(
                len({re.sub(r"\\.", "", row).count("|") for row in table.splitlines()}), 1
            )
        self.assert_has_names(html.unescape(re.sub(r"\\(\W)", r"\1", text)))

    def test_data(self):
        report = self.analyze(self.workload)
        self.assertCountEqual([f["subject"] for f in report.findings], HOSTILE)
        names = self.database(self.workload, "-b", "2").execute(KERNELS)
        self.assertCountEqual([name for *_, name in names], HOSTILE)
        folder = self.write(self.workload, "csv", "-b", "2", "4", "findings")
        for path in folder.iterdir():
            for row in read_csv(path):
                self.assertFalse([c for c in row.values() if c.startswith(("=", "@", "+"))], path)
        for name, column in ("kernel.csv", "kernel_name"), ("findings.csv", "Subject"):
            cells = {row[column] for row in read_csv(folder / name)}
            self.assertLessEqual({HOSTILE[0], "'=cmd()", HOSTILE[2], HOSTILE[4]}, cells)
