//! Cryptarithms such as `SEND + MORE = MONEY`, as a [`Model`].
//!
//! There is a variable for each letter and each carry, and a constraint for each column. So no number
//! grows large, however long the words are. A product is worked out as on paper, with a variable for
//! each of its digits.

mod equation;

use std::collections::BTreeMap;
use std::fmt::{self, Write};
use std::ops::Range;
use std::path::PathBuf;

use foldhash::HashMap;
use itertools::{Itertools, iproduct};
use statewalk::cli::input::{InputError, Source};
use statewalk::cli::{Fields, Ink, Picture, Piece, Presenter, Puzzle, Visited, Visitor};
use statewalk::constraint::{Choice, Model, ModelBuilder, ModelState, Sum, Variable};
use statewalk::{Objective, SearchProblem};

// Only for the tests and the fuzzer, and no part of the API.
#[doc(hidden)]
pub use self::equation::Equation;
use self::equation::{Numeral, equations, normalised};
use crate::named::{Fixing, ModelSolution, VariableNames, fixings};

const TILE: [f64; 2] = [44.0, 56.0];
/// The most words that are drawn, and the most columns.
const MOST_DRAWN: usize = 60;

/// Give each letter its own digit so that an equation of words is right
#[derive(clap::Args, Clone, Debug)]
pub struct CryptarithmArgs {
    /// Words joined by +, -, * and one =; no number of several digits starts with 0
    #[arg(conflicts_with = "file")]
    equation: Vec<String>,
    /// Read one equation or many from a file, or from standard input for -
    #[arg(long)]
    file: Option<PathBuf>,
}

impl Puzzle for CryptarithmArgs {
    const NAME: &str = "cryptarithm";
    const OBJECTIVE: Objective = Objective::Any;
    const EXAMPLES: &[&str] = &["SEND+MORE=MONEY", "'FORTY + TEN + TEN = SIXTY'"];

    fn build(self, visitor: Visitor<'_>) -> Result<Visited, InputError> {
        let source = match &self.file {
            Some(path) => Source::read(path)?,
            None => Source::new("the equation", self.equation.join(" ")),
        };
        let source = &normalised(&source)?;
        let build = |lines: &Vec<_>, visitor: Visitor<'_>| {
            let puzzle = Cryptarithm::new(Equation::parse(source, lines)?);
            let puzzle = puzzle.map_err(|error| InputError::new(error.to_string()))?;
            Ok(visitor.visit_with(&puzzle.model, &puzzle))
        };
        match &equations(source)[..] {
            one @ ([] | [_]) => build(&one.concat(), visitor),
            several => Ok(visitor.visit_each(several, build)),
        }
    }
}

struct Cryptarithm {
    equation: Equation,
    model: Model,
    names: VariableNames,
    /// The variable of each of the equation's letters.
    digits: Vec<Variable>,
}

#[derive(Clone, Copy)]
enum Digit {
    Known(i64),
    Unknown(Variable),
}

impl Digit {
    fn sum(self) -> Sum {
        match self {
            Self::Known(digit) => digit.into(),
            Self::Unknown(variable) => variable.into(),
        }
    }
}

#[derive(Default)]
struct ColumnModel {
    model: ModelBuilder,
    names: VariableNames,
    /// The variable for the product of each two variables.
    products: HashMap<[usize; 2], Variable>,
    /// The number of variables that products have needed.
    parts: usize,
}

impl ColumnModel {
    /// A variable for a step in a product.
    fn part(&mut self, most: i64) -> Variable {
        self.parts += 1;
        self.names.add(self.model.variable(0..=most), format!("part{}", self.parts))
    }

    fn times(&mut self, left: Digit, right: Digit) -> Sum {
        let (a, b) = match (left, right) {
            (Digit::Known(factor), it) | (it, Digit::Known(factor)) => return it.sum() * factor,
            (Digit::Unknown(a), Digit::Unknown(b)) => (a, b),
        };
        let key = [a.index().min(b.index()), a.index().max(b.index())];
        if !self.products.contains_key(&key) {
            let product = self.part(81);
            self.model.table(&[a, b, product], iproduct!(0..10, 0..10).map(|(a, b)| [a, b, a * b]));
            self.products.insert(key, product);
        }
        self.products[&key].into()
    }

