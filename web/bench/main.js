// Times static queries beside `pathfinding`, `l1-path-finder` and the native command, and fails if any length differs.
//
//     npm run bench -- [MAP SCEN]...
//
// The command is $WAYFRONT, or else the release build of this checkout. A query's time is its least in several rounds.

import assert from "node:assert";
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { brotliCompressSync, gzipSync } from "node:zlib";
import createL1Planner from "l1-path-finder";
import ndarray from "ndarray";
import PF from "pathfinding";
import { World } from "wayfront";
import { formatMovingAi, generateMaps, readMap } from "./maps.js";

const COMMAND = process.env.WAYFRONT ?? join(import.meta.dirname, "../../target/release/wayfront");
const ROUND_COUNT = 5;
/** `pathfinding` takes milliseconds per query, so it is compared on an evenly spaced sample. */
const SAMPLE_SIZE = 20;

/** Returns the result of `callback`, and its duration in microseconds. */
function measure(callback) {
  const startTime = performance.now();
  return [callback(), (performance.now() - startTime) * 1000];
}

/** `solve` returns a length. `createInput` runs before each query, and is not timed. */
function timeQueries(queries, solve, { roundCount = ROUND_COUNT, createInput = () => {} } = {}) {
  const runQuery = (query) => {
    const input = createInput();
    return measure(() => solve(query, input));
  };
  const rounds = Array.from({ length: roundCount }, () => queries.map(runQuery));
  const times = queries.map((_, index) => Math.min(...rounds.map((round) => round[index][1])));
  return { lengths: rounds[0].map(([length]) => length), microseconds: times.reduce((a, b) => a + b) / times.length };
}

function timePathfinding({ width, height, walls }, queries, isOctile) {
  const rows = Array.from({ length: height }, (_, y) => walls.subarray(y * width, (y + 1) * width));
  const options = isOctile
    ? { diagonalMovement: PF.DiagonalMovement.OnlyWhenNoObstacles, heuristic: PF.Heuristic.octile }
    : { diagonalMovement: PF.DiagonalMovement.Never };
  // A search consumes its grid. Building the next one is left out, in the package's favor.
  const settings = { roundCount: 2, createInput: () => new PF.Grid(width, height, rows) };
  const timeFinder = (finder) =>
    timeQueries(
      queries,
      ({ start, goal }, grid) => PF.Util.pathLength(finder.findPath(...start, ...goal, grid)),
      settings,
    );
  const results = [new PF.AStarFinder(options), new PF.JumpPointFinder(options)].map(timeFinder);
  return results.reduce((a, b) => (a.microseconds < b.microseconds ? a : b));
}

/** Returns how many times as long `solve` takes as the command. That reports only a mean, so whole rounds are timed. */
function compareWithNative(map, solve, isOctile) {
  const directory = mkdtempSync(join(tmpdir(), "wayfront-"));
  const paths = ["bench.map", "bench.scen"].map((name) => join(directory, name));
  for (const [index, text] of formatMovingAi(map).entries()) writeFileSync(paths[index], text);
  const commandArguments = ["batch", ...paths, "--threads=1", "--stats", ...(isOctile ? ["--octile"] : [])];
  let [nativeTime, ownTime] = [Infinity, Infinity];
  for (let round = 0; round < 2 * ROUND_COUNT; round++) {
    const { stderr } = spawnSync(COMMAND, commandArguments, { encoding: "utf8", stdio: ["ignore", "ignore", "pipe"] });
    nativeTime = Math.min(nativeTime, Number(/query_us=(\S+)/.exec(stderr)?.[1]));
    ownTime = Math.min(ownTime, measure(() => map.queries.map(solve))[1] / map.queries.length);
  }
  rmSync(directory, { recursive: true });
  return Number((ownTime / nativeTime).toFixed(1));
}

/** Returns how many times as long `peer` takes. */
function compareResults(peer, own) {
  for (const [index, length] of own.lengths.entries()) {
    assert(
      Math.abs(peer.lengths[index] - length) < 1e-4,
      `query ${index}: lengths ${peer.lengths[index]} and ${length}`,
    );
  }
  return Number((peer.microseconds / own.microseconds).toFixed(1));
}

function benchmarkMap(map, octile) {
  const { queries, width, height, walls } = map;
  const sample = queries.filter((_, index) => index % Math.ceil(queries.length / SAMPLE_SIZE) === 0);
  const world = World.fromArray(map);
  const solve = ({ start, goal }) => world.solve({ start, goal, octile }).length;
  const pathfinding = timePathfinding(map, sample, octile);
  const unpreparedSpeedup = compareResults(pathfinding, timeQueries(sample, solve));
  const [, prepareTime] = measure(() => world.prepare({ octile }));
  const own = timeQueries(queries, solve);
  const row = {
    map: map.name,
    moves: octile ? 8 : 4,
    "prepare ms": Math.round(prepareTime / 1000),
    "query µs": Number(own.microseconds.toFixed(1)),
    "÷ native": compareWithNative(map, solve, octile),
    "pathfinding ÷": compareResults(pathfinding, timeQueries(sample, solve)),
    "÷ unprepared": unpreparedSpeedup,
  };
  if (octile) return row;
  const [planner, l1PrepareTime] = measure(() => createL1Planner(ndarray(walls, [width, height], [1, width])));
  const l1 = timeQueries(queries, ({ start, goal }) => planner.search(start[0], start[1], goal[0], goal[1], []));
  return { ...row, "l1 ÷": compareResults(l1, own), "l1 prepare ms": Math.round(l1PrepareTime / 1000) };
}

const paths = process.argv.slice(2);
const maps =
  paths.length > 0
    ? paths.flatMap((path, index) => (index % 2 ? [] : readMap(path, paths[index + 1])))
    : generateMaps();
console.table(maps.flatMap((map) => [false, true].map((octile) => benchmarkMap(map, octile))));

const wasmBytes = readFileSync(join(import.meta.dirname, "../dist/wasm/wayfront_bg.wasm"));
const [rawSize, gzipSize, brotliSize] = [wasmBytes, gzipSync(wasmBytes), brotliCompressSync(wasmBytes)].map(
  ({ length }) => Math.round(length / 1000),
);
console.log(`.wasm, kB: raw=${rawSize} gzip=${gzipSize} brotli=${brotliSize}`);
