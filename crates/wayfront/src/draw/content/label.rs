//! Text labels on the map.

use super::visibility::{Group, Visibility};
use crate::draw::graphics::color::Color;
use crate::draw::graphics::point::Point;
use crate::grid::cell::Cell;
use crate::model::obstacle::Obstacle;

/// Short text on a white background.
#[derive(Clone, serde::Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Label {
    pub at: Point,
    pub text: String,
    pub color: Color,
    /// The label is hidden below this many pixels per cell.
    pub min_scale: f32,
    #[serde(flatten)]
    pub visibility: Visibility,
}

impl Label {
    /// Patrols, or gates, are labeled only if there are at most this many.
    pub const MAX_NAMED_OBSTACLES: usize = 24;

    /// Returns a label with `name` above `cell`.
    pub fn above(cell: Cell, name: &str) -> Self {
        Self {
            at: Point::center_of(cell) + Point(0.0, -0.95),
            text: sanitize_name(name),
            color: Color::BLACK,
            min_scale: 14.0,
            visibility: Visibility { group: Group::Hazards, ..Visibility::ALWAYS },
        }
    }
}

/// Truncates `text` to `width` characters, with an ellipsis.
pub(crate) fn truncate_text(text: &str, width: usize) -> String {
    match text.chars().nth(width) {
        None => text.to_owned(),
        Some(_) => text.chars().take(width.saturating_sub(3)).chain("...".chars()).take(width).collect(),
    }
}

/// Formats `obstacle` with its name truncated, since every frame's caption may repeat it.
pub(crate) fn describe_obstacle(mut obstacle: Obstacle) -> String {
    if let Obstacle::Patrol { name: Some(name), .. } | Obstacle::Gate { name: Some(name), .. } = &mut obstacle {
        *name = truncate_text(name, 60);
    }
    obstacle.to_string()
}

/// Truncates a user-supplied `name`, and escapes its non-printing characters.
pub(crate) fn sanitize_name(name: &str) -> String {
    let escape = |c: char| if matches!(c, '"' | '\'' | '\\') { c.to_string() } else { c.escape_debug().to_string() };
    truncate_text(&name.chars().take(25).map(escape).collect::<String>(), 24)
}
