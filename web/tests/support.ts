/** Runs `ridgepoint serve`, and a real Chromium on its page. */
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { after, test } from "node:test";
import { chromium, type Locator, type Page } from "playwright-core";
import { tablesOf } from "../src/api/report";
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

export function commandLine(...args: string[]): Report {
  const options = { encoding: "utf8", maxBuffer: 1 << 28, stdio: "pipe" } as const;
  return JSON.parse(execFileSync(PROGRAM, [...args, "--output-format", "json"], options)) as Report;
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

/** Waits until the page has every answer that it asked for. */
export async function settled(page: Page): Promise<void> {
  await page.waitForFunction(
    () => document.querySelector("main") && !document.querySelector("[aria-busy=true], progress"),
  );
}

export async function showView(page: Page, title: string): Promise<void> {
  await page.getByRole("navigation", { name: "Views" }).getByText(title, { exact: true }).click();
  await settled(page);
}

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

/** How many colours a row of a canvas's pixels has, right of its labels. */
export function coloursAt(strip: Locator, y: number): Promise<number> {
  return strip.locator("canvas").evaluate((canvas: HTMLCanvasElement, row) => {
    const pixels = canvas.getContext("2d")?.getImageData(200, row, canvas.width - 200, 1).data;
    return new Set(new Uint32Array(pixels?.buffer ?? new ArrayBuffer(0))).size;
  }, y);
}
