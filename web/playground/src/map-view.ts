// The player, with the handles drawn over it and pointer gestures turned into strokes of the selected tool.

import { type Cell, InputError } from "wayfront";
import { type Gesture, Player, type View } from "../../../crates/wayfront/src/draw/replay/player/player.js";
import { type Handle, isSameCell, type Level } from "./level/level.ts";
import type { Stroke, Tool } from "./tools.ts";

/** The distance in pixels from a handle's center within which a press grabs it, if that exceeds its cell. */
const GRAB_RADIUS = { mouse: 10, touch: 22 };

export interface MapHost {
  getLevel(): Level;
  getTool(): Tool;
  getCost(): number;
  /** Makes `level` current. All but the first change of a stroke join the previous undo step. */
  applyLevel(level: Level, isFirstChange: boolean): void;
  undo(): void;
  /** Reports why an edit was refused, or that none is any longer. */
  showRefusal(error: InputError | undefined): void;
}

export class MapView {
  readonly player: Player;
  readonly #host: MapHost;

  constructor(container: Element, host: MapHost) {
    this.#host = host;
    this.player = new Player(container, {
      hasSidebar: matchMedia("(min-width: 1400px)").matches,
      interceptGesture: (event) => this.#beginGesture(event),
      drawOverlay: (context, view) => this.#drawHandles(context, view),
    });
  }

  #beginGesture(event: PointerEvent): Gesture | undefined {
    const [host, level, cell] = [this.#host, this.#host.getLevel(), this.player.getCellAt(event)];
    if (event.button !== 0 || !cell || level.error) return undefined;
    const [tool, handle] = [host.getTool(), this.#findHandle(event)];
    const stroke = tool.beginStroke({ level, cell, handle, cost: host.getCost() });
    if (!stroke) return undefined;
    let [lastCell, hasChanges]: [Cell, boolean] = [cell, false];
    const visitCells = (cells: Cell[]) => {
      const edited = this.#applyStroke(stroke, cells);
      if (edited.source.text === host.getLevel().source.text) return;
      host.applyLevel(edited, !hasChanges);
      hasChanges = true;
    };
    // A press that is only near a handle must not move it.
    if (!tool.needsHandle) visitCells([cell]);
    return {
      move: (event) => {
        const cell = this.player.getCellAt(event);
        if (!cell || isSameCell(cell, lastCell)) return;
        visitCells(tool.isBrush ? listLineCells(lastCell, cell) : [cell]);
        lastCell = cell;
      },
      cancel: () => hasChanges && host.undo(),
    };
  }

  /** Returns the level after `stroke` has visited `cells`, without the edits that the library refuses. */
  #applyStroke(stroke: Stroke, cells: Cell[]): Level {
    let [level, refusal]: [Level, InputError | undefined] = [this.#host.getLevel(), undefined];
    for (const cell of cells) {
      try {
        const edited = stroke(cell, level);
        if (edited.error) throw edited.error;
        level = edited;
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        refusal = error;
      }
    }
    this.#host.showRefusal(refusal);
    return level;
  }

  #findHandle(event: PointerEvent): Handle | undefined {
    const [x, y] = this.player.getPointAt(event);
    const pixelRadius = event.pointerType === "touch" ? GRAB_RADIUS.touch : GRAB_RADIUS.mouse;
    const computeDistance = ({ cell }: Handle) => Math.hypot(cell[0] + 0.5 - x, cell[1] + 0.5 - y);
    const [nearest] = this.#host.getLevel().handles.toSorted((a, b) => computeDistance(a) - computeDistance(b));
    return nearest && computeDistance(nearest) <= Math.max(Math.SQRT1_2, pixelRadius / this.player.view.scale)
      ? nearest
      : undefined;
  }

  #drawHandles(context: CanvasRenderingContext2D, view: View): void {
    const radius = Math.max(5, 0.5 * view.scale + 1);
    context.beginPath();
    for (const { cell } of this.#host.getLevel().handles) {
      const [x, y] = [view.x + (cell[0] + 0.5) * view.scale, view.y + (cell[1] + 0.5) * view.scale];
      context.moveTo(x + radius, y);
      context.arc(x, y, radius, 0, 2 * Math.PI);
    }
    // The white outline keeps a ring visible beside walls.
    for (const [strokeStyle, lineWidth] of [
      ["#ffffffb0", 3.5],
      ["#14181f", 1.25],
    ]) {
      Object.assign(context, { strokeStyle, lineWidth }).stroke();
    }
  }
}

/** Lists the cells of the line from `from`, which is excluded, to `to`. */
function listLineCells(from: Cell, to: Cell): Cell[] {
  const length = Math.max(Math.abs(to[0] - from[0]), Math.abs(to[1] - from[1]));
  const interpolate = (axis: 0 | 1, index: number) =>
    Math.round(from[axis] + ((to[axis] - from[axis]) * (index + 1)) / length);
  return Array.from({ length }, (_, index) => [interpolate(0, index), interpolate(1, index)]);
}
