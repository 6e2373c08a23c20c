//! Whether the author's links reach what a block must show, or the checker had to do the work.
//!
//! The checker can settle many claims with no help. So the links count only if the claim is a short step from them, and
//! if that step needs them or they speak of its terms. No verdict depends on any of this.

use itertools::Itertools;

use super::routine::{BRIEF, Support};
use super::scope::Branch;
use super::{Checker, Scope, Supplied};
use crate::algebra::Ordered;
use crate::logic::{Builtin, Formula, Property, Relation, Term};
use crate::solver::{Effort, Multiple, Prover};

/// What a reader sees at once.
const SHORT: Effort = Effort::TRANSPARENT.within(3, 300_000);
/// The same for a comparison, where an `abs` or a `max` takes cases but no remainders are tried.
const PLAIN: Effort = Effort::TRANSPARENT.within(12, 300_000);
/// Cases may go by the remainders of a fair modulus.
const COVER: Effort = Effort::TRANSPARENT.within(200, 3_000_000);

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Part {
    Direct,
    Base,
    Step,
}

/// A formula that the author has asserted.
#[derive(Clone, PartialEq)]
pub(super) struct Said {
    formula: Formula,
    kind: Kind,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Link(Option<Support>),
    /// A link that names an earlier statement.
    Cited,
    /// The ends of a chain of so many links, which come just before it.
    Upshot(usize),
    /// It has a block of its own, which has been audited.
    Argued,
}

impl Said {
    pub fn link(formula: Formula, support: Option<Support>, is_cited: bool) -> Self {
        Self { formula, kind: if is_cited { Kind::Cited } else { Kind::Link(support) } }
    }

    pub fn upshot(formula: Formula, links: usize) -> Self {
        Self { formula, kind: Kind::Upshot(links) }
    }

    pub fn argued(formula: Formula) -> Self {
        Self { formula, kind: Kind::Argued }
    }
}

impl Checker<'_> {
    /// Notes what the checker supplied to get `target` from a block. `later` is what the blocks around say after it.
    pub(super) fn audit(&mut self, branch: &Branch, later: &[Said], target: &Formula) {
        if !self.objections.is_empty() {
            return;
        }
        let (scope, mut rest) = (&branch.scope, branch.scope.clone());
        rest.said.extend_from_slice(later);
        for case in &branch.cases {
            let shared = scope.said.iter().zip(&case.scope.said).take_while(|(a, b)| a == b).count();
            self.audit(case, &rest.said[shared..], target);
            rest.suppose(!case.condition.clone());
        }
        if self.is_reached(&rest, target)
            || sees(&mut self.prover, COVER, &rest.known(), &Formula::Truth(false))
                && !(scope.is_absurd && branch.cases.is_empty())
        {
            return;
        }
        let is_case = branch.condition != Formula::Truth(true);
        let small =
            self.hypothesis.as_ref().filter(|x| x.is_strong && self.part == Part::Step).map(|x| x.bound.at_most(10));
        let is_first = small.is_some_and(|small| sees(&mut self.prover, SHORT, &rest.given, &small));
        self.supplied.push(match () {
            () if self.part == Part::Base || is_first => Supplied::Base,
            () if !branch.cases.is_empty() || is_case && rest.said.is_empty() => Supplied::Case,
            () => Supplied::Step,
        });
    }

    /// Whether an equation follows only as anything does from hypotheses that conflict, which would hide a slip.
    pub(super) fn is_vacuous(&mut self, scope: &Scope, link: &Formula) -> bool {
        let is_equation = |x: &Formula| matches!(x, Formula::Compare(_, Relation::Eq, _));
        if !scope.is_absurd || !is_equation(link) || link.free_variables().is_empty() {
            return false;
        }
        let parts = scope.known().conjuncts();
        let mut follows = |test: &dyn Fn(&Formula) -> bool, claim: &Formula| {
            sees(&mut self.prover, BRIEF, &Formula::all(parts.iter().filter(|part| test(part)).cloned()), claim)
        };
        let absurd = Formula::Truth(false);
        !follows(&is_equation, link)
            && follows(&|_| true, &absurd)
            && !parts.iter().any(|left| follows(&|x| x != left, link) && !follows(&|x| x != left, &absurd))
    }

    fn is_reached(&mut self, scope: &Scope, target: &Formula) -> bool {
        let is_argued = scope.said.iter().any(|said| said.kind == Kind::Argued && said.formula == *target);
        if is_argued || !scope.witnesses.is_empty() {
            return true;
        }
        let hypotheses = self.hypothesis.iter().flat_map(|x| x.used.iter().map(|at| x.claim.substitute(at)));
        let given = scope.given.and(Formula::all(hypotheses));
        let mut reader = Reader { prover: &mut self.prover, scope, given, part: self.part };
        !scope.said.is_empty() && target.conjuncts().iter().all(|part| reader.reaches(part))
            || *target == Formula::Truth(false) && reader.sees(&[], target)
    }
}

