//! The laws, and what a check found of each.

use std::fmt;

macro_rules! laws {
    ($($(#[$doc:meta])* $name:ident: $text:literal,)*) => {
        /// Something that the engines take on trust.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "snake_case"))]
        #[non_exhaustive]
        pub enum Law {$($(#[$doc])* $name,)*}

        impl fmt::Display for Law {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad([$($text),*][*self as usize])
            }
        }
    };
}

laws! {
    /// Equal states have equal hashes, and a state equals its clone.
    Hashing: "Hash agrees with Eq",
    /// The starts, and a state's successors, are the same each time and in the same order.
    Determinism: "successors are deterministic",
    /// The actions out of a state differ from one another.
    DistinctActions: "a state's actions differ",
    /// No step cost is negative, infinite or NaN.
    StepCost: "step costs are valid",
    /// The heuristic is never more than the least cost to a goal.
    Heuristic: "the heuristic is admissible",
    /// No path to a goal beats the optimistic bound.
    OptimisticBound: "the optimistic bound is never beaten",
    /// Ranks are in range and one to one, and `unrank` undoes `rank`.
    Ranking: "the ranking is one to one and in range",
    /// `goals` lists exactly the states that `is_goal` accepts.
    Goals: "the listed goals are the goals",
    /// Every move of a reversible problem is undone by one move of the same cost.
    Reversibility: "every move can be undone",
    /// `predecessors` lists exactly the moves of `successors`, backwards.
    Predecessors: "predecessors agree with successors",
    /// No path of an acyclic problem returns to a state.
    Acyclicity: "no path returns to a state",
    /// Moves in place are those of `successors`, and `undo` restores the state.
    InPlace: "apply and undo agree with successors",
    /// A direct method's solution replays, and no path beats its bound.
    Direct: "the direct solution holds",
    /// A problem that calls itself unsolvable reaches no goal.
    Unsolvability: "the claim of no solution holds",
    /// Each stronger heuristic is admissible too. Only those with small tables are built and tested.
    StrongerHeuristic: "the stronger heuristics are admissible",
    /// The formulation has the problem's solutions, at their costs.
    Formulation: "the formulation has the same solutions",
    /// Only one path of a tree leads to each state.
    Tree: "one path leads to each state",
    /// A state and its representative have the same moves, are goals or starts alike, and have the
    /// stated size of class.
    Symmetry: "a state is like its representative",
    /// A state does as well as any that it dominates, in no more moves.
    Dominance: "a state does as well as those it dominates",
    /// States with the same merge key have the same number of ways to a goal, at the same costs.
    MergeKey: "states with one key have the same ways on",
    /// The solutions fill classes of the stated sizes, and the weighted first moves give them all.
    SolutionSymmetry: "the solutions fall into the stated classes",
    /// Keys fit their width, and `decode` undoes `encode`.
    Encoding: "the encoding is one to one and fits its width",
}

/// What a check found of one law.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "lowercase", tag = "finding", content = "detail"))]
#[non_exhaustive]
pub enum Finding {
    /// It held wherever it was tested.
    Held,
    /// It is broken. Holds the counterexample nearest to a start, in words.
    Broken(String),
    /// It could not be tested. Holds why.
    Untested(String),
}

impl Finding {
    /// A law has not held where there was nothing to test it on.
    pub(super) fn untested_if(self, is_vacuous: bool, why: &str) -> Self {
        if is_vacuous && self == Self::Held { Self::Untested(why.into()) } else { self }
    }

    /// The first fault among several findings, or else the first that is untested.
    pub(super) fn worst(findings: impl IntoIterator<Item = Self>) -> Option<Self> {
        findings.into_iter().min_by_key(|finding| match finding {
            Self::Broken(_) => 0,
            Self::Untested(_) => 1,
            Self::Held => 2,
        })
    }
}

/// The result of a [`Check`](super::Check). It prints as a line for each law that applies.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[must_use]
pub struct Report {
    pub(super) states: u64,
    pub(super) is_complete: bool,
    pub(super) findings: Vec<(Law, Finding)>,
    #[cfg_attr(feature = "serde", serde(skip))]
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the command sets limits"))]
    pub(crate) stopped_by: Option<crate::StopReason>,
}

impl Report {
    /// Whether no law was found broken. Some may be [`untested`](Self::untested).
    #[must_use]
    pub fn is_ok(&self) -> bool {
        self.faults().next().is_none()
    }

    /// Each broken law, with its counterexample.
    pub fn faults(&self) -> impl Iterator<Item = (Law, &str)> {
        self.findings().filter_map(|(law, finding)| match finding {
            Finding::Broken(counterexample) => Some((law, counterexample.as_str())),
            _ => None,
        })
    }

    /// Each law that applies but could not be tested.
    pub fn untested(&self) -> impl Iterator<Item = Law> {
        self.findings().filter(|(_, it)| matches!(it, Finding::Untested(_))).map(|(law, _)| law)
    }

    /// Each law that applies to the problem, with what was found. One about an ability that the
    /// problem lacks is left out.
    pub fn findings(&self) -> impl Iterator<Item = (Law, &Finding)> {
        self.findings.iter().map(|(law, finding)| (*law, finding))
    }

    /// The number of states examined.
    #[must_use]
    pub fn states(&self) -> u64 {
        self.states
    }

    /// Whether those were all the reachable states, and not a sample.
    #[must_use]
    pub fn is_complete(&self) -> bool {
        self.is_complete
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (law, finding) in self.findings() {
            match finding {
                Finding::Held => writeln!(f, "ok        {law}"),
                Finding::Broken(how) => writeln!(f, "BROKEN    {law}: {how}"),
                Finding::Untested(why) => writeln!(f, "untested  {law}: {why}"),
            }?;
        }
        let extent = if self.is_complete { "all that are reachable" } else { "a sample" };
        write!(f, "States examined: {}, {extent}.", self.states)?;
        match self.untested().count() {
            0 => Ok(()),
            1 => f.write_str(" One law could not be tested, and may be broken."),
            laws => write!(f, " {laws} laws could not be tested, and may be broken."),
        }
    }
}
