//! What became of a statement.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use itertools::Itertools;

use super::{Review, Supplied, Unread};
use crate::engine::picture::Picture;
use crate::kernel::{Answer, Budget, Entry, Evaluator, Point, Proof, Rejection, Setting, Theorem, Theory};
use crate::logic::{
    Content, Diagnostic, Exercise, Extreme, Fate, Formula, Outcome, Position, Problem, Range, Rounded, Row, Span,
    Statement, Substitution, Term, prove_text, sequences_text, statement_text, written_name,
};
use crate::methods::games::position_range;
use crate::solver::matching::cited;
pub(crate) use crate::solver::working::Citation;
use crate::solver::working::{Block, Derivation, Inline, Prose, confine, prose};

/// How a statement fared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Verdict {
    /// The kernel accepted a proof for every point of the range.
    Proved,
    /// The kernel evaluated a counterexample exactly.
    Refuted,
    /// A link of the written proof is false, and the claim itself is not refuted.
    Flawed,
    /// The search found neither, which says nothing about the truth.
    Unknown,
    /// The statement cannot be read, or is past a limit.
    Error,
    /// An exercise of a sheet has words that cannot be accounted for, so none of it is judged.
    Skipped,
}

impl Verdict {
    /// The exit status of the command line for this verdict.
    pub fn exit_status(self) -> u8 {
        match self {
            Self::Proved => 0,
            Self::Refuted | Self::Flawed => 1,
            Self::Error => 2,
            Self::Unknown | Self::Skipped => 3,
        }
    }

    /// The one of the two that decides the exit status.
    pub(crate) fn graver(self, other: Self) -> Self {
        let present = |verdict: &Self| [self, other].contains(verdict);
        [Self::Error, Self::Refuted, Self::Flawed, Self::Unknown, Self::Skipped]
            .into_iter()
            .find(present)
            .unwrap_or(Self::Proved)
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Self::Proved => "proved",
            Self::Refuted => "refuted",
            Self::Flawed => "flawed",
            Self::Unknown => "unknown",
            Self::Error => "error",
            Self::Skipped => "skipped",
        })
    }
}

/// An entry that the kernel has accepted: there is no other way to make one.
#[derive(Clone, Debug)]
pub(crate) struct Settlement {
    entry: Entry,
    pub theorem: Theorem,
    /// The library facts, other than definitions, that the proof rests on.
    pub facts: Vec<String>,
    /// The earlier statements that it cites.
    pub lemmas: Vec<Citation>,
    pub derivation: Derivation,
    pub picture: Option<Picture>,
    /// What a written proof left to the checker.
    pub(super) supplied: Option<Vec<Supplied>>,
    /// Where the winning move of a `solve` leads.
    target: Option<Left>,
}

impl Settlement {
    pub fn check(theory: &mut Theory, entry: Entry) -> Result<Self, Rejection> {
        let theorem = theory.check(&entry)?;
        let entry = Entry { statement: theorem.statement(), answer: theorem.answer().clone(), proof: entry.proof };
        let label =
            |name: &&str| if crate::kernel::is_assumed(name) { format!("{name} (assumed)") } else { name.to_string() };
        let facts = theorem.facts().iter().map(label).collect();
        let name = |place: usize| Citation::of(&theory.problem.statements[place]);
        let lemmas = cited(&entry.proof).into_iter().map(name).collect();
        Ok(Self {
            target: target(theory, &entry),
            entry,
            theorem,
            facts,
            lemmas,
            derivation: Vec::new(),
            picture: None,
            supplied: None,
        })
    }

    /// Only lines of the checked proof are kept, and every earlier statement that it uses is named.
    pub fn explained_by(self, mut derivation: Derivation) -> Self {
        confine(&mut derivation, &self.entry.proof);
        let mut unnamed = self.lemmas.clone();
        for block in &mut derivation {
            block.for_inlines(&mut |inline| {
                unnamed.retain(|lemma| !matches!(inline, Inline::Cite(own) if own == lemma))
            });
        }
        if !unnamed.is_empty() {
            derivation.push(Block::Paragraph(prose!["The argument rests on ", Prose::list(unnamed, "and"), "."]));
        }
        for name in self.theorem.facts().iter().filter(|name| crate::kernel::is_assumed(name)) {
            let name = Inline::Code(name.to_string());
            derivation.push(Block::Paragraph(prose!["The classical result ", name, " is assumed here, not proved."]));
        }
        Self { derivation, ..self }
    }