    /// The digits of a product. All numbers here go from the units up.
    fn multiply(&mut self, left: &[Digit], right: &[Digit]) -> Vec<Digit> {
        let mut columns = vec![Vec::new(); left.len() + right.len()];
        for ((i, &a), (j, &b)) in iproduct!(left.iter().enumerate(), right.iter().enumerate()) {
            columns[i + j].push(self.times(a, b));
        }
        // A column has at most so many terms of 81, so its carry is at most nine for each.
        let (most, mut carry) = (9 * (right.len() as u64).cast_signed(), Sum::from(0));
        let digits = columns.into_iter().map(|column| {
            let (digit, next) = (self.part(9), self.part(most));
            let carried = std::mem::replace(&mut carry, next.into());
            self.model.equal(column.into_iter().sum::<Sum>() + carried, 10 * next + digit);
            Digit::Unknown(digit)
        });
        digits.collect()
    }

    /// Makes the columns of so many numbers add up to zero. They go from the units up.
    fn balance(&mut self, columns: Vec<Vec<Sum>>, numbers: usize) {
        // A column's sum is less than ten for each number, so its carry is less than one for each.
        let (most, width) = ((numbers as u64).cast_signed(), columns.len());
        let mut carry = Sum::from(0);
        for (place, column) in (1..).zip(columns) {
            let total = column.into_iter().sum::<Sum>() + carry;
            let variable = (place < width).then(|| self.model.variable(-most..=most));
            let named = variable.map(|it| self.names.add(it, format!("carry{place}")));
            carry = named.map_or(Sum::from(0), Sum::from);
            self.model.equal(total, 10 * carry.clone());
        }
    }
}

impl Cryptarithm {
    fn new(equation: Equation) -> Result<Self, statewalk::Error> {
        let (Equation { words, letters }, mut arithmetic) = (&equation, ColumnModel::default());
        let ColumnModel { model, names, .. } = &mut arithmetic;
        let digits = letters.iter().map(|it| names.add(model.variable(0..=9), it.to_string()));
        let digits = digits.collect_vec();
        let digit = |symbol: &char| match letters.iter().position(|letter| letter == symbol) {
            Some(at) => Digit::Unknown(digits[at]),
            None => Digit::Known(symbol.to_digit(10).map_or(0, i64::from)),
        };
        model.all_different(&digits);
        for word in words.iter().filter(|word| word.symbols.len() > 1) {
            model.at_least(digit(&word.symbols[0]).sum(), 1);
        }

        // Everything is moved to the left of the `=`.
        let (mut columns, mut side) = (Vec::new(), 1);
        for factors in equation.products() {
            side = if factors[0].operator == '=' { -1 } else { side };
            let sign = if factors[0].operator == '-' { -side } else { side };
            let numbers = factors.iter().map(|it| it.symbols.iter().rev().map(digit).collect_vec());
            let number = numbers.reduce(|a, b| arithmetic.multiply(&a, &b)).unwrap_or_default();
            columns.resize_with(columns.len().max(number.len()), Vec::new);
            for (column, digit) in columns.iter_mut().zip(number) {
                column.push(digit.sum() * sign);
            }
        }
        arithmetic.balance(columns, words.len());
        Ok(Self { model: arithmetic.model.build()?, equation, names: arithmetic.names, digits })
    }

    /// Each letter whose digit is known, with that digit.
    fn known(&self, state: &ModelState) -> Vec<(char, i64)> {
        let known = |(&letter, &digit)| Some((letter, self.model.value(state, digit)?));
        self.equation.letters.iter().zip(&self.digits).filter_map(known).collect()
    }

    fn width(&self) -> usize {
        self.equation.words.iter().map(|word| word.symbols.len()).max().unwrap_or(0)
    }

