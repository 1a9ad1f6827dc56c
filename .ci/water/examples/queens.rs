use statewalk::{Search, SearchProblem};

struct Queens(u8);

impl SearchProblem for Queens {
    /// The column of the queen in each row so far.
    type State = Vec<u8>;
    type Action = u8;
    type Cost = u32;

    fn starts(&self) -> impl IntoIterator<Item = Vec<u8>> {
        [Vec::new()]
    }

    fn successors(&self, placed: &Vec<u8>, mut emit: impl FnMut(u8, Vec<u8>)) {
        for column in 0..self.0 {
            let mut above = placed.iter().rev().zip(1..);
            if above.all(|(&other, rows)| other != column && other.abs_diff(column) != rows) {
                emit(column, [placed, &[column][..]].concat());
            }
        }
    }

    fn is_goal(&self, placed: &Vec<u8>) -> bool {
        placed.len() == usize::from(self.0)
    }

    fn is_acyclic(&self) -> bool {
        true
    }

    fn heap_bytes(&self, placed: &Vec<u8>) -> usize {
        placed.capacity()
    }
}

fn main() -> Result<(), statewalk::Error> {
    assert_eq!(Search::new().count(&Queens(8))?.to_u128(), Some(92));

    for solution in Search::new().solutions(&Queens(8))?.take(3) {
        println!("{:?}", solution?.actions().collect::<Vec<_>>());
    }
    Ok(())
}
