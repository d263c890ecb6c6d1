//! A number per cell, as a color ramp and as text: terrain costs, or a distance field.

use std::collections::BTreeSet;

use super::cell_symbols::get_extra_cost;
use crate::base::number_format::format_thousands;
use crate::base::tick::Tick;
use crate::draw::graphics::color::Color;
use crate::draw::graphics::symbol::Symbol;
use crate::draw::graphics::tiling::{Layer, Tiling};
use crate::draw::heat_map::HeatMap;
use crate::draw::scene::Scene;
use crate::world::World;

/// With more distinct numbers, their symbols would fill most of a replay page.
const MAX_NUMBER_COUNT: usize = 5000;
/// A larger distance does not fit in a cell.
const MAX_NUMBER: f64 = 99_999.0;
const MAX_LEGEND_ENTRY_COUNT: usize = 5;

#[derive(Default)]
pub(crate) struct Shading {
    pub shades: Layer,
    pub numbers: Layer,
    pub legend: Vec<(Symbol, String)>,
}

impl Shading {
    pub fn new(scene: &Scene, tiling: Tiling) -> Self {
        match scene.heat_map {
            Some(heat_map) => Self::from_distances(scene.world, tiling, heat_map),
            None => Self::from_costs(scene.world, tiling),
        }
    }

    /// Shades the distances in bands of equal width. The legend has the lower bound of each.
    fn from_distances(world: &World, tiling: Tiling, heat_map: HeatMap) -> Self {
        let band_width = heat_map.compute_band_width(Color::DISTANCE_RAMP.len());
        let last_band = (heat_map.max_distance / band_width) as usize;
        let get_shade = |band: usize| {
            Symbol::Shade(Color::DISTANCE_RAMP[band * (Color::DISTANCE_RAMP.len() - 1) / last_band.max(1)])
        };
        let get_number = |cell| Some(Symbol::Distance { tenths: (heat_map.get_distance(cell)? * 10.0).round() as u32 });
        // Each tenth of a length may have its own symbol.
        let value_count = heat_map.max_distance * if heat_map.is_length { 10.0 } else { 1.0 };
        let has_numbers = tiling.step == 1
            && heat_map.max_distance <= MAX_NUMBER
            && (value_count as usize).min(tiling.tile_count()) <= MAX_NUMBER_COUNT;
        let describe_band = |band: usize| {
            let lower_bound = format_thousands((band as f64 * band_width) as Tick);
            (get_shade(band), lower_bound + if band_width > 1.0 || heat_map.is_length { "+" } else { "" })
        };
        Self {
            shades: tiling.sample(world, |cell| Some(get_shade((heat_map.get_distance(cell)? / band_width) as usize))),
            numbers: if has_numbers { tiling.sample(world, get_number) } else { Layer::default() },
            legend: (0..=last_band).map(describe_band).collect(),
        }
    }

    /// Shades the costs above 1 by their rank, which separates a few values however they are spaced.
    fn from_costs(world: &World, tiling: Tiling) -> Self {
        if world.costs().is_none() {
            return Self::default();
        }
        let numbers = tiling.sample(world, |cell| get_extra_cost(world, cell).map(Symbol::Cost));
        let costs: Vec<_> = numbers.symbols().collect::<BTreeSet<_>>().into_iter().collect();
        let get_shade = |cost: Symbol| {
            let rank = costs.partition_point(|&other| other < cost);
            Symbol::Shade(Color::COST_RAMP[(2 * rank + 1) * Color::COST_RAMP.len() / (2 * costs.len())])
        };
        let entry_count = costs.len().min(MAX_LEGEND_ENTRY_COUNT);
        let samples = (0..entry_count).map(|index| costs[index * (costs.len() - 1) / (entry_count - 1).max(1)]);
        Self {
            // Water keeps its own color.
            shades: tiling.sample(world, |cell| {
                get_extra_cost(world, cell).filter(|_| !world.is_water(cell)).map(|cost| get_shade(Symbol::Cost(cost)))
            }),
            numbers: if tiling.step == 1 && costs.len() <= MAX_NUMBER_COUNT { numbers } else { Layer::default() },
            legend: samples.filter_map(|cost| Some((get_shade(cost), cost.describe()?))).collect(),
        }
    }
}
