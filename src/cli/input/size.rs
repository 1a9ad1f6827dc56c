//! `WxH`.

use std::fmt;
use std::str::FromStr;

use super::InputError;

/// A width and a height, each at least 1, read from text such as `4x3`, `4 X 3` or `4×3`. It can
/// be the type of a clap argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Size {
    width: u32,
    height: u32,
}

impl Size {
    /// The number of columns.
    #[must_use]
    pub fn width(self) -> u32 {
        self.width
    }

    /// The number of rows.
    #[must_use]
    pub fn height(self) -> u32 {
        self.height
    }
}

impl FromStr for Size {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Self, InputError> {
        let side = |side: &str| {
            side.trim().parse().ok().filter(|&cells| cells > 0).ok_or_else(|| {
                InputError::new(format!("each side must be a whole number from 1 to {}", u32::MAX))
            })
        };
        let (width, height) = text
            .split_once(['x', 'X', '×', '*'])
            .ok_or_else(|| InputError::new("a size is a width and a height, such as 4x3"))?;
        Ok(Self { width: side(width)?, height: side(height)? })
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}
