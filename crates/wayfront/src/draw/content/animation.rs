//! Frame selection, which bounds the rendering time and file size of an animation.

use std::ops::RangeInclusive;

use super::frame::{Frame, build_frontier_layers};
use super::static_layers::StaticLayers;
use crate::base::error::Error;
use crate::base::number_format::{format_count, format_thousands};
use crate::base::tick::Tick;
use crate::draw::graphics::symbol::Symbol;
use crate::draw::graphics::tiling::Layer;
use crate::draw::scene::Scene;

/// The size limit of every output file.
const MAX_FILE_BYTES: usize = 8_000_000;
/// The ticks kept at each end of a long interval in which no agent moves.
const IDLE_MARGIN_TICKS: Tick = 10;

pub(crate) struct Animation<'s, 'a> {
    layers: &'s StaticLayers<'a>,
    /// The tick of each frame, with the frontier if it was computed.
    samples: Vec<(Tick, Option<Layer>)>,
}

impl<'s, 'a> Animation<'s, 'a> {
    /// Selects at most `max_frame_count` ticks of `span`.
    pub fn new(layers: &'s StaticLayers<'a>, span: RangeInclusive<Tick>, max_frame_count: usize) -> Self {
        let ticks = select_ticks(layers.scene, span, max_frame_count.max(2));
        Self {
            layers,
            samples: ticks.iter().copied().zip(build_frontier_layers(layers.scene, layers.tiling, &ticks)).collect(),
        }
    }

    pub fn frames(&self) -> impl ExactSizeIterator<Item = Frame> + '_ {
        self.samples.iter().map(|(tick, reach)| Frame::new(self.layers, *tick, reach.clone()))
    }

    /// Iterates over the frontier's symbols in all frames.
    pub fn list_frontier_symbols(&self) -> impl Iterator<Item = Symbol> + '_ {
        self.samples.iter().flat_map(|(_, reach)| reach).flat_map(Layer::symbols)
    }

    #[cfg(feature = "draw")]
    pub fn find_longest_caption(&self) -> String {
        let captions =
            self.samples.iter().map(|(tick, reach)| Frame::build_caption(self.layers.scene, *tick, reach.is_some()));
        captions.max_by_key(String::len).unwrap_or_default()
    }

    /// Describes the cells and ticks that are omitted.
    pub fn describe_omissions(&self) -> String {
        let (frame_count, tick_count) =
            (self.samples.len() as Tick, self.samples[self.samples.len() - 1].0 - self.samples[0].0 + 1);
        let skipped = (frame_count < tick_count && !self.layers.scene.is_octile())
            .then(|| format!("{} of {} are shown.", format_thousands(frame_count), format_count(tick_count, "tick")));
        [self.layers.describe_downsampling(), skipped].into_iter().flatten().collect::<Vec<_>>().join(" ")
    }

    /// Calls `encode`, and again with fewer frames while the result exceeds [`MAX_FILE_BYTES`].
    pub fn encode<T: AsRef<[u8]>>(mut self, encode: impl Fn(&Self) -> T) -> Result<T, Error> {
        loop {
            let bytes = encode(&self);
            if bytes.as_ref().len() < MAX_FILE_BYTES || self.samples.len() <= 2 {
                return check_file_size(bytes);
            }
            let (stride, last) = (bytes.as_ref().len() / MAX_FILE_BYTES + 1, self.samples.len() - 1);
            let retained =
                self.samples.into_iter().enumerate().filter(|&(index, _)| index % stride == 0 || index == last);
            self.samples = retained.map(|(_, sample)| sample).collect();
        }
    }
}

pub(crate) fn check_file_size<T: AsRef<[u8]>>(bytes: T) -> Result<T, Error> {
    if bytes.as_ref().len() >= MAX_FILE_BYTES {
        let cause = format!("the picture would be {} MB", bytes.as_ref().len().div_ceil(1_000_000));
        return Err(
            Error::new(cause).help("the limit is 8 MB: use the PNG format at its default `scale`, which always fits")
        );
    }
    Ok(bytes)
}

/// Returns every tick of `span` if they fit, or for slow moves in a static world the tick of every move. Otherwise
/// shortens idle intervals, and then samples evenly.
fn select_ticks(scene: &Scene, span: RangeInclusive<Tick>, max_frame_count: usize) -> Vec<Tick> {
    let (first, last) = span.clone().into_inner();
    let shows_every_tick = scene.tick_step() == 1;
    if shows_every_tick && last - first < max_frame_count as Tick {
        return span.collect();
    }
    let steps = scene.robots().chain(scene.route()).flat_map(|route| route.steps());
    let moves = steps.map(|step| step.tick).filter(|&tick| first < tick && tick < last);
    // Without a moving agent, no interval counts as idle.
    let margin = if moves.clone().next().is_some() { IDLE_MARGIN_TICKS } else { last - first };
    let margin = if shows_every_tick { margin } else { 0 };
    let expand = |tick: Tick| (tick.saturating_sub(margin).max(first), last.min(tick + margin));
    // Each route is sorted by tick, so most ranges merge before the sort.
    let mut ranges = merge_adjacent_ranges(moves.chain([first, last]).map(expand));
    ranges.sort_unstable();
    let ranges = merge_adjacent_ranges(ranges.into_iter());
    // One frame is reserved for the last tick.
    let stride =
        (ranges.iter().map(|(from, to)| to - from + 1).sum::<Tick>() - 1).div_ceil(max_frame_count as Tick - 1).max(1);
    let (mut ticks, mut skip) = (Vec::new(), 0);
    for (from, to) in ranges {
        let mut tick = from + skip;
        while tick <= to {
            ticks.push(tick);
            tick += stride;
        }
        skip = tick - to - 1;
    }
    ticks.extend((ticks.last() != Some(&last)).then_some(last));
    ticks
}

/// Merges each range into the previous one if it begins inside that or directly after it.
fn merge_adjacent_ranges(ranges: impl Iterator<Item = (Tick, Tick)>) -> Vec<(Tick, Tick)> {
    let mut retained: Vec<(Tick, Tick)> = Vec::new();
    for (from, to) in ranges {
        match retained.last_mut() {
            Some(last) if (last.0..=last.1 + 1).contains(&from) => last.1 = last.1.max(to),
            _ => retained.push((from, to)),
        }
    }
    retained
}
