//! Finite-domain models, against brute force and published figures.

mod cases;
mod learning;
mod oracle;
mod random;
