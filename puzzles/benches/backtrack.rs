//! Counting a problem of one's own through the trait: queens beside plain recursion, and peg
//! solitaire beside a sweep of its states. The section `pegs` takes about a minute.

mod support;

use statewalk::{Search, SearchProblem};
use support::{is_selected, measure, report, requested_case};

const SIZE: u32 = 15;
const MANY: i64 = 2000;
/// OEIS A000170.
const QUEENS: u64 = 2_279_184;
/// The ways from the full English board, less its centre, to one peg there, and the positions up to
/// symmetry (George Bell, "Notes on solving and playing peg solitaire on a computer", 2009).
const PEG_SOLUTIONS: u64 = 40_861_647_040_079_968;
const PEG_POSITIONS: u64 = 23_475_688;

fn main() {
    if let Some(case) = requested_case() {
        return report(|| run(&case));
    }
    if is_selected("queens") {
        let cases = ["recursion 1", "tree 1", "tree 2", "unknown 1"].map(String::from);
        let [plain, one, two, unknown] = measure(&cases, Some(QUEENS));
        println!("{SIZE} queens: plain recursion {:.2} s", plain.seconds);
        let ratio = one.seconds / plain.seconds;
        println!("  as a tree, on one thread: {ratio:.2} times the time (target: at most 1.5)");
        println!(
            "  on two: {:.2} times as fast as on one (target: 1.8)",
            one.seconds / two.seconds
        );
        let (ratio, megabytes) = (unknown.seconds / plain.seconds, unknown.megabytes);
        println!(
            "  of unknown shape, on one thread: {ratio:.2} times the time, in {megabytes:.0} MB"
        );
    }
    if is_selected("growth") {
        let [one, two] = measure(&["placing 1", "placing 2"].map(String::from), Some(1));
        println!("Placing {MANY} queens as a model: {:.2} s, {:.0} MB", one.seconds, one.megabytes);
        let (time, memory) = (two.seconds / one.seconds, two.megabytes / one.megabytes);
        println!(
            "  on two threads: {time:.2} times the time (target: 1 at most), {memory:.2} the memory"
        );
    }
    for threads in (1..=2).filter(|_| is_selected("pegs")) {
        let [explore] = measure(&[format!("explore {threads}")], Some(PEG_POSITIONS));
        let [count] = measure(&[format!("count {threads}")], Some(PEG_SOLUTIONS));
        println!("Peg solitaire, {threads} thread(s):");
        for (task, taken) in [("explore", explore), ("count", count)] {
            println!("  {task} {:.1} s, {:.0} MB", taken.seconds, taken.megabytes);
        }
        println!("  {:.2} times the time (target: at most 2)", count.seconds / explore.seconds);
    }
}

fn run(case: &str) -> u64 {
    let (name, threads) = case.split_once(' ').expect("a name and a number of threads");
    let search = Search::new().threads(threads.parse().expect("a number of threads"));
    let full = std::hint::black_box((1 << SIZE) - 1);
    let count = match name {
        "recursion" => return recurse(full, 0, 0, 0),
        "placing" => {
            let mut model = statewalk::constraint::Model::builder();
            let columns: Vec<_> = (0..MANY).map(|_| model.variable(0..MANY)).collect();
            for slope in [0, 1, -1] {
                model.all_different(
                    columns.iter().zip(0..).map(|(column, row)| column + slope * row),
                );
            }
            return search.solve(&model.build().unwrap()).unwrap().solution().is_some().into();
        }
        "explore" => return search.explore(&Pegs::new()).unwrap().states(),
        "count" => search.count(&Pegs::new()),
        "tree" => search.count(&Queens::<true> { full }),
        _ => search.count(&Queens::<false> { full }),
    };
    count.unwrap().to_u128().unwrap() as u64
}

/// The columns and the two kinds of diagonal that are attacked in the next row.
type Attacks = [u32; 3];

