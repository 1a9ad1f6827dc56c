//! Models that go through the real `MiniZinc`. Gecode, on the standard decompositions, says what
//! each global constraint of the solver's library means.

use std::process::{Command, Stdio};

use itertools::Itertools;

use crate::{finish, run};

/// Two lists that are indexed from 0 and from 2, and a number.
const VARIABLES: &str = "include \"globals.mzn\";
array[0..3] of var 0..3: a; array[2..3] of var 1..3: b; var 0..2: n;";

/// Each constraint, and what its flattened form must hold.
const GLOBALS: [(&str, &str); 21] = [
    ("all_different(a) /\\ all_different(b ++ [n])", "statewalk_all_different"),
    ("count(a, b[2], n)", "statewalk_count"),
    ("global_cardinality(a, [1, 3], [n, b[2]])", "statewalk_cardinality"),
    ("inverse(array1d(1..2, [a[0], a[1]]), b)", "statewalk_inverse"),
    ("table([a[1], n, b[2]], [| 0, 1, 2 | 3, 2, 1 | 3, 0, 1 | 9, 0, 0 |])", "statewalk_table"),
    ("table([n = 1, a[0] = 2], [| true, false | false, true |])", "statewalk_table"),
    ("regular(a, 2, 3, [| 1, 2, 0 | 2, 0, 1 |], 1, {2})", "statewalk_regular"),
    ("circuit(a)", "statewalk_circuit"),
    ("subcircuit(a)", "statewalk_subcircuit"),
    ("connected([1, 2], [2, 3], [a[i] > 1 | i in 0..2], [n > 0, b[2] > 1])", "statewalk_connected"),
    ("disjunctive([a[0], a[1], a[2]], [n, b[2], 1])", "statewalk_no_overlap"),
    ("disjunctive_strict([a[0], a[1], a[2]], [n, b[2], 1])", "statewalk_no_overlap"),
    ("cumulative([a[0], a[1], a[2]], [2, n, 2], [1, 2, a[3]], b[3])", "statewalk_cumulative"),
    ("diffn([a[0], a[1]], [a[2], a[3]], [2, b[2]], [b[3], 2])", "statewalk_no_overlap_2d"),
    ("diffn([a[0], a[1]], [a[2], a[3]], [3, n], [3, 1])", "int_lin_le_reif"),
    ("lex_less([a[0], a[1], n], b) /\\ lex_lesseq(b, [a[2], a[3]])", "statewalk_lex_less"),
    ("lex_less([a[0] > 1, n = 0], [a[1] > 1, a[2] > 1])", "statewalk_lex_less"),
    ("lex_lesseq([a[0] > 1, n = 0], [a[1] > 1, a[2] > 1])", "statewalk_lex_at_most"),
    ("value_precede(2, 0, a) /\\ value_precede_chain([3, 1, 2], b)", "statewalk_precedence"),
    ("n = min(a) /\\ (all_different(a) \\/ b[2] = a[0] * n)", "array_int_minimum"),
    ("let { var set of 0..3: s } in card(s) = n /\\ a[0] in s /\\ not (a[1] in s)", "bool"),
];

struct Client(tempfile::TempDir);

impl Client {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        run(&format!("flatzinc --register '{}'", folder.path().display())).says(0, "statewalk.msc");
        Self(folder)
    }

    fn run(&self, flags: &str, model: &str) -> String {
        let mut command = Command::new("minizinc");
        command
            .args(flags.split(' '))
            .arg("--input-from-stdin")
            .env("MZN_SOLVER_PATH", self.0.path());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let done = finish(&mut command, model);
        assert_eq!(done.code, 0, "{model}: {done:?}");
        done.out
    }
}

#[test]
#[ignore = "needs MiniZinc; `.ci/run minizinc` installs it and runs this"]
fn each_global_reaches_the_solver_whole_and_keeps_its_meaning() {
    let client = Client::new();
    for (constraint, builtin) in GLOBALS {
        let model = format!("{VARIABLES}\nconstraint {constraint};\nsolve satisfy;");
        let flat = client.run("--solver statewalk -c --output-fzn-to-stdout -O-", &model);
        assert!(flat.contains(builtin), "{constraint}: {flat}");
        let [ours, theirs] = ["--solver statewalk -a", "--solver gecode -G std -a"].map(|flags| {
            client
                .run(flags, &model)
                .split("----------\n")
                .map(str::to_owned)
                .sorted()
                .collect_vec()
        });
        assert!(
            ours.len() > 2 && ours == theirs,
            "{constraint}: {} against {}",
            ours.len(),
            theirs.len()
        );
    }
}

#[test]
#[ignore = "needs MiniZinc; `.ci/run minizinc` installs it and runs this"]
fn the_standard_flags_work() {
    let client = Client::new();
    let ruler = |marks: usize| {
        format!(
            "include \"globals.mzn\"; array[1..{marks}] of var 0..400: at;
            constraint increasing(at) /\\ all_different([at[j] - at[i] | i, j in 1..{marks} where i < j]);
            solve minimize at[{marks}]; output [\"length \\(at[{marks}])\"];"
        )
    };
    let proved = client.run("--solver statewalk -i -f -p 2 -r 5 -s", &ruler(6));
    assert!(
        proved.contains("length 17\n----------\n==========") && proved.contains("nodes="),
        "{proved}"
    );
    let stopped = client.run("--solver statewalk -f -t 1500", &ruler(14));
    assert!(stopped.ends_with("----------\n"), "{stopped}");
}
