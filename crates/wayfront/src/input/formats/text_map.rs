//! Text maps: `#` is wall, `.` floor, a digit a cost, `<>^v` a blizzard, and any other letter a named floor cell.
//!
//! [`parse_plain`] reads the common case with vectors, straight from the text. [`parse`] reads every case and explains
//! errors: it finds the layout, decodes each symbol, and then shares the vector code.

use std::collections::BTreeMap;

use fearless_simd::{Level, dispatch};

use super::cell_buffer::{CellBuffer, CellCode};
use super::char_grid::{Alphabet, CharGrid, Planes};
use super::context::MapContext;
use super::text_layout::LayoutSymbols;
use crate::base::error::{Error, ErrorKind};
use crate::base::limits::MAX_NAMED_CELLS;
use crate::grid::bit_grid::{BitGrid, union_columns};
use crate::grid::cell::Cell;
use crate::grid::direction::Directions;
use crate::grid::layout::{GridLayout, STRIP_ROWS};
use crate::input::legend::{Meaning, Symbol, SymbolSyntax, SymbolTable};
use crate::input::map::{Kind, Map, MapFormat};
use crate::input::source::Source;
use crate::input::text::{LINE_ENDS, first_line};
use crate::model::place::Place;
use crate::world::World;
use crate::world::obstacles::blizzard::Blizzards;

/// The marks are in the order of [`Direction::CARDINAL`](crate::Direction::CARDINAL).
const ALPHABET: Alphabet<4> = Alphabet { walls: b"#", floor: b".", marks: *b"^>v<" };
const ALPHABET_WITH_DIGITS: Alphabet<4> = Alphabet { floor: b".123456789", ..ALPHABET };

/// The index of `v` among the marks.
const SOUTH_MARK: usize = 2;

/// Set in the code of a letter that the legend declares, so that a `v` is not a blizzard.
const DECLARED_LETTER: u8 = 0x80;

/// Reads `text` if it is a valid map of several rows of ASCII symbols, with no legend, margin, title or space.
pub(super) fn parse_plain(text: &str, level: Level, is_inline: bool) -> Option<Box<Map>> {
    let grid = CharGrid::split(text).filter(|grid| grid.layout.height > 1)?;
    let mut planes = dispatch!(level, simd => grid.build_planes(simd, &ALPHABET));
    let has_digits = planes.others.is_some() && dispatch!(level, _ => grid.has_digits());
    if has_digits {
        if !is_inline && has_border_of_ones(text) {
            return None;
        }
        planes = dispatch!(level, simd => grid.build_planes(simd, &ALPHABET_WITH_DIGITS));
    }
    if planes.marks.iter().flatten().any(touches_border) {
        return None;
    }
    let has_only_south = (0..4).all(|index| planes.marks[index].is_some() == (index == SOUTH_MARK));
    let is_letter = |cell| grid.get_byte(cell).is_ascii_alphabetic();
    if planes.others.as_ref().is_some_and(|others| has_only_south && !is_inline || !others.cells().all(is_letter)) {
        return None;
    }
    let mut map = build_map(&grid, planes, MapFormat::Text, &SymbolTable::default(), is_inline).ok()?;
    if has_digits {
        map.world.set_costs(dispatch!(level, _ => grid.convert_digits()));
    }
    Some(map)
}

pub(super) fn parse(source: &Source, text: &str, context: &MapContext) -> Result<Box<Map>, Error> {
    let table = context.build_symbol_table(SymbolSyntax::Characters)?;
    let mut decoder = Decoder::new(&table, text);
    let layout = LayoutSymbols {
        find_code: |symbol| decoder.find_code(symbol),
        is_space_declared: table.get(' ').is_some(),
        is_dot_floor: table.get('.') != Some(Meaning::Wall),
    }
    .find_layout(source, text)?;
    if !context.is_inline {
        if text.contains('v') {
            check_south_blizzards(source, &layout.rows, &table)?;
        }
        let rows_span = source.span(layout.rows[0]).start..source.span(layout.rows[layout.rows.len() - 1]).end;
        if table.get('1').is_none() && !table.has_wall() && has_border_of_ones(&source.text[rows_span]) {
            let error = Error::new("'1' is ambiguous: it surrounds the map like a wall, but it is the cost of floor");
            return Err(source.point(layout.rows[0], error.help("pass --wall 1 or --floor 1")));
        }
    }
    let padding = layout.has_space_cells.then(|| table.get(' ').map_or(CellCode::FLOOR, CellCode::from));
    decoder.ascii_codes[usize::from(b' ')] = padding;
    let mut cells = CellBuffer::new(layout.width, layout.rows.len()).map_err(|error| source.with_file_name(error))?;
    let size = cells.layout();
    let ascii_codes = decoder.ascii_codes.map(|code| code.filter(|code| !ALPHABET.marks.contains(&code.byte)));
    let decode = |symbol, cell| decoder.decode(symbol, cell, size);
    cells.decode_rows(source, layout.rows.iter().copied(), (layout.step, padding), ascii_codes, decode)?;
    let is_digit_grid = layout.rows.iter().all(|row| row.bytes().all(|byte| byte.is_ascii_digit()));
    let format = if is_digit_grid { MapFormat::Numbers } else { MapFormat::Text };
    convert_cells(cells, format, &table, context).map_err(|error| source.with_file_name(error))
}

