//! Wording for text that cannot be read.

use std::borrow::Cow;
use std::collections::BTreeSet;

use itertools::Itertools;
use pest::error::{Error, ErrorVariant, InputLocation};

use super::read::{NESTING_LIMIT, Rule};
use super::surface::Word;
use super::{Diagnostic, Span};

pub(super) const STATEMENTS: [&str; 10] =
    ["let", "derive", "table", "prove", "compute", "find", "game", "board", "solve", "assume"];

/// The words inside a statement that a slip turns into a name.
pub(super) const KEYWORDS: [&str; 8] = ["for", "and", "not", "iff", "implies", "mod", "real", "integer"];

/// `source` with a keyword in place of each misspelt one that opens a line, such as `porve`. It serves only to cut the
/// text into statements, so that the slip does not spoil the statement above it.
pub(super) fn with_starts_marked(source: &str) -> Cow<'_, str> {
    let is_slip = |word: &str| {
        (3..9).contains(&word.len())
            && word.bytes().all(|letter| letter.is_ascii_alphabetic())
            && STATEMENTS.iter().map(|known| strsim::damerau_levenshtein(&word.to_lowercase(), known)).min() == Some(1)
    };
    let (mut marked, mut start, mut defined) = (Cow::Borrowed(source), 0, None);
    let definitions = || {
        let words = source.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
        let defines = |word: &str| ["let", "game", "board"].iter().any(|known| word.eq_ignore_ascii_case(known));
        words.tuple_windows().filter_map(|(word, name)| defines(word).then_some(name)).collect::<BTreeSet<_>>()
    };
    for line in source.split_inclusive('\n') {
        if let Some((word, _)) = line.split_once(' ')
            && is_slip(word)
            && !defined.get_or_insert_with(definitions).contains(word)
        {
            marked.to_mut().replace_range(start..start + word.len(), &format!("{:1$}", "let", word.len()));
        }
        start += line.len();
    }
    marked
}

/// The known name that `name` is most likely a slip for.
pub(super) fn nearest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let name = name.to_lowercase();
    let tolerance = name.len() / 3;
    // A distance costs the product of the two lengths.
    let is_comparable = |candidate: &&str| name.len() <= candidate.len() + 6 && candidate.len() <= 60;
    let distances = known.into_iter().filter(is_comparable).map(|candidate| {
        let lowered = candidate.to_lowercase();
        let abbreviates =
            name.len().min(lowered.len()) >= 3 && (lowered.starts_with(&name) || name.starts_with(&lowered));
        let distance = strsim::damerau_levenshtein(&name, &lowered);
        (if abbreviates { distance.min(tolerance) } else { distance }, distance, candidate)
    });
    distances.min().filter(|&(distance, ..)| distance <= tolerance).map(|(.., candidate)| candidate)
}

/// Source text on one line, shortened in the middle to fit a message.
pub(crate) fn excerpt(text: &str) -> String {
    let letters: Vec<char> = text.split_whitespace().join(" ").chars().filter(|c| !c.is_control()).collect();
    match letters.len() {
        ..=60 => letters.iter().collect(),
        length => letters[..28].iter().chain(&['.'; 3]).chain(&letters[length - 28..]).collect(),
    }
}

/// `word` is none of the few `choices` for this place.
pub(super) fn not_among(word: Word, kind: &str, choices: &[&str]) -> Diagnostic {
    let help = match nearest(word.text, choices.iter().copied()) {
        Some(choice) => format!("did you mean `{choice}`?"),
        None => format!("choose from {}", choices.iter().map(|choice| format!("`{choice}`")).join(", ")),
    };
    Diagnostic::new(format!("`{}` is not {kind}", excerpt(word.text))).label(word.span, "not known").help(help)
}

pub(super) fn ambiguous(source: &str, span: Span, readings: [String; 2]) -> Diagnostic {
    let [first, second] = readings.map(|reading| excerpt(&reading));
    Diagnostic::new(format!("`{}` can be read in two ways: `{first}` or `{second}`", excerpt(span.text(source))))
        .label(span, "ambiguous")
        .help("write the one that you mean")
}

pub(super) fn too_deep(span: Span) -> Diagnostic {
    Diagnostic::new(format!("this is nested past the limit of {NESTING_LIMIT} levels"))
        .label(span, "too deep")
        .help("name some of its parts with `let`")
}

/// Explains why the grammar rejects the statement at `statement`.
pub(super) fn unreadable(source: &str, statement: Span, error: &Error<Rule>) -> Diagnostic {
    let ErrorVariant::ParsingError { positives: expected, .. } = &error.variant else { return too_deep(statement) };
    let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = error.location;
    let (before, rest) = statement.text(source).split_at(at);
    let found = first_token(rest);
    let span = Span { start: statement.start + at, end: statement.start + at + found.len() };
    if at == 0 {
        return not_among(Word { text: found, span }, "the start of a statement", &STATEMENTS);
    }
    if let Some(fault) = unfinished_binder(statement, before, found) {
        return fault;
    }
    let (wanted, advice) = expectation(expected);
    if found.is_empty() {
        let word = before.bytes().rev().take_while(u8::is_ascii_alphanumeric).count();
        let length = word.max(before.chars().next_back().map_or(0, char::len_utf8));
        let last = Span { start: span.end - length, end: span.end };
        let diagnostic = Diagnostic::new(format!("the statement ends where {wanted} should follow"));
        return diagnostic.label(last, "something is missing after this").help(advice);
    }
    let shown = match found.chars().next() {
        Some(c) if !c.is_ascii_graphic() && c.escape_debug().len() > 1 => format!("the character U+{:04X}", c as u32),
        _ => format!("`{}`", excerpt(found)),
    };
    Diagnostic::new(format!("expected {wanted}, but found {shown}"))
        .label(span, "not expected here")
        .help(remedy(before.trim_end(), found).unwrap_or(advice))
}

