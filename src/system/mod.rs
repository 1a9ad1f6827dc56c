//! What the library asks of the operating system: memory figures, stacks, and which build is running.

#[cfg(target_os = "linux")]
#[path = "linux.rs"]
pub(crate) mod memory;
#[cfg(not(target_os = "linux"))]
#[path = "portable.rs"]
pub(crate) mod memory;
pub(crate) mod overrun;
mod rules;

pub use rules::RulesId;

/// The stack of each thread that calls a problem: as much as a main thread commonly has, so that
/// what works on one thread works on many. As for any Rust thread, `RUST_MIN_STACK` can raise it.
pub(crate) fn stack_bytes() -> usize {
    let chosen = std::env::var("RUST_MIN_STACK").ok().and_then(|bytes| bytes.parse().ok());
    chosen.unwrap_or(0).max(8 << 20)
}
