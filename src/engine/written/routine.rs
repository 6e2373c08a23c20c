//! What a proof may leave unsaid. Every link, and every step from the links to the claim, is proved here.

use itertools::Itertools;

use crate::logic::{Formula, Property, Relation, Term};
use crate::methods::number_theory::valuations;
use crate::solver::matching::atoms;
use crate::solver::{Effort, GaveUp, Lemma, Multiple, Phase, Prover, Search, is_number_theory, unless_stuck};

/// Most links need no case split, so every choice of premises is tried briefly before any is tried at length.
pub(super) const GLANCE: Effort = Effort::TRANSPARENT.within(1, 30_000);
const EQUATIONS: Effort = Effort::OPAQUE.within(3, 30_000);
pub(super) const BRIEF: Effort = Effort::TRANSPARENT.within(6, 2_000_000);
/// One hard link must leave steps for the others.
const LONG: Effort = Effort::TRANSPARENT.within(300, 5_000_000);
/// What the solver's other rules may spend on one link.
const RULE_STEPS: u64 = 20_000_000;
const FIRST_STEPS: u64 = 200_000;

/// One thing to show.
pub(super) struct Task<'a> {
    /// The domains, the conditions of the range and those of the cases.
    pub given: &'a Formula,
    /// Instances of the induction hypothesis.
    pub hypotheses: Vec<Formula>,
    /// What the earlier `have`s came to.
    pub results: Vec<Formula>,
    /// The links inside the earlier chains.
    pub links: Vec<Formula>,
    pub claim: &'a Formula,
    /// Whether the user wrote the claim as a link. What is left unsaid must be routine.
    pub is_link: bool,
}

/// How much of what is known a proof needed.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Support {
    Given,
    Hypotheses,
    Earlier,
    /// Any of the hypotheses and the earlier links.
    All,
}

/// A lemma that the claim follows from what is given, with some of the task's other formulas.
pub(super) fn prove(prover: &mut Prover, task: &Task) -> Search<Option<(Lemma, Support)>> {
    let known = task.given.and(Formula::all([&task.hypotheses[..], &task.results].concat()));
    // Algebra is slow among primes and divisors, so their own methods come first.
    if (task.claim.has_quantifier() || is_number_theory(&known.and(task.claim.clone())))
        && let Some(found) = among_divisors(prover, task, &known)?
    {
        return Ok(Some(found));
    }
    if let Some(lemma) = valuations::link(prover, &known, task.claim) {
        return Ok(Some((lemma, Support::All)));
    }
    for effort in [GLANCE, BRIEF] {
        if let Some(found) = by_algebra(prover, task, effort)? {
            return Ok(Some(found));
        }
    }
    if let Some((lemma, _)) = unless_stuck(prover.by_theorem(&known, task.claim, task.is_link))? {
        return Ok(Some((lemma, Support::All)));
    }
    let recalled = |prover: &mut Prover, effort| {
        let gap = || GaveUp::Stuck("earlier statements do not show it".to_owned());
        unless_stuck(prover.recalling(task.claim, |prover| by_algebra(prover, task, effort)?.ok_or_else(gap)))
    };
    let mut found = recalled(prover, BRIEF)?.or_else(|| by_any_rule(prover, task, &known, Phase::Routine));
    if found.is_none() {
        study(prover, task)?;
        found = by_algebra(prover, task, LONG)?;
    }
    if found.is_none() {
        found = recalled(prover, LONG)?;
    }
    Ok(found.or_else(|| task.is_link.then(|| by_any_rule(prover, task, &known, Phase::Decide)).flatten()))
}

/// By the few hypotheses that bear on the claim, by equal arguments, or by a theorem.
fn among_divisors(prover: &mut Prover, task: &Task, known: &Formula) -> Search<Option<(Lemma, Support)>> {
    let wanted = prover.normaliser.prop(task.claim)?;
    let sources = [(task.given.conjuncts(), Support::Given), (task.hypotheses.clone(), Support::Hypotheses)];
    for (parts, support) in sources.into_iter().chain([(known.conjuncts(), Support::All)]) {
        if let Some(part) = parts.iter().find(|part| prover.normaliser.prop(part) == Ok(wanted)) {
            return Ok(Some((prover.prove(&part.implies(task.claim.clone()), &[])?, support)));
        }
    }
    if !task.claim.has_quantifier()
        && let Some(lemma) = prover.as_instance(known, task.claim, task.is_link)?
    {
        return Ok(Some((lemma, Support::All)));
    }
    let is_algebra = Multiple::proper(task.claim).is_none_or(|multiple| multiple.divisor.as_rational().is_some());
    if is_algebra && !task.claim.has_quantifier() {
        let found = with_equal_arguments(prover, known, task.claim)?;
        if let Some(lemma) = found.map_or_else(|| prover.sparingly(known, task.claim), |lemma| Ok(Some(lemma)))? {
            return Ok(Some((lemma, Support::All)));
        }
    }
    if !task.claim.has_quantifier() {
        return Ok(None);
    }
    let cited = unless_stuck(prover.by_theorem(known, task.claim, task.is_link))?;
    let is_assumed = task.hypotheses.iter().any(Formula::has_quantifier);
    Ok(cited.map(|(lemma, _)| (lemma, if is_assumed { Support::Hypotheses } else { Support::All })))
}

