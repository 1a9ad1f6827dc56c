//! Where a search keeps its layers, and which processes share it.

use std::path::PathBuf;

#[derive(Clone, Debug)]
pub(crate) struct WorkDir {
    pub(crate) path: PathBuf,
    /// The caller's name for the problem.
    pub(crate) instance: String,
}

#[derive(Clone, Debug)]
pub(crate) struct Hosts {
    pub(crate) addresses: Vec<String>,
    pub(crate) process: usize,
    #[cfg_attr(not(feature = "cluster"), expect(dead_code, reason = "only peers compare it"))]
    pub(crate) instance: String,
}

/// It is left out of debugging output.
#[derive(Clone)]
pub(crate) struct Secret(
    #[cfg_attr(not(feature = "cluster"), expect(dead_code, reason = "only peers prove it"))]
    pub(crate) std::sync::Arc<[u8]>,
);

impl std::fmt::Debug for Secret {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Secret")
    }
}

impl Hosts {
    /// This process's number, and how many there are.
    pub(crate) fn place(&self) -> (usize, usize) {
        (self.process, self.addresses.len())
    }

    /// What messages call a process.
    #[cfg(feature = "cluster")]
    pub(crate) fn name(&self, process: usize) -> String {
        match self.addresses.get(process) {
            Some(address) => format!("process {process} at {address}"),
            None => format!("process {process}"),
        }
    }
}
