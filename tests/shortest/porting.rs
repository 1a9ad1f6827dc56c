//! Closures, costs of every type, and adapted and erased problems.

use std::rc::Rc;

use fastrand::Rng;
use statewalk::{
    Adapted, Cost, DynProblem, Error, Objective, Search, SearchProblem, Status, Strategy, from_fn,
};

use crate::net::{Net, every_search};
use crate::random::random_net;

fn nets() -> impl Iterator<Item = Net> {
    let mut random = Rng::with_seed(21);
    (0..200).map(move |round| {
        let mut net = random_net(&mut random, 9, 14, [0, 2, 30][round % 3], |weight| weight);
        net.starts = vec![0];
        net
    })
}

#[test]
fn closures_that_stay_on_one_thread_find_the_shortest_path() {
    for net in nets() {
        let (search, start, mut calls) = (Search::new(), Rc::new(0), 0);
        let onward = |at: &Rc<usize>| {
            let arcs = net.arcs.iter().filter(|arc| arc.0 == **at);
            arcs.map(|arc| (Rc::new(arc.1), arc.2)).collect::<Vec<_>>()
        };
        let is_goal = |at: &Rc<usize>| net.goals.contains(at);
        let counted = |at: &Rc<usize>| {
            calls += 1;
            onward(at)
        };
        let blind = search.dijkstra(&start, counted, is_goal).unwrap();
        assert_eq!((blind.cost(), blind.stats().expanded()), (net.shortest(), calls));
        let informed = search.astar(&start, onward, |at| net.estimates[**at], is_goal).unwrap();
        assert!(matches!(informed.status(), Status::Optimal | Status::Unsolvable));
        if let Some((path, cost)) = informed.into_path() {
            let step = |pair: &[Rc<usize>]| {
                onward(&pair[0]).iter().filter(|it| it.0 == pair[1]).map(|it| it.1).min()
            };
            assert_eq!([path.windows(2).map(step).sum(), Some(cost)], [net.shortest(); 2]);
            assert!(path[0] == start && is_goal(&path[path.len() - 1]));
        }
        let fewest =
            search.bfs(&start, |at| onward(at).into_iter().map(|it| it.0), is_goal).unwrap();
        assert!(net.weighted || fewest.cost() == net.shortest().map(u64::from));
    }
}

#[test]
fn a_closure_that_fails_ends_the_search_with_its_error() {
    let onward = |&n: &u8| if n == 5 { Err("five") } else { Ok([(n + 1, 1_u8)]) };
    let ending = |goal| Search::new().try_astar(&0, onward, |_| 0, |&n| Ok(n == goal)).unwrap();
    assert_eq!((ending(5).unwrap().cost(), ending(6).err()), (Some(5), Some("five")));
    let refusing = Search::new().try_astar(&0, onward, |_| 0, |_| Err("goal")).unwrap();
    assert_eq!(refusing.err(), Some("goal"));
}

#[test]
fn every_primitive_is_a_cost_and_a_negative_one_is_an_error() {
    fn is_a_cost<C: Cost>() -> bool {
        C::ONE.checked_add(C::ONE).map(C::to_f64) == Some(2.0)
    }
    fn line<C: Cost>(step: C, length: u8) -> [Result<Option<C>, Error>; 2] {
        let own = Search::new().dijkstra(&0, |&n| [(n + 1, step)], |&n| n == length);
        let problem = crate::closures::from_fn(0, |&n| [((), n + 1)], |&n| n == length)
            .with_step_cost(|_, ()| step)
            .with_heuristic(|_| C::ZERO);
        // Beam search runs on boxes, with the costs widened.
        let boxed = Search::new().strategy(Strategy::Beam).solve(&problem);
        [own.map(|it| it.cost()), boxed.map(|it| it.cost())]
    }
    assert_eq!(line(50_u8, 5), [Ok(Some(250)), Ok(Some(250))]);
    assert_eq!(line(50_u8, 6), [Err(Error::CostOverflow), Err(Error::CostOverflow)]);
    assert_eq!(line(0.25_f32, 6), [Ok(Some(1.5)), Ok(Some(1.5))]);
    assert_eq!(line(1_i128 << 63, 2), [Err(Error::CostOverflow), Err(Error::CostOverflow)]);
    assert!(line(-1_i128, 2).iter().all(|it| matches!(it, Err(Error::InvalidProblem(_)))));
    assert!(line(-1_f32, 2).iter().all(|it| matches!(it, Err(Error::InvalidProblem(_)))));

    assert!(
        is_a_cost::<usize>() && is_a_cost::<isize>() && is_a_cost::<u16>() && is_a_cost::<u128>()
    );
    assert!(is_a_cost::<i8>() && is_a_cost::<i16>() && is_a_cost::<i32>() && is_a_cost::<i64>());
}

