//! The constraint puzzles' input as people type and paste it, and what is said of its faults.

use itertools::Itertools;
use statewalk::cli::input::{InputError, Source};
use statewalk_puzzles::cover::CoverFile;
use statewalk_puzzles::cryptarithm::Equation;
use statewalk_puzzles::packing::{Pieces, Shape};
use statewalk_puzzles::sudoku::Grid;

use crate::constraints::{patterned, sudoku};

fn source(text: &str) -> Source {
    Source::new("input", text)
}

/// Each text is refused at this line and column, with these words.
#[track_caller]
fn refuses<T: std::fmt::Debug>(
    read: fn(&Source) -> Result<T, InputError>,
    cases: &[(&str, [usize; 2], &str)],
) {
    for (text, [line, column], words) in cases {
        let error = read(&source(text)).expect_err(text);
        assert!(error.message().contains(words), "{text:?}: {error}");
        assert_eq!(
            (error.line(), error.column()),
            (Some(*line), Some(*column)),
            "{text:?}: {error}"
        );
    }
}

#[test]
fn a_sudoku_reads_the_same_in_every_form() {
    let line = sudoku();
    let rows = (0..9).map(|row| &line[9 * row..][..9]).collect_vec();
    let parted = |with: &str| rows.iter().map(|row| row.chars().join(with)).collect_vec();
    let boxed = rows.iter().map(|row| format!(" {} | {} | {}\n", &row[..3], &row[3..6], &row[6..]));
    let forms = [
        format!("{line} ED=7.2/1.2 # hard"),
        format!("puzzle,solution\n{line},{}", patterned(9, 3, "123456789", 0)),
        format!("Puzzle 001\n{}", rows.join("\r\n").replace('.', "0")),
        rows.join("/").replace('.', "x"),
        rows.join("\n").replace('.', "-"),
        rows.chunks(3).map(|band| band.join(" ")).join("\n"),
        boxed.collect_vec().chunks(3).map(<[_]>::concat).join("-----+-----+----\n"),
        parted(",").join("\n").replace('.', ""),
        format!("My puzzle,,,,,,,,\n,,,,,,,,\n{}", parted(",").join("\n").replace('.', "")),
        format!("{},", parted(",").join(",\n").replace('.', "")),
        (parted(".0,").join(".0\n") + ".0").replace("..0", ""),
        parted("\t").join("\n").replace('.', ""),
        format!("A;B;C;D;E;F;G;H;I\n{};\n", parted(";").join(";\n").replace('.', "0")),
        format!("[[{}]]", parted(", ").join("], [").replace('.', "null")),
        format!("board = [\n  [{}],\n]", parted(", ").join("],\n  [").replace('.', "0")),
        format!("[\"{}\"]", rows.join("\", \"")),
    ];
    for form in forms {
        assert_eq!(
            Grid::read(&source(&form)).map(|grid| grid.to_string()),
            Ok(line.clone()),
            "{form}"
        );
    }
}

#[test]
fn a_large_sudoku_keeps_its_symbols() {
    for (side, symbols) in [
        (16, "123456789ABCDEFG"),
        (16, "0123456789abcdef"),
        (16, "ABCDEFGHIJKLMNOP"),
        (25, "ABCDEFGHIJKLMNOPQRSTUVWXY"),
    ] {
        let line = patterned(side, side.isqrt(), symbols, 3);
        let rows = (0..side).map(|row| &line[side * row..][..side]).join("\n");
        for form in [&line, &format!("My large grid\n{rows}")] {
            assert_eq!(Grid::read(&source(form)).map(|grid| grid.to_string()), Ok(line.clone()));
        }
    }
    let line = patterned(16, 4, "123456789ABCDEFG", 3);
    let numbers = line.chars().map(|cell| cell.to_digit(17).unwrap_or(0)).collect_vec();
    let rows = numbers.chunks(16).map(|row| row.iter().join(" ")).join("\n");
    assert_eq!(Grid::read(&source(&rows)).unwrap().to_string(), line);
}

