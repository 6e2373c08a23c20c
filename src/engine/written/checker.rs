//! Goes through the blocks of a proof, judges each link, and draws the conclusion.

use itertools::Itertools;

use super::game::Play;
use super::hypothesis::Hypothesis;
use super::reach::{Part, Said};
use super::routine::{self, Support, Task};
use super::scope::{Branch, Fact};
use super::witnesses::{Obtained, sought};
use super::{Checked, Objection, Scope, Supplied};
use crate::kernel::{Goal, Prop};
use crate::logic::{Formula, Names, Place, ProofStep, Reason, Relation, Term, WrittenLink, WrittenProof};
use crate::solver::working::{Block, Derivation, Prose, prose};
use crate::solver::{Context, Effort, Lemma, Prover, Search, Solution, is_number_theory, refute, unless_stuck};

/// For steps that are known to be true, and only need their cases counted off.
pub(super) const MANY_CASES: u32 = 4000;

pub(super) struct Checker<'t> {
    pub prover: Prover<'t>,
    pub hypothesis: Option<Hypothesis>,
    pub play: Option<Play<'t>>,
    /// The instances of the hypothesis used so far. Each gap is here too, so that it is reported only once.
    pub assumptions: Vec<Formula>,
    pub objections: Vec<Objection>,
    pub obtained: Vec<Obtained>,
    /// Every letter that has been obtained. Each is used once, so that an assumption may say what it is.
    pub letters: Names,
    /// That what is given after an `obtain` follows from what was given before it.
    pub bridges: Vec<Lemma>,
    pub supplied: Vec<Supplied>,
    /// The part of the proof that is being read.
    pub part: Part,
    /// The earlier statement that the link in hand names as its reason.
    pub cited: Option<usize>,
}

impl<'t> Checker<'t> {
    pub fn new(context: Context<'t>) -> Self {
        let (hypothesis, play, assumptions, objections, obtained, letters, bridges) = Default::default();
        let (prover, supplied, part, cited) = (Prover::new(context), Vec::new(), Part::Direct, None);
        Self { prover, hypothesis, play, assumptions, objections, obtained, letters, bridges, supplied, part, cited }
    }

