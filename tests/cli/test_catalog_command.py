"""`ridgepoint catalog`, on our layout and on rocprof-compute's."""

import hashlib
import itertools
import json
import os
import shutil
import subprocess

from catalogs import OLD_PANEL, OWN, PANEL_TREE, PANELS, read_tree, write_tree
from support import BUILD, ROOT, Case, needs_shared, run

HASHES = ".config_hashes.json"
FULL = "gfx9/gfx950.yaml"
SPEED = "gfx942/0200_speed.yaml"


class WithTree(Case):
    def tree(self, files, name="tree"):
        shutil.rmtree(self.folder / name, ignore_errors=True)
        return write_tree(self.folder / name, files)

    def catalog(self, *args):
        return self.succeed("catalog", *args, cwd=self.folder).stdout

    def expansions(self, tree, chips):
        return {chip: self.catalog("expand", chip, tree) for chip in chips}


class BuiltIn(WithTree):
    def test_it_is_valid_and_its_hashes_match(self):
        self.assertEqual(self.succeed("catalog", "--validate-only").stderr, "")
        self.assertIn("match", self.catalog("hash", "--ci"))

    def test_the_page_of_metrics_is_current(self):
        page = (ROOT / "docs/metrics.md").read_text(encoding="utf-8")
        self.assertTrue(page == self.catalog("docs"), "it is stale; run `make catalog`")

    def test_bad_usage(self):
        self.refuse(2, ["catalog"], "name an action")
        self.refuse(2, ["catalog", "expnad"], "such as expand")
        self.refuse(2, ["catalog", "promote", "gfx942"], "promote CHIP DIR")
        self.refuse(1, ["catalog", "expand", "gfx1"], 'no chip "gfx1"', "gfx942")


class Validate(WithTree):
    def test_each_fault_has_its_place(self):
        template = "gfx9_config_template.yaml"
        for name, old, new, message in (
            (FULL, "SQ_WAVES ", "SQ_WAVE ", "950.yaml:3:10: the chip has no counter SQ_WAVE;"),
            (FULL, "$waves,", "$wavs,", "950.yaml:14:42: character 1"),
            (FULL, "terms:", "terms:\n  unused: (1", "950.yaml:3:11: at the end of the formula"),
            (FULL, "Instr $normUnit", "Instr", "950.yaml:18:19: sol.instructions divides by"),
            (FULL, "each: $waves, ", "", "sol.waves needs `each`"),
            (FULL, "title: Counts", "title: Sums", 'table 2.1 has the title "Counts"'),
            (FULL, "  2:", "  3: {title: More}\n  2:", "950.yaml:5:3: panel 3 is not in"),
            (template, "panels:", "panels:\n- {panel_id: 1}", "panel 1 is missing from gfx950"),
            ("gfx9/gfx960.yaml", "\n", "\nchange: {sol.waves: {unit: ns}}", 'is in "ns" here'),
            ("chips.yaml", "like: gfx950", "like: gfx951", 'no chip or family "gfx951"'),
            (
                "gfx9/gfx960.yaml",
                "\n",
                "\npanels: {2: {tables: {2: {title: T, style: value, metrics: {sol.waves: {}}}}}}",
                '960.yaml:2:61: another table has the key "sol.waves"',
            ),
        ):
            with self.subTest(message):
                self.assertIn(old, OWN[name])
                tree = self.tree({**OWN, name: OWN[name].replace(old, new)})
                self.refuse(1, ["catalog", "validate", tree], message)

    def test_checking_goes_on_after_a_formula_that_does_not_parse(self):
        panel = PANELS["gfx950/0200_speed.yaml"].replace("pop: (", "pop: ((")
        tree = self.tree(PANELS | {"gfx950/0200_speed.yaml": panel.replace("HIRES", "HIRES + $x")})
        self.refuse(1, ["catalog", "validate", tree], 'expected ")"', "$x is not defined")

    def test_rules_and_rooflines_are_compiled(self):
        for name, term in (("rules.yaml", "$units"), ("gfx9/roofline.yaml", "$roof_flops")):
            text = (ROOT / "catalog" / name).read_text(encoding="utf-8")
            tree = self.tree({name: text.replace(term, "$slip")})
            self.refuse(1, ["catalog", "validate", tree], f"{tree / name}:", "$slip is not defined")

    def test_all_faults_of_panel_files_are_listed(self):
        tree = self.tree(PANELS)
        self.catalog("template", tree)
        text = OLD_PANEL.replace("title: Speed", "title: Pace\n  colour: red")
        text = text.replace("Wavefront Occupancy:", "Rate:").replace("$GRBM_GUI", "$GUI")
        write_tree(tree, {SPEED: text})
        parts = 'no key "colour"', 'title "Speed"', "replaces the metric", "not defined", "4 faults"
        self.refuse(1, ["catalog", "validate", tree], *parts)

    @needs_shared
    def test_rocprof_computes_tree_is_valid_but_for_its_units(self):
        result = self.succeed("catalog", "validate", PANEL_TREE)
        self.assertIn('fabric.read_bw is in "Gbps" here, but in "Bytes', result.stderr)


