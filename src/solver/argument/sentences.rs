//! One step of an argument in words: what was multiplied by what and added, or which fact was used.

use itertools::Itertools;

use super::Teller;
use super::pace::Telling;
use super::trail::Step;
use crate::algebra::{Number, Poly};
use crate::kernel::{Axiom, Node, Prop, Sign, Signed};
use crate::logic::{Formula, Relation, Term};
use crate::solver::record::{Inference, LineId, Multiple};
use crate::solver::tidy::{minus_last, sum_from_plus, times};
use crate::solver::working::{Block, Derivation, Link, Prose, prose};
use crate::solver::{Deduction, Lemma, Prover, Search, unless_stuck};

/// "Add twice A to B", for multiples of comparisons. The multipliers are scaled to be whole, and the sum comes too.
pub(crate) fn sum_of(prover: &mut Prover, parts: &[(Poly, Formula)]) -> Search<(Prose, Poly)> {
    let unit = parts.iter().map(|(times, _)| times.content()).reduce(|a, b| a.gcd(&b)).unwrap_or(1.into());
    let is_minus = |times: &Poly| times.terms().iter().all(|(_, c)| c.sign().is_lt());
    let sign = if parts.iter().all(|(times, _)| is_minus(times)) { -1 } else { 1 };
    let (scale, mut total) = (Number::from(sign) / Number::from(unit), Poly::zero());
    let (mut plus, mut minus) = (Vec::new(), Vec::new());
    for (times, formula) in parts {
        let times = times.scale(&scale);
        total = total + &times * prover.poly(&gap(formula))?;
        let (size, side) = if is_minus(&times) { (-times, &mut minus) } else { (times, &mut plus) };
        let words = match size.to_i64() {
            Some(1) => prose![formula],
            Some(2) => prose!["twice ", formula],
            _ => prose![prover.factored(&size), " times ", formula],
        };
        side.insert(if size == Poly::one() { side.len() } else { 0 }, words);
    }
    let words = match (&plus[..], minus.is_empty()) {
        ([only], true) => prose!["Take ", only.clone()],
        ([first, second], true) => prose!["Add ", first.clone(), " to ", second.clone()],
        (_, true) => prose!["Add up ", Prose::list(plus, "and")],
        ([only], false) => prose!["Subtract ", Prose::list(minus, "and"), " from ", only.clone()],
        _ => prose!["Add ", Prose::list(plus, "and"), ", and subtract ", Prose::list(minus, "and")],
    };
    Ok((words, total))
}

/// The greater side minus the lesser, or the left minus the right.
fn gap(formula: &Formula) -> Term {
    match formula {
        Formula::Compare(left, Relation::Lt | Relation::Le, right) => right - left,
        Formula::Compare(left, _, right) => left - right,
        _ => 0.into(),
    }
}

/// What a step rests on.
pub(super) enum Basis {
    Sum(Vec<Multiple>),
    /// That an integer is at most 0 or at least 1.
    Whole,
    /// A fact or an earlier statement, with the words that cite it, if it has a name.
    Known(Option<Prose>),
    Silent,
}

impl Teller<'_, '_> {
    pub(super) fn basis_of(&self, step: &Step) -> Basis {
        step.lines.first().map_or(Basis::Known(None), |&line| self.basis(line))
    }

    fn basis(&self, line: LineId) -> Basis {
        match &self.prover.lines[line.0] {
            _ if let Some(title) = self.prover.titles.get(&line) => Basis::Known(Some(title.clone())),
            Inference::Combine(multiples) => Basis::Sum(multiples.clone()),
            Inference::Integer(_) => Basis::Whole,
            Inference::From(.., build) if matches!(build(0), crate::kernel::Step::Induction { .. }) => {
                Basis::Known(Some(prose!["a routine induction"]))
            }
            Inference::From(premise, ..) => self.basis(*premise),
            Inference::Axiom(Axiom::Earlier(place) | Axiom::Assumption(place)) => {
                Basis::Known(Some(self.prover.citation(*place)))
            }
            Inference::Axiom(Axiom::Unfold(_)) => Basis::Known(Some(prose!["definition"])),
            Inference::Axiom(Axiom::Fact { name, .. }) => match &**name {
                "inverse" | "square-is-not-negative" => Basis::Silent,
                "pascal" => Basis::Known(Some(prose!["Pascal's rule"])),
                "irrational-root" => Basis::Known(Some(prose!["the irrationality of the root"])),
                _ => Basis::Known(None),
            },
            _ => Basis::Known(None),
        }
    }

    /// The names of the theorems and earlier statements that the lines use.
    pub(super) fn cited(&self) -> Vec<Prose> {
        let name = |line: &Lemma| if let Basis::Known(name) = self.basis(line.line) { name } else { None };
        self.lines.iter().filter_map(name).unique_by(|name| format!("{name:?}")).collect()
    }