    pub fn context(&self) -> Context<'t> {
        self.prover.context
    }

    pub fn directly(&mut self, goal: &Goal, proof: &WrittenProof) -> Checked<(Lemma, Derivation)> {
        self.argue(Scope::of(self.context().theory, goal)?, proof.heading, &proof.steps, &goal.claim, "the claim")
    }

    /// Checks a block that is to show `claim`, which the reader knows as `title`.
    pub fn argue(
        &mut self,
        mut scope: Scope,
        place: Place,
        steps: &[ProofStep],
        claim: &Formula,
        title: &str,
    ) -> Checked<(Lemma, Derivation)> {
        let (lemma, derivation) = self.show(&mut scope, place, steps, claim, title)?;
        let target = scope.target.clone().unwrap_or_else(|| claim.clone());
        Ok((self.release(&scope, &target, lemma)?, derivation))
    }

    /// The same, from the assumptions about the letters that the block obtains. The scope takes the claim's premises.
    pub fn show(
        &mut self,
        scope: &mut Scope,
        place: Place,
        steps: &[ProofStep],
        claim: &Formula,
        title: &str,
    ) -> Checked<(Lemma, Derivation)> {
        let target = scope.aim_at(claim);
        if scope.target.replace(target.clone()).as_ref() != Some(&target) {
            (scope.sought, scope.witnesses) = (sought(&target), Default::default());
        }
        let (branch, mut derivation) = self.block(scope.clone(), place, steps)?;
        let lemma = self.conclude(&branch, &[], &target, title)?;
        self.audit(&branch, &[], &target);
        if target == Formula::Truth(false) {
            derivation.push(Block::Paragraph(prose!["This is a contradiction."]));
            return Ok((lemma, derivation));
        }
        let shown = target.map_terms(&mut |term| self.prover.collect_brackets(term));
        if steps.is_empty()
            && self.context().wants_working()
            && let Ok((_, working)) = self.prover.aside(|prover| prover.explain(&branch.scope.given, &shown, &[]))
        {
            return Ok((lemma, working));
        }
        if steps.iter().any(|step| matches!(step, ProofStep::Symmetry(..))) {
            return Ok((lemma, derivation));
        }
        let each = if branch.cases.is_empty() { "" } else { " in every case" };
        derivation.push(Block::Paragraph(prose!["So ", shown, each, "."]));
        Ok((lemma, derivation))
    }

    /// Judges the links of a block. A `base` or a `step` is left to the induction.
    pub fn block(&mut self, mut scope: Scope, place: Place, steps: &[ProofStep]) -> Checked<(Branch, Derivation)> {
        let (mut cases, mut derivation) = (Vec::<Branch>::new(), Vec::new());
        for (position, step) in steps.iter().enumerate() {
            match step {
                ProofStep::Have(links) => derivation.extend(self.chain(&mut scope, links)?),
                ProofStep::Case(place, written, inner) => {
                    let condition = self.context().theory.guarded(&self.meaning(&scope, written))?;
                    let mut inside = Scope { is_narrowed: true, ..scope.clone() };
                    inside.suppose(condition.clone());
                    let (case, working) = self.block(inside, *place, inner)?;
                    let is_idle = |later: &ProofStep| {
                        matches!(
                            later,
                            ProofStep::Case(..) | ProofStep::Let(..) | ProofStep::Move(..) | ProofStep::Take(..)
                        )
                    };
                    if !steps[position..].iter().all(is_idle) {
                        self.export(&mut scope, &condition, &case.scope)?;
                    }
                    cases.push(Branch { condition, ..case });
                    let title = prose!["Case ", written, "."];
                    let routine = || vec![Block::Paragraph(prose!["Here the claim needs no further step."])];
                    derivation.push(Block::section(title, if working.is_empty() { routine() } else { working }));
                }
                ProofStep::Lemma(place, claim, inner) => derivation.push(self.lemma(&mut scope, *place, claim, inner)?),
                ProofStep::Suppose(place, condition, inner) => {
                    derivation.extend(self.suppose(&mut scope, *place, condition, inner)?);
                }
                ProofStep::Symmetry(place, condition) => {
                    let others = Formula::all(cases.iter().map(|case| !case.condition.clone()));
                    let (mut rest, steps) = (scope.clone(), &steps[position + 1..]);
                    rest.suppose(others.clone());
                    derivation.extend(self.by_symmetry(&mut rest, *place, condition, steps)?);
                    cases.push(Branch { place: *place, condition: others, scope: rest, cases: Vec::new() });
                    break;
                }
                ProofStep::Base(..) | ProofStep::Step(..) => {}
                ProofStep::Let(place, name, value) => {
                    scope.name(*place, name, value)?;
                    derivation.push(Block::Paragraph(prose!["Let ", Term::from(name), " = ", value, "."]));
                }
                ProofStep::Move(place, target) => derivation.push(self.move_to(&mut scope, *place, target)?),
                ProofStep::Obtain(place, witnesses) => derivation.push(self.obtain(&mut scope, *place, witnesses)?),
                ProofStep::Take(place, choices) if self.play.is_none() => {
                    derivation.push(self.choose(&mut scope, *place, choices)?);
                }
                ProofStep::Take(place, choices) => derivation.push(self.take(&mut scope, *place, choices)?),
            }
        }
        Ok((Branch { place, condition: Formula::Truth(true), scope, cases }, derivation))
    }

    pub fn meaning(&self, scope: &Scope, written: &Formula) -> Formula {
        let formula = written.substitute(&scope.names);
        self.play.as_ref().map(|play| play.without_outcomes(&formula)).unwrap_or(formula)
    }

    /// Lets the lines after a case use what it showed.
    fn export(&mut self, scope: &mut Scope, condition: &Formula, inside: &Scope) -> Search<()> {
        let results = inside.facts[scope.facts.len()..].iter().filter(|fact| fact.is_result);
        let formula = condition.implies(Formula::all(results.map(|fact| fact.formula.clone())));
        let lemmas = inside.facts.iter().map(|fact| fact.lemma.clone()).collect();
        let lemma = self.join(scope, &formula, lemmas)?;
        scope.facts.push(Fact { formula, lemma, is_result: true });
        Ok(())
    }

    fn chain(&mut self, scope: &mut Scope, links: &[WrittenLink]) -> Checked<Derivation> {
        let (start, mut reasons, mut shown, mut said) = (scope.facts.len(), Vec::new(), Vec::new(), Vec::new());
        for WrittenLink { place, formula, reason } in links {
            let written = self.spelt_out(scope, *place, formula)?;
            let (link, cited) = (self.meaning(scope, &written), reason.as_ref().and_then(|x| self.statement_named(x)));
            let is_vacuous = self.is_vacuous(scope, &link);
            self.supplied.extend(is_vacuous.then_some(Supplied::Step));
            self.cited = cited;
            let support = self.link(scope, *place, link.clone(), links.len() == 1);
            self.cited = None;
            let support = support?;
            let reason = reason.as_ref().filter(|reason| **reason != Reason::Hypothesis || self.hypothesis.is_some());
            if let (Some(Reason::Hypothesis), Some(hypothesis)) = (reason, &mut self.hypothesis) {
                // No link needs a hypothesis that is an identity, so the author's word is taken.
                hypothesis.is_used |= self.prover.normaliser.prop(&hypothesis.claim)? == Prop::TRUE;
            }
            reasons.push(match is_vacuous {
                true => prose!["only because the hypotheses conflict"],
                false => super::reasons::printed(reason, support),
            });
            said.push(Said::link(link, support, cited.is_some()));
            shown.push(written);
        }
        scope.said.extend(said);
        let own = &scope.facts[start..];
        let lines = shown.iter().zip(own).map(|(written, fact)| self.prover.quote(written, &fact.lemma)).collect_vec();
        let lines = if lines.len() == links.len() { lines } else { Vec::new() };
        if links.len() > 1 && own.len() == links.len() {
            let formulas = own.iter().map(|fact| fact.formula.clone()).collect_vec();
            let whole = Formula::all(formulas.clone());
            let mut formula = ends(&formulas).unwrap_or_else(|| whole.clone());
            let alone =
                self.prover.with(Effort::OPAQUE, |prover| prover.briefly(&whole.implies(formula.clone()), &[]))?;
            let in_scope = scope.given.and(whole.clone()).implies(formula.clone());
            let transitive = alone.map_or_else(|| self.prover.prove(&in_scope, &[]), Ok);
            let transitive = Vec::from_iter(unless_stuck(transitive)?);
            if transitive.is_empty() {
                formula = whole;
            }
            let lemma = self.join(scope, &formula, transitive)?;
            scope.said.push(Said::upshot(formula.clone(), links.len()));
            scope.facts.push(Fact { formula, lemma, is_result: true });
        }
        let steps = lines.into_iter().zip(reasons).collect_vec();
        let alone = |(line, reason): (_, Prose)| match reason.0.is_empty() {
            true => Block::Line(line),
            false => Block::Paragraph(prose!["We have ", line, ", ", reason, "."]),
        };
        Ok(Block::chain(steps.clone()).map_or_else(|| steps.into_iter().map(alone).collect(), |chain| vec![chain]))
    }

    /// Judges one link. Unless it is false, later ones may use it.
    pub fn link(&mut self, scope: &mut Scope, place: Place, link: Formula, is_result: bool) -> Search<Option<Support>> {
        let (context, goal) = (self.context(), Goal { claim: link.clone(), range: scope.range.clone() });
        // Most links are identities of polynomials, which are true and defined wherever their parts are.
        let may_fail = |part: &Term| match part {
            Term::Div(_, divisor) => divisor.as_rational().is_none_or(|x| x.is_zero()),
            Term::Pow(base, exponent) => base.as_rational().or(exponent.as_rational()).is_none_or(|x| x.sign().is_le()),
            _ => matches!(part, Term::Call(..) | Term::Apply(_) | Term::Series(_) | Term::Analytic(_)),
        };
        let is_plain = !link.contains(may_fail) && self.prover.normaliser.prop(&link)? == Prop::TRUE;
        let mut refutation = if is_plain { None } else { refute::at_a_glance(context, &goal).ok() };
        let mut proved = Ok(None);
        if refutation.is_none() {
            proved = self.deduce(scope, &link, true);
            if !matches!(proved, Ok(Some(_))) {
                refutation = counterexample(context, &goal);
            }
        }
        if let Some(refutation) = refutation {
            self.objections.extend(Objection::flaw(&mut self.prover, place, &link, refutation));
            return Ok(None);
        }
        if !matches!(proved, Ok(Some(_))) {
            let advice =
                prose!["No counterexample was found. A smaller step, or an earlier `prove`, may close the gap."];
            self.objections.push(Objection::gap(place, "this link could not be justified", advice));
        }
        let (lemma, support) = match proved? {
            Some((lemma, support)) => (lemma, Some(support)),
            None => (self.grant(scope, &link)?, None),
        };
        self.prover.show(&lemma);
        scope.facts.push(Fact { formula: link, lemma, is_result });
        Ok(support)
    }

    pub fn derive(&mut self, scope: &Scope, claim: &Formula) -> Search<Option<(Lemma, Support)>> {
        self.deduce(scope, claim, false)
    }

    fn deduce(&mut self, scope: &Scope, claim: &Formula, is_link: bool) -> Search<Option<(Lemma, Support)>> {
        let (hypotheses, mut lemmas) = self.hypotheses(scope, claim)?;
        let known = |is_result| {
            scope.facts.iter().filter(|fact| fact.is_result == is_result).map(|fact| fact.formula.clone()).collect()
        };
        let task = Task { given: &scope.given, hypotheses, results: known(true), links: known(false), claim, is_link };
        let cited = self.cited.map(|place| super::reasons::by_statement(&mut self.prover, place, &task));
        let cited = cited.map(unless_stuck).transpose()?.flatten();
        let found = cited.map_or_else(|| routine::prove(&mut self.prover, &task), |found| Ok(Some(found)))?;
        let Some((lemma, support)) = found else { return Ok(None) };
        if is_link && let Some(hypothesis) = &mut self.hypothesis {
            let mut prop = |formula: &Formula| self.prover.normaliser.prop(formula).ok();
            let (own, is_drawn_on) = (prop(claim), matches!(support, Support::Hypotheses | Support::All));
            hypothesis.is_used |= task.hypotheses.iter().any(|instance| is_drawn_on || prop(instance) == own);
        }
        lemmas.push(lemma);
        Ok(Some((self.join(scope, claim, lemmas)?, support)))
    }

    /// Assumes a formula, so that the rest of the proof can be judged.
    pub fn grant(&mut self, scope: &Scope, formula: &Formula) -> Search<Lemma> {
        self.assumptions.push(scope.given.implies(formula.clone()));
        self.join(scope, formula, Vec::new())
    }

    /// That `formula` holds in the scope, where logic alone gets it from the lemmas and the scope's facts.
    pub fn join(&mut self, scope: &Scope, formula: &Formula, mut lemmas: Vec<Lemma>) -> Search<Lemma> {
        lemmas.extend(scope.facts.iter().map(|fact| fact.lemma.clone()));
        lemmas.extend(self.bridges.iter().cloned());
        let statement = scope.given.and(Formula::all(self.assumptions.clone())).implies(formula.clone());
        self.prover.with(Effort::cases(MANY_CASES), |prover| prover.by_logic(&statement, &lemmas))
    }

    /// Shows `target` in each case, and in whatever the cases leave out. `later` are facts of the blocks around.
    pub fn conclude(&mut self, branch: &Branch, later: &[Fact], target: &Formula, title: &str) -> Search<Lemma> {
        let mut scope = branch.scope.clone();
        scope.facts = scope.facts.iter().chain(later).unique_by(|fact| &fact.formula).cloned().collect();
        if self.objections.iter().any(|objection| objection.counterexample.is_some()) {
            return self.grant(&scope, target);
        }
        if scope.facts.iter().any(|fact| fact.formula == *target) && self.play.is_none() && branch.cases.is_empty() {
            return self.join(&scope, target, Vec::new());
        }
        let (mut rest, mut lemmas) = (scope.clone(), Vec::new());
        let aim = self.witnessed(target, &scope.witnesses, &mut lemmas)?;
        if !lemmas.is_empty() {
            for part in aim.conjuncts() {
                lemmas.push(self.conclude(branch, later, &part, title)?);
            }
            return self.join(&branch.scope, target, lemmas);
        }
        for case in &branch.cases {
            lemmas.push(self.conclude(case, &scope.facts, target, title)?);
            rest.suppose(!case.condition.clone());
        }
        let conditions = Formula::all(branch.cases.iter().map(|case| !case.condition.clone()));
        if is_number_theory(&scope.given.and(target.clone()))
            && !branch.cases.is_empty()
            && let Some(covered) = self.prover.sparingly(&scope.given, &!conditions)?
        {
            lemmas.push(covered);
            return self.join(&branch.scope, target, lemmas);
        }
        let found = match self.derive(&rest, target)? {
            None if *target == Formula::Truth(false) => self.by_denial(&rest)?,
            found => found.map(|(lemma, _)| lemma),
        };
        lemmas.push(match found {
            Some(lemma) => lemma,
            None => {
                let (complaint, within) = match &branch.cases[..] {
                    [] => (format!("{title} could not be shown from this block"), Prose::default()),
                    cases => {
                        let denials = Formula::all(cases.iter().map(|case| !case.condition.clone()));
                        (format!("{title} could not be shown outside the cases given"), prose![", where ", denials])
                    }
                };
                let shown = target.map_terms(&mut |term| self.prover.collect_brackets(term));
                let explanation = match shown {
                    Formula::Truth(false) => prose!["No two of its lines are seen to conflict", within, "."],
                    _ => prose!["It remains to show that ", shown, within, "."],
                };
                self.objections.push(Objection::gap(branch.place, &complaint, explanation));
                self.grant(&rest, target)?
            }
        });
        if branch.cases.is_empty() { Ok(lemmas.remove(0)) } else { self.join(&branch.scope, target, lemmas) }
    }
}

