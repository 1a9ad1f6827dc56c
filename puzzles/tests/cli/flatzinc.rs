//! `FlatZinc` files: each builtin against brute force, the solver's output, and bad input.

use clap::{Args, FromArgMatches};
use fastrand::Rng;
use itertools::Itertools;
use statewalk::cli::Command;
use statewalk_puzzles::flatzinc::SolverArgs;

use crate::feed;

/// An argument's values: one, or an array's, or a set's.
type Arguments = [Vec<i64>];

/// A name, a letter for the type of each argument, and when it holds. `i` is an integer and `b` a
/// boolean; `I` and `B` are arrays of them; `C` is an array of constants, and `D` of booleans that
/// are constant; `c` is a constant, and `S` a set.
type Builtin = (&'static str, &'static str, fn(&Arguments) -> bool);

fn dot(it: &Arguments) -> i64 {
    it[0].iter().zip(&it[1]).map(|(a, b)| a * b).sum()
}

fn is_element(it: &Arguments) -> bool {
    usize::try_from(it[0][0] - 1).ok().and_then(|at| it[1].get(at)) == Some(&it[2][0])
}

fn is_power(it: &Arguments) -> bool {
    let power = it[0][0].pow(it[1][0].unsigned_abs() as u32);
    Some(it[2][0]) == if it[1][0] < 0 { 1_i64.checked_div(power) } else { Some(power) }
}

/// Each also has the forms `_reif` and `_imp`.
const REIFIABLE: [Builtin; 17] = [
    ("int_eq", "ii", |it| it[0] == it[1]),
    ("int_ne", "ii", |it| it[0] != it[1]),
    ("int_le", "ii", |it| it[0] <= it[1]),
    ("int_lt", "ii", |it| it[0] < it[1]),
    ("int_lin_eq", "CIc", |it| dot(it) == it[2][0]),
    ("int_lin_ne", "CIc", |it| dot(it) != it[2][0]),
    ("int_lin_le", "CIc", |it| dot(it) <= it[2][0]),
    ("bool_lin_eq", "CBi", |it| dot(it) == it[2][0]),
    ("bool_lin_le", "CBc", |it| dot(it) <= it[2][0]),
    ("bool_eq", "bb", |it| it[0] == it[1]),
    ("bool_not", "bb", |it| it[0] != it[1]),
    ("bool_xor", "bb", |it| it[0] != it[1]),
    ("bool_le", "bb", |it| it[0] <= it[1]),
    ("bool_lt", "bb", |it| it[0] < it[1]),
    ("bool_clause", "BB", |it| it[0].contains(&1) || it[1].contains(&0)),
    ("array_bool_xor", "B", |it| it[0].iter().sum::<i64>() % 2 == 1),
    ("set_in", "iS", |it| it[1].contains(&it[0][0])),
];

const OTHERS: [Builtin; 21] = [
    ("bool2int", "bi", |it| it[0] == it[1]),
    ("bool_and", "bbb", |it| it[0][0] & it[1][0] == it[2][0]),
    ("bool_or", "bbb", |it| it[0][0] | it[1][0] == it[2][0]),
    ("bool_xor", "bbb", |it| it[0][0] ^ it[1][0] == it[2][0]),
    ("array_bool_and", "Bb", |it| it[0].contains(&0) == (it[1][0] == 0)),
    ("array_bool_or", "Bb", |it| it[0].contains(&1) == (it[1][0] == 1)),
    ("int_abs", "ii", |it| it[0][0].abs() == it[1][0]),
    ("int_plus", "iii", |it| it[0][0] + it[1][0] == it[2][0]),
    ("int_times", "iii", |it| it[0][0] * it[1][0] == it[2][0]),
    ("int_div", "iii", |it| it[0][0].checked_div(it[1][0]) == Some(it[2][0])),
    ("int_mod", "iii", |it| it[0][0].checked_rem(it[1][0]) == Some(it[2][0])),
    ("int_pow", "iii", is_power),
    ("int_pow_fixed", "ici", is_power),
    ("int_max", "iii", |it| it[0][0].max(it[1][0]) == it[2][0]),
    ("int_min", "iii", |it| it[0][0].min(it[1][0]) == it[2][0]),
    ("array_int_maximum", "iI", |it| it[1].iter().max() == Some(&it[0][0])),
    ("array_int_minimum", "iI", |it| it[1].iter().min() == Some(&it[0][0])),
    ("array_int_element", "iCi", is_element),
    ("array_bool_element", "iDb", is_element),
    ("array_var_int_element", "iIi", is_element),
    ("array_var_bool_element", "iBb", is_element),
];

/// The first three variables are integers, and the others booleans.
const NAMES: [&str; 6] = ["x", "y", "z", "p", "q", "r"];

/// A variable, or else a constant.
type Term = Result<usize, i64>;

