//! The plugins as libraries.

use statewalk::cli::input::Source;
use statewalk::graph::GraphProblem;
use statewalk::{Objective, Search};
use statewalk_puzzles::graph::{Edges, GraphFile};
use statewalk_puzzles::hanoi::{self, Hanoi, Move, MoveRule, Position, Tower, Wide};
use statewalk_puzzles::sliding::{self, Board, BoardError, Direction, Sliding};
use statewalk_puzzles::tiles::{Bag, Chain, Side, Tile, Tiles, TooManyTiles};

type Ending = Result<(), Box<dyn std::error::Error>>;

#[test]
fn hanoi() -> Ending {
    fn moves<W: hanoi::Word>(start: &Position, rule: MoveRule) -> Option<u64> {
        let puzzle = Hanoi::<W>::new(start, &start.gathered_on("C").ok()?, rule).ok()?;
        Search::new().solve(&puzzle).ok()?.cost()
    }
    let start = Position::tower(2, 3)?;
    assert_eq!(start, Position::new([("A", vec![2, 1]), ("B", vec![]), ("C", vec![])])?);
    assert_eq!(start, start.to_string().parse()?);
    assert_eq!(
        Position::read(&Source::new("start", "A=2,1 B= C="))?.posts().next(),
        Some(("A", &[2, 1][..]))
    );
    assert_eq!(moves::<u32>(&start, MoveRule::Any), Some(3));
    assert_eq!(moves::<u128>(&start, MoveRule::Adjacent), Some(8));
    assert_eq!(moves::<Wide>(&start, MoveRule::Cyclic), Some(7));

    let classic: Hanoi = Hanoi::classic(2, 3)?;
    let solution = Search::new().solve(&classic)?.into_solution().unwrap();
    let first: Move = solution.actions().next().unwrap();
    assert_eq!((first.from(), first.to(), classic.position(solution.start())), (0, 1, start));
    assert_eq!(Position::tower(65, 3), Err(hanoi::Error::TooManyDisks));
    Ok(())
}

#[test]
fn tower() -> Ending {
    let (mut tower, mut told) = (Tower::default(), Vec::new());
    tower.move_stack("A", "C", "B", |step: hanoi::Step<'_>| {
        told.push(format!("{} {}{} {}", step.disk(), step.from(), step.to(), step.position()));
    })?;
    assert_eq!((told.len(), told[0].as_str()), (7, "1 AC A=3,2 B= C=1"));
    assert!(tower.posts().eq([("A", &[][..]), ("B", &[]), ("C", &[3, 2, 1])]));

    let mut small = Tower::new([("x", vec![5]), ("y", vec![])])?;
    assert_eq!(small.move_disk("x", "y")?, 5);
    let again = Tower::from(small.position().clone()).move_disk("x", "y");
    assert_eq!(again, Err(hanoi::Error::EmptyPost("x".into())));
    Ok(())
}

#[test]
fn tiles() -> Ending {
    let mut bag = Bag::new();
    assert!(bag.is_empty());
    bag.add("InnerRight".parse()?, 1)?;
    bag.add(Tile::LeftInner, 2)?;
    assert_eq!(bag, Bag::of([Tile::InnerRight, Tile::LeftInner, Tile::LeftInner])?);
    assert_eq!(bag, bag.to_string().parse()?);
    assert_eq!(bag, Bag::read(&Source::new("bag", "InnerRight LeftInner*2"))?);
    assert_eq!((bag.len(), bag.count(Tile::LeftInner), bag.counts().count()), (3, 2, 2));
    assert_eq!(Bag::random(9, 1)?.len(), 9);
    let _: TooManyTiles = Bag::random(Bag::MAX_TILES + 1, 1).unwrap_err();
    assert_eq!((Tile::ALL.len(), Tile::TopInner.name()), (20, "TopInner"));
    assert_eq!((Tile::LeftBottom.entry(), Tile::LeftBottom.exit()), (Side::Left, Side::Bottom));

    let puzzle = Tiles::new(bag).allow_overlap(false).on_board(2, 1);
    let solution =
        Search::new().objective(Objective::Longest).solve(&puzzle)?.into_solution().unwrap();
    let chain: Chain = solution.state_after(&puzzle, 2).unwrap();
    assert!(chain.is_complete() && chain.tiles() == [Tile::InnerRight, Tile::LeftInner]);
    assert_eq!(chain.layout().last(), Some((Tile::LeftInner, [1, 0])));
    assert_eq!((chain.left_over().len(), puzzle.bag().len()), (1, 3));
    Ok(())
}

#[test]
fn sliding() -> Ending {
    fn solve<W: sliding::Word>(puzzle: &Sliding<W>) -> Vec<Direction> {
        let solution = Search::new().solve(puzzle).unwrap().into_solution().unwrap();
        let last: sliding::State<W> = solution.states(puzzle).last().unwrap();
        assert_eq!(
            (&puzzle.board(solution.start()), &puzzle.board(&last)),
            (puzzle.start(), puzzle.goal())
        );
        solution.actions().collect()
    }
    let (start, goal) = (Board::new(2, 2, [0, 1, 3, 2])?, Board::ordered(2, 2)?);
    assert_eq!(start, Board::read(&Source::new("board", start.to_string()), None)?);
    assert_eq!((goal.width(), goal.height(), goal.tiles()), (2, 2, &[1, 2, 3, 0][..]));
    assert_eq!(solve::<u64>(&Sliding::new(&start, &goal)?), [Direction::Right, Direction::Down]);
    assert_eq!(solve::<u128>(&Sliding::new(&goal, &start)?), [Direction::Up, Direction::Left]);
    assert!(solve::<u64>(&Sliding::new(&goal.shuffled(1), &goal)?).len() <= 6);
    assert_eq!(Board::ordered(6, 1), Err(BoardError::Size(6, 1)));
    Ok(())
}

#[test]
fn graph_files() -> Ending {
    let maze = GraphFile::parse(&Source::new("maze", "S.\n#G\n"), false)?;
    let Edges::Whole(graph) = maze.edges() else { panic!("a maze has whole weights") };
    let (starts, goals) = (maze.starts().to_vec(), maze.goals().to_vec());
    let walk = GraphProblem::new(graph).starting_at(starts)?.ending_at(goals)?;
    assert_eq!(Search::new().solve(&walk)?.cost(), Some(2));

    let roads = GraphFile::parse(&Source::new("roads", "a b 0.5\n"), true)?;
    assert!(matches!(roads.edges(), Edges::Decimal(_)));
    assert_eq!(roads.name(roads.node(&Source::new("--to", "b"))?).to_string(), "b");
    const { assert!(GraphFile::MAX_NODES >= 50_000_000 && GraphFile::MAX_EDGES >= 200_000_000) };
    Ok(())
}
