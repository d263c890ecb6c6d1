//! Functions on lines and words that the text formats share.

use crate::base::error::is_terminal_control;

/// The maximum number of characters that an error shows before its mark, under it, and after it.
pub(super) const EXCERPT_CHARS: usize = 48;

pub(super) const LINE_ENDS: [char; 2] = ['\n', '\r'];

/// Returns the first [`EXCERPT_CHARS`] of `characters`, with whitespace and control characters replaced.
pub(super) fn make_printable(mut characters: impl Iterator<Item = char>) -> String {
    let sanitize = |character: char| match character {
        _ if character.is_whitespace() => ' ',
        _ if is_terminal_control(character) => char::REPLACEMENT_CHARACTER,
        _ => character,
    };
    let mut printable: String = characters.by_ref().take(EXCERPT_CHARS).map(sanitize).collect();
    printable.extend(characters.next().map(|_| '…'));
    printable
}

/// Formats a piece of the user's text for a message.
pub(super) fn quote(text: &str) -> String {
    format!("`{}`", make_printable(text.chars()))
}

pub(super) fn first_line(text: &str) -> &str {
    &text[..memchr::memchr2(b'\n', b'\r', text.as_bytes()).unwrap_or(text.len())]
}

/// Returns the first character of `text` as a slice of it, for an error to point at.
pub(super) fn first_char(text: &str) -> &str {
    &text[..text.chars().next().map_or(0, char::len_utf8)]
}

/// Iterates over the lines of `text`, which end in LF, CRLF or CR.
pub(super) fn split_raw_lines(mut text: &str) -> impl Iterator<Item = &str> + Clone {
    std::iter::from_fn(move || {
        let line = Some(first_line(text)).filter(|_| !text.is_empty())?;
        let rest = &text[line.len()..];
        text = rest.strip_prefix("\r\n").unwrap_or(&rest[rest.len().min(1)..]);
        Some(line)
    })
}

/// Iterates over the lines of `text` that are not blank, trimmed.
pub(super) fn split_lines(text: &str) -> impl Iterator<Item = &str> + Clone {
    split_raw_lines(text).map(str::trim).filter(|line| !line.is_empty())
}

/// Returns the number of whitespace characters at the start of `line`.
pub(super) fn count_indentation(line: &str) -> usize {
    line.chars().take_while(|character| character.is_whitespace()).count()
}

/// Returns whether `line` opens or closes a Markdown code block.
pub(super) fn is_code_fence(line: &str) -> bool {
    let language = line.trim().strip_prefix("```").map(|rest| rest.trim_start_matches(['`', ' ']));
    language.is_some_and(|language| language.chars().all(char::is_alphanumeric))
}

/// Returns what follows `keyword`, in any letter case, at the start of `text`.
pub(super) fn strip_keyword<'a>(keyword: &str, text: &'a str) -> Option<&'a str> {
    let (start, rest) = text.split_at_checked(keyword.len())?;
    start.eq_ignore_ascii_case(keyword).then(|| rest.trim_start())
}