/// Builds the map from `cells` that a [`Decoder`] has filled.
pub(super) fn convert_cells(
    cells: CellBuffer,
    format: MapFormat,
    table: &SymbolTable,
    context: &MapContext,
) -> Result<Box<Map>, Error> {
    let grid = cells.as_grid();
    let planes = dispatch!(Level::new(), simd => grid.build_planes(simd, &ALPHABET));
    let mut map = build_map(&grid, planes, format, table, context.is_inline)?;
    cells.move_costs_to(&mut map.world);
    Ok(map)
}

/// Decodes the symbols of a text map, by the legend or else by the defaults.
pub(super) struct Decoder<'a> {
    table: &'a SymbolTable,
    ascii_codes: [Option<CellCode>; 128],
}

impl<'a> Decoder<'a> {
    pub fn new(table: &'a SymbolTable, text: &str) -> Self {
        let mut decoder = Self { table, ascii_codes: [None; 128] };
        decoder.ascii_codes = std::array::from_fn(|byte| decoder.look_up(char::from(byte as u8)));
        // Libraries disagree on whether 0 or 1 is the wall, so a 0 is floor only once the walls are known.
        let zero = &mut decoder.ascii_codes[usize::from(b'0')];
        match table.get('0') {
            None if table.has_wall() => *zero = Some(CellCode::FLOOR),
            Some(Meaning::Floor) if !table.has_wall() && !text.contains(['#', '█']) => *zero = None,
            _ => {}
        }
        decoder
    }

    fn look_up(&self, symbol: char) -> Option<CellCode> {
        match (self.table.get(Symbol::from(symbol)).map(CellCode::from), symbol) {
            (Some(code), 'a'..='z' | 'A'..='Z') if code != CellCode::WALL => {
                Some(CellCode { byte: symbol as u8 | DECLARED_LETTER, ..code })
            }
            (Some(code), _) => Some(code),
            (None, '#' | '█') => Some(CellCode::WALL),
            (None, '.' | '<' | '>' | '^' | 'a'..='z' | 'A'..='Z') => Some(CellCode::new(symbol as u8)),
            (None, '1'..='9') => Some(Meaning::Cost(u16::from(symbol as u8 - b'0')).into()),
            (None, _) => None,
        }
    }

    #[inline]
    fn find_code(&self, symbol: char) -> Option<CellCode> {
        let symbol = if symbol == '\u{a0}' { ' ' } else { symbol };
        self.ascii_codes.get(symbol as usize).copied().unwrap_or_else(|| self.look_up(symbol))
    }

    #[inline]
    pub fn decode(&self, symbol: char, cell: Cell, layout: GridLayout) -> Result<CellCode, Error> {
        match self.find_code(symbol) {
            Some(code) if Blizzards::is_interior(layout, cell) || !ALPHABET.marks.contains(&code.byte) => Ok(code),
            Some(_) => Err(Error::new(format!("the blizzard {symbol:?} is on the map's border"))
                .help("blizzards wrap around inside the border: move it inward, or draw a wall around the map")),
            None => Err(make_symbol_error(symbol)),
        }
    }
}

#[cold]
fn make_symbol_error(symbol: char) -> Error {
    let shown = symbol.escape_debug();
    let legend_help =
        format!("pass --wall '{shown}', --floor '{shown}' or --cost '{shown}=N', or set those in [legend]");
    let error = Error::new(format!("{symbol:?} has no meaning in this map"));
    match symbol {
        '0' => Error::new("the map has a 0, which is a wall in some programs and floor in others")
            .help("name the wall: pass --wall 0 or --wall 1, or set `wall` in [legend]"),
        '\t' => error.help("the width of a tab is unknown: replace it with spaces"),
        '@' => error.help(format!("{legend_help}; a MovingAI map begins with `type octile`")),
        _ => error.help(legend_help),
    }
}

