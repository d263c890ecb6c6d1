// The player's DOM. User-supplied text is only ever assigned to `textContent`.

const SPEEDS = [1, 2, 5, 10, 30, 100];
const TOGGLES = [
  ["hazards", "Hazards", "H"],
  ["route", "Route", "R"],
  ["reach", "Reachable at this tick", "C"],
  ["extent", "Ever reached (pale)", "E"],
  ["follow", "Follow the agent", "F"],
];

const TEMPLATE = `
<div class="layout">
  <header>
    <h1 data-part="title"></h1>
    <p data-part="subtitle"></p>
    <div class="captions"><p data-part="caption"></p><p data-part="longestCaption" aria-hidden="true"></p></div>
  </header>
  <div class="viewport">
    <canvas data-part="map" role="img" tabindex="0"></canvas>
    <p data-part="cellInfo" hidden></p>
  </div>
  <footer>
    <button type="button" data-part="back" title="Step back (←)" aria-label="Step back">‹</button>
    <button type="button" data-part="play" title="Play or pause (space)">Play</button>
    <button type="button" data-part="forward" title="Step forward (→)" aria-label="Step forward">›</button>
    <input type="range" data-part="slider" min="0" value="0" aria-label="Time">
    <select data-part="speed" title="Frames per second (↑ ↓)" aria-label="Frames per second">
      ${SPEEDS.map((speed) => `<option value="${speed}" ${speed === 5 ? "selected" : ""}>${speed} / s</option>`).join("")}
    </select>
    <button type="button" data-part="zoomOut" title="Zoom out (-)" aria-label="Zoom out">−</button>
    <button type="button" data-part="zoomIn" title="Zoom in (+)" aria-label="Zoom in">+</button>
    <button type="button" data-part="fit" title="Show the whole map (0)">Fit</button>
  </footer>
  <aside>
    <section data-part="toggles">
      <h2>Layers</h2>
      ${TOGGLES.map(([part, text, key]) => `<label><input type="checkbox" data-part="${part}" ${part === "follow" ? "" : "checked"}> ${text} <kbd>${key}</kbd></label>`).join("")}
    </section>
    <section><h2>Legend</h2><ul data-part="legend"></ul><p data-part="note"></p><p data-part="selection" role="status"></p></section>
    <section data-part="waitSection"><h2>Waits</h2><ul data-part="waits"></ul></section>
  </aside>
</div>`;

function createElement(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** Returns whether the focused `element` has its own use for `key`. */
export function consumesKey(element, key) {
  if (element.matches?.("button, a, summary, [type=checkbox]")) return key === " ";
  if (element.matches?.("[type=range], [type=radio]")) return /^(Arrow|Page|Home|End)/.test(key);
  if (element.matches?.("select")) return key.length > 1 || /[ \d]/.test(key);
  return Boolean(element.isContentEditable || element.matches?.("input, textarea"));
}

export class Controls {
  root = createElement("div", { className: "wayfront-player", innerHTML: TEMPLATE });
  /** The elements by their `data-part` attribute. */
  parts = Object.fromEntries(
    [...this.root.querySelectorAll("[data-part]")].map((element) => [element.dataset.part, element]),
  );
  #currentWaitButton;

  /** Fills in what is the same in every frame. A click on a wait calls `seekTick`. */
  showReplay(replay, seekTick) {
    const { parts } = this;
    parts.title.textContent = parts.map.ariaLabel = replay.title;
    parts.subtitle.textContent = replay.subtitle;
    parts.note.textContent = replay.note;
    // This hidden copy reserves the height, so that the map does not move when the caption wraps.
    parts.longestCaption.textContent = replay.frames.reduce(
      (longest, { caption }) => (caption.length > longest.length ? caption : longest),
      "",
    );
    parts.slider.max = replay.lastFrameIndex;
    for (const group of ["hazards", "reach", "extent"]) parts[group].parentNode.hidden = !replay.hasGroup(group);
    parts.route.parentNode.hidden = !replay.hasGroup("route") && !replay.robotRoutes.length;
    parts.follow.parentNode.hidden = !replay.hasGroup("agents");
    parts.toggles.hidden = !parts.toggles.querySelector("label:not([hidden])");
    // An editor replaces the replay on every edit, and canvases are expensive to create.
    const swatches = [...parts.legend.querySelectorAll("canvas")];
    const createLegendEntry = ([, name], index) =>
      createElement("li", {}, swatches[index] ?? createElement("canvas", { width: 40, height: 40 }), name);
    parts.legend.replaceChildren(...replay.legend.map(createLegendEntry));
    const createWaitEntry = ({ from, cell, reason }) => {
      const heading = createElement("b", {}, `Tick ${from.toLocaleString("en")} at [${cell.x}, ${cell.y}]`);
      return createElement(
        "li",
        {},
        createElement("button", { type: "button", onclick: () => seekTick(from) }, heading, reason),
      );
    };
    parts.waits.replaceChildren(...replay.waits.map(createWaitEntry));
    parts.waitSection.hidden = !replay.waits.length;
  }

  showFrame(replay, frameIndex, isPlaying) {
    const { caption, play, slider, waits } = this.parts;
    const { tick, caption: text } = replay.frames[frameIndex];
    caption.textContent = slider.ariaValueText = text;
    slider.value = frameIndex;
    // Replacing the text node between a press and its release would cancel the click.
    play.firstChild.data = isPlaying ? "Pause" : "Play";

    const button =
      waits.children[replay.waits.findIndex(({ from, until }) => from <= tick && tick < until)]?.firstChild;
    if (button === this.#currentWaitButton) return;
    this.#currentWaitButton?.removeAttribute("aria-current");
    this.#currentWaitButton = button;
    button?.setAttribute("aria-current", "true");
    // `scrollIntoView` would also scroll the page, away from the map.
    if (button) waits.scrollTop = button.offsetTop - (waits.clientHeight - button.offsetHeight) / 2;
  }
}
