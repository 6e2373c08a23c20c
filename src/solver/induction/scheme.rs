//! The frame of a proof by induction: its variable, its base cases, and what its step assumes.

use itertools::Itertools;

use crate::kernel::Goal;
use crate::logic::{Domain, Formula, Name, Relation, Term};
use crate::solver::working::{Block, Derivation, Prose, prose};
use crate::solver::{Lemma, Prover, Search, unless_stuck};

/// A base case shows a value longer than this as it is written.
const LONGEST_VALUE: usize = 24;

/// The step goes from the claim at n, ..., n + `order` - 1 to the claim at n + `reach`.
#[derive(Clone)]
pub(crate) struct Scheme {
    pub claim: Formula,
    pub n: Name,
    /// The least value of `n`. It is an integer that does not mention `n`.
    pub first: Term,
    /// The conditions of the range, those on `n` included.
    pub hypothesis: Formula,
    pub order: i64,
    /// At least `order`. It is more where the range skips values, as the odd numbers do.
    pub reach: i64,
    /// The step holds only from n = `first` + `delay`, so that many more values are base cases.
    pub delay: i64,
}

impl Scheme {
    /// Simple induction on each integer variable of the claim that has a least value.
    pub fn candidates(prover: &mut Prover, goal: &Goal) -> Search<Vec<Self>> {
        let hypothesis = prover.context.theory.duties(goal)?.hypothesis;
        let claim = goal.claim.map_terms(&mut |term| prover.write_out(term));
        let mut schemes = Vec::new();
        let demanded = prover.context.demand().and_then(|induction| induction.on.as_ref());
        let variables = goal.range.variables.iter().filter(|v| demanded.is_none_or(|name| *name == v.name));
        for variable in variables.filter(|v| v.domain != Domain::Real && claim.mentions(&v.name)) {
            let Some(first) = prover.least_value(&goal.range.formula(), &variable.name)? else { continue };
            schemes.push(Self::simple(hypothesis.clone(), &variable.name, first, claim.clone()));
        }
        Ok(schemes)
    }

    /// From n to n + 1.
    pub fn simple(hypothesis: Formula, n: &Name, first: Term, claim: Formula) -> Self {
        Self { claim, n: n.clone(), first, hypothesis, order: 1, reach: 1, delay: 0 }
    }

    /// The same over the integers from `first` on, where `context` holds.
    pub fn upwards(context: &Formula, n: &Name, first: Term, claim: Formula) -> Self {
        let index = Term::from(n);
        Self::simple(Formula::all([context.clone(), index.integer(), index.at_least(&first)]), n, first, claim)
    }

    /// The same with a step that assumes the claim at so many values.
    pub fn of_order(&self, order: i64, delay: i64) -> Self {
        Self { order, reach: order, delay, ..self.clone() }
    }

    pub fn variable(&self) -> Term {
        Term::from(&self.n)
    }

    /// `term` at n + `offset`, with its brackets collected.
    pub fn shifted(&self, prover: &mut Prover, term: &Term, offset: i64) -> Term {
        if offset == 0 {
            term.clone()
        } else {
            prover.collect_brackets(&term.replace(&self.n, self.variable() + offset))
        }
    }

    /// The claim at n + `offset`.
    pub fn claim_at(&self, prover: &mut Prover, offset: i64) -> Formula {
        self.claim.map_terms(&mut |term| self.shifted(prover, term, offset))
    }

    /// What the step knows besides the induction hypothesis.
    pub fn scope(&self) -> Formula {
        let n = self.variable();
        let ahead = self.hypothesis.replace(&self.n, &n + self.reach);
        Formula::all([self.hypothesis.clone(), n.at_least(&self.first + self.delay), ahead])
    }

    /// The induction hypothesis.
    pub fn assumed(&self) -> Formula {
        Formula::all((0..self.order).map(|offset| self.claim.replace(&self.n, self.variable() + offset)))
    }

    /// The scope and the induction hypothesis together.
    pub fn given(&self) -> Formula {
        self.scope().and(self.assumed())
    }

    /// What the step must show.
    pub fn wanted(&self) -> Formula {
        self.claim.replace(&self.n, self.variable() + self.reach)
    }

    /// The claim on its whole range.
    pub fn statement(&self) -> Formula {
        self.hypothesis.implies(self.claim.clone())
    }

    /// The values of `n` that the step does not reach.
    pub fn bases(&self, prover: &mut Prover) -> Search<Vec<Term>> {
        (0..self.delay + self.reach).map(|offset| prover.tidy(&(&self.first + offset))).collect()
    }

    /// Proves the statement from the statement at each base, and a `step` by which `given` implies `wanted`
    /// once n - `reach` is put for n.
    pub fn close(&self, prover: &mut Prover, bases: &[(Term, Lemma)], step: Lemma) -> Search<Lemma> {
        let (n, statement) = (self.variable(), self.statement());
        let (measure, mut lemmas) = (&n - &self.first, vec![step]);
        for (base, proved) in bases {
            let there = prover.prove(&statement.replace(&self.n, base), std::slice::from_ref(proved))?;
            let equal = prover.congruence(&statement, &self.n, base)?;
            lemmas.push(prover.conjoin(&n.equals(base).implies(statement.clone()), &[there, equal])?);
        }
        let instances =
            (0..self.order).map(|offset| [(self.n.clone(), &n + (offset - self.reach))].into()).collect_vec();
        // A range without holes is seen to apart from the claim, whose atoms would only crowd the search.
        let bears = |part: &Formula| !part.free_variables().is_disjoint(&measure.free_variables());
        let range = Formula::all(self.hypothesis.conjuncts().into_iter().filter(bears));
        let earlier = instances.iter().map(|at| range.and(measure.natural()).substitute(at));
        let reached = Formula::all(earlier).and((&n - self.reach).at_least(&self.first + self.delay));
        let cases = Formula::any(bases.iter().map(|(base, _)| n.equals(base)).chain([reached]));
        lemmas.extend(unless_stuck(prover.prove(&range.implies(cases), &[]))?);
        prover.descend(&statement, &measure, &instances, &lemmas)
    }

