//! Someone else's puzzle on the command line.

use std::fmt::{self, Write};
use std::process::ExitCode;

use statewalk::cli::{Cli, InputError, Present, Puzzle, Visited, Visitor};

use crate::stairs::{Lie, Stairs, Step};

/// Its options have names that the commands use too.
#[derive(clap::Args)]
struct Flight {
    #[arg(long, default_value = "8")]
    steps: i32,
    #[arg(long)]
    width: Option<String>,
    #[arg(long)]
    crooked: bool,
}

impl Puzzle for Flight {
    const NAME: &str = "stairs";

    fn build(self, visitor: Visitor<'_>) -> Result<Visited, InputError> {
        let lie = if self.crooked { Lie::Overestimates } else { Lie::None };
        Ok(visitor.visit(&Stairs::up(self.steps, lie)))
    }
}

impl Present for Stairs {
    fn write_state(&self, out: &mut impl Write, state: &Step) -> fmt::Result {
        write!(out, "{state:?}")
    }
    fn write_action(&self, out: &mut impl Write, action: &i32) -> fmt::Result {
        write!(out, "{action:+}")
    }
}

#[track_caller]
fn assert_exits(line: &str, code: u8) {
    let exit =
        Cli::new("climb").puzzle::<Flight>().run_from(["climb"].into_iter().chain(line.split(' ')));
    assert_eq!(exit, ExitCode::from(code), "{line}");
}

#[test]
fn a_fault_gives_exit_code_one() {
    for line in ["check stairs", "compare stairs --strategies dijkstra,astar"] {
        assert_exits(line, 0);
        assert_exits(&format!("{line} --crooked"), 1);
    }
}

#[test]
fn a_puzzle_keeps_the_names_of_its_options() {
    assert_exits("solve stairs --width wide --steps 4 --strategy beam --search-steps 2", 0);
    assert_exits("solve stairs --steps 4 --search-steps 3", 2);
    assert_exits("solve stairs --strategy beam --search-width 0", 2);
    assert_exits("solve --width 0 stairs --strategy beam", 2);
}
