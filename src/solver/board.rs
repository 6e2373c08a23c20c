//! The blackboard: nothing is written on it before it is proved.

use std::collections::BTreeMap;

use super::tidy::times;
use super::{Context, GaveUp, Lemma, Prover, Search};
use crate::algebra::Poly;
use crate::kernel::{Budget, Evaluator, Point};
use crate::logic::{Application, Content, Formula, Name, Names, Term};
use crate::solver::working::{Block, Derivation, Link, Prose, prose};

/// A prover, with the abbreviations that a derivation introduces, such as `S(n)` or `B_2`.
pub(crate) struct Board<'t> {
    pub prover: Prover<'t>,
    meanings: BTreeMap<Name, Meaning>,
    /// Every name that the reader has met.
    taken: Names,
}

struct Meaning {
    parameter: Option<Name>,
    body: Term,
}

impl<'t> Board<'t> {
    pub fn new(context: Context<'t>) -> Self {
        let mut board = Self { prover: Prover::new(context), meanings: BTreeMap::new(), taken: Names::new() };
        let statement = context.theory.problem.statements.get(context.statement);
        match statement.and_then(|statement| statement.content.as_ref().ok()) {
            Some(Content::Prove { claim, range, .. } | Content::Find { claim, range }) => {
                range.formula().and(claim.clone()).for_terms(&mut |term| board.reserve(term));
            }
            Some(Content::Derive { term, range, .. }) => {
                range.formula().and(term.integer()).for_terms(&mut |term| board.reserve(term));
            }
            _ => {}
        }
        board
    }

    /// Keeps the names in `term` from being given a second meaning.
    pub fn reserve(&mut self, term: &Term) {
        term.walk(&mut |part| {
            let name = match part {
                Term::Variable(name) => name,
                Term::Apply(call) => &call.name,
                Term::Series(series) => &series.index,
                _ => return,
            };
            // `c1` is set like the `c_1` of a derivation.
            self.taken.extend([name.clone(), name.trim_end_matches(|c: char| c.is_ascii_digit()).into()]);
        });
    }

    /// `term` with its plain definitions replaced by their bodies.
    pub fn write_out(&mut self, term: &Term) -> Term {
        let inlined = self.prover.inline(term);
        self.reserve(term);
        self.reserve(&inlined);
        inlined
    }

    /// Collects each linear bracket, so that 2(n + 1) + 1 reads 2n + 3, and keeps the shape otherwise.
    pub fn collect_brackets(&mut self, term: &Term) -> Term {
        self.collect(term, false)
    }

    /// An argument, a bound or an exponent is `enclosed`: it counts as a bracket even if it is a product.
    fn collect(&mut self, term: &Term, enclosed: bool) -> Term {
        let is_opaque = |part: &Term| matches!(part, Term::Pow(..) | Term::Call(..) | Term::Apply(_) | Term::Series(_));
        if (matches!(term, Term::Add(_)) || (enclosed && matches!(term, Term::Mul(_))))
            && !term.contains(is_opaque)
            && let Ok(poly) = self.prover.poly(term)
            && poly.degree() <= 1
        {
            return self.prover.term(&poly);
        }
        term.map_children(&mut |child| self.collect(child, is_opaque(term)))
    }

    /// The first of `letters` that has no meaning yet.
    pub fn unused(&self, letters: &[&str]) -> Name {
        let problem = self.prover.context.theory.problem;
        let numbered = (1..).map(|number| format!("{}{number}", letters[0].trim_end_matches(char::is_numeric)).into());
        let mut names = letters.iter().map(|&letter| Name::from(letter)).chain(numbered);
        names.find(|name| !self.taken.contains(name) && !problem.defines(name)).unwrap_or_default()
    }

    pub fn define_constant(&mut self, name: &str, body: Term) -> Term {
        self.meanings.insert(name.into(), Meaning { parameter: None, body });
        Term::variable(name)
    }

