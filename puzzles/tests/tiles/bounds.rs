//! No bound may be below what a chain can really gain.

use fastrand::Rng;
use statewalk::{InPlace, Objective, Search, SearchProblem, Strategy};
use statewalk_puzzles::tiles::{Bag, Tile, Tiles};

use crate::oracle::{Instance, chain_of, curled_chain, size};
use crate::skewed::FAMILIES;

/// The bound on the whole length, before any of these tiles is laid and after each.
fn bounds(tiles: &Tiles, laid: &[Tile]) -> Vec<Option<usize>> {
    let (bound, moves) = (tiles.optimistic_bound().unwrap(), tiles.in_place().unwrap());
    let mut chain = tiles.starts().into_iter().next().unwrap();
    let mut bounds = vec![bound(&chain)];
    for tile in laid {
        moves.apply(&mut chain, tile);
        bounds.push(bound(&chain));
    }
    bounds.into_iter().enumerate().map(|(laid, more)| Some(laid + more? as usize)).collect()
}

/// Checks the bounds along a chain whose bag holds its tiles and `extra`.
fn assert_never_cut_off(chain: &[Tile], extra: &[Tile]) {
    let bag = Bag::of(chain.iter().chain(extra).copied()).unwrap();
    for board in [None, Some(size(chain))] {
        let instance = Instance { board, ..Instance::new(bag) };
        let bounds = bounds(&instance.problem(), chain);
        let holds = bounds.iter().all(|&bound| bound >= Some(chain.len()));
        assert!(holds, "{instance:?}\n{chain:?}\n{bounds:?}");
    }
}

#[test]
fn every_state_of_a_small_bag_is_bounded_from_above() {
    let mut rng = Rng::with_seed(1);
    for tiles in (4..18).cycle().take(420) {
        let instance = Instance::random(&mut rng, tiles);
        let problem = instance.problem();
        instance.longest(&mut Vec::new(), &mut |chain, best| {
            let bound = bounds(&problem, chain).pop().unwrap();
            assert!(bound >= best, "{instance:?} {chain:?}: {bound:?} < {best:?}");
            if instance.overlap && instance.board.is_none() {
                assert_eq!(bound, best, "the count bound is exact for {instance:?} {chain:?}");
            }
        });
    }
}

#[test]
fn no_short_chain_is_cut_off() {
    let mut unfinished = vec![vec![0]];
    while let Some(steps) = unfinished.pop() {
        let chain = chain_of(&steps);
        if Instance::new(Bag::of(chain.iter().copied()).unwrap()).allows(&chain) {
            assert_never_cut_off(&chain, &[]);
            let last = steps[steps.len() - 1];
            let longer = [0, 1, 3].map(|turn| [&steps[..], &[(last + turn) % 4]].concat());
            unfinished.extend(longer.into_iter().filter(|steps| steps.len() <= 11));
        }
    }
}

#[test]
fn no_tightly_curled_chain_is_cut_off() {
    let mut rng = Rng::with_seed(2);
    for length in (8..70).cycle().take(800) {
        let chain = curled_chain(&mut rng, length);
        assert_never_cut_off(&chain, &[]);
        assert_within_joint_bound(&chain);
        assert_never_cut_off(&chain, &[(); 3].map(|()| rng.choice(Tile::ALL).unwrap()));
    }
}

#[test]
fn no_chain_that_strays_far_from_its_start_is_cut_off() {
    for heading in 0..4 {
        for far in 20..110 {
            let legs = [(0, far), (1, 3), (2, 3), (3, 2), (0, 2), (1, 1), (2, 1)];
            let steps = legs.map(|(turn, steps)| vec![(heading + turn) % 4; steps]).concat();
            assert_never_cut_off(&chain_of(&steps), &[]);
        }
    }
}