fn sees(prover: &mut Prover, effort: Effort, given: &Formula, claim: &Formula) -> bool {
    prover.aside(|prover| prover.with(effort, |prover| prover.prove(&given.implies(claim.clone()), &[]))).is_ok()
}

/// One who follows short steps and no others.
struct Reader<'a, 't> {
    prover: &'a mut Prover<'t>,
    scope: &'a Scope,
    /// With the instances of the induction hypothesis.
    given: Formula,
    part: Part,
}

impl Reader<'_, '_> {
    fn sees(&mut self, said: &[&Said], claim: &Formula) -> bool {
        let known = self.given.and(Formula::all(said.iter().map(|said| said.formula.clone())));
        let is_plain = matches!(claim, Formula::Compare(..)) && Multiple::of(claim).is_none();
        sees(self.prover, if is_plain { PLAIN } else { SHORT }, &known, claim)
    }

    fn reaches(&mut self, target: &Formula) -> bool {
        if self.is_calculated(target) {
            return true;
        }
        // To assert the target is no way to reach it, though it may well be the last line.
        let (mut real, mut restated, mut since) = (Vec::<&Said>::new(), None, usize::MAX);
        let scope = self.scope;
        for said in &scope.said {
            let is_same = self.prover.normaliser.prop(&said.formula).ok() == self.prover.normaliser.prop(target).ok();
            let is_idle = matches!(&said.formula, Formula::Compare(a, _, b) if self.shape(a) == self.shape(b));
            since = since.saturating_add(1);
            match said.kind {
                Kind::Cited | Kind::Argued if is_same => return true,
                Kind::Link(support)
                    if is_same && (self.is_alike(&said.formula, target) || !self.sees(&real, &said.formula)) =>
                {
                    (restated, since) = (support, 0);
                }
                Kind::Upshot(links) if since <= links => {}
                _ if is_idle => {}
                _ => real.push(said),
            }
        }
        let results =
            real.iter().copied().filter(|said| scope.facts.iter().any(|x| x.is_result && x.formula == said.formula));
        if real.is_empty() {
            return restated.is_some() && self.is_at_sight(target);
        } else if self.is_exhibited(&real, target) || self.is_turned_round(&real, target) {
            return true;
        } else if !self.sees(&results.collect_vec(), target) && !self.sees(&real, target) {
            return restated.is_some_and(|support| support != Support::Given || self.is_touched(&real, target));
        }
        let is_chased = self.part == Part::Step && matches!(target, Formula::Compare(..));
        *target == Formula::Truth(false) || self.is_touched(&real, target) || !is_chased && !self.sees(&[], target)
    }

    /// Whether an equation writes the term of a divisibility, a parity or a square in a form that shows it.
    fn is_exhibited(&mut self, real: &[&Said], target: &Formula) -> bool {
        let known = self.given.and(Formula::all(real.iter().map(|said| said.formula.clone())));
        let (multiples, Some(subject)) = (Multiple::among(&known), sides(target).into_iter().next()) else {
            return false;
        };
        let subject = without_remainder(&subject);
        let equations = real.iter().filter(|said| matches!(said.formula, Formula::Compare(_, Relation::Eq, _)));
        equations.flat_map(|said| sides(&said.formula)).unique().filter(|form| form != subject).any(|form| {
            let is_plain = match target.map_terms(&mut |term| term.swap(subject, &form)) {
                Formula::Is(Term::Pow(_, exponent), Property::Square) => *exponent == 2.into(),
                claim => Multiple::proper(&claim).is_some_and(|x| self.divides(&x.divisor, &x.dividend, &multiples)),
            };
            is_plain && sees(self.prover, PLAIN, &known, &form.equals(subject))
        })
    }

