//! Answers to `derive`, `fit` and `compute`.

use super::judge::{Judge, Undefined, place};
use super::{Checked, Mark, Marked, Question, as_date, require};
use crate::algebra::Rational;
use crate::kernel::{Answer, is_closed_form};
use crate::language::cell::{Reader, excerpt, is_day_count, spelling};
use crate::logic::{Builtin, Content, Fate, Fold, Listing, Pattern, Rounded, Substitution, Term};

/// Nobody is expected to write out a number of more bits.
const WRITTEN_BITS: u64 = 40;

/// How many numerals, variables and constants it has.
pub(super) fn size(term: &Term) -> usize {
    let mut leaves = 0;
    term.for_children(&mut |child| leaves += size(child));
    leaves.max(1)
}

fn calls(term: &Term, test: impl Fn(Builtin) -> bool) -> bool {
    term.contains(|part| matches!(part, Term::Call(function, _) if test(*function)))
}

/// Whether `given` has worked out `asked`, as far as `value` has. `1 - 1/25` works out a sum, and `4^5` is no better
/// than `2^10`.
fn is_worked_out(given: &Term, asked: &Term, value: &Term) -> bool {
    use Builtin::{Bounded, E, Exp, Ln, Log, Phi, Pi, Root, Sqrt};
    let is_radical = |function| matches!(function, Sqrt | Root | Phi | Bounded);
    if value.contains(|part| matches!(part, Term::Number(x) if x.bits() > WRITTEN_BITS)) && size(given) <= 12 {
        let is_arithmetic = is_closed_form(asked) && !calls(asked, |_| true);
        return !is_arithmetic || given.as_rational().is_some();
    }
    let is_needed = |f| is_radical(f) || matches!(f, E | Exp | Ln | Log | Pi) || calls(value, |own| own == f);
    let has_power = |term: &Term| term.contains(|part| matches!(part, Term::Pow(..)));
    let summands = |term: &Term| if let Term::Add(parts) = term { parts.len() } else { 1 };
    !calls(given, |function| value.as_rational().is_some() || !is_needed(function))
        && match is_closed_form(asked) && !calls(asked, |function| !is_radical(function)) {
            true => size(given) <= size(value) && (has_power(value) || !has_power(given)),
            false => size(given) <= size(value) + 2 && summands(given) <= summands(value).max(2),
        }
}

fn named_fate(text: &str) -> Option<Fate> {
    let words = spelling::words(text);
    let words = words.strip_prefix("it ").unwrap_or(&words);
    let end = words.strip_prefix("diverges to ").unwrap_or(words).replace(' ', "");
    let is_infinity = |word: &str| ["inf", "infty", "infinity", "oo", "∞"].contains(&word);
    match end.strip_prefix(['-', '−']) {
        Some(size) => is_infinity(size).then_some(Fate::MinusInfinity),
        None if is_infinity(end.trim_start_matches('+')) => Some(Fate::Infinity),
        None => ["diverges", "divergent", "does not exist", "does not converge", "dne", "no limit", "oscillates"]
            .contains(&words)
            .then_some(Fate::Oscillates),
    }
}

impl Question {
    pub(super) fn check_expression(&self, judge: &mut Judge, reader: Reader, asked: &Term, text: &str) -> Checked {
        let (label, text) = spelling::labelled(text);
        if label.is_some_and(|label| !spelling::is_label(label) && reader.term(label).as_ref() != Ok(asked)) {
            return Err(Mark::Unreadable.because("give the answer alone, as one expression"));
        }
        let has_limit = judge.theory.has_limit(&asked.integer());
        let key = match (&self.answer, named_fate(text).filter(|_| has_limit)) {
            (Answer::Equals(key), None) => key,
            (Answer::Equals(_), Some(_)) => return Err(Mark::Wrong.because("it has a finite value")),
            (Answer::Diverges(fate), Some(named)) if named == *fate => return Ok(()),
            (_, Some(Fate::Oscillates)) => {
                let is_series = matches!(asked, Term::Analytic(sequence) if sequence.series().is_some());
                return require(is_series, Mark::Incomplete, "it has no finite limit, but more can be said");
            }
            (_, Some(_)) => return Err(Mark::Wrong.because("it does not tend to that")),
            (_, None) if reader.term(text)? == *asked => return Err(restated()),
            (_, None) => return Err(Mark::Wrong.because("it does not converge to that")),
        };
        let text = match &spelling::comma_readings(text)[..] {
            [decimal, whole] => return Err(two_readings(text, decimal, whole)),
            readings => readings.first().map_or(text, String::as_str).to_owned(),
        };
        let given = self.with_first_values(&reader.term(&text)?);
        self.check_variables(&given.free_variables())?;
        // Where the key is the question itself, nothing better is known.
        let is_restated = asked != key && size(asked) > 1 && given.contains(|part| part == asked);
        if given == *asked && (is_restated || !is_closed_form(asked)) {
            return Err(restated());
        }
        // The key is proved equal to the question, and is far cheaper to compare with.
        if let Some(at) = judge.counterexample(given.equals(key), &self.range)? {
            return Err(match self.content {
                Content::Compute(_) => wrong_number(judge, &text, &given, asked, key),
                _ => self.wrong_formula(judge, &given, asked, key, &at),
            });
        }
        require(is_closed_form(&given), Mark::Incomplete, "this is equal to the answer, but is not in closed form")?;
        let is_final = match &self.content {
            Content::Compute(_) if Rounded::of(asked).is_some() => given.as_rational().is_some(),
            Content::Compute(_) => given == *key || !is_restated && is_worked_out(&given, asked, key),
            _ => !is_restated,
        };
        require(is_final, Mark::Incomplete, "this is equal to the answer, but is not worked out")?;
        if Listing::of(&self.content).is_some() {
            let mut onwards = self.range.clone();
            onwards.conditions.truncate(1);
            let is_same = judge.counterexample(given.equals(key), &onwards)?.is_none();
            require(
                is_same,
                Mark::Undecided,
                "this gives the listed terms, but goes on otherwise than the key's rule",
            )?;
        }
        Ok(())
    }

