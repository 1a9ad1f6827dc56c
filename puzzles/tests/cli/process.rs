//! The command as a process: pipes, signals and memory.

use std::io::{BufRead, BufReader, Read};
use std::process::{Child, Command};

use serde_json::{Value, json};

use crate::{HARD, command};

pub(crate) fn interrupt(child: &Child) {
    let kill = format!("kill -INT {}", child.id());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
}

#[test]
fn a_reader_who_leaves_ends_endless_output_quietly() {
    for line in [
        "solve hanoi --disks 64",
        "solve hanoi --disks 64 --format json",
        "count hanoi --disks 5 --list",
    ] {
        let mut child = command(line).spawn().unwrap();
        child.stdout.take().unwrap().read_exact(&mut [0; 10_000]).unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()), "{line}");
    }
}

#[test]
fn ctrl_c_stops_a_search_which_then_reports() {
    let mut child = command("count hanoi --disks 5 --list --format json").spawn().unwrap();
    let mut out = BufReader::new(child.stdout.take().unwrap());
    // Once there is output, the search is under way.
    out.fill_buf().unwrap();
    interrupt(&child);
    let report: Value = serde_json::from_reader(out).unwrap();
    assert_eq!(json!([report["complete"], report["stopped_by"]]), json!([false, "cancelled"]));
    assert_eq!(report["count"], report["solutions"].as_array().unwrap().len());
    assert_eq!(child.wait().unwrap().code(), Some(3));
}

#[test]
fn ctrl_c_after_the_search_ends_the_output() {
    let mut child = command("solve hanoi --disks 64").spawn().unwrap();
    child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    interrupt(&child);
    assert_eq!(child.wait().unwrap().code(), Some(130));
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error() {
    let full = std::fs::OpenOptions::new().write(true).open("/dev/full").unwrap();
    let done = crate::finish(command("solve hanoi").stdout(full), "");
    done.refuses("cannot write the output");
}

/// The most memory that a running process has held.
#[cfg(target_os = "linux")]
fn peak_bytes(child: &Child) -> Option<u64> {
    let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).ok()?;
    let kibibytes = status.split("VmHWM:").nth(1)?.split_whitespace().next()?;
    Some(kibibytes.parse::<u64>().ok()? << 10)
}

#[cfg(target_os = "linux")]
#[test]
fn the_memory_limit_is_for_the_whole_process() {
    const LIMIT: u64 = 32_000_000;
    for strategy in ["bfs", "dijkstra", "bidirectional"] {
        let line = format!("solve {HARD} --strategy {strategy} --memory-limit {LIMIT}");
        let child = command(&line).spawn().unwrap();
        // The mark only rises, and can be read until the process ends.
        let peak = std::iter::from_fn(|| peak_bytes(&child)).max().unwrap();
        let report = String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap();
        assert!(report.contains("Memory ran out"), "{report}");
        assert!((LIMIT / 3..LIMIT * 115 / 100).contains(&peak), "{strategy}: {peak}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_long_solution_streams_in_constant_memory() {
    for format in ["text", "json"] {
        let mut child =
            command(&format!("solve hanoi --disks 40 --format {format}")).spawn().unwrap();
        let mut out = child.stdout.take().unwrap();
        let mut peak_after = |bytes| {
            assert_eq!(
                std::io::copy(&mut out.by_ref().take(bytes), &mut std::io::sink()).unwrap(),
                bytes
            );
            peak_bytes(&child).unwrap()
        };
        let (early, late) = (peak_after(1 << 20), peak_after(30 << 20));
        assert!(late < early + (2 << 20), "{format}: {early}, then {late}");
        drop(out);
        assert!(child.wait().unwrap().success());
    }
}

#[cfg(target_os = "linux")]
#[test]
fn help_that_cannot_be_written_is_an_error() {
    let full = std::fs::OpenOptions::new().write(true).open("/dev/full").unwrap();
    crate::finish(command("--help").stdout(full), "").refuses("cannot write the output");
}

#[test]
fn a_name_never_controls_the_terminal() {
    for line in ["solve graph -", "count graph - --list", "verify graph - --solution /dev/null"] {
        let done =
            crate::feed(&format!("{line} --from a\u{1b}[2J --to b\u{9b}"), "a\u{1b}[2J b\u{9b}\n");
        assert!(!(done.out.clone() + &done.err).contains(['\u{1b}', '\u{9b}']), "{done:?}");
        assert!(done.code == 2 || done.out.contains('\u{FFFD}'), "{done:?}");
    }
}