class Deltas(WithTree):
    """tests/unit/test_deltas.c has every pair of our chips, and random edits."""

    def test_through_files_with_comments_kept(self):
        tree = self.tree(OWN)
        self.catalog("delta", "gfx942", "gfx960", tree, "-o", "delta.yaml")
        self.catalog("apply", "gfx942", "delta.yaml", tree, "-o", "full.yaml")
        wanted = OWN[FULL].replace("waves: SQ_WAVES", "waves: 2 * SQ_WAVES")
        self.assertEqual((self.folder / "full.yaml").read_text(), wanted)
        self.assertEqual(self.catalog("diff", "full.yaml", "gfx960", tree), "")
        self.assertEqual(
            self.catalog("diff", "gfx942", "gfx960", tree).splitlines(),
            [
                "- terms > waves: SQ_WAVES",
                "+ terms > waves: 2 * SQ_WAVES",
                "+ 2 > 1 > sol.instructions",
            ],
        )
        self.refuse(2, ["catalog", "expand", "gfx942", tree, "-o", tree / FULL], "the input")

    def test_a_file_whose_name_is_not_utf8_is_named(self):
        chip = self.tree({"0200_\udc8c.yaml": "Panel Config: {id: 200}"}, "chip")
        self.refuse(1, ["catalog", "expand", chip], "0200_", "is not UTF-8", "rename it")

    @needs_shared
    def test_every_pair_of_rocprof_computes_chips(self):
        for base, new in itertools.permutations(sorted(PANEL_TREE.glob("gfx*")), 2):
            result = f"{base.name}-{new.name}"
            self.catalog("delta", base, new, "-o", "delta.yaml")
            self.catalog("apply", base, "delta.yaml", "-o", result)
            self.assertTrue(self.catalog("expand", result) == self.catalog("expand", new), result)
            name = "0000_top_stats.yaml"
            self.assertEqual((self.folder / result / name).read_bytes(), (base / name).read_bytes())

    def test_both_of_rocprof_computes_dialects(self):
        older = """
Addition:
- Panel Config: {id: 200, title: Speed}
  metric_tables:
  - metric_table: {id: 201, title: Rates, metrics: [{Waves: {value: AVG(SQ_WAVES)}}]}
Deletion:
- Panel Config: {id: 200, title: Speed}
  metric_tables:
  - metric_table: {id: 201, metrics: [{Wavefront Occupancy: {value: x}}, {Gone: {}}]}
Modification:
- Panel Config: {id: 200}
  metric_tables: [{metric_table: {id: 201, metrics: [{Rate: {peak: 5}}]}}]
"""
        newer = """
Addition:
- {Panel Config: {id: 200}, metric_table: {id: 201, metrics: [{Waves: {value: AVG(SQ_WAVES)}}]}}
Deletion:
- {Panel Config: {id: 200}, metric_table: {id: 201, metrics: [Wavefront Occupancy: null, Gone: ~]}}
Modification:
- {Panel Config: {id: 200}, metric_table: {id: 201, metrics: [Rate: {peak: 5}]}}
"""
        wanted = OLD_PANEL.split("        Wavefront")[0].replace("$cu_per_gpu  #", "5  #")
        wanted += "        Waves: {value: AVG(SQ_WAVES)}\n"
        for delta in (older, newer):
            tree = self.tree(PANELS)
            write_tree(self.folder, {"delta.yaml": delta})
            args = "catalog", "--edit-existing", "gfx942", self.folder / "delta.yaml", tree
            self.assertIn('no metric "Gone"', self.succeed(*args).stderr)
            self.assertEqual((tree / SPEED).read_text(), wanted)


