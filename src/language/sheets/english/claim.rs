//! The logic of a sentence, and how it is written in the problem language.

use super::formula::{grouped, letter, letters};
use crate::language::sheets::Traced;
use crate::language::sheets::traced::traced;
use crate::logic::Diagnostic;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    /// An integer that is not negative.
    Whole,
    /// A member of ℕ, which authors start at 0 or at 1.
    Natural,
    Integer,
    Real,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Joint {
    And,
    Or,
    Implies,
    Iff,
}

/// Variables, and what is said of them.
#[derive(Clone, Debug, Default)]
pub(super) struct Binder {
    pub letters: Vec<Traced>,
    pub conditions: Vec<Claim>,
    /// What `real numbers a < b` says of b, unless b has a kind from elsewhere.
    pub beside: Vec<(Traced, Vec<Claim>)>,
    /// It comes after its claim, and so may reach further back.
    pub is_trailing: bool,
    /// `an integer`, `any` and `always` mean "all" only at the head of a claim.
    pub is_generic: bool,
}

#[derive(Clone, Debug)]
pub(super) enum Claim {
    Formula(Traced),
    Is(Traced, Kind),
    /// `F_n` is the built-in sequence of this name.
    Names(Traced, &'static str),
    Not(Box<Claim>),
    Joined(Joint, Vec<Claim>),
    All(Binder, Box<Claim>),
    Some(Binder, Box<Claim>),
}

pub(super) fn refusal(message: impl Into<String>, place: &Traced) -> Diagnostic {
    match place.origin() {
        Some(span) => Diagnostic::new(message).label(span, "reading stops here"),
        None => Diagnostic::new(message),
    }
}

pub(super) fn separated(parts: impl IntoIterator<Item = Traced>, separator: &str) -> Traced {
    parts.into_iter().reduce(|left, right| traced![left, separator, right]).unwrap_or_default()
}

impl Binder {
    pub fn given(condition: Claim) -> Self {
        Self { conditions: vec![condition], ..Self::default() }
    }

    pub fn names(&self) -> Vec<String> {
        self.letters.iter().filter_map(|name| letter(name)).map(str::to_owned).collect()
    }

    pub fn free(&self) -> Vec<String> {
        self.conditions.iter().flat_map(Claim::free).collect()
    }

    pub fn extend(&mut self, other: Self) {
        self.letters.extend(other.letters);
        self.conditions.extend(other.conditions);
        self.beside.extend(other.beside);
    }
}

impl Claim {
    pub fn joined(joint: Joint, mut parts: Vec<Self>) -> Self {
        if parts.len() == 1 { parts.remove(0) } else { Self::Joined(joint, parts) }
    }

    pub fn negated(self) -> Self {
        Self::Not(self.into())
    }

    pub fn conjuncts(self) -> Vec<Self> {
        match self {
            Self::Joined(Joint::And, parts) => parts.into_iter().flat_map(Self::conjuncts).collect(),
            other => vec![other],
        }
    }

    /// It and all that is inside it.
    pub fn parts(&self) -> Vec<&Self> {
        let inner: Vec<&Self> = match self {
            Self::Not(inner) => vec![inner],
            Self::Joined(_, parts) => parts.iter().collect(),
            Self::All(binder, body) | Self::Some(binder, body) => binder.conditions.iter().chain([&**body]).collect(),
            _ => Vec::new(),
        };
        [self].into_iter().chain(inner.into_iter().flat_map(Self::parts)).collect()
    }

    /// All its formulas, one after another.
    pub fn text(&self) -> Traced {
        let formulas = self.parts().into_iter().filter_map(|part| match part {
            Self::Formula(text) | Self::Is(text, _) | Self::Names(text, _) => Some(text.clone()),
            _ => None,
        });
        separated(formulas, " , ")
    }

    pub fn free(&self) -> Vec<String> {
        match self {
            Self::Formula(text) | Self::Is(text, _) => letters(text).free,
            Self::Names(..) => Vec::new(),
            Self::Not(inner) => inner.free(),
            Self::Joined(_, parts) => parts.iter().flat_map(Self::free).collect(),
            Self::All(binder, body) | Self::Some(binder, body) => {
                let bound = binder.names();
                binder.free().into_iter().chain(body.free()).filter(|name| !bound.contains(name)).collect()
            }
        }
    }
}

/// Writes claims among the variables that have a kind so far.
#[derive(Clone, Default)]
pub(super) struct Writer {
    pub kinds: Vec<(String, Kind)>,
    /// The letters that a quantifier may not take, since they mean something outside it.
    pub taken: Vec<String>,
    /// Whether ℕ starts at 1.
    pub from_one: bool,
}

impl Writer {
    pub fn kind(&self, name: &str) -> Option<Kind> {
        self.kinds.iter().find(|(other, _)| Some(&**other) == letter(name)).map(|&(_, kind)| kind)
    }

