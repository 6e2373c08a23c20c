//! Puts an exercise's settings and questions together as statements.

use itertools::Itertools;

use super::claim::{Binder, Claim, Joint, Kind, Writer, declared, is_whole, refusal, separated};
use super::formula::{STRANGE, call, letter, letters, sides, squeezed};
use super::sentences::Question;
use crate::language::sheets::Traced;
use crate::language::sheets::traced::traced;
use crate::logic::Diagnostic;

/// One clause of a `let`.
struct Definition {
    name: String,
    /// Empty for a constant.
    argument: String,
    head: Traced,
    value: Traced,
    range: Binder,
}

/// Where an equation stands, which decides whether it defines or assumes.
#[derive(Clone, Copy)]
pub(super) enum Place {
    Setting,
    /// It may define a new name.
    Range,
    /// It may be a clause of a new recurrence.
    Premise,
}

#[derive(Default)]
pub(super) struct Statements {
    pub from_one: bool,
    /// Whether the formulas are LaTeX, which reads `n2^n` and `2^12` in its own way.
    pub is_latex: bool,
    /// Letters that were taken for unknowns because an equation has them.
    pub unknowns: Vec<Traced>,
    definitions: Vec<Definition>,
    /// Built-in sequences under the author's names.
    names: Vec<(Traced, &'static str)>,
    /// For each question so far, the letters that it restricts and those that it leaves alone.
    restricted: Vec<String>,
    unrestricted: Vec<String>,
    questions: Vec<Traced>,
}

/// Whether it speaks of one letter only, and not of a sequence.
fn is_simple(claim: &Claim) -> bool {
    let is_plain = |part: &&Claim| !matches!(part, Claim::All(..) | Claim::Some(..));
    let starts_with_letter =
        |text: &Traced| text.split(' ').next().and_then(letter).is_some() && !text.contains(['+', '^']);
    let bounds =
        |text: &Traced| sides(text).0.iter().all(|side| letter(side).is_some() || letters(side).free.is_empty());
    claim.parts().iter().all(is_plain)
        && match claim {
            Claim::Is(name, _) => letter(name).is_some(),
            Claim::Formula(text) if text.contains(" is ") => starts_with_letter(text),
            Claim::Formula(text) => !text.contains(['|', '∣']) && !text.contains("mid") && bounds(text),
            _ => false,
        }
}

impl Statements {
    pub fn new(from_one: bool, is_latex: bool, unknowns: Vec<Traced>) -> Self {
        Self { from_one, is_latex, unknowns, ..Self::default() }
    }

    fn is_defined(&self, name: &str) -> bool {
        self.definitions.iter().any(|definition| definition.name == name)
            || self.names.iter().any(|(term, _)| call(term).is_some_and(|(other, _)| other == name))
    }

    /// The clauses that a claim consists of, if it is a definition. `variables` cannot be defined.
    fn clauses(claim: &Claim, variables: &[String]) -> Option<Vec<Definition>> {
        match claim {
            Claim::Formula(text) => {
                let (mut sides, relations) = sides(text);
                let value = sides
                    .pop()
                    .filter(|_| !relations.is_empty() && !text.contains("mod ") && !text.contains("\\pmod"))?;
                relations.iter().all(|relation| ["=", ":="].contains(relation)).then_some(())?;
                let clause = |head: Traced| {
                    let constant = letter(&head).filter(|name| !letters(&value).free.iter().any(|other| other == name));
                    let (name, argument) = call(&head).or_else(|| Some((constant?.to_owned(), String::new())))?;
                    let definition =
                        Definition { name, argument, head, value: value.clone(), range: Binder::default() };
                    (!variables.contains(&definition.name)).then_some(definition)
                };
                sides.into_iter().map(clause).collect()
            }
            Claim::Joined(Joint::And, parts) => {
                let clauses = parts.iter().map(|part| Self::clauses(part, variables)).collect::<Option<Vec<_>>>()?;
                Some(clauses.into_iter().flatten().collect())
            }
            Claim::All(range, body) => {
                let mut clauses = Self::clauses(body, variables)?;
                // In `for n >= 1, with a_0 = 1`, the first value is no part of the range.
                let mut range = range.clone();
                for condition in std::mem::take(&mut range.conditions).into_iter().flat_map(Claim::conjuncts) {
                    let is_value = |clause: &Definition| clause.argument.parse::<i64>().is_ok();
                    match Self::clauses(&condition, variables).filter(|values| values.iter().all(is_value)) {
                        Some(values) => clauses.extend(values),
                        None => range.conditions.push(condition),
                    }
                }
                let names: Vec<_> = range.names().into_iter().chain(range.free()).collect();
                let mut is_used = false;
                for clause in &mut clauses {
                    if letters(&clause.argument).free.iter().any(|name| names.contains(name)) {
                        clause.range.extend(range.clone());
                        is_used = true;
                    }
                }
                is_used.then_some(clauses)
            }
            _ => None,
        }
    }

