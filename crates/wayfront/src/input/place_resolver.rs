//! Resolves a [`PlaceSpec`] to the cells of a map.

use super::map::{Kind, MapFormat, MapMetadata};
use super::map_frame::parse_metres;
use super::place_spec::{PlaceSpec, StopSpec};
use super::road_segment::{SEGMENT_HELP, Segment};
use super::text::quote;
use crate::base::error::{Error, KeyPath, try_map_list};
use crate::base::limits::{MAX_NAMED_CELLS, check_count, check_tick};
use crate::grid::cell::Cell;
use crate::model::place::Place;
use crate::model::trip::{Start, Stop};
use crate::world::World;

/// Resolves the places of one trip, or of one file's rules. Each `role` names the place in errors: "the start".
pub(super) struct PlaceResolver<'a> {
    world: &'a World,
    kind: &'a Kind,
    metadata: &'a MapMetadata,
    /// Limited, since a short text could otherwise repeat a letter of many cells until memory runs out.
    named_cell_count: usize,
    /// Whether a cell of the map may be a wall.
    pub allows_walls: bool,
}

/// What a name stands for.
enum Target {
    Cells(Place),
    Segment(Segment),
}

impl<'a> PlaceResolver<'a> {
    pub fn new(world: &'a World, kind: &'a Kind, metadata: &'a MapMetadata) -> Self {
        Self { world, kind, metadata, named_cell_count: 0, allows_walls: false }
    }

    /// A segment resolves to its far junction, entered along it.
    pub fn resolve_place(&mut self, role: &str, spec: &PlaceSpec) -> Result<Place, Error> {
        match spec {
            &PlaceSpec::Cell(cell) => self.require_floor(role, cell).map(|()| cell.into()),
            PlaceSpec::Name(name) => Ok(match self.resolve_name(role, name)? {
                Target::Cells(place) => place,
                Target::Segment(Segment { from, direction, .. }) => Place::entered(from.step(direction), &[direction]),
            }),
            PlaceSpec::AnyOf(specs) => try_map_list(specs, |spec| self.resolve_place(role, spec)).map(Place::any_of),
        }
    }

    /// A segment resolves to its near junction, left along it.
    pub fn resolve_starts(&mut self, spec: &PlaceSpec) -> Result<Vec<Start>, Error> {
        match spec {
            &PlaceSpec::Cell(cell) => self.require_floor("the start", cell).map(|()| vec![Start::at(cell)]),
            PlaceSpec::Name(name) => match self.resolve_name("the start", name)? {
                Target::Cells(place) => Ok(place.cells().map(Start::at).collect()),
                Target::Segment(segment) => Ok(vec![segment.to_start()?]),
            },
            PlaceSpec::AnyOf(specs) => Ok(try_map_list(specs, |spec| self.resolve_starts(spec))?.concat()),
        }
    }

    /// As [`resolve_place`](Self::resolve_place), and the name `any` is every floor cell.
    pub fn resolve_goal(&mut self, spec: &PlaceSpec) -> Result<Place, Error> {
        if is_anywhere(spec) { Ok(Place::anywhere()) } else { self.resolve_place("the goal", spec) }
    }

    pub fn resolve_stop(&mut self, role: &str, spec: &StopSpec) -> Result<Stop, Error> {
        // The whole name is tried first, since the name of a segment may contain a colon.
        let place = self.resolve_place(role, &spec.at).under_key("at");
        let stop = match &spec.at {
            PlaceSpec::Name(name) if place.is_err() && name.contains(':') => {
                let (name, dwell) = name.rsplit_once(':').unwrap_or_default();
                let help = "write the place, a colon and the dwell in ticks, such as K:5";
                let make_error = |_| Error::new(format!("{} is not a number of ticks", quote(dwell))).help(help);
                Stop {
                    place: self.resolve_place(role, &name.into())?,
                    dwell: dwell.trim().parse().map_err(make_error)?,
                }
            }
            _ => Stop { place: place?, dwell: spec.dwell },
        };
        check_tick("a dwell", stop.dwell).map(|()| stop)
    }

    fn require_floor(&self, role: &str, cell: Cell) -> Result<(), Error> {
        if self.allows_walls && self.world.layout().contains(cell) {
            return Ok(());
        }
        self.world.require_floor(role, cell).map_err(|error| {
            let help = match self.metadata.format {
                _ if !self.world.layout().contains(cell) => return error,
                MapFormat::Array => "the array may be inverted; a cell is (x, y), but the array is indexed [y, x]",
                MapFormat::Numbers => "the grid may be inverted: check which number --wall names; a cell is x, then y",
                MapFormat::Image => "dark pixels are walls, so the image may be inverted; a cell is x, then y",
                MapFormat::Ros => "unknown and inflated cells are walls too; a cell is x, then y, from the top left",
                _ => return error,
            };
            error.help(help)
        })
    }

    fn resolve_name(&mut self, role: &str, name: &str) -> Result<Target, Error> {
        let make_error = |help: &str| Error::new(format!("{role} {} is not a place", quote(name))).help(help);
        let place = if let Some(cells) = self.metadata.named_places.get(name) {
            cells.iter().copied().collect()
        } else if let Some(letter) = name.parse().ok().filter(|letter: &char| letter.is_alphabetic()) {
            self.world.place(letter).map_err(|error| match self.kind {
                Kind::Valley if letter == 'v' => error.help("v is a blizzard, unless the legend declares it as floor"),
                _ => error,
            })?
        } else if let Kind::Roads(roads) = self.kind {
            return roads.parse_segment(name).ok_or_else(|| make_error(SEGMENT_HELP))?.map(Target::Segment);
        } else if let Some(frame) = &self.metadata.frame {
            let (x, y) =
                parse_metres(name).ok_or_else(|| make_error("write a cell such as 3,4, or metres such as 1.5m,-2m"))?;
            let cell =
                frame.to_cell(x, y).ok_or_else(|| Error::new(format!("{role} {} is off the map", quote(name))))?;
            self.require_floor(role, cell).map(|()| cell.into())?
        } else if self.metadata.format == MapFormat::Tiled {
            return Err(make_error(
                "write the name of a start, goal, stop, collect, key or gate object, or a cell such as 3,4",
            ));
        } else {
            return Err(make_error("write a letter of the map, or a cell's x and y, such as 3,4"));
        };
        self.named_cell_count += place.cells().len();
        check_count("cells of named places", self.named_cell_count, MAX_NAMED_CELLS).map(|()| Target::Cells(place))
    }
}

fn is_anywhere(spec: &PlaceSpec) -> bool {
    match spec {
        PlaceSpec::Name(name) => name.eq_ignore_ascii_case("any"),
        PlaceSpec::Cell(_) => false,
        PlaceSpec::AnyOf(specs) => specs.iter().any(is_anywhere),
    }
}
