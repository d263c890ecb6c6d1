// The drawing order of one frame.

import { existsAt } from "./replay.js";

/** With more robots than this, their routes would hide them. */
export const MAX_VISIBLE_ROBOT_ROUTES = 50;
const SELECTION_COLOR = "#14181f";

/** Draws `replay` at the fractional frame index `time`. `isVisible` takes the name of a group. */
export function drawFrame(painter, replay, { time, scale, isVisible, selectedSprite }) {
  const frameIndex = Math.floor(time);
  const { tick } = replay.frames[frameIndex];
  const listVisible = (items) => items.filter((item) => isVisible(item.group));
  const drawLayers = (isBackground) => {
    for (const layer of listVisible(replay.layers).filter((layer) => layer.isBackground === isBackground)) {
      painter.drawLayer(layer.encodedByFrame[frameIndex], layer.group === "extent" ? 0.35 : 1);
    }
  };
  painter.begin();
  drawLayers(true);

  const robotOpacity = selectedSprite || replay.robotRoutes.length > MAX_VISIBLE_ROBOT_ROUTES ? 0.15 : 0.6;
  for (const route of listVisible(replay.robotRoutes)) painter.drawPolyline(route, { opacity: robotOpacity });
  for (const polyline of listVisible(replay.polylines)) {
    // The first frame is an overview, with the whole route at full opacity.
    if (polyline.ticks.length) painter.drawPolyline(polyline, { opacity: time === 0 ? 1 : 0.25 });
    painter.drawPolyline(polyline, { tick });
  }
  if (time === 0 && isVisible("route")) painter.drawArrowheads();
  if (selectedSprite) painter.drawPolyline(replay.robotRoutes[selectedSprite.routeIndex], { widthFactor: 4 });
  drawLayers(false);

  for (const marker of listVisible(replay.markers))
    if (existsAt(marker, tick)) painter.drawMarker(marker.at, marker.symbol);
  for (const label of listVisible(replay.labels)) if (existsAt(label, tick)) painter.drawLabel(label);

  const sprites = listVisible(replay.sprites).map((sprite) => [sprite, replay.getSpritePosition(sprite, time)]);
  const presentSprites = sprites.filter(([, position]) => position);
  for (const [{ label }, [x, y]] of presentSprites) {
    if (label) painter.drawLabel({ ...label, at: [x + label.at[0] - 0.5, y + label.at[1] - 0.5] });
  }
  for (const [{ symbols }, position] of presentSprites) painter.drawSprite(position, symbols[frameIndex]);

  const selectedPosition = selectedSprite && replay.getSpritePosition(selectedSprite, time);
  if (selectedPosition) {
    const [[x, y], radius] = [selectedPosition, (scale * replay.markerSize) / 2 + 4];
    painter.drawRing(selectedPosition, radius, SELECTION_COLOR, 2.5);
    painter.drawLabel({
      at: [x, y - (radius + 12) / scale],
      text: selectedSprite.name,
      color: SELECTION_COLOR,
      minScale: 0,
    });
  }
}
