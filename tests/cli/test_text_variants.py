"""Files as Windows, spreadsheets and people leave them give the same sections, or a clear message."""

import csv
import gzip
import io

from support import Case, generate
from workloads import launch, write_workload


def rewritten(text, cell=str, header=str, order=list, **dialect):
    rows = list(map(order, csv.reader(io.StringIO(text))))
    out = io.StringIO()
    writer = csv.writer(out, lineterminator="\n", **dialect)
    writer.writerow(map(header, rows[0]))
    writer.writerows(map(cell, row) for row in rows[1:])
    return out.getvalue()


def decimal_comma(cell):
    return cell.replace(".", ",") if cell.replace(".", "").isdigit() else cell


def full_width(cell):
    return "".join(chr(ord(c) + 0xFEE0) for c in cell) if cell.isdigit() else cell


def grouped(mark):
    return lambda cell: f"{int(cell):,}".replace(",", mark) if cell.isdigit() else cell


VARIANTS = {
    "crlf": lambda t: t.replace("\n", "\r\n"),
    "cr": lambda t: t.replace("\n", "\r"),
    "bom": lambda t: "\ufeff" + t,
    "empty rows": lambda t: "\n" + t.replace("\n", "\n\n,,,\n  \n", 3),
    "no last newline": lambda t: t.rstrip("\n"),
    "title": lambda t: 'Counters, as of "today\n\n' + t,
    "upper header": lambda t: rewritten(t, header=str.upper),
    "lower header": lambda t: rewritten(t, header=str.lower),
    "header in words": lambda t: rewritten(t, header=lambda h: h.replace("_", " ").title()),
    "semicolons": lambda t: rewritten(t, delimiter=";"),
    "decimal comma": lambda t: rewritten(t, decimal_comma, delimiter=";"),
    "tabs": lambda t: rewritten(t, delimiter="\t"),
    "all quoted": lambda t: rewritten(t, quoting=csv.QUOTE_ALL),
    "grouped by commas": lambda t: rewritten(t, grouped(",")),
    "grouped by spaces": lambda t: rewritten(t, grouped("\u202f")),
    "full-width digits": lambda t: rewritten(t, full_width),
    "padded cells": lambda t: rewritten(t, lambda cell: f" {cell} ".replace(" ", "\u00a0")),
    "column order": lambda t: rewritten(t, order=lambda row: row[::-1]),
    "extra column": lambda t: rewritten(t, order=lambda row: [*row, "Notes"]),
    "trailing separator": lambda t: t.replace("\n", ",\n"),
    "gzip named csv": lambda t: gzip.compress(t.encode(), 1),
    "utf-16": lambda t: t.encode("utf-16"),
}


class TextVariants(Case):
    def check_layout(self, layout):
        args = ("--layout", layout, "--dispatches", 4, "--arch", "gfx90a")
        plain = generate(self.folder / "plain", *args)
        wanted = self.analyze(plain)
        for name, change in VARIANTS.items():
            with self.subTest(name):
                workload = self.copy(plain, name)
                for path in workload.rglob("*.csv"):
                    changed = change(path.read_text())
                    path.write_bytes(changed if isinstance(changed, bytes) else changed.encode())
                report = self.analyze(workload, "--strict")
                self.assert_same_tables(report.tables, wanted.tables)
                self.assertTrue(report.sections == wanted.sections)

    def test_wide(self):
        self.check_layout("wide")

    def test_long(self):
        self.check_layout("long")

    def test_lanes(self):
        self.check_layout("lanes")

    def test_native(self):
        self.check_layout("native")

    def test_points_between_digits_are_refused_as_ambiguous(self):
        workload = write_workload(self.folder, pmc_perf=[launch(0, SQ_WAVES=16384)])
        path = workload / "pmc_perf.csv"
        path.write_text(rewritten(path.read_text(), grouped("."), delimiter=";"))
        self.refuse(1, ["analyze", workload], "pmc_perf.csv: line 2", "thousands separator")
