//! One thread's lines of one row, as CSV.

use std::ops::Range;

use super::lanes::Spelled;
use crate::tables::Fraction;
use crate::tables::residue::Difference;

/// A number and a comma, padded to a size that is copied in one instruction.
pub(super) struct Label {
    number: u32,
    bytes: [u8; 8],
    length: usize,
}

impl Label {
    pub fn new(number: u32) -> Self {
        let (text, mut bytes) = (format!("{number},"), [0; 8]);
        bytes[..text.len()].copy_from_slice(text.as_bytes());
        Self { number, bytes, length: text.len() }
    }
}

/// Where the parts of a line `k,power,-numerator/denominator` lie in the text.
pub(super) struct Line {
    pub power: u32,
    negative: bool,
    start: usize,
    numerator: usize,
    slash: usize,
    /// Past the line break.
    end: usize,
}

pub(super) struct Sheet {
    /// Keeps its length from row to row, so that room need not be zeroed again.
    text: Vec<u8>,
    lines: Vec<Line>,
    /// Runs of lines that are adjacent in the table.
    blocks: Vec<Range<usize>>,
    pub difference: Difference,
}

impl Sheet {
    pub fn new() -> Self {
        Self { text: Vec::new(), lines: Vec::new(), blocks: Vec::new(), difference: Difference::ZERO }
    }

    pub fn clear(&mut self) {
        self.lines.clear();
        self.blocks.clear();
        self.difference = Difference::ZERO;
    }

    /// Adds the line for the fraction in one lane.
    #[inline(always)]
    pub fn print(&mut self, [k, power]: [&Label; 2], negative: bool, [above, below]: [&Spelled; 2], lane: usize) {
        let start = self.lines.last().map_or(0, |line| line.end);
        let room = start + above.width() + below.width() + 32;
        if self.text.len() < room {
            self.text.resize(room, 0);
        }
        let (text, mut at) = (&mut self.text[..], start);
        for label in [k, power] {
            text[at..][..label.bytes.len()].copy_from_slice(&label.bytes);
            at += label.length;
        }
        text[at] = b'-';
        let numerator = at + usize::from(negative);
        let slash = numerator + above.copy(lane, &mut text[numerator..]);
        text[slash] = b'/';
        let length = below.copy(lane, &mut text[slash + 1..]);
        let end = if length == 1 && text[slash + 1] == b'1' { slash } else { slash + 1 + length };
        text[end] = b'\n';
        self.lines.push(Line { power: power.number, negative, start, numerator, slash, end: end + 1 });
    }

    pub fn end_block(&mut self) {
        self.blocks.push(self.blocks.last().map_or(0, |block| block.end)..self.lines.len());
    }

    pub fn block(&self, index: usize) -> Option<&[Line]> {
        Some(&self.lines[self.blocks.get(index)?.clone()])
    }

    pub fn text(&self, block: &[Line]) -> &[u8] {
        block.first().zip(block.last()).map_or(&[], |(first, last)| &self.text[first.start..last.end])
    }

    pub fn fraction(&self, line: &Line) -> Fraction<'_> {
        let text = &self.text;
        let denominator = if text[line.slash] == b'/' { &text[line.slash + 1..line.end - 1] } else { b"1" };
        Fraction { negative: line.negative, numerator: &text[line.numerator..line.slash], denominator }
    }
}
