//! The problem files that come with the program.

use itertools::Itertools;

use super::{Stop, print};

struct Example {
    name: &'static str,
    source: &'static str,
}

macro_rules! examples {
    ($($name:literal,)*) => {
        &[$(Example { name: $name, source: include_str!(concat!("../../problems/", $name, ".gnomon")) },)*]
    };
}

const EXAMPLES: &[Example] = examples![
    "all-solutions",
    "as-typed",
    "binomial-sums",
    "boards",
    "computations",
    "creative-telescoping",
    "divisibility",
    "games",
    "gcd-game",
    "gcd-game-written",
    "grundy",
    "induction-sheet",
    "inequalities",
    "olympiad-power-sums",
    "olympiad-valuations",
    "power-sums",
    "race-to-100",
    "real-numbers",
    "recurrences",
    "school-algebra",
    "sequences",
    "series",
    "spot-the-mistake",
    "sums-and-products",
    "tables",
    "written-proofs",
];

impl Example {
    /// The first sentence of its opening comment, or else its title.
    fn summary(&self) -> String {
        let comment = self.source.lines().map_while(|line| line.strip_prefix("# ")).join(" ");
        let title = self.source.lines().find_map(|line| line.strip_prefix("title "));
        let sentence = comment.split([':', '.']).next().filter(|sentence| !sentence.is_empty());
        sentence.or(title).unwrap_or_default().trim_matches('"').to_owned()
    }
}

pub(super) fn names() -> impl Iterator<Item = &'static str> {
    EXAMPLES.iter().map(|example| example.name)
}

/// Prints the named file, or else the list.
pub(super) fn show(name: Option<&str>) -> Result<u8, Stop> {
    let width = names().map(str::len).max().unwrap_or(0);
    match EXAMPLES.iter().find(|example| Some(example.name) == name) {
        Some(example) => print(example.source)?,
        None => EXAMPLES.iter().try_for_each(|x| print(&format!("{:width$}  {}\n", x.name, x.summary())))?,
    }
    Ok(0)
}