    /// Takes the definitions out of the conditions.
    pub fn define(&mut self, binder: &mut Binder, place: Place) {
        let mut conditions: Vec<_> = binder.conditions.drain(..).flat_map(Claim::conjuncts).rev().collect();
        let variables = declared(&conditions).into_iter().chain(binder.letters.clone());
        let variables: Vec<_> = variables.filter_map(|name| letter(&name).map(str::to_owned)).collect();
        let all = conditions.iter().filter_map(|claim| Self::clauses(claim, &variables)).flatten();
        let counts = all.map(|clause| clause.name).counts();
        let known: Vec<_> = counts.keys().filter(|name| self.is_defined(name)).collect();
        let fits = |clause: &Definition| {
            let (is_new, count) = (!known.contains(&&clause.name), counts[&clause.name]);
            match (place, clause.argument.is_empty()) {
                (Place::Premise, is_constant) => is_new && !is_constant && count > 1,
                (_, true) => is_new && count == 1,
                (Place::Setting, false) => true,
                (Place::Range, false) => is_new,
            }
        };
        while let Some(claim) = conditions.pop() {
            match (Self::clauses(&claim, &variables).filter(|clauses| clauses.iter().all(fits)), claim) {
                (Some(clauses), _) => self.definitions.extend(clauses),
                (_, Claim::Names(term, name)) => {
                    let function = |term: &Traced| call(term).map(|(function, _)| function);
                    self.names.retain(|(other, builtin)| function(other) != function(&term) || *builtin != name);
                    self.names.push((term, name));
                }
                (_, Claim::All(_, body)) if matches!(*body, Claim::Names(..)) => conditions.push(*body),
                (_, other) => binder.conditions.push(other),
            }
        }
    }

    /// Moves the quantifiers and the simple premises at the head of a claim into its range.
    fn hoist(&mut self, range: &mut Binder, mut claim: Claim) -> Claim {
        let mut premises = Vec::new();
        loop {
            claim = match claim {
                Claim::All(mut binder, body) => {
                    // `where x = 3` defines, and `for n = 3` has its letter.
                    self.define(&mut binder, Place::Range);
                    range.extend(binder);
                    *body
                }
                Claim::Joined(Joint::Implies, mut parts) => {
                    let mut premise = Binder::given(parts.remove(0));
                    self.define(&mut premise, Place::Premise);
                    let (simple, rest): (Vec<_>, Vec<_>) = premise.conditions.into_iter().partition(is_simple);
                    range.conditions.extend(simple);
                    premises.extend(rest);
                    parts.remove(0)
                }
                _ if premises.is_empty() => return claim,
                _ => return Claim::Joined(Joint::Implies, vec![Claim::joined(Joint::And, premises), claim]),
            }
        }
    }

    fn formula(&self, text: Traced) -> Traced {
        if self.is_latex { traced!["$", text, "$"] } else { text }
    }

    /// The `for` clause of something whose free letters are `used`, and the writer for that.
    fn range(&self, mut range: Binder, used: &[String]) -> Result<(Traced, Writer), Diagnostic> {
        let known = declared(&range.conditions);
        for (name, claims) in std::mem::take(&mut range.beside) {
            if known.iter().all(|other| **other != *name) && !self.is_defined(&name) {
                range.conditions.extend(claims);
            }
        }
        // A stem may bring in letters that only its other parts use.
        let mut conditions: Vec<_> = range.conditions.into_iter().flat_map(Claim::conjuncts).collect();
        let mentioned: Vec<_> = conditions.iter().flat_map(Claim::free).collect();
        let is_tie = |claim: &&Claim| !is_simple(claim) || !claim.free().iter().all_equal();
        let tied: Vec<_> = conditions.iter().filter(is_tie).flat_map(Claim::free).chain(used.iter().cloned()).collect();
        let is_needed = |name: &String| tied.contains(name) || tied.iter().any(|other| other == STRANGE);
        conditions.retain(|claim| claim.free().is_empty() || claim.free().iter().any(is_needed));
        let names: Vec<_> = declared(&conditions).into_iter().unique_by(|name| name.to_string()).collect();
        let taken = tied
            .iter()
            .cloned()
            .chain(mentioned)
            .chain(self.definitions.iter().map(|clause| clause.name.clone()))
            .collect();
        let mut writer = Writer { from_one: self.from_one, taken, ..Writer::default() };
        let (names, conditions) = writer.declare(&names, conditions);
        // In `natural n, x > -1` the kind would run on to x.
        let is_open = |name: &String| writer.kind(name).is_none() && !is_whole(name) && !self.is_defined(name);
        let would_run_on = conditions.iter().flat_map(Claim::free).any(|name| is_open(&name))
            && writer.kinds.iter().any(|&(_, kind)| kind != Kind::Real);
        let conditions = conditions.iter().map(|claim| writer.part(claim)).collect::<Result<Vec<_>, _>>()?;
        let items = if would_run_on { [conditions, names] } else { [names, conditions] };
        let items = separated(items.into_iter().flatten().unique_by(|item| item.to_string()), ", ");
        Ok((if items.is_empty() { items } else { traced![" for ", items] }, writer))
    }

