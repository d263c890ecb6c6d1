//! Characters that web pages, word processors and shells substitute in plain text. They are hard to see, so errors name them.

/// The typographic replacements of straight quotes.
pub(super) const CURLY_QUOTES: [char; 4] = ['“', '”', '‘', '’'];

/// Returns the fix for `text`, if it begins with such a character.
pub(super) fn suggest_fix(text: &str) -> Option<&'static str> {
    Some(match text.chars().next()? {
        '\0' | char::REPLACEMENT_CHARACTER => "this is not text in UTF-8: save the file as UTF-8",
        '\u{a0}' | '\u{202f}' => "this is a no-break space, as web pages have: type a plain space in its place",
        '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' => "there is an invisible character here: delete it",
        '…' => "an editor has joined three dots into one character: write ... again",
        '`' if text.starts_with("```") => "remove the ``` lines around the pasted text",
        '&' if text.starts_with("&lt;") || text.starts_with("&gt;") => "this is HTML: write < for &lt; and > for &gt;",
        quote if CURLY_QUOTES.contains(&quote) => "this is a curly quote, as web pages have: write a straight \" or '",
        _ => return None,
    })
}
