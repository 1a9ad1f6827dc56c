//! From a file to clean text: read within the limit, decompressed, decoded, and with plain line ends
//! and spaces.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};
use flate2::bufread::MultiGzDecoder;

pub(super) const MAX_BYTES: u64 = 1 << 30;

/// Containers that are not opened: where each has its signature, the signature, and its name.
const CONTAINERS: [(usize, &[u8], &str); 7] = [
    (0, b"PK\x03\x04", "a zip archive or a workbook"),
    (0, b"\xD0\xCF\x11\xE0", "an Office document"),
    (4, b"1AY&SY", "compressed with bzip2"),
    (0, b"\xFD7zXZ\0", "compressed with xz"),
    (0, b"\x28\xB5\x2F\xFD", "compressed with zstd"),
    (0, b"7z\xBC\xAF\x27\x1C", "a 7z archive"),
    (257, b"ustar", "a tar archive"),
];

/// Reads up to one byte more than `most`. A lack of memory is an error, and no abort.
fn read_up_to(reader: &mut dyn Read, expected: u64, most: u64) -> io::Result<Vec<u8>> {
    let too_large = || io::Error::other("it is larger than the limit of 1 GiB");
    if expected > MAX_BYTES {
        return Err(too_large());
    }
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(expected as usize)?;
    reader.take(most + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_BYTES { Err(too_large()) } else { Ok(bytes) }
}

/// The bytes of a file, or of standard input for `-`.
pub(super) fn read(path: &Path) -> io::Result<Vec<u8>> {
    if path == Path::new("-") {
        return read_up_to(&mut io::stdin().lock(), 0, MAX_BYTES);
    }
    let mut file = File::open(path)?;
    let length = file.metadata()?.len();
    read_up_to(&mut file, length, MAX_BYTES)
}

/// The contents of gzip, and any other bytes as they are.
pub(super) fn decompress(bytes: Vec<u8>) -> io::Result<Vec<u8>> {
    /// Larger contents are first only measured, so that those past the limit take no memory.
    const KEPT_UNMEASURED: u64 = 64 << 20;
    if !bytes.starts_with(&[0x1F, 0x8B]) {
        return Ok(bytes);
    }
    let mut decoder = MultiGzDecoder::new(&bytes[..]);
    let start = read_up_to(&mut decoder, 0, KEPT_UNMEASURED)?;
    let rest = io::copy(&mut decoder.take(MAX_BYTES), &mut io::sink())?;
    if rest == 0 {
        return Ok(start);
    }
    let length = start.len() as u64 + rest;
    drop(start);
    read_up_to(&mut MultiGzDecoder::new(&bytes[..]), length, MAX_BYTES)
}

/// What the bytes are, if they are a known container and so no text.
pub(super) fn container(bytes: &[u8]) -> Option<&'static str> {
    let has = |at: usize, signature| bytes.get(at..).is_some_and(|it| it.starts_with(signature));
    CONTAINERS.iter().find(|&&(at, signature, _)| has(at, signature)).map(|&(.., name)| name)
}

/// The encoding that needs no guess: that of a byte-order mark, UTF-8, or what XML declares. One that
/// the user has chosen yields only to the mark and to JSON, which is UTF-8 by its specification, so
/// that a saved solution opens beside any file.
pub(super) fn evident_encoding(bytes: &[u8], is_chosen: bool) -> Option<&'static Encoding> {
    let of_xml = || {
        let declaration = bytes.strip_prefix(b"<?xml")?.split(|&byte| byte == b'>').next()?;
        let (_, rest) = str::from_utf8(declaration).ok()?.split_once("encoding")?;
        // A declaration that can be read as ASCII is not in UTF-16, whatever it says.
        Some(Encoding::for_label(rest.split(['"', '\'']).nth(1)?.as_bytes())?.output_encoding())
    };
    let is_utf8 = (!is_chosen || bytes.starts_with(b"{") && !bytes.contains(&0))
        && Encoding::utf8_valid_up_to(bytes) == bytes.len();
    (Encoding::for_bom(bytes).map(|(encoding, _)| encoding))
        .or(is_utf8.then_some(UTF_8))
        .or_else(|| of_xml().filter(|_| !is_chosen))
}

pub(super) fn guess_encoding(bytes: &[u8]) -> &'static Encoding {
    /// The detector is shown this many bytes after the first that is not ASCII.
    const SAMPLE: usize = 1 << 20;
    let end = bytes.len().min(Encoding::ascii_valid_up_to(bytes) + SAMPLE);
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes[..end], end == bytes.len());
    detector.guess(None, Utf8Detection::Deny)
}

/// The text, with U+FFFD for what is malformed, and whether anything is.
pub(super) fn decode(bytes: Vec<u8>, encoding: &'static Encoding) -> (String, bool) {
    match encoding.decode_without_bom_handling(&bytes) {
        (Cow::Owned(text), is_malformed) => (text, is_malformed),
        // A large file that needs no change is not copied.
        _ => (String::from_utf8(bytes).expect("it was borrowed as text"), false),
    }
}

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
    let Some((_, body)) = fenced.and_then(|rest| rest.split_once('\n')) else { return text };
    let above = &text[..text.len() - text.trim_start().len()];
    format!("{above}\n{body}\n")
}
