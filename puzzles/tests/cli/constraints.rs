//! The five constraint puzzles, against published counts and brute force.

use std::fs;

use fastrand::Rng;
use itertools::Itertools;
use serde_json::{Value, json};

use crate::verify::saved;
use crate::{feed, run};

/// A full grid in which each row is the one above, shifted; then every `gap`-th cell is emptied.
pub(crate) fn patterned(side: usize, box_height: usize, symbols: &str, gap: usize) -> String {
    let cell = |at: usize| {
        let (row, column) = (at / side, at % side);
        let digit = (row % box_height * (side / box_height) + row / box_height + column) % side;
        if gap > 0 && (at + row / 2).is_multiple_of(gap) {
            '.'
        } else {
            symbols.as_bytes()[digit].into()
        }
    };
    (0..side * side).map(cell).collect()
}

pub(crate) fn sudoku() -> String {
    patterned(9, 3, "123456789", 2)
}

#[track_caller]
fn count(instance: &str, input: &str) -> Value {
    let mut answer = feed(&format!("count {instance} --format json"), input).json(0);
    assert_eq!(answer["complete"], true);
    answer["count"].take()
}

fn solve(instance: &str) -> Value {
    run(&format!("solve {instance} --format json")).json(0)
}

/// From OEIS: A000170 and A002562 (queens), A107739 (Sudoku), A004003 and A006253 (dominoes). The
/// others are Bouwkamp's two 20x3 rectangles, and Conway and Guy's 240 Soma cubes.
#[test]
fn published_counts_are_met() {
    for (instance, expected) in [
        ("queens --size 8", 92),
        ("queens --size 8 --distinct", 12),
        ("queens --size 1 --distinct", 1),
        ("sudoku ................", 288),
        ("packing --board 8x8 --pieces domino --repeat", 12_988_816),
        ("packing --board 2x2x3 --pieces domino --repeat", 32),
        ("packing --board 20x3 --pieces pentominoes --distinct", 2),
        ("packing --board 3x3x3 --pieces soma", 11_520),
        ("packing --board 3x3x3 --pieces soma --distinct", 240),
    ] {
        assert_eq!(count(instance, ""), expected, "{instance}");
    }
}

#[test]
fn cryptarithms_are_counted_as_by_brute_force() {
    let mut rng = Rng::with_seed(1);
    let mut solvable = 0;
    for round in 0..60 {
        let kind = round / 20;
        let mut word =
            |length| (0..length).map(|_| rng.choice(*b"AABBCCD7").unwrap()).collect_vec();
        let [a, b, c, d] = [1 + round % 2, 2, 1, 2 + round % 3 / 2].map(&mut word);
        let letters = [&a, &b, &c, &d]
            .into_iter()
            .flatten()
            .filter(|&&symbol| symbol != b'7')
            .unique()
            .collect_vec();
        let holds = |digits: &Vec<i64>| {
            let digit = |symbol: &u8| {
                letters.iter().position(|&letter| letter == symbol).map_or(7, |at| digits[at])
            };
            let number = |word: &Vec<u8>| {
                let value = word.iter().fold(0, |number, symbol| 10 * number + digit(symbol));
                (word.len() == 1 || digit(&word[0]) > 0).then_some(value)
            };
            let [Some(a), Some(b), Some(c), Some(d)] = [&a, &b, &c, &d].map(number) else {
                return false;
            };
            [a + b - c, a * b - c, a * b * c][kind] == d
        };
        let expected = (0..10).permutations(letters.len()).filter(holds).count();
        let [first, second] = [[b"+", b"-"], [b"*", b"-"], [b"*", b"*"]][kind];
        let text = [&a[..], first, &b, second, &c, b"=", &d].concat();
        let instance =
            format!("count cryptarithm {} --format json", String::from_utf8_lossy(&text));
        let answer: Value = serde_json::from_str(&run(&instance).out).unwrap();
        assert_eq!(answer["count"], expected, "{instance}");
        solvable += usize::from(expected > 0);
    }
    assert!(solvable >= 15);
}

