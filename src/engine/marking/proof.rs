//! Answers to `prove`.

use itertools::Itertools;

use super::judge::{Judge, place};
use super::{Checked, Mark, Question, require};
use crate::engine::{Conclusion, Supplied, Verdict};
use crate::kernel::Goal;
use crate::language::cell::{PROOF_LEAD, excerpt};
use crate::language::sheets::traced::traced;
use crate::language::sheets::{Traced, latex, prose};
use crate::logic::{Content, Diagnostic, Place, Plan, Span, prove_text};
use crate::solver::Stop;

/// Whether the cell is in the problem language, and not in English, which may also start with "Proof".
fn is_block(cell: &str) -> bool {
    cell.split_once('{').is_some_and(|(heading, _)| {
        let is_opened = heading.split_whitespace().next().is_some_and(|word| word.eq_ignore_ascii_case("proof"));
        is_opened && !heading.contains(['$', '\\', '.', ':', '=']) && !heading.ends_with(['^', '_'])
    })
}

/// The student's own words at a place of the cell.
fn quoted(cell: &str, span: Option<Span>) -> Option<String> {
    Some(format!("`{}`", excerpt(cell.get(span?.start..span?.end)?)))
}

fn lack(part: Supplied) -> &'static str {
    match part {
        Supplied::Base => "a base case is not shown",
        Supplied::Step => "the links do not reach the claim, or do not use what is assumed",
        Supplied::Case => "a case is not shown",
        Supplied::Proof => "no argument is given",
    }
}

impl Question {
    pub(super) fn check_proof(&self, cell: &str, stop: Stop) -> Checked {
        let Content::Prove { claim, range, .. } = &self.content else { unreachable!("only a claim has a proof") };
        let whole = Span { start: 0, end: cell.len() };
        let unreadable = |fault: Diagnostic| {
            let words = quoted(cell, fault.labels.first().map(|label| label.span));
            let words = words.filter(|words| !fault.message.contains(words)).map(|words| format!(", at {words}"));
            Mark::Unreadable.because(fault.message + &words.unwrap_or_default())
        };
        let block = match is_block(cell) {
            true => Traced::quoting(cell, whole),
            false => latex::plain(cell, whole)
                .and_then(|text| prose::proof(&text, &prove_text(claim, range)))
                .map_err(unreadable)?,
        };
        let source = traced![PROOF_LEAD, block.trimmed()];
        let proof = self.reader(false).proof(&source)?;

        // The student's proof takes the place of the key's.
        let mut problem = (*self.problem).clone();
        let statement = &mut problem.statements[self.place];
        (statement.span, statement.line) = (Span { start: 0, end: source.len() }, 1);
        statement.proof = Some(proof.clone().into());
        let wants_induction = statement.induction.take().is_some();
        let mut judge = Judge::new(self, &problem, stop);
        self.earlier.iter().for_each(|theorem| judge.theory.recall(theorem.clone()));
        let goal = Goal { claim: claim.clone(), range: range.clone() };
        let conclusion = judge.task().review(&source, &self.content, &goal, &proof);

        let words = |at: Place| quoted(cell, source.origin_of(at.span.start..at.span.end));
        match &conclusion {
            Conclusion::Settled(settled) if conclusion.verdict() == Verdict::Proved => {
                let missing = settled.supplied.iter().flatten().map(|part| lack(*part)).unique().join("; ");
                require(missing.is_empty(), Mark::Incomplete, &missing)?;
            }
            Conclusion::Faulted(review) if let Some(flaw) = review.first_flaw() => {
                let at = flaw.counterexample.as_ref().map(place).unwrap_or_default();
                let link = words(flaw.place).map_or("a link".to_owned(), |words| format!("the link {words}"));
                return Err(Mark::Wrong.because(format!("{at}{link} is false")));
            }
            Conclusion::Faulted(review) if !judge.task().solver.is_out_of_time() => {
                let (gap, _) = &review.objections[0];
                let words = words(gap.place).map(|words| format!(", at {words}")).unwrap_or_default();
                return Err(Mark::Incomplete.because(format!("{}{words}", gap.complaint)));
            }
            Conclusion::Error(fault) => return Err(fault.clone().into()),
            _ => return Err(judge.undecided()),
        }
        let is_direct = matches!(proof.plan, Plan::Direct);
        require(!wants_induction || !is_direct, Mark::Incomplete, "the exercise asks for a proof by induction")
    }
}
