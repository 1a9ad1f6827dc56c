//! The formats that the release added, as it wrote them.

use std::io::ErrorKind;

use statewalk::pattern::PatternDatabase;
use statewalk::{Count, Exploration, Outcome, Ranking, Search, Status};

use crate::counters::{Counters, Counts};

const TABLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/saved/counters.table");

#[test]
fn a_pattern_database() {
    let (counters, pattern) = (Counters::new(9), Counters::pattern(9));
    let built = Search::new().pattern_database(&pattern).unwrap();
    let file = tempfile::NamedTempFile::new().unwrap();
    built.save(file.path()).unwrap();

    for path in [TABLE.as_ref(), file.path()] {
        let table = PatternDatabase::load(path, &pattern).unwrap();
        assert_eq!(table.entries(), 100);
        for rank in 0..100 {
            let [a, b] = counters.unrank(rank);
            assert_eq!(table.distance(rank), 18 - a - b);
        }
    }
    let foreign = PatternDatabase::load(TABLE, &Counters::pattern(8));
    assert_eq!(foreign.unwrap_err().kind(), ErrorKind::InvalidData);
}

#[test]
fn serialised_results() {
    let (counters, search) = (Counters::new(2), Search::new());
    let saved = include_str!("../data/saved/results.json");
    let (outcome, count, space): (Outcome<Counts, usize, u64>, Count, Exploration) =
        serde_json::from_str(saved).unwrap();

    assert_eq!((outcome.status(), outcome.cost()), (Status::Optimal, Some(4)));
    assert_eq!(outcome.solution().unwrap().states(&counters).last(), Some([2, 2]));
    assert_eq!((count.to_u128(), space.layers()), (Some(6), &[1, 2, 3, 2, 1][..]));
    assert_eq!(count, search.count(&counters).unwrap());
}
