//! Claims about numbers, settled by enclosing them ever more closely.

use std::cmp::Ordering;

use itertools::Itertools;

use super::proof::Proofs;
use super::{Enclosure, Estimate, PLACES, Source, comparisons, decimal, unit};
use crate::algebra::{Interval, Number, Poly, Var};
use crate::kernel::{Answer, Atom, Axiom, Goal, Point};
use crate::logic::{Builtin, Formula, Property, Range, Relation, Rounded, Substitution, Term};
use crate::solver::working::{Block, Derivation, Prose, prose};
use crate::solver::{Context, Effort, GaveUp, Lemma, Prover, Search, Solution};

/// The decimal places of the constants in a claim with variables.
const PLACES_OF_CONSTANTS: [u32; 3] = [1, 3, 9];

/// The truth of a formula with no variable, and an enclosure that shows it.
pub(crate) struct Decided {
    pub truth: bool,
    formula: Formula,
    enclosure: Enclosure,
}

fn outside_the_class() -> GaveUp {
    GaveUp::stuck("")
}

impl Enclosure {
    /// `None` if the bounds leave it open.
    fn truth(&mut self, prover: &mut Prover, formula: &Formula) -> Option<bool> {
        let mut settles = |parts: &[Formula], decisive: bool| {
            let mut is_open = false;
            for part in parts {
                match self.truth(prover, part) {
                    Some(truth) if truth == decisive => return Some(decisive),
                    truth => is_open |= truth.is_none(),
                }
            }
            (!is_open).then_some(!decisive)
        };
        match formula {
            Formula::And(parts) => settles(parts, false),
            Formula::Or(parts) => settles(parts, true),
            Formula::Implies(a, b) => settles(&[!(**a).clone(), (**b).clone()], true),
            Formula::Not(inner) => Some(!self.truth(prover, inner)?),
            Formula::Iff(a, b) => Some(self.truth(prover, a)? == self.truth(prover, b)?),
            Formula::Compare(left, relation, right) => {
                let gap = self.learn_term(prover, &(left - right))?;
                let signs =
                    [gap.low.sign(), gap.high.sign()].into_iter().chain(gap.has_zero().then_some(Ordering::Equal));
                signs.map(|sign| relation.holds(sign)).all_equal_value().ok()
            }
            Formula::Is(x, Property::Integer) if prover.truth(formula).is_none() => {
                let Interval { low, high } = self.learn_term(prover, x)?;
                (Number::from(high.floor()) < low).then_some(false)
            }
            _ => prover.truth(formula),
        }
    }

    /// Whether it has more than the roots that the rules for real algebra know.
    fn is_transcendental(&self, prover: &Prover) -> bool {
        self.entries
            .keys()
            .any(|&var| matches!(prover.atom(var), Atom::Call(Builtin::Exp | Builtin::Ln | Builtin::Pi, _)))
    }
}

/// An atom as the formula spells it, if it does.
fn written(prover: &mut Prover, formula: &Formula, var: Var) -> Term {
    let atom = prover.atom_term(var);
    prover.spellings(formula, &atom).ok().and_then(|mut all| all.pop()).unwrap_or(atom)
}

fn between(term: &Term, bounds: &Interval) -> Formula {
    match bounds.exact() {
        Some(value) => term.equals(decimal(value)),
        None => decimal(&bounds.low).at_most(term).and(term.at_most(decimal(&bounds.high))),
    }
}

impl Proofs<'_, '_> {
    /// The bounds for the atoms that are shown and for their arguments, from which they are defined.
    fn of_atoms(&mut self) -> Search<Vec<Lemma>> {
        let is_plain =
            |var: &&Var| !matches!(self.prover.atom(**var), Atom::Series { .. } | Atom::Apply(..) | Atom::If { .. });
        let inner = self.enclosure.shown.iter().filter(is_plain).flat_map(|&var| self.prover.atom(var).arguments());
        let polys =
            inner.cloned().chain(self.enclosure.shown.iter().map(|&var| Poly::from(var))).unique().collect_vec();
        polys.iter().filter(|poly| poly.degree() > 0).map(|poly| self.of(poly)).collect()
    }

    /// Why an atom has its bounds, or `None` if a reader need not see them.
    fn reason(&self, var: Var) -> Option<&'static str> {
        Some(match (self.prover.atom(var), &self.enclosure.entries[&var].source) {
            (Atom::Inverse(_), _) | (Atom::Call(Builtin::Ln, _), Source::Definition(_)) => return None,
            (Atom::Series { .. }, _) if self.enclosure.of(var).exact().is_some_and(Number::is_zero) => return None,
            (Atom::Call(Builtin::Pi, _), _) => "By Euler's series, ",
            (Atom::Call(Builtin::Exp, _), _) => "By the exponential series, ",
            (Atom::Call(Builtin::Ln, _), _) => "By the exponential series at each bound, ",
            (Atom::Call(Builtin::Sqrt, _), _) => "By their squares, ",
            (Atom::Call(Builtin::Root, _), _) => "By their powers, ",
            (Atom::Call(Builtin::Log, _), _) => "By the quotient of the logarithms, ",
            (Atom::Power { .. }, _) => "By the exponential series at its logarithm, ",
            (Atom::Series { .. } | Atom::Apply(..), _) => "Term by term, ",
            _ => "This gives ",
        })
    }
}

