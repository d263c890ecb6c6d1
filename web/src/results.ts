// The results. Each is a union that `status` discriminates, and `String(result)` is the text that the command prints.

import type { Route, Step } from "./route.js";
import type { Cell, Direction, Finish } from "./values.js";

/** A command that executes part of a route. It begins at `tick` on the cell `x`, `y`, and ends with `heading`. */
export interface Action extends Step {
  action: "forward" | "turn-left" | "turn-right" | "turn-back" | "wait" | "dwell";
  duration: number;
  /** The number of consecutive forward moves. */
  moves?: number;
  heading: Direction | null;
  leg: number;
}

interface RouteReport {
  actions: Action[];
  segments?: string[];
}

/** An earliest route. */
export class Found {
  readonly status = "found";
  declare readonly reason?: undefined;
  /** The tick at which the trip is over. */
  readonly arrival: number;
  readonly route: Route;
  readonly #describe: () => string[];
  #report: RouteReport | undefined;

  /** @internal The report costs more than most searches, so `describe` is called on demand. */
  constructor(route: Route, describe: () => string[]) {
    this.arrival = route.arrival;
    this.route = route;
    this.#describe = describe;
  }

  /** The Euclidean length. */
  get length(): number {
    return this.route.length;
  }

  /** The tick at which each stop's visit begins, and last the arrival. */
  get legs(): number[] {
    return this.route.legs;
  }

  /** For each place of `collect`, the tick at which it is first touched. */
  get collected(): number[] {
    return this.route.collected;
  }

  /** The commands that execute the route. Read it before the world is edited. */
  get actions(): Action[] {
    return this.#getReport().actions;
  }

  /** On a road map, the segments of the route. Read it before the world is edited. */
  get segments(): string[] | undefined {
    return this.#getReport().segments;
  }

  toJSON(): object {
    return this.#getReport();
  }

  toString(): string {
    return String(this.#getReport());
  }

  #getReport(): RouteReport {
    this.#report ??= parseReport<RouteReport>(this.#describe());
    return this.#report;
  }
}

/** "none" is a proof that there is no result. "undecided" means that a limit stopped the search. */
export interface Failure {
  status: "none" | "undecided";
  reason: string;
}

export type Outcome = Found | (Failure & { finish: Finish; arrival?: undefined; route?: undefined });

/** "nearest" is a route that does not reach the goal, but ends at the Euclidean `distance` from it. */
export type Approach =
  | { status: "found" | "nearest"; distance: number; route: Route }
  | (Failure & { distance?: undefined; route?: undefined });

type TickRange = [first: number, last: number];

interface ObstacleId {
  kind: "patrol" | "sight" | "gate";
  index: number;
  name: string | null;
}

type Trial = { status: "found"; arrival: number } | Failure;

export interface Pickup {
  name: string;
  cells: Cell[];
  key: boolean;
  item: boolean;
  required: boolean | null;
  without?: Trial;
  window?: TickRange | null;
  everyRoute?: boolean;
  /** The indexes of the pickups that every earliest route takes first. */
  after?: number[];
}

/** A search state: a cell and a leg, and whatever else the rules depend on. */
export interface State {
  x: number;
  y: number;
  leg: number;
  heading: Direction | null;
  runLength?: number;
  pickups?: number[];
}

/** The reachable states, and the dead ends among them. If the budget ran out, it has only a `reason`. */
export interface Survey {
  states?: number;
  cells?: number;
  lostStates?: number;
  traps?: State[];
  timing?: { sometimesLostStates: number; deadlines: (State & { lastTick: number })[] };
  reason?: string;
}

export type Analysis = { finish: Finish; pickups?: Pickup[]; survey?: Survey } & (
  | {
      status: "found";
      arrival: number;
      /** The number of earliest routes. */
      count: bigint;
      unique: boolean;
      /** The number of cells on any of them. */
      cellCount: number;
      /** The segments in which they all agree. */
      shared: { first: Step; last: Step }[];
      /** For each stop, the ticks at which one of them reaches it. */
      stops: TickRange[];
      gates: (ObstacleId & { window: TickRange | null })[];
      /** As many of them as the option `list` asks for. */
      routes: Route[];
    }
  | (Failure & {
      arrival?: number;
      /** With "none", the result without each patrol, sight and gate. */
      lifts?: (ObstacleId & Trial)[];
    })
);

interface PlanCosts {
  agents: number;
  /** The sum of costs. */
  sumOfArrivals: number;
  /** The makespan. */
  lastArrival: number;
}

export type Fleet =
  | (PlanCosts & {
      status: "found";
      routes: Route[];
      lowerBound: number;
      gap: number;
      optimal: boolean;
      iterations: number;
    })
  | (Failure & {
      routes?: undefined;
      lowerBound: number | null;
      unplaced: { agent: number; blockedBy: number[]; reason: string }[];
      /** The best incomplete plan, which is not executable. */
      partialRoutes: (Route | null)[];
    });

export interface Violation extends Step {
  rule: string;
  reason: string;
  agents?: number[];
}

export type Verdict = { status: "legal" } | ({ status: "illegal" } & Violation);

export interface PlanVerdict extends PlanCosts {
  status: "legal" | "illegal";
  reason?: string;
  pairedTrips: number;
  violations: Violation[];
}

// biome-ignore lint/suspicious/noExplicitAny: the schema is that of the library's reports.
type Json = any;

/**
 * @internal Converts the JSON and the text of a report to an object with keys in camel case, which `convert` may then
 * change. Its `toJSON` and `toString` give the report as the command prints it.
 */
export function parseReport<T>([json = "", text]: string[], convert = (report: Json): Json => report): T {
  const camelCaseJson = json.replace(/(?<=[{,]")[a-z]+(?:_[a-z]+)+(?=":)/g, (key) =>
    key.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase()),
  );
  return Object.defineProperties(convert(JSON.parse(camelCaseJson)), {
    toJSON: { value: () => JSON.parse(json) },
    toString: { value: () => text },
  });
}
