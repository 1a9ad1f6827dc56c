//! Memory figures on Linux. `sysinfo` reads only the root control group, and panics with no `/proc`.
//! WebAssembly has none of these files, so there every figure is unknown.

use std::fs;
use std::path::Path;

/// What the machine can still give, and what the process's own limits and its control groups allow.
pub(crate) fn free() -> [Option<u64>; 2] {
    free_under(Path::new("/"))
}

/// The memory that the process holds.
pub(crate) fn resident() -> Option<u64> {
    Some(field(Path::new("/proc/self/status"), "VmRSS:")? << 10)
}

fn free_under(root: &Path) -> [Option<u64>; 2] {
    let machine = field(&root.join("proc/meminfo"), "MemAvailable:").map(|kib| kib << 10);
    let memberships = fs::read_to_string(root.join("proc/self/cgroup")).unwrap_or_default();
    let groups = HIERARCHIES.iter().filter_map(|it| it.free(root, &memberships));
    [machine, groups.chain(within_ulimit_under(root)).min()]
}

/// What the process can still take under `ulimit -v` or `ulimit -d`, if either is set.
#[cfg(feature = "cli")]
pub(crate) fn within_ulimit() -> Option<u64> {
    within_ulimit_under(Path::new("/"))
}

fn within_ulimit_under(root: &Path) -> Option<u64> {
    let limits = fs::read_to_string(root.join("proc/self/limits")).ok()?;
    let own = RESOURCES.iter().filter_map(|(limit, used)| {
        let soft =
            limits.lines().find_map(|line| line.strip_prefix(limit)?.split_whitespace().next());
        let soft: u64 = soft?.parse().ok()?;
        let used = field(&root.join("proc/self/status"), used).unwrap_or(0) << 10;
        // Stacks and the allocator's reserves count here too, and may take as much as the search.
        Some(soft.saturating_sub(used) / 2)
    });
    own.min()
}

/// The limits of `ulimit -v` and `ulimit -d`, each with what counts against it.
const RESOURCES: [(&str, &str); 2] =
    [("Max address space", "VmSize:"), ("Max data size", "VmData:")];

/// One version of control groups, by the names that it uses.
struct Hierarchy {
    controller: &'static str,
    limit: &'static str,
    /// The page cache counts against a group too, but the system gives it up on demand.
    used: &'static str,
}

const HIERARCHIES: [Hierarchy; 3] = [
    Hierarchy { controller: "memory", limit: "memory.limit_in_bytes", used: "total_rss" },
    Hierarchy { controller: "", limit: "memory.max", used: "anon" },
    Hierarchy { controller: "", limit: "memory.high", used: "anon" },
];

impl Hierarchy {
    /// The least that is left in the process's own group or any above it.
    fn free(&self, root: &Path, memberships: &str) -> Option<u64> {
        let own = memberships.lines().find_map(|line| {
            let (controllers, path) = line.split_once(':')?.1.split_once(':')?;
            controllers.split(',').any(|name| name == self.controller).then_some(path)
        });
        let mount = root.join("sys/fs/cgroup").join(self.controller);
        let left = |group: &Path| {
            let group = mount.join(group);
            let limit: u64 =
                fs::read_to_string(group.join(self.limit)).ok()?.trim().parse().ok()?;
            Some(limit.saturating_sub(field(&group.join("memory.stat"), self.used).unwrap_or(0)))
        };
        Path::new(own.unwrap_or("").trim_start_matches('/')).ancestors().filter_map(left).min()
    }
}

/// The number that follows `name` at the start of a line.
fn field(file: &Path, name: &str) -> Option<u64> {
    String::from_utf8_lossy(&fs::read(file).ok()?).lines().find_map(|line| {
        let mut words = line.split_whitespace();
        (words.next()? == name).then(|| words.next()?.parse().ok())?
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn free_with(files: &[(&str, &str)]) -> [Option<u64>; 2] {
        let root = tempfile::tempdir().unwrap();
        for (name, text) in files {
            let path = root.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        free_under(root.path())
    }

    #[test]
    fn the_tightest_group_above_the_process_decides() {
        let second_version = free_with(&[
            ("proc/meminfo", "MemTotal: 9 kB\nMemAvailable:   4 kB\n"),
            ("proc/self/cgroup", "0::/a/b:c/d\n"),
            ("sys/fs/cgroup/memory.max", "3000\n"),
            ("sys/fs/cgroup/a/memory.max", "1000\n"),
            ("sys/fs/cgroup/a/memory.stat", "anon_thp 1\nanon 600\nfile 400\n"),
            ("sys/fs/cgroup/a/b:c/memory.max", "500\n"),
            ("sys/fs/cgroup/a/b:c/d/memory.max", "max\n"),
            ("sys/fs/cgroup/other/memory.max", "1\n"),
        ]);
        assert_eq!(second_version, [Some(4096), Some(400)]);
        let first_version = free_with(&[
            ("proc/self/cgroup", "5:cpu:/other\n4:blkio,memory:/a/b\n0::/\n"),
            ("sys/fs/cgroup/memory/a/memory.limit_in_bytes", "700\n"),
            ("sys/fs/cgroup/memory/a/memory.stat", "rss 1\ntotal_rss 200\n"),
            ("sys/fs/cgroup/memory/other/memory.limit_in_bytes", "1\n"),
        ]);
        assert_eq!(first_version, [None, Some(500)]);
    }

    #[test]
    fn a_throttle_and_a_limit_on_address_space_count() {
        let group = [("sys/fs/cgroup/memory.max", "900"), ("sys/fs/cgroup/memory.high", "700")];
        assert_eq!(free_with(&group), [None, Some(700)]);
        let limits =
            "Max data size  unlimited  unlimited  bytes\nMax address space  9000  unlimited  bytes";
        let process = [("proc/self/limits", limits), ("proc/self/status", "VmSize:  1 kB")];
        assert_eq!(free_with(&process), [None, Some((9000 - 1024) / 2)]);
    }

    #[test]
    fn what_cannot_be_read_is_unknown() {
        assert_eq!(free_with(&[]), [None, None]);
        assert_eq!(free_with(&[("sys/fs/cgroup/memory.max", "80")]), [None, Some(80)]);
    }
}
