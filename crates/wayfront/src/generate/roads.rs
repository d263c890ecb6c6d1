//! Car mazes by hill climbing with restarts: keep a random prefix of the best route, regrow the maze from it, and
//! accept the result if its route is no shorter. One attempt takes time linear in the junction count.

use super::road_network::RoadNetwork;
use crate::base::error::Error;
use crate::base::limits::check_size;
use crate::base::number_format::format_thousands;
use crate::base::rng::SeededRng;
use crate::grid::cell::Cell;
use crate::grid::direction::Direction;
use crate::grid::layout::GridLayout;

/// The text of a larger map could exceed the limit on input files.
const MAX_JUNCTIONS: u64 = 1 << 24;
/// The junctions grown over all attempts before a maze is accepted, even if an earlier one was long enough.
const MIN_WORK: usize = 1 << 10;
/// The junctions grown over all attempts before the search fails: a few seconds of work.
const MAX_WORK: usize = 1 << 23;
/// The attempts without an improvement after which the search restarts.
const RESTART_INTERVAL: usize = 400;

/// A car maze in the road map format, with one entrance on the left and one exit.
///
/// See the [module](super) for an example.
#[derive(Clone, Copy, Debug)]
pub struct Roads {
    layout: GridLayout,
    unique: bool,
    min_length: u64,
    seed: u64,
}

impl Roads {
    /// Creates a generator for `width` × `height` junctions.
    pub fn new(width: u32, height: u32) -> Self {
        Self { layout: GridLayout { width, height }, unique: false, min_length: 0, seed: 0 }
    }

    /// Sets whether there must be exactly one shortest route.
    #[must_use]
    pub fn unique(self, unique: bool) -> Self {
        Self { unique, ..self }
    }

    /// Sets the minimum length of the shortest route, in segments.
    #[must_use]
    pub fn min_length(self, min_length: u64) -> Self {
        Self { min_length, ..self }
    }

    /// Sets the random seed. The default is 0.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Generates the maze as a road map.
    ///
    /// # Errors
    /// If it has no junctions or more than 4096 × 4096, or if no maze with a route of `min_length` is found.
    pub fn generate(&self) -> Result<String, Error> {
        self.validate()?;
        let mut rng = SeededRng::new(self.seed);
        let entrance = (Cell::new(0, rng.sample_below(self.layout.height)), Direction::West);
        let mut network = RoadNetwork::new(self.layout, entrance);
        let (mut route, mut longest, mut last_improvement) = (Vec::new(), 0, 0);
        for attempt in 1..=MAX_WORK.div_ceil(self.layout.cell_count()) {
            if attempt > last_improvement + RESTART_INTERVAL {
                route.clear();
            }
            network.regrow(&route[..rng.sample_below(route.len() as u32) as usize], &mut rng);
            let goal = network.find_farthest_goal();
            let candidate = network.reconstruct_path(goal);
            if candidate.len() < route.len() {
                continue;
            }
            if candidate.len() as u64 >= self.min_length && attempt * self.layout.cell_count() >= MIN_WORK {
                network.add_decoys(!self.unique, &mut rng);
                return Ok(network.into_road_map(goal).to_string());
            }
            if candidate.len() > route.len() {
                (longest, last_improvement) = (longest.max(candidate.len()), attempt);
            }
            route = candidate;
        }
        let (GridLayout { width, height }, min_length) = (self.layout, format_thousands(self.min_length));
        Err(Error::new(format!("found no {width} x {height} maze whose route has {min_length} segments or more")).help(
            format!("the longest found has {}: lower `min_length`, or enlarge the maze", format_thousands(longest)),
        ))
    }

    fn validate(&self) -> Result<(), Error> {
        let (width, height) = (u64::from(self.layout.width), u64::from(self.layout.height));
        if width * height > MAX_JUNCTIONS {
            return Err(Error::new(format!("a maze of {width} x {height} is too large to generate"))
                .help("the limit is 4096 x 4096 junctions, in any shape"));
        }
        check_size(width, height)?;
        // A shortest route uses no directed segment twice.
        let segments = 2 * (2 * width * height - width - height);
        if self.min_length > segments {
            let (min_length, segments) = (format_thousands(self.min_length), format_thousands(segments));
            return Err(Error::new(format!("no {width} x {height} maze has a route of {min_length} segments"))
                .help(format!("it has {segments} segments: lower `min_length`, or enlarge the maze")));
        }
        Ok(())
    }
}