    /// Returns the function applied to its parameter.
    pub fn define_function(&mut self, name: &str, parameter: &Name, body: Term) -> Term {
        let body = self.spell_out(&body);
        self.taken.insert(name.into());
        self.meanings.insert(name.into(), Meaning { parameter: Some(parameter.clone()), body });
        Term::Apply(Application { name: name.into(), arguments: vec![parameter.into()], parameters: Vec::new() }.into())
    }

    pub fn spell_out(&self, term: &Term) -> Term {
        match term {
            Term::Variable(name) => self.meanings.get(name).map_or(term, |meaning| &meaning.body).clone(),
            Term::Apply(call) => match self.meanings.get(&call.name) {
                Some(Meaning { parameter: Some(parameter), body }) => body.replace(parameter, &call.arguments[0]),
                _ => term.clone(),
            },
            _ => term.map_children(&mut |child| self.spell_out(child)),
        }
    }

    /// Proves that `formula` holds wherever `given` does, and keeps the proof in the certificate.
    pub fn establish(&mut self, given: &Formula, formula: &Formula, lemmas: &[Lemma]) -> Search<Lemma> {
        let formula = formula.map_terms(&mut |term| self.spell_out(term));
        let lemma = self.prover.prove(&given.implies(formula), lemmas)?;
        self.prover.show(&lemma);
        Ok(lemma)
    }

    /// Like `establish`, for what may well be false.
    pub fn attempt(&mut self, given: &Formula, formula: &Formula, lemmas: &[Lemma]) -> Search<Option<Lemma>> {
        self.check_time()?;
        Ok(self.prover.prove(&given.implies(formula.clone()), lemmas).ok())
    }

    /// `left = right`, which must hold for all values of the variables.
    pub fn identity(&mut self, left: &Term, right: impl Into<Term>) -> Search<Formula> {
        let formula = left.equals(right);
        self.establish(&Formula::Truth(true), &formula, &[])?;
        Ok(formula)
    }

    /// A chain of identities, without the links that change nothing.
    pub fn chain(&mut self, first: Term, mut links: Vec<Link>) -> Search<Block> {
        links.dedup_by(|later, earlier| later.term == earlier.term);
        let mut previous = &first;
        for link in &links {
            if self.spell_out(previous) != link.term {
                self.identity(previous, &link.term)?;
            }
            previous = &link.term;
        }
        Ok(Block::Chain { first, links })
    }

    /// Rows of like working. A long run is cut to its ends; a very long one is not even written.
    pub fn rows(&mut self, count: usize, mut row: impl FnMut(&mut Self, usize) -> Search<Block>) -> Search<Derivation> {
        const HEAD: usize = 5;
        let mut write =
            |places: std::ops::Range<usize>| places.map(|place| row(self, place)).collect::<Search<Vec<_>>>();
        if count <= 2 * HEAD {
            return write(0..count);
        }
        let mut rows = write(0..HEAD)?;
        if count <= 40 {
            rows.push(Block::Routine(write(HEAD..count - 1)?));
        }
        rows.push(Block::Paragraph(prose!["Going on in this way, the last is:"]));
        rows.extend(write(count - 1..count)?);
        Ok(rows)
    }

    /// `c1 t1 + c2 t2 + ...`, with each sign and denominator where a reader expects it.
    pub fn combination<'a>(&self, parts: impl IntoIterator<Item = (&'a Poly, Term)>) -> Term {
        let parts = parts.into_iter().filter(|(coefficient, _)| !coefficient.is_zero());
        Term::add_all(parts.map(|(coefficient, term)| times(self.prover.factored(coefficient), term)))
    }

    /// The value of a term with no variable, if a little work finds it.
    pub fn value(&self, term: &Term) -> Option<Term> {
        const STEPS: u64 = 1_000_000;
        let mut evaluator = Evaluator::new(self.prover.context.theory, Budget::new(STEPS));
        Some(Term::from(&evaluator.value(term, &Point::new()).ok()?))
    }

    pub fn check_time(&self) -> Search<()> {
        if self.prover.context.has_stopped() { Err(GaveUp::Budget) } else { Ok(()) }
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
