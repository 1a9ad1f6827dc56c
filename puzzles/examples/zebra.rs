//! The zebra puzzle as a `Model`. Five houses stand in a row, and each has its own colour, owner,
//! drink, brand of cigarettes and pet. Who drinks water, and who owns the zebra?

use statewalk::Search;
use statewalk::constraint::{Model, ModelBuilder, Variable};

/// Five things of one kind. Each variable is the number of the house that has that thing.
fn one_to_a_house(model: &mut ModelBuilder) -> [Variable; 5] {
    let things = [(); 5].map(|()| model.variable(1..=5));
    model.all_different(things);
    things
}

fn main() -> Result<(), statewalk::Error> {
    let mut model = Model::builder();
    let [red, green, ivory, yellow, blue] = one_to_a_house(&mut model);
    let owners @ [english, spanish, ukrainian, norwegian, japanese] = one_to_a_house(&mut model);
    let [coffee, tea, milk, juice, water] = one_to_a_house(&mut model);
    let [old_gold, kools, chesterfield, lucky_strike, parliament] = one_to_a_house(&mut model);
    let [dog, snails, fox, horse, zebra] = one_to_a_house(&mut model);

    model.equal(english, red);
    model.equal(spanish, dog);
    model.equal(coffee, green);
    model.equal(ukrainian, tea);
    model.equal(green, ivory + 1);
    model.equal(old_gold, snails);
    model.equal(kools, yellow);
    model.equal(milk, 3);
    model.equal(norwegian, 1);
    model.equal(lucky_strike, juice);
    model.equal(japanese, parliament);
    for neighbours in [[chesterfield, fox], [kools, horse], [norwegian, blue]] {
        model.predicate(&neighbours, |houses| houses[0].abs_diff(houses[1]) == 1);
    }
    let model = model.build()?;

    let mut answers = Vec::new();
    for solution in Search::new().solutions(&model)? {
        let place = model.values(&solution?);
        let names = ["Englishman", "Spaniard", "Ukrainian", "Norwegian", "Japanese"];
        let who = |thing| owners.iter().position(|&owner| place[owner] == place[thing]);
        let [drinker, keeper] = [water, zebra].map(|thing| who(thing).map_or("", |at| names[at]));
        println!("The {drinker} drinks water, and the {keeper} owns the zebra.");
        answers.push([drinker, keeper]);
    }
    assert_eq!(answers, [["Norwegian", "Japanese"]]);
    Ok(())
}

#[test]
fn runs() {
    main().unwrap();
}
