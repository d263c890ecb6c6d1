// File access for the library, which calls `readFile` for each path that a scenario or an option names.

import { readSystemFile } from "#platform";

/** File contents by path. */
export type Files = Readonly<Record<string, string | Uint8Array>>;

let activeFiles: Files | undefined;

export function encodeText(content: string | Uint8Array): Uint8Array {
  if (typeof content === "string") return new TextEncoder().encode(content);
  if (content instanceof Uint8Array) return content;
  throw new TypeError("expected a string or a Uint8Array");
}

/** Runs `callback` with `files`, if there are any, in place of the file system. */
export function useFiles<T>(files: Files | undefined, callback: () => T): T {
  activeFiles = files;
  try {
    return callback();
  } finally {
    activeFiles = undefined;
  }
}

export function readFile(path: string): Uint8Array {
  if (!activeFiles) return readSystemFile(path);
  const name = [path, path.replace(/^\.\//, "")].find((name) => Object.hasOwn(activeFiles ?? {}, name));
  if (name === undefined) throw new Error("it is not among the given files");
  return encodeText(activeFiles[name] as string | Uint8Array);
}
