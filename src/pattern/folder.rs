//! The files in a folder of tables: their names, their drafts, and the cap on their size.

use std::collections::BinaryHeap;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::system::files::{DRAFT, try_lock};

/// The format's version is in the name so that releases which share a folder keep their own files.
const ENDING: &str = ".v1.table";

pub(super) fn file_name(name: &str, fingerprint: u64) -> String {
    let plain = |letter: char| if letter.is_ascii_alphanumeric() { letter } else { '-' };
    let stem: String = name.chars().take(48).map(plain).collect();
    format!("{stem}-{fingerprint:016x}{ENDING}")
}

/// Each table's time of last use, size and path, the most recently used first.
pub(crate) fn saved_tables(folder: &Path) -> io::Result<Vec<(SystemTime, u64, PathBuf)>> {
    let mut tables = BinaryHeap::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name().into_string().unwrap_or_default();
        let digits = name.strip_suffix(ENDING).and_then(|stem| Some(stem.rsplit_once('-')?.1));
        if digits.is_some_and(|it| it.len() == 16 && u64::from_str_radix(it, 16).is_ok())
            && let Some(found) = entry.metadata().ok().filter(fs::Metadata::is_file)
        {
            tables.push((found.modified()?, found.len(), entry.path()));
        }
    }
    Ok(std::iter::from_fn(|| tables.pop()).collect())
}

/// Removes abandoned drafts, and the least recently used tables until `most_bytes` are left.
pub(crate) fn trim(folder: &Path, mut most_bytes: u64) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name().into_string().unwrap_or_default();
        if name.strip_prefix(DRAFT).is_some_and(|random| random.len() == 6)
            && entry.file_type()?.is_file()
            && File::open(entry.path()).and_then(|file| try_lock(&file)).unwrap_or(false)
        {
            fs::remove_file(entry.path())?;
        }
    }
    let mut tables = saved_tables(folder)?.into_iter().skip_while(|&(_, bytes, _)| {
        most_bytes.checked_sub(bytes).map(|left| most_bytes = left).is_some()
    });
    tables.try_for_each(|(.., path)| fs::remove_file(path))
}

/// Notes that a table has been used.
pub(super) fn touch(path: &Path) -> io::Result<()> {
    File::options().write(true).open(path)?.set_modified(SystemTime::now())
}
