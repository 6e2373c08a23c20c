//! Answers to `find`: a list of solutions, or a condition.

use itertools::Itertools;

use super::expression::{is_rounding, size, two_readings};
use super::judge::Judge;
use super::{Checked, Mark, Marked, Question, require};
use crate::engine::meaning::point_text;
use crate::kernel::{Answer, is_closed_form};
use crate::language::cell::{Reader, excerpt, spelling};
use crate::logic::{Formula, Range, Substitution, Term};

const NONE: [&str; 8] = ["none", "there are none", "∅", "emptyset", "varnothing", "empty set", "never", ""];
const ALL: [&str; 4] = ["all", "always", "all of them", "every value"];

/// One solution as the student gave it.
struct Listed {
    values: Vec<Term>,
    text: String,
}

fn is_none(words: &str, range: &Range) -> bool {
    let is_noun = |word: &str| {
        ["real", "integer", "such", "solution", "value", "exist"].contains(&word.trim_end_matches('s'))
            || range.domain(word).is_some()
    };
    let nouns = ["no ", "there are no ", "there is no "].iter().find_map(|lead| words.strip_prefix(lead));
    NONE.contains(&words) || nouns.is_some_and(|nouns| nouns.split(' ').all(is_noun))
}

/// Whether each of its parts compares a variable with a number.
fn is_solved(condition: &Formula) -> bool {
    let is_number = |term: &Term| term.free_variables().is_empty() && is_closed_form(term);
    condition.all_literals().into_iter().all(|literal| match literal {
        Formula::Compare(Term::Variable(_), _, other) | Formula::Compare(other, _, Term::Variable(_)) => {
            is_number(other)
        }
        Formula::In { value: Term::Variable(_), low, high } => is_number(low) && is_number(high),
        other => matches!(other, Formula::Truth(_)),
    })
}

fn weight(condition: &Formula) -> usize {
    let mut total = 0;
    condition.for_terms(&mut |term| total += size(term));
    total
}

/// `x >= 0 and x < 1` for `[0, 1)`.
fn interval(unknown: &str, text: &str) -> Option<String> {
    let [low, high] = spelling::coordinates(text)?[..] else { return None };
    let is_finite = |end: &&str| !["inf", "∞", "oo"].iter().any(|word| end.contains(word));
    let (opens, closes) = (text.trim_start_matches("\\left").starts_with('['), text.ends_with(']'));
    let low = Some(low).filter(is_finite).map(|low| format!("{unknown} {} {low}", if opens { ">=" } else { ">" }));
    let high = Some(high).filter(is_finite).map(|high| format!("{unknown} {} {high}", if closes { "<=" } else { "<" }));
    Some(low.into_iter().chain(high).reduce(|low, high| format!("{low} and {high}")).unwrap_or("true".to_owned()))
}

