import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Browser, BrowserContextOptions } from "playwright-core";
import { type PreviewServer, preview } from "vite";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { chromiumPath, launchBrowser } from "./browser.ts";
import { PlaygroundPage } from "./playground-page.ts";

const PHONE = { viewport: { width: 390, height: 720 }, hasTouch: true, isMobile: true };
const LEVEL = `# A ring.
map = '''
#######
#S...E#
#.###.#
#.....#
#######
''' # Two ways round.
`;

describe.skipIf(!chromiumPath)("playground", () => {
  let browser: Browser;
  let server: PreviewServer;

  beforeAll(async () => {
    server = await preview({ root: join(import.meta.dirname, "../playground"), preview: { port: 0 } });
    browser = await launchBrowser();
  });
  afterAll(() => Promise.all([browser.close(), server.close()]));

  /** Opens the page. The test fails on a script error, or on a request to another origin. */
  async function openPage(options: BrowserContextOptions = {}, url = server.resolvedUrls?.local[0] ?? "") {
    const [page, problems] = [await browser.newPage(options), [] as unknown[]];
    page.on("pageerror", (error) => problems.push(error));
    page.on(
      "request",
      (request) => new URL(request.url()).origin === new URL(url).origin || problems.push(request.url()),
    );
    onTestFinished(async () => {
      await page.close();
      expect(problems).toEqual([]);
    });
    await page.goto(url);
    const playground = new PlaygroundPage(page);
    await playground.waitForTitle(/\w/);
    return { page, playground };
  }

  async function openLevel(options: BrowserContextOptions = {}) {
    const { page, playground } = await openPage(options);
    await playground.openFiles({ "ring.toml": LEVEL });
    await playground.waitForTitle(/tick 4$/);
    return { page, playground };
  }

  test("every example is drawn, the two puzzles first", async () => {
    const { page, playground } = await openPage();
    const options = page.locator("#examples option:not([hidden])");
    for (const [index, label] of (await options.allTextContents()).entries()) {
      await page.evaluate(() => document.getElementById("player")?.removeAttribute("data-status"));
      await page.selectOption("#examples", { label });
      await expect
        .poll(() => page.getAttribute("#player", "data-status"), { message: label })
        .toMatch(/found|unsolved/);
      await playground.waitForTitle(["tick 18", "30 segments"][index] ?? "");
    }
  });

  test("a stroke changes the text and the route, and is one undo step", async () => {
    const { page, playground } = await openLevel();
    await playground.selectTool("Wall");
    await playground.drag([2, 1], [4, 1]);
    await playground.waitForTitle(/tick 8$/);
    expect(await playground.getText()).toBe(LEVEL.replace("S...E", "S###E"));
    await playground.selectTool("Terrain");
    await playground.drag([3, 3]);
    await playground.waitForTitle(/tick 12$/);
    await page.click("#undo");
    await page.keyboard.press("Control+z");
    await playground.waitForTitle(/tick 4$/);
    expect(await playground.getText()).toBe(LEVEL);
    await page.click("#redo");
    await playground.waitForTitle(/tick 8$/);
  });

  test("endpoints, patrols, gates and keys are edited on the map", async () => {
    const { page, playground } = await openLevel();
    await playground.drag([5, 1], [4, 2]);
    expect(await page.textContent("#hint")).toMatch(/^Not changed: the goal .* wall/);
    await playground.drag([5, 1], [5, 2], [5, 3]);
    await playground.waitForTitle(/tick 6$/);
    await playground.selectTool("Patrol");
    await playground.drag([2, 3], [3, 3]);
    await playground.selectTool("Move");
    await playground.drag([3, 3], [4, 3]);
    expect(await playground.getText()).toContain("route = [[2, 3], [4, 3]]");
    await playground.selectTool("Key");
    await playground.drag([3, 1], [5, 1]);
    await playground.waitForTitle(/^No route.*blocked by.* gate 1/);
    await expect.poll(() => page.textContent('[data-part="legend"]')).toContain("reachable");
    await playground.selectTool("Erase");
    await playground.drag([3, 1]);
    await playground.waitForTitle(/tick 6$/);
    await playground.selectTool("Gate");
    await playground.drag([3, 1]);
    await playground.waitForTitle(/tick 8$/);
    expect(await playground.getText()).toMatch(/^# A ring\..*# Two ways round\./s);
  });

  test("an error is marked at its line, and markup stays text", async () => {
    const { page, playground } = await openLevel();
    await page.click(".cm-line:last-child");
    await page.keyboard.insertText('"<img src=x>" = 1');
    expect(await page.textContent("#error")).toMatch(/^ring.toml:9:1: unknown key `<img src=x>`/);
    expect((await page.locator(".cm-lintRange-error").allTextContents()).join("")).toBe('"<img src=x>"');
    await playground.openFiles({
      "<img src=x>.toml": 'map = "S.E"\ngate = [{ at = [1, 0], closes = 0, name = "<img src=x>" }]',
    });
    await playground.waitForTitle("<img src=x>");
    expect([await page.locator("img[src=x]").count(), await page.isVisible("#error")]).toEqual([0, false]);
  });

  test("a level survives a reload, a link and a file", async () => {
    const { page, playground } = await openLevel();
    await playground.selectTool("Wall");
    await playground.drag([3, 1]);
    const edited = await playground.getText();
    await page.reload();
    await playground.waitForTitle(/tick 8$/);
    await page.click("#share");
    const linked = await openPage({}, page.url());
    await expect.poll(() => linked.playground.getText()).toBe(edited);
    const [download] = await Promise.all([page.waitForEvent("download"), page.click("#save")]);
    expect([download.suggestedFilename(), readFileSync(await download.path(), "utf8")]).toEqual(["ring.toml", edited]);

    await playground.openFiles({
      "room.txt": Buffer.from("\ufeffS.\r\n.E\r\n", "utf16le"),
      "room.toml": 'map_file = "room.txt"',
    });
    await playground.waitForTitle(/tick 2$/);
    await page.reload();
    await playground.waitForTitle(/tick 2$/);
    await page.goto(`${page.url()}#level=truncated`);
    await expect.poll(() => page.textContent("#hint")).toMatch(/link is incomplete/);
  });

  test("a slow search is cancelled, and the next one runs", async () => {
    const { page, playground } = await openLevel();
    // The gates are next open together after about 10^12 ticks.
    const periods = [997, 1009, 1013, 1019];
    const tables = periods.map((period) => `[[gate]]\nat = [2, 0]\npattern = "${".".padEnd(period, "#")}"`);
    await playground.openFiles({ "slow.toml": ['map = "S...E"', ...tables].join("\n") });
    await page.click("#cancel");
    expect(await page.textContent("#error")).toMatch(/cancelled/);
    await page.selectOption("#examples", "valley.txt");
    await playground.waitForTitle("tick 18");
  });

  test("a finger paints and drags, and a pinch zooms without editing", async () => {
    const { page, playground } = await openLevel(PHONE);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
    await playground.touch([await playground.locateCell([5, 1])], [await playground.locateCell([5, 3])]);
    await playground.waitForTitle(/tick 6$/);
    await playground.selectTool("Wall");
    await playground.touch([await playground.locateCell([1, 2])]);
    await expect.poll(() => playground.getText()).toContain("#####.#");

    const text = await playground.getText();
    const [left, right] = [await playground.locateCell([3, 1]), await playground.locateCell([4, 1])];
    await playground.touch(
      [left],
      [left, right],
      [
        { ...left, x: left.x - 20 },
        { ...right, x: right.x + 20 },
      ],
    );
    await expect.poll(() => playground.getText()).toBe(text);
    const spacing = (await playground.locateCell([4, 1])).x - (await playground.locateCell([3, 1])).x;
    expect(spacing).toBeGreaterThan(1.3 * (right.x - left.x));
  });
});
