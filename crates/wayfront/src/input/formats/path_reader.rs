//! Plans as text: `Agent 0:(row,column)->…` with one line per agent, or `0:(x,y),…` with one line per tick.

use std::ops::Range;

use super::path_format::PathFormat;
use crate::base::error::Error;
use crate::base::limits::{MAX_AGENTS, MAX_TRAFFIC_STEPS, check_count, make_limit_error};
use crate::base::tick::Tick;
use crate::grid::cell::Cell;
use crate::input::source::Source;
use crate::input::text::{first_char, split_lines, strip_keyword};
use crate::model::route::{Route, Step};

const LINE_HELP: &str =
    "write `Agent 0:(row,column)->(row,column)->` for each agent, or `0:(x,y),(x,y),` for each tick";

/// `step_count` steps have been read from other files, and count toward the limit.
pub(super) fn parse_routes(source: &Source, mut step_count: usize) -> Result<(Vec<Route>, PathFormat), Error> {
    let mut paths: Vec<Vec<Step>> = Vec::new();
    let format = scan(
        source,
        #[inline(always)]
        |agent, step, span| {
            match paths.get_mut(agent) {
                Some(path) if path.last().is_some_and(|last| last.cell == step.cell) => return Ok(()),
                Some(path) => path.push(step),
                None => paths.push(vec![step]),
            }
            step_count += 1;
            if step_count > MAX_TRAFFIC_STEPS {
                return Err(source.point_at(span, make_limit_error("cells entered by traffic", MAX_TRAFFIC_STEPS)));
            }
            Ok(())
        },
    )?;
    paths.iter_mut().for_each(Vec::shrink_to_fit);
    Ok((paths.into_iter().map(Route::parking).collect(), format))
}

/// Returns the byte range of `step` in the path of `agent`.
pub(super) fn find_step_span(source: &Source, agent: usize, step: Step) -> Option<Range<usize>> {
    let mut found = None;
    let scanned = scan(source, |other_agent, other_step, span| {
        if (other_agent, other_step) == (agent, step) {
            found = Some(span);
        }
        Ok(())
    });
    scanned.ok().and(found)
}

/// Calls `visit` with the agent, the step and the span of every cell in the file. Agents first appear in order.
fn scan(
    source: &Source,
    mut visit: impl FnMut(usize, Step, Range<usize>) -> Result<(), Error>,
) -> Result<PathFormat, Error> {
    let (mut format, mut row_count, mut agent_count) = (None, 0, 0);
    let mut makespan = None;
    for line in split_lines(&source.text) {
        let Some((row_format, number, cells)) = split_label(line) else {
            if line.split_once('=').is_some_and(|(key, value)| key.trim() == "solved" && value.trim() == "0") {
                return Err(
                    source.point(line, Error::new("the file says `solved=0`: the solver that wrote it found no plan"))
                );
            }
            // A solver's log has `key=value` lines around the plan.
            if line.contains('=') && !line.contains("->") || line.starts_with('#') {
                makespan = line.strip_prefix("makespan=").or(makespan);
                continue;
            }
            return Err(source.point(line, Error::new("this line is not a path").help(LINE_HELP)));
        };
        let make_error = |cause: String| Err(source.point(line, Error::new(cause).help(LINE_HELP)));
        if *format.get_or_insert(row_format) != row_format {
            return make_error("paths by agent and paths by tick are mixed".into());
        }
        let count = match row_format {
            PathFormat::ByAgent => visit_cells(source, cells, b"->", usize::MAX, |tick, cell, span| {
                visit(row_count, Step { tick: tick as Tick, cell: Cell::new(cell.y, cell.x) }, span)
            })?,
            _ if number != row_count => {
                return make_error(format!("expected tick {row_count} here, not {number}"));
            }
            _ => visit_cells(source, cells, b",", MAX_AGENTS, |agent, cell, span| {
                visit(agent, Step { tick: row_count as Tick, cell }, span)
            })?,
        };
        if count == 0 {
            return make_error("this line has no cell".into());
        }
        if row_format == PathFormat::ByTick && row_count > 0 && count != agent_count {
            return make_error(format!("this tick has {count} agents, but the first has {agent_count}"));
        }
        row_count += 1;
        agent_count = if row_format == PathFormat::ByAgent { row_count } else { count };
        check_count("agents", agent_count, MAX_AGENTS).map_err(|error| source.point(line, error))?;
    }
    // Every agent would otherwise seem to park where the file is truncated.
    if let Some(stated_makespan) = makespan.filter(|_| format == Some(PathFormat::ByTick))
        && stated_makespan.parse().is_ok_and(|last: usize| last >= row_count)
    {
        let error = Error::new(format!("the plan ends at tick {}, before its makespan", row_count - 1));
        return Err(
            source.point(stated_makespan, error.help("check whether the file is truncated, or delete this line"))
        );
    }
    format.ok_or_else(|| source.with_file_name(Error::new("the file holds no paths").help(LINE_HELP)))
}

