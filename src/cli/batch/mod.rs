//! One command on many instances: `--each`, and a file that holds several.

mod lines;
mod threads;

pub(super) use lines::Lines;
pub(super) use threads::Batch;
