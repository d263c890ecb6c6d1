//! Road maps as text: a line for each row of junctions, each junction written `EXITS: PAIRS`.

use std::fmt::{self, Write};

use crate::base::error::Error;
use crate::base::limits::check_size;
use crate::grid::direction::Direction;
use crate::grid::layout::GridLayout;
use crate::input::paste_errors::CURLY_QUOTES;
use crate::input::roads::{Crossing, RoadMap, get_side_letter, parse_side_letter};
use crate::input::source::Source;
use crate::input::text::{first_char, is_code_fence, quote, split_lines};

const JUNCTION_HELP: &str = "a junction is `EXITS: PAIRS`, such as `RD: LR UD`, and commas separate junctions";

pub(in crate::input) fn parse(source: &Source, text: &str) -> Result<RoadMap, Error> {
    let rows = split_lines(text)
        .filter(|line| !is_code_fence(line))
        .map(strip_margin)
        .filter(|row| !row.is_empty() && !row.starts_with('#'));
    let width = rows.clone().next().map_or(0, |row| split_junctions(row).count());
    let height = rows.clone().count();
    check_size(width as u64, height as u64).map_err(|error| source.with_file_name(error))?;

    let mut crossings = Vec::new();
    for row in rows {
        let row_end = crossings.len() + width;
        for junction in split_junctions(row) {
            if crossings.len() == row_end {
                return Err(source.point(junction.trim(), make_row_length_error(row, width)));
            }
            crossings.push(parse_crossing(junction).map_err(|(part, error)| source.point(part, error))?);
        }
        if crossings.len() < row_end {
            return Err(source.point(&row[row.len()..], make_row_length_error(row, width)));
        }
    }
    Ok(RoadMap { layout: GridLayout { width: width as u32, height: height as u32 }, crossings })
}

/// Strips what surrounds a row in source code: `val roads = """`, a `|` margin and `""".stripMargin`.
pub(in crate::input) fn strip_margin(line: &str) -> &str {
    let declared = line.strip_prefix("val ").and_then(|rest| rest.split_once('='));
    let line = declared.map_or(line, |(_, value)| value);
    let line = line.strip_suffix(".stripMargin").unwrap_or(line);
    line.trim_matches(|c: char| c.is_whitespace() || matches!(c, '|' | '"' | '\'' | '`') || CURLY_QUOTES.contains(&c))
}

fn split_junctions(row: &str) -> impl Iterator<Item = &str> {
    row.split_terminator([','])
}

fn make_row_length_error(row: &str, width: usize) -> Error {
    Error::new(format!("this row has {} junctions, but the first has {width}", split_junctions(row).count()))
        .help("give every row the same number; a junction with no roads is a lone `:`")
}

/// An error comes with the part of `junction` to point at.
fn parse_crossing(junction: &str) -> Result<Crossing, (&str, Error)> {
    let make_error = |part, cause: &str| Err((part, Error::new(cause).help(JUNCTION_HELP)));
    let Some((exits, pairs)) = junction.split_once([':']) else {
        return make_error(junction.trim(), "this junction has no colon");
    };
    let mut crossing = Crossing::default();
    let mut last_exit = None;
    for (index, character) in exits.char_indices() {
        match (character, last_exit) {
            ('!', Some(exit)) => crossing.goals |= exit,
            ('!', None) => return make_error(&exits[index..=index], "`!` must follow the exit that leads to the goal"),
            _ if character.is_whitespace() => {}
            _ => {
                let exit = parse_side(exits, index)?.into();
                crossing.exits |= exit;
                last_exit = Some(exit);
            }
        }
    }
    for pair in pairs.split_whitespace() {
        if let &[a, b] = pair.as_bytes()
            && let (Some(a), Some(b)) = (parse_side_letter(a), parse_side_letter(b))
            && a != b
        {
            crossing.join(a, b);
        } else if pair.contains(':') {
            return make_error(pair, "a comma is missing before this junction");
        } else if pair.contains('!') {
            return make_error(pair, "`!` belongs after an exit, before the colon");
        } else {
            pair.char_indices().try_for_each(|(index, _)| parse_side(pair, index).map(drop))?;
            return make_error(pair, &format!("{} is not a pair of two different sides", quote(pair)));
        }
    }
    Ok(crossing)
}

#[inline]
fn parse_side(text: &str, index: usize) -> Result<Direction, (&str, Error)> {
    parse_side_letter(text.as_bytes()[index]).ok_or_else(|| make_side_error(first_char(&text[index..])))
}

#[cold]
fn make_side_error(letter: &str) -> (&str, Error) {
    (letter, Error::new(format!("{} is not a side", quote(letter))).help("the sides are R, L, D and U"))
}

impl fmt::Display for RoadMap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut line = String::new();
        for row in self.crossings.chunks(self.layout.width as usize) {
            line.clear();
            for crossing in row {
                line.push_str(if line.is_empty() { "" } else { ", " });
                for side in crossing.exits.iter() {
                    line.push(get_side_letter(side));
                    line.extend(crossing.goals.contains(side).then_some('!'));
                }
                line.push(':');
                crossing.pairs().for_each(|(a, b)| line.extend([' ', get_side_letter(a), get_side_letter(b)]));
            }
            f.write_str(&line)?;
            f.write_char('\n')?;
        }
        Ok(())
    }
}
