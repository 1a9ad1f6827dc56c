//! The structure of a space that has become a graph: its components, blocks, tree decompositions
//! and matchings.

pub(crate) mod components;
pub(crate) mod decomposition;
pub(crate) mod matching;
pub(crate) mod stages;
