//! Refuses what fits the grammar, but may mean something else to its writer.

use super::condition::trailing_modulus;
use super::is_whole_letter;
use super::mistakes::ambiguous;
use super::resolve::{Resolved, Resolver};
use super::scope::Scope;
use super::surface::{Summand, Word};
use super::{Builtin, Diagnostic, Span, Term};

/// Where a bracket stands.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Place {
    /// Brackets that only group would not be needed.
    Alone,
    Factor,
    Base,
    Exponent,
}

/// What gnomon does not know, with the words and signs for it.
const UNSUPPORTED: [(&str, &str); 3] = [
    ("trigonometric functions are", "sin cos tan cot sec csc sinh cosh tanh asin acos atan arcsin arccos arctan"),
    ("integrals are", "int integral integrate ∫"),
    ("complex numbers are", "complex ℂ conjugate"),
];

/// The words and signs of a statement, with their places, but not its comments.
fn tokens(source: &str, statement: Span) -> impl Iterator<Item = Word<'_>> {
    let (mut rest, mut start) = (statement.text(source), statement.start);
    std::iter::from_fn(move || {
        let length = match rest.chars().next()? {
            '#' => rest.find('\n'),
            c if c.is_ascii_alphabetic() => rest.find(|c: char| !c.is_ascii_alphanumeric()),
            c => Some(c.len_utf8()),
        };
        let text;
        (text, rest) = rest.split_at(length.unwrap_or(rest.len()));
        start += text.len();
        Some(Word { text, span: Span { start: start - text.len(), end: start } })
    })
}

/// Names the first thing in a statement that is not supported. This comes before any other fault.
pub(super) fn check_supported(source: &str, statement: Span, scope: &Scope) -> Resolved<()> {
    for Word { text, span } in tokens(source, statement) {
        let is_listed = |words: &str| words.split(' ').any(|word| word.eq_ignore_ascii_case(text));
        // A label, or a part of a longer name, may be any word.
        let is_name = || {
            source[..span.start].ends_with('_') && !source[span.end..].starts_with(['}', ')'])
                || source[span.end..].trim_start().starts_with(':')
                || scope.written.iter().any(|name| name.split('_').any(|part| part == text))
        };
        if text.len() > 1
            && let Some((topic, _)) = UNSUPPORTED.iter().find(|(_, words)| is_listed(words))
            && !is_name()
        {
            return Err(
                Diagnostic::new(format!("`{text}` cannot be used: {topic} not supported")).label(span, "not supported")
            );
        }
    }
    Ok(())
}

/// LaTeX has `~` for a space. Elsewhere it may mean "not" or "about".
pub(super) fn check_tilde(source: &str, statement: Span, is_latex: bool) -> Resolved<()> {
    let is_space = |span: Span| is_latex && (source[..span.start].ends_with('~') || !is_operator(source, span));
    match tokens(source, statement).find(|token| token.text == "~" && !is_space(token.span)) {
        Some(tilde) => Err(Diagnostic::new("`~` may mean `not`, `!=`, or a rough equality")
            .label(tilde.span, "ambiguous")
            .help("write `not` or `!=`, or bound the difference with `abs`")),
        None => Ok(()),
    }
}

/// Whether a tilde is set as the `~=` or `~(` of a programming language, and not as a tie between two things.
fn is_operator(source: &str, tilde: Span) -> bool {
    let (before, after) = (&source[..tilde.start], &source[tilde.end..]);
    after.starts_with('=') && !after.starts_with("=~")
        || before.ends_with([' ', '$']) && after.starts_with('(') && !after.contains("mod")
}

fn may_be_fraction(term: &Term) -> bool {
    term.contains(|part| match part {
        Term::Number(x) => !x.is_integer(),
        Term::Pow(_, exponent) => matches!(**exponent, Term::Neg(_)),
        _ => matches!(
            part,
            Term::Div(..)
                | Term::Call(Builtin::Sqrt | Builtin::Root | Builtin::Log | Builtin::Phi | Builtin::Harmonic, _)
        ),
    })
}