    /// What no reader asks about: that a sum of products of integers is one, or that x times 1/x is 1.
    pub(super) fn is_tacit(&self, prop: Prop) -> bool {
        match self.prover.normaliser.node(prop) {
            Node::Integer(poly) => !prop.is_negated() && poly.terms().iter().all(|(_, c)| c.is_integer()),
            _ => self.is_instance(prop, "inverse"),
        }
    }

    fn is_instance(&self, prop: Prop, fact: &str) -> bool {
        self.lines.iter().any(|line| {
            let states = line.prop == prop
                || matches!(self.prover.normaliser.node(line.prop), Node::And(parts) if parts.last() == Some(&!prop));
            states && matches!(&self.prover.lines[line.line.0], Inference::Axiom(Axiom::Fact { name, .. }) if **name == *fact)
        })
    }

    /// Nothing if the step goes without saying, or cannot be shown to have a value.
    pub(super) fn sentence(
        &mut self,
        given: &Formula,
        step: &Step,
        telling: Telling,
        is_claim: bool,
    ) -> Search<Derivation> {
        let (Telling { premises, is_merged, rounds }, basis) = (telling, self.basis_of(step));
        if !is_claim && (self.is_tacit(step.prop) || matches!(basis, Basis::Silent)) {
            return Ok(Vec::new());
        }
        let lemmas = self.lines.iter().filter(|line| step.lines.contains(&line.line)).cloned().collect_vec();
        let because = Prose::list(premises.iter().map(|&premise| self.formula(premise)), "and");
        let among = if rounds { " for integers" } else { "" };
        if step.prop == Prop::FALSE {
            let identity = if let Basis::Sum(sum) = &basis { self.absurdity(given, sum, "Then")? } else { None };
            return Ok(identity.unwrap_or_else(|| {
                vec![Block::Paragraph(match &premises[..] {
                    &[a, b] if a == !b => prose!["This contradicts ", self.formula(b), "."],
                    [] => prose!["That is impossible."],
                    [_] => prose!["But ", because, " is impossible", among, "."],
                    [_, _] => prose!["But ", because, " contradict each other", among, "."],
                    _ => prose!["But ", because, " cannot all hold", among, "."],
                })]
            }));
        }
        let Some(line) = unless_stuck(self.prover.line(given, &self.formula(step.prop), &lemmas))? else {
            return Ok(Vec::new());
        };
        if let Basis::Sum(sum) = &basis
            && (!is_merged || sum.iter().any(|part| part.of.len() > 1))
            && let Some(working) = self.combination(given, step.prop, sum, prose![line.clone()])?
        {
            return Ok(working);
        }
        if let Basis::Sum(sum) = &basis
            && let denied = !self.formula(step.prop)
            && let Some(working) =
                self.absurdity(&given.and(denied.clone()), sum, prose!["If we had ", denied, ", then"])?
        {
            return Ok([working, vec![Block::Paragraph(prose!["So ", line, "."])]].concat());
        }
        let words = match (basis, premises.is_empty()) {
            (Basis::Sum(_) | Basis::Whole, false) if rounds => {
                prose!["From ", because, ", rounding to integers, we get ", line]
            }
            (Basis::Sum(_), false) if premises.len() > 1 && premises.iter().all(|&x| self.is_equation(x)) => {
                prose!["Use ", because, ", and simplify. This gives ", line]
            }
            (Basis::Sum(_), false) => prose!["From ", because, " we get ", line],
            (Basis::Silent, _) if let Some(square) = lemmas.first().filter(|x| x.prop == step.prop) => {
                prose!["A square is never negative, and ", &square.formula, " says that ", line]
            }
            (Basis::Known(Some(name)), true) => prose!["By ", name, ", ", line],
            (Basis::Known(Some(name)), false) => prose!["As ", because, ", we have ", line, " by ", name],
            (_, true) => prose!["We have ", line],
            (_, false) => prose!["As ", because, ", we have ", line],
        };
        Ok(vec![Block::Paragraph(prose![words, "."])])
    }

    /// A multiple in terms of the gaps of its comparisons, as the reader sees them.
    fn as_written(&mut self, Multiple { times, of }: &Multiple) -> Search<(Poly, Vec<Formula>)> {
        let mut times = times.clone();
        for &prop in of {
            let written = self.prover.poly(&gap(&self.formula(prop)))?;
            if let Some(Signed { poly, .. }) = self.prover.signed(prop).filter(|_| !written.is_zero()) {
                times = times.scale(&(poly.leading_coefficient() / written.leading_coefficient()));
            }
        }
        Ok((times, of.iter().map(|&prop| self.formula(prop)).collect()))
    }