/// A sentence that ends in a checked line.
fn sentence(prover: &mut Prover, lead: impl Into<Prose>, formula: &Formula, lemmas: &[Lemma]) -> Search<Block> {
    Ok(Block::Paragraph(prose![lead.into(), prover.line(&Formula::Truth(true), formula, lemmas)?, "."]))
}

impl Enclosure {
    /// Proves the bounds for its atoms and for these terms, and tells those of the atoms.
    fn establish(
        &self,
        prover: &mut Prover,
        formula: &Formula,
        terms: &[Term],
        known: &[Lemma],
    ) -> Search<(Vec<Lemma>, Derivation)> {
        let mut proofs = Proofs::new(prover, self);
        let mut lemmas = [known, &proofs.of_atoms()?].concat();
        for term in terms {
            lemmas.push(proofs.of_term(term)?);
        }
        let reasons = self.shown.iter().filter_map(|&var| Some((var, proofs.reason(var)?))).collect_vec();
        let working = prover.working(|prover| {
            let line = |&(var, reason): &(Var, &str)| {
                let bounds = match (written(prover, formula, var), &self.entries[&var].source) {
                    (Term::Call(Builtin::Floor, x), Source::Function) => {
                        between(&x[0], &self.bounds(&prover.poly(&x[0])?).decimals(self.places))
                    }
                    (atom, _) => between(&atom, self.of(var)),
                };
                sentence(prover, reason, &bounds, &lemmas)
            };
            reasons.iter().map(line).collect()
        });
        Ok((lemmas, working))
    }

    /// The bounds for a term, unless it is a fraction or they have been told.
    fn tell(&self, prover: &mut Prover, term: &Term, lemmas: &[Lemma]) -> Search<Option<Block>> {
        let poly = prover.poly(term)?;
        let is_told = |&var: &Var| poly == var.into() && !matches!(prover.atom(var), Atom::Inverse(_));
        let is_a_floor = poly.degree() > 0 && self.bounds(&poly).exact().is_some();
        if term.as_rational().is_some() || is_a_floor || self.shown.iter().any(is_told) {
            return Ok(None);
        }
        let lead = if self.entries.is_empty() { "We have " } else { "This gives " };
        sentence(prover, lead, &between(term, &self.bounds(&poly).decimals(self.places + 1)), lemmas).map(Some)
    }
}

impl Decided {
    /// At the fewest decimal places beyond `least` that will do.
    pub fn new(prover: &mut Prover, formula: &Formula, estimates: &[Estimate], least: u32) -> Search<Self> {
        let mut reason = outside_the_class();
        for places in PLACES.map(|more| least + more) {
            let Some(mut enclosure) = Enclosure::given(prover, estimates, places) else { continue };
            if let Some(truth) = enclosure.truth(prover, formula) {
                return Ok(Self { truth, formula: formula.clone(), enclosure });
            }
            for (left, _, right) in comparisons(formula) {
                if let Some(gap) = enclosure.learn_term(prover, &(&left - &right)).filter(|gap| gap.exact().is_none())
                    && let Some(shared) = (10..places).rev().step_by(5).find(|&shared| gap.abs().high < unit(shared))
                    && gap.has_zero()
                {
                    reason = GaveUp::Stuck(format!(
                        "{left} and {right} differ by less than 10^-{shared}, but no rule shows that they are equal"
                    ));
                }
            }
        }
        prover.check_time().and(Err(reason))
    }

    /// The value of a rounded term. The formula says between which numbers the term lies.
    pub fn rounded(prover: &mut Prover, rounded: &Rounded, estimates: &[Estimate]) -> Search<(Self, Term)> {
        let (Rounded { term, places }, step) = (rounded, unit(rounded.places));
        let half = &step / Number::from(2);
        let mut reason = GaveUp::stuck("no bounds were found for it");
        for more in PLACES {
            let Some(mut enclosure) = Enclosure::given(prover, estimates, places + 1 + more) else { continue };
            let Some(bounds) = enclosure.learn_term(prover, term) else { continue };
            let value = Number::from(((bounds.high + &half) / &step).floor()) * &step;
            let (low, high) = (decimal(&(&value - &half)), decimal(&(&value + &half)));
            if bounds.low >= &value - &half {
                let formula = low.at_most(term).and(term.below(high));
                return Ok((Self { truth: true, formula, enclosure }, decimal(&value)));
            }
            reason = GaveUp::Stuck(format!("it lies too close to {low} to be rounded"));
        }
        prover.check_time().and(Err(reason))
    }

