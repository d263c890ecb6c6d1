//! The division of a map into tiles, and run-length encoded layers of tiles.

use super::symbol::Symbol;
use crate::base::error::Error;
use crate::grid::cell::Cell;
use crate::input::Kind;
use crate::world::World;

/// The maximum width and height of a map in pixels. Browsers limit the side of a canvas.
pub(crate) const MAX_IMAGE_SIDE: u32 = 8192;
const MAX_SCALE: u32 = 256;

/// A tile covers `step` × `step` cells and is `tile_size` pixels wide. `step` exceeds 1 only if the map is downsampled.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tiling {
    pub columns: u32,
    pub rows: u32,
    pub step: u32,
    pub tile_size: u32,
}

impl Tiling {
    /// Returns the largest tiling of `world` that fits in `width` × `height` pixels.
    pub fn fit(world: &World, kind: &Kind, width: u32, height: u32) -> Self {
        let max_tile_size = if matches!(kind, Kind::Roads(_)) { 128 } else { 40 };
        let step = world.width().div_ceil(width).max(world.height().div_ceil(height));
        let tile_size = (width / world.width()).min(height / world.height()).clamp(1, max_tile_size);
        Self { tile_size, ..Self::with_step(world, step) }
    }

    /// Returns the tiling of `world` with `scale` pixels per cell.
    pub fn with_scale(world: &World, scale: u32) -> Result<Self, Error> {
        let max_scale = (MAX_IMAGE_SIDE / world.width().max(world.height())).min(MAX_SCALE);
        if !(1..=max_scale).contains(&scale) {
            let expected = if max_scale == 0 { "no value".to_owned() } else { format!("1 to {max_scale}") };
            let cause = format!(
                "invalid `scale` value {scale}: expected {expected} for a map of {} x {}",
                world.width(),
                world.height()
            );
            let help = format!("a cell has at most {MAX_SCALE} pixels per side, and the map {MAX_IMAGE_SIDE}");
            return Err(Error::new(cause).help(help));
        }
        Ok(Self { tile_size: scale, ..Self::with_step(world, 1) })
    }

    /// Returns the finest tiling of `world` with at most `tiles` tiles, for a back end that zooms.
    pub fn with_max_tile_count(world: &World, tiles: usize) -> Self {
        let steps = world.width().max(world.height()).div_ceil(MAX_IMAGE_SIDE)..;
        steps
            .map(|step| Self::with_step(world, step))
            .find(|tiling| tiling.tile_count() <= tiles.max(1))
            .expect("one tile fits")
    }

    /// Returns `self`, or if it has more than `tiles` tiles a coarser tiling of about the same size in pixels.
    pub fn limit_tile_count(self, world: &World, tiles: usize) -> Self {
        let coarse = Self::with_max_tile_count(world, tiles);
        if self.tile_count() <= tiles {
            self
        } else {
            Self { tile_size: (self.tile_size * coarse.step / self.step).max(1), ..coarse }
        }
    }

    fn with_step(world: &World, step: u32) -> Self {
        Self { columns: world.width().div_ceil(step), rows: world.height().div_ceil(step), step, tile_size: 1 }
    }

    pub fn tile_count(self) -> usize {
        self.columns as usize * self.rows as usize
    }

    /// Pixels per cell.
    pub fn scale(self) -> f32 {
        self.tile_size as f32 / self.step as f32
    }

    /// Builds a layer from the `symbol` of the center cell of each tile.
    pub fn sample(self, world: &World, symbol: impl Fn(Cell) -> Option<Symbol>) -> Layer {
        let center = |tile: u32, cells: u32| (tile * self.step + ((tile + 1) * self.step).min(cells)) / 2;
        let mut layer = Layer::default();
        for row in 0..self.rows {
            for column in 0..self.columns {
                if let Some(symbol) = symbol(Cell::new(center(column, world.width()), center(row, world.height()))) {
                    layer.push(row, column, symbol);
                }
            }
        }
        layer
    }

    /// Builds a layer from `symbols`, each on the tile that contains its cell.
    pub fn gather(self, symbols: impl Iterator<Item = (Cell, Symbol)>) -> Layer {
        let mut tiles: Vec<_> =
            symbols.map(|(cell, symbol)| ((cell.y / self.step, cell.x / self.step), symbol)).collect();
        tiles.sort_unstable_by_key(|&((row, column), _)| u64::from(row) << 32 | u64::from(column));
        let mut layer = Layer::default();
        for group in tiles.chunk_by(|one, other| one.0 == other.0) {
            let ((row, column), symbol) = group.iter().copied().fold(group[0], Ord::max);
            layer.push(row, column, symbol);
        }
        layer
    }
}

/// Consecutive tiles of one row with the same symbol.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TileRun {
    pub row: u32,
    pub column: u32,
    pub length: u32,
    pub symbol: Symbol,
}

/// At most one symbol per tile, in row-major order.
#[derive(Clone, Debug, Default)]
pub(crate) struct Layer {
    pub runs: Vec<TileRun>,
}

impl Layer {
    pub fn symbols(&self) -> impl Iterator<Item = Symbol> + '_ {
        self.runs.iter().map(|run| run.symbol)
    }

    fn push(&mut self, row: u32, column: u32, symbol: Symbol) {
        match self.runs.last_mut() {
            Some(run) if (run.row, run.column + run.length, run.symbol) == (row, column, symbol) => run.length += 1,
            _ => self.runs.push(TileRun { row, column, length: 1, symbol }),
        }
    }
}