impl Question {
    pub(super) fn check_solutions(&self, judge: &mut Judge, reader: Reader, claim: &Formula, text: &str) -> Checked {
        let key = match &self.answer {
            Answer::Solutions(all) => Formula::any(all.iter().map(|values| self.range.is_at(values))),
            Answer::Where(condition) => condition.clone(),
            _ => unreachable!("a `find` has no other answer"),
        };
        let (listed, condition) = self.solutions(reader, text)?;
        for Listed { values, text } in &listed {
            let used = values.iter().flat_map(Term::free_variables).collect();
            match self.answer {
                Answer::Where(_) => self.check_condition(&used)?,
                _ => self.check_variables(&used)?,
            }
            let at = self.point(values);
            if !judge.holds(self.range.formula().and(key.clone()).substitute(&at))? {
                let mut exact = self.finite().iter().flatten();
                return Err(match &values[..] {
                    [given] if exact.any(|exact| is_rounding(judge, text, given, exact)) => Mark::Wrong
                        .because(format!("your {} is a rounded decimal; give the exact value", excerpt(text))),
                    _ => self.surplus(&at),
                });
            }
        }
        let mut given = Formula::any(listed.iter().map(|solution| self.range.is_at(&solution.values)));
        if let Some(condition) = &condition {
            self.check_condition(&condition.free_variables())?;
            if let Some(at) = judge.counterexample(condition.implies(key.clone()), &self.range)? {
                return Err(self.surplus(&at));
            }
            given = given.or(condition.clone());
        }
        let mut is_whole = true;
        for values in self.finite() {
            is_whole = is_whole && judge.holds(given.substitute(&self.point(values)))?;
        }
        if let Answer::Where(_) = self.answer {
            is_whole = judge.counterexample(key.implies(given.clone()), &self.range)?.is_none();
        }
        require(is_whole || given != Formula::Truth(false), Mark::Wrong, "there is a solution")?;
        require(is_whole, Mark::Incomplete, "these are solutions, but there are more")?;
        let repeats = |literal: &&Formula| claim.all_literals().contains(literal) && !key.literals().contains(literal);
        let is_as_plain = !is_solved(&key)
            && !given.has_quantifier()
            && !given.contains(|part| !is_closed_form(part))
            && !given.literals().iter().any(repeats)
            && weight(&given) <= 2 * weight(&key) + 2;
        require(is_solved(&given) || is_as_plain, Mark::Incomplete, "this describes the solutions, but is not solved")
    }

    fn point(&self, values: &[Term]) -> Substitution {
        self.range.variables.iter().map(|variable| variable.name.clone()).zip(values.iter().cloned()).collect()
    }

    /// The solutions, if the key lists them.
    fn finite(&self) -> &[Vec<Term>] {
        if let Answer::Solutions(all) = &self.answer { all } else { &[] }
    }

    fn surplus(&self, at: &Substitution) -> Marked {
        let extreme = self.problem.statements[self.place].extreme;
        let what = extreme.map_or("a".to_owned(), |extreme| format!("the {}", extreme.name()));
        Mark::Wrong.because(format!("{} is not {what} solution", excerpt(&point_text(at))))
    }

