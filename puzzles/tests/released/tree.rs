//! The abilities of a tree, a direct method by local search, and a problem whose type is erased.

use statewalk::check::Check;
use statewalk::local_search::{Annealing, Neighbourhood};
use statewalk::{
    Direct, DynAction, DynProblem, DynState, Error, InPlace, Objective, Request, Search,
    SearchProblem, Solution, SolutionSymmetry,
};

/// Three coins are laid down in turn, either side up.
struct Coins;

impl SearchProblem for Coins {
    type State = Vec<bool>;
    type Action = bool;
    type Cost = u64;

    fn starts(&self) -> impl IntoIterator<Item = Vec<bool>> {
        [Vec::new()]
    }
    fn successors(&self, row: &Vec<bool>, mut emit: impl FnMut(bool, Vec<bool>)) {
        self.actions(row, |side| emit(side, [&row[..], &[side]].concat()));
    }
    fn is_goal(&self, row: &Vec<bool>) -> bool {
        row.len() == 3
    }
    fn is_tree(&self) -> bool {
        true
    }
    fn in_place(&self) -> Option<impl InPlace<Vec<bool>, bool>> {
        Some(self)
    }
    fn solution_symmetry(&self) -> Option<impl SolutionSymmetry<Vec<bool>, bool>> {
        Some(self)
    }
    fn direct(&self, request: &Request<'_>) -> Option<Direct<Vec<bool>, bool, u64>> {
        let mut row = Row::default();
        Annealing::new(request.node_limit().unwrap_or(1000))
            .run(&mut row, &|| request.should_stop())?;
        Some(Direct::optimal(Solution::new(Vec::new(), row.best.to_vec(), 3)))
    }
}

impl InPlace<Vec<bool>, bool> for Coins {
    fn actions(&self, row: &Vec<bool>, emit: impl FnMut(bool)) {
        [false, true].into_iter().filter(|_| row.len() < 3).for_each(emit);
    }
    fn apply(&self, row: &mut Vec<bool>, &side: &bool) {
        row.push(side);
    }
    fn undo(&self, row: &mut Vec<bool>, _: &bool) {
        row.pop();
    }
    fn replay(&self, row: &mut Vec<bool>, side: &bool) -> bool {
        (row.len() < 3).then(|| self.apply(row, side)).is_some()
    }
    fn restart(&self, _: &mut Vec<bool>, _attempt: u64) -> bool {
        false
    }
}

/// Turning every coin over.
impl SolutionSymmetry<Vec<bool>, bool> for Coins {
    fn class_size(&self, _: &Vec<bool>) -> u64 {
        2
    }
    fn first_moves(&self, _: &Vec<bool>, mut emit: impl FnMut(bool, u64)) -> bool {
        emit(false, 2);
        true
    }
}

/// As many heads as can be had with no two side by side.
#[derive(Default)]
struct Row {
    heads: [bool; 3],
    turned: usize,
    best: [bool; 3],
}

impl Neighbourhood for Row {
    fn value(&self) -> f64 {
        self.heads.iter().map(|&is_head| f64::from(is_head)).sum()
    }
    fn violation(&self) -> f64 {
        self.heads.windows(2).map(|pair| f64::from(pair[0] && pair[1])).sum()
    }
    fn bound(&self) -> f64 {
        2.0
    }
    fn propose(&mut self, random: u64) -> bool {
        self.turned = (random % 3) as usize;
        self.undo();
        true
    }
    fn undo(&mut self) {
        self.heads[self.turned] ^= true;
    }
    fn save(&mut self) {
        self.best = self.heads;
    }
}

#[test]
fn an_erased_tree() -> Result<(), Error> {
    let coins = DynProblem::new(Coins);
    let report = Check::new().run(&coins);
    assert!(report.is_ok(), "{report}");
    assert_eq!(Search::new().count(&coins)?.to_u128(), Some(8));
    assert_eq!(Search::new().distinct(true).count(&coins)?.to_u128(), Some(4));

    let solution = Search::new().solutions(&coins)?.next().unwrap()?;
    let (start, first): (&DynState<'_>, DynAction<'_>) =
        (solution.start(), solution.actions().next().unwrap());
    assert_eq!(start.downcast_ref(), Some(&Vec::<bool>::new()));
    assert!(first.downcast_ref::<bool>().is_some() && first.downcast_ref::<u8>().is_none());
    Ok(())
}

#[test]
fn local_search() {
    let direct = Coins.direct(&Request::new(Objective::Any, &|| false)).unwrap();
    assert!(direct.solution().actions().eq([true, false, true]));
    assert_eq!(direct.bound(), Some(3));

    let annealing =
        Annealing::new(10_000).first_round(500).temperature(1.0, 0.1).penalty(1.0, 3.0).seed(7);
    let best = annealing.run_all(&mut [&mut Row::default(), &mut Row::default()], &|| false);
    assert_eq!(best.map(|(_, value)| value), Some(2.0));
}