/// An equation whose sides differ only in parts that are equal, such as the arguments of a function.
fn with_equal_arguments(prover: &mut Prover, known: &Formula, claim: &Formula) -> Search<Option<Lemma>> {
    let (mut lemmas, mut equations) = (Vec::new(), Vec::new());
    for (a, b) in atoms(claim).iter().tuple_combinations() {
        let ((Term::Call(..), Term::Call(..)) | (Term::Pow(..), Term::Pow(..))) = (a, b) else { continue };
        let (mut own, mut other) = (Vec::new(), Vec::new());
        a.for_children(&mut |child| own.push(child));
        b.for_children(&mut |child| other.push(child));
        let Ok(place) = own.iter().zip(&other).positions(|(x, y)| x != y).exactly_one() else { continue };
        let with = |value: &Term| {
            let mut places = 0..;
            a.map_children(&mut |child| if places.next() == Some(place) { value } else { child }.clone())
        };
        let equal = own[place].equals(other[place]);
        let (premises, claimed) = (known.conjuncts(), equal.free_variables());
        let is_apt = |x: &Formula| {
            matches!(x, Formula::Compare(_, Relation::Eq, _)) && !x.free_variables().is_disjoint(&claimed)
        };
        let statement = Formula::all(premises.into_iter().filter(is_apt)).implies(equal);
        if with(other[place]) == *b
            && let Some(lemma) = unless_stuck(prover.with(EQUATIONS, |prover| prover.prove(&statement, &[])))?
        {
            lemmas.extend([lemma, prover.rewrite(own[place], other[place], |x| a.equals(with(x)))?]);
            equations.push(a.equals(b));
        }
    }
    for equation in known.conjuncts() {
        let Formula::Compare(letter @ Term::Variable(name), Relation::Eq, value) = &equation else { continue };
        let own = atoms(claim);
        for atom in own.iter().filter(|atom| atom.mentions(name)) {
            let image = atom.replace(name, value);
            let poly = prover.poly(&image)?;
            if own.iter().any(|other| other != atom && prover.poly(other).is_ok_and(|other| other == poly)) {
                lemmas.push(prover.rewrite(letter, value, |x| atom.equals(atom.replace(name, x)))?);
                equations.push(atom.equals(image));
            }
        }
    }
    if equations.is_empty() {
        return Ok(None);
    }
    let equations = Formula::all(equations);
    let direct = unless_stuck(prover.with(EQUATIONS, |prover| prover.prove(&equations.implies(claim.clone()), &[])))?;
    let rest = direct.map_or_else(|| prover.sparingly(&known.and(equations), claim), |lemma| Ok(Some(lemma)))?;
    let Some(rest) = rest else { return Ok(None) };
    lemmas.push(rest);
    prover.by_logic(&known.implies(claim.clone()), &lemmas).map(Some)
}

fn by_any_rule(prover: &mut Prover, task: &Task, known: &Formula, last: Phase) -> Option<(Lemma, Support)> {
    let subjects = atoms(task.claim);
    let is_related = |part: &Formula| atoms(part).iter().all(|x| !matches!(x, Term::Series(_)) || subjects.contains(x));
    let related = task.given.and(Formula::all(known.conjuncts().into_iter().filter(is_related)));
    // A link that needs the earlier ones may be hard without them, so that is at first tried only briefly.
    let choices = [
        (task.given, FIRST_STEPS, Support::Given),
        (&related, FIRST_STEPS, Support::All),
        (known, RULE_STEPS, Support::All),
        (task.given, RULE_STEPS, Support::Given),
    ];
    choices.into_iter().unique_by(|(given, steps, _)| (*given, *steps)).find_map(|(given, steps, support)| {
        let (lemma, _) = prover.context.lend(steps, |_| prover.solve(given, task.claim, last)).ok()?;
        Some((lemma, if given == task.given { Support::Given } else { support }))
    })
}

fn by_algebra(prover: &mut Prover, task: &Task, effort: Effort) -> Search<Option<(Lemma, Support)>> {
    let Task { hypotheses, results, links, .. } = task;
    let choices = [
        (Vec::new(), Support::Given),
        (hypotheses.clone(), Support::Hypotheses),
        (results.clone(), Support::Earlier),
        ([&hypotheses[..], results].concat(), Support::All),
        ([&hypotheses[..], results, links].concat(), Support::All),
    ];
    for (premises, support) in choices.into_iter().unique_by(|(premises, _)| premises.clone()) {
        let statement = task.given.and(Formula::all(premises)).implies(task.claim.clone());
        prover.check_time()?;
        if let Some(lemma) = unless_stuck(prover.with(effort, |prover| prover.prove(&statement, &[])))? {
            return Ok(Some((lemma, support)));
        }
    }
    Ok(None)
}

/// Lets algebra know that a recurrence or a sum is whole or has a sign, unless that is the very thing to show.
fn study(prover: &mut Prover, task: &Task) -> Search<bool> {
    let is_bare = |term: &Term| matches!(term, Term::Apply(_) | Term::Series(_)) || term.as_rational().is_some();
    let is_the_point = task.claim.literals().into_iter().any(|literal| match literal {
        Formula::Compare(left, _, right) => {
            is_bare(left) && is_bare(right) && left.as_rational().or(right.as_rational()).is_some()
        }
        Formula::Is(term, Property::Integer) => is_bare(term),
        _ => false,
    });
    Ok(!is_the_point && prover.study(task.given, task.claim)?)
}