    pub fn entry(&self) -> &Entry {
        &self.entry
    }
}

fn given(theory: &Theory, place: usize) -> Vec<String> {
    let problem = theory.problem;
    if let Ok(Content::Assume { .. }) = problem.statements[place].content {
        return Vec::new();
    }
    let Setting { sequences, assumptions } = theory.setting(place);
    let declared = sequences.iter().map(|name| sequences_text(std::slice::from_ref(name), problem.sequences[name]));
    let assumed = assumptions.into_iter().filter_map(|place| statement_text(problem, place));
    declared.chain(assumed.map(|text| text.replacen("assume ", "", 1))).collect()
}

/// The positions of the form that a `solve` gives, unless it gives just one.
pub(super) fn positions(problem: &Problem, content: &Content) -> Option<Range> {
    let Content::Solve(parts) = content else { return None };
    let mut whole = Range::default();
    for Position { game, coordinates } in parts {
        let range = position_range(problem.games.get(game)?, coordinates);
        whole.variables.extend(range.variables);
        whole.conditions.extend(range.conditions);
    }
    Some(whole).filter(|x| !x.variables.is_empty())
}

/// What a winning move leaves.
#[derive(Clone, Debug)]
struct Left {
    parts: Vec<Position>,
    /// Whether it is given as a list of positions, and not of coordinates.
    is_sum: bool,
}

fn target(theory: &Theory, entry: &Entry) -> Option<Left> {
    let (Ok(Content::Solve(start)), &Answer::Position { best_move: Some(ref best), part, .. }) =
        (&theory.problem.statements[entry.statement].content, &entry.answer)
    else {
        return None;
    };
    let (Position { game, coordinates }, mut evaluator) =
        (&start[part], Evaluator::new(theory, Budget::new(Budget::KERNEL)));
    let rules = theory.rules(game)?;
    let target = rules.play(coordinates, best)?.target;
    let target: Vec<_> =
        target.iter().map(|term| Some((&evaluator.value(term, &Point::new()).ok()?).into())).collect::<Option<_>>()?;
    let parts = [&start[..part], &rules.game.parts(game, &target), &start[part + 1..]].concat();
    Some(Left { parts, is_sum: start.len() > 1 || rules.game.splits() })
}

#[derive(Clone, Debug)]
pub(crate) enum Conclusion {
    /// A definition, which asks for nothing.
    Defined,
    Settled(Box<Settlement>),
    /// A written proof with false links or gaps.
    Faulted(Review),
    Unknown(String),
    Error(Diagnostic),
    Skipped(Unread),
}

impl Conclusion {
    pub fn answer(&self) -> Option<&Answer> {
        if let Self::Settled(settled) = self { Some(&settled.entry.answer) } else { None }
    }

    pub fn verdict(&self) -> Verdict {
        match self {
            Self::Settled(settled) if matches!(settled.entry.answer, Answer::Fails { .. }) => Verdict::Refuted,
            Self::Settled(_) | Self::Defined => Verdict::Proved,
            Self::Faulted(review) if review.first_flaw().is_some() => Verdict::Flawed,
            Self::Faulted(_) | Self::Unknown(_) => Verdict::Unknown,
            Self::Error(_) => Verdict::Error,
            Self::Skipped(_) => Verdict::Skipped,
        }
    }
}

fn merged_pairs(plays: &[crate::kernel::Play]) -> Vec<[String; 2]> {
    plays.iter().flat_map(|play| &play.moves).map(|pair| pair.each_ref().map(Term::to_string)).collect()
}

/// A claim that more words follow. The body of a quantifier would seem to take them in.
fn enclosed(claim: &Formula) -> Prose {
    if claim.has_quantifier() { prose!["(", claim, ")"] } else { prose![claim] }
}