    /// Takes the kinds of `names` out of the conditions. Gives each name with its kind, and the other conditions.
    pub fn declare(&mut self, names: &[Traced], conditions: Vec<Claim>) -> (Vec<Traced>, Vec<Claim>) {
        let mut rest = Vec::new();
        for condition in conditions.into_iter().flat_map(Claim::conjuncts) {
            match condition {
                Claim::Is(name, kind) if names.iter().any(|other| letter(other) == letter(&name)) => {
                    if kind == Kind::Natural && self.from_one {
                        rest.push(Claim::Formula(traced![name, " >= 1"]));
                    }
                    // Of two kinds, the narrower comes first and is the one found.
                    self.kinds.push((letter(&name).unwrap_or_default().to_owned(), kind));
                    self.kinds.sort_by_key(|&(_, kind)| kind);
                }
                other => rest.push(other),
            }
        }
        let keyword = |name: &Traced| match self.kind(name) {
            Some(Kind::Real) => "real ",
            Some(Kind::Integer) => "integer ",
            Some(_) => "natural ",
            None => "",
        };
        (names.iter().map(|name| traced![keyword(name), name]).collect(), rest)
    }

    /// In brackets, if it has a connective or a quantifier.
    pub fn part(&self, claim: &Claim) -> Result<Traced, Diagnostic> {
        let text = self.write(claim)?;
        Ok(if matches!(claim, Claim::Formula(_)) { text } else { traced!["(", text, ")"] })
    }

    pub fn write(&self, claim: &Claim) -> Result<Traced, Diagnostic> {
        match claim {
            Claim::Formula(text) => Ok(text.clone()),
            Claim::Is(term, kind) => {
                let whole = traced![grouped(term), " is integer"];
                let is_known = letters(term).free.iter().all(|name| self.kind(name).is_some() || is_whole(name));
                match kind {
                    Kind::Real => Err(refusal("only a variable that takes every value can be said to be real", term)),
                    _ if !is_known => Err(refusal("it is not said what kind of number this has in it", term)),
                    Kind::Integer => Ok(whole),
                    Kind::Natural if self.from_one => Ok(traced![whole, " and ", term, " >= 1"]),
                    Kind::Natural | Kind::Whole => Ok(traced![whole, " and ", term, " >= 0"]),
                }
            }
            Claim::Names(term, _) => Err(refusal("a definition stands in the middle of a claim", term)),
            Claim::Not(inner) => Ok(traced!["not (", self.write(inner)?, ")"]),
            Claim::Joined(joint, parts) => {
                let word = [" and ", " or ", " implies ", " iff "][*joint as usize];
                Ok(separated(parts.iter().map(|part| self.part(part)).collect::<Result<Vec<_>, _>>()?, word))
            }
            Claim::All(binder, body) => self.quantified(binder, body, "forall ", Joint::Implies),
            Claim::Some(binder, body) => self.quantified(binder, body, "exists ", Joint::And),
        }
    }

    fn quantified(&self, binder: &Binder, body: &Claim, word: &str, joint: Joint) -> Result<Traced, Diagnostic> {
        if binder.is_generic {
            return Err(refusal("this may be meant for all values or for some", &body.text()));
        }
        if binder.letters.is_empty() {
            return Err(refusal("it is not clear how much of the sentence this condition covers", &body.text()));
        }
        let is_taken = |name: &&Traced| self.taken.iter().any(|other| Some(&**other) == letter(name));
        if let Some(name) = binder.letters.iter().find(is_taken) {
            return Err(refusal(format!("`{}` is used both inside this quantifier and outside it", &**name), name));
        }
        if let Some((name, _)) = binder.beside.iter().find(|(name, _)| self.kind(name).is_none()) {
            return Err(refusal("it is not clear whether the quantifier takes this letter too", name));
        }
        let mut inner = self.clone();
        inner.taken.extend(binder.names());
        let (names, conditions) = inner.declare(&binder.letters, binder.conditions.clone());
        if let Some(name) = binder.letters.iter().find(|name| inner.kind(name).is_none() && !is_whole(name)) {
            return Err(refusal(format!("it is not said what kind of number `{}` is", &**name), name));
        }
        let body = match joint {
            _ if conditions.is_empty() => body.clone(),
            Joint::And => Claim::Joined(joint, conditions.into_iter().chain(body.clone().conjuncts()).collect()),
            _ => Claim::Joined(joint, vec![Claim::joined(Joint::And, conditions), body.clone()]),
        };
        let names = names.into_iter().map(|name| if name.contains(' ') { name } else { traced!["natural ", name] });
        Ok(traced![word, separated(names, ", "), ": ", inner.write(&body)?])
    }
}

/// Whether a letter with no kind is taken for a whole number.
pub(super) fn is_whole(name: &str) -> bool {
    name.len() == 1 && "ijklmnpqNM".contains(name) || letter(name) == Some("ell")
}

/// The letters that the conditions give a kind.
pub(super) fn declared(conditions: &[Claim]) -> Vec<Traced> {
    let names = conditions.iter().cloned().flat_map(Claim::conjuncts).filter_map(|claim| match claim {
        Claim::Is(name, _) => letter(&name).is_some().then_some(name),
        _ => None,
    });
    names.collect()
}
