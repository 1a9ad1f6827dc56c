//! The `statewalk` command.

use std::process::ExitCode;

use statewalk::cli::Cli;
use statewalk_puzzles as puzzles;

fn main() -> ExitCode {
    let cli = Cli::new("statewalk").version(env!("CARGO_PKG_VERSION"));
    let cli = cli.puzzle::<puzzles::hanoi::HanoiArgs>();
    let cli = cli.puzzle::<puzzles::tiles::TilesArgs>();
    #[cfg(feature = "sliding")]
    let cli = cli.puzzle::<puzzles::sliding::SlidingArgs>();
    #[cfg(feature = "graph")]
    let cli = cli.puzzle::<puzzles::graph::GraphArgs>();
    cli.run()
}
