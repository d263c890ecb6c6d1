import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import {
  type Cell,
  type Found,
  generate,
  InputError,
  load,
  type Outcome,
  parse,
  Route,
  readPaths,
  World,
} from "wayfront";

const getExamplePath = (name: string) => join(import.meta.dirname, "../../examples", name);
const createRing = () => parse("S...E\n.###.\n.....");

function requireFound(outcome: Outcome): Found {
  if (outcome.status !== "found") throw new Error(outcome.reason);
  return outcome;
}

describe("worlds", () => {
  test("text, bytes and files give the same world", () => {
    const [path, legs] = [getExamplePath("valley.txt"), [18, 41, 54]];
    for (const world of [load(path), parse(readFileSync(path)), parse(readFileSync(path, "utf8"))]) {
      expect(requireFound(world.solve({ trips: 3 })).legs).toEqual(legs);
    }
    expect(requireFound(load(getExamplePath("car-maze.txt")).solve()).segments).toHaveLength(30);
  });

  test("bytes may have a byte order mark", () => {
    const encode = (encoding: BufferEncoding) => Buffer.from("\ufeffS█E\r\n...", encoding);
    const contents = [encode("utf8"), encode("utf16le"), encode("utf16le").swap16()];
    expect(contents.map((bytes) => parse(bytes).solve().arrival)).toEqual([4, 4, 4]);
  });

  test("a scenario reads the files that it names", () => {
    expect(load(getExamplePath("errand.toml")).traffic.size).toBe(24);
    expect(readPaths(getExamplePath("warehouse.paths"))).toHaveLength(24);
    const files = { "levels/room.txt": "S..E" };
    expect(parse('map_file = "room.txt"', { path: "levels/level.toml", files }).solve().arrival).toBe(3);
    expect(() => parse('map_file = "room.txt"', { files })).toThrow(/1:12: cannot read the file/);
  });

  test("arrays and legends set walls and costs", () => {
    const world = World.fromArray({
      width: 3,
      height: 2,
      walls: new Uint8Array([0, 0, 0, 0, 0, 1]),
      costs: [1, 9, 1, 1, 2, 1],
    });
    expect([...world.costs]).toEqual([1, 9, 1, 1, 2, Infinity]);
    expect([...world.walls]).toEqual([0, 0, 0, 0, 0, 1]);
    expect(world.solve({ start: [0, 0], goal: [2, 0], diagonal: "always" }).route?.cells).toEqual([
      [0, 0],
      [1, 1],
      [2, 0],
    ]);
    expect([...parse("S~E\nX..", { wall: "X", cost: { "~": 5 } }).costs]).toEqual([1, 5, 1, Infinity, 1, 1]);
  });

  test("edits change the result, and not that of a copy", () => {
    const world = createRing();
    const copy = world.copy();
    const gate = world.addGate({ at: [2, 0], opens: 100, name: "door" });
    expect([world.solve().arrival, world.hazardAt([2, 0], 99), copy.solve().arrival]).toEqual([8, 'gate "door"', 4]);
    world.setCost([2, 2], 3);
    expect(world.solve().arrival).toBe(10);
    world.setWall([2, 2]);
    expect(world.solve().arrival).toBe(102);
    world.remove(gate);
    world.addJunction({ at: [1, 0], exits: ["west"] });
    expect(world.solve().status).toBe("none");
    copy.addPatrol({ route: [{ at: [2, 2], facing: "west" }], sightRange: 1 });
    expect(copy.hazardAt([1, 2], 0)).toMatch(/sight/);
  });

  test("generated puzzles are solvable", () => {
    expect(parse(generate.valley(20, 8, { seed: 1 })).solve({ trips: 3 }).status).toBe("found");
    expect(parse(generate.roads(5, 5, { unique: true, minLength: 20 })).analyze()).toMatchObject({ unique: true });
  });
});

