//! A proved goal as theorems: that it holds, that it is defined, and that its winning move is legal.

use super::block::{Block, Context, Lemma};
use super::shape::all;
use super::statement::{Premises, Statement};
use super::text::Text;
use super::{Exported, Obstacle};
use crate::kernel::{Answer, Goal, Move, Proof};
use crate::logic::{Content, Formula, Name, Position, Term};

/// A goal with its proof.
pub(super) struct Proved<'a> {
    pub goal: Goal,
    pub answer: &'a Answer,
    pub proof: &'a Proof,
    /// Whether a later proof needs it as a lemma.
    pub is_cited: bool,
}

impl Context<'_> {
    pub fn proved(self, name: &str, proved: Proved, text: &mut Text) -> Exported<Option<Lemma>> {
        let (theory, Proved { mut goal, answer, proof, is_cited }) = (self.theory, proved);
        let content = &theory.problem.statements[self.statement].content;
        // The kernel's goal is about all real values, but its evaluation tries those of the range.
        if let (Ok(Content::Find { range, .. }), Proof::Evaluation) = (content, proof) {
            goal.range = range.clone();
        }
        let (duties, mut premises) = (theory.duties(&goal)?, Premises::new(theory, &goal.range)?);
        let defined = match (content, proof) {
            (Ok(Content::Find { claim, range }), _) => {
                let Some(Formula::Iff(_, listed)) = goal.claim.conjuncts().into_iter().next() else {
                    return Err(Obstacle::Unmatched);
                };
                // A point at which the condition of a `find` is undefined is no solution.
                let mut defined = match proof {
                    Proof::Evaluation => theory.surely(claim)?.conjuncts(),
                    _ => theory.guarded(claim)?.conjuncts(),
                };
                defined.truncate(defined.len() - claim.conjuncts().len());
                let mut solves = Premises::new(theory, range)?;
                let defined = solves.tidy(&Formula::all(defined))?.and(claim.clone());
                let parts = [solves.hypotheses.split_off(premises.hypotheses.len()), defined.conjuncts()].concat();
                goal.claim = if parts.len() > 1 { all(parts) } else { Formula::all(parts) }.iff((*listed).clone());
                Formula::Truth(true)
            }
            // That a recurrence is defined everywhere is more than an evaluation shows.
            (_, Proof::Evaluation) if theory.uses_recurrence(&goal.claim) => {
                premises.tidy(&theory.domain(&goal.claim)?)?
            }
            _ => premises.tidy(&duties.defined)?,
        };
        let mut block = Block::new(self, name);
        block.establish(&goal, &defined, proof)?;
        let mut statement = premises.give(goal.claim.clone())?;
        if let (Ok(Content::Solve(parts)), Answer::Position { best_move: Some(best), part, .. }) = (content, answer) {
            let Position { game, coordinates: position } = &parts[*part];
            statement.conclusion = all(goal.claim.conjuncts().into_iter().filter(|part| !part.positions().is_empty()));
            block.state(name, "claim", &statement, text)?;
            block.state_move(&format!("{name}.move"), game, position, best, text)?;
        } else {
            block.state(name, "claim", &statement, text)?;
        }
        if defined != Formula::Truth(true) {
            block.state(&format!("{name}.defined"), "defined", &premises.give(defined)?, text)?;
        }
        let cited = duties.hypothesis.implies(duties.claim);
        let lemma = is_cited.then(|| block.conclude("cited", &statement.variables, cited)).transpose()?;
        block.finish(text);
        Ok(lemma)
    }
}

impl Block<'_> {
    fn state(&mut self, theorem: &str, line: &str, statement: &Statement, text: &mut Text) -> Exported<()> {
        let lemma = self.conclude(line, &statement.variables, statement.matrix())?;
        let mut printer = text.printer(self.replay.glossary());
        let mut binders = self.replay.givens.binders(&mut printer);
        if !statement.variables.is_empty() {
            binders += &format!(" ({} : ℝ)", printer.variables(&statement.variables, " "));
        }
        let (statement, proof) = (statement.open(&mut printer, "\n    "), lemma.proof(&printer));
        text.theorem(theorem, &binders, &statement, &proof);
        Ok(())
    }

    fn state_move(
        &mut self,
        theorem: &str,
        game: &Name,
        position: &[Term],
        best: &Move,
        text: &mut Text,
    ) -> Exported<()> {
        let rules = self.replay.theory.rules(game).ok_or(Obstacle::Unmatched)?;
        let value = self.replay.legal_move(game, position, best, self.grounds.first().ok_or(Obstacle::Unmatched)?)?;
        let (glossary, target) = (self.replay.glossary(), self.replay.played(game, rules, position, best).target);
        let mut printer = text.printer(glossary);
        let statement = format!(
            "{}.move {} {}",
            glossary.games[game].name,
            printer.list(position),
            printer.target(&target, position.len())
        );
        let proof = self.result("move", value, &[], Formula::Truth(true)).proof(&printer);
        text.theorem(theorem, "", &statement, &proof);
        Ok(())
    }
}
