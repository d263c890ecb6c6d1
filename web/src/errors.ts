/** Input that cannot be used. The message has the position, the cause and a suggested fix. */
export class InputError extends Error {
  override readonly name = "InputError";
  /** The line of the error in a text, from 1. */
  readonly line: number | undefined;
  /** The column of the error in a text, from 1. */
  readonly column: number | undefined;

  constructor(message: string, line?: number, column?: number) {
    super(message);
    this.line = line;
    this.column = column;
  }
}
