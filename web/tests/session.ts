import assert from "node:assert/strict";
import { cpSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import type { Page } from "playwright-core";
import type { Session } from "../src/api/types";
import { corpus, scratchFolder, selected, showView, testPage } from "./support";

const folder = scratchFolder();
cpSync(corpus("nvidia/nsys-2026.1-tiny.sqlite"), join(folder, "runs/tiny.sqlite"));

const TINY = join(folder, "runs/tiny.sqlite");
for (const name of ["a_shader_engine_4_2.att", "k_code_object_id_7.out"])
  writeFileSync(join(folder, name), "x");

const tabsOf = (page: Page) => page.locator(".tab [title]:first-child").allInnerTexts();

/** Changes what the server says of its captures, on the way to the page. */
function amendSession(page: Page, change: (session: Session) => Partial<Session>) {
  return page.route("**/api/captures", async (route) => {
    const session = (await (await route.fetch()).json()) as Session;
    await route.fulfill({ json: { ...session, ...change(session) } });
  });
}

/** Clicks a button, and answers in the server's place the request that it makes of a route. */
async function intercept(page: Page, name: string, button: string | RegExp, headers = {}) {
  await page.route(`**/api/${name}?*`, (route) => route.fulfill({ json: {}, headers }));
  const sent = page.waitForRequest(`**/api/${name}?*`);
  await page.getByRole("button", { name: button, exact: true }).click();
  const request = await sent;
  return { query: [...new URL(request.url()).searchParams], body: request.postData() ?? "" };
}

testPage(
  "a capture is found by browsing, and its opening can be cancelled",
  () => [folder],
  async (page) => {
    // A small file opens at once, so the page is told that it is still under way.
    await amendSession(page, ({ captures }) => ({
      captures: captures.map((each) => ({ ...each, state: "opening", progress: 0.25 })),
    }));
    await page.getByRole("button", { name: "runs", exact: true }).click();
    await page.getByRole("button", { name: "Open tiny.sqlite" }).click();
    assert.equal(await page.getByRole("progressbar").getAttribute("value"), "0.25");
    assert.deepEqual(await tabsOf(page), ["tiny.sqlite"]);
    await page.getByRole("button", { name: "Cancel" }).click();
    await page.getByRole("heading", { name: "Open a capture" }).waitFor();
    assert.deepEqual(await tabsOf(page), []);
  },
);

testPage(
  "the dialogs and the chooser send what the server's routes take",
  () => [TINY, folder],
  async (page) => {
    await showView(page, "SQL");
    await page.getByRole("button", { name: "Export" }).click();
    const download = page.waitForEvent("download");
    const exported = await intercept(page, "export", /^An archive/, {
      "Content-Disposition": 'attachment; filename="tiny.zip"',
    });
    assert.deepEqual(Object.fromEntries(exported.query), { id: "1", to: "capture" });
    assert.equal((await download).suggestedFilename(), "tiny.zip");

    await page.getByRole("button", { name: "Save project" }).click();
    await page.getByRole("button", { name: basename(folder) }).click();
    const project = await intercept(page, "project", "Save");
    const path = join(folder, "saved.rocprof-project");
    assert.deepEqual(Object.fromEntries(project.query), { path, id: "1" });
    await page.getByRole("status").waitFor();
    await amendSession(page, () => ({ project: { path, view: project.body } }));
    await page.goto(new URL(".", page.url()).href);
    assert.deepEqual([await selected(page, "view"), await selected(page, "capture")], ["sql", "1"]);

    const choices = { runs: ["5", "6"], methods: [] };
    await amendSession(page, ({ captures }) => ({
      captures: captures.map((each) => ({ ...each, state: "failed", choices })),
    }));
    await page.reload();
    await page.getByRole("button", { name: "Open a capture or a project" }).click();
    await page.getByRole("button", { name: basename(folder) }).click();
    await page.getByRole("button", { name: "Set up raw traces" }).click();
    await page.route("**/api/open?*", (route) => route.fulfill({ json: { id: 1 } }));
    assert.deepEqual(JSON.parse((await intercept(page, "att-setup", "Save and open")).body), {
      version: 1,
      run: 2,
      traces: [{ path: "a_shader_engine_4_2.att", shaderEngine: 4 }],
      codeObjects: [{ path: "k_code_object_id_7.out", id: "7" }],
    });
    await page.getByRole("dialog").waitFor({ state: "detached" });
    assert.deepEqual(Object.fromEntries((await intercept(page, "open", "6")).query), {
      path: TINY,
      run: "6",
    });
    await page.getByRole("heading", { name: "Open a capture" }).waitFor();
  },
);
