//! The primitives of each symbol.

use super::color::Color;
use super::point::Point;
use super::primitive::Primitive;
use super::symbol::{KeyStyle, Patch, Symbol, list_street_sides};
use crate::grid::direction::{Direction, Directions, Turn};
use crate::input::roads::Crossing;

impl Symbol {
    /// Returns the primitives, in the unit square centered on the origin.
    pub fn primitives(self) -> Vec<Primitive> {
        match self {
            Self::Shade(_) | Self::Water | Self::Wall | Self::Sight => {
                self.flat_color().map(|color| Primitive::square(1.0, color)).into_iter().collect()
            }
            Self::Streets(sides) => sides.iter().map(build_street).collect(),
            Self::Behind(patch) => vec![patch.to_primitive(Color::CREAM)],
            Self::Reach(patch) => vec![patch.to_primitive(Color::YELLOW)],
            Self::Blizzard(direction) => vec![Primitive::arrowhead(Point::ZERO, direction, 0.66, Color::GRAY)],
            Self::Blizzards(count) => {
                vec![Primitive::disc(0.8, Color::GRAY), Primitive::fitted_text(count, Color::WALL)]
            }
            Self::OneWay(exits) => build_exit_arrows(exits),
            Self::Bans(bans) => {
                let turns = Directions::ALL
                    .iter()
                    .flat_map(|heading| bans[heading as usize].iter().map(move |exit| (heading, exit)));
                turns.flat_map(|(heading, exit)| build_banned_turn(heading, exit)).collect()
            }
            Self::Crossing(crossing) => build_road_markings(crossing),
            Self::Cost(cost) => {
                // Right-aligned in the bottom corner, clear of the route and of a letter.
                let text = cost.to_string();
                let size = (1.5 / text.len() as f32).min(0.44);
                let at = Point(0.45 - Primitive::measure_text(&text, size) / 2.0, 0.28);
                vec![Primitive::Text { at, text, size, color: Color::WALL }]
            }
            Self::Distance { tenths } => {
                let text = (f64::from(tenths) / 10.0).to_string();
                let size = (1.3 / text.len() as f32).min(0.36);
                vec![Primitive::Text { at: Point::ZERO, text, size, color: Color::WALL }]
            }
            Self::UnlockedGate(style) => {
                [(0.17, Color::BLACK), (0.1, style.color)].into_iter().flat_map(build_gate_corners).collect()
            }
            Self::OpenGate => build_gate_corners((0.1, Color::VERMILION)).into(),
            Self::LockedGate(style) => build_padlock(style),
            Self::Key(style) => build_key(style),
            Self::Item(_) => [(1.0, Color::BLACK), (0.74, Color::YELLOW)].into_iter().flat_map(build_star).collect(),
            Self::Collected => vec![
                Primitive::disc(0.6, Color::GRAY),
                Primitive::line([Point(-0.14, 0.0), Point(-0.04, 0.12), Point(0.15, -0.12)], 0.09, Color::WHITE),
            ],
            Self::ClosedGate => {
                let stroke = |x: f32| Primitive::line([Point(x, -0.22), Point(-x, 0.22)], 0.11, Color::WHITE);
                vec![Primitive::square(0.94, Color::VERMILION), stroke(0.22), stroke(-0.22)]
            }
            Self::Start => vec![Primitive::square(0.9, Color::BLUE), Primitive::fitted_text('S', Color::WHITE)],
            Self::Stop(number) => {
                vec![Primitive::square(0.9, Color::BLACK), Primitive::fitted_text(number, Color::WHITE)]
            }
            Self::Goal => vec![Primitive::square(0.9, Color::GREEN), Primitive::fitted_text('G', Color::WHITE)],
            Self::Wait => build_hourglass(),
            Self::Letter(letter) => {
                vec![Primitive::Text {
                    at: Point(-0.27, -0.26),
                    text: letter.into(),
                    size: 0.5,
                    color: Color::DARK_GRAY,
                }]
            }
            Self::AgentGoal(color) => vec![Primitive::square(0.7, color), Primitive::square(0.44, Color::FLOOR)],
            Self::Traffic => vec![Primitive::square(0.76, Color::VERMILION)],
            Self::Patrol(facing) => {
                let body = [Primitive::diamond(1.0, Color::BLACK), Primitive::diamond(0.8, Color::ORANGE)];
                body.into_iter().chain(facing.into_iter().flat_map(build_facing_arrow)).collect()
            }
            Self::Robot(color) => vec![Primitive::disc(0.92, color)],
            Self::Agent => {
                vec![
                    Primitive::disc(1.0, Color::BLACK),
                    Primitive::disc(0.76, Color::WHITE),
                    Primitive::disc(0.56, Color::BLUE),
                ]
            }
            Self::LineSample(color) => vec![Primitive::line([Point(-0.4, 0.0), Point(0.4, 0.0)], 0.2, color)],
            Self::Turn => vec![
                Primitive::line(Point(-0.4, 0.4).sample_curve(Point(-0.4, -0.15), Point(0.2, -0.15)), 0.1, Color::WALL),
                Primitive::arrowhead(Point(0.24, -0.15), Direction::East, 0.5, Color::WALL),
            ],
        }
    }
}

