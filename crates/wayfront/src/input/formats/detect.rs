//! Detects a file's format from its content.

use super::number_grid::{EXCEL_SEPARATOR_LINE, Separator};
use super::road_map::strip_margin;
use crate::input::legend::SymbolTable;
use crate::input::text::{is_code_fence, split_lines, strip_keyword};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Format {
    TextMap,
    NumberGrid(Separator),
    RoadMap,
    MovingAiMap,
    MovingAiScen,
    Scenario,
    Paths,
    Json,
    Yaml,
    Xml,
}

/// Returns the format that `text` is most likely meant to have, so that an invalid file gets the errors of that format.
/// `table` has the symbols that the legend declares.
pub(super) fn detect_format(text: &str, table: &SymbolTable) -> Format {
    let lines = split_lines(text).filter(|line| !is_code_fence(line));
    // A comment and a row that begins with a wall look alike, so both are skipped.
    let line = lines.clone().map(strip_margin).find(|line| !line.is_empty() && !line.starts_with('#')).unwrap_or("");
    let is_row =
        |line: &str| line.chars().all(|c| c.is_ascii_alphanumeric() || "#█. <>^".contains(c) || table.get(c).is_some());
    let has_wall = |line: &str| {
        ["##", "#.", ".#"].iter().any(|pair| line.contains(pair))
            || line.contains(|c: char| c == '█' || !c.is_alphanumeric() && table.get(c).is_some())
    };
    let is_title =
        || !line.contains(['=', '{', '[']) && lines.clone().skip(1).all(is_row) && lines.clone().skip(1).any(has_wall);

    match classify_line(line) {
        format @ (Format::MovingAiMap | Format::MovingAiScen) => format,
        format @ (Format::Json | Format::Xml) if !is_row(line) => format,
        format => {
            let is_key = line.contains('=') && !line.starts_with(EXCEL_SEPARATOR_LINE);
            match Separator::detect(text, table).filter(|_| !is_key) {
                Some(separator) => Format::NumberGrid(separator),
                None if is_row(line) || is_title() => Format::TextMap,
                None => format,
            }
        }
    }
}

/// Returns the format that begins with `line`, among those that one line identifies.
fn classify_line(line: &str) -> Format {
    let (word, rest) = line.split_at(line.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(line.len()));
    let is_one_of = |words: &[&str]| words.iter().any(|known| known.eq_ignore_ascii_case(word));
    let is_agent_path = strip_keyword("agent", line).is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    let is_road_junction = word.len() <= 2 || word.chars().all(|c| "RLDUrldu".contains(c));
    let is_yaml_key = !is_road_junction
        && rest.strip_prefix(':').is_some_and(|value| value.chars().next().is_none_or(char::is_whitespace));
    let is_toml_key = !word.is_empty() && rest.trim_start_matches(['"', '\'', ' ', '\t']).starts_with('=');
    let is_dotted_key =
        rest.strip_prefix('.').is_some_and(|rest| rest.starts_with(char::is_alphabetic)) && rest.contains('=');

    match line.as_bytes() {
        _ if is_one_of(&["type", "height", "width"]) && rest.starts_with([' ', '\t']) && !rest.contains('=') => {
            Format::MovingAiMap
        }
        _ if is_one_of(&["version"]) && !rest.contains([':', '=']) => Format::MovingAiScen,
        _ if is_yaml_key || line == "---" || line.starts_with("%YAML") => Format::Yaml,
        _ if is_agent_path || is_one_of(&["agents", "instance", "solution"]) => Format::Paths,
        [b'0', b':', ..] => Format::Paths,
        [b'{', ..] => Format::Json,
        [b'<', b'?' | b'!' | b'a'..=b'z' | b'A'..=b'Z', ..] => Format::Xml,
        [b'[', ..] => Format::Scenario,
        _ if is_toml_key || is_dotted_key || is_one_of(&["map", "map_file"]) && !is_file_name(line) => Format::Scenario,
        _ if line.contains([':', ',']) && !line.contains(['.', '#']) => Format::RoadMap,
        _ => Format::TextMap,
    }
}

/// Returns whether `bytes` begin as a PNG file does, or a Netpbm one such as PGM.
pub(super) fn is_image(bytes: &[u8]) -> bool {
    match bytes {
        [b'P', b'1'..=b'6', b' ' | b'\t' | b'\n' | b'\r', rest @ ..] => {
            // `P1` may also be the title of a text map. A header continues with a comment or with the width.
            matches!(rest.trim_ascii_start(), [b'#', b' ' | b'a'..=b'z' | b'A'..=b'Z', ..] | [b'0'..=b'9', ..])
        }
        _ => bytes.starts_with(b"\x89PNG"),
    }
}

/// Returns whether `text` is one line that ends in a file extension. `S.ab` and `S..exit` are maps.
pub(super) fn is_file_name(text: &str) -> bool {
    const MAP_EXTENSIONS: [&str; 11] = ["csv", "json", "map", "pgm", "png", "tmx", "toml", "tsv", "txt", "yaml", "yml"];
    let Some((stem, extension)) = text.rsplit_once('.').filter(|_| !text.contains(['\n', '\r', '#'])) else {
        return false;
    };
    let last_word = stem.rsplit('.').next().unwrap_or(stem);
    let is_extension = (3..=4).contains(&extension.len()) && extension.bytes().all(|byte| byte.is_ascii_lowercase());
    !last_word.is_empty() && MAP_EXTENSIONS.iter().any(|known| known.eq_ignore_ascii_case(extension))
        || last_word.len() > 2 && is_extension
}
