//! The learning engine on models that take it many conflicts, restarts and threads, and how a plan
//! reaches it.

use fastrand::Rng;
use itertools::Itertools;
use statewalk::constraint::{
    ExactCover, Model, ModelBuilder, Sum, Task, ValueOrder, VariableOrder,
};
use statewalk::{DynProblem, Objective, Search, Status, StopReason, Strategy};

fn learning() -> Search {
    Search::new().strategy(Strategy::Learning).threads(1)
}

fn optimum(search: &Search, model: ModelBuilder) -> i64 {
    let model = model.build().unwrap();
    let outcome = search.solve(&model).unwrap();
    assert_eq!(outcome.status(), Status::Optimal);
    _ = model.values(outcome.solution().unwrap());
    model.objective_value(outcome.cost().unwrap())
}

/// Each pair differs, and no constraint sees that there are too few values.
fn pigeons(count: usize, holes: i64) -> Model {
    let mut model = Model::builder();
    let all = model.variables(count, 0..holes);
    for (place, &a) in all.iter().enumerate() {
        all[..place].iter().for_each(|&b| model.not_equal(a, b));
    }
    model.build().unwrap()
}

/// The figure is that of OEIS A003022.
#[test]
fn threads_that_share_their_findings_agree_with_one() {
    let mut ruler = Model::builder();
    let marks = ruler.variables(8, 0..64);
    marks.windows(2).for_each(|pair| ruler.at_most(pair[0] + 1, pair[1]));
    let pairs = (0..8).flat_map(|right| (0..right).map(move |left| (left, right)));
    ruler.all_different(pairs.map(|(left, right)| marks[right] - marks[left]));
    ruler.equal(marks[0], 0);
    ruler.minimize(marks[7]);
    for threads in 1..=3 {
        let search = learning().threads(threads);
        assert_eq!(optimum(&search, ruler.clone()), 34);
        assert_eq!(search.solve(&pigeons(8, 7)).unwrap().status(), Status::Unsolvable);
        assert_eq!(search.count(&pigeons(7, 7)).unwrap().to_u128(), Some(5040));
    }
}

#[test]
fn it_obeys_the_limits() {
    let hard = pigeons(14, 13);
    let stopped = |search: Search| search.solve(&hard).unwrap().stopped_by();
    assert_eq!(stopped(learning().threads(2).node_limit(3000)), Some(StopReason::Nodes));
    assert_eq!(stopped(learning().time_limit(std::time::Duration::ZERO)), Some(StopReason::Time));
    assert_eq!(stopped(learning().memory_limit(1000)), Some(StopReason::Memory));
    // With little memory it drops clauses sooner, and goes on.
    let cramped = learning().memory_limit(400_000).node_limit(8000).solve(&hard).unwrap();
    assert_eq!(cramped.stopped_by(), Some(StopReason::Nodes));
}

#[test]
fn knapsacks_have_the_optimum_of_a_table_of_weights() {
    for seed in 0..60 {
        let (rng, mut model) = (&mut Rng::with_seed(seed), Model::builder());
        let weights = (0..if seed < 6 { 50 } else { 12 }).map(|_| rng.i64(1..300)).collect_vec();
        let worth = |&weight: &i64| [rng.i64(1..300), weight + 30, weight][seed as usize % 3];
        let (worths, most) =
            (weights.iter().map(worth).collect_vec(), 1 + seed.cast_signed() % 2 * 2);
        let (taken, room) =
            (model.variables(weights.len(), 0..=most), weights.iter().sum::<i64>() / 2);
        let total = |each: &[i64]| taken.iter().zip(each).map(|(it, &one)| it * one).sum::<Sum>();
        model.at_most(total(&weights), room);
        model.maximize(total(&worths));
        // With a second rule the best packing may be no solution, so the bound has to prune.
        let fewest = i64::from(seed >= 30);
        let rivals = [taken[0], taken[1], taken[2]];
        model.any_of(rivals.map(|it| it.at_least(fewest)));

        let best = |first: Option<usize>| {
            let mut table = vec![0; room.unsigned_abs() as usize + 1];
            for (at, _) in (0..weights.len())
                .cartesian_product(0..most)
                .filter(|&it| Some(it) != first.map(|at| (at, 0)))
            {
                let weight = weights[at].unsigned_abs() as usize;
                (weight..table.len())
                    .rev()
                    .for_each(|it| table[it] = table[it].max(table[it - weight] + worths[at]));
            }
            let (weight, worth) = first.map_or((0, 0), |at| (weights[at], worths[at]));
            table[(room - weight).unsigned_abs() as usize] + worth
        };
        let expected =
            if fewest == 0 { best(None) } else { (0..3).map(Some).map(best).max().unwrap() };
        assert_eq!(optimum(&learning().node_limit(100_000), model), expected, "{seed}");
    }
}

