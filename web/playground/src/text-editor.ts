// The CodeMirror editor. Its history is the undo history of the map's tools too.

import {
  defaultKeymap,
  history,
  historyKeymap,
  isolateHistory,
  redo,
  redoDepth,
  undo,
  undoDepth,
} from "@codemirror/commands";
import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { toml } from "@codemirror/legacy-modes/mode/toml";
import { type Diagnostic, lintGutter, setDiagnostics } from "@codemirror/lint";
import { Compartment } from "@codemirror/state";
import { drawSelection, EditorView, highlightActiveLine, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import type { InputError } from "wayfront";
import { computeEdit } from "./level/text-edit.ts";

const TOML_SUPPORT = [
  StreamLanguage.define(toml),
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: tags.comment, color: "#647387", fontStyle: "italic" },
      { tag: tags.propertyName, color: "#0072b2" },
      { tag: tags.atom, color: "#8a3f71", fontWeight: "bold" },
      { tag: tags.number, color: "#a83a00" },
    ]),
  ),
];

export class TextEditor {
  readonly #view: EditorView;
  readonly #language = new Compartment();
  #isToml = false;
  #hasError = false;

  constructor(parent: Element, text: string, onChange: (text: string) => void) {
    const extensions = [
      [lineNumbers(), lintGutter(), highlightActiveLine(), drawSelection(), history(), this.#language.of([])],
      keymap.of([...defaultKeymap, ...historyKeymap]),
      EditorView.contentAttributes.of({ "aria-label": "Scenario text" }),
      EditorView.updateListener.of((update) => update.docChanged && onChange(this.text)),
    ];
    this.#view = new EditorView({ parent, doc: text, extensions });
  }

  get text(): string {
    return this.#view.state.doc.toString();
  }

  get canUndo(): boolean {
    return undoDepth(this.#view.state) > 0;
  }

  get canRedo(): boolean {
    return redoDepth(this.#view.state) > 0;
  }

  undo(): void {
    undo(this.#view);
  }

  redo(): void {
    redo(this.#view);
  }

  /** Replaces the text, as a new undo step or as part of the previous one. */
  setText(text: string, isNewStep: boolean): void {
    const changes = computeEdit(this.text, text);
    // The history joins the events of a composition however far apart they are.
    const grouping = isNewStep ? { annotations: isolateHistory.of("before") } : { userEvent: "input.type.compose" };
    this.#view.dispatch({ changes, ...grouping });
  }

  /** A bare map is not highlighted, since its walls would be comments. */
  setHighlighting(isToml: boolean): void {
    if (isToml !== this.#isToml)
      this.#view.dispatch({ effects: this.#language.reconfigure(isToml ? TOML_SUPPORT : []) });
    this.#isToml = isToml;
  }

  /** Marks the position of `error`, if it has one. */
  markError(error: InputError | undefined): void {
    const { state } = this.#view;
    const diagnostics: Diagnostic[] = [];
    if (error?.line && error.line <= state.doc.lines) {
      const line = state.doc.line(error.line);
      const from = Math.min(line.from + (error.column ?? 1) - 1, line.to);
      const markedLength = /^ +\| +(\^+)$/m.exec(error.message)?.[1]?.length ?? 1;
      diagnostics.push({ from, to: Math.min(from + markedLength, line.to), severity: "error", message: error.message });
    }
    if (this.#hasError || diagnostics.length > 0) this.#view.dispatch(setDiagnostics(state, diagnostics));
    this.#hasError = diagnostics.length > 0;
  }
}