    /// By the coefficients, and by the parts that are known to be multiples.
    fn divides(&mut self, divisor: &Term, term: &Term, known: &[Multiple]) -> bool {
        let is_whole = |prover: &mut Prover, a: &Term, b: &Term| {
            prover.tidy(&(a / b)).is_ok_and(|quotient| !quotient.contains(|part| matches!(part, Term::Div(..))))
        };
        let mut is_given = |x: &Multiple| {
            is_whole(self.prover, &x.divisor, divisor)
                && !x.dividend.is_zero()
                && is_whole(self.prover, term, &x.dividend)
                || is_whole(self.prover, term, &(&x.dividend * divisor / &x.divisor))
                    && is_whole(self.prover, divisor, &x.divisor)
        };
        if known.iter().any(&mut is_given) || is_whole(self.prover, term, divisor) {
            return true;
        }
        let Term::Add(parts) = term else { return false };
        let rest = parts.iter().filter(|part| !self.divides(divisor, part, known)).cloned().collect_vec();
        rest.is_empty() || is_whole(self.prover, &Term::add_all(rest), divisor)
    }

    /// Whether it only remains to see that what is not odd is even, or that a line conflicts with a hypothesis.
    fn is_turned_round(&mut self, real: &[&Said], target: &Formula) -> bool {
        let mut ends = real.to_vec();
        let mut aims = self.scope.given.conjuncts();
        if *target != Formula::Truth(false) {
            ends.retain(|said| said.kind == Kind::Argued);
            aims = vec![target.clone()];
        }
        for aim in aims.iter().filter(|_| *target == Formula::Truth(false)) {
            let opposite = match aim {
                Formula::Is(x, Property::Odd) => Formula::Is(x.clone(), Property::Even),
                Formula::Is(x, Property::Even) => Formula::Is(x.clone(), Property::Odd),
                _ => continue,
            };
            if real.iter().any(|said| said.formula == opposite) || self.is_exhibited(real, &opposite) {
                return true;
            }
        }
        aims.retain(|aim| Multiple::proper(aim).is_some() || matches!(aim, Formula::Not(_)));
        let known = self.given.and(Formula::all(ends.iter().map(|said| said.formula.clone())));
        aims.iter().any(|aim| self.is_touched(&ends, aim)) && sees(self.prover, COVER, &known, target)
    }

    /// Whether a case leaves nothing to say but the target itself.
    fn is_at_sight(&mut self, target: &Formula) -> bool {
        let is_absolute = sees(
            self.prover,
            SHORT,
            &self.scope.range.variables.iter().fold(Formula::Truth(true), |all, x| all.and(x.formula())),
            target,
        );
        self.scope.is_narrowed && !is_absolute && self.sees(&[], target)
    }

    /// In a base, or a case with one value, it is enough to work out a side.
    fn is_calculated(&mut self, target: &Formula) -> bool {
        let mut values = crate::logic::Substitution::new();
        for condition in self.scope.given.conjuncts() {
            if let Formula::Compare(Term::Variable(name), Relation::Eq, value) = condition
                && value.free_variables().is_empty()
            {
                values.insert(name, value);
            }
        }
        if self.part != Part::Base && (values.is_empty() || !target.substitute(&values).free_variables().is_empty()) {
            return false;
        }
        let mut value = |term: &Term| {
            let term = term.substitute(&values);
            let term = self.prover.value(&term).unwrap_or(term);
            self.prover.poly(&term).ok()
        };
        let wanted = sides(target).iter().map(&mut value).collect_vec();
        self.scope.said.iter().flat_map(|said| sides(&said.formula)).any(|side| wanted.contains(&value(&side)))
    }