#[test]
fn knapsacks_whose_amounts_have_gaps_have_the_optimum_of_brute_force() {
    for seed in 0..200 {
        let (rng, mut model) = (&mut Rng::with_seed(seed), Model::builder());
        let amounts = (0..4).map(|_| [0, rng.i64(1..4), rng.i64(4..9)]).collect_vec();
        let taken = model.variables(4, 0..=8);
        for (&it, amounts) in taken.iter().zip(&amounts) {
            model.within(it, amounts.map(|amount| amount..=amount));
        }
        let [weights, worths] = [(); 2].map(|()| [(); 4].map(|()| rng.i64(1..9)));
        let total = |each: [i64; 4]| taken.iter().zip(each).map(|(it, one)| it * one).sum::<Sum>();
        let room = rng.i64(5..80);
        model.at_most(total(weights), room);
        model.maximize(total(worths));
        let dot =
            |all: &[i64], each: [i64; 4]| all.iter().zip(each).map(|(a, b)| a * b).sum::<i64>();
        let fitting =
            amounts.into_iter().multi_cartesian_product().filter(|it| dot(it, weights) <= room);
        assert_eq!(
            Some(optimum(&learning(), model)),
            fitting.map(|it| dot(&it, worths)).max(),
            "{seed}"
        );
    }
}

/// The other statement has a sum for each time, and none of the scheduling propagators.
#[test]
fn schedules_have_the_optimum_of_a_sum_for_each_time() {
    for seed in 0..24 {
        let (rng, capacity) = (&mut Rng::with_seed(seed), 1 + seed.cast_signed() % 4);
        let tasks =
            (0..6).map(|_| (rng.i64(0..6), rng.i64(1..5), rng.i64(1..=capacity))).collect_vec();
        let mut model = Model::builder();
        let starts = tasks.iter().map(|it| model.variable(it.0..=25)).collect_vec();
        model.at_most(starts[0] + tasks[0].1, starts[1]);
        model.minimize(starts.iter().zip(&tasks).map(|(start, it)| start * it.2).sum::<Sum>());
        let mut plain = model.clone();
        let demands = starts.iter().zip(&tasks).map(|(start, it)| (Task::new(start, it.1), it.2));
        model.cumulative(demands, capacity);
        for time in 0..30 {
            let load = starts
                .iter()
                .zip(&tasks)
                .map(|(start, it)| (start.at_most(time) - start.at_most(time - it.1)) * it.2);
            plain.at_most(load.sum::<Sum>(), capacity);
        }
        assert_eq!(optimum(&learning(), model), optimum(&learning(), plain), "{seed}");
    }
}

#[test]
fn covers_have_the_counts_and_costs_that_backtracking_finds() {
    let mut solvable = 0;
    for seed in 0..300 {
        let (rng, mut cover) = (&mut Rng::with_seed(seed), ExactCover::builder());
        cover.primary(0..3).unwrap();
        cover.primary_times([3], rng.u32(0..2)..=rng.u32(1..4)).unwrap();
        cover.secondary(4..6).unwrap();
        for _ in 0..12 {
            let first = rng.u8(..4);
            let items = (0..6).filter(|&item| item == first || rng.u8(..4) == 0).collect_vec();
            let colour = |item| (item, (item > 3 && rng.bool()).then(|| rng.u32(..2)));
            let option = cover.coloured_option(items.into_iter().map(colour)).unwrap();
            cover.cost(option, if seed % 2 == 0 { 1 } else { rng.u32(..9) }).unwrap();
        }
        let cover = cover.build().unwrap().given(0..usize::from(seed % 3 == 0)).unwrap();
        let count = Search::new().count(&cover).unwrap().to_u128();
        assert_eq!(learning().count(&cover).unwrap().to_u128(), count, "{seed}");
        solvable += usize::from(count > Some(1));
        for objective in [Objective::Shortest, Objective::Longest] {
            let [ours, plain] = [learning(), Search::new()]
                .map(|it| it.objective(objective).solve(&cover).unwrap());
            assert_eq!((ours.status(), ours.cost()), (plain.status(), plain.cost()), "{seed}");
            assert!(ours.solution().is_none_or(|it| it.state_after(&cover, it.length()).is_some()));
        }
    }
    assert!(solvable > 100, "{solvable} of 300 tests little");
}

