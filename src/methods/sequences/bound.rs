//! Finds the sign of a difference by putting in a bound for one term after another: sums first, then the
//! latest term of a sequence. Each step writes the difference as Q*F + R, where F is known not to be negative.

use std::cmp::Reverse;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::known::{Assumptions, CASES, Known, Source, indices};
use crate::algebra::{Monomial, Number, Order, Poly, Var};
use crate::kernel::Atom;
use crate::logic::{Builtin, Formula, Relation, Term};
use crate::solver::samples::Samples;
use crate::solver::tidy::minus_last;
use crate::solver::working::{Block, Derivation, Link, Prose, link, prose};
use crate::solver::{Effort, Lemma, Prover, Search, series};

const MAX_STEPS: u32 = 300;
/// How often the general prover is asked about what is left.
const MAX_ASKED: u32 = 12;
const NONLINEAR_CASES: u32 = 5;
const MAX_QUOTIENT_TERMS: usize = 60;
/// The value that every variable takes when indices are put in order.
const LARGE: i64 = 1000;

/// `poly relation 0`, with the relation `=`, `>=` or `>`.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Sign {
    pub poly: Poly,
    relation: Relation,
}

impl Sign {
    /// The sign, and the greater side minus the lesser.
    pub fn read(prover: &mut Prover, claim: &Formula) -> Search<Option<(Self, Term)>> {
        let (difference, relation) = match claim {
            Formula::Compare(a, relation @ (Relation::Eq | Relation::Ge | Relation::Gt), b) => (a - b, *relation),
            Formula::Compare(a, relation @ (Relation::Le | Relation::Lt), b) => (b - a, relation.reversed()),
            _ => return Ok(None),
        };
        Ok(Some((Self { poly: prover.poly(&difference)?, relation }, difference)))
    }

    fn formula(&self, prover: &Prover) -> Formula {
        prover.term(&self.poly).compare(self.relation, 0)
    }
}

#[derive(Clone)]
struct Fact {
    sign: Sign,
    lemma: Lemma,
    /// The monomial that it bounds.
    lead: Monomial,
    /// `None` for what is given.
    reading: Option<Formula>,
}

/// A proved sign, with the links that lead from its polynomial to 0.
struct Shown {
    lemma: Lemma,
    links: Vec<Link>,
    /// They prove the links.
    steps: Vec<Lemma>,
    remarks: Derivation,
}

/// Sums come before terms, and later terms before earlier ones.
fn rank(prover: &mut Prover, var: Var) -> (bool, Option<i64>, bool) {
    let atom = prover.atom_term(var);
    let large =
        |index: &Term| index.substitute(&index.free_variables().into_iter().map(|x| (x, LARGE.into())).collect());
    let latest = indices(&atom.integer()).iter().filter_map(|index| prover.poly(&large(index)).ok()?.to_i64()).max();
    (atom.contains(|part| matches!(part, Term::Series(_))), latest, matches!(atom, Term::Apply(_) | Term::Series(_)))
}

/// The simplest monomial with the highest atom, if any atom has to do with a sequence.
pub(super) fn lead(prover: &mut Prover, poly: &Poly) -> Option<Monomial> {
    let terms = |var: Var| poly.terms().iter().map(|(monomial, _)| monomial).filter(move |m| m.degree_in(var) > 0);
    let var = poly.variables().into_iter().max_by_key(|&var| (rank(prover, var), Reverse(terms(var).count())))?;
    rank(prover, var).1?;
    terms(var).max_by_key(|monomial| (monomial.degree_in(var), monomial.degree())).cloned()
}