/// What a verdict is about: the statement as it was read, with its answer filled in.
pub(crate) enum Assertion<'a> {
    Claim(&'a Formula, &'a Range),
    ClosedForm {
        term: &'a Term,
        form: &'a Term,
        range: &'a Range,
    },
    Value {
        term: &'a Term,
        value: &'a Term,
    },
    /// A term for which there is no answer.
    Term(&'a Term, Option<&'a Range>),
    /// Who wins a game, or what solves a condition.
    Sentence(Prose, &'a Range),
    /// The least or greatest solution of a condition, if there is one.
    Extreme {
        extreme: Extreme,
        condition: &'a Formula,
        range: &'a Range,
        value: Option<&'a Term>,
    },
    /// A statement that only its own words describe.
    Words(String),
}

/// The verdict on one statement, with its answer. All text is in the problem language.
#[derive(Clone, Debug)]
pub struct Finding {
    pub(crate) line: usize,
    /// In the problem language, which may be a transcript.
    pub(crate) span: Span,
    /// In what the user wrote.
    pub(crate) origin: Span,
    /// The file that it stands in, if a sheet takes that in.
    pub(crate) file: Option<Arc<str>>,
    /// Why a proof in English does not fit its claim, until that is led back to `unread`.
    pub(super) misfit: Option<Diagnostic>,
    /// Why the written proof is not checked.
    pub(crate) unread: Option<Unread>,
    pub(crate) restated: String,
    pub(crate) content: Option<Content>,
    pub(crate) conclusion: Conclusion,
    pub(crate) row: Option<Row>,
    pub(super) extreme: Option<Extreme>,
    /// The game's own name for each variable of a `solve`.
    pub(super) own_names: Substitution,
    /// The positions that a `solve` speaks of.
    pub(super) positions: Range,
    /// The sequences and the assumptions that a `prove` rests on.
    pub(crate) given: Vec<String>,
    pub(crate) exercise: Option<Arc<Exercise>>,
    /// The title of the file, with its first statement.
    pub(crate) title: Option<Arc<str>>,
    /// Present where the author gave a proof.
    pub(crate) supplied: Option<Vec<Supplied>>,
}

impl Finding {
    /// The finding on a statement that nothing has settled yet.
    pub(crate) fn open(source: &str, theory: &Theory, place: usize) -> Self {
        let problem = theory.problem;
        let Statement { span, line, content, row, exercise, extreme, .. } = problem.statements[place].clone();
        let conclusion = match &content {
            Ok(Content::Let(_) | Content::Game(_) | Content::Sequences(..) | Content::Assume { .. }) => {
                Conclusion::Defined
            }
            Ok(_) => Conclusion::Unknown("the certificate has no entry for it".to_owned()),
            Err(fault) => Conclusion::Error(fault.clone()),
        };
        let restated = statement_text(problem, place).unwrap_or_else(|| source[span.start..span.end].trim().to_owned());
        let own_names = match &content {
            Ok(Content::Solve(parts)) if let [Position { game, coordinates: position }] = &parts[..] => {
                let coordinates = problem.games.get(game).into_iter().flat_map(|game| &game.coordinates);
                let pairs = position.iter().zip(coordinates);
                pairs.flat_map(|(term, own)| term.free_variables().into_iter().map(|name| (name, own.into()))).collect()
            }
            _ => Substitution::new(),
        };
        let positions = content.as_ref().ok().and_then(|content| positions(problem, content)).unwrap_or_default();
        Self {
            line,
            span,
            origin: span,
            file: None,
            misfit: None,
            unread: None,
            restated,
            content: content.ok(),
            conclusion,
            row,
            extreme,
            own_names,
            positions,
            given: given(theory, place),
            exercise,
            title: problem.title.clone().filter(|_| place == 0),
            supplied: None,
        }
    }

    /// An open finding, with the reason that it stays so.
    pub(crate) fn left_because(mut self, cause: &str) -> Self {
        if let Conclusion::Unknown(reason) = &mut self.conclusion {
            cause.clone_into(reason);
        }
        self
    }

