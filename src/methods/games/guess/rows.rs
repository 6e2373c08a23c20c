//! Sets of rows of a table, as bits.

const WIDTH: usize = u128::BITS as usize;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Rows(Vec<u128>);

impl Rows {
    pub fn none(size: usize) -> Self {
        Self(vec![0; size.div_ceil(WIDTH)])
    }

    pub fn from_fn(size: usize, test: impl Fn(usize) -> bool) -> Self {
        let mut rows = Self::none(size);
        (0..size).filter(|&row| test(row)).for_each(|row| rows.insert(row));
        rows
    }

    pub fn insert(&mut self, row: usize) {
        self.0[row / WIDTH] |= 1 << (row % WIDTH);
    }

    pub fn contains(&self, row: usize) -> bool {
        self.0[row / WIDTH] >> (row % WIDTH) & 1 == 1
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().all(|&word| word == 0)
    }

    pub fn count(&self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    fn join(&self, other: &Self, operation: impl Fn(u128, u128) -> u128) -> Self {
        Self(self.0.iter().zip(&other.0).map(|(&a, &b)| operation(a, b)).collect())
    }

    pub fn and(&self, other: &Self) -> Self {
        self.join(other, |a, b| a & b)
    }

    pub fn or(&self, other: &Self) -> Self {
        self.join(other, |a, b| a | b)
    }

    pub fn without(&self, other: &Self) -> Self {
        self.join(other, |a, b| a & !b)
    }

    pub fn complement(&self, size: usize) -> Self {
        let mut words: Vec<_> = self.0.iter().map(|word| !word).collect();
        if let Some(last) = words.get_mut(size / WIDTH) {
            *last &= (1 << (size % WIDTH)) - 1;
        }
        Self(words)
    }

    /// The words that are not zero, with their places, for many comparisons with one set.
    pub fn sparse(&self) -> Sparse {
        Sparse(self.0.iter().copied().enumerate().filter(|&(_, word)| word != 0).collect())
    }
}

pub(super) struct Sparse(Vec<(usize, u128)>);

impl Sparse {
    pub fn count_in(&self, rows: &Rows) -> u32 {
        let (words, mut count) = (&rows.0[..], 0);
        for &(place, word) in &self.0 {
            count += (word & words[place]).count_ones();
        }
        count
    }

    pub fn lies_in(&self, rows: &Rows) -> bool {
        self.0.iter().all(|&(place, word)| word & !rows.0[place] == 0)
    }

    pub fn misses(&self, rows: &Rows) -> bool {
        self.0.iter().all(|&(place, word)| word & rows.0[place] == 0)
    }
}