    /// Lemmas from which the formula is defined and has its truth, with their working.
    /// `known` shows that the limits in it are defined.
    pub fn establish(&self, prover: &mut Prover, known: &[Lemma]) -> Search<(Vec<Lemma>, Derivation)> {
        let (mut compared, mut sides) = (Vec::new(), Vec::new());
        for literal in self.formula.all_literals() {
            let terms = match literal {
                Formula::Compare(left, _, right) => vec![left - right, left.clone(), right.clone()],
                Formula::Is(x, Property::Integer) => vec![x.clone(), x.clone()],
                _ => continue,
            };
            let polys: Vec<_> = terms.iter().map(|term| prover.poly(term)).try_collect()?;
            let is_known = |poly: &Poly| poly.variables().iter().all(|var| self.enclosure.entries.contains_key(var));
            compared.extend(is_known(&polys[0]).then(|| terms[0].clone()));
            if polys.iter().all(is_known)
                && polys.iter().any(|poly| poly.as_constant().is_none_or(|x| !x.surds().is_empty()))
            {
                sides.extend_from_slice(&terms[1..]);
            }
        }
        let sides = sides.into_iter().unique().collect_vec();
        let (mut lemmas, mut working) =
            self.enclosure.establish(prover, &self.formula, &[&compared[..], &sides].concat(), known)?;
        working.extend(prover.working(|prover| {
            sides.iter().filter_map(|side| self.enclosure.tell(prover, side, &lemmas).transpose()).collect()
        }));
        for literal in self.formula.all_literals().into_iter().filter(|x| !matches!(x, Formula::Compare(..))) {
            if let Some(truth) = prover.truth(literal) {
                let fact = if truth { literal.clone() } else { !literal.clone() };
                lemmas.push(prover.axiom(Axiom::Evaluate(fact))?);
            }
        }
        let settled = if self.truth { self.formula.clone() } else { !self.formula.clone() };
        lemmas.push(prover.by_logic(&settled, &lemmas)?);
        Ok((lemmas, working))
    }

    /// How the sides of the comparisons in `claim` stand, if the lemmas of `establish` tell.
    pub fn conclusion(&mut self, prover: &mut Prover, claim: &Formula, lemmas: &[Lemma]) -> Derivation {
        prover.working(|prover| {
            let mut lines = Vec::new();
            for (left, _, right) in comparisons(claim) {
                let orders = [Relation::Lt, Relation::Gt, Relation::Eq, Relation::Le, Relation::Ge];
                let mut orders = orders.into_iter().map(|relation| left.compare(relation, &right));
                if let Some(order) = orders.find(|order| self.enclosure.truth(prover, order) == Some(true)) {
                    lines.extend(prover.line(&Formula::Truth(true), &order, lemmas).ok());
                }
            }
            Ok(Vec::from_iter(
                (!lines.is_empty()).then(|| Block::Paragraph(prose!["So ", Prose::list(lines, "and"), "."])),
            ))
        })
    }

    /// The answer to a `compute`, whose term has this value by the formula.
    pub fn answer(&self, prover: &mut Prover, value: Term, known: &[Lemma]) -> Search<Solution> {
        let answer = Answer::Equals(value);
        let goal = prover.context.theory.goal(prover.context.statement, &answer)?;
        let (mut lemmas, mut derivation) = self.establish(prover, known)?;
        derivation.extend(prover.working(|prover| Ok(vec![sentence(prover, "So ", &self.formula, &lemmas)?])));
        lemmas.push(prover.by_logic(&goal.claim, &lemmas[lemmas.len() - 1..])?);
        Ok(Solution { answer, proof: prover.finish(&goal, &lemmas)?, derivation })
    }
}

/// Whether a formula may have a number that only an enclosure can compare.
fn may_be_transcendental(prover: &Prover, formula: &Formula) -> bool {
    formula.contains(|term| match term {
        Term::Call(Builtin::Log, _) => true,
        Term::Pow(_, exponent) => exponent.as_rational().is_none() || prover.value(term).is_none(),
        Term::Apply(_) => prover.value(term).is_none(),
        _ => term.is_transcendental(),
    })
}

fn decide(prover: &mut Prover, formula: &Formula) -> Search<Decided> {
    if !formula.free_variables().is_empty() || !may_be_transcendental(prover, formula) {
        return Err(outside_the_class());
    }
    let decided = Decided::new(prover, formula, &[], 0)?;
    if decided.enclosure.is_transcendental(prover) { Ok(decided) } else { Err(outside_the_class()) }
}

