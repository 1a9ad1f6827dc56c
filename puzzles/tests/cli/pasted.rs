//! The constraint puzzles' input as people type and paste it, and what is said of its faults.

use itertools::Itertools;
use statewalk::cli::input::{InputError, Source};
use statewalk_puzzles::cover::CoverFile;
use statewalk_puzzles::cryptarithm::Equation;
use statewalk_puzzles::packing::Shape;
use statewalk_puzzles::sudoku::Grid;

use crate::constraints::{patterned, sudoku};
use crate::feed;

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
    let full = patterned(9, 3, "123456789", 0);
    let labelled = |with: &str, labels: &str| {
        labels
            .chars()
            .zip(parted(with))
            .map(|(label, row)| format!("{label}{with}{row}"))
            .join("\n")
    };
    let forms = [
        format!("{line} ED=7.2/1.2 # hard"),
        format!("puzzle,solution\n{line},{full}"),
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
        format!("id;level;solution;grid\n7;mild;{full};\"{line}\""),
        format!("<games>\n<game id=\"1\" data=\"{}\"/>\n</games>", line.replace('.', "0")),
        format!("https://example.org/play?bd={line}&x=1"),
        format!("{{\n \"puzzle\": \"{line}\",\n \"solution\": \"{full}\",\n \"id\": 12345\n}}"),
        format!(
            "{{\"size\": 9, \"grid\": [[{}]], \"level\": 3}}",
            parted(",").join("],[").replace('.', "\"\"")
        ),
        format!("[\n[\n{}\n]\n]", parted(",\n").join("\n],\n[\n").replace('.', "0")),
        format!("[{}]", line.chars().join(",\n").replace('.', "-1")),
        format!("int grid[9][9] = {{{{{}}}}};", parted(",").join("},\n{").replace('.', "0")),
        format!("array([[{}]], dtype=int8)", parted(", ").join("],\n [").replace('.', "nan")),
        format!("7,{}", line.chars().join(",").replace('.', "0")),
        line.chars().join("\n").replace('.', "0"),
        format!("9\n{}", parted(" ").join("\n").replace('.', "0")),
        format!("3 3\n{}\nClues: 41\nDifficulty: easy", rows.join("\n")),
        format!("2024-01-05\n{}", rows.join("\n").replace('.', "o")),
        parted(" ").join("\n").replace('.', "#"),
        parted(" ").chunks(3).map(|band| band.join("\n")).join("\n- - - - -\n"),
        format!(",1,2,3,4,5,6,7,8,9\n{}", labelled(",", "123456789").replace('.', "")),
        format!(",0,1,2,3,4,5,6,7,8\n{}", labelled(",", "012345678").replace('.', "0")),
        format!("  1 2 3 4 5 6 7 8 9\n{}", labelled(" ", "ABCDEFGHI")),
        format!("1,2,3,4,5,6,7,8,9,\n{},", parted(",").join(",\n").replace('.', "")),
        labelled("\t", "123456789"),
        format!(
            "row,c1,c2,c3,c4,c5,c6,c7,c8,c9\nr{}",
            labelled(",", "123456789").replace('\n', "\nr")
        ),
        format!(",V1,V2,V3,V4,V5,V6,V7,V8,V9\n{}", labelled(",", "123456789").replace('.', "NA")),
        format!(",1,2,3,4,5,6,7,8,9\n{}\n,,,,,,,,,\n,,,,,,,,,", labelled(",", "123456789")),
        format!("[[{}.]]", parted("~ ").join("~]\n [").replace('.', "0").replace('~', ".")),
        format!("[{}]", parted("][").join("]\n[").replace('.', " ")),
        format!("int[][] a = new int[][] {{{{{}}}}};", parted(",").join("},{").replace('.', "0")),
        (parted("E+00,").join("E+00\n") + "E+00").replace(".E+00", ""),
        format!(",,,,,,,,,\n,{}", parted(",").join("\n,").replace('.', "")),
        format!(
            "|{}\n|{}\n| {} |",
            "   |".repeat(9),
            "---|".repeat(9),
            parted(" | ").join(" |\n| ").replace('.', " ")
        ),
        parted(" ")
            .iter()
            .map(|row| format!("| {} | {} | {} |", &row[..5], &row[6..11], &row[12..]))
            .join("\n")
            .replace('.', " "),
        rows.iter()
            .map(|row| format!("{}|{}|{}", &row[..3], &row[3..6], &row[6..]))
            .join("\n")
            .replace('.', " "),
        rows.join("\n").replace('.', " "),
        parted(" ").join("\n").replace('.', "123456789"),
        parted(" ").join("\n").replace('.', "{1,2,3,4,5,6,7,8,9}"),
        format!("Grid (hard)\n{}", rows.join("\n").replace('.', "(123456789)")),
        format!("[[{}]]", parted(", ").join("],\n[").replace('.', "[1, 2, 3, 4, 5, 6, 7, 8, 9]")),
        line.bytes()
            .map(|cell| {
                (b'1'..=b'9')
                    .map(|it| if cell == b'.' || cell == it { char::from(it) } else { '.' })
                    .join("")
            })
            .join(""),
    ];
    let read = |form: &String| Grid::read(&source(form)).map(|grid| grid.to_string());
    let wrong = forms.iter().filter(|form| read(form) != Ok(line.clone()));
    let wrong = wrong.map(|form| format!("{form}\n{:?}", read(form))).join("\n\n");
    assert!(wrong.is_empty(), "{wrong}");
}

