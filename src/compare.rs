//! Strategies side by side on one problem.
