//! Hanoi's direct method, beside the recursive function that everyone writes.

use std::hint::black_box;
use std::io::{self, BufRead, BufReader, BufWriter, Write};
use std::process::{Command, Stdio};
use std::time::Instant;

use statewalk::Search;
use statewalk_puzzles::hanoi::Hanoi;

const RUNS: usize = 5;
const YIELDED_DISKS: usize = 30;
const WRITTEN_DISKS: usize = 25;
/// With this argument, the benchmark is the hand-written program.
const BY_HAND: &str = "--write-by-hand";

fn main() -> io::Result<()> {
    if std::env::args().any(|argument| argument == BY_HAND) {
        return write_by_hand();
    }
    let what = format!("yielding the moves of {YIELDED_DISKS} disks");
    report(&what, "a recursive function", 1.0, yielded_by_library, yielded_by_recursion);

    let ours = || {
        let mut command = Command::new(env!("CARGO_BIN_EXE_statewalk"));
        command.args(["solve", "hanoi", "--disks", &WRITTEN_DISKS.to_string()]);
        command
    };
    let theirs = || {
        let mut command = Command::new(std::env::current_exe().unwrap());
        command.arg(BY_HAND);
        command
    };
    let (mut our_moves, mut their_moves) = (Vec::new(), Vec::new());
    copy_moves(ours(), &mut our_moves)?;
    copy_moves(theirs(), &mut their_moves)?;
    assert!(our_moves == their_moves, "the two programs write different moves");
    let piped = |command| copy_moves(command, &mut io::sink()).unwrap();
    let what = format!("writing the moves of {WRITTEN_DISKS} disks to a pipe");
    report(&what, "a hand-written program", 2.0, || piped(ours()), || piped(theirs()));
    Ok(())
}

/// Prints the median times of interleaved runs, which must agree on their answer.
fn report(what: &str, peer: &str, target: f64, ours: impl Fn() -> u64, theirs: impl Fn() -> u64) {
    let run = |work: &dyn Fn() -> u64| {
        let began = Instant::now();
        (work(), began.elapsed().as_secs_f64())
    };
    let mut times = [Vec::new(), Vec::new()];
    for _ in 0..RUNS {
        let ((answer, our_time), (expected, their_time)) = (run(&ours), run(&theirs));
        assert_eq!(answer, expected, "{what}");
        times[0].push(our_time);
        times[1].push(their_time);
    }
    let [ours, theirs] = times.map(|mut times| {
        times.sort_by(f64::total_cmp);
        times[RUNS / 2]
    });
    println!("Hanoi, {what}: statewalk {ours:.3} s, {peer} {theirs:.3} s");
    println!("  {:.2} times the time (target: at most {target})", ours / theirs);
}

fn recurse(disks: usize, [from, to, spare]: [u8; 3], emit: &mut impl FnMut(u8, u8)) {
    if disks > 0 {
        recurse(disks - 1, [from, spare, to], emit);
        emit(from, to);
        recurse(disks - 1, [spare, to, from], emit);
    }
}

/// A checksum that depends on the moves' order, so that neither side can skip producing them.
fn absorb(sum: u64, from: usize, to: usize) -> u64 {
    sum.wrapping_mul(3).wrapping_add((from << 8 | to) as u64)
}

fn yielded_by_recursion() -> u64 {
    let mut sum = 0;
    recurse(black_box(YIELDED_DISKS), [0, 2, 1], &mut |from, to| {
        sum = absorb(sum, from.into(), to.into());
    });
    sum
}

fn yielded_by_library() -> u64 {
    let hanoi = Hanoi::<u64>::classic(black_box(YIELDED_DISKS), 3).unwrap();
    let solution = Search::new().solve(&hanoi).unwrap().into_solution().unwrap();
    solution.actions().fold(0, |sum, step| absorb(sum, step.from(), step.to()))
}

fn write_by_hand() -> io::Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    recurse(WRITTEN_DISKS, *b"ACB", &mut |from, to| {
        out.write_all(&[from, b'-', b'>', to, b'\n']).unwrap();
    });
    out.flush()
}

/// Runs a program, and copies what it writes from its first move on. Returns the bytes copied.
fn copy_moves(mut command: Command, out: &mut impl Write) -> io::Result<u64> {
    let mut child = command.stdout(Stdio::piped()).spawn()?;
    let mut pipe = BufReader::with_capacity(1 << 16, child.stdout.take().unwrap());
    let mut line = String::new();
    while pipe.read_line(&mut line)? > 0 && !line.contains("->") {
        line.clear();
    }
    out.write_all(line.as_bytes())?;
    let copied = io::copy(&mut pipe, out)?;
    assert!(child.wait()?.success());
    Ok(copied)
}
