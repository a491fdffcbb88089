"""A test that has the stand-in decoder, and checks that no private folder is left behind."""

from binaries import stand_ins
from support import Case, Report


class CaptureCase(Case):
    def setUp(self):
        super().setUp()
        self.private = self.folder / "private"
        self.private.mkdir()
        self.env = {**stand_ins(self.private.parent / "tools"), "TMPDIR": str(self.private)}

    def tearDown(self):
        self.assertEqual(list(self.private.iterdir()), [])

    def succeed(self, *args, **options):
        result = super().succeed(*args, env=self.env, **options)
        self.assertNotIn(str(self.private), result.stdout + result.stderr)
        return result

    def refuse(self, status, args, *parts, **options):
        super().refuse(status, args, *parts, env=self.env, **options)

    def rows(self, path, sql, *flags):
        table = Report(self.succeed("query", path, sql, *flags, "--output-format", "json").stdout)
        keys = [column["key"] for column in table.tables["query"]["columns"]]
        return [tuple(row[key] for key in keys) for row in table.tables["query"]["rows"]]

    def count(self, path, table, *flags):
        return self.rows(path, f"SELECT count(*) FROM {table}", *flags)[0][0]

    def assert_opens_under_any_name(self, path, kind):
        wanted = self.analyze(path).tables
        for name in ("plain", "wrong.csv"):
            copy = path.with_name(name)
            copy.write_bytes(path.read_bytes())
            self.assertEqual(self.report("info", copy).document["inputs"][0]["format"], kind)
            got = self.analyze(copy).tables
            self.assertEqual({**got, "cases": None}, {**wanted, "cases": None})
            copy.unlink()
