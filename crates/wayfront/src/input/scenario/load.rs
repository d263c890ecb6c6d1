//! Builds a [`Scenario`] from a file and the files that it names.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use super::{Scenario, TripList};
use crate::base::error::{Error, KeyPath, try_map_list};
use crate::input::file::{make_absolute, read_file};
use crate::input::formats::context::MapContext;
use crate::input::formats::map_reader::{Content, parse_bytes, parse_text};
use crate::input::formats::movingai_scen::ScenFile;
use crate::input::formats::plan::{ReservedPlan, reserve_plan};
use crate::input::formats::scenario_file::ScenarioFile;
use crate::input::formats::toml_errors::KeyLocator;
use crate::input::legend::LoadOptions;
use crate::input::map::Map;
use crate::input::rule_spec::RuleSpecs;
use crate::input::source::{Source, UNNAMED, parse_file};
use crate::input::trip_spec::TripSpec;
use crate::model::obstacle::AgentId;

impl Scenario {
    /// Reads the file at `path`.
    ///
    /// # Errors
    /// If it, or a file that it names, cannot be read, is malformed or exceeds a [limit](crate::limits). An error in a
    /// trip is reported only when that [trip](Self::trip_with) is requested.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::load_with(path, &LoadOptions::default())
    }

    /// As [`load`](Self::load), with a legend or other `options`.
    ///
    /// # Errors
    /// As for [`load`](Self::load).
    pub fn load_with(path: impl AsRef<Path>, options: &LoadOptions) -> Result<Self, Error> {
        Self::from_bytes(&read_file(path.as_ref())?, Some(path.as_ref()), options)
    }

    /// Reads a file's content. The paths in it are relative to the current directory.
    ///
    /// # Errors
    /// As for [`load`](Self::load).
    pub fn parse(bytes: impl AsRef<[u8]>) -> Result<Self, Error> {
        Self::from_bytes(bytes.as_ref(), None, &LoadOptions::default())
    }

    /// Reads `bytes` as if they were the file at `path`.
    ///
    /// # Errors
    /// As for [`load`](Self::load).
    pub fn parse_named(bytes: impl AsRef<[u8]>, path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::from_bytes(bytes.as_ref(), Some(path.as_ref()), &LoadOptions::default())
    }

    /// As [`parse_named`](Self::parse_named), or [`parse`](Self::parse) without a `path`, with a legend or other `options`.
    ///
    /// # Errors
    /// As for [`load`](Self::load).
    pub fn parse_with(bytes: impl AsRef<[u8]>, path: Option<&Path>, options: &LoadOptions) -> Result<Self, Error> {
        Self::from_bytes(bytes.as_ref(), path, options)
    }

    /// Replaces the trips with those of a MovingAI `.scen` file.
    ///
    /// # Errors
    /// If the file cannot be read, is not a `.scen`, or was made for another map. A single invalid row is reported
    /// only when its [trip](Self::trip_with) is requested.
    pub fn load_trips(&mut self, path: impl AsRef<Path>) -> Result<(), Error> {
        let map_name = self.map_name.as_deref().unwrap_or(UNNAMED);
        self.trips =
            TripList::Scen(parse_file(path.as_ref(), |source| ScenFile::parse(source, self.world.layout(), map_name))?);
        self.files.push(make_absolute(path.as_ref()));
        Ok(())
    }

    /// Adds the agents of a plan to the world's traffic, and returns their ids in order.
    ///
    /// # Errors
    /// If the file cannot be read or is malformed, or a path jumps or leaves the floor. Then no agent is added. A
    /// diagonal move is an error only for a [trip](Self::trip_with) that cannot make one itself.
    pub fn load_traffic(&mut self, path: impl AsRef<Path>) -> Result<Vec<AgentId>, Error> {
        let ReservedPlan { agents, diagonal_move } =
            parse_file(path.as_ref(), |source| reserve_plan(source, &mut self.world))?;
        self.diagonal_traffic = self.diagonal_traffic.take().or(diagonal_move);
        self.files.push(make_absolute(path.as_ref()));
        Ok(agents)
    }

    /// The absolute paths of all files that were read, so that a caller can refuse to overwrite them.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    fn from_bytes(bytes: &[u8], path: Option<&Path>, options: &LoadOptions) -> Result<Self, Error> {
        let mut files: Vec<PathBuf> = path.into_iter().map(make_absolute).collect();
        let directory = path.and_then(Path::parent).unwrap_or(Path::new(""));
        let mut context = MapContext { options, file_options: None, directory, is_inline: false, files: &mut files };
        let map_name = path.map(|path| path.display().to_string());
        match parse_bytes(bytes, map_name.clone().map_or(UNNAMED.into(), Cow::Owned), &mut context)? {
            Content::Map(map) => Ok(Self { map_name, files, ..Self::from_map(*map) }),
            Content::Scenario(source) => {
                let mut scenario =
                    Self::from_toml(&source, context).map_err(|error| KeyLocator::default().locate(&source, error))?;
                scenario.files.splice(..0, files);
                Ok(Self { map_name: scenario.map_name.or(map_name), ..scenario })
            }
        }
    }

    fn from_toml(source: &Source, context: MapContext) -> Result<Self, Error> {
        let file = ScenarioFile::parse(source)?;
        let (directory, file_options) = (context.directory, file.get_load_options());
        let mut map = read_scenario_map(source, &file, MapContext { file_options: Some(&file_options), ..context })?;
        RuleSpecs { patrols: file.patrol, gates: file.gate, junctions: file.junction, terrain: file.terrain }
            .add_to(&mut map)?;
        map.metadata.referenced_letters |= file.trip.0.iter().map(TripSpec::list_letters).collect();
        let agent = &mut map.metadata.trip_defaults.agent;
        *agent = file.agent.merge(agent);
        agent.to_agent().validate().under_key("agent")?;

        let map_name = file.map_file.map(|path| directory.join(path).display().to_string());
        let mut scenario = Self { map_name, ..Self::from_map(*map) };
        try_map_list(&file.traffic, |table| scenario.load_traffic(directory.join(&table.file)).under_key("file"))
            .under_key("traffic")?;
        if !file.trip.0.is_empty() {
            scenario.trips =
                TripList::Tables { specs: file.trip.0, source: source.to_owned(), locator: KeyLocator::default() };
        }
        Ok(scenario)
    }
}

