//! Reads a term as a rational function of independent atoms. Of the atoms whose arguments differ
//! by integers, such as k! and (k + 2)!, the first that is met stands for all.

use super::laws::ratio;
use super::{MAX_GAP, gap, gaps};
use crate::algebra::{Poly, Quotient, Var};
use crate::kernel::Atom;
use crate::logic::{Builtin, Name, Term};
use crate::solver::{GaveUp, Prover, Search};

#[derive(Clone, Default)]
pub(crate) struct Reader {
    pub representatives: Vec<Var>,
}

fn zero_denominator() -> GaveUp {
    GaveUp::Stuck("a denominator is always zero".to_owned())
}

impl Reader {
    pub fn read(&mut self, prover: &mut Prover, term: &Term) -> Search<Quotient> {
        let poly = prover.poly(term)?;
        self.poly(prover, &poly)
    }

    /// `value` with `k + 1` for `k`, inside its atoms too.
    pub fn next(&mut self, prover: &mut Prover, value: &Quotient, k: &Name) -> Search<Quotient> {
        let [top, bottom] =
            [&value.numerator, &value.denominator].map(|poly| prover.term(poly).replace(k, Term::from(k) + 1));
        self.read(prover, &top)?.over(&self.read(prover, &bottom)?).ok_or_else(zero_denominator)
    }

    /// t(k + 1)/t(k), if that is a rational function of `k`.
    pub fn ratio(&mut self, prover: &mut Prover, term: &Quotient, k: &Name) -> Search<Option<Quotient>> {
        let (ratio, index) = (self.next(prover, term, k)?.over(term), prover.variable(k));
        let is_rational = |var: Var| var == index || !prover.atom_term(var).mentions(k);
        Ok(ratio.filter(|ratio| !ratio.is_zero() && ratio.variables().into_iter().all(is_rational)))
    }

    fn poly(&mut self, prover: &mut Prover, poly: &Poly) -> Search<Quotient> {
        let (mut numerator, mut denominator) = (poly.clone(), Poly::one());
        for var in poly.variables() {
            let Some(value) = self.atom(prover, var)? else { continue };
            let mut coefficients = numerator.coefficients_in(var);
            let mut scale = Poly::one();
            numerator = coefficients.pop().unwrap_or_default();
            for c in coefficients.iter().rev() {
                let normaliser = &mut prover.normaliser;
                scale = normaliser.multiply(&scale, &value.denominator)?;
                numerator = normaliser.multiply(&numerator, &value.numerator)? + normaliser.multiply(c, &scale)?;
            }
            denominator = prover.normaliser.multiply(&denominator, &scale)?;
        }
        Quotient::new(numerator, denominator).ok_or_else(zero_denominator)
    }

    /// The atom in terms of the representatives. `None` if it stands for itself.
    fn atom(&mut self, prover: &mut Prover, var: Var) -> Search<Option<Quotient>> {
        let atom = prover.atom(var).clone();
        match &atom {
            Atom::Inverse(x) => return self.poly(prover, x)?.pow(-1).map(Some).ok_or_else(zero_denominator),
            Atom::Power { .. } | Atom::Call(..) if !self.representatives.contains(&var) => {}
            _ => return Ok(None),
        }
        for known in self.representatives.clone() {
            if let Some(value) = self.relate(prover, var, known)? {
                return Ok(Some(value));
            }
        }
        self.representatives.push(var);
        Ok(None)
    }

    fn relate(&mut self, prover: &mut Prover, var: Var, known: Var) -> Search<Option<Quotient>> {
        use Builtin::{Fib, Harmonic, Lucas};
        let (from, to) = (prover.atom(known).clone(), prover.atom(var).clone());
        let multiple = match (&from, &to, gaps(&from, &to, MAX_GAP)) {
            (Atom::Call(basis @ (Fib | Lucas), from), Atom::Call(function @ (Fib | Lucas), to), _) => {
                let Some(gap) = gap(&from[0], &to[0], MAX_GAP) else { return Ok(None) };
                let n = prover.term(&to[0]);
                let mut near = |by: i64| prover.lowered(&Term::call(*basis, [&n + by]), &[gap + by]);
                // Each kind is a multiple of the sum of its two neighbours of the other kind.
                let value = match function == basis {
                    true => near(0),
                    false => near(-1).zip(near(1)).map(|(a, b)| (a + b) / if *function == Fib { 5 } else { 1 }),
                };
                return value.map(|value| Ok(prover.poly(&value)?.into())).transpose();
            }
            (Atom::Call(Harmonic, _), _, Some(gaps)) => {
                return prover.lowered(&prover.atom_term(var), &gaps).map(|x| self.read(prover, &x)).transpose();
            }
            (Atom::Call(function, x), _, Some(gaps)) => {
                let Some(sides) = ratio(*function, x, &gaps) else { return Ok(None) };
                let [above, below] = sides.map(|factors| factors.iter().fold(Poly::one(), |all, factor| all * factor));
                self.poly(prover, &above)?.over(&self.poly(prover, &below)?).filter(|ratio| !ratio.is_zero())
            }
            (Atom::Power { base, .. }, _, Some(gaps)) => self.poly(prover, base)?.pow(gaps[0]),
            _ => None,
        };
        Ok(multiple.map(|multiple| multiple * Quotient::from(Poly::from(known))))
    }
}

impl Prover<'_> {
    /// An atom to the power `times`, as a multiple of that power of the atom whose arguments lie `by` higher.
    pub fn neighbour(&mut self, var: Var, times: i64, by: [i64; 2]) -> Search<Option<(Quotient, Var)>> {
        let neighbour = self.normaliser.var(match self.atom(var).clone() {
            Atom::Power { base, exponent } => Atom::Power { base, exponent: exponent + Poly::from(by[0]) },
            Atom::Call(f, x) => Atom::Call(f, x.iter().zip(by).map(|(x, by)| x + Poly::from(by)).collect()),
            _ => return Ok(None),
        });
        let value = Reader { representatives: vec![neighbour] }.read(self, &self.atom_term(var))?;
        let multiple = value.over(&Poly::from(neighbour).into()).filter(|x| !x.variables().contains(&var));
        Ok(multiple.and_then(|x| x.pow(times)).map(|x| (x, neighbour)))
    }
}
