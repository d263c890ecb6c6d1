//! The colors of every picture.

use serde::Serialize;

/// `0xRRGGBB`. The map has grays and tints, and what is on it has the colorblind-safe palette of Okabe and Ito.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
#[serde(into = "String")]
pub(crate) struct Color(u32);

impl Color {
    pub const WHITE: Self = Self(0xffffff);
    pub const FLOOR: Self = Self(0xf5f6f8);
    pub const LIGHT_GRAY: Self = Self(0xd9dee5);
    pub const GRAY: Self = Self(0xaebccd);
    pub const DARK_GRAY: Self = Self(0x647387);
    pub const WALL: Self = Self(0x394352);
    pub const BLACK: Self = Self(0x14181f);
    pub const CREAM: Self = Self(0xfcf1c8);
    pub const YELLOW: Self = Self(0xfadc72);
    pub const ORANGE: Self = Self(0xe69f00);
    pub const VERMILION: Self = Self(0xd55e00);
    pub const PURPLE: Self = Self(0xcc79a7);
    pub const BLUE: Self = Self(0x0072b2);
    pub const SKY: Self = Self(0x56b4e9);
    pub const GREEN: Self = Self(0x009e73);

    // Tints only fill whole tiles.
    pub const WATER: Self = Self(0xbfe0f5);
    pub const SIGHT: Self = Self(0xf4b4a4);
    /// From the cheapest terrain to the most expensive.
    pub const COST_RAMP: [Self; 8] = [
        Self(0xe6ecdc),
        Self(0xdce4cd),
        Self(0xd2dbbd),
        Self(0xc8d3ae),
        Self(0xbdc89f),
        Self(0xb2ba90),
        Self(0xa7ad81),
        Self(0x9c9f72),
    ];
    /// From the least distance to the greatest. Its lightness decreases, so it also reads in grayscale.
    pub const DISTANCE_RAMP: [Self; 12] = [
        Self(0xfff7c2),
        Self(0xfeeaaf),
        Self(0xfedd9d),
        Self(0xfdd08a),
        Self(0xfcc27f),
        Self(0xf8b483),
        Self(0xf5a587),
        Self(0xf1978b),
        Self(0xe58f96),
        Self(0xd58ba5),
        Self(0xc486b5),
        Self(0xb482c4),
    ];

    pub fn for_leg(leg: usize) -> Self {
        [Self::BLUE, Self::PURPLE, Self::BLACK][leg % 3]
    }

    pub fn for_robot(index: usize) -> Self {
        [Self::BLUE, Self::ORANGE, Self::GREEN, Self::PURPLE, Self::SKY, Self::VERMILION][index % 6]
    }

    /// Returns a color on which black text is legible.
    pub fn for_key(index: usize) -> Self {
        [Self::SKY, Self::PURPLE, Self::GREEN, Self::ORANGE, Self::WHITE][index % 5]
    }

    #[cfg(feature = "draw")]
    pub fn to_rgb(self) -> [u8; 3] {
        [16, 8, 0].map(|shift| (self.0 >> shift) as u8)
    }
}

impl From<Color> for String {
    fn from(color: Color) -> Self {
        format!("#{:06x}", color.0)
    }
}
