//! The layout of a GIF, PNG or SVG: title and caption, the map, and the legend.

use super::ruler::{RULER_HEIGHT, measure_ruler_width, paint_rulers};
use super::surface::Surface;
use crate::base::error::Error;
use crate::draw::content::activity::list_stationary_intervals;
use crate::draw::content::frame::Frame;
use crate::draw::content::label::Label;
use crate::draw::content::legend::build_legend;
use crate::draw::content::marker::{MAX_MARKER_COUNT, list_wait_markers};
use crate::draw::content::static_layers::StaticLayers;
use crate::draw::content::visibility::{Group, Visibility};
use crate::draw::content::{captions, label};
use crate::draw::graphics::color::Color;
use crate::draw::graphics::point::Point;
use crate::draw::graphics::primitive::Primitive;
use crate::draw::graphics::symbol::Symbol;
use crate::draw::graphics::tiling::{Layer, Tiling};
use crate::draw::scene::Scene;

const MARGIN: u32 = 18;
const MIN_WIDTH: u32 = 600;
const TITLE_SIZE: f32 = 19.0;
const TEXT_SIZE: f32 = 14.0;
const LABEL_SIZE: f32 = 12.0;
/// The height of a line of text and of a legend row, in pixels.
const LINE_HEIGHT: u32 = 24;
const SWATCH_SIZE: u32 = 18;
/// From this many pixels per cell, a sprite stays inside its cell and the route has arrowheads.
const MIN_LEGIBLE_SCALE: f32 = 8.0;

pub(crate) struct Layout<'s, 'a> {
    layers: &'s StaticLayers<'a>,
    pub width: u32,
    pub height: u32,
    title: Vec<String>,
    caption_lines: usize,
    /// The top left corner of the map.
    map_origin: (u32, u32),
    /// Each legend entry, with its top left corner.
    legend_entries: Vec<(Symbol, String, u32, u32)>,
    note: Vec<String>,
}

impl<'s, 'a> Layout<'s, 'a> {
    /// `caption` is the longest caption, which sets the height reserved for all.
    pub fn new(layers: &'s StaticLayers<'a>, legend: Vec<(Symbol, String)>, caption: &str, note: &str) -> Self {
        let tiling = layers.tiling;
        let (ruler_width, map_width) = (measure_ruler_width(layers.scene.world), tiling.columns * tiling.tile_size);
        let content_width = (ruler_width + map_width).max(MIN_WIDTH);
        let title = wrap_text(&captions::describe_result(layers.scene), content_width, TITLE_SIZE, 4);
        let caption_lines = wrap_text(caption, content_width, TEXT_SIZE, 3).len();
        let top = MARGIN + LINE_HEIGHT * (title.len() + caption_lines) as u32 + RULER_HEIGHT + 4;
        let (mut x, mut y) = (0, top + tiling.rows * tiling.tile_size + 14);
        let mut legend_entries = Vec::new();
        for (symbol, name) in legend {
            // Below their detail size some symbols are invisible, and several blizzards look like one.
            if (tiling.tile_size as f32) < symbol.min_detail_size()
                && (symbol.flat_color().is_none() || matches!(symbol, Symbol::Blizzards(_)))
            {
                continue;
            }
            let width = SWATCH_SIZE + 6 + Primitive::measure_text(&name, TEXT_SIZE) as u32;
            if x + width > content_width {
                (x, y) = (0, y + LINE_HEIGHT);
            }
            legend_entries.push((symbol, name, MARGIN + x, y));
            x += width + 18;
        }
        let note = wrap_text(note, content_width, TEXT_SIZE, 2);
        let height = y + LINE_HEIGHT * (u32::from(!legend_entries.is_empty()) + note.len() as u32) + MARGIN / 2;
        let map_origin = (MARGIN + (content_width + ruler_width - map_width) / 2, top);
        Self {
            layers,
            width: content_width + 2 * MARGIN,
            height,
            title,
            caption_lines,
            map_origin,
            legend_entries,
            note,
        }
    }

