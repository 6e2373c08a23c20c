//! Finds the exercises in English among the statements of a problem file. Only text with an error is looked at, so
//! whatever the problem language can read keeps its meaning.

use super::passage::Passage;
use crate::language::Reading;
use crate::language::mistakes::STATEMENTS;
use crate::language::read::read;
use crate::language::sheets::{Item, Traced, latex};
use crate::logic::{Diagnostic, Problem, Span};

/// The most sentences that are tried as one exercise, where several exercises stand together.
const LONGEST_RUN: usize = 20;
const PROOF_STARTS: [&str; 5] = ["Proof.", "Proof:", "Solution.", "Solution:", "\\begin{proof}"];
const PROOF_ENDS: [&str; 6] = ["\\end{proof}", "QED", "Q.E.D", "∎", "□", "\\qed"];

/// Lines that go together: the first starts a statement or a sentence, and the others do not.
struct Unit {
    span: Span,
    /// Whether a blank line comes before it, and whether a heading or a brace does.
    after_gap: bool,
    after_divider: bool,
}

struct File<'a> {
    /// With spaces for its comments, headings and closing braces.
    text: &'a str,
    /// The statements that cannot be read.
    errors: Vec<Span>,
}

pub(super) fn passages(source: &str, problem: &Problem) -> Vec<Passage> {
    // What has two readings is not given one of them by another grammar.
    let is_unread = |fault: &Diagnostic| fault.labels.first().is_none_or(|label| label.text != "ambiguous");
    let faulty = problem.statements.iter().filter(|statement| statement.content.as_ref().is_err_and(is_unread));
    let errors: Vec<_> = faulty.map(|statement| statement.span).collect();
    if errors.is_empty() {
        return Vec::new();
    }
    let blanked = |line: &str| match line.split_once('#') {
        Some((code, comment)) => code.to_owned() + &" ".repeat(comment.len() + 1),
        None => line.to_owned(),
    };
    let mut text = source.to_owned();
    for Span { start, end } in problem.dividers.iter().map(|divider| divider.span) {
        text.replace_range(start..end, &" ".repeat(end - start));
    }
    let text = text.split('\n').map(blanked).collect::<Vec<_>>().join("\n").replace('\u{feff}', "   ");
    let file = File { text: &text, errors };
    let units = units(&text, problem);
    let (mut passages, mut rest) = (Vec::new(), &units[..]);
    while let [first, others @ ..] = rest {
        let length = if file.is_formal(first.span) { 0 } else { file.run_length(rest) };
        passages.extend(file.exercises(&rest[..length]));
        rest = if length == 0 { others } else { &rest[length..] };
    }
    passages
}

fn first_word(text: &str) -> &str {
    text.split(|c: char| !c.is_alphabetic()).next().unwrap_or_default()
}

fn units(text: &str, problem: &Problem) -> Vec<Unit> {
    let (mut units, mut start, mut after_gap) = (Vec::<Unit>::new(), 0, false);
    let mut dividers = problem.dividers.iter().map(|divider| divider.span.start).peekable();
    for line in text.split_inclusive('\n') {
        let span = Span { start: start + line.len() - line.trim_start().len(), end: start + line.trim_end().len() };
        start += line.len();
        if line.trim().is_empty() {
            after_gap = true;
            continue;
        }
        let after_divider = std::iter::from_fn(|| dividers.next_if(|at| *at < span.start)).count() > 0;
        let word = first_word(span.text(text));
        let is_sentence = word.starts_with(char::is_uppercase) && (word.len() > 1 || span.text(text).starts_with("A "));
        let opens = is_sentence || STATEMENTS.contains(&word) || ["fit", "real", "integer"].contains(&word);
        match units.last_mut() {
            Some(last) if !(opens || after_gap || after_divider) => last.span.end = span.end,
            _ => units.push(Unit { span, after_gap: std::mem::take(&mut after_gap), after_divider }),
        }
    }
    units
}

