//! PNG and PGM maps: one pixel per cell.

use std::io::Cursor;

use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader};

use super::cell_buffer::{CellBuffer, CellCode};
use super::context::MapContext;
use super::inflation::inflate_walls;
use crate::base::error::{Error, ErrorKind};
use crate::base::limits::check_size;
use crate::grid::layout::GridLayout;
use crate::input::legend::{Symbol, SymbolSyntax};
use crate::input::map::{Map, MapFormat};
use crate::world::World;

/// The gray level with which the ROS map saver marks unexplored cells.
pub(super) const UNKNOWN_LEVEL: u8 = 205;

/// The weights of red, green and blue in the luma of ITU-R BT.601.
const LUMA_WEIGHTS: [u32; 3] = [299, 587, 114];

/// An image with one gray level per pixel, in row-major order.
pub(super) struct GrayImage {
    layout: GridLayout,
    levels: Vec<u8>,
    format: ImageFormat,
}

pub(super) fn parse(bytes: &[u8], name: &str, context: &MapContext) -> Result<Box<Map>, Error> {
    let image = GrayImage::decode(bytes, LUMA_WEIGHTS).map_err(|error| error.in_file(name))?;
    let is_floor = |level| level >= 128 && (level != UNKNOWN_LEVEL || image.format != ImageFormat::Pnm);
    Ok(Map::new(image.build_world(is_floor, 1.0, context)?, MapFormat::Image))
}

impl GrayImage {
    /// Composites the image on white, and averages red, green and blue with `weights`. It checks the size first.
    pub fn decode(bytes: &[u8], weights: [u32; 3]) -> Result<Self, Error> {
        let convert_error = |error: ImageError| {
            let kind = match error {
                ImageError::Unsupported(_) => ErrorKind::UnsupportedFormat,
                ImageError::Limits(_) => ErrorKind::LimitExceeded,
                _ => ErrorKind::InvalidInput,
            };
            Error::new(format!("cannot decode the image: {error}"))
                .help("save it as PNG or PGM")
                .with_kind(kind)
                .with_source(error)
        };
        let format = image::guess_format(bytes).map_err(convert_error)?;
        let decoder = ImageReader::with_format(Cursor::new(bytes), format).into_decoder().map_err(convert_error)?;
        let (width, height) = decoder.dimensions();
        check_size(width.into(), height.into())?;
        let convert_pixel = |&image::Rgba([red, green, blue, alpha]): &image::Rgba<u8>| {
            let (sum, alpha) = (weights.iter().sum::<u32>(), u32::from(alpha));
            let level =
                weights.iter().zip([red, green, blue]).map(|(weight, value)| weight * u32::from(value)).sum::<u32>();
            ((level * alpha + 255 * sum * (255 - alpha) + 255 * sum / 2) / (255 * sum)) as u8
        };
        let levels = match DynamicImage::from_decoder(decoder).map_err(convert_error)? {
            DynamicImage::ImageLuma8(gray) => gray.into_raw(),
            other => other.into_rgba8().pixels().map(convert_pixel).collect(),
        };
        Ok(Self { layout: GridLayout { width, height }, levels, format })
    }

    /// `is_floor` classifies each level that the legend does not. `cell_size` is in the unit of the `inflate` option.
    pub fn build_world(
        &self,
        is_floor: impl Fn(u8) -> bool,
        cell_size: f64,
        context: &MapContext,
    ) -> Result<World, Error> {
        let table = context.build_symbol_table(SymbolSyntax::Numbers)?;
        let codes: [CellCode; 256] = std::array::from_fn(|level| match table.get(Symbol::Number(level as i64)) {
            Some(meaning) => meaning.into(),
            None if is_floor(level as u8) => CellCode::FLOOR,
            None => CellCode::WALL,
        });
        let mut cells = CellBuffer::new(self.layout.width as usize, self.layout.height as usize)?;
        for (y, row) in (0..).zip(self.levels.chunks(self.layout.width as usize)) {
            (0..).zip(row).for_each(|(x, &level)| cells.set((x, y).into(), codes[usize::from(level)]));
        }
        match context.get_inflation_radius() {
            Some(radius) if radius >= 0.0 && radius.is_finite() => inflate_walls(&mut cells, radius / cell_size),
            Some(radius) => {
                return Err(Error::new(format!("invalid `inflate` value {radius}: expected a radius of 0 or more")));
            }
            None => {}
        }
        Ok(cells.build_world())
    }
}
