//! MovingAI `.map` files: a header with the size, then one character per cell.

use fearless_simd::{Level, dispatch};

use super::cell_buffer::{CellBuffer, CellCode, build_terrain};
use super::char_grid::{Alphabet, CharGrid};
use super::context::MapContext;
use crate::base::error::{Error, ErrorKind};
use crate::base::limits::check_size;
use crate::grid::layout::GridLayout;
use crate::input::legend::SymbolSyntax;
use crate::input::source::Source;
use crate::input::text::{is_code_fence, quote, split_lines, strip_keyword};
use crate::world::World;

/// The one mark is water.
const ALPHABET: Alphabet<1> = Alphabet { walls: b"@OT", floor: b".GSE", marks: *b"W" };
const HEADER_HELP: &str = "the header is four lines: `type octile`, `height N`, `width N` and `map`";

pub(super) fn parse(source: &Source, text: &str, context: &MapContext) -> Result<World, Error> {
    let (layout, rows) = parse_header(source, text)?;
    let grid = CharGrid::split(rows).filter(|grid| grid.layout == layout && !context.has_legend());
    match grid.map(|grid| dispatch!(Level::new(), simd => grid.build_planes(simd, &ALPHABET))) {
        Some(planes) if planes.others.is_none() => Ok(build_terrain(planes)),
        _ => decode_rows(source, rows, layout, context).map(CellBuffer::build_world),
    }
}

/// Returns the size that the header states, and the text after it.
fn parse_header<'a>(source: &Source, text: &'a str) -> Result<(GridLayout, &'a str), Error> {
    let (mut width, mut height) = (None, None);
    let parse_length = |word: &str| {
        let make_error = || Error::new(format!("{} is not a number of cells", quote(word))).help(HEADER_HELP);
        word.parse::<u64>().map_err(|_| source.point(word, make_error()))
    };
    for line in split_lines(text).filter(|line| !is_code_fence(line)) {
        if let Some(word) = strip_keyword("height", line) {
            height = Some(parse_length(word)?);
        } else if let Some(word) = strip_keyword("width", line) {
            width = Some(parse_length(word)?);
        } else if let Some(word) = strip_keyword("type", line) {
            if !word.eq_ignore_ascii_case("octile") {
                let error = Error::new(format!("unknown MovingAI map type {}", quote(word)))
                    .with_kind(ErrorKind::UnsupportedFormat);
                return Err(source.point(word, error.help("only `type octile` is supported")));
            }
        } else if let (Some(""), Some(width), Some(height)) = (strip_keyword("map", line), width, height) {
            check_size(width, height).map_err(|error| source.with_file_name(error))?;
            let rows = &text[source.span(line).end - source.span(text).start..];
            return Ok((GridLayout { width: width as u32, height: height as u32 }, rows));
        } else {
            let missing = [("height N", height), ("width N", width)].into_iter().find(|(_, length)| length.is_none());
            let cause = format!("expected `{}` here", missing.map_or("map", |(line, _)| line));
            return Err(source.point(line, Error::new(cause).help(HEADER_HELP)));
        }
    }
    Err(source.with_file_name(Error::new("the file ends within the map's header").help(HEADER_HELP)))
}

/// Decodes rows that have lower-case letters, a legend, irregular whitespace or an error.
fn decode_rows(source: &Source, text: &str, layout: GridLayout, context: &MapContext) -> Result<CellBuffer, Error> {
    let table = context.build_symbol_table(SymbolSyntax::Characters)?;
    let look_up = |symbol: char| {
        let byte = u8::try_from(symbol.to_ascii_uppercase()).unwrap_or(0);
        match table.get(symbol).or(table.get(symbol.to_ascii_uppercase())).or(table.get(symbol.to_ascii_lowercase())) {
            Some(meaning) => Some(meaning.into()),
            None if ALPHABET.walls.contains(&byte) => Some(CellCode::WALL),
            None if ALPHABET.floor.contains(&byte) => Some(CellCode::FLOOR),
            None => ALPHABET.marks.contains(&byte).then_some(CellCode::WATER),
        }
    };
    let ascii_codes: [_; 128] = std::array::from_fn(|byte| look_up(char::from(byte as u8)));
    let decode = |symbol: char, _| {
        ascii_codes.get(symbol as usize).copied().unwrap_or_else(|| look_up(symbol)).ok_or_else(|| {
            Error::new(format!("{symbol:?} has no meaning in a MovingAI map"))
                .help("write . G S or E for floor, @ O or T for wall and W for water, or pass --wall or --floor")
        })
    };
    let (rows, height) = (split_lines(text).filter(|line| !is_code_fence(line)), layout.height as usize);
    if rows.clone().count() != height {
        let cause = format!("the map has {} rows, but its header says {height}", rows.clone().count());
        let error = Error::new(cause).help("correct the height, or check whether the file is truncated");
        return Err(source.point(rows.take(height + 1).last().unwrap_or(text), error));
    }
    let mut cells = CellBuffer::new(layout.width as usize, height)?;
    cells.decode_rows(source, rows, (1, None), ascii_codes, decode)?;
    Ok(cells)
}
