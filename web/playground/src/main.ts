// Connects the text, the map, the searches and the page's controls. The text is the only state of a level.

import type { InputError } from "wayfront";
import { DEFAULT_EXAMPLE, EXAMPLE_FILES, listExamples } from "./examples.ts";
import { Level, type Source } from "./level/level.ts";
import { MapView } from "./map-view.ts";
import { SearchClient, type SearchReply } from "./search-client.ts";
import {
  clearLink,
  createLink,
  createSource,
  downloadText,
  readSource,
  restoreSource,
  storeSource,
  takeLinkedSource,
} from "./storage.ts";
import { TextEditor } from "./text-editor.ts";
import { TOOLS, type Tool } from "./tools.ts";

const STORE_DELAY_MS = 300;

const getElement = <T extends HTMLElement>(id: string) => document.getElementById(id) as T;
const [hint, errorPanel, playerContainer] = [getElement("hint"), getElement("error"), getElement("player")];
const [exampleSelect, costSelect] = [getElement<HTMLSelectElement>("examples"), getElement<HTMLSelectElement>("cost")];
const [undoButton, redoButton] = [getElement<HTMLButtonElement>("undo"), getElement<HTMLButtonElement>("redo")];
const fileInput = getElement<HTMLInputElement>("file-input");

const createExample = (name: string): Source => createSource(name, EXAMPLE_FILES[name] ?? "");

let level = new Level(restoreSource() ?? createExample(DEFAULT_EXAMPLE));
let tool: Tool = TOOLS.Move;
let storeTimer: ReturnType<typeof setTimeout> | undefined;
/** Whether the next replay is of another level, so that the camera and the tick start over. */
let needsReset = false;
/** The sources on either side of each replacement, by text, so that undo and redo restore their names and files. */
const replacedSources = new Map<string, Source>();

const editor = new TextEditor(getElement("editor"), level.source.text, (text) => {
  if (text !== level.source.text) setLevel(new Level(replacedSources.get(text) ?? { ...level.source, text }));
  showLevel();
  clearLink();
  clearTimeout(storeTimer);
  storeTimer = setTimeout(storeLevel, STORE_DELAY_MS);
});
const searches = new SearchClient({
  onReply: showReply,
  onSlowChange: (isSlow) => {
    getElement("progress").hidden = !isSlow;
  },
});
const { player } = new MapView(playerContainer, {
  getLevel: () => level,
  getTool: () => tool,
  getCost: () => Number(costSelect.value),
  applyLevel,
  undo: () => editor.undo(),
  showRefusal: (error) => showNotice(error && `Not changed: ${getCause(error)}.`),
});

/** Makes `next` current, and starts its search at once so that the worker runs while the editor updates. */
function setLevel(next: Level): void {
  level = next;
  if (level.error) searches.cancel();
  else searches.search(level.source);
}

function applyLevel(next: Level, isNewStep: boolean): void {
  const hasSameText = next.source.text === level.source.text;
  setLevel(next);
  if (hasSameText) showLevel();
  else editor.setText(next.source.text, isNewStep);
}

function replaceLevel(source: Source): void {
  for (const version of [level.source, source]) replacedSources.set(version.text, version);
  needsReset = true;
  applyLevel(new Level(source), true);
  storeLevel();
  showNotice(undefined);
}

function showLevel(): void {
  const { source, error } = level;
  if (error) showError(error.message);
  else editor.setHighlighting(level.toml !== undefined);
  // The position may be in another file, which the text names.
  editor.markError(error?.message.startsWith(`${source.name}:`) ? error : undefined);
  getElement("file-name").textContent = source.name;
  [undoButton.disabled, redoButton.disabled] = [!editor.canUndo, !editor.canRedo];
}

function showReply(reply: SearchReply): void {
  if ("error" in reply) {
    showError(reply.error);
    return;
  }
  errorPanel.hidden = true;
  player.setReplay(reply.picture);
  playerContainer.dataset.status = reply.status;
  if (!needsReset) return;
  needsReset = false;
  player.seekTick(0);
  player.fit();
}

