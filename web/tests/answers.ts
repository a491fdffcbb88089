/** The views of a run's answers, and the links between them. */
import assert from "node:assert/strict";
import { rowsOf, textOf } from "../src/api/report";
import { parseStretch } from "../src/canvas/stretch";
import { spellTime } from "../src/spell";
import {
  assertColumn,
  click,
  commandLine,
  corpus,
  findRow,
  follow,
  goTo,
  inkAt,
  operatorOf,
  recordOf,
  selected,
  settled,
  showView,
  testPage,
  textIn,
  timesIn,
} from "./support";

const TIMESFORMER = corpus("operators/h100-timesformer.json.gz");
const RESNET = corpus("operators/mi300x-resnet-ddp.json.gz");
const LOADER = corpus("../pairs/runs/loader-workers");
const RANKS = corpus("operators/two-of-128-ranks");
const ATTENTION = corpus("thread-trace/gfx950-attention");
const PATH_Y = 38;

testPage(
  "one click leads from a finding about an operator to that operator",
  () => [TIMESFORMER],
  async (page) => {
    const report = commandLine("analyze", TIMESFORMER);
    const placeOf = (rule: string) => report.findings.findIndex((each) => each.rule === rule);
    await settled(page);
    assert.match(
      await textIn(page, ".finding .gain"),
      /^about [\d.]+ ms · \d+% \(\d+-\d+%\) of a step$/,
    );
    await follow(page, placeOf("attention"), /^The operator/);
    assert.match(await operatorOf(page).innerText(), /^aten::_softmax[^]*8x12x3137x3137/);
    await page.goBack();
    await follow(page, placeOf("slow_gemm"), /^The operator/);
    assert.match(await operatorOf(page).innerText(), /^aten::bmm[^]*M=3137 N=3137 K=64/);
    assert.equal(await page.locator(".plot .dot.picked").count(), 1);
    await operatorOf(page).getByText("On the timeline").click();
    await recordOf(page).getByText("[96, 64, 3137] BFloat16").waitFor();
    await recordOf(page).getByText("Show it in Operators").click();
    await operatorOf(page).getByText("M=3137 N=3137 K=64").waitFor();

    // Two kernels have this label, and only its number tells them apart.
    await showView(page, "Findings");
    await page.getByRole("link", { name: "softmax forward (bf16) #2" }).click();
    await settled(page);
    assert.equal(await textIn(page, ".kernel h2"), "softmax forward (bf16) #2");
    await goTo(page, { view: "operators", operator: "", dims: "" });
    assert.match(await operatorOf(page).innerText(), /^aten::_softmax[^]*8x12x3137x3137/);
  },
);

testPage(
  "a folder of cases shows each one's window, and opens any",
  () => [LOADER],
  async (page) => {
    await showView(page, "Cases");
    await assertColumn(page, "cases", "window", commandLine("analyze", LOADER));
    await click(page, "after");
    await selected(page, "capture", (path) => path.endsWith("after.json.gz"));
    await page.goBack();
    await click(page, "Compare with after");
    await page.getByText("Slower than the baseline").waitFor();
  },
);

testPage(
  "a finding of a thread trace leads to the instruction that it names",
  () => [ATTENTION],
  async (page) => {
    const { findings } = commandLine("analyze", ATTENTION);
    const place = findings.findIndex(({ cause }) => cause.includes('"'));
    await follow(page, place, /^In the code/);
    assert.equal(await textIn(page, ".toolbar code"), findings[place]?.cause.split('"')[1]);
  },
);

testPage(
  "the plan leads to its replay, which more edits change, and which is drawn under the recording",
  () => [TIMESFORMER],
  async (page) => {
    const plan = rowsOf(commandLine("analyze", TIMESFORMER), "plan");
    const fixes = plan.slice(0, 2).map(({ rule }) => textOf(rule));
    const inkOf = (name: string) => inkAt(page.getByRole("group", { name }), PATH_Y);
    const assertPredicts = async (...flags: string[]) => {
      const wanted = commandLine("whatif", TIMESFORMER, ...flags);
      const figure = (name: string) => Number(findRow(wanted, `whatif.${name}`).value);
      await settled(page);
      assert.equal(await textIn(page, ".verdict b"), spellTime(figure("step_predicted")));
      const drawn = (await inkOf("Predicted")) / (await inkOf("Recorded"));
      assert(Math.abs(drawn - figure("predicted") / figure("recorded")) < 0.03, `${drawn}`);
    };
    await settled(page);
    const aside = page.getByRole("complementary", { name: "Plan" });
    assert.deepEqual(
      await timesIn(aside),
      plan.map(({ time }) => time),
    );
    await aside.getByRole("link").nth(1).click();
    await assertPredicts("--fix", ...fixes);

    await page.getByRole("checkbox", { name: textOf(plan[0]?.title) }).uncheck();
    await page.getByLabel("Pattern").fill("gemm");
    await page.getByLabel("Factor", { exact: true }).fill("8");
    await click(page, "Add");
    await assertPredicts("--fix", ...fixes.slice(1), "--scale", "gemm=8");

    await page.getByLabel("Pattern").fill("no such kernel");
    await click(page, "Add");
    assert.match(await page.getByRole("alert").innerText(), /matches no kernel/);
    await page.goBack();
    await assertPredicts("--fix", ...fixes.slice(1), "--scale", "gemm=8");
  },
  1,
);

testPage(
  "a flame graph zooms and leads to the timeline, where the path and the gaps lead to records",
  () => [RESNET],
  async (page) => {
    const report = commandLine("analyze", RESNET);
    const graph = page.getByRole("figure", { name: "Flame graph" });
    await showView(page, "Flame graph");
    await page.getByLabel("Frames", { exact: true }).selectOption("modules");
    const model = graph.getByRole("button", { name: "ResNet_0" });
    await model.click();
    await settled(page);
    const wanted = rowsOf(report, "modules").find(({ module }) => module === "ResNet_0");
    assert.deepEqual(await timesIn(graph, "[aria-current]"), [wanted?.inclusive]);
    assert.equal(await model.evaluate((frame) => frame.style.width), "100%");
    await graph.getByText("Its longest launch").click();
    await recordOf(page).waitFor();

    await page.keyboard.press("r");
    await settled(page);
    await page.getByRole("group", { name: "Timeline" }).click({ position: { x: 1250, y: PATH_Y } });
    await recordOf(page).getByRole("heading", { name: /nccl/i }).waitFor();
    await page.locator("[data-table=gaps] tbody tr").first().click();
    const [gap] = rowsOf(report, "gaps");
    await recordOf(page)
      .getByRole("heading", { name: textOf(gap?.name) })
      .waitFor();
    assert.equal(parseStretch(await selected(page, "mark"))?.from, gap?.start);
  },
);

testPage(
  "a folder of ranks shows each one's time, and opens any",
  () => [RANKS],
  async (page) => {
    const ranks = rowsOf(commandLine("analyze", RANKS), "ranks.each").sort(
      (a, b) => Number(a.rank) - Number(b.rank),
    );
    await showView(page, "Ranks");
    assert.deepEqual(
      await timesIn(page.getByLabel("Each rank")),
      ranks.flatMap(({ compute, transfer, wait }) => [compute, transfer, wait]),
    );
    await click(page, "Rank 1, late");
    await selected(page, "capture", (path) => path.endsWith("rank-1.json.gz"));
  },
);