impl Resolver<'_> {
    /// Many books write `[x]` for the floor and `{x}` for the fractional part. Those who group with these brackets
    /// do so where brackets are needed, and around a fraction only if the round ones are in use inside.
    pub fn check_grouping(&self, span: Span, term: &Term, place: Place) -> Resolved<()> {
        let text = self.text(span);
        let rounded = match text.chars().next() {
            Some('[' | '［') => format!("floor({term})"),
            Some('{') if self.is_latex || place == Place::Exponent || !self.is_current() => return Ok(()),
            Some('\\' | '{') => format!("({term} - floor({term}))"),
            _ => return Ok(()),
        };
        let is_simple = match term {
            Term::Div(top, _) => matches!(**top, Term::Variable(_)),
            term => matches!(term, Term::Variable(_) | Term::Call(Builtin::Sqrt, _)),
        };
        let groups = match term {
            _ if !self.is_current() => true,
            _ if !may_be_fraction(term) => {
                place != Place::Alone || term.free_variables().iter().all(|name| is_whole_letter(name))
            }
            Term::Add(_) => place != Place::Alone && text.contains('('),
            Term::Div(top, _) => place == Place::Base && matches!(**top, Term::Mul(_)),
            _ => false,
        };
        if groups && !is_simple {
            return Ok(());
        }
        Err(ambiguous(self.source, span, [format!("({term})"), rounded]).upgradable())
    }

    /// `mod` binds like `*`, but those who write `x - 1 mod 7` or `x mod 10^9 + 7` mean it to reach further.
    pub fn check_reach_of_mod(&self, summands: &[Summand]) -> Resolved<()> {
        let mut remainders = summands.iter().filter_map(|summand| Some((summand, trailing_modulus(&summand.value)?)));
        let Some((summand, (dividend, modulus))) = remainders.next() else { return Ok(()) };
        let (whole, own) = (summands[0].value.span.to(summands[summands.len() - 1].value.span), summand.value.span);
        // In `n - n mod 3` and `a mod 3 + b mod 3`, a longer reach would make no sense.
        let takes_itself_off = summand.subtracted && self.text(summands[0].value.span) == self.text(own.to(dividend));
        if !self.is_current() || takes_itself_off || remainders.next().is_some() {
            return Ok(());
        }
        let text = |start: usize, end: usize| self.text(Span { start, end });
        let tight = format!("{}({}){}", text(whole.start, own.start), self.text(own), text(own.end, whole.end));
        let loose = format!("({}) mod ({})", text(whole.start, dividend.end), text(modulus.start, whole.end));
        Err(ambiguous(self.source, whole, [loose, tight]).upgradable())
    }

    /// The `1e-3` of a calculator.
    pub fn check_power_of_ten(&self, numeral: Span) -> Resolved<()> {
        let Some(rest) = self.source[numeral.end..].strip_prefix(['e', 'E']) else { return Ok(()) };
        let digits =
            rest.strip_prefix(['+', '-']).map_or(0, |rest| rest.bytes().take_while(u8::is_ascii_digit).count());
        if digits == 0 {
            return Ok(());
        }
        let (span, size) = (Span { end: numeral.end + 2 + digits, ..numeral }, self.text(numeral));
        let (letter, exponent) = (&self.source[numeral.end..=numeral.end], &rest[..=digits]);
        let readings =
            [format!("{size}*10^({exponent})"), format!("{size}*{letter} {} {}", &rest[..1], &exponent[1..])];
        Err(ambiguous(self.source, span, readings))
    }

    /// Refuses an undeclared variable that is likely to be none.
    pub fn check_letter(&self, Word { text, span }: Word) -> Resolved<()> {
        let stem = text.trim_end_matches(|c: char| c.is_ascii_digit());
        let number = &text[stem.len()..];
        let is_sibling =
            |name: &&str| *name != text && name.strip_prefix(stem).is_some_and(|x| x.parse::<u32>().is_ok());
        let fault = match text {
            _ if !self.is_current() => return Ok(()),
            "xi" | "mu" | "nu" if self.text(span) == text && self.alone.contains(&text[1..]) => {
                ambiguous(self.source, span, [format!("{}*{}", &text[..1], &text[1..]), format!("\\{text}")])
            }
            // The n2 of `n2^n`, or of an `n²` that lost its height when it was pasted.
            _ if !["", "0", "1"].contains(&number)
                && self.alone.contains(stem)
                && !self.alone.iter().any(is_sibling) =>
            {
                Diagnostic::new(format!(
                    "`{text}` may be `{stem}*{number}`, `{stem}^{number}` or a variable of its own"
                ))
                .label(span, "ambiguous")
                .help(format!("write the sign, or declare the variable: `for real {text}` or `for natural {text}`"))
            }
            _ => return Ok(()),
        };
        Err(fault.upgradable())
    }
}
