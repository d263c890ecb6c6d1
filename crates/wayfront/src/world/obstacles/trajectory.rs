//! A patrol expanded to timed cells and facings.

use rustc_hash::FxHashMap;

use super::patrol::{Corner, Patrol, Repeat};
use super::sight::Sight;
use crate::base::error::Error;
use crate::base::limits::{LAST_TICK, MAX_OBSTACLE_CELLS, check_count, check_tick};
use crate::base::tick::{NEVER, Tick};
use crate::grid::cell::Cell;
use crate::grid::direction::Direction;
use crate::grid::rect::Rect;
use crate::model::route::Step;
use crate::world::occupancy::interval::{OccupiedInterval, list_path_intervals};
use crate::world::occupancy::schedule::{Cycle, Schedule};
use crate::world::terrain::Terrain;

/// The most line-of-sight steps for one patrol: a few tenths of a second.
const MAX_SIGHT_WORK: u64 = 1 << 29;

/// From `tick` on, the patrol is on `cell` with `facing`.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "snapshot", derive(serde::Serialize, serde::Deserialize))]
struct Pose {
    tick: Tick,
    cell: Cell,
    facing: Option<Direction>,
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "snapshot", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct PatrolTrajectory {
    pub name: Option<String>,
    pub sight: Option<Sight>,
    /// One period, in phases, if there is a `cycle`; otherwise the whole trajectory, in ticks.
    pub steps: Vec<Step>,
    pub cycle: Option<Cycle>,
    /// What the patrol counts against [`MAX_OBSTACLE_CELLS`].
    pub cell_count: usize,
    /// As `steps`, with the changes of facing too.
    poses: Vec<Pose>,
    /// The first tick or phase that `steps` does not cover.
    end: Tick,
}

impl PatrolTrajectory {
    pub fn new(patrol: Patrol, terrain: &Terrain) -> Result<Self, Error> {
        check_tick("an offset", patrol.offset.unsigned_abs())?;
        let (mut poses, duration) = expand_poses(&patrol, terrain)?;
        let (cycle, end) = match patrol.repeat {
            Repeat::Loop | Repeat::Bounce if poses.len() > 1 => {
                (Some(Cycle { period: duration, offset: patrol.offset.rem_euclid(duration as i64) as Tick }), duration)
            }
            repeat => {
                poses[1..].iter_mut().for_each(|pose| pose.tick = pose.tick.saturating_add_signed(-patrol.offset));
                poses.drain(..poses.partition_point(|pose| pose.tick == 0) - 1);
                let vanish_tick = (duration + 1).saturating_add_signed(-patrol.offset);
                (None, if repeat == Repeat::Vanish { vanish_tick } else { NEVER })
            }
        };
        let mut steps: Vec<_> = poses.iter().map(|&Pose { tick, cell, .. }| Step { tick, cell }).collect();
        steps.dedup_by_key(|step| step.cell);
        let cell_count = steps.len() + patrol.sight.map_or(Ok(0), |sight| count_sight_cells(sight, &poses, terrain))?;
        Ok(Self { name: patrol.name, sight: patrol.sight, steps, cycle, cell_count, poses, end })
    }

    pub fn with_sight(self, sight: Option<Sight>) -> Self {
        Self { sight, ..self }
    }

    /// The last tick or phase of the trajectory, or `None` if it vanishes before tick 0.
    fn last_tick(&self) -> Option<Tick> {
        if self.end == NEVER { Some(NEVER) } else { self.end.checked_sub(1) }
    }

    /// Returns the schedule of each cell that the patrol itself occupies.
    pub fn list_schedules(&self) -> Vec<(Cell, Schedule)> {
        let mut intervals_by_cell: FxHashMap<Cell, Vec<OccupiedInterval>> = FxHashMap::default();
        for (cell, interval) in self.last_tick().into_iter().flat_map(|last| list_path_intervals(&self.steps, last)) {
            if interval.first <= interval.last() {
                intervals_by_cell.entry(cell).or_default().push(interval);
            }
        }
        intervals_by_cell
            .into_iter()
            .map(|(cell, intervals)| (cell, Schedule { intervals, cycle: self.cycle }))
            .collect()
    }

    /// Returns the schedule of each cell that the patrol sees.
    pub fn list_sight_schedules(&self, terrain: &Terrain) -> Vec<(Cell, Schedule)> {
        let Some((sight, last_tick)) = self.sight.zip(self.last_tick()) else { return Vec::new() };
        let mut ranges_by_cell: FxHashMap<Cell, Vec<(Tick, Tick)>> = FxHashMap::default();
        for (index, pose) in self.poses.iter().enumerate().filter(|(_, pose)| pose.tick <= last_tick) {
            let last = self.poses.get(index + 1).map_or(last_tick, |next| next.tick - 1);
            for cell in sight.list_cells(terrain, pose.cell, pose.facing) {
                ranges_by_cell.entry(cell).or_default().push((pose.tick, last));
            }
        }
        ranges_by_cell
            .into_iter()
            .filter_map(|(cell, ranges)| Some((cell, Schedule::from_ranges(ranges, self.cycle)?)))
            .collect()
    }
}

/// Lookups by tick, which only pictures need.
#[cfg(feature = "draw-vector")]
impl PatrolTrajectory {
    fn find_pose(&self, tick: Tick) -> Option<Pose> {
        let tick = self.cycle.map_or(tick, |cycle| cycle.phase(tick));
        (tick < self.end).then(|| self.poses[self.poses.partition_point(|pose| pose.tick <= tick) - 1])
    }

