//! The `statewalk` command.

use std::process::ExitCode;

use statewalk::cli::Cli;
use statewalk_puzzles::graph::GraphArgs;
use statewalk_puzzles::hanoi::HanoiArgs;
use statewalk_puzzles::sliding::SlidingArgs;
use statewalk_puzzles::tiles::TilesArgs;

fn main() -> ExitCode {
    Cli::new("statewalk")
        .version(env!("CARGO_PKG_VERSION"))
        .puzzle::<HanoiArgs>()
        .puzzle::<TilesArgs>()
        .puzzle::<SlidingArgs>()
        .puzzle::<GraphArgs>()
        .run()
}
