//! From a file's bytes to text.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{DecoderResult, Encoding, UTF_8, UTF_16BE, UTF_16LE};

/// The detector is shown this many bytes, from the line of the first that is not ASCII.
const SAMPLE_BYTES: usize = 1 << 20;

/// With no more bytes than this outside ASCII, the detector often errs.
const FEW_BYTES: usize = 32;

pub(super) struct Decoded {
    /// All of the text, or the part before the fault.
    pub(super) text: String,
    pub(super) fault: Option<String>,
    pub(super) guess: Option<&'static Encoding>,
}

/// Decodes in the encoding that the bytes are marked with, or else in the one that the user chose,
/// or else in UTF-8 if they are that, or else in the one that they declare or a detector guesses.
pub(super) fn text(bytes: Vec<u8>, chosen: Option<&'static Encoding>) -> Decoded {
    // JSON is UTF-8 by its specification, so a saved solution opens beside a file in any encoding.
    let is_json = || bytes.starts_with(b"{") && !bytes.contains(&0) && is_utf8(&bytes);
    let known = (Encoding::for_bom(&bytes).map(|(encoding, _)| encoding))
        .or_else(|| chosen.filter(|_| !is_json()))
        .or_else(|| unmarked_utf16(&bytes))
        .or_else(|| is_utf8(&bytes).then_some(UTF_8))
        .or_else(|| xml_declaration(&bytes));
    let encoding = known.unwrap_or_else(|| guess(&bytes));
    let (mut text, is_whole) = convert(bytes, encoding);
    let mut fault = (!is_whole).then(|| {
        format!("this is not {} text; give --encoding, or save the file as UTF-8", encoding.name())
    });
    // Old Windows tools end a file with Ctrl-Z.
    text.truncate(text.trim_end_matches('\u{1A}').len());
    if let Some(zero) = text.find('\0') {
        text.truncate(zero);
        fault = Some("a zero byte, so this is not a text file; save it as plain text".into());
    }
    Decoded { text, fault, guess: known.is_none().then_some(encoding) }
}

fn is_utf8(bytes: &[u8]) -> bool {
    Encoding::utf8_valid_up_to(bytes) == bytes.len()
}

/// UTF-16 has zero bytes beside its first two characters. The detector never guesses it.
fn unmarked_utf16(bytes: &[u8]) -> Option<&'static Encoding> {
    match bytes {
        [1..=0xFF, 0, 1..=0xFF, 0, ..] => Some(UTF_16LE),
        [0, 1..=0xFF, 0, 1..=0xFF, ..] => Some(UTF_16BE),
        _ => None,
    }
}

/// The encoding in `<?xml version="1.0" encoding="ISO-8859-2"?>`.
fn xml_declaration(bytes: &[u8]) -> Option<&'static Encoding> {
    let declaration = bytes.strip_prefix(b"<?xml")?.split(|&byte| byte == b'>').next()?;
    let (_, rest) = str::from_utf8(declaration).ok()?.split_once("encoding")?;
    Encoding::for_label_no_replacement(rest.split(['"', '\'']).nth(1)?.as_bytes())
}

fn guess(bytes: &[u8]) -> &'static Encoding {
    let ascii = &bytes[..Encoding::ascii_valid_up_to(bytes)];
    let rest = &bytes[ascii.iter().rposition(|&byte| byte == b'\n').unwrap_or(0)..];
    let end = rest.len().min(ascii.len() + rest.len() - bytes.len() + SAMPLE_BYTES);
    let (sample, mut detector) = (&rest[..end], EncodingDetector::new(Iso2022JpDetection::Deny));
    detector.feed(sample, end == rest.len());
    // A few names do not tell Latin alphabets apart: the detector takes `Tromsø` for Lithuanian.
    // There it is given a Western domain as a hint, unless that turns letters into symbols.
    let [western, general] =
        [Some(&b"no"[..]), None].map(|it| detector.guess(it, Utf8Detection::Deny));
    let letters = |it: &'static Encoding| it.decode(sample).0.matches(char::is_alphabetic).count();
    let is_short = sample.iter().filter(|byte| !byte.is_ascii()).nth(FEW_BYTES).is_none();
    if is_short && letters(western) >= letters(general) { western } else { general }
}

/// The text up to the first malformed byte, and whether that is all of it.
fn convert(bytes: Vec<u8>, encoding: &'static Encoding) -> (String, bool) {
    // A large file in UTF-8 is not copied.
    let bytes = if encoding == UTF_8 {
        match String::from_utf8(bytes) {
            Ok(text) => return (text, true),
            Err(error) => error.into_bytes(),
        }
    } else {
        bytes
    };
    let mut decoder = encoding.new_decoder_without_bom_handling();
    let room = decoder.max_utf8_buffer_length_without_replacement(bytes.len());
    let mut text = String::with_capacity(room.unwrap_or(0));
    let (result, _) = decoder.decode_to_string_without_replacement(&bytes, &mut text, true);
    text.shrink_to_fit();
    (text, result == DecoderResult::InputEmpty)
}
