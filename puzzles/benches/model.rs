//! `Model` beside the crate `puzzle-solver`: counting queens, counting a cryptarithm's solutions,
//! and proving a Golomb ruler shortest. Both get the same model, and the times include stating it.

mod support;

use itertools::Itertools;
use statewalk::Search;
use statewalk::constraint::{Model, Sum};

const PEER: &str = "puzzle-solver";
const QUEENS: i32 = 12;
const MARKS: i32 = 9;
const REPEATS: usize = 1000;

/// DONALD + GERALD = ROBERT: each column from the right, as indices of the letters DONALGERBT.
const COLUMNS: [[usize; 3]; 6] = [[0, 0, 9], [4, 4, 7], [3, 3, 6], [2, 7, 8], [1, 6, 1], [0, 5, 7]];
const LEADING: [usize; 3] = [0, 5, 7];

fn least_digit(letter: usize) -> i32 {
    LEADING.contains(&letter).into()
}

/// The least distance across this many gaps, which all differ.
fn least_distance(gaps: usize) -> i32 {
    (1..).take(gaps).sum()
}

fn main() {
    if let Some(case) = support::requested_case() {
        let (task, solver) = case.split_once(' ').expect("a task and a solver");
        let search = Search::new().threads(solver.parse().unwrap_or(1));
        let repeated = |solve: &dyn Fn() -> u64| (0..REPEATS).map(|_| solve()).sum();
        return support::report(|| match (task, solver) {
            ("queens", PEER) => peer::queens(),
            ("queens", _) => ours::queens(&search),
            ("cryptarithm", PEER) => repeated(&peer::cryptarithm),
            ("cryptarithm", _) => repeated(&|| ours::cryptarithm(&search)),
            (_, PEER) => peer::golomb(),
            _ => ours::golomb(&search),
        });
    }
    // The answers are from OEIS A000170 and A003022.
    for (task, what, answer) in [
        ("queens", format!("counting {QUEENS} queens"), 14_200),
        ("cryptarithm", format!("DONALD + GERALD = ROBERT, {REPEATS} times"), REPEATS),
        ("golomb", format!("the shortest Golomb ruler of {MARKS} marks"), 44),
    ] {
        if support::is_selected(task) {
            let cases = [PEER, "1", "2"].map(|solver| format!("{task} {solver}"));
            let [theirs, ours @ ..] = support::measure(&cases, Some(answer as u64));
            println!("{what}: {PEER} {:.3} s, {:.0} MB", theirs.seconds, theirs.megabytes);
            for (threads, ours) in (1..).zip(ours) {
                let (seconds, ratio) = (ours.seconds, theirs.seconds / ours.seconds);
                println!(
                    "  threads {threads}: {seconds:.3} s, {ratio:.1} times as fast (target: above 1)"
                );
            }
        }
    }
}

mod ours {
    use super::{
        COLUMNS, Itertools, MARKS, Model, QUEENS, Search, Sum, least_digit, least_distance,
    };

    fn count(search: &Search, model: &Model) -> u64 {
        search.count(model).unwrap().to_u128().unwrap() as u64
    }

    pub(crate) fn queens(search: &Search) -> u64 {
        let mut model = Model::builder();
        let columns = (0..QUEENS).map(|_| model.variable(0..i64::from(QUEENS))).collect_vec();
        for slope in [0, 1, -1] {
            model.all_different(columns.iter().zip(0..).map(|(column, row)| column + slope * row));
        }
        count(search, &model.build().unwrap())
    }

    pub(crate) fn cryptarithm(search: &Search) -> u64 {
        let mut model = Model::builder();
        let digits = (0..10).map(|x| model.variable(i64::from(least_digit(x))..=9)).collect_vec();
        model.all_different(&digits);
        let mut carry = Sum::from(0);
        for (place, [a, b, total]) in (1..).zip(COLUMNS) {
            let next = model.variable(0..=i64::from(place < COLUMNS.len()));
            model.equal(digits[a] + digits[b] + carry, digits[total] + 10 * next);
            carry = next.into();
        }
        count(search, &model.build().unwrap())
    }

