//! Each derivative is worked out by the rules of differentiation, and written as a person would leave it.

use itertools::Itertools;

use super::{holds, hypotheses, neat, stuck};
use crate::kernel::{Goal, Limit};
use crate::logic::{Analytic, Builtin, Fold, Formula, Operator, Relation, Series, Term};
use crate::solver::tidy::plain;
use crate::solver::working::{Block, Derivation, Prose, prose};
use crate::solver::{Context, GaveUp, Lemma, Phase, Prover, Search, Solution};

fn is_derivative(term: &Term) -> bool {
    matches!(term, Term::Analytic(analytic) if matches!(analytic.operator, Operator::Derivative(_)))
}

/// Whether a derivative stands in the term, or in a `let` that is one formula.
pub(super) fn has_derivative(context: Context, term: &Term) -> bool {
    term.contains(|part| match part {
        Term::Apply(call) => context.theory.plain_body(call).is_some_and(|body| has_derivative(context, &body)),
        _ => is_derivative(part),
    })
}

/// The derivatives met so far under some hypotheses.
pub(super) struct Derivatives<'p, 't> {
    prover: &'p mut Prover<'t>,
    given: &'p Formula,
    known: Vec<(Term, Term)>,
    pub lemmas: Vec<Lemma>,
    pub working: Derivation,
}

impl<'p, 't> Derivatives<'p, 't> {
    pub fn new(prover: &'p mut Prover<'t>, given: &'p Formula) -> Self {
        Self { prover, given, known: Vec::new(), lemmas: Vec::new(), working: Vec::new() }
    }

    /// The term with no derivative in it. The lemmas show that it is equal.
    pub fn replaced(&mut self, term: &Term) -> Search<Term> {
        let context = self.prover.context;
        match term {
            _ if !has_derivative(context, term) => Ok(term.clone()),
            _ if let Some((_, value)) = self.known.iter().find(|(own, _)| own == term) => Ok(value.clone()),
            Term::Apply(call) if let Some(body) = context.theory.plain_body(call) => self.replaced(&body),
            Term::Analytic(analytic) if let Operator::Derivative(at) = &analytic.operator => self.one(analytic, at),
            Term::Series(_) | Term::If(_) => self.as_it_stands(term),
            _ => {
                let mut failure = None;
                let mut replaced =
                    |x: &Term| self.replaced(x).map_err(|fault| failure = Some(fault)).unwrap_or(x.clone());
                let result = term.map_children(&mut replaced);
                failure.map_or(Ok(result), Err)
            }
        }
    }

    /// Beneath an index or a condition, the rules are applied and nothing is tidied.
    fn as_it_stands(&self, term: &Term) -> Search<Term> {
        let theory = self.prover.context.theory;
        let (mut term, mut found) = (self.prover.inline(term), Vec::new());
        term.walk(&mut |part| found.extend(is_derivative(part).then(|| part.clone())));
        for part in found {
            if let Term::Analytic(analytic) = &part
                && let Operator::Derivative(at) = &analytic.operator
            {
                term = term.swap(&part, &theory.rate(analytic, at)?.term);
            }
        }
        if term.contains(is_derivative) { Err(stuck()) } else { Ok(term) }
    }

    fn one(&mut self, analytic: &Analytic, at: &Term) -> Search<Term> {
        let (term, given) = (Term::from(analytic.clone()), self.given);
        let rate = self.prover.context.theory.rate(analytic, at).map_err(|limit| match limit {
            Limit::Derivative => GaveUp::Invalid(format!("no rule of differentiation applies to {}", analytic.body)),
            _ => limit.into(),
        })?;
        let body = self.prover.inline(&analytic.body);
        let lowered = self.without_cases(&rate.term, &body.replace(&analytic.index, at));
        let lowered = plain(&self.prover.collect_brackets(&lowered));
        let simple = self.prover.simplified(given, &lowered)?.0;
        let mut found = None;
        for value in [neat(self.prover, &simple).unwrap_or(simple), lowered, rate.term.clone()].into_iter().dedup() {
            let equal = rate.term.equals(&value);
            let lemma = match self.prover.briefly(&given.implies(equal.clone()), &[])? {
                None if value.contains(|part| matches!(part, Term::Series(_))) => {
                    self.prover.solve(given, &equal, Phase::Routine).ok().map(|(lemma, _)| lemma)
                }
                lemma => lemma,
            };
            if let Some(lemma) = lemma {
                found = Some((value, lemma));
                break;
            }
        }
        let (value, lemma) = found.ok_or_else(stuck)?;
        self.working.push(Block::Paragraph(prose!["By ", rules(&body, analytic), ","]));
        self.working.push(self.prover.display(given, &term.equals(&value), std::slice::from_ref(&lemma)));
        self.lemmas.push(lemma);
        self.known.push((term, value.clone()));
        Ok(value)
    }

