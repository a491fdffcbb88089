import assert from "node:assert/strict";
import { rowsOf, textOf } from "../src/api/report";
import { lengthOf, parseStretch } from "../src/canvas/stretch";
import {
  commandLine,
  corpus,
  goTo,
  inkAt,
  pixelsOf,
  selected,
  settled,
  showView,
  testPage,
} from "./support";

const POWER = corpus("nvidia/nsys-2025.3-power-iteration.sqlite");
const TIMESFORMER = corpus("operators/h100-timesformer.json.gz");

/** In the first lane of kernels, which lies under the critical path. */
const FIRST_LANE_Y = 68;

const spanOf = (text: string) => lengthOf(parseStretch(text) ?? { from: 0, to: Infinity });

testPage(
  "the timeline zooms from the whole run to one dispatch",
  () => [POWER],
  async (page) => {
    await showView(page, "Timeline");
    const strip = page.getByRole("group", { name: "Timeline" });
    const record = page.getByRole("complementary", { name: "Selected record" });
    assert.equal(await page.getByLabel("In view").innerText(), "1.81 s");
    assert(new Set(await pixelsOf(strip, FIRST_LANE_Y)).size > 3);

    await strip.hover({ position: { x: 700, y: FIRST_LANE_Y } });
    await page.mouse.wheel(0, -1600);
    const stretch = await selected(page, "time", (time) => spanOf(time) < 1e7);
    await settled(page);
    await page.keyboard.press("n");
    const dispatch = await selected(page, "dispatch");
    const sql = `SELECT family, duration_ns FROM dispatches WHERE id = ${dispatch}`;
    const [row] = rowsOf(commandLine("query", POWER, sql));
    await settled(page);
    const ranked = rowsOf(commandLine("analyze", POWER, "-b", "top_kernels"), "top_kernels");
    const label = ranked.find(({ kernel }) => kernel === row?.family)?.label;
    assert.equal(await record.locator("h3").innerText(), label);
    assert(spanOf(stretch) > 1e6);

    // An address that names only the dispatch puts it in the middle, where a click finds it.
    const address = new URL(`#view=timeline&dispatch=${dispatch}`, page.url()).href;
    await page.goto("about:blank");
    await page.goto(address);
    await selected(page, "time", (time) => spanOf(time) === 5 * Number(row?.duration_ns));
    await page.keyboard.press("Escape");
    await selected(page, "dispatch", (id) => !id);
    await settled(page);
    await strip.click({ position: { x: 760, y: FIRST_LANE_Y } });
    assert.equal(await selected(page, "dispatch"), dispatch);
    assert.equal(await selected(page, "kernel"), row?.family);
    await page.getByRole("button", { name: "First view" }).click();
    await page.getByLabel("In view").getByText("1.81 s").waitFor();
  },
);

