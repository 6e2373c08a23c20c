//! The working of an argument by valuations: the notes that its proof used, and its conclusion.

use itertools::Itertools;

use super::hypotheses::{Hypotheses, Known, parts};
use super::{is_prime, valuation, valuations_in};
use crate::algebra::{Number, Ordered, Poly};
use crate::logic::{Builtin, Formula, Property, Relation, Term, fresh_name};
use crate::solver::matching::atoms;
use crate::solver::working::{Block, Derivation, Inline, Prose, bracketed, prose};
use crate::solver::{GaveUp, Lemma, Prover, Search};

/// How many valuations of one side may be taken apart.
const MAX_REWRITES: usize = 12;

impl Hypotheses<'_, '_> {
    /// The lemmas are the claim and its definedness. Only now do notes become lines, as most go unused.
    pub fn derivation(&mut self, claim: &Formula, lemmas: &[Lemma; 2]) -> Derivation {
        let (Self { notes, state, .. }, is_used) = (&*self, self.prover.ancestry(&lemmas[0]));
        let notes = notes.iter().filter(|(lemma, _)| is_used(lemma)).unique_by(|(_, blocks)| format!("{blocks:?}"));
        let (notes, given) = (notes.cloned().collect_vec(), state.given.clone());
        let relations = state.relations.iter().filter(|known| is_used(&known.lemma)).cloned().collect_vec();
        self.prover.working(|prover| {
            if let Ok(counted) = by_counting(prover, &given, claim, &relations) {
                return Ok(counted);
            }
            if let Ok(compared) = by_least_term(prover, &given, claim, &notes, lemmas) {
                return Ok(compared);
            }
            let mut derivation = Vec::new();
            for (lemma, blocks) in &notes {
                for block in blocks {
                    match block {
                        Block::Aim(formula) => derivation.extend(lines(prover, formula, lemma)),
                        block => derivation.push(block.clone()),
                    }
                }
            }
            let opening = match notes.last().and_then(|(_, blocks)| blocks.last()) {
                Some(block) if ends_with(block, claim) => {
                    derivation.extend(theorem_itself(claim).filter(|_| notes.len() == 1).map(Block::Paragraph));
                    return Ok(derivation);
                }
                Some(_) if notes.len() > 2 => prose!["Together these give "],
                Some(_) => prose!["So "],
                None if claim.free_variables().is_empty() => prose!["A direct check shows that "],
                None if atoms(claim).is_empty()
                    && !given.and(claim.clone()).literals().into_iter().any(is_property) =>
                {
                    return prover.argue(&given, claim, &[]).map(|told| told.working).or_else(|_| {
                        let line = prover.line(&given, claim, lemmas)?;
                        Ok(vec![Block::Paragraph(prose!["By the laws of divisibility, ", line, "."])])
                    });
                }
                None => common_divisor(prover, &given, claim)?,
            };
            derivation.push(Block::Paragraph(prose![opening, prover.line(&given, claim, lemmas)?, "."]));
            Ok(derivation)
        })
    }
}

/// For a claim that is just the theorem which was cited, its name and the idea of its proof.
fn theorem_itself(claim: &Formula) -> Option<Prose> {
    let Formula::Compare(Term::Call(Builtin::Valuation, arguments), Relation::Eq, _) = claim else { return None };
    let p @ Term::Variable(_) = &arguments[0] else { return None };
    match &arguments[1] {
        Term::Call(Builtin::Factorial, n) => {
            let [j, d] = ["j", "d"].map(|letter| Term::from(&fresh_name(letter, &claim.free_variables())));
            let (power, count) = (p.pow(&j), Term::call(Builtin::Floor, [&n[0] / p.pow(&j)]));
            let counting = prose!["Of the numbers up to ", &n[0], ", just ", count, " are multiples of ", &power];
            let total = prose![", so the valuation is the sum of these counts over ", j.at_least(1), ". "];
            let digit = prose!["In base ", p, ", a digit ", &d, " in the place of ", &power, " adds "];
            let share = prose![&d * (&power - 1) / (p - 1), " to that sum. Now add over the digits."];
            Some(prose!["The claim is that theorem itself, and this is its idea. ", counting, total, digit, share])
        }
        Term::Add(_) => Some(prose![
            "The claim is that lemma itself, and this is its idea. An exponent that is prime to ",
            p,
            " adds no factor ",
            p,
            ", and by the binomial theorem raising to the power ",
            p,
            " adds exactly one. Induction on the number of factors ",
            p,
            " in the exponent does the rest."
        ]),
        _ => None,
    }
}

fn ends_with(block: &Block, claim: &Formula) -> bool {
    match block {
        Block::Aim(formula) => formula == claim,
        Block::Paragraph(prose) => prose.0.iter().any(|inline| matches!(inline, Inline::Formula(x) if x == claim)),
        _ => false,
    }
}

