//! What one would write for the 15-puzzle alone: IDA\* on one thread, with the additive 6-6-3 tables
//! of Korf and Felner (2002) read for the board and for its mirror image, and indices that each move
//! updates. The groups are those that `sliding` uses. The goal has the blank first.

use std::collections::VecDeque;

/// By tile: its group.
const GROUP: [usize; 16] = [0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 1, 2, 2, 2, 1];
/// By cell or by tile: its mirror image in the main diagonal.
const MIRROR: [usize; 16] = [0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15];
const NOWHERE: usize = 16;

/// Each cell's neighbours, padded with `NOWHERE`.
fn adjacency() -> [[usize; 4]; 16] {
    std::array::from_fn(|cell| {
        let apart = |other: &usize| (cell / 4).abs_diff(other / 4) + (cell % 4).abs_diff(other % 4);
        let mut next = (0..16).filter(|other| apart(other) == 1);
        [(); 4].map(|()| next.next().unwrap_or(NOWHERE))
    })
}

/// Breadth-first search over where a group's tiles are, four bits each, and where the blank can go.
fn table(tiles: &[usize]) -> Vec<u8> {
    let spread =
        |set: u32| (set << 4 | set >> 4 | (set << 1) & 0xeeee | (set >> 1) & 0x7777) & 0xffff;
    let flood = |cell: usize, taken: u32| {
        let grow = |&set: &u32| Some(set | spread(set) & !taken).filter(|&grown| grown != set);
        std::iter::successors(Some(1 << cell), grow).last().unwrap_or(0) as u16
    };
    // The distance, and the cells in which the blank has been.
    let mut entries = vec![(u8::MAX, 0_u16); 16_usize.pow(tiles.len() as u32)];
    let home: usize = tiles.iter().enumerate().map(|(at, tile)| tile << (4 * at)).sum();
    let taken: u32 = tiles.iter().map(|tile| 1 << tile).sum();
    entries[home] = (0, flood(0, taken));
    let mut queue = VecDeque::from([(home as u32, taken as u16, entries[home].1, 0_u8)]);
    while let Some((index, taken, roamed, moves)) = queue.pop_front() {
        for at in 0..tiles.len() {
            let cell = index as usize >> (4 * at) & 15;
            let mut open = spread(1 << cell) & u32::from(roamed);
            while open != 0 {
                let target = open.trailing_zeros() as usize;
                open ^= 1 << target;
                let moved = index as usize - (cell << (4 * at)) + (target << (4 * at));
                let (least, been) = &mut entries[moved];
                if *been & (1 << cell) == 0 {
                    let taken = taken - (1 << cell) + (1 << target);
                    let roamed = flood(cell, taken.into());
                    (*least, *been) = ((moves + 1).min(*least), *been | roamed);
                    queue.push_back((moved as u32, taken, roamed, moves + 1));
                }
            }
        }
    }
    entries.into_iter().map(|(least, _)| least).collect()
}

pub(crate) struct Specialised {
    tables: [Vec<u8>; 3],
    /// By tile: where its cell is in its group's index.
    shifts: [usize; 16],
    adjacency: [[usize; 4]; 16],
}

/// A board's index in each table, and the sum of their entries.
#[derive(Clone, Copy, Default)]
struct View {
    indices: [u32; 3],
    estimate: u8,
}

impl Specialised {
    pub(crate) fn new() -> Self {
        let members = |group| (1..16).filter(move |&tile| GROUP[tile] == group);
        Self {
            tables: std::array::from_fn(|group| table(&members(group).collect::<Vec<_>>())),
            shifts: std::array::from_fn(|tile| {
                4 * members(GROUP[tile]).filter(|&t| t < tile).count()
            }),
            adjacency: adjacency(),
        }
    }

    pub(crate) fn fewest_moves(&self, tiles: &[u8]) -> u64 {
        let mut board: [usize; 16] = std::array::from_fn(|cell| tiles[cell].into());
        let views = [std::array::from_fn(|same| same), MIRROR].map(|image: [usize; 16]| {
            let mut view = View::default();
            for cell in (0..16).filter(|&cell| board[cell] != 0) {
                let tile = image[board[cell]];
                view.indices[GROUP[tile]] += (image[cell] << self.shifts[tile]) as u32;
            }
            view.estimate =
                self.tables.iter().zip(view.indices).map(|(t, at)| t[at as usize]).sum();
            view
        });
        let blank = board.iter().take_while(|&&tile| tile != 0).count();
        let mut moves = views[0].estimate.max(views[1].estimate);
        while !self.solves(&mut board, [blank, NOWHERE], &views, moves) {
            moves += 2;
        }
        moves.into()
    }

    /// The view after a tile slides, if the goal may then be fewer than `moves` away.
    #[inline]
    fn slid(&self, mut view: View, [tile, from, to]: [usize; 3], moves: u8) -> Option<View> {
        let (table, index) = (&self.tables[GROUP[tile]], &mut view.indices[GROUP[tile]]);
        view.estimate -= table[*index as usize];
        *index ^= ((from ^ to) << self.shifts[tile]) as u32;
        view.estimate += table[*index as usize];
        (view.estimate < moves).then_some(view)
    }

    fn solves(
        &self,
        board: &mut [usize; 16],
        [blank, came]: [usize; 2],
        views: &[View; 2],
        moves: u8,
    ) -> bool {
        for &from in self.adjacency[blank].iter().take_while(|&&cell| cell != NOWHERE) {
            let slide = [board[from], from, blank];
            if from != came
                && let Some(direct) = self.slid(views[0], slide, moves)
                && let Some(mirrored) = self.slid(views[1], slide.map(|at| MIRROR[at]), moves)
            {
                board.swap(blank, from);
                let is_solved = self.solves(board, [from, blank], &[direct, mirrored], moves - 1);
                board.swap(blank, from);
                if is_solved {
                    return true;
                }
            }
        }
        views[0].estimate == 0
    }
}
