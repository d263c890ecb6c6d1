// The benchmark's inputs: generated maps of the MovingAI sizes, or MovingAI files.

import { basename } from "node:path";
import { load, World } from "wayfront";

const SIDE = 512;
const QUERY_COUNT = 1000;

/** Returns a seeded function from `bound` to an integer below it, by the Lehmer generator. */
function createRandom(state) {
  return (bound) => {
    state = (state * 48271) % 0x7fffffff;
    return state % bound;
  };
}

function fillRect(walls, [left, top], [width, height], value) {
  for (let y = top; y < Math.min(top + height, SIDE); y++) {
    walls.fill(value, y * SIDE + left, y * SIDE + Math.min(left + width, SIDE));
  }
}

const GENERATORS = {
  buildings(walls, random) {
    for (let count = 0; count < 400; count++)
      fillRect(walls, [random(SIDE), random(SIDE)], [4 + random(24), 4 + random(24)], 1);
  },
  rooms(walls, random) {
    walls.fill(1);
    for (let y = 0; y < SIDE; y += 16) {
      for (let x = 0; x < SIDE; x += 16) {
        fillRect(walls, [x + 1, y + 1], [15, 15], 0);
        if (random(5) > 0) fillRect(walls, [x, y + 1 + random(15)], [1, 1], 0);
        if (random(5) > 0) fillRect(walls, [x + 1 + random(15), y], [1, 1], 0);
      }
    }
  },
  /** A depth-first maze with corridors 7 cells wide. */
  maze(walls, random) {
    walls.fill(1);
    const stack = [[1, 1]];
    while (stack.length > 0) {
      const [x, y] = stack.at(-1);
      const neighbors = [
        [x + 8, y],
        [x - 8, y],
        [x, y + 8],
        [x, y - 8],
      ];
      const unvisited = neighbors.filter(([i, j]) => i > 0 && i < SIDE && walls[j * SIDE + i] === 1);
      if (unvisited.length === 0) {
        stack.pop();
        continue;
      }
      const [i, j] = unvisited[random(unvisited.length)];
      fillRect(walls, [Math.min(x, i), Math.min(y, j)], [Math.abs(x - i) + 7, Math.abs(y - j) + 7], 0);
      stack.push([i, j]);
    }
  },
  noise(walls, random) {
    for (let index = 0; index < walls.length; index++) walls[index] = Number(random(10) === 0);
  },
};

export function generateMaps() {
  return Object.entries(GENERATORS).map(([name, generate]) => {
    const [walls, random, queries] = [new Uint8Array(SIDE * SIDE), createRandom(1), []];
    generate(walls, random);
    const world = World.fromArray({ width: SIDE, height: SIDE, walls });
    while (queries.length < QUERY_COUNT) {
      const [start, goal] = [0, 1].map(() => [random(SIDE), random(SIDE)]);
      const isFloor = ([x, y]) => walls[y * SIDE + x] === 0;
      if (isFloor(start) && isFloor(goal) && world.solve({ start, goal }).status === "found")
        queries.push({ start, goal });
    }
    return { name, width: SIDE, height: SIDE, walls, queries };
  });
}

export function readMap(mapPath, scenPath) {
  const { width, height, walls, trips } = load(mapPath, { scen: scenPath });
  return {
    name: basename(mapPath, ".map"),
    width,
    height,
    walls,
    queries: trips.map(({ start, goal }) => ({ start, goal })),
  };
}

/** Returns the texts of the `.map` and the `.scen` file. */
export function formatMovingAi({ width, height, walls, queries }) {
  const formatRow = (_, y) => Array.from(walls.subarray(y * width, (y + 1) * width), (wall) => ".@"[wall]).join("");
  const formatQuery = ({ start, goal }) => [0, "bench.map", width, height, ...start, ...goal, 0].join("\t");
  return [
    ["type octile", `height ${height}`, `width ${width}`, "map", ...Array.from({ length: height }, formatRow)].join(
      "\n",
    ),
    ["version 1", ...queries.map(formatQuery)].join("\n"),
  ];
}
