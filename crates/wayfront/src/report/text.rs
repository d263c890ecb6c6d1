//! Text formatting that the reports share.

use std::fmt::{self, Display, Write};

use crate::base::number_format::format_thousands;
use crate::grid::direction::Direction;
use crate::input::Kind;
use crate::model::agent::Agent;
use crate::model::route::Route;

/// The column at which [`write_wrapped_list`] breaks a line.
const LINE_WIDTH: usize = 80;
/// The number of items that [`write_truncated_list`] prints. The JSON has all of them.
const MAX_LISTED_ITEMS: usize = 20;

/// Returns the name of the time unit for this `kind` of map.
pub(super) fn get_tick_unit(kind: &Kind) -> &'static str {
    if matches!(kind, Kind::Valley) { "minute" } else { "tick" }
}

/// Returns the name of `direction` for this `kind` of map.
pub(super) fn get_direction_name(kind: &Kind, direction: Direction) -> &'static str {
    let cardinal_index = Direction::CARDINAL.iter().position(|&it| it == direction && matches!(kind, Kind::Valley));
    cardinal_index.map_or(direction.word(), |index| ["up", "right", "down", "left"][index])
}

/// Formats the length of an octile `route` and, if cell costs make it differ, the cost-weighted length.
pub(super) fn format_octile_length(route: &Route) -> String {
    let (length, cost) = (route.length(), route.arrival() as f64 / Agent::OCTILE_TICKS.0 as f64);
    // The cheapest cell with a cost above 1 adds 1.
    if cost < length + 0.5 { format!("length {length:.3}") } else { format!("cost {cost:.3}, length {length:.3}") }
}

/// Writes comma-separated `items` on new, indented lines of at most [`LINE_WIDTH`] columns.
pub(super) fn write_wrapped_list(f: &mut fmt::Formatter<'_>, items: impl Iterator<Item: Display>) -> fmt::Result {
    let (mut items, mut column, mut text) = (items.peekable(), LINE_WIDTH, String::new());
    while let Some(item) = items.next() {
        text.clear();
        write!(text, " {item}{}", if items.peek().is_some() { "," } else { "" })?;
        if column + text.len() > LINE_WIDTH {
            f.write_str("\n ")?;
            column = 1;
        }
        f.write_str(&text)?;
        column += text.len();
    }
    Ok(())
}

/// Writes the first [`MAX_LISTED_ITEMS`] of `items` on an indented line each, then the number omitted.
pub(super) fn write_truncated_list(f: &mut fmt::Formatter<'_>, items: &[impl Display]) -> fmt::Result {
    items.iter().take(MAX_LISTED_ITEMS).try_for_each(|item| write!(f, "\n  {item}"))?;
    match items.len().saturating_sub(MAX_LISTED_ITEMS) {
        0 => Ok(()),
        omitted_count => write!(f, "\n  and {} more, which the JSON lists", format_thousands(omitted_count)),
    }
}
