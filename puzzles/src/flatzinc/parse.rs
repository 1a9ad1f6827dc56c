//! The grammar of the `FlatZinc` specification.
//!
//! On a file of 45 MB, the crate `flatzinc` takes longer to parse than this and translation together.

use std::ops::RangeInclusive;
use std::rc::Rc;

use foldhash::HashMap;
use statewalk::cli::input::{InputError, Source};

use super::tokens::Tokens;

/// How deep brackets may nest.
const DEEPEST: usize = 64;

type Set = Rc<[RangeInclusive<i64>]>;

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
pub(super) struct Output {
    pub(super) name: String,
    /// Each variable's place among the declarations, or else a constant.
    pub(super) members: Vec<Result<usize, i64>>,
    pub(super) is_boolean: bool,
    /// An array's index sets, as they are printed.
    pub(super) dimensions: Option<Vec<String>>,
}

/// What a file says, with its names resolved.
#[derive(Default)]
pub(super) struct Program<'a> {
    pub(super) variables: Vec<Declaration<'a>>,
    pub(super) constraints: Vec<Call<'a>>,
    pub(super) outputs: Vec<Output>,
    /// The word `minimize` or `maximize` with its one argument.
    pub(super) objective: Option<Call<'a>>,
    /// The annotations of the solve item.
    pub(super) search: Vec<Value<'a>>,
}

struct Parser<'a> {
    tokens: Tokens<'a>,
    names: HashMap<&'a str, Value<'a>>,
    program: Program<'a>,
    depth: usize,
    /// Whether an annotation is being read, in which names need not be declared.
    is_annotation: bool,
}

/// What a declaration's type says of each value.
#[derive(Default)]
struct Type {
    domain: Option<Set>,
    is_boolean: bool,
    /// Why a variable may not have it.
    refusal: Option<&'static str>,
}

pub(super) fn parse(source: &Source) -> Result<Program<'_>, InputError> {
    let (tokens, names, program) = (Tokens::new(source), HashMap::default(), Program::default());
    let mut parser = Parser { tokens, names, program, depth: 0, is_annotation: false };
    while !parser.tokens.accept("solve") {
        parser.item()?;
        parser.tokens.expect(";")?;
    }
    parser.solve_item()?;
    Ok(parser.program)
}

impl<'a> Parser<'a> {
    fn item(&mut self) -> Result<(), InputError> {
        if self.tokens.peek().is_empty() {
            return Err(self.tokens.unexpected("a solve item"));
        } else if self.tokens.accept("predicate") {
            self.tokens.skip_to(";");
        } else if self.tokens.accept("constraint") {
            let name = self.tokens.name()?;
            self.tokens.expect("(")?;
            let arguments = self.list(")")?;
            self.program.constraints.push(Call { name, arguments });
            self.annotations()?;
        } else {
            self.declaration()?;
        }
        Ok(())
    }

    fn solve_item(&mut self) -> Result<(), InputError> {
        self.program.search = self.annotations()?;
        if matches!(self.tokens.peek(), "minimize" | "maximize") {
            let name = self.tokens.take();
            self.program.objective = Some(Call { name, arguments: vec![self.value()?] });
        } else if !self.tokens.accept("satisfy") {
            return Err(self.tokens.unexpected("`satisfy`, `minimize` or `maximize`"));
        }
        self.tokens.expect(";")?;
        let is_over = self.tokens.peek().is_empty();
        if is_over { Ok(()) } else { Err(self.tokens.unexpected("the end of the file")) }
    }

