//! Tests of the laws that the engines rely on.
