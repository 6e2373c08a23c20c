//! A value as a textbook would write it.

use super::Reduction;
use crate::logic::{Builtin, Term};
use crate::solver::Effort;
use crate::solver::tidy::{plain, sum_from_plus};
use crate::solver::working::{Block, prose};

const PLAINLY: Effort = Effort::TRANSPARENT.within(24, 1_000_000);

impl Reduction<'_, '_> {
    /// The shortest form that is seen to be equal.
    pub fn tidied(&mut self, value: &Term) -> Term {
        let (exact, is_taken) = (self.prover.value(value), self.is_e_taken());
        let forms = [self.prover.tidy(value).ok(), self.prover.expanded(value).ok(), Some(value.clone())];
        let mut best = value.clone();
        let is_misread = |term: &Term| is_taken && term.contains(|part| matches!(part, Term::Call(Builtin::E, _)));
        for form in forms.into_iter().flatten().chain(exact) {
            let form = plain(&self.with_constants(&form));
            let (size, is_negative) = self.size(&form);
            let form = if is_negative { -size } else { size };
            let equal = self.given.implies(value.equals(&form));
            if form != best
                && (is_misread(&best) || form.to_string().len() < best.to_string().len() + usize::from(best == *value))
                && let Ok(lemma) = self.prover.with(PLAINLY, |prover| prover.prove(&equal, &[]))
            {
                self.lemmas.push(lemma);
                best = form;
            }
        }
        best
    }

    /// The same for the value of `term`, with a line of working if it has changed.
    pub fn respelt(&mut self, term: &Term, value: &Term, opening: &str) -> Term {
        let tidy = self.tidied(value);
        if tidy != *value {
            let line = self.prover.line(&self.given, &term.equals(&tidy), &self.lemmas);
            self.derivation.extend(line.map(|line| Block::Paragraph(prose![opening, line, "."])));
        }
        tidy
    }

    fn is_e_taken(&self) -> bool {
        let problem = self.prover.context.theory.problem;
        let mut content = problem.statements[self.prover.context.statement].content.clone().ok();
        let range = content.as_mut().and_then(|content| content.range_mut());
        range.is_some_and(|range| range.domain("e").is_some()) || problem.definitions.contains_key("e")
    }

    /// With `e` for `exp(1)`, unless the letter has another meaning.
    fn with_constants(&self, term: &Term) -> Term {
        let (e, is_taken) = (Term::call(Builtin::E, []), self.is_e_taken());
        match term.map_children(&mut |child| self.with_constants(child)) {
            Term::Call(Builtin::Exp, x) if x[0].is_zero() => 1.into(),
            Term::Call(Builtin::Exp, x) if x[0].is_one() && !is_taken => e,
            Term::Call(Builtin::Exp, x) if x[0] == Term::from(-1) && !is_taken => Term::from(1) / e,
            Term::Call(Builtin::E, _) if is_taken => Term::from(1).exp(),
            Term::Call(Builtin::Ln, x) if x[0].is_one() => 0.into(),
            Term::Call(Builtin::Ln, x) if x[0] == e => 1.into(),
            term => term,
        }
    }

    /// The term with each negative bracket turned round, and whether that leaves a minus sign.
    fn size(&mut self, term: &Term) -> (Term, bool) {
        match term {
            Term::Neg(inner) => {
                let (size, is_negative) = self.size(inner);
                (size, !is_negative)
            }
            Term::Mul(factors) => {
                let (sizes, signs): (Vec<_>, Vec<bool>) = factors.iter().map(|factor| self.size(factor)).unzip();
                (Term::mul_all(sizes), signs.into_iter().fold(false, |all, sign| all != sign))
            }
            Term::Div(above, below) => {
                let [(above, first), (below, second)] = [above, below].map(|part| self.size(part));
                (above / below, first != second)
            }
            Term::Pow(base, exponent) if let Some(k) = exponent.as_rational().and_then(|k| k.to_i64()) => {
                let (size, is_negative) = self.size(base);
                (size.pow(k), is_negative && k % 2 != 0)
            }
            Term::Add(parts) if self.is_negative(term) => {
                let turned = |part: &Term| if let Term::Neg(size) = part { (**size).clone() } else { -part.clone() };
                (sum_from_plus(parts.iter().map(turned).collect()), true)
            }
            _ => (term.clone(), false),
        }
    }

    fn is_negative(&mut self, term: &Term) -> bool {
        let negative = self.given.implies(term.below(0));
        !term.free_variables().is_empty() && self.prover.with(PLAINLY, |prover| prover.prove(&negative, &[])).is_ok()
    }
}
