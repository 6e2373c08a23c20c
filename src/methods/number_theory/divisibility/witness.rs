//! Divisibility from its definition: each known multiple is written as a product, and the quotient exhibited.

use itertools::Itertools;

use super::combination::Combination;
use super::successor::substitute;
use super::{Argument, Multiple, has_integer_coefficients, stuck};
use crate::algebra::{Ordered, Poly, Var};
use crate::kernel::Atom;
use crate::logic::{Builtin, Formula, Substitution, Term};
use crate::solver::working::{Block, Link, Prose, prose};
use crate::solver::{Lemma, Prover, Search};

const LETTERS: [&str; 6] = ["q", "r", "s", "t", "u", "v"];
/// A longer expansion is shown only with its factor taken out.
const MAX_SHOWN_TERMS: usize = 8;
/// A longer quotient is not said twice.
const LONGEST_REPEATED: usize = 50;

pub(super) struct Witness<'a> {
    /// Each with the polynomial that stands for its divisor.
    pub known: Vec<(Multiple, Poly)>,
    pub wanted: &'a Multiple,
    /// The term and its remainder, where the claim was put so.
    pub division: Option<[&'a Term; 2]>,
    /// What the wanted divisor and dividend come to, by `equations` and algebra.
    pub divisor: Poly,
    pub dividend: Poly,
    pub equations: Vec<Lemma>,
}

/// From the multiples that `given` names. A factorial or a power shows its last factor if that helps.
pub(super) fn outright(
    prover: &mut Prover,
    given: &Formula,
    wanted: &Multiple,
    division: Option<[&Term; 2]>,
) -> Search<Argument> {
    let (divisor, plain) = (prover.poly(&wanted.divisor)?, prover.poly(&wanted.dividend)?);
    let (mut known, mut peeled) = (Vec::new(), plain.clone());
    for multiple in Multiple::among(given) {
        let divisor = prover.poly(&multiple.divisor)?;
        known.push((multiple, divisor));
    }
    for atom in plain.variables() {
        let product = match prover.atom_term(atom) {
            Term::Call(Builtin::Factorial, x) => &x[0] * Term::call(Builtin::Factorial, [&x[0] - 1]),
            Term::Pow(base, exponent) if base.as_rational().is_none() => &*base * base.pow(&*exponent - 1),
            _ => continue,
        };
        peeled = peeled.substitute(atom, &prover.poly(&product)?);
    }
    let attempts = [(Vec::new(), plain.clone()), (known, plain), (Vec::new(), peeled)];
    let mut attempts = attempts.into_iter().unique_by(|(known, dividend)| (known.len(), dividend.clone()));
    let found = attempts.find_map(|(known, dividend)| {
        let witness = Witness { known, wanted, division, divisor: divisor.clone(), dividend, equations: Vec::new() };
        witness.prove(prover, given).ok()
    });
    let (lemma, derivation) = found.ok_or_else(stuck)?;
    Ok((prover.prove(&given.implies(wanted.formula()), &[lemma])?, derivation))
}

/// An atom that `zero` gives in terms of the others, with no division.
fn solve(prover: &Prover, zero: &Poly, among: &[Var]) -> Option<(Var, Poly)> {
    let atoms = among.iter().copied().ordered_by(|&atom| matches!(prover.atom(atom), Atom::Variable(_)));
    atoms.into_iter().find_map(|atom| match &zero.coefficients_in(atom)[..] {
        [rest, unit] if matches!(unit.to_i64(), Some(1 | -1)) => Some((atom, -(rest * unit))),
        _ => None,
    })
}

