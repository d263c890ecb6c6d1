//! A buffer of glyphs, with the legend of those that remain visible.

use super::glyph::{Glyph, write_glyphs};
use super::window::Window;
use crate::draw::graphics::color::Color;
use crate::draw::graphics::symbol::Symbol;
use crate::grid::cell::Cell;

pub(super) struct GlyphGrid {
    pub window: Window,
    glyphs: Vec<Glyph>,
    /// For each character, its index in `legend_entries`, if any.
    legend_indexes: Vec<Option<u8>>,
    /// The sample glyph and name of each kind that was drawn.
    legend_entries: Vec<(Glyph, &'static str)>,
}

impl GlyphGrid {
    pub fn new(window: Window) -> Self {
        let size = window.columns() * window.rows();
        Self {
            window,
            glyphs: vec![Glyph(' ', Color::WALL); size],
            legend_indexes: vec![None; size],
            legend_entries: Vec::new(),
        }
    }

    pub fn get(&self, cell: Cell) -> Option<char> {
        self.window.index(cell, (0, 0)).map(|index| self.glyphs[index].0)
    }

    /// Draws `glyph` without a legend entry.
    pub fn put(&mut self, cell: Cell, offset: (i32, i32), glyph: Glyph) {
        if let Some(index) = self.window.index(cell, offset) {
            (self.glyphs[index], self.legend_indexes[index]) = (glyph, None);
        }
    }

    /// Draws `glyph`, which is in the legend as `name` until it is overdrawn.
    pub fn put_named(&mut self, cell: Cell, offset: (i32, i32), glyph: Glyph, name: &'static str) {
        if let Some(index) = self.window.index(cell, offset) {
            (self.glyphs[index], self.legend_indexes[index]) = (glyph, Some(self.register_name(glyph, name)));
        }
    }

    /// Returns the legend index of `name`. A new entry gets the glyph `sample`.
    pub fn register_name(&mut self, sample: Glyph, name: &'static str) -> u8 {
        let known = self.legend_entries.iter().position(|&(_, known)| known == name);
        known.unwrap_or_else(|| {
            self.legend_entries.push((sample, name));
            self.legend_entries.len() - 1
        }) as u8
    }

    pub fn put_symbol(&mut self, cell: Cell, symbol: Symbol) {
        match symbol {
            Symbol::Wall | Symbol::Letter(_) | Symbol::Streets(_) => self.put(cell, (0, 0), Glyph::from_symbol(symbol)),
            // Text shades every cell reached so far, whereas an image shades the frontier.
            Symbol::Reach(_) => self.put_named(cell, (0, 0), Glyph::from_symbol(symbol), "reached"),
            Symbol::Behind(_) => self.put_named(cell, (0, 0), Glyph::from_symbol(symbol), "reached on an earlier leg"),
            _ => self.put_named(cell, (0, 0), Glyph::from_symbol(symbol), symbol.name()),
        }
    }

    pub fn format_rows(&self, use_color: bool) -> String {
        let mut text = String::with_capacity(self.glyphs.len() + self.window.rows());
        for row in self.glyphs.chunks(self.window.columns().max(1)) {
            let length = row.iter().rposition(|glyph| glyph.0 != ' ').map_or(0, |last| last + 1);
            write_glyphs(&mut text, &row[..length], use_color);
            text.push('\n');
        }
        text
    }

    /// Formats the legend entries that fit in `width`, the last drawn first.
    pub fn format_legend(&self, use_color: bool, width: usize) -> String {
        let mut line = Vec::new();
        let shown =
            self.legend_entries.iter().enumerate().filter(|&(key, _)| self.legend_indexes.contains(&Some(key as u8)));
        for (_, &(glyph, name)) in shown.rev() {
            let words = |text: &'static str| text.chars().map(|character| Glyph(character, Color::WALL));
            let gap = if line.is_empty() { "" } else { "   " };
            if line.len() + gap.len() + 2 + name.len() <= width {
                line.extend(words(gap).chain([glyph]).chain(words(" ")).chain(words(name)));
            }
        }
        let mut text = String::new();
        write_glyphs(&mut text, &line, use_color);
        text
    }
}
