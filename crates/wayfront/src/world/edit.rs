//! Changes to the terrain, the obstacles and the turn restrictions.

use std::collections::BTreeMap;

use super::World;
use super::handles::Handles;
use super::obstacles::blizzard::Blizzards;
use super::obstacles::gate::Gate;
use super::obstacles::patrol::Patrol;
use super::obstacles::trajectory::PatrolTrajectory;
use super::occupancy::table::Owner;
use super::turn_restrictions::Junction;
use crate::base::error::Error;
use crate::base::limits::{MAX_COST, MAX_OBSTACLE_CELLS, check_count, check_positive};
use crate::grid::bit_grid::BitGrid;
use crate::grid::cell::Cell;
use crate::grid::direction::{Direction, Directions};
use crate::model::obstacle::{Handle, Obstacle};
use crate::model::place::Place;

impl World {
    /// Adds a blizzard that is on `cell` at tick 0. It moves one cell per tick, over inner walls too, and wraps around
    /// inside the map's border. The agent may swap cells with it.
    ///
    /// # Errors
    /// If `cell` is not inside the border, or `direction` is diagonal.
    pub fn add_blizzard(&mut self, cell: impl Into<Cell>, direction: Direction) -> Result<(), Error> {
        let (cell, layout) = (cell.into(), self.layout());
        if direction.is_diagonal() {
            return Err(Error::new(format!("a blizzard cannot move {direction}: expected north, east, south or west")));
        }
        if !Blizzards::is_interior(layout, cell) {
            return Err(Error::new(format!("the blizzard at {cell} is not inside the map's border"))
                .help("blizzards wrap around inside the border: move it inward, or draw a wall around the map"));
        }
        let create_empty = || Blizzards::new([(); 4].map(|()| BitGrid::empty(layout)));
        self.blizzards.get_or_insert_with(create_empty).insert(cell, direction);
        Ok(())
    }

    /// Adds a patrol, and returns its handle for [`remove`](Self::remove).
    ///
    /// # Errors
    /// If its corners are not joined by straight lines over floor, or it exceeds a [limit](crate::limits).
    pub fn add_patrol(&mut self, patrol: Patrol) -> Result<Handle, Error> {
        let trajectory = PatrolTrajectory::new(patrol, &self.terrain)?;
        self.add_obstacle_cells(trajectory.cell_count)?;
        self.patrols.push(trajectory);
        self.schedule_patrol(self.patrols.len() - 1);
        let handle = self.handles.allocate();
        self.handles.patrols.push(handle);
        Ok(handle)
    }

    /// Adds a gate, and returns its handle for [`remove`](Self::remove).
    ///
    /// # Errors
    /// If it or its key is not on floor, it has no condition or a malformed one, or it exceeds a [limit](crate::limits).
    pub fn add_gate(&mut self, gate: Gate) -> Result<Handle, Error> {
        self.require_place("the gate", &gate.place)?;
        gate.validate()?;
        if let Some(key) = &gate.key {
            self.require_place("the key", key)?;
            self.list_inventory_places(std::slice::from_ref(key))?;
        }
        self.add_obstacle_cells(gate.cell_count())?;
        self.gates.push(gate);
        self.schedule_gate(self.gates.len() - 1);
        let handle = self.handles.allocate();
        self.handles.gates.push(handle);
        Ok(handle)
    }

    /// Adds a turn restriction, and returns its handle for [`remove`](Self::remove).
    ///
    /// # Errors
    /// If it is not on floor.
    pub fn add_junction(&mut self, junction: Junction) -> Result<Handle, Error> {
        self.require_place("the junction", &junction.place)?;
        if self.handles.junctions.is_empty() {
            self.handles.base_restrictions = self.turn_restrictions.clone();
        }
        junction.apply(self.layout(), &mut self.turn_restrictions);
        self.indexes.clear_jump_data();
        let handle = self.handles.allocate();
        self.handles.junctions.push((handle, junction));
        Ok(handle)
    }

