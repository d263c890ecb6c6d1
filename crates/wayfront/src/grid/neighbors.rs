//! The adjacency of the floor, for the engines that expand one cell at a time.

use super::bit_grid::BitGrid;
use super::direction::{Diagonal, Directions};
use super::layout::STRIP_ROWS;

/// For each cell index, the directions of the moves that the walls allow.
#[derive(Clone, Debug)]
pub(crate) struct NeighborMasks(Vec<u8>);

// A move stays on one medium. A corner is open if it has every bit of the mover's medium, so water is a corner only
// for a move on land.
const LAND: u8 = 0b11;
const WATER: u8 = 0b10;

impl NeighborMasks {
    pub fn new(land: &BitGrid, water: Option<&BitGrid>, diagonal: Diagonal) -> Self {
        let (width, height) = (land.layout.width as usize, land.layout.height as usize);
        let unpack_row = |row: &mut [u8], y: usize| {
            row.fill(0);
            for (plane, medium) in [(Some(land), LAND), (water, WATER)].into_iter().filter(|_| y < height) {
                let words = plane.map_or(&[][..], |plane| plane.strip(y / STRIP_ROWS));
                let unpack = |(out, word): (&mut u8, &u64)| *out |= ((word >> (y % STRIP_ROWS)) as u8 & 1) * medium;
                row[1..=width].iter_mut().zip(words).for_each(unpack);
            }
        };
        // Three rows of media, each with a wall at both ends.
        let [mut above, mut here, mut below] = [(); 3].map(|()| vec![0_u8; width + 2]);
        unpack_row(&mut below, 0);
        let (mut masks, required_count) = (vec![0; width * height], diagonal.required_corner_count());
        for (y, masks) in masks.chunks_exact_mut(width).enumerate() {
            (above, here, below) = (here, below, above);
            unpack_row(&mut below, y + 1);
            let [own, north, east, south, west] =
                [&here[1..], &above[1..], &here[2..], &below[1..], &here].map(|row| &row[..width]);
            let is_same = |target: u8, own: u8| u8::from(target == own) & own >> 1;
            for (bit, targets) in [north, east, south, west].into_iter().enumerate() {
                for ((mask, &target), &own) in masks.iter_mut().zip(targets).zip(own) {
                    *mask |= is_same(target, own) << bit;
                }
            }
            let diagonals =
                [(&above[2..], north, east), (&below[2..], east, south), (&below, south, west), (&above, west, north)];
            for (bit, (targets, left, right)) in (4..).zip(diagonals).filter(|_| diagonal != Diagonal::Never) {
                let corners = left.iter().zip(right);
                for (((mask, &target), &own), (left, right)) in masks.iter_mut().zip(targets).zip(own).zip(corners) {
                    let open_count = u8::from(left & own == own) + u8::from(right & own == own);
                    *mask |= (is_same(target, own) & u8::from(open_count >= required_count)) << bit;
                }
            }
        }
        Self(masks)
    }

    #[inline]
    pub fn list(&self, cell_indexes: std::ops::Range<usize>) -> impl Iterator<Item = Directions> {
        self.0[cell_indexes].iter().map(|&mask| Directions::from_byte(mask))
    }

    #[inline]
    pub fn get(&self, cell_index: usize) -> Directions {
        Directions::from_byte(self.0[cell_index])
    }
}
