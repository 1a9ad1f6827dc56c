//! Temporary files, listed so that a process that must end at once can remove them.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use tempfile::NamedTempFile;

static UNFINISHED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn unfinished() -> MutexGuard<'static, Vec<PathBuf>> {
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Removes every temporary file. No other is made while the result is held.
#[cfg(feature = "cli")]
pub(crate) fn remove_all() -> impl Sized {
    let unfinished = unfinished();
    unfinished.iter().for_each(|path| drop(fs::remove_file(path)));
    unfinished
}

/// A file that will replace a target in the same folder, and is removed on drop unless it has.
pub(crate) struct Temporary {
    file: NamedTempFile,
    target: PathBuf,
}

impl Temporary {
    pub(crate) fn beside(target: &Path) -> io::Result<Self> {
        let (target, mut builder) = (std::path::absolute(target)?, tempfile::Builder::new());
        // As for any new file, the umask decides; a temporary one would be private.
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
        let temporary = {
            let mut unfinished = unfinished();
            let file = builder.prefix(".draft-").tempfile_in(target.parent().unwrap_or(&target))?;
            unfinished.push(file.path().to_owned());
            Self { file, target }
        };
        if let Ok(found) = fs::metadata(&temporary.target) {
            temporary.file().set_permissions(found.permissions())?;
        }
        Ok(temporary)
    }

    pub(crate) fn file(&self) -> &File {
        self.file.as_file()
    }

    pub(crate) fn replace_target(self) -> io::Result<()> {
        fs::rename(self.file.path(), &self.target)
    }
}

impl Drop for Temporary {
    fn drop(&mut self) {
        let mut unfinished = unfinished();
        let _ = fs::remove_file(self.file.path());
        unfinished.retain(|path| path != self.file.path());
    }
}
