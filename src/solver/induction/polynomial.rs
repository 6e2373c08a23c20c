//! The induction for a sum of a polynomial. It is always the same, so it is written down with no search, and only the
//! kernel multiplies out.

use crate::kernel::{Axiom, Literal, Step, Summand};
use crate::logic::{Name, Series, Term};
use crate::solver::record::Inference;
use crate::solver::{Lemma, Prover, Search};

impl Prover<'_> {
    /// That a sum from 1 to `n` equals `total` at each natural `n`. The kernel rejects the proof unless multiplying
    /// out shows that `total` is 0 at 0, and exceeds its value at n - 1 by the last term.
    pub fn sum_by_induction(&mut self, series: &Series, n: &Name, total: &Term) -> Search<Lemma> {
        let (sum, last, x) = (Term::from(series.clone()), series.at(n), Term::from(n));
        let before = &x - 1;
        let shorter = series.over(1, &before);
        let (equation, assumed) = (sum.equals(total), shorter.equals(total - &last));
        let claim = x.natural().implies(equation.clone());
        let hypothesis = before.natural().and(before.below(&x)).implies(before.natural().implies(assumed.clone()));

        let mut formulas = Vec::new();
        let mut list = |formula| {
            formulas.push(formula);
            formulas.len() as i32
        };
        let (holds, is_empty, vanishes) = (list(equation), list(sum.equals(0)), list(total.equals(0)));
        let (peeled, assumed) = (list(sum.equals(shorter + last)), list(assumed));
        let (is_whole, is_natural, is_positive) = (list(x.integer()), list(x.at_least(0)), list(x.at_least(1)));
        let premise = list(hypothesis.implies(claim.clone()));

        let combine = |parts: [(i64, i32); 3]| {
            Step::Combine(parts.map(|(times, of)| Summand { times: times.into(), of: vec![Literal(of)] }).into())
        };
        let logic = |one_of: &[i32], from: &[usize]| Step::Logic {
            one_of: one_of.iter().copied().map(Literal).collect(),
            from: from.to_vec(),
        };
        let (formula, variable) = (total.equals(0), n.clone());
        let steps = vec![
            Step::Axiom(Axiom::Unfold(sum)),
            // The base, in steps 1 to 5.
            Step::Axiom(Axiom::Integer(x.clone())),
            Step::Axiom(Axiom::Fact { name: "trichotomy".into(), with: [("x".into(), x.clone())].into() }),
            Step::Axiom(Axiom::Congruence { formula, variable, left: x.clone(), right: 0.into() }),
            combine([(1, -holds), (-1, is_empty), (1, vanishes)]),
            logic(&[-is_whole, -is_natural, is_positive, holds], &[0, 1, 2, 3, 4]),
            // The step, in steps 6 to 8.
            Step::Axiom(Axiom::Integer(before.clone())),
            combine([(1, -holds), (-1, peeled), (-1, assumed)]),
            logic(&[premise], &[0, 5, 6, 7]),
            Step::Induction {
                claim: claim.clone(),
                measure: x,
                instances: vec![[(n.clone(), before)].into()],
                from: 8,
            },
        ];
        let line = self.record(Inference::Import { formulas, steps });
        let line = self.record(Inference::Conclude(claim.clone(), vec![line]));
        Ok(Lemma { prop: self.normaliser.prop(&claim)?, formula: claim, line })
    }
}