/// Returns whether `text` has no wall, has floor other than digits, and begins and ends with a row of mostly 1s.
fn has_border_of_ones(text: &str) -> bool {
    let is_border = |row: &str| {
        row.len() > 3 && 2 * row.matches('1').count() > row.len() && !row.contains(|c| matches!(c, '2'..='9'))
    };
    let text = text.trim();
    is_border(first_line(text))
        && text.rsplit_once(LINE_ENDS).is_some_and(|(_, last_row)| is_border(last_row))
        && text.contains(['.', ' '])
        && !text.contains(['#', '█'])
}

/// Rejects a `v` that may be a name: it is the only blizzard symbol, and there are other lower-case letters.
fn check_south_blizzards(source: &Source, rows: &[&str], table: &SymbolTable) -> Result<(), Error> {
    let find_symbol = |predicate: fn(char) -> bool| {
        rows.iter().find_map(|row| row.matches(|symbol| predicate(symbol) && table.get(symbol).is_none()).next())
    };
    match find_symbol(|symbol| symbol == 'v') {
        Some(found)
            if find_symbol(|symbol| matches!(symbol, '<' | '>' | '^')).is_none()
                && find_symbol(|symbol| symbol.is_ascii_lowercase() && symbol != 'v').is_some() =>
        {
            let help =
                "pass --floor v if it names a cell, or --wall v; for a blizzard, pass the other letters to --floor";
            Err(source.point(
                found,
                Error::new("'v' is ambiguous: it may be a blizzard or one of the map's letters").help(help),
            ))
        }
        _ => Ok(()),
    }
}

/// Requires that every cell of `others` is a letter.
#[inline]
fn build_map(
    grid: &CharGrid,
    Planes { floor, marks, others }: Planes<4>,
    format: MapFormat,
    table: &SymbolTable,
    is_inline: bool,
) -> Result<Box<Map>, Error> {
    let mut map = Map::new(World::from_floor(floor), format);
    let lacks_south = marks[SOUTH_MARK].is_none();
    if marks.iter().any(Option::is_some) {
        map.kind = Kind::Valley;
        map.world
            .set_blizzards(Blizzards::new(marks.map(|plane| plane.unwrap_or_else(|| BitGrid::empty(grid.layout)))));
    }
    if let Some(others) = others {
        let letters = group_letters(grid, &others)?;
        // Each of these may be a wall or a blizzard, so it is an error later unless a trip or a rule refers to it.
        let is_ambiguous = |&(&letter, place): &(&char, &Place)| {
            let has_other_reading = place.cells().len() > 1
                || matches!(letter, 'X' | 'x')
                || letter == 'V' && map.kind == Kind::Valley && lacks_south;
            has_other_reading && !is_inline && table.get(letter).is_none()
        };
        map.metadata.ambiguous_letters = letters.iter().filter(is_ambiguous).map(|(&letter, _)| letter).collect();
        map.world.set_letters(letters);
    }
    Ok(map)
}

fn group_letters(grid: &CharGrid, cells: &BitGrid) -> Result<BTreeMap<char, Place>, Error> {
    if cells.count() > MAX_NAMED_CELLS {
        let help =
            format!("the limit is {MAX_NAMED_CELLS}: pass --wall for letters that are walls, and write . for floor");
        return Err(Error::new("too many cells are marked with letters")
            .with_kind(ErrorKind::LimitExceeded)
            .help(help));
    }
    let mut targets: BTreeMap<char, Vec<_>> = BTreeMap::new();
    for cell in cells.cells() {
        targets.entry(char::from(grid.get_byte(cell) & !DECLARED_LETTER)).or_default().push((cell, Directions::ALL));
    }
    Ok(targets
        .into_iter()
        .map(|(letter, targets)| (letter, Place::from_targets(targets).with_letter(letter)))
        .collect())
}