#[test]
fn a_sudoku_says_where_it_is_wrong() {
    refuses(
        Grid::read,
        &[
            ("3..3\n....\n....\n....", [1, 4], "r1c1 and r1c4 are both 3, and are in the same row"),
            (
                ".2..\n....\n....\n.2..",
                [4, 2],
                "r1c2 and r4c2 are both 2, and are in the same column",
            ),
            ("1....1..........", [1, 6], "r1c1 and r2c2 are both 1, and are in the same box"),
            ("1...\n..5.\n....\n....", [2, 3], "r2c3 is `5`, but a cell holds 1 to 4"),
            ("1...\n...\n....\n....", [2, 1], "needs 4 cells, but this has 3"),
            ("1...\n....\n....", [3, 1], "needs 4 rows, but this has 3"),
            ("1...\n....\n....\n....\n2...", [5, 1], "needs 4 rows, but this has 5"),
            (",,,\n1,,,\n,,,\n,,2,\n,3,,", [5, 1], "needs 4 rows, but this has 5"),
            (&"1...\n".repeat(8).replacen('1', ".", 7), [5, 1], "more follows"),
            (&"1 ".repeat(10_000), [1, 1], "too long for one grid"),
            (&".".repeat(80), [1, 1], "but this has 80"),
        ],
    );
}

#[test]
fn a_cover_file_says_where_it_is_wrong() {
    refuses(
        CoverFile::read,
        &[
            ("| note\nmonday | van\nmondey", [3, 1], "did you mean `monday`?"),
            ("a b a", [1, 5], "named twice"),
            ("a | b | c", [1, 7], "only one `|`"),
            ("a b|c", [1, 3], "spaces round the `|`"),
            ("3:2|a", [1, 1], "lower bound is above"),
            ("a | 2|b", [1, 5], "takes no bounds"),
            ("a b\na b a", [2, 5], "has `a` twice"),
            ("a b\na:red", [2, 1], "only a secondary item takes a colour"),
            ("a | x\na x:", [2, 3], "colour is missing"),
            ("a | x\nx", [2, 1], "needs a primary item"),
        ],
    );
}

#[test]
fn a_drawing_reads_the_same_in_every_form() {
    for form in [
        "###\n#.#",
        "# a bridge\n\n  ###\r\n  # #\r\n",
        "X X X\nX . X",
        "111\n101",
        "....\n.***\n.*_*",
    ] {
        assert_eq!(Shape::read(&source(form)).unwrap().to_string(), "###\n#.#\n", "{form}");
    }
    let pieces = Pieces::read(&source("## #\n.. #\n\nA\n###\n\nLL\nL.")).unwrap();
    assert_eq!(pieces.to_string(), "B:\n##\n\nB:\n##\n\nA:\n###\n\nL:\n##\n#.\n\n");
    refuses(
        Shape::read,
        &[
            ("##\n\n##", [3, 1], "one drawing"),
            ("#,#", [1, 2], "draw # for a cell"),
            ("..", [1, 1], "no cell"),
        ],
    );
    refuses(
        Pieces::read,
        &[
            ("Pieces\n\n##", [1, 2], "marks its cells with P"),
            ("AA\n\nAAA", [3, 1], "another shape"),
        ],
    );
}

#[test]
fn an_equation_reads_the_same_in_every_form() {
    for form in [
        "AB+AB+C=CA",
        " 'AB + ab + C == CA' ",
        "  AB\n  AB\n+  C\n----\n  CA",
        "AB\n+AB\n+C\n___\n=CA # sum",
    ] {
        assert_eq!(
            Equation::read(&source(form)).unwrap().to_string(),
            "AB + AB + C = CA",
            "{form}"
        );
    }
    refuses(
        Equation::read,
        &[
            ("SEND MORE=MONEY", [1, 6], "missing before this word"),
            ("A++B=C", [1, 3], "a word is missing before"),
            ("A+B=", [1, 4], "a word is missing after"),
            ("A+B", [1, 3], "no `=`"),
            ("A=B=C", [1, 4], "only one `=`"),
            ("A*B=C", [1, 2], "added and subtracted"),
            ("A+05=C", [1, 3], "cannot start with 0"),
            ("ABCDE+FGHIJ=AK", [1, 14], "only ten digits"),
        ],
    );
}