function showError(message: string): void {
  Object.assign(errorPanel, { textContent: message, hidden: false });
  playerContainer.dataset.status = "stale";
}

/** Shows `notice` in place of the tool's hint, or else the hint. */
function showNotice(notice: string | undefined, isProblem = true): void {
  hint.textContent = notice ?? tool.hint;
  hint.classList.toggle("notice", notice !== undefined && isProblem);
}

/** Returns the first line of the message, without its position in a text that was never shown. */
function getCause(error: InputError): string {
  const [line = ""] = error.message.split("\n");
  return line.startsWith(`${level.source.name}:`) ? line.slice(level.source.name.length).replace(/^[:\d]+ /, "") : line;
}

function storeLevel(): void {
  clearTimeout(storeTimer);
  storeTimer = undefined;
  if (!storeSource(level.source)) showNotice("The browser cannot store this level. Save it before you reload.");
}

function saveLevel(): void {
  const { name, text } = level.source;
  downloadText(level.toml ? name.replace(/(\.\w+)?$/, ".toml") : name, text);
}

async function shareLevel(): Promise<void> {
  const link = createLink(level.source);
  history.replaceState(null, "", link);
  try {
    await navigator.clipboard.writeText(link);
    showNotice("Copied a link that holds this level.", false);
  } catch {
    showNotice("The address bar now has a link that holds this level.", false);
  }
}

async function openLevel(read: () => Promise<Source> | Source | undefined): Promise<void> {
  try {
    const source = await read();
    if (source) replaceLevel(source);
  } catch (error) {
    showNotice((error as Error).message);
  }
}

function selectTool(selected: Tool): void {
  tool = selected;
  getElement("cost-label").hidden = tool !== TOOLS.Terrain;
  playerContainer.classList.toggle("editing", tool !== TOOLS.Move);
  showNotice(undefined);
}

function handleShortcut(event: KeyboardEvent): void {
  const [undo, redo] = [() => editor.undo(), () => editor.redo()];
  const actions: Record<string, () => void> = { s: saveLevel, z: event.shiftKey ? redo : undo, y: redo };
  const action = actions[event.key.toLowerCase()];
  if (!action || !(event.ctrlKey || event.metaKey) || event.defaultPrevented) return;
  event.preventDefault();
  action();
}

for (const [name, choice] of Object.entries(TOOLS)) {
  const [label, input] = [document.createElement("label"), document.createElement("input")];
  label.append(
    Object.assign(input, { type: "radio", name: "tool", checked: choice === tool, onchange: () => selectTool(choice) }),
    name,
  );
  getElement("tools").append(label);
}
for (let cost = 2; cost <= 9; cost++) costSelect.add(new Option(`× ${cost}`, `${cost}`, false, cost === 5));
for (const { name, title } of listExamples()) exampleSelect.add(new Option(title, name));

exampleSelect.onchange = () => {
  replaceLevel(createExample(exampleSelect.value));
  exampleSelect.value = "";
};
fileInput.onchange = async () => {
  if (fileInput.files?.length) await openLevel(() => readSource([...(fileInput.files ?? [])]));
  fileInput.value = "";
};
getElement("open").onclick = () => fileInput.click();
getElement("save").onclick = saveLevel;
getElement("share").onclick = shareLevel;
getElement("cancel").onclick = () => {
  searches.cancel();
  showError("The search was cancelled. The next edit starts another.");
};
undoButton.onclick = () => editor.undo();
redoButton.onclick = () => editor.redo();
addEventListener("keydown", handleShortcut);
addEventListener("hashchange", () => openLevel(takeLinkedSource));
addEventListener("pagehide", () => storeTimer !== undefined && storeLevel());

selectTool(tool);
setLevel(level);
showLevel();
await openLevel(takeLinkedSource);
