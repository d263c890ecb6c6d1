import { type Cell, type Files, InputError, type Place, parse, type Trip, type World } from "wayfront";
import { SymbolGrid } from "./symbol-grid.ts";
import { applyEdits, type TextEdit } from "./text-edit.ts";
import { type KeyPath, TomlDocument } from "./toml-document.ts";

/** A level as the user has it: the text, its file name, and the other files that it may name. */
export interface Source {
  name: string;
  text: string;
  files: Files;
}

/** A place of one cell, which can be dragged. */
export interface Handle {
  path: KeyPath;
  cell: Cell;
}

const PLACE_PATH =
  /^(trip(\.\d+)?\.(via|collect)\.\d+|patrol\.\d+\.route\.\d+|gate\.\d+\.key|(gate|junction)\.\d+\.at)$/;

export const isSameCell = (a: Cell, b: Cell): boolean => a[0] === b[0] && a[1] === b[1];
const isCell = (place: unknown): place is Cell => Array.isArray(place) && typeof place[0] === "number";

/** One immutable version of the text, with what the map's tools need to know about it. It runs no search. */
export class Level {
  readonly source: Source;
  readonly error: InputError | undefined;
  readonly trips: Trip[] = [];
  /** Absent if the text is a bare map. */
  readonly toml: TomlDocument | undefined;
  /** Absent if the map is not drawn in the text with one character per cell. */
  readonly grid: SymbolGrid | undefined;
  readonly handles: Handle[] = [];
  /** The cells of each gate. */
  readonly gates: Cell[][] = [];

  constructor(source: Source) {
    this.source = source;
    let world: World | undefined;
    try {
      world = parse(source.text, { path: source.name, files: source.files });
      this.trips = world.trips;
      this.toml = parseToml(source.text);
      const range = this.toml ? this.toml.getStringRange("map") : [0, source.text.length];
      this.grid = range && SymbolGrid.find(source.text.slice(...range), range[0] ?? 0, world.width, world.height);
      this.#findHandles(world);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      this.error = error;
    } finally {
      world?.free();
    }
  }

  withText(text: string): Level {
    return text === this.source.text ? this : new Level({ ...this.source, text });
  }

  withEdits(edits: TextEdit[]): Level {
    return this.withText(applyEdits(this.source.text, edits));
  }

  /** Applies the edits that `createEdits` returns for the TOML. A bare map is first wrapped in a scenario. */
  editToml(createEdits: (toml: TomlDocument) => TextEdit[]): Level {
    const text = this.toml ? this.source.text : `map = '''\n${this.source.text.trimEnd()}\n'''\n`;
    return this.withText(applyEdits(text, createEdits(this.toml ?? new TomlDocument(text))));
  }

  getTripPath(row: number): KeyPath {
    return this.toml?.has("trip.0") ? `trip.${row}` : "trip";
  }

  #findHandles(world: World): void {
    for (const [row, trip] of this.trips.entries()) {
      for (const key of ["start", "goal"] as const) {
        const cell = trip[key];
        if (isCell(cell)) this.handles.push({ path: `${this.getTripPath(row)}.${key}`, cell });
      }
    }
    const { toml } = this;
    for (const placePath of toml?.listPaths().filter((path) => PLACE_PATH.test(path)) ?? []) {
      const path = toml?.has(`${placePath}.at`) ? `${placePath}.at` : placePath;
      const place = toml?.getValue(path) as Place;
      // "K:5" is a place with a dwell, which a cell would drop.
      if (typeof place === "string" && place.includes(":")) continue;
      const [cell, ...others] = world.cells(place);
      if (cell && others.length === 0) this.handles.push({ path, cell });
      if (cell && /^gate\.\d+\.at$/.test(path)) this.gates.push([cell, ...others]);
    }
  }
}

function parseToml(text: string): TomlDocument | undefined {
  try {
    const toml = new TomlDocument(text);
    return toml.has("map") || toml.has("map_file") ? toml : undefined;
  } catch {
    // A bare map is rarely valid TOML.
    return undefined;
  }
}