class Edit(WithTree):
    def edit(self, tree, chip, delta):
        write_tree(self.folder, {"delta.yaml": delta})
        return run("catalog", "edit", chip, self.folder / "delta.yaml", tree)

    def test_other_chips_the_template_and_the_hashes_stay(self):
        for chip in ("gfx942", "gfx950"):
            tree = self.tree(OWN)
            self.catalog("hash", tree)
            others = {"gfx942", "gfx950", "gfx960"} - {chip}
            files, before = read_tree(tree), self.expansions(tree, others)
            self.assertEqual(self.edit(tree, chip, "change: {sol.waves: {name: N}}").returncode, 0)
            self.assertIn("name: N\n", self.catalog("expand", chip, tree))
            self.assertEqual(self.expansions(tree, others), before)
            for name in (HASHES, "gfx9_config_template.yaml"):
                self.assertEqual(read_tree(tree)[name], files[name])
            self.assertIn("# No instructions.", (tree / "gfx9/gfx942.yaml").read_text())
            self.refuse(1, ["catalog", "--hash-only", tree], f"gfx9/{chip}.yaml: a")

    def test_an_invalid_result_changes_nothing(self):
        tree = self.tree(OWN)
        before = read_tree(tree)
        result = self.edit(tree, "gfx950", "terms: {waves: SQ_NOTHING}")
        self.assertEqual(result.returncode, 1)
        self.assert_mentions(result.stderr, "no counter SQ_NOTHING", "nothing was changed")
        self.assertEqual(read_tree(tree), before)


class Hashes(WithTree):
    def test_the_file_is_rocprof_computes_and_in_its_place(self):
        tree = self.tree(PANELS, "src/rocprof_compute_soc/analysis_configs")
        stored = write_tree(self.folder / "src/utils", {HASHES: "{}"}) / HASHES
        self.catalog("hash", tree)
        md5 = [hashlib.md5(text.encode()).hexdigest() for text in PANELS.values()]
        chips = {
            "gfx942": {"delta_hash": None, "files": {"0200_speed.yaml": md5[0]}},
            "gfx950": {"delta_hash": md5[2], "files": {"0200_speed.yaml": md5[1]}},
        }
        self.assertEqual(stored.read_text(), json.dumps({"archs": chips}, indent=2, sort_keys=True))
        self.catalog("--ci", tree)
        shutil.rmtree(tree / "gfx950/config_delta")
        (tree / "gfx950/0200_speed.yaml").rename(tree / "gfx950/0200_pace.yaml")
        write_tree(tree, {SPEED: OLD_PANEL + "\n", "gfx960/0200_speed.yaml": OLD_PANEL})
        parts = "changed file of gfx942", "deleted delta", "new file", "deleted file", "of gfx960"
        self.refuse(1, ["catalog", "--ci", tree], *parts)


class Promote(WithTree):
    def test_every_chip_of_our_catalog_expands_as_before(self):
        tree = self.copy(ROOT / "catalog")
        chips = json.loads((tree / HASHES).read_text())["archs"]
        before = self.expansions(tree, chips)
        for chip in ("gfx941", "gfx90a"):  # One shares a delta, and one renames counters.
            self.catalog("promote", chip, tree)
            self.assertTrue(self.expansions(tree, chips) == before, chip)
            self.assertIn(f"latest_arch: {chip}", (tree / "gfx9_config_template.yaml").read_text())
            self.catalog("hash", "--ci", tree)
        self.assertIn("  # Time and room\n", (tree / "gfx9/gfx90a.yaml").read_text())

    def test_a_chip_given_in_full(self):
        chips = OWN["chips.yaml"].replace("delta: gfx9/gfx960", "full: gfx9/gfx960")
        full = OWN[FULL].replace("# The first.", "# Mine.").replace("name: Waves", "name: All")
        tree = self.tree({**OWN, "chips.yaml": chips, "gfx9/gfx960.yaml": full})
        self.catalog("promote", "gfx960", tree)
        self.assertIn("# Mine.", (tree / "gfx9/gfx960.yaml").read_text())
        self.assertIn("change:\n  sol.waves:\n    name: Waves\n", (tree / FULL).read_text())

    def test_panel_files_get_one_delta_each_within_the_family(self):
        rdna = {
            "gfx115x/0200_speed.yaml": OLD_PANEL.split("        Wavefront")[0],
            "gfx11_config_template.yaml": "latest_arch: gfx115x",
        }
        tree = self.tree({**PANELS, **rdna, "gfx942/config_delta/gfx908_diff.yaml": "{}"})
        self.catalog("template", tree)
        self.catalog("--promote", "gfx950", "--config-dir", tree)
        self.assertEqual(
            {name: text for name, text in read_tree(tree).items() if "_diff" in name},
            {
                "gfx942/config_delta/gfx950_diff.yaml": b"Modification:\n- Panel Config:\n"
                b"    id: 200\n  metric_table:\n    id: 201\n    metrics:\n"
                b"    - Wavefront Occupancy:\n        peak: 32\n"
            },
        )
        self.assertEqual((tree / SPEED).read_text(), OLD_PANEL)
        self.catalog("--ci", tree)

    def test_an_invalid_chip_is_not_promoted(self):
        tree = self.tree({**OWN, "gfx9/gfx960.yaml": "terms: {waves: $nothing}"})
        before = read_tree(tree)
        self.refuse(1, ["catalog", "promote", "gfx960", tree], "$nothing", "nothing was changed")
        self.assertEqual(read_tree(tree), before)


