//! One member of a family in terms of another.

use itertools::Itertools;

use crate::algebra::Poly;
use crate::kernel::{Axiom, Function};
use crate::logic::{Application, Builtin, Formula, Pattern, Term};
use crate::solver::{Lemma, Prover, Search};

/// f(x + gaps)/f(x), as the linear factors above and below the line, where f is a quotient of factorials.
pub(super) fn ratio(function: Builtin, x: &[Poly], gaps: &[i64]) -> Option<[Vec<Poly>; 2]> {
    let one = Poly::one();
    let factorials = match (function, x, gaps) {
        (Builtin::Factorial, [n], &[i]) => vec![(n.clone(), i)],
        (Builtin::Binomial, [n, k], &[i, j]) => vec![(n.clone(), i), (k.clone(), j), (n - k, i - j)],
        (Builtin::Rising, [x, k], &[i, j]) => vec![(x + k - &one, i + j), (x - one, i)],
        (Builtin::Falling, [x, k], &[i, j]) => vec![(x.clone(), i), (x - k, i - j)],
        _ => return None,
    };
    let mut sides = [Vec::new(), Vec::new()];
    for (place, (x, gap)) in factorials.into_iter().enumerate() {
        // The first factorial is divided by the others.
        sides[usize::from((place > 0) != (gap < 0))].extend(passed(&x, gap).rev());
    }
    Some(sides)
}

/// The numbers between x and x + `gap`, with the upper end and without the lower.
fn passed(x: &Poly, gap: i64) -> impl DoubleEndedIterator<Item = Poly> {
    (gap.min(0) + 1..=gap.max(0)).map(move |j| x + Poly::from(j))
}

impl Prover<'_> {
    /// `term` as a textbook writes it in terms of the member that lies `by` below it, and for Fibonacci and Lucas
    /// numbers the one after that too. The two are equal wherever both are defined and no series is empty.
    pub fn lowered(&mut self, term: &Term, by: &[i64]) -> Option<Term> {
        let mut less = |x: &Term, by: i64| self.poly(&(x - by)).ok();
        let (function, low): (_, Vec<_>) = match (term, by) {
            (Term::Pow(base, exponent), &[by]) => {
                return less(exponent, by).map(|low| base.pow(by) * base.pow(self.term(&low)));
            }
            (Term::Series(series), &[by]) if by >= 0 => {
                let taken = (0..by).rev().map(|back| series.at(&series.high - back));
                return Some(taken.fold(series.over(&series.low, &series.high - by), |a, b| series.fold.join(a, b)));
            }
            (Term::Call(f, x), _) => (*f, x.iter().zip(by).map(|(x, &by)| less(x, by)).collect::<Option<_>>()?),
            _ => return None,
        };
        let lowest = Term::call(function, low.iter().map(|x| self.term(x)));
        match function {
            Builtin::Fib | Builtin::Lucas => {
                let next = Term::call(function, [self.term(&(&low[0] + Poly::one()))]);
                let mut fib = |n: i64| self.poly(&Term::call(Builtin::Fib, [n.into()])).ok().map(|x| self.term(&x));
                Some(fib(by[0])? * next + fib(by[0] - 1)? * lowest)
            }
            Builtin::Harmonic => {
                Some(lowest + Term::add_all(passed(&low[0], by[0]).map(|x| Term::from(by[0].signum()) / self.term(&x))))
            }
            _ => {
                let [above, below] = ratio(function, &low, by)?.map(|x| Term::mul_all(x.iter().map(|x| self.term(x))));
                Some(
                    if function == Builtin::Factorial { above / below } else { self.tidy(&(above / below)).ok()? }
                        * lowest,
                )
            }
        }
    }

    /// The law that takes `term` one step down its last argument, or by its definition, with the law's conditions.
    pub fn step_down(&mut self, term: &Term) -> Search<Option<Lemma>> {
        let law = match term {
            Term::Pow(x, n) => self.fact("exponent-sum", [("x", (**x).clone()), ("a", &**n - 1), ("b", 1.into())]),
            Term::Call(Builtin::Factorial, n) => self.fact("factorial-step", [("n", n[0].clone())]),
            Term::Call(Builtin::Harmonic, n) => self.fact("harmonic-step", [("n", n[0].clone())]),
            Term::Call(Builtin::Fib, n) => self.fact("fib-step", [("n", n[0].clone())]),
            Term::Call(Builtin::Rising, x) => self.fact("rising-step", [("x", x[0].clone()), ("k", x[1].clone())]),
            Term::Call(Builtin::Binomial, x) => self.fact("binomial-step", [("x", x[0].clone()), ("k", x[1].clone())]),
            Term::Call(Builtin::Lucas, n) => {
                let (n, lucas) = (&n[0], |back: i64| Term::call(Builtin::Lucas, [&n[0] - back]));
                let facts = [("lucas", 0), ("lucas", 1), ("lucas", 2), ("fib-step", 1), ("fib-step", -1)];
                let facts: Vec<_> =
                    facts.iter().map(|&(name, back)| self.fact(name, [("n", n - back)])).try_collect()?;
                self.prove(&n.integer().implies(term.equals(lucas(1) + lucas(2))), &facts)
            }
            Term::Series(_) | Term::Apply(_) => self.axiom(Axiom::Unfold(term.clone())),
            _ => return Ok(None),
        };
        law.map(Some)
    }

    /// Proves that `given` implies `term = value`, where `value` is one step down from it.
    pub fn prove_step(&mut self, given: &Formula, term: &Term, value: &Term) -> Search<Lemma> {
        let law = self.step_down(term)?;
        self.prove(&given.implies(term.equals(value)), law.as_slice())
    }

    /// The body of the clause that defines `call` wherever `given` holds.
    pub fn clause_within(&mut self, given: &Formula, call: &Application) -> Option<Term> {
        let (function, values) = self.context.theory.instantiate(call)?;
        let mut cases = function.cases.iter();
        let case = cases.rfind(|case| self.prove(&given.implies(case.applies().substitute(&values)), &[]).is_ok())?;
        Some(case.body.substitute(&values))
    }

    /// How far back a recurrence reaches, if each of its calls goes back a fixed number of steps.
    pub fn order(&mut self, function: &Function) -> Search<Option<i64>> {
        let Some(place) = function.index else { return Ok(None) };
        let mut indices = Vec::new();
        for case in function.cases.iter().filter(|case| matches!(case.clause.patterns[place], Pattern::Variable { .. }))
        {
            case.body.walk(&mut |term| match term {
                Term::Apply(call) if function.cycle.contains(&call.name) => indices.push(&call.arguments[place]),
                _ => {}
            });
        }
        let formal = Term::from(&function.formals[place]);
        let gaps: Vec<_> = indices.into_iter().map(|index| self.poly(&(&formal - index))).try_collect()?;
        Ok(gaps.iter().try_fold(0, |order, gap| Some(gap.to_i64()?.max(order))))
    }
}
