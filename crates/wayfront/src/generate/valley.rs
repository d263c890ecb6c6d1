//! Valleys of blizzards.
//!
//! Blizzards are placed at random. A beam search then crosses the valley three times, and where it stalls the blocking
//! blizzards are removed. A removal never invalidates an earlier step, so one pass proves solvability, in time
//! proportional to the valley's perimeter rather than its area.

use crate::base::error::Error;
use crate::base::limits::check_size;
use crate::base::rng::SeededRng;
use crate::base::tick::Tick;
use crate::grid::cell::Cell;
use crate::grid::direction::Direction;

/// The blizzard characters, indexed by [`Direction`].
const ARROWS: [u8; 4] = *b"^>v<";
const FLOOR: u8 = b'.';
/// A narrower beam stalls more often, and so removes more blizzards.
const BEAM_WIDTH: usize = 24;
/// The ticks without a smaller distance to the target after which blizzards are removed.
const MAX_STALLED_TICKS: Tick = 24;

/// A Blizzard Basin valley, with openings at the top left and bottom right, that is solvable for three trips.
///
/// ```
/// let text = wayfront::generate::Valley::new(6, 4).density(0.5).seed(1).generate()?;
/// assert_eq!(text.lines().next(), Some("#.######"));
/// # Ok::<(), wayfront::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Valley {
    width: u32,
    height: u32,
    density: f64,
    seed: u64,
}

impl Valley {
    /// The density of the original puzzle's valleys, and the default.
    pub const DEFAULT_DENSITY: f64 = 0.9;

    /// Creates a generator for `width` × `height` cells inside the border.
    pub fn new(width: u32, height: u32) -> Self {
        Self { width, height, density: Self::DEFAULT_DENSITY, seed: 0 }
    }

    /// Sets the probability, from 0 to 1, that a cell begins with a blizzard. A few are then removed if they block the
    /// route.
    #[must_use]
    pub fn density(self, density: f64) -> Self {
        Self { density, ..self }
    }

    /// Sets the random seed. The default is 0.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Generates the valley as a text map.
    ///
    /// # Errors
    /// If it has no cells, exceeds the [limit](crate::limits::MAX_CELLS) with its border, or `density` is out of range.
    pub fn generate(&self) -> Result<String, Error> {
        let (width, height) = (u64::from(self.width), u64::from(self.height));
        check_size(width, height)?;
        check_size(width + 2, height + 2)
            .map_err(|error| error.help("the limit is 8192 x 8192 cells with the border, or 8190 x 8190 inside it"))?;
        if !(0.0..=1.0).contains(&self.density) {
            let help = "give the fraction of cells that begin with a blizzard, such as 0.9";
            return Err(Error::new(format!("a density of {} is not between 0 and 1", self.density)).help(help));
        }
        let mut buffer = self.place_blizzards();
        let [top, bottom] = buffer.list_openings();
        let legs = [(top, bottom), (bottom, top), (top, bottom)];
        legs.into_iter().fold(0, |tick, (from, to)| buffer.carve_path(from, to, tick));
        Ok(String::from_utf8(buffer.text).expect("a valley is ASCII"))
    }

    fn place_blizzards(&self) -> ValleyBuffer {
        let Self { width, height, .. } = *self;
        let mut buffer = ValleyBuffer { text: vec![b'#'; (width as usize + 3) * (height as usize + 2)], width, height };
        let (mut rng, threshold) = (SeededRng::new(self.seed), (self.density * f64::from(1 << 30)) as u32);
        for (y, line) in (0..).zip(buffer.text.chunks_mut(width as usize + 3)) {
            line[width as usize + 2] = b'\n';
            if (1..=height).contains(&y) {
                for (x, byte) in (1..=width).zip(&mut line[1..]) {
                    let random_bits = rng.next_bits();
                    // As in the original puzzle, no blizzard moves along an opening's column: other solvers rely on
                    // that.
                    let direction = random_bits & 3 | u32::from(x == 1 || x == width);
                    *byte = if random_bits >> 2 < threshold { ARROWS[direction as usize] } else { FLOOR };
                }
            }
        }
        for opening in buffer.list_openings().map(|opening| buffer.get_offset(opening)) {
            buffer.text[opening] = FLOOR;
        }
        buffer
    }
}

/// The text of a valley under construction. `width` and `height` exclude the border.
struct ValleyBuffer {
    text: Vec<u8>,
    width: u32,
    height: u32,
}

impl ValleyBuffer {
    fn list_openings(&self) -> [Cell; 2] {
        [Cell::new(1, 0), Cell::new(self.width, self.height + 1)]
    }

    fn get_offset(&self, cell: Cell) -> usize {
        cell.y as usize * (self.width as usize + 3) + cell.x as usize
    }

    fn is_inside(&self, cell: Cell) -> bool {
        (1..=self.width).contains(&cell.x) && (1..=self.height).contains(&cell.y)
    }

    /// Returns the text offsets of the blizzards that are on the inner `cell` after moving by `shift_x` and `shift_y`.
    fn find_blizzards(&self, cell: Cell, (shift_x, shift_y): (u32, u32)) -> impl Iterator<Item = usize> + '_ {
        let wrap = |at: u32, span: u32| if at > span { at - span } else { at };
        let origins = [
            Cell::new(cell.x, wrap(cell.y + shift_y, self.height)),
            Cell::new(wrap(cell.x + self.width - shift_x, self.width), cell.y),
            Cell::new(cell.x, wrap(cell.y + self.height - shift_y, self.height)),
            Cell::new(wrap(cell.x + shift_x, self.width), cell.y),
        ];
        let candidates = origins.into_iter().map(|origin| self.get_offset(origin)).zip(ARROWS);
        candidates.filter(|&(offset, arrow)| self.text[offset] == arrow).map(|(offset, _)| offset)
    }

    /// Searches from the opening `from` at `tick` to `to`, removing blizzards where it stalls. Returns the arrival.
    fn carve_path(&mut self, from: Cell, to: Cell, mut tick: Tick) -> Tick {
        let (mut beam, mut moves) = (vec![from], Vec::new());
        let (mut best_distance, mut improvement_tick) = (from.distance(to), tick);
        while beam[0] != to {
            tick += 1;
            let shift = ((tick % Tick::from(self.width)) as u32, (tick % Tick::from(self.height)) as u32);
            moves.clear();
            moves.extend(beam.iter().flat_map(|&cell| Direction::CARDINAL.map(|direction| cell.step(direction))));
            moves.append(&mut beam);
            moves.retain(|&cell| self.is_inside(cell) || cell == from || cell == to);
            moves.sort_unstable_by_key(|&cell| cell.distance(to) << 32 | u64::from(cell.x));
            moves.dedup();
            let is_safe = |cell: &Cell| !self.is_inside(*cell) || self.find_blizzards(*cell, shift).next().is_none();
            beam.extend(moves.iter().copied().filter(is_safe).take(BEAM_WIDTH));
            let is_stalled = beam.is_empty() || tick > improvement_tick + MAX_STALLED_TICKS;
            if is_stalled && !is_safe(&moves[0]) {
                let blocking_offsets: Vec<usize> = self.find_blizzards(moves[0], shift).collect();
                blocking_offsets.into_iter().for_each(|offset| self.text[offset] = FLOOR);
                beam.insert(0, moves[0]);
            }
            if beam[0].distance(to) < best_distance {
                (best_distance, improvement_tick) = (beam[0].distance(to), tick);
            }
        }
        tick
    }
}
