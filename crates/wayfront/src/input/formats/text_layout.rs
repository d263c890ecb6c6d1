//! Finds the rows of a text map among code fences, a title, margins and blank lines.

use super::cell_buffer::CellCode;
use crate::base::error::Error;
use crate::base::limits::check_size;
use crate::input::source::Source;
use crate::input::text::{count_indentation, is_code_fence, split_lines, split_raw_lines};

/// The rows of a text map, without their margin.
pub(super) struct TextLayout<'a> {
    pub rows: Vec<&'a str>,
    /// In cells.
    pub width: usize,
    /// Whether a space is a cell. If so, a row may be shorter than `width`.
    pub has_space_cells: bool,
    /// The number of characters per cell: 2 if a space separates all cells, else 1.
    pub step: usize,
}

/// The meanings of symbols on which the layout depends.
pub(super) struct LayoutSymbols<F> {
    /// Decodes a symbol, if it has a meaning.
    pub find_code: F,
    /// Whether the legend gives the space a meaning.
    pub is_space_declared: bool,
    /// Whether `.` is floor, so that the space is not.
    pub is_dot_floor: bool,
}

impl<F: Fn(char) -> Option<CellCode>> LayoutSymbols<F> {
    pub fn find_layout<'a>(&self, source: &Source, text: &'a str) -> Result<TextLayout<'a>, Error> {
        // A bound on the row count, before any memory is allocated. The exact size is checked when it is known.
        let line_count = split_lines(text).count();
        check_size(1, (line_count as u64).saturating_sub(3).max(1)).map_err(|error| source.with_file_name(error))?;
        let mut lines = Vec::with_capacity(line_count);
        for line in split_raw_lines(text).map(|line| if is_code_fence(line) { &line[..0] } else { line }) {
            if !line.is_empty() || lines.last().is_some_and(|last: &&str| !last.is_empty()) {
                lines.push(line);
            }
        }
        let mut lines = trim_blank_lines(&lines);
        let Some((first, rest)) = lines.split_first() else {
            let error = Error::new("the map is empty").help("draw it in rows of # for wall and . for floor");
            return Err(source.with_file_name(error));
        };
        if self.is_title(first, rest) {
            lines = trim_blank_lines(rest);
        }
        if self.has_space_cells(lines) {
            self.find_spaced_layout(source, lines)
        } else {
            find_dense_layout(source, lines)
        }
    }

    fn is_wall(&self, symbol: char) -> bool {
        (self.find_code)(symbol) == Some(CellCode::WALL)
    }

    fn has_space_cells(&self, lines: &[&str]) -> bool {
        let has_dots = self.is_dot_floor && lines.iter().any(|line| line.contains('.'));
        self.is_space_declared || !has_dots && lines.iter().any(|line| line.trim().contains([' ', '\u{a0}']))
    }

    /// Returns whether `line` is a title or a size, rather than the row above the lines of `rest`.
    fn is_title(&self, line: &str, rest: &[&str]) -> bool {
        let rows = trim_blank_lines(rest);
        let has_cell_symbol = line.contains(|symbol| symbol == '.' || self.is_wall(symbol));
        let may_be_size = line.trim().starts_with(|symbol: char| symbol.is_ascii_digit());
        if has_cell_symbol && !may_be_size || !rows.iter().any(|row| row.contains(|symbol| self.is_wall(symbol))) {
            return false;
        }
        let is_spaced = self.has_space_cells(rows);
        let (margin, end) = if is_spaced { measure_columns(rows) } else { measure_columns(&rows[..1]) };
        // The digits of a size may be wall symbols.
        if is_size_line(line, end - margin, rows.iter().filter(|row| !is_blank(row)).count()) {
            return true;
        }
        if has_cell_symbol {
            return false;
        }
        // Whatever its width, a line is not a row if it ends in a colon or if only it is followed by a blank line.
        if line.trim_end().ends_with(':') && (self.find_code)(':').is_none() {
            return true;
        }
        if is_blank(rest[0])
            && rows.len() > 1
            && !rows.iter().any(|row| is_blank(row))
            && !(is_spaced && count_chars(rest[0]) >= end)
        {
            return true;
        }
        if !is_spaced {
            return count_chars(line.trim()) != end - margin;
        }
        // A row of floor loses its trailing spaces in most editors, so one that only marks endpoints is kept.
        let is_endpoint =
            |word: &str| word.len() == 1 && "SEG".contains(word) && !rows.iter().any(|row| row.contains(word));
        count_chars(line) != end && count_chars(line.trim_end()) != end && !line.split_whitespace().all(is_endpoint)
    }

    fn find_spaced_layout<'a>(&self, source: &Source, lines: &[&'a str]) -> Result<TextLayout<'a>, Error> {
        let (margin, end) = measure_columns(lines);
        // A line of spaces as wide as the map is a row of floor.
        let rows = remove_blank_lines(source, lines, |line| is_blank(line) && count_chars(line) < end)?;
        let strip_margin = |row: &'a str| {
            row.trim_end().char_indices().nth(margin).map_or(&row[..0], |(index, _)| row[index..].trim_end())
        };
        let rows: Vec<&str> = rows.into_iter().map(strip_margin).collect();
        let step = if self.is_space_separated(&rows, end - margin) { 2 } else { 1 };
        Ok(TextLayout { rows, width: (end - margin).div_ceil(step), has_space_cells: true, step })
    }

    /// Returns whether the map is a walled maze whose cells were joined by spaces, as in `# # # #`. Its walls would
    /// otherwise have a gap between every two cells.
    fn is_space_separated(&self, rows: &[&str], char_count: usize) -> bool {
        let is_mostly_wall = |symbols: &mut dyn Iterator<Item = char>, cell_count: usize| {
            cell_count >= 4 && 2 * symbols.filter(|&symbol| self.is_wall(symbol)).count() > cell_count
        };
        rows.iter().all(|row| row.chars().skip(1).step_by(2).all(char::is_whitespace))
            && [rows[0], rows[rows.len() - 1]]
                .iter()
                .all(|row| is_mostly_wall(&mut row.chars(), char_count.div_ceil(2)))
            && is_mostly_wall(&mut rows.iter().filter_map(|row| row.chars().next()), rows.len())
    }
}

