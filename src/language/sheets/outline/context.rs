//! The prose around exercises, and which of it bears on each.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::words::{Words, among, formulas, is_finished, joined, sentences};
use crate::language::sheets::Traced;

const NUMBERS: &str = "integer integers natural naturals real reals rational rationals complex positive negative nonnegative \
    nonzero odd even prime primes variable variables letters constants modulo mod divisible numbers logarithm logarithms \
    logs radians degrees fibonacci parameters binary decimal in-base digits sequence sequences";
const SETTING: &str = "let suppose assume assumed assuming define defined fix denote denotes write put set here consider \
    recall given-by take taken stands-for stand-for mean means restrict";
const WIDE: &str = "throughout from-now-on from-here-on henceforth hereafter in-what-follows always convention unless \
    everywhere this-sheet this-section this-chapter this-set this-assignment this-homework this-course this-exam \
    this-worksheet this-problem-set these-notes these-exercises these-problems these-questions all-of-these \
    each-of-these the-rest-of the-remainder-of the-remaining the-next-two the-next-three the-next-few in-questions \
    in-problems in-exercises for-questions for-problems for-exercises all-questions all-problems all-exercises \
    every-question every-problem every-exercise each-question each-problem each-exercise all-parts both-parts each-part \
    in-parts all-the-above all-of-the-above questions-above problems-above exercises-above questions-below problems-below \
    exercises-below following-exercises following-problems following-questions";
/// Words whose usual meaning the grammar knows, and which an author might define otherwise.
const TERMS: &str = "even odd prime composite divides divisible divisor multiple factor square cube natural positive whole \
    coprime congruent fibonacci lucas triangular harmonic converges diverges increasing decreasing bounded";

type Letters = BTreeSet<String>;

/// The symbols of a formula, each with whether it has an argument or a subscript.
fn symbols(formula: &str) -> Vec<(String, bool)> {
    let mut symbols = Vec::new();
    let mut rest = formula;
    while let Some(first) = rest.chars().next() {
        let name = if first == '\\' {
            1 + rest[1..].bytes().take_while(u8::is_ascii_alphabetic).count()
        } else {
            first.len_utf8()
        };
        let (symbol, after) = rest.split_at(name);
        rest = if symbol == "\\text" { after.split_once('}').map_or("", |(_, rest)| rest) } else { after };
        let greek =
            "alpha beta gamma delta epsilon varepsilon theta lambda mu sigma tau phi varphi psi omega pi ell log N";
        if first.is_alphabetic() || first == '\\' && among(&symbol[1..], greek) {
            let is_applied = after.starts_with('_') || after.starts_with('(') && !"ijkmnxy".contains(first);
            symbols.push((symbol.trim_start_matches('\\').replace('ℕ', "N"), is_applied));
        }
    }
    symbols
}

/// The formulas of a text, and the words that are mathematics without dollars, each with the words before it.
fn mentions(text: &str) -> Vec<(&str, &str)> {
    let mut mentions = Vec::new();
    for (place, (prose, formula)) in text.split('$').chain([""]).tuples().enumerate() {
        let mut start = 0;
        for word in prose.split_inclusive([' ', '\n']) {
            let bare = word.trim_matches(|end: char| end.is_whitespace() || ",.;:?".contains(end));
            let is_letter = bare.chars().count() == 1 && !among(bare, "a A I") && !(place > 0 && start == 0);
            let is_formula = bare.contains(|sign| "=<>≤≥≠^_+²³!".contains(sign))
                && !bare.as_bytes().windows(3).any(|three| three.iter().all(u8::is_ascii_alphabetic));
            if (is_letter || is_formula) && bare.contains(char::is_alphabetic) {
                mentions.push((&prose[..start], bare));
            }
            start += word.len();
        }
        mentions.extend((!formula.is_empty()).then_some((prose, formula)));
    }
    mentions
}

fn letters(text: &str) -> Letters {
    let natural = Words::of(text).has("natural naturals").then(|| "N".to_owned());
    mentions(text)
        .into_iter()
        .flat_map(|(_, formula)| symbols(formula))
        .map(|(symbol, _)| symbol)
        .chain(natural)
        .collect()
}

/// The last few words of the sentence in hand.
fn just_before(prose: &str) -> Words {
    let words = prose.split_whitespace().rev().take_while(|word| !word.ends_with('.')).take(5).collect_vec();
    Words::of(&words.into_iter().rev().join(" "))
}

