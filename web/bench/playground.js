// Times edits of the example heist in Chromium, from the pointer event until the player has drawn the new route.
//
//     node bench/playground.js [CHROMIUM]

import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { chromium } from "playwright-core";
import { preview } from "vite";

const EDIT_COUNT = 100;

/** Runs in the page. It alternately paints and erases the cell [3, 1], which is beside the start. */
async function timeEdits(editCount) {
  const [canvas, player] = [document.querySelector('[data-part="map"]'), document.getElementById("player")];
  const { left, top, width, height } = canvas.getBoundingClientRect();
  const send = (type, position) => canvas.dispatchEvent(new PointerEvent(type, { pointerId: 1, ...position }));
  const positions = Array.from({ length: 100 * 100 }, (_, index) => ({
    clientX: left + ((index % 100) * width) / 100,
    clientY: top + (Math.floor(index / 100) * height) / 100,
  }));
  const position = positions.find(
    (it) => send("pointermove", it) && canvas.nextElementSibling.textContent.startsWith("[3, 1]"),
  );
  const durations = [];
  for (let index = 0; index < editCount; index++) {
    [...document.querySelectorAll("#tools label")]
      .find((label) => label.textContent === (index % 2 ? "Erase" : "Wall"))
      .click();
    await new Promise((resolve) => setTimeout(resolve, 50));
    const redraw = new Promise((resolve) =>
      new MutationObserver(resolve).observe(player, { attributeFilter: ["data-status"] }),
    );
    const startTime = performance.now();
    send("pointerdown", position);
    send("pointerup", position);
    await redraw;
    durations.push(performance.now() - startTime);
  }
  return durations.sort((a, b) => a - b);
}

const server = await preview({ root: join(import.meta.dirname, "../playground"), preview: { port: 0 } });
const executablePath = process.argv[2] ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
const browser = await chromium.launch({ executablePath });
const page = await browser.newPage();
await page.goto(server.resolvedUrls.local[0]);
await page.waitForSelector('[data-status="found"]');
const durations = await page.evaluate(timeEdits, EDIT_COUNT);
const [min, median, p90] = [0, 0.5, 0.9].map((quantile) => durations[quantile * EDIT_COUNT].toFixed(1));
console.log(`edit to redraw, ms: min=${min} median=${median} p90=${p90}`);
await Promise.all([browser.close(), server.close()]);
