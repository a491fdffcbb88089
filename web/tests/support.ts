/** Runs `ridgepoint serve`, and a real Chromium on its page. */
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { after, test } from "node:test";
import { chromium, type Locator, type Page } from "playwright-core";
import { rowsOf, tablesOf } from "../src/api/report";
import type { Report, Row } from "../src/api/types";

const { RP_BUILD = "", RP_SOURCE = "", RP_CHROMIUM, PATH = "" } = process.env;
const PROGRAM = join(RP_BUILD, "ridgepoint");
const CORPUS = join(RP_SOURCE, "../shared/corpus");
const PATIENCE_MS = 30_000;

const executablePath =
  RP_CHROMIUM ??
  ["chromium", "chromium-browser", "google-chrome"]
    .flatMap((name) => PATH.split(delimiter).map((folder) => join(folder, name)))
    .find(existsSync);

const lack = !executablePath
  ? "Chromium is not on PATH, and RP_CHROMIUM is not set"
  : !existsSync(CORPUS) && "../shared is not there";
if (lack) {
  console.log(`test_page ... skipped '${lack}'`);
  process.exit(0);
}

export const corpus = (path: string): string => realpathSync(join(CORPUS, path));

export function scratchFolder(): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "ridgepoint-test-")));
  process.on("exit", () => rmSync(folder, { recursive: true }));
  return folder;
}

/** Uses the helpers of the command line's tests, which write captures. */
export function python(script: string, ...args: string[]): string {
  const options = { cwd: join(RP_SOURCE, "tests/cli"), encoding: "utf8" } as const;
  return execFileSync("python3", ["-B", "-c", script, ...args], options);
}

const NCU_SAMPLES = python("from ncu_reports import SAMPLES\nprint(*SAMPLES, sep='\\n')").split(
  "\n",
);

export function commandLine(...args: string[]): Report {
  const options = { encoding: "utf8", maxBuffer: 1 << 28, stdio: "pipe" } as const;
  return JSON.parse(execFileSync(PROGRAM, [...args, "--output-format", "json"], options)) as Report;
}

export function run(...args: string[]): void {
  execFileSync(PROGRAM, args, { stdio: "pipe" });
}

/** The synthetic workload of `make demo`, whose kernels have several launch shapes. */
export function writeDemo(folder: string, ...flags: string[]): string {
  execFileSync(`${PROGRAM}-generate`, [folder, ...flags], { stdio: "pipe" });
  return folder;
}

export function findRow(report: Report, id: string): Row {
  const row = tablesOf(report)
    .flatMap(({ rows }) => rows)
    .find((each) => each.id === id);
  assert(row, `no row ${id}`);
  return row;
}

/** All tests share one page, since starting its process takes longer than most of them do. */
async function launch(): Promise<Page> {
  const browser = await chromium.launch({
    executablePath,
    args: ["--disable-gpu", "--disable-quic"],
  });
  return browser.newPage({ viewport: { width: 1366, height: 768 } });
}

/** Where each server is started. */
export const START_FOLDER = scratchFolder();

let shared: Promise<Page> | undefined;
after(async () => (await shared)?.context().browser()?.close());

/** Fails if the page logs an error, or asks anything of another origin. `refusals` are those that it provokes. */
export function testPage(
  name: string,
  args: () => string[],
  body: (page: Page) => Promise<void>,
  refusals = 0,
): void {
  void test(name, async (context) => {
    const server = spawn(PROGRAM, ["serve", ...args(), "--port", "0"], {
      stdio: ["ignore", "pipe", "inherit"],
      cwd: START_FOLDER,
    });
    context.after(() => server.kill());
    const [greeting] = (await once(server.stdout, "data", {
      signal: AbortSignal.timeout(PATIENCE_MS),
    })) as [Buffer];
    const url = /http:\/\/127\S+/.exec(greeting.toString())?.[0];
    assert(url, greeting.toString());
    const page = await (shared ??= launch());
    const faults: string[] = [];
    page.setDefaultTimeout(PATIENCE_MS);
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    page.on("pageerror", (error) => faults.push(error.message));
    page.on(
      "request",
      (request) =>
        request
          .url()
          .replace(/^blob:/, "")
          .startsWith(new URL(url).origin) || faults.push(request.url()),
    );
    try {
      await page.goto(url);
      await body(page);
    } finally {
      await page.goto("about:blank");
      await page.unrouteAll({ behavior: "ignoreErrors" });
      page.removeAllListeners();
    }
    const refusal = "Failed to load resource: the server responded with a status of 4";
    assert.deepEqual(
      faults.map((fault) => (fault.startsWith(refusal) ? refusal : fault)),
      Array(refusals).fill(refusal),
    );
  });
}