#[test]
fn a_bare_decimal_is_an_f64_at_once() {
    let halves = from_fn(0, |&n| [((), n + 1)], |&n| n == 3).with_step_cost(|_, ()| 0.5);
    // A method call needs the type to be known already.
    let mut stepper = Search::new().stepper(&halves).unwrap();
    stepper.step(9);
    assert!((stepper.finish().unwrap().cost().unwrap() - 1.5).abs() < f64::EPSILON);
}

#[test]
fn an_adapted_problem_is_solved_as_one_made_so() {
    for net in nets().step_by(4) {
        let mut other = net.clone();
        (other.starts, other.goals) = (vec![3, 4], vec![7]);
        let moved =
            Adapted::new(&net).starting_at([net.node(3), net.node(4)]).ending_at([net.node(7)]);
        assert!(moved.heuristic().is_none() && moved.ranking().is_some());
        let moved = moved.with_heuristic(|_| 0);
        for (strategy, search) in every_search() {
            let answer = search.solve(&moved).unwrap();
            other.audit(&answer, Objective::Shortest, other.shortest(), strategy.name());
        }
        let tested = moved.ending_where(|node| node.number == 7);
        assert!(tested.goals().is_none() && tested.is_goal(&net.node(7)));
        assert!(Adapted::new(&net).starting_at([net.node(3)]).heuristic().is_some());
    }
}

#[test]
fn an_erased_problem_gives_the_same_answers() {
    for net in nets().step_by(4) {
        let erased = DynProblem::new(&net);
        for (strategy, search) in every_search().filter(|(strategy, _)| *strategy != Strategy::Auto)
        {
            let (own, boxed) = (search.solve(&net).unwrap(), search.solve(&erased).unwrap());
            assert_eq!((own.status(), own.cost()), (boxed.status(), boxed.cost()), "{strategy}");
            let actions = boxed.solution().into_iter().flat_map(statewalk::Solution::actions);
            let actions = actions.map(|action| *action.downcast_ref::<usize>().unwrap());
            assert!(
                actions.eq(own.solution().into_iter().flat_map(statewalk::Solution::actions)),
                "{strategy}"
            );
        }
    }
}

#[test]
#[should_panic = "belongs to another problem"]
fn an_erased_problem_refuses_another_one_s_state() {
    let net = Net::<u32>::chain(2);
    let [one, other] = [DynProblem::new(&net), DynProblem::new(&net)];
    one.is_goal(&other.starts().into_iter().next().unwrap());
}

#[cfg(feature = "serde")]
#[test]
fn results_are_read_back_as_they_were_written() {
    let sum =
        Search::new().dijkstra(&1, |&n: &u32| [(n + 1, 1.5), (n * 2, 2.0)], |&n| n == 9).unwrap();
    let mut saved = serde_json::to_value(&sum).unwrap();
    assert_eq!(serde_json::from_value(saved.clone()).ok().as_ref(), Some(&sum));
    // The first release wrote no `nearest`.
    saved.as_object_mut().unwrap().remove("nearest").unwrap();
    assert_eq!(serde_json::from_value(saved.clone()).ok().as_ref(), Some(&sum));
    saved["solution"]["length"] = 1.into();
    assert!(serde_json::from_value::<statewalk::Outcome<u32, u32, f64>>(saved).is_err());

    let space = Search::new().explore(&Net::<u32>::chain(3)).unwrap();
    assert_eq!(serde_json::from_value(serde_json::to_value(&space).unwrap()).ok(), Some(space));
}