    /// Returns the layout and frame of a still image.
    pub fn for_still_image(layers: &'s StaticLayers<'a>) -> (Self, Frame) {
        let frame = Frame::for_still_image(layers);
        let is_overview = frame.tick.is_none();
        let wait = (is_overview && list_stationary_intervals(layers.scene).next().is_some()).then_some(Symbol::Wait);
        let mut legend = build_legend(layers, wait.into_iter().chain(frame.reach.symbols()));
        legend.retain(|&(symbol, _)| {
            !is_overview || !matches!(symbol, Symbol::Agent | Symbol::Collected | Symbol::UnlockedGate(_))
        });
        (Self::new(layers, legend, &frame.caption, &layers.describe_downsampling().unwrap_or_default()), frame)
    }

    /// Paints the background that all frames share.
    pub fn paint_background(&self, surface: &mut impl Surface) {
        let (tiling, (left, top)) = (self.layers.tiling, self.map_origin);
        surface.fill_rectangle(0, 0, self.width, self.height, Color::WHITE);
        paint_lines(surface, &self.title, MARGIN, MARGIN, TITLE_SIZE, Color::BLACK);
        surface.fill_rectangle(
            left - 1,
            top - 1,
            tiling.columns * tiling.tile_size + 2,
            tiling.rows * tiling.tile_size + 2,
            Color::LIGHT_GRAY,
        );
        surface.fill_rectangle(
            left,
            top,
            tiling.columns * tiling.tile_size,
            tiling.rows * tiling.tile_size,
            Color::FLOOR,
        );
        self.layers.terrain.iter().for_each(|layer| self.paint_layer(surface, layer));
        paint_rulers(surface, self.layers.scene.world, self.to_pixels(Point::ZERO), tiling.scale());
        for (symbol, name, x, y) in &self.legend_entries {
            match symbol.flat_color().filter(|_| (tiling.tile_size as f32) < symbol.min_detail_size()) {
                Some(color) => surface.fill_rectangle(*x, *y, SWATCH_SIZE, SWATCH_SIZE, color),
                None => surface.draw_symbol(*symbol, *x as i32, *y as i32, SWATCH_SIZE),
            }
            paint_lines(surface, std::slice::from_ref(name), x + SWATCH_SIZE + 6, *y, TEXT_SIZE, Color::WALL);
        }
        paint_lines(
            surface,
            &self.note,
            MARGIN,
            self.height - MARGIN / 2 - LINE_HEIGHT * self.note.len() as u32,
            TEXT_SIZE,
            Color::DARK_GRAY,
        );
    }

    pub fn paint_frame(&self, surface: &mut impl Surface, frame: &Frame) {
        let (layers, scale, is_overview) = (self.layers, self.layers.tiling.scale(), frame.tick.is_none());
        let caption = wrap_text(&frame.caption, self.width - 2 * MARGIN, TEXT_SIZE, self.caption_lines);
        paint_lines(surface, &caption, MARGIN, MARGIN + LINE_HEIGHT * self.title.len() as u32, TEXT_SIZE, Color::WALL);
        for layer in [&frame.reach, &frame.sight].into_iter().chain(&layers.annotations).chain([&frame.blizzards]) {
            self.paint_layer(surface, layer);
        }

        let origin = self.to_pixels(Point::ZERO);
        let robot_routes = layers.robot_routes.iter().filter(|_| is_overview);
        for polyline in layers.patrol_paths.iter().chain(robot_routes).chain(&layers.route_line.legs) {
            surface.draw_primitive(&polyline.to_primitive(frame.tick, scale), origin, scale);
        }
        for arrowhead in layers.route_line.arrowheads.iter().filter(|_| is_overview && scale >= MIN_LEGIBLE_SCALE) {
            surface.draw_primitive(arrowhead, origin, scale);
        }

        self.paint_layer(surface, &frame.gates);

        // The overview has all of the route's annotations, and the rest as at the first tick.
        let tick = frame.tick.unwrap_or(layers.scene.first_tick());
        let is_visible =
            |visibility: Visibility| visibility.contains(tick) || is_overview && visibility.group == Group::Route;
        let intervals: Vec<_> =
            list_stationary_intervals(layers.scene).take(if is_overview { MAX_MARKER_COUNT } else { 0 }).collect();
        let (wait_markers, wait_labels) = list_wait_markers(&intervals, &layers.markers);
        for marker in wait_markers.iter().chain(&layers.markers).filter(|marker| is_visible(marker.visibility)) {
            self.paint_marker(surface, marker.at, marker.symbol, f32::MAX);
        }
        let sprites =
            || layers.sprites.iter().zip(&frame.sprites).filter_map(|(sprite, state)| Some((sprite, (*state)?)));
        let names = sprites().filter_map(|(sprite, (cell, _))| sprite.create_label(layers.scene, cell));
        for label in layers.labels.iter().cloned().chain(wait_labels).chain(names) {
            if label.min_scale <= scale && is_visible(label.visibility) {
                self.paint_label(surface, label);
            }
        }
        let max_size = if scale >= MIN_LEGIBLE_SCALE { scale } else { f32::MAX };
        sprites().for_each(|(_, (cell, symbol))| self.paint_marker(surface, Point::center_of(cell), symbol, max_size));
    }

