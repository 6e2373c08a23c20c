//! The general prover tells its argument, from its own proof: directly where it can, by cases where it split,
//! and otherwise by contradiction.

mod pace;
mod quotients;
mod sentences;
mod trail;

use itertools::Itertools;
use rustc_hash::FxHashMap;

pub(crate) use sentences::sum_of;
use trail::{Step, Trail};

use super::record::Inference;
use super::tidy::plain;
use super::working::{Block, Derivation, Prose, prose};
use super::{Lemma, Prover, Search, unless_stuck};
use crate::kernel::Prop;
use crate::logic::{Formula, Property};

/// A proof of more lines than this is too long to read.
const MAX_LINES: usize = 400;

/// An argument of more sentences than this is shown only on request.
const MAX_BLOCKS: usize = 30;

/// The number of blocks, those within others included.
pub(super) fn length(working: &mut Derivation) -> usize {
    let mut count = 0;
    working.iter_mut().for_each(|block| block.walk(&mut |_| count += 1));
    count
}

/// "Not A and not B", for "A or B".
fn denial(claim: Formula) -> Formula {
    match claim {
        Formula::Or(parts) => Formula::all(parts.iter().cloned().map(denial)),
        Formula::And(parts) => Formula::any(parts.iter().cloned().map(denial)),
        claim => !claim,
    }
}

/// That some hypotheses imply a claim, and why.
pub(crate) struct Argument {
    pub lemma: Lemma,
    pub working: Derivation,
    /// The hypotheses that it needs.
    pub used: Vec<Formula>,
}

struct Teller<'a, 't> {
    prover: &'a mut Prover<'t>,
    /// How the user or a lemma wrote each proposition.
    written: FxHashMap<Prop, Formula>,
    lines: Vec<Lemma>,
    used: Vec<Prop>,
}

/// The hypotheses in force at a place of the argument, with what has been said there.
#[derive(Clone)]
struct Scope {
    given: Formula,
    known: Vec<Prop>,
}

