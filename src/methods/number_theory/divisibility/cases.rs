//! Proof by cases on remainders, one variable after another.

use itertools::Itertools;
use num_integer::Integer;

use super::period::Sequence;
use super::remainders::{Remainders, Residue, evaluate, exhaust, leaf, mod_terms};
use super::successor::successors;
use super::table::{Cycle, Label, Table};
use super::{Argument, Multiple, denies_equation, has_integer_coefficients, hypothesis, stuck};
use crate::algebra::{Number, Order, Poly, Rational, Var};
use crate::kernel::{Atom, Axiom, Goal, Node, Prop};
use crate::logic::{Builtin, Domain, Formula, Name, Term};
use crate::methods::number_theory::prime_factors;
use crate::solver::samples::Sampler;
use crate::solver::working::{Block, Prose, prose};
use crate::solver::{Lemma, Prover, Search};

const MAX_CASES: usize = 2500;
const MAX_MODULUS: i64 = 1_000_000_000;
/// The moduli at which an equation is tried. Squares, cubes and fourth powers leave few remainders at these.
const SMALL_MODULI: [i64; 10] = [2, 3, 4, 5, 7, 8, 9, 11, 13, 16];

pub(super) fn prove(prover: &mut Prover, goal: &Goal) -> Search<Argument> {
    by_prime_powers(prover, goal).or_else(|_| by_one_table(prover, goal))
}

/// A table for each prime power in the divisor is shorter than one for all.
fn by_prime_powers(prover: &mut Prover, goal: &Goal) -> Search<Argument> {
    let Multiple { divisor, dividend } = Multiple::of(&goal.claim).ok_or_else(stuck)?;
    let divisor = prover.poly(&divisor)?.to_i64().filter(|&divisor| divisor > 6).ok_or_else(stuck)?;
    let powers = prime_factors(divisor).chunk_by(i64::eq).map(|run| run.iter().product::<i64>()).collect_vec();
    if powers.len() < 2 {
        return Err(stuck());
    }
    let factors = Prose::list(powers.iter().map(|&power| Term::from(power)), "and");
    let opening = prose![
        divisor.to_string(),
        " is the product of ",
        factors,
        ", which are coprime, so it is enough that each divides ",
        &dividend,
        "."
    ];
    let (mut lemmas, mut derivation) = (Vec::new(), vec![Block::Paragraph(opening)]);
    let (mut product, mut combination) = (1, Term::from(0));
    for power in powers {
        let claim = Formula::Divides(power.into(), dividend.clone());
        let (lemma, working) = by_one_table(prover, &Goal { claim, range: goal.range.clone() })?;
        lemmas.push(lemma);
        derivation.push(Block::section(prose![format!("Divisibility by {power}.")], working));
        // If ua + vb = 1, then f/(ab) = u(f/b) + v(f/a).
        let bezout = i64::extended_gcd(&product, &power);
        let part = leaf(dividend.clone(), power);
        combination = if product == 1 { part } else { part * bezout.x + combination * bezout.y };
        product *= power;
    }
    lemmas.push(prover.axiom(Axiom::Integer(combination))?);
    lemmas.extend(prover.remainder(&goal.claim)?);
    let hypothesis = hypothesis(prover, goal)?;
    Ok((prover.conjoin(&hypothesis.implies(goal.claim.clone()), &lemmas)?, derivation))
}

/// What a statement asks to be an integer, and to be zero.
#[derive(Default)]
struct Questions {
    integers: Vec<Poly>,
    zeros: Vec<Poly>,
}

impl Questions {
    fn collect(&mut self, prover: &Prover, prop: Prop) {
        let is_floor = |var| matches!(prover.atom(var), Atom::Call(Builtin::Floor, _));
        let is_inverse = |var| matches!(prover.atom(var), Atom::Inverse(_));
        match prover.normaliser.node(prop) {
            Node::And(parts) => parts.iter().for_each(|&part| self.collect(prover, part)),
            Node::Integer(poly) if !poly.variables().into_iter().any(is_inverse) => self.integers.push(poly.clone()),
            Node::Zero(poly) if !poly.variables().into_iter().any(is_floor) => self.zeros.push(poly.clone()),
            _ => {}
        }
    }
}

fn common_denominator<'a>(polys: impl IntoIterator<Item = &'a Poly>) -> Option<i64> {
    let coefficients = polys.into_iter().flat_map(Poly::terms).map(|(_, c)| c.rational_part());
    coefficients.fold(Rational::ONE, |unit, c| unit.gcd(c)).inverse().to_i64().filter(|&modulus| modulus <= MAX_MODULUS)
}

