//! A number with a prime factor that occurs just once is no perfect power.

use itertools::Itertools;

use super::hypotheses::Hypotheses;
use super::{STEPS, is_prime, prime_factors, stuck, valuation};
use crate::kernel::{Answer, Axiom, Goal, Point};
use crate::logic::{Domain, Formula, Range, Relation, Term};
use crate::solver::samples::{Sampler, Trial};
use crate::solver::working::{Block, prose};
use crate::solver::{Context, Lemma, Prover, Search, Solution};

/// How many values of the variable are tried, and how many of them may need a prime of their own.
const SAMPLES: usize = 16;
const MAX_EXCEPTIONS: usize = 3;
const MAX_PRIME: i64 = 100;
const SAMPLE_STEPS: u64 = 1_000_000;

/// That p occurs exactly once in x.
fn once_in(p: &Term, x: &Term) -> Formula {
    x.differs_from(0).and(valuation(p, x).equals(1))
}

/// The prime that serves for nearly all of the range, and a prime for each other point.
fn simple_factors(context: Context, x: &Term, range: &Range) -> Option<(Term, Vec<(Point, Term)>)> {
    let mut sampler = Sampler::new(context.theory, range, SAMPLE_STEPS);
    let points = sampler.sweep(&Formula::Truth(true), 8 * SAMPLES).filter(|(_, trial)| *trial == Trial::Holds);
    let points = points.map(|(point, _)| point).take(SAMPLES).collect_vec();
    let primes = (2..MAX_PRIME).filter(|p| prime_factors(*p).len() == 1).map(Term::from);
    let mut serves = |p: &Term, point: &Point| sampler.test(&once_in(p, x), point) == Trial::Holds;
    let (usual, exceptions) = primes.clone().find_map(|p| {
        let exceptions = points.iter().filter(|point| !serves(&p, point)).take(MAX_EXCEPTIONS + 1).collect_vec();
        (exceptions.len() <= MAX_EXCEPTIONS && exceptions.len() < points.len()).then_some((p, exceptions))
    })?;
    let own = |point: &Point| Some((point.clone(), primes.clone().find(|p| serves(p, point))?));
    Some((usual, exceptions.into_iter().map(own).collect::<Option<_>>()?))
}

/// That a term in one variable differs from a power whose exponent varies.
pub(crate) fn by_a_simple_factor(context: Context, goal: &Goal) -> Search<Solution> {
    let last = goal.range.conditions.last().filter(|_| goal.claim == Formula::Truth(false));
    let denied = last.cloned().unwrap_or_else(|| !goal.claim.clone());
    let Formula::Compare(a, Relation::Eq, b) = &denied else { return Err(stuck()) };
    let attempt = |(x, power): (&Term, &Term)| {
        let Term::Pow(base, exponent) = power else { return None };
        let n = goal.range.variables.iter().filter(|n| x.mentions(&n.name)).exactly_one().ok()?;
        let varies = |term: &Term| !term.free_variables().is_empty();
        (n.domain != Domain::Real && varies(base) && varies(exponent) && !base.mentions(&n.name)).then_some(())?;
        let is_own = |condition: &Formula| condition.free_variables().iter().eq([&n.name]);
        let conditions = goal.range.conditions.iter().flat_map(Formula::conjuncts).filter(is_own).collect();
        context.lend(STEPS, |context| argue(context, goal, x, power, Range { variables: vec![n.clone()], conditions }))
    };
    [(a, b), (b, a)].into_iter().find_map(attempt).ok_or_else(stuck)
}

fn argue(context: Context, goal: &Goal, x: &Term, power: &Term, mut range: Range) -> Option<Solution> {
    let (usual, exceptions) = simple_factors(context, x, &range)?;
    let (mut prover, n) = (Prover::new(context), range.variables[0].name.clone());
    let given = context.theory.duties(goal).ok()?.hypothesis;
    let mut hypotheses = Hypotheses::new(&mut prover, &given)?;
    let primes = exceptions.iter().map(|(_, p)| p).chain([&usual]).unique();
    let mut lemmas = primes.map(|p| hypotheses.no_power(p, x, power)).collect::<Option<Vec<_>>>()?;
    let opening = prose!["A prime that divides ", power, " does so at least twice. So it is enough to find one"];
    let mut derivation = vec![Block::Paragraph(prose![opening, " that divides ", x, " just once."])];
    for (point, p) in &exceptions {
        let (letter, value) = (Term::from(&n), Term::from(&point[&n]));
        lemmas.push(prover.axiom(Axiom::Evaluate(once_in(p, x).replace(&n, &value))).ok()?);
        lemmas.push(prover.congruence(&once_in(p, x), &n, &value).ok()?);
        let there = x.replace(&n, &value);
        derivation.push(Block::Paragraph(prose![
            "At ",
            letter.equals(&value),
            ", ",
            valuation(p, &there).equals(1),
            "."
        ]));
        range.conditions.push(letter.differs_from(value));
    }
    let (lemma, working) = prover.subgoal(&Goal { claim: valuation(&usual, x).equals(1), range }).ok()?;
    lemmas.push(lemma);
    derivation.extend(if exceptions.is_empty() {
        working
    } else {
        vec![Block::section(prose!["Otherwise:"], working)]
    });
    let last = prover.by_logic(&given.implies(goal.claim.clone()), &lemmas).ok()?;
    Some(Solution { answer: Answer::Holds, proof: prover.finish(goal, &[last]).ok()?, derivation })
}

impl Hypotheses<'_, '_> {
    /// That x is not the power, if p occurs in it once.
    fn no_power(&mut self, p: &Term, x: &Term, power: &Term) -> Option<Lemma> {
        let Term::Pow(base, exponent) = power else { return None };
        let hints = |this: &mut Self| {
            let [p, x, n] = ["p", "x", "n"].map(Term::variable);
            Some(vec![
                this.fact("valuation-of-power", [("p", &p), ("x", &x), ("n", &n)])?,
                this.fact("valuation", [("p", &p), ("x", &x)])?,
                this.fact("power-of-zero", [("x", &x), ("n", &n)])?,
            ])
        };
        let text =
            "[p is prime and x is integer and n is integer and n >= 2 and x^n != 0] implies valuation(p, x^n) != 1";
        let lemmas = [
            self.holds(&Formula::all([is_prime(p), base.integer(), exponent.integer(), exponent.at_least(2)]))?,
            self.generic(text, hints, [("p", p), ("x", base), ("n", exponent)])?,
            self.prover.rewrite(x, power, |x| once_in(p, x)).ok()?,
        ];
        self.join(&once_in(p, x).implies(x.differs_from(power)), &lemmas)
    }
}
