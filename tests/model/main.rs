//! Finite-domain models, against brute force and published figures.

mod cases;
mod oracle;
mod random;