    /// Removes the patrol, gate or turn restriction that `handle` identifies, and returns whether there was one. The
    /// later patrols or gates are renumbered, so the world equals one that never had it.
    ///
    /// ```
    /// use wayfront::{Gate, Planner, Trip, World};
    ///
    /// let (mut world, trip) = (World::new(3, 2)?, Trip::new((0, 0), (2, 0)));
    /// let find_arrival = |world: &World| Planner::new().solve(world, &trip).unwrap().found().unwrap().arrival();
    /// let door = world.add_gate(Gate::at((1, 0)).opens(100))?;
    /// world.set_wall((1, 1), true)?;
    /// assert_eq!(find_arrival(&world), 101);
    /// world.remove(door);
    /// world.set_cost((1, 0), 5)?;
    /// assert_eq!(find_arrival(&world), 6);
    /// # Ok::<(), wayfront::Error>(())
    /// ```
    pub fn remove(&mut self, handle: Handle) -> bool {
        let (layout, Handles { patrols, gates, junctions, base_restrictions, .. }) = (self.layout(), &mut self.handles);
        if let Ok(index) = junctions.binary_search_by_key(&handle, |&(handle, _)| handle) {
            junctions.remove(index);
            self.indexes.clear_jump_data();
            self.turn_restrictions = base_restrictions.clone();
            junctions.iter().for_each(|(_, junction)| junction.apply(layout, &mut self.turn_restrictions));
            return true;
        }
        if let Ok(index) = patrols.binary_search(&handle) {
            patrols.remove(index);
            self.obstacle_cell_count -= self.patrols.remove(index).cell_count;
        } else if let Ok(index) = gates.binary_search(&handle) {
            gates.remove(index);
            self.obstacle_cell_count -= self.gates.remove(index).cell_count();
        } else {
            return false;
        }
        self.rebuild_schedules();
        true
    }

    /// Makes `cell` a wall, or floor if `is_wall` is `false`. The search indexes are rebuilt when next needed.
    ///
    /// # Errors
    /// If `cell` is off the map, or the wall would be on a gate, a key, or the path of a patrol or traffic agent.
    pub fn set_wall(&mut self, cell: impl Into<Cell>, is_wall: bool) -> Result<(), Error> {
        let cell = cell.into();
        self.require_on_map(cell)?;
        if self.is_floor(cell) != is_wall {
            return Ok(());
        }
        if let Some(obstacle) = is_wall.then(|| self.find_user_of(cell)).flatten() {
            return Err(
                Error::new(format!("{cell} cannot be a wall, because {obstacle} uses it")).help("remove that first")
            );
        }
        self.terrain.set_wall(cell, is_wall);
        self.indexes.clear();
        if self.patrols.iter().any(|patrol| patrol.sight.is_some()) {
            self.rebuild_schedules();
        }
        Ok(())
    }

    /// Sets the factor by which `cell` multiplies the duration of a move into it.
    ///
    /// # Errors
    /// If `cell` is off the map, or `cost` is not from 1 to [`MAX_COST`].
    pub fn set_cost(&mut self, cell: impl Into<Cell>, cost: u32) -> Result<(), Error> {
        let cell = cell.into();
        self.require_on_map(cell)?;
        check_positive("cost", cost.into(), MAX_COST.into())?;
        if self.cost(cell) != cost {
            self.terrain.set_cost(cell, cost as u16);
            self.indexes.clear();
        }
        Ok(())
    }

    /// Replaces every cost. `costs` is row-major with one element per cell, and a 0 is read as 1.
    pub(crate) fn set_costs(&mut self, costs: Vec<u16>) {
        self.terrain.set_costs(costs);
        self.indexes.clear();
    }

    /// Adds `water`, which must have no cell of the floor so far.
    pub(crate) fn set_water(&mut self, water: BitGrid) {
        self.terrain.water = Some(water);
        self.indexes.clear();
    }

    /// Lets an agent with heading `arriving`, or any agent if `None`, leave the cell only toward `exits`. It cannot be
    /// removed, and must precede every [`add_junction`](Self::add_junction).
    pub(crate) fn restrict_turns(&mut self, cell_index: usize, arriving: Option<Direction>, exits: Directions) {
        self.indexes.clear_jump_data();
        self.turn_restrictions.restrict(self.terrain.land.layout.cell_count(), cell_index, arriving, exits);
    }

    pub(crate) fn set_letters(&mut self, letters: BTreeMap<char, Place>) {
        self.letters = letters;
    }

    pub(crate) fn set_blizzards(&mut self, blizzards: Blizzards) {
        self.blizzards = Some(blizzards);
    }

    /// Returns a copy of the world without the patrol, gate or sight `removed`.
    pub(crate) fn without(&self, removed: &Obstacle) -> Self {
        self.filter_obstacles(|obstacle| obstacle != removed)
    }

