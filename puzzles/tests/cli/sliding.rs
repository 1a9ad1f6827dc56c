//! Sliding boards, read and written.

use statewalk::SearchProblem;
use statewalk::cli::Present;
use statewalk::cli::input::Source;
use statewalk_puzzles::sliding::{Board, Sliding};

use crate::{feed, run};

fn read(text: &str, size: &str) -> Result<Board, String> {
    Board::read(&Source::new("board", text), size.parse().ok()).map_err(|error| error.to_string())
}

#[test]
fn rows_give_the_shape_however_they_are_written() {
    for text in [
        "4 1 3\n2 0 5",
        "4,1,3\r\n2,_,5\r\n,,\r\n",
        "# mine\n4;1;3\n\n2;.;5 # last",
        "4\t1\t3\n2\t0\t5.0",
        "4 1 3 / 2 0 5",
        "4 1 3; 2 0 5;",
        "4 1 3 | 2 0 5",
        "[[4, 1, 3], [2, 0, 5]]",
        "[\n  [\"4\", \"1\", \"3\"],\n  [\"2\", \"_\", \"5\"]\n]",
        "+---+---+---+\n| 4 | 1 | 3 |\n+---+---+---+\n| 2 | _ | 5 |\n+---+---+---+",
        "sep=;\n4;1;3\n2;0;5",
        "413 2_5",
        "413\n2x5",
        "4 1 3\n2 * 5",
        "# mine\n4 1 3\n2 # 5",
        "4 1 3 / 2 # 5",
        "413\n2#5",
        "# 2024-05-01\n4,1,3\n2,,5",
        "4 1 3 # 1\n2 0 5 # 2",
        "4 1 3\n2 - 5",
        "4 1 3\n2 6 5",
        "4,1,3\n2,,5",
        "4,1,3,\n2,,5,",
        "[[4, 1, 3], [2, null, 5]]",
        "board = np.array([[4, 1, 3],\n  [2, -1, 5]])",
        "{\"size\": 3, \"tiles\": [[4, 1, 3], [2, 0, 5]]}",
        "| 4 | 1 | 3 |\n|---|---|---|\n| 2 |   | 5 |",
        "4 1 3\n2   5",
        "04 01 03\n02 00 05",
    ] {
        assert_eq!(read(text, ""), Ok(Board::new(3, 2, [4, 1, 3, 2, 0, 5]).unwrap()), "{text}");
    }
}

#[test]
fn a_plain_list_is_square_unless_a_size_is_given() {
    for text in
        ["3 1 0 2", "3;1;0;2", "3\n1\n0\n2", "[3, 1, 0, 2]", "(3)(1)(0)(2)", "3102", "“3 1 . 2”"]
    {
        assert_eq!(read(text, ""), Ok(Board::new(2, 2, [3, 1, 0, 2]).unwrap()), "{text}");
        assert_eq!(read(text, "1x4"), Ok(Board::new(1, 4, [3, 1, 0, 2]).unwrap()), "{text}");
    }
}

#[test]
fn what_is_no_board_is_refused_at_its_place() {
    for (text, size, cause) in [
        ("# none", "", "board: there are no numbers"),
        ("1 2\n0 x", "", "line 2, column 3: `x` is not a tile"),
        ("1 2 -3 0", "", "column 5: `-3` is not a tile"),
        ("1,3,1\n2,1,4\n3", "", "this row has 1 cells"),
        ("1 2 3 5", "", "column 7: there is no tile 5"),
        ("1 2 1 0", "", "column 5: 1 stands twice, and 3 is missing"),
        ("1 2 3 4 5 0", "", "6 numbers do not make a square"),
        ("1 2 3 4 5 0", "2x2", "column 9: the board has 4 cells, but 6 numbers"),
        ("1 2 3\n4 5 0", "2x3", "these rows make a 3x2 board, not 2x3"),
        ("1,2,3\n4,5\n6,7,8", "", "line 2, column 1: this row has 2 cells, but the first has 3"),
        ("1 0", "4000000000x4000000000", "a board is from 1x1 to 5x5"),
        (&"1 ".repeat(1_000_000), "", "column 51: a board has at most 25 numbers"),
    ] {
        let error = read(text, size).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn every_printed_form_reads_back() {
    for (width, height, seed) in itertools::iproduct!(1..=5, 1..=5, 0..8) {
        let goal = Board::ordered(width, height).unwrap();
        let board = goal.shuffled(seed);
        let puzzle = Sliding::<u128>::new(&board, &goal).unwrap();
        let (mut diagram, size) = (String::new(), format!("{width}x{height}"));
        puzzle.write_diagram(&mut diagram, &puzzle.starts().into_iter().next().unwrap()).unwrap();
        assert_eq!(
            read(&diagram, if width.min(height) == 1 { &size } else { "" }).as_ref(),
            Ok(&board)
        );
        assert_eq!(read(&board.to_string(), &size), Ok(board));
    }
}

#[test]
fn the_arguments_name_the_start_and_the_goal() {
    let heading = "Sliding puzzle, 3x2: 4 1 3 2 0 5\nOptimal: 5 moves";
    run("solve sliding '4 1 3' '2 0 5'").says(0, heading);
    feed("solve sliding --file -", "4 1 3\n2 _ 5\n").says(0, heading);
    run("solve sliding --size 2x3").says(0, "Optimal: 0 moves");
    run("solve sliding 1 0 2 / 3 4 5 --goal '0 1 2 3 4 5'").says(0, "Optimal: 1 move.");
    let start = |seed: u32| {
        run(&format!("solve sliding --random --seed {seed} --format json")).json(0)["start"].take()
    };
    assert!(start(7) == start(7) && start(7) != start(8));

    run("solve sliding").refuses("give the board's numbers");
    run("solve sliding 1 2 3 0 --seed 2").refuses("--seed is for --random");
    run("solve sliding 1 2 3 0 --goal '1 2 0'").refuses("--goal, line 1");
}

#[test]
fn a_stretch_is_drawn_from_the_board_before_it() {
    let drawn = "2.         3. R\n┌───────┐  ┌───────┐\n│ _ 1 3 │  │ 1 _ 3 │\n│ 4 2 5 │  │ 4 2 5 │\n└───────┘  └───────┘\n";
    run("solve sliding 4 1 3 / 2 0 5 --steps 3").says(0, drawn);
}

#[test]
fn a_file_may_hold_several_boards_and_number_them() {
    for (option, file) in [
        ("--each", "1   1 2 3 4 5 6 7 0 8\n2   1 2 3 4 5 6 0 7 8"),
        ("--file", "1. 1 2 3 4 5 6 7 0 8\n2. 1 2 3 4 5 6 0 7 8"),
        ("--file", "1: 1 2 3 4 5 6 7 0 8\n2: 1 2 3 4 5 6 0 7 8"),
        ("--file", "Board 1\n1 2\n0 3\nBoard 2\n0 2\n1 3"),
        ("--file", "1 2 3\n4 5 6\n7 0 8\n\n1 2 3\n4 5 6\n0 7 8"),
    ] {
        let done = feed(&format!("solve sliding {option} - --format json"), file);
        assert_eq!(done.each("cost"), [1, 2], "{file}");
    }
    feed("solve sliding --each - --size 3x2", "7 1 2 3 4 0 5").says(0, "1 move");
    feed("solve sliding --file -", "Start\n1 2\n0 3\nGoal\n1 2\n3 0").refuses("with --goal");
}
