//! Files that are written whole or not at all.

use std::fmt::Display;
use std::fs::{self, File, OpenOptions};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::exit::Failure;

/// Finds out now, and not after a long search, whether a file can be written. It changes nothing.
pub(super) fn check(path: &Path) -> Result<(), Failure> {
    Draft::open(path).map(drop).map_err(|error| failure(path, &error))
}

pub(super) fn write(path: &Path, contents: &dyn Display) -> Result<(), Failure> {
    let fill = |file: &File| {
        let mut file = BufWriter::new(file);
        write!(file, "{contents}").and_then(|()| file.flush())
    };
    let written = Draft::open(path).and_then(|draft| match draft {
        Draft::Stream => fill(&OpenOptions::new().append(true).open(path)?),
        Draft::Beside { file, target } => {
            fill(file.as_file())?;
            file.as_file().sync_all()?;
            file.persist(target).map(drop).map_err(|error| error.error)
        }
    });
    written.map_err(|error| failure(path, &error))
}

fn failure(path: &Path, error: &io::Error) -> Failure {
    // The cause may go on to name the temporary file, which means nothing to the user.
    let cause = error.to_string();
    let cause = cause.split(" at path ").next().unwrap_or_default();
    Failure::new(format!("cannot write {}: {cause}", path.display()))
}

enum Draft {
    /// A pipe or a device, which must be written to and never replaced.
    Stream,
    /// A temporary file in the target's folder, to be renamed over it.
    Beside { file: NamedTempFile, target: PathBuf },
}

impl Draft {
    fn open(path: &Path) -> io::Result<Self> {
        if path == Path::new("-") {
            return Err(io::Error::other("standard output holds the report, so name a file"));
        }
        let existing = match fs::metadata(path) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
            found => found.ok(),
        };
        let names_folder = path.to_string_lossy().ends_with(std::path::is_separator);
        // These may lead to a file that the shell has open, which a rename would cut off.
        let is_descriptor =
            ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"].iter().any(|p| path.starts_with(p));
        let target = match &existing {
            Some(found) if is_descriptor && !found.is_dir() => return Ok(Self::Stream),
            Some(found) if found.is_file() => {
                // A rename would replace even a read-only file, and a link and not its target.
                OpenOptions::new().append(true).open(path)?;
                fs::canonicalize(path)?
            }
            Some(found) if !found.is_dir() => return Ok(Self::Stream),
            None if !names_folder => std::path::absolute(path)?,
            _ => return Err(io::Error::other("it is a folder")),
        };

        let mut builder = tempfile::Builder::new();
        // As for any new file, the umask decides; a temporary one would be private.
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
        let file = builder.prefix(".draft-").tempfile_in(target.parent().unwrap_or(&target))?;
        if let Some(found) = existing {
            file.as_file().set_permissions(found.permissions())?;
        }
        Ok(Self::Beside { file, target })
    }
}
