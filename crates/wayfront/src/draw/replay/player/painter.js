// Draws the primitives, symbols and tile layers of one replay on a canvas.

import { memoize } from "./replay.js";

const FONT = "ui-monospace, Menlo, 'DejaVu Sans Mono', monospace";
/** Text with a smaller font size in pixels is not drawn. */
const MIN_TEXT_SIZE = 7.5;
/** From this many pixels per cell, a marker stays inside its cell. */
const MIN_LEGIBLE_SCALE = 8;
const MIN_SPRITE_SIZE = 3;
const MAX_CACHED_TILE_IMAGES = 128;
const RULER = { fontSize: 10, color: "#647387", minSpacing: [30, 16], size: [34, 16] };

function createContext(width, height) {
  return Object.assign(document.createElement("canvas"), { width, height }).getContext("2d");
}

function drawPrimitive(context, primitive, [x, y], scale) {
  const { shape, points, color } = primitive;
  context.fillStyle = context.strokeStyle = color;
  if (shape === "text") {
    const { at, text, size } = primitive;
    if (size * scale < MIN_TEXT_SIZE) return;
    Object.assign(context, { font: `bold ${size * scale}px ${FONT}`, textAlign: "center" });
    return context.fillText(text, x + at[0] * scale, y + (at[1] + 0.35 * size) * scale);
  }
  context.beginPath();
  if (points.length === 1) {
    context.arc(x + points[0][0] * scale, y + points[0][1] * scale, (primitive.width * scale) / 2, 0, 2 * Math.PI);
    return context.fill();
  }
  for (const point of points) context.lineTo(x + point[0] * scale, y + point[1] * scale);
  if (shape === "polygon") return context.fill();
  Object.assign(context, { lineWidth: primitive.width * scale, lineCap: "round", lineJoin: "round" });
  context.stroke();
}

/** Renders the JSON of `[size, primitives]`. The cache is shared, since an editor replaces the replay at every edit. */
const getTileImage = memoize((json) => {
  const [size, primitives] = JSON.parse(json);
  const context = createContext(size, size);
  for (const primitive of primitives) drawPrimitive(context, primitive, [size / 2, size / 2], size);
  return context.canvas;
}, MAX_CACHED_TILE_IMAGES);

/** Returns the smallest of 1, 2, 5, 10, 20, ... that is at least `min`. */
function selectRulerInterval(min) {
  const power = 10 ** Math.max(0, Math.floor(Math.log10(min)));
  return [1, 2, 5, 10].map((factor) => factor * power).find((interval) => interval >= min);
}

export class Painter {
  #replay;
  #camera;

