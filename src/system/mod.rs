//! What the library asks of the operating system: the clock, memory figures, stacks, files, and
//! which build is running.

pub(crate) mod files;
#[cfg(any(target_os = "linux", target_family = "wasm"))]
#[path = "linux.rs"]
pub(crate) mod memory;
#[cfg(not(any(target_os = "linux", target_family = "wasm")))]
#[path = "portable.rs"]
pub(crate) mod memory;
pub(crate) mod overrun;
mod rules;

#[cfg(not(all(target_family = "wasm", target_os = "unknown")))]
pub(crate) use std::time::Instant;

pub use rules::RulesId;
#[cfg(all(target_family = "wasm", target_os = "unknown"))]
pub(crate) use web_time::Instant;

/// The stack of each thread that calls a problem: as much as a main thread commonly has, so that
/// what works on one thread works on many. As for any Rust thread, `RUST_MIN_STACK` can raise it.
pub(crate) fn stack_bytes() -> usize {
    let chosen = std::env::var("RUST_MIN_STACK").ok().and_then(|bytes| bytes.parse().ok());
    chosen.unwrap_or(0).max(8 << 20)
}
