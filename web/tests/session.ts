import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "playwright-core";
import type { Session } from "../src/api/types";
import { corpus, scratchFolder, testPage } from "./support";

const folder = scratchFolder();
cpSync(corpus("nvidia/nsys-2026.1-tiny.sqlite"), join(folder, "runs/tiny.sqlite"));

const tabsOf = (page: Page) => page.locator(".tab [title]:first-child").allInnerTexts();

testPage(
  "a capture is found by browsing, and its opening can be cancelled",
  () => [folder],
  async (page) => {
    // A small file opens at once, so the page is told that it is still under way.
    await page.route("**/api/captures", async (route) => {
      const session = (await (await route.fetch()).json()) as Session;
      const captures = session.captures.map((each) => ({
        ...each,
        state: "opening",
        progress: 0.25,
      }));
      await route.fulfill({ json: { ...session, captures } });
    });
    await page.getByRole("button", { name: "runs", exact: true }).click();
    await page.getByRole("button", { name: "Open tiny.sqlite" }).click();
    assert.equal(await page.getByRole("progressbar").getAttribute("value"), "0.25");
    assert.deepEqual(await tabsOf(page), ["tiny.sqlite"]);
    await page.getByRole("button", { name: "Cancel" }).click();
    await page.getByRole("heading", { name: "Open a capture" }).waitFor();
    assert.deepEqual(await tabsOf(page), []);
  },
);