    fn declaration(&mut self) -> Result<(), InputError> {
        let mut length = None;
        if self.tokens.accept("array") {
            ["[", "1", ".."].into_iter().try_for_each(|token| self.tokens.expect(token))?;
            length = Some(self.tokens.integer()?.max(0).unsigned_abs());
            ["]", "of"].into_iter().try_for_each(|token| self.tokens.expect(token))?;
        }
        let is_variable = self.tokens.accept("var");
        let Type { domain, is_boolean, refusal } = self.scalar_type()?;
        self.tokens.expect(":")?;
        let name = self.tokens.name()?;
        if let Some(refusal) = refusal.filter(|_| is_variable) {
            return Err(self.tokens.error(name, format!("`{name}` is {refusal}")));
        }
        let annotations = self.annotations()?;
        let annotation =
            |name| annotations.iter().filter_map(Value::as_call).find(|it| it.name == name);
        let value = if is_variable && length.is_none() && self.tokens.peek() != "=" {
            let is_defined = annotation("is_defined_var").is_some();
            self.program.variables.push(Declaration { name, domain, is_defined });
            Value::Variable(self.program.variables.len() - 1)
        } else {
            self.tokens.expect("=")?;
            let value = self.value()?;
            if let Some(fault) = misfit(&value, length, is_variable) {
                return Err(self.tokens.error(name, format!("`{name}` {fault}")));
            }
            if let Some(domain) = domain.filter(|_| is_variable && !is_boolean) {
                let within = |it: &Value<'a>| Call {
                    name: "set_in",
                    arguments: vec![it.clone(), Value::Set(domain.clone())],
                };
                self.program.constraints.extend(value.members().iter().map(within));
            }
            value
        };
        let index_sets = annotation("output_array").and_then(|it| it.arguments.first());
        if is_variable && (index_sets.is_some() || annotation("output_var").is_some()) {
            let range = |set: &Value<'_>| match set {
                Value::Set(it) if it.len() == 1 => format!("{}..{}", it[0].start(), it[0].end()),
                _ => "1..0".to_owned(),
            };
            let sets = index_sets.into_iter().flat_map(Value::members);
            let dimensions = length.map(|_| sets.map(range).collect());
            let member = |it: &Value<'_>| it.as_variable().ok_or(it.as_number().unwrap_or(0));
            let (name, members) = (name.to_owned(), value.members().iter().map(member).collect());
            self.program.outputs.push(Output { name, members, is_boolean, dimensions });
        }
        match self.names.insert(name, value) {
            Some(_) => Err(self.tokens.error(name, format!("`{name}` is declared twice"))),
            None => Ok(()),
        }
    }

    fn scalar_type(&mut self) -> Result<Type, InputError> {
        let refused = |refusal| Ok(Type { refusal: Some(refusal), ..Type::default() });
        if self.tokens.accept("bool") {
            Ok(Type { domain: Some([0..=1].into()), is_boolean: true, refusal: None })
        } else if self.tokens.accept("int") {
            Ok(Type::default())
        } else if self.tokens.accept("set") {
            self.tokens.expect("of")?;
            if !self.tokens.accept("int") {
                self.set()?;
            }
            refused(
                "a set variable; flatten with `--solver statewalk`, which turns sets into booleans",
            )
        } else if self.tokens.peek() == "float" || self.tokens.is_at_float() {
            self.tokens.skip_to(":");
            refused("a float variable, and only integers and booleans are supported")
        } else if self.tokens.is_at_number() || self.tokens.peek() == "{" {
            Ok(Type { domain: Some(self.set()?), ..Type::default() })
        } else {
            Err(self.tokens.unexpected("a declaration, a constraint or a solve item"))
        }
    }

    fn set(&mut self) -> Result<Set, InputError> {
        if !self.tokens.accept("{") {
            let min = self.tokens.integer()?;
            self.tokens.expect("..")?;
            return Ok([min..=self.tokens.integer()?].into());
        }
        let mut members = Vec::new();
        while !self.tokens.accept("}") {
            members.push(self.tokens.integer()?);
            self.separator("}")?;
        }
        members.sort_unstable();
        Ok(members.chunk_by(|a, b| a + 1 >= *b).map(|run| run[0]..=run[run.len() - 1]).collect())
    }

    fn separator(&mut self, close: &str) -> Result<(), InputError> {
        if self.tokens.accept(",") || self.tokens.peek() == close {
            return Ok(());
        }
        Err(self.tokens.unexpected(&format!("`,` or `{close}`")))
    }

    /// The values up to a closing bracket.
    fn list(&mut self, close: &str) -> Result<Vec<Value<'a>>, InputError> {
        self.depth += 1;
        if self.depth > DEEPEST {
            let fault = format!("brackets nest more than {DEEPEST} deep");
            return Err(self.tokens.error(self.tokens.peek(), fault));
        }
        let mut values = Vec::new();
        while !self.tokens.accept(close) {
            values.push(self.value()?);
            self.separator(close)?;
        }
        self.depth -= 1;
        Ok(values)
    }

    fn annotations(&mut self) -> Result<Vec<Value<'a>>, InputError> {
        let mut annotations = Vec::new();
        self.is_annotation = true;
        while self.tokens.accept("::") {
            annotations.push(self.value()?);
        }
        self.is_annotation = false;
        Ok(annotations)
    }

    fn value(&mut self) -> Result<Value<'a>, InputError> {
        let token = self.tokens.peek();
        let call = |arguments| Value::Call(Rc::new(Call { name: token, arguments }));
        if self.is_annotation && (token.starts_with('"') || self.tokens.is_at_float()) {
            self.tokens.take();
            Ok(call(Vec::new()))
        } else if self.tokens.is_at_number() {
            let min = self.tokens.integer()?;
            let max = self.tokens.accept("..").then(|| self.tokens.integer()).transpose()?;
            Ok(max.map_or(Value::Number(min), |max| Value::Set([min..=max].into())))
        } else if token == "{" {
            self.set().map(Value::Set)
        } else if self.tokens.accept("[") {
            Ok(Value::Array(self.list("]")?.into()))
        } else if !self.tokens.is_at_name() {
            Err(self.tokens.unexpected("a value"))
        } else if let "true" | "false" = self.tokens.take() {
            Ok(Value::Number((token == "true").into()))
        } else if self.is_annotation && self.tokens.accept("(") {
            self.list(")").map(call)
        } else if let Some(value) = self.names.get(token).cloned() {
            if self.tokens.accept("[") { self.member(token, &value) } else { Ok(value) }
        } else if self.is_annotation {
            Ok(call(Vec::new()))
        } else if self.tokens.peek().is_empty() {
            Err(self.tokens.unexpected("the rest of the item"))
        } else {
            Err(self.tokens.error(token, format!("`{token}` is not declared")))
        }
    }

    /// The rest of `name[3]`, which older compilers write.
    fn member(&mut self, name: &str, array: &Value<'a>) -> Result<Value<'a>, InputError> {
        let place = self.tokens.integer()?;
        self.tokens.expect("]")?;
        let member = usize::try_from(place - 1).ok().and_then(|at| array.members().get(at));
        let fault = || self.tokens.error(name, format!("`{name}` has no member {place}"));
        member.cloned().ok_or_else(fault)
    }
}

/// What is wrong with a declared value, which should be an array if it has a length.
fn misfit(value: &Value<'_>, length: Option<u64>, is_variable: bool) -> Option<String> {
    let found = matches!(value, Value::Array(_)).then(|| value.members().len() as u64);
    if let Some((length, found)) = length.zip(found).filter(|it| it.0 != it.1) {
        return Some(format!("has {found} members, not {length}"));
    }
    let is_scalar = |it: &Value<'_>| matches!(it, Value::Number(_) | Value::Variable(_));
    let is_other = length != found || is_variable && !value.members().iter().all(is_scalar);
    is_other.then(|| "has a value of another type".to_owned())
}
