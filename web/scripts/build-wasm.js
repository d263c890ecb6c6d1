// Compiles crates/wayfront-wasm, and writes the module and its bindings to an empty `dist`.

import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";

const TARGET = "wasm32-unknown-unknown";

function runCargo(cargoArguments, environment = {}) {
  const env = { ...process.env, ...environment };
  return execFileSync("cargo", cargoArguments.flat(), { env, stdio: ["ignore", "pipe", "inherit"], encoding: "utf8" });
}

const messages = runCargo(
  [
    ["build", "--locked", "--package", "wayfront-wasm", "--profile", "wasm", "--target", TARGET],
    ["--message-format", "json-render-diagnostics"],
  ],
  { CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUSTFLAGS: "-C target-feature=+simd128" },
);
const artifactPaths = messages
  .trim()
  .split("\n")
  .flatMap((line) => JSON.parse(line).filenames ?? []);
const modulePath = artifactPaths.find((path) => path.endsWith(".wasm"));

rmSync("dist", { recursive: true, force: true });
runCargo(["run", "--locked", "--manifest-path", "bindgen/Cargo.toml", "--", modulePath, "dist/wasm"]);