/// The letters that a text introduces for itself.
fn bound(text: &str) -> Letters {
    let binders = "let suppose assume define defined given if all every each any some for where whenever when here";
    let mut bound = Letters::new();
    let mut was_bound = false;
    for (before, formula) in mentions(text) {
        let words = just_before(before);
        was_bound = words.has(binders)
            || words.ends("integer integers number numbers")
            || was_bound && among(before.trim(), ", and");
        let own = if was_bound || formula.contains("\\forall") { formula } else { "" };
        let indices = formula
            .split("_{")
            .skip(1)
            .filter_map(|index| index.split('}').next()?.split_once('='))
            .map(|(index, _)| index);
        bound.extend(indices.chain([own]).flat_map(symbols).map(|(symbol, _)| symbol));
    }
    bound
}

/// The sequences and functions that a text defines.
fn defined(text: &Traced) -> Letters {
    let sentences = sentences(text);
    let definitions = sentences.iter().filter(|sentence| Words::of(sentence).has("let define defined given-by"));
    let equations = definitions.flat_map(|sentence| formulas(sentence)).filter(|formula| formula.contains('='));
    equations.filter_map(|formula| symbols(formula).into_iter().next()).map(|(symbol, _)| symbol).collect()
}

pub(super) fn is_mathematical(text: &str) -> bool {
    text.contains('$') || !mentions(text).is_empty() || Words::of(text).has(NUMBERS)
}

/// Whether a sentence is about handing in, marks and the like.
fn is_clerical(sentence: &str) -> bool {
    let words = Words::of(sentence);
    let clerical = "hand due submit submitted marks points graded calculator calculators page pages pdf name room solutions \
        minutes groups pairs luck week lecture lectures your";
    words.has(clerical) && !words.has("let suppose assume integer integers real variables") && !sentence.contains('$')
}

/// Whether a sentence says what to do with the statements after it.
fn instructs(sentence: &str) -> bool {
    let words = Words::of(sentence);
    let is_task = words.asks() || words.has("negate negation converse contrapositive counterexample false flaw wrong");
    let is_about_them = words.has("following below these each statements");
    is_task && is_about_them && (words.has("following") || !is_clerical(sentence))
        || words.starts("prove disprove show-that true-or-false use-induction use-mathematical-induction")
        || words.asks()
            && !is_finished(sentence)
            && words.starts("find compute evaluate calculate simplify solve verify")
}

/// Whether a sentence could change what an exercise claims or asks.
fn bears(sentence: &str) -> bool {
    let words = Words::of(sentence);
    let restricts = words.has(SETTING) || words.has("be only always positive negative nonnegative nonzero odd even real reals complex mod modulo in-base binary radians degrees");
    let is_outlook = words.has("we-will we-shall we-ll you-will")
        || words.starts("this-sheet this-week these-exercises these-problems we-start we-begin we-now we-turn");
    let states = words
        .has("is are all every each range ranges over start starts begin begins include includes contains")
        || words.starts("for with work")
        || sentence.ends_with(':');
    // "Practice with sequences" names a topic, and says nothing of the numbers in an exercise.
    let is_topic = !sentence.contains('$') && mentions(sentence).is_empty() && !restricts && (is_outlook || !states);
    instructs(sentence)
        || !is_clerical(sentence) && !is_topic && (is_mathematical(sentence) || words.starts("let suppose assume"))
}

/// Whether a sentence says that it holds for more than the place where it stands.
fn is_wide(sentence: &str) -> bool {
    let words = Words::of(sentence);
    let stipulates = words.has(SETTING)
        || words.has("is are be range ranges start starts begin begins include includes contains")
        || formulas(sentence).any(|formula| formula.contains(['=', '<', '>', '\\']));
    let is_general =
        words.has("variables letters") || words.starts("all-numbers all-integers all-the-numbers all-logarithms");
    (words.has(WIDE) || is_general) && stipulates && bears(sentence)
}

/// Whether a text says what the natural numbers are.
fn sets_naturals(text: &str) -> bool {
    let words = Words::of(text);
    formulas(text).any(|formula| {
        ["\\mathbb{N}", "\\mathbb N", "\\N", "ℕ"].iter().any(|name| {
            formula.strip_prefix(name).is_some_and(|rest| {
                rest.contains(['=', '{']) || rest.is_empty() && words.has("denote denotes include includes")
            })
        })
    }) || words.has("natural-number natural-numbers") && words.has("zero 0 start starts begin include includes")
}