/** The same for reports among Nsight Compute's samples, which are named without their ending. */
export function testSamples(
  name: string,
  samples: string[],
  body: (page: Page, ...paths: string[]) => Promise<void>,
): void {
  const paths = samples.flatMap(
    (sample) => NCU_SAMPLES.find((path) => path.endsWith(`/${sample}.ncu-rep`)) ?? [],
  );
  if (paths.length < samples.length) void test(name, { skip: "Nsight Compute is not installed" });
  else
    testPage(
      name,
      () => paths,
      (page) => body(page, ...paths),
    );
}

/** Waits until the page has every answer that it asked for. */
export async function settled(page: Page): Promise<void> {
  // An answer can lead to another request, which starts a frame later.
  await page.waitForFunction(async () => {
    for (let calm = 0; calm < 2;) {
      await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
      const isBusy = document.querySelector("[aria-busy=true], progress");
      calm = document.querySelector("main") && !isBusy ? calm + 1 : 0;
    }
    return true;
  });
}

export async function showView(page: Page, title: string): Promise<void> {
  await page.getByRole("navigation", { name: "Views" }).getByText(title, { exact: true }).click();
  await settled(page);
}

export async function click(page: Page, name: string | RegExp): Promise<void> {
  await page.getByRole("button", { name, exact: true }).click();
}

/** One click, on a link of the finding at `place`. */
export async function follow(page: Page, place: number, link: RegExp): Promise<void> {
  await settled(page);
  await page.locator(".finding").nth(place).locator(".proof > *").filter({ hasText: link }).click();
  await settled(page);
}

export const recordOf = (page: Page): Locator =>
  page.getByRole("complementary", { name: "Selected record" });

export const operatorOf = (page: Page): Locator =>
  page.getByRole("complementary", { name: "Selected operator" });

export async function showTab(page: Page, place: number): Promise<void> {
  await page.locator(".tab button:first-child").nth(place).click();
  await settled(page);
}

export const tabsOf = (page: Page): Promise<string[]> =>
  page.locator(".tab button:first-child").allInnerTexts();

/** Changes part of the address, as its reader might. */
export async function goTo(page: Page, change: Record<string, string>): Promise<void> {
  await selected(page, "capture");
  const url = new URL(page.url());
  const pairs = { ...Object.fromEntries(new URLSearchParams(url.hash.slice(1))), ...change };
  await page.goto(new URL(`#${new URLSearchParams(pairs).toString()}`, url).href);
  await settled(page);
}

export const textIn = (page: Page, selector: string): Promise<string> =>
  page.locator(selector).first().innerText();

/** The exact numbers of a column that shows. */
export const numbersIn = (page: Page, table: string, key: string): Promise<number[]> =>
  page
    .locator(`[data-table="${table}"] td[data-key="${key}"]`)
    .evaluateAll((cells) => cells.map((cell) => Number((cell as HTMLElement).title || NaN)));

/** A column shows the first values of the command line's. */
export async function assertColumn(page: Page, id: string, key: string, wanted: Report, from = id) {
  const shown = await numbersIn(page, id, key);
  assert(shown.length, `${id} shows no ${key}`);
  const values = rowsOf(wanted, from).map((row) => Number(row[key] ?? NaN));
  assert.deepEqual(shown, values.slice(0, shown.length), `${id}: ${key}`);
}

/** The exact times that a chart or a list holds. */
export const timesIn = (within: Locator, selector = "[data-ns]"): Promise<number[]> =>
  within
    .locator(selector)
    .evaluateAll((all) => all.map((each) => Number((each as HTMLElement).dataset.ns)));

export const pixelsOf = (strip: Locator, y: number): Promise<number[]> =>
  strip.locator("canvas").evaluate((canvas: HTMLCanvasElement, row) => {
    const pixels = canvas.getContext("2d")?.getImageData(200, row, canvas.width - 200, 1).data;
    return [...new Uint32Array(pixels?.buffer ?? new ArrayBuffer(0))];
  }, y);

/** How much is drawn along a row of a canvas, right of its labels: the sum of its opacities. */
export const inkAt = async (strip: Locator, y: number): Promise<number> =>
  (await pixelsOf(strip, y)).reduce((sum, pixel) => sum + (pixel >>> 24) / 255, 0);

/** The address follows a zoom after a moment, so this waits for a value that passes. */
export async function selected(
  page: Page,
  key: string,
  passes: (value: string) => boolean = Boolean,
): Promise<string> {
  const read = (url: URL) => new URLSearchParams(url.hash.slice(1)).get(key) ?? "";
  await page.waitForURL((url) => passes(read(url)));
  return read(new URL(page.url()));
}

export const cellOf = (page: Page, row: string, key: string): Locator =>
  page.locator(`tr[data-id="${row}"] td[data-key="${key}"]`);

/** The cell shows the value to two decimals, and has all of it as its tooltip. */
export async function assertShows(cell: Locator, value: unknown): Promise<void> {
  assert(typeof value === "number");
  assert.equal(Number(await cell.getAttribute("title")), value);
  const shown = Number((await cell.locator("span").innerText()).replaceAll(",", ""));
  assert(Math.abs(shown - value) <= 0.005, `${shown} is not ${value}`);
}
