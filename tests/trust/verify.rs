use statewalk::Objective::{Longest, Shortest};
use statewalk::check::{Misstep, verify};
use statewalk::from_fn;

use crate::stairs::{Lie, Stairs, step};

#[test]
fn it_stops_at_the_first_misstep_and_says_how_far_it_got() {
    let stairs = Stairs::up_and_down(4, Lie::None);
    let cases: [(_, _, &[i32], _); 7] = [
        (Shortest, 0, &[2, 2], (None, 2, 4, true)),
        (Shortest, 0, &[2, 1], (None, 2, 3, false)),
        (Shortest, 0, &[2, 3, 2], (Some(Misstep::Illegal), 1, 2, false)),
        (Shortest, 0, &[2, 2, 1], (Some(Misstep::Illegal), 2, 4, false)),
        (Shortest, 2, &[2], (Some(Misstep::NotAStart), 0, 2, false)),
        (Shortest, 0, &[2, 1, -1, 2], (None, 4, 4, true)),
        (Longest, 0, &[2, 1, -1, 2], (Some(Misstep::Repeats(1)), 2, 3, false)),
    ];
    for (objective, start, actions, (misstep, length, end, is_solution)) in cases {
        let got = verify(&stairs, objective, step(start), actions.iter().copied());
        assert_eq!(
            (got.misstep(), got.length(), *got.state(), got.is_solution(), got.reaches_goal()),
            (misstep, length, step(end), is_solution, end == 4),
            "{actions:?}"
        );
    }
}

#[test]
fn a_cost_that_overflows_is_a_misstep() {
    let dear =
        from_fn(0, |&n| [((), n + 1)], |&n| n == 2).with_step_cost(|_, ()| 3_000_000_000_u32);
    let got = verify(&dear, Shortest, 0, [(), ()]);
    assert_eq!((got.misstep(), got.cost()), (Some(Misstep::BadCost), 3_000_000_000));
}