impl Prover<'_> {
    /// Like `prove` for `given implies claim`, with the working.
    pub fn argue(&mut self, given: &Formula, claim: &Formula, lemmas: &[Lemma]) -> Search<Argument> {
        let lemma = self.prove(&given.implies(claim.clone()), lemmas)?;
        if !self.context.wants_working() {
            return Ok(Argument { lemma, working: Vec::new(), used: given.conjuncts() });
        }
        let (working, used) = match claim {
            Formula::Implies(premise, conclusion) => {
                let inner = self.argue(&given.and((**premise).clone()), conclusion, lemmas)?;
                ([vec![Block::Paragraph(prose!["Suppose that ", &**premise, "."])], inner.working].concat(), inner.used)
            }
            Formula::And(_) | Formula::Iff(..) => {
                let parts = match claim {
                    Formula::Iff(a, b) => vec![a.implies((**b).clone()), b.implies((**a).clone())],
                    _ => claim.conjuncts(),
                };
                let parts: Vec<_> = parts.iter().map(|part| self.argue(given, part, lemmas)).try_collect()?;
                let (working, used): (Vec<_>, Vec<_>) = parts.into_iter().map(|x| (x.working, x.used)).unzip();
                (working.concat(), used.concat())
            }
            _ => match unless_stuck(self.aside(|prover| prover.tell(given, claim, &lemma)))? {
                Some(told) => told,
                None => {
                    (vec![Block::Paragraph(prose!["The argument for ", claim, " is too long to print."])], Vec::new())
                }
            },
        };
        Ok(Argument { lemma, working, used })
    }

    fn tell(&mut self, given: &Formula, claim: &Formula, lemma: &Lemma) -> Search<(Derivation, Vec<Formula>)> {
        let (lines, hypotheses) = (self.lines_behind(lemma)?, given.conjuncts());
        if lines.len() > MAX_LINES {
            let count = lines.iter().filter(|line| self.is_case(line.line)).count();
            let remark = format!("This takes a search through {count} cases, which the certificate lists.");
            return Ok((vec![Block::Paragraph(prose![remark])], hypotheses));
        }
        let known: Vec<_> = hypotheses.iter().map(|part| self.normaliser.prop(part)).try_collect()?;
        if let Some(place) = known.iter().position(|&prop| prop == Prop::FALSE) {
            let remark = prose!["As ", &hypotheses[place], " is false, there is nothing to prove."];
            return Ok((vec![Block::Paragraph(remark)], hypotheses));
        }
        let target = self.normaliser.prop(claim)?;
        let mut teller = Teller { prover: self, written: FxHashMap::default(), lines, used: Vec::new() };
        teller.note(claim)?;
        teller.note(given)?;
        for line in teller.lines.clone() {
            if matches!(teller.prover.lines[line.line.0], Inference::Integer(_)) {
                continue;
            }
            let formula = line.formula.map_terms(&mut |term| plain(&teller.prover.collect_brackets(term)));
            teller.note(&formula)?;
        }
        teller.written.insert(target, claim.clone());
        let lines = teller.lines.clone();
        let mut working = teller.show(Scope { given: given.clone(), known: known.clone() }, target, &lines)?;
        if working.is_empty() {
            working.push(Block::Paragraph(teller.plainly(target, &known, &hypotheses)));
        }
        teller.prover.name_quotients(given, claim, &mut working)?;
        let used = hypotheses.into_iter().zip(known).filter(|(_, prop)| teller.used.contains(prop));
        let used = used.map(|(formula, _)| formula).collect_vec();
        if length(&mut working) > MAX_BLOCKS {
            let facts =
                used.iter().filter(|part| !matches!(part, Formula::Is(_, Property::Integer))).unique().map(Prose::from);
            let facts = Prose::list(facts.chain(teller.cited()), "and");
            let outline =
                prose!["A long calculation gets ", claim, " from ", facts, ". The certificate has every step."];
            working = vec![Block::Paragraph(outline), Block::Routine(working)];
        }
        Ok((working, used))
    }
}

impl Scope {
    fn add(&mut self, teller: &Teller, prop: Prop) {
        self.given = self.given.and(teller.prover.formula(prop));
        self.known.push(prop);
    }
}

impl Teller<'_, '_> {
    fn note(&mut self, formula: &Formula) -> Search<()> {
        for literal in formula.literals() {
            let prop = self.prover.normaliser.prop(literal)?;
            if prop != Prop::TRUE && prop != Prop::FALSE {
                self.written.entry(prop).or_insert_with(|| literal.clone());
                self.written.entry(!prop).or_insert_with(|| !literal.clone());
            }
        }
        Ok(())
    }

    fn formula(&self, prop: Prop) -> Formula {
        self.written.get(&prop).cloned().unwrap_or_else(|| self.prover.arranged_prop(prop))
    }

    /// A claim that needs no step.
    fn plainly(&self, claim: Prop, known: &[Prop], hypotheses: &[Formula]) -> Prose {
        let shown = self.formula(claim);
        match known.iter().zip(hypotheses).find(|(prop, _)| self.used.contains(prop)) {
            _ if claim == Prop::TRUE => prose!["Multiplying out shows that ", shown, "."],
            _ if hypotheses.contains(&shown) => prose!["That ", shown, " is given."],
            Some((&prop, given @ Formula::Compare(..))) if prop == claim => {
                prose!["Rearranging ", given, " gives ", shown, "."]
            }
            Some((_, given)) => prose!["As ", given, ", we have ", shown, "."],
            None => prose!["Once its terms are collected, ", self.formula(claim), " is plain."],
        }
    }

