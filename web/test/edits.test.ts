import { expect, test } from "vitest";
import type { Cell } from "wayfront";
import { addGate, addKey, eraseCell, moveHandle, paintCell, placeEndpoint } from "../playground/src/level/edits.ts";
import { Level } from "../playground/src/level/level.ts";

const MAP = "map = '''\nS....\n.....\n....E\n'''\n";
const createLevel = (text: string) => new Level({ name: "level.toml", text, files: {} });

function getValidText(level: Level): string {
  expect(level.error).toBeUndefined();
  return level.source.text;
}

function dragHandle(level: Level, path: string, target: Cell): string {
  const handle = level.handles.find((handle) => handle.path === path);
  return handle ? getValidText(moveHandle(level, handle, target)) : `no handle ${path}`;
}

test.each([
  ["# S.E\nmap = 'S.E' # row", "# S.E\nmap = 'S#E' # row"],
  ["Level 1\n  S.E\n  #..", "Level 1\n  S#E\n  #.."],
  ["```\nS.E\n...\n```", "```\nS#E\n...\n```"],
  ["type octile\nheight 1\nwidth 3\nmap\n...", "type octile\nheight 1\nwidth 3\nmap\n.@."],
])("a wall is painted in the map of %j", (text, expected) => {
  expect(getValidText(paintCell(createLevel(text), [1, 0], "wall"))).toBe(expected);
});

test("a map without one character per cell is not painted", () => {
  expect(() => paintCell(createLevel("1,2,3\n4,5,6"), [1, 0], "wall")).toThrow(/one character per cell/);
});

test("a letter moves onto floor, and becomes coordinates elsewhere", () => {
  expect(dragHandle(createLevel("S.5E"), "trip.start", [1, 0])).toBe(".S5E");
  expect(dragHandle(createLevel("S.5E"), "trip.start", [2, 0])).toBe(
    "map = '''\nS.5E\n'''\n\n[trip]\nstart = [2, 0]\n",
  );
});

test.each([
  ["[trip] # a\ndepart = 1 # b\n", "[trip] # a\ndepart = 1 # b\ngoal = [0, 0]\n"],
  ["[trip]\ngoal = 'E' # a\n", "[trip]\ngoal = [0, 0] # a\n"],
  ["trip = { depart = 1 } # a\n", "trip = { depart = 1, goal = [0, 0] } # a\n"],
  ["trip = {}\n", "trip = { goal = [0, 0] }\n"],
  ["trip.depart = 1 # a\n", "trip.depart = 1 # a\ntrip.goal = [0, 0]\n"],
  ["[[trip]]\n[[trip]]\n", "[[trip]]\ngoal = [0, 0]\n[[trip]]\n"],
])("the goal is set in %j", (text, expected) => {
  expect(getValidText(placeEndpoint(createLevel(MAP + text), "goal", [0, 0]))).toBe(MAP + expected);
});

test("a map without a trip gets both endpoints", () => {
  expect(placeEndpoint(createLevel("123\n456"), "goal", [1, 1]).trips).toEqual([
    { start: [1, 1], goal: [1, 1], row: 0 },
  ]);
});

test("the neighbors of a dragged corner keep the patrol straight", () => {
  const level = createLevel(`${MAP}[[patrol]]\nroute = [[1, 0], [2, 0], { at = [2, 1], dwell = 2 }, [1, 1]]`);
  expect(dragHandle(level, "patrol.0.route.2.at", [3, 2])).toContain(
    "[[1, 0], [3, 0], { at = [3, 2], dwell = 2 }, [1, 2]]",
  );
  expect(dragHandle(level, "patrol.0.route.0", [0, 0])).toContain(
    "[[0, 0], [2, 0], { at = [2, 1], dwell = 2 }, [0, 1]]",
  );
});

test.each(["", "gate = []\n", "gate = [{ at = [3, 0], opens = 2 }]\n"])(
  "a gate is added, locked and erased in %j",
  (text) => {
    const original = createLevel(MAP + text);
    const locked = addKey(addGate(original, [1, 1]), [1, 1], [2, 2]);
    expect(getValidText(locked)).toMatch(/at = \[1, 1\]\W+pattern = "[#.]+"\W+key = \[2, 2\]/);
    const erased = eraseCell(locked, [1, 1]);
    expect([erased.error, erased.gates]).toEqual([undefined, original.gates]);
  },
);

test("the corners of a camera move with their letter", () => {
  const text = "map = 'Sm..E'\n[[patrol]]\nroute = [{ at = 'm', facing = 'west' }, { at = 'm', facing = 'east' }]";
  expect(dragHandle(createLevel(text), "patrol.0.route.1.at", [3, 0])).toBe(text.replace("Sm..E", "S..mE"));
});

test("erasing a table keeps its comments", () => {
  const level = createLevel(`${MAP}# a\n[[gate]] # b\nat = [1, 1]\n# c\nopens = 3 # d\n[agent]\n`);
  expect(getValidText(eraseCell(level, [1, 1]))).toBe(`${MAP}# a\n# b\n# c\n# d\n[agent]\n`);
});
