//! Sweeps on disk beside sweeps in memory, and two processes beside one.
//!
//! The section `hosts` needs the feature `cluster`, and two free cores.

use std::fs;
use std::net::TcpListener;
use std::process::{Command, Stdio};
use std::time::Instant;

use serde_json::Value;

const ROUNDS: usize = 3;

fn main() {
    let names: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let is_selected = |section| names.is_empty() || names.iter().any(|name| name == section);
    if is_selected("disk") {
        let sweep = "explore hanoi --disks 15 --pegs 4";
        let on_disk = format!("{sweep} --work-dir layers --memory-limit 64MB");
        let [memory, disk] = measure([(sweep, 1), (&on_disk, 1)], "states", 1 << 30);
        println!(
            "{sweep}: {memory:.2} s in memory, {disk:.2} s on disk in 64 MB; {:.2} times as long (target: at most 3)",
            disk / memory
        );
    }
    if is_selected("hosts") && !cfg!(feature = "cluster") {
        println!("hosts: left out; add --features cluster");
    } else if is_selected("hosts") {
        for (line, field, answer, target) in [
            (
                "explore hanoi --disks 15 --pegs 4 --threads 1 --work-dir layers",
                "states",
                1 << 30,
                1.4,
            ),
            ("count queens --size 15 --threads 1", "count", 2_279_184, 1.8),
        ] {
            let [one, two] = measure([(line, 1), (line, 2)], field, answer);
            println!(
                "{line}: {one:.2} s in one process, {two:.2} s in two; {:.2} times as fast (target: at least {target})",
                one / two
            );
        }
    }
}

/// The median seconds of interleaved runs of each command line, in so many processes.
fn measure(cases: [(&str, usize); 2], field: &str, answer: u64) -> [f64; 2] {
    let mut times = [Vec::new(), Vec::new()];
    for _ in 0..ROUNDS {
        for (&(line, processes), times) in cases.iter().zip(&mut times) {
            let (report, seconds) = run(line, processes);
            assert!(report["complete"] == true && report[field] == answer, "{line}: {report}");
            times.push(seconds);
        }
    }
    times.map(|mut times| {
        times.sort_by(f64::total_cmp);
        times[ROUNDS / 2]
    })
}

/// The first process's report, and the seconds until all have ended. Each has an empty folder.
fn run(line: &str, processes: usize) -> (Value, f64) {
    let listeners: Vec<_> =
        (0..processes).map(|_| TcpListener::bind("127.0.0.1:0").unwrap()).collect();
    let hosts: Vec<_> =
        listeners.into_iter().map(|it| it.local_addr().unwrap().to_string()).collect();
    let folders: Vec<_> =
        hosts.iter().map(|_| tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap()).collect();
    let began = Instant::now();
    let start = |process: usize| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_statewalk"));
        command.args(line.split(' ')).args(["--format", "json"]).current_dir(&folders[process]);
        if processes > 1 {
            fs::write(folders[process].path().join("hosts"), hosts.join("\n")).unwrap();
            command.args(["--hosts", "hosts", "--process", &process.to_string()]);
        }
        command.stdout(Stdio::piped()).spawn().unwrap()
    };
    let children: Vec<_> = (0..processes).map(start).collect();
    let outputs: Vec<_> =
        children.into_iter().map(|child| child.wait_with_output().unwrap()).collect();
    (serde_json::from_slice(&outputs[0].stdout).unwrap(), began.elapsed().as_secs_f64())
}