/// A claim with no variable.
pub(crate) fn prove(context: Context, goal: &Goal) -> Search<Solution> {
    let mut prover = Prover::new(context);
    let mut decided = decide(&mut prover, &goal.claim)?;
    if !decided.truth {
        return if goal.range.variables.is_empty() {
            refute_at(context, goal, &Point::new())
        } else {
            Err(outside_the_class())
        };
    }
    let (lemmas, mut derivation) = decided.establish(&mut prover, &[])?;
    derivation.extend(decided.conclusion(&mut prover, &goal.claim, &lemmas));
    Ok(Solution { answer: Answer::Holds, proof: prover.finish(goal, &lemmas)?, derivation })
}

/// That a claim fails at a point where exact arithmetic cannot tell.
pub(crate) fn refute_at(context: Context, goal: &Goal, point: &Point) -> Search<Solution> {
    let at: Substitution = point.iter().map(|(name, value)| (name.clone(), value.into())).collect();
    let (mut prover, negation, claim) =
        (Prover::new(context), context.theory.negation(goal, &at)?, goal.claim.substitute(&at));
    let mut decided = Some(decide(&mut prover, &negation.claim)?).filter(|x| x.truth).ok_or_else(outside_the_class)?;
    let (lemmas, mut derivation) = decided.establish(&mut prover, &[])?;
    let conclusion = decided.conclusion(&mut prover, &claim, &lemmas);
    if conclusion.is_empty() {
        let duties = context.theory.domain(&claim)?.conjuncts();
        let unmet = duties.into_iter().find(|duty| decided.enclosure.truth(&mut prover, duty) == Some(false));
        derivation.push(Block::Paragraph(match unmet {
            Some(duty) => prose!["So it is undefined: it needs ", duty, "."],
            None => prose!["So it is false that ", &claim, "."],
        }));
    }
    derivation.extend(conclusion);
    if !at.is_empty() {
        let values = goal.range.variables.iter().map(|x| Term::from(&x.name).equals(&at[&x.name]));
        derivation.insert(0, Block::Paragraph(prose!["Take ", Prose::list(values, "and"), "."]));
    }
    let answer = Answer::Fails { at, suggestions: Vec::new() };
    Ok(Solution { answer, proof: prover.finish(&negation, &lemmas)?, derivation })
}

/// A term to so many digits, or one whose bounds meet, as those of floor(100 pi) do.
pub(crate) fn compute(context: Context, term: &Term) -> Search<Solution> {
    let mut prover = Prover::new(context);
    if let Some(rounded) = Rounded::of(term) {
        let defined = Goal { claim: term.equals(term), range: Range::default() };
        return match Decided::rounded(&mut prover, &rounded, &[]) {
            Ok((decided, value)) => decided.answer(&mut prover, value, &[]),
            Err(reason) => refute_at(context, &defined, &Point::new()).or(Err(reason)),
        };
    }
    let poly = prover.poly(term)?;
    if !term.contains(|x| matches!(x, Term::Call(Builtin::Floor | Builtin::Ceil, _))) {
        return Err(outside_the_class());
    }
    let exact = |places| Interval::around(&mut prover, &poly, places)?.exact().map(Term::from);
    let value = PLACES.into_iter().find_map(exact).ok_or_else(outside_the_class)?;
    decide(&mut prover, &term.equals(&value))?.answer(&mut prover, value, &[])
}

/// A claim with variables that follows by algebra from bounds for its constants.
pub(crate) fn with_constants(context: Context, goal: &Goal) -> Search<Solution> {
    let (mut prover, given, mut constants) = (Prover::new(context), goal.range.formula(), Vec::new());
    given.and(goal.claim.clone()).walk(&mut |term| {
        let is_function = term.is_transcendental() || matches!(term, Term::Call(Builtin::Log, _));
        constants.extend((is_function && term.free_variables().is_empty()).then(|| term.clone()));
    });
    if constants.is_empty() || goal.range.variables.is_empty() {
        return Err(outside_the_class());
    }
    for places in PLACES_OF_CONSTANTS {
        let mut enclosure = Enclosure::given(&mut prover, &[], places).ok_or_else(outside_the_class)?;
        constants.iter().for_each(|constant| drop(enclosure.learn_term(&mut prover, constant)));
        let (lemmas, mut derivation) = enclosure.establish(&mut prover, &goal.claim, &[], &[])?;
        let effort = Effort::TRANSPARENT.within(40, 2_000_000);
        if prover.with(effort, |prover| prover.prove(&given.implies(goal.claim.clone()), &lemmas)).is_ok() {
            let argument = prover.argue(&given, &goal.claim, &lemmas)?;
            derivation.extend(argument.working);
            let proof = prover.finish(goal, &[&lemmas[..], &[argument.lemma]].concat())?;
            return Ok(Solution { answer: Answer::Holds, proof, derivation });
        }
    }
    Err(outside_the_class())
}
