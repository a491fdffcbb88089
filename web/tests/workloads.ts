import assert from "node:assert/strict";
import { join } from "node:path";
import { rowsOf, textOf } from "../src/api/report";
import {
  assertShows,
  cellOf,
  commandLine,
  corpus,
  findRow,
  python,
  scratchFolder,
  selected,
  settled,
  showView,
  testPage,
} from "./support";

const MI300 = corpus("rocprof-compute/kernel/MI300X_A1");
const MI200 = corpus("rocprof-compute/vcopy/MI200");

testPage(
  "a finding leads to its kernel, its metric and that one's explanation",
  () => [MI200],
  async (page) => {
    const [finding] = commandLine("analyze", MI200).findings;
    const evidence = finding?.evidence.find(({ explain }) => explain);
    assert(finding && evidence?.id);
    await page.locator(".finding .where a").first().click();
    const kernel = page.getByRole("region", { name: "Selected kernel" });
    assert.equal(await kernel.locator("h2").innerText(), finding.label);
    assert.equal(await kernel.locator(".recorded").innerText(), finding.subject);

    await kernel.getByRole("link", { name: evidence.name }).first().click();
    await settled(page);
    const metric = findRow(commandLine("analyze", MI200, "--shape", "0"), evidence.id);
    const key = "avg" in metric ? "avg" : "value";
    assert.equal(await page.locator("tr[aria-current]").getAttribute("data-id"), evidence.id);
    await assertShows(cellOf(page, evidence.id, key), metric[key]);

    const explained = commandLine("explain", evidence.key, "-p", MI200, "--shape", "0");
    const parts = [
      ...rowsOf(explained, `explain.${evidence.id}.cells`).map((row) => row.formula),
      ...rowsOf(explained, `explain.${evidence.id}.inputs`).map((row) => row.metric),
    ];
    assert(parts.length > 1);
    await page.reload(); // The address alone brings it all back.
    await settled(page);
    const text = await page.getByRole("complementary", { name: "Explanation" }).innerText();
    for (const part of parts) assert(text.includes(textOf(part)), textOf(part));
    await page.goBack();
    await kernel.waitFor();
  },
);

testPage(
  "pictures and keys select",
  () => [MI300],
  async (page) => {
    await showView(page, "Roofline");
    await page.locator(".picture g[data-item] rect").first().click();
    assert.match(await selected(page, "kernel"), /^vecCopy/);
    await showView(page, "Memory");
    await page.locator('[data-key="chart.l2_hit"] text').first().click();
    await page.getByRole("heading", { name: /^3\.1\.\d+ L2 Hit/ }).waitFor();
    await settled(page);
    const number = await page.locator(".picture .picked").first().boundingBox();
    assert(number && number.y > 0, "the chart stays in view");

    await page.keyboard.press("3");
    await page.getByLabel("Search metrics").waitFor();
    await page.keyboard.press("/");
    await page.keyboard.type("sol.valu");
    await settled(page);
    await page.locator("tr[tabindex='0']").first().focus();
    await page.keyboard.press("ArrowDown");
    await page.keyboard.press("Enter");
    assert.equal(await selected(page, "metric"), "sol.valu_iops");
    await page.keyboard.press("t");
    assert.equal(await page.locator("html").getAttribute("data-theme"), "dark");
  },
);

const WRITE_HOSTILE = `
import json, pathlib, sys
from faults import KERNEL_FAULTS, healthy_kernel
from test_outputs import HOSTILE
from workloads import write_workload
rows = [healthy_kernel(i, name, **KERNEL_FAULTS["lds_conflicts"][0]) for i, name in enumerate(HOSTILE)]
write_workload(pathlib.Path(sys.argv[1]), pmc_perf=rows)
print(json.dumps(HOSTILE))`;

const hostile = join(scratchFolder(), "<img src=x>");
const names = JSON.parse(python(WRITE_HOSTILE, hostile)) as string[];

testPage(
  "hostile names stay text, and can be sorted, searched and selected",
  () => [hostile],
  async (page) => {
    for (const view of ["Findings", "Roofline", "SQL", "Kernels"]) {
      await showView(page, view);
      assert.match(
        await page.locator("main").innerText(),
        /<\/script><img src=x onerror=alert/,
        view,
      );
      assert.equal(await page.locator("body :is(img, script, [onerror])").count(), 0, view);
    }
    const labels = page.locator('[data-table="0.1"] td[data-key="label"]');
    const labelsAfterSorting = async () => {
      await page.getByRole("button", { name: /^Kernel/ }).click();
      return labels.allInnerTexts();
    };
    assert.deepEqual((await labelsAfterSorting()).reverse(), await labelsAfterSorting());
    await page.getByLabel("Search kernels").fill("CMD");
    assert.deepEqual(await labels.allInnerTexts(), ["=cmd()"]);

    await showView(page, "Panels");
    for (const name of names) {
      await page.getByLabel("Kernel", { exact: true }).selectOption(name);
      assert.equal(await selected(page, "kernel"), name);
      await settled(page);
      assert.equal(await page.getByRole("alert").count(), 0, name);
    }
  },
);