/// An argument's text and its terms. Variables often repeat.
fn argument(letter: char, length: usize, rng: &mut Rng) -> (String, Vec<Term>) {
    let (is_boolean, is_constant) = ("bBD".contains(letter), "cCDS".contains(letter));
    let term = |_| match (is_constant || rng.u8(..5) == 0, is_boolean) {
        (true, true) => Err(rng.i64(0..=1)),
        (true, false) => Err(rng.i64(-3..=3)),
        (false, _) => Ok(rng.usize(..3) + 3 * usize::from(is_boolean)),
    };
    let terms = (0..if letter.is_uppercase() { length } else { 1 }).map(term).collect_vec();
    let word = |term: &Term| match *term {
        Ok(variable) => NAMES[variable].to_owned(),
        Err(value) if is_boolean => (value == 1).to_string(),
        Err(value) => value.to_string(),
    };
    let words = terms.iter().map(word).join(", ");
    let brackets = if letter == 'S' {
        ["{", "}"]
    } else if letter.is_uppercase() {
        ["[", "]"]
    } else {
        [""; 2]
    };
    (format!("{}{words}{}", brackets[0], brackets[1]), terms)
}

/// What `statewalk flatzinc -a` prints, without a process for each file.
fn all_solutions(text: &str, path: &std::path::Path) -> Vec<Vec<i64>> {
    std::fs::write(path, text).unwrap();
    let words = ["flatzinc".as_ref(), "-a".as_ref(), path.as_os_str()];
    let matches = SolverArgs::augment_args(clap::Command::new("")).get_matches_from(words);
    let mut out = Vec::new();
    SolverArgs::from_arg_matches(&matches)
        .unwrap()
        .run(statewalk::CancelToken::new(), &mut out)
        .unwrap();
    let out = String::from_utf8(out).unwrap().replace("true", "1").replace("false", "0");
    assert!(out.ends_with("==========\n") || out == "=====UNSATISFIABLE=====\n", "{out}");
    let values =
        out.lines().filter_map(|line| line.strip_suffix(';')?.rsplit(' ').next()?.parse().ok());
    values.collect_vec().chunks(NAMES.len()).map(<[i64]>::to_vec).sorted().collect()
}

#[test]
fn every_builtin_has_the_solutions_of_brute_force() {
    let (rng, file) = (&mut Rng::with_seed(0), tempfile::NamedTempFile::new().unwrap());
    let reified = REIFIABLE.into_iter().cartesian_product(["", "_reif", "_imp"]);
    let forms = reified.chain(OTHERS.into_iter().map(|builtin| (builtin, "")));
    for (((name, letters, holds), suffix), round) in forms.cartesian_product(0..8) {
        let letters = letters.chars().chain((!suffix.is_empty()).then_some('b'));
        let (words, terms): (Vec<_>, Vec<_>) =
            letters.map(|it| argument(it, round % 4, rng)).unzip();
        let range = |variable| match (terms.iter().flatten().contains(&Ok(variable)), variable) {
            (_, 3..) => 0..=1,
            (true, _) => rng.i64(-4..=0)..=rng.i64(1..=3),
            (false, _) => 0..=0,
        };
        let ranges = (0..NAMES.len()).map(range).collect_vec();
        let declare = |(at, range): (usize, &std::ops::RangeInclusive<i64>)| {
            let kind =
                if at < 3 { format!("{}..{}", range.start(), range.end()) } else { "bool".into() };
            format!("var {kind}: {} :: output_var;", NAMES[at])
        };
        let declarations = ranges.iter().enumerate().map(declare).join("\n");
        let text = format!(
            "{declarations}\nconstraint {name}{suffix}({});\nsolve satisfy;",
            words.join(", ")
        );

        let is_solution = |values: &Vec<i64>| {
            let read = |terms: &Vec<Term>| {
                terms.iter().map(|it| it.map_or_else(|c| c, |at| values[at])).collect()
            };
            let arguments: Vec<Vec<i64>> = terms.iter().map(read).collect();
            let is_claimed = || arguments[arguments.len() - 1][0] == 1;
            match suffix {
                "" => holds(&arguments),
                "_reif" => holds(&arguments) == is_claimed(),
                _ => holds(&arguments) || !is_claimed(),
            }
        };
        let expected =
            ranges.into_iter().multi_cartesian_product().filter(is_solution).collect_vec();
        assert_eq!(all_solutions(&text, file.path()), expected, "{text}");
    }
}

const BEST: &str = r#"% A comment; then a predicate, parameters, an alias and annotations of each kind.
predicate unused(array [int] of var int: x);
array [1..2] of int: by = [0x2, -1];
var {1, 3, 4}: a :: mzn_path("a;\"b");
var 0..9: b :: var_is_introduced :: weight(1.5e-3);
var bool: flag :: output_var;
var 0..3: same :: output_var = a;
array [1..4] of var int: grid :: output_array([1..2, 0..1]) = [a, b, 7, a];
constraint int_lin_le(by, [b, grid[1]], 9) :: domain;
constraint int_le_reif(a, b, flag);
solve :: seq_search([int_search([a, b], input_order, indomain_min, complete)]) maximize b;
"#;

