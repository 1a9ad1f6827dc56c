//! Locking a file, and replacing one whole. Without the feature `files`, both fail.

use std::fs::File;
use std::io;
use std::path::Path;

pub(crate) const ARE_AVAILABLE: bool = cfg!(all(feature = "files", not(target_family = "wasm")));
pub(crate) const UNAVAILABLE: &str = "this needs the feature `files`, and a file system";

/// How the name of a file begins while it is being written.
pub(crate) const DRAFT: &str = ".draft-";

type Write<'a> = &'a mut dyn FnMut(&mut File) -> io::Result<()>;

/// Locks a file until it is closed, and says whether that could be done without waiting.
#[cfg(all(feature = "files", not(target_family = "wasm")))]
pub(crate) fn try_lock(file: &File) -> io::Result<bool> {
    match fs4::FileExt::try_lock(file) {
        Ok(()) => Ok(true),
        Err(fs4::TryLockError::WouldBlock) => Ok(false),
        Err(fs4::TryLockError::Error(error)) => Err(error),
    }
}

/// Writes a draft beside the target and renames it, so that the target appears whole or not at all.
/// The draft's lock shows that its writer is alive.
#[cfg(all(feature = "files", not(target_family = "wasm")))]
pub(crate) fn replace(target: &Path, write: Write<'_>) -> io::Result<()> {
    let (target, mut builder) = (std::path::absolute(target)?, tempfile::Builder::new());
    // As for any new file, the umask decides; a temporary one would be private.
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    let mut draft = builder.prefix(DRAFT).tempfile_in(target.parent().unwrap_or(&target))?;
    // Where there are no locks, no draft is ever taken for abandoned.
    drop(try_lock(draft.as_file()));
    write(draft.as_file_mut())?;
    Ok(draft.persist(target).map(drop)?)
}

#[cfg(not(all(feature = "files", not(target_family = "wasm"))))]
pub(crate) fn try_lock(_: &File) -> io::Result<bool> {
    Err(io::Error::new(io::ErrorKind::Unsupported, UNAVAILABLE))
}

#[cfg(not(all(feature = "files", not(target_family = "wasm"))))]
pub(crate) fn replace(_: &Path, _: Write<'_>) -> io::Result<()> {
    Err(io::Error::new(io::ErrorKind::Unsupported, UNAVAILABLE))
}
