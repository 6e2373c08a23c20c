//! Mathematics in LaTeX that knows roughly how large it is, and where a line may break.

use std::fmt;

/// A longer numeral may be broken, between groups of digits.
const LONGEST_NUMERAL: usize = 40;
const DIGIT_GROUP: usize = 5;

/// Decides the size of the brackets around it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Height {
    #[default]
    Line,
    /// It has brackets of its own.
    Nested,
    /// It has a fraction or a large operator.
    Display,
    /// It has one of those within a fraction, and would be too small to read at the size of text.
    Tower,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Math {
    pieces: Vec<Piece>,
    height: Height,
}

/// What stays on one line.
#[derive(Clone, Debug)]
struct Piece {
    code: String,
    /// In widths of a digit.
    width: usize,
    may_start_line: bool,
    /// How firmly it is bound to the piece before. A line breaks at a weak bond if it can.
    bond: usize,
}

/// `math!["-", &term]` sets its parts side by side.
macro_rules! math {
    ($($part:expr),* $(,)?) => { Math::from_iter([$(Math::from($part)),*]) };
}
pub(super) use math;

impl Math {
    pub(super) fn symbol(code: &str, width: usize) -> Self {
        Self {
            pieces: vec![Piece { code: code.to_owned(), width, may_start_line: false, bond: 0 }],
            height: Height::Line,
        }
    }

    /// Letters, digits and signs that stand for themselves.
    pub fn plain(text: &str) -> Self {
        Self::symbol(text, text.len())
    }

    pub(super) fn words(text: &str) -> Self {
        Self::symbol(&format!(r"\text{{{}}}", super::text::escaped(text)), (9 * text.chars().count()).div_ceil(10))
    }

    /// An operator or a relation, before which a line may break.
    pub fn sign(code: &str) -> Self {
        let (width, bond) = match code {
            "+" | "-" => (3, 2),
            r"\cdot" => (2, 3),
            r"\implies" | r"\iff" => (6, 0),
            _ => (3, 1),
        };
        Self::symbol(&format!(" {code} "), width).breakable().bound(bond)
    }

    pub fn numeral(digits: &str) -> Self {
        if digits.len() <= LONGEST_NUMERAL {
            return Self::plain(digits);
        }
        let group = |start: usize| {
            let group = Self::plain(&digits[start..digits.len().min(start + DIGIT_GROUP)]);
            if start == 0 { group } else { group.breakable().bound(4) }
        };
        (0..digits.len()).step_by(DIGIT_GROUP).map(group).collect()
    }

    /// A line would rather break between two brackets than inside one.
    pub(super) fn after_factor(self) -> Self {
        math![Self::plain("").breakable().bound(3), self]
    }

    fn bound(mut self, more: usize) -> Self {
        self.pieces.iter_mut().for_each(|piece| piece.bond += more);
        self
    }

    /// Fractions and sums are small within a line of text, so their brackets must be too.
    pub fn within_text(code: &str) -> String {
        code.replace(r"\bigg", r"\big")
    }

    pub(super) fn breakable(mut self) -> Self {
        self.pieces.iter_mut().take(1).for_each(|piece| piece.may_start_line = true);
        self
    }

    pub(super) fn at_least(self, height: Height) -> Self {
        Self { height: self.height.max(height), ..self }
    }

    pub(super) fn command(name: &str, argument: &Self) -> Self {
        Self::symbol(&format!(r"\{name}{{{argument}}}"), argument.width() + 1).at_least(argument.height)
    }

    pub(super) fn stacked(name: &str, top: &Self, bottom: &Self) -> Self {
        let width = top.width().max(bottom.width()) + if name == "binom" { 3 } else { 1 };
        let height = if top.height.max(bottom.height) >= Height::Display { Height::Tower } else { Height::Display };
        Self::symbol(&Self::within_text(&format!(r"\{name}{{{top}}}{{{bottom}}}")), width).at_least(height)
    }

    /// One above the other, with no rule.
    pub(super) fn column(top: &Self, bottom: &Self) -> Self {
        Self::stacked("genfrac{}{}{0pt}{}", top, bottom)
    }

