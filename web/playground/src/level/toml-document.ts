// Edits of a TOML text. Each replaces only the source ranges of the nodes that it changes, so comments are kept.

import { type AST, getStaticTOMLValue, parseTOML } from "toml-eslint-parser";
import type { TextEdit } from "./text-edit.ts";

/** Keys and array indexes, joined by dots: "patrol.0.route.2". */
export type KeyPath = string;

const joinPath = (...parts: (string | number)[]): KeyPath => parts.filter((part) => part !== "").join(".");
const createInsertion = (offset: number, insert: string): TextEdit => ({ from: offset, to: offset, insert });

export class TomlDocument {
  readonly #text: string;
  readonly #values = new Map<KeyPath, AST.TOMLContentNode>();
  readonly #tables = new Map<KeyPath, AST.TOMLTable>();

  /** Throws if `text` is not TOML. */
  constructor(text: string) {
    this.#text = text;
    for (const node of parseTOML(text, { tomlVersion: "1.1" }).body[0].body) {
      if (node.type === "TOMLKeyValue") {
        this.#indexPair("", node);
        continue;
      }
      const path = joinPath(...node.resolvedKey);
      this.#tables.set(path, node);
      for (const pair of node.body) this.#indexPair(path, pair);
    }
  }

  /** Lists the paths of all values, in order. */
  listPaths(): KeyPath[] {
    return [...this.#values.keys()];
  }

  has(path: KeyPath): boolean {
    return this.#values.has(path) || this.#tables.has(path);
  }

  getValue(path: KeyPath): unknown {
    const node = this.#values.get(path);
    return node && getStaticTOMLValue(node);
  }

  /** Returns the offsets of the string at `path`, without its quotes. */
  getStringRange(path: KeyPath): [from: number, to: number] | undefined {
    const node = this.#values.get(path);
    if (node?.type !== "TOMLValue" || node.kind !== "string") return undefined;
    const quoteCount = node.multiline ? 3 : 1;
    return [node.range[0] + quoteCount, node.range[1] - quoteCount];
  }

  /** Sets `path` to the TOML `literal`. If the key is missing it is added, and so is its table. */
  setValue(path: KeyPath, literal: string): TextEdit {
    const node = this.#values.get(path);
    if (node) return { from: node.range[0], to: node.range[1], insert: literal };
    const [tablePath, key] = [path.slice(0, path.lastIndexOf(".")), path.slice(path.lastIndexOf(".") + 1)];
    const [table, inlineTable] = [this.#tables.get(tablePath), this.#values.get(tablePath)];
    const pair = `${key} = ${literal}`;
    if (table) return createInsertion(this.#findLineEnd((table.body.at(-1) ?? table).range[1]), `\n${pair}`);
    if (inlineTable?.type === "TOMLInlineTable") {
      const last = inlineTable.body.at(-1);
      return last
        ? createInsertion(last.range[1], `, ${pair}`)
        : createInsertion(inlineTable.range[0] + 1, ` ${pair} `);
    }
    const isDottedSibling = ([other, { parent }]: [KeyPath, AST.TOMLContentNode]) =>
      other.startsWith(`${tablePath}.`) && parent.parent.type === "TOMLTopLevelTable";
    const sibling = [...this.#values].find(isDottedSibling)?.[1];
    if (sibling) return createInsertion(this.#findLineEnd(sibling.range[1]), `\n${tablePath}.${pair}`);
    return this.#append(`[${tablePath}]\n${pair}`);
  }

  /** Adds a table to the top-level array `name`. The values of `entries` are TOML literals. */
  addTable(name: string, entries: Record<string, string>): TextEdit {
    const pairs = Object.entries(entries).map(([key, literal]) => `${key} = ${literal}`);
    const array = this.#values.get(name);
    if (array?.type !== "TOMLArray") return this.#append([`[[${name}]]`, ...pairs].join("\n"));
    const [last, literal] = [array.elements.at(-1), `{ ${pairs.join(", ")} }`];
    return last ? createInsertion(last.range[1], `, ${literal}`) : createInsertion(array.range[0] + 1, literal);
  }

  /** Removes the element at `path` from an array of tables. */
  removeTable(path: KeyPath): TextEdit[] {
    const [table, inlineTable] = [this.#tables.get(path), this.#values.get(path)];
    if (inlineTable) return [this.#removeWith(inlineTable.range, /\s*,[ \t]*/y)];
    if (!table) return [];
    const headerRange: AST.Range = [table.range[0], this.#text.indexOf("]]", table.key.range[1]) + 2];
    const edits = [headerRange, ...table.body.map(({ range }) => range)].map((range) =>
      this.#removeWith(range, /[ \t]*\n?/y),
    );
    // The blank line before the table goes with it.
    const [header] = edits;
    if (header && this.#text.startsWith("\n\n", header.from - 2)) header.from--;
    return edits;
  }

  /** Removes `range`, and the match of the sticky `suffix` after it. */
  #removeWith([from, to]: AST.Range, suffix: RegExp): TextEdit {
    suffix.lastIndex = to;
    return { from, to: to + (suffix.exec(this.#text)?.[0].length ?? 0), insert: "" };
  }

  #append(block: string): TextEdit {
    return { from: this.#text.trimEnd().length, to: this.#text.length, insert: `\n\n${block}\n` };
  }

  #findLineEnd(offset: number): number {
    const lineEnd = this.#text.indexOf("\n", offset);
    return lineEnd < 0 ? this.#text.length : lineEnd;
  }

  #indexPair(tablePath: KeyPath, { key, value }: AST.TOMLKeyValue): void {
    this.#indexValue(joinPath(tablePath, ...getStaticTOMLValue(key)), value);
  }

  #indexValue(path: KeyPath, node: AST.TOMLContentNode): void {
    this.#values.set(path, node);
    if (node.type === "TOMLInlineTable") for (const pair of node.body) this.#indexPair(path, pair);
    if (node.type === "TOMLArray")
      for (const [index, element] of node.elements.entries()) this.#indexValue(joinPath(path, index), element);
  }
}
