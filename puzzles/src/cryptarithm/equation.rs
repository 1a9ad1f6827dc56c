//! An equation of words, and how it is read.

use std::fmt;

use itertools::Itertools;
use statewalk::cli::input::{InputError, Source, TokenKind, Tokens, offset};
use unicode_normalization::UnicodeNormalization;

use crate::Parsed;

/// The most characters in an equation.
const MOST_CHARACTERS: usize = 100_000;

/// The most products of two digits that an equation may need.
const MOST_PRODUCTS: usize = 10_000;

/// Words added, subtracted and multiplied on each side of an `=`, such as `SEND + MORE = MONEY`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Equation {
    pub(super) words: Vec<Numeral>,
    /// The different letters, in the order in which they come.
    pub(super) letters: Vec<char>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Numeral {
    /// The `+`, `-`, `*` or `=` before it, or a space before the first.
    pub(super) operator: char,
    /// Letters, and digits that stand for themselves.
    pub(super) symbols: Vec<char>,
}

/// A word or a sign as it is written, and for a sign the operator that it is. A rule is [`RULE`].
type Term<'a> = (&'a str, Option<char>);

const RULE: char = '_';

/// A source in which each accent is joined to its letter, unless it is too long for an equation.
pub(super) fn normalised(source: &Source) -> Parsed<Source> {
    if let Some(line) = source.lines().find(|line| line.len() > MOST_CHARACTERS) {
        refuse!(source, line, "an equation has {MOST_CHARACTERS} characters at most");
    }
    Ok(Source::new(source.name(), source.text().nfc().collect::<String>()))
}

/// The lines of each equation of a text, without titles and the numbers of a list.
pub(super) fn equations(source: &Source) -> Vec<Vec<Vec<Term<'_>>>> {
    let is_equals = |term: &Term<'_>| matches!(term.1, Some('=' | RULE));
    let is_word = |term: Option<&Term<'_>>| term.is_some_and(|term| term.1.is_none());
    let (mut equations, mut is_complete, mut has_equals) = (Vec::<Vec<Vec<_>>>::new(), true, false);
    for line in source.lines().filter(|line| !line.ends_with(':') && !line.starts_with("//")) {
        let terms = terms(line);
        let is_bare = |terms: &[Term<'_>]| terms.iter().all(|term| term.1.is_none());
        if terms.is_empty() || terms.len() > 1 && is_bare(&terms) && is_complete {
            continue;
        }
        let is_whole =
            is_word(terms.first()) && is_word(terms.last()) && terms.iter().any(is_equals);
        // Above a whole equation, words that no sign follows are a title.
        let is_below_title =
            is_whole && equations.pop_if(|above| above.iter().all(|it| is_bare(it))).is_some();
        if is_below_title || equations.is_empty() || is_complete && is_word(terms.first()) {
            equations.push(Vec::new());
            has_equals = false;
        }
        has_equals |= terms.iter().any(is_equals);
        is_complete = has_equals && is_word(terms.last());
        equations.last_mut().into_iter().for_each(|lines| lines.push(terms.clone()));
    }
    equations
}

/// The words and signs of a line. Letters with a space between each two are one word.
fn terms(line: &str) -> Vec<Term<'_>> {
    if line.chars().nth(1).is_some() && line.chars().all(|c| "-_=─— ".contains(c)) {
        return vec![(line, Some(RULE))];
    }
    let label = line.split_once([':', '.', ')']).filter(|(label, rest)| {
        // Between spaces and words of one case, a colon divides.
        let divides = label.ends_with(' ')
            && label.contains(char::is_lowercase) == rest.contains(char::is_lowercase);
        rest.starts_with([' ', '\t'])
            && (label.parse::<u32>().is_ok() || line[label.len()..].starts_with(':') && !divides)
    });
    let line = label.map_or(line, |(_, rest)| rest);
    let is_capitals =
        line.contains(char::is_uppercase) && line.chars().all(|c| c == 'x' || !c.is_lowercase());
    let is_times = |c| c == 'x' && is_capitals;
    let mut terms = Vec::<Term<'_>>::new();
    for token in Tokens::new(line).filter(|token| token.kind != TokenKind::Quote) {
        let mut rest = token.text;
        while let Some(first) = rest.chars().next() {
            let length =
                rest.find(|c: char| !c.is_alphanumeric() || is_times(c)).unwrap_or(rest.len());
            let operator = match first {
                _ if length > 0 => None,
                '−' | '–' => Some('-'),
                'x' | '×' | '·' | '⋅' => Some('*'),
                other => Some(other),
            };
            let length = if rest == "==" { 2 } else { length.max(first.len_utf8()) };
            terms.push((&rest[..length], operator));
            rest = &rest[length..];
        }
    }
    // An X on its own is a sign where a longer word or a number follows it.
    let is_spelt_out = terms.iter().all(|term| term.1.is_some() || term.0.chars().nth(1).is_none());
    for at in 1..terms.len() {
        if terms[at - 1].0.eq_ignore_ascii_case("x") && terms[at].1.is_none() && !is_spelt_out {
            terms[at - 1].1 = Some('*');
        }
    }
    let joined = terms.into_iter().coalesce(|left, right| match (left, right) {
        ((left, None), (right, None)) if is_spelt_out => {
            Ok((&line[offset(line, left)..offset(line, right) + right.len()], None))
        }
        apart => Err(apart),
    });
    joined.collect()
}

