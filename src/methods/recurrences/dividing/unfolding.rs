//! One use of the recurrence at bq + r, where its floors, remainders and tests of parity come out.

use itertools::Itertools;

use super::{Dividing, number};
use crate::kernel::Axiom;
use crate::logic::{Builtin, Formula, Name, Relation, Term, fresh_name};
use crate::methods::recurrences::definition::Call;
use crate::solver::working::{Block, Derivation, Link, prose};
use crate::solver::{Effort, GaveUp, Lemma, Prover, Search};

/// That `scope` implies `left = right`.
#[derive(Clone)]
pub(super) struct Equation {
    pub scope: Formula,
    pub left: Term,
    pub right: Term,
    pub lemma: Lemma,
}

impl Equation {
    pub fn new(prover: &mut Prover, scope: &Formula, left: Term, right: Term, lemmas: &[Lemma]) -> Search<Self> {
        let lemma = prover.prove(&scope.implies(left.equals(&right)), lemmas)?;
        Ok(Self { scope: scope.clone(), left, right, lemma })
    }

    /// The clause for a term whose index is linear in `q`, wherever `scope` holds.
    pub fn unfold(prover: &mut Prover, scope: &Formula, term: &Term, q: &Name) -> Search<Self> {
        let stuck = || GaveUp::Stuck(format!("no one clause gives {term}"));
        let Term::Apply(call) = term else { return Err(stuck()) };
        let body = prover.clause_within(scope, call).ok_or_else(stuck)?;
        let (body, law) = (prover.inline(&body), prover.axiom(Axiom::Unfold(term.clone()))?);
        let mut equation = Self::new(prover, scope, term.clone(), body, &[law])?;
        equation.rewrite(prover, |prover, part| match part {
            Term::Call(Builtin::Floor | Builtin::Ceil | Builtin::Mod, _) if !has_logarithm(part) => {
                Vec::from_iter(line_through(prover, part, q))
            }
            Term::Pow(base, _) if base.as_rational() == Some((-1).into()) => {
                Vec::from_iter(line_through(prover, part, q))
            }
            Term::If(choice) => Vec::from_iter(
                prover
                    .truth(&choice.condition.replace(q, 1000))
                    .map(|holds| if holds { choice.then.clone() } else { choice.otherwise.clone() }),
            ),
            _ => Vec::new(),
        })?;
        equation.right = prover.collect_brackets(&equation.right);
        Ok(equation)
    }

    /// Replaces each logarithm, rounded or not, that the scope pins to an exponent.
    pub fn take_logarithms(&mut self, prover: &mut Prover) -> Search<()> {
        let mut exponents = Vec::new();
        self.scope.and(self.left.equals(&self.right)).walk(&mut |term| {
            if let Term::Pow(_, exponent) = term {
                exponents.extend(exponent.free_variables());
            }
        });
        let near =
            exponents.iter().unique().flat_map(|k| [Term::from(k) + 1, k.into(), Term::from(k) - 1, Term::from(k) + 2]);
        let near = near.collect_vec();
        self.rewrite(prover, |_, part| if logarithm(part).is_some() { near.clone() } else { Vec::new() })
    }

    /// Replaces each part of the right side, from the inside out, by the first of its `guesses` that is proved equal.
    fn rewrite(&mut self, prover: &mut Prover, guesses: impl Fn(&mut Prover, &Term) -> Vec<Term>) -> Search<()> {
        let mut seen = Vec::new();
        loop {
            let mut last = None;
            self.right.walk(&mut |part| last = if seen.contains(part) { last.take() } else { Some(part.clone()) });
            let Some(part) = last else { return Ok(()) };
            for value in guesses(prover, &part) {
                let order = orders(prover, &part, &[&value - 1, value.clone(), &value + 1])?;
                if let Some(equal) = prover.briefly(&self.scope.implies(part.equals(&value)), &order)? {
                    let (left, right) = (self.left.clone(), self.right.clone());
                    self.replace(prover, |new| [left.clone(), right.swap(&part, new)], [&part, &value], equal)?;
                    break;
                }
            }
            seen.push(part);
        }
    }

    /// Writes the index on the left, which is `old`, as the equal `new`.
    pub fn move_to(&mut self, prover: &mut Prover, own: &Dividing, old: &Term, new: &Term) -> Search<()> {
        let equal = prover.prove(&self.scope.implies(old.equals(new)), &[])?;
        let right = self.right.clone();
        self.replace(prover, |index| [own.at(index), right.swap(old, index)], [old, new], equal)
    }

    /// Passes from the `sides` at one term, as they stand, to those at an equal one.
    fn replace(
        &mut self,
        prover: &mut Prover,
        sides: impl Fn(&Term) -> [Term; 2],
        [old, new]: [&Term; 2],
        equal: Lemma,
    ) -> Search<()> {
        let variable = fresh_name("t", &self.left.equals(&self.right).and(old.equals(new)).free_variables());
        let [left, right] = sides(&(&variable).into());
        let same = Axiom::Congruence { formula: left.equals(right), variable, left: old.clone(), right: new.clone() };
        let (lemmas, scope) = ([self.lemma.clone(), equal, prover.axiom(same)?], self.scope.clone());
        let [left, right] = sides(new);
        *self = prover.with(Effort::OPAQUE, |prover| Self::new(prover, &scope, left, right, &lemmas))?;
        Ok(())
    }

