//! Large files, read and solved by the `graph` puzzle as the command line runs it.
//!
//! `edges` is beside numpy's `loadtxt` with scipy's Dijkstra. `PYTHON` names an interpreter that has
//! the packages in `peers/requirements.txt`. `maze` has no peer, only a ceiling on memory.

#[expect(dead_code, reason = "one contender is not this program, so it runs the cases itself")]
mod support;

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::process::Command;

use itertools::Itertools;
use statewalk::cli::Cli;
use statewalk_puzzles::graph::GraphArgs;
use support::{Measurement, is_selected, report, requested_case};

const DEGREE: u64 = 10;
const MAZE_SIDE: usize = 4000;
const PEER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/peers/shortest_path.py");

fn main() -> io::Result<()> {
    if let Some(case) = requested_case() {
        let fixed = "statewalk solve graph --summary --format json --time-limit none".split(' ');
        let cli = Cli::new("statewalk").puzzle::<GraphArgs>();
        report(|| {
            let _ = cli.run_from(fixed.chain(case.lines()));
            0
        });
        return Ok(());
    }
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("graph.txt");
    if is_selected("edges") {
        println!("| Edges | statewalk | numpy and scipy | Time | Memory |\n|---|---|---|---|---|");
        let (small, large) = (edges(&path, 100_000)?, edges(&path, 1_000_000)?);
        let [ours, theirs] = [0, 1].map(|side| large[side].seconds / small[side].seconds);
        println!("\nTen times the edges take {ours:.1} times as long; the peer takes {theirs:.1}.");
    }
    if is_selected("maze") {
        let steps = write_maze(&path)?;
        let (answer, [Measurement { seconds, megabytes }]) = measure([ours(&path, &[])?]);
        assert_eq!(answer, steps);
        println!("A maze of {MAZE_SIDE} by {MAZE_SIDE}: {seconds:.2} s, {megabytes:.0} MB");
    }
    Ok(())
}

fn edges(path: &Path, nodes: u64) -> io::Result<[Measurement; 2]> {
    write_edges(path, nodes)?;
    let mut peer = Command::new(std::env::var_os("PYTHON").unwrap_or_else(|| "python3".into()));
    peer.arg(PEER).arg(path);
    let (_, [us, them]) =
        measure([ours(path, &["--from", "0", "--to", &nodes.to_string()])?, peer]);
    let show = |it: Measurement| format!("{:.2} s, {:.0} MB", it.seconds, it.megabytes);
    let (time, memory) = (us.seconds / them.seconds, us.megabytes / them.megabytes);
    println!("| {} | {} | {} | {time:.2} | {memory:.2} |", nodes * DEGREE, show(us), show(them));
    Ok([us, them])
}

/// Random edges in a scattered order. None is parallel to another, since scipy would add their
/// weights. One more node lies beyond all the others, since scipy cannot stop at a goal.
fn write_edges(path: &Path, nodes: u64) -> io::Result<()> {
    let (mut out, mut random) = (BufWriter::new(File::create(path)?), fastrand::Rng::with_seed(1));
    let mut order = (0..nodes * DEGREE).collect_vec();
    random.shuffle(&mut order);
    for edge in order {
        let (from, band) = (edge % nodes, edge / nodes);
        let to = (from + band * (nodes / DEGREE) + random.u64(..nodes / DEGREE)) % nodes;
        writeln!(out, "{from} {to} {}", random.u64(1..1000))?;
    }
    writeln!(out, "1 {nodes} 1000000")?;
    out.flush()
}

/// A fifth of the cells are walls, but not those of a staircase from corner to corner. It gives the
/// staircase's length, which no path can beat.
fn write_maze(path: &Path) -> io::Result<u64> {
    let (mut out, mut random) = (BufWriter::new(File::create(path)?), fastrand::Rng::with_seed(1));
    for row in 0..MAZE_SIDE {
        let cell = |column: usize| match (row, column) {
            (0, 0) => b'S',
            _ if row + column == 2 * (MAZE_SIDE - 1) => b'G',
            _ if column == row || column == row + 1 || random.u8(..5) > 0 => b'.',
            _ => b'#',
        };
        out.write_all(&(0..MAZE_SIDE).map(cell).chain([b'\n']).collect_vec())?;
    }
    out.flush().map(|()| 2 * (MAZE_SIDE as u64 - 1))
}

fn ours(path: &Path, options: &[&str]) -> io::Result<Command> {
    let mut command = Command::new(std::env::current_exe()?);
    let case = [&*path.to_string_lossy()].iter().chain(options).join("\n");
    command.env("STATEWALK_BENCH_CASE", case);
    Ok(command)
}

/// Runs the commands in turn, `ROUNDS` times over, and gives their one answer and their medians.
fn measure<const N: usize>(mut commands: [Command; N]) -> (u64, [Measurement; N]) {
    let rounds = std::env::var("ROUNDS").map_or(3, |it| it.parse().expect("ROUNDS is a number"));
    let (mut runs, mut expected) = ([const { Vec::new() }; N], None);
    for (_, side) in (0..rounds).cartesian_product(0..N) {
        let output = commands[side].output().expect("the contender can be started");
        let (answer, measurement) = parse(&String::from_utf8_lossy(&output.stdout))
            .unwrap_or_else(|| panic!("{}", String::from_utf8_lossy(&output.stderr)));
        assert_eq!(answer, *expected.get_or_insert(answer), "the contenders disagree");
        runs[side].push(measurement);
    }
    let median = |mut runs: Vec<Measurement>| {
        runs.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
        runs[runs.len() / 2]
    };
    (expected.expect("there is a round"), runs.map(median))
}

/// The last line is the answer, the seconds and the KiB. Our answer is in the JSON above it.
fn parse(text: &str) -> Option<(u64, Measurement)> {
    let (json, last) = text.trim_end().rsplit_once('\n').unwrap_or(("", text));
    let (answer, seconds, kibibytes) = last.split_whitespace().collect_tuple()?;
    let answer = match serde_json::from_str::<serde_json::Value>(json) {
        Ok(result) => result["cost"].as_u64().filter(|_| result["status"] == "optimal")?,
        Err(_) => answer.parse().ok().filter(|&answer| answer > 0)?,
    };
    let megabytes = kibibytes.parse::<f64>().ok()? * 1024.0 / 1e6;
    Some((answer, Measurement { seconds: seconds.parse().ok()?, megabytes }))
}
