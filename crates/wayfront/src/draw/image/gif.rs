//! GIF encoding.

use std::sync::mpsc;
use std::thread;

use super::canvas::Canvas;
use super::layout::{Layout, select_tiling};
use super::palette::PALETTE;
use crate::base::error::Error;
use crate::base::tick::Tick;
use crate::draw::content::animation::Animation;
use crate::draw::content::legend::build_legend;
use crate::draw::content::static_layers::StaticLayers;
use crate::draw::graphics::symbol::Symbol;
use crate::draw::graphics::tiling::Tiling;
use crate::draw::scene::Scene;

/// The limit on map pixels over all frames: about one second of work.
const MAX_PIXEL_COUNT: usize = 160_000_000;
/// The estimated size allowed for blizzards. An estimate within the file limit avoids encoding twice.
const MAX_BLIZZARD_BYTES: usize = 7_000_000;
/// The limit on sprites, gate cells and polyline points over all frames.
const MAX_ITEM_COUNT: usize = 4_000_000;
const MAX_FRAME_COUNT: usize = 1000;
/// The smallest tile size in pixels that is accepted in exchange for more frames.
const MIN_TILE_SIZE: u32 = 5;
/// An index that the palette does not use.
const TRANSPARENT: u8 = u8::MAX;
const INFALLIBLE_WRITE: &str = "an image of a valid size can be written to memory";

pub(crate) fn render_gif(scene: &Scene) -> Result<Vec<u8>, Error> {
    let (span, has_blizzards) = (scene.ticks(), scene.world.blizzards().is_some());
    let ticks = (span.end() - span.start() + 1).min(MAX_FRAME_COUNT as Tick) as usize;
    let mut tiling = select_tiling(scene, 1080, 720)?;
    // Blizzard motion is unreadable if ticks are skipped, so reduce the tile size first.
    let can_shrink = has_blizzards && scene.scale.is_none();
    while can_shrink && tiling.tile_size > MIN_TILE_SIZE && compute_max_frame_count(tiling, has_blizzards) < ticks {
        tiling.tile_size -= 1;
    }
    let layers = StaticLayers::new(scene, tiling);
    let points: usize =
        layers.route_line.legs.iter().chain(&layers.patrol_paths).map(|polyline| polyline.points.len()).sum();
    let max_frame_count = compute_max_frame_count(tiling, has_blizzards)
        .min(MAX_ITEM_COUNT / (layers.count_moving_items() + points).max(1));
    Animation::new(&layers, span, max_frame_count).encode(|animation| encode_animation(&layers, animation))
}

fn compute_max_frame_count(tiling: Tiling, has_blizzards: bool) -> usize {
    // An estimate for dense blizzards: 5 bits per pixel row of a flat tile, and 10 with an arrow.
    let row_bits = if Symbol::Blizzards(2).min_detail_size() <= tiling.tile_size as f32 { 10 } else { 5 };
    let blizzard_bytes = if has_blizzards { tiling.tile_count() * tiling.tile_size as usize * row_bits / 8 } else { 0 };
    let pixels = tiling.tile_count() * tiling.tile_size.pow(2) as usize;
    MAX_FRAME_COUNT.min(MAX_PIXEL_COUNT / pixels).min(MAX_BLIZZARD_BYTES / blizzard_bytes.max(1))
}

fn encode_animation(layers: &StaticLayers, animation: &Animation) -> Vec<u8> {
    let layout = Layout::new(
        layers,
        build_legend(layers, animation.list_frontier_symbols()),
        &animation.find_longest_caption(),
        &animation.describe_omissions(),
    );
    let mut canvas = Canvas::new(layout.width, layout.height);
    layout.paint_background(&mut canvas);
    let (background, mut previous) = (canvas.pixels.clone(), vec![TRANSPARENT; canvas.pixels.len()]);
    let frame_count = animation.frames().len();
    let frames = animation.frames().enumerate().map(|(index, frame)| {
        canvas.pixels.copy_from_slice(&background);
        layout.paint_frame(&mut canvas, &frame);
        // In hundredths of a second. A short animation runs slowly, and the last frame is held.
        let delay = if index + 1 == frame_count { 200 } else { (1500 / frame_count).clamp(4, 35) as u16 };
        // Where blizzards change most pixels, transparency only breaks up runs that compress well.
        let changes = build_delta_frame(&previous, &canvas, layers.scene.world.blizzards().is_none());
        std::mem::swap(&mut previous, &mut canvas.pixels);
        gif::Frame { delay, ..changes }
    });
    compress_frames(layout.width as u16, layout.height as u16, frames)
}

/// Compresses `frames` on a second thread, since that takes about as long as painting them.
fn compress_frames(width: u16, height: u16, mut frames: impl Iterator<Item = gif::Frame<'static>>) -> Vec<u8> {
    let (mut file, mut palette) = (Vec::new(), PALETTE.entries.clone());
    palette.resize(256, [0; 3]);
    let mut encoder = gif::Encoder::new(&mut file, width, height, palette.as_flattened()).expect(INFALLIBLE_WRITE);
    encoder.set_repeat(gif::Repeat::Infinite).expect(INFALLIBLE_WRITE);
    thread::scope(|scope| {
        let (sender, receiver) = mpsc::sync_channel(2);
        scope
            .spawn(move || receiver.into_iter().for_each(|frame| encoder.write_frame(&frame).expect(INFALLIBLE_WRITE)));
        // A send fails only if the other thread has panicked, which the scope propagates.
        _ = frames.try_for_each(|frame| sender.send(frame));
    });
    file
}

/// Returns the rows of `canvas` that differ from `previous`. With `has_transparency`, equal pixels are transparent.
fn build_delta_frame(previous: &[u8], canvas: &Canvas, has_transparency: bool) -> gif::Frame<'static> {
    let width = canvas.width as usize;
    let differs = || previous.chunks(width).zip(canvas.pixels.chunks(width)).map(|(old, new)| old != new);
    let (top, bottom) = (differs().position(|is| is).unwrap_or(0), differs().rposition(|is| is).unwrap_or(0));
    let rows = top * width..(bottom + 1) * width;
    let pairs = previous[rows.clone()].iter().zip(&canvas.pixels[rows]);
    gif::Frame {
        top: top as u16,
        width: width as u16,
        height: (bottom + 1 - top) as u16,
        dispose: gif::DisposalMethod::Keep,
        transparent: Some(TRANSPARENT),
        buffer: pairs.map(|(&old, &new)| if has_transparency && old == new { TRANSPARENT } else { new }).collect(),
        ..gif::Frame::default()
    }
}