    fn to_pixels(&self, at: Point) -> Point {
        Point(self.map_origin.0 as f32, self.map_origin.1 as f32) + at * self.layers.tiling.scale()
    }

    fn paint_layer(&self, surface: &mut impl Surface, layer: &Layer) {
        let tile = self.layers.tiling.tile_size;
        for run in &layer.runs {
            let (x, y) = (self.map_origin.0 + run.column * tile, self.map_origin.1 + run.row * tile);
            if run.symbol.min_detail_size() <= tile as f32 {
                (0..run.length).for_each(|at| surface.draw_symbol(run.symbol, (x + at * tile) as i32, y as i32, tile));
            } else if let Some(color) = run.symbol.flat_color() {
                surface.fill_rectangle(x, y, run.length * tile, tile, color);
            }
        }
    }

    fn paint_marker(&self, surface: &mut impl Surface, at: Point, symbol: Symbol, max_size: f32) {
        let size = (self.layers.tiling.scale() * self.layers.marker_size).max(symbol.min_size()).min(max_size).round();
        let Point(x, y) = self.to_pixels(at) - Point(size, size) * 0.5;
        surface.draw_symbol(symbol, x.round() as i32, y.round() as i32, size as u32);
    }

    fn paint_label(&self, surface: &mut impl Surface, Label { at, text, color, .. }: Label) {
        let half_width = (Primitive::measure_text(&text, LABEL_SIZE) - LABEL_SIZE * 0.7).max(0.0) / 2.0;
        let ends = [Point(-half_width, 0.0), Point(half_width, 0.0)];
        let background =
            [Primitive::line(ends, LABEL_SIZE + 6.0, color), Primitive::line(ends, LABEL_SIZE + 4.0, Color::WHITE)];
        for primitive in background.iter().chain([&Primitive::Text { at: Point::ZERO, text, size: LABEL_SIZE, color }])
        {
            surface.draw_primitive(primitive, self.to_pixels(at), 1.0);
        }
    }
}

/// Returns the tiling at the scene's scale, or else the one that fits in `width` × `height` pixels.
pub(crate) fn select_tiling(scene: &Scene, width: u32, height: u32) -> Result<Tiling, Error> {
    let fit = || Ok(Tiling::fit(scene.world, scene.kind, width, height));
    scene.scale.map_or_else(fit, |scale| Tiling::with_scale(scene.world, scale))
}

fn paint_lines(surface: &mut impl Surface, lines: &[String], x: u32, y: u32, size: f32, color: Color) {
    for (y, text) in (y..).step_by(LINE_HEIGHT as usize).zip(lines) {
        let at = Point(x as f32 + Primitive::measure_text(text, size) / 2.0, (y + SWATCH_SIZE / 2) as f32);
        surface.draw_primitive(&Primitive::Text { at, text: text.clone(), size, color }, Point::ZERO, 1.0);
    }
}

/// Wraps `text` into at most `max_line_count` lines of `content_width` pixels, and truncates the rest.
fn wrap_text(text: &str, content_width: u32, size: f32, max_line_count: usize) -> Vec<String> {
    let width = (content_width as f32 / size / Primitive::ADVANCE) as usize;
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        let is_last = lines.len() >= max_line_count;
        match lines.last_mut() {
            Some(line) if is_last || line.chars().count() + word.chars().count() < width => line.extend([" ", word]),
            _ => lines.push(word.to_owned()),
        }
    }
    lines.iter().map(|line| label::truncate_text(line, width)).collect()
}