testPage(
  "a search leads to a kernel, whose card leads to its call, operator and stack",
  () => [TIMESFORMER],
  async (page) => {
    const record = page.getByRole("complementary", { name: "Selected record" });
    const shows = (name: RegExp) => record.getByRole("heading", { name }).waitFor();
    const find = async (words: string) => {
      await page.keyboard.press("/");
      await page.keyboard.type(words);
      await page.keyboard.press("Enter");
    };
    const rowsFor = (sql: string) => rowsOf(commandLine("query", TIMESFORMER, sql));
    const [first, second] = rowsFor(
      "SELECT id AS number FROM dispatches WHERE kernel LIKE '%cunn_SoftMax%' ORDER BY start_ns",
    );
    await showView(page, "Timeline");
    await find("cunn softmax");
    assert.equal(await selected(page, "dispatch"), textOf(first?.number));
    await page.keyboard.press("n");
    await selected(page, "dispatch", (id) => id === textOf(second?.number));
    await settled(page);
    assert.match(
      await record.innerText(),
      /Call\s+cudaLaunchKernel[^]*Operator\s+aten::_softmax[^]*Shapes\s+\[8, 12, 3137, 3137\] BFloat16/,
    );
    await record.getByRole("button", { name: /^nn.Module: TimesformerSelfAttention/ }).click();
    await shows(/^nn.Module: TimesformerSelfAttention/);
    await record.getByRole("button", { name: /^softmax forward/ }).click();
    await shows(/^softmax forward/);
    await record.getByRole("button", { name: /^cudaLaunchKernel/ }).click();
    await shows(/^cudaLaunchKernel/);
    await find("ProfilerStep");
    await shows(/^ProfilerStep#6/);
    await find("cudaMemcpyAsync");
    await shows(/^cudaMemcpyAsync/);
  },
);

testPage(
  "merged kernels dim, W zooms on the selection, R goes back, and an idle stretch says so",
  () => [POWER],
  async (page) => {
    const strip = page.getByRole("group", { name: "Timeline" });
    const status = page.locator("main").getByRole("status").first();
    await showView(page, "Timeline");
    const [inView, ink] = [
      await page.getByLabel("In view").innerText(),
      await inkAt(strip, FIRST_LANE_Y),
    ];
    assert.equal(await status.innerText(), "");
    const rarest = "SELECT family FROM dispatches GROUP BY family ORDER BY count(*), family";
    await goTo(page, { kernel: textOf(rowsOf(commandLine("query", POWER, rarest))[0]?.family) });
    assert((await inkAt(strip, FIRST_LANE_Y)) < ink / 2);

    await page.keyboard.press("n");
    const around = parseStretch(await selected(page, "time"));
    assert(around);
    await settled(page);
    for (const key of "sssddddw") await page.keyboard.press(key);
    const zoomed = await selected(page, "time", (time) => spanOf(time) === 4 * lengthOf(around));
    const { from = 0, to = 0 } = parseStretch(zoomed) ?? {};
    assert(Math.abs(from + to - around.from - around.to) <= 2);
    await page.keyboard.press("r");
    await page.getByLabel("In view").getByText(inView).waitFor();

    await goTo(page, { time: "0-1000", kernel: "", dispatch: "" });
    assert.equal(await status.innerText(), "No kernel runs in this stretch.");
    await page.getByRole("link", { name: "Analyse this stretch" }).click();
    await page.getByText("No kernel ran in this window.").waitFor();
  },
);

testPage(
  "SQL pages and sorts all its rows, shows a missing value as missing, and says what is wrong",
  () => [POWER],
  async (page) => {
    const run = async (sql: string) => {
      await page.getByRole("textbox", { name: "SQL" }).fill(sql);
      await page.keyboard.press("Control+Enter");
      await settled(page);
    };
    const sql = "SELECT duration_ns, NULL AS none FROM dispatches";
    await showView(page, "SQL");
    await run(`${sql}; -- a comment`);
    await page.getByRole("button", { name: "Next" }).click();
    await settled(page);
    const wanted = rowsOf(commandLine("query", POWER, sql))[100];
    const cells = page.locator("tbody tr").first().locator("td");
    assert.equal(await cells.first().getAttribute("title"), textOf(wanted?.duration_ns));
    assert.equal(await cells.last().innerText(), "n/a");
    await page.getByRole("button", { name: "duration_ns" }).click();
    await settled(page);
    const [longest] = rowsOf(commandLine("query", POWER, `${sql} ORDER BY 1 DESC LIMIT 1`));
    assert.equal(await cells.first().getAttribute("title"), textOf(longest?.duration_ns));
    await run("SELECT * FROM nowhere");
    assert.match(await page.getByRole("alert").innerText(), /nowhere/);
    const tables = await page.getByLabel("Tables").getByRole("link").allInnerTexts();
    const known = /The tables are (.*);/.exec(await page.getByRole("alert").innerText())?.[1];
    assert.deepEqual(tables.sort(), known?.split(", ").sort());
  },
  1,
);
