//! The parts of the prelude that a file needs.

use std::collections::{BTreeMap, BTreeSet};

struct Part {
    name: &'static str,
    source: &'static str,
}

macro_rules! parts {
    ($($name:ident)*) => {
        &[$(Part {
            name: stringify!($name),
            source: include_str!(concat!("../../../lean/Gnomon/", stringify!($name), ".lean")),
        }),*]
    };
}

const PARTS: &[Part] = parts!(
    Absolute Accumulate Alternating Arithmetic Axiom Balanced Bernoulli Binomial Board Calculation Combine Condensation
    Congruence Continuity Convergence Deduction Digitsum Divisibility EulerConstant Exp Exponent Factorial Fate Fermat Fibonacci
    Fraction Game Gcd Geometric Growth Grundy GrundyLaws GrundyTable
    Harmonic Index IndexOfLimit InfiniteSeries Infinity Integer Invariant Lcm Legendre Lifting Limit
    Logarithm Logic Mercator Merging Moves NaturalTest NthRoot Number Order Pi PiSeries Play Point Polynomial Power PowerSeries Powers Primality
    Prime PrimeByPrime Primefactor Quantifier Quotient Radical Real RealPower Recursion Remainder RemainderFactorial
    RemainderFibonacci RemainderPower RemainderSeries Replay Rising Root Rounding RoundingLogarithm RoundingRoot
    Search Series SeriesRecursion SeriesTests Slope Square Stirling Stolz Strategy Surd Tabulate Taylor Totient Tower TowerFactorial Transcendental
    Valuation ValuationOrder WholePower Xor XorLaws
);

/// Every file has the reals, the integers among them and the notation of a replay.
const ALWAYS: [&str; 2] = ["Integer", "Replay"];
const DECLARATIONS: [&str; 5] = ["def", "theorem", "abbrev", "structure", "inductive"];

impl Part {
    fn imports(&self) -> impl Iterator<Item = &'static str> {
        self.source.lines().filter_map(|line| line.strip_prefix("import Gnomon."))
    }

    /// The full names that it declares.
    fn declarations(&self) -> Vec<String> {
        let (mut namespaces, mut names) = (Vec::new(), Vec::new());
        for line in self.source.lines().filter(|line| !line.starts_with(' ')) {
            let mut words =
                line.split_whitespace().skip_while(|word| word.starts_with('@') || *word == "noncomputable");
            match (words.next(), words.next()) {
                (Some("namespace"), Some(name)) => namespaces.push(name),
                (Some("end"), Some(name)) if namespaces.last() == Some(&name) => drop(namespaces.pop()),
                (Some(kind), Some(name)) if DECLARATIONS.contains(&kind) => {
                    names.push(format!("{}.{name}", namespaces.join(".")))
                }
                _ => {}
            }
        }
        names
    }
}

/// The part that declares each name.
pub(super) struct Index(BTreeMap<String, &'static str>);

impl Index {
    pub fn new() -> Self {
        Self(PARTS.iter().flat_map(|part| part.declarations().into_iter().map(|name| (name, part.name))).collect())
    }

    #[cfg(test)]
    pub fn names(&self) -> impl Iterator<Item = String> {
        self.0.keys().filter_map(|name| name.strip_prefix("Gnomon.")).map(str::to_owned)
    }

    /// A name is read as a replay reads it. A constructor is declared with its type.
    pub fn part(&self, name: &str) -> Option<&'static str> {
        let names = [name].into_iter().chain(name.rsplit_once('.').map(|(kind, _)| kind));
        names
            .flat_map(|name| [format!("Gnomon.Rule.{name}"), format!("Gnomon.{name}")])
            .find_map(|name| self.0.get(&name).copied())
    }
}

/// The parts that declare these names, and those that they import.
pub(super) fn text(used: &BTreeSet<String>) -> String {
    let index = Index::new();
    let needed = in_order(ALWAYS.into_iter().chain(used.iter().filter_map(|name| index.part(name))));
    // One part can change how a later one is read, so they always come in the order that is tested.
    let all = in_order(PARTS.iter().map(|part| part.name));
    let parts = all.iter().filter(|part| needed.iter().any(|other| other.name == part.name));
    let lines = parts.flat_map(|part| part.source.lines().chain([""]).filter(|line| !line.starts_with("import ")));
    lines.flat_map(|line| [line, "\n"]).collect()
}

/// Each part comes after those that it imports.
fn in_order(names: impl Iterator<Item = &'static str>) -> Vec<&'static Part> {
    fn add(name: &str, parts: &mut Vec<&'static Part>) {
        if let Some(part) = PARTS.iter().find(|part| part.name == name && parts.iter().all(|done| done.name != name)) {
            part.imports().for_each(|import| add(import, parts));
            parts.push(part);
        }
    }
    let mut parts = Vec::new();
    names.for_each(|name| add(name, &mut parts));
    parts
}
