//! Each constraint of `FlatZinc`, and of the solver's library, in the words of a model.

use std::ops::RangeInclusive;

use itertools::izip;
use statewalk::constraint::{Conditional, Literal, ModelBuilder, Sum, Task, Variable};

use super::parse::Value;

/// A result, or why a constraint is refused.
type Checked<T> = Result<T, &'static str>;

const WRONG_COUNT: &str = "has the wrong number of arguments";
const UNKNOWN: &str = "is not a constraint that this solver knows";

/// The arguments that are still to be read. Each method reads the next.
pub(super) struct Arguments<'v, 'a> {
    pub(super) rest: &'v [Value<'a>],
    /// The model's variable for each declared one.
    pub(super) variables: &'v [Variable],
}

impl<'v, 'a> Arguments<'v, 'a> {
    fn take(&mut self) -> Checked<&'v Value<'a>> {
        self.rest.split_off_first().ok_or(WRONG_COUNT)
    }

    /// An array, with each member as `read` takes it.
    fn each<T>(&mut self, mut read: impl FnMut(&mut Self) -> Checked<T>) -> Checked<Vec<T>> {
        let Value::Array(members) = self.take()? else { return Err("needs an array") };
        let mut inner = Self { rest: members, ..*self };
        members.iter().map(|_| read(&mut inner)).collect()
    }

    fn number(&mut self) -> Checked<i64> {
        self.take()?.as_number().ok_or("needs a constant")
    }

    fn place(&mut self) -> Checked<usize> {
        self.number()?.try_into().map_err(|_| "has a negative index")
    }

    fn set(&mut self) -> Checked<Vec<RangeInclusive<i64>>> {
        let Value::Set(ranges) = self.take()? else { return Err("needs a constant set") };
        Ok(ranges.to_vec())
    }

    fn literal(&mut self) -> Checked<Literal> {
        match *self.take()? {
            Value::Variable(place) => Ok(self.variables[place].into()),
            Value::Number(number @ (0 | 1)) => Ok((number == 1).into()),
            _ => Err("needs a boolean"),
        }
    }

    pub(super) fn sum(&mut self) -> Checked<Sum> {
        match *self.take()? {
            Value::Variable(place) => Ok(self.variables[place].into()),
            Value::Number(number) => Ok(number.into()),
            _ => Err("needs an integer or a boolean"),
        }
    }

    fn sums(&mut self) -> Checked<Vec<Sum>> {
        self.each(Self::sum)
    }
}

fn pairs<A, B>(left: Vec<A>, right: Vec<B>) -> Checked<Vec<(A, B)>> {
    let is_same = left.len() == right.len();
    is_same.then(|| izip!(left, right).collect()).ok_or("has arrays of different lengths")
}

fn tasks(starts: Vec<Sum>, durations: Vec<Sum>) -> Checked<Vec<Task>> {
    Ok(pairs(starts, durations)?.into_iter().map(|(at, long)| Task::new(at, long)).collect())
}

/// Indices that count from `first`, as places that count from 0.
fn shifted(indices: Vec<Sum>, first: i64) -> impl Iterator<Item = Sum> {
    indices.into_iter().map(move |index| index - first)
}

/// The literal that a reified constraint ends with, and whether it also holds if the constraint
/// does. A fault in it is kept until the name is known, so that an unknown constraint is called that.
type Condition = Checked<(Literal, bool)>;

/// A model under construction.
pub(super) struct Target {
    pub(super) model: ModelBuilder,
    /// Each of the model's variables, with its name.
    pub(super) names: Vec<(Variable, String)>,
}

impl Target {
    /// Adds a variable to the model. One that the file does not declare is named by its index.
    pub(super) fn variable(&mut self, name: Option<&str>, values: RangeInclusive<i64>) -> Variable {
        let variable = self.model.variable(values);
        let name = name.map_or_else(|| format!("${}", variable.index()), str::to_owned);
        self.names.push((variable, name));
        variable
    }

