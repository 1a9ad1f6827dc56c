//! A search that a web page advances a little in each frame. In this folder:
//!
//! ```text
//! cargo build --release --target wasm32-unknown-unknown
//! wasm-bindgen --target web --out-dir pkg target/wasm32-unknown-unknown/release/maze.wasm
//! python3 -m http.server
//! ```

use statewalk::{Search, SearchProblem, Stepper};
use wasm_bindgen::prelude::{JsError, wasm_bindgen};

/// A square of cells, row by row, to be crossed from the first to the last.
struct Maze {
    side: usize,
    walls: Vec<u8>,
}

impl SearchProblem for Maze {
    type State = usize;
    type Action = usize;
    type Cost = usize;

    fn starts(&self) -> impl IntoIterator<Item = usize> {
        [0]
    }

    fn successors(&self, &cell: &usize, mut emit: impl FnMut(usize, usize)) {
        let (side, column) = (self.side, cell % self.side);
        let across = [(column > 0).then(|| cell - 1), (column + 1 < side).then_some(cell + 1)];
        for next in across.into_iter().chain([cell.checked_sub(side), Some(cell + side)]).flatten()
        {
            if self.walls.get(next) == Some(&0) {
                emit(next, next);
            }
        }
    }

    fn is_goal(&self, &cell: &usize) -> bool {
        cell + 1 == self.walls.len()
    }

    fn heuristic(&self) -> Option<impl Fn(&usize) -> usize + Sync> {
        Some(|&cell: &usize| 2 * (self.side - 1) - cell / self.side - cell % self.side)
    }
}

/// A paused search of a maze.
#[wasm_bindgen]
pub struct Walk(Stepper<'static, Maze>, usize);

#[wasm_bindgen]
impl Walk {
    /// Takes a byte for each cell of a square, which is 0 where there is no wall.
    #[wasm_bindgen(constructor)]
    pub fn new(walls: Vec<u8>) -> Result<Self, JsError> {
        let last = walls.len().checked_sub(1).ok_or(JsError::new("there are no cells"))?;
        // The page has one maze, which lasts as long as the page does.
        let maze = Box::leak(Box::new(Maze { side: walls.len().isqrt(), walls }));
        Ok(Self(Search::new().stepper(maze)?, last))
    }

    /// Expands so many cells, and says whether there is more to do.
    pub fn step(&mut self, cells: u32) -> bool {
        self.0.step(cells.into())
    }

    /// The cells that wait to be expanded.
    pub fn frontier(&self) -> Vec<usize> {
        self.0.frontier().map(|(&cell, _)| cell).collect()
    }

    /// The cells of the best path to the goal so far, after the first.
    pub fn path(&self) -> Vec<usize> {
        self.0.path_to(&self.1).map_or(Vec::new(), |path| path.actions().collect())
    }
}
