//! The agent's route as one line per leg, with arrowheads or, on a road map, segment numbers.

use super::label::Label;
use super::lanes::Lanes;
use super::marker::MAX_MARKER_COUNT;
use super::polyline::{MAX_POINT_COUNT, Polyline, decimate_steps};
use super::visibility::{Group, Visibility};
use crate::base::tick::Tick;
use crate::draw::graphics::color::Color;
use crate::draw::graphics::point::Point;
use crate::draw::graphics::primitive::Primitive;
use crate::grid::direction::Direction;
use crate::input::Kind;
use crate::model::route::{Route, Step};

/// The points of a rounded corner.
const CORNER_POINT_COUNT: usize = 5;
/// The steps from one arrowhead to the next.
const ARROWHEAD_INTERVAL: usize = 4;

#[derive(Default)]
pub(crate) struct RouteLine {
    pub legs: Vec<Polyline>,
    pub arrowheads: Vec<Primitive>,
    pub labels: Vec<Label>,
}

impl RouteLine {
    pub fn new(route: &Route, kind: &Kind) -> Self {
        let steps = route.steps();
        // A route with too many points for rounded corners is decimated, and has no lanes.
        let has_detail = CORNER_POINT_COUNT * steps.len() <= MAX_POINT_COUNT;
        let lanes = Lanes::assign(if has_detail { steps } else { &[] }, kind);
        let mut line = Self::default();
        let mut first = 0;
        for (leg, &arrival) in route.legs().iter().enumerate() {
            let last = steps.partition_point(|step| step.tick <= arrival).saturating_sub(1);
            if last <= first {
                continue;
            }
            let (leg_steps, color) = (&steps[first..=last], Color::for_leg(leg));
            let points = match lanes.offsets.get(first..last) {
                Some(offsets) => {
                    match kind {
                        Kind::Roads(_) => line.labels.extend(label_segments(leg_steps, offsets, first + 1)),
                        _ => line.arrowheads.extend(list_arrowheads(leg_steps, offsets, 3.0 * lanes.line_width, color)),
                    }
                    round_corners(leg_steps, offsets, lanes.corner_radius)
                }
                None => decimate_steps(leg_steps, steps.len().div_ceil(MAX_POINT_COUNT)),
            };
            let (points, ticks) = points.into_iter().unzip();
            line.legs.push(Polyline {
                group: Group::Route,
                color,
                width: lanes.line_width,
                min_size: 2.0,
                points,
                ticks,
            });
            first = last;
        }
        line.labels.truncate(MAX_MARKER_COUNT);
        line
    }
}

/// Returns the direction and lane offset of the move from `steps[index]`.
fn get_move(steps: &[Step], offsets: &[f32], index: usize) -> Option<(Direction, f32)> {
    let offset = *offsets.get(index)?;
    Some((steps[index].cell.direction_to(steps[index + 1].cell)?, offset))
}

/// Returns the midpoint of the move from `steps[index]` in its lane, and the move's direction.
fn locate_move(steps: &[Step], offsets: &[f32], index: usize) -> Option<(Point, Direction)> {
    let (direction, offset) = get_move(steps, offsets, index)?;
    let midpoint = (Point::center_of(steps[index].cell) + Point::center_of(steps[index + 1].cell)) * 0.5;
    Some((midpoint + Point::toward(direction, 0.0, offset), direction))
}

fn list_arrowheads(steps: &[Step], offsets: &[f32], size: f32, color: Color) -> impl Iterator<Item = Primitive> {
    let moves = (1..offsets.len()).step_by(ARROWHEAD_INTERVAL).filter_map(|index| locate_move(steps, offsets, index));
    moves.map(move |(at, direction)| Primitive::arrowhead(at, direction, size, color))
}

fn label_segments(steps: &[Step], offsets: &[f32], first_number: usize) -> impl Iterator<Item = Label> {
    (0..offsets.len()).filter_map(move |index| {
        let (at, text) = (locate_move(steps, offsets, index)?.0, (first_number + index).to_string());
        let visibility = Visibility::on_route(steps[index + 1].tick);
        Some(Label { at, text, color: Color::BLUE, min_scale: 56.0, visibility })
    })
}

/// Returns the points of the line through `steps`, each with the tick at which the agent reaches it.
fn round_corners(steps: &[Step], offsets: &[f32], radius: f32) -> Vec<(Point, Tick)> {
    let mut points = Vec::new();
    for (index, step) in steps.iter().enumerate() {
        let center = Point::center_of(step.cell);
        let shift = |(direction, offset)| Point::toward(direction, 0.0, offset);
        match (get_move(steps, offsets, index.wrapping_sub(1)), get_move(steps, offsets, index)) {
            (Some(entry), Some(exit)) if entry.0 != exit.0 => {
                let [incoming, outgoing] = [entry.0, exit.0].map(|direction| Point::toward(direction, radius, 0.0));
                let control = match incoming.dot(outgoing) / (radius * radius) {
                    ..-0.9 => incoming,
                    // The intersection of two perpendicular lanes.
                    -0.1..0.1 => shift(entry) + shift(exit),
                    _ => (shift(entry) + shift(exit)) * 0.5,
                };
                let curve = (shift(entry) - incoming).sample_curve(control, shift(exit) + outgoing);
                let ticks = [step.tick, step.tick, step.tick, steps[index + 1].tick, steps[index + 1].tick];
                points.extend(curve.map(|point| center + point).into_iter().zip(ticks));
            }
            (entry, exit) => points.push((center + entry.or(exit).map_or(Point::ZERO, shift), step.tick)),
        }
    }
    points
}
