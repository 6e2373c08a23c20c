//! The English of exercises. An exercise is read whole or not at all, and one with two readings is not read.

mod claim;
mod clauses;
mod formula;
mod logic;
mod nouns;
mod requests;
mod sentences;
mod statements;
mod terms;
#[cfg(test)]
mod tests;

use std::ops::{Deref, DerefMut};

use claim::{Binder, Claim, Writer, declared, refusal};
use sentences::{Mode, Question, Sentence};
use statements::{Place, Statements};

use super::words::{Class, Cursor, Token};
use super::{Item, Traced, Translation};
use crate::logic::Diagnostic;

/// The most words and formulas in one exercise, and the deepest that its phrases nest.
const TOKEN_LIMIT: usize = 600;
const NESTING_LIMIT: usize = 24;

struct Parser<'a> {
    cursor: Cursor<'a>,
    /// The letters of the exercise's formulas.
    used: String,
    /// The variables of `an odd integer` and the like, in the clause being read.
    pending: Binder,
    unknowns: Vec<Traced>,
    /// The sequences that are named in passing, as in `the Fibonacci number F_n`.
    names: Vec<Claim>,
    /// The letter and argument of a `P(n)`, and the claim that it stands for.
    named: Option<((String, String), Claim)>,
    /// Where a clause starts with `no`.
    denied: Option<usize>,
    /// The sequence of `the previous term`.
    previous: Option<Traced>,
    mode: Option<Mode>,
    induction: Option<Traced>,
    /// Why the words have two readings. Going back does not undo it.
    doubt: Option<Diagnostic>,
    depth: usize,
    is_stem: bool,
    /// Whether the binder being read comes after its claim.
    is_trailing: bool,
    /// Whether the last verb had a `not`.
    is_negated: bool,
}

impl<'a> Deref for Parser<'a> {
    type Target = Cursor<'a>;

    fn deref(&self) -> &Cursor<'a> {
        &self.cursor
    }
}

impl DerefMut for Parser<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.cursor
    }
}

impl<'a> Parser<'a> {
    fn new(texts: &[Vec<Token>]) -> Self {
        let formulas = texts.iter().flatten().filter(|token| token.class == Class::Math);
        let letters = formulas.map(|token| formula::letters(&token.text));
        Self {
            cursor: Cursor::new(&[]),
            used: letters.flat_map(|letters| [letters.free, letters.sequences, letters.indices]).flatten().collect(),
            pending: Binder::default(),
            unknowns: Vec::new(),
            names: Vec::new(),
            named: None,
            denied: None,
            previous: None,
            mode: None,
            induction: None,
            doubt: None,
            depth: 0,
            is_stem: false,
            is_trailing: false,
            is_negated: false,
        }
    }

    /// Reads all of `tokens`.
    fn whole<T>(&mut self, tokens: &'a [Token], read: fn(&mut Self) -> Option<T>) -> Result<T, Diagnostic> {
        if let Some(token) = tokens.get(TOKEN_LIMIT) {
            return Err(refusal(format!("this has more than {TOKEN_LIMIT} words"), &token.text));
        }
        self.cursor = Cursor::new(tokens);
        let found = read(self).filter(|_| self.is_done() && !self.is_spent());
        self.doubt.take().map_or_else(|| found.ok_or_else(|| self.failure()), Err)
    }

    /// Goes back if `read` fails.
    fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let start = (self.at, self.pending.letters.len(), self.pending.conditions.len());
        read(self).or_else(|| {
            self.at = start.0;
            self.pending.letters.truncate(start.1);
            self.pending.conditions.truncate(start.2);
            None
        })
    }

    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        if self.depth == NESTING_LIMIT {
            return self.doubt("this sentence nests too deeply");
        }
        self.depth += 1;
        let found = self.doubt.is_none().then(|| self.attempt(read)).flatten();
        self.depth -= 1;
        found
    }

    fn doubt<T>(&mut self, message: &str) -> Option<T> {
        let place = &self.tokens.get(self.at.saturating_sub(1))?.text;
        self.doubt.get_or_insert_with(|| refusal(message, place));
        None
    }

    fn formula(&mut self) -> Option<&'a Traced> {
        self.peek().filter(|token| formula::is_sealed(&token.text))?;
        self.math()
    }

    fn sees_formula(&self) -> bool {
        self.peek().is_some_and(|token| token.class == Class::Math)
    }
}

/// The error points at the first word that the grammar does not account for.
pub(crate) fn exercise(item: &Item) -> Result<Translation, Diagnostic> {
    let texts: Vec<_> = item.stems.iter().chain([&item.text]).chain(&item.tails).collect();
    let is_latex = texts.iter().any(|text| text.contains('$'));
    let apart: Vec<_> = texts.into_iter().map(formula::opened).collect();
    translate(item, &apart, item.stems.len(), is_latex).or_else(|error| {
        // A sentence may run on from the stem through the part to the tail.
        let mut joined = Vec::<Token>::new();
        for (place, tokens) in apart.iter().enumerate() {
            let runs_on = tokens.first().is_some_and(|first| !first.text.starts_with(char::is_uppercase));
            joined.pop_if(|last| place > 0 && runs_on && [":", ";"].contains(&&*last.key));
            joined.extend(tokens.iter().cloned());
        }
        if apart.len() == 1 { Err(error) } else { translate(item, &[joined], 0, is_latex).map_err(|_| error) }
    })
}