impl Equation {
    /// Reads an equation on one line, or set out in a column with a rule above the total.
    ///
    /// # Errors
    ///
    /// If it is not one equation of words, or has more than ten different letters.
    pub fn read(source: &Source) -> Result<Self, InputError> {
        let source = &normalised(source)?;
        match &equations(source)[..] {
            [_, second, ..] => refuse!(source, second[0][0].0, "a second equation begins here"),
            only => Self::parse(source, &only.concat()),
        }
    }

    pub(super) fn parse(source: &Source, lines: &[Vec<Term<'_>>]) -> Parsed<Self> {
        let (mut equation, mut end) = (Self::default(), "");
        // In a column, the sign is often written only beside the last term.
        let (mut operator, mut has_equals, mut implied) = (Some(' '), false, Vec::new());
        for (place, &(text, sign)) in lines.iter().flat_map(|line| line.iter().enumerate()) {
            match (operator, sign) {
                (None, None) if place > 0 || has_equals => {
                    refuse!(source, text, "a sign is missing before this word");
                }
                (_, None) => {
                    implied.extend(operator.is_none().then_some(equation.words.len()));
                    equation.add_word(source, text, operator.take().unwrap_or('+'))?;
                }
                (_, Some('/' | '÷' | ':' | '^')) => {
                    refuse!(source, text, "words can only be added, subtracted and multiplied");
                }
                (_, Some(sign)) if !"+-*=".contains(sign) && sign != RULE => {
                    refuse!(source, text, "an equation has only words, `+`, `-`, `*` and `=`");
                }
                // The total's `=` may stand above the rule or below it.
                (Some('='), Some(RULE | '=')) if place == 0 => {}
                (Some(last @ ('+' | '-' | '*')), Some(RULE)) => {
                    let takes_it = |it: &&mut Numeral| {
                        it.operator == last || implied.len() == 1 && it.operator == '+'
                    };
                    let Some(word) = equation.words.last_mut().filter(takes_it) else {
                        let remedy = "write each sign before its word";
                        refuse!(source, end, "it is unclear which word this sign is for; {remedy}");
                    };
                    word.operator = last;
                    (operator, has_equals) = (Some('='), true);
                }
                (Some(_), _) => refuse!(source, text, "a word is missing before this"),
                (None, Some('+' | '-' | '*')) => operator = sign,
                (None, _) if has_equals => refuse!(source, text, "an equation has only one `=`"),
                (None, _) => (operator, has_equals) = (Some('='), true),
            }
            end = text;
        }
        let is_unclear = implied.iter().any(|&at| equation.words[at].operator == '+')
            && equation.words.iter().any(|word| word.operator == '*');
        let fault = match operator {
            Some(' ') => "it is empty; give an equation such as SEND+MORE=MONEY",
            Some(_) => "a word is missing after this",
            None if !has_equals => "the equation has no `=`",
            None if is_unclear => "in a product, each word but the first needs its sign",
            None if equation.is_too_long() => "the equation is too long",
            None => return Ok(equation),
        };
        Err(source.error(end, fault))
    }

    /// The words that are multiplied together, or that stand alone.
    pub(super) fn products(&self) -> impl Iterator<Item = &[Numeral]> {
        self.words.chunk_by(|_, next| next.operator == '*')
    }

    fn is_too_long(&self) -> bool {
        let length = |words: &[Numeral]| words.iter().map(|word| word.symbols.len()).sum::<usize>();
        let products =
            self.products().filter(|it| it.len() > 1).map(|it| length(it).saturating_pow(2));
        length(&self.words) > MOST_CHARACTERS
            || products.fold(0, usize::saturating_add) > 2 * MOST_PRODUCTS
    }

    fn add_word(&mut self, source: &Source, word: &str, operator: char) -> Parsed {
        let mut symbols = Vec::new();
        for (at, written) in word.char_indices().filter(|(_, c)| c.is_alphanumeric()) {
            let place = &word[at..at + written.len_utf8()];
            if "⁰¹²³⁴⁵⁶⁷⁸⁹".contains(written) {
                refuse!(source, place, "write a power as a product, such as A*A");
            }
            // Letter case does not count, and the first spelling is kept.
            let known = self.letters.iter().find(|it| it.to_lowercase().eq(written.to_lowercase()));
            let symbol = known.copied().unwrap_or(written);
            if known.is_none() && !written.is_ascii_digit() {
                if self.letters.len() == 10 {
                    let others = self.letters.iter().join(" ");
                    refuse!(source, place, "there are only ten digits, and {others} need them all");
                }
                self.letters.push(written);
            } else if at == 0 && written == '0' && word.len() > 1 {
                refuse!(source, place, "a number of several digits cannot start with 0");
            }
            symbols.push(symbol);
        }
        self.words.push(Numeral { operator, symbols });
        Ok(())
    }
}

impl fmt::Display for Equation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.words.iter().try_for_each(|Numeral { operator, symbols }| match operator {
            ' ' => write!(f, "{}", symbols.iter().format("")),
            _ => write!(f, " {operator} {}", symbols.iter().format("")),
        })
    }
}
