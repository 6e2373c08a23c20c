//! Terms and moves as they are displayed: collected, with quotients and thresholds named.

use itertools::Itertools;

use super::scenes::{Explainer, Scene};
use crate::algebra::Number;
use crate::kernel::{Move, Point};
use crate::logic::{Builtin, Formula, Name, Names, Property, Term, fresh_name};
pub(super) use crate::methods::games::conditions::remainders;
use crate::methods::games::conditions::{ascending, is_root};
use crate::solver::tidy::minus_last;
use crate::solver::working::{Block, Derivation, Inline, Prose, Section, prose};

/// `dividend = quotient * divisor + remainder`, where `floor` is the quotient as a term.
#[derive(Clone)]
pub(super) struct Division {
    floor: Term,
    dividend: Name,
    divisor: Term,
    quotient: Name,
    remainder: Name,
}

/// `(a, b)`, or `a` alone.
pub(super) fn tuple<T: Into<Prose>>(items: impl IntoIterator<Item = T>) -> Prose {
    let items = items.into_iter().map(Into::into).collect_vec();
    let (open, close) = if items.len() == 1 { ("", "") } else { ("(", ")") };
    prose![open, Prose::joined(items, ", "), close]
}

/// A position without its parameters, which no move changes.
pub(crate) fn position_in_words(rules: &crate::kernel::Rules, position: &[Term]) -> Prose {
    let piles = super::scenes::piles(rules);
    if piles.is_empty() { tuple(position) } else { tuple(piles.iter().map(|&pile| &position[pile])) }
}

pub(super) fn is_irrational(term: &Term) -> bool {
    term.contains(is_root)
}

/// The negation of a condition, without `not` where there is a word for it.
pub(super) fn denied(formula: &Formula) -> Formula {
    match formula {
        Formula::Is(term, Property::Odd) => Formula::Is(term.clone(), Property::Even),
        Formula::Is(term, Property::Even) => Formula::Is(term.clone(), Property::Odd),
        Formula::Divides(modulus, multiple) => {
            !Formula::Congruent { left: multiple.clone(), right: 0.into(), modulus: modulus.clone() }
        }
        Formula::Or(parts) => Formula::all(parts.iter().map(denied)),
        Formula::And(parts) => Formula::any(parts.iter().map(denied)),
        _ => !formula.clone(),
    }
}

/// The conditions, with any two that bound one term joined as in `n < m < 2n`.
pub(super) fn chained(conditions: impl IntoIterator<Item = Formula>) -> Vec<Formula> {
    let join = |first: &Formula, second: &Formula| {
        let ((low, r, middle), (shared, s, high)) = (ascending(first)?, ascending(second)?);
        (middle == shared && middle.as_rational().is_none())
            .then(|| low.compare(r, middle).and(shared.compare(s, high)))
    };
    let mut joined: Vec<Formula> = Vec::new();
    for next in conditions.into_iter().unique() {
        match joined.iter().enumerate().find_map(|(at, old)| Some((at, join(old, &next).or_else(|| join(&next, old))?)))
        {
            Some((at, chain)) => joined[at] = chain,
            None => joined.push(next),
        }
    }
    joined
}

/// Each quotient of a pile by a variable among the choices, with its dividend and divisor.
pub(super) fn divisions<'m>(moves: impl Iterator<Item = &'m Move>) -> Vec<(Term, Name, Term)> {
    let mut found = Vec::new();
    for choice in moves.flat_map(|chosen| &chosen.choices) {
        choice.walk(&mut |term| {
            if let Term::Call(Builtin::Floor, inner) = term
                && let Term::Div(dividend, divisor) = &inner[0]
                && let Term::Variable(dividend) = &**dividend
                && !divisor.free_variables().is_empty()
                && !divisor.mentions(dividend)
                && !is_irrational(divisor)
            {
                found.push((term.clone(), dividend.clone(), (**divisor).clone()));
            }
        });
    }
    found.into_iter().unique().collect()
}

/// The greatest closed irrational parts of a term.
fn thresholds(term: &Term, found: &mut Vec<Term>) {
    if is_irrational(term) && term.free_variables().is_empty() {
        found.push(term.clone());
    } else {
        term.for_children(&mut |child| thresholds(child, found));
    }
}