/// The parts of `formula`, under the hypotheses of the lemma that concludes it.
fn lines(prover: &mut Prover, formula: &Formula, lemma: &Lemma) -> Derivation {
    let (mut given, mut rest) = (Formula::Truth(true), &lemma.formula);
    while rest != formula
        && let Formula::Implies(premise, conclusion) = rest
    {
        (given, rest) = (given.and((**premise).clone()), conclusion);
    }
    let mut blocks = Vec::new();
    for part in formula.conjuncts() {
        let (conditions, part) = parts(&part);
        let given = given.and(Formula::all(conditions.clone()));
        if !conditions.is_empty() {
            let opening = if blocks.is_empty() { "if " } else { "and if " };
            blocks.push(Block::Paragraph(prose![opening, Prose::list(conditions, "and"), ","]));
        }
        let lemmas = Vec::from_iter(definedness(prover, &given, &part).into_iter().chain([lemma.clone()]));
        blocks.push(prover.display(&given, &part, &lemmas));
    }
    blocks
}

fn definedness(prover: &mut Prover, given: &Formula, formula: &Formula) -> Option<Lemma> {
    let duties = prover.context.theory.obligations(formula, &given.free_variables()).ok()?;
    Hypotheses::new(prover, given)?.defined(&duties, formula)
}

/// A divisor of a power of a sum. Each prime divides the sum at least as often as the term that it divides least.
fn by_least_term(
    prover: &mut Prover,
    given: &Formula,
    claim: &Formula,
    notes: &[(Lemma, Derivation)],
    lemmas: &[Lemma],
) -> Search<Derivation> {
    let stuck = || GaveUp::stuck("the claim is no divisor of a power of a sum");
    let Formula::Divides(divisor, multiple @ Term::Pow(sum, _)) = claim else { return Err(stuck()) };
    let Term::Add(terms) = &**sum else { return Err(stuck()) };
    let aims = notes.iter().flat_map(|(_, blocks)| blocks);
    let aims = aims.filter_map(|block| if let Block::Aim(x) = block { Some(x.conjuncts()) } else { None }).concat();
    let (p, _) = aims.iter().flat_map(valuations_in).next().ok_or_else(stuck)?;
    let count = |x: &Term| {
        let equations = aims.iter().cycle().take(aims.len() * MAX_REWRITES);
        equations.fold(valuation(&p, x), |count, aim| match aim {
            Formula::Compare(old, Relation::Eq, new) if !new.contains(|part| part == old) => count.swap(old, new),
            _ => count,
        })
    };
    let (scope, mut known) = (given.and(is_prime(&p)), notes.iter().map(|(lemma, _)| lemma.clone()).collect_vec());
    let mut line = |prover: &mut Prover, formula: Formula| {
        known.extend(definedness(prover, &scope, &formula));
        prover.line(&scope, &formula, &known)
    };
    let (needed, had, of_sum) = (count(divisor), count(multiple), valuation(&p, sum));
    let aim =
        prose!["It is enough to show that each prime ", &p, " divides ", divisor, " no more often than ", multiple];
    let mut derivation = vec![Block::Paragraph(prose![aim, ", that is,"]), Block::Aim(needed.at_most(&had))];
    let has_bounds = given.conjuncts().iter().any(|condition| matches!(condition, Formula::Divides(..)));
    if !has_bounds || !had.contains(|part| *part == of_sum) {
        return Err(stuck());
    }
    line(prover, sum.differs_from(0))?;
    for condition in given.conjuncts() {
        if let Formula::Divides(a, b) = &condition {
            let bound = line(prover, count(a).at_most(count(b)))?;
            derivation.push(Block::Paragraph(prose!["Since ", &condition, ", ", bound, "."]));
        }
    }
    derivation.push(Block::Paragraph(prose!["Chaining these, so as to bound each valuation by one of them, gives"]));
    for term in terms.iter() {
        derivation.push(Block::Line(line(prover, needed.at_most(had.swap(&of_sum, &count(term))))?));
    }
    let least = prose!["A power of ", &p, " that divides each term divides ", &**sum, ", so ", of_sum];
    let counts = Prose::list(terms.iter().map(count), "and");
    let ending =
        prose![least, " is no less than the smallest of ", counts, ". The inequality for that one gives the aim, so "];
    derivation.push(Block::Paragraph(prose![ending, prover.line(given, claim, lemmas)?, "."]));
    Ok(derivation)
}

