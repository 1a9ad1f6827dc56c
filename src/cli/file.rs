//! Files that are written whole or not at all.

use std::fs::{self, File, OpenOptions};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::exit::{self, Ending, Failure};
use super::options::{OUTPUTS, Options};
use crate::run::lock;

/// Finds out now, and not after a long search, whether the outputs can be written without the loss
/// of one another, of these inputs or of a file that has been read. It changes nothing.
pub(super) fn check(
    options: &Options<'_>,
    inputs: &mut dyn Iterator<Item = PathBuf>,
) -> Ending<()> {
    let mut targets = Vec::new();
    for path in OUTPUTS.iter().filter_map(|name| options.path(name)) {
        let destination = Destination::of(&path).map_err(|error| failure(&path, &error))?;
        let Destination::File(target) = destination else { continue };
        if targets.iter().any(|(_, other)| *other == target) {
            return Err(format!("two outputs cannot share {}", path.display()).into());
        }
        draft_of(&target).map_err(|error| failure(&path, &error))?;
        targets.push((path, target));
    }
    targets.retain(|(_, target)| target.exists());
    for input in inputs.take_while(|_| !targets.is_empty()) {
        let is_read = |target: &PathBuf| match input.to_str() {
            Some("-") => is_open_as(&io::stdin(), target),
            _ => input.canonicalize().is_ok_and(|input| input == *target),
        };
        if let Some((path, _)) = targets.iter().find(|(_, target)| is_read(target)) {
            return Err(failure(path, &io::Error::other("the instance is read from it")));
        }
    }
    Ok(())
}

/// An empty file beside the target, with the permissions that the target has or would get.
fn draft_of(target: &Path) -> io::Result<NamedTempFile> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    let draft = builder.prefix(".draft-").tempfile_in(target.parent().unwrap_or(target))?;
    if let Ok(found) = fs::metadata(target) {
        draft.as_file().set_permissions(found.permissions())?;
    }
    Ok(draft)
}

/// Whether a standard stream is connected to this file.
#[cfg(unix)]
fn is_open_as(stream: &impl std::os::fd::AsFd, path: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;

    let open = stream.as_fd().try_clone_to_owned().and_then(|open| File::from(open).metadata());
    let identity = |found: io::Result<fs::Metadata>| found.ok().map(|it| (it.dev(), it.ino()));
    identity(open).is_some_and(|open| Some(open) == identity(fs::metadata(path)))
}

#[cfg(not(unix))]
fn is_open_as<T>(_: &T, _: &Path) -> bool {
    false
}

pub(super) fn write(path: &Path, text: &dyn Fn(&mut dyn Write) -> io::Result<()>) -> Ending<()> {
    let fill = |file: &mut dyn Write| {
        let mut file = BufWriter::new(file);
        text(&mut file).and_then(|()| file.flush())
    };
    let written = Destination::of(path).and_then(|destination| match destination {
        // A reader who leaves early, as `head` does, is no failure.
        Destination::Stdout => {
            exit::set_fallback(Vec::new());
            fill(&mut io::stdout()).or_else(|error| {
                if error.kind() == ErrorKind::BrokenPipe { Ok(()) } else { Err(error) }
            })
        }
        Destination::Stream => fill(&mut OpenOptions::new().append(true).open(path)?),
        Destination::File(target) => {
            let mut unfinished = lock(&exit::DRAFT);
            let (mut open, draft) = draft_of(&target)?.into_parts();
            *unfinished = Some(draft);
            drop(unfinished);
            let synced = fill(&mut open).and_then(|()| open.sync_all());
            let draft = lock(&exit::DRAFT).take().ok_or(ErrorKind::Interrupted)?;
            synced?;
            // A file that is a mount point cannot be replaced, only written to.
            let mounted = [ErrorKind::ResourceBusy, ErrorKind::CrossesDevices];
            match draft.persist(&target).map_err(io::Error::from) {
                Err(error) if mounted.contains(&error.kind()) => fill(&mut File::create(target)?),
                renamed => renamed,
            }
        }
    });
    written.map_err(|error| failure(path, &error))
}

fn failure(path: &Path, error: &io::Error) -> Failure {
    // The cause may go on to name the temporary file, which means nothing to the user.
    let cause = error.to_string();
    let cause = cause.split(" at path ").next().unwrap_or_default();
    format!("cannot write {}: {cause}", path.display()).into()
}

enum Destination {
    /// What standard output is connected to. Opened anew, it would overlap the report.
    Stdout,
    /// A pipe or a device, which must be written to and never replaced.
    Stream,
    /// A file to be replaced or made, by a path with no link and no `..` in it.
    File(PathBuf),
}

impl Destination {
    fn of(path: &Path) -> io::Result<Self> {
        if path == Path::new("-") {
            return Err(io::Error::other("standard output holds the report, so name a file"));
        }
        let existing = match fs::metadata(path) {
            Err(error) if error.kind() != ErrorKind::NotFound => return Err(error),
            found => found.ok(),
        };
        let names_folder = path.to_string_lossy().ends_with(std::path::is_separator);
        // These may lead to a file that the shell has open, which a rename would cut off.
        let descriptors = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"];
        let is_descriptor = descriptors.iter().any(|prefix| path.starts_with(prefix));
        match existing {
            Some(found) if found.is_dir() => Err(io::Error::other("it is a folder")),
            Some(_) if is_open_as(&io::stdout(), path) => Ok(Self::Stdout),
            Some(found) if is_descriptor || !found.is_file() => Ok(Self::Stream),
            Some(_) => {
                // A rename would replace even a read-only file.
                OpenOptions::new().append(true).open(path)?;
                fs::canonicalize(path).map(Self::File)
            }
            None if names_folder => Err(io::Error::other("it is a folder")),
            None => new_file(path).map(Self::File),
        }
    }
}

/// Where a file that does not exist would be made, which for a dangling link is where it points.
fn new_file(path: &Path) -> io::Result<PathBuf> {
    let follow = |link: &PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
    // The system has found that the links end, but they may have changed since.
    let end = std::iter::successors(Some(std::path::absolute(path)?), follow).take(64).last();
    let parts = end.as_ref().and_then(|end| end.parent().zip(end.file_name()));
    let (folder, name) = parts.ok_or(ErrorKind::NotFound)?;
    Ok(folder.canonicalize()?.join(name))
}
