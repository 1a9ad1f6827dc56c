//! What a plugin can newly do, and the new plugins.

use std::fmt::{self, Write};
use std::ops::Range;
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use statewalk::Solution;
use statewalk::cli::input::Source;
use statewalk::cli::{Cli, Fields, InputError, Picture, Present, Puzzle, Visited, Visitor};
use statewalk_puzzles::cover::CoverArgs;
use statewalk_puzzles::cryptarithm::CryptarithmArgs;
use statewalk_puzzles::packing::PackingArgs;
use statewalk_puzzles::queens::QueensArgs;
use statewalk_puzzles::sudoku::SudokuArgs;

use crate::counters::{Counters, Counts};

/// Whether `instance_fields`, `solution_fields`, `stretch_picture` and `from_line` were called.
static CALLED: [AtomicBool; 4] = [const { AtomicBool::new(false) }; 4];

impl Present for Counters {
    const ACTION_CAPTION: &'static str = "raise";

    fn write_state(&self, out: &mut impl Write, [a, b]: &Counts) -> fmt::Result {
        write!(out, "{a}:{b}")
    }
    fn write_action(&self, out: &mut impl Write, raised: &usize) -> fmt::Result {
        write!(out, "{raised}")
    }
    fn instance_fields(&self, fields: &mut Fields) {
        CALLED[0].store(true, Relaxed);
        fields.add("top", &self.top);
    }
    fn solution_fields(&self, fields: &mut Fields, found: Option<&Solution<Counts, usize, u64>>) {
        CALLED[1].store(true, Relaxed);
        fields.add("first", &found.and_then(|solution| solution.actions().next()));
    }
    fn stretch_picture(&self, _: &Solution<Counts, usize, u64>, _: Range<u64>) -> Option<Picture> {
        CALLED[2].store(true, Relaxed);
        None
    }
    fn instance_picture(&self) -> Option<Picture> {
        None
    }
}

impl Puzzle for Counters {
    const NAME: &'static str = "counters";

    fn build(self, visitor: Visitor<'_>) -> Result<Visited, InputError> {
        Ok(match self.top {
            0 => visitor.visit_each(&[1, 2], |&top, visitor| Self::new(top).build(visitor)),
            _ => visitor.visit_erased(&self),
        })
    }
    fn from_line(line: &str) -> Option<Self> {
        CALLED[3].store(true, Relaxed);
        line.parse().ok().map(Self::new)
    }
}

#[test]
fn a_plugin() {
    let folder = tempfile::tempdir().unwrap();
    let [lines, page] = ["lines", "page.html"].map(|name| folder.path().join(name));
    std::fs::write(&lines, "1\n2\n").unwrap();
    for arguments in [
        &["solve", "1", "--format", "json"][..],
        &["solve", "2", "--steps", "1..2", "--html", page.to_str().unwrap()],
        &["count", "0"],
        &["count", "--each", lines.to_str().unwrap()],
    ] {
        let cli = Cli::new("counters").puzzle::<Counters>();
        assert_eq!(cli.run_from([&["counters"], arguments].concat()), ExitCode::SUCCESS);
    }
    assert_eq!(CALLED.each_ref().map(|flag| flag.load(Relaxed)), [true; 4]);

    let cli = Cli::new("more").puzzle::<CoverArgs>().puzzle::<SudokuArgs>().puzzle::<PackingArgs>();
    let cli = cli.puzzle::<QueensArgs>().puzzle::<CryptarithmArgs>();
    assert_eq!(cli.run_from(["more", "solve", "queens", "--size", "3"]), ExitCode::from(1));
}

#[test]
fn input() -> Result<(), InputError> {
    assert_eq!(Source::from_bytes("plain", b"text".to_vec())?.guessed_encoding(), None);
    assert!(
        Source::from_bytes("legacy", b"caf\xE9 cr\xE8me".to_vec())?.guessed_encoding().is_some()
    );
    Ok(())
}

#[test]
fn a_layout() {
    let places: Vec<[f64; 2]> = statewalk::cli::layout(3, &[[0, 1], [1, 2]]);
    let apart =
        |a: usize, b: usize| (places[a][0] - places[b][0]).hypot(places[a][1] - places[b][1]);
    assert!(places.len() == 3 && apart(0, 2) > apart(0, 1));
}
