//! The encoding of symbols and layers for the player.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::draw::graphics::color::Color;
use crate::draw::graphics::primitive::Primitive;
use crate::draw::graphics::symbol::Symbol;
use crate::draw::graphics::tiling::{Layer, Tiling};

/// Assigns a character to each symbol.
pub(super) struct SymbolTable {
    tiling: Tiling,
    codes_by_symbol: BTreeMap<Symbol, char>,
}

impl SymbolTable {
    const NO_SYMBOL: char = '.';

    pub fn new(tiling: Tiling) -> Self {
        Self { tiling, codes_by_symbol: BTreeMap::new() }
    }

    /// Returns the definition of each character that was assigned.
    pub fn into_definitions(self) -> BTreeMap<char, SymbolData> {
        self.codes_by_symbol.into_iter().map(|(symbol, code)| (code, SymbolData::new(symbol))).collect()
    }

    pub fn encode_symbol(&mut self, symbol: Symbol) -> char {
        let count = self.codes_by_symbol.len();
        let mut codes = ('a'..='z').chain('A'..='Z').chain('\u{100}'..='\u{7ff}').chain('\u{20000}'..);
        *self.codes_by_symbol.entry(symbol).or_insert_with(|| codes.nth(count).unwrap_or(Self::NO_SYMBOL))
    }

    /// Run-length encodes `layer` in row-major order: a symbol's character, then its count if that exceeds 1.
    pub fn encode_layer(&mut self, layer: &Layer) -> String {
        let (mut text, mut end) = (String::new(), 0);
        let mut repeat = |code: char, count: u32| {
            text.extend((count > 0).then_some(code));
            if count > 1 {
                text += &count.to_string();
            }
        };
        for run in &layer.runs {
            let start = run.row * self.tiling.columns + run.column;
            repeat(Self::NO_SYMBOL, start - end);
            repeat(self.encode_symbol(run.symbol), run.length);
            end = start + run.length;
        }
        text
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct SymbolData {
    /// Its name in the description of a cell.
    name: Option<String>,
    primitives: Vec<Primitive>,
    /// The fill of tiles below `min_scale` pixels.
    flat_color: Option<Color>,
    min_scale: f32,
    min_size: f32,
}

impl SymbolData {
    fn new(symbol: Symbol) -> Self {
        Self {
            name: symbol.describe(),
            primitives: symbol.primitives(),
            flat_color: symbol.flat_color(),
            min_scale: symbol.min_detail_size(),
            min_size: symbol.min_size(),
        }
    }
}
