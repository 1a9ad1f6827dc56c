//! The `statewalk` command.

use std::process::ExitCode;

use statewalk::cli::Cli;

fn main() -> ExitCode {
    Cli::new("statewalk").version(env!("CARGO_PKG_VERSION")).run()
}
