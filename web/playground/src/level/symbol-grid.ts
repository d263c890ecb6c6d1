import type { Cell } from "wayfront";
import type { TextEdit } from "./text-edit.ts";

/** The position in a text of each cell's symbol. */
export class SymbolGrid {
  readonly wallSymbol: string;
  readonly floorSymbol: string;
  readonly #rows: { offset: number; symbols: string }[];

  private constructor(rows: { offset: number; symbols: string }[], isMovingAi: boolean) {
    this.#rows = rows;
    this.wallSymbol = isMovingAi ? "@" : "#";
    this.floorSymbol = rows.some(({ symbols }) => symbols.includes(" ")) ? " " : ".";
  }

  /** Finds the rows in `mapText`, which begins at `offset`. A map that lacks one character per cell has none. */
  static find(mapText: string, offset: number, width: number, height: number): SymbolGrid | undefined {
    const lines = [...mapText.matchAll(/\S(?:.*\S)?/g)].filter(
      ([line]) => line.length === width && !line.startsWith("```"),
    );
    if (lines.length < height) return undefined;
    // Any title or header comes first.
    const rows = lines.slice(-height).map((match) => ({ offset: offset + match.index, symbols: match[0] }));
    return new SymbolGrid(rows, /^\s*type /i.test(mapText));
  }

  getSymbol([x, y]: Cell): string {
    return this.#rows[y]?.symbols[x] ?? "";
  }

  /** Returns the cell of `symbol`, if it occurs exactly once. */
  findUnique(symbol: string): Cell | undefined {
    const [first, second] = this.#rows.filter(({ symbols }) => symbols.includes(symbol));
    if (!first || second || first.symbols.indexOf(symbol) !== first.symbols.lastIndexOf(symbol)) return undefined;
    return [first.symbols.indexOf(symbol), this.#rows.indexOf(first)];
  }

  /** Returns whether the symbol of `cell` is a letter that can name it. */
  isNamed(cell: Cell): boolean {
    return this.wallSymbol === "#" && /[A-Za-uw-z]/.test(this.getSymbol(cell));
  }

  setSymbol([x, y]: Cell, symbol: string): TextEdit {
    const from = (this.#rows[y]?.offset ?? 0) + x;
    return { from, to: from + 1, insert: symbol };
  }
}