    pub(super) fn is_equation(&self, prop: Prop) -> bool {
        self.prover.signed(prop).is_some_and(|signed| signed.sign == Sign::Zero)
    }

    /// The step to `prop`, whose denial makes `sum` absurd.
    fn combination(
        &mut self,
        given: &Formula,
        prop: Prop,
        sum: &[Multiple],
        line: Prose,
    ) -> Search<Option<Derivation>> {
        let (own, others): (Vec<_>, Vec<_>) = sum.iter().cloned().partition(|part| part.of.contains(&!prop));
        let Ok(Multiple { times, of }) = own.into_iter().exactly_one() else { return Ok(None) };
        let (Some(weight), [_]) = (times.as_constant(), &of[..]) else { return Ok(None) };
        let others = others.into_iter().filter(|part| !part.of.iter().any(|&x| self.is_tacit(x))).collect_vec();
        let is_complete = others.len() + 1 == sum.len();
        let (claim, parts) = (self.formula(prop), others.iter().map(|part| part.of[0]).unique().collect_vec());
        let (equations, rest): (Vec<_>, Vec<_>) = parts.iter().partition(|&&part| self.is_equation(part));
        let list = |props: &[Prop]| Prose::list(props.iter().map(|&prop| self.formula(prop)), "and");
        let is_numeric = others.iter().all(|part| part.times.degree() == 0);
        let words = match &rest[..] {
            _ if !is_complete || others.is_empty() => return Ok(None),
            _ if others.iter().any(|part| self.is_product(part)) => {
                let Formula::Compare(_, relation, _) = &claim else { return Ok(None) };
                let (scale, first) = (weight.abs().inverse(), gap(&claim));
                let scaled = others.iter().map(|x| Multiple { times: x.times.scale(&scale), of: x.of.clone() });
                let relation = match relation {
                    Relation::Gt | Relation::Lt => Relation::Gt,
                    Relation::Ge | Relation::Le => Relation::Ge,
                    Relation::Eq | Relation::Ne => return Ok(None),
                };
                let is_sign = matches!(&claim, Formula::Compare(a, _, b) if a.is_zero() || b.is_zero());
                let ending = (!is_sign).then(|| Block::Paragraph(prose!["So ", line, "."]));
                let chain = self.products(given, first, &scaled.collect_vec(), relation)?;
                let opening = Block::Paragraph(prose!["We have"]);
                return Ok(chain.map(|chain| [opening, chain].into_iter().chain(ending).collect()));
            }
            _ if parts.len() == 1 && is_numeric => prose!["From ", list(&parts), " we get ", line],
            [_] if !is_numeric || equations.len() == 1 => {
                prose!["With ", list(&equations), ", ", list(&rest), " gives ", line]
            }
            _ => {
                let mut written = Vec::new();
                for part in &others {
                    let (times, of) = self.as_written(part)?;
                    written.push((times, of[0].clone()));
                }
                prose![sum_of(self.prover, &written)?.0, ". This gives ", line]
            }
        };
        Ok(Some(vec![Block::Paragraph(prose![words, "."])]))
    }

    fn is_product(&self, part: &Multiple) -> bool {
        part.of.len() > 1 || part.of.iter().any(|&prop| self.is_instance(prop, "square-is-not-negative"))
    }

    fn is_strict(&self, part: &Multiple) -> bool {
        part.of.iter().all(|&prop| self.prover.signed(prop).is_some_and(|x| x.sign == Sign::Positive))
    }