    /// A fault of a whole file, met at the given line or, with 0, before any.
    pub(crate) fn of_file(line: usize, message: String) -> Self {
        let conclusion = Conclusion::Error(Diagnostic::new(message));
        let (span, restated, content, row, own_names, positions, given, exercise, title) = Default::default();
        Self {
            line,
            span,
            origin: span,
            file: None,
            misfit: None,
            unread: None,
            restated,
            content,
            conclusion,
            row,
            extreme: None,
            own_names,
            positions,
            given,
            exercise,
            title,
            supplied: None,
        }
    }

    /// The line on which the statement starts, counted from 1.
    pub fn line(&self) -> usize {
        self.line
    }

    /// The bytes of the source that the statement takes up.
    ///
    /// ```
    /// let source = "let f(n) = 2n\nprove f(3) = 6  # true";
    /// let finding = gnomon::findings(source, &gnomon::Options::default()).next().unwrap();
    /// assert_eq!(&source[finding.span()], "prove f(3) = 6");
    /// ```
    pub fn span(&self) -> std::ops::Range<usize> {
        self.origin.start..self.origin.end
    }

    /// The statement as it was read, or as it was written if it cannot be read.
    pub fn statement(&self) -> &str {
        &self.restated
    }

    /// For a row of a `table` statement, the values that it gives to the row variables.
    ///
    /// ```
    /// let report = gnomon::run("table sum(i^k, i = 1..n) for k in 1..3", &gnomon::Options::default());
    /// let last = report.findings().last().unwrap();
    /// assert_eq!(last.row().unwrap()["k"], "3");
    /// assert_eq!(last.statement(), "derive sum(i^3, i = 1..n) for natural n");
    /// ```
    pub fn row(&self) -> Option<BTreeMap<String, String>> {
        Some(self.row.as_ref()?.point().map(|(name, value)| (name.to_string(), value.to_string())).collect())
    }

    /// The name of the exercise that the statement stands in.
    ///
    /// ```
    /// let report = gnomon::run("exercise 2b { compute 5! }", &gnomon::Options::default());
    /// assert_eq!(report.findings().next().unwrap().exercise(), Some("2b"));
    /// ```
    pub fn exercise(&self) -> Option<&str> {
        Some(&self.exercise.as_ref()?.name)
    }

    /// How the statement fared.
    pub fn verdict(&self) -> Verdict {
        self.conclusion.verdict()
    }

    /// The closed form of a `derive`, or the value of a `compute`. For a `solve`, the condition that
    /// holds exactly at the losing positions, in the game's own coordinates; or `winning` or `losing`.
    pub fn result(&self) -> Option<String> {
        match self.answer()? {
            Answer::Holds | Answer::Fails { .. } => None,
            Answer::Equals(value) if let Some(rounded) = self.rounded() => rounded.digits(value),
            Answer::Equals(term) => Some(term.to_string()),
            Answer::Diverges(Fate::Infinity) => Some("inf".to_owned()),
            Answer::Diverges(Fate::MinusInfinity) => Some("-inf".to_owned()),
            Answer::Diverges(_) => Some("diverges".to_owned()),
            Answer::LosingWhen(condition) => Some(condition.substitute(&self.own_names).to_string()),
            Answer::Where(condition) => Some(condition.to_string()),
            Answer::Position { outcome, .. } => Some(outcome.name().to_owned()),
            Answer::Solutions(solutions) => {
                let tuple = |values: &Vec<Term>| match &values[..] {
                    [only] => only.to_string(),
                    _ => format!("({})", values.iter().join(", ")),
                };
                Some(solutions.iter().map(tuple).join(", "))
            }
        }
    }

    /// For a `solve` of one winning position that has a move, the coordinates to move to. For a sum, or a game that
    /// splits, the parts that are left, such as `Kayles(4)`.
    ///
    /// ```
    /// let source = "game Pile(n) { move n - k for 1 <= k <= 3 }  solve Pile(10)";
    /// let report = gnomon::run(source, &gnomon::Options::default());
    /// assert_eq!(report.findings().next().unwrap().winning_move().unwrap(), ["8"]);
    /// ```
    pub fn winning_move(&self) -> Option<Vec<String>> {
        let Left { parts, is_sum } = self.settlement()?.target.as_ref()?;
        Some(match is_sum {
            true => parts.iter().map(|part| crate::logic::with_written_names(part.to_string())).collect(),
            false => parts[0].coordinates.iter().map(ToString::to_string).collect(),
        })
    }

