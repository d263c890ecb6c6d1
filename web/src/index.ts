import { wasmModule } from "#platform";
import { initSync } from "#wasm";

initSync({ module: wasmModule });

export type { DistanceField } from "./distance-field.js";
export { InputError } from "./errors.js";
export type { Files } from "./files.js";
export * as generate from "./generate.js";
export type {
  Action,
  Analysis,
  Approach,
  Failure,
  Fleet,
  Found,
  Outcome,
  Pickup,
  PlanVerdict,
  State,
  Survey,
  Verdict,
  Violation,
} from "./results.js";
export { Route, type RouteJson, type RouteLike, type Step } from "./route.js";
export type * from "./types.js";
export type * from "./values.js";
export { load, parse, readPaths, World } from "./world.js";
