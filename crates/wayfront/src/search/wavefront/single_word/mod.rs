//! The wavefront for a map of at most 64 rows whose only dynamic obstacles are blizzards.
//!
//! There a tick takes a few nanoseconds, less than the tile bookkeeping of the general sweep. This kernel sweeps only a
//! window of columns at the leading edge, which it keeps in registers, so a leg takes O(ticks) whatever the width.
//!
//! As in [saturation](super::saturation), the columns that the window has left count as reachable. The first arrival is
//! then a lower bound, and is optimal if a path to it stays inside the window. Otherwise the leg is repeated with a
//! wider window. The kernel proves nothing, and abandons a leg that lasts too long.

mod masks;
mod window;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u32x8, u64x8};

use self::masks::{ColumnMasks, Columns, Word};
use self::window::{Leg, WindowSweep};
use super::subproblem::find_split_waypoint;
use crate::model::features::{Features, features};
use crate::model::route::Route;
use crate::search::budget::SearchBudget;
use crate::search::query::Query;
use crate::search::route_builder::RouteBuilder;

const SUPPORTED_FEATURES: Features = features!(BLIZZARDS | STOPS | DWELL | STAY);

pub(super) fn solve(level: Level, query: Query<'_>, budget: &mut SearchBudget<'_>) -> Option<Route> {
    let (Query { world, trip, features, tuning, .. }, floor) = (query, &query.world.floor().words);
    let is_supported = features.is_subset_of(SUPPORTED_FEATURES)
        && world.height() <= u64::BITS
        && world.width() <= tuning.wavefront.max_single_word_width
        && floor[0] | floor[world.width() as usize - 1] == 0
        && (0..trip.stops.len() + usize::from(features.contains(Features::STAY)))
            .all(|leg| find_split_waypoint(query, leg).is_some());
    match is_supported {
        false => None,
        true if world.height() <= u32::BITS => dispatch!(level, simd => solve_legs::<_, u32x8<_>>(simd, query, budget)),
        true => dispatch!(level, simd => solve_legs::<_, u64x8<_>>(simd, query, budget)),
    }
}

/// The vectors have eight lanes on every CPU, so that the windows, and with them the routes, are the same.
#[inline(always)]
fn solve_legs<S: Simd, V: Columns<S, Element: Word>>(
    simd: S,
    query: Query<'_>,
    budget: &mut SearchBudget<'_>,
) -> Option<Route> {
    let Query { world, trip, features, tuning, needs_steps } = query;
    let max_leg_ticks = tuning.wavefront.max_leg_ticks_factor * u64::from(world.width() + world.height() + 16);
    let masks = ColumnMasks::new::<S, V>(simd, world, world.blizzards()?);
    let (mut sweep, mut route) =
        (WindowSweep::new(&masks, max_leg_ticks as usize), RouteBuilder::new(trip, features, budget.move_limit));
    let (mut source, mut window_index) = (trip.starts[0].cell, 0);
    for index in 0..=trip.stops.len() {
        let (target, depart) = (trip.target(index).single_cell()?, route.next_departure());
        let leg = Leg { index, source, target, depart, last_tick: budget.horizon.min(depart + max_leg_ticks) };
        let arrival = loop {
            let arrival = match window_index {
                0 => sweep.run::<S, V, 3>(simd, leg),
                1 => sweep.run::<S, V, 6>(simd, leg),
                2 => sweep.run::<S, V, 12>(simd, leg),
                _ => return None,
            };
            budget.expanded_states += sweep.count_words();
            let arrival = arrival?;
            let has_path = if needs_steps {
                sweep.reconstruct_path::<true>(leg, arrival)
            } else {
                sweep.reconstruct_path::<false>(leg, arrival)
            };
            if has_path {
                break arrival;
            }
            window_index += 1;
        };
        match needs_steps {
            true => route.append(sweep.list_path_nodes(leg), index).ok()?,
            false => route.append_arrival(arrival),
        }
        source = target;
    }
    Some(route.build())
}