    /// Whether the links speak of the target's terms: of both sides of a comparison, or of their difference.
    fn is_touched(&mut self, real: &[&Said], target: &Formula) -> bool {
        let mut subjects = sides(target);
        if subjects.iter().any(|side| !side.free_variables().is_empty()) {
            subjects.retain(|side| !side.free_variables().is_empty());
        }
        let Formula::Compare(left, relation, right) = target else {
            return subjects.iter().any(|subject| self.touches(real, subject, false));
        };
        let whole = left - right;
        // Outside the step of an induction, a bound need only come within a linear term of the other side.
        if *relation != Relation::Eq && (self.part != Part::Step || self.scope.is_narrowed) {
            for said in real {
                let Formula::Compare(a, _, b) = &said.formula else { continue };
                for ((own, end), (side, aim)) in
                    [(a, b), (b, a)].into_iter().cartesian_product([(left, right), (right, left)])
                {
                    let is_near = self.prover.poly(&(end - aim)).is_ok_and(|gap| gap.degree() <= 1);
                    if is_near && subjects.contains(side) && self.shape(own) == self.shape(side) {
                        return true;
                    }
                }
            }
        }
        subjects.iter().all(|subject| self.touches(real, subject, true))
            || real.iter().any(|said| {
                let Formula::Compare(a, own, b) = &said.formula else { return false };
                let is_bound = *relation != Relation::Eq
                    && *own != Relation::Eq
                    && said.kind != Kind::Link(Some(Support::Hypotheses));
                let gaps = [a.clone(), b.clone()].into_iter().chain(is_bound.then(|| a - b));
                gaps.filter(|gap| !gap.free_variables().is_empty()).any(|gap| self.is_multiple(&gap, &whole))
            })
    }

    /// Where the form counts, a side that the hypothesis has just given is not yet the subject, though equal to it.
    fn touches(&mut self, real: &[&Said], subject: &Term, form_counts: bool) -> bool {
        let subject = without_remainder(subject);
        let (shape, is_opaque) =
            (self.shape(subject), subject.contains(|x| matches!(x, Term::Series(_) | Term::Apply(_))));
        let mut others = Vec::new();
        for said in real {
            let is_algebra = matches!(said.kind, Kind::Link(Some(Support::Given)) | Kind::Argued);
            for side in sides(&said.formula) {
                if self.shape(&side) == shape {
                    return true;
                }
                others.extend((is_algebra || is_opaque || !form_counts || self.part != Part::Step).then_some(side));
            }
        }
        others.iter().unique().any(|side| sees(self.prover, SHORT, &self.scope.given, &side.equals(subject)))
    }

    fn is_multiple(&mut self, a: &Term, b: &Term) -> bool {
        let (Ok(a), Ok(b)) = (self.prover.poly(a), self.prover.poly(b)) else { return false };
        a.is_zero() == b.is_zero()
            && (a.is_zero() || a.scale(&b.leading_coefficient()) == b.scale(&a.leading_coefficient()))
    }

    /// Whether two formulas differ only in the order of their terms, and in the sides on which they stand.
    fn is_alike(&mut self, a: &Formula, b: &Formula) -> bool {
        let mut members = |formula: &Formula| {
            let mut all = Vec::new();
            for side in sides(formula) {
                let side = self.prover.collect_brackets(&side);
                let summands = if let Term::Add(summands) = &side { summands.to_vec() } else { vec![side] };
                all.extend(
                    summands
                        .iter()
                        .filter(|x| !x.is_zero())
                        .map(|x| shape(if let Term::Neg(size) = x { size } else { x })),
                );
            }
            all.into_iter().ordered_by(String::clone).collect_vec()
        };
        members(a) == members(b)
    }

    fn shape(&mut self, term: &Term) -> String {
        shape(&self.prover.collect_brackets(term))
    }
}

fn without_remainder(term: &Term) -> &Term {
    if let Term::Call(Builtin::Mod, parts) = term { &parts[0] } else { term }
}

/// A text that is the same for terms that differ only in the order of their terms and factors.
fn shape(term: &Term) -> String {
    fn sorted(term: &Term) -> Term {
        match term.map_children(&mut sorted) {
            Term::Add(parts) => Term::Add(parts.iter().cloned().ordered_by(Term::to_string).collect()),
            Term::Mul(parts) => Term::Mul(parts.iter().cloned().ordered_by(Term::to_string).collect()),
            other => other,
        }
    }
    sorted(term).to_string()
}

/// The terms that a formula is about, which leaves out a divisor or a modulus.
fn sides(formula: &Formula) -> Vec<Term> {
    let mut all = Vec::new();
    for literal in formula.all_literals() {
        match literal {
            Formula::Divides(_, multiple) => all.push(multiple.clone()),
            Formula::Congruent { left, right, .. } => all.extend([left.clone(), right.clone()]),
            _ => literal.for_terms(&mut |term| all.push(term.clone())),
        }
    }
    all
}
