//! The wavefront's view of patrols, gates and traffic.

use super::World;
use super::occupancy::planes::{TrafficPlanes, draw_interval};
use crate::base::tick::{NEVER, Tick};
use crate::grid::cell::Cell;
use crate::grid::tile::{EMPTY_TILE, EPOCH_TICKS, Tile, TileWords};

/// The work of finding and drawing one interval of a schedule.
const INTERVAL_WORK: usize = 25;

impl World {
    #[inline]
    pub(crate) fn traffic_planes(&self) -> &TrafficPlanes {
        self.traffic.planes.get_or_init(|| TrafficPlanes::new(self.traffic()))
    }

    /// Returns the cells of `tile` that a patrol or a gate ever occupies.
    pub(crate) fn find_scheduled_cells(&self, tile: Tile) -> TileWords {
        let mut words = EMPTY_TILE;
        for cell in tile.list_matching_cells(self.layout(), |cell_indexes| self.occupancy.has_schedules(cell_indexes)) {
            let (column, mask) = Tile::locate_bit(cell);
            words[column] |= mask;
        }
        words
    }

    /// Adds the patrols and gates on `cells` to the obstacle block of `epoch`. Returns the work.
    pub(crate) fn draw_schedules(&self, block: &mut [u64], epoch: Tick, cells: impl Iterator<Item = Cell>) -> usize {
        let (first_tick, end_tick, mut work) = (epoch * EPOCH_TICKS, (epoch + 1) * EPOCH_TICKS, 0);
        for cell in cells {
            for (schedule, _) in self.occupancy.list_schedules(self.layout().cell_index(cell)) {
                // An obstacle that leaves after the tick before the epoch causes an edge conflict in its first tick.
                let mut tick = first_tick.saturating_sub(1);
                while tick < end_tick {
                    let interval = schedule.find_next(tick);
                    draw_interval(block, epoch, cell, interval);
                    (tick, work) = (interval.last() + 1, work + INTERVAL_WORK);
                }
            }
        }
        work
    }

    /// Returns the first tick after `tick` at which an obstacle that is not periodic moves, appears or disappears, or
    /// [`NEVER`].
    pub(crate) fn find_next_event(&self, tick: Tick) -> Tick {
        let scheduled = self.occupancy.list_one_off_schedules().map(|schedule| schedule.find_next(tick));
        let scheduled_ticks =
            scheduled.map(|interval| if interval.first > tick { interval.first } else { interval.last() + 1 });
        let traffic_ticks = self.traffic().filter(|(_, route)| route.preperiod() > tick).map(|(_, route)| {
            route
                .steps
                .get(route.steps.partition_point(|step| step.tick <= tick))
                .map_or(route.preperiod(), |step| step.tick)
        });
        scheduled_ticks.chain(traffic_ticks).fold(NEVER, Tick::min)
    }
}
