//! A software rasterizer for indexed-color images. Coverage is estimated from the signed distance to each edge.
//!
//! The palette holds each ink, and two mixtures of every pair of inks. That is enough for smooth edges, and a GIF needs
//! no search for its colours.

use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster};
use rustc_hash::FxHashMap;

use super::palette::{MAX_COVERAGE, PALETTE, Palette};
use super::surface::Surface;
use crate::draw::graphics::color::Color;
use crate::draw::graphics::point::Point;
use crate::draw::graphics::primitive::Primitive;
use crate::draw::graphics::symbol::Symbol;
use crate::draw::graphics::tiling::MAX_IMAGE_SIDE;

/// A color and its coverage of one pixel.
#[derive(Clone, Copy)]
struct Fragment {
    x: i32,
    y: i32,
    color_index: u8,
    coverage: u8,
}

pub(crate) struct Canvas {
    pub width: u32,
    pub height: u32,
    pub pixels: Vec<u8>,
    rasterized: FxHashMap<(Symbol, u32), Vec<Fragment>>,
}

impl Canvas {
    pub fn new(width: u32, height: u32) -> Self {
        Self { width, height, pixels: vec![0; width as usize * height as usize], rasterized: FxHashMap::default() }
    }
}

fn blend_fragment(
    pixels: &mut [u8],
    width: u32,
    palette: &Palette,
    Fragment { x, y, color_index, coverage }: Fragment,
) {
    if (x as u32) < width
        && y >= 0
        && let Some(pixel) = pixels.get_mut(y as usize * width as usize + x as usize)
    {
        *pixel = palette.blend(*pixel, color_index, coverage);
    }
}

impl Surface for Canvas {
    fn fill_rectangle(&mut self, x: u32, y: u32, width: u32, height: u32, color: Color) {
        let color_index = PALETTE.find_index(color);
        for y in y..y + height {
            self.pixels[(y * self.width + x) as usize..][..width as usize].fill(color_index);
        }
    }

    fn draw_primitive(&mut self, primitive: &Primitive, origin: Point, scale: f32) {
        let palette = &*PALETTE;
        rasterize(primitive, origin, scale, &mut |fragment| {
            blend_fragment(&mut self.pixels, self.width, palette, fragment)
        });
    }

    fn draw_symbol(&mut self, symbol: Symbol, x: i32, y: i32, size: u32) {
        let fragments = self.rasterized.entry((symbol, size)).or_insert_with(|| {
            let (mut fragments, size) = (Vec::new(), size as f32);
            for primitive in symbol.primitives() {
                rasterize(&primitive, Point(0.5, 0.5) * size, size, &mut |fragment| fragments.push(fragment));
            }
            fragments
        });
        let palette = &*PALETTE;
        for &fragment in &*fragments {
            blend_fragment(
                &mut self.pixels,
                self.width,
                palette,
                Fragment { x: x.saturating_add(fragment.x), y: y.saturating_add(fragment.y), ..fragment },
            );
        }
    }
}

