//! Finite-domain models, against brute force and published figures.

mod cases;
mod cut;
mod oracle;
mod random;
