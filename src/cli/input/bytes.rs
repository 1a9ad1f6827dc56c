//! A file's bytes: read within the limit, and decompressed.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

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

pub(super) fn read_stdin() -> io::Result<Vec<u8>> {
    // A second reader would find it empty, and take that for the user's meaning.
    static TAKEN: AtomicBool = AtomicBool::new(false);
    if TAKEN.swap(true, Ordering::Relaxed) {
        return Err(io::Error::other("only one file can be `-`"));
    }
    read_all(&mut io::stdin().lock(), 0)
}

pub(super) fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    let mut file = File::open(path)?;
    let length = file.metadata()?.len();
    read_all(&mut file, length)
}

/// The contents of gzip, and any other bytes as they are.
pub(super) fn decompress(bytes: Vec<u8>) -> io::Result<Vec<u8>> {
    if !bytes.starts_with(&[0x1F, 0x8B]) {
        return Ok(bytes);
    }
    read_all(&mut MultiGzDecoder::new(&bytes[..]), 0)
}

/// What the bytes are, if they are a known container and so no text.
pub(super) fn container(bytes: &[u8]) -> Option<&'static str> {
    let has = |at: usize, signature| bytes.get(at..).is_some_and(|it| it.starts_with(signature));
    CONTAINERS.iter().find(|&&(at, signature, _)| has(at, signature)).map(|&(.., name)| name)
}

fn read_all(reader: &mut dyn Read, expected: u64) -> io::Result<Vec<u8>> {
    let too_large = || io::Error::other("it is larger than the limit of 1 GiB");
    if expected > MAX_BYTES {
        return Err(too_large());
    }
    let mut bytes = Vec::with_capacity(expected as usize);
    let length = reader.take(MAX_BYTES + 1).read_to_end(&mut bytes)?;
    if length as u64 > MAX_BYTES { Err(too_large()) } else { Ok(bytes) }
}