    /// The power rule sets the exponent 0 apart, which a reader does not. The caller proves that this changes nothing.
    fn without_cases(&mut self, term: &Term, body: &Term) -> Term {
        if let Term::Series(series) = term
            && series.fold == Fold::Sum
            && series.body.contains(|part| matches!(part, Term::If(_)))
        {
            // A constant first term has no derivative to add.
            let is_constant = self.prover.poly(&series.at(&series.low)).is_ok_and(|first| first.is_zero());
            let low = if is_constant { self.prover.collect_brackets(&(&series.low + 1)) } else { series.low.clone() };
            return Series { body: self.without_cases(&series.body, body), low, ..(**series).clone() }.into();
        }
        let Term::If(choice) = term else { return term.map_children(&mut |child| self.without_cases(child, body)) };
        let Formula::Compare(exponent, Relation::Eq, _) = &choice.condition else { return term.clone() };
        if self.prover.holds(self.given, &choice.condition) {
            return choice.then.clone();
        }
        let mut base = None;
        body.walk(&mut |part| match part {
            Term::Pow(x, y) if **y == *exponent && !x.free_variables().is_disjoint(&y.free_variables()) => {
                base = Some(x)
            }
            _ => {}
        });
        match base {
            // x^x stays whole, so that it can be taken out.
            Some(x) if choice.otherwise == exponent * x.pow(exponent - 1) => exponent * x.pow(exponent) / &**x,
            _ if choice.then.is_zero() || self.prover.holds(self.given, &!choice.condition.clone()) => {
                self.without_cases(&choice.otherwise, body)
            }
            _ => term.clone(),
        }
    }
}

/// The names of the rules that the body needs.
fn rules(body: &Term, analytic: &Analytic) -> Prose {
    let (varies, mut names) = (|term: &Term| term.mentions(&analytic.index), Vec::new());
    let is_compound = |term: &Term| varies(term) && !matches!(term, Term::Variable(_));
    body.walk(&mut |part| match part {
        _ if !varies(part) => {}
        Term::Mul(factors) if factors.iter().filter(|factor| varies(factor)).count() > 1 => {
            names.push("the product rule")
        }
        Term::Div(_, below) if varies(below) => names.push("the quotient rule"),
        Term::Series(series) if series.fold == Fold::Product => names.push("the product rule"),
        Term::Series(_) => names.push("differentiating term by term"),
        Term::Pow(base, exponent) => {
            names.extend(varies(base).then_some("the power rule"));
            names.extend(varies(exponent).then_some("the rule for an exponential"));
            names.extend((is_compound(base) || is_compound(exponent)).then_some("the chain rule"));
        }
        Term::Call(Builtin::Bounded | Builtin::Unchecked, _) => {}
        Term::Call(function, arguments) => {
            names.push(match function {
                Builtin::Exp => "the rule for an exponential",
                Builtin::Ln | Builtin::Log => "the rule for a logarithm",
                Builtin::Faulhaber => "the rule for a power sum",
                _ => "the power rule",
            });
            names.extend(arguments.iter().any(is_compound).then_some("the chain rule"));
        }
        _ => {}
    });
    if names.is_empty() { prose!["linearity"] } else { Prose::list(names.into_iter().unique(), "and") }
}

pub(crate) fn prove(context: Context, goal: &Goal) -> Search<Solution> {
    let mut terms = Vec::new();
    goal.claim.for_terms(&mut |term| terms.push(term.clone()));
    if !terms.iter().any(|term| has_derivative(context, term)) {
        return Err(stuck());
    }
    let (mut prover, given) = (Prover::new(context), hypotheses(context, goal)?);
    let mut derivatives = Derivatives::new(&mut prover, &given);
    let values: Vec<_> = terms.iter().map(|term| derivatives.replaced(term)).try_collect()?;
    let Derivatives { mut lemmas, working: mut derivation, .. } = derivatives;
    let value = |term: &Term| terms.iter().position(|own| own == term).map_or(term, |place| &values[place]).clone();
    let claim = goal.claim.map_terms(&mut |term| value(term));
    if !matches!(&claim, Formula::Compare(left, Relation::Eq, right) if left == right) {
        let (lemma, working) = prover.subgoal(&goal.with_claim(claim.clone()))?;
        lemmas.push(lemma);
        derivation.push(Block::Paragraph(prose!["It remains to show that ", claim, "."]));
        derivation.extend(working);
    }
    let lemma = prover.by_logic(&given.implies(goal.claim.clone()), &lemmas)?;
    holds(prover, goal, lemma, derivation)
}