    /// Proves the base cases, and with them the statement. `step` says that `given` implies `wanted`, and
    /// `working` shows why. `background` is what the base cases may use, at their own values of `n`.
    pub fn conclude(
        &self,
        prover: &mut Prover,
        step: &Lemma,
        working: Derivation,
        background: &[Lemma],
    ) -> Search<(Lemma, Derivation)> {
        let (mut bases, mut checks) = (Vec::new(), Vec::new());
        for base in self.bases(prover)? {
            let there = background.iter().map(|lemma| prover.at(lemma, &self.n, &base));
            let there = there.collect::<Search<Vec<_>>>()?;
            bases.push((base.clone(), prover.prove(&self.statement().replace(&self.n, &base), &there)?));
            checks.push(self.check_at(prover, &base)?);
        }
        let step = prover.at(step, &self.n, self.variable() - self.reach)?;
        let lemma = self.close(prover, &bases, step)?;

        Ok((lemma, self.write_up(prover, checks, working)?))
    }

    /// The proof as a reader sees it.
    pub fn write_up(&self, prover: &mut Prover, bases: Derivation, mut step: Derivation) -> Search<Derivation> {
        let (n, next) = (self.variable(), self.variable() + self.reach);
        let reached =
            Formula::all([self.hypothesis.replace(&self.n, &next), n.integer(), n.at_least(&self.first + self.delay)]);
        for earlier in (0..self.order).map(|offset| &n + offset) {
            if prover.attempt(&reached, &self.hypothesis.replace(&self.n, &earlier), &[])?.is_none() {
                let case = prose!["Where the range has ", &next, " but not ", &earlier];
                step.push(Block::Paragraph(prose![case, ", algebra gives this without the claim at ", earlier, "."]));
            }
        }
        let assumed = match self.order {
            ..=3 => Prose::list((0..self.order).map(|offset| &n + offset), "and"),
            _ => prose![&n, " to ", &n + (self.order - 1)],
        };
        let from = match self.delay {
            0 => prose![],
            delay => prose![", where ", n.at_least(prover.tidy(&(&self.first + delay))?)],
        };
        let title = prose!["Step. Assume the claim at ", assumed, from, "."];
        Ok(vec![outline(&self.n, Block::section(prose!["Base."], bases), Block::section(title, step))])
    }

    /// If the range leaves `base` out, the proof of that, and the base case that says so.
    pub fn outside(&self, prover: &mut Prover, base: &Term) -> Search<Option<(Lemma, Block)>> {
        let lemma = prover.attempt(&Formula::Truth(true), &!self.hypothesis.replace(&self.n, base), &[])?;
        let remark = prose!["The range leaves out ", self.variable().equals(base), ", so there is nothing to check."];
        Ok(lemma.map(|lemma| (lemma, Block::Paragraph(remark))))
    }

    /// A base case as a student checks it.
    fn check_at(&self, prover: &mut Prover, base: &Term) -> Search<Block> {
        if let Some((_, remark)) = self.outside(prover, base)? {
            return Ok(remark);
        }
        let mut value = |term: &Term| {
            let plain = prover.value(term).or_else(|| prover.tidy(term).ok());
            plain
                .filter(|plain| plain.to_string().len() <= LONGEST_VALUE)
                .unwrap_or_else(|| prover.collect_brackets(term))
        };
        let reading = match self.claim.replace(&self.n, base).map_terms(&mut value) {
            Formula::Compare(left, Relation::Eq, right) if left == right => prose!["both sides are ", left],
            Formula::Compare(left, Relation::Eq, right) => {
                let plainer =
                    if left.contains(|part| matches!(part, Term::Series(_) | Term::Apply(_))) { right } else { left };
                prose!["both sides are ", prover.tidy(&plainer)?]
            }
            values => prose!["it says that ", values, ", which is true"],
        };
        Ok(Block::Paragraph(prose!["At ", self.variable().equals(base), " ", reading, "."]))
    }
}

/// A proof by induction, from its two sections.
pub(crate) fn outline(n: &Name, base: Block, step: Block) -> Block {
    Block::section(prose!["Proof by induction on ", Term::from(n), "."], vec![base, step])
}

impl Prover<'_> {
    /// The best lower bound that the conjuncts of `given` set on the integer `n`.
    pub fn least_value(&mut self, given: &Formula, n: &Name) -> Search<Option<Term>> {
        let (variable, mut best) = (Term::from(n), None::<Term>);
        for (side, relation, other) in given.conjuncts().iter().flat_map(Formula::comparisons) {
            let gap = match relation {
                Relation::Ge if side.mentions(n) => 0,
                Relation::Gt if side.mentions(n) => 1,
                Relation::Ne if side == variable && best.as_ref() == Some(&other) => 1,
                _ => continue,
            };
            let bound = self.expanded(&(&variable - &side + other + gap))?;
            if bound.mentions(n) || bound.as_rational().is_some_and(|x| !x.is_integer()) {
                continue;
            }
            let is_better = match (&best, bound.as_rational()) {
                (None, _) => true,
                (Some(best), Some(bound)) if let Some(best) = best.as_rational() => bound > best,
                // A bound in other variables that is written as one is taken to be the stronger.
                (_, None) if side == variable => true,
                (Some(best), _) => self.holds(given, &bound.at_least(best)),
            };
            best = if is_better { Some(self.tidy(&bound)?) } else { best };
        }
        Ok(best)
    }
}