fn recurse(full: u32, columns: u32, left: u32, right: u32) -> u64 {
    let (mut count, mut free) = (u64::from(columns == full), full & !(columns | left | right));
    while free != 0 {
        let queen = free & free.wrapping_neg();
        free ^= queen;
        count += recurse(full, columns | queen, (left | queen) << 1, (right | queen) >> 1);
    }
    count
}

/// A few placements leave the same attacks. To call this a tree only forgoes merging those.
struct Queens<const IS_TREE: bool> {
    full: u32,
}

impl<const IS_TREE: bool> SearchProblem for Queens<IS_TREE> {
    type State = Attacks;
    type Action = u32;
    type Cost = u32;

    fn starts(&self) -> impl IntoIterator<Item = Attacks> {
        [[0; 3]]
    }

    fn successors(&self, &[columns, left, right]: &Attacks, mut emit: impl FnMut(u32, Attacks)) {
        let mut free = self.full & !(columns | left | right);
        while free != 0 {
            let queen = free & free.wrapping_neg();
            free ^= queen;
            emit(queen, [columns | queen, (left | queen) << 1, (right | queen) >> 1]);
        }
    }

    fn is_goal(&self, attacks: &Attacks) -> bool {
        attacks[0] == self.full
    }

    fn is_tree(&self) -> bool {
        IS_TREE
    }
}

/// A position is a bit for each cell of a 7 by 7 square: the least of its eight images.
struct Pegs {
    board: u64,
    /// For each jump, the two pegs that it needs, and the images of the three cells that it changes.
    jumps: Vec<(u64, [u64; 8])>,
    /// The images of each content of each row.
    rows: Vec<[u64; 8]>,
}

const CENTRE: u64 = 1 << 24;

fn images(cells: impl Iterator<Item = (i32, i32)>) -> [u64; 8] {
    let mut images = [0; 8];
    for (y, x) in cells {
        let turned = [(y, x), (y, 6 - x), (6 - y, x), (6 - y, 6 - x)];
        for (image, (y, x)) in
            images.iter_mut().zip(turned.into_iter().flat_map(|(y, x)| [(y, x), (x, y)]))
        {
            *image |= 1 << (7 * y + x);
        }
    }
    images
}

impl Pegs {
    fn new() -> Self {
        let is_hole = |&(y, x): &(i32, i32)| {
            (0..7).contains(&y)
                && (0..7).contains(&x)
                && ((2..5).contains(&y) || (2..5).contains(&x))
        };
        let holes = || (0..49).map(|cell| (cell / 7, cell % 7)).filter(is_hole);
        let mut jumps = Vec::new();
        for (y, x) in holes() {
            for (down, across) in [(0, 1), (1, 0), (0, -1), (-1, 0)] {
                let line = || (0..3).map(move |step| (y + step * down, x + step * across));
                if line().all(|cell| is_hole(&cell)) {
                    jumps.push((images(line().take(2))[0], images(line())));
                }
            }
        }
        let row = |at: i32| images((0..7).filter(|x| at >> x & 1 == 1).map(|x| (at / 128, x)));
        Self { board: images(holes())[0], jumps, rows: (0..7 * 128).map(row).collect() }
    }
}

impl SearchProblem for Pegs {
    type State = u64;
    type Action = u8;
    type Cost = u32;

    fn starts(&self) -> impl IntoIterator<Item = u64> {
        [self.board ^ CENTRE]
    }

    fn successors(&self, &pegs: &u64, mut emit: impl FnMut(u8, u64)) {
        let mut seen = [0; 8];
        for y in 0..7 {
            let row = &self.rows[128 * y + (pegs >> (7 * y) & 127) as usize];
            seen = std::array::from_fn(|image| seen[image] | row[image]);
        }
        for (jump, (needed, changed)) in (0..).zip(&self.jumps) {
            if pegs & changed[0] == *needed {
                emit(
                    jump,
                    (0..8).map(|image| seen[image] ^ changed[image]).fold(u64::MAX, u64::min),
                );
            }
        }
    }

    fn is_goal(&self, &pegs: &u64) -> bool {
        pegs == CENTRE
    }

    fn is_acyclic(&self) -> bool {
        true
    }
}