#[test]
fn every_grid_of_a_file_is_found_and_a_faulty_one_is_blamed_alone() {
    let [a, b] = [3, 5].map(|gap| patterned(9, 3, "123456789", gap));
    let rows = |line: &str, count| (0..count).map(|row| &line[9 * row..][..9]).join("\n");
    let full = serde_json::json!(patterned(9, 3, "123456789", 0));
    let none = serde_json::Value::Null;
    for (file, first) in [
        (format!("{a} {b}"), &full),
        (format!("2\n{a},{b}"), &full),
        (format!("[\"{a}\", \"{b}\"]"), &full),
        (format!("1\n{}\n2\n{}", rows(&a, 9), rows(&b, 9)), &full),
        (format!("{}\n{}", rows(&a, 9), rows(&b, 9)), &full),
        (format!("{} ED=7.2\n{b} ED=1.2", &a[1..]), &none),
        (format!("Grid 01\n{}\nGrid 02\n{}", rows(&a, 8), rows(&b, 9)), &none),
        (format!("{}\n\n{}", rows(&a, 8), rows(&b, 9)), &none),
    ] {
        let grids = feed("solve sudoku --file - --format json", &file).each("grid");
        assert_eq!(
            (grids.len(), grids[0].is_null(), grids[1].is_null()),
            (2, first.is_null(), false),
            "{file}"
        );
    }
}

#[test]
fn markup_may_have_an_element_for_each_row_or_cell() {
    for form in [
        "<games><game data='1.....2..3.....4'/></games>",
        "<grid>\n <row>1...</row>\n <row>..2.</row>\n <row>.3..</row>\n <row>...4</row>\n</grid>",
        "<g><name>Hard</name><r>1 0 0 0</r><r>0 0 2 0</r><r>0 3 0 0</r><r>0 0 0 4</r></g>",
        &format!("<tr><td>{}</td></tr>", "1.....2..3.....4".chars().join("</td><td>"))
            .replace('.', ""),
    ] {
        assert_eq!(Grid::read(&source(form)).unwrap().to_string(), "1.....2..3.....4", "{form}");
    }
}

#[test]
fn pencil_marks_in_brackets_rule_out_the_other_digits() {
    let count = |first| {
        let file = format!("{first} . . .\n. . . .\n. . . .\n. . . .");
        feed("count sudoku --file - --format json", file).json(0)["count"].take()
    };
    assert_eq!(["{1,2}", "[1 2 4]", "(3)"].map(count), [144, 216, 72]);
    let fields = Grid::read(&source("\"{1,2}\",,,\n,,2,\n,3,,\n,,,4"));
    assert_eq!(fields.unwrap().to_string(), "......2..3.....4");
}

#[test]
fn a_grid_that_a_spreadsheet_has_lost_is_not_replaced_by_its_solution() {
    let full = patterned(9, 3, "123456789", 0);
    let solve = |row| feed("solve sudoku --file -", format!("id,puzzle,solution\n{row}"));
    solve(format!("1,n/a,{full}")).refuses("this is a solution");
    solve("1,5.3007E+80,5.34679E+80".into()).refuses("column 3: a spreadsheet saved this grid");
    solve(format!("1,5.3007E+80,{full}")).refuses("a spreadsheet saved this grid");
    solve(format!("1,{},5.34679E+80", sudoku())).says(0, "Sudoku, 9x9");
    refuses(Grid::read, &[(&format!("{full}.0"), [1, 1], "may have saved it as a number")]);
}

#[test]
fn clues_along_two_edges_are_not_labels() {
    let rows = (1..=8).rev().map(|clue| format!("{clue}........")).join("\n");
    let grids = feed("solve sudoku --file - --format json", format!(".12345678\n{rows}"));
    assert!(grids.each("grid")[0].as_str().unwrap().starts_with("9123456788"));
}

