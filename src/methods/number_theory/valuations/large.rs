//! A divisibility that holds for every exponent is used, at each prime, with an exponent that dwarfs the rest.

use itertools::Itertools;

use super::hypotheses::{Hypotheses, parts};
use super::{argue, stuck, valuation};
use crate::kernel::Goal;
use crate::logic::{Domain, Formula, Quantified, Quantifier, Term, fresh_name};
use crate::solver::working::prose;
use crate::solver::{Context, Lemma, Multiple, Search, Solution};

/// The divisibilities of a `forall` whose divisors have its variable in an exponent.
fn growing(formula: &Formula) -> Vec<(Quantified, Multiple)> {
    let Formula::Quantified(bound) = formula else { return Vec::new() };
    let is_apt = bound.quantifier == Quantifier::Forall && bound.variable.domain == Domain::Natural;
    let grows = |term: &Term| matches!(term, Term::Pow(_, exponent) if exponent.mentions(&bound.variable.name));
    let multiples = Multiple::among(&parts(&bound.body).1).into_iter();
    multiples.filter(|x| is_apt && x.divisor.contains(grows)).map(|x| ((**bound).clone(), x)).collect()
}

/// A divisibility or an equation, under such a hypothesis.
pub(crate) fn at_a_large_exponent(context: Context, goal: &Goal) -> Search<Solution> {
    let is_apt = goal.range.formula().conjuncts().iter().any(|condition| !growing(condition).is_empty());
    (is_apt && !goal.claim.has_quantifier()).then(|| argue(context, goal)).flatten().ok_or_else(stuck)
}

impl Hypotheses<'_, '_> {
    /// The claim, which bounds the valuation of `a`. If a^k divides c b^k, it is enough that k exceeds v(c).
    pub fn in_the_limit(&mut self, p: &Term, a: &Term, claim: &Formula) -> Option<Lemma> {
        let all = self.state.assumed.iter().flat_map(|known| growing(&known.formula)).collect_vec();
        let mut apt = all.iter().filter(|(_, x)| !x.divisor.free_variables().is_disjoint(&a.free_variables()));
        apt.find_map(|(bound, multiple)| {
            let name = fresh_name(&bound.variable.name, &self.state.given.and(claim.clone()).free_variables());
            let first = self.poly(&multiple.dividend.replace(&bound.variable.name, 0))?;
            let (k, first) = (Term::from(&name), self.prover.term(&first));
            let (least, instance) = (valuation(p, &first), multiple.replace(&bound.variable.name, &k).formula());
            let supposed = Formula::all([k.natural(), least.below(&k), instance.clone()]);
            let opening = prose!["Take ", &k, " greater than ", &least, ". By the hypothesis, ", instance, "."];
            let general = self.introduce(opening, |this| this.suppose(&supposed, |this| this.at_prime(p, claim)))?;
            let (fact, value) = (self.fact("valuation", [("p", p), ("x", &first)])?, &least + 1);
            let lemmas = [
                self.apply(fact, &least.natural())?,
                self.holds(&value.integer())?,
                self.prover.witness(bound, &value).ok()?,
                self.prover.at(&general, &name, &value).ok()?,
            ];
            self.linear(claim, &lemmas)
        })
    }
}
