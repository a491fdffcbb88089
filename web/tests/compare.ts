import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { rowsOf, textOf } from "../src/api/report";
import {
  assertColumn,
  assertShows,
  cellOf,
  commandLine,
  corpus,
  findRow,
  goTo,
  numbersIn,
  scratchFolder,
  settled,
  showView,
  testPage,
  testSamples,
  textIn,
  writeDemo,
} from "./support";

const CONTROL = corpus("operators/recommender-control.json.gz");
const TEST = corpus("operators/recommender-test.json.gz");
const MI300 = corpus("rocprof-compute/kernel/MI300X_A1");
const MI200 = corpus("rocprof-compute/vcopy/MI200");
const folder = scratchFolder();

async function compareWith(page: Page, label: string) {
  await showView(page, "Compare");
  await page.getByLabel("Baseline").selectOption({ label });
  await settled(page);
}

async function showPart(page: Page, name: string) {
  await page.getByRole("navigation", { name: "Sections" }).getByText(name).click();
  await settled(page);
}

testPage(
  "two traces get a verdict in words, all that moved, and the warnings of each by name",
  () => [TEST, CONTROL],
  async (page) => {
    await compareWith(page, "recommender-control.json.gz");
    const printed = commandLine("compare", CONTROL, TEST, "--threshold", "100");
    const change = Number(findRow(printed, "verdicts.0").change_pct);
    assert.equal(
      await textIn(page, ".verdict h3"),
      `Slower than the baseline +${change.toFixed(1)}%`,
    );
    const moved = findRow(printed, "moved.0");
    const [mean] = await numbersIn(page, "changed", "new_mean");
    assert.equal(mean, Number(moved.new) / Number(moved.new_count));
    const [, total] = /of (\d+) rows/.exec(await textIn(page, "[data-table=changed] footer")) ?? [];
    assert(Number(total) > 10 * rowsOf(printed, "moved").length);
    await assertColumn(page, "category_changes", "change", printed);
    const warnings = await page.locator(".warnings summary").allInnerTexts();
    assert.equal(warnings.length, 2);
    assert.match(warnings[0] ?? "", /^recommender-test.*rank 1 of 2/);
    assert.match(warnings[1] ?? "", /^recommender-control.*rank 3 of 8/);
    await page.getByLabel("Threshold").selectOption("25");
    await page.getByText("if it is over 25%").waitFor();
  },
);

testPage(
  "a copy equals its original under a shape and under a dispatch",
  () => {
    cpSync(writeDemo(join(folder, "demo")), join(folder, "copy"), { recursive: true });
    return [join(folder, "demo"), join(folder, "copy")];
  },
  async (page) => {
    const shapes = rowsOf(commandLine("analyze", join(folder, "demo")), "shapes");
    const shape = shapes.find((row) => shapes.some((o) => o !== row && o.metric === row.metric));
    await compareWith(page, "copy");
    await showPart(page, "System Speed-of-Light");
    const selections: Record<string, string>[] = [
      { kernel: textOf(shape?.metric), shape: textOf(shape?.index) },
      { kernel: "", shape: "", dispatch: "40" },
    ];
    for (const selection of selections) {
      await goTo(page, selection);
      assert.equal(await textIn(page, ".verdict h3"), "Unchanged 0.0%");
      const changes = await page.locator(".change").allInnerTexts();
      assert.deepEqual([...new Set(changes.filter(Boolean))], ["0.0%"]);
    }
  },
);

testPage(
  "metrics, System Info, rooflines and explanations have both workloads, by name",
  () => [MI300, MI200],
  async (page) => {
    await compareWith(page, "MI200");
    await showPart(page, "System Info");
    assert.match(await textIn(page, "thead"), /Baseline\s+This run/);
    assert.match(await textIn(page, 'tr[data-id="1.1.gpu_arch"]'), /gfx90a\s+gfx942\s+differs/);
    await showPart(page, "Roofline plots");
    for (const name of ["Baseline: MI200", "This run: MI300X_A1"])
      assert.equal(await page.getByRole("region", { name }).locator(".picture").count(), 1);

    await showPart(page, "System Speed-of-Light");
    const row = findRow(commandLine("analyze", "-p", MI200, "-p", MI300, "-b", "2"), "2.1.1");
    await assertShows(cellOf(page, row.id, "value"), row.value);
    await assertShows(cellOf(page, row.id, "run2.value"), row["run2.value"]);
    const change = await cellOf(page, row.id, "run2.value").locator("small").innerText();
    assert.equal(change.slice(1), `${Math.abs(Number(row["run2.value.change"])).toFixed(1)}%`);
    await cellOf(page, row.id, "value").click();
    await settled(page);
    for (const [name, key] of [
      ["Baseline: MI200", "value"],
      ["This run: MI300X_A1", "run2.value"],
    ] as const) {
      const value = page.getByRole("region", { name }).locator(".step header span").first();
      assert.equal(await value.getAttribute("title"), textOf(row[key]));
    }
  },
);

testPage(
  "what one trace did not record is no gain",
  () => [corpus("rocm/pytorch/mi210-gpu-only.json.gz"), corpus("rocm/pytorch/mi300x-bert.json.gz")],
  async (page) => {
    await compareWith(page, "mi300x-bert.json.gz");
    const row = page.locator("[data-table=changed] tr", { hasText: "aten::linear" });
    assert.match(await row.locator("[data-key=base]").innerText(), /^[\d.]+ ms$/);
    for (const key of ["new", "new_mean", "change"])
      assert.equal(await row.locator(`[data-key=${key}]`).innerText(), "n/a", key);
    assert.equal(await page.locator("[data-table=operator_changes]").count(), 0);
  },
);

testSamples(
  "two of Nsight Compute's reports tell which limit moved, and have their instructions by name",
  ["transposeNoBankConflicts", "transposeCoalesced"],
  async (page) => {
    await showView(page, "Compare");
    await page.getByRole("link", { name: "Compare with transposeCoalesced.ncu-rep" }).click();
    await page.getByText("Its limit moved from the L1 cache to device memory.").waitFor();
    await settled(page);
    assert.match(await textIn(page, '[data-table="moved.estimates"] tbody'), /LDS bank conflicts/);
    await showPart(page, "Instructions compared");
    assert.match(
      await textIn(page, '[data-table="code_changes.stalls"]'),
      /Change \(points\)\s+MIO throttle\s+53.00%\s+2.87%\s+−50.14\n/,
    );
    await page.getByRole("link", { name: "Instructions", exact: true }).click();
    const samplesOf = (name: RegExp) =>
      page.getByRole("region", { name }).locator("td[data-key=value]").first().innerText();
    assert.equal(await samplesOf(/^Baseline: transposeCoalesced/), "81,376");
    assert.equal(await samplesOf(/^This run: transposeNoBankConflicts/), "56,718");
  },
);
