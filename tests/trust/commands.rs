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

#[test]
fn a_program_with_one_puzzle_does_not_demand_its_name() {
    assert_exits("solve --steps 4", 0);
    assert_exits("solve --width stairs --steps 4", 0);
    assert_exits("check --crooked", 1);
    assert_exits("solve ladder", 2);
}

/// A flight for each number, over boxed states. A flight of 0 steps is no instance.
#[derive(clap::Args)]
struct Flights {
    #[arg(required = true)]
    steps: Vec<i32>,
}

impl Puzzle for Flights {
    const NAME: &str = "flights";

    fn build(self, visitor: Visitor<'_>) -> Result<Visited, InputError> {
        let build = |&steps: &i32, visitor: Visitor<'_>| match steps {
            0 => Err(InputError::new("a flight has steps")),
            _ => Ok(visitor.visit_erased(&Stairs::up(steps, Lie::None))),
        };
        match self.steps.as_slice() {
            [only] => build(only, visitor),
            many => Ok(visitor.visit_each(many, build)),
        }
    }

    fn from_line(line: &str) -> Option<Self> {
        Some(Self { steps: vec![line.strip_prefix("up ")?.parse().ok()?] })
    }
}

#[test]
fn a_puzzle_may_run_many_instances_itself_and_read_lines_without_clap() {
    let folder = std::path::Path::new(env!("CARGO_TARGET_TMPDIR"));
    let each = |name: &str, lines: &str| {
        std::fs::write(folder.join(name), lines).unwrap();
        vec!["solve".into(), "--each".into(), folder.join(name).into_os_string()]
    };
    let words = |line: &str| line.split(' ').map(Into::into).collect::<Vec<_>>();
    for (arguments, code) in [
        (words("solve 2 4 6"), 0),
        (words("count 2 4 --list"), 0),
        (words("compare 2 4 --strategies bfs"), 0),
        (words("count 2 0 6"), 2),
        (words("explore 2"), 0),
        (words("explore 2 4"), 2),
        (each("either", "up 2\n4\n"), 0),
        (each("nested", "2 4\n"), 2),
    ] {
        let all = std::iter::once("climb".into()).chain(arguments.clone());
        assert_eq!(
            Cli::new("climb").puzzle::<Flights>().run_from(all),
            code.into(),
            "{arguments:?}"
        );
    }
}

#[test]
fn a_programs_own_json_is_read_as_it_would_be_without_us() {
    #[derive(Debug, PartialEq, serde::Deserialize)]
    #[serde(untagged)]
    enum Weight {
        Number(f64),
    }
    assert_eq!(serde_json::from_str::<Weight>("1.5").unwrap(), Weight::Number(1.5));
    assert_eq!(serde_json::json!({ "b": 1, "a": 2 }).to_string(), r#"{"a":2,"b":1}"#);
}

/// It runs in a process of its own, since a signal has one handler for all threads.
#[cfg(unix)]
#[test]
#[expect(unsafe_code, reason = "it handles a signal as a program might")]
fn a_program_keeps_its_own_handler_of_ctrl_c() {
    use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

    static IS_HANDLED: AtomicBool = AtomicBool::new(false);
    extern "C" fn handle(_: i32) {
        IS_HANDLED.store(true, SeqCst);
    }
    if std::env::var_os("STATEWALK_TEST_ALONE").is_none() {
        let mut alone = std::process::Command::new(std::env::current_exe().unwrap());
        let output = alone.arg("own_handler").env("STATEWALK_TEST_ALONE", "").output().unwrap();
        assert!(String::from_utf8_lossy(&output.stdout).contains(" 1 passed"), "{output:?}");
        return;
    }
    // SAFETY: the handler only stores to an atomic.
    unsafe { libc::signal(libc::SIGINT, handle as *const () as libc::sighandler_t) };
    assert_exits("solve", 0);
    // SAFETY: the signal has a handler.
    unsafe { libc::raise(libc::SIGINT) };
    assert!(IS_HANDLED.load(SeqCst));
}