    pub fn cell_at(&self, tick: Tick) -> Option<Cell> {
        self.find_pose(tick).map(|pose| pose.cell)
    }

    pub fn facing_at(&self, tick: Tick) -> Option<Direction> {
        self.find_pose(tick)?.facing
    }

    pub fn list_seen_cells(&self, terrain: &Terrain, tick: Tick) -> Vec<Cell> {
        let view = self.sight.zip(self.find_pose(tick));
        view.into_iter().flat_map(|(sight, pose)| sight.list_cells(terrain, pose.cell, pose.facing)).collect()
    }
}

/// Validates `sight`, and returns a bound on the cells that it occupies over all `poses`, whatever the walls.
fn count_sight_cells(sight: Sight, poses: &[Pose], terrain: &Terrain) -> Result<usize, Error> {
    sight.validate()?;
    if poses[0].facing.is_none() && sight.angle_degrees < 360.0 {
        let help = "give one of its corners a `facing`, or set `sight_angle` to 360";
        return Err(Error::new("the patrol has sight, but never moves and has no facing").help(help));
    }
    let (mut cell_count, mut work) = (0, 0_u64);
    for Rect { min, max } in poses.iter().map(|pose| sight.get_bounding_box(terrain.land.layout, pose.cell)) {
        let (width, height) = (u64::from(max.x - min.x + 1), u64::from(max.y - min.y + 1));
        (cell_count, work) = (cell_count + width * height, work.saturating_add(width * height * (width + height) / 4));
    }
    if work > MAX_SIGHT_WORK {
        let cause = format!("a `sight_range` of {} is too large for a patrol of {} poses", sight.range, poses.len());
        return Err(Error::new(cause).help("reduce the range, or shorten the route"));
    }
    // Consecutive poses mostly see the same cells, and those share one interval.
    Ok((cell_count / 8) as usize)
}

/// Lists the corners of one period, or of the whole trajectory if it does not repeat.
fn list_corners(patrol: &Patrol) -> Vec<Corner> {
    let mut corners = patrol.corners.clone();
    if patrol.repeat == Repeat::Bounce && corners.len() > 2 {
        corners.extend(patrol.corners[1..patrol.corners.len() - 1].iter().rev());
    }
    if matches!(patrol.repeat, Repeat::Loop | Repeat::Bounce) {
        corners.extend(patrol.corners.first().map(|corner| Corner { dwell: 0, facing: None, ..*corner }));
    }
    corners
}

/// Returns the distinct poses of one period, and its duration.
fn expand_poses(patrol: &Patrol, terrain: &Terrain) -> Result<(Vec<Pose>, Tick), Error> {
    let corners = list_corners(patrol);
    let mut cell =
        corners.first().ok_or_else(|| Error::new("the patrol has no corner").help("give it one or more"))?.cell;
    let (mut poses, mut tick) = (vec![Pose { tick: 0, cell, facing: None }], 0);
    for (index, &Corner { cell: corner, dwell, facing }) in corners.iter().enumerate() {
        terrain.require_floor("the patrol's corner", corner)?;
        let previous = cell;
        let help = match patrol.repeat {
            Repeat::Loop if index == patrol.corners.len() => {
                "a loop returns from its last corner to its first: add a corner, or set repeat to \"bounce\""
            }
            _ => "a patrol walks along rows and columns, over floor: add a corner between them",
        };
        while cell != corner {
            let Some(direction) = cell.direction_to(corner).filter(|direction| !direction.is_diagonal()) else {
                return Err(
                    Error::new(format!("the corners {previous} and {corner} share no row or column")).help(help)
                );
            };
            (cell, tick) = (cell.step(direction), tick + 1);
            if !terrain.is_floor(cell) {
                let cause = format!("a wall at {cell} lies between the corners {previous} and {corner}");
                return Err(Error::new(cause).help(help));
            }
            poses.push(Pose { tick, cell, facing: Some(direction) });
            check_count("cells in a patrol's period", poses.len(), MAX_OBSTACLE_CELLS)?;
        }
        poses.extend(facing.map(|_| Pose { tick, cell, facing }));
        check_tick("a dwell", dwell)?;
        tick += dwell;
        if tick > LAST_TICK {
            return Err(Error::new("the patrol's period is too long").help("the limit is 2^52 ticks"));
        }
    }
    let is_periodic = matches!(patrol.repeat, Repeat::Loop | Repeat::Bounce);
    poses[0].facing = if is_periodic { poses.last() } else { poses.get(1) }.and_then(|pose| pose.facing);
    // Of the poses of one tick the last applies.
    poses.dedup_by(|next, previous| {
        let is_same_tick = next.tick == previous.tick;
        if is_same_tick {
            *previous = *next;
        }
        is_same_tick
    });
    poses.dedup_by_key(|pose| (pose.cell, pose.facing));
    Ok((poses, tick))
}