    pub(super) fn add(&mut self, name: &str, mut next: Arguments) -> Checked<()> {
        let reified = match (name, next.rest.len()) {
            // These end with their truth, although their names do not say so.
            ("array_bool_and" | "array_bool_or", 2) | ("bool_and" | "bool_or" | "bool_xor", 3) => {
                Some(name)
            }
            _ => name.strip_suffix("_reif").or(name.strip_suffix("_imp")),
        };
        if let Some(base) = reified {
            let truth = next.rest.split_off_last().map_or(&[][..], std::slice::from_ref);
            let truth = Arguments { rest: truth, ..next }.literal();
            self.add_logic(base, &mut next, truth.map(|it| (it, !name.ends_with("_imp"))))
        } else {
            self.add_any(name, &mut next)
        }?;
        if next.rest.is_empty() { Ok(()) } else { Err(WRONG_COUNT) }
    }

    fn under(&mut self, condition: Condition) -> Checked<Conditional<'_>> {
        let (literal, is_exact) = condition?;
        Ok(if is_exact { self.model.iff(literal) } else { self.model.only_if(literal) })
    }

    /// Adds a constraint that can be reified.
    fn add_logic(&mut self, name: &str, next: &mut Arguments, when: Condition) -> Checked<()> {
        let literals = |next: &mut Arguments| next.each(Arguments::literal);
        match name {
            "bool_eq" => self.same(next.literal()?, next.literal()?, when?),
            "bool_ne" | "bool_not" | "bool_xor" => {
                self.same(next.literal()?, !next.literal()?, when?);
            }
            "bool_and" => self.under(when)?.all_of([next.literal()?, next.literal()?]),
            "bool_or" => self.under(when)?.any_of([next.literal()?, next.literal()?]),
            "bool_lt" => self.under(when)?.all_of([!next.literal()?, next.literal()?]),
            "bool_le" => self.under(when)?.any_of([!next.literal()?, next.literal()?]),
            "array_bool_and" => self.under(when)?.all_of(literals(next)?),
            "array_bool_or" => self.under(when)?.any_of(literals(next)?),
            "array_bool_xor" => {
                let is_odd = literals(next)?.into_iter().reduce(|is_odd, literal| {
                    let further = self.variable(None, 0..=1).into();
                    self.same(is_odd, !literal, (further, true));
                    further
                });
                self.under(when)?.any_of(is_odd);
            }
            "bool_clause" => {
                let (positive, negative) = (literals(next)?, next.each(|it| Ok(!it.literal()?))?);
                self.under(when)?.any_of(positive.into_iter().chain(negative));
            }
            "set_in" => self.under(when)?.within(next.sum()?, next.set()?),
            "bool2int" => self.under(when)?.equal(next.sum()?, next.sum()?),
            _ => {
                let (kind, relation) = name.rsplit_once('_').ok_or(UNKNOWN)?;
                let left = match kind {
                    _ if !["eq", "ne", "le", "lt", "ge", "gt"].contains(&relation) => Err(UNKNOWN),
                    "int" => next.sum(),
                    "int_lin" | "bool_lin" => pairs(next.each(Arguments::number)?, next.sums()?)
                        .map(|terms| terms.into_iter().map(|(by, term)| term * by).sum()),
                    _ => Err(UNKNOWN),
                }?;
                let (right, model) = (next.sum()?, self.under(when)?);
                match relation {
                    "eq" => model.equal(left, right),
                    "ne" => model.not_equal(left, right),
                    "le" => model.at_most(left, right),
                    "lt" => model.at_most(left + 1, right),
                    "ge" => model.at_least(left, right),
                    _ => model.at_least(left - 1, right),
                }
            }
        }
        Ok(())
    }

    fn same(&mut self, a: Literal, b: Literal, (truth, is_exact): (Literal, bool)) {
        for (truth, b) in [(truth, b), (!truth, !b)].into_iter().take(1 + usize::from(is_exact)) {
            self.model.any_of([!truth, !a, b]);
            self.model.any_of([!truth, a, !b]);
        }
    }

    /// Adds a constraint that always holds.
    fn add_any(&mut self, name: &str, next: &mut Arguments) -> Checked<()> {
        let (model, numbers) = (&mut self.model, |it: &mut Arguments| it.each(Arguments::number));
        match name {
            "int_plus" => model.equal(next.sum()? + next.sum()?, next.sum()?),
            "int_times" => model.product(next.sum()?, next.sum()?, next.sum()?),
            "int_div" => model.quotient(next.sum()?, next.sum()?, next.sum()?),
            "int_mod" => model.remainder(next.sum()?, next.sum()?, next.sum()?),
            "int_pow" | "int_pow_fixed" => model.power(next.sum()?, next.sum()?, next.sum()?),
            "int_max" => model.maximum([next.sum()?, next.sum()?], next.sum()?),
            "int_min" => model.minimum([next.sum()?, next.sum()?], next.sum()?),
            "int_abs" => model.absolute(next.sum()?, next.sum()?),
            "array_int_maximum" | "array_int_minimum" => {
                let sign = if name == "array_int_maximum" { 1 } else { -1 };
                let result = next.sum()? * sign;
                model.maximum(next.sums()?.into_iter().map(|member| member * sign), result);
            }
            "array_int_element"
            | "array_bool_element"
            | "array_var_int_element"
            | "array_var_bool_element" => {
                let index = next.sum()? - 1;
                model.element(next.sums()?, index, next.sum()?);
            }
            "statewalk_all_different" => model.all_different(next.sums()?),
            "statewalk_count" => model.count(next.sums()?, next.sum()?, next.sum()?),
            "statewalk_cardinality" => {
                model.cardinality(next.sums()?, pairs(numbers(next)?, next.sums()?)?);
            }
            "statewalk_inverse" => {
                let (forward, first, backward) = (next.sums()?, next.number()?, next.sums()?);
                model.inverse(shifted(forward, next.number()?), shifted(backward, first));
            }
            "statewalk_table" => {
                let columns = next.each(|it| match *it.take()? {
                    Value::Variable(place) => Ok(it.variables[place]),
                    Value::Number(value) => Ok(self.variable(None, value..=value)),
                    _ => Err("needs an integer or a boolean"),
                })?;
                self.model.table(&columns, numbers(next)?.chunks(columns.len().max(1)));
            }
            "statewalk_regular" => {
                let (word, symbols) = (next.sums()?, next.number()?.max(1));
                let (moves, start) = (next.each(Arguments::place)?, next.place()?);
                let last = next.set()?;
                let cells = (1..).flat_map(|state| (1..=symbols).map(move |by| (state, by)));
                let steps = izip!(&moves, cells).map(|(&to, (from, by))| (from, by, to));
                let accepts =
                    |&at: &usize| last.iter().any(|it| it.contains(&(at as u64).cast_signed()));
                let accepting = moves.iter().copied().chain([start]).filter(accepts);
                model.regular(word, start, steps.filter(|step| step.2 > 0), accepting);
            }
            "statewalk_circuit" => model.circuit(shifted(next.sums()?, next.number()?)),
            "statewalk_subcircuit" => model.subcircuit(shifted(next.sums()?, next.number()?)),
            "statewalk_connected" => {
                let ends = pairs(next.each(Arguments::place)?, next.each(Arguments::place)?)?;
                let nodes = next.each(Arguments::literal)?;
                let edges = pairs(ends, next.each(Arguments::literal)?)?;
                model.connected(nodes, edges.into_iter().map(|((a, b), edge)| (a, b, edge)));
            }
            "statewalk_no_overlap" => model.no_overlap(tasks(next.sums()?, next.sums()?)?),
            "statewalk_cumulative" => {
                let demands = pairs(tasks(next.sums()?, next.sums()?)?, next.sums()?)?;
                model.cumulative(demands, next.sum()?);
            }
            "statewalk_no_overlap_2d" => {
                let (xs, ys) = (next.sums()?, next.sums()?);
                let sides = pairs(tasks(xs, next.sums()?)?, tasks(ys, next.sums()?)?)?;
                model.no_overlap_2d(sides.into_iter().map(<[Task; 2]>::from));
            }
            "statewalk_lex_less" => model.lex_less(next.sums()?, next.sums()?),
            "statewalk_lex_at_most" => model.lex_at_most(next.sums()?, next.sums()?),
            "statewalk_precedence" => model.precedence(next.sums()?, numbers(next)?),
            _ => self.add_logic(name, next, Ok((true.into(), false)))?,
        }
        Ok(())
    }
}
