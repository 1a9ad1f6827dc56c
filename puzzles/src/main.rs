//! The `statewalk` command.

use std::process::ExitCode;

use statewalk::cli::Cli;
use statewalk_puzzles as puzzles;

fn main() -> ExitCode {
    let cli = Cli::new("statewalk").version(env!("CARGO_PKG_VERSION"));
    let cli = cli.puzzle_with_version::<puzzles::hanoi::HanoiArgs>(1);
    let cli = cli.puzzle::<puzzles::tiles::TilesArgs>();
    #[cfg(feature = "sliding")]
    let cli = cli.puzzle_with_version::<puzzles::sliding::SlidingArgs>(1);
    #[cfg(feature = "graph")]
    let cli = cli.puzzle_with_version::<puzzles::graph::GraphArgs>(1);
    #[cfg(feature = "cover")]
    let cli = cli.puzzle::<puzzles::cover::CoverArgs>();
    #[cfg(feature = "sudoku")]
    let cli = cli.puzzle::<puzzles::sudoku::SudokuArgs>();
    #[cfg(feature = "packing")]
    let cli = cli.puzzle::<puzzles::packing::PackingArgs>();
    #[cfg(feature = "queens")]
    let cli = cli.puzzle::<puzzles::queens::QueensArgs>();
    #[cfg(feature = "cryptarithm")]
    let cli = cli.puzzle::<puzzles::cryptarithm::CryptarithmArgs>();
    #[cfg(feature = "flatzinc")]
    let cli =
        cli.puzzle::<puzzles::flatzinc::FlatZincArgs>().command::<puzzles::flatzinc::SolverArgs>();
    cli.run()
}