#[test]
fn boxes_are_as_drawn_or_as_given() {
    let line = patterned(6, 3, "123456", 7);
    let row = |row: usize, bar: &str| (0..3).map(|at| &line[6 * row + 2 * at..][..2]).join(bar);
    let rows = |bar: &str| (0..6).map(|at| row(at, bar)).collect_vec();
    for (options, file) in [
        ("", rows("|").join("\n")),
        ("", rows(" ").join("\n")),
        ("", rows("").chunks(3).map(|band| band.join("\n")).join("\n------\n")),
        ("", rows("").chunks(3).map(|band| band.join("\n")).join("\n\n")),
        ("--box 3x2", line.clone()),
    ] {
        let done = feed(&format!("solve sudoku --file - --format line {options}"), &file);
        assert_eq!(done.out.trim(), patterned(6, 3, "123456", 0), "{file}\n{done:?}");
    }
    feed("solve sudoku --file - --box 3x3", &line).refuses("does not have the 6 cells");
}

#[test]
fn a_large_sudoku_keeps_its_symbols() {
    for (side, symbols) in [
        (16, "123456789ABCDEFG"),
        (36, "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"),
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
    let no_zero = patterned(16, 4, ".123456789ABCDEF", 0);
    feed("solve sudoku --file - --format line", no_zero).says(0, "0123456789ABCDEF4567");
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
            ("1,,,\n,oops,2,\n,3,,\n,,,4", [2, 2], "r2c2 is `oops`"),
            (&"1... 2...\n".repeat(4), [1, 1], "side by side"),
            (&"1.|...|.\n".repeat(6), [1, 1], "equal rectangular boxes"),
            ("1.....\n..1...\n......\n......\n......\n......", [2, 3], "give --box 3x2"),
            (&"1...\n".repeat(8).replacen('1', ".", 7), [5, 1], "more follows"),
            (&"1 ".repeat(10_000), [1, 1], "but this has 10000"),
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
            ("a\na |-1", [2, 4], "the option's cost"),
            ("1 0\n0 1", [1, 1], "may be items or a row of a matrix"),
            ("a,b,c\ninf,1,0\n1,0,1", [2, 1], "`inf` is no entry"),
            ("a,b,c,cost\n1,1,0,7\n0,0,1,5", [2, 7], "`7` is no entry"),
            ("a,b,c\nfor 1,1,0\n1,0,1\n0,1,1", [2, 1], "needs 3 cells"),
            ("1 0 0\n0 1", [2, 1], "each row of this matrix needs 3"),
            ("4 3\nA B C\n1 0 0\n0 1 0", [1, 1], "not the size of the matrix"),
        ],
    );
}

#[test]
fn a_cover_reads_the_same_in_every_form() {
    for form in [
        "a b c\na b\nc\na\nb c",
        "// note\na b c | x\na b // first\n% note\nc\nx\na\nb c",
        "1 1 0\n0 0 1\n1 0 0\n0 1 1",
        "4 3\n110\n001\n100\n011",
        "Shifts,,,\n,,,\na,b,c,\n1.0,1.0,0.0,\n0,0,1E+00,\n1,0,0,\n0,1,1,",
        ",a,b,c,note\nann,1,1,0,new\nbob,0,0,1,\ncy,1,0,0,old\ndi,0,1,1,",
        ",a,b,note,by,on\nann,1,1,new,cy,May\nbob,1,0,,,\ncy,0,1,,,",
        "0,1,2\n1,1,0\n0,0,1\n1,0,0\n0,1,1",
        "a,b,c\n1,1,\n,,1\n1,,\n,1,1",
        "[[1, 1, 0], [0, 0, 1], [1, 0, 0], [0, 1, 1]]",
    ] {
        assert_eq!(feed("count cover - --format json", form).each("count"), [2], "{form}");
    }
}

#[test]
fn a_board_reads_the_same_in_every_form() {
    let bridge = Shape::read(&source("###\n#.#"));
    for form in [
        "# a bridge\n\n  ###\r\n  # #\r\n",
        "X X X\nX . X",
        "111\n101",
        "....\n.***\n.*_*",
        "1,1,1\n1,0,1",
        "1,1,1\n\n1,0,1",
        "Board;;\nx;x;x\nx;;x\n;;",
        "#\t#\t#\n#\t\t#",
    ] {
        assert_eq!(Shape::read(&source(form)), bridge, "{form}");
    }
    let faults = [
        ("##\n\n##", [3, 1], "one drawing"),
        ("1,1\n1,1\n\n1,1\n1,0", [4, 1], "one drawing"),
        ("inf,1\n1,1", [1, 1], "draw # for a cell"),
        ("#%#", [1, 2], "draw # for a cell"),
        ("..", [1, 1], "no cell"),
    ];
    refuses(Shape::read, &faults);
}