fn by_one_table(prover: &mut Prover, goal: &Goal) -> Search<Argument> {
    let hypothesis = hypothesis(prover, goal)?;
    let (statement, mut questions) = (hypothesis.implies(goal.claim.clone()), Questions::default());
    let prop = prover.normaliser.prop(&statement)?;
    questions.collect(prover, prop);
    for (x, modulus) in mod_terms(&statement) {
        questions.integers.push(prover.poly(&(x / modulus))?);
    }
    let least = common_denominator(&questions.integers).ok_or_else(stuck)?;
    let atoms = questions.integers.iter().chain(&questions.zeros).flat_map(Poly::variables).unique();
    let atoms = atoms.filter(|&atom| !matches!(prover.atom(atom), Atom::Call(Builtin::Floor, _))).collect_vec();
    let variables = variables(prover, goal, &hypothesis, atoms)?;

    let mut moduli = vec![least];
    if denies_equation(&goal.claim) {
        let sizes = questions.zeros.iter().flat_map(Poly::terms).filter_map(|(_, c)| c.abs().to_i64());
        let own = sizes.filter(|size| (17..=100).contains(size)).sorted();
        moduli.extend(SMALL_MODULI.into_iter().chain(own).map(|modulus| modulus.lcm(&least)));
        moduli.extend(beyond_a_power(prover, goal, &variables));
    } else if !questions.zeros.is_empty() {
        moduli.extend([2, 3, 4].map(|times| times * least));
    }

    for modulus in moduli.into_iter().unique().filter(|&modulus| modulus > 1) {
        let zeros = questions.zeros.iter().map(|poly| poly.scale(&Number::from(modulus).inverse()));
        let mut asked = questions.integers.iter().cloned().chain(zeros).collect_vec();
        let sequences = variables.iter().flat_map(|variable| &variable.sequence);
        let atoms = sequences.flat_map(|sequence| &sequence.successors).map(|successor| successor.atom).collect_vec();
        let of_atoms = asked.iter().filter(|poly| poly.variables().iter().any(|atom| atoms.contains(atom)));
        let sequence_modulus = common_denominator(of_atoms).filter(|&own| own > 1).unwrap_or(modulus);
        for sequence in variables.iter().filter_map(|variable| variable.sequence.as_ref()) {
            let values = sequence.successors.iter().map(|s| &s.next).chain(sequence.starts.iter().map(|s| &s.0));
            asked.extend(values.map(|value| value.scale(&Number::from(sequence_modulus).inverse())));
        }
        let table = Table::new(prover, goal, &variables, sequence_modulus);
        let (hypothesis, claim) = (&hypothesis, &goal.claim);
        let mut cases = Cases { hypothesis, claim, modulus, sequence_modulus, asked, table, count: 0 };
        let known = Remainders(variables.iter().map(|variable| (variable.var, Residue::ANY)).collect());
        if let Ok(lemma) = cases.split(prover, &variables, &Formula::Truth(true), &known, &[]) {
            return Ok((lemma, prover.working(|prover| Ok(cases.table.write(prover, &variables)))));
        }
    }
    Err(stuck())
}

/// Moduli for an equation in powers that fails from some exponent on: the first such power, times a small prime.
fn beyond_a_power(prover: &Prover, goal: &Goal, variables: &[Variable]) -> Vec<i64> {
    const PRIMES: [i64; 12] = [1, 3, 5, 7, 11, 13, 17, 19, 31, 37, 41, 73];
    let Formula::Compare(left, _, right) = &goal.claim else { return Vec::new() };
    let starts = variables.iter().flat_map(|variable| &variable.sequence).flat_map(|sequence| &sequence.starts);
    let powers = starts.filter_map(|(start, _)| start.to_i64()).filter(|power| (2..=1024).contains(power));
    let seems_to_serve = |modulus: &i64| {
        let claim = !Formula::Divides((*modulus).into(), left - right);
        Sampler::new(prover.context.theory, &goal.range, 400_000).counterexample(&claim, 1500).is_none()
    };
    powers.cartesian_product(PRIMES).map(|(power, prime)| power * prime).filter(seems_to_serve).take(2).collect()
}

/// An integer variable, with the atoms that vary with it.
pub(super) struct Variable {
    pub name: Name,
    pub var: Var,
    pub sequence: Option<Sequence>,
}

