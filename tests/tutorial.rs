//! The tutorial's code runs, and the tutorial shows that code and no other.

#![cfg(feature = "cli")]

const TUTORIAL: &str = include_str!("../docs/adding-a-puzzle.md");
const SOURCES: [&str; 3] = [
    include_str!("../.ci/water/examples/first.rs"),
    include_str!("../.ci/water/examples/queens.rs"),
    include_str!("../.ci/water/src/main.rs"),
];

#[test]
fn every_block_of_the_tutorial_is_code_that_runs() {
    let flat = |code: &str| code.lines().map(str::trim).collect::<Vec<_>>().join("\n");
    let blocks: Vec<_> =
        TUTORIAL.split("```rust").skip(1).filter_map(|rest| rest.split("```").next()).collect();
    assert!(blocks.len() >= 6);
    for block in blocks {
        assert!(SOURCES.iter().any(|source| flat(source).contains(&flat(block.trim()))), "{block}");
    }
}

mod first {
    include!("../.ci/water/examples/first.rs");

    #[test]
    fn is_solved_and_compared() {
        main().unwrap();
    }
}

mod queens {
    include!("../.ci/water/examples/queens.rs");

    #[test]
    fn are_counted() {
        main().unwrap();
    }
}

mod water {
    include!("../.ci/water/src/main.rs");

    use std::process::ExitCode;

    use statewalk::{Search, Store, Strategy};

    #[test]
    fn the_abilities_buy_what_the_tutorial_says() {
        let jugs = Jugs { small: 7, large: 100, target: 51 };
        let solve =
            |strategy, store| Search::new().strategy(strategy).store(store).solve(&jugs).unwrap();
        let (blind, guided) =
            (solve(Strategy::Dijkstra, Store::Auto), solve(Strategy::AStar, Store::Auto));
        assert_eq!(
            [blind.cost(), guided.cost(), solve(Strategy::Bfs, Store::Ranked).cost()],
            [Some(14); 3]
        );
        assert!(guided.stats().expanded() < blind.stats().expanded());
    }

    #[test]
    fn a_puzzle_that_draws_nothing_gets_every_page() {
        let _: fn() -> ExitCode = main;
        let folder = tempfile::tempdir().unwrap();
        for (command, text) in [("solve", "pour large"), ("compare", "idastar"), ("explore", "4/5")]
        {
            let page = folder.path().join(command);
            let arguments =
                ["water", command, "jugs", "3", "5", "4", "--html", page.to_str().unwrap()];
            assert_eq!(Cli::new("water").puzzle::<Jugs>().run_from(arguments), ExitCode::SUCCESS);
            assert!(std::fs::read_to_string(page).unwrap().contains(text), "{command}");
        }
    }
}
