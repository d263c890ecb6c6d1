// The standalone page: one player, with its tick in the URL fragment.

import { Player } from "./player/player.js";

/** Browsers limit the rate of history updates. */
const URL_UPDATE_DELAY_MS = 250;

const replayData = JSON.parse(document.getElementById("replay").textContent);
let urlUpdateTimer = 0;

function updateUrl() {
  urlUpdateTimer = 0;
  const isInitialUrl = !location.hash && player.tick === replayData.frames[0].tick;
  // A notebook's `srcdoc` frame has no URL that could be replaced.
  if (!isInitialUrl && location.protocol !== "about:") history.replaceState(null, "", `#${player.tick}`);
}

const player = new Player(document.body, {
  keyboardTarget: window,
  onTickChange: () => (urlUpdateTimer ||= setTimeout(updateUrl, URL_UPDATE_DELAY_MS)),
});
const seekToUrl = () => player.seekTick(Number(location.hash.slice(1)));

document.title = replayData.title;
player.setReplay(replayData);
addEventListener("hashchange", seekToUrl);
seekToUrl();
