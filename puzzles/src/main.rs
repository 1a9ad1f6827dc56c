//! The `statewalk` command.

use std::process::ExitCode;

use statewalk::cli::Cli;
use statewalk_puzzles::hanoi::HanoiArgs;

fn main() -> ExitCode {
    Cli::new("statewalk").version(env!("CARGO_PKG_VERSION")).puzzle::<HanoiArgs>().run()
}
