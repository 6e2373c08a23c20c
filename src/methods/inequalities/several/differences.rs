//! The substitution of differences: put the variables in order, and write each as the next plus a new letter.

use itertools::Itertools;

use super::facts::Fact;
use super::letters::{Change, Theorem};
use super::{Argued, Tools, Work, stuck};
use crate::algebra::{Monomial, Ordered, Poly, Var};
use crate::kernel::Sign;
use crate::logic::Formula;
use crate::solver::working::{Block, Derivation, prose};
use crate::solver::{Effort, Search};

const MAX_VARIABLES: usize = 5;
/// How many cases may be left once symmetry is used.
const MAX_CASES: usize = 24;

/// One order, which stands for all those under which the problem looks the same.
struct Case {
    look: Vec<(Poly, u8)>,
    order: Vec<Var>,
    change: Change,
    theorem: Theorem,
    working: Derivation,
}

fn renamed(poly: &Poly, from: &[Var], to: &[Var]) -> Poly {
    let new = |var: Var| from.iter().position(|&own| own == var).map_or(var, |place| to[place]);
    let rename = |m: &Monomial| {
        m.powers().iter().fold(Monomial::default(), |m, &(var, k)| m.times(&Monomial::power(new(var), k)))
    };
    poly.terms().iter().map(|(monomial, c)| (rename(monomial), c.clone())).collect()
}

fn gaps(order: &[Var]) -> impl DoubleEndedIterator<Item = Poly> {
    order.windows(2).map(|pair| Poly::from(pair[0]) - Poly::from(pair[1]))
}

impl Work<'_, '_> {
    fn descending(&self, order: &[Var]) -> Formula {
        Formula::all(order.iter().map(|&var| self.prover.atom_term(var)).tuple_windows().map(|(a, b)| a.at_least(b)))
    }

    /// The claim and the conditions, with the variables renamed.
    fn look(&self, poly: &Poly, from: &[Var], to: &[Var]) -> Vec<(Poly, u8)> {
        let facts = self.setting.facts.iter().chain(self.setting.equations.iter().map(|equation| &equation.fact));
        let facts =
            facts.filter(|fact| self.is_polynomial(&fact.poly)).map(|fact| match renamed(&fact.poly, from, to) {
                poly if fact.is_bound() => (poly, fact.sign as u8),
                poly => (poly.primitive(), fact.sign as u8),
            });
        // A condition that a denominator is not zero adds nothing where the terms are positive.
        let facts = facts.filter(|(poly, sign)| *sign != Sign::NonZero as u8 || !self.has_no_minus(poly));
        facts.ordered_by(Clone::clone).dedup().chain([(renamed(poly, from, to), 0)]).collect()
    }

    pub fn by_differences(&mut self, poly: &Poly, sign: Sign) -> Search<Argued> {
        let (variables, outer) = (self.alphabetical(poly), self.tools);
        let is_bounded = |fact: &Fact| fact.is_bound() && !self.has_no_minus(&fact.poly);
        let is_free =
            self.setting.equations.iter().all(|x| x.written.is_none()) && !self.setting.facts.iter().any(is_bounded);
        if outer.levels == 0 || !(2..=MAX_VARIABLES).contains(&variables.len()) || !is_free {
            return Err(stuck());
        }
        self.tools = Tools { levels: outer.levels - 1, gram: 0, ..outer };
        let found = self.by_orders(poly, sign, &variables);
        self.tools = outer;
        found
    }

    fn by_orders(&mut self, poly: &Poly, sign: Sign, variables: &[Var]) -> Search<Argued> {
        let orders = variables.iter().copied().permutations(variables.len()).collect_vec();
        self.prover.normaliser.budget.spend((20 * orders.len() * poly.terms().len()) as u64)?;
        let looks = orders.iter().map(|order| self.look(poly, order, variables)).collect_vec();
        let mut cases = Vec::new();
        for (order, look) in orders.iter().zip(&looks).unique_by(|(_, look)| *look) {
            if cases.len() == MAX_CASES {
                return Err(stuck());
            }
            let (mut change, mut sum) = (Change::default(), Poly::from(order[order.len() - 1]));
            for (&var, gap) in order.iter().rev().skip(1).zip(gaps(order).rev()) {
                sum = sum + self.new_letter(&mut change, gap, Sign::NonNegative);
                change.images.push((var, sum.clone()));
            }
            let (theorem, working) =
                self.theorem(&change, &change.image(poly), sign, prose!["Put ", self.describe(&change)])?;
            cases.push(Case { look: look.clone(), order: order.clone(), change, theorem, working });
        }
        let all = Formula::any(orders.iter().map(|order| self.descending(order)));
        let mut lemmas = vec![
            self.prover
                .with(Effort::cases(2000), |prover| prover.law_from(&all, &[], |prover| prover.prove(&all, &[])))?,
        ];
        for (order, look) in orders.iter().zip(&looks) {
            let case = cases.iter().find(|case| case.look == *look).ok_or_else(stuck)?;
            let letters = case.change.letters.iter().map(|letter| letter.var).zip(gaps(order).rev());
            let values = letters.chain([(case.order[order.len() - 1], order[order.len() - 1].into())]).collect_vec();
            lemmas.push(self.in_case(&self.descending(order), |work| {
                work.setting.facts.extend(gaps(order).map(|gap| Fact::new(&gap, Sign::NonNegative, Vec::new())));
                work.apply(&case.theorem, &values, poly)
            })?);
        }
        let turned = [&variables[1..], &variables[..1]].concat();
        let is_cyclic = self.look(poly, &turned, variables) == looks[0];
        let (first, count) = (self.prover.atom_term(variables[0]), cases.len());
        let lead = match count {
            1 => prose!["The claim is symmetric, so without loss of generality ", self.descending(variables), "."],
            _ if is_cyclic && count * variables.len() == orders.len() => {
                prose!["The claim is cyclic, so without loss of generality ", first, " is the greatest."]
            }
            _ if count < orders.len() => prose!["By symmetry, only these orders need be taken."],
            _ => prose!["Take each order in turn."],
        };
        let mut working = vec![Block::Paragraph(lead)];
        for case in cases {
            match count {
                1 => working.extend(case.working),
                _ => working.push(Block::section(prose!["Case ", self.descending(&case.order), "."], case.working)),
            }
        }
        Ok(Argued { fact: self.fact(poly, sign, &lemmas)?, working })
    }
}
