//! PNG encoding.

use super::canvas::Canvas;
use super::layout::{Layout, select_tiling};
use super::palette::PALETTE;
use crate::base::error::Error;
use crate::draw::content::animation::check_file_size;
use crate::draw::content::static_layers::StaticLayers;
use crate::draw::scene::Scene;

pub(crate) fn render_png(scene: &Scene) -> Result<Vec<u8>, Error> {
    let layers = StaticLayers::new(scene, select_tiling(scene, 1900, 1400)?);
    let (layout, frame) = Layout::for_still_image(&layers);
    let mut canvas = Canvas::new(layout.width, layout.height);
    layout.paint_background(&mut canvas);
    layout.paint_frame(&mut canvas, &frame);

    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, canvas.width, canvas.height);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(PALETTE.entries.as_flattened());
    encoder.set_filter(png::Filter::NoFilter);
    encoder
        .write_header()
        .and_then(|mut writer| writer.write_image_data(&canvas.pixels))
        .expect("writing to a Vec cannot fail");
    check_file_size(file)
}
