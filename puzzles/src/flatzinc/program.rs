//! What a file says, with its names resolved.

use std::ops::RangeInclusive;
use std::rc::Rc;

pub(super) type Set = Rc<[RangeInclusive<i64>]>;

#[derive(Clone, Debug)]
pub(super) enum Value<'a> {
    /// An integer, or a boolean as 0 or 1.
    Number(i64),
    /// By its place among the declarations.
    Variable(usize),
    Set(Set),
    Array(Rc<[Value<'a>]>),
    /// Only in annotations, where it also stands for a bare name, a string or a float.
    Call(Rc<Call<'a>>),
}

/// A constraint or an annotation.
#[derive(Debug)]
pub(super) struct Call<'a> {
    pub(super) name: &'a str,
    pub(super) arguments: Vec<Value<'a>>,
}

impl<'a> Value<'a> {
    /// An array's members, or else itself.
    pub(super) fn members(&self) -> &[Self] {
        match self {
            Self::Array(members) => members,
            single => std::slice::from_ref(single),
        }
    }

    pub(super) fn as_variable(&self) -> Option<usize> {
        if let Self::Variable(place) = *self { Some(place) } else { None }
    }

    pub(super) fn as_number(&self) -> Option<i64> {
        if let Self::Number(number) = *self { Some(number) } else { None }
    }

    pub(super) fn as_call(&self) -> Option<&Call<'a>> {
        if let Self::Call(call) = self { Some(call) } else { None }
    }
}

pub(super) struct Declaration<'a> {
    pub(super) name: &'a str,
    /// `None` if it has no bounds.
    pub(super) domain: Option<Set>,
    /// Whether a constraint makes it a function of others.
    pub(super) is_defined: bool,
}

/// A variable or an array that each solution prints.
pub(super) struct Shown<'a> {
    pub(super) name: &'a str,
    pub(super) value: Value<'a>,
    pub(super) is_boolean: bool,
    /// An array's index sets.
    pub(super) dimensions: Option<Vec<RangeInclusive<i64>>>,
}

#[derive(Default)]
pub(super) struct Program<'a> {
    pub(super) variables: Vec<Declaration<'a>>,
    pub(super) constraints: Vec<Call<'a>>,
    pub(super) shown: Vec<Shown<'a>>,
    /// The word `minimize` or `maximize` with its one argument.
    pub(super) objective: Option<Call<'a>>,
    /// The annotations of the solve item.
    pub(super) search: Vec<Value<'a>>,
}