/// Whether a definition is the usual one of parity or divisibility, by the shape of its equations.
fn is_usual(text: &str) -> bool {
    let shape = |formula: &str| -> String {
        formula
            .replace("\\cdot", "")
            .chars()
            .filter(|c| *c != ' ' && *c != '.')
            .map(|c| if c.is_alphabetic() { 'x' } else { c })
            .collect()
    };
    let is_usual_sentence = |sentence: &Traced| {
        let words = Words::of(sentence);
        let equations = formulas(sentence).filter(|formula| formula.contains(['=', '<', '>'])).map(shape).collect_vec();
        let expected = [("even", "x=2x"), ("odd", "x=2x+1"), ("divides divisible multiple", "x=xx")];
        let expected = expected.iter().filter(|(terms, _)| words.has(terms)).map(|(_, shape)| *shape);
        equations.is_empty() && !words.has("if when")
            || equations.iter().map(String::as_str).eq(expected) && !words.has("positive natural prime not")
    };
    text.contains('=') && sentences(&Traced::saying(text, Default::default())).iter().all(is_usual_sentence)
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reach {
    /// The exercises that use its letters and do not say what they are.
    Loose,
    /// The exercises that use its letters.
    Firm,
    /// Every exercise, unless it only defines what that does not use.
    Total,
}

/// Words that may bear on exercises other than where they stand.
#[derive(Clone)]
pub(super) struct Setting {
    pub text: Traced,
    reach: Reach,
    variables: Letters,
    /// The sequences, functions and sets that it speaks of.
    names: Letters,
    terms: Vec<&'static str>,
    /// Whether it holds beyond its section.
    pub is_lasting: bool,
    /// Whether it holds for earlier exercises too.
    pub looks_back: bool,
}

impl Setting {
    pub fn new(text: Traced, reach: Reach) -> Self {
        let (mut variables, mut names) = (Letters::new(), Letters::new());
        let mentions = mentions(&text);
        let has_names = mentions.iter().any(|(_, formula)| symbols(formula).iter().any(|(_, is_applied)| *is_applied));
        for (before, formula) in mentions {
            let (applied, plain): (Vec<_>, Vec<_>) =
                symbols(formula).into_iter().partition(|(_, is_applied)| *is_applied);
            let is_index = has_names && (just_before(before).has("for") || before.ends_with("the "));
            if applied.is_empty() && !is_index {
                variables.extend(
                    plain
                        .into_iter()
                        .map(|(symbol, _)| symbol)
                        .filter(|symbol| !among(symbol, "N Z Q R") || formula.len() == 1),
                );
            }
            names.extend(applied.into_iter().map(|(symbol, _)| symbol));
        }
        names.extend(sets_naturals(&text).then(|| "N".to_owned()));
        let words = Words::of(&text);
        let terms = ["fibonacci", "lucas"].into_iter().filter(|term| words.has(term) && text.contains('=')).collect();
        Self { is_lasting: false, looks_back: false, text, reach, variables, names, terms }
    }

    /// The sentences of a paragraph that could bear on an exercise, with those that may go on from them.
    pub fn bearing(paragraph: &Traced, reach: Reach) -> Option<Self> {
        let mut has_begun = false;
        let sentences = sentences(paragraph);
        let kept = sentences.iter().filter(|sentence| {
            let is_kept = bears(sentence) || has_begun && !is_clerical(sentence);
            has_begun |= is_kept && is_mathematical(sentence);
            is_kept
        });
        Some(joined(kept, " ")).filter(|text| !text.is_empty()).map(|text| Self::new(text, reach))
    }

    /// Once the list that it leads into is over, it holds only for letters that are otherwise unexplained.
    pub fn loosen(&mut self) {
        if !self.is_lasting && !Words::of(&self.text).has("this-section throughout") {
            self.reach = Reach::Loose;
        }
    }

    /// Whether it introduces afresh a letter that `earlier` speaks of.
    pub fn replaces(&self, earlier: &Self) -> bool {
        let is_shared =
            !self.variables.is_disjoint(&earlier.variables) || !defined(&self.text).is_disjoint(&earlier.names);
        is_shared && Words::of(&self.text).has("let instead define")
    }

    /// The end of a paragraph from the first sentence that claims a wide reach.
    pub fn wide(paragraph: &Traced) -> Option<Self> {
        let sentences = sentences(paragraph);
        let first = sentences.iter().position(|sentence| is_wide(sentence))?;
        let words = Words::of(&sentences[first]);
        let setting = Self::bearing(&joined(&sentences[first..], " "), Reach::Firm)?;
        let is_local = words.has("this-section these following next parts part below") && !words.has("these-notes");
        let looks_back = !words
            .has("from-now-on from-here-on henceforth hereafter follows following next below rest remainder remaining");
        Some(Self { is_lasting: !is_local, looks_back, ..setting })
    }

    /// What a paragraph between exercises sets up, if anything. At the head of a section it need not say "let".
    pub fn passing(paragraph: &Traced, at_head: bool) -> Option<Self> {
        let words = Words::of(paragraph);
        let is_brief =
            (at_head || words.starts("let suppose assume fix now-let now-suppose now-assume") || instructs(paragraph))
                && sentences(paragraph).len() <= 3
                && words.list().len() <= 40;
        let states = words.has("$-is $-are $-will $-be") || is_brief && words.has("is are");
        let mut setting = Self::bearing(paragraph, if is_brief { Reach::Firm } else { Reach::Loose })?;
        let defines = !setting.names.is_empty() && (paragraph.contains('=') || setting.names.contains("N"));

        if setting.names.contains("N") && !is_brief {
            setting.text = joined(sentences(paragraph).iter().filter(|sentence| sets_naturals(sentence)), " ");
        }
        setting.is_lasting = defines;
        (words.has(SETTING) || states || defines || is_brief && instructs(paragraph)).then_some(setting)
    }

    pub fn definition(text: Traced) -> Option<Self> {
        let mut terms = Vec::new();
        for sentence in sentences(&text) {
            let words = Words::of(&sentence);
            let list = words.list();
            let defined = match list.iter().skip(1).position(|word| among(word, "if when whenever provided iff")) {
                Some(end) => &list[end.saturating_sub(3)..=end],
                None => &list[..],
            };
            terms.extend(
                TERMS
                    .split_whitespace()
                    .filter(|term| defined.contains(term) && *term != "positive" || defined.last() == Some(term)),
            );
        }
        let mut setting = Self { is_lasting: true, terms, ..Self::new(text, Reach::Loose) };
        if Words::of(&setting.text).has("if when whenever provided iff") {
            setting.variables.clear();
        }
        (!is_usual(&setting.text)).then_some(setting)
    }

    pub fn is_for(&self, exercise: &Use) -> bool {
        let is_bare = self.variables.is_empty() && self.names.is_empty();
        let is_free = |letter: &String| exercise.letters.contains(letter) && !exercise.bound.contains(letter);
        let uses_name = self.names.iter().any(|name| {
            exercise.letters.contains(name)
                && (name == "N" || self.reach == Reach::Total || !exercise.defined.contains(name))
        });
        uses_name
            || self.terms.iter().any(|term| exercise.words.has(term) || exercise.words.has(&format!("{term}s")))
            || match self.reach {
                Reach::Loose => self.variables.iter().any(is_free),
                Reach::Firm => is_bare || !self.variables.is_disjoint(&exercise.letters),
                Reach::Total => self.names.is_empty() || !self.variables.is_empty() || Words::of(&self.text).asks(),
            }
    }
}

/// What an exercise speaks of.
pub(super) struct Use {
    words: Words,
    letters: Letters,
    bound: Letters,
    /// The sequences and functions that it says it defines.
    defined: Letters,
}

impl Use {
    pub fn of(text: &Traced) -> Self {
        Self { words: Words::of(text), letters: letters(text), bound: bound(text), defined: defined(text) }
    }

    /// Takes in the sequences that a definition of one of its own is built on.
    pub fn extend(&mut self, setting: &Setting) {
        self.letters.extend(setting.names.iter().cloned());
    }
}

/// What one part of an exercise lays down, which a later part may take for granted.
pub(super) fn laid_down(part: &Traced) -> Option<Setting> {
    let sentences = sentences(part);
    let own = sentences.iter().filter(|sentence| Words::of(sentence).starts("let suppose assume now define fix"));
    Some(joined(own, " ")).filter(|text| !text.is_empty()).map(|text| Setting::new(text, Reach::Loose))
}
