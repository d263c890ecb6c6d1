//! MovingAI `.scen` files: one start and goal per line.

use std::ops::Range;

use crate::base::error::Error;
use crate::base::limits::{MAX_TRIPS, check_count};
use crate::grid::cell::Cell;
use crate::grid::layout::GridLayout;
use crate::input::source::Source;
use crate::input::text::{quote, split_lines, strip_keyword};
use crate::input::trip_spec::TripSpec;

const ROW_HELP: &str = "a row is: bucket, map, width, height, start x, start y, goal x, goal y, length";

/// A row is parsed only on request, so an invalid one fails alone.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "snapshot", derive(serde::Serialize, serde::Deserialize))]
pub(in crate::input) struct ScenFile {
    source: Source<'static>,
    rows: Vec<Range<usize>>,
    /// The size of the loaded map.
    layout: GridLayout,
    /// Whether the rows have the width and height columns.
    has_size: bool,
    /// The stem of the loaded map's file name, if the rows name several maps.
    required_map: Option<String>,
}

/// The fields of a row, as slices of it.
struct Row<'a> {
    map: &'a str,
    size: Option<[&'a str; 2]>,
    start: [&'a str; 2],
    goal: [&'a str; 2],
}

impl ScenFile {
    /// `layout` and `map_name` are the size and the file name of the loaded map.
    pub fn parse(source: &Source, layout: GridLayout, map_name: &str) -> Result<Self, Error> {
        // The lists that come with LaCAM have no version line.
        let mut lines = split_lines(&source.text).peekable();
        let version = lines.next_if(|first| !first.starts_with(|character: char| character.is_ascii_digit()));
        if let Some(line) = version.filter(|line| !matches!(strip_keyword("version", line), Some("1" | "1.0"))) {
            let error = Error::new("expected `version 1` here").help("a MovingAI .scen file begins with that line");
            return Err(source.point(line, error));
        }
        let Some(&first) = lines.peek() else {
            return Err(source.with_file_name(Error::new("the file has no trips").help(ROW_HELP)));
        };
        let rows: Vec<_> = lines.take(MAX_TRIPS + 1).map(|line| source.span(line)).collect();
        check_count("trips", rows.len(), MAX_TRIPS).map_err(|error| source.with_file_name(error))?;
        let has_size =
            version.is_some() || first.split_whitespace().nth_back(5).is_none_or(|field| field.parse::<u32>().is_ok());
        let mut scen = Self { source: source.to_owned(), rows, layout, has_size, required_map: None };

        let mut own_rows: Vec<usize> = vec![0, scen.row_count() - 1];
        if let Some(other_row) = scen.find_second_map() {
            let stem = get_stem(map_name);
            own_rows = (0..scen.row_count())
                .filter(|&row| scen.split_row(row).is_some_and(|row| get_stem(row.map).eq_ignore_ascii_case(stem)))
                .collect();
            if own_rows.is_empty() {
                let error =
                    Error::new(format!("the file has trips for several maps, but none for {}", quote(map_name)));
                return Err(source.point_at(
                    scen.rows[other_row].clone(),
                    error.help("give the map the file name that its rows have"),
                ));
            }
            scen.required_map = Some(stem.to_owned());
        }
        // If the first row and the last are both malformed or have another size, it is the wrong file.
        scen.parse_row(own_rows[0]).or_else(|error| scen.parse_row(own_rows[own_rows.len() - 1]).map_err(|_| error))?;
        Ok(scen)
    }

    pub fn row_count(&self) -> usize {
        self.rows.len()
    }

    /// Returns the start and the goal of `row`.
    pub fn parse_row(&self, row: usize) -> Result<TripSpec, Error> {
        let Some(Row { map, size, start, goal }) = self.split_row(row) else {
            let cause = format!("this row has fewer than {} fields", if self.has_size { "nine" } else { "seven" });
            return Err(self.source.point_at(self.rows[row].clone(), Error::new(cause).help(ROW_HELP)));
        };
        if let Some(required) =
            self.required_map.as_ref().filter(|required| !get_stem(map).eq_ignore_ascii_case(required))
        {
            return Err(self
                .source
                .point(map, Error::new(format!("this trip is for the map {}, not {}", quote(map), quote(required)))));
        }
        let GridLayout { width, height } = self.layout;
        if let Some(size) = size
            && ![Cell::new(0, 0), Cell::new(width, height)].contains(&self.parse_pair(size)?)
        {
            let error =
                Error::new(format!("this trip is for a map of {} x {}, not {width} x {height}", size[0], size[1]));
            return Err(self.point_at_pair(size, error.help("use the .scen that was made for this map")));
        }
        Ok(TripSpec {
            start: Some(self.parse_pair(start)?.into()),
            goal: Some(self.parse_pair(goal)?.into()),
            ..TripSpec::default()
        })
    }

    /// Points an `error` in the start or the goal of `row` at those fields.
    pub fn locate(&self, row: usize, error: Error) -> Error {
        match (error.key_path()[0].as_str(), self.split_row(row)) {
            ("start", Some(Row { start: pair, .. })) | ("goal", Some(Row { goal: pair, .. })) => {
                self.point_at_pair(pair, error)
            }
            _ => error,
        }
    }

    /// Returns the first row that names another map than the rows before it.
    fn find_second_map(&self) -> Option<usize> {
        let first_map = (0..self.row_count()).find_map(|row| self.split_row(row))?.map;
        (0..self.row_count()).find(|&row| {
            // Nearly every row repeats the name exactly, which is faster to test than to split the row.
            let after_bucket = self.source.text[self.rows[row].clone()]
                .trim_start_matches(|character: char| character.is_ascii_digit());
            !after_bucket.trim_start().strip_prefix(first_map).is_some_and(|rest| rest.starts_with(char::is_whitespace))
                && self.split_row(row).is_some_and(|row| !get_stem(row.map).eq_ignore_ascii_case(get_stem(first_map)))
        })
    }

    fn split_row(&self, row: usize) -> Option<Row<'_>> {
        // From the right, since the map's name may contain spaces. The last field, the length, is not used.
        let mut rest = &self.source.text[self.rows[row].clone()];
        let mut pop_field = || {
            let (before, field) = rest.rsplit_once(char::is_whitespace)?;
            rest = before.trim_end();
            Some(field)
        };
        pop_field()?;
        let mut pop_pair = || pop_field().zip(pop_field()).map(|(second, first)| [first, second]);
        let (goal, start) = (pop_pair()?, pop_pair()?);
        let size = if self.has_size { Some(pop_pair()?) } else { None };
        Some(Row { map: rest.split_once(char::is_whitespace)?.1.trim_start(), size, start, goal })
    }

    fn parse_pair(&self, [x, y]: [&str; 2]) -> Result<Cell, Error> {
        let parse_field = |field: &str| {
            let make_error = || Error::new(format!("{} is not a number of cells", quote(field))).help(ROW_HELP);
            field.parse::<i32>().map(i32::cast_unsigned).map_err(|_| self.source.point(field, make_error()))
        };
        Ok(Cell::new(parse_field(x)?, parse_field(y)?))
    }

    fn point_at_pair(&self, [first, second]: [&str; 2], error: Error) -> Error {
        self.source.point_at(self.source.span(first).start..self.source.span(second).end, error)
    }
}

/// Returns the file name of a Unix or Windows `path`, without its extension.
fn get_stem(path: &str) -> &str {
    let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}
