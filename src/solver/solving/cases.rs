//! Works each of some cases, and sets them out: in a sentence, under headings, or in a table.

use itertools::Itertools;

use super::{Desk, Outcome, Worked};
use crate::logic::{Formula, Name, Relation, Term};
use crate::solver::Search;
use crate::solver::working::{Block, Prose, prose};

/// More cases than this go in a table, if each only finds values or fails.
const MAX_HEADINGS: usize = 4;

impl Desk<'_, '_, '_> {
    fn supposing(&mut self, condition: &Formula) -> Search<Worked> {
        let mut case = self.case.clone();
        case.suppose(condition);
        case.heading = Some(condition.clone());
        Desk::new(self.prover, self.task, case).work()
    }

    pub(super) fn naming(&mut self, name: &Name, term: &Term, formula: &Formula) -> Search<()> {
        let Worked { lemma, working, outcome } = self.supposing(formula)?;
        self.lemmas.push(self.prover.at(&lemma, name, term)?);
        self.say(prose![
            "Write ",
            formula.conjuncts().pop().unwrap_or(formula.clone()),
            if formula.conjuncts().len() > 2 { " with a natural number " } else { " with an integer " },
            Term::from(name),
            "."
        ]);
        self.working.extend(working);
        self.outcome = outcome;
        Ok(())
    }

    pub(super) fn cases(&mut self, conditions: &[Formula]) -> Search<()> {
        let (mut dismissed, mut open) = (Vec::new(), Vec::new());
        for condition in conditions {
            let worked = self.supposing(condition)?;
            self.lemmas.push(worked.lemma.clone());
            match self.fault_of(condition) {
                Some(fault) => dismissed.push((fault, condition)),
                None => open.push((condition, worked)),
            }
        }
        for fault in dismissed.iter().map(|(fault, _)| fault).unique() {
            let own = dismissed.iter().filter(|(own, _)| own == fault).map(|(_, condition)| *condition);
            self.say(prose!["The condition ", fault, " rules out ", Prose::list(own, "and"), "."]);
        }
        if let ([(condition, worked)], [_, ..]) = (&open[..], &dismissed[..]) {
            self.say(prose!["That leaves ", *condition, "."]);
            self.outcome = worked.outcome.clone();
        }
        let is_bare = |(condition, worked): &(&Formula, Worked)| matches!(&worked.outcome, Outcome::Values(values) if values == std::slice::from_ref(*condition));
        if open.len() > MAX_HEADINGS && open.iter().all(is_bare) {
            self.say(prose!["That leaves ", Prose::list(open.iter().map(|(condition, _)| *condition), "and"), "."]);
            return Ok(());
        }
        let rows = open.iter().map(|(condition, worked)| match &worked.outcome {
            Outcome::Absurd(fault) => Some(vec![prose![*condition], prose!["nothing, as ", fault, " fails"]]),
            Outcome::Values(values) => Some(vec![prose![*condition], Prose::joined(values, ", ")]),
            Outcome::Argued => None,
        });
        let rows = rows.collect::<Option<Vec<_>>>().filter(|rows| rows.len() > MAX_HEADINGS);
        let is_alone = open.len() == 1 || open.iter().all(|(_, worked)| worked.working.is_empty());
        let sections = open.into_iter().flat_map(|(condition, Worked { working, .. })| match working.is_empty() {
            _ if is_alone => working,
            true => vec![Block::titled(prose!["Case ", condition, "."], prose!["Nothing more is needed."])],
            false => vec![Block::section(prose!["Case ", condition, "."], working)],
        });
        let sections = sections.collect_vec();
        match rows.filter(|_| !is_alone) {
            Some(rows) => self.working.extend([
                Block::Table { header: vec![prose!["case"], prose!["gives"]], rows },
                Block::Routine(sections),
            ]),
            None => self.working.extend(sections),
        }
        Ok(())
    }

    /// The fact that is false at the values which a condition gives.
    fn fault_of(&mut self, condition: &Formula) -> Option<Formula> {
        let value = |part: Formula| match part {
            Formula::Compare(Term::Variable(name), Relation::Eq, value) => Some((name, value)),
            _ => None,
        };
        let values = condition.conjuncts().into_iter().map(value).collect::<Option<_>>()?;
        let facts = self.case.facts.clone();
        facts.into_iter().find(|fact| self.truth(&fact.now.substitute(&values)) == Some(false)).map(|fact| fact.seen)
    }
}
