//! From bytes to clean text.

/// Bytes that are not text: as much as could be read, and what comes next.
pub(super) struct Garbled {
    pub(super) before: String,
    pub(super) cause: &'static str,
}

pub(super) fn text(bytes: Vec<u8>) -> Result<String, Garbled> {
    // Without a mark, UTF-16 shows in the zero bytes beside its first two characters.
    let mut text = match bytes[..] {
        [0xFF, 0xFE, ..] | [1..=0xFF, 0, 1..=0xFF, 0, ..] => utf16(&bytes, u16::from_le_bytes)?,
        [0xFE, 0xFF, ..] | [0, 1..=0xFF, 0, 1..=0xFF, ..] => utf16(&bytes, u16::from_be_bytes)?,
        _ => String::from_utf8(bytes).or_else(|error| {
            let bytes = error.as_bytes();
            western(bytes).ok_or_else(|| Garbled {
                before: String::from_utf8_lossy(&bytes[..error.utf8_error().valid_up_to()]).into(),
                cause: "this is not UTF-8 or UTF-16 text; save the file as UTF-8",
            })
        })?,
    };
    // Old Windows tools end a file with Ctrl-Z.
    text.truncate(text.trim_end_matches('\u{1A}').len());
    match text.find('\0') {
        None => Ok(text),
        Some(zero) => {
            text.truncate(zero);
            let cause = "a zero byte, so this is not a text file; save it as plain text or CSV";
            Err(Garbled { before: text, cause })
        }
    }
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, Garbled> {
    let cause = "the UTF-16 text is broken here; save the file as UTF-8";
    let (pairs, odd) = bytes.as_chunks();
    let mut text = String::with_capacity(pairs.len());
    for decoded in char::decode_utf16(pairs.iter().copied().map(unit)) {
        match decoded {
            Ok(c) => text.push(c),
            Err(_) => return Err(Garbled { before: text, cause }),
        }
    }
    if odd.is_empty() { Ok(text) } else { Err(Garbled { before: text, cause }) }
}

/// Reads Windows-1252, as spreadsheets save it, if the bytes look like it: accents come a few at a
/// time, where another script fills whole words, and damaged UTF-8 still has sound sequences.
fn western(bytes: &[u8]) -> Option<String> {
    // Where it differs from Latin-1: bytes 0x80 to 0x9F, with `?` for those that it leaves unused.
    const EXTRAS: &str = "€?‚ƒ„…†‡ˆ‰Š‹Œ?Ž??‘’“”•–—˜™š›œ?žŸ";
    let is_plausible = bytes.utf8_chunks().all(|chunk| chunk.valid().is_ascii())
        && bytes.split(|&byte| byte.is_ascii() || byte == 0xA0).all(|run| run.len() <= 3);
    let decode = |&byte: &u8| match byte {
        0x80..=0x9F => EXTRAS.chars().nth(usize::from(byte - 0x80)).filter(|&c| c != '?'),
        _ => Some(char::from(byte)),
    };
    is_plausible.then(|| bytes.iter().map(decode).collect())?
}

/// Makes line ends and spaces plain, and drops what is invisible.
pub(super) fn clean(text: String) -> String {
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~' | b'\n' | b'\t')) {
        return text;
    }
    let mut clean = String::with_capacity(text.len());
    let mut chars = text.chars().peekable();
    while let Some(c) = chars.next() {
        match c {
            '\r' if chars.peek() == Some(&'\n') => {}
            '\r' | '\u{85}' | '\u{2028}' | '\u{2029}' => clean.push('\n'),
            '\u{FEFF}' | '\u{200B}' | '\u{200E}' | '\u{200F}' | '\u{2060}' | '\u{AD}' => {}
            c if c.is_whitespace() && !matches!(c, '\n' | '\t') => clean.push(' '),
            c => clean.push(c),
        }
    }
    clean
}

/// Empties the lines of a Markdown fence that encloses the whole text, so that others keep their
/// numbers.
pub(super) fn unfence(text: String) -> String {
    let fenced = text.trim().strip_prefix("```").and_then(|rest| rest.strip_suffix("\n```"));
    match fenced.and_then(|rest| rest.split_once('\n')) {
        Some((_, body)) => {
            let above = &text[..text.len() - text.trim_start().len()];
            format!("{above}\n{body}\n")
        }
        None => text,
    }
}