/// Splits `Agent 7:` or `7:` off a line.
fn split_label(line: &str) -> Option<(PathFormat, usize, &str)> {
    let (format, rest) =
        strip_keyword("agent", line).map_or((PathFormat::ByTick, line), |rest| (PathFormat::ByAgent, rest));
    let (number, cells) = rest.split_once(':')?;
    Some((format, number.trim_end().parse().ok()?, cells))
}

/// Calls `visit` with the number, the two coordinates and the span of each of the first `max_count` cells in `text`, and
/// counts them all.
#[inline]
fn visit_cells<const N: usize>(
    source: &Source,
    text: &str,
    separator: &[u8; N],
    max_count: usize,
    mut visit: impl FnMut(usize, Cell, Range<usize>) -> Result<(), Error>,
) -> Result<usize, Error> {
    let (end, mut rest, mut count) = (source.span(text).end, text.as_bytes(), 0);
    while !rest.is_empty() {
        let (cell, after) = match parse_compact_cell(rest) {
            Some(found) => found,
            None => parse_spaced_cell(&text[text.len() - rest.len()..])
                .map_err(|(part, error)| source.point(part, error))?,
        };
        if count < max_count {
            visit(count, cell, end - rest.len()..end - after.len())?;
        }
        count += 1;
        rest = after.strip_prefix(separator).unwrap_or_else(|| {
            let after = after.trim_ascii_start();
            after.strip_prefix(separator).unwrap_or(after)
        });
    }
    Ok(count)
}

/// Reads `(12,34)` as solvers write it, with no blanks, and returns what follows.
#[inline(always)]
fn parse_compact_cell(text: &[u8]) -> Option<(Cell, &[u8])> {
    let (x, rest) = parse_digits(text.strip_prefix(b"(")?)?;
    let (y, rest) = parse_digits(rest.strip_prefix(b",")?)?;
    Some((Cell::new(x, y), rest.strip_prefix(b")")?))
}

#[inline(always)]
fn parse_digits(text: &[u8]) -> Option<(u32, &[u8])> {
    let (mut number, mut length) = (0, 0);
    while let Some(digit @ b'0'..=b'9') = text.get(length).filter(|_| length < 9) {
        (number, length) = (10 * number + u32::from(digit - b'0'), length + 1);
    }
    (length > 0).then(|| (number, &text[length..]))
}

/// Reads a cell with whitespace, signs or a facing in it. An error comes with the part of `text` to point at.
#[inline(never)]
fn parse_spaced_cell(text: &str) -> Result<(Cell, &[u8]), (&str, Error)> {
    let text = text.trim_start();
    let make_error = |part, cause| (part, Error::new(cause).help(LINE_HELP));
    let inner =
        text.strip_prefix('(').ok_or_else(|| make_error(first_char(text), "expected a cell here, such as (3,4)"))?;
    let (inner, rest) = inner.split_once(')').ok_or_else(|| make_error(text, "the line ends within a cell"))?;
    let mut fields = inner.split(',').map(str::trim);
    let mut number = || fields.next()?.parse::<i32>().ok().map(i32::cast_unsigned);
    let (x, y) = number().zip(number()).ok_or_else(|| make_error(inner, "a cell is two integers"))?;
    // The facing does not affect the cells that the agent occupies.
    let is_facing =
        |word: &&str| ["X_PLUS", "X_MINUS", "Y_PLUS", "Y_MINUS"].iter().any(|known| known.eq_ignore_ascii_case(word));
    match fields.find(|word| !word.is_empty() && !is_facing(word)) {
        Some(word) => Err(make_error(word, "only a facing, such as X_PLUS, may follow a cell's two numbers")),
        None => Ok((Cell::new(x, y), rest.as_bytes())),
    }
}