/// Q and R such that `poly` = Q*`divisor` + R, and `lead` divides no term of R. Q is not 0.
pub(super) fn divide(poly: &Poly, divisor: &Poly, lead: &Monomial) -> Option<[Poly; 2]> {
    let (_, unit) = divisor.terms().iter().find(|(monomial, _)| monomial == lead)?;
    let (mut quotient, mut rest) = (Poly::zero(), poly.clone());
    for _ in 0..MAX_QUOTIENT_TERMS {
        let part = rest.terms().iter().rev().find_map(|(monomial, c)| Some(Poly::term(monomial.over(lead)?, c / unit)));
        let Some(part) = part else { return (!quotient.is_zero()).then_some([quotient, rest]) };
        (rest, quotient) = (rest - &part * divisor, quotient + part);
    }
    None
}

pub(super) struct Bounding<'a, 't> {
    assumptions: &'a mut Assumptions<'t>,
    given: Formula,
    /// What a fact that is part of `given` is called.
    given_name: &'static str,
    instances: Vec<Known>,
    facts: Vec<Fact>,
    samples: Samples<'t>,
    values: FxHashMap<Var, Vec<Option<Number>>>,
    failed: FxHashSet<Sign>,
    steps: u32,
    asked: u32,
}

impl<'a, 't> Bounding<'a, 't> {
    /// Gathers what is known of the terms in `given` and `claim`.
    pub fn new(
        assumptions: &'a mut Assumptions<'t>,
        given: &Formula,
        given_name: &'static str,
        claim: &Formula,
    ) -> Search<Self> {
        let both = given.and(claim.clone());
        let (instances, samples) =
            (assumptions.instances(&indices(&both))?, Samples::natural(assumptions.examples, given, &both));
        let (facts, values, failed) = Default::default();
        let given = given.clone();
        let mut this =
            Self { assumptions, given, given_name, instances, facts, samples, values, failed, steps: 0, asked: 0 };
        for part in this.given.conjuncts() {
            this.note(&part, None)?;
        }
        for instance in this.instances.clone() {
            for part in instance.claim.conjuncts() {
                this.note(&part, Some(&instance.lemma))?;
            }
        }
        let prover = &mut this.assumptions.prover;
        this.facts.order_by(|fact| {
            let (is_sum, latest, _) =
                fact.lead.powers().iter().map(|&(var, _)| rank(prover, var)).max().unwrap_or_default();
            (!is_sum, Reverse(latest.filter(|_| !is_sum)), fact.reading.is_some(), fact.sign.relation != Relation::Eq)
        });
        Ok(this)
    }

    fn note(&mut self, claim: &Formula, instance: Option<&Lemma>) -> Search<()> {
        let prover = &mut self.assumptions.prover;
        // Between integers, `>` leaves a gap of 1.
        let sharper = match claim {
            Formula::Compare(a, Relation::Gt, b) | Formula::Compare(b, Relation::Lt, a) => {
                Some(a.at_least(prover.collect_brackets(&(b + 1))))
            }
            _ => None,
        };
        let lemmas = Vec::from_iter(instance.cloned());
        for claim in sharper.iter().chain([claim]) {
            let Some((sign, _)) = Sign::read(prover, claim)? else { break };
            let Some(lead) = lead(prover, &sign.poly) else { break };
            if self.samples.allow(claim)
                && let Some(lemma) = prover.attempt(&self.given, claim, &lemmas)?
            {
                self.facts.push(Fact { sign, lemma, lead, reading: instance.map(|_| claim.clone()) });
                break;
            }
        }
        Ok(())
    }

