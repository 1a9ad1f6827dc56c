//! The planner. [`Plan::new`] turns a question, the options and a summary of the problem's abilities
//! into steps, and [`Plan::run`] runs them. Neither is generic, and all the policy is here.

mod abilities;
mod choose;
mod execute;
mod method;
#[cfg(test)]
mod tests;
mod unused;

pub(crate) use abilities::Abilities;
pub(crate) use choose::{Plan, Question, backtracks_for_all};
pub(crate) use execute::Begin;
pub(crate) use method::Method;
