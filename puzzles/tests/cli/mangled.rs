//! Every reader, on good input that has been damaged at random.

use std::fs;

use fastrand::Rng;

use crate::readers::read_with_each;
use crate::verify::{saved, saved_json};
use crate::{DATA, feed};

const SPLINTERS: [&str; 30] = [
    "\n",
    "\r",
    " ",
    "\t",
    ",",
    ";",
    "#",
    "\"",
    "'",
    "“",
    "[",
    "]",
    "{",
    "(",
    "=",
    "=>",
    "*",
    "-",
    ".",
    "_",
    "0",
    "9",
    "e99",
    "18446744073709551616",
    "NaN",
    "é",
    "東",
    "\u{FEFF}",
    "\u{1b}",
    "\\",
];

fn mangle(sample: &[u8], random: &mut Rng) -> Vec<u8> {
    let mut bytes = sample.to_vec();
    for _ in 0..random.u32(1..=3) {
        let from = random.u32(..=bytes.len() as u32) as usize;
        let span = from..bytes.len().min(from + random.u32(..6) as usize);
        let (span, patch) = match random.u32(..5) {
            0 => (span, Vec::new()),
            1 => (from..bytes.len(), Vec::new()),
            2 => (from..from, bytes[span].to_vec()),
            3 => (span, vec![random.u8(..)]),
            _ => (from..from, SPLINTERS[random.u32(..SPLINTERS.len() as u32) as usize].into()),
        };
        bytes.splice(span, patch);
    }
    bytes
}

#[test]
fn no_reader_panics_and_what_it_reads_prints_back() {
    for entry in fs::read_dir(format!("{DATA}/inputs")).unwrap() {
        let path = entry.unwrap().path();
        let (name, sample) =
            (path.file_name().unwrap().to_str().unwrap(), fs::read(&path).unwrap());
        let own = [
            "hanoi",
            "tiles",
            "sliding",
            "graph",
            "cover",
            "sudoku",
            "board",
            "pieces",
            "cryptarithm",
        ]
        .iter()
        .position(|puzzle| name.starts_with(puzzle))
        .unwrap();
        assert!(read_with_each(&sample)[own], "{name}");

        let mut random = Rng::with_seed(sample.len() as u64);
        let taken = (0..500).filter(|_| read_with_each(&mangle(&sample, &mut random))[own]).count();
        assert!((5..495).contains(&taken), "{name}: {taken} of 500 were read, which tests little");
    }
}

#[test]
fn verify_never_crashes_on_a_damaged_solution() {
    let mut random = Rng::with_seed(1);
    for (name, instance, length) in saved() {
        let solution = saved_json(name);
        for _ in 0..40 {
            let done = feed(
                &format!("verify {instance} --solution - --format json"),
                mangle(&solution, &mut random),
            );
            match done.code {
                0 => assert_eq!(done.json(0)["length"], length),
                1 => assert_eq!(done.json(1)["valid"], false),
                _ => done.refuses("standard input"),
            }
        }
    }
}