    /// Proves that what is given implies `claim`. A chain goes on from `first`, the difference as the reader met it,
    /// whose first link follows from `opening`.
    pub fn prove(
        &mut self,
        claim: &Formula,
        mut first: Option<(Term, Prose)>,
        opening: &[Lemma],
    ) -> Search<Option<(Lemma, Derivation)>> {
        (self.steps, self.asked) = (MAX_STEPS, MAX_ASKED);
        let Some((sign, difference)) = Sign::read(&mut self.assumptions.prover, claim)? else {
            let Some((lemma, used)) = self.ask(claim, Effort::cases(CASES))? else { return Ok(None) };
            let reason = if used.0.is_empty() { used } else { prose![" ", used] };
            return Ok(Some((lemma, vec![Block::Paragraph(prose!["Algebra shows that ", claim, reason, "."])])));
        };
        let Some(Shown { lemma, mut links, steps, remarks }) = self.show(&sign, 0)? else { return Ok(None) };
        if let Some(working) = self.through_a_sum(claim, &lemma) {
            return Ok(Some((lemma, working)));
        }
        let difference = self.assumptions.prover.collect_brackets(&difference);
        if sign.poly.as_constant().is_some() {
            links.insert(0, link(self.assumptions.prover.term(&sign.poly)));
        }
        let first = match first.take().filter(|(first, _)| *first != difference) {
            Some((first, reason)) => {
                links.insert(0, Link::equal(difference, reason));
                first
            }
            None => difference,
        };
        let chain = self.assumptions.prover.calculation(&self.given, first, links, &[opening, &steps].concat());
        Ok(Some((lemma, [vec![chain], remarks].concat())))
    }

    /// The working for a claim about numbers alone, which comes of a lemma and a condition on one sum.
    fn through_a_sum(&mut self, claim: &Formula, proof: &Lemma) -> Option<Derivation> {
        let (prover, given) = (&mut self.assumptions.prover, &self.given);
        (prover.context.wants_working() && indices(claim).is_empty()).then_some(())?;
        let is_used = prover.ancestry(proof);
        let known = self.instances.iter().filter(|known| is_used(&known.lemma)).exactly_one().ok()?;
        let (Formula::Compare(sum @ Term::Series(series), relation, bound), Source::Lemma(..)) =
            (&known.claim, &known.source)
        else {
            return None;
        };
        let (poly, relation) = (prover.poly(sum).ok()?, relation.reversed());
        let sides = given.conjuncts().into_iter().flat_map(|part| part.comparisons());
        let (written, next, other) =
            sides.filter(|(a, ..)| prover.poly(a).is_ok_and(|a| a == poly)).exactly_one().ok()?;
        let is_down = |relation| matches!(relation, Relation::Gt | Relation::Ge);
        (next == Relation::Eq || is_down(next) == is_down(relation)).then_some(())?;
        let mut links = vec![
            Link { relation, term: written, reason: prose!["by the lemma"] },
            Link { relation: next, term: other.clone(), reason: prose!["by ", self.given_name] },
        ];
        if let (Term::Add(parts), true) = (&other, is_down(relation)) {
            let term = Term::add_all(parts.iter().filter(|part| !matches!(part, Term::Call(Builtin::Abs, _))).cloned());
            links.push(Link { relation: Relation::Ge, term, reason: prose!["as an absolute value is not negative"] });
        }
        indices(&links.last()?.term.integer()).is_empty().then_some(())?;
        let lemmas = [known.lemma.clone(), proof.clone()];
        let chain = prover.chain_under(given, bound.clone(), links, &lemmas).ok()?;
        let others = Formula::all(given.conjuncts().into_iter().filter(|part| indices(part).is_empty()));
        let (has_terms, mut working) = (series.high.at_least(&series.low), Vec::new());
        if prover.line(&others, &has_terms, &[]).is_err() {
            let line = prover.line(given, &has_terms, &lemmas).ok()?;
            working.push(Block::Paragraph(prose!["An empty sum would not meet the condition, so ", line, "."]));
        }
        let end = Block::Paragraph(prose!["Hence ", prover.line(given, claim, &lemmas).ok()?, "."]);
        Some([working, vec![chain, end]].concat())
    }