    /// The solutions that a cell lists, and the condition that it gives for any others.
    fn solutions(&self, reader: Reader, text: &str) -> Checked<(Vec<Listed>, Option<Formula>)> {
        let (words, names) = (spelling::words(text), self.range.variables.iter().map(|x| &*x.name).collect_vec());
        if is_none(&words, &self.range) {
            return Ok((Vec::new(), None));
        }
        let every = ["all ", "every ", "for all "].iter().find_map(|lead| words.strip_prefix(lead));
        if ALL.contains(&&*words) || every == Some(&names.join(" ")) {
            return Ok((Vec::new(), Some(Formula::Truth(true))));
        }
        if let [name] = names[..]
            && let Some(values) = spelling::excluded(text, name)
            && values.iter().all(|value| reader.term(value).is_ok())
        {
            let condition = values.iter().map(|value| format!("{name} != {value}")).join(" and ");
            return Ok((Vec::new(), Some(reader.formula(&condition)?)));
        }
        // The text without `n =`, `x_1 =` or `(x, y) ∈`.
        let unlabelled = |text| match spelling::labelled(text) {
            (Some(label), rest)
                if [label.trim_end_matches(|c: char| c.is_numeric() || "_{},".contains(c))] == names[..] =>
            {
                rest
            }
            (Some(label), _) if spelling::coordinates(label).unwrap_or(vec![label]) != names => text,
            (_, rest) => rest,
        };
        let (whole, is_finite) = (unlabelled(text), matches!(self.answer, Answer::Solutions(_)));
        if let Some(decimal) = spelling::comma_readings(whole).first()
            && self.finite().iter().flatten().any(|x| x.as_rational().is_none_or(|x| !x.is_integer()))
        {
            return Err(two_readings(whole, decimal, &whole.replace(',', " and ")));
        }
        let brackets = if is_finite && names.len() == 1 { "{[(" } else { "{" };
        if let (Some([low, high]), 1, true) = (spelling::coordinates(whole).as_deref(), names.len(), is_finite) {
            return Err(two_readings(whole, &format!("{low} or {high}"), &format!("from {low} to {high}")));
        }
        let list = spelling::inside(whole, brackets).unwrap_or(text);
        let (mut listed, mut rest, mut follows_value) = (Vec::new(), String::new(), false);
        let mut entries = spelling::entries(list).into_iter();
        while let Some((separator, entry)) = entries.next() {
            let (value, mut is_value) = (unlabelled(entry), true);
            let parts = match spelling::coordinates(value) {
                _ if names.len() == 1 => Some(vec![value]),
                Some(parts) => Some(parts),
                // `x = 1, y = 2`
                None => {
                    let run = [entry].into_iter().chain(entries.clone().map(|(_, entry)| entry)).take(names.len());
                    let pairs = run.map(spelling::labelled).collect_vec();
                    let value = |name: &&str| pairs.iter().find(|(label, _)| *label == Some(name)).map(|pair| pair.1);
                    let is_bare = |(label, _): &(Option<&str>, _)| label.is_none();
                    let is_joined = entries.clone().take(names.len() - 1).all(|(separator, _)| separator != "or");
                    let parts = match pairs.iter().all(is_bare) && spelling::entries(list).len() == names.len() {
                        true => Some(pairs.iter().map(|pair| pair.1).collect()),
                        false => names.iter().map(value).collect(),
                    };
                    parts.filter(|_| is_joined).inspect(|_| _ = entries.nth(names.len() - 2))
                }
            };
            let parts = parts.filter(|parts| parts.len() == names.len()).unwrap_or_default();
            // Two signs `±` may or may not go together.
            let choices = parts.iter().map(|part| spelling::signs(part)).collect_vec();
            if choices.iter().filter(|signs| signs.len() > 1).count() > 1 {
                return Err(Mark::Unreadable.because("it is not clear which signs go together; list each solution"));
            }
            for texts in choices.into_iter().multi_cartesian_product() {
                match texts.iter().map(|text| reader.term(text)).collect::<Result<Vec<_>, _>>() {
                    Ok(values) if !values.is_empty() && !values.iter().any(|x| names.iter().any(|n| x.mentions(n))) => {
                        listed.push(Listed { values, text: texts.join(", ") });
                    }
                    _ => is_value = false,
                }
            }
            if names.len() > 1 && !is_value {
                return Ok((Vec::new(), Some(reader.formula(text)?)));
            }
            // In `n > 0 and n != 2, 3`, the 3 may be a solution or an exception.
            let excepts = ["!=", "≠", "\\ne"].iter().any(|sign| rest.contains(sign));
            require(!(is_value && excepts && value == entry), Mark::Unreadable, "write `!=` before each exception")?;
            if !is_value {
                let joint = match separator {
                    _ if rest.is_empty() => "",
                    "and" | "&" if !follows_value => " and ",
                    "," | ";" | "\n" if !follows_value => {
                        return Err(Mark::Unreadable.because("join the conditions with `and` or with `or`"));
                    }
                    _ => " or ",
                };
                rest += &(joint.to_owned() + &interval(names[0], value).unwrap_or_else(|| entry.to_owned()));
            }
            follows_value = is_value;
        }
        require(!listed.is_empty() || !rest.is_empty(), Mark::Unreadable, "this lists no solution")?;
        let condition = Some(rest).filter(|rest| !rest.is_empty()).map(|rest| reader.formula(&rest)).transpose()?;
        let has_truth = condition.iter().flat_map(Formula::literals).any(|part| matches!(part, Formula::Truth(_)));
        require(!has_truth || listed.is_empty(), Mark::Unreadable, "`true` and `false` are not solutions")?;
        Ok((listed, condition))
    }
}
