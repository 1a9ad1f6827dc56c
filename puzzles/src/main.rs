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
    cli.run()
}
