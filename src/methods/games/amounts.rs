//! Moves by powers, primes or coprime numbers: which remainders the amount taken can have.

use itertools::Itertools;

use super::conditions::remainders;
use super::explain::position_in_words;
use super::table::Table;
use crate::kernel::Rules;
use crate::logic::{Builtin, Formula, Name, Property, Term};
use crate::solver::matching::atoms;
use crate::solver::working::{Block, Derivation, Prose, prose};
use crate::solver::{Effort, GaveUp, Lemma, Phase, Prover, Search, unless_stuck};

const LARGEST_MODULUS: i64 = 60;
const CASES: u32 = 400;
/// What the solver's rules may spend on one amount.
const STEPS: u64 = 5_000_000;

/// Some remainders that an amount cannot have.
pub(crate) struct Restriction {
    pub fact: Formula,
    /// That the fact holds of every move from a losing position.
    pub lemma: Lemma,
    pub working: Block,
}

/// Whether the moves of a family are beyond linear arithmetic.
pub(super) fn is_irregular(rules: &Rules, family: usize) -> bool {
    use Builtin::{Abs, Ceil, Floor, Max, Min, Mod};
    let (legal, choices) = (&rules.moves[family].legal, &rules.game.moves[family].choices.variables);
    let is_chosen = |term: &Term| choices.iter().any(|choice| term.mentions(&choice.name));
    let is_special =
        |literal| matches!(literal, &Formula::Is(ref x, Property::Prime | Property::Square) if is_chosen(x));
    legal.literals().into_iter().any(is_special)
        || legal.contains(|term| match term {
            Term::Call(Abs | Ceil | Floor | Max | Min | Mod, _) => false,
            Term::Call(..) | Term::Pow(..) => is_chosen(term),
            _ => false,
        })
}

/// What the table suggests and the prover confirms of one family, modulo the numbers in `losing`.
pub(super) fn restrictions(
    prover: &mut Prover,
    rules: &Rules,
    table: &Table,
    losing: &Formula,
    family: usize,
) -> Search<Vec<Restriction>> {
    let moduli = remainders(losing).into_iter().filter_map(|(_, modulus)| modulus.as_rational()?.to_i64());
    let moduli = moduli.filter(|modulus| (2..=LARGEST_MODULUS).contains(modulus) && is_irregular(rules, family));
    let (step, mut found) = (&rules.moves[family], Vec::new());
    let moves = table.rows.iter().flat_map(|row| row.options.iter().map(move |option| (row, option)));
    let moves = moves.filter(|(_, option)| option.family == family);
    for (modulus, (pile, here)) in moduli.unique().cartesian_product(rules.coordinates().iter().enumerate()) {
        let sign = if moves.clone().all(|(row, option)| option.target[pile] >= row.position[pile]) { -1 } else { 1 };
        let amount = prover.poly(&((here - &step.target[pile]) * sign)).map(|amount| prover.term(&amount))?;
        let seen = |only_losing: bool| {
            let mut seen = vec![false; modulus as usize];
            for (row, option) in moves.clone().filter(|(row, _)| row.losing || !only_losing) {
                seen[(sign * (row.position[pile] - option.target[pile])).rem_euclid(modulus) as usize] = true;
            }
            seen
        };
        let possible = seen(true);
        if amount.free_variables().is_empty() || !possible.iter().any(|&is| is) || possible.iter().all(|&is| is) {
            continue;
        }
        let choices = rules.game.moves[family].choices.formula();
        let is_alone = rules.game.coordinates.iter().all(|name| !choices.mentions(name) && !amount.mentions(name));
        let is_general = is_alone && possible == seen(false);
        let given = match is_general {
            true => choices,
            false => Formula::all([rules.position.clone(), choices, losing.clone()]),
        };
        let fact = among(&amount, &possible);
        let proved = unless_stuck(prove(prover, &given, &fact, modulus))?;
        let Some((lemma, working)) = proved else { continue };
        let opening = prose!["In a move to ", position_in_words(rules, &step.target)];
        let title = match is_general {
            true => prose![opening, ", ", &fact, "."],
            false => prose!["Suppose that ", losing, ". ", opening, ", ", &fact, "."],
        };
        found.push(Restriction { fact, lemma, working: Block::section(title, working) });
    }
    Ok(found)
}

