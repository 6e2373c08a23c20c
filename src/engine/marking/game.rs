//! Answers to `solve`: who wins, or which positions are losing.

use super::judge::{Judge, place};
use super::{Checked, Mark, Question, require};
use crate::kernel::{Answer, is_closed_form};
use crate::language::cell::{Reader, spelling};
use crate::logic::{Formula, Outcome};

const FILLERS: [&str; 10] = ["the", "a", "it", "is", "its", "player", "position", "positions", "are", "exactly"];

fn without_fillers(text: &str) -> Vec<String> {
    let words = spelling::words(&text.replace(['-', ':'], " "));
    words.split(' ').filter(|word| !FILLERS.contains(word)).map(str::to_owned).collect()
}

fn named_outcome(text: &str) -> Option<Outcome> {
    match &*without_fillers(text).join(" ") {
        "winning" | "win" | "n" | "first" | "first wins" | "second loses" => Some(Outcome::Winning),
        "losing" | "lose" | "loss" | "p" | "second" | "second wins" | "first loses" => Some(Outcome::Losing),
        _ => None,
    }
}

/// The outcome that opens `winning iff ...`, and the rest. With none, the condition is for the losing positions.
fn described(text: &str) -> (Outcome, &str) {
    let opening = [" if and only if ", " iff ", " when ", " if ", " for ", ":"].into_iter().find_map(|link| {
        let (lead, condition) = text.split_once(link)?;
        // A lone `n` or `p` is more likely a variable.
        Some((named_outcome(lead).filter(|_| lead.len() > 1)?, condition))
    });
    opening.unwrap_or((Outcome::Losing, text))
}

impl Question {
    pub(super) fn check_outcome(&self, judge: &mut Judge, reader: Reader, text: &str) -> Checked {
        let key = match &self.answer {
            Answer::LosingWhen(key) => key,
            Answer::Position { outcome, .. } => {
                let named = named_outcome(text).ok_or(Mark::Unreadable.because("say `winning` or `losing`"))?;
                return require(named == *outcome, Mark::Wrong, &format!("the position is not {}", named.name()));
            }
            _ => unreachable!("a `solve` has no other answer"),
        };
        let (outcome, text) = described(text);
        let condition = match &*spelling::words(text) {
            "none" | "never" => Formula::Truth(false),
            "all" | "always" => Formula::Truth(true),
            _ => reader.formula(text)?,
        };
        self.check_condition(&condition.free_variables())?;
        let is_closed = condition.positions().is_empty() && !condition.contains(|part| !is_closed_form(part));
        let given = if outcome == Outcome::Losing { condition } else { !condition };
        let restated = Mark::Incomplete.because("this speaks of the game itself; give a condition on the position");
        let at = judge.counterexample(given.iff(key.clone()), &self.range);
        let Some(at) = at.map_err(|undecided| if is_closed { undecided } else { restated.clone() })? else {
            return if is_closed { Ok(()) } else { Err(restated) };
        };
        let place = place(&at);
        Err(Mark::Wrong.because(match judge.value(&given.indicator(), &at) {
            Ok(Some(truth)) if truth.is_zero() => format!("{place}yours says winning, and the position is losing"),
            Ok(Some(_)) => format!("{place}yours says losing, and the position is winning"),
            Ok(None) => format!("{place}yours gives the wrong outcome"),
            Err(_) => format!("{place}yours is undefined"),
        }))
    }
}