/// The sum with its brackets opened, and without the terms that cancel.
fn cancelled(parts: &[Term]) -> Term {
    let opened = parts.iter().flat_map(|part| match part {
        Term::Neg(inner) if let Term::Add(inner) = &**inner => inner.iter().map(|x| -x.clone()).collect(),
        Term::Add(inner) => inner.to_vec(),
        _ => vec![part.clone()],
    });
    let mut kept = Vec::new();
    for part in opened {
        match kept.iter().position(|other| *other == -part.clone()) {
            Some(opposite) => drop(kept.remove(opposite)),
            None => kept.push(part),
        }
    }
    Term::add_all(kept)
}

fn rewrite_prose(prose: &mut Prose, rewrite: &mut dyn FnMut(&Term) -> Term) {
    for inline in &mut prose.0 {
        match inline {
            Inline::Term(term) => *term = rewrite(term),
            Inline::Formula(formula) => *formula = formula.map_terms(rewrite),
            Inline::Text(_) | Inline::Code(_) | Inline::Line(_) | Inline::Cite(_) => {}
        }
    }
}

fn rewrite_blocks(blocks: &mut Derivation, rewrite: &mut dyn FnMut(&Term) -> Term) {
    for block in blocks {
        match block {
            Block::Paragraph(prose) => rewrite_prose(prose, rewrite),
            Block::Section(Section { title, body }) => {
                rewrite_prose(title, rewrite);
                rewrite_blocks(body, rewrite);
            }
            _ => {}
        }
    }
}

impl Explainer<'_, '_> {
    pub fn taken_names(&self) -> Names {
        let choices = (0..self.rules.moves.len()).flat_map(|family| self.choices(family));
        let defined = self.prover.context.theory.problem.definitions.keys();
        self.rules.game.coordinates.iter().chain(defined).cloned().chain(choices).collect()
    }

    /// Collects like terms, but leaves alone a product with an irrational factor and the form of each call.
    fn collected(&mut self, term: &Term) -> Term {
        let is_opaque = |part: &Term| matches!(part, Term::Call(..) | Term::Apply(_) | Term::If(_) | Term::Div(..));
        if term.contains(is_opaque) {
            return match term.map_children(&mut |child| self.collected(child)) {
                Term::Add(parts) => cancelled(&parts),
                Term::Mul(parts) => Term::mul_all(parts.iter().cloned()),
                other => other,
            };
        }
        let Ok(collected) = self.prover.expanded(term).map(minus_last) else { return term.clone() };
        let is_better = !matches!(collected, Term::Add(_)) || collected.to_string().len() < term.to_string().len();
        if is_better { collected } else { term.clone() }
    }

    /// The term as it is displayed.
    pub fn term(&mut self, term: &Term) -> Term {
        let Some(Division { floor, dividend, divisor, quotient, remainder }) = self.division.clone() else {
            return self.collected(term);
        };
        let named = term.swap(&floor, &(&quotient).into());
        if named == *term {
            return self.collected(term);
        }
        self.collected(&named.replace(&dividend, Term::from(&quotient) * divisor + &remainder))
    }

    pub fn formula(&mut self, formula: &Formula) -> Formula {
        formula.map_terms(&mut |term| self.term(term))
    }

    /// The conditions as a list in words, without those that hold whatever the variables are.
    pub fn conditions(&mut self, conditions: &[Formula]) -> Option<Prose> {
        let mut shown = conditions.iter().map(|condition| self.formula(condition)).collect_vec();
        shown.retain(|condition| match condition {
            Formula::Compare(left, _, right) => {
                !self.prover.poly(&(left - right)).is_ok_and(|gap| gap.as_constant().is_some())
            }
            _ => !condition.free_variables().is_empty(),
        });
        let shown = chained(shown);
        (!shown.is_empty()).then(|| Prose::list(shown, "and"))
    }

    pub fn position(&mut self, position: &[Term]) -> Prose {
        let shown = position.iter().map(|x| self.term(x)).collect_vec();
        position_in_words(self.rules, &shown)
    }

    /// `k = 1 and j = 2`.
    pub fn choices_in_words(&mut self, chosen: &Move) -> Prose {
        let pairs = self.choices(chosen.family).into_iter().zip(&chosen.choices);
        Prose::list(pairs.map(|(name, value)| prose![Term::from(&name), " = ", self.term(value)]), "and")
    }