#[test]
fn given_queens_are_counted_as_by_brute_force() {
    let is_safe = |columns: &Vec<usize>| {
        (0..7).array_combinations().all(|[a, b]| columns[a].abs_diff(columns[b]) != b - a)
    };
    let all = (0..7).permutations(7).filter(is_safe).collect_vec();
    for given in
        [vec![], vec![(3, 3)], vec![(0, 0)], vec![(0, 3)], vec![(1, 2)], vec![(0, 1), (6, 5)]]
    {
        let square = |row, column| if given.contains(&(row, column)) { 'Q' } else { '.' };
        let board = (0..7).map(|row| (0..7).map(|column| square(row, column)).join("")).join("\n");
        let solutions =
            all.iter().filter(|it| given.iter().all(|&(row, column)| it[row] == column));
        // The least image under the symmetries that keep the given queens stands for its class.
        let class = |columns: &Vec<usize>| {
            let image = |way: u8, (row, column): (usize, usize)| {
                let square = (
                    if way & 1 == 0 { row } else { 6 - row },
                    if way & 2 == 0 { column } else { 6 - column },
                );
                if way < 4 { square } else { (square.1, square.0) }
            };
            let ways =
                (0..8).filter(|&way| given.iter().all(|&it| given.contains(&image(way, it))));
            ways.map(|way| (0..7).map(|row| image(way, (row, columns[row]))).sorted().collect_vec())
                .min()
        };
        assert_eq!(count("queens --file -", &board), solutions.clone().count(), "{board}");
        assert_eq!(
            count("queens --file - --distinct", &board),
            solutions.map(class).unique().count(),
            "{board}"
        );
    }
    run("count queens --size 129 --distinct").refuses("up to 128 rows");
}

#[test]
fn sudoku_variants_are_counted_as_by_brute_force() {
    let rows = (1..=4_u8).permutations(4).collect_vec();
    let grids = (0..4).map(|_| &rows).multi_cartesian_product();
    let differ = |grid: &[&Vec<u8>], cell: fn(usize) -> (usize, usize)| {
        (0..4).map(cell).map(|(y, x)| grid[y][x]).sum::<u8>() == 10
            && (0..4).map(cell).map(|(y, x)| grid[y][x]).all_unique()
    };
    let has_columns = |grid: &Vec<&Vec<u8>>| {
        (0..4).all(|x| grid.iter().fold(0, |set, row| set | 1 << row[x]) == 30)
    };
    let grids = grids
        .filter(has_columns)
        .filter(|it| differ(it, |at| (at / 2, at % 2)) && differ(it, |at| (2 + at / 2, at % 2)))
        .collect_vec();
    let diagonal =
        grids.iter().filter(|it| differ(it, |at| (at, at)) && differ(it, |at| (at, 3 - at)));
    assert_eq!(count("sudoku ................ --diagonals", ""), diagonal.count());
    let mut rng = Rng::with_seed(2);
    for _ in 0..10 {
        let marks = (0..16)
            .map(|_| rng.choice(["1234", "1234", "123", "124", "234", "13"]).unwrap())
            .collect_vec();
        let fits = |grid: &&Vec<&Vec<u8>>| {
            (0..16).all(|at| marks[at].contains(char::from(b'0' + grid[at / 4][at % 4])))
        };
        let text = marks.chunks(4).map(|row| row.join(" ")).join("\n");
        let counted = feed("count sudoku --file - --format json", &text).each("count");
        assert_eq!(counted, [grids.iter().filter(fits).count()], "{text}");
    }
}

/// The ways to lay each piece once on a board 4 wide and 3 high, apart from the cells in `taken`.
fn layouts(pieces: &[&str], may_flip: bool, taken: u32) -> usize {
    let Some((piece, rest)) = pieces.split_first() else { return 1 };
    let rows = (0..).zip(piece.lines());
    let cells = rows
        .flat_map(|(y, row)| {
            (0..).zip(row.chars()).filter(|it| it.1 != '.').map(move |(x, _)| (x, y))
        })
        .collect_vec();
    let place = |(way, left, top): (u8, i32, i32)| {
        let cell = |&(x, y): &(i32, i32)| {
            let (x, y) = (0..way % 4).fold((if way < 4 { x } else { -x }, y), |(x, y), _| (-y, x));
            ((0..4).contains(&(left + x)) && (0..3).contains(&(top + y)))
                .then(|| 1 << (4 * (top + y) + left + x))
        };
        cells.iter().map(cell).sum::<Option<u32>>()
    };
    let places =
        itertools::iproduct!(0..if may_flip { 8 } else { 4 }, -3..7, -3..6).filter_map(place);
    places.unique().filter(|it| it & taken == 0).map(|it| layouts(rest, may_flip, taken | it)).sum()
}

