//! Stable sorting by a key, which is computed once for each item.
//!
//! The standard sorts are compiled afresh for every closure, at about 10 kB each. These share one copy.

use std::cmp::Ordering;

pub(crate) trait Order<T> {
    fn order_by<K: Ord>(&mut self, key: impl FnMut(&T) -> K);
}

impl<T> Order<T> for [T] {
    fn order_by<K: Ord>(&mut self, key: impl FnMut(&T) -> K) {
        if self.len() > 1 {
            let keys: Vec<K> = self.iter().map(key).collect();
            sort(keys.len(), &|a, b| keys[a].cmp(&keys[b]), &mut |a, b| self.swap(a, b));
        }
    }
}

pub(crate) trait Ordered: Iterator + Sized {
    fn ordered_by<K: Ord>(self, key: impl FnMut(&Self::Item) -> K) -> std::vec::IntoIter<Self::Item> {
        let mut items: Vec<_> = self.collect();
        items.order_by(key);
        items.into_iter()
    }
}

impl<I: Iterator> Ordered for I {}

#[inline(never)]
fn sort(length: usize, compare: &dyn Fn(usize, usize) -> Ordering, swap: &mut dyn FnMut(usize, usize)) {
    let mut sources = Vec::from_iter(0..length);
    sources.sort_by(|&a, &b| compare(a, b));
    for place in 0..length {
        // An item that began before this place has been swapped away since.
        while sources[place] < place {
            sources[place] = sources[sources[place]];
        }
        swap(place, sources[place]);
    }
}