    /// The general prover's proof, and what it rests on.
    fn ask(&mut self, claim: &Formula, effort: Effort) -> Search<Option<(Lemma, Prose)>> {
        let lemmas = self.instances.iter().map(|instance| instance.lemma.clone()).collect_vec();
        self.assumptions.prover.check_time()?;
        let statement = self.given.implies(claim.clone());
        let Ok(lemma) = self.assumptions.prover.with(effort, |prover| prover.prove(&statement, &lemmas)) else {
            return Ok(None);
        };
        let is_used = self.assumptions.prover.ancestry(&lemma);
        let used = self.instances.iter().filter(|instance| is_used(&instance.lemma));
        let used = used.filter_map(|instance| match instance.source {
            Source::Assumption => Some("the assumptions"),
            Source::Earlier => None,
            Source::Lemma(..) => Some("the lemma"),
        });
        let cited = Some(self.assumptions.prover.citations(&lemma)).filter(|cited| !cited.0.is_empty());
        let reason = Prose::list(used.unique().map(Prose::from).chain(cited), "and").after("by ");
        Ok(Some((lemma, reason)))
    }

    fn is_false(&mut self, Sign { poly, relation }: &Sign) -> bool {
        for var in poly.variables() {
            self.values.entry(var).or_insert_with(|| self.samples.values(&self.assumptions.prover.atom_term(var)));
        }
        let value = |sample: usize| {
            poly.terms().iter().try_fold(Number::zero(), |sum, (monomial, c)| {
                let mut powers = monomial.powers().iter();
                Some(
                    sum + powers
                        .try_fold(c.clone(), |c, (var, k)| Some(c * self.values[var][sample].as_ref()?.pow(*k)))?,
                )
            })
        };
        (0..self.samples.count()).filter_map(value).any(|value| !relation.holds(value.sign()))
    }

    /// Uses the facts from place `from` on.
    fn show(&mut self, sign: &Sign, from: usize) -> Search<Option<Shown>> {
        if let Some(constant) = sign.poly.as_constant() {
            let links =
                (!constant.is_zero()).then(|| Link { relation: Relation::Gt, term: 0.into(), reason: prose![] });
            let lemma = self.assumptions.prover.prove(&Formula::Truth(true), &[])?;
            let shown = Shown { lemma, links: Vec::from_iter(links), steps: Vec::new(), remarks: Vec::new() };
            return Ok(sign.relation.holds(constant.sign()).then_some(shown));
        }
        if self.steps == 0 || self.failed.contains(sign) || self.is_false(sign) {
            return Ok(None);
        }
        self.steps -= 1;
        for place in from..self.facts.len() {
            if let Some(shown) = self.by_fact(sign, place)? {
                return Ok(Some(shown));
            }
        }
        let shown = self.by_algebra(sign)?;
        self.failed.extend(shown.is_none().then(|| sign.clone()));
        Ok(shown)
    }

    fn by_algebra(&mut self, sign: &Sign) -> Search<Option<Shown>> {
        let Some(left) = self.asked.checked_sub(1) else { return Ok(None) };
        let claim = sign.formula(&self.assumptions.prover);
        let last = |reason| vec![Link { relation: sign.relation, term: 0.into(), reason }];
        // Cases seldom help with a product, and each costs a large linear program.
        let answer = self.ask(&claim, Effort::cases(if sign.poly.degree() > 1 { NONLINEAR_CASES } else { CASES }));
        if let Some((lemma, reason)) = answer? {
            return Ok(Some(Shown { steps: vec![lemma.clone()], lemma, links: last(reason), remarks: Vec::new() }));
        }
        self.asked = left;
        let prover = &self.assumptions.prover;
        let sums = |monomial: &Monomial| -> u32 {
            monomial
                .powers()
                .iter()
                .filter(|(var, _)| matches!(prover.atom(*var), Atom::Series { .. }))
                .map(|(_, k)| k)
                .sum()
        };
        let degrees = sign.poly.terms().iter().map(|(monomial, _)| sums(monomial));
        if degrees.clone().any(|degree| degree > 1) || degrees.sum::<u32>() < 2 {
            return Ok(None);
        }
        let compared = series::term_by_term(&mut self.assumptions.prover, &self.given, &claim, &[]).ok();
        Ok(compared.map(|(lemma, remarks)| Shown {
            steps: vec![lemma.clone()],
            lemma,
            links: last(prose!["term by term, as follows"]),
            remarks,
        }))
    }

