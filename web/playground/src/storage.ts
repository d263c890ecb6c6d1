// Levels in local storage, in links and in files.

import lzString from "lz-string";
import { EXAMPLE_FILES } from "./examples.ts";
import type { Source } from "./level/level.ts";

const STORAGE_KEY = "wayfront-level";
const LINK_PREFIX = "#level=";

/** Creates a source that can also name the examples' files. Its line ends are those of the editor. */
export function createSource(name: string, text: string, files: Source["files"] = {}): Source {
  return { name, text: text.replace(/\r\n?/g, "\n"), files: { ...EXAMPLE_FILES, ...files } };
}

/** Only the user's own files that the text names are included, so a link reveals no other. */
function serializeSource({ name, text, files }: Source): string {
  const ownFiles = Object.entries(files).filter(
    ([path, content]) => content !== EXAMPLE_FILES[path] && text.includes(path),
  );
  return JSON.stringify({ name, text, files: Object.fromEntries(ownFiles) });
}

/** Throws if `json` is not a serialized source. */
function deserializeSource(json: string): Source {
  const { name, text, files } = JSON.parse(json);
  if (![name, text, ...Object.values(files)].every((value) => typeof value === "string"))
    throw new TypeError("expected strings");
  return createSource(name, text, files);
}

/** Returns `false` if storage is full or disabled. */
export function storeSource(source: Source): boolean {
  try {
    localStorage.setItem(STORAGE_KEY, serializeSource(source));
    return true;
  } catch {
    return false;
  }
}

export function restoreSource(): Source | undefined {
  try {
    return deserializeSource(localStorage.getItem(STORAGE_KEY) ?? "");
  } catch {
    return undefined;
  }
}

export function createLink(source: Source): string {
  return new URL(LINK_PREFIX + lzString.compressToEncodedURIComponent(serializeSource(source)), location.href).href;
}

/** Returns the level in the page's address, and removes it from there so that a reload keeps later edits. */
export function takeLinkedSource(): Source | undefined {
  if (!location.hash.startsWith(LINK_PREFIX)) return undefined;
  const payload = location.hash.slice(LINK_PREFIX.length);
  clearLink();
  try {
    return deserializeSource(lzString.decompressFromEncodedURIComponent(payload));
  } catch (cause) {
    throw new Error("The link is incomplete or damaged.", { cause });
  }
}

export function clearLink(): void {
  if (location.hash) history.replaceState(null, "", location.pathname + location.search);
}

/** Reads a level. Of several `files`, it is the scenario, and the others are those that it names. */
export async function readSource(files: File[]): Promise<Source> {
  const entries = await Promise.all(files.map(async (file) => [file.name, await readText(file)] as const));
  const [name = "", text = ""] = entries.find(([name]) => name.endsWith(".toml")) ?? entries[0] ?? [];
  return createSource(name, text, Object.fromEntries(entries.filter((entry) => entry[0] !== name)));
}

/** Unlike `File.text`, a `FileReader` honors a UTF-16 byte order mark. */
async function readText(file: File): Promise<string> {
  const reader = new FileReader();
  await new Promise((resolve) => Object.assign(reader, { onloadend: resolve }).readAsText(file));
  if (typeof reader.result === "string" && !reader.result.includes("\0")) return reader.result;
  throw new Error(`${file.name} cannot be read as text.`);
}

export function downloadText(name: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text]));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  URL.revokeObjectURL(href);
}