class Interrupted(WithTree):
    def promote(self, files, chip, fault, **env):
        shutil.rmtree(self.folder / "home", ignore_errors=True)
        tree = write_tree(self.folder / "home/tree", files)
        command = [BUILD / "tests/fail_steps", "catalog", "promote", chip, tree]
        env = {**os.environ, "RP_FAULT": fault, **env}
        return tree, subprocess.run(command, env=env, capture_output=True, encoding="utf-8")

    def spoil_steps(self, files, chip, how, most=1000, **env):
        tree, result = self.promote(files, chip, f"{how} 0", **env)
        old, new = {name: text.encode() for name, text in files.items()}, read_tree(tree)
        steps, outcomes = int(result.stderr.split()[-1]), set()
        for step in range(1, steps + 1, steps // most + 1):
            tree, result = self.promote(files, chip, f"{how} {step}", **env)
            if how == "kill" and not tree.exists():
                self.assertIn("RP_NO_EXCHANGE", env)
                self.catalog("hash", tree, "--hash-file", "aside.json")
            left = read_tree(tree)
            outcomes.add("new" if left == new else "old")
            if how == "kill":
                self.assertEqual(result.returncode, -9)
                self.assertIn(left, (old, new), step)
            else:
                self.assertIn(result.returncode, (0, 1), result.stderr)
                self.assertNotIn("Sanitizer", result.stderr)
                self.assertEqual(left, old if result.returncode else new, (step, result.stderr))
            if how == "fail" and result.returncode:
                self.assertEqual(os.listdir(tree.parent), ["tree"])
        return outcomes

    def test_a_kill_at_each_step_leaves_the_old_tree_or_the_new(self):
        self.assertEqual(self.spoil_steps(OWN, "gfx960", "kill"), {"old", "new"})
        self.assertEqual(self.spoil_steps(PANELS, "gfx950", "kill"), {"old", "new"})

    def test_a_failure_at_each_step_leaves_the_old_tree_or_succeeds(self):
        self.assertEqual(self.spoil_steps(OWN, "gfx960", "fail"), {"old", "new"})

    def test_where_folders_cannot_be_exchanged(self):
        for how in ("kill", "fail"):
            outcomes = self.spoil_steps(PANELS, "gfx950", how, RP_NO_EXCHANGE="1")
            self.assertEqual(outcomes, {"old", "new"})

    def test_one_file_is_replaced_even_if_its_folder_cannot_be(self):
        tree = self.tree(OWN)
        command = [BUILD / "tests/fail_steps", "catalog", "hash", tree]
        subprocess.run(command, env={**os.environ, "RP_FAULT": "fail 1"}, capture_output=True)
        self.assertIn("match", self.catalog("--ci", tree))

    def test_when_memory_runs_out(self):
        self.assertIn("old", self.spoil_steps(OWN, "gfx960", "memory", most=40))
        self.assertIn("old", self.spoil_steps(PANELS, "gfx950", "memory", most=20))

    def test_the_next_run_clears_up_and_finishes(self):
        tree, _ = self.promote(OWN, "gfx960", "kill 12")
        self.assertEqual(len(os.listdir(tree.parent)), 2)
        self.catalog("promote", "gfx960", tree)
        self.assertEqual(os.listdir(tree.parent), ["tree"])
        self.assertEqual(read_tree(tree), read_tree(self.promote(OWN, "gfx960", "kill 0")[0]))
