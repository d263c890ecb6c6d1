const response = await fetch(new URL("../wasm/wayfront_bg.wasm", import.meta.url));
if (!response.ok) throw new Error(`cannot fetch ${response.url}: status ${response.status}`);

// `compileStreaming` would fail on a server that does not know the MIME type of `.wasm`.
export const wasmModule: BufferSource | WebAssembly.Module = await WebAssembly.compile(await response.arrayBuffer());

export function readSystemFile(_path: string): Uint8Array {
  throw new Error("a browser has no file system, so pass it in the option `files`");
}