    /// The value of each variable at the point that refutes the statement, or the first false link of its proof.
    pub fn counterexample(&self) -> Option<BTreeMap<String, String>> {
        Some(self.refuting_point()?.iter().map(|(name, value)| (name.to_string(), value.to_string())).collect())
    }

    pub(super) fn refuting_point(&self) -> Option<&Substitution> {
        match self.review() {
            Some(review) => review.first_flaw()?.counterexample.as_ref(),
            None => self.answer()?.point(),
        }
    }

    /// The pairs that are merged, in order, in the play that refutes a statement about a board.
    /// Where it speaks of several boards, their plays follow one another.
    ///
    /// ```
    /// let source = "board B { start 2, 5  replace x, y by x + y }\nprove B is even";
    /// let report = gnomon::run(source, &gnomon::Options::default());
    /// assert_eq!(report.findings().next().unwrap().moves().unwrap(), [["2", "5"]]);
    /// ```
    pub fn moves(&self) -> Option<Vec<[String; 2]>> {
        let Proof::Plays { plays, .. } = &self.settlement()?.entry.proof else { return None };
        Some(merged_pairs(plays))
    }

    /// Where a `derive` or a `compute` depends on the order, a second play, which gives another value.
    pub fn other_moves(&self) -> Option<Vec<[String; 2]>> {
        let Proof::Plays { others, .. } = &self.settlement()?.entry.proof else { return None };
        (!others.is_empty()).then(|| merged_pairs(others))
    }

    /// The line of the first false link of a written proof.
    ///
    /// ```
    /// let source = "prove (n + 1)^2 > 2n proof {\n have (n + 1)^2 = n^2 + 1 \n}";
    /// let report = gnomon::run(source, &gnomon::Options::default());
    /// assert_eq!(report.verdict(), gnomon::Verdict::Flawed);
    /// assert_eq!(report.findings().next().unwrap().flaw_line(), Some(2));
    /// ```
    pub fn flaw_line(&self) -> Option<usize> {
        Some(self.review()?.first_flaw()?.place.line)
    }

    pub(crate) fn review(&self) -> Option<&Review> {
        if let Conclusion::Faulted(review) = &self.conclusion { Some(review) } else { None }
    }

    /// The term at n of each sequence, and the value of each parameter, for which the statement fails.
    pub(crate) fn example(&self) -> BTreeMap<String, String> {
        let Some(Proof::Example(example)) = self.settlement().map(|settled| &settled.entry.proof) else {
            return BTreeMap::new();
        };
        example.terms.iter().map(|(name, term)| (written_name(name).to_owned(), term.to_string())).collect()
    }

    /// Corrections to a refuted claim, as `prove` statements that the kernel has accepted.
    pub fn suggestions(&self) -> Vec<String> {
        self.corrections().map(|(claim, range)| prove_text(claim, range)).collect()
    }

    pub(crate) fn corrections(&self) -> impl Iterator<Item = (&Formula, &Range)> {
        let all = if let Some(Answer::Fails { suggestions, .. }) = self.answer() { &suggestions[..] } else { &[] };
        all.iter().map(|suggestion| (&suggestion.claim, &suggestion.range))
    }

    /// The cause of an error, or why the verdict is unknown, flawed or skipped.
    pub fn message(&self) -> Option<&str> {
        match &self.conclusion {
            Conclusion::Unknown(message) | Conclusion::Error(Diagnostic { message, .. }) => Some(message),
            Conclusion::Faulted(review) => Some(&review.message),
            Conclusion::Skipped(skip) => Some(&skip.reason),
            Conclusion::Defined | Conclusion::Settled(_) => None,
        }
    }

    /// Whether the statement has a verdict; a sound definition has none.
    pub(crate) fn is_result(&self) -> bool {
        !matches!(self.conclusion, Conclusion::Defined)
    }

    pub(crate) fn settlement(&self) -> Option<&Settlement> {
        if let Conclusion::Settled(settlement) = &self.conclusion { Some(settlement) } else { None }
    }

    fn answer(&self) -> Option<&Answer> {
        self.conclusion.answer()
    }

