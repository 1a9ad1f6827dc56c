//! From text as it was saved or pasted to text with plain line ends and spaces.

/// Makes line ends and spaces plain, and drops what is invisible. It works in place, since the text
/// may fill a good part of the memory.
pub(super) fn clean(text: String) -> String {
    // Without an early exit inside a chunk, the test is vectorised.
    let is_clean = |chunk: &[u8]| chunk.iter().fold(true, |all, &byte| all & is_plain(byte));
    if text.as_bytes().chunks(256).all(is_clean) {
        return text;
    }
    let mut bytes = text.into_bytes();
    let (mut read, mut written) = (0, 0);
    while let Some(&byte) = bytes.get(read) {
        if is_plain(byte) {
            bytes[written] = byte;
            (read, written) = (read + 1, written + 1);
            continue;
        }
        let length = (byte.leading_ones() as usize).max(1);
        let character = str::from_utf8(&bytes[read..read + length]).ok();
        let plain = match character.and_then(|text| text.chars().next()) {
            Some('\r') if bytes.get(read + 1) == Some(&b'\n') => None,
            Some('\u{FEFF}' | '\u{200B}' | '\u{200E}' | '\u{200F}' | '\u{2060}' | '\u{AD}') => None,
            Some('\r' | '\u{85}' | '\u{2028}' | '\u{2029}') => Some(b'\n'),
            Some(space) if space.is_whitespace() => Some(b' '),
            _ => {
                bytes.copy_within(read..read + length, written);
                written += length;
                None
            }
        };
        if let Some(plain) = plain {
            bytes[written] = plain;
            written += 1;
        }
        read += length;
    }
    bytes.truncate(written);
    String::from_utf8(bytes).expect("whole characters were kept, dropped or made ASCII")
}

#[inline]
fn is_plain(byte: u8) -> bool {
    byte.wrapping_sub(b' ') <= b'~' - b' ' || byte.wrapping_sub(b'\t') <= b'\n' - b'\t'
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
