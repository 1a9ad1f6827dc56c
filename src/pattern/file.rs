//! A table on disk.
//!
//! | Bytes | Hold, with numbers little-endian |
//! |---|---|
//! | 0..16 | `statewalk table\n` |
//! | 16..24 | the format's version, 1 |
//! | 24..32 | the fingerprint of the pattern |
//! | 32..40 | the number of entries |
//! | then | a byte for each entry, its distance |
//! | the last 8 | the XXH64, with seed 0, of all that comes before |

use std::fs::File;
use std::hash::Hasher;
use std::io::{self, Read, Write};
use std::path::Path;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use twox_hash::XxHash64;

use crate::system::temporary::Temporary;

const MAGIC: &[u8; 16] = b"statewalk table\n";
pub(super) const VERSION: u64 = 1;
const HEADER_BYTES: usize = 40;
const CHUNK_BYTES: usize = 64 << 10;

/// Asked between chunks. An error ends the reading or writing.
pub(super) type Check<'a> = &'a dyn Fn() -> io::Result<()>;

fn header(fingerprint: u64, entries: u64) -> Vec<u8> {
    let numbers = [VERSION, fingerprint, entries].map(u64::to_le_bytes);
    [MAGIC, numbers.as_flattened()].concat()
}

fn invalid(what: &str) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, what)
}

/// Writes inverted distances. The file appears whole or not at all, so processes may race for it.
pub(super) fn write(
    path: &Path,
    fingerprint: u64,
    cells: &[AtomicU8],
    check: Check<'_>,
) -> io::Result<()> {
    let temporary = Temporary::beside(path)?;
    let mut file = temporary.file();
    let (mut hasher, mut bytes) = (XxHash64::with_seed(0), header(fingerprint, cells.len() as u64));
    let mut chunks = cells.chunks(CHUNK_BYTES);
    while !bytes.is_empty() {
        check()?;
        hasher.write(&bytes);
        file.write_all(&bytes)?;
        bytes.clear();
        bytes.extend(chunks.next().unwrap_or(&[]).iter().map(|cell| !cell.load(Relaxed)));
    }
    file.write_all(&hasher.finish().to_le_bytes())?;
    temporary.replace_target()
}

/// A file whose header and length are those of the wanted table.
pub(super) struct Reader {
    file: File,
    hasher: XxHash64,
}

impl Reader {
    pub(super) fn open(path: &Path, fingerprint: u64, entries: u64) -> io::Result<Self> {
        // Opening a named pipe would wait for a writer.
        let metadata = path.metadata()?;
        if !metadata.is_file() || metadata.len() < HEADER_BYTES as u64 {
            return Err(invalid("the file is not a pattern database"));
        }
        let (mut file, mut found) = (File::open(path)?, [0; HEADER_BYTES]);
        file.read_exact(&mut found)?;
        let wanted = header(fingerprint, entries);
        let fault = match found.iter().zip(&wanted).position(|(a, b)| a != b) {
            Some(..16) => "the file is not a pattern database",
            Some(..24) => "the pattern database is of another format version",
            Some(_) => "the pattern database is of another problem",
            None if metadata.len() - HEADER_BYTES as u64 != entries.saturating_add(8) => {
                "the pattern database is damaged: its length is wrong"
            }
            None => {
                let mut hasher = XxHash64::with_seed(0);
                hasher.write(&found);
                return Ok(Self { file, hasher });
            }
        };
        Err(invalid(fault))
    }

    /// Fills `cells`, one for each entry, with inverted distances.
    pub(super) fn read(mut self, cells: &mut [AtomicU8], check: Check<'_>) -> io::Result<()> {
        let mut buffer = vec![0; CHUNK_BYTES];
        for chunk in cells.chunks_mut(CHUNK_BYTES) {
            check()?;
            let bytes = &mut buffer[..chunk.len()];
            self.file.read_exact(bytes)?;
            self.hasher.write(bytes);
            for (cell, &byte) in chunk.iter_mut().zip(&*bytes) {
                *cell.get_mut() = !byte;
            }
        }
        let mut checksum = [0; 8];
        self.file.read_exact(&mut checksum)?;
        if checksum != self.hasher.finish().to_le_bytes() {
            return Err(invalid("the pattern database is damaged: its checksum is wrong"));
        }
        Ok(())
    }
}