/// Two sides differ if their numbers of factors p leave different remainders.
fn by_counting(prover: &mut Prover, given: &Formula, claim: &Formula, relations: &[Known]) -> Search<Derivation> {
    let stuck = || GaveUp::stuck("the sides do not differ by a count of factors");
    let Formula::Compare(a, Relation::Ne, b) = claim else { return Err(stuck()) };
    let (p, _) = relations.iter().flat_map(|known| valuations_in(&known.formula)).next().ok_or_else(stuck)?;
    let sides = [a, b].map(|side| valuation(&p, side));
    let mut counts = sides.clone();
    for count in &mut counts {
        for _ in 0..MAX_REWRITES {
            let rewritten = relations.iter().find_map(|known| match parts(&known.formula).1 {
                Formula::Compare(old, Relation::Eq, new) if !sides.contains(&new) => {
                    Some(count.swap(&old, &new)).filter(|next| next != count)
                }
                _ => None,
            });
            let Some(rewritten) = rewritten else { break };
            *count = rewritten;
        }
    }
    let counts = [prover.poly(&counts[0])?, prover.poly(&counts[1])?];
    let varying = counts.iter().map(|count| (count - Poly::from(count.constant_term())).content());
    let modulus = varying.reduce(|x, y| x.gcd(&y)).and_then(|x| x.to_i64()).filter(|&x| x > 1).ok_or_else(stuck)?;
    let remainders = counts.iter().filter_map(|count| Some(count.constant_term().to_i64()?.rem_euclid(modulus)));
    let [first, second] = remainders.collect_array().filter(|[x, y]| x != y).ok_or_else(stuck)?;

    let non_zero = [b, a].into_iter().find_map(|side| prover.line(given, &side.differs_from(0), &[]).ok());
    let opening = prose!["Suppose that ", a.equals(b), ". As ", non_zero.ok_or_else(stuck)?, ", neither side is 0. "];
    let mut derivation = vec![Block::Paragraph(prose![opening, "Count the factors ", &p, " on each side."])];
    let (given, mut lemmas) = (given.and(a.differs_from(0).and(b.differs_from(0))), Vec::new());
    lemmas.extend(relations.iter().map(|known| known.lemma.clone()));
    for ((side, count), remainder) in sides.iter().zip(&counts).zip([first, second]) {
        let equation = side.equals(prover.term(count));
        lemmas.extend(definedness(prover, &given, &equation));
        let kind = match (modulus, remainder) {
            (2, _) => if remainder == 0 { "is even" } else { "is odd" }.to_owned(),
            (_, 0) => format!("is a multiple of {modulus}"),
            _ => format!("leaves the remainder {remainder} on division by {modulus}"),
        };
        derivation.push(Block::Paragraph(prose![prover.line(&given, &equation, &lemmas)?, ", which ", kind, "."]));
    }
    derivation.push(Block::Paragraph(prose!["These cannot be equal."]));
    Ok(derivation)
}

fn is_property(literal: &Formula) -> bool {
    matches!(literal, Formula::Is(_, Property::Prime | Property::Square))
}

/// The words before a claim that took no valuation. A gcd of linear terms divides a number that they combine to.
fn common_divisor(prover: &mut Prover, given: &Formula, claim: &Formula) -> Search<Prose> {
    for atom in atoms(claim) {
        let Term::Call(Builtin::Gcd, arguments) = &atom else { continue };
        let [a, b] = [prover.poly(&arguments[0])?, prover.poly(&arguments[1])?];
        let [x, y] = [&b, &a].map(|poly| Poly::from(poly.leading_coefficient()));
        let Some(number) = (&x * &a - &y * &b).as_constant().filter(|x| x.is_integer() && !x.is_zero()) else {
            continue;
        };
        let sign = Poly::from(Number::from(number.sign() as i64));
        let terms = [(x * &sign, &arguments[0]), (-y * &sign, &arguments[1])];
        let terms = terms.map(|(times, term)| prover.combination([(&times, term.clone())]));
        let equation = bracketed(terms.into_iter().ordered_by(|term| matches!(term, Term::Neg(_))))
            .equals(Term::from(&number.abs()));
        let equation = prover.line(given, &equation, &[])?;
        return Ok(prose![&atom, " divides both its arguments, so it divides ", equation, ". Hence "]);
    }
    if let Formula::Is(x, Property::Square) = claim {
        let poly = prover.poly(x)?;
        let factored = prover.factored(&poly);
        let equation = prover.line(given, &x.equals(&factored), &[])?;
        return Ok(if factored == *x {
            prose!["Each prime divides ", x, " an even number of times, so "]
        } else {
            prose!["We have ", equation, ", so "]
        });
    }
    let meanings = atoms(claim).into_iter().filter_map(|atom| match &atom {
        Term::Call(Builtin::Gcd, x) => Some(prose![&atom, " is the greatest divisor of both ", &x[0], " and ", &x[1]]),
        Term::Call(Builtin::Valuation, x) => Some(prose![&atom, " counts the factors ", &x[0], " in ", &x[1]]),
        Term::Call(Builtin::Digitsum, x) => Some(prose![&atom, " adds up the digits of ", &x[1], " in base ", &x[0]]),
        _ => None,
    });
    Ok(match Prose::list(meanings, "and") {
        meanings if meanings.0.is_empty() => prose!["A prime is at least 2, and has no divisor but 1 and itself. So "],
        meanings => prose!["Since ", meanings, ", we have "],
    })
}