    /// Where the key leaves a first term open and calls it `a0`, a student may write `a(0)`.
    fn with_first_values(&self, term: &Term) -> Term {
        if let Term::Apply(call) = term
            && let [Term::Number(index)] = &call.arguments[..]
            && let Some(index) = index.to_i64().and_then(|index| u32::try_from(index).ok())
            && let Some(definition) = self.problem.definitions.get(&call.name)
            && let Some(first) = definition.clauses.iter().find(|clause| clause.patterns == [Pattern::Numeral(index)])
            && matches!(first.body, Term::Variable(_))
            && call.parameters.contains(&first.body)
        {
            return first.body.clone();
        }
        term.map_children(&mut |child| self.with_first_values(child))
    }

    fn wrong_formula(&self, judge: &mut Judge, given: &Term, asked: &Term, key: &Term, at: &Substitution) -> Marked {
        let subject = match asked {
            _ if Listing::of(&self.content).is_some() => "the term".to_owned(),
            Term::Series(series) if series.fold == Fold::Sum => "the sum".to_owned(),
            Term::Series(_) => "the product".to_owned(),
            Term::Apply(_) => asked.substitute(at).to_string(),
            _ => "the value".to_owned(),
        };
        let place = place(at);
        Mark::Wrong.because(match (judge.value(given, at), judge.value(key, at)) {
            (Err(Undefined), _) => format!("{place}yours is undefined"),
            (Ok(Some(theirs)), Ok(Some(ours))) if !key.free_variables().is_empty() => {
                format!("{place}yours gives {}, and {subject} is {}", Term::from(&theirs), Term::from(&ours))
            }
            _ => format!("{place}yours differs from {subject}"),
        })
    }
}

fn restated() -> Marked {
    Mark::Incomplete.because("this is the question itself")
}

pub(super) fn two_readings(text: &str, one: &str, other: &str) -> Marked {
    let [text, one, other] = [text, one, other].map(excerpt);
    Mark::Unreadable.because(format!("`{text}` can be read in two ways: `{one}` or `{other}`"))
}

/// Whether `text` is a decimal, and `given`, its value, is within one unit of its last place from `exact`.
pub(super) fn is_rounding(judge: &mut Judge, text: &str, given: &Term, exact: &Term) -> bool {
    let places = text.rsplit_once('.').map_or("", |(_, places)| places);
    let unit = Term::from(Rational::decimal("1", places.len()));
    places.parse::<num_bigint::BigUint>().is_ok()
        && given.as_rational().is_some()
        && judge.holds((given - &unit).below(exact).and((given + &unit).above(exact))) == Ok(true)
}

/// Says what is amiss, but not what the value is.
fn wrong_number(judge: &mut Judge, text: &str, given: &Term, asked: &Term, key: &Term) -> Marked {
    if judge.value(given, &Substitution::new()).is_err() {
        return Mark::Wrong.because("yours is undefined");
    }
    if let (Some(count), Some(value)) = (given.as_rational().and_then(|x| x.to_integer()), key.as_rational())
        && count > 10_000.into()
        && is_day_count(&count, &value.numerator(), &value.denominator())
    {
        return as_date(text);
    }
    if let Some(rounded) = Rounded::of(asked) {
        let precision = rounded.precision();
        if judge.holds(Rounded { term: given.clone(), ..rounded }.meaning().equals(key)) == Ok(true) {
            return Mark::Incomplete.because(format!("this rounds to the answer, which is asked for {precision}"));
        } else if is_rounding(judge, text, given, key) {
            return Mark::Wrong.because(format!("this is close, but is not right {precision}"));
        }
    } else if is_rounding(judge, text, given, key) {
        return Mark::Wrong.because("this is a rounded decimal; give the exact value");
    }
    Mark::Wrong.because(match judge.holds(given.below(key)) {
        Ok(true) => "yours is too small",
        Ok(false) if judge.holds(given.above(key)) == Ok(true) => "yours is too large",
        _ => "this is not the value",
    })
}