fn translate(item: &Item, texts: &[Vec<Token>], stems: usize, is_latex: bool) -> Result<Translation, Diagnostic> {
    let (mut parser, mut sentences) = (Parser::new(texts), Vec::new());
    for (place, tokens) in texts.iter().enumerate() {
        parser.is_stem = place < stems;
        let read = parser.whole(tokens, Parser::sentences)?;
        // A claim in a stem is given, or is what the parts are steps towards.
        if place != stems && read.iter().any(|sentence| matches!(sentence, Sentence::Ask(_) | Sentence::Bare(_))) {
            return Err(refusal("it is not clear what this asks of each part", &tokens[0].text));
        }
        sentences.extend(read);
    }
    let asked = sentences.iter().filter(|sentence| matches!(sentence, Sentence::Ask(_) | Sentence::Bare(_))).count();
    let is_theorem = item.heading.as_ref().is_some_and(|heading| heading.contains(' ')) || item.proof.is_some();
    for sentence in &sentences {
        match sentence {
            Sentence::Bare(claim) if asked > 1 => {
                return Err(refusal("this may be given, or may be what is to be proved", &claim.text()));
            }
            Sentence::Bare(claim @ Claim::Formula(_))
                if sentences.len() == 1 && !is_theorem && !claim.free().is_empty() =>
            {
                return Err(refusal("nothing says what to do with this", &claim.text()));
            }
            Sentence::Aside(_) if asked > 1 => {
                return Err(refusal("it is not clear what is assumed for which question", &item.text));
            }
            _ => {}
        }
    }
    if asked == 0 {
        return Err(refusal("this asks no question", &item.text));
    }
    sentences.insert(0, Sentence::Setting(Binder { conditions: parser.names.clone(), ..Binder::default() }));
    let write =
        |from_one| statements(&sentences, Statements::new(from_one, is_latex, parser.unknowns.clone()), &item.text);
    let (statements, from_one) = (write(false)?, write(true)?);
    let differs = statements.iter().zip(&from_one).any(|(a, b)| **a != **b);
    Ok(Translation { statements, from_one: differs.then_some(from_one), induction: parser.induction })
}

/// A setting holds for the questions after it. At the end, it holds for the one question before it.
fn statements(sentences: &[Sentence], mut statements: Statements, text: &Traced) -> Result<Vec<Traced>, Diagnostic> {
    let (mut range, mut questions, mut is_late) = (Binder::default(), Vec::new(), false);
    let count = sentences.iter().filter(|sentence| matches!(sentence, Sentence::Ask(_))).count();
    for sentence in sentences.iter().cloned() {
        is_late = match sentence {
            Sentence::Setting(binder) | Sentence::Aside(binder) => {
                // `Now let n be odd` may take the place of what was said before.
                let earlier = declared(&range.conditions);
                let is_repeated =
                    declared(&binder.conditions).iter().any(|name| earlier.iter().any(|other| **other == **name));
                let is_changed =
                    !questions.is_empty() && count > 1 && binder.free().iter().any(|name| range.free().contains(name));
                if is_repeated || is_changed {
                    return Err(refusal("this may add to what was assumed before, or take its place", text));
                }
                range.extend(binder);
                true
            }
            Sentence::Ask(question) => {
                questions.push((range.clone(), question));
                false
            }
            Sentence::Bare(claim) => {
                questions.push((range.clone(), Question::Prove(claim)));
                false
            }
            Sentence::Mode(_) => is_late,
        }
    }
    match &mut questions[..] {
        [(own, _)] => *own = range,
        _ if is_late => return Err(refusal("it is not clear what is assumed for which question", text)),
        _ => {}
    }
    // Each range starts with the one before it, whose definitions are made already.
    let (mut kept, mut seen) = (Vec::new(), 0);
    for (mut range, question) in questions {
        let count = range.conditions.len();
        range.conditions.splice(0..seen, kept);
        statements.define(&mut range, Place::Setting);
        (kept, seen) = (range.conditions.clone(), count);
        statements.ask(range, question)?;
    }
    statements.finish()
}

/// A condition in English, such as `$n$ is odd and $3$ divides $n$`, in the problem language.
pub(crate) fn condition(text: &Traced) -> Result<Traced, Diagnostic> {
    let texts = [formula::opened(text)];
    let claim = Parser::new(&texts).whole(&texts[0], |parser| parser.claim().filter(|_| parser.eat("?.")))?;
    // Its letters have their kinds from the statement that it stands under.
    let kinds = claim.free().into_iter().map(|name| (name, claim::Kind::Real)).collect();
    Writer { kinds, ..Writer::default() }.write(&claim)
}