    /// Where the author leaves open where a letter starts, it starts with the sequence that it numbers.
    fn start(&self, range: &mut Binder, free: &[String], text: &Traced) {
        for name in free.iter().unique().filter(|name| !self.is_defined(name)) {
            let said: Vec<_> = range.conditions.iter().cloned().flat_map(Claim::conjuncts).collect();
            let is_open = said.iter().filter(|claim| claim.free().contains(name)).all(|claim| match claim {
                Claim::Is(_, kind) => *kind == Kind::Natural,
                other => other.text().contains(" is "),
            });
            let (text, mut first) = (squeezed(text), u32::from(self.from_one && is_whole(name)));
            for (sequence, clauses) in self.definitions.iter().into_group_map_by(|clause| &clause.name) {
                let spellings = ["_n", "_{n}", "(n)", "ₙ"].map(|index| sequence.clone() + &index.replace('n', name));
                if spellings.iter().any(|spelling| text.contains(spelling)) {
                    first =
                        first.max(clauses.iter().filter_map(|clause| clause.argument.parse().ok()).min().unwrap_or(0));
                }
            }
            if is_open && first > 0 {
                range.conditions.push(Claim::Formula(traced![format!("{name} >= {first}")]));
            }
        }
    }

    pub fn ask(&mut self, mut range: Binder, question: Question) -> Result<(), Diagnostic> {
        let outer = range.names().into_iter().chain(range.free()).collect_vec();
        if let Some(name) = self.unknowns.iter().find(|name| outer.iter().any(|other| **other == ***name)) {
            return Err(refusal(format!("`{}` may be given or unknown", &**name), name));
        }
        if let Question::Prove(claim) = &question {
            // After `let n be even`, `for every integer n` may or may not keep that.
            let anew = claim.parts().into_iter().find_map(|part| match part {
                Claim::All(binder, _)
                    if binder
                        .conditions
                        .iter()
                        .all(|claim| matches!(claim, Claim::Is(_, Kind::Integer | Kind::Real))) =>
                {
                    let is_narrowed = |name: &Traced| {
                        range.conditions.iter().any(|claim| {
                            !matches!(claim, Claim::Is(_, Kind::Integer | Kind::Real))
                                && claim.free().contains(&name.to_string())
                        })
                    };
                    declared(&binder.conditions)
                        .into_iter()
                        .find(|name| !binder.letters.is_empty() && is_narrowed(name))
                }
                _ => None,
            });
            if let Some(name) = anew {
                return Err(refusal(format!("what was said of `{}` before may or may not hold here", &*name), &name));
            }
        }
        let (keyword, body, is_term) = match question {
            Question::Prove(claim) => (traced!["prove "], self.hoist(&mut range, claim), false),
            Question::Value(term, mut binder) => {
                self.define(&mut binder, Place::Range);
                range.extend(binder);
                (traced!["derive "], Claim::Formula(term), true)
            }
            Question::Solve => {
                let first = self.definitions.iter().filter(|clause| !clause.argument.is_empty());
                let Ok(clause) = first.unique_by(|clause| &clause.name).exactly_one() else {
                    return Err(Diagnostic::new("it is not clear which sequence is asked for"));
                };
                let term = Traced::saying(&format!("{}(n)", clause.name), clause.head.origin().unwrap_or_default());
                (traced!["derive "], Claim::Formula(term), true)
            }
            Question::Find(word, binder, claim) => {
                let keyword = traced!["find ", word, separated(binder.letters.clone(), ", "), ": "];
                range.extend(binder);
                match claim {
                    Claim::All(mut more, body) if more.letters.is_empty() && !more.is_generic => {
                        self.define(&mut more, Place::Range);
                        range.extend(more);
                        (keyword, *body, false)
                    }
                    claim => (keyword, claim, false),
                }
            }
        };
        if let Some(name) = range.letters.iter().chain(&declared(&range.conditions)).find(|name| self.is_defined(name))
        {
            return Err(refusal(format!("`{}` is both defined and a variable", &**name), name));
        }
        let mut free = body.free();
        self.start(&mut range, &free, &body.text());
        self.check_sequences(&body.text())?;
        range.conditions.iter().try_for_each(|claim| self.check_sequences(&claim.text()))?;
        for clause in &self.definitions {
            let own = letters(&clause.argument).free;
            free.extend(letters(&clause.value).free.into_iter().filter(|name| !own.contains(name)));
        }
        free.retain(|name| !self.is_defined(name));
        let said: Vec<_> = range.names().into_iter().chain(range.free()).collect();
        let (restricted, unrestricted): (Vec<_>, Vec<_>) = free.iter().cloned().partition(|name| said.contains(name));
        let carried = unrestricted.iter().find(|name| self.restricted.contains(name));
        if let Some(name) = carried.or(restricted.iter().find(|name| self.unrestricted.contains(name))) {
            let message = format!("what one question says of `{name}` may be meant for the other too");
            return Err(refusal(message, &body.text()));
        }
        self.restricted.extend(restricted);
        self.unrestricted.extend(unrestricted);
        // A letter that is an index in one place may be free in another.
        let indices = letters(&body.text()).indices.into_iter().filter(|name| said.contains(name));
        let (clause, writer) = self.range(range, &free.iter().cloned().chain(indices).collect_vec())?;
        let is_number = is_term && clause.is_empty() && free.iter().all(|name| name == "e");
        let keyword = if is_number { traced!["compute "] } else { keyword };
        self.questions.push(traced![keyword, self.formula(writer.write(&body)?), clause]);
        Ok(())
    }