fn build_hourglass() -> Vec<Primitive> {
    let build_half = |side| {
        let corners = [(-0.04, 0.0), (0.24, -0.19), (0.24, 0.19)];
        let points = corners.map(|(ahead, right)| Point::toward(side, ahead, right)).into();
        Primitive::Polygon { points, color: Color::BLACK }
    };
    let background = [Primitive::disc(0.82, Color::DARK_GRAY), Primitive::disc(0.72, Color::WHITE)];
    background.into_iter().chain([Direction::North, Direction::South].map(build_half)).collect()
}

fn build_gate_corners((width, color): (f32, Color)) -> [Primitive; 4] {
    Direction::CARDINAL.map(|side| {
        let points = [(0.4, 0.18), (0.4, 0.4), (0.18, 0.4)].map(|(ahead, right)| Point::toward(side, ahead, right));
        Primitive::line(points, width, color)
    })
}

fn build_padlock(KeyStyle { color, tag }: KeyStyle) -> Vec<Primitive> {
    let shackle = [(-0.17, -0.1), (-0.17, -0.25), (-0.09, -0.34), (0.09, -0.34), (0.17, -0.25), (0.17, -0.1)];
    let body = [(-0.32, -0.14), (0.32, -0.14), (0.32, 0.4), (-0.32, 0.4)];
    vec![
        Primitive::square(1.0, Color::BLACK),
        Primitive::line(shackle.map(|(x, y)| Point(x, y)), 0.09, color),
        Primitive::Polygon { points: body.map(|(x, y)| Point(x, y)).into(), color },
        Primitive::Text { at: Point(0.0, 0.11), text: tag.into(), size: 0.5, color: Color::BLACK },
    ]
}

fn build_key(KeyStyle { color, tag }: KeyStyle) -> Vec<Primitive> {
    let bow = Point(-0.15, -0.15);
    let build_outline = |(margin, color): (f32, Color)| {
        [
            Primitive::line([bow, Point(0.38, 0.38)], 0.11 + margin, color),
            Primitive::line([Point(0.26, 0.26), Point(0.12, 0.4)], 0.09 + margin, color),
            Primitive::line([bow], 0.6 + margin, color),
        ]
    };
    let text = Primitive::Text { at: bow + Point(0.0, -0.02), text: tag.into(), size: 0.5, color: Color::BLACK };
    [(0.1, Color::BLACK), (0.0, color)].into_iter().flat_map(build_outline).chain([text]).collect()
}

