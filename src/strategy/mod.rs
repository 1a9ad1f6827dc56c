//! The engines. Each takes a problem, a [`Run`](crate::run::Run) and a
//! [`Record`](crate::run::Record), and writes what it finds and proves to the record.

pub(crate) mod backtrack;
pub(crate) mod direct;
pub(crate) mod longest;
