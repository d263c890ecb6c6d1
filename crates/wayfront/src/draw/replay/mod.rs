//! The replay player and its page. The script knows primitives and layers, and none of the rules.

mod data;
mod symbol_table;

use data::ReplayData;

use super::content::animation::Animation;
use super::content::static_layers::StaticLayers;
use super::graphics::tiling::Tiling;
use super::scene::Scene;
use crate::base::error::Error;
use crate::base::tick::Tick;

/// The limit on blizzard tiles over all frames. Each takes about 1.5 bytes with the frontier.
const MAX_BLIZZARD_TILES: usize = 4_400_000;
/// A large map of blizzards is downsampled to keep this many frames.
const MIN_FRAME_COUNT: Tick = 48;
const MAX_TILE_COUNT: usize = 1 << 20;
/// The limit on sprites and gate cells over all frames.
const MAX_ITEM_COUNT: usize = 2_000_000;
const MAX_FRAME_COUNT: usize = 5000;

/// The page's ES modules, each after those that it imports.
const MODULES: [&str; 8] = [
    include_str!("player/camera.js"),
    include_str!("player/controls.js"),
    include_str!("player/gestures.js"),
    include_str!("player/replay.js"),
    include_str!("player/frame.js"),
    include_str!("player/painter.js"),
    include_str!("player/player.js"),
    include_str!("page.js"),
];

pub(super) fn render_json(scene: &Scene) -> Result<String, Error> {
    encode_replay(scene, |json| json)
}

pub(super) fn render_page(scene: &Scene) -> Result<Vec<u8>, Error> {
    // Concatenated, the modules share one scope and need no imports.
    let lines = MODULES.iter().flat_map(|source| source.split_inclusive('\n'));
    let script: String = lines.filter(|line| !line.starts_with("import ")).collect();
    encode_replay(scene, |json| {
        // Without `<`, a user-supplied name cannot close the script element.
        let (data, style) = (json.replace('<', "\\u003c"), include_str!("player/player.css"));
        format!(include_str!("page.html"), style = style, data = data, script = script).into_bytes()
    })
}

/// Passes the replay's JSON to `build_file`, with as many tiles and frames as the limits allow.
fn encode_replay<T: AsRef<[u8]>>(scene: &Scene, build_file: impl Fn(String) -> T) -> Result<T, Error> {
    let span = scene.ticks();
    let tile_budget = if scene.world.blizzards().is_some() { MAX_BLIZZARD_TILES } else { usize::MAX };
    let min_frame_count = (span.end() - span.start() + 1).min(MIN_FRAME_COUNT) as usize;
    let tiling = Tiling::with_max_tile_count(scene.world, MAX_TILE_COUNT.min(tile_budget / min_frame_count));
    let layers = StaticLayers::new(scene, tiling);
    let max_frame_count =
        MAX_FRAME_COUNT.min(tile_budget / tiling.tile_count()).min(MAX_ITEM_COUNT / layers.count_moving_items().max(1));
    Animation::new(&layers, span, max_frame_count).encode(|animation| {
        build_file(serde_json::to_string(&ReplayData::new(&layers, animation)).expect("every map key is a string"))
    })
}
