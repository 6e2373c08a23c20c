//! The laws of `exp_laws.txt` and `powers/laws.txt`, each derived from the kernel's facts when a prover first needs it.

use super::{Effort, GaveUp, Lemma, Prover, Search, powers, unless_stuck};
use crate::kernel::Axiom;
use crate::logic::{Formula, Substitution, Term, read_formula};

const LAWS: &str = include_str!("exp_laws.txt");
const DERIVATION: Effort = Effort::OPAQUE.within(100, u64::MAX);

/// The name and the formula of a line.
fn entry(line: &str) -> Search<(&str, Formula)> {
    let (name, text) = line.trim().split_once(": ").unwrap_or_default();
    Ok((name, read_formula(text).map_err(|_| GaveUp::Stuck(format!("the law {line} cannot be read")))?))
}

/// The lines from the statement of a law on.
fn lines_of(name: &str, laws: &'static str) -> impl Iterator<Item = &'static str> {
    laws.lines().skip_while(move |line| line.split_once(": ").is_none_or(|(own, _)| own != name))
}

impl Prover<'_> {
    /// An instance of a law in `exp_laws.txt` or `powers/laws.txt`. The values are for its letters, in alphabetical order.
    pub fn exp_law(&mut self, name: &'static str, values: &[&Term]) -> Search<Lemma> {
        let general = self.general_law(name)?;
        let letters = general.formula.free_variables();
        let with: Substitution = letters.into_iter().zip(values.iter().map(|&value| value.clone())).collect();
        let formula = general.formula.substitute(&with);
        self.remembered(&formula, |prover| prover.instance(&general, &with))
    }

    /// The lemma for `formula`, which is proved only the first time.
    pub(super) fn remembered(
        &mut self,
        formula: &Formula,
        prove: impl FnOnce(&mut Self) -> Search<Lemma>,
    ) -> Search<Lemma> {
        let lemma = self.laws.get(formula).cloned().map_or_else(|| prove(self), Ok)?;
        self.laws.insert(formula.clone(), lemma.clone());
        Ok(lemma)
    }

    /// Its cost is fixed, so it is not charged: it must not matter whether the working asked for it first.
    fn general_law(&mut self, name: &'static str) -> Search<Lemma> {
        self.once(name, |prover| prover.aside(|prover| prover.with(DERIVATION, |prover| prover.derive_law(name))))
    }

    fn derive_law(&mut self, name: &str) -> Search<Lemma> {
        let is_of_powers = lines_of(name, powers::LAWS).next().is_some();
        let laws = if is_of_powers { powers::LAWS } else { LAWS };
        let follows = |prover: &mut Self, formula: &Formula, lemmas: &[Lemma]| {
            let linear = if is_of_powers { unless_stuck(prover.linearly(formula, lemmas))? } else { None };
            linear.map_or_else(|| prover.prove(formula, lemmas), Ok)
        };
        let (mut lines, mut lemmas) = (lines_of(name, laws), Vec::new());
        let (_, law) = entry(lines.next().unwrap_or(name))?;
        for line in lines.take_while(|line| line.starts_with(' ')) {
            let (source, formula) = entry(line)?;
            let value = |part| match part {
                Formula::Compare(Term::Variable(letter), _, value) => Some((letter, value)),
                _ => None,
            };
            let with: Substitution = formula.conjuncts().into_iter().filter_map(value).collect();
            lemmas.push(match source {
                "have" => follows(self, &formula, &lemmas)?,
                "congruence"
                    if let Formula::Implies(equation, formula) = &formula
                        && let Formula::Compare(left, _, right) = (**equation).clone() =>
                {
                    self.axiom(Axiom::Congruence { formula: (**formula).clone(), variable: "t".into(), left, right })?
                }
                _ if lines_of(source, laws).next().is_none() => {
                    self.axiom(Axiom::Fact { name: source.into(), with })?
                }
                _ => self.general_law(source).and_then(|general| self.instance(&general, &with))?,
            });
        }
        follows(self, &law, &lemmas)
    }
}

#[cfg(test)]
pub(super) fn names() -> impl Iterator<Item = &'static str> {
    LAWS.lines()
        .chain(powers::LAWS.lines())
        .filter(|line| line.starts_with(char::is_alphabetic))
        .filter_map(|line| Some(line.split_once(": ")?.0))
}