    /// Names the quotient and remainder of the one division by a variable that these moves make.
    pub fn name_division<'m>(&mut self, scene: &Scene, moves: impl Iterator<Item = &'m Move>) -> Option<Prose> {
        let (floor, dividend, divisor) = divisions(moves).into_iter().exactly_one().ok()?;
        self.shows(scene, &divisor.above(0)).then_some(())?;
        let [quotient, remainder] = ["q", "r"].map(|hint| fresh_name(hint, &self.taken_names()));
        let (q, r) = (Term::from(&quotient), Term::from(&remainder));
        let product = match &divisor {
            Term::Mul(factors) => &factors[0] * &q * Term::mul_all(factors[1..].iter().cloned()),
            _ => &q * &divisor,
        };
        let bounds = Term::from(0).at_most(&r).and(r.below(&divisor));
        let words = prose!["Write ", Term::from(&dividend).equals(product + &r), " with ", bounds, "."];
        self.division = Some(Division { floor, dividend, divisor, quotient, remainder });
        Some(words)
    }

    /// Where `fact` is `known` with a bound put for one variable, the working, such as
    /// `phi*(m - n) < phi*(phi*n - n) = n`. This is where a threshold's equation is used.
    pub fn by_substitution(&mut self, scene: &Scene, fact: &Formula, known: &[Formula]) -> Option<Prose> {
        let shown = self.formula(fact);
        let (low, relation, high) = ascending(&shown).filter(|_| shown.contains(is_root))?;
        for known in known.iter().map(|known| self.formula(known)).collect_vec() {
            let Some((below, _, above)) = ascending(&known) else { continue };
            for (side, other) in [(below, above), (above, below)] {
                let (name, bound) = match side {
                    Term::Variable(name) => (name, other.clone()),
                    Term::Mul(parts) if let [factor, Term::Variable(name)] = &parts[..] => (name, other / factor),
                    _ => continue,
                };
                for (start, relation, end) in [(low, relation, high), (high, relation.reversed(), low)] {
                    let middle = start.replace(name, &bound);
                    if start.mentions(name)
                        && middle != *end
                        && self.prover.poly(&(&middle - end)).is_ok_and(|rest| rest.is_zero())
                        && self.shows(scene, &self.unnamed(&start.compare(relation, &middle)))
                    {
                        return Some(prose![start.compare(relation, &middle), " = ", end]);
                    }
                }
            }
        }
        None
    }

    /// A displayed formula, in the game's own coordinates again.
    fn unnamed(&self, formula: &Formula) -> Formula {
        let Some(Division { floor, dividend, divisor, quotient, remainder }) = &self.division else {
            return formula.clone();
        };
        formula.replace(remainder, Term::from(dividend) - floor * divisor).replace(quotient, floor)
    }

    /// The irrational numbers in the condition.
    pub fn thresholds(&mut self) -> Vec<(Term, Number)> {
        let mut found = Vec::new();
        self.losing.for_terms(&mut |term| thresholds(term, &mut found));
        let valued =
            found.into_iter().unique().map(|x| Some((x.clone(), self.evaluator.value(&x, &Point::new()).ok()?)));
        valued.flatten().filter(|(_, value)| value.surds().len() == 1).collect()
    }

    /// Gives each long threshold a letter, and opens with the equations that define them.
    pub fn with_thresholds_named(&mut self, mut blocks: Derivation) -> Derivation {
        let (mut taken, mut definitions) = (self.taken_names(), Vec::new());
        let letters = ["alpha", "beta", "gamma", "delta"].into_iter().cycle();
        for ((threshold, value), letter) in self.thresholds().into_iter().zip(letters) {
            if matches!(threshold, Term::Call(Builtin::Sqrt, _)) {
                continue;
            }
            let name = fresh_name(letter, &taken);
            taken.insert(name.clone());
            let symbol = if is_root(&threshold) { threshold.clone() } else { Term::from(&name) };
            rewrite_blocks(&mut blocks, &mut |term| term.swap(&threshold, &symbol));
            let trace = Number::from(value.rational_part().clone()) * Number::from(2);
            let rest = value.pow(2) - &trace * &value;
            let scale = Number::from(trace.rational_part().gcd(rest.rational_part()).denominator());
            let [a, b, c] = [scale.clone(), trace * &scale, rest * &scale].map(|x| Term::from(&x));
            let x = Term::from(&name);
            let equation = (a * x.pow(2)).equals(self.collected(&(b * &x + c)));
            if let Ok(lemma) = self.prover.prove(&equation.replace(&name, &threshold), &[]) {
                self.prover.show(&lemma);
            }
            let equation = equation.replace(&name, &symbol);
            definitions.push(prose![symbol.equals(&value), ", so that ", equation]);
        }
        if !definitions.is_empty() {
            blocks.insert(0, Block::Paragraph(prose!["Write ", Prose::joined(definitions, "; and "), "."]));
        }
        blocks
    }
}
