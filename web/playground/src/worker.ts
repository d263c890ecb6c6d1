// Runs the searches, so that a slow one neither blocks the page nor outlives `terminate`.

import { InputError, parse, type World } from "wayfront";
import type { SearchReply, SearchRequest } from "./search-client.ts";

function createReply(world: World, reachableCells: boolean): SearchReply {
  if (world.tripCount === 1) return world.createReplay({ reachableCells });
  const fleet = world.fleet();
  if (fleet.status !== "found") return { error: String(fleet) };
  return { ...world.createReplay({ routes: fleet.routes }), status: fleet.status };
}

addEventListener("message", ({ data: { source, reachableCells } }: MessageEvent<SearchRequest>) => {
  let world: World | undefined;
  try {
    world = parse(source.text, { path: source.name, files: source.files });
    postMessage(createReply(world, reachableCells));
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    postMessage({ error: error.message });
  } finally {
    world?.free();
  }
});

// A message that arrives while the WebAssembly module is loading would be lost.
postMessage("ready");
