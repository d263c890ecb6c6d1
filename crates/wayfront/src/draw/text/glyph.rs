//! Colored characters.

use crate::draw::graphics::color::Color;
use crate::draw::graphics::symbol::{KeyStyle, Symbol};

/// Indexed by [`Direction`](crate::Direction).
pub(super) const ARROWHEADS: [char; 4] = ['^', '>', 'v', '<'];
pub(super) const ARROWS: [char; 8] = ['↑', '→', '↓', '←', '↗', '↘', '↙', '↖'];
const TRIANGLES: [char; 8] = ['▲', '►', '▼', '◄', '◥', '◢', '◣', '◤'];
/// Costs are subscripts, unlike the numbers of stops and blizzards.
const SUBSCRIPTS: [char; 11] = ['₀', '₁', '₂', '₃', '₄', '₅', '₆', '₇', '₈', '₉', '₊'];
const RESET: &str = "\x1b[0m";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Glyph(pub char, pub Color);

impl Glyph {
    pub fn from_symbol(symbol: Symbol) -> Self {
        let digit = |number: u32, otherwise| char::from_digit(number, 10).unwrap_or(otherwise);
        match symbol {
            Symbol::Wall => Self('#', Color::DARK_GRAY),
            Symbol::Streets(_) => Self(' ', Color::WALL),
            Symbol::Behind(_) => Self('░', Color::GRAY),
            Symbol::Reach(_) => Self('▒', Color::ORANGE),
            Symbol::Blizzard(direction) => Self(ARROWHEADS[direction as usize], Color::SKY),
            Symbol::Blizzards(count) => Self(digit(count.into(), '*'), Color::SKY),
            Symbol::OneWay(exits) => Self(
                exits.first().filter(|_| exits.len() == 1).map_or('+', |exit| ARROWS[exit as usize]),
                Color::DARK_GRAY,
            ),
            Symbol::Bans(_) | Symbol::Crossing(_) | Symbol::Turn => Self('+', Color::DARK_GRAY),
            Symbol::OpenGate => Self('_', Color::VERMILION),
            Symbol::ClosedGate => Self('X', Color::VERMILION),
            Symbol::Shade(_) | Symbol::Distance { .. } | Symbol::Collected => Self('.', Color::GRAY),
            Symbol::Water => Self('~', Color::SKY),
            Symbol::Cost(cost) => Self(SUBSCRIPTS[cost.min(10) as usize], Color::GRAY),
            Symbol::Sight => Self('!', Color::VERMILION),
            Symbol::LockedGate(style) => Self('■', to_terminal_color(style)),
            Symbol::UnlockedGate(style) => Self('□', to_terminal_color(style)),
            Symbol::Key(style) => Self(style.tag, to_terminal_color(style)),
            Symbol::Item(_) => Self('$', Color::ORANGE),
            Symbol::Start => Self('S', Color::BLUE),
            Symbol::Stop(number) => Self(digit(number.into(), '*'), Color::GREEN),
            Symbol::Goal => Self('G', Color::GREEN),
            Symbol::Wait => Self('o', Color::BLACK),
            Symbol::Letter(letter) => Self(letter, Color::WALL),
            Symbol::Traffic => Self('%', Color::VERMILION),
            Symbol::Patrol(facing) => Self(facing.map_or('&', |facing| TRIANGLES[facing as usize]), Color::ORANGE),
            Symbol::Robot(color) | Symbol::AgentGoal(color) | Symbol::LineSample(color) => Self('o', color),
            Symbol::Agent => Self('@', Color::WHITE),
        }
    }
}

/// White is reserved for the agent.
fn to_terminal_color(style: KeyStyle) -> Color {
    if style.color == Color::WHITE { Color::BLACK } else { style.color }
}

/// Returns the ANSI code of the nearest color that is legible on dark and light backgrounds.
fn get_ansi_code(color: Color) -> &'static str {
    match color {
        // The agent must contrast with a screen of blizzards.
        Color::WHITE => "\x1b[0;1;38;5;231;48;5;26m",
        Color::FLOOR | Color::LIGHT_GRAY | Color::GRAY | Color::CREAM => "\x1b[0;2m",
        Color::DARK_GRAY => "\x1b[0;38;5;245m",
        Color::BLACK => "\x1b[0;1m",
        Color::YELLOW | Color::ORANGE => "\x1b[0;1;38;5;178m",
        Color::VERMILION => "\x1b[0;1;38;5;166m",
        Color::PURPLE => "\x1b[0;1;38;5;175m",
        Color::BLUE => "\x1b[0;1;38;5;33m",
        Color::SKY => "\x1b[0;1;38;5;74m",
        Color::GREEN => "\x1b[0;1;38;5;35m",
        _ => RESET,
    }
}

pub(super) fn write_glyphs(text: &mut String, glyphs: &[Glyph], use_color: bool) {
    let mut current = RESET;
    for &Glyph(character, color) in glyphs {
        if use_color && current != get_ansi_code(color) {
            current = get_ansi_code(color);
            text.push_str(current);
        }
        text.push(character);
    }
    if current != RESET {
        text.push_str(RESET);
    }
}
