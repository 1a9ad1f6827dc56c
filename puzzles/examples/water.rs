//! The water-jug puzzle with a command line: steps 3 to 5 of `docs/adding-a-puzzle.md`. Try
//! `cargo run --example water -- solve jugs 3 5 4`.

use std::fmt::{self, Write};

use statewalk::cli::{Cli, InputError, Present, Puzzle, Visited, Visitor};
use statewalk::{Ranking, SearchProblem};

/// Measure out an amount of water with two unmarked jugs
#[derive(clap::Args)]
struct Jugs {
    /// What the small jug holds
    small: u32,
    /// What the large jug holds
    large: u32,
    /// The amount to leave in the large jug
    target: u32,
}

impl SearchProblem for Jugs {
    type State = (u32, u32);
    type Action = &'static str;
    type Cost = u32;

    fn starts(&self) -> impl IntoIterator<Item = (u32, u32)> {
        [(0, 0)]
    }

    fn successors(&self, &(s, l): &(u32, u32), mut emit: impl FnMut(&'static str, (u32, u32))) {
        let (up, down) = (s.min(self.large - l), l.min(self.small - s));
        emit("fill small", (self.small, l));
        emit("fill large", (s, self.large));
        emit("empty small", (0, l));
        emit("empty large", (s, 0));
        emit("pour small", (s - up, l + up));
        emit("pour large", (s + down, l - down));
    }

    fn is_goal(&self, &(_, l): &(u32, u32)) -> bool {
        l == self.target
    }

    fn heuristic(&self) -> Option<impl Fn(&(u32, u32)) -> u32 + Sync> {
        // A move leaves the large jug empty or full, or changes it by a small jug at most.
        let from = |l: u32| l.abs_diff(self.target).div_ceil(self.small.max(1));
        Some(move |&(_, l): &(u32, u32)| from(l).min(from(0).min(from(self.large)) + 1))
    }

    fn ranking(&self) -> Option<impl Ranking<(u32, u32)>> {
        Some(self)
    }
}

impl Ranking<(u32, u32)> for Jugs {
    fn size(&self) -> u64 {
        self.rank(&(self.small, self.large)) + 1
    }

    fn rank(&self, &(s, l): &(u32, u32)) -> u64 {
        u64::from(s) * (u64::from(self.large) + 1) + u64::from(l)
    }

    fn unrank(&self, rank: u64) -> (u32, u32) {
        let levels = u64::from(self.large) + 1;
        ((rank / levels) as u32, (rank % levels) as u32)
    }
}

impl Present for Jugs {
    fn write_state(&self, out: &mut impl Write, (s, l): &(u32, u32)) -> fmt::Result {
        write!(out, "{s}/{} {l}/{}", self.small, self.large)
    }

    fn write_action(&self, out: &mut impl Write, action: &&str) -> fmt::Result {
        out.write_str(action)
    }
}

impl Puzzle for Jugs {
    const NAME: &str = "jugs";
    const EXAMPLES: &[&str] = &["3 5 4"];

    fn build(self, visitor: Visitor<'_>) -> Result<Visited, InputError> {
        if self.small >= self.large {
            return Err(InputError::new("the small jug must hold less than the large one"));
        }
        Ok(visitor.visit(&self))
    }
}

fn main() -> std::process::ExitCode {
    Cli::new("water").puzzle::<Jugs>().run()
}

#[test]
fn keeps_its_laws() {
    let report = statewalk::check::Check::new().run(&Jugs { small: 7, large: 100, target: 51 });
    assert!(report.is_ok(), "{report}");
}

#[test]
fn its_abilities_save_work() {
    use statewalk::{Search, Store, Strategy};

    let jugs = Jugs { small: 7, large: 100, target: 51 };
    let solve =
        |strategy, store| Search::new().strategy(strategy).store(store).solve(&jugs).unwrap();
    let (blind, guided) =
        (solve(Strategy::Dijkstra, Store::Auto), solve(Strategy::AStar, Store::Auto));
    let ranked = solve(Strategy::Bfs, Store::Ranked);
    assert_eq!([blind.cost(), guided.cost(), ranked.cost()], [Some(14); 3]);
    assert!(guided.stats().expanded() < blind.stats().expanded());
}

#[test]
fn a_puzzle_that_draws_nothing_gets_every_page() {
    let folder = tempfile::tempdir().unwrap();
    for (command, text) in [("solve", "pour large"), ("compare", "idastar"), ("explore", "4/5")] {
        let page = folder.path().join(command);
        let arguments = ["water", command, "jugs", "3", "5", "4", "--html", page.to_str().unwrap()];
        let code = Cli::new("water").puzzle::<Jugs>().run_from(arguments);
        assert_eq!(code, std::process::ExitCode::SUCCESS);
        assert!(std::fs::read_to_string(page).unwrap().contains(text), "{command}");
    }
}
