import * as wasm from "#wasm";
import type { Cell, Finish } from "./values.js";

/** A route, or the agent's cell at each tick from 0. */
export type RouteLike = Route | readonly Cell[];

/** The entry of the agent into a cell. */
export interface Step {
  tick: number;
  x: number;
  y: number;
}

/** A route as the command's `--json` prints it. */
export interface RouteJson {
  route: Step[];
  arrival?: number;
  legs?: number[];
  collected?: number[];
  finish?: Finish;
  parks?: boolean;
}

// The layout is specified in `packed_route.rs`.
const [FLAGS, LENGTH, LEG_COUNT, ITEM_COUNT, STEP_COUNT, HEADER_SIZE] = [0, 1, 2, 3, 4, 5];
const [STAYS_FLAG, PARKS_FLAG] = [1, 2];
const STEP_SIZE = 3;

/** The cells that an agent enters, with their ticks. It is immutable, and a wait takes no memory. */
export class Route {
  readonly #numbers: Float64Array;

  /** @internal */
  constructor(numbers: Float64Array) {
    this.#numbers = numbers;
  }

  /** Creates a route from the agent's cell at each tick from `depart`. By default it stays on its last cell. */
  static fromCells(cells: readonly Cell[], options: { depart?: number; finish?: Finish } = {}): Route {
    const coordinates = Float64Array.from(cells.flatMap((cell) => [cell[0], cell[1]]));
    return new Route(wasm.createRoute(coordinates, JSON.stringify(options)));
  }

  /** Reads what `JSON.stringify` gives for a route or a result, as text or parsed. */
  static fromJSON(json: string | RouteJson): Route {
    return new Route(wasm.parseRoute(typeof json === "string" ? json : JSON.stringify(json)));
  }

  /** @internal */
  static packAll(routes: readonly RouteLike[]): Float64Array {
    const parts = routes.map((route) => (route instanceof Route ? route : Route.fromCells(route)).#numbers);
    const numbers = new Float64Array(parts.reduce((size, part) => size + part.length, 0));
    let offset = 0;
    for (const part of parts) {
      numbers.set(part, offset);
      offset += part.length;
    }
    return numbers;
  }

  /** @internal */
  static unpackAll(numbers: Float64Array): Route[] {
    const routes = [];
    for (let rest = numbers; rest.length > 0;) {
      const first = new Route(rest);
      const size = first.#getStepOffset(first.stepCount);
      routes.push(new Route(rest.subarray(0, size)));
      rest = rest.subarray(size);
    }
    return routes;
  }

  /** The tick of the first cell. */
  get depart(): number {
    return this.stepCount > 0 ? this.#getTick(0) : 0;
  }

  /** The tick at which the trip is over. */
  get arrival(): number {
    return this.#read(HEADER_SIZE + this.#read(LEG_COUNT) - 1);
  }

  /** The Euclidean length: 1 for each straight move, and the square root of 2 for each diagonal one. */
  get length(): number {
    return this.#read(LENGTH);
  }

  /** The tick at which each stop's visit begins, and last the arrival. */
  get legs(): number[] {
    return [...this.#numbers.subarray(HEADER_SIZE, HEADER_SIZE + this.#read(LEG_COUNT))];
  }

  /** For each place of `collect`, the tick at which it is first touched. */
  get collected(): number[] {
    return [...this.#numbers.subarray(HEADER_SIZE + this.#read(LEG_COUNT), this.#getStepOffset(0))];
  }

  /** The goal behavior under which the arrival is the earliest. */
  get finish(): Finish {
    return this.#read(FLAGS) & STAYS_FLAG ? "stay" : "leave";
  }

  /** Whether the agent stays on its last cell as traffic or in a plan: `true` unless its trip stated "leave". */
  get parks(): boolean {
    return (this.#read(FLAGS) & PARKS_FLAG) !== 0;
  }

  /** The number of cells entered, the start included. */
  get stepCount(): number {
    return this.#read(STEP_COUNT);
  }

  /** A new list of the cells entered, the start first. */
  get cells(): Cell[] {
    return this.#mapSteps((offset) => [this.#read(offset + 1), this.#read(offset + 2)]);
  }

  /** A new list of the cells entered, with their ticks. A wait is a gap in the ticks. */
  get steps(): Step[] {
    return this.#mapSteps((offset) => ({
      tick: this.#read(offset),
      x: this.#read(offset + 1),
      y: this.#read(offset + 2),
    }));
  }

  /** Returns the cell at `tick`, or `undefined` before the agent departs and after it leaves. */
  at(tick: number): Cell | undefined {
    let [low, high] = [0, this.stepCount];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (this.#getTick(middle) <= tick) low = middle + 1;
      else high = middle;
    }
    if (low === 0 || (tick > this.arrival && this.finish === "leave")) return undefined;
    const offset = this.#getStepOffset(low - 1);
    return [this.#read(offset + 1), this.#read(offset + 2)];
  }

  toJSON(): RouteJson {
    const { arrival, legs, collected, steps, finish, parks } = this;
    return { arrival, legs, collected, route: steps, finish, parks };
  }

  [Symbol.for("nodejs.util.inspect.custom")](): string {
    return `Route { depart: ${this.depart}, arrival: ${this.arrival}, stepCount: ${this.stepCount} }`;
  }

  #read(offset: number): number {
    return this.#numbers[offset] as number;
  }

  #getStepOffset(index: number): number {
    return HEADER_SIZE + this.#read(LEG_COUNT) + this.#read(ITEM_COUNT) + STEP_SIZE * index;
  }

  #getTick(index: number): number {
    return this.#read(this.#getStepOffset(index));
  }

  #mapSteps<T>(convert: (offset: number) => T): T[] {
    const [values, firstOffset] = [new Array<T>(this.stepCount), this.#getStepOffset(0)];
    for (let index = 0; index < values.length; index++) values[index] = convert(firstOffset + STEP_SIZE * index);
    return values;
  }
}