fn counterexample(context: Context, goal: &Goal) -> Option<Solution> {
    if context.theory.has_limit(&goal.claim) {
        // This is a deduction, and no evaluation, so the kernel must see it.
        let found = crate::methods::limits::refute(context, goal).ok()?;
        let negation = context.theory.negation(goal, found.answer.point()?).ok()?;
        return context.theory.establish(context.statement, &negation, &found.proof).is_ok().then_some(found);
    }
    refute::briefly(context, goal).or_else(|_| refute::thoroughly(context, goal)).ok()
}

/// How the first term of a chain stands to the last, if its links all point one way.
fn ends(links: &[Formula]) -> Option<Formula> {
    use Formula::{Compare, Congruent};
    use Relation::{Eq, Ge, Gt, Le, Lt};
    links[1..].iter().try_fold(links[0].clone(), |so_far, next| match (so_far, next.clone()) {
        (Compare(left, first, _), Compare(_, second, right)) => match (first, second) {
            (Eq, relation) | (relation, Eq) | (relation @ Lt, Lt | Le) | (relation @ Gt, Gt | Ge) => Some(relation),
            (Le, relation @ (Lt | Le)) | (Ge, relation @ (Gt | Ge)) => Some(relation),
            _ => None,
        }
        .map(|relation| Compare(left, relation, right)),
        (Compare(left, Eq, _) | Congruent { left, .. }, Congruent { right, modulus, .. })
        | (Congruent { left, modulus, .. }, Compare(_, Eq, right)) => Some(Congruent { left, right, modulus }),
        _ => None,
    })
}
