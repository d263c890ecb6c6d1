// The transform between cells and CSS pixels. It never lets the map leave the viewport.

/** The space around a fitted map, in pixels. The rulers use the top and the left. */
const PADDING = { start: [34, 20], end: [10, 8] };

export const clamp = (value, min, max) => Math.min(Math.max(value, min), max);

export class Camera {
  /** The pixel position of the map's top left corner. */
  origin = [0, 0];
  /** Pixels per cell. */
  scale = 1;
  /** Whether the camera shows the whole map, and so refits when the map or the viewport changes size. */
  isFitted = true;
  viewportSize = [0, 0];
  #replay;

  /** Adapts to a new `replay` or `viewportSize`. */
  update(replay, viewportSize) {
    [this.#replay, this.viewportSize] = [replay, viewportSize];
    if (this.isFitted) this.fit();
    else this.zoom(1);
  }

  toPoint(pixel) {
    return pixel.map((value, axis) => (value - this.origin[axis]) / this.scale);
  }

  toPixel(point) {
    return point.map((value, axis) => this.origin[axis] + value * this.scale);
  }

  fit() {
    [this.scale, this.isFitted] = [this.#computeFitScale(), true];
    this.#moveTo(this.origin);
  }

  centerOn(point) {
    this.#moveTo(point.map((value, axis) => this.viewportSize[axis] / 2 - value * this.scale));
  }

  pan(offset) {
    this.#moveTo(this.origin.map((value, axis) => value + offset[axis]));
  }

  /** Multiplies the scale by `factor`, keeping the pixel `anchor` on the same point where the bounds allow. */
  zoom(factor, anchor = this.viewportSize.map((size) => size / 2)) {
    const [point, fitScale] = [this.toPoint(anchor), this.#computeFitScale()];
    const maxScale = 100 / Math.sqrt(this.#replay.markerSize) / this.#replay.step;
    this.scale = clamp(this.scale * factor, fitScale, Math.max(fitScale, maxScale));
    this.isFitted = this.scale === fitScale;
    this.#moveTo(anchor.map((value, axis) => value - point[axis] * this.scale));
  }

  /** Returns whether the map is taller than the viewport. */
  canPanVertically() {
    return this.#computeSlack(1) < -1;
  }

  #getMapSize(axis) {
    return axis ? this.#replay.height : this.#replay.width;
  }

  #getInnerSize(axis) {
    return this.viewportSize[axis] - PADDING.start[axis] - PADDING.end[axis];
  }

  /** Returns the pixels that the map leaves free along `axis`; negative if it overflows. */
  #computeSlack(axis) {
    return this.#getInnerSize(axis) - this.#getMapSize(axis) * this.scale;
  }

  #computeFitScale() {
    const scales = [0, 1].map((axis) => this.#getInnerSize(axis) / this.#getMapSize(axis));
    return clamp(Math.min(...scales), 1e-6, 48 / this.#replay.markerSize);
  }

  #moveTo(origin) {
    this.origin = origin.map((value, axis) => {
      const [start, slack] = [PADDING.start[axis], this.#computeSlack(axis)];
      return slack >= 0 ? start + slack / 2 : clamp(value, start + slack, start);
    });
  }
}