#[test]
fn the_solver_prints_what_the_specification_says() {
    let last = "flag = true;\nsame = 3;\ngrid = array2d(1..2, 0..1, [3, 6, 7, 3]);\n----------\n==========\n";
    for flags in ["", "-f", "-p 2 -r -7 -t 60000"] {
        assert_eq!(feed(&format!("flatzinc {flags} -"), BEST).out, last);
    }
    let count = |flags: &str, text: &str| {
        let out = feed(&format!("flatzinc {flags} -"), text).out;
        (out.matches("----------").count(), out.ends_with("==========\n"))
    };
    assert_eq!(
        [count("-a", BEST), count("-i", BEST), count("-n 2", BEST)],
        [(7, true), (7, true), (2, false)]
    );
    // The hidden variable does not multiply the solutions.
    let any = "var 1..3: x :: output_var; var 1..3: hidden; solve satisfy;";
    assert_eq!(
        [count("", any), count("-a", any), count("-n 2", any)],
        [(1, false), (3, true), (2, false)]
    );
    feed("flatzinc -s -", BEST).says(0, "%%%mzn-stat: objective=6\n");
}

#[test]
fn a_limit_or_an_assumed_bound_is_never_passed_off_as_a_proof() {
    let holes = (0..15).map(|at| format!("var 1..14: x{at};")).join("\n");
    let pairs =
        (0..15).flat_map(|b| (0..b).map(move |a| format!("constraint int_ne(x{a}, x{b});")));
    let pigeons = format!("{holes}\n{}\nsolve satisfy;", pairs.format("\n"));
    assert_eq!(feed("flatzinc -t 50 -", pigeons).out, "=====UNKNOWN=====\n");

    let far = "var int: x; var int: y; constraint int_lin_eq([1000000000, -1], [x, y], 0);
        constraint int_le(1, x); solve satisfy;";
    assert!(!feed("flatzinc -", far).out.contains("UNSATISFIABLE"));
    feed("solve flatzinc -", far).refuses("`x` has no bounds");
    let is_proved = |rest: &str| {
        let done = feed("flatzinc -f -", format!("var int: x :: output_var; {rest};"));
        done.says(0, "----------");
        done.out.ends_with("==========\n")
    };
    assert!(!is_proved("solve maximize x"));
    assert!(is_proved("constraint int_lin_le([-2], [x], -5); solve minimize x"));
    assert!(is_proved("var 1..3: y; constraint int_lin_eq([1, -2], [x, y], 1); solve maximize x"));
}

#[test]
fn the_other_commands_take_a_file_as_any_puzzle() {
    let folder = tempfile::tempdir().unwrap();
    let [model, saved] = ["best.fzn", "best.json"].map(|name| folder.path().join(name));
    std::fs::write(&model, BEST).unwrap();
    let run = |command: &str| {
        crate::run(&command.replace("FILE", &format!("flatzinc '{}'", model.display())))
    };
    let solved = run("solve FILE --format json");
    assert_eq!(solved.json(0)["objective_value"], 6);
    assert_eq!(solved.json(0)["values"]["grid"], serde_json::json!([3, 6, 7, 3]));
    std::fs::write(&saved, &solved.out).unwrap();
    assert_eq!(run(&format!("verify FILE --solution '{}'", saved.display())).code, 0);
    run("count FILE").says(0, "13 solutions");
    run("compare FILE").says(0, "learning");
}

#[test]
fn bad_input_is_refused_at_its_place() {
    let deep = format!("solve :: a({});", "[".repeat(100_000));
    for (text, fault) in [
        (
            "var 1..3: x;\nconstraint magic(x);\nsolve satisfy;",
            "line 2, column 12: `magic` is not a constraint",
        ),
        ("var 0.0..1.5: f;\nsolve satisfy;", "`f` is a float variable"),
        ("var set of 1..3: s;\nsolve satisfy;", "`s` is a set variable"),
        ("var 1..99999999999999999999: x;", "column 8: this number is too large"),
        ("var 1..3: x;\nconstraint int_le(x, ", "line 2, column 22: the file is cut short"),
        ("var 1..3: x;", "the file is cut short"),
        ("constraint int_le(y, 1);", "`y` is not declared"),
        ("var bool: b; var bool: b;", "`b` is declared twice"),
        ("array [1..3] of int: a = [1];", "`a` has 1 members, not 3"),
        ("constraint int_le(1); solve satisfy;", "`int_le` has the wrong number of arguments"),
        (
            "var 1..3: x; constraint int_lin_le([900000000000000000], [x], 1); solve satisfy;",
            "`int_lin_le` has a sum that can pass",
        ),
        (&deep, "nest more than 64 deep"),
    ] {
        feed("flatzinc -", text).refuses(fault);
    }
    for end in (0..BEST.len() - 1).step_by(13) {
        feed("flatzinc -", &BEST[..end]).refuses("line ");
    }
}
