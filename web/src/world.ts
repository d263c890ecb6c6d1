import * as wasm from "#wasm";
import { DistanceField } from "./distance-field.js";
import { InputError } from "./errors.js";
import { encodeText, useFiles } from "./files.js";
import {
  type Analysis,
  type Approach,
  type Fleet,
  Found,
  type Outcome,
  type PlanVerdict,
  parseReport,
  type Verdict,
} from "./results.js";
import { Route, type RouteJson, type RouteLike } from "./route.js";
import type {
  AgentOptions,
  AnalyzeOptions,
  DistanceOptions,
  DrawOptions,
  FleetOptions,
  GateOptions,
  GridArrays,
  JunctionOptions,
  LoadOptions,
  PatrolOptions,
  SolveOptions,
  Trip,
} from "./types.js";
import type { CardinalDirection, Cell, Place } from "./values.js";

const { stringify } = JSON;

let sharedPlanner: wasm.Planner | undefined;
/** The options that `sharedPlanner` has parsed. */
let parsedRequest: string | undefined;

function getPlanner(): wasm.Planner {
  sharedPlanner ??= new wasm.Planner();
  return sharedPlanner;
}

function isCell(place: Place | undefined): place is Cell {
  return Array.isArray(place) && place.length === 2 && typeof place[0] === "number" && typeof place[1] === "number";
}

const convertRoute = (json: RouteJson | null): Route | null => json && Route.fromJSON(json);

/** A map with its dynamic obstacles, turn restrictions and traffic. */
export class World {
  readonly #world: wasm.World;
  /** Counts the edits after which the route of an earlier result can no longer be described. */
  #version = 0;

  /** Creates a world that is all floor. */
  constructor(width: number, height: number);
  /** @internal */
  constructor(world: wasm.World);
  constructor(source: number | wasm.World, height = Number.NaN) {
    this.#world = source instanceof wasm.World ? source : new wasm.World(source, height);
  }

  /** Creates a world from typed or plain arrays. */
  static fromArray({ width, height, walls, costs }: GridArrays): World {
    const cellCount = width * height;
    if (!walls && !costs) throw new InputError("expected `walls`, `costs` or both");
    for (const [name, array] of Object.entries({ walls, costs })) {
      if (!array || array.length === cellCount) continue;
      throw new InputError(
        `\`${name}\` has ${array.length} values: expected \`width * height\`, ${cellCount}, row by row`,
      );
    }
    const values = costs ? new Float64Array(costs) : new Float64Array(cellCount).fill(1);
    if (walls) for (let index = 0; index < cellCount; index++) if (Number(walls[index]) !== 0) values[index] = Infinity;
    return new World(wasm.World.fromCosts(width, height, values));
  }

  get width(): number {
    return this.#world.width;
  }

  get height(): number {
    return this.#world.height;
  }

  /** A new row-major array with 1 for each wall. */
  get walls(): Uint8Array {
    return Uint8Array.from(this.costs, (cost) => Number(cost === Infinity));
  }

  /** A new row-major array of the cost of entering each cell, with `Infinity` for a wall. */
  get costs(): Float64Array {
    return this.#world.listCosts();
  }

  /** The number of the file's trips. A plain map has one. */
  get tripCount(): number {
    return this.#world.tripCount;
  }