fn find_dense_layout<'a>(source: &Source, lines: &[&'a str]) -> Result<TextLayout<'a>, Error> {
    let mut rows = remove_blank_lines(source, lines, is_blank)?;
    // A selection that starts at the first symbol leaves out the indentation of the first row.
    let indented_rows = &rows[usize::from(rows.len() > 1 && count_indentation(rows[0]) == 0)..];
    let margin = count_indentation(indented_rows[0]);
    if let Some(row) = indented_rows.iter().find(|row| count_indentation(row) != margin) {
        let cause = format!("this row is indented by {}, but the rows above it by {margin}", count_indentation(row));
        let help = "indent every row equally, or pass --floor ' ' or --wall ' ' if the spaces are cells";
        return Err(source.point(row.trim(), Error::new(cause).help(help)));
    }
    rows.iter_mut().for_each(|row| *row = row.trim());
    Ok(TextLayout { width: count_chars(rows[0]), rows, has_space_cells: false, step: 1 })
}

/// Removes the lines for which `is_separator` holds, provided that they separate all rows or none.
pub(super) fn remove_blank_lines<'a>(
    source: &Source,
    lines: &[&'a str],
    is_separator: impl Fn(&str) -> bool,
) -> Result<Vec<&'a str>, Error> {
    let has_adjacent_rows = lines.windows(2).any(|pair| !is_separator(pair[0]) && !is_separator(pair[1]));
    match lines.windows(2).find(|pair| is_separator(pair[0]) && !is_separator(pair[1])) {
        Some(pair) if has_adjacent_rows => {
            let error = Error::new("a second map begins here, after a blank line");
            Err(source.point(pair[1].trim(), error.help("keep one map in the file, or delete the blank line")))
        }
        _ => Ok(lines.iter().copied().filter(|line| !is_separator(line)).collect()),
    }
}

/// Returns whether `line` is `width` and `height` in either order, or the side of a square.
pub(super) fn is_size_line(line: &str, width: usize, height: usize) -> bool {
    let words = line.split([' ', '\t', ',', ';', 'x']).filter(|word| !word.is_empty());
    match words.map(str::parse).collect::<Result<Vec<usize>, _>>().as_deref() {
        Ok(&[side]) => side == width && side == height && side > 1,
        Ok(&[first, second]) => (first, second) == (width, height) || (first, second) == (height, width),
        _ => false,
    }
}

/// Returns the first column that has a symbol in any line, and the column after the last one.
fn measure_columns(lines: &[&str]) -> (usize, usize) {
    let ranges =
        lines.iter().filter(|line| !is_blank(line)).map(|line| (count_indentation(line), count_chars(line.trim_end())));
    ranges.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default()
}

fn trim_blank_lines<'a, 'b>(lines: &'b [&'a str]) -> &'b [&'a str] {
    let start = lines.iter().position(|line| !is_blank(line)).unwrap_or(lines.len());
    &lines[start..lines.iter().rposition(|line| !is_blank(line)).map_or(start, |last| last + 1)]
}

fn is_blank(line: &str) -> bool {
    line.trim_start().is_empty()
}

fn count_chars(line: &str) -> usize {
    line.chars().count()
}
