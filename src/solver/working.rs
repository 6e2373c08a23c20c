//! The one model of a worked solution, which every output format renders.

use std::fmt;

pub(crate) use super::display::{Line, Links, confine};
use crate::logic::{Content, Formula, Name, Relation, Statement, Term};

pub(crate) type Derivation = Vec<Block>;

#[derive(Clone, Debug)]
pub(crate) enum Block {
    Paragraph(Prose),
    /// A proved formula on a line of its own.
    Line(Line),
    /// A formula that is not asserted: an aim, a guess, or the meaning of a new name. The words before it say which.
    Aim(Formula),
    /// `first = a = b <= c`, a link to a line.
    Chain {
        first: Term,
        links: Links,
    },
    /// Parts numbered 1, 2, 3.
    Steps(Vec<Section>),
    /// A named part, such as "Base." or "Case n < m: losing."
    Section(Section),
    Table {
        header: Vec<Prose>,
        rows: Vec<Vec<Prose>>,
    },
    /// Working that is shown only on request.
    Routine(Derivation),
}

#[derive(Clone, Debug)]
pub(crate) struct Section {
    pub title: Prose,
    pub body: Derivation,
}

#[derive(Clone, Debug)]
pub(crate) struct Link {
    pub relation: Relation,
    pub term: Term,
    /// Why the link holds; may be empty.
    pub reason: Prose,
}

impl Link {
    pub fn equal(term: Term, reason: Prose) -> Self {
        Self { relation: Relation::Eq, term, reason }
    }
}

/// A link that needs no reason.
pub(crate) fn link(term: Term) -> Link {
    Link::equal(term, Prose::default())
}

/// A sum that keeps the brackets round its parts.
pub(crate) fn bracketed(parts: impl IntoIterator<Item = Term>) -> Term {
    Term::Add(parts.into_iter().collect())
}

impl Block {
    /// A section of one paragraph.
    pub fn titled(title: impl Into<Prose>, text: Prose) -> Self {
        Self::section(title.into(), vec![Self::Paragraph(text)])
    }

    pub fn section(title: Prose, body: Derivation) -> Self {
        Self::Section(Section { title, body })
    }

    /// Visits this block, and then those inside it.
    pub fn walk(&mut self, visit: &mut dyn FnMut(&mut Self)) {
        visit(self);
        match self {
            Self::Steps(steps) => steps.iter_mut().flat_map(|step| &mut step.body).for_each(|block| block.walk(visit)),
            Self::Section(Section { body, .. }) | Self::Routine(body) => {
                body.iter_mut().for_each(|block| block.walk(visit));
            }
            _ => {}
        }
    }

    /// Its sentences, titles, reasons and cells, without those of the blocks inside it.
    pub fn proses(&mut self) -> Vec<&mut Prose> {
        match self {
            Self::Paragraph(prose) | Self::Section(Section { title: prose, .. }) => vec![prose],
            Self::Chain { links, .. } => links.reasons().collect(),
            Self::Steps(steps) => steps.iter_mut().map(|step| &mut step.title).collect(),
            Self::Table { header, rows } => header.iter_mut().chain(rows.iter_mut().flatten()).collect(),
            Self::Line(_) | Self::Aim(_) | Self::Routine(_) => Vec::new(),
        }
    }

    /// Visits all the words and mathematics of its prose, and of the blocks inside it.
    pub fn for_inlines(&mut self, visit: &mut dyn FnMut(&mut Inline)) {
        self.walk(&mut |block| block.proses().into_iter().flat_map(|prose| &mut prose.0).for_each(&mut *visit));
    }
}

impl From<Line> for Block {
    fn from(line: Line) -> Self {
        Self::Line(line)
    }
}

/// What an earlier statement is called.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Citation {
    Label(Name),
    Line(usize),
}

impl Citation {
    pub fn of(statement: &Statement) -> Self {
        match &statement.content {
            // A label means nothing outside its exercise.
            Ok(Content::Prove { label: Some(label), .. }) if statement.exercise.is_none() => Self::Label(label.clone()),
            _ => Self::Line(statement.line),
        }
    }
}

impl fmt::Display for Citation {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Label(label) => write!(f, "{label}"),
            Self::Line(line) => write!(f, "line {line}"),
        }
    }
}

/// Words with mathematics among them. Build it with [`prose!`].
#[derive(Clone, Debug, Default)]
pub(crate) struct Prose(pub Vec<Inline>);

#[derive(Clone, Debug)]
pub(crate) enum Inline {
    Text(String),
    Term(Term),
    /// A formula that is only mentioned, such as a hypothesis or a case.
    Formula(Formula),
    /// A formula that the sentence asserts.
    Line(Line),
    Cite(Citation),
    /// Text in the problem language, to be typed as it stands.
    Code(String),
}

/// `prose!["Let ", &formula, "."]` joins text, terms, formulas and other prose.
macro_rules! prose {
    ($($part:expr),* $(,)?) => {
        $crate::solver::working::Prose::concat([$($crate::solver::working::Prose::from($part)),*])
    };
}
pub(crate) use prose;

impl Prose {
    pub fn concat(parts: impl IntoIterator<Item = Prose>) -> Self {
        Self(parts.into_iter().flat_map(|part| part.0).collect())
    }

    pub fn joined<T: Into<Prose>>(items: impl IntoIterator<Item = T>, joint: &str) -> Self {
        Self::concat(itertools::Itertools::intersperse(items.into_iter().map(Into::into), joint.into()))
    }

    /// The prose after these words, or nothing if it is empty.
    pub fn after(self, words: &str) -> Self {
        if self.0.is_empty() { self } else { prose![words, self] }
    }

    /// "(a, b)", or just "a".
    pub fn tuple(terms: impl IntoIterator<Item = Term>) -> Self {
        match Vec::from_iter(terms) {
            terms if terms.len() == 1 => Self::joined(terms, ""),
            terms => prose!["(", Self::joined(terms, ", "), ")"],
        }
    }

    /// "a, b and c", with the given last word.
    pub fn list<T: Into<Prose>>(items: impl IntoIterator<Item = T>, last: &str) -> Self {
        let items: Vec<Prose> = items.into_iter().map(Into::into).collect();
        let count = items.len();
        Self::concat(items.into_iter().enumerate().map(|(place, item)| match place {
            0 => item,
            _ if place + 1 == count => prose![format!(" {last} "), item],
            _ => prose![", ", item],
        }))
    }
}

macro_rules! prose_from {
    ($($type:ty => $build:expr,)*) => {$(
        impl From<$type> for Prose {
            fn from(value: $type) -> Self {
                Self(vec![$build(value)])
            }
        }
    )*};
}

prose_from! {
    Inline => std::convert::identity,
    String => |text| Inline::Text(crate::logic::with_written_names(text)),
    &str => |text: &str| Inline::Text(text.to_owned()),
    Term => Inline::Term,
    &Term => |term: &Term| Inline::Term(term.clone()),
    Line => Inline::Line,
    &Line => |line: &Line| Inline::Line(line.clone()),
    Citation => Inline::Cite,
    Formula => Inline::Formula,
    &Formula => |formula: &Formula| Inline::Formula(formula.clone()),
}
