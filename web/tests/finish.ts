import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Page } from "playwright-core";
import {
  click,
  corpus,
  scratchFolder,
  settled,
  showView,
  tabsOf,
  testPage,
  textIn,
} from "./support";

const folder = scratchFolder();

function write(name: string, content: string | Buffer): string {
  const path = join(folder, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
  return path;
}

const hasFocus = (page: Page, selector: string) =>
  page.evaluate((wanted) => document.activeElement?.matches(wanted), selector);

testPage(
  "ten tabs have ten names, and the current one is in view",
  () => {
    const tiny = readFileSync(corpus("nvidia/nsys-2026.1-tiny.sqlite"));
    const names = [0, 1, 2, 3, 4].flatMap((n) => [
      `tabs/try${n}/out/report.sqlite`,
      `tabs/a_long_name_of_an_experiment_with_batch_${n}_and_then_some_more_words.sqlite`,
    ]);
    return names.map((name) => write(name, tiny));
  },
  async (page) => {
    await settled(page);
    assert.equal(new Set(await tabsOf(page)).size, 10);
    await page.keyboard.press("[");
    await settled(page);
    const isInView = await page
      .locator(".tab[aria-current] button")
      .first()
      .evaluate((tab) => {
        const { x, y, width, height } = tab.getBoundingClientRect();
        const isWhole = tab.scrollWidth <= tab.clientWidth;
        return isWhole && document.elementFromPoint(x + width - 2, y + height / 2) === tab;
      });
    assert(isInView);
    assert.match(await textIn(page, ".tab[aria-current]"), /_4_/);
  },
);

testPage(
  "a double click opens one folder, a folder is searched, and an unknown file gets one sentence",
  () => {
    for (const name of ["outer/inner/deep.txt", "outer/notes.txt", "outer/other.txt"])
      write(`browsed/${name}`, "text");
    return [join(folder, "browsed")];
  },
  async (page) => {
    await page.getByRole("button", { name: "outer" }).hover();
    await page.mouse.down();
    await page.mouse.up();
    await page.getByRole("button", { name: "inner" }).waitFor();
    await page.mouse.down({ clickCount: 2 });
    await page.mouse.up({ clickCount: 2 });
    await settled(page);
    assert.match(await textIn(page, ".path code"), /outer$/);
    await page.getByLabel("Search this folder").fill("NOTE");
    await settled(page);
    assert.deepEqual(await page.locator(".entries button").allInnerTexts(), ["notes.txt"]);
    await click(page, "notes.txt");
    assert.equal(
      await page.getByRole("alert").innerText(),
      "It is not a capture that Ridgepoint knows.",
    );
  },
);

testPage(
  "numbers have units, text has no backticks, and the focus follows the keys",
  () => [corpus("rocprof-compute/kernel/MI300X_A1"), corpus("operators/h100-qwen.json.gz")],
  async (page) => {
    await settled(page);
    await page.keyboard.press("4");
    await page.getByRole("heading", { name: "Ceilings" }).waitFor();
    assert(await hasFocus(page, ".sheet"));
    assert.match(await textIn(page, "main"), /AI HBM \(Instr\/B\)[^]*ridgepoint profile/);
    assert.doesNotMatch(await textIn(page, "main"), /`/);

    await page.keyboard.press("3");
    await page.getByLabel("Search metrics").waitFor();
    await page.keyboard.press("/");
    assert(await hasFocus(page, "input"));
    await page.keyboard.press("Escape");
    assert(await hasFocus(page, ".sheet"));
    await page.locator('tr[data-id="2.1.1"]').press("Enter");
    await page.getByRole("button", { name: "Close the explanation" }).press("Enter");
    await settled(page);
    assert(await hasFocus(page, 'tr[data-id="2.1.1"]'));

    await page.keyboard.press("]");
    await showView(page, "Report");
    assert.match(await textIn(page, "[data-table=idle] td[data-key=pct]"), /^[\d.]+%$/);
    assert.match(await textIn(page, "td[data-key=memory_bytes]"), /^[\d.]+ GB$/);
    assert.match(await textIn(page, "[data-table=breakdown]"), /of the trace\s+[\d.]+%\n/);
    await showView(page, "What if");
    await page.getByRole("checkbox").first().check();
    assert.doesNotMatch(await textIn(page, "[data-table=whatif_fixes] td"), /^[a-z_]+$/);
  },
);

testPage(
  "Code lists hot lines and files, and its panes can be resized",
  () => [corpus("thread-trace/gfx950-attention")],
  async (page) => {
    const places = page.getByRole("group", { name: "Hot places" });
    await showView(page, "Code");
    assert.match(await textIn(page, ".panes > .lines .heading"), /Latency\s+cycles/);
    await places.getByText("flash_attn_func.py:258").click();
    await places.locator("[aria-current]").getByText("flash_attn_func.py:258").waitFor();
    await click(page, "Hot files");
    assert.match(
      await places.locator("[aria-current]").innerText(),
      /^9\d\.\d\d%\s+flash_attn_func\.py/,
    );
    await page.getByRole("separator").hover();
    await page.mouse.down();
    await page.mouse.move(320, 300);
    await page.mouse.up();
    await settled(page);
    assert(Math.abs(((await places.boundingBox())?.width ?? 0) - 300) < 5);
  },
);