    fn by_fact(&mut self, wanted: &Sign, place: usize) -> Search<Option<Shown>> {
        use Relation::{Eq, Ge, Gt};
        let fact = self.facts[place].clone();
        let Some([quotient, rest]) = divide(&wanted.poly, &fact.sign.poly, &fact.lead) else { return Ok(None) };
        // The signs that Q and R need.
        let ways: &[_] = match (wanted.relation, fact.sign.relation) {
            (_, Eq) => &[(None, wanted.relation)],
            (Eq, _) => &[],
            (Gt, Gt) => &[(Some(Gt), Ge), (Some(Ge), Gt)],
            _ => &[(Some(Ge), wanted.relation)],
        };
        for &(of_quotient, relation) in ways {
            let factor = of_quotient.map(|relation| Sign { poly: quotient.clone(), relation });
            let rest = Sign { poly: rest.clone(), relation };
            let mut lemmas = vec![fact.lemma.clone()];
            if self.is_false(&rest) {
                continue;
            }
            if let Some(factor) = &factor {
                let Some(shown) = self.show(factor, place)? else { continue };
                lemmas.push(shown.lemma);
            }
            let Some(Shown { lemma, mut links, mut steps, remarks }) = self.show(&rest, place + 1)? else { continue };

            let prover = &mut self.assumptions.prover;
            let [q, f, r] = [&quotient, &fact.sign.poly, &rest.poly].map(|poly| prover.term(poly));
            let rule = prover.law([&q, &f, &r], |[q, f, r]| {
                let signs = of_quotient.map(|relation| q.compare(relation, 0)).into_iter();
                let signs = Formula::all(signs.chain([f.compare(fact.sign.relation, 0), r.compare(relation, 0)]));
                signs.implies((q * f + r).compare(wanted.relation, 0))
            })?;
            steps.extend(lemmas.iter().cloned());
            let for_factor = lemmas.get(1).map(|lemma| prover.citations(lemma).after(" by ")).unwrap_or_default();
            if prover.context.wants_working() {
                let product = |[q, f]: [Term; 2]| {
                    let signs = of_quotient.map(|relation| q.compare(relation, 0)).into_iter();
                    Formula::all(signs.chain([f.compare(fact.sign.relation, 0)]))
                        .implies((q * f).compare(of_quotient.unwrap_or(Eq), 0))
                };
                steps.extend(prover.aside(|prover| prover.law([&q, &f], product)));
            }
            lemmas.extend([lemma, rule]);
            let lemma = prover.prove(&self.given.implies(wanted.formula(prover)), &lemmas)?;

            let cited = prover.citations(&fact.lemma).after(" by ");
            let mut reason =
                fact.reading.as_ref().map_or(prose!["by ", self.given_name], |fact| prose!["since ", fact, cited]);
            if let Some(factor) = factor.filter(|_| quotient.as_constant().is_none()) {
                let joint = if fact.reading.is_some() { " and " } else { ", since " };
                reason = prose![reason, joint, prover.factored(&quotient).compare(factor.relation, 0), for_factor];
            }
            let itself = prover.term(&wanted.poly).compare(fact.sign.relation, 0);
            let states = |known: &&Known| known.claim.conjuncts().contains(&itself);
            if matches!(self.instances.iter().find(states), Some(Known { source: Source::Assumption, .. })) {
                reason = prose!["by assumption"];
            }
            // A reader cannot put in a bound and factorise at one go.
            let mut term = prover.factored(&rest.poly);
            let is_bracket = |factor: &&Term| matches!(factor, Term::Add(_));
            if matches!(&term, Term::Mul(factors) if factors.iter().filter(is_bracket).count() > 1) {
                links.insert(0, Link::equal(term, prose!["factorising"]));
                term = minus_last(prover.term(&rest.poly));
            }
            links.insert(0, Link { relation: of_quotient.unwrap_or(Eq), term, reason });
            return Ok(Some(Shown { lemma, links, steps, remarks }));
        }
        Ok(None)
    }
}
