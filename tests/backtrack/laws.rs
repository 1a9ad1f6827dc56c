//! `check` on the abilities that backtracking uses.

use statewalk::check::{Check, Finding, Law};
use statewalk::{Engines, InPlace, MergeKey, SearchProblem, SolutionSymmetry};

/// Words of four bits with two ones. Flipping every bit is a symmetry.
#[derive(Clone, Copy, PartialEq)]
enum Words {
    Honest,
    KeyForgetsTheOnes,
    WeightTooGreat,
    ClassTooLarge,
    ReplayRefuses,
    RestartSkipsAMove,
}

impl SearchProblem for Words {
    type State = Vec<bool>;
    type Action = bool;
    type Cost = u32;
    const ENGINES: Engines = Engines::NONE;

    fn starts(&self) -> impl IntoIterator<Item = Vec<bool>> {
        [Vec::new()]
    }

    fn successors(&self, word: &Vec<bool>, mut emit: impl FnMut(bool, Vec<bool>)) {
        self.actions(word, |bit| emit(bit, [&word[..], &[bit]].concat()));
    }

    fn is_goal(&self, word: &Vec<bool>) -> bool {
        word.len() == 4 && ones(word) == 2
    }

    fn is_tree(&self) -> bool {
        true
    }

    fn in_place(&self) -> Option<impl InPlace<Vec<bool>, bool>> {
        Some(self)
    }

    fn merge_key(&self) -> Option<impl MergeKey<Vec<bool>>> {
        Some(self)
    }

    fn solution_symmetry(&self) -> Option<impl SolutionSymmetry<Vec<bool>, bool>> {
        Some(self)
    }
}

fn ones(word: &[bool]) -> u64 {
    word.iter().map(|&bit| u64::from(bit)).sum()
}

impl InPlace<Vec<bool>, bool> for Words {
    fn actions(&self, word: &Vec<bool>, emit: impl FnMut(bool)) {
        [false, true].into_iter().filter(|_| word.len() < 4).for_each(emit);
    }

    fn apply(&self, word: &mut Vec<bool>, &bit: &bool) {
        word.push(bit);
    }

    fn undo(&self, word: &mut Vec<bool>, _: &bool) {
        word.pop();
    }

    fn replay(&self, word: &mut Vec<bool>, &bit: &bool) -> bool {
        let is_legal = word.len() < if *self == Self::ReplayRefuses { 3 } else { 4 };
        word.extend(is_legal.then_some(bit));
        is_legal
    }

    fn restart(&self, word: &mut Vec<bool>, _: u64) -> bool {
        word.extend((*self == Self::RestartSkipsAMove).then_some(true));
        true
    }
}

impl MergeKey<Vec<bool>> for Words {
    fn words(&self) -> usize {
        2
    }

    fn write(&self, word: &Vec<bool>, key: &mut [u64]) -> bool {
        let ones = if *self == Self::KeyForgetsTheOnes { 0 } else { ones(word) };
        key.copy_from_slice(&[word.len() as u64, ones]);
        true
    }
}

impl SolutionSymmetry<Vec<bool>, bool> for Words {
    fn class_size(&self, _: &Vec<bool>) -> u64 {
        if *self == Self::ClassTooLarge { 4 } else { 2 }
    }

    fn first_moves(&self, _: &Vec<bool>, mut emit: impl FnMut(bool, u64)) -> bool {
        emit(false, if *self == Self::WeightTooGreat { 3 } else { 2 });
        true
    }
}

#[test]
fn honest_problems_keep_the_laws() {
    for report in [Check::new().run(&Words::Honest), Check::new().run(&crate::cover::queens(6))] {
        assert!(report.findings().all(|(_, finding)| *finding == Finding::Held), "{report}");
        let laws: Vec<_> = report.findings().map(|(law, _)| law).collect();
        assert!(laws.contains(&Law::MergeKey) && laws.contains(&Law::SolutionSymmetry));
    }
}

#[test]
fn each_lie_breaks_its_own_law() {
    for (lie, law) in [
        (Words::KeyForgetsTheOnes, Law::MergeKey),
        (Words::WeightTooGreat, Law::SolutionSymmetry),
        (Words::ClassTooLarge, Law::SolutionSymmetry),
        (Words::ReplayRefuses, Law::InPlace),
        (Words::RestartSkipsAMove, Law::InPlace),
    ] {
        let report = Check::new().run(&lie);
        assert!(report.faults().map(|(broken, _)| broken).eq([law]), "{report}");
    }
}
