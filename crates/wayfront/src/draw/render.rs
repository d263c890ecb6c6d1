//! The output formats of a scene.

use std::path::Path;

use super::image::svg;
use super::scene::Scene;
use super::{replay, text};
use crate::base::error::Error;
use crate::base::keyword::keyword_enum;

keyword_enum! {
    /// An output format. Its keyword is its file extension.
    pub enum Format is "a picture format" {
        /// [Plain text](Scene::text).
        Text = "txt",
        /// An animation.
        Gif = "gif",
        /// A raster image of one tick or of the whole route.
        Png = "png",
        /// A vector image of one tick or of the whole route.
        Svg = "svg",
        /// A web page that replays every tick. It is one file, and uses no network.
        Html = "html",
    }
}

impl Format {
    /// Returns the format that the extension of `path` names.
    ///
    /// # Errors
    /// If it names none.
    pub fn from_path(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        path.extension().unwrap_or_default().to_string_lossy().parse().map_err(|_| {
            let help = "end the name with .gif, .png, .svg, .html or .txt";
            Error::new("the file name's extension is not a picture format").help(help).in_file(path.display())
        })
    }
}

impl Scene<'_> {
    /// Renders the scene as text, with ANSI colors if `use_color`. A map of more than 2048 characters in either
    /// dimension is clipped around the agent.
    pub fn text(&self, use_color: bool) -> String {
        text::render_page(self, use_color)
    }

    /// Renders one tick as text for a terminal of `columns` × `rows`, clipped around the agent.
    pub fn screen(&self, columns: u16, rows: u16, use_color: bool) -> String {
        text::render_screen(&self.clone().at(self.first_tick()), columns.into(), rows.into(), use_color)
    }

    /// Renders the scene as a file of less than 8 MB. Text, SVG and HTML are UTF-8.
    ///
    /// # Errors
    /// If the file exceeds that limit even after downsampling, if the [`scale`](Self::scale) is out of range, or for PNG
    /// and GIF without the `draw` feature.
    pub fn render(&self, format: Format) -> Result<Vec<u8>, Error> {
        match format {
            Format::Text => Ok(self.text(false).into_bytes()),
            #[cfg(feature = "draw")]
            Format::Gif => super::image::gif::render_gif(self),
            #[cfg(feature = "draw")]
            Format::Png => super::image::png::render_png(self),
            #[cfg(not(feature = "draw"))]
            Format::Gif | Format::Png => Err(Error::new(format!("the {format} format needs the cargo feature `draw`"))),
            Format::Svg => svg::render_svg(self),
            Format::Html => replay::render_page(self),
        }
    }

    /// Returns the input of the JavaScript replay player: the data that [`Format::Html`] embeds. Its schema is private
    /// to the player of the same version.
    ///
    /// # Errors
    /// If it exceeds 8 MB even after downsampling.
    pub fn replay_json(&self) -> Result<String, Error> {
        replay::render_json(self)
    }
}
