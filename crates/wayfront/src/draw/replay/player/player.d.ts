/** A position in client coordinates, such as a `PointerEvent`. */
export interface ClientPosition {
  clientX: number;
  clientY: number;
}

/** The camera. The top left corner of cell [i, j] is at (`x + i * scale`, `y + j * scale`) CSS pixels on the canvas. */
export interface View {
  x: number;
  y: number;
  scale: number;
}

/** Receives the remaining events of an intercepted pointer. */
export interface Gesture {
  move?(event: PointerEvent): void;
  end?(event: PointerEvent): void;
  /** Called instead of `end` if a second finger starts a pinch, or the browser takes the pointer. */
  cancel?(): void;
}

export interface PlayerOptions {
  /** Called on `pointerdown`. Returning a gesture suppresses panning and selection for that pointer. */
  interceptGesture?(event: PointerEvent): Gesture | null | undefined;
  /** Called after each frame is drawn, with `context` in CSS pixels. */
  drawOverlay?(context: CanvasRenderingContext2D, view: View): void;
  onTickChange?(tick: number): void;
  /** The target whose `keydown` events control the player. The default is the player's own element. */
  keyboardTarget?: EventTarget;
  /** Whether to show the layers, legend and waits. The default is `true`. */
  hasSidebar?: boolean;
}

/** Plays the JSON of Rust's `Scene::replay_json`. It needs the styles of `player.css`, and fills its container. */
export class Player {
  constructor(container: Element, options?: PlayerOptions);
  readonly canvas: HTMLCanvasElement;
  readonly tick: number;
  readonly view: View;
  /** Replaces the replay, as JSON text or parsed, and draws it. The camera, tick, layers and selection are kept. */
  setReplay(data: string | object): void;
  /** Returns the position in fractional cells, which may be outside the map. */
  getPointAt(position: ClientPosition): [x: number, y: number];
  /** Returns the cell at `position`, or `null` outside the map. */
  getCellAt(position: ClientPosition): [x: number, y: number] | null;
  /** Pauses on the last frame at or before `tick`. */
  seekTick(tick: number): void;
  play(): void;
  pause(): void;
  /** Shows the whole map. */
  fit(): void;
  /** Draws the frame and the overlay again. */
  redraw(): void;
  /** Removes the player's elements and listeners. */
  destroy(): void;
}
