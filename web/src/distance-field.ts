import type * as wasm from "#wasm";
import { Route } from "./route.js";
import type { Cell } from "./values.js";

/** The least ticks between a place and every cell. It ignores gates, patrols, blizzards and traffic. */
export class DistanceField {
  readonly width: number;
  readonly height: number;
  /** The cost of each cell, row by row. It is `Infinity` for a wall, an unreachable cell or one beyond `maxCost`. */
  readonly costs: Float64Array;
  readonly #field: wasm.DistanceField;

  /** @internal */
  constructor(field: wasm.DistanceField, width: number) {
    this.#field = field;
    this.costs = field.listCosts();
    this.width = width;
    this.height = this.costs.length / width;
  }

  /** Returns the element of `costs` for a cell, or `Infinity` off the map. */
  cost([x, y]: Cell): number {
    return (x >= 0 && x < this.width ? this.costs[y * this.width + x] : undefined) ?? Infinity;
  }

  /** Returns a route of that cost between the place and a cell, if there is one. */
  route([x, y]: Cell): Route | undefined {
    return Route.unpackAll(this.#field.findRoute(x, y))[0];
  }

  /** Releases the memory now, and not at garbage collection. Only `costs` and `cost` work afterwards. */
  free(): void {
    this.#field.free();
  }
}
