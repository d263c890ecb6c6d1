//! The general path of the grid formats: decode each symbol to a cell, then build the world from all cells at once.

use fearless_simd::{Level, dispatch};

use super::char_grid::{Alphabet, CharGrid, Planes};
use crate::base::error::Error;
use crate::base::limits::check_size;
use crate::grid::cell::Cell;
use crate::grid::layout::GridLayout;
use crate::input::legend::Meaning;
use crate::input::source::Source;
use crate::input::text::first_char;
use crate::world::World;

/// One decoded cell.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct CellCode {
    /// `#` for a wall, `.` for plain floor, or another byte that the format interprets.
    pub byte: u8,
    pub cost: u16,
}

impl CellCode {
    pub const WALL: Self = Self::new(b'#');
    pub const FLOOR: Self = Self::new(b'.');
    pub const WATER: Self = Self::new(b'~');

    pub const fn new(byte: u8) -> Self {
        Self { byte, cost: 1 }
    }
}

impl From<Meaning> for CellCode {
    fn from(meaning: Meaning) -> Self {
        match meaning {
            Meaning::Wall => Self::WALL,
            Meaning::Floor => Self::FLOOR,
            Meaning::Cost(cost) => Self { cost, ..Self::FLOOR },
        }
    }
}

/// The decoded cells of a map, in row-major order.
pub(super) struct CellBuffer {
    layout: GridLayout,
    bytes: Vec<u8>,
    /// Empty while every cost is 1.
    costs: Vec<u16>,
}

impl CellBuffer {
    /// Creates a buffer of plain floor, unless its size exceeds the limit.
    pub fn new(width: usize, height: usize) -> Result<Self, Error> {
        check_size(width as u64, height as u64)?;
        let layout = GridLayout { width: width as u32, height: height as u32 };
        Ok(Self { layout, bytes: vec![CellCode::FLOOR.byte; layout.cell_count()], costs: Vec::new() })
    }

    pub fn layout(&self) -> GridLayout {
        self.layout
    }

    #[inline]
    pub fn set(&mut self, cell: Cell, code: CellCode) {
        let index = self.layout.cell_index(cell);
        self.bytes[index] = code.byte;
        if code.cost != 1 && self.costs.is_empty() {
            self.costs = vec![1; self.bytes.len()];
        }
        if let Some(cost) = self.costs.get_mut(index) {
            *cost = code.cost;
        }
    }

    /// Decodes every `step`th character of each of `rows`. With a `padding`, a short row is filled with that.
    ///
    /// `ascii_codes` has the result of `decode` for those ASCII symbols whose result does not depend on the cell.
    pub fn decode_rows<'a>(
        &mut self,
        source: &Source,
        rows: impl Iterator<Item = &'a str>,
        (step, padding): (usize, Option<CellCode>),
        ascii_codes: [Option<CellCode>; 128],
        decode: impl Fn(char, Cell) -> Result<CellCode, Error>,
    ) -> Result<(), Error> {
        // A row whose bytes all have cost 1 is translated by this table alone. A 0 stands for any other byte.
        let find_byte =
            |code: Option<CellCode>| code.filter(|code| code.cost == 1 && step == 1).map_or(0, |code| code.byte);
        let table: [u8; 256] = std::array::from_fn(|byte| find_byte(ascii_codes.get(byte).copied().flatten()));
        let width = self.layout.width;
        for (y, row) in (0..).zip(rows) {
            if let Some((cells, rest)) =
                self.bytes[y as usize * width as usize..][..width as usize].split_at_mut_checked(row.len())
            {
                cells.iter_mut().zip(row.as_bytes()).for_each(|(cell, &byte)| *cell = table[usize::from(byte)]);
                rest.fill(find_byte(padding));
                if !cells.contains(&0) && !rest.contains(&0) {
                    continue;
                }
            }
            let mut characters = row.char_indices().step_by(step);
            let make_length_error = |index: usize| {
                let cause = format!("this row has {} cells, but the map is {width} wide", row.chars().count());
                source.point(&row[index..], Error::new(cause).help("make every row the same length"))
            };
            for cell in (0..width).map(|x| Cell::new(x, y)) {
                let code = match characters.next() {
                    Some((index, symbol)) => {
                        decode(symbol, cell).map_err(|error| source.point(first_char(&row[index..]), error))?
                    }
                    None => padding.ok_or_else(|| make_length_error(row.len()))?,
                };
                self.set(cell, code);
            }
            characters.next().map_or(Ok(()), |(index, _)| Err(make_length_error(index)))?;
        }
        Ok(())
    }

    pub fn as_grid(&self) -> CharGrid<'_> {
        CharGrid::from_bytes(&self.bytes, self.layout)
    }

    pub fn move_costs_to(self, world: &mut World) {
        if !self.costs.is_empty() {
            world.set_costs(self.costs);
        }
    }

    #[cfg(any(feature = "image", feature = "tiled"))]
    pub fn is_wall(&self, cell: Cell) -> bool {
        self.bytes[self.layout.cell_index(cell)] == CellCode::WALL.byte
    }

    /// Builds a world that has only walls, floor, water and costs.
    pub fn build_world(self) -> World {
        const ALPHABET: Alphabet<1> =
            Alphabet { walls: &[CellCode::WALL.byte], floor: &[CellCode::FLOOR.byte], marks: [CellCode::WATER.byte] };
        let grid = self.as_grid();
        let mut world = build_terrain(dispatch!(Level::new(), simd => grid.build_planes(simd, &ALPHABET)));
        self.move_costs_to(&mut world);
        world
    }
}

/// Builds a world from planes whose one mark is water.
pub(super) fn build_terrain(Planes { mut floor, marks: [water], .. }: Planes<1>) -> World {
    let Some(water) = water else { return World::from_floor(floor) };
    floor.words.iter_mut().zip(water.words.iter()).for_each(|(floor, water)| *floor &= !water);
    let mut world = World::from_floor(floor);
    world.set_water(water);
    world
}