  /** A new list of the file's trips, each with its `start`, its `goal` and, for its other options, its `row`. */
  get trips(): Trip[] {
    return JSON.parse(this.#world.listTrips());
  }

  /** A new map of the reserved routes, by agent id. */
  get traffic(): Map<number, Route> {
    const agents = this.#world.listAgents();
    return new Map(Route.unpackAll(this.#world.listTraffic()).map((route, index) => [agents[index] as number, route]));
  }

  /** Returns an independent copy. */
  copy(): World {
    return new World(this.#world.copy());
  }

  /** Releases the memory now, and not at garbage collection. The world is unusable afterwards. */
  free(): void {
    this.#edit().free();
  }

  /** Lists the cells of `place`. */
  cells(place: Place): Cell[] {
    const coordinates = this.#world.listCells(stringify(place));
    const getCell = (_: unknown, index: number) => [coordinates[2 * index], coordinates[2 * index + 1]] as Cell;
    return Array.from({ length: coordinates.length / 2 }, getCell);
  }

  /** Returns the name of a dynamic obstacle that is on a cell at `tick`. */
  hazardAt([x, y]: Cell, tick: number): string | undefined {
    return this.#world.findHazard(x, y, tick);
  }

  /** Returns the id of the traffic agent that is on a cell at `tick`. */
  agentAt([x, y]: Cell, tick: number): number | undefined {
    return this.#world.findAgent(x, y, tick);
  }

  /** Makes a cell a wall, or floor. A cell that a gate, patrol or agent uses cannot be a wall. */
  setWall([x, y]: Cell, isWall = true): void {
    this.#edit().setWall(x, y, isWall);
  }

  /** Sets the cost of entering a cell, an integer from 1 to 65,535. */
  setCost([x, y]: Cell, cost: number): void {
    this.#edit().setCost(x, y, cost);
  }

  /** Adds a blizzard that is on a cell at tick 0. */
  addBlizzard([x, y]: Cell, direction: CardinalDirection): void {
    this.#edit().addBlizzard(x, y, direction);
  }

  /** Adds a guard that moves one cell per tick, and returns its handle. */
  addPatrol(options: PatrolOptions): number {
    return this.#edit().addRule("patrol", stringify(options));
  }

  /** Adds a gate, and returns its handle. */
  addGate(options: GateOptions): number {
    return this.#edit().addRule("gate", stringify(options));
  }

  /** Adds a turn restriction, and returns its handle. */
  addJunction(options: JunctionOptions): number {
    return this.#edit().addRule("junction", stringify(options));
  }

  /** Removes the patrol, gate or junction with `handle`. */
  remove(handle: number): void {
    this.#edit().removeRule(handle);
  }

  /** Makes `route` traffic that later trips avoid, and returns the agent's id. */
  reserve(route: RouteLike): number {
    return this.reserveAll([route])[0] as number;
  }

  /** Reserves many routes, faster than one by one, and returns their ids. On an error none is reserved. */
  reserveAll(routes: readonly RouteLike[]): number[] {
    return [...this.#world.reserveAll(Route.packAll(routes))];
  }

  /** Removes the traffic agent with the id `agent`, and returns its route. */
  release(agent: number): Route {
    return new Route(this.#world.release(agent));
  }

  /** Builds now the indexes that speed up many searches with this motion model. It changes no arrival. */
  prepare(options: AgentOptions = {}): void {
    this.#world.prepare(stringify(options));
  }

  /** Finds the earliest route, or proves that there is none. */
  solve(options: SolveOptions = {}): Outcome {
    if (typeof options !== "object" || Array.isArray(options)) {
      throw new TypeError("expected an options object, such as { start, goal }");
    }
    const [planner, version] = [getPlanner(), this.#version];
    const { start, goal, ...others } = options;
    // Two cells are passed as numbers, so that the rest can be parsed once for many calls.
    const ends = isCell(start) && isCell(goal) ? ([start[0], start[1], goal[0], goal[1]] as const) : undefined;
    const request = stringify(ends ? others : options);
    if (request !== parsedRequest) planner.setRequest(request);
    parsedRequest = request;
    const numbers = ends ? planner.solveBetween(this.#world, ...ends) : planner.solve(this.#world);
    if (numbers.length === 0) return parseReport(planner.takeFailure());
    return new Found(new Route(numbers), () => {
      if (version !== this.#version) {
        throw new InputError("the world was edited after this search: read the result first, or solve on a `copy()`");
      }
      const endpoints = ends && { start: ends.slice(0, 2), goal: ends.slice(2) };
      return this.#world.describeRoute(numbers, stringify({ ...JSON.parse(request), ...endpoints }));
    });
  }

  /** Finds the route to the goal or, if it has none, to the reachable cell nearest to it. The goal may be a wall. */
  nearest(options: SolveOptions = {}): Approach {
    const approach = JSON.parse(getPlanner().findNearest(this.#world, stringify(options)));
    return approach.route ? { ...approach, route: new Route(Float64Array.from(approach.route)) } : approach;
  }

  /** Computes the least ticks from any cell of `sources` to each cell. */
  distancesFrom(sources: Place, options: DistanceOptions = {}): DistanceField {
    return this.#computeDistances(sources, false, options);
  }

  /** Computes the least ticks from each cell to any cell of `targets`. */
  distancesTo(targets: Place, options: DistanceOptions = {}): DistanceField {
    return this.#computeDistances(targets, true, options);
  }

  /** Counts the earliest routes and finds what they share or, if there is none, what blocks the way. */
  analyze(options: AnalyzeOptions = {}): Analysis {
    return parseReport(
      getPlanner().analyze(this.#world, stringify(options)),
      ({ routes, cells, list = [], ...others }) =>
        routes ? { ...others, count: BigInt(routes), cellCount: cells, routes: list.map(convertRoute) } : others,
    );
  }

  /** Plans an agent for each of `trips`, by default the file's, free of collisions. The world is not changed. */
  fleet(trips: readonly Trip[] = this.#listRows(), { initial, ...options }: FleetOptions = {}): Fleet {
    const report = getPlanner().planFleet(
      this.#world,
      stringify(trips),
      initial && Route.packAll(initial),
      stringify(options),
    );
    return parseReport(report, (fleet) => {
      const key = fleet.routes ? "routes" : "partialRoutes";
      return { ...fleet, [key]: fleet[key].map(convertRoute) };
    });
  }

  /** Validates `route` against `trip`, and reports the first violation. */
  check(route: RouteLike, trip: Trip = {}): Verdict {
    return parseReport(this.#world.checkRoute(Route.packAll([route]), stringify(trip)));
  }

  /** Lists the conflicts of a plan. With `trips`, it also validates each route against its trip. */
  checkPlan(routes: readonly RouteLike[], trips?: readonly Trip[], options: Trip = {}): PlanVerdict {
    return parseReport(this.#world.checkPlan(Route.packAll(routes), trips && stringify(trips), stringify(options)));
  }

  /** Solves the trip, if there is one, and returns its picture. "html" is a page that replays every tick. */
  draw(format: "svg" | "html" | "txt", options: DrawOptions = {}): string {
    return this.#render(format, options).picture;
  }

  /** Returns the input of the playground's player. Its schema is private to that. @hidden */
  createReplay(options: DrawOptions = {}): { status: string; picture: string } {
    return this.#render("replay", options);
  }

  #render(format: string, { routes, ...options }: DrawOptions): { status: string; picture: string } {
    const [status = "", picture = ""] = getPlanner().draw(
      this.#world,
      format,
      routes && Route.packAll(routes),
      stringify(options),
    );
    return { status, picture };
  }

  #computeDistances(place: Place, isReversed: boolean, options: DistanceOptions): DistanceField {
    return new DistanceField(
      new wasm.DistanceField(this.#world, stringify(place), isReversed, stringify(options)),
      this.width,
    );
  }

  #listRows(): Trip[] {
    return Array.from({ length: this.tripCount }, (_, row) => ({ row }));
  }

  #edit(): wasm.World {
    this.#version++;
    return this.#world;
  }
}

/** Reads a map or scenario. `path` names it in errors, and the paths in it are relative to that. */
export function parse(
  content: string | Uint8Array,
  { files, ...options }: LoadOptions & { path?: string } = {},
): World {
  return new World(useFiles(files, () => wasm.World.load(encodeText(content), stringify(options))));
}

/** Reads the map or scenario at `path`: from `files` if that option is set, and otherwise from Node's file system. */
export function load(path: string, { files, ...options }: LoadOptions = {}): World {
  return new World(useFiles(files, () => wasm.World.load(undefined, stringify({ ...options, path }))));
}

/** Reads the plan file at `path`, as `load` does, and returns each agent's route. */
export function readPaths(path: string, { files }: Pick<LoadOptions, "files"> = {}): Route[] {
  return Route.unpackAll(useFiles(files, () => wasm.readPaths(path)));
}
