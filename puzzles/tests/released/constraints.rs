//! Exact cover and finite domains.

use statewalk::constraint::{
    Assignment, Choice, CoverBuilder, CoverError, ExactCover, Model, ModelBuilder, ModelState,
    Selection, Sum, Variable,
};
use statewalk::{Error, Search, SearchProblem};

#[test]
fn exact_cover() -> Result<(), Box<dyn std::error::Error>> {
    let mut rota: CoverBuilder<&str> = ExactCover::builder();
    rota.primary(["Mon", "Wed"])?;
    rota.primary_times(["Tue"], 2..=2)?;
    rota.secondary(["van"])?;
    for day in ["Mon", "Wed"] {
        rota.coloured_option([(day, None), ("Tue", None), ("van", Some(1))])?;
        rota.option([day])?;
    }
    assert!(matches!(rota.option(["Mon", "Sun"]), Err(CoverError::UnknownItem { place: 1, .. })));
    rota.symmetry(|&day| match day {
        "Mon" => "Wed",
        "Wed" => "Mon",
        other => other,
    })?;
    let rota = rota.build()?.given([2])?;

    let all = Search::new().solutions(&rota)?.collect::<Result<Vec<_>, _>>()?;
    let last: Selection = all[0].states(&rota).last().unwrap();
    assert_eq!((all.len(), last.options()), (1, &[2, 0][..]));
    Ok(())
}

#[test]
fn a_model() -> Result<(), Error> {
    let mut model: ModelBuilder = Model::builder();
    let (pair, z): (Vec<Variable>, _) = (model.variables(2, 1..=5), model.variable(0..20));
    let (x, y) = (pair[0], pair[1]);
    model.all_different([x, y]);
    model.equal(pair.iter().sum::<Sum>(), z);
    model.not_equal(z - 1, 8);
    model.at_most(2 * x + y * 2, 30);
    model.at_least(-x, -5);
    model.table(&[x, y], [[1, 2], [2, 1], [3, 5], [5, 3], [4, 5], [5, 4], [2, 2]]);
    model.predicate(&[z], |values| values[0] > 3);
    model.minimize(z);
    model.maximize(z);
    model.symmetry(move |it, value| {
        (
            if it == x {
                y
            } else if it == y {
                x
            } else {
                it
            },
            value,
        )
    });
    let model = model.build()?;

    let all = Search::new().solutions(&model)?.collect::<Result<Vec<_>, _>>()?;
    let values: Assignment = model.values(&all[0]);
    assert_eq!((all.len(), values[x] * values[y], values.as_slice()[z.index()]), (2, 15, 8));
    assert_eq!(model.objective_value(all[0].cost()), 8);
    let last: ModelState = all[0].states(&model).last().unwrap();
    assert!(model.is_goal(&last) && model.value(&last, z) == Some(8));

    let choice = Choice::new(x, 3..=3);
    assert_eq!((choice.variable(), choice.values()), (Some(x), 3..=3));
    Ok(())
}
