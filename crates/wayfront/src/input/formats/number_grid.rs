//! Grids whose cells are separated: CSV, space-separated rows, or an array of arrays. A number is the cell's cost.
//!
//! A cell may also be one symbol of a text map. Rows of digits without separators are a text map.

use super::cell_buffer::{CellBuffer, CellCode};
use super::context::MapContext;
use super::text_layout::{is_size_line, remove_blank_lines};
use super::text_map::{Decoder, convert_cells};
use crate::base::error::Error;
use crate::base::limits::check_size;
use crate::grid::cell::Cell;
use crate::grid::layout::GridLayout;
use crate::input::legend::{Meaning, Symbol, SymbolSyntax, SymbolTable, check_cost, parse_integer};
use crate::input::map::{Map, MapFormat};
use crate::input::source::Source;
use crate::input::text::{is_code_fence, quote, split_lines, split_raw_lines};

/// The number of lines from which space-separated cells are told from a text map whose floor is spaces.
const SAMPLE_LINE_COUNT: usize = 64;

/// The start of the optional first line that tells Excel the separator.
pub(super) const EXCEL_SEPARATOR_LINE: &str = "sep=";

/// The smallest width at which a first row of 0, 1, 2, ... is taken for column numbers.
const MIN_HEADER_WIDTH: usize = 5;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Separator {
    Char(char),
    Whitespace,
    /// Each row is in brackets, and commas or whitespace separate its cells.
    Brackets,
}

impl Separator {
    /// Returns the separator of `text`, or `None` if it is not a grid of this kind.
    pub fn detect(text: &str, table: &SymbolTable) -> Option<Self> {
        let lines: Vec<&str> = split_lines(text).filter(|line| !is_code_fence(line)).take(SAMPLE_LINE_COUNT).collect();
        let mut tokens = lines.iter().flat_map(|line| Self::Brackets.split_row(line));
        if lines.first()?.starts_with('[') && table.get('[').is_none() {
            return tokens
                .next()
                .is_some_and(|token| is_number(token) || token.len() == 1 && lines[0].contains(','))
                .then_some(Self::Brackets);
        }
        // The first line may be a title.
        let rows = &lines[usize::from(lines.len() > 1)..];
        // A colon belongs to a road map or to YAML, unless numbers follow it, as they do a spreadsheet's heading.
        let ends_with_numbers = rows[rows.len() - 1].starts_with(|character: char| character.is_ascii_digit());
        if rows.iter().any(|row| row.contains(':')) && (!ends_with_numbers || rows[rows.len() - 1].contains(':')) {
            return None;
        }
        let is_cell = |token: &str| is_number(token) || matches!(token, "#" | ".");
        // A symbol of the legend is not a separator, except between numbers: `--wall 1,2` is then an error.
        let is_available = |separator: char| {
            table.get(separator).is_none()
                || rows.iter().flat_map(|row| Self::Char(separator).split_row(row)).all(is_number)
        };
        let mut separators = [';', ','].into_iter().filter(|&separator| is_available(separator));
        let separates =
            |separator: char, row: &str| row.contains(separator) && Self::Char(separator).split_row(row).any(is_cell);
        if let Some(separator) = separators.find(|&separator| rows.iter().any(|row| separates(separator, row))) {
            return Some(Self::Char(separator));
        }
        let first_row = rows.iter().find(|row| row.contains(char::is_whitespace))?;
        let tokens = || rows.iter().flat_map(|row| row.split_whitespace());
        // In a maze with walls of digits and floor of spaces, the runs of wall look like 000 or 111.
        let is_wall_run = |token: &str| {
            token.chars().count() > 1
                && (token.contains(['#', '█'])
                    || token.starts_with("00")
                    || table.get('1').is_some() && token.starts_with("111"))
        };
        let is_numeric = 2 * tokens().filter(|token| is_number(token)).count() > tokens().count()
            && 2 * rows.iter().filter(|row| row.contains(char::is_whitespace)).count() > rows.len()
            && !tokens().any(is_wall_run);
        let is_symbolic = || {
            tokens().all(|token| token.chars().count() == 1 || is_number(token)) && tokens().any(|token| token == ".")
        };
        let separator =
            if first_row.contains('\t') && !first_row.contains(' ') { Self::Char('\t') } else { Self::Whitespace };
        ((is_numeric || is_symbolic()) && is_available(' ')).then_some(separator)
    }

    /// Splits `row` into its cells, without quotes. Separators at the end of the row are ignored.
    fn split_row(self, row: &str) -> impl Iterator<Item = &str> + Clone {
        let is_separator = move |character: char| match self {
            Self::Char(separator) => character == separator,
            Self::Whitespace => character.is_whitespace(),
            Self::Brackets => character.is_whitespace() || matches!(character, ',' | '[' | ']'),
        };
        let row =
            row.trim_start().trim_end_matches(|character: char| character.is_whitespace() || is_separator(character));
        let tokens = row
            .split(is_separator)
            .filter(move |token| !token.is_empty() || matches!(self, Self::Char(_)) && !row.is_empty());
        tokens.map(|token| if token.len() == 1 { token } else { token.trim().trim_matches(['"', '\'']) })
    }