    /// The calls that the right side makes to the same sequence.
    pub fn calls(&self, prover: &Prover, own: &Dividing) -> Vec<Call> {
        let mut calls = Vec::new();
        self.right.walk(&mut |part| calls.extend(Call::of(prover, part).filter(|call| call.at(0).term == own.at(0))));
        calls.into_iter().unique_by(|call| call.term.clone()).collect()
    }
}

/// The base and the argument of a logarithm, or of its floor or ceiling.
pub(super) fn logarithm(term: &Term) -> Option<&[Term]> {
    match term {
        Term::Call(Builtin::Log, arguments) => Some(arguments),
        Term::Call(Builtin::Floor | Builtin::Ceil, x) if let Term::Call(Builtin::Log, inner) = &x[0] => Some(inner),
        _ => None,
    }
}

fn has_logarithm(term: &Term) -> bool {
    term.contains(|part| matches!(part, Term::Call(Builtin::Log, _)))
}

/// How the logarithm in `term`, if it is one, compares with each of these integers.
pub(super) fn orders(prover: &mut Prover, term: &Term, marks: &[Term]) -> Search<Vec<Lemma>> {
    let Some([b, x]) = logarithm(term) else { return Ok(Vec::new()) };
    marks.iter().map(|n| prover.fact("log-order", [("b", b.clone()), ("x", x.clone()), ("n", n.clone())])).collect()
}

/// The linear function of `q` that has the same two values far out.
fn line_through(prover: &mut Prover, term: &Term, q: &Name) -> Option<Term> {
    let (here, next) = (number(prover, &term.replace(q, 1000))?, number(prover, &term.replace(q, 1001))?);
    prover.expanded(&((Term::from(next) - here) * (Term::from(q) - 1000) + here)).ok()
}

/// The clauses that give the closed calls in `formula`, down to the first values.
pub(super) fn values(prover: &mut Prover, formula: &Formula) -> Search<Vec<Lemma>> {
    const MAX_CALLS: usize = 32;
    let (mut waiting, mut done) = (Vec::new(), Vec::new());
    formula.walk(&mut |part| waiting.extend(Call::of(prover, part)));
    while let Some(call) = waiting.pop().filter(|_| done.len() < MAX_CALLS) {
        let Some(index) = number(prover, call.index()) else { continue };
        let term = call.at(index).term;
        if matches!(term, Term::Apply(_)) && prover.value(&term).is_none() && !done.contains(&term) {
            call.clause(prover, index).inspect(|body| body.walk(&mut |part| waiting.extend(Call::of(prover, part))));
            done.push(term);
        }
    }
    done.into_iter().map(|term| prover.axiom(Axiom::Unfold(term))).collect()
}

/// That the claims `assumed` give the one `wanted`, by the equations.
pub(super) fn step(
    prover: &mut Prover,
    scope: &Formula,
    assumed: &[Formula],
    wanted: &Formula,
    equations: &[Equation],
    facts: &[Lemma],
) -> Search<(Lemma, Derivation)> {
    let given = scope.and(Formula::all(assumed.iter().cloned()));
    let mut lemmas = equations.iter().map(|equation| equation.lemma.clone()).chain(facts.iter().cloned()).collect_vec();
    for claim in assumed.iter().chain([wanted]) {
        for (side, ..) in claim.comparisons().into_iter().filter(|(side, ..)| has_logarithm(side)) {
            let mut plain = Equation::new(prover, scope, side.clone(), side, &[])?;
            plain.take_logarithms(prover)?;
            lemmas.push(plain.lemma);
        }
    }
    let lemma = prover.prove(&given.implies(wanted.clone()), &lemmas)?;
    let working = prover.working(|prover| {
        if let (Formula::Compare(left, relation, right), [only]) = (wanted, equations)
            && prover.poly(left)? == prover.poly(&only.left)?
        {
            let mut known = only.right.clone();
            for claim in assumed {
                let Formula::Compare(call, _, bound) = claim else { continue };
                for spelling in prover.spellings(&known.integer(), call)? {
                    known = known.swap(&spelling, bound);
                }
            }
            let last = if prover.holds(scope, &known.equals(right)) { Relation::Eq } else { *relation };
            let links = vec![
                Link::equal(only.right.clone(), prose!["by the recurrence"]),
                Link { relation: *relation, term: known, reason: prose!["by the induction hypothesis"] },
                Link { relation: last, term: right.clone(), reason: prose![] },
            ];
            if let Ok(chain) = prover.chain_under(&given, left.clone(), links, &lemmas) {
                return Ok(vec![chain]);
            }
        }
        let mut working = vec![Block::Paragraph(prose!["By the recurrence,"])];
        working.extend(equations.iter().map(|x| prover.display(scope, &x.left.equals(&x.right), &lemmas)));
        working.push(Block::Paragraph(prose!["By the induction hypothesis,"]));
        working.extend(assumed.iter().map(|claim| prover.display(&given, claim, &[])));
        working.push(Block::Paragraph(prose!["Putting these together gives"]));
        working.push(prover.display(&given, wanted, std::slice::from_ref(&lemma)));
        Ok(working)
    });
    Ok((lemma, working))
}