fn read_scenario_map(source: &Source, file: &ScenarioFile, context: MapContext) -> Result<Box<Map>, Error> {
    // A map is never a scenario, so references between files cannot form a cycle.
    let make_scenario_error = |source: &Source| source.with_file_name(Error::new("this is a scenario, not a map"));
    let mut context = MapContext { is_inline: file.map.is_some(), ..context };
    let mut parse_inline = |source: &Source, text: &str| {
        parse_text(source, text, &mut context)?.ok_or_else(|| make_scenario_error(source))
    };
    match (&file.map, &file.map_file) {
        (Some(map), None) if source.text[map.span()].contains('\\') => {
            let unescaped = Source::new(format!("the map in {}", source.name), map.get_ref());
            parse_inline(&unescaped, &unescaped.text)
        }
        // A string without escapes is read from the document's own text, so that errors point into the file.
        (Some(map), None) => {
            let literal = &source.text[map.span()];
            let quote_count = if literal.starts_with("'''") || literal.starts_with(r#"""""#) { 3 } else { 1 };
            parse_inline(source, &literal[quote_count..literal.len() - quote_count])
        }
        (None, Some(path)) => {
            let path = context.directory.join(path);
            let bytes = context.read_file(&path).under_key("map_file")?;
            let mut context = MapContext { directory: path.parent().unwrap_or(&path), ..context };
            match parse_bytes(&bytes, path.to_string_lossy(), &mut context)? {
                Content::Map(map) => Ok(map),
                Content::Scenario(source) => Err(make_scenario_error(&source).under_key("map_file")),
            }
        }
        (Some(_), Some(_)) => {
            Err(Error::new("the scenario has two maps").help("keep `map` or `map_file`").under_key("map_file"))
        }
        (None, None) => Err(Error::new("the scenario has no map")
            .help("before the first [table], set `map = '''…'''` or `map_file = \"…\"`")),
    }
}
