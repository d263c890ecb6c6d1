/** Replaces the characters from `from` up to `to`. */
export interface TextEdit {
  from: number;
  to: number;
  insert: string;
}

/** Applies `edits` at their offsets in the original `text`. They must not overlap, unless they are equal and keep the length. */
export function applyEdits(text: string, edits: TextEdit[]): string {
  const lastFirst = edits.toSorted((a, b) => b.from - a.from);
  return lastFirst.reduce((result, { from, to, insert }) => result.slice(0, from) + insert + result.slice(to), text);
}

/** Returns the smallest single edit that turns `before` into `after`. */
export function computeEdit(before: string, after: string): TextEdit {
  let [from, beforeEnd, afterEnd] = [0, before.length, after.length];
  while (from < beforeEnd && from < afterEnd && before[from] === after[from]) from++;
  while (from < beforeEnd && from < afterEnd && before[beforeEnd - 1] === after[afterEnd - 1]) {
    beforeEnd--;
    afterEnd--;
  }
  return { from, to: beforeEnd, insert: after.slice(from, afterEnd) };
}
