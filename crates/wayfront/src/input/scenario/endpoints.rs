//! The start and the goal that a map marks, for a trip that states none.

use super::Scenario;
use crate::base::error::Error;
use crate::grid::bit_grid::{iter_set_bits, union_columns};
use crate::grid::cell::Cell;
use crate::grid::direction::Directions;
use crate::grid::layout::{STRIP_ROWS, TILE_COLUMNS};
use crate::input::letter_set::LetterSet;
use crate::input::map::{Kind, MapFormat};
use crate::input::source::UNNAMED;
use crate::input::trip_spec::TripSpec;
use crate::model::place::Place;
use crate::model::trip::Start;

/// The letters that mark a map's endpoints.
#[derive(Clone, Copy, Default)]
pub(super) struct EndpointLetters {
    start: Option<char>,
    goal: Option<char>,
}

impl Scenario {
    /// Returns an error if the map has a letter that may be a wall, and that neither the file nor `spec` refers to.
    ///
    /// [`trip_with`](Self::trip_with) makes this check. Call it to use the [`world`](Self::world) without a trip.
    ///
    /// # Errors
    /// For an `X`, an `x`, a letter on several cells, or a `V` among blizzards without `v`.
    pub fn check_letters(&self, spec: &TripSpec) -> Result<(), Error> {
        if self.metadata.ambiguous_letters == LetterSet::default() {
            return Ok(());
        }
        let EndpointLetters { start, goal } = self.find_endpoint_letters(spec);
        let referenced =
            self.metadata.referenced_letters | spec.list_letters() | start.into_iter().chain(goal).collect();
        let Some(letter) = self.metadata.ambiguous_letters.find_first_not_in(referenced) else {
            return Ok(());
        };
        let mut cells = self.world.letters()[&letter].cells();
        let (other_count, first) = (cells.len() - 1, cells.next().unwrap_or_default());
        let others = if other_count > 0 { format!(" and {other_count} more") } else { String::new() };
        let blizzard_help =
            if letter == 'V' && self.kind == Kind::Valley { "a blizzard is a lower-case v; otherwise " } else { "" };
        Err(self.make_map_error(
            &format!("the letter {letter:?} at {first}{others} is ambiguous: no trip or rule refers to it"),
            &format!("{blizzard_help}pass --wall {letter} or --floor {letter}, or set `wall` or `floor` in [legend]"),
        ))
    }

    /// Only `S` and `E` mark an endpoint while they are also a stop of `spec`, a key or a patrol's corner.
    pub(super) fn find_endpoint_letters(&self, spec: &TripSpec) -> EndpointLetters {
        let letters = self.world.letters();
        if letters.is_empty() {
            return EndpointLetters::default();
        }
        let waypoints = self.metadata.waypoint_letters | spec.list_waypoint_letters();
        let is_endpoint = |letter: &char| {
            letters.contains_key(letter) && (matches!(letter, 'S' | 'E') || !waypoints.contains(*letter))
        };
        match (['S', 's'].into_iter().find(is_endpoint), ['E', 'G', 'e', 'g'].into_iter().find(is_endpoint)) {
            (None, None) if is_endpoint(&'A') && is_endpoint(&'B') => {
                EndpointLetters { start: Some('A'), goal: Some('B') }
            }
            (start, goal) => EndpointLetters { start, goal },
        }
    }

    pub(super) fn find_default_starts(&self, spec: &TripSpec) -> Result<Vec<Start>, Error> {
        let (starts, help) = match (&self.kind, self.metadata.format) {
            (Kind::Roads(roads), _) => {
                (roads.list_entrances(), "pair a side that faces off the map, or give a first segment as the start")
            }
            (_, MapFormat::Text | MapFormat::Numbers | MapFormat::Image) => {
                let EndpointLetters { start, goal } = self.find_endpoint_letters(spec);
                let starts = self.find_endpoint(start, 0, goal).cells().map(Start::at).collect();
                (starts, "pass --start X,Y, mark a cell S, or leave a gap in a top row that is mostly wall")
            }
            (_, MapFormat::MovingAi) => {
                (Vec::new(), "a MovingAI map marks none: pass --start and --goal, or a .scen file")
            }
            (_, MapFormat::Tiled) => (Vec::new(), "pass --start X,Y, or add an object of class `start`"),
            (_, MapFormat::Ros) => (Vec::new(), "pass --start X,Y in cells, or in metres as in 1.5m,-2m"),
            _ => (Vec::new(), "give a start and a goal"),
        };
        if starts.is_empty() { Err(self.make_map_error("the map has no start", help)) } else { Ok(starts) }
    }

    pub(super) fn find_default_goal(&self, spec: &TripSpec) -> Result<Place, Error> {
        let (goal, help) = match (&self.kind, self.metadata.format) {
            (Kind::Roads(roads), _) => (roads.find_goal(), "write ! after the exit that leads out, as in `UR!: UR`"),
            (_, MapFormat::Text | MapFormat::Numbers | MapFormat::Image) => {
                let EndpointLetters { start, goal } = self.find_endpoint_letters(spec);
                let goal = self.find_endpoint(goal, self.world.height() - 1, start);
                (goal, "pass --goal X,Y, mark a cell E, or leave a gap in a bottom row that is mostly wall")
            }
            (_, MapFormat::Array | MapFormat::Code) => (Place::default(), "give a goal"),
            (_, MapFormat::Tiled) => (Place::default(), "pass --goal X,Y, or add an object of class `goal`"),
            _ => (Place::default(), "pass --goal X,Y"),
        };
        if goal.is_empty() { Err(self.make_map_error("the map has no goal", help)) } else { Ok(goal) }
    }

    /// Returns the cells of `letter`. Without one, it returns the gaps in row `y` that are not `other_letter`, the
    /// trip's other endpoint, provided that more than half of the row is wall.
    fn find_endpoint(&self, letter: Option<char>, y: u32, other_letter: Option<char>) -> Place {
        let letters = self.world.letters();
        if let Some(letter) = letter {
            return letters[&letter].clone();
        }
        let (mut gaps, row_bit) = (Vec::new(), 1 << (y as usize % STRIP_ROWS));
        // A border is nearly all wall, so whole tiles are skipped first.
        let (tiles, _) = self.world.floor().strip(y as usize / STRIP_ROWS).as_chunks::<TILE_COLUMNS>();
        for (tile, words) in tiles.iter().enumerate().filter(|(_, words)| union_columns(*words) & row_bit != 0) {
            let columns =
                (0..TILE_COLUMNS).fold(0, |columns, index| columns | u64::from(words[index] & row_bit != 0) << index);
            let cells = iter_set_bits(columns).map(|column| Cell::new((tile * TILE_COLUMNS) as u32 + column, y));
            gaps.extend(cells.map(|gap| (gap, Directions::ALL)));
        }
        if 2 * gaps.len() >= self.world.width() as usize {
            return Place::default();
        }
        gaps.retain(|&(gap, _)| other_letter.is_none_or(|other| !letters[&other].contains(gap)));
        Place::from_targets(gaps)
    }

    fn make_map_error(&self, cause: &str, help: &str) -> Error {
        match self.metadata.format {
            MapFormat::Array | MapFormat::Code => Error::new(cause).help(help),
            _ => Error::new(cause).help(help).in_file(self.map_name.as_deref().unwrap_or(UNNAMED)),
        }
    }
}
