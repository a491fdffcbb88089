/** From the first finding, and from any evidence, to the place that proves it. */
import assert from "node:assert/strict";
import type { Page } from "playwright-core";
import { rowsOf } from "../src/api/report";
import { parseStretch } from "../src/canvas/stretch";
import {
  assertColumn,
  click,
  commandLine,
  corpus,
  follow,
  goTo,
  operatorOf,
  recordOf,
  selected,
  settled,
  showView,
  tabsOf,
  testPage,
  testSamples,
  textIn,
} from "./support";

const TIMESFORMER = corpus("operators/h100-timesformer.json.gz");
const LOADER = corpus("../pairs/runs/loader-workers");
const TRANSPOSE = corpus("../pairs/kernels/nv-transpose-pad");

/** Counts the clicks and the keys that the page gets from now on. */
async function countActions(page: Page): Promise<() => Promise<number>> {
  await settled(page);
  const tally = await page.evaluateHandle(() => {
    const own = { count: 0 };
    for (const type of ["click", "keydown"]) addEventListener(type, () => own.count++, true);
    return own;
  });
  return () => tally.evaluate(({ count }) => count);
}

const headingOf = (page: Page) => recordOf(page).locator("header").innerText();
const groupOf = (page: Page, name: string) => recordOf(page).getByRole("group", { name });
const namesIn = (page: Page, group: string) => groupOf(page, group).locator("code").allInnerTexts();

async function jump(page: Page, group: string, name: RegExp) {
  await groupOf(page, group).getByRole("button", { name }).click();
  await settled(page);
}

async function followEvidence(page: Page, name: string) {
  await page.locator(".finding").first().locator(".evidence").getByText(name).click();
  await settled(page);
}

testPage(
  "from a trace's first finding, two clicks reach the operator and three its row",
  () => [TIMESFORMER],
  async (page) => {
    const report = commandLine("analyze", TIMESFORMER);
    const [gap] = rowsOf(report, "gaps");
    const clicks = await countActions(page);
    assert.equal(report.findings[0]?.rule, "starvation");
    await follow(page, 0, /^The gap/);
    assert.match(
      await headingOf(page),
      /^GPU 0 is idle for 21[78]\.\d\d ms, with the host in\spreprocess /,
    );
    const mark = parseStretch(await selected(page, "mark"));
    assert(mark && mark.from >= Number(gap?.start) && mark.to > 0.9 * Number(gap?.time));
    assert.deepEqual(await namesIn(page, "Awaited"), ["aten::copy_", "copy, host to device"]);
    assert.deepEqual(await namesIn(page, "Operators in it"), ["aten::to", "aten::lift_fresh"]);

    await jump(page, "Awaited", /^aten::copy_/);
    assert.match(await headingOf(page), /^operator\saten::copy_$/);
    assert.match(await recordOf(page).innerText(), /Shapes\s+\[1, 128, 3, 224, 224\] BFloat16/);
    assert.equal(await clicks(), 2);

    await recordOf(page).getByText("Show it in Operators").click();
    await settled(page);
    assert.match(await operatorOf(page).innerText(), /^aten::copy_[^]*1x128x3x224x224/);
    assert.match(await textIn(page, "tr[aria-current]"), /^copy_\s+1x128x3x224x224/);
    assert.equal(await clicks(), 3);
    await operatorOf(page).getByText("On the timeline").click();
    await recordOf(page).getByRole("heading", { name: "aten::copy_" }).waitFor();

    // The function's own card has no mark, and ends before the host converts the batch.
    await goTo(page, { slice: String(gap?.slice_id) });
    assert.match(await recordOf(page).innerText(), /Longest gap\s+178.20 ms, on GPU 0/);
    assert.equal((await namesIn(page, "Awaited"))[0], "aten::copy_");
  },
);

testPage(
  "from a folder's first finding, one click reaches the loader and two an operator in it",
  () => [LOADER],
  async (page) => {
    const clicks = await countActions(page);
    await follow(page, 0, /^The gap/);
    await recordOf(page)
      .getByRole("heading", { name: /DataLoaderIter.__next__$/ })
      .waitFor();
    assert.equal(await clicks(), 1);
    assert.deepEqual(await tabsOf(page), ["loader-workers", "before.json.gz"]);
    await jump(page, "Operators in it", /^aten::div 32 calls/);
    assert.match(await recordOf(page).innerText(), /aten::div[^]*Shapes\s+\[3, 224, 224\]/);
    assert.equal(await recordOf(page).getByText("Show it in Operators").count(), 0); // It ran on the CPU.
    assert.equal(await clicks(), 2);
  },
);

testSamples(
  "from Nsight Compute's first finding, one click reaches the source line",
  ["addConstDouble3"],
  async (page) => {
    const clicks = await countActions(page);
    await follow(page, 0, /^In the code/);
    const current = (await page.locator(".lines [aria-current]").allInnerTexts()).join("\n");
    assert.match(current, /55\s+double3 a = d_in\[index\];[^]*LDG.E.64 R4, \[R2.64\]/);
    assert.match(await textIn(page, ".toolbar"), /takes 3 times the sectors that it needs/);
    assert.equal(await clicks(), 1);

    await showView(page, "Findings");
    await followEvidence(page, "Coalescing");
    assert.match(
      await textIn(page, ".drawer"),
      /33.33%[^]*1,572,864\s+memory_l2_theoretical_sectors_global_ideal[^]*4,718,592/,
    );
    await showView(page, "Roofline");
    const levels = await page.getByLabel("Levels").locator("option").allInnerTexts();
    assert.deepEqual(levels, ["all", "DRAM", "L2", "L1"]);
  },
);

testPage(
  "a gap that no record covers names the operator that the GPU waits for",
  () => [corpus("operators/two-of-128-ranks")],
  async (page) => {
    await follow(page, 0, /^The gap/);
    assert.match(await headingOf(page), /^GPU 0 is idle for 20.\d\d ms, near/);
    await jump(page, "Awaited", /^aten::copy_/);
    assert.match(await headingOf(page), /^operator\saten::copy_$/);
  },
);

testPage(
  "in a folder, evidence opens its case at the table or at the measure",
  () => [LOADER, TRANSPOSE],
  async (page) => {
    await settled(page);
    await followEvidence(page, "Loading");
    await page.locator(".focused [data-table=gaps]").waitFor();
    await assertColumn(page, "gaps", "time", commandLine("analyze", `${LOADER}/before.json.gz`));

    await click(page, "nv-transpose-pad");
    await settled(page);
    assert.match(await textIn(page, ".finding .where"), /^before: transposeCoalesced$/);
    const [first] = commandLine("analyze", `${TRANSPOSE}/before.csv.gz`).findings;
    const measure = first?.evidence.find(({ id }) => id === "counters");
    await followEvidence(page, measure?.name ?? "");
    const value = page.locator(".drawer .step header span").first();
    assert.equal(Number(await value.getAttribute("title")), measure?.value);
    assert.equal(await selected(page, "kernel"), first?.subject);
    assert.match(await selected(page, "capture"), /before.csv.gz$/);

    // The folder's other views would be of its first case alone, so it has none.
    await click(page, "nv-transpose-pad");
    await showView(page, "Cases");
    const views = page.getByRole("navigation", { name: "Views" }).getByRole("link");
    assert.deepEqual(await views.allInnerTexts(), ["Findings", "Cases", "About"]);
    await click(page, "Compare with after");
    await page.getByText("Slower than the baseline").waitFor();
  },
);