    /// The argument for `claim`, from the lines.
    fn show(&mut self, mut scope: Scope, claim: Prop, lines: &[Lemma]) -> Search<Derivation> {
        self.prover.normaliser.budget.spend(400 * lines.len() as u64)?;
        let mut trail = Trail::new(self.prover, &scope.known, lines);
        let reached = trail.reach(self.prover, claim).or_else(|| {
            trail.deny(self.prover, claim);
            trail.reach(self.prover, Prop::FALSE)
        });
        let Some((end, places)) = reached else { return Ok(Vec::new()) };
        let (steps, used) = trail.steps(self.prover, &places);
        self.used.extend(used);
        let (supposed, direct): (Vec<_>, Vec<_>) = steps.into_iter().partition(|step| step.is_supposed);
        let mut working = self.in_turn(&mut scope, &direct, claim, lines)?;
        if let Some((step, line)) = supposed.iter().find_map(|step| Some((step, self.case_of(step)?))) {
            working.extend(self.cases(&scope, (step.prop, line), claim, lines)?);
        } else if !supposed.is_empty() {
            working.push(Block::Paragraph(prose!["Suppose instead that ", denial(self.formula(claim)), "."]));
            scope.add(self, !claim);
            working.extend(self.in_turn(&mut scope, &supposed, Prop::FALSE, lines)?);
        } else if end == claim && direct.last().is_some_and(|last| last.prop != claim) {
            let line = self.prover.line(&scope.given, &self.formula(claim), &[])?;
            working.push(Block::Paragraph(prose!["So ", line, "."]));
        }
        Ok(working)
    }

    fn case_of(&self, step: &Step) -> Option<Lemma> {
        self.lines.iter().find(|line| step.lines.contains(&line.line) && self.prover.is_case(line.line)).cloned()
    }

    /// The lines, without a case of the search and those that came after it.
    fn before(&self, case: &Lemma, lines: &[Lemma]) -> Vec<Lemma> {
        lines.iter().filter(|line| line.line < case.line || !self.prover.is_case(line.line)).cloned().collect()
    }

    /// The search closed a `case` to learn `rest`. Further cases within the rest stand beside the first.
    fn cases(
        &mut self,
        scope: &Scope,
        (rest, case): (Prop, Lemma),
        claim: Prop,
        lines: &[Lemma],
    ) -> Search<Derivation> {
        if rest == Prop::FALSE {
            return self.show(scope.clone(), claim, &self.before(&case, lines));
        }
        let others = lines.iter().filter(|line| line.line != case.line).cloned().collect_vec();
        let mut sections = Vec::new();
        for (condition, lines) in [(!rest, self.before(&case, lines)), (rest, others)] {
            let mut inside = scope.clone();
            inside.add(self, condition);
            let mut body = self.show(inside, claim, &lines)?;
            if body.is_empty() {
                body.push(Block::Paragraph(prose!["Then the claim holds as it stands."]));
            }
            sections.push(Block::section(prose!["Case ", self.formula(condition), "."], body));
        }
        Ok(sections)
    }

    fn in_turn(&mut self, scope: &mut Scope, steps: &[Step], claim: Prop, lines: &[Lemma]) -> Search<Derivation> {
        let mut working = Vec::new();
        for (step, telling) in steps.iter().zip(self.pace(steps)) {
            if claim == Prop::FALSE
                && let Some(ending) = self.by_a_square(&scope.given, step)?
            {
                return Ok([working, ending].concat());
            }
            match (self.case_of(step), telling) {
                (Some(case), _) => {
                    let body = self.show(scope.clone(), step.prop, &self.before(&case, lines))?;
                    let title = prose!["We show that ", self.formula(step.prop), "."];
                    let is_whole = step.prop == claim || step.prop == Prop::FALSE || body.len() < 2;
                    working.extend(if is_whole { body } else { vec![Block::section(title, body)] });
                }
                (None, Some(telling)) => {
                    working.extend(self.sentence(&scope.given, step, telling, step.prop == claim)?)
                }
                (None, None) => {}
            }
            scope.add(self, step.prop);
        }
        Ok(working)
    }
}
