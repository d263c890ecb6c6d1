// The edits of the map's tools. Each returns a new level, which has an `error` if the edit broke a rule.

import { type Cell, InputError } from "wayfront";
import { type Handle, isSameCell, type Level } from "./level.ts";
import type { SymbolGrid } from "./symbol-grid.ts";
import { TomlDocument } from "./toml-document.ts";

/** The schedule of a new gate, which the user then changes in the text. */
const DEFAULT_GATE_PATTERN = "####....";

const formatCell = ([x, y]: Cell): string => `[${x}, ${y}]`;
const getParentPath = (path: string): string => path.split(".", 2).join(".");

function requireGrid({ grid }: Level): SymbolGrid {
  if (grid) return grid;
  throw new InputError("only a map that is in the text, with one character per cell, can be painted");
}

/** Paints `cell` as a wall, or with a cost from 1 to 9. A named cell is kept. */
export function paintCell(level: Level, cell: Cell, terrain: "wall" | number): Level {
  const grid = requireGrid(level);
  return grid.isNamed(cell)
    ? level
    : level.withEdits([grid.setSymbol(cell, terrain === "wall" ? grid.wallSymbol : `${terrain}`)]);
}

/** Removes the gate, patrol or junction that has a handle on `cell`, or else makes the cell plain floor. */
export function eraseCell(level: Level, cell: Cell): Level {
  const rule = level.handles.find((handle) => isSameCell(handle.cell, cell) && !handle.path.startsWith("trip."));
  if (rule) return level.editToml((toml) => toml.removeTable(getParentPath(rule.path)));
  const grid = requireGrid(level);
  return level.withEdits([grid.setSymbol(cell, grid.floorSymbol)]);
}

/** Moves `handle` to `target`. A patrol's neighboring corners follow, so that its segments stay straight. */
export function moveHandle(level: Level, handle: Handle, target: Cell): Level {
  const moves = handle.path.startsWith("patrol.") ? alignCorners(level, handle, target) : [{ handle, target }];
  return applyMoves(
    level,
    moves.filter((move) => !isSameCell(move.handle.cell, move.target)),
  );
}

/** Sets the start or the goal of the first trip. A level without a trip gets both. */
export function placeEndpoint(level: Level, key: "start" | "goal", cell: Cell): Level {
  const path = `${level.getTripPath(0)}.${key}`;
  const handle = level.handles.find((handle) => handle.path === path);
  if (handle) return moveHandle(level, handle, cell);
  const literal = formatCell(cell);
  const edited = level.editToml((toml) => [toml.setValue(path, literal)]);
  if (level.trips.length > 0) return edited;
  // That level lacks its other endpoint, so it has an error and its TOML must be parsed here.
  const otherPath = key === "start" ? "trip.goal" : "trip.start";
  return edited.withEdits([new TomlDocument(edited.source.text).setValue(otherPath, literal)]);
}

export function addGate(level: Level, cell: Cell): Level {
  if (findGate(level, cell) >= 0) return level;
  return level.editToml((toml) => [
    toml.addTable("gate", { at: formatCell(cell), pattern: `"${DEFAULT_GATE_PATTERN}"` }),
  ]);
}

/** Locks the gate on `gateCell`, or a new one there, with a key on `keyCell`. */
export function addKey(level: Level, gateCell: Cell, keyCell: Cell): Level {
  const [index, key] = [findGate(level, gateCell), formatCell(keyCell)];
  return level.editToml((toml) => [
    index >= 0 ? toml.setValue(`gate.${index}.key`, key) : toml.addTable("gate", { at: formatCell(gateCell), key }),
  ]);
}

/** Adds a patrol that bounces from `from` toward `to`, along the axis on which they are farther apart. */
export function addPatrol(level: Level, from: Cell, to: Cell): Level {
  const end: Cell = Math.abs(to[0] - from[0]) >= Math.abs(to[1] - from[1]) ? [to[0], from[1]] : [from[0], to[1]];
  const route = `[${formatCell(from)}, ${formatCell(end)}]`;
  return level.editToml((toml) => [toml.addTable("patrol", { route, repeat: '"bounce"' })]);
}

function findGate(level: Level, cell: Cell): number {
  return level.gates.findIndex((cells) => cells.some((other) => isSameCell(other, cell)));
}

interface Move {
  handle: Handle;
  target: Cell;
}

function alignCorners(level: Level, dragged: Handle, target: Cell): Move[] {
  const patrolPath = getParentPath(dragged.path);
  const corners = level.handles.filter(({ path }) => getParentPath(path) === patrolPath);
  const isLoop = (level.toml?.getValue(`${patrolPath}.repeat`) ?? "loop") === "loop";
  const moves = corners.map((handle): { handle: Handle; target: [number, number] } => ({
    handle,
    target: [...handle.cell],
  }));
  for (const axis of [0, 1] as const) {
    for (const step of [-1, 1]) {
      // The run of corners that share this coordinate with the dragged one lies on one line, which moves as a whole.
      for (let distance = 0; distance < moves.length; distance++) {
        const index = corners.indexOf(dragged) + step * distance;
        const move = isLoop ? moves.at(index % moves.length) : moves[index];
        if (move?.handle.cell[axis] !== dragged.cell[axis]) break;
        move.target[axis] = target[axis];
      }
    }
  }
  return moves;
}

/** Moves the letter of each handle that has one, if its target is plain floor. The others get coordinates. */
function applyMoves(level: Level, moves: Move[]): Level {
  const { grid, toml } = level;
  const canMoveLetter = ({ handle: { cell, path }, target }: Move) =>
    grid?.isNamed(cell) &&
    grid.findUnique(grid.getSymbol(cell)) &&
    grid.getSymbol(target) === grid.floorSymbol &&
    (toml?.getValue(path) ?? grid.getSymbol(cell)) === grid.getSymbol(cell) &&
    // Every handle on the letter must go to the target, and no other letter may.
    level.handles.every((other) => !isSameCell(other.cell, cell) || moves.some((move) => move.handle === other)) &&
    moves.every((other) => isSameCell(other.handle.cell, cell) === isSameCell(other.target, target));
  const [letterMoves, coordinateMoves] = [moves.filter(canMoveLetter), moves.filter((move) => !canMoveLetter(move))];
  const letterEdits = letterMoves.flatMap(({ handle: { cell }, target }) =>
    grid ? [grid.setSymbol(cell, grid.floorSymbol), grid.setSymbol(target, grid.getSymbol(cell))] : [],
  );
  if (coordinateMoves.length === 0) return level.withEdits(letterEdits);
  // Only a patrol has several moves, and its level is already TOML, so the offsets of `letterEdits` hold.
  return level.editToml((toml) => [
    ...letterEdits,
    ...coordinateMoves.map(({ handle, target }) => toml.setValue(handle.path, formatCell(target))),
  ]);
}
