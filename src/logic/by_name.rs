//! Sets of names, and maps from them.
//!
//! These are the standard B-trees but for how they are collected: by insertion, where the standard way compiles a
//! whole sort for each kind of iterator.

use std::collections::{BTreeMap, BTreeSet, btree_map, btree_set};
use std::ops::{BitOr, Deref, DerefMut, Sub};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Name;

pub(crate) type Names = Inserted<BTreeSet<Name>>;
pub(crate) type ByName<T> = Inserted<BTreeMap<Name, T>>;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub(crate) struct Inserted<Tree>(Tree);

impl<Tree: Default> Inserted<Tree> {
    pub fn new() -> Self {
        Self::default()
    }
}

impl<Tree: Default + IntoIterator + Extend<Tree::Item>> FromIterator<Tree::Item> for Inserted<Tree> {
    fn from_iter<I: IntoIterator<Item = Tree::Item>>(items: I) -> Self {
        let mut tree = Tree::default();
        tree.extend(&mut items.into_iter() as &mut dyn Iterator<Item = Tree::Item>);
        Self(tree)
    }
}

impl<Tree: Default + IntoIterator + Extend<Tree::Item>, const N: usize> From<[Tree::Item; N]> for Inserted<Tree> {
    fn from(items: [Tree::Item; N]) -> Self {
        Self::from_iter(items)
    }
}

impl<Tree: IntoIterator> IntoIterator for Inserted<Tree> {
    type Item = Tree::Item;
    type IntoIter = Tree::IntoIter;
    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl<'a> IntoIterator for &'a Names {
    type Item = &'a Name;
    type IntoIter = btree_set::Iter<'a, Name>;
    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<'a, T> IntoIterator for &'a ByName<T> {
    type Item = (&'a Name, &'a T);
    type IntoIter = btree_map::Iter<'a, Name, T>;
    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl BitOr for &Names {
    type Output = Names;
    fn bitor(self, other: Self) -> Names {
        self.union(other).cloned().collect()
    }
}

impl Sub for &Names {
    type Output = Names;
    fn sub(self, other: Self) -> Names {
        self.difference(other).cloned().collect()
    }
}

impl<Tree> Deref for Inserted<Tree> {
    type Target = Tree;
    fn deref(&self) -> &Tree {
        &self.0
    }
}

impl<Tree> DerefMut for Inserted<Tree> {
    fn deref_mut(&mut self) -> &mut Tree {
        &mut self.0
    }
}