/// The integer variables, those with no sequence first.
fn variables(prover: &mut Prover, goal: &Goal, hypothesis: &Formula, mut atoms: Vec<Var>) -> Search<Vec<Variable>> {
    let drives = |prover: &Prover, atom: Var, n: &Name| match prover.atom_term(atom) {
        Term::Variable(_) => false,
        Term::Pow(_, exponent) => exponent.mentions(n),
        Term::Apply(call) => call.arguments.first().is_some_and(|index| index.mentions(n)),
        Term::Series(series) => series.high.mentions(n),
        other => other.mentions(n),
    };
    let mut variables = Vec::new();
    for variable in goal.range.variables.iter().filter(|variable| variable.domain != Domain::Real) {
        let n = variable.name.clone();
        let own = atoms.extract_if(.., |atom| drives(prover, *atom, &n)).collect_vec();
        let mut sequence = None;
        if !own.is_empty() {
            let first = prover.least_value(&goal.range.formula(), &n)?.and_then(|first| first.as_rational()?.to_i64());
            let natural = (variable.domain == Domain::Natural).then_some(0);
            let first = first.or(natural).filter(|first| first.abs() <= MAX_MODULUS).ok_or_else(stuck)?;
            let context = Formula::all(hypothesis.conjuncts().into_iter().filter(|part| !part.mentions(&n)));
            let mut found = Sequence { n: n.clone(), first, context, successors: Vec::new(), starts: Vec::new() };
            found.successors = successors(prover, &found.scope(), &n, 1, &own)?;
            for successor in &found.successors {
                let start = prover.atom_term(successor.atom).replace(&n, first);
                let value = prover.value(&start).unwrap_or(start.clone());
                found.starts.push((prover.poly(&value)?, prover.evaluate(&start)?));
            }
            sequence = Some(found);
        }
        variables.push(Variable { var: prover.variable(&n), name: n, sequence });
    }
    variables.order_by(|variable| variable.sequence.is_some());
    Ok(variables)
}

struct Cases<'a> {
    hypothesis: &'a Formula,
    claim: &'a Formula,
    modulus: i64,
    /// The divisor of `modulus` at which the sequences are followed.
    sequence_modulus: i64,
    /// The polynomials whose fractional parts matter.
    asked: Vec<Poly>,

    table: Table,
    count: usize,
}

impl Cases<'_> {
    /// The least divisor of the modulus by which `var` can move and change no fractional part.
    fn period(&self, var: Var) -> i64 {
        let moved = |period: i64| Poly::from(var) + Poly::from(Var(u32::MAX)).scale(&period.into());
        let is_period = |&period: &i64| {
            self.asked.iter().all(|poly| has_integer_coefficients(&(poly.substitute(var, &moved(period)) - poly)))
        };
        let mut divisors = (1..self.modulus.min(MAX_CASES as i64)).filter(|period| self.modulus % period == 0);
        divisors.find(is_period).unwrap_or(self.modulus)
    }

    /// Proves the statement in `case`, which gives the remainders `known`.
    fn split(
        &mut self,
        prover: &mut Prover,
        rest: &[Variable],
        case: &Formula,
        known: &Remainders,
        labels: &[Label],
    ) -> Search<Lemma> {
        prover.check_time()?;
        let statement = self.hypothesis.implies(self.claim.clone());
        let mut lemmas = Vec::new();
        // A row with gaps in it is hard to read.
        let is_ready = rest.is_empty() || self.table.is_fixed(prover, known)?;
        let mut decide = |formula: &Formula, lemmas: &mut Vec<Lemma>| {
            let evaluated = evaluate(prover, known, formula, lemmas)?;
            let prop = prover.normaliser.prop(&evaluated)?;
            known.decide(prover, prop, self.modulus, lemmas)
        };
        let is_excluded = decide(self.hypothesis, &mut lemmas)? == Some(false);
        if is_excluded || (is_ready && decide(self.claim, &mut lemmas)? == Some(true)) {
            self.count += 1;
            self.table.add(prover, labels, known, is_excluded, &mut lemmas)?;
            return prover.conjoin(&case.implies(statement), &lemmas);
        }
        let (variable, rest) = rest.split_first().ok_or_else(stuck)?;
        let (x, period) = (Term::from(&variable.name), self.period(variable.var));
        if self.count + period as usize > MAX_CASES {
            return Err(stuck());
        }
        let mut parts = Vec::new();
        let mut branch = |this: &mut Self, prover: &mut Prover, row: Formula, known: &Remainders, label: Label| {
            let lemma = this.split(prover, rest, &case.and(row.clone()), known, &[labels, &[label]].concat())?;
            parts.push(prover.conjoin(&case.implies(row.implies(statement.clone())), &[lemma])?);
            Search::Ok(())
        };
        if let Some(sequence) = &variable.sequence {
            let orbit = sequence.orbit(variable.var, known, self.sequence_modulus, period).ok_or_else(stuck)?;
            let cycle = Cycle { from: sequence.first + orbit.lead as i64, period: orbit.period(), step: period };
            for place in 0..orbit.rows.len() {
                let row = orbit.row(prover, place);
                branch(self, prover, row, &orbit.known(place), Label::Index(sequence.first + place as i64, cycle))?;
            }
            parts.push(orbit.prove(prover, case)?);
            parts.push(prover.prove(&self.hypothesis.implies(x.at_least(sequence.first)), &[])?);
        } else {
            for remainder in 0..period {
                let (residue, mut known) = (Residue { remainder, modulus: period }, known.clone());
                known.0.insert(variable.var, residue);
                branch(self, prover, residue.quotient(&x).integer(), &known, Label::Class(residue))?;
            }
            if period > 1 {
                parts.extend(exhaust(prover, &x, period)?);
            }
        }
        prover.conjoin(&case.implies(statement), &parts)
    }
}
