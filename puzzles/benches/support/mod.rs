//! Measures each contender in a process of its own, so that its peak memory is its own too.

use std::process::Command;
use std::time::Instant;

const CASE: &str = "STATEWALK_BENCH_CASE";

/// A case's median time, and the most memory that any of its processes held.
#[derive(Clone, Copy)]
pub(crate) struct Measurement {
    pub(crate) seconds: f64,
    /// NaN where the system does not tell.
    pub(crate) megabytes: f64,
}

/// In a process started by [`measure`], the case to run; it must end in [`report`].
pub(crate) fn requested_case() -> Option<String> {
    std::env::var(CASE).ok()
}

/// Times `work`, which includes freeing what it built, and tells the parent process.
pub(crate) fn report(work: impl FnOnce() -> u64) {
    let began = Instant::now();
    let answer = work();
    let seconds = began.elapsed().as_secs_f64();
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let peak =
        status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next());
    println!("{answer} {seconds} {}", peak.unwrap_or("NaN"));
}

/// Runs the cases in turn, `ROUNDS` times over (3 by default). They must all give one answer, and
/// that must be `expected` if it is known.
pub(crate) fn measure<const N: usize>(
    cases: &[String; N],
    mut expected: Option<u64>,
) -> [Measurement; N] {
    let rounds =
        std::env::var("ROUNDS").map_or(3, |text| text.parse().expect("ROUNDS is a number"));
    let mut runs = [const { Vec::new() }; N];
    for _ in 0..rounds {
        for (case, runs) in cases.iter().zip(&mut runs) {
            let (answer, measurement) = run(case);
            assert_eq!(answer, *expected.get_or_insert(answer), "the answer of {case}");
            runs.push(measurement);
        }
    }
    runs.map(|mut runs| {
        runs.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
        let megabytes = runs.iter().map(|run| run.megabytes).fold(f64::NAN, f64::max);
        Measurement { seconds: runs[runs.len() / 2].seconds, megabytes }
    })
}

fn run(case: &str) -> (u64, Measurement) {
    let program = std::env::current_exe().expect("the benchmark knows its own path");
    let output =
        Command::new(program).env(CASE, case).output().expect("the benchmark can run itself");
    let text = String::from_utf8_lossy(&output.stdout);
    let parse = || {
        let mut words = text.split_whitespace();
        let (answer, seconds) = (words.next()?.parse().ok()?, words.next()?.parse().ok()?);
        let kibibytes: f64 = words.next()?.parse().ok()?;
        Some((answer, Measurement { seconds, megabytes: kibibytes * 1024.0 / 1e6 }))
    };
    parse().unwrap_or_else(|| panic!("{case} failed: {}", String::from_utf8_lossy(&output.stderr)))
}

/// Whether the command line, as in `cargo bench -- bfs`, asks for this section. No names ask for all.
pub(crate) fn is_selected(section: &str) -> bool {
    let names: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    names.is_empty() || names.iter().any(|name| name == section)
}
