//! Memory figures on every system but Linux.

use sysinfo::{MemoryRefreshKind, ProcessRefreshKind, ProcessesToUpdate, System};

/// What the machine can still give, and what a container still allows, which is unknown.
pub(crate) fn free() -> [Option<u64>; 2] {
    let mut system = System::new();
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    [Some(system.available_memory()).filter(|&bytes| bytes > 0), None]
}

/// What `ulimit -v` still allows, which is unknown.
#[cfg(feature = "cli")]
pub(crate) fn within_ulimit() -> Option<u64> {
    None
}

/// The memory that the process holds.
pub(crate) fn resident() -> Option<u64> {
    let pid = sysinfo::get_current_pid().ok()?;
    let (mut system, memory) = (System::new(), ProcessRefreshKind::nothing().with_memory());
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, memory);
    system.process(pid).map(sysinfo::Process::memory)
}
