// The options. They are declared here for the type checker only: the library validates them.

import type { Files } from "./files.js";
import type { RouteLike } from "./route.js";
import type { Direction, Finish, Place } from "./values.js";

/** The motion model. */
export interface AgentOptions {
  /** Which diagonal moves are allowed. The default is "never". */
  diagonal?: "never" | "no-corner-cutting" | "corner-cutting" | "always";
  /** Minimizes the Euclidean length of 8-way moves that cut no corner. */
  octile?: boolean;
  /** The duration of a horizontal or vertical move, which the cost of the cell entered multiplies. */
  straightTicks?: number;
  /** The duration of a diagonal move. The default is `straightTicks`. */
  diagonalTicks?: number;
  /** The fewest consecutive moves in one direction. */
  minStraight?: number;
  /** The most consecutive moves in one direction. */
  maxStraight?: number;
  /** The duration of a quarter turn. */
  turnTicks?: number;
  /** The allowed turns. */
  turns?: readonly ("straight" | "left" | "right" | "back")[];
  /** Whether the agent may stand still. */
  wait?: boolean;
}

/** A query. An option that is omitted keeps the file's value. */
export interface Trip extends AgentOptions {
  start?: Place;
  /** The goal "any" is every floor cell. */
  goal?: Place;
  /** Waypoints, in order. The agent stands on one for its `dwell` ticks. */
  via?: readonly (Place | { at: Place; dwell?: number })[];
  /** Places to touch in any order. */
  collect?: readonly Place[];
  /** The heading at the start. */
  heading?: Direction;
  /** The tick at which the agent is on its start. */
  depart?: number;
  /** Whether the agent disappears on the goal or stays there. The default is "stay" only among traffic. */
  finish?: Finish;
  /** The number of legs between start and goal: 3 is there, back and there again. */
  trips?: number;
  /** The index of the file's trip that the other options override. */
  row?: number;
}

export interface SolveOptions extends Trip {
  /** Stops the search, undecided, if no route arrives by this tick. */
  horizon?: number;
  /** Scales the work without progress after which the search stops. 1 is a few seconds. */
  budget?: number;
}

export interface AnalyzeOptions extends SolveOptions {
  /** The maximum number of earliest routes to list. */
  list?: number;
  /** Whether to also find the reachable states and the dead ends. */
  survey?: boolean;
}

/** The options of a trip apply to each trip that does not set them. */
export interface FleetOptions extends SolveOptions {
  seed?: number;
  /** The number of refinement iterations. The result is deterministic. */
  iterations?: number;
  /** The duration of the whole run in seconds, which is used for refinement. */
  timeLimit?: number;
  /** A legal plan to refine. */
  initial?: readonly RouteLike[];
}

export interface DistanceOptions extends AgentOptions {
  /** The cost beyond which cells count as unreachable. */
  maxCost?: number;
}

export interface DrawOptions extends SolveOptions {
  /** A plan to draw instead of a trip. */
  routes?: readonly RouteLike[];
  /** The tick of a still picture, or the first tick of an animation. */
  tick?: number;
  /** The last tick of an animation. */
  until?: number;
  /** Pixels per cell of an SVG. */
  scale?: number;
  /** Whether to shade the reachable cells, which can take a second. The default is `true`. */
  reachableCells?: boolean;
}

export interface LoadOptions {
  /** The symbols that are walls. */
  wall?: string | number | readonly (string | number)[];
  /** The symbols that are floor. */
  floor?: string | number | readonly (string | number)[];
  /** The cost of each symbol. */
  cost?: Readonly<Record<string, number>>;
  /** The path of a MovingAI `.scen` file, whose trips replace the scenario's. */
  scen?: string;
  /** The paths of plan files, whose agents become traffic. */
  traffic?: readonly string[];
  /** Replaces the file system: every path is looked up here. */
  files?: Files;
}

/** Row-major arrays of `width * height` values. Give `walls`, `costs` or both. */
export interface GridArrays {
  width: number;
  height: number;
  /** Not zero, or `true`, for a wall. */
  walls?: ArrayLike<number | boolean>;
  /** The cost of entering each cell: an integer from 1 to 65,535, or `Infinity` for a wall. */
  costs?: ArrayLike<number>;
}

export interface PatrolOptions {
  /** Its corners, joined by straight lines over floor. */
  route: readonly (Place | { at: Place; dwell?: number; facing?: Direction })[];
  /** What it does after its last corner. The default is "loop". */
  repeat?: "loop" | "bounce" | "park" | "vanish";
  /** At tick t it is where it would be at t + `offset`. */
  offset?: number;
  /** It also occupies the cells that it sees within this distance. */
  sightRange?: number;
  /** The width of its field of view in degrees. The default is 90. */
  sightAngle?: number;
  name?: string;
}

/** A gate is open only when all its conditions allow. */
export interface GateOptions {
  at: Place;
  /** One character per tick, repeated from tick 0: "#" is closed and "." is open. */
  pattern?: string;
  /** It is closed before this tick. */
  opens?: number;
  /** It is closed from this tick on. */
  closes?: number;
  /** It is closed in these ranges of ticks, both ends included. */
  closed?: readonly (readonly [first: number, last: number])[];
  /** A place that the agent must have visited before it enters. */
  key?: Place;
  name?: string;
}

/** A turn restriction. */
export interface JunctionOptions {
  at: Place;
  /** The directions in which the cells may be left. */
  exits: readonly Direction[];
  /** It applies only to an agent with this heading. */
  arriving?: Direction;
}
