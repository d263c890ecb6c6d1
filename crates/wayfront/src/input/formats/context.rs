//! What a map reader needs besides the map's own bytes.

use std::path::{Path, PathBuf};

use crate::base::error::{Error, KeyPath};
use crate::input::file::{make_absolute, read_file};
use crate::input::legend::{Legend, LoadOptions, SymbolSyntax, SymbolTable};
use crate::input::map::MapFormat;

pub(in crate::input) struct MapContext<'a> {
    /// The caller's options.
    pub options: &'a LoadOptions,
    /// The options of the scenario file that holds or names the map. The caller's override them.
    pub file_options: Option<&'a LoadOptions>,
    /// The base of the relative paths in the map.
    pub directory: &'a Path,
    /// Whether the map is the `map` string of a scenario file, whose symbols are never ambiguous.
    pub is_inline: bool,
    /// The files that have been read.
    pub files: &'a mut Vec<PathBuf>,
}

impl<'a> MapContext<'a> {
    pub fn get_wall_layers(&self) -> &'a [String] {
        &self.file_options.filter(|_| self.options.wall_layer.is_empty()).unwrap_or(self.options).wall_layer
    }

    pub fn get_inflation_radius(&self) -> Option<f64> {
        self.options.inflate.or_else(|| self.file_options?.inflate)
    }

    /// Rejects an option that a map in `format` would ignore.
    pub fn check_options(&self, format: MapFormat) -> Result<(), Error> {
        let (option, scope) = if format != MapFormat::Tiled && !self.get_wall_layers().is_empty() {
            ("wall_layer", "a Tiled map")
        } else if !matches!(format, MapFormat::Image | MapFormat::Ros) && self.get_inflation_radius().is_some() {
            ("inflate", "an image or a ROS map")
        } else if format == MapFormat::Roads && self.has_legend() {
            ("legend", "a grid of symbols, not to a road map")
        } else {
            return Ok(());
        };
        Err(Error::new(format!("`{option}` applies only to {scope}")))
    }

    pub fn has_legend(&self) -> bool {
        self.file_options.into_iter().chain([self.options]).any(|options| options.legend != Legend::default())
    }

    pub fn build_symbol_table(&self, syntax: SymbolSyntax) -> Result<SymbolTable, Error> {
        let mut table = SymbolTable::default();
        if let Some(options) = self.file_options {
            table.add_legend(&options.legend, syntax).under_key("legend")?;
        }
        table.add_legend(&self.options.legend, syntax).map_err(Error::without_key_path)?;
        Ok(table)
    }

    /// Reads the file at `path`, and records it in `files`.
    pub fn read_file(&mut self, path: &Path) -> Result<Vec<u8>, Error> {
        read_file(path).inspect(|_| self.files.push(make_absolute(path)))
    }
}
