import assert from "node:assert/strict";
import { rowsOf, textOf } from "../src/api/report";
import { lengthOf, parseStretch } from "../src/canvas/stretch";
import {
  assertShows,
  cellOf,
  coloursAt,
  commandLine,
  corpus,
  findRow,
  selected,
  settled,
  showView,
  testPage,
} from "./support";

const POWER = corpus("nvidia/nsys-2025.3-power-iteration.sqlite");
const GAUSSIAN = corpus("nvidia/nsys-2022.4-gaussian.sqlite");

const FIRST_LANE_Y = 36;

const spanOf = (text: string) => lengthOf(parseStretch(text) ?? { from: 0, to: Infinity });

testPage(
  "the timeline zooms from the whole run to one dispatch",
  () => [POWER],
  async (page) => {
    await showView(page, "Timeline");
    const strip = page.getByRole("group", { name: "Timeline" });
    const record = page.getByRole("complementary", { name: "Selected record" });
    assert.equal(await page.getByLabel("In view").innerText(), "1.81 s");
    assert((await coloursAt(strip, FIRST_LANE_Y)) > 3);

    await strip.hover({ position: { x: 700, y: FIRST_LANE_Y } });
    await page.mouse.wheel(0, -1600);
    const stretch = await selected(page, "time", (time) => spanOf(time) < 1e7);
    await settled(page);
    await page.keyboard.press("n");
    const dispatch = await selected(page, "dispatch");
    const sql = `SELECT family, duration_ns FROM dispatches WHERE id = ${dispatch}`;
    const [row] = rowsOf(commandLine("query", POWER, sql));
    assert.equal(await record.locator("h3").innerText(), row?.family);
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
    await page.getByRole("button", { name: "Whole" }).click();
    await page.getByLabel("In view").getByText("1.81 s").waitFor();
  },
);

testPage(
  "two traces get the verdict of `compare`",
  () => [GAUSSIAN, POWER],
  async (page) => {
    await showView(page, "Compare");
    await page.getByLabel("Baseline").selectOption({ index: 1 });
    const verdict = findRow(commandLine("compare", POWER, GAUSSIAN), "verdicts.0");
    assert.equal(await cellOf(page, verdict.id, "verdict").innerText(), verdict.verdict);
    await assertShows(cellOf(page, verdict.id, "change_pct"), verdict.change_pct);
  },
);

testPage(
  "SQL pages its rows, shows a missing value as missing, and says what is wrong",
  () => [POWER],
  async (page) => {
    const run = async (sql: string) => {
      await page.getByRole("textbox", { name: "SQL" }).fill(sql);
      await page.keyboard.press("Control+Enter");
      await settled(page);
    };
    const sql = "SELECT duration_ns, NULL AS none FROM dispatches";
    await showView(page, "SQL");
    await run(sql);
    await page.getByRole("button", { name: "Next" }).click();
    await settled(page);
    const wanted = rowsOf(commandLine("query", POWER, sql))[100];
    const cells = page.locator("tbody tr").first().locator("td");
    assert.equal(await cells.first().getAttribute("title"), textOf(wanted?.duration_ns));
    assert.equal(await cells.last().innerText(), "n/a");
    await run("SELECT * FROM nowhere");
    assert.match(await page.getByRole("alert").innerText(), /nowhere/);
  },
  1,
);