  constructor(canvas, replay, camera) {
    [this.context, this.#replay, this.#camera] = [canvas.getContext("2d"), replay, camera];
  }

  /** Clears the canvas, and draws the floor. */
  begin() {
    const { origin, scale, viewportSize } = this.#camera;
    const [width, height] = viewportSize.map((size) => Math.round(size * devicePixelRatio));
    const { canvas } = this.context;
    // Assigning a size reallocates the canvas, even if it is the same.
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    this.context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    this.context.clearRect(0, 0, viewportSize[0] + 1, viewportSize[1] + 1);
    this.context.fillStyle = this.#replay.floor;
    this.context.fillRect(...origin, this.#replay.width * scale, this.#replay.height * scale);
  }

  drawLayer(encoded, opacity) {
    if (!encoded) return;
    const [{ context }, { columns, rows, step, symbols }] = [this, this.#replay];
    const { tiles, usedSymbols } = this.#replay.decodeLayer(encoded);
    const tileSize = this.#camera.scale * step;
    const isFlat = usedSymbols.some((symbol) => tileSize < symbols[symbol].minScale);
    Object.assign(context, { globalAlpha: opacity, imageSmoothingEnabled: !isFlat || tileSize < 1 });
    if (isFlat) {
      context.drawImage(this.#getFlatImage(encoded), ...this.#camera.origin, columns * tileSize, rows * tileSize);
    } else {
      const getImage = this.#getSymbolImages(Math.ceil(tileSize * devicePixelRatio));
      const visibleColumns = this.#listVisibleTiles(0, columns, tileSize);
      for (const [row, top, height] of this.#listVisibleTiles(1, rows, tileSize)) {
        for (const [column, left, width] of visibleColumns) {
          const symbol = tiles[row * columns + column];
          if (symbol) context.drawImage(getImage(symbol), left, top, width, height);
        }
      }
    }
    context.globalAlpha = 1;
  }

  /** Draws the part of a polyline that is traversed by `tick`. */
  drawPolyline({ points, ticks, color, width, minSize }, { tick = Infinity, opacity = 1, widthFactor = 1 } = {}) {
    const { origin, scale } = this.#camera;
    points = points.filter((_, index) => !(ticks[index] > tick));
    width = widthFactor * Math.max(width, minSize / scale);
    this.context.globalAlpha = opacity;
    drawPrimitive(this.context, { shape: "line", points, color, width }, origin, scale);
    this.context.globalAlpha = 1;
  }

  drawArrowheads() {
    const { origin, scale } = this.#camera;
    if (scale < MIN_LEGIBLE_SCALE) return;
    for (const arrowhead of this.#replay.arrowheads) drawPrimitive(this.context, arrowhead, origin, scale);
  }

  drawMarker(point, symbol) {
    const { scale } = this.#camera;
    this.#drawSymbol(
      this.context,
      symbol,
      this.#camera.toPixel(point),
      this.#computeSize(symbol, scale < MIN_LEGIBLE_SCALE ? Infinity : scale),
    );
  }

  /** Draws a sprite no larger than its cell, so that it hides no neighbor. A ring locates one that is too small. */
  drawSprite(point, symbol) {
    const size = this.#computeSize(symbol, Math.max(this.#camera.scale, MIN_SPRITE_SIZE));
    const { minSize, primitives } = this.#replay.symbols[symbol];
    this.#drawSymbol(this.context, symbol, this.#camera.toPixel(point), size);
    if (size < MIN_LEGIBLE_SCALE && minSize > MIN_LEGIBLE_SCALE)
      this.drawRing(point, minSize / 2, primitives.at(-1).color, 1.5);
  }

  drawRing(point, radius, color, lineWidth) {
    Object.assign(this.context, { strokeStyle: color, lineWidth }).beginPath();
    this.context.arc(...this.#camera.toPixel(point), radius, 0, 2 * Math.PI);
    this.context.stroke();
  }

  drawLabel({ at, text, color, minScale }) {
    if (this.#camera.scale < minScale) return;
    const halfWidth = Math.max(0.1, [...text].length * 3.6 - 4.2);
    const points = [
      [-halfWidth, 0],
      [halfWidth, 0],
    ];
    const border = { shape: "line", points, width: 18, color };
    for (const primitive of [
      border,
      { ...border, width: 16, color: "#fff" },
      { shape: "text", at: [0, 0], text, size: 12, color },
    ]) {
      drawPrimitive(this.context, primitive, this.#camera.toPixel(at), 1);
    }
  }

  /** Draws the coordinates above and left of the map, or along the viewport's edge if the map extends past it. */
  drawRulers() {
    const [{ context }, { origin, scale, viewportSize }] = [this, this.#camera];
    const [right, bottom] = origin.map((value, axis) => Math.max(value, RULER.size[axis]));
    context.clearRect(0, 0, viewportSize[0], bottom);
    context.clearRect(0, 0, right, viewportSize[1]);
    Object.assign(context, { font: `${RULER.fontSize}px ${FONT}`, fillStyle: RULER.color });
    [this.#replay.width, this.#replay.height].forEach((cellCount, axis) => {
      const interval = selectRulerInterval(RULER.minSpacing[axis] / scale);
      const first = Math.ceil(((axis ? bottom : right) - origin[axis]) / scale / interval - 0.5 / interval) * interval;
      context.textAlign = axis ? "right" : "center";
      for (let index = Math.max(0, first); index < cellCount; index += interval) {
        const position = origin[axis] + (index + 0.5) * scale;
        if (position > viewportSize[axis]) break;
        context.fillText(index, ...(axis ? [right - 4, position + 3.5] : [position, bottom - 5]));
      }
    });
  }

  /** Fills the square `canvas` with `symbol` as the map shows it at the current scale. */
  drawSwatch(canvas, symbol) {
    const [context, size, { minScale, flatColor }] = [
      canvas.getContext("2d"),
      canvas.width,
      this.#replay.symbols[symbol],
    ];
    context.clearRect(0, 0, size, size);
    const isFlat = flatColor && this.#camera.scale * this.#replay.step < minScale;
    if (isFlat) Object.assign(context, { fillStyle: flatColor }).fillRect(0, 0, size, size);
    else this.#drawSymbol(context, symbol, [size / 2, size / 2], size);
  }

  #computeSize(symbol, maxSize) {
    return Math.min(
      Math.max(this.#camera.scale * this.#replay.markerSize, this.#replay.symbols[symbol].minSize),
      maxSize,
    );
  }

  #drawSymbol(context, symbol, center, size) {
    for (const primitive of this.#replay.symbols[symbol].primitives) drawPrimitive(context, primitive, center, size);
  }

  /** Lists `[index, start, size]` of the visible tiles along `axis`, snapped to whole pixels. */
  #listVisibleTiles(axis, tileCount, tileSize) {
    const { origin, viewportSize } = this.#camera;
    const getEdge = (index) => Math.round(origin[axis] + index * tileSize);
    const visible = [];
    for (
      let index = Math.max(0, Math.floor(-origin[axis] / tileSize));
      index < tileCount && getEdge(index) < viewportSize[axis];
      index++
    ) {
      visible.push([index, getEdge(index), getEdge(index + 1) - getEdge(index)]);
    }
    return visible;
  }

  /** Renders a layer with one pixel of flat color per tile. */
  #getFlatImage = memoize((encoded) => {
    const { columns, rows, symbols } = this.#replay;
    const { tiles, usedSymbols } = this.#replay.decodeLayer(encoded);
    const toBytes = (color) =>
      new Uint8Array(color ? [...color.match(/\w\w/g).map((hex) => parseInt(hex, 16)), 255] : 4);
    const colors = new Map(
      usedSymbols.map((symbol) => [symbol, new Uint32Array(toBytes(symbols[symbol].flatColor).buffer)[0]]),
    );
    const image = new ImageData(columns, rows);
    const pixels = new Uint32Array(image.data.buffer);
    tiles.forEach((symbol, index) => (pixels[index] = colors.get(symbol)));
    const context = createContext(columns, rows);
    context.putImageData(image, 0, 0);
    return context.canvas;
  });

  /** Returns a function from a symbol to its image of `size` pixels, which is rendered on first use. */
  #getSymbolImages = memoize((size) => {
    const images = {};
    return (symbol) => (images[symbol] ??= getTileImage(JSON.stringify([size, this.#replay.symbols[symbol].primitives])));
  });
}