fn rasterize(primitive: &Primitive, origin: Point, scale: f32, emit: &mut impl FnMut(Fragment)) {
    let pixel = |point: &Point| origin + *point * scale;
    match primitive {
        Primitive::Line { points, width, color } => {
            let radius = width * scale / 2.0;
            for (from, to) in points.iter().zip(points.iter().skip(usize::from(points.len() > 1))) {
                let (from, to) = (pixel(from), pixel(to));
                // Subdivide, so that a long slanted line does not cost its whole bounding box.
                let piece_count = ((to.0 - from.0).abs().min((to.1 - from.1).abs()) / 4.0).clamp(1.0, 1024.0).ceil();
                let along = |piece: u32| from + (to - from) * (piece as f32 / piece_count);
                for ends in (0..piece_count as u32).map(|piece| [along(piece), along(piece + 1)]) {
                    rasterize_region(&ends, radius, *color, emit, |at| radius + 0.5 - distance_to_segment(at, ends));
                }
            }
        }
        Primitive::Polygon { points, color } => {
            let corners: Vec<Point> = points.iter().map(pixel).collect();
            let edges = || corners.iter().zip(corners.iter().cycle().skip(1));
            let depth = |at: Point, (a, b): (&Point, &Point)| {
                ((b.0 - a.0) * (at.1 - a.1) - (b.1 - a.1) * (at.0 - a.0)) / (b.0 - a.0).hypot(b.1 - a.1)
            };
            rasterize_region(&corners, 0.0, *color, emit, |at| {
                0.5 + edges().map(|edge| depth(at, edge)).fold(f32::MAX, f32::min)
            });
        }
        Primitive::Text { size, .. } if size * scale < Primitive::MIN_TEXT_SIZE => {}
        Primitive::Text { at, text, size, color } => {
            let advance = size * scale * Primitive::ADVANCE;
            let first = pixel(at) + Point(-advance * (text.chars().count() as f32 - 1.0) / 2.0, 0.0);
            for (index, character) in text.chars().enumerate() {
                rasterize_glyph(character, first + Point(advance * index as f32, 0.0), advance, *color, emit);
            }
        }
    }
}

/// Emits a fragment for each pixel within `margin` of the bounding box of `points`, by `sample_coverage` of its center.
fn rasterize_region(
    points: &[Point],
    margin: f32,
    color: Color,
    emit: &mut impl FnMut(Fragment),
    sample_coverage: impl Fn(Point) -> f32,
) {
    /// Clipping to this bounds the cost of a primitive far off the map.
    const MAX_CANVAS_SIDE: f32 = (MAX_IMAGE_SIDE + 1024) as f32;
    let span = |axis: fn(&Point) -> f32| {
        let (low, high) =
            points.iter().map(axis).fold((f32::MAX, f32::MIN), |(low, high), at| (low.min(at), high.max(at)));
        (low - margin).floor().max(-1.0) as i32..(high + margin).ceil().min(MAX_CANVAS_SIDE) as i32
    };
    let color_index = PALETTE.find_index(color);
    let columns = span(|point| point.0);
    for y in span(|point| point.1) {
        for x in columns.clone() {
            let coverage =
                (sample_coverage(Point(x as f32 + 0.5, y as f32 + 0.5)).min(1.0) * f32::from(MAX_COVERAGE) + 0.5) as u8;
            if coverage > 0 {
                emit(Fragment { x, y, color_index, coverage });
            }
        }
    }
}

fn distance_to_segment(at: Point, [from, to]: [Point; 2]) -> f32 {
    let (Point(x, y), Point(dx, dy)) = (at - from, to - from);
    let along = ((x * dx + y * dy) / (dx * dx + dy * dy).max(f32::EPSILON)).clamp(0.0, 1.0);
    ((x - along * dx).powi(2) + (y - along * dy).powi(2)).sqrt()
}

/// Downsamples a glyph to `width` pixels around `center`. The font covers Latin-1; other characters become `?`.
fn rasterize_glyph(character: char, center: Point, width: f32, color: Color, emit: &mut impl FnMut(Fragment)) {
    let glyph = |character| get_raster(character, FontWeight::Bold, RasterHeight::Size32);
    let Some(glyph) = glyph(character).or_else(|| glyph('?')) else { return };
    let zoom = width / glyph.width() as f32;
    let size = Point(width, glyph.height() as f32 * zoom);
    let corner = center - size * 0.5;
    let sample = |at: Point| {
        let Point(x, y) = (at - corner) * (1.0 / zoom);
        if x < 0.0 || y < 0.0 { 0 } else { glyph.pixel(x as usize, y as usize).unwrap_or(0) }
    };
    let offsets = [-0.33, 0.0, 0.33];
    rasterize_region(&[corner, corner + size], 0.0, color, emit, |at| {
        let samples = offsets.iter().flat_map(|&dy| offsets.map(|dx| u32::from(sample(at + Point(dx, dy)))));
        samples.sum::<u32>() as f32 / (9.0 * 255.0)
    });
}
