//! Roots of which a power is real. Each remainder of the index then has a formula of its own.

use itertools::Itertools;

use super::constant::{Kind, Remainder, equation};
use crate::algebra::{Poly, linear};
use crate::logic::{Builtin, Formula, Name, Term, fresh_name};
use crate::solver::linear::equation::{Linear, Rest, characteristic, weights};
use crate::solver::linear::exponential::write;
use crate::solver::linear::roots::roots;
use crate::solver::tidy::times;
use crate::solver::working::{Block, Prose, Section, prose};
use crate::solver::{Lemma, Prover, Search};

pub(super) const MAX_PERIOD: usize = 24;
/// Powers of a parameter soon grow long.
const MAX_SYMBOLIC_PERIOD: usize = 6;

/// The indices `period` m + r + `offset`, for each remainder r.
pub(super) struct Classes {
    period: i64,
    offset: i64,
    /// The recurrence within a class.
    coefficients: Vec<Poly>,
    /// The letter m, and the formula in it for each remainder.
    m: Name,
    formulas: Vec<Term>,
}

/// The shortest recurrence between terms that lie `period` apart, if its roots can be written.
fn stride(rows: &[Vec<Poly>], period: usize) -> Option<Vec<Poly>> {
    let order = rows[0].len();
    let coefficients = (1..=order).find_map(|length| {
        let system = (0..order).map(|place| (0..=length).map(|k| rows[k * period][place].clone()).collect());
        linear::solve(system.collect()).filter(|values| values.len() == length)
    })?;
    let coefficients: Vec<_> =
        coefficients.iter().map(|c| c.numerator.divide(&c.denominator)).collect::<Option<_>>()?;
    roots(&characteristic(&coefficients)).is_ok().then_some(coefficients)
}

pub(super) fn solve(prover: &mut Prover, rest: &Rest, n: &Name, start: u32) -> Search<Option<Remainder>> {
    let (order, is_symbolic) = (rest.coefficients.len(), rest.coefficients.iter().any(|c| c.degree() > 0));
    let mut found = None;
    for period in 2..=if is_symbolic { MAX_SYMBOLIC_PERIOD } else { MAX_PERIOD } {
        prover.check_time()?;
        // Unless the roots have one size, powers with parameters seldom factor, and are dear to try.
        if is_symbolic && order > 2 && rest.coefficients.iter().enumerate().any(|(k, c)| k % period > 0 && !c.is_zero())
        {
            continue;
        }
        found = stride(&weights(&rest.coefficients, period * order + 1), period).map(|found| (period, found));
        if found.is_some() {
            break;
        }
    }
    let (period, coefficients) = match found {
        // A sequence that repeats reads best as a list.
        Some((period, only)) if only == [Poly::from(-1)] && period <= 6 => (2 * period, vec![Poly::one()]),
        Some(found) => found,
        None => return Ok(None),
    };
    // Powers of a parameter are counted from the start, since the parameter may be 0.
    let offset = if is_symbolic { start as usize } else { 0 };
    let first = (start as usize - offset).div_ceil(period);
    let rows = weights(&rest.coefficients, period * (coefficients.len() + 2));
    let initial: Vec<_> = rest.initial.iter().map(|x| prover.factored_quotient(x)).collect();
    let initial: Vec<_> = initial.iter().map(|x| prover.poly(x)).try_collect()?;
    let m = prover.unused(&["m", "k", "j", "q"]);
    let (mut formulas, mut divisors, mut tables) = (Vec::new(), Vec::new(), Vec::<(Poly, Vec<Term>)>::new());
    for r in 0..period {
        let value = |k: usize| {
            let row = &rows[period * (first + k) + r + offset - start as usize];
            row.iter().zip(&initial).map(|(weight, x)| weight * x).sum()
        };
        let initial = (0..coefficients.len()).map(value).collect();
        let class = Linear { coefficients: coefficients.clone(), forcing: Vec::new(), start: first as u32, initial };
        let Ok(solved) = class.solve() else { return Ok(None) };
        formulas.push(write(prover, &solved.homogeneous, &m, class.start)?);
        tables.resize(solved.roots.len(), Default::default());
        for (root, (base, table)) in solved.roots.iter().zip(&mut tables) {
            let parts = solved.homogeneous.iter().filter(|part| part.mode.base == root.value);
            let count = (Term::from(n) - (r + offset) as i64) / Term::from(period as i64);
            let terms =
                parts.map(|part| prover.factored_quotient(&part.coefficient) * count.pow(i64::from(part.mode.power)));
            let sum = Term::add_all(terms.collect_vec());
            table.push(prover.tidy(&sum)?);
            *base = root.value.clone();
        }
        divisors.extend(solved.homogeneous.into_iter().map(|part| part.coefficient.denominator));
    }
    let classes = Classes { period: period as i64, offset: offset as i64, coefficients, m, formulas };
    let formula = Term::add_all(tables.iter().map(|(base, table)| {
        let power = if *base == Poly::one() { 1.into() } else { prover.term(base).pow(classes.quotient(&n.into())) };
        match classes.table(n, table) {
            table @ Term::If(_) => power * table,
            same if same.is_zero() => same,
            same => times(same, power),
        }
    }));
    Ok(Some(Remainder { formula, divisors, kind: Kind::Periodic(classes) }))
}

impl Classes {
    /// For a sequence that repeats these values from the index `offset` on.
    pub fn repeating(prover: &Prover, values: Vec<Term>, offset: i64) -> Self {
        let m = prover.unused(&["m", "k", "j", "q"]);
        Self { period: values.len() as i64, offset, coefficients: vec![Poly::one()], m, formulas: values }
    }