#[test]
fn packings_with_gaps_or_one_side_are_counted_as_by_brute_force() {
    for pieces in [
        &["AAA\nA", "BB\n.BB"][..],
        &["AAA\nA", "BBB\n..B", "CC\nCC"],
        &["AAA\nA", "BBB\nB", "CC"],
        &["AA\n.AA", "BBB\nBB"],
    ] {
        for (flag, may_flip) in [("", true), ("--one-sided", false)] {
            let counted = feed(
                &format!("count packing --board 4x3 --pieces - --gaps {flag} --format json"),
                pieces.join("\n\n"),
            );
            assert_eq!(counted.each("count"), [layouts(pieces, may_flip, 0)], "{pieces:?} {flag}");
        }
    }
    // A reflection is a symmetry only where the set has each piece's mirror image.
    assert_eq!(count("packing --board 3x2 --pieces - --gaps --one-sided --distinct", "AAA\nA"), 1);
    assert_eq!(
        count(
            "packing --board 4x2 --pieces - --repeat --one-sided --distinct",
            "AAA\nA\n\nBBB\n..B"
        ),
        1
    );
}

#[test]
fn the_shortest_cover_is_the_cheapest() {
    let file = "a b c\na b |9\nc |2\na | 3\nb c |4\na b c |8";
    let best =
        |objective| feed(&format!("solve cover - --objective {objective} --format json"), file);
    assert_eq!([best("shortest").each("cost"), best("longest").each("cost")], [[7], [11]]);
    feed("solve cover - --objective shortest", "a b\na\nb |2\na b |3").says(0, "is 0 for 1 option");
}

#[test]
fn solve_adds_the_finished_puzzle_to_its_json() {
    let digits = json!({"D": 7, "E": 5, "M": 1, "N": 6, "O": 0, "R": 8, "S": 9, "Y": 2});
    assert_eq!(solve("cryptarithm SEND+MORE=MONEY")["digits"], digits);
    let long = "ABCDEFGHIJ".repeat(5);
    assert_eq!(solve(&format!("cryptarithm {long}={}", "9876543210".repeat(5)))["digits"]["C"], 7);

    let columns = solve("queens --size 100 --summary")["columns"].take();
    let columns =
        columns.as_array().unwrap().iter().map(|column| column.as_i64().unwrap()).collect_vec();
    assert!(columns.iter().copied().sorted().eq(1..=100));
    for slope in [-1, 1] {
        assert!(columns.iter().zip(0..).map(|(column, row)| column + slope * row).all_unique());
    }

    for (side, height, symbols) in
        [(6, 2, "123456"), (16, 4, "0123456789ABCDEF"), (25, 5, "ABCDEFGHIJKLMNOPQRSTUVWXY")]
    {
        let [puzzle, full] = [11, 0].map(|gap| patterned(side, height, symbols, gap));
        assert_eq!(solve(&format!("sudoku {puzzle}"))["grid"], full);
    }
    let ring = feed(
        "solve packing --board-file - --pieces domino --repeat --format json",
        "###\n#.#\n###",
    );
    assert_eq!(ring.json(0)["grid"], json!(["DDD", "D.D", "DDD"]));
    assert_eq!(
        run("solve queens --size 3 --format json").json(1).get("columns"),
        Some(&Value::Null)
    );
}

#[test]
fn a_cover_is_found_with_the_fewest_options_or_the_most() {
    let file = "a b 1:2|c | x\na b c\na  x:red\nb x:red\nb x:blue\nc\nc\n";
    assert_eq!(count("cover -", file), 6);
    let best = |objective| {
        feed(&format!("solve cover - --objective {objective} --format json"), file).json(0)
    };
    assert_eq!(best("shortest")["actions"], json!(["a b c"]));
    let most = best("longest");
    let options = most["actions"].as_array().unwrap().iter().map(|option| option.as_str().unwrap());
    assert_eq!(options.sorted().collect_vec(), ["a  x:red", "b x:red", "c", "c"]);
}

