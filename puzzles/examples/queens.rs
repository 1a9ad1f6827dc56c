//! The n queens puzzle as a problem of your own, for `docs/adding-a-puzzle.md`.

use statewalk::{Search, SearchProblem};

/// The side of the board, up to 32.
struct Queens(u32);

/// The columns that are taken, and the squares of the next row that each diagonal attacks.
type Attacks = [u32; 3];

impl SearchProblem for Queens {
    type State = Attacks;
    type Action = u32;
    type Cost = u32;

    fn starts(&self) -> impl IntoIterator<Item = Attacks> {
        [[0; 3]]
    }

    fn successors(&self, &[down, left, right]: &Attacks, mut emit: impl FnMut(u32, Attacks)) {
        let mut free = !(down | left | right) & u32::MAX >> (32 - self.0);
        while free != 0 {
            let queen = free & free.wrapping_neg();
            free ^= queen;
            emit(queen.trailing_zeros(), [down | queen, (left | queen) << 1, (right | queen) >> 1]);
        }
    }

    fn is_goal(&self, &[down, ..]: &Attacks) -> bool {
        down == u32::MAX >> (32 - self.0)
    }

    fn is_acyclic(&self) -> bool {
        true
    }
}

fn main() -> Result<(), statewalk::Error> {
    assert_eq!(Search::new().count(&Queens(8))?.to_u128(), Some(92));

    for solution in Search::new().solutions(&Queens(20))?.take(3) {
        println!("{:?}", solution?.actions().collect::<Vec<_>>());
    }
    Ok(())
}

#[test]
fn runs() {
    main().unwrap();
}