    fn quotient(&self, index: &Term) -> Term {
        Term::call(Builtin::Floor, [(index - self.offset) / Term::from(self.period)])
    }

    /// The value for the remainder of `n`.
    pub fn table(&self, n: &Name, values: &[Term]) -> Term {
        let remainder = Term::call(Builtin::Mod, [Term::from(n) - self.offset, self.period.into()]);
        let last = &values[values.len() - 1];
        let others = values.iter().enumerate().rev().filter(|(_, value)| *value != last);
        others.fold(last.clone(), |rest, (r, value)| Term::conditional(remainder.equals(r as i64), value.clone(), rest))
    }

    /// Proves that `scope` implies `claim`, in each class apart. There each floor and remainder of `n` is known.
    pub fn prove(
        &self,
        prover: &mut Prover,
        given: &Formula,
        scope: &Formula,
        n: &Name,
        claim: &Formula,
    ) -> Search<Lemma> {
        let m = fresh_name("m", &scope.and(claim.clone()).free_variables());
        let (count, quotient) = (Term::from(&m), self.quotient(&n.into()));
        let (inside, mut lemmas, mut cases) = (given.and(count.natural()), Vec::new(), Vec::new());
        for r in 0..self.period {
            let index = |count: &Term| Term::from(self.period) * count + (r + self.offset);
            let there = claim.replace(n, index(&count));
            let mut plain = there.map_terms(&mut |term| Self::without_remainders(term, &m));
            let (mut floors, mut steps) = (Vec::new(), Vec::new());
            plain.walk(&mut |part| {
                floors.extend(arguments_of(part, Builtin::Floor, &m).map(|x| (part.clone(), x[0].clone())))
            });
            for (floor, inner) in floors.into_iter().unique() {
                let Some(excess) = prover.poly(&(inner - &count))?.as_constant() else { continue };
                let value = &count + Term::from(&crate::algebra::Number::from(excess.floor()));
                let with = |x: &Term| plain.map_terms(&mut |term| term.swap(&floor, x));
                steps.push(prover.prove(&count.integer().implies(floor.equals(&value)), &[])?);
                steps.push(prover.rewrite(&floor, &value, with)?);
                plain = with(&value);
            }
            steps.push(prover.prove(&inside.implies(plain), &[])?);
            let general = prover.conjoin(&inside.implies(there), &steps)?;
            let case = index(&quotient).equals(n);
            let steps = [
                prover.at(&general, &m, &quotient)?,
                prover.rewrite(&index(&quotient), &n.into(), |x| claim.replace(n, x))?,
            ];
            let known = Formula::all([given.clone(), quotient.natural(), case.clone()]);
            lemmas.push(prover.conjoin(&known.implies(claim.clone()), &steps)?);
            cases.push(case);
        }
        let counted = Term::from(n).integer().and(Term::from(n).at_least(self.offset));
        lemmas.push(prover.prove(&scope.implies(counted.clone()), &[])?);
        lemmas.push(prover.prove(&counted.implies(quotient.natural()), &[])?);
        lemmas.push(prover.prove(&counted.implies(Formula::any(cases)), &[])?);
        prover.conjoin(&scope.implies(claim.clone()), &lemmas)
    }

    /// The same normal form, with the floors in view.
    fn without_remainders(term: &Term, m: &Name) -> Term {
        match (term, arguments_of(term, Builtin::Mod, m)) {
            (_, Some([a, b])) => a - b * Term::call(Builtin::Floor, [a / b]),
            (Term::If(choice), _) => Term::conditional(
                choice.condition.map_terms(&mut |part| Self::without_remainders(part, m)),
                Self::without_remainders(&choice.then, m),
                Self::without_remainders(&choice.otherwise, m),
            ),
            _ => term.map_children(&mut |part| Self::without_remainders(part, m)),
        }
    }

    /// `term` is the sequence at `n`, and `x` the unknown of its characteristic equation.
    pub fn working(&self, prover: &mut Prover, term: &Term, n: &Name, x: &Term) -> Section {
        let powers = equation(prover, &self.coefficients).0.map_terms(&mut |side| side.swap(x, &x.pow(self.period)));
        let shifts = (0..=self.coefficients.len() as i64).map(|k| term.replace(n, Term::from(n) + k * self.period));
        let shifts = shifts.collect_vec();
        let earlier = prover.combination(self.coefficients.iter().zip(shifts.iter().cloned()).rev());
        let powers = match &self.coefficients[..] {
            [only] => x.pow(self.period).equals(prover.term(only)),
            _ => powers,
        };
        let index = |r: i64| Term::from(self.period) * Term::from(&self.m) + (r + self.offset);
        let each = (0..).zip(&self.formulas).map(|(r, formula)| term.replace(n, index(r)).equals(formula));
        let body = vec![
            Block::Paragraph(prose![
                "These roots obey ",
                powers,
                ", so ",
                shifts[shifts.len() - 1].equals(earlier),
                "."
            ]),
            Block::Paragraph(prose!["The first values then give ", Prose::list(each, "and"), "."]),
        ];
        Section { title: prose![format!("Take each remainder of the index by {} apart.", self.period)], body }
    }
}

/// The arguments of a call of `function` that depends on `m`.
fn arguments_of<'a>(term: &'a Term, function: Builtin, m: &Name) -> Option<&'a [Term]> {
    match term {
        Term::Call(own, arguments) if *own == function && term.mentions(m) => Some(arguments),
        _ => None,
    }
}
