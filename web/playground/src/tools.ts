// The map's tools: what a press and a drag of each one does to the level.

import type { Cell } from "wayfront";
import { addGate, addKey, addPatrol, eraseCell, moveHandle, paintCell, placeEndpoint } from "./level/edits.ts";
import { type Handle, isSameCell, type Level } from "./level/level.ts";

export interface Press {
  level: Level;
  cell: Cell;
  /** The handle under the pointer. */
  handle: Handle | undefined;
  /** The cost that the terrain tool paints. */
  cost: number;
}

/** Returns the level after the pointer enters `cell`. `current` is the result of the previous cell. */
export type Stroke = (cell: Cell, current: Level) => Level;

export interface Tool {
  hint: string;
  /** Whether a stroke visits every cell between two pointer events, and not only the last. */
  isBrush?: boolean;
  /** Whether it drags the handle under the pointer. */
  needsHandle?: boolean;
  /** Returns nothing if the press should pan the map instead. */
  beginStroke(press: Press): Stroke | undefined;
}

export const TOOLS = {
  Move: {
    hint: "Drag anything that has a ring: the start, the goal, a stop, a patrol's corner, a gate or a key.",
    needsHandle: true,
    beginStroke: ({ level, handle }) => handle && ((cell) => moveHandle(level, handle, cell)),
  },
  Wall: {
    hint: "Click or drag to paint walls.",
    isBrush: true,
    beginStroke: () => (cell, current) => paintCell(current, cell, "wall"),
  },
  Terrain: {
    hint: "Click or drag to paint ground whose cost multiplies the time to enter it.",
    isBrush: true,
    beginStroke:
      ({ cost }) =>
      (cell, current) =>
        paintCell(current, cell, cost),
  },
  Erase: {
    hint: "Click or drag to clear cells. Erasing a ring removes its gate or patrol.",
    isBrush: true,
    beginStroke: () => (cell, current) => eraseCell(current, cell),
  },
  Start: {
    hint: "Click to place the start.",
    beginStroke:
      ({ level }) =>
      (cell) =>
        placeEndpoint(level, "start", cell),
  },
  Goal: {
    hint: "Click to place the goal.",
    beginStroke:
      ({ level }) =>
      (cell) =>
        placeEndpoint(level, "goal", cell),
  },
  Gate: {
    hint: "Click to add a gate that opens and closes. Its schedule is in the text.",
    beginStroke:
      ({ level }) =>
      (cell) =>
        addGate(level, cell),
  },
  Key: {
    hint: "Drag from a gate, or from the cell for a new one, to where its key lies.",
    beginStroke: (press) => beginSegment(press, addKey),
  },
  Patrol: {
    hint: "Drag a line to add a guard that walks it back and forth.",
    beginStroke: (press) => beginSegment(press, addPatrol),
  },
} satisfies Record<string, Tool>;

/** Begins a stroke that has no effect until the pointer leaves the pressed cell. */
function beginSegment({ level, cell: from }: Press, edit: (level: Level, from: Cell, to: Cell) => Level): Stroke {
  return (to) => (isSameCell(from, to) ? level : edit(level, from, to));
}