impl File<'_> {
    fn fits_grammar(&self, span: Span) -> bool {
        read(span.text(self.text), &[], Reading::Current).iter().flatten().all(|chunk| chunk.surface.is_ok())
    }

    fn has_error(&self, span: Span) -> bool {
        self.errors.get(self.errors.partition_point(|x| x.end <= span.start)).is_some_and(|x| x.start < span.end)
    }

    fn is_formal(&self, span: Span) -> bool {
        let text = span.text(self.text);
        STATEMENTS.contains(&first_word(text)) && !self.has_error(span)
            || text.starts_with(char::is_lowercase) && self.fits_grammar(span)
    }

    /// Where a proof starts in `span`, and its first words.
    fn proof_in(&self, span: Span) -> Option<Span> {
        let found = |words: &str| span.text(self.text).find(words).map(|at| (span.start + at, words.len()));
        PROOF_STARTS.into_iter().filter_map(found).min().map(|(start, length)| Span { start, end: start + length })
    }

    /// How many units are one paragraph of English. A proof may follow, and runs on until another question.
    fn run_length(&self, units: &[Unit]) -> usize {
        let (mut is_proof, mut is_over) = (false, false);
        let continues = |(before, unit): (&Unit, &Unit)| {
            let (last, text) = (before.span.text(self.text), unit.span.text(self.text));
            is_proof |= self.proof_in(before.span).is_some();
            is_over |= is_proof && PROOF_ENDS.iter().any(|end| last.contains(end));
            let asks = || !self.has_error(unit.span) || self.asks(unit.span);
            let opens_proof = PROOF_STARTS.iter().any(|words| text.starts_with(words));
            !(is_over || unit.after_divider || self.is_formal(unit.span))
                && if is_proof { !opens_proof && !asks() } else { opens_proof || !unit.after_gap }
        };
        1 + units.iter().zip(&units[1..]).map(continues).take_while(|&is_part| is_part).count()
    }

    fn asks(&self, span: Span) -> bool {
        let words = ["Prove", "Show", "Find", "Compute", "Derive", "Evaluate", "Disprove", "Determine"];
        words.contains(&first_word(span.text(self.text))) || self.passage(span).refusal.is_none()
    }

    /// A run is one exercise, or several with nothing between them. It is never read in part.
    fn exercises(&self, run: &[Unit]) -> Vec<Passage> {
        let whole = |run: &[Unit]| run[0].span.to(run[run.len() - 1].span);
        let is_statement = |text: &str| STATEMENTS.contains(&first_word(text)) && !text.contains(". ");
        if run.is_empty() || !self.has_error(whole(run)) || run.len() == 1 && is_statement(whole(run).text(self.text)) {
            return Vec::new();
        }
        let first = self.passage(whole(run));
        let (mut parts, mut rest) = (Vec::new(), run);
        while first.refusal.is_some() && !rest.is_empty() {
            let lengths = (1..=rest.len().min(LONGEST_RUN)).rev();
            let mut readings = lengths.map(|length| (length, self.passage(whole(&rest[..length]))));
            match readings.find(|(_, passage)| passage.refusal.is_none()) {
                Some((length, passage)) => {
                    parts.extend(Some(passage).filter(|_| self.has_error(whole(&rest[..length]))));
                    rest = &rest[length..];
                }
                None if self.fits_grammar(rest[0].span) => rest = &rest[1..],
                None => return vec![first],
            }
        }
        if first.refusal.is_none() { vec![first] } else { parts }
    }

    fn passage(&self, span: Span) -> Passage {
        let heading = self.proof_in(span);
        let words = self.text[span.start..heading.map_or(span.end, |heading| heading.start)].trim_end();
        let own = Span { end: span.start + words.len(), ..span };
        let proof = heading.map(|heading| {
            let text = self.text[heading.end..span.end].trim_end_matches(PROOF_ENDS[0]);
            self.plain(Span { start: heading.end, end: heading.end + text.len() })
        });
        let mut item = Item { span: own, ..Item::default() };
        match self.plain(own) {
            Ok(text) => item.text = text,
            Err(fault) => item.fault = Some(fault),
        }
        item.proof = proof.clone().and_then(Result::ok);
        let mut passage = Passage::of(&item);
        passage.unread = proof.and_then(Result::err).or(passage.unread);
        passage.end = span.end;
        passage.is_plainly_english = words.starts_with(char::is_uppercase)
            && words.ends_with(['.', '?'])
            && words.split_whitespace().nth(3).is_some()
            && (heading.is_some() || words.contains(". ") || !STATEMENTS.contains(&&*first_word(words).to_lowercase()))
            && !self.fits_grammar(span);
        passage
    }

    /// Only text with dollars or their like is LaTeX, and here `%` starts no comment.
    fn plain(&self, span: Span) -> Result<Traced, Diagnostic> {
        let text = span.text(self.text);
        let is_latex = ["$", "\\(", "\\[", "\\begin"].iter().any(|sign| text.contains(sign)) && !text.contains('%');
        if is_latex { latex::plain(self.text, span) } else { Ok(Traced::quoting(self.text, span)) }
    }
}
