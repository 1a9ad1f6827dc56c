//! An optimisation as a `Model`: the shortest Golomb ruler, on which no two pairs of marks are the
//! same distance apart.

use statewalk::constraint::Model;
use statewalk::{Search, Status};

const MARKS: usize = 8;

fn main() -> Result<(), statewalk::Error> {
    let mut model = Model::builder();
    let marks = model.variables(MARKS, 0..64);
    model.equal(marks[0], 0);

    let mut distances = Vec::new();
    for right in 0..MARKS {
        for left in 0..right {
            // The gaps between the two marks all differ, so they add up to 1 + 2 + ... at least.
            let least: i64 = (1..).take(right - left).sum();
            let distance = model.variable(least..64);
            model.equal(marks[right] - marks[left], distance);
            distances.push(distance);
        }
    }
    model.all_different(distances);
    // Of a ruler and its mirror image, one is enough.
    model.at_most(marks[1] + 1, marks[MARKS - 1] - marks[MARKS - 2]);
    model.minimize(marks[MARKS - 1]);
    let model = model.build()?;

    let outcome = Search::new().solve(&model)?;
    let length = outcome.cost().map(|cost| model.objective_value(cost));
    assert_eq!((outcome.status(), length), (Status::Optimal, Some(34)));
    if let Some(best) = outcome.solution() {
        let values = model.values(best);
        println!("{:?}", marks.iter().map(|&mark| values[mark]).collect::<Vec<_>>());
    }
    Ok(())
}

#[test]
fn runs() {
    main().unwrap();
}