#[test]
fn pieces_read_the_same_in_every_form() {
    let count = |form: &str| feed("count packing --board 3x3 --pieces - --format json", form);
    let expected = count("###\n#..\n\n##\n\n###").each("count");
    assert_eq!(expected, [16]);
    for form in [
        "XXX\nX\n\nXX\n\nXXX",
        "AAA\nABB\nCCC",
        "111\n122\n333",
        "A A A\nA B B\nC C C",
        "### ## ###\n#",
        "# # #\n# . .\n\n# #\n\n# # #",
        "Pieces\n\n0:\n###\n#..\n1:\n##\n\n2:\n###",
        "Corner piece\nXXX\nX\n\nDomino\nXX\n\nBar x1\nXXX",
        "L\n###\n#\n\nD2\n##\n\n3\n###",
        "1,1,1\n1,0,0\n,,\n1,1,\n,,\n1,1,1",
    ] {
        assert_eq!(count(form).each("count"), expected, "{form}");
    }
    assert_eq!(count("Bar x3\n###").each("count"), [2]);
    let repeated =
        feed("count packing --board 3x3 --pieces - --repeat --format json", "Bar x0\n###");
    assert_eq!(repeated.each("count"), [2]);
    count("Bar x70000\n###").refuses("at most 65,535 copies");
    count("A\nBB\nBB").refuses("may be a title or a piece of one cell");
    count("# #\n# #").refuses("a space here may part two pieces");
}

#[test]
fn a_board_of_queens_reads_the_same_in_every_form() {
    for form in [
        ".Q..\n....\n....\n....",
        "4\n0 1 0 0\n0 0 0 0\n0 0 0 0\n0 0 0 0",
        "_ Q _ _\n_ _ _ _\n_ _ _ _\n_ _ _ _",
        "-Q--\n----\n----\n----",
        "Mine\n#Q##\n####\n####\n####",
        "|_|Q|_|_|\n|_|_|_|_|\n|_|_|_|_|\n|_|_|_|_|",
        "0.0,1.0,0.0,0.0\n0,0,0,0\n0,0,0,0\n0E+00,0,0,0",
        "My board\n,q,,\n,,,\n,,,\n,,,",
        "4 - ♛ - -\n3 - - - -\n2 - - - -\n1 - - - -\n  a b c d",
        "+-+-+-+-+\n| |Q| | |\n| | | | |\n| | | | |\n| | | | |",
    ] {
        let columns = feed("solve queens --file - --format json", form).each("columns");
        assert_eq!(columns, [serde_json::json!([2, 4, 1, 3])], "{form}");
    }
    feed("solve queens --file -", "Q..\n...\n..Q").refuses("line 3, column 3: the queen in row 1");
    feed("solve queens --file -", "Q\t\t\n\t\t\n\t\t").says(1, "Queens, 3x3: 1 given");
    feed("solve queens --file -", "Q..\n.x.\n...").refuses("line 2, column 2: draw Q");
}

#[test]
fn a_file_may_list_equations_and_write_a_product_in_any_way() {
    let file = "Sums\n1) AB*C=DE\n2) AB x C = DE\nABxC=DE\nab X c = de\n\n AB\n× C\n---\n DE\n\nAB\n C x\n--\nDE";
    let counts = feed("count cryptarithm --file - --format json", file).each("count");
    assert!(counts.len() == 6 && counts.iter().all_equal() && counts[0] != 0, "{counts:?}");
}

#[test]
fn an_equation_reads_the_same_in_every_form() {
    for form in [
        "AB+AB+C=CA",
        " 'AB + ab + C == CA' ",
        "  AB\n  AB\n+  C\n----\n  CA",
        "AB\n+AB\n+C\n___\n=CA # sum",
        "AB +\nAB +\n C =\n----\nCA",
        "AB\nAB\n C +\n----\nCA",
        "  A B\n+ A B\n+   C\n- - - -\n  C A",
        "A sum to solve\n1. A B + A B + C = C A",
        "Facile : AB + AB + C = CA",
        "Puzzle\nEasy: AB + AB + C = CA",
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
            ("A/B=C", [1, 2], "added, subtracted and multiplied"),
            ("AB : C = D", [1, 4], "added, subtracted and multiplied"),
            ("A²+B²=C²", [1, 2], "write a power as a product"),
            ("A\nB\nC -\n--\nD", [3, 3], "which word this sign is for"),
            ("A+05=C", [1, 3], "cannot start with 0"),
            ("ABCDE+FGHIJ=AK", [1, 14], "only ten digits"),
        ],
    );
}
