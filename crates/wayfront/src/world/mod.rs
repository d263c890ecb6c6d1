//! Level 3: the map, its dynamic obstacles, and the indexes over both.
//!
//! The fields of [`World`] are private to this directory, so every mutation can invalidate the indexes that it affects.

mod edit;
mod features;
mod handles;
pub(crate) mod indexes;
mod obstacle_planes;
pub(crate) mod obstacles;
pub(crate) mod occupancy;
mod queries;
mod reserve;
#[cfg(feature = "snapshot")]
mod snapshot;
pub(crate) mod terrain;
mod traffic;
pub(crate) mod turn_restrictions;
mod validation;

use std::collections::BTreeMap;

use crate::base::error::Error;
use crate::base::limits::check_size;
use crate::base::tick::Tick;
use crate::grid::bit_grid::BitGrid;
use crate::grid::cell::Cell;
use crate::grid::direction::Diagonal;
use crate::grid::layout::GridLayout;
use crate::grid::neighbors::NeighborMasks;
use crate::model::agent::Agent;
use crate::model::place::Place;
use crate::world::handles::Handles;
use crate::world::indexes::Indexes;
use crate::world::indexes::cost_landmarks::CostLandmarks;
use crate::world::indexes::jumps::JumpData;
use crate::world::obstacles::blizzard::Blizzards;
use crate::world::obstacles::gate::Gate;
use crate::world::obstacles::trajectory::PatrolTrajectory;
use crate::world::occupancy::table::OccupancyTable;
use crate::world::terrain::Terrain;
use crate::world::traffic::Traffic;
use crate::world::turn_restrictions::TurnRestrictions;

/// A map with its dynamic obstacles and turn restrictions. Any number of threads may query it at once.
///
/// ```
/// use wayfront::{Direction, Planner, Trip, World};
///
/// // A corridor with an oncoming blizzard.
/// let mut world = World::from_fn(7, 3, |cell| cell.y == 1)?;
/// world.add_blizzard((3, 1), Direction::West)?;
///
/// let route = Planner::new().solve(&world, &Trip::new((0, 1), (6, 1)))?.found().unwrap();
/// assert_eq!(route.arrival(), 7);
/// # Ok::<(), wayfront::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct World {
    terrain: Terrain,
    letters: BTreeMap<char, Place>,
    turn_restrictions: TurnRestrictions,
    handles: Handles,
    blizzards: Option<Blizzards>,
    patrols: Vec<PatrolTrajectory>,
    gates: Vec<Gate>,
    obstacle_cell_count: usize,
    traffic: Traffic,
    occupancy: OccupancyTable,
    indexes: Indexes,
}

impl World {
    /// Creates a world that is all floor.
    ///
    /// # Errors
    /// If it has no cells, or more than [`MAX_CELLS`](crate::limits::MAX_CELLS).
    pub fn new(width: u32, height: u32) -> Result<Self, Error> {
        Self::from_fn(width, height, |_| true)
    }

    /// Creates a world with floor where `is_floor` returns `true`, and walls elsewhere.
    ///
    /// # Errors
    /// As for [`new`](Self::new).
    pub fn from_fn(width: u32, height: u32, is_floor: impl FnMut(Cell) -> bool) -> Result<Self, Error> {
        check_size(width.into(), height.into())?;
        Ok(Self::from_floor(BitGrid::from_fn(GridLayout { width, height }, is_floor)))
    }

    /// Creates a world from row-major `costs`, in which 0 is a wall.
    ///
    /// # Errors
    /// As for [`new`](Self::new), or if there is not one cost per cell.
    pub fn from_costs(width: u32, height: u32, costs: Vec<u16>) -> Result<Self, Error> {
        if costs.len() as u64 != u64::from(width) * u64::from(height) {
            return Err(Error::new(format!("a map of {width} x {height} cannot have {} costs", costs.len())));
        }
        let mut world = Self::from_fn(width, height, |cell| costs[GridLayout { width, height }.cell_index(cell)] > 0)?;
        world.set_costs(costs);
        Ok(world)
    }

    pub(crate) fn from_floor(floor: BitGrid) -> Self {
        Self {
            occupancy: OccupancyTable::new(floor.layout.cell_count()),
            terrain: Terrain::new(floor),
            handles: Handles::default(),
            letters: BTreeMap::new(),
            turn_restrictions: TurnRestrictions::default(),
            blizzards: None,
            patrols: Vec::new(),
            gates: Vec::new(),
            obstacle_cell_count: 0,
            traffic: Traffic::default(),
            indexes: Indexes::default(),
        }
    }

    /// The number of columns.
    pub fn width(&self) -> u32 {
        self.layout().width
    }

    /// The number of rows.
    pub fn height(&self) -> u32 {
        self.layout().height
    }

    /// Returns whether `cell` is on the map and is not a wall.
    #[inline(always)]
    pub fn is_floor(&self, cell: impl Into<Cell>) -> bool {
        self.terrain.is_floor(cell.into())
    }

