//! What an `unknown` says of a claim: what was proved, where the search stopped, and what would help.

use itertools::Itertools;

use super::Task;
use crate::kernel::Goal;
use crate::logic::{Formula, Relation, Term};
use crate::solver::induction::Scheme;
use crate::solver::matching::atoms;
use crate::solver::{Prover, Search};

/// Factoring is not charged to the budget, so a message does without it past this degree.
const MAX_FACTORED_DEGREE: u32 = 24;

#[derive(Default)]
pub(super) struct Impasse {
    proved: Vec<String>,
    open: String,
    advice: String,
}

impl Impasse {
    /// The clauses of the message, with the `reasons` that the rules gave before the advice.
    pub fn around(self, claim: &Formula, reasons: Vec<String>) -> Vec<String> {
        let proved =
            (!self.proved.is_empty()).then(|| format!("it is proved that {}", self.proved.join(", and that ")));
        let open = match self.open == claim.to_string() {
            true => "no method proves the claim, or reduces it to a simpler one".to_owned(),
            false => format!("the search stopped at {}", self.open),
        };
        proved.into_iter().chain([open]).chain(reasons).chain([self.advice]).collect()
    }
}

impl Task<'_, '_> {
    pub(super) fn impasse(&self, goal: &Goal) -> Search<Impasse> {
        let parts = match &goal.claim {
            Formula::Implies(premise, claim) => {
                let mut inner = self.impasse(&goal.with_claim((**claim).clone()).supposing(premise))?;
                inner.proved.iter_mut().for_each(|part| *part = format!("if {premise} then {part}"));
                return Ok(Impasse { open: format!("{}, given that {premise}", inner.open), ..inner });
            }
            Formula::Iff(a, b) => vec![a.implies((**b).clone()), b.implies((**a).clone())],
            Formula::And(parts) => parts.to_vec(),
            _ => return self.within_one(goal),
        };
        let (proved, open): (Vec<_>, Vec<_>) =
            parts.into_iter().partition(|x| self.proves(&goal.with_claim(x.clone())));
        let Some(first) = open.into_iter().next() else { return self.within_one(goal) };
        let mut impasse = self.impasse(&goal.with_claim(first))?;
        impasse.proved.splice(..0, proved.iter().map(ToString::to_string));
        Ok(impasse)
    }

    fn within_one(&self, goal: &Goal) -> Search<Impasse> {
        let (mut prover, claim) = (Prover::new(self.context()), &goal.claim);
        let schemes = Scheme::candidates(&mut prover, goal)?;
        let grows = |scheme: &&Scheme| atoms(&scheme.claim).iter().any(|atom| is_recursive(atom, &scheme.n));
        if let Some(scheme) = schemes.iter().find(grows) {
            let (n, first) = (&scheme.n, &scheme.first);
            let base = Goal::under(&scheme.hypothesis.replace(n, first), &claim.replace(n, first));
            let is_met = prover.attempt(&Formula::Truth(true), &!scheme.hypothesis.replace(n, first), &[])?.is_none();
            let proved = (is_met && self.proves(&base)).then(|| format!("{claim} at {n} = {first}"));
            let sum = atoms(&scheme.claim).into_iter().find(|atom| matches!(atom, Term::Series(_)));
            let lemma = sum.map_or("a stronger claim".to_owned(), |sum| format!("a formula or a bound for {sum}"));
            return Ok(Impasse {
                proved: proved.into_iter().collect(),
                open: format!("the step from {n} to {n} + 1, which is to show {}", scheme.claim_at(&mut prover, 1)),
                advice: format!(
                    "write that step in `proof by induction on {n} {{ have ... }}`, or first prove {lemma}"
                ),
            });
        }
        let (open, advice) = match claim {
            Formula::Compare(a, relation, b) if ![Relation::Eq, Relation::Ne].contains(relation) => {
                let is_small = prover.poly(&(a - b)).is_ok_and(|x| x.degree() <= MAX_FACTORED_DEGREE);
                let difference = is_small.then(|| prover.tidy(&(a - b))).transpose()?.map(|x| x.compare(*relation, 0));
                let open = difference.iter().chain([claim]).map(ToString::to_string).min_by_key(String::len);
                (
                    open.into_iter().join(""),
                    "write a chain of smaller estimates in `proof { have ... }`, such as a sum of squares",
                )
            }
            _ => (
                claim.to_string(),
                "first prove the key step as a lemma, or split it in `proof { case ... { have ... } }`",
            ),
        };
        Ok(Impasse { open, advice: advice.to_owned(), ..Impasse::default() })
    }
}

/// Whether the atom at n + 1 is defined by the atom at n.
fn is_recursive(atom: &Term, n: &str) -> bool {
    use crate::logic::Builtin::{Binomial, Factorial, Fib, Harmonic, Lucas};
    match atom {
        Term::Pow(_, exponent) => exponent.mentions(n),
        Term::Call(function, _) => [Binomial, Factorial, Fib, Harmonic, Lucas].contains(function) && atom.mentions(n),
        _ => atom.mentions(n),
    }
}
