//! What a file calls its nodes, when two spellings are one name, and when they only look it.

use std::borrow::Cow;

use foldhash::HashMap;
use indexmap::IndexMap;
use itertools::Either;
use statewalk::cli::input::Source;
use statewalk::graph::advise_huge_pages;
use unicode_normalization::UnicodeNormalization;

/// Only this many names are compared for a typing error. A larger file was not typed.
const MOST_COMPARED: usize = 10_000;

/// Shorter names, such as `a` and `A`, differ on purpose.
const SHORTEST_COMPARED: usize = 3;

/// In an entry of `NodeNames::by_node`: the rest is an index of `NodeNames::words`, and not a number.
const WORD: u64 = 1 << 63;

/// The nodes' names, in order of first appearance. A name that is a plain number is not kept as
/// text, since large files have no others.
#[derive(Clone, Debug, Default)]
pub(super) struct NodeNames {
    /// If this is not zero, the names are the numbers from one to it, and nothing else is stored.
    pub(super) numbered: usize,
    by_node: Vec<u64>,
    /// For each small number, its node plus one, or zero.
    small: Vec<u32>,
    large: HashMap<u64, u32>,
    words: IndexMap<Box<str>, u32, foldhash::fast::RandomState>,
    /// Other names that find a node, such as its label.
    aliases: HashMap<Box<str>, u32>,
}

impl NodeNames {
    /// No names yet, for a file of this many bytes.
    pub(super) fn for_bytes(bytes: usize) -> Self {
        // Pages of zeros take no memory until they are written.
        let mut small = vec![0; bytes / 16 + 1024];
        advise_huge_pages(&mut small);
        Self { small, ..Self::default() }
    }

    #[inline]
    pub(super) fn len(&self) -> usize {
        self.numbered + self.by_node.len()
    }

    /// The node of this name, which is added if it is new.
    pub(super) fn intern(&mut self, name: &str) -> u32 {
        if let Some(number) = number(name) {
            return self.intern_number(number);
        }
        let word = normal(name);
        if word.len() != name.len() && number(&word).is_some() {
            return self.intern(&word);
        }
        self.words.get(&*word).copied().unwrap_or_else(|| {
            let node = self.by_node.len() as u32;
            self.by_node.push(WORD | self.words.len() as u64);
            self.words.insert(word.into(), node);
            node
        })
    }

    #[inline]
    pub(super) fn intern_number(&mut self, number: u64) -> u32 {
        let node = match self.small.get_mut(usize::try_from(number).unwrap_or(usize::MAX)) {
            Some(slot) => slot,
            None => self.large.entry(number).or_default(),
        };
        if *node == 0 {
            self.by_node.push(number);
            *node = self.by_node.len() as u32;
        }
        *node - 1
    }

    pub(super) fn add_alias(&mut self, alias: &str, node: u32) {
        self.aliases.insert(normal(alias).into(), node);
    }

    pub(super) fn find(&self, name: &str) -> Option<u32> {
        let name = normal(name);
        if self.numbered > 0 {
            let number = name.parse().ok().filter(|it| (1..=self.numbered).contains(it))?;
            return Some(number as u32 - 1);
        }
        let found = match number(&name) {
            Some(number) => (self.small.get(usize::try_from(number).unwrap_or(usize::MAX)))
                .or_else(|| self.large.get(&number))
                .and_then(|node| node.checked_sub(1)),
            None => self.words.get(&*name).copied(),
        };
        found.or_else(|| self.aliases.get(&*name).copied())
    }

    pub(super) fn get(&self, node: u32) -> Either<&str, u64> {
        let entry = self.by_node.get(node as usize).map_or(u64::from(node) + 1, |&it| it);
        let word = self.words.get_index((entry ^ WORD) as usize).filter(|_| entry & WORD != 0);
        word.map_or(Either::Right(entry), |(word, _)| Either::Left(&**word))
    }

    /// The names that are not plain numbers.
    pub(super) fn words(&self) -> impl Iterator<Item = &str> {
        self.words.keys().map(|word| &**word)
    }

    pub(super) fn greatest_number(&self) -> Option<u64> {
        self.by_node.iter().copied().filter(|entry| entry & WORD == 0).max()
    }

    /// The first two names that differ only in letter case, width or a final full stop, or that
    /// spell one number.
    pub(super) fn lookalikes(&self) -> Option<[String; 2]> {
        self.words.first()?;
        let mut seen = HashMap::default();
        (0..self.by_node.len().min(MOST_COMPARED) as u32).find_map(|node| {
            let earlier = seen.insert(folded(&self.get(node).to_string())?, node)?;
            Some([earlier, node].map(|node| self.get(node).to_string()))
        })
    }
}

/// The number that is written in exactly this way, if it has no more than 18 digits.
#[inline]
pub(super) fn number(text: &str) -> Option<u64> {
    let digits = text.as_bytes();
    if !(1..=18).contains(&digits.len()) || digits[0] == b'0' && digits.len() > 1 {
        return None;
    }
    digits.iter().try_fold(0, |number, digit| {
        digit.is_ascii_digit().then(|| number * 10 + u64::from(digit - b'0'))
    })
}

/// The name as it could be typed: on one line, and with each accent joined to its letter.
fn normal(name: &str) -> Cow<'_, str> {
    if name.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
        return name.trim().into();
    }
    Source::new("", name).text().trim().replace('\n', " ").nfc().collect::<String>().into()
}

/// What is left of a name without the differences that may be errors, unless it is too short.
fn folded(name: &str) -> Option<String> {
    let plain: String = name.trim_end_matches('.').nfkc().flat_map(char::to_lowercase).collect();
    match plain.parse::<f64>() {
        Ok(number) if plain.len() <= f64::DIGITS as usize => Some(number.to_string()),
        _ => (plain.chars().count() >= SHORTEST_COMPARED).then_some(plain),
    }
}