pub(super) fn no_body(span: Span) -> Diagnostic {
    Diagnostic::new("a quantifier needs its variables, and then a colon and a condition")
        .label(span, "not complete")
        .help("write it like `exists integer k: n = 2k` or `forall k in 1..n: k <= n`")
}

/// The error, if reading stopped among the variables of an `exists`, or where the body of a quantifier should start.
fn unfinished_binder(statement: Span, before: &str, found: &str) -> Option<Diagnostic> {
    let words = ["exists", "there exist", "∃", "forall", "∀"];
    let (start, word) = words.into_iter().filter_map(|word| Some((before.rfind(word)?, word))).max()?;
    let rest = before[start..].trim_end();
    let is_unfinished = match [":", "such that", " with "].into_iter().find_map(|sign| rest.split_once(sign)) {
        Some((_, body)) => body.is_empty() && ["", "for", ")", ","].contains(&found),
        None => words[..3].contains(&word) && !rest.contains(['#', '=']),
    };
    is_unfinished.then(|| no_body(Span { start: statement.start + start, end: statement.start + start + rest.len() }))
}

fn first_token(text: &str) -> &str {
    let is_letter = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let length = match text.chars().next() {
        Some(c) if c.is_ascii_alphanumeric() => text.find(|c| !is_letter(c)).unwrap_or(text.len()),
        Some('.') => text.find(|c| c != '.').unwrap_or(text.len()),
        first => first.map_or(0, char::len_utf8),
    };
    &text[..length]
}

/// What would have fitted, and a model to follow.
fn expectation(expected: &[Rule]) -> (&'static str, &'static str) {
    let any = |rules: &[Rule]| rules.iter().any(|rule| expected.contains(rule));
    let continues = any(&[Rule::operator, Rule::plus, Rule::connective]);
    if any(&[Rule::equals]) {
        ("`=`", "a definition looks like `let f(n) = n^2` or `let c = 7`")
    } else if any(&[Rule::colon]) {
        ("`:`", "a search looks like `find n: n^2 = 49 for n in 1..10`")
    } else if any(&[Rule::close_block]) {
        (
            "a step of the proof",
            "a step starts with `have`, `case`, `base`, `step`, `suppose`, `let`, `obtain`, `take` or `move`",
        )
    } else if any(&[Rule::open_block, Rule::INDUCTION]) {
        let wanted = if any(&[Rule::open_block]) { "`{`" } else { "`induction on` and a variable" };
        (wanted, "a proof looks like `proof by induction on n { case n >= 2 { have ... } }`")
    } else if any(&[Rule::open_rules]) {
        ("`{`", "a game looks like `game G(n) { move n - 1 }`")
    } else if any(&[Rule::close_rules]) {
        ("a rule of the game", "a rule starts with `move`, `positions`, `over when` or `misere`")
    } else if any(&[Rule::open_board]) {
        ("`{`", super::boards::MODEL)
    } else if any(&[Rule::close_board]) {
        ("a rule of the board", "a rule starts with `start` or `replace`")
    } else if any(&[Rule::INSTEAD]) {
        ("`by`", "write it like `replace x, y by x + y`")
    } else if any(&[Rule::WHEN]) {
        ("`when`", "write it like `over when n = 0`")
    } else if any(&[Rule::adjective]) {
        ("a property", "write it like `n is odd`")
    } else if any(&[Rule::close, Rule::close_list, Rule::close_set]) {
        ("an operator, `,` or `)`", "check the operators and commas inside these brackets")
    } else if any(&[Rule::dots]) {
        ("`..`", "a range looks like `n in 1..10`")
    } else if continues {
        ("an operator or the end of the statement", "conditions follow `for`, as in `prove 2^n > n^2 for n >= 5`")
    } else if any(&[Rule::EOI]) {
        ("the end of the statement", "a new statement starts with a word such as `let`, `derive` or `prove`")
    } else if expected == [Rule::name] {
        ("a name", "a name starts with a letter, and is not a keyword such as `for` or `in`")
    } else if expected == [Rule::group] {
        ("names in brackets", "a game looks like `game G(n) { move n - 1 }`")
    } else {
        ("a number, a name or `(`", "complete the expression")
    }
}

/// Advice for spellings that are usual elsewhere.
fn remedy(before: &str, found: &str) -> Option<&'static str> {
    Some(match (before.chars().next_back()?, found) {
        ('=', "<" | ">") | ('<', ">") => {
            "the relations are `=`, `!=`, `<`, `<=`, `>` and `>=`; an implication is `implies`"
        }
        (_, "%") => "write a remainder as `a mod b`",
        (_, "&") => "join conditions with `and`",
        (_, "|") => "`a | b` says that a divides b; an absolute value is `abs(x)`",
        (_, "..") => "a range looks like `n in 1..10`",
        (_, ".") => "a decimal has digits on both sides of its point, and bounds are joined by `..`",
        (_, ";") => "a `;` may only close a statement; conditions are separated by commas",
        ('0'..='9', ",") => "write numbers without commas, as in `1000` or `1.5`",
        (_, "by") => "`prove` takes `by induction`, and `derive` and `table` take a method of summation",
        (_, "for") => "`compute` takes no `for`, and other statements take one, with commas between its conditions",
        _ if !found.is_ascii() => "write it in plain characters, such as `*`, `^2`, `<=` and `sqrt(x)`",
        _ => return None,
    })
}