fn touches_border(plane: &BitGrid) -> bool {
    let (right, bottom) = (plane.layout.width as usize - 1, plane.layout.height as usize - 1);
    let get_row_bit = |y: usize| union_columns(plane.strip(y / STRIP_ROWS)) >> (y % STRIP_ROWS) & 1;
    let touches_side = |strip: &[u64]| strip[0] | strip[right] != 0;
    get_row_bit(0) | get_row_bit(bottom) != 0 || plane.words.chunks(plane.layout.pitch()).any(touches_side)
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::input::legend::LoadOptions;
    use crate::testing::levels;

    fn generate_rows() -> impl Strategy<Value = Vec<Vec<u8>>> {
        let length = || prop::sample::select(&[2, 3, 7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65, 127, 128, 129][..]);
        let interior =
            prop::sample::select(vec![&b"#."[..], b"#.<>^v", b"..........#>", b"#.<>^vSEaV", b"123456789", b"#.19>S"]);
        (length(), length(), interior, any::<u64>()).prop_map(
            |(width, height, interior, seed): (usize, usize, _, _)| {
                let mut rng = rand_chacha::ChaCha8Rng::seed_from_u64(seed);
                let mut sample = |x, y| {
                    let choices = if x == 0 || y == 0 || x == width - 1 || y == height - 1 { b"#." } else { interior };
                    choices[rng.random_range(..choices.len())]
                };
                (0..height).map(|y| (0..width).map(|x| sample(x, y)).collect()).collect()
            },
        )
    }

    fn join_rows(rows: &[Vec<u8>], separator: &str) -> String {
        rows.iter().map(|row| String::from_utf8_lossy(row)).collect::<Vec<_>>().join(separator)
    }

    fn parse_general(text: &str) -> Result<Box<Map>, Error> {
        let (source, options, files) = (Source::new("map", text), &LoadOptions::default(), &mut Vec::new());
        parse(
            &source,
            &source.text,
            &MapContext { options, file_options: None, directory: Path::new(""), is_inline: true, files },
        )
    }

    proptest! {
            #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 128, ..ProptestConfig::default() })]

            #[test]
            fn both_paths_match_a_scalar_loop_at_every_simd_level(rows in generate_rows(), separator in "\n|\r\n") {
                let text = join_rows(&rows, &separator);
                let plain_maps = levels().into_iter().map(|level| parse_plain(&text, level, true).unwrap());
                for map in plain_maps.chain([parse_general(&join_rows(&rows, " \t\n\n  ")).unwrap()]) {
    let world = map.world;
                    prop_assert_eq!((world.width() as usize, world.height() as usize), (rows[0].len(), rows.len()));
                    let get_byte = |cell: Cell| rows[cell.y as usize][cell.x as usize];
                    let build_plane = |predicate: &dyn Fn(u8) -> bool| BitGrid::from_fn(world.layout(), |cell| predicate(get_byte(cell)));
                    prop_assert_eq!(&*world.floor().words, &*build_plane(&|byte| byte != b'#').words);
                    for cell in world.floor().cells() {
                        prop_assert_eq!(world.cost(cell), char::from(get_byte(cell)).to_digit(10).unwrap_or(1));
                    }
                    prop_assert_eq!(world.blizzards().is_some(), build_plane(&|byte| b"<>^v".contains(&byte)).count() > 0);
                    for (plane, arrow) in world.blizzards().iter().flat_map(|blizzards| blizzards.planes.iter().zip(*b"^>v<")) {
                        prop_assert_eq!(&*plane.words, &*build_plane(&|byte| byte == arrow).words);
                    }
                    for letter in *b"SEaV" {
                        let expected: Place = build_plane(&|byte| byte == letter).cells().collect();
                        prop_assert!(world.place(letter.into()).unwrap_or_default().cells().eq(expected.cells()));
                    }
                }
            }

            #[test]
            fn one_invalid_byte_is_found(mut rows in generate_rows(), x: prop::sample::Index, y: prop::sample::Index, invalid in "[\0*0=@_~]") {
                let (x, y) = (x.index(rows[0].len()), y.index(rows.len()));
                rows[y][x] = invalid.as_bytes()[0];
                let text = join_rows(&rows, "\n");
                prop_assert!(levels().into_iter().all(|level| parse_plain(&text, level, true).is_none()));
                prop_assert_eq!(parse_general(&text).err().and_then(|error| error.position()), Some((y + 1, x + 1)));
            }

            /// Such texts often have short rows, spaces within rows, and blizzards on the border.
            #[test]
            fn the_general_path_accepts_what_the_plain_one_does(text in "([#.S>2]{3}\n){1,3}[#.é> \n\r]{0,4}") {
                if let Some(plain) = parse_plain(&text, Level::new(), true) {
                    prop_assert_eq!(format!("{:?}", plain.world), format!("{:?}", parse_general(&text).unwrap().world));
                }
            }
        }
}
