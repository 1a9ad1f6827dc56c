//! A hash of the files that a puzzle reads. It may read them on any thread, so the hash is kept for
//! the process.

use std::sync::Mutex;

use twox_hash::XxHash64;

use crate::run::lock;

static DIGEST: Mutex<Option<u64>> = Mutex::new(None);

/// Takes in every file that is decoded until this is dropped, in any order.
pub(in crate::cli) struct ReadDigest(&'static Mutex<Option<u64>>);

impl ReadDigest {
    pub(in crate::cli) fn begin() -> Self {
        *lock(&DIGEST) = Some(0);
        Self(&DIGEST)
    }

    pub(in crate::cli) fn value(&self) -> u64 {
        lock(self.0).unwrap_or(0)
    }
}

impl Drop for ReadDigest {
    fn drop(&mut self) {
        *lock(self.0) = None;
    }
}

pub(super) fn note(name: &str, text: &str) {
    if let Some(digest) = &mut *lock(&DIGEST) {
        let seed = XxHash64::oneshot(0, name.as_bytes());
        *digest = digest.wrapping_add(XxHash64::oneshot(seed, text.as_bytes()));
    }
}
