// Decodes the JSON of `Scene::replay_json`, and answers queries on it. Positions are in cells.

const EMPTY_TILE = ".";
const MAX_CACHE_ENTRIES = 24;

/** Memoizes `compute`, which takes one key, in a bounded cache. */
export function memoize(compute, capacity = MAX_CACHE_ENTRIES) {
  const cache = new Map();
  return (key) => {
    if (!cache.has(key)) {
      if (cache.size >= capacity) cache.delete(cache.keys().next().value);
      cache.set(key, compute(key));
    }
    return cache.get(key);
  };
}

/** Returns whether a marker or label exists at `tick`. */
export const existsAt = ({ from, until }, tick) => from <= tick && (until === null || tick < until);

export class Replay {
  constructor(data) {
    Object.assign(this, data);
    this.lastFrameIndex = data.frames.length - 1;
    const expandChanges = (changes, value) => data.frames.map((_, index) => (value = changes[index] ?? value));
    const layers = data.layers.map(({ group, changes }, index) => ({
      group,
      isBackground: index < data.backgroundLayerCount,
      encodedByFrame: expandChanges(changes, ""),
    }));
    this.layers = layers.filter(({ encodedByFrame }) => encodedByFrame.some(Boolean));
    this.sprites = data.sprites.map((sprite) => {
      let cellIndex = -1;
      const cellIndexes = sprite.moves.map((delta) => (cellIndex += delta));
      return { ...sprite, cellIndexes, symbols: expandChanges(sprite.symbolChanges) };
    });
  }

  /** Expands a run-length encoded layer to one symbol per tile, or `undefined` for an empty tile. */
  decodeLayer = memoize((encoded) => {
    const tiles = new Array(this.columns * this.rows);
    const usedSymbols = new Set();
    let end = 0;
    for (const [, symbol, count] of encoded.matchAll(/(\D)(\d*)/gu)) {
      const start = end;
      end += Number(count) || 1;
      if (symbol === EMPTY_TILE) continue;
      tiles.fill(symbol, start, end);
      usedSymbols.add(symbol);
    }
    return { tiles, usedSymbols: [...usedSymbols] };
  });

  /** Returns whether anything belongs to `group`. */
  hasGroup(group) {
    const lists = [this.layers, this.sprites, this.polylines];
    return lists.some((items) => items.some((item) => item.group === group));
  }

  /** Returns the index of the last frame at or before `tick`, or 0. */
  findFrameIndex(tick) {
    return Math.max(
      0,
      this.frames.findLastIndex((frame) => frame.tick <= tick),
    );
  }

  /** Returns the cell that contains `point`, or `null` if it is outside the map. */
  findCell(point) {
    const [x, y] = point.map(Math.floor);
    return x >= 0 && y >= 0 && x < this.width && y < this.height ? [x, y] : null;
  }

  /** Returns the center of `sprite` at the fractional frame index `time`, or `null` if it is absent. */
  getSpritePosition(sprite, time) {
    const frameIndex = Math.floor(time);
    const [from, to] = [frameIndex, frameIndex + 1].map((index) => {
      const cellIndex = sprite.cellIndexes[index];
      return cellIndex >= 0 ? [(cellIndex % this.width) + 0.5, Math.floor(cellIndex / this.width) + 0.5] : null;
    });
    // Frames may skip ticks. Interpolating over several cells could cross a wall.
    if (!from || !to || from.some((value, axis) => Math.abs(to[axis] - value) > 1)) return from;
    return from.map((value, axis) => value + (to[axis] - value) * (time - frameIndex));
  }

  /** Returns the one of `sprites` that is drawn nearest to `point` at `time`, if it is within `radius` cells. */
  findNearestSprite(sprites, [x, y], time, radius) {
    let nearest;
    for (const sprite of sprites) {
      const position = this.getSpritePosition(sprite, time);
      const distance = position ? Math.hypot(position[0] - x, position[1] - y) : Infinity;
      if (distance <= radius) [nearest, radius] = [sprite, distance];
    }
    return nearest;
  }

  /** Lists the coordinates of `cell` and the name of everything on it at `time`. */
  describeCell([x, y], time) {
    const cellIndex = y * this.width + x;
    const sprites = this.sprites.filter((sprite) => sprite.cellIndexes[Math.round(time)] === cellIndex);
    const places = this.places.filter((place) => place.cellIndexes.includes(cellIndex));
    // A downsampled tile does not describe one cell.
    const layers = this.step === 1 ? this.layers : [];
    const symbols = layers.map((layer) => this.decodeLayer(layer.encodedByFrame[Math.floor(time)]).tiles[cellIndex]);
    const names = [...sprites, ...places, ...symbols.filter(Boolean).map((symbol) => this.symbols[symbol])];
    const waits = this.waits.filter((wait) => wait.cell.x === x && wait.cell.y === y);
    const reasons = waits.map((wait) => `tick ${wait.from}: ${wait.reason}`);
    return [`[${x}, ${y}]`, ...new Set(names.flatMap(({ name }) => name ?? [])), ...reasons];
  }
}
