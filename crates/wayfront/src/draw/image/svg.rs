//! SVG encoding.

use std::fmt::Write;
use std::hash::{BuildHasher, Hash};

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::layout::{Layout, select_tiling};
use super::surface::Surface;
use crate::base::error::Error;
use crate::draw::content::static_layers::StaticLayers;
use crate::draw::content::{animation, captions};
use crate::draw::graphics::color::Color;
use crate::draw::graphics::point::Point;
use crate::draw::graphics::primitive::Primitive;
use crate::draw::graphics::symbol::Symbol;
use crate::draw::scene::Scene;

pub(crate) fn render_svg(scene: &Scene) -> Result<Vec<u8>, Error> {
    let layers = StaticLayers::new(scene, select_tiling(scene, 1700, 1000)?.limit_tile_count(scene.world, 400_000));
    let (layout, frame) = Layout::for_still_image(&layers);
    let mut svg = SvgSurface::default();
    layout.paint_background(&mut svg);
    layout.paint_frame(&mut svg, &frame);
    svg.close_path();
    let (Layout { width, height, .. }, SvgSurface { definitions, body, .. }) = (layout, svg);
    let file = format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" role="img"
 stroke-linecap="round" stroke-linejoin="round" text-anchor="middle" font-weight="bold"
 font-family="ui-monospace, Menlo, 'DejaVu Sans Mono', monospace">
<title>{}</title>
<defs>
{definitions}</defs>
{body}</svg>
"#,
        escape_xml(&captions::describe_result(scene))
    );
    animation::check_file_size(file.into_bytes())
}

#[derive(Default)]
struct SvgSurface {
    definitions: String,
    body: String,
    ids: FxHashMap<(Symbol, u32), String>,
    /// Consecutive rectangles of one color share a path element. This is the color of the open one.
    open_path_color: Option<Color>,
}

impl SvgSurface {
    fn close_path(&mut self) {
        if self.open_path_color.take().is_some() {
            self.body.push_str("\"/>\n");
        }
    }
}

// Writing to a string cannot fail.
impl Surface for SvgSurface {
    fn fill_rectangle(&mut self, x: u32, y: u32, width: u32, height: u32, color: Color) {
        if self.open_path_color != Some(color) {
            self.close_path();
            self.open_path_color = Some(color);
            _ = write!(self.body, r#"<path shape-rendering="crispEdges" fill="{}" d=""#, String::from(color));
        }
        _ = write!(self.body, "M{x} {y}h{width}v{height}H{x}");
    }

    fn draw_primitive(&mut self, primitive: &Primitive, origin: Point, scale: f32) {
        self.close_path();
        self.body += &format_element(primitive, origin, scale);
    }

    fn draw_symbol(&mut self, symbol: Symbol, x: i32, y: i32, size: u32) {
        self.close_path();
        let id = self.ids.entry((symbol, size)).or_insert_with(|| {
            let (id, center) = (hash_symbol_id((symbol, size)), Point(0.5, 0.5) * size as f32);
            let primitives: String =
                symbol.primitives().iter().map(|primitive| format_element(primitive, center, size as f32)).collect();
            _ = writeln!(self.definitions, "<g id=\"{id}\">\n{primitives}</g>");
            id
        });
        _ = writeln!(self.body, r##"<use href="#{id}" x="{x}" y="{y}"/>"##);
    }
}

/// Derives an id from the content, since the images of one page, as in a notebook, share a namespace.
fn hash_symbol_id(symbol: impl Hash) -> String {
    format!("w{:x}", FxBuildHasher.hash_one(symbol) as u32)
}

fn format_element(primitive: &Primitive, origin: Point, scale: f32) -> String {
    let round = |number: f32| (number * 10.0).round() / 10.0;
    let list = |points: &[Point]| {
        let pixels = points.iter().map(|&point| origin + point * scale);
        pixels.map(|Point(x, y)| format!("{} {}", round(x), round(y))).collect::<Vec<_>>().join(" ")
    };
    match primitive {
        Primitive::Line { points, .. } if points.is_empty() => String::new(),
        Primitive::Line { points, width, color } => {
            let (points, color, width) = (list(points), String::from(*color), round(width * scale));
            format!("<path d=\"M{points}h0\" fill=\"none\" stroke=\"{color}\" stroke-width=\"{width}\"/>\n")
        }
        Primitive::Polygon { points, color } => {
            format!("<path d=\"M{}\" fill=\"{}\"/>\n", list(points), String::from(*color))
        }
        Primitive::Text { size, .. } if size * scale < Primitive::MIN_TEXT_SIZE => String::new(),
        Primitive::Text { at, text, size, color } => {
            let (Point(x, y), size, color) = (origin + *at * scale, size * scale, String::from(*color));
            let (x, y, size) = (round(x), round(y + 0.35 * size), round(size));
            format!("<text x=\"{x}\" y=\"{y}\" font-size=\"{size}\" fill=\"{color}\">{}</text>\n", escape_xml(text))
        }
    }
}

fn escape_xml(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