    /// Returns a copy of the world in which the keys that `is_removed` accepts have no cell, so their gates stay locked.
    pub(crate) fn without_key(&self, is_removed: impl Fn(&Place) -> bool) -> Self {
        let mut world = self.clone();
        let keys = world.gates.iter_mut().filter_map(|gate| gate.key.as_mut());
        keys.filter(|key| is_removed(key)).for_each(|key| *key = Place::default());
        world
    }

    /// Returns a relaxation of the world: a copy with only the obstacles that `is_kept` accepts. Its patrols and gates
    /// are renumbered, and it has no handles or letters.
    pub(crate) fn filter_obstacles(&self, mut is_kept: impl FnMut(&Obstacle) -> bool) -> Self {
        let mut world = Self {
            terrain: self.terrain.clone(),
            turn_restrictions: self.turn_restrictions.clone(),
            blizzards: self.blizzards.as_ref().filter(|_| is_kept(&Obstacle::Blizzard)).cloned(),
            indexes: self.indexes.clone(),
            ..Self::from_floor(BitGrid::empty(self.layout()))
        };
        for (index, patrol) in self.patrols.iter().enumerate() {
            if is_kept(&self.identify_patrol(index)) {
                let sight = patrol.sight.filter(|_| is_kept(&self.identify_sight(index)));
                world.patrols.push(patrol.clone().with_sight(sight));
            }
        }
        let kept_gates = self.gates.iter().enumerate().filter(|&(index, _)| is_kept(&self.identify_gate(index)));
        world.gates.extend(kept_gates.map(|(_, gate)| gate.clone()));
        for (id, route) in self.traffic().filter(|&(id, _)| is_kept(&Obstacle::Traffic(id))) {
            world.restore(id, route.clone());
        }
        world.rebuild_schedules();
        world
    }

    /// Returns an obstacle that requires `cell` to be floor.
    fn find_user_of(&self, cell: Cell) -> Option<Obstacle> {
        let gate =
            self.gates.iter().position(|gate| gate.key.iter().chain([&gate.place]).any(|place| place.contains(cell)));
        let patrol = || self.patrols.iter().position(|patrol| patrol.steps.iter().any(|step| step.cell == cell));
        let (reservations, cell_index) = (&self.occupancy.reservations, self.layout().cell_index(cell));
        let agent = || {
            reservations
                .get(cell_index)
                .sorted
                .first()
                .map(|_| self.traffic.resolve_owner(reservations.get_owner(cell_index, 0)))
        };
        (gate.map(|index| self.identify_gate(index)))
            .or_else(|| patrol().map(|index| self.identify_patrol(index)))
            .or_else(|| agent().map(Obstacle::Traffic))
    }

    fn require_on_map(&self, cell: Cell) -> Result<(), Error> {
        if self.layout().contains(cell) { Ok(()) } else { self.require_floor("the cell", cell) }
    }

    fn add_obstacle_cells(&mut self, count: usize) -> Result<(), Error> {
        check_count("cells of patrols and gates", self.obstacle_cell_count + count, MAX_OBSTACLE_CELLS)?;
        self.obstacle_cell_count += count;
        Ok(())
    }

    pub(super) fn rebuild_schedules(&mut self) {
        self.indexes.clear_jump_data();
        self.occupancy.clear_schedules();
        (0..self.patrols.len()).for_each(|index| self.schedule_patrol(index));
        (0..self.gates.len()).for_each(|index| self.schedule_gate(index));
    }

    fn schedule_patrol(&mut self, index: usize) {
        self.indexes.clear_jump_data();
        let (layout, patrol) = (self.layout(), &self.patrols[index]);
        let schedules = [
            (Owner::Patrol(index), patrol.list_schedules()),
            (Owner::Sight(index), patrol.list_sight_schedules(&self.terrain)),
        ];
        for (owner, schedules) in schedules {
            for (cell, schedule) in schedules {
                self.occupancy.insert_schedule(schedule, owner, std::iter::once(layout.cell_index(cell)));
            }
        }
    }

    fn schedule_gate(&mut self, index: usize) {
        self.indexes.clear_jump_data();
        let (layout, gate) = (self.layout(), &self.gates[index]);
        for schedule in gate.list_schedules() {
            self.occupancy.insert_schedule(
                schedule,
                Owner::Gate(index),
                gate.place.cells().map(|cell| layout.cell_index(cell)),
            );
        }
    }
}