#[test]
fn geometry_lowers_the_count_bound() {
    let bound = |tiles: Tiles| bounds(&tiles, &[])[0];
    let bag = |text: &str| Tiles::new(text.parse().unwrap());
    // The last tile would lie on the first.
    assert_eq!(bound(bag("InnerRight LeftTop BottomLeft RightBottom TopInner")), None);
    // With no straights to widen it, a spiral closes after two turns.
    let curl = bag("InnerRight LeftTop*9 BottomLeft*9 RightBottom*9 TopRight*9 RightInner");
    assert_eq!((bound(curl.clone().allow_overlap(true)), bound(curl)), (Some(36), Some(4)));
    assert_eq!(bound(bag("InnerRight LeftRight*90 LeftInner").on_board(20, 20)), Some(20));
}

/// The bound that the direct method states, which is the joint one unless the chain that it builds
/// meets the other. With no moves allowed, that chain is only the construction's.
fn stated_bound(instance: &Instance) -> Option<u32> {
    let search = Search::new().objective(Objective::Longest).strategy(Strategy::Direct);
    search.node_limit(1).solve(&instance.problem()).ok()?.bound()
}

/// Checks the joint bound on the bag of a chain's own tiles, all of which can therefore be laid.
fn assert_within_joint_bound(chain: &[Tile]) {
    let bag = Bag::of(chain.iter().copied()).unwrap();
    for board in [None, Some(size(chain))] {
        let instance = Instance { board, ..Instance::new(bag) };
        // Where the construction lays nothing, it states no bound.
        let bound = stated_bound(&instance).unwrap_or(bag.len());
        assert_eq!(bound, bag.len(), "{instance:?}\n{chain:?}");
    }
}

#[test]
fn no_spiral_that_uses_up_a_skewed_bag_is_cut_off() {
    let mut rng = Rng::with_seed(3);
    let search = Search::new().objective(Objective::Longest).strategy(Strategy::Direct);
    let search = search.node_limit(20_000);
    for (family, size) in FAMILIES[..3].iter().cycle().zip((60..1500).step_by(47)) {
        let outcome = search.solve(&Tiles::new(family.draw(&mut rng, size).0)).unwrap();
        let chain: Vec<_> = outcome.solution().unwrap().actions().collect();
        let reverse = |tile: &Tile| {
            let sides = (tile.exit(), tile.entry());
            Tile::ALL.into_iter().find(|other| (other.entry(), other.exit()) == sides).unwrap()
        };
        for chain in [chain.iter().rev().map(reverse).collect(), chain] {
            assert_never_cut_off(&chain, &[]);
            assert_within_joint_bound(&chain);
        }
    }
}

#[test]
fn no_chain_that_fills_a_board_is_cut_off() {
    for board in [(2, 6), (3, 4), (4, 3), (5, 3)] {
        let mut unfinished = [0, 1, 2, 3].map(|step| vec![step]).to_vec();
        while let Some(steps) = unfinished.pop() {
            let chain = chain_of(&steps);
            let bag = Bag::of(chain.iter().copied()).unwrap();
            if (Instance { board: Some(board), ..Instance::new(bag) }).allows(&chain) {
                assert_never_cut_off(&chain, &[]);
                if chain.len() as u32 == board.0 * board.1 {
                    assert_within_joint_bound(&chain);
                }
                let last = steps[steps.len() - 1];
                unfinished
                    .extend([0, 1, 3].map(|turn| [&steps[..], &[(last + turn) % 4]].concat()));
            }
        }
    }
}

#[test]
fn each_further_bound_is_needed_by_some_bag() {
    let bound = |text: &str, board| {
        stated_bound(&Instance { board, ..Instance::new(text.parse().unwrap()) })
    };
    let turns = "LeftTop*30 BottomLeft*30 RightBottom*30 TopRight*30 BottomRight*30 RightTop*30 \
                 TopLeft*30 LeftBottom*30";
    // Colouring: 16 cells of 81 have an even row and an even column.
    assert_eq!(
        bound(&format!("InnerRight InnerTop LeftInner TopInner {turns}"), Some((9, 9))),
        Some(67)
    );
    // Runs: three of them, of eight straights each.
    let snake =
        "InnerRight LeftRight*40 LeftTop BottomLeft RightLeft*40 RightTop BottomRight LeftInner";
    assert_eq!(bound(snake, Some((10, 10))), Some(30));
}
