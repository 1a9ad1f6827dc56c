//! The colours of pictures and pages, in light and in dark.

use itertools::Itertools;

/// A colour, named by its role, so that it suits both a light page and a dark one.
///
/// No two of them differ only as red does from green.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Ink {
    /// The background.
    Paper,
    /// Something that lies on the background, such as a tile.
    Surface,
    /// Outlines and guides.
    Faint,
    /// Fixtures such as walls and posts, and lesser text.
    Muted,
    /// Text, and the strongest lines.
    Text,
    /// A blue, for the main thing shown.
    Accent,
    /// An orange, for what must stand out beside the accent.
    Highlight,
    /// One of eight light colours that tell pieces apart. Higher numbers repeat them.
    Swatch(usize),
    /// Text on a swatch.
    OnSwatch,
}

/// The inks that follow the theme, and their names in the pages' style sheet.
const THEMED: [(Ink, &str); 7] = [
    (Ink::Paper, "paper"),
    (Ink::Surface, "surface"),
    (Ink::Faint, "faint"),
    (Ink::Muted, "muted"),
    (Ink::Text, "text"),
    (Ink::Accent, "accent"),
    (Ink::Highlight, "highlight"),
];

const SWATCHES: [&str; 8] =
    ["#f7d060", "#f5a962", "#ee8f8f", "#d49be0", "#a3a6f2", "#74b9f0", "#68cfcf", "#a5d98b"];

impl Ink {
    /// The colour in light, and in dark.
    fn colours(self) -> [&'static str; 2] {
        match self {
            Self::Paper => ["#ffffff", "#14181f"],
            Self::Surface => ["#eef1f5", "#232a35"],
            Self::Faint => ["#c5ccd6", "#434d5c"],
            Self::Muted => ["#5d6877", "#9aa6b6"],
            Self::Text => ["#1a212b", "#e9edf2"],
            Self::Accent => ["#1566c0", "#62aefc"],
            Self::Highlight => ["#d96a00", "#ffab45"],
            Self::Swatch(number) => [SWATCHES[number % SWATCHES.len()]; 2],
            Self::OnSwatch => ["#1b222c"; 2],
        }
    }

    /// Drawings hold the light colour, which is all that a plain SVG viewer needs.
    pub(in crate::cli) fn light(self) -> &'static str {
        self.colours()[0]
    }
}

/// CSS that names each ink, and swaps the colours of drawings where the reader prefers dark.
pub(in crate::cli) fn style_sheet() -> String {
    let variables = |theme: usize| {
        THEMED.iter().map(|(ink, name)| format!("--{name}:{}", ink.colours()[theme])).join(";")
    };
    let swaps = THEMED.iter().cartesian_product(["fill", "stroke"]).map(|((ink, _), paint)| {
        let [light, dark] = ink.colours();
        format!("[{paint}='{light}']{{{paint}:{dark}}}")
    });
    let (light, dark, swaps) = (variables(0), variables(1), swaps.format(""));
    format!(":root{{{light}}}\n@media (prefers-color-scheme:dark){{:root{{{dark}}}{swaps}}}")
}