/// Backtracking finds the contradiction among the last three again for each value of the others.
#[test]
fn a_plan_turns_to_it_where_backtracking_stalls_even_through_a_box() {
    let mut model = Model::builder();
    let free = model.booleans(43);
    (0..3).for_each(|at| model.not_equal(free[40 + at], free[40 + (at + 1) % 3]));
    let (model, search) = (model.build().unwrap(), Search::new().node_limit(100_000));
    let outcome = search.solve(&DynProblem::<u64>::new(&model)).unwrap();
    assert_eq!((outcome.status(), outcome.strategy()), (Status::Unsolvable, Strategy::Learning));
    assert_eq!(search.count_limit(2).count(&model).unwrap().stopped_by(), None);
}

/// Each variable takes a move, and learning would make a literal for each of its values.
#[test]
fn backtracking_first_runs_for_as_long_as_loading_for_learning_would_take() {
    let mut model = Model::builder();
    for _ in 0..400 {
        let row = model.variables(60, 0..100);
        model.all_different(row);
    }
    let search = Search::new().objective(Objective::Any).threads(1);
    let outcome = search.solve(&model.build().unwrap()).unwrap();
    let [step] = outcome.explanation().steps() else { panic!("{}", outcome.explanation()) };
    assert_eq!((step.method, step.has_answered), ("backtracking", true));
    assert!(step.expanded >= 24_000);
}

/// The lengths are about those at which a sum is split, and at which its last part has one term.
#[test]
fn a_sum_that_is_split_keeps_its_solutions() {
    for length in [1024, 1025, 1057] {
        let mut model = Model::builder();
        let flags = model.booleans(length);
        let weighted = flags.iter().zip([3, 5].into_iter().cycle()).map(|(flag, by)| flag * by);
        model.equal(weighted.sum::<Sum>(), 5);
        let count = Search::new().threads(1).count(&model.build().unwrap()).unwrap();
        assert_eq!(count.to_u128(), Some(length as u128 / 2));
    }
}

#[test]
fn long_sums_and_chains_take_little_work() {
    let search = Search::new().threads(1).node_limit(50_000);
    let mut model = Model::builder();
    let flags = model.booleans(20_000);
    model.maximize(flags.iter().sum::<Sum>());
    assert_eq!(optimum(&search, model), 20_000);

    let mut model = Model::builder();
    let mut chain = model.variables(20_000, 0..40_000);
    Rng::with_seed(0).shuffle(&mut chain);
    chain.windows(2).rev().for_each(|pair| model.at_most(pair[0] + 1, pair[1]));
    model.minimize(chain[19_999]);
    assert_eq!(optimum(&search, model), 19_999);
}

#[test]
fn an_order_a_hint_and_a_seed_each_decide_the_first_solution() {
    let first = |steer: &dyn Fn(&mut ModelBuilder, &[statewalk::constraint::Variable])| {
        let mut model = Model::builder();
        let all = model.variables(5, 0..5);
        model.all_different(&all);
        steer(&mut model, &all);
        let model = model.build().unwrap();
        model.values(learning().solve(&model).unwrap().solution().unwrap()).as_slice().to_vec()
    };
    let descending =
        first(&|model, all| model.branch_on(all, VariableOrder::InOrder, ValueOrder::Greatest));
    assert_eq!(descending, [4, 3, 2, 1, 0]);
    let hinted =
        first(&|model, all| all.iter().zip([2, 0, 4, 1, 3]).for_each(|(&x, v)| model.hint(x, v)));
    assert_eq!(hinted, [2, 0, 4, 1, 3]);
    let seeded = [1, 1, 2, 3].map(|seed| first(&|model, _| model.seed(seed)));
    assert!(seeded[0] == seeded[1] && !seeded.iter().all_equal());
}
