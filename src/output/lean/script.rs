//! Terms for the prelude's `replay` command, and their text.

use std::collections::BTreeSet;
use std::rc::Rc;

use itertools::Itertools;
use num_bigint::BigInt;
use rustc_hash::FxHashMap;

/// A term of more characters than this gets a line of its own, which keeps Lean's stack shallow.
const LONG: usize = 240;
/// A term that is used twice gets a line from this many characters on.
const WORTH_SHARING: usize = 24;

/// Clones are cheap.
#[derive(Clone)]
pub(super) struct Expr(Rc<Node<Expr>>);

#[derive(Clone, PartialEq, Eq, Hash)]
enum Node<T> {
    /// A declaration of the prelude.
    Prelude(String),
    /// A name of the problem's, or of Lean's own.
    Other(String),
    Local(Local),
    Numeral(BigInt),
    Apply(Vec<T>),
    List(Vec<T>),
    Function(Local, T),
    /// The same term, on a line of its own.
    Apart(T),
}

/// The bound variables.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Local {
    Point,
    Real,
    Weight,
    Arguments,
    Choices,
}

impl Local {
    fn name(self) -> &'static str {
        match self {
            Self::Point => "ρ",
            Self::Real => "x",
            Self::Weight => "w",
            Self::Arguments => "xs",
            Self::Choices => "cs",
        }
    }

    fn kind(self) -> &'static str {
        match self {
            Self::Point => "Point",
            Self::Real | Self::Weight => "ℝ",
            Self::Arguments | Self::Choices => "Reals",
        }
    }

    /// The function that takes this variable to `body`.
    pub fn to(self, body: Expr) -> Expr {
        Expr(Node::Function(self, body).into())
    }
}

impl Expr {
    pub fn prelude(name: &str) -> Self {
        Self(Node::Prelude(name.to_owned()).into())
    }

    pub fn other(name: impl Into<String>) -> Self {
        Self(Node::Other(name.into()).into())
    }

    pub fn applied_to(self, arguments: impl IntoIterator<Item = Expr>) -> Self {
        let mut parts = if let Node::Apply(parts) = &*self.0 { parts.clone() } else { vec![self.clone()] };
        parts.extend(arguments);
        if parts.len() == 1 { self } else { Self(Node::Apply(parts).into()) }
    }

    /// Lean checks it as a declaration of its own, and then frees the memory.
    pub fn apart(self) -> Self {
        Self(Node::Apart(self).into())
    }

    /// This function of `arity` reals, as a function of their list.
    pub fn of_list(self, arity: usize) -> Self {
        Local::Arguments.to(self.applied_to((0..arity).map(|place| apply!("nth", Local::Arguments, place))))
    }
}

/// A declaration of the prelude, applied to whatever converts to terms.
macro_rules! apply {
    ($name:expr $(, $argument:expr)* $(,)?) => {
        $crate::output::lean::script::Expr::prelude($name).applied_to([$($crate::output::lean::script::Expr::from($argument)),*])
    };
}
pub(super) use apply;

impl From<&Expr> for Expr {
    fn from(expr: &Expr) -> Self {
        expr.clone()
    }
}

impl From<Local> for Expr {
    fn from(local: Local) -> Self {
        Self(Node::Local(local).into())
    }
}

impl From<BigInt> for Expr {
    fn from(n: BigInt) -> Self {
        Self(Node::Numeral(n).into())
    }
}

impl From<usize> for Expr {
    fn from(n: usize) -> Self {
        BigInt::from(n).into()
    }
}

impl From<bool> for Expr {
    fn from(value: bool) -> Self {
        Self::other(format!("Bool.{value}"))
    }
}

impl<T: Into<Expr>> From<Vec<T>> for Expr {
    fn from(items: Vec<T>) -> Self {
        Self(Node::List(items.into_iter().map(Into::into).collect()).into())
    }
}

/// A line that other commands cite.
pub(super) struct Named {
    pub name: String,
    pub value: Expr,
}

