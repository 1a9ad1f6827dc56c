//! Weights as people write them, with a decimal point or a decimal comma.

use statewalk::cli::input::{InputError, Source};

use super::text::is_digits;

#[derive(Clone, Copy, Debug)]
pub(super) enum Weight {
    Whole(u64),
    Decimal(f64),
}

/// What `1,234` means in a file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Commas {
    /// Its fields are parted by semicolons, which is what a decimal comma calls for.
    Decimal,
    Ambiguous,
}

/// Reads the weights of one file, which must agree on their decimal mark.
pub(super) struct Weights<'a> {
    source: &'a Source,
    pub(super) commas: Commas,
    mark: Option<char>,
    /// The first weight with a mark, for as long as every mark might part thousands.
    ambiguous: Option<&'a str>,
}

/// The number that has a point or a comma for its decimal mark.
pub(super) fn number(text: &str) -> Option<f64> {
    text.parse().or_else(|_| text.replace(',', ".").parse()).ok()
}

/// Whether the text is meant as a number, be it a good weight or not.
pub(super) fn is_numeric(text: &str) -> bool {
    number(text).is_some()
}

/// A weight such as `3km` is a fault to report, and no sign of a title.
pub(super) fn is_like_a_number(text: &str) -> bool {
    is_numeric(text)
        || text.trim_start_matches(['-', '−']).starts_with(|c: char| c.is_ascii_digit())
}

/// Whether a number such as `1,234` or `1.234` reads as well with its mark parting thousands.
fn may_part_thousands(text: &str, mark: char) -> bool {
    text.split_once(mark).is_some_and(|(before, after)| {
        (1..=3).contains(&before.len())
            && !before.starts_with('0')
            && after.len() == 3
            && is_digits(after)
    })
}

impl<'a> Weights<'a> {
    pub(super) fn new(source: &'a Source) -> Self {
        Self { source, commas: Commas::Ambiguous, mark: None, ambiguous: None }
    }

    /// Reads a slice of the source. An empty one is where a weight is missing.
    #[inline]
    pub(super) fn read(&mut self, text: &'a str) -> Result<Weight, InputError> {
        text.parse().map(Weight::Whole).or_else(|_| {
            self.decimal(text).map(Weight::Decimal).map_err(|fault| self.source.error(text, fault))
        })
    }

    /// Refuses a file in which no weight has shown what the mark means.
    pub(super) fn finish(&self) -> Result<(), InputError> {
        let Some(text) = self.ambiguous else { return Ok(()) };
        let (whole, decimal) = (text.replace([',', '.'], ""), format!("{text}0"));
        Err(self
            .source
            .error(text, format!("the weight {text} is ambiguous; write {whole} or {decimal}")))
    }

    fn decimal(&mut self, text: &'a str) -> Result<f64, String> {
        if text.is_empty() {
            return Err("the weight is missing; give every edge a weight, or none".into());
        }
        if is_digits(text) {
            return Err(format!("the weight is too large: the limit is {}", u64::MAX));
        }
        let weight = number(text).ok_or_else(|| {
            format!("the weight `{text}` is not a number; write it without units or thousands separators, or give --weight-column")
        })?;
        if weight < 0.0 {
            return Err(format!(
                "the weight {text} is negative; --weight-column none ignores the weights"
            ));
        }
        if !weight.is_finite() {
            return Err(format!("the weight `{text}` is not a finite number"));
        }
        if let Some(mark) = text.chars().find(|c| matches!(c, '.' | ',')) {
            let is_usual = (mark == ',') == (self.commas == Commas::Decimal);
            let is_ambiguous = !is_usual && may_part_thousands(text, mark);
            match self.mark.replace(mark) {
                None => self.ambiguous = is_ambiguous.then_some(text),
                Some(before) if before == mark => {
                    self.ambiguous = self.ambiguous.filter(|_| is_ambiguous);
                }
                Some(_) => {
                    return Err("some weights have a point and some a comma; use one decimal \
                                mark, and no thousands separators"
                        .into());
                }
            }
        }
        // The sum turns -0 into 0.
        Ok(weight + 0.0)
    }
}
