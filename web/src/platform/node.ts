import { readFileSync } from "node:fs";

export const wasmModule: BufferSource | WebAssembly.Module = readFileSync(
  new URL("../wasm/wayfront_bg.wasm", import.meta.url),
);

export const readSystemFile: (path: string) => Uint8Array = (path) => readFileSync(path);
