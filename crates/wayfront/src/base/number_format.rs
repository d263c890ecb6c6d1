//! Number formatting for messages.

/// Formats a non-negative integer with comma thousands separators.
pub(crate) fn format_thousands(number: impl ToString) -> String {
    let digits = number.to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}

/// Formats `count` and `noun`, with a plural `s` unless `count` is 1: "1 move", "2,000 moves".
pub(crate) fn format_count(count: impl ToString, noun: &str) -> String {
    let count = format_thousands(count);
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}