    fn total<'m>(&self, parts: impl IntoIterator<Item = &'m Multiple>) -> Poly {
        let factor = |&prop: &Prop| self.prover.signed(prop).map_or_else(Poly::one, |signed| signed.poly);
        parts.into_iter().map(|part| part.of.iter().map(factor).fold(part.times.clone(), |a, b| a * b)).sum()
    }

    /// Whether the sum is absurd only because a product in it is more than 0.
    fn needs_strict_product(&self, sum: &[Multiple]) -> bool {
        self.total(sum).is_zero() && !sum.iter().any(|part| !self.is_product(part) && self.is_strict(part))
    }

    /// The search learns the sign of a term before it squares it. The square alone ends the argument.
    pub(super) fn by_a_square(&mut self, given: &Formula, step: &Step) -> Search<Option<Derivation>> {
        let (Basis::Sum(sum), denied) = (self.basis_of(step), !step.prop) else { return Ok(None) };
        let own = sum.iter().filter(|part| part.of.contains(&denied)).collect_vec();
        if own.is_empty() || own.iter().any(|part| part.of != [denied; 2]) || self.needs_strict_product(&sum) {
            return Ok(None);
        }
        self.absurdity(given, &sum, "Then")
    }

    /// Products of comparisons that multiply out to the opposite of the other comparisons.
    fn absurdity(
        &mut self,
        given: &Formula,
        sum: &[Multiple],
        opening: impl Into<Prose>,
    ) -> Search<Option<Derivation>> {
        let is_zero = |part: &Multiple| part.of.iter().any(|&prop| self.is_equation(prop));
        let signed = sum.iter().filter(|part| !is_zero(part)).collect_vec();
        let is_ordered = |&prop: &Prop| self.prover.signed(prop).is_some_and(|x| x.sign != Sign::NonZero);
        if !signed.iter().any(|part| self.is_product(part)) || !signed.iter().flat_map(|part| &part.of).all(is_ordered)
        {
            return Ok(None);
        }
        let (used, denied): (Vec<_>, Vec<_>) = sum.iter().cloned().partition(|x| is_zero(x) || self.is_product(x));
        let denied = denied.iter().flat_map(|part| &part.of).unique().map(|&prop| self.formula(prop)).collect_vec();
        let ending = match denied.len() {
            0 => prose!["That is absurd."],
            1 => prose!["This contradicts ", &denied[0], "."],
            _ => prose!["That cannot be, as ", Prose::list(denied, "and"), "."],
        };
        let relation = if self.needs_strict_product(sum) { Relation::Gt } else { Relation::Ge };
        let chain = self.products(given, minus_last(self.prover.term(&self.total(&used))), &used, relation)?;
        Ok(chain.map(|chain| vec![Block::Paragraph(opening.into()), chain, Block::Paragraph(ending)]))
    }

    /// `first` as a sum of products of known sign, once the equations among them are used.
    fn products(
        &mut self,
        given: &Formula,
        first: Term,
        sum: &[Multiple],
        relation: Relation,
    ) -> Search<Option<Block>> {
        let (mut terms, mut zeros, mut left) = (Vec::new(), Vec::new(), self.prover.poly(&first)?);
        let (mut equations, mut signs) = (Vec::new(), Vec::new());
        for part in sum {
            let (weight, formulas) = self.as_written(part)?;
            let mut gaps = formulas.iter().map(|x| self.prover.collect_brackets(&gap(x))).collect_vec();
            for gap in gaps.iter_mut().filter(|gap| matches!(gap, Term::Neg(_))) {
                *gap = minus_last(self.prover.expanded(gap)?);
            }
            let product = self.prover.poly(&Term::mul_all(gaps.clone()))? * &weight;
            match part.of.iter().position(|&prop| self.is_equation(prop)) {
                Some(place) => {
                    let zero = self.prover.signed(part.of[place]).map(|signed| signed.poly).unwrap_or_default();
                    zeros.extend(product.divide(&zero).map(|multiplier| [multiplier, zero]));
                    equations.push(formulas[place].clone());
                }
                None => {
                    let powers = gaps.into_iter().dedup_with_count().map(|(count, gap)| gap.pow(count as i64));
                    terms.push(times(self.prover.factored(&weight), Term::mul_all(powers)));
                    let matters = |&(count, &prop): &(usize, &Prop)| {
                        (count % 2 == 1 || relation == Relation::Gt)
                            && !self.is_instance(prop, "square-is-not-negative")
                    };
                    signs.extend(part.of.iter().dedup_with_count().filter(matters).map(|(_, &prop)| prop));
                }
            }
            left = left - product;
        }
        let Some(constant) = left.as_constant() else { return Ok(None) };
        let total = sum_from_plus(terms) + Term::from(&constant);
        let (difference, mut deduction) = (self.prover.poly(&(&first - &total))?, Deduction::default());
        if !difference.is_zero() {
            deduction.combine(self.prover, &[difference], &zeros);
        }
        let exact = sum.iter().flat_map(|part| &part.of).filter(|&&prop| self.is_equation(prop));
        let equal = Formula::all(exact.map(|&prop| self.prover.formula(prop))).implies(first.equals(&total));
        let lemmas: Vec<Lemma> =
            [deduction.conclude(self.prover, equal)?].into_iter().chain(self.lines.clone()).collect();
        let by = Prose::list(equations.into_iter().unique(), "and");
        let by = if by.0.is_empty() { by } else { prose!["using ", by] };
        let signs = Prose::list(signs.into_iter().unique().map(|prop| self.formula(prop)), "and");
        let why = if signs.0.is_empty() { prose!["as no square is negative"] } else { prose!["as ", signs] };
        let mut links = Vec::from_iter((total != first).then(|| Link::equal(total, by)));
        links.push(Link { relation, term: 0.into(), reason: why });
        unless_stuck(self.prover.chain_under(given, first, links, &lemmas))
    }
}
