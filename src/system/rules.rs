//! What ties saved state to the rules that made it.

use std::fs::File;
use std::hash::{BuildHasher, Hash, Hasher, RandomState};
use std::io::{self, Read};
use std::sync::OnceLock;

use twox_hash::XxHash64;

/// Identifies a problem's exact rules. Tables, work folders and the processes of a cluster are
/// shared only among searches that give the same one, beside the same name.
///
/// Give it to [`Search::rules`](crate::Search::rules), [`Pattern::rules`](crate::pattern::Pattern::rules)
/// or [`Stages::with_rules`](crate::pattern::Stages::with_rules).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RulesId {
    number: u64,
    is_of_this_build: bool,
}

impl RulesId {
    /// The running executable's code, and the value that holds the problem's parameters. A change
    /// to either makes other rules. Code in a shared library needs a [`version`](Self::version).
    #[must_use]
    pub fn of(parameters: &impl Hash) -> Self {
        let mut hasher = XxHash64::with_seed(0);
        parameters.hash(&mut hasher);
        Self { number: hasher.finish(), is_of_this_build: true }
    }

    /// Rules that last across builds. You raise the number whenever the code changes a move, a goal
    /// or a rank, and put every parameter in the name. Version 1 also resumes a work folder that
    /// was begun with no rules.
    #[must_use]
    pub const fn version(number: u32) -> Self {
        Self { number: number as u64, is_of_this_build: false }
    }

    /// A fingerprint that also depends on these rules.
    pub(crate) fn mix(self, fingerprint: u64) -> u64 {
        static BUILD: OnceLock<u64> = OnceLock::new();
        // A program that cannot read itself shares nothing with any other process.
        let build = || executable_digest().unwrap_or_else(|_| RandomState::new().hash_one(0));
        let build = if self.is_of_this_build { *BUILD.get_or_init(build) } else { 0 };
        XxHash64::oneshot(fingerprint, [self.number, build].map(u64::to_le_bytes).as_flattened())
    }
}

fn executable_digest() -> io::Result<u64> {
    // On Linux this is the running code, even once a build has replaced its file.
    let mut file =
        File::open("/proc/self/exe").or_else(|_| File::open(std::env::current_exe()?))?;
    let (mut hasher, mut buffer) = (XxHash64::with_seed(0), vec![0; 64 << 10]);
    while let count @ 1.. = file.read(&mut buffer)? {
        hasher.write(&buffer[..count]);
    }
    Ok(hasher.finish())
}