#[test]
fn counting_cells_refutes_a_packing_and_says_why() {
    let corners_off = format!(
        ".{}\n{}{}.",
        "#".repeat(29),
        format!("{}\n", "#".repeat(30)).repeat(28),
        "#".repeat(29)
    );
    for (instance, why) in [
        ("--board 8x8", "the pieces have 60 cells"),
        ("--board 21x21 --pieces tetrominoes --repeat", "a multiple of 2 cells"),
        ("--board-file - --pieces domino --repeat", "too many cells of one colour"),
    ] {
        feed(&format!("solve packing {instance} --node-limit 100"), &corners_off).says(1, why);
    }
    run("solve packing --board 4x4 --pieces pentaminos").refuses("did you mean `pentominoes`?");
    run("solve packing --board 9999x9999x9999").refuses("65536 cells at most");
}

#[test]
fn a_solid_board_of_any_width_is_drawn() {
    feed("solve packing --board 16400x1x2 --pieces - --gaps", "#").says(0, "layer 2");
}

#[test]
fn equal_pieces_are_not_told_apart_unless_they_are_named() {
    assert_eq!(count("packing --board 3x2 --pieces -", "## ## ##"), 3);
    assert_eq!(count("packing --board 3x2 --pieces - --distinct", "## ## ##"), 2);
    assert_eq!(count("packing --board 3x2 --pieces -", "AA\n\nBB\n\nCC"), 18);
}

#[test]
fn a_file_of_many_sudokus_is_run_in_order() {
    let file = "Grid 01\n1...\n..2.\n.3..\n...4\nGrid 02\n11..\n....\n....\n....\nGrid 03\n....\n....\n....\n....\n";
    let done = feed("count sudoku --file - --format json", file);
    let answers =
        done.out.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()).collect_vec();
    assert_eq!((done.code, answers.len(), &answers[2]["count"]), (2, 3, &json!(288)));
    assert!(answers[1].to_string().contains("line 7, column 2: r1c1 and r1c2"), "{}", answers[1]);
}

#[test]
fn one_constraint_puzzle_takes_one_line_of_json_and_a_released_puzzle_many() {
    let lines = |command: &str| run(&format!("{command} --format json")).out.lines().count();
    assert_eq!(lines(&format!("solve sudoku {}", sudoku())), 1);
    assert_eq!(lines("count queens --size 6 --list"), 1);
    assert!(lines("count hanoi --disks 2") > 5);
}

#[test]
fn a_solution_may_be_typed_in_any_order() {
    for (instance, typed, code, words) in [
        ("queens --size 4", "row4=3\nRow1 = 2\nrow3=1\nrow2=4", 0, "Valid"),
        ("queens --size 5", "row1=1\nrow2=2", 1, "step 2"),
        ("cryptarithm SEND+MORE=MONEY", "O=0 M=1 Y=2 E=5 N=6 D=7 R=8 S=9", 0, "Valid"),
        ("packing --board 2x2 --pieces domino --repeat", "D r2c2 r1c2\nD R1C1 R2C1", 0, "Valid"),
        ("sudoku 1.3434122143432.", "r4c4=1\nr1c2=2", 0, "Valid"),
        ("sudoku 1.3434122143432.", "r1c2=4", 1, "r1c4, in the same row"),
    ] {
        feed(&format!("verify {instance} --solution -"), typed).says(code, words);
    }
}

#[test]
fn each_puzzle_keeps_the_laws_and_is_drawn() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("picture.svg");
    for (name, instance, _) in &saved()[5..] {
        assert_eq!(run(&format!("check {instance}")).code, 0, "{name}");
        let done = run(&format!(
            "solve {instance} --svg {}",
            shlex::try_quote(path.to_str().unwrap()).unwrap()
        ));
        assert!(done.code == 0 && done.out.lines().count() >= 7, "{done:?}");
        let picture = fs::read_to_string(&path).unwrap();
        assert!(
            picture.contains("<text") && !picture.contains("xml:space"),
            "{name} is drawn as text"
        );
    }
}
