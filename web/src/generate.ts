import * as wasm from "#wasm";

/** Returns the text of a solvable blizzard valley. The size is that inside the border. */
export function valley(width: number, height: number, options: { density?: number; seed?: number } = {}): string {
  return wasm.generateValley(width, height, JSON.stringify(options));
}

/** Returns the text of a solvable car maze. It has no route below `minLength` segments and, if `unique`, one shortest. */
export function roads(
  width: number,
  height: number,
  options: { unique?: boolean; minLength?: number; seed?: number } = {},
): string {
  return wasm.generateRoads(width, height, JSON.stringify(options));
}