describe("queries", () => {
  test("a route has cells, ticks and actions, and survives JSON", () => {
    const world = new World(3, 3);
    const trip = { start: [0, 0], goal: [0, 2], heading: "east", turnTicks: 2, depart: 2 ** 39 } as const;
    const result = requireFound(world.solve(trip));
    expect(result.route.steps.map(({ tick }) => tick - 2 ** 39)).toEqual([0, 3, 4]);
    expect([0, 2 ** 39 + 2, 2 ** 39 + 3].map((tick) => result.route.at(tick))).toEqual([undefined, [0, 0], [0, 1]]);
    expect(result.actions.map(({ action }) => action)).toEqual(["turn-right", "forward"]);
    expect(String(result)).toMatch(/^Earliest arrival/);
    expect(Route.fromJSON(JSON.stringify(result)).toJSON()).toEqual(result.route.toJSON());
    expect(world.check(result.route, trip).status).toBe("legal");
  });

  test("a query does not inherit the endpoints or the limits of the previous one", () => {
    const world = createRing();
    expect(world.solve({ start: [0, 2], goal: [1, 2] }).arrival).toBe(1);
    expect(world.solve().arrival).toBe(4);
    expect(world.solve({ horizon: 3 })).toMatchObject({
      status: "undecided",
      reason: expect.stringMatching(/horizon/),
    });
    expect(world.solve().arrival).toBe(4);
  });

  test("a result is described after a reservation, but not after an edit", () => {
    const world = createRing();
    const [first, second] = [requireFound(world.solve()), requireFound(world.solve())];
    const expected = JSON.stringify(world.solve());
    world.reserve(first.route);
    expect(JSON.stringify(first)).toBe(expected);
    world.setCost([0, 2], 2);
    expect(() => second.actions).toThrow(/edited/);
    expect(second.route.cells).toHaveLength(5);
  });

  test("the states of the largest map may outnumber the addresses", () => {
    const world = new World(8192, 8192);
    const trip = { start: [0, 0], goal: [9, 9], diagonal: "always", maxStraight: 3 } as const;
    expect(world.solve(trip).arrival).toBe(new World(20, 20).solve(trip).arrival);
    world.free();
  });

  test("keys and items", () => {
    const world = parse("k.S.D.c");
    world.addGate({ at: "D", key: "k" });
    expect(requireFound(world.solve({ goal: "any", collect: ["c"] })).collected).toEqual([8]);
  });

  test("distance fields equal the searches, with and without an index", () => {
    const walls = Array.from({ length: 70 * 70 }, (_, index) => (index * index) % 11 === 3);
    const world = World.fromArray({ width: 70, height: 70, walls });
    const goals = walls.flatMap((isWall, index): Cell[] =>
      isWall || index % 13 ? [] : [[index % 70, Math.floor(index / 70)]],
    );
    for (const octile of [false, true]) {
      const field = world.distancesFrom([0, 0], { octile });
      const solveAll = () => goals.map((goal) => world.solve({ start: [0, 0], goal, octile }).arrival ?? Infinity);
      expect(solveAll()).toEqual(goals.map((goal) => field.cost(goal)));
      world.prepare({ octile });
      expect(solveAll()).toEqual(goals.map((goal) => field.cost(goal)));
    }
    const field = createRing().distancesTo("E", { maxCost: 2 });
    expect([field.route([2, 0])?.arrival, field.route([1, 0]), field.cost([5, 0])]).toEqual([2, undefined, Infinity]);
  });

  test("the nearest cell to a wall", () => {
    const approach = parse("S..#E").nearest({ goal: [3, 0] });
    expect([approach.status, approach.distance, approach.route?.arrival]).toEqual(["nearest", 1, 2]);
  });

  test("traffic is reserved and released", () => {
    const world = new World(3, 2);
    const agent = world.reserve([
      [2, 0],
      [1, 0],
    ]);
    expect([world.agentAt([1, 0], 100), world.solve({ start: [0, 0], goal: [2, 0] }).arrival]).toEqual([agent, 4]);
    expect(world.release(agent).cells).toEqual([
      [2, 0],
      [1, 0],
    ]);
    expect(world.solve({ start: [0, 0], goal: [2, 0] }).arrival).toBe(2);
  });

  test("a fleet is legal, also under a time limit", () => {
    const world = load(getExamplePath("warehouse.map"), { scen: getExamplePath("warehouse.scen") });
    for (const options of [{}, { timeLimit: 0.5 }, { iterations: 10, turnTicks: 1 }]) {
      const { routes = [] } = world.fleet(undefined, options);
      expect(world.checkPlan(routes, world.trips)).toMatchObject({ status: "legal", pairedTrips: 24 });
    }
    const swap = [
      { start: [0, 0], goal: [1, 0] },
      { start: [1, 0], goal: [0, 0] },
    ] as const;
    expect(new World(2, 1).fleet(swap).status).toBe("none");
    expect(
      new World(2, 1).checkPlan([
        [
          [0, 0],
          [1, 0],
        ],
        [
          [1, 0],
          [0, 0],
        ],
      ]).violations[0]?.rule,
    ).toBe("swap");
  });

  test("an analysis counts routes exactly, or names the blocker", () => {
    const analysis = new World(40, 40).analyze({ start: [0, 0], goal: [39, 39], list: 2, survey: true });
    expect(analysis).toMatchObject({ count: 27217014869199032015600n, cellCount: 1600, survey: { lostStates: 0 } });
    expect(analysis.status === "found" && analysis.routes.map((route) => route.arrival)).toEqual([78, 78]);
    const world = parse("S.E");
    world.addGate({ at: [1, 0], closes: 0, name: '{"snake_case":' });
    expect(world.analyze()).toMatchObject({ status: "none", lifts: [{ name: '{"snake_case":', arrival: 2 }] });
  });

  test("pictures", () => {
    expect(createRing().draw("svg")).toMatch(/^<svg.*Earliest arrival: tick 4/s);
    expect(
      new World(3, 2).draw("txt", {
        routes: [
          [
            [0, 0],
            [1, 0],
          ],
        ],
      }),
    ).toMatch(/1 robot/);
  });
});