    pub(crate) fn golomb(search: &Search) -> u64 {
        let mut model = Model::builder();
        let marks = (0..MARKS).map(|_| model.variable(0..=i64::from(MARKS * MARKS))).collect_vec();
        let last = marks.len() - 1;
        model.equal(marks[0], 0);
        let mut distances = Vec::new();
        for (i, j) in (0..=last).flat_map(|j| (0..j).map(move |i| (i, j))) {
            let distance =
                model.variable(i64::from(least_distance(j - i))..=i64::from(MARKS * MARKS));
            model.equal(marks[j] - marks[i], distance);
            distances.push(distance);
        }
        model.all_different(&distances);
        model.at_most(marks[1] + 1, marks[last] - marks[last - 1]);
        model.minimize(marks[last]);
        let model = model.build().unwrap();
        model.objective_value(search.solve(&model).unwrap().cost().unwrap()).unsigned_abs()
    }
}

mod peer {
    use std::rc::Rc;

    use puzzle_solver::{Constraint, PsResult, Puzzle, PuzzleSearch, Val, VarToken};

    use super::{COLUMNS, Itertools, MARKS, QUEENS, least_digit, least_distance};

    /// It has no offsets, and a propagator written for the diagonals is its fastest way.
    struct Diagonals(Vec<VarToken>);

    impl Constraint for Diagonals {
        fn vars<'a>(&'a self) -> Box<dyn Iterator<Item = &'a VarToken> + 'a> {
            Box::new(self.0.iter())
        }

        fn on_assigned(
            &self,
            search: &mut PuzzleSearch,
            queen: VarToken,
            column: Val,
        ) -> PsResult<()> {
            let row =
                self.0.iter().take_while(|&&other| other != queen).fold(0, |rows, _| rows + 1);
            for (&other, apart) in self.0.iter().zip(-row..).filter(|pair| pair.1 != 0) {
                search.remove_candidate(other, column + apart)?;
                search.remove_candidate(other, column - apart)?;
            }
            Ok(())
        }

        fn substitute(&self, _: VarToken, _: VarToken) -> PsResult<Rc<dyn Constraint>> {
            unreachable!("no variables are unified")
        }
    }

    pub(crate) fn queens() -> u64 {
        let mut puzzle = Puzzle::new();
        let values = (0..QUEENS).collect_vec();
        let columns = puzzle.new_vars_with_candidates_1d(values.len(), &values);
        puzzle.all_different(&columns);
        puzzle.add_constraint(Diagonals(columns));
        puzzle.solve_all().len() as u64
    }

    pub(crate) fn cryptarithm() -> u64 {
        let mut puzzle = Puzzle::new();
        let mut variable = |min, max| puzzle.new_var_with_candidates(&(min..=max).collect_vec());
        let digits = (0..10).map(|x| variable(least_digit(x), 9)).collect_vec();
        let carries = (0..=6).map(|place| variable(0, Val::from(place % 6 > 0))).collect_vec();
        puzzle.all_different(&digits);
        for (at, [a, b, total]) in COLUMNS.into_iter().enumerate() {
            puzzle
                .equals(digits[a] + digits[b] + carries[at], digits[total] + 10 * carries[at + 1]);
        }
        puzzle.solve_all().len() as u64
    }

    /// It has no objective, so it is asked for ever shorter rulers until there is none.
    pub(crate) fn golomb() -> u64 {
        let mut best = MARKS * MARKS + 1;
        while let Some(length) = ruler_within(best - 1) {
            best = length;
        }
        best.unsigned_abs().into()
    }

    fn ruler_within(most: Val) -> Option<Val> {
        let mut puzzle = Puzzle::new();
        let variable = |puzzle: &mut Puzzle, min, max| {
            puzzle.new_var_with_candidates(&(min..=max).collect_vec())
        };
        let marks = (0..MARKS).map(|at| variable(&mut puzzle, 0, at.min(1) * most)).collect_vec();
        let last = marks.len() - 1;
        let mut distances = Vec::new();
        for (i, j) in (0..=last).flat_map(|j| (0..j).map(move |i| (i, j))) {
            let distance = variable(&mut puzzle, least_distance(j - i), most);
            puzzle.equals(marks[j] - marks[i], distance);
            distances.push(distance);
        }
        puzzle.all_different(&distances);
        let excess = variable(&mut puzzle, 1, most);
        puzzle.equals(marks[1] + excess, marks[last] - marks[last - 1]);
        Some(puzzle.solve_any()?[marks[last]])
    }
}
