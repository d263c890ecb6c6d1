// The replay player: playback, selection and input. `player.d.ts` documents the interface.

import { Camera, clamp } from "./camera.js";
import { Controls, consumesKey } from "./controls.js";
import { MAX_VISIBLE_ROBOT_ROUTES, drawFrame } from "./frame.js";
import { getPixel, listenForGestures } from "./gestures.js";
import { Painter } from "./painter.js";
import { Replay } from "./replay.js";

/** The distance in pixels from a robot's edge within which a press selects it. */
const HIT_MARGIN = { mouse: 6, touch: 18 };
const ZOOM_STEP = 1.5;
/** A replay with more frames starts one speed setting faster. */
const LONG_REPLAY_FRAME_COUNT = 200;

export class Player {
  #options;
  #controls = new Controls();
  #parts = this.#controls.parts;
  #camera = new Camera();
  #lifetime = new AbortController();
  #resizeObserver = new ResizeObserver(() => this.#resize());
  #replay;
  #painter;
  /** The frame index, which is fractional during playback. */
  #time = 0;
  /** The id of the pending animation frame, or 0 while paused. */
  #playbackRequest = 0;
  #reportedTick;
  #selectedSprite;
  /** Returns the point to describe: under the mouse, or at the last tap. */
  #getInspectedPoint;

