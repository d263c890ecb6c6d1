//! The fixed palette of PNG and GIF images: each line color, two blends of every pair of them, and the tints. That is
//! enough for anti-aliasing, and a GIF needs no quantization.

use std::sync::LazyLock;

use crate::draw::graphics::color::Color;

/// The coverage of a fully covered pixel.
pub(super) const MAX_COVERAGE: u8 = 3;
/// The colors whose edges are anti-aliased.
const LINE_COLORS: [Color; 15] = [
    Color::WHITE,
    Color::FLOOR,
    Color::LIGHT_GRAY,
    Color::GRAY,
    Color::DARK_GRAY,
    Color::WALL,
    Color::BLACK,
    Color::CREAM,
    Color::YELLOW,
    Color::ORANGE,
    Color::VERMILION,
    Color::PURPLE,
    Color::BLUE,
    Color::SKY,
    Color::GREEN,
];

pub(super) static PALETTE: LazyLock<Palette> = LazyLock::new(Palette::new);

pub(super) struct Palette {
    /// The line colors, the tints and then the blends: fewer than 256 in all.
    pub entries: Vec<[u8; 3]>,
    /// The index nearest to a blend, by the index of a line color, its coverage and the index of the background.
    blends: Vec<[[u8; 256]; MAX_COVERAGE as usize + 1]>,
}

impl Palette {
    fn new() -> Self {
        let lines = LINE_COLORS.map(Color::to_rgb);
        let tints = [Color::WATER, Color::SIGHT].into_iter().chain(Color::COST_RAMP).chain(Color::DISTANCE_RAMP);
        let pairs = (0..lines.len()).flat_map(|one| (0..one).map(move |other| (lines[one], lines[other])));
        let blended =
            pairs.flat_map(|(one, other)| (1..MAX_COVERAGE).map(move |coverage| mix_colors(one, other, coverage)));
        let entries: Vec<_> = lines.into_iter().chain(tints.map(Color::to_rgb)).chain(blended).collect();
        let build_row = |foreground, coverage| {
            let find_blend = |&background| find_nearest(&entries, mix_colors(background, foreground, coverage));
            std::array::from_fn(|background| entries.get(background).map_or(0, find_blend))
        };
        let blends = lines.map(|line| std::array::from_fn(|coverage| build_row(line, coverage as u8))).into();
        Self { entries, blends }
    }

    pub fn find_index(&self, color: Color) -> u8 {
        self.entries.iter().position(|&entry| entry == color.to_rgb()).expect("every color is in the palette") as u8
    }

    /// Returns the index for `foreground` with `coverage` over `background`. A tint is not blended.
    #[inline]
    pub fn blend(&self, background: u8, foreground: u8, coverage: u8) -> u8 {
        let rows = self.blends.get(usize::from(foreground));
        rows.map_or(foreground, |rows| rows[usize::from(coverage)][usize::from(background)])
    }
}

fn mix_colors(background: [u8; 3], foreground: [u8; 3], coverage: u8) -> [u8; 3] {
    let weigh = |channel: u8, weight: u8| u16::from(channel) * u16::from(weight);
    let mix = |c: usize| weigh(background[c], MAX_COVERAGE - coverage) + weigh(foreground[c], coverage);
    [0, 1, 2].map(|c| (mix(c) / u16::from(MAX_COVERAGE)) as u8)
}

fn find_nearest(entries: &[[u8; 3]], target: [u8; 3]) -> u8 {
    let distance = |entry: [u8; 3]| (0..3).map(|c| u32::from(entry[c].abs_diff(target[c])).pow(2)).sum::<u32>();
    (0..entries.len()).min_by_key(|&index| distance(entries[index])).unwrap_or(0) as u8
}