/// The lines of a `replay`. Equal terms are written once, so Lean checks each once.
pub(super) fn lines(results: &[Named], used: &mut BTreeSet<String>) -> String {
    let mut writer = Writer::default();
    let roots = results.iter().map(|result| writer.share(&result.value)).collect_vec();
    for (result, root) in results.iter().zip(roots) {
        let text = writer.text(root);
        writer.lines += &format!("  {} := {text}\n", result.name);
    }
    used.extend(writer.terms.into_iter().filter_map(|term| match term.node {
        Node::Prelude(name) => Some(name),
        _ => None,
    }));
    writer.lines
}

struct Shared {
    node: Node<usize>,
    uses: usize,
    free: BTreeSet<Local>,
    text: Option<Rc<str>>,
}

#[derive(Default)]
struct Writer {
    terms: Vec<Shared>,
    by_address: FxHashMap<*const Node<Expr>, usize>,
    by_shape: FxHashMap<Node<usize>, usize>,
    lines: String,
    count: usize,
}

impl Writer {
    fn share(&mut self, expr: &Expr) -> usize {
        if let Some(&place) = self.by_address.get(&Rc::as_ptr(&expr.0)) {
            return place;
        }
        let mut all = |parts: &[Expr]| parts.iter().map(|part| self.share(part)).collect();
        let node = match &*expr.0 {
            Node::Prelude(name) => Node::Prelude(name.clone()),
            Node::Other(name) => Node::Other(name.clone()),
            Node::Local(local) => Node::Local(*local),
            Node::Numeral(n) => Node::Numeral(n.clone()),
            Node::Apply(parts) => Node::Apply(all(parts)),
            Node::List(parts) => Node::List(all(parts)),
            Node::Function(local, body) => Node::Function(*local, self.share(body)),
            Node::Apart(inner) => Node::Apart(self.share(inner)),
        };
        let place = self.by_shape.get(&node).copied().unwrap_or_else(|| self.add(node));
        self.by_address.insert(Rc::as_ptr(&expr.0), place);
        place
    }

    fn add(&mut self, node: Node<usize>) -> usize {
        let (mut free, parts) = match &node {
            Node::Local(local) => (BTreeSet::from([*local]), &[][..]),
            Node::Apply(parts) | Node::List(parts) => (BTreeSet::new(), &parts[..]),
            Node::Function(_, body) | Node::Apart(body) => (BTreeSet::new(), std::slice::from_ref(body)),
            _ => (BTreeSet::new(), &[][..]),
        };
        for &part in parts {
            self.terms[part].uses += 1;
            free.extend(&self.terms[part].free);
        }
        if let Node::Function(local, _) = &node {
            free.remove(local);
        }
        self.by_shape.insert(node.clone(), self.terms.len());
        self.terms.push(Shared { node, uses: 0, free, text: None });
        self.terms.len() - 1
    }

    fn text(&mut self, place: usize) -> Rc<str> {
        if let Some(text) = &self.terms[place].text {
            return text.clone();
        }
        let node = self.terms[place].node.clone();
        let mut text = match &node {
            Node::Prelude(name) | Node::Other(name) => name.clone(),
            Node::Local(local) => local.name().to_owned(),
            Node::Numeral(n) => n.to_string(),
            Node::Apply(parts) => format!("({})", parts.iter().map(|&part| self.text(part)).join(" ")),
            Node::List(parts) => format!("[{}]", parts.iter().map(|&part| self.text(part)).join(" ")),
            Node::Function(local, body) => format!("{{{} {} {}}}", local.name(), local.kind(), self.text(*body)),
            Node::Apart(inner) => self.text(*inner).to_string(),
        };
        let Shared { uses, free, .. } = &self.terms[place];
        // A list or a numeral takes its type from its surroundings, so it cannot stand alone.
        let stands_alone = free.is_empty() && matches!(node, Node::Apply(_) | Node::Function(..));
        if matches!(node, Node::Apart(_)) || stands_alone && text.len() > if *uses > 1 { WORTH_SHARING } else { LONG } {
            self.count += 1;
            self.lines += &format!("  t{} := {text}\n", self.count);
            text = format!("t{}", self.count);
        }
        self.terms[place].text.insert(text.into()).clone()
    }
}