    /// Books differ on where `F_n` starts, and on what `L_n` and `H_n` are.
    fn check_sequences(&self, text: &Traced) -> Result<(), Diagnostic> {
        match letters(text).sequences.into_iter().find(|name| !self.is_defined(name)) {
            Some(name) => Err(refusal(format!("the exercise does not say what the sequence `{name}` is"), text)),
            None => Ok(()),
        }
    }

    pub fn finish(mut self) -> Result<Vec<Traced>, Diagnostic> {
        let mut statements = Vec::new();
        for (term, builtin) in &self.names {
            // First values that agree with the built-in sequence only say which convention is meant.
            let firsts = if *builtin == "fib" { ["0", "1", "1"] } else { ["2", "1", "3"] };
            let agrees = |clause: &Definition| {
                clause.argument.parse().ok().and_then(|at: usize| firsts.get(at)) == Some(&&*clause.value)
            };
            let name = call(term).map(|(name, _)| name).unwrap_or_default();
            if *builtin != "harmonic" && self.definitions.iter().filter(|clause| clause.name == name).all(agrees) {
                self.definitions.retain(|clause| clause.name != name);
            }
        }
        for (term, builtin) in &self.names {
            let name = call(term).map(|(name, _)| name).unwrap_or_default();
            let is_usual =
                term.contains('_') && builtin.starts_with(&name.to_lowercase()) && name != name.to_lowercase();
            let own: Vec<_> = self.definitions.iter().filter(|clause| clause.name == name).collect();
            if let [only] = own[..] {
                return Err(refusal(format!("this may define `{name}` anew, or be assumed of it"), &only.head));
            } else if !is_usual && own.is_empty() {
                let text = format!("let {name}(n) = {builtin}(n)");
                statements.push(Traced::saying(&text, term.origin().unwrap_or_default()));
            }
        }
        for clause in &self.definitions {
            let is_general = |other: &Definition| other.name == clause.name && other.argument.parse::<i64>().is_err();
            if !self.definitions.iter().any(is_general) {
                return Err(refusal(format!("only some terms of `{}` are given", clause.name), &clause.head));
            }
            self.check_sequences(&clause.value)?;
            // At 0, ℕ leaves a first value alone and may only add a term.
            let own = letters(&traced![clause.argument, " ", clause.value]).free;
            let (range, _) = Self::default().range(clause.range.clone(), &own)?;
            statements.push(traced!["let ", self.formula(traced![clause.head, " = ", clause.value]), range]);
        }
        statements.extend(self.questions);
        Ok(statements)
    }
}
