//! Text output.

mod glyph;
mod grid;
mod map;
mod road_map;
mod route;
mod window;

use super::content::{captions, label};
use super::heat_map::HeatMap;
use super::scene::Scene;
use map::{DIGIT_COLORS, draw_scene, get_cell_pitch, is_trip_overview};

/// The maximum width and height of a page, in characters.
const MAX_PAGE_SIDE: u32 = 2048;
/// The limit on map characters in a page. Each takes at most three bytes.
const MAX_PAGE_CHARACTERS: u32 = 2_500_000;
/// The title, the caption and the legend.
const SCREEN_TEXT_ROWS: u32 = 3;

pub(super) fn render_page(scene: &Scene, use_color: bool) -> String {
    let column_count = (scene.world.width().saturating_mul(get_cell_pitch(scene).0)).min(MAX_PAGE_SIDE);
    let grid = draw_scene(scene, MAX_PAGE_SIDE, MAX_PAGE_SIDE.min(MAX_PAGE_CHARACTERS / column_count));
    let subject = match is_trip_overview(scene) {
        true => (!scene.world.gates().is_empty()).then_some("Gates are"),
        false => (!scene.world.is_static()).then_some("What moves is"),
    };
    let caption = scene
        .tick
        .map_or_else(|| captions::describe_overview(scene, subject), |tick| captions::describe_tick(scene, tick));
    let describe_digits = |heat_map: HeatMap| {
        format!("A digit is the distance divided by {}, rounded down.", heat_map.compute_band_width(DIGIT_COLORS.len()))
    };
    let lines = [
        captions::describe_result(scene),
        caption,
        scene.heat_map.map(describe_digits).unwrap_or_default(),
        grid.format_legend(use_color, usize::MAX),
        grid.window.describe_clipping(scene.world),
    ];
    let rows = grid.format_rows(use_color);
    let rows = if scene.has_text_ruler { grid.window.add_rulers(&rows) } else { rows };
    let map = rows.trim_matches('\n').to_owned() + "\n";
    lines.iter().filter(|line| !line.is_empty()).fold(map, |page, line| page + line + "\n")
}

pub(super) fn render_screen(scene: &Scene, columns: u32, rows: u32, use_color: bool) -> String {
    let grid = draw_scene(scene, columns.min(MAX_PAGE_SIDE), rows.saturating_sub(SCREEN_TEXT_ROWS).min(MAX_PAGE_SIDE));
    let truncate = |line: String| label::truncate_text(&line, columns as usize);
    let (title, caption) =
        (truncate(captions::describe_result(scene)), truncate(captions::describe_tick(scene, scene.first_tick())));
    let text = format!(
        "{title}\n{caption}\n{}{}\n",
        grid.format_rows(use_color),
        grid.format_legend(use_color, columns as usize)
    );
    text.split_inclusive('\n').take(rows as usize).collect()
}
