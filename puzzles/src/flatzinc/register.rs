//! Telling `MiniZinc` about this solver.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use serde_json::json;

/// The library's files, each after a line with its name.
const LIBRARY: &str = include_str!("library.mzn");
const NAME_MARK: &str = "%%% ";

/// Writes the configuration and the library, and returns the former's path.
pub(super) fn register(folder: Option<PathBuf>) -> io::Result<PathBuf> {
    let folder = folder
        .or_else(user_folder)
        .ok_or_else(|| io::Error::other("there is no home folder; name a folder"))?;
    let folder = std::path::absolute(folder)?;
    let library = folder.join("statewalk-library");
    let blame =
        |path: &Path, error| io::Error::other(format!("cannot write {}: {error}", path.display()));
    let write = |path: PathBuf, text: &str| {
        fs::write(&path, text).map_err(|it| blame(&path, it)).map(|()| path)
    };
    fs::create_dir_all(&library).map_err(|error| blame(&library, error))?;
    for (name, text) in LIBRARY.split(NAME_MARK).skip(1).filter_map(|file| file.split_once('\n')) {
        write(library.join(name.trim()), text)?;
    }
    let configuration = json!({
        "id": "org.statewalk.statewalk",
        "name": "statewalk",
        "description": "A learning solver for integers and booleans",
        "version": env!("CARGO_PKG_VERSION"),
        "executable": [env::current_exe()?.to_string_lossy(), "flatzinc"],
        "mznlib": library.to_string_lossy(),
        "tags": ["cp", "lcg", "int"],
        "stdFlags": ["-a", "-i", "-n", "-f", "-p", "-r", "-s", "-t"],
        "supportsFzn": true,
        "needsSolns2Out": true,
    });
    write(folder.join("statewalk.msc"), &format!("{configuration:#}\n"))
}

/// Where `MiniZinc` looks for the user's own solvers.
fn user_folder() -> Option<PathBuf> {
    let (base, own) = if cfg!(windows) { ("APPDATA", "MiniZinc") } else { ("HOME", ".minizinc") };
    Some(Path::new(&env::var_os(base).filter(|it| !it.is_empty())?).join(own).join("solvers"))
}