    /// `letters` says when each letter gets its digit.
    fn tiles(&self, letters: &[Option<Fixing>], below: &[(u64, Choice)], note: &str) -> Picture {
        let (width, words) = (self.width().min(MOST_DRAWN), &self.equation.words);
        let mut pieces = Vec::new();
        for (row, Numeral { operator, symbols }) in words.iter().take(MOST_DRAWN).enumerate() {
            let place = |column: usize| [column as f64 * TILE[0], row as f64 * TILE[1]];
            let large = |tile: Piece, ink, text: &str| tile.text([22.0, 31.0], 26.0, ink, text);
            pieces.push(large(Piece::new(), Ink::Text, &operator.to_string()).at(place(0)));
            for (column, symbol) in (1..=width).rev().zip(symbols.iter().rev()) {
                let letter = self.equation.letters.iter().position(|other| other == symbol);
                let (ground, ink) =
                    letter.map_or((Ink::Surface, Ink::Text), |at| (Ink::Swatch(at), Ink::OnSwatch));
                let (fixing, name) = (letter.and_then(|at| letters[at]), symbol.to_string());
                let tile = Piece::new().rect([2.0; 2], [40.0, 52.0], 6.0, ground).at(place(column));
                let until = fixing.map_or(u64::MAX, |it| it.step);
                pieces.push(large(tile.clone(), ink, &name).during(..until));
                pieces.extend(fixing.map(|Fixing { step, value, is_chosen }| {
                    let tile =
                        if is_chosen { tile.line("M3 3h38v50H3z", 3.0, Ink::Text) } else { tile };
                    let tile = tile.text([12.0, 13.0], 13.0, ink, &name);
                    tile.text([25.0, 34.0], 26.0, ink, &value.to_string()).during(step..)
                }));
            }
        }
        let mut size = [(width + 1) as f64 * TILE[0], words.len().min(MOST_DRAWN) as f64 * TILE[1]];
        for (step, choice) in below {
            let (text, centre) = (self.names.text(choice), [size[0] / 2.0, size[1] + 14.0]);
            pieces.push(Piece::new().text(centre, 16.0, Ink::Text, &text).during(*step..));
            size[1] += 22.0;
        }
        let mut note = note.to_owned();
        if self.width().max(words.len()) > MOST_DRAWN {
            note += "Only the first 60 words and the last 60 columns are drawn.";
        }
        let picture = Picture::new([size[0], size[1] + 4.0], pieces);
        if note.is_empty() { picture } else { picture.note(note.trim_end()) }
    }
}

impl Presenter<Model> for Cryptarithm {
    fn describe(&self) -> Option<String> {
        Some(format!("Cryptarithm: {}", self.equation))
    }

    fn describe_goal(&self) -> Option<String> {
        Some("each letter has its own digit, and the equation holds".into())
    }

    fn write_state(&self, out: &mut impl Write, state: &ModelState) -> fmt::Result {
        // A saved solution names its start, so that text must not depend on what propagation finds.
        let is_start = self.model.starts().into_iter().contains(state);
        let known = if is_start { Vec::new() } else { self.known(state) };
        out.write_str(&filled(&self.equation.to_string(), &known))
    }

    fn write_diagram(&self, out: &mut impl Write, state: &ModelState) -> fmt::Result {
        let (known, width) = (self.known(state), self.width());
        for Numeral { operator, symbols } in &self.equation.words {
            let indent = " ".repeat(width - symbols.len());
            let letters = format!("{operator} {indent}{}", symbols.iter().format(""));
            writeln!(out, "{letters}    {}", filled(&letters, &known))?;
        }
        let key = known.iter().map(|(letter, digit)| format!("{letter}={digit}"));
        if known.is_empty() { Ok(()) } else { writeln!(out, "\n{}", key.format(" ")) }
    }

    fn write_action(&self, out: &mut impl Write, choice: &Choice) -> fmt::Result {
        out.write_str(&self.names.text(choice))
    }

    fn read_action(&self, _: &Model, _: &ModelState, text: &str) -> Result<Choice, String> {
        self.names.read(text)
    }

    fn picture(&self, state: &ModelState) -> Option<Picture> {
        let fixed = |value| Fixing { step: 0, value, is_chosen: false };
        let letters = self.digits.iter().map(|&digit| self.model.value(state, digit).map(fixed));
        Some(self.tiles(&letters.collect_vec(), &[], ""))
    }

    /// Each digit comes at the step that fixes it. The steps that name no letter stand below.
    fn stretch_picture(&self, solution: &ModelSolution, _: Range<u64>) -> Option<Picture> {
        let is_letter = |it: &Choice| it.variable().is_some_and(|it| self.digits.contains(&it));
        let others = (1..).zip(solution.actions()).filter(|(_, choice)| !is_letter(choice));
        let others = others.take(MOST_DRAWN).collect_vec();
        let key = "A framed digit is chosen by a step, and the others are forced by the equation. ";
        let names = "carry1 is what the units carry to the tens, and so on; \
            a part is a figure within a product. ";
        let note = [key, if others.is_empty() { "" } else { names }].concat();
        Some(self.tiles(&fixings(&self.model, solution, &self.digits), &others, &note))
    }

    fn goal_fields(&self, fields: &mut Fields, goal: Option<&ModelState>) {
        fields.add("digits", &goal.map(|goal| BTreeMap::from_iter(self.known(goal))));
    }
}

/// The text with each known letter replaced by its digit.
fn filled(text: &str, known: &[(char, i64)]) -> String {
    let digit = |symbol| known.iter().find(|pair| pair.0 == symbol)?.1.to_string().pop();
    text.chars().map(|symbol| digit(symbol).unwrap_or(symbol)).collect()
}