impl Witness<'_> {
    /// Proves that `given` and the known multiples imply the wanted one.
    pub fn prove(self, prover: &mut Prover, given: &Formula) -> Search<Argument> {
        let (mut solved, mut products, mut letters) = (Vec::<(Var, Poly)>::new(), Vec::new(), Vec::new());
        let put = |solved: &[(Var, Poly)], poly: &Poly| {
            solved.iter().fold(poly.clone(), |poly, (atom, value)| {
                substitute(&poly, |var| (var == *atom).then(|| value.clone()))
            })
        };
        for (multiple, divisor) in &self.known {
            let letter = prover.unused(&LETTERS);
            let (q, x) = (Term::from(&letter), put(&solved, &prover.poly(&multiple.dividend)?));
            let zero = &x - put(&solved, divisor) * Poly::from(prover.variable(&letter));
            let Some(solution) = solve(prover, &zero, &x.variables()) else { continue };
            prover.reserve(&q);
            solved.push(solution);
            products.push(multiple.with_quotient(q));
            letters.push((letter, multiple));
        }
        let (d, f) = (put(&solved, &self.divisor), put(&solved, &self.dividend));
        // Nobody multiplies out a long product to find its remainder.
        if self.division.is_some() && f.terms().len() > MAX_SHOWN_TERMS {
            return Err(stuck());
        }
        // Any polynomial is a rational multiple of a number, so that is worth nothing.
        let is_promising = |whole: &Poly| d.degree() > 0 || has_integer_coefficients(whole);
        let whole = (!d.is_zero()).then(|| f.divide(&d)).flatten().filter(is_promising).ok_or_else(stuck)?;
        let whole = if has_integer_coefficients(&whole) { prover.term(&whole) } else { prover.factored(&whole) };

        let Multiple { divisor, dividend } = self.wanted;
        let named = letters.iter().map(|(letter, _)| Term::from(letter)).collect_vec();
        // The products stand in for the divisibilities, which would only crowd the search.
        let plain = given.conjuncts().into_iter().filter(|part| letters.is_empty() || Multiple::among(part).is_empty());
        let context = Formula::all(plain.chain(named.iter().map(Term::integer)).chain(products.iter().cloned()));
        let product = divisor * &whole;
        let expanded = prover.term(&f);
        let mut equations = Vec::new();
        for equation in [dividend.equals(&expanded), divisor.equals(prover.term(&d))] {
            equations.push(prover.establish(&context, &equation, &self.equations)?);
        }
        let combination =
            Combination { divisor, times: 0.into(), known: &0.into(), whole: whole.clone(), part: 0.into() };
        let lemmas = combination.lemmas(prover, &context, dividend, &equations)?;
        equations.push(lemmas[0].clone());
        let general = prover.prove(&context.implies(self.wanted.formula()), &lemmas)?;
        let quotients = letters.iter().map(|(letter, known)| (letter.clone(), &known.dividend / &known.divisor));
        let mut lemmas = vec![prover.instance(&general, &quotients.collect::<Substitution>())?];
        for (_, known) in &letters {
            lemmas.push(exact(prover, known)?);
        }
        let known = Formula::all(letters.iter().map(|(_, known)| known.formula()));
        let lemma = prover.prove(&given.and(known).implies(self.wanted.formula()), &lemmas)?;

        let (first, remainder) = self.division.map_or((dividend.clone(), 0.into()), |[x, r]| (x.clone(), r.clone()));
        let mut forms = Vec::new();
        if !named.is_empty() {
            let start = if self.equations.is_empty() { first.clone() } else { prover.term(&self.dividend) };
            let values = solved.iter().map(|(atom, value)| (prover.atom_term(*atom), put(&solved, value)));
            let filled = values.fold(start.clone(), |term, (atom, value)| term.swap(&atom, &prover.term(&value)));
            let total = &f + prover.poly(&remainder)?;
            forms.extend([start, filled]);
            forms.extend((total.terms().len() <= MAX_SHOWN_TERMS).then(|| prover.term(&total)));
        }
        forms.push(product + &remainder);
        let links = forms.into_iter().unique_by(Term::to_string).map(|term| Link::equal(term, prose![])).collect();
        equations.extend(self.equations);

        let kind = if named.len() == 1 { " for an integer " } else { " for integers " };
        let naming = prose!["Write ", Prose::list(products, "and"), kind, Prose::list(named.iter(), "and"), ". Then"];
        let mut derivation = Vec::from_iter((!named.is_empty()).then_some(Block::Paragraph(naming)));
        derivation.push(prover.calculation(&context, first, links, &equations));
        let outcome = match self.division {
            Some(_) => prose!["the remainder on division by ", divisor, " is ", remainder],
            None => prose!["this is a multiple of ", divisor],
        };
        let opening = match whole.as_rational().is_some() || whole.to_string().len() > LONGEST_REPEATED {
            true => prose!["So "],
            false => prose!["As ", whole, " is an integer, "],
        };
        derivation.push(Block::Paragraph(prose![opening, outcome, "."]));
        Ok((lemma, derivation))
    }
}

/// If d divides x, then x = d(x/d), even where d is 0.
fn exact(prover: &mut Prover, multiple: &Multiple) -> Search<Lemma> {
    let [d, x] = ["d", "x"].map(Term::variable);
    let claim = x.equals(&d * (&x / &d));
    let lemmas = [
        prover.prove(&d.differs_from(0).implies(claim.clone()), &[])?,
        prover.rewrite(&x, &0.into(), |x| x.equals(&d * (x / &d)))?,
    ];
    let rule = prover.conjoin(&Formula::Divides(d, x).implies(claim), &lemmas)?;
    prover.instance(&rule, &[("d".into(), multiple.divisor.clone()), ("x".into(), multiple.dividend.clone())].into())
}