/// The same for a caller that has no table.
pub(crate) fn from_rules(
    prover: &mut Prover,
    game: &Name,
    losing: &Formula,
    family: usize,
) -> Search<Vec<Restriction>> {
    let context = prover.context;
    let is_wanted =
        |rules: &&Rules| !rules.game.splits() && is_irregular(rules, family) && !remainders(losing).is_empty();
    let Some(rules) = context.theory.rules(game).filter(is_wanted) else { return Ok(Vec::new()) };
    let Ok(table) = Table::new(context, game, &vec![None; rules.game.coordinates.len()]) else { return Ok(Vec::new()) };
    restrictions(prover, rules, &table, losing, family)
}

/// That `amount` has one of the remainders marked, modulo the length of `possible`.
fn among(amount: &Term, possible: &[bool]) -> Formula {
    let modulus = possible.len() as i64;
    let remainder = Term::call(Builtin::Mod, [amount.clone(), modulus.into()]);
    let (had, missed): (Vec<_>, Vec<_>) = (0..modulus).partition(|&r| possible[r as usize]);
    match had[..] {
        [r] if modulus == 2 => Formula::Is(amount.clone(), if r == 0 { Property::Even } else { Property::Odd }),
        _ if had.len() <= missed.len() => Formula::any(had.iter().map(|&r| remainder.equals(r))),
        _ => Formula::all(missed.iter().map(|&r| remainder.differs_from(r))),
    }
}

fn prove(prover: &mut Prover, given: &Formula, fact: &Formula, modulus: i64) -> Search<(Lemma, Derivation)> {
    let claim = given.implies(fact.clone());
    let (laws, reasons) = divisor_laws(prover, &claim, modulus)?;
    if !laws.is_empty()
        && let Some(lemma) = unless_stuck(prover.with(Effort::cases(CASES), |prover| prover.prove(&claim, &laws)))?
    {
        let working = vec![Block::Paragraph(prose!["This is because ", Prose::joined(reasons, ", and "), "."])];
        return Ok((lemma, working));
    }
    let found = prover.context.lend(STEPS, |_| prover.solve(given, fact, Phase::Induct));
    found.map_err(|reason| GaveUp::Stuck(reason.to_string()))
}

/// When the primes of the modulus divide the primes, powers and gcds of a formula, with the same in words.
fn divisor_laws(prover: &mut Prover, formula: &Formula, modulus: i64) -> Search<(Vec<Lemma>, Vec<Prose>)> {
    let primes =
        (2..=modulus).filter(|q| modulus % q == 0 && (2..*q).all(|d| q % d != 0)).map(Term::from).collect_vec();
    let (mut laws, mut reasons) = (Vec::new(), Vec::new());
    for atom in atoms(formula) {
        match &atom {
            Term::Call(Builtin::Gcd, pair) => {
                for q in &primes {
                    let with = [("a", pair[0].clone()), ("b", pair[1].clone()), ("d", q.clone())];
                    laws.push(prover.fact("gcd-is-greatest", with)?);
                }
                reasons.push(prose!["a common divisor of ", &pair[0], " and ", &pair[1], " divides ", &atom]);
            }
            Term::Pow(base, exponent) if !base.free_variables().is_empty() => {
                for q in &primes {
                    laws.extend(unless_stuck(divides_the_base(prover, q, base, exponent))?);
                }
                reasons.push(prose!["a prime that divides ", &atom, " divides ", &**base]);
            }
            _ => {}
        }
    }
    for literal in formula.literals().into_iter().unique() {
        let Formula::Is(p, Property::Prime) = literal else { continue };
        for q in &primes {
            laws.push(prover.fact("prime-divisor", [("p", p.clone()), ("d", q.clone())])?);
        }
        let each = if primes.len() > 1 { "each of " } else { "" };
        reasons.push(prose![each, Prose::list(primes.iter().cloned(), "and"), " divides no prime but itself"]);
    }
    Ok((laws, reasons))
}

/// A prime that divides a power divides its base.
fn divides_the_base(prover: &mut Prover, prime: &Term, base: &Term, exponent: &Term) -> Search<Lemma> {
    let (p, power) = (("p", prime.clone()), base.pow(exponent));
    let facts = [
        prover.fact("valuation", [p.clone(), ("x", base.clone())])?,
        prover.fact("valuation-of-power", [p.clone(), ("x", base.clone()), ("n", exponent.clone())])?,
        prover.fact("valuation-divides", [p.clone(), ("x", base.clone()), ("k", 1.into())])?,
        prover.fact("valuation-divides", [p, ("x", power.clone()), ("k", 1.into())])?,
    ];
    let given = [base.integer(), base.at_least(1), exponent.natural(), Formula::Divides(prime.clone(), power)];
    prover.prove(&Formula::all(given).implies(Formula::Divides(prime.clone(), base.clone())), &facts)
}