describe("invalid input", () => {
  test("an error in a text has its position", () => {
    const expected = {
      name: "InputError",
      line: 3,
      column: 1,
      message: expect.stringMatching(/did you mean `turn_ticks`/),
    };
    expect(() => parse("map = 'S.E'\n[agent]\nturn_tick = 1")).toThrow(expect.objectContaining(expected));
  });

  test.each<[RegExp, (world: World) => unknown]>([
    [/unknown option `turn_tick`/, (world) => world.solve({ turnTick: 1 } as object)],
    [/`depart`.*NaN/, (world) => world.solve({ depart: Number.NaN })],
    [/`trips`/, (world) => world.solve({ trips: 2 ** 32 + 1 })],
    [/`budget`/, (world) => world.solve({ budget: 0 })],
    [/`x` value 0.5/, (world) => world.solve({ start: [0.5, 0], goal: [1, 0] })],
    [/`x` value 4294967296/, (world) => world.setWall([2 ** 32, 0])],
    [/\[-1, 0\] is off/, (world) => world.solve({ start: [-1, 0], goal: [1, 0] })],
    [/trip 1: .*wall/, (world) => world.fleet([{}, { start: [1, 1] }])],
    [/`time_limit`/, (world) => world.fleet(undefined, { timeLimit: -1 })],
    [/gate/, (world) => world.addGate({ at: [1, 0] })],
    [/no traffic agent 7/, (world) => world.release(7)],
    [/cost 0 at index 1/, () => World.fromArray({ width: 2, height: 1, costs: [1, 0] })],
    [/has 1 values/, () => World.fromArray({ width: 2, height: 1, walls: [0] })],
    [/65,?536/, () => new World(65536, 65536)],
    [/cannot read the file/, () => load(getExamplePath("missing.txt"))],
  ])("%s", (message, call) => {
    const world = createRing();
    expect(() => call(world)).toThrow(InputError);
    expect(() => call(world)).toThrow(message);
    expect(world.solve().arrival).toBe(4);
  });
});
