//! The tutorial shows the code of the examples, whose own tests run it, and no other.

const TUTORIAL: &str = include_str!("../../../docs/adding-a-puzzle.md");
const SOURCES: [&str; 3] = [
    include_str!("../../examples/jugs.rs"),
    include_str!("../../examples/queens.rs"),
    include_str!("../../examples/water.rs"),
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