    fn rounded(&self) -> Option<Rounded> {
        if let Some(Content::Compute(term)) = &self.content { Rounded::of(term) } else { None }
    }

    pub(crate) fn assertion(&self) -> Assertion<'_> {
        match (&self.content, self.answer()) {
            (Some(Content::Solve(parts)), Some(Answer::LosingWhen(condition))) => Assertion::Sentence(
                match condition {
                    Formula::Truth(true) => prose![Outcome::Losing.of(parts), " at every position"],
                    Formula::Truth(false) => prose![Outcome::Winning.of(parts), " at every position"],
                    _ => prose![Outcome::Losing.of(parts), " exactly when ", condition],
                },
                &self.positions,
            ),
            (Some(Content::Solve(parts)), Some(Answer::Position { outcome, .. })) => {
                let target = self.settlement().and_then(|settled| settled.target.clone());
                let advice = target.map(|target| prose![": move to ", Position::sum(&target.parts)]);
                Assertion::Sentence(prose![outcome.of(parts), advice.unwrap_or_default()], &self.positions)
            }
            (Some(Content::Find { claim, range }), Some(Answer::Solutions(solutions)))
                if let Some(extreme) = self.extreme =>
            {
                let value = solutions.iter().flatten().next();
                Assertion::Extreme { extreme, condition: Extreme::condition(claim), range, value }
            }
            (Some(Content::Find { claim, range }), Some(Answer::Solutions(solutions))) => {
                let unknowns = Prose::tuple(range.variables.iter().map(|variable| Term::from(&variable.name)));
                let listed = Prose::joined(solutions.iter().map(|values| Prose::tuple(values.iter().cloned())), ", ");
                let outcome = match solutions.is_empty() {
                    true => prose![" never holds"],
                    false => prose![" exactly when ", unknowns, " = ", listed],
                };
                Assertion::Sentence(prose![enclosed(claim), outcome], range)
            }
            (Some(Content::Find { claim, range }), Some(Answer::Where(Formula::Truth(true)))) => {
                Assertion::Sentence(prose![claim, " always holds"], range)
            }
            (Some(Content::Find { claim, range }), Some(Answer::Where(condition))) => {
                let outcome = match condition {
                    Formula::Truth(true) => prose![" holds"],
                    Formula::Truth(false) => prose![" never holds"],
                    _ => prose![" exactly when ", condition],
                };
                Assertion::Sentence(prose![enclosed(claim), outcome], range)
            }
            (Some(Content::Prove { claim, range, .. }), _) => Assertion::Claim(claim, range),
            (Some(content @ Content::Derive { range, .. }), answer)
                if let Some(listing) = crate::logic::Listing::of(content) =>
            {
                let Some(Answer::Equals(form)) = answer else { return Assertion::Words(self.restated.clone()) };
                Assertion::Sentence(prose![form, " gives the terms ", Prose::joined(listing.terms, ", ")], range)
            }
            (Some(Content::Derive { term, range, .. }), Some(Answer::Equals(form))) => {
                Assertion::ClosedForm { term, form, range }
            }
            (Some(Content::Derive { term, range, .. }), _) => Assertion::Term(term, Some(range)),
            _ if let Some(rounded) = self.rounded() => {
                let value = self.result().map(|digits| format!(" is {digits}")).unwrap_or_default();
                Assertion::Sentence(prose![&rounded.term, format!("{value} {}", rounded.precision())], &self.positions)
            }
            (Some(Content::Compute(term)), Some(Answer::Equals(value))) => Assertion::Value { term, value },
            (Some(Content::Compute(Term::Analytic(sequence))), Some(&Answer::Diverges(fate))) => {
                let fated = if fate == Fate::Oscillates { !sequence.has(Fate::Converges) } else { sequence.has(fate) };
                Assertion::Sentence(prose![fated], &self.positions)
            }
            (Some(Content::Compute(term)), _) => Assertion::Term(term, None),
            _ => {
                let answer = self.result().map(|result| format!(": {result}")).unwrap_or_default();
                Assertion::Words(self.restated.split_whitespace().join(" ") + &answer)
            }
        }
    }
}