    fn split_rows<'a>(self, source: &'a Source, text: &'a str) -> Result<Vec<&'a str>, Error> {
        let is_blank = |row: &str| self.split_row(row).all(str::is_empty);
        let check_row_count =
            |count: usize| check_size(1, count.max(1) as u64).map_err(|error| source.with_file_name(error));
        if self == Self::Brackets {
            let array = split_lines(text).filter(|line| !is_code_fence(line)).map(|line| source.span(line));
            let array = &source.text[array.reduce(|first, last| first.start..last.end).unwrap_or_default()];
            let rows = array.trim_end_matches(';').split(']').filter(|row| !is_blank(row));
            check_row_count(rows.clone().count())?;
            if array.matches('[').count() != array.matches(']').count() {
                let error = Error::new("the brackets of the array are not balanced")
                    .help("check whether the file is truncated");
                return Err(source.point(&array[array.len()..], error));
            }
            return Ok(rows.collect());
        }
        check_row_count(split_raw_lines(text).count())?;
        let mut lines: Vec<&str> =
            split_raw_lines(text).map(|line| if is_code_fence(line) { &line[..0] } else { line }).collect();
        lines.drain(..lines.iter().take_while(|line| is_blank(line)).count());
        let rows = || lines.iter().skip(1).filter(|line| !is_blank(line));
        if let Some(second) = rows().next() {
            let (first, width) = (self.split_row(lines[0]), self.split_row(second).count());
            let is_size = is_size_line(lines[0], width, rows().count());
            let is_text = !first.clone().all(|token| is_number(token) || token.chars().count() == 1);
            if first.count() != width && (is_size || is_text) || lines[0].trim_start().starts_with(EXCEL_SEPARATOR_LINE)
            {
                lines.drain(..=lines[1..].iter().take_while(|line| is_blank(line)).count());
            }
        }
        remove_blank_lines(source, &lines, is_blank)
    }
}

pub(super) fn parse(
    source: &Source,
    text: &str,
    separator: Separator,
    context: &MapContext,
) -> Result<Box<Map>, Error> {
    let table = context.build_symbol_table(SymbolSyntax::Numbers)?;
    let (decoder, rows) = (Decoder::new(&table, text), separator.split_rows(source, text)?);
    let width = rows.first().map_or(0, |row| separator.split_row(row).count());
    let mut cells = CellBuffer::new(width, rows.len()).map_err(|error| source.with_file_name(error))?;
    if is_header(separator.split_row(rows[0]), width) {
        let error = Error::new("this row looks like column headers").help("save the grid without its header and index");
        return Err(source.point(rows[0].trim(), error));
    }
    let layout = cells.layout();
    for (y, row) in (0..).zip(rows) {
        let (mut tokens, mut last_token) = (separator.split_row(row), row);
        let make_length_error = |token| {
            let cause = format!("this row has {} cells, but the first has {width}", separator.split_row(row).count());
            source.point(token, Error::new(cause).help("give every row the same number of cells"))
        };
        for cell in (0..layout.width).map(|x| Cell::new(x, y)) {
            last_token = tokens.next().ok_or_else(|| make_length_error(last_token))?;
            cells.set(
                cell,
                decode_token(last_token, cell, layout, &decoder, &table)
                    .map_err(|error| source.point(last_token, error))?,
            );
        }
        tokens.next().map_or(Ok(()), |token| Err(make_length_error(token)))?;
    }
    convert_cells(cells, MapFormat::Numbers, &table, context).map_err(|error| source.with_file_name(error))
}

/// Returns whether `tokens` number the columns from 0, or letter them from A.
fn is_header<'a>(tokens: impl Iterator<Item = &'a str> + Clone, width: usize) -> bool {
    let is_numbered = tokens.clone().enumerate().all(|(index, token)| token.parse() == Ok(index));
    let is_lettered = tokens.zip(b'A'..=b'Z').all(|(token, letter)| token.as_bytes().eq_ignore_ascii_case(&[letter]));
    is_numbered && width >= MIN_HEADER_WIDTH || is_lettered && width > 1
}

#[inline]
fn decode_token(
    token: &str,
    cell: Cell,
    layout: GridLayout,
    decoder: &Decoder,
    table: &SymbolTable,
) -> Result<CellCode, Error> {
    if let Ok(symbol) = token.parse() {
        return decoder.decode(symbol, cell, layout);
    }
    let number = match parse_number(token) {
        Some(number) => number,
        None if token.parse() == Ok(f64::INFINITY) => return Ok(CellCode::WALL),
        None if token.is_empty() => return Err(Error::new("this cell is empty").help("give every cell a number")),
        None => {
            return Err(Error::new(format!("{} is not an integer", quote(token)))
                .help("a cell is its cost, from 1 to 65535, or inf for a wall"));
        }
    };
    if let digit @ 0..=9 = number {
        return decoder.decode(char::from(b'0' + digit as u8), cell, layout);
    }
    let meaning = table.get(Symbol::Number(number)).map_or_else(|| check_cost(number).map(Meaning::Cost), Ok);
    meaning
        .map(CellCode::from)
        .map_err(|error| error.help(format!("pass --wall={number} if it is a wall, or --floor={number}")))
}

/// Parses an integer, or a boolean as 0 or 1.
fn parse_number(token: &str) -> Option<i64> {
    parse_integer(token).or_else(|| {
        (0..).zip(["false", "true"]).find(|(_, word)| token.eq_ignore_ascii_case(word)).map(|(number, _)| number)
    })
}

fn is_number(token: &str) -> bool {
    token.parse::<f64>().is_ok() || parse_number(token).is_some()
}