/// Returns a five-pointed star as five overlapping convex triangles.
fn build_star((diameter, color): (f32, Color)) -> [Primitive; 5] {
    let get_vertex = |tenths: u8, radius: f32| {
        let (sine, cosine) = (f32::from(tenths) * std::f32::consts::TAU / 10.0).sin_cos();
        Point(sine, -cosine) * (radius * diameter) + Point(0.0, 0.03)
    };
    [0, 2, 4, 6, 8].map(|tip| {
        let points = vec![get_vertex(tip, 0.52), get_vertex(tip + 3, 0.25), get_vertex(tip + 7, 0.25)];
        Primitive::Polygon { points, color }
    })
}

fn build_facing_arrow(facing: Direction) -> [Primitive; 2] {
    let tip = Point::toward(facing, 0.15, 0.0);
    [
        Primitive::line([Point::toward(facing, -0.22, 0.0), tip], 0.1, Color::BLACK),
        Primitive::arrowhead(tip, facing, 0.36, Color::BLACK),
    ]
}

fn build_exit_arrows(exits: Directions) -> Vec<Primitive> {
    let tail = if exits.len() == 1 { -0.32 } else { 0.0 };
    let arrow = |exit| {
        let tip = Point::toward(exit, 0.25, 0.0);
        [
            Primitive::line([Point::toward(exit, tail, 0.0), tip], 0.1, Color::DARK_GRAY),
            Primitive::arrowhead(tip, exit, 0.4, Color::DARK_GRAY),
        ]
    };
    exits.iter().flat_map(arrow).chain(exits.is_empty().then(|| Primitive::disc(0.4, Color::DARK_GRAY))).collect()
}

/// Returns the curve of the turn, and a bar across its end.
fn build_banned_turn(heading: Direction, exit: Direction) -> [Primitive; 2] {
    let lane = if heading.turn_to(exit) == Turn::Left { -0.14 } else { 0.14 };
    let (from, to) = (Point::toward(heading, -0.44, lane), Point::toward(exit, 0.36, lane));
    let bar = [-0.1, 0.1].map(|right| to + Point::toward(exit, 0.0, right));
    let corner = Point::toward(heading, 0.0, lane) + Point::toward(exit, 0.0, if heading == exit { 0.0 } else { lane });
    [
        Primitive::line(from.sample_curve(corner, to), 0.05, Color::DARK_GRAY),
        Primitive::line(bar, 0.08, Color::VERMILION),
    ]
}

fn build_street(side: Direction) -> Primitive {
    let corners = [
        (0.5, -Symbol::STREET_HALF_WIDTH),
        (0.5, Symbol::STREET_HALF_WIDTH),
        (-Symbol::STREET_HALF_WIDTH, Symbol::STREET_HALF_WIDTH),
        (-Symbol::STREET_HALF_WIDTH, -Symbol::STREET_HALF_WIDTH),
    ];
    Primitive::Polygon {
        points: corners.map(|(ahead, right)| Point::toward(side, ahead, right)).into(),
        color: Color::LIGHT_GRAY,
    }
}

fn build_road_markings(crossing: Crossing) -> Vec<Primitive> {
    const LINE_WIDTH: f32 = 0.022;
    let entry_point = |side| Point::toward(side, Symbol::STREET_HALF_WIDTH, 0.0);
    let center_line =
        |side| Primitive::line([entry_point(side), Point::toward(side, 0.5, 0.0)], LINE_WIDTH, Color::WALL);
    let turn = |(one, other)| {
        Primitive::line(entry_point(one).sample_curve(Point::ZERO, entry_point(other)), LINE_WIDTH, Color::WALL)
    };
    let arrowhead = |side| match crossing.goals.contains(side) {
        true => Primitive::arrowhead(Point::toward(side, 0.36, 0.0), side, 0.26, Color::GREEN),
        false => Primitive::arrowhead(Point::toward(side, 0.29, 0.0), side, 0.12, Color::WALL),
    };
    let lines = list_street_sides(crossing).iter().map(center_line).chain(crossing.pairs().map(turn));
    lines.chain(crossing.exits.iter().map(arrowhead)).collect()
}

impl Patch {
    fn to_primitive(self, color: Color) -> Primitive {
        if self == Self::Tile { Primitive::square(1.0, color) } else { Primitive::disc(0.66, color) }
    }
}