    pub fn fraction(top: &Self, bottom: &Self) -> Self {
        Self::stacked("frac", top, bottom)
    }

    pub fn raised(self, exponent: &Self) -> Self {
        self.with_script('^', exponent)
    }

    pub fn lowered(self, index: &Self) -> Self {
        self.with_script('_', index)
    }

    fn with_script(self, mark: char, script: &Self) -> Self {
        math![self, Self::symbol(&format!("{mark}{{{script}}}"), (3 * script.width()).div_ceil(4))]
    }

    pub(super) fn bracketed(self) -> Self {
        self.between("(", ")")
    }

    pub(super) fn between(self, open: &str, close: &str) -> Self {
        let (left, right, width) = match self.height {
            Height::Line => ("", "", 1),
            Height::Nested => (r"\bigl", r"\bigr", 1),
            Height::Display | Height::Tower => (r"\biggl", r"\biggr", 2),
        };
        let [open, close] = [[left, open], [right, close]].map(|parts| Self::symbol(&parts.concat(), width));
        math![open, self.bound(4), close].at_least(Height::Nested)
    }

    pub fn width(&self) -> usize {
        self.pieces.iter().map(|piece| piece.width).sum()
    }

    /// The least width of a line that can hold it.
    pub(super) fn widest_piece(&self) -> usize {
        self.pieces.iter().map(|piece| piece.width).max().unwrap_or(0)
    }

    pub(super) fn is_tall(&self) -> bool {
        self.height >= Height::Display
    }

    pub(super) fn is_tower(&self) -> bool {
        self.height == Height::Tower
    }

    pub fn has_cases(&self) -> bool {
        self.pieces.iter().any(|piece| piece.code.contains(r"\begin{cases}"))
    }

    pub(super) fn can_break(&self) -> bool {
        self.pieces.len() > 1
    }

    pub(super) fn starts_with(&self, test: fn(char) -> bool) -> bool {
        self.pieces.first().is_some_and(|piece| piece.code.starts_with(test))
    }

    /// The code, broken before signs into lines about `width` digits wide.
    pub fn lines(&self, width: usize) -> Vec<String> {
        let (mut lines, mut rest) = (Vec::new(), &self.pieces[..]);
        while !rest.is_empty() {
            let (mut end, mut used) = (1, 0);
            for (place, piece) in rest.iter().enumerate() {
                used += piece.width;
                if used > width {
                    break;
                }
                // Once the line is half full, it is not lengthened to a firmer bond.
                let bond = |place: usize| rest.get(place).map_or(0, |piece| piece.bond);
                if used - piece.width <= width / 2 || bond(place + 1) <= bond(end) {
                    end = place + 1;
                }
            }
            let line: String = rest[..end].iter().map(|piece| piece.code.as_str()).collect();
            lines.push(line.trim_start().to_owned());
            rest = &rest[end..];
        }
        lines
    }
}

impl From<&str> for Math {
    fn from(text: &str) -> Self {
        Self::plain(text)
    }
}

/// Whether a letter after this code would lengthen the name of a command.
fn ends_in_command(code: &str) -> bool {
    let stem = code.trim_end_matches(|c: char| c.is_ascii_alphabetic());
    stem.len() < code.len() && stem.ends_with('\\')
}

impl FromIterator<Math> for Math {
    fn from_iter<T: IntoIterator<Item = Math>>(parts: T) -> Self {
        let mut whole = Self::default();
        for part in parts {
            whole.height = whole.height.max(part.height);
            for piece in part.pieces {
                let Some(last) = whole.pieces.last_mut().filter(|_| !piece.may_start_line) else {
                    whole.pieces.push(piece);
                    continue;
                };
                if piece.code.starts_with(|c: char| c.is_ascii_alphabetic()) && ends_in_command(&last.code) {
                    last.code.push(' ');
                }
                last.code.push_str(&piece.code);
                last.width += piece.width;
            }
        }
        whole
    }
}

impl fmt::Display for Math {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.pieces.iter().try_for_each(|piece| out.write_str(&piece.code))
    }
}
