// The packed package, installed in an empty directory.

import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { build, createServer, preview } from "vite";
import { afterAll, beforeAll, expect, test } from "vitest";
import { chromiumPath, launchBrowser } from "./browser.ts";

const packageDirectory = join(import.meta.dirname, "..");
const root = mkdtempSync(join(tmpdir(), "wayfront-"));
const runCommand = (command: string, ...commandArguments: string[]) =>
  execFileSync(command, commandArguments, { cwd: root, encoding: "utf8" }).trim();
const quoteExample = (name: string) =>
  JSON.stringify(readFileSync(join(packageDirectory, "../examples", name), "utf8"));
const ARRIVALS = `[parse(${quoteExample("valley.txt")}).solve({ trips: 3 }).arrival, parse(${quoteExample("car-maze.txt")}).solve().arrival].join()`;

beforeAll(() => {
  writeFileSync(join(root, "package.json"), '{ "type": "module" }');
  runCommand(
    "npm",
    "install",
    "--offline",
    "--no-audit",
    `./${runCommand("npm", "pack", "--silent", packageDirectory)}`,
  );
  writeFileSync(join(root, "main.ts"), `import { parse } from "wayfront";\ndocument.title = ${ARRIVALS};`);
  writeFileSync(join(root, "index.html"), '<script type="module" src="./main.ts"></script>');
});
afterAll(() => rmSync(root, { recursive: true }));

test.each([
  ["module", 'import { parse } from "wayfront"'],
  ["commonjs", 'const { parse } = require("wayfront")'],
])("Node solves both puzzles from a %s", (type, header) => {
  expect(runCommand("node", `--input-type=${type}`, "--eval", `${header}; console.log(${ARRIVALS})`)).toBe("54,30");
});

test("the types check without skipLibCheck", () => {
  const options = ["--noEmit", "--strict", "--module", "nodenext", "--target", "es2022"];
  expect(runCommand(join(packageDirectory, "node_modules/.bin/tsc"), ...options, "main.ts")).toBe("");
});

test("the examples of the manual run", () => {
  const manual = readFileSync(join(packageDirectory, "../docs/javascript.md"), "utf8");
  const code = [...manual.matchAll(/^```js\n(.*?)^```/gms)].map((match) => match[1]).join("");
  const assertions = code.replace(/^(.+); \/\/ => (.+)$/gm, "assert.deepEqual($1, $2);");
  expect(assertions).toContain("assert.deepEqual");
  runCommand("node", "--input-type=module", "--eval", `import assert from "node:assert/strict";\n${assertions}`);
});

test.skipIf(!chromiumPath)("a Vite page solves both puzzles, built and in development", async () => {
  const config = { root, logLevel: "warn", preview: { port: 0 }, server: { port: 0 } } as const;
  await build(config);
  const [browser, servers] = [
    await launchBrowser(),
    [await preview(config), await (await createServer(config)).listen()],
  ];
  try {
    for (const server of servers) {
      const page = await browser.newPage();
      await page.goto(server.resolvedUrls?.local[0] ?? "");
      await expect.poll(() => page.title()).toBe("54,30");
    }
  } finally {
    await Promise.all([browser, ...servers].map((resource) => resource.close()));
  }
});