  constructor(container, options = {}) {
    this.#options = options;
    this.#controls.root.classList.toggle("without-sidebar", options.hasSidebar === false);
    container.append(this.#controls.root);
    this.#listenToControls();
    this.#listenToPointers();
    this.#resizeObserver.observe(this.canvas);
  }

  get canvas() {
    return this.#parts.map;
  }

  get tick() {
    return this.#replay?.frames[Math.floor(this.#time)].tick ?? 0;
  }

  get view() {
    const { origin, scale } = this.#camera;
    return { x: origin[0], y: origin[1], scale };
  }

  setReplay(data) {
    const [replay, isFirst] = [new Replay(typeof data === "string" ? JSON.parse(data) : data), !this.#replay];
    this.#time = replay.findFrameIndex(this.tick);
    this.#selectedSprite = replay.sprites.find(({ name }) => name === this.#selectedSprite?.name);
    [this.#replay, this.#painter] = [replay, new Painter(this.canvas, replay, this.#camera)];
    this.#controls.showReplay(replay, (tick) => this.seekTick(tick));
    if (isFirst) {
      this.#parts.route.checked = replay.robotRoutes.length <= MAX_VISIBLE_ROBOT_ROUTES;
      if (replay.frames.length > LONG_REPLAY_FRAME_COUNT) this.#changeSpeed(1);
    }
    this.#resize();
  }

  getPointAt(event) {
    return this.#camera.toPoint(getPixel(this.canvas, event));
  }

  getCellAt(event) {
    return this.#replay?.findCell(this.getPointAt(event)) ?? null;
  }

  seekTick(tick) {
    if (this.#replay) this.#seekFrame(this.#replay.findFrameIndex(tick));
  }

  play() {
    if (!this.#replay || this.#playbackRequest) return;
    if (this.#time === this.#replay.lastFrameIndex) this.#time = 0;
    let previousTimestamp;
    const advance = (timestamp) => {
      const seconds = (timestamp - (previousTimestamp ?? timestamp)) / 1000;
      previousTimestamp = timestamp;
      this.#time = Math.min(this.#replay.lastFrameIndex, this.#time + seconds * this.#parts.speed.value);
      this.#playbackRequest = this.#time < this.#replay.lastFrameIndex ? requestAnimationFrame(advance) : 0;
      this.redraw();
    };
    this.#playbackRequest = requestAnimationFrame(advance);
  }

  pause() {
    if (this.#replay) this.#seekFrame(Math.floor(this.#time));
  }

  fit() {
    if (!this.#replay) return;
    this.#parts.follow.checked = false;
    this.#camera.fit();
    this.redraw();
  }

  redraw() {
    const [replay, painter, parts, time] = [this.#replay, this.#painter, this.#parts, this.#time];
    if (!replay) return;
    const selectedSprite = this.#selectedSprite;
    const followedSprite =
      parts.follow.checked && (selectedSprite ?? replay.sprites.findLast(({ group }) => group === "agents"));
    const followedPosition = followedSprite && replay.getSpritePosition(followedSprite, time);
    if (followedPosition) this.#camera.centerOn(followedPosition);

    drawFrame(painter, replay, {
      time,
      scale: this.#camera.scale,
      selectedSprite,
      isVisible: (group) => parts[group]?.checked ?? true,
    });
    painter.context.save();
    this.#options.drawOverlay?.(painter.context, this.view);
    painter.context.restore();
    painter.drawRulers();
    replay.legend.forEach(([symbol], index) => painter.drawSwatch(parts.legend.children[index].firstChild, symbol));

    this.#controls.showFrame(replay, Math.floor(time), this.#playbackRequest !== 0);
    const hint = replay.robotRoutes.length ? "Select a robot to highlight its route." : "";
    const selectionText = selectedSprite ? `Selected: ${selectedSprite.name}` : hint;
    if (parts.selection.textContent !== selectionText) parts.selection.textContent = selectionText;
    this.#showInspectedCell();
    if (this.#reportedTick !== this.tick) this.#options.onTickChange?.((this.#reportedTick = this.tick));
  }

  destroy() {
    cancelAnimationFrame(this.#playbackRequest);
    this.#lifetime.abort();
    this.#resizeObserver.disconnect();
    this.#controls.root.remove();
    this.#replay = this.#painter = undefined;
  }

  #resize() {
    if (!this.#replay) return;
    this.#controls.root.style.setProperty("--map-aspect", this.#replay.height / this.#replay.width);
    this.#camera.update(this.#replay, [this.canvas.clientWidth, this.canvas.clientHeight]);
    this.redraw();
  }

  #seekFrame(frameIndex) {
    cancelAnimationFrame(this.#playbackRequest);
    [this.#playbackRequest, this.#time] = [0, clamp(frameIndex, 0, this.#replay.lastFrameIndex)];
    this.redraw();
  }

  #changeSpeed(stepCount) {
    const { speed } = this.#parts;
    speed.selectedIndex = clamp(speed.selectedIndex + stepCount, 0, speed.length - 1);
  }

  #zoom(factor, anchor) {
    if (!this.#replay) return;
    this.#camera.zoom(factor, anchor);
    this.redraw();
  }

  #showInspectedCell() {
    const cell = this.#getInspectedPoint && this.#replay?.findCell(this.#getInspectedPoint());
    this.#parts.cellInfo.hidden = !cell;
    if (cell) this.#parts.cellInfo.textContent = this.#replay.describeCell(cell, this.#time).join(" · ");
  }

  #listenToControls() {
    const [parts, { signal }] = [this.#parts, this.#lifetime];
    const listen = (target, type, listener) =>
      target.addEventListener(type, (event) => this.#replay && listener(event), { signal });
    const stepBy = (frameCount) => () => this.#seekFrame(Math.floor(this.#time) + frameCount);
    const toggle = (part) => () => parts[part].click();
    const buttonActions = {
      play: () => (this.#playbackRequest ? this.pause() : this.play()),
      back: stepBy(-1),
      forward: stepBy(1),
      zoomIn: () => this.#zoom(ZOOM_STEP),
      zoomOut: () => this.#zoom(1 / ZOOM_STEP),
      fit: () => this.fit(),
    };
    const keyActions = {
      " ": buttonActions.play,
      arrowleft: buttonActions.back,
      arrowright: buttonActions.forward,
      pageup: stepBy(-10),
      pagedown: stepBy(10),
      home: stepBy(-Infinity),
      end: stepBy(Infinity),
      arrowup: () => this.#changeSpeed(1),
      arrowdown: () => this.#changeSpeed(-1),
      "+": buttonActions.zoomIn,
      "=": buttonActions.zoomIn,
      "-": buttonActions.zoomOut,
      0: buttonActions.fit,
      h: toggle("hazards"),
      r: toggle("route"),
      c: toggle("reach"),
      e: toggle("extent"),
      f: toggle("follow"),
    };
    for (const [part, action] of Object.entries(buttonActions)) listen(parts[part], "click", action);
    listen(parts.slider, "input", () => this.#seekFrame(Number(parts.slider.value)));
    listen(parts.toggles, "change", () => this.redraw());
    listen(this.#options.keyboardTarget ?? this.#controls.root, "keydown", (event) => {
      const action = keyActions[event.key.toLowerCase()];
      if (!action || event.ctrlKey || event.metaKey || event.altKey || consumesKey(event.target, event.key)) return;
      event.preventDefault();
      action();
    });
  }

  #listenToPointers() {
    const camera = this.#camera;
    const handler = {
      intercept: (event) => this.#replay && this.#options.interceptGesture?.(event),
      // The hit test runs at the press, since a moving robot is elsewhere by the release.
      press: (pixel, isTouch) => {
        const [replay, point] = [this.#replay, camera.toPoint(pixel)];
        const robots = replay?.sprites.filter(({ routeIndex }) => routeIndex !== null);
        const margin = (isTouch ? HIT_MARGIN.touch : HIT_MARGIN.mouse) / camera.scale;
        const robot = replay?.findNearestSprite(robots, point, this.#time, replay.markerSize / 2 + margin);
        return () => {
          if (replay === this.#replay) this.#selectedSprite = robot;
          if (isTouch) this.#getInspectedPoint = () => point;
          this.redraw();
        };
      },
      hover: (pixel) => {
        this.#getInspectedPoint = pixel && (() => camera.toPoint(pixel));
        this.#showInspectedCell();
      },
      pan: (offset) => {
        if (!this.#replay) return;
        this.#parts.follow.checked = false;
        camera.pan(offset);
        this.redraw();
      },
      zoom: (factor, anchor) => this.#zoom(factor, anchor),
      canPanVertically: () => this.#replay && camera.canPanVertically(),
    };
    listenForGestures(this.canvas, handler, this.#lifetime.signal);
  }
}