    pub(crate) fn has_water(&self) -> bool {
        self.terrain.water.is_some()
    }

    /// Returns whether `cell` is water: floor that only a trip that starts on water can enter.
    pub fn is_water(&self, cell: impl Into<Cell>) -> bool {
        self.terrain.is_water(cell.into())
    }

    /// Returns the factor by which `cell` multiplies the duration of a move into it. It is 1 off the map.
    #[inline]
    pub fn cost(&self, cell: impl Into<Cell>) -> u32 {
        let cell = cell.into();
        self.costs()
            .filter(|_| self.layout().contains(cell))
            .map_or(1, |costs| costs[self.layout().cell_index(cell)].into())
    }

    /// Returns the cells that `letter` marks on the map.
    ///
    /// # Errors
    /// If it marks none.
    pub fn place(&self, letter: char) -> Result<Place, Error> {
        self.letters.get(&letter).cloned().ok_or_else(|| {
            let known: Vec<String> = self.letters.keys().map(char::to_string).collect();
            let help = match known.is_empty() {
                true => "this map has no letters: give the cell's x and y".to_owned(),
                false => format!("the map's letters are {}", known.join(", ")),
            };
            Error::new(format!("no cell is marked {letter:?}")).help(help)
        })
    }

    /// Returns the ticks that `agent` takes to move between two neighbors, without its turn.
    pub(crate) fn move_duration(&self, agent: &Agent, source: Cell, target: Cell) -> Tick {
        agent.move_duration(source.direction_to_neighbor(target)) * Tick::from(self.cost(target))
    }

    #[inline]
    pub(crate) fn layout(&self) -> GridLayout {
        self.terrain.land.layout
    }

    /// The floor of a trip on land: water is not in it.
    #[inline]
    pub(crate) fn floor(&self) -> &BitGrid {
        &self.terrain.land
    }

    /// The row-major costs, unless all are 1.
    #[inline]
    pub(crate) fn costs(&self) -> Option<&[u16]> {
        self.terrain.costs()
    }

    /// The number of cells that cost more than 1.
    pub(crate) fn costly_cell_count(&self) -> usize {
        self.terrain.costly_cell_count
    }

    /// An upper bound on the cost of a cell.
    pub(crate) fn max_cost(&self) -> u16 {
        self.terrain.max_cost
    }

    /// The landmarks for weighted terrain, one set per metric, which the search layer builds.
    pub(crate) fn cost_landmarks(&self) -> &std::sync::Mutex<Vec<std::sync::Arc<CostLandmarks>>> {
        &self.indexes.cost_landmarks
    }

    pub(crate) fn letters(&self) -> &BTreeMap<char, Place> {
        &self.letters
    }

    pub(crate) fn turn_restrictions(&self) -> &TurnRestrictions {
        &self.turn_restrictions
    }

    #[inline]
    pub(crate) fn blizzards(&self) -> Option<&Blizzards> {
        self.blizzards.as_ref()
    }

    pub(crate) fn patrols(&self) -> &[PatrolTrajectory] {
        &self.patrols
    }

    pub(crate) fn gates(&self) -> &[Gate] {
        &self.gates
    }

    /// The cells of all patrols and gates, counted against [`MAX_OBSTACLE_CELLS`](crate::limits::MAX_OBSTACLE_CELLS).
    pub(crate) fn obstacle_cell_count(&self) -> usize {
        self.obstacle_cell_count
    }

    /// The memory of the floor and blizzard bit planes.
    pub(crate) fn plane_bytes(&self) -> usize {
        size_of_val(&self.floor().words[..]) * (1 + self.blizzards().map_or(0, |blizzards| blizzards.planes.len()))
    }

    /// The 4-connected adjacency.
    pub(crate) fn neighbor_masks(&self) -> &NeighborMasks {
        self.neighbor_masks_for(Diagonal::Never)
    }

    pub(crate) fn neighbor_masks_for(&self, diagonal: Diagonal) -> &NeighborMasks {
        self.indexes.neighbor_masks(&self.terrain, diagonal)
    }

    #[inline]
    pub(crate) fn jump_data(&self) -> &JumpData {
        self.indexes.jump_data.get_or_init(|| {
            let costs = self.costs().unwrap_or_default().iter().enumerate();
            let costly_cells = costs.filter(|&(_, &cost)| cost > 1).map(|(index, _)| index);
            let restricted_cells = self.turn_restrictions.list_cells();
            JumpData::new(
                self.floor(),
                costly_cells.chain(restricted_cells).chain(self.occupancy.list_scheduled_cells()),
            )
        })
    }

    #[inline]
    pub(crate) fn is_prepared(&self) -> bool {
        self.indexes.is_prepared.get().is_some()
    }

    pub(crate) fn set_prepared(&self) {
        self.indexes.is_prepared.get_or_init(|| ());
    }
}
