//! Lines of working, which are proved before they are displayed.

use std::ops::Deref;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::tidy::plain;
use super::working::{Block, Citation, Derivation, Inline, Link, Prose, prose};
use super::{Effort, GaveUp, Lemma, Prover, Search, unless_stuck};
use crate::kernel::{Axiom, Proof, Step};
use crate::logic::{Formula, Term};

/// What the proof of one line may spend. It is not charged to the search, whose verdict must not depend on working.
const LINE_STEPS: u64 = 100_000_000;
/// Most lines follow from their lemmas with no look inside a power or a sum.
const AT_A_GLANCE: Effort = Effort::OPAQUE.within(20, 1_000_000);

/// A formula that is defined and true wherever its hypotheses hold. Only a prover makes one.
#[derive(Clone, Debug)]
pub(crate) struct Line(Arc<Proved>);

#[derive(Debug)]
struct Proved {
    shown: Formula,
    /// That the hypotheses imply its definedness and its meaning, with the working's own names spelt out.
    /// There is none in a run that shows no working.
    theorem: Option<Formula>,
}

impl Line {
    fn new(shown: &Formula, theorem: Option<Formula>) -> Self {
        Self(Arc::new(Proved { shown: shown.clone(), theorem }))
    }

    pub fn formula(&self) -> &Formula {
        &self.0.shown
    }

    pub fn theorem(&self) -> Option<&Formula> {
        self.0.theorem.as_ref()
    }
}

/// The links of a chain, each with its line.
#[derive(Clone, Debug)]
pub(crate) struct Links {
    links: Vec<Link>,
    lines: Vec<Line>,
}

impl Deref for Links {
    type Target = [Link];

    fn deref(&self) -> &[Link] {
        &self.links
    }
}

impl Links {
    /// Changes only how the user's functions are written.
    pub fn rename(&mut self, names: &crate::logic::Renaming) {
        self.links.iter_mut().for_each(|link| link.term = link.term.renamed(names));
    }

    pub fn reasons(&mut self) -> impl Iterator<Item = &mut Prose> {
        self.links.iter_mut().map(|link| &mut link.reason)
    }
}

impl Block {
    /// The chain of these lines with their reasons, if each compares the end of the one before with something.
    pub fn chain(steps: Vec<(Line, Prose)>) -> Option<Self> {
        let Formula::Compare(first, ..) = steps.first()?.0.formula().clone() else { return None };
        let (mut links, mut lines) = (Vec::<Link>::new(), Vec::new());
        for (line, reason) in steps {
            let Formula::Compare(left, relation, right) = line.formula() else { return None };
            (left == links.last().map_or(&first, |link| &link.term)).then_some(())?;
            links.push(Link { relation: *relation, term: right.clone(), reason });
            lines.push(line);
        }
        Some(Self::Chain { first, links: Links { links, lines } })
    }

    /// Changes how its terms are written, as when one is given a name. What each line means stays as it was proved.
    pub fn respell(&mut self, spell: &mut dyn FnMut(&Term) -> Term) {
        let respelt = |line: &Line, spell: &mut dyn FnMut(&Term) -> Term| {
            Line::new(&line.formula().map_terms(spell), line.theorem().cloned())
        };
        self.for_inlines(&mut |inline| match inline {
            Inline::Term(term) => *term = spell(term),
            Inline::Formula(formula) => *formula = formula.map_terms(spell),
            Inline::Line(line) => *line = respelt(line, spell),
            _ => {}
        });
        self.walk(&mut |block| match block {
            Self::Line(line) => *line = respelt(line, spell),
            Self::Aim(formula) => *formula = formula.map_terms(spell),
            Self::Chain { first, links } => {
                *first = spell(first);
                links.links.iter_mut().for_each(|link| link.term = spell(&link.term));
                links.lines.iter_mut().for_each(|line| *line = respelt(line, spell));
            }
            _ => {}
        });
    }

    /// What stands in place of working that could not be proved.
    pub fn withheld() -> Self {
        Self::Paragraph(prose!["(A line is left out here, as it could not be checked.)"])
    }

    /// The lines that this block asserts itself, without those of the blocks inside it.
    pub fn lines(&mut self) -> Vec<Line> {
        let mut lines = match self {
            Self::Line(line) => vec![line.clone()],
            Self::Chain { links, .. } => links.lines.clone(),
            _ => Vec::new(),
        };
        for inline in self.proses().into_iter().flat_map(|prose| &prose.0) {
            lines.extend(if let Inline::Line(line) = inline { Some(line.clone()) } else { None });
        }
        lines
    }
}

/// Withholds any line that is no step of `proof`, as when it was made by a prover whose proof was not kept.
pub(crate) fn confine(derivation: &mut Derivation, proof: &Proof) {
    let mut concluded = FxHashSet::default();
    if let Proof::Deduction { formulas, steps } = proof {
        for step in steps {
            if let Step::Logic { one_of, .. } = step
                && let [literal] = &one_of[..]
            {
                concluded.insert((literal.0 > 0, &formulas[literal.0.unsigned_abs() as usize - 1]));
            }
        }
    }
    let is_checked = |line: &Line| {
        line.theorem().is_some_and(|x| concluded.contains(&(true, x)) || concluded.contains(&(false, &!x.clone())))
    };
    for block in derivation {
        block.walk(&mut |block| {
            if !block.lines().iter().all(is_checked) {
                *block = Block::withheld();
            }
        });
    }
}

/// Whether it is written as a polynomial, and so is defined everywhere.
fn is_polynomial(term: &Term) -> bool {
    match term {
        Term::Number(_) | Term::Variable(_) => true,
        Term::Add(parts) | Term::Mul(parts) => parts.iter().all(is_polynomial),
        Term::Neg(x) => is_polynomial(x),
        Term::Div(x, divisor) => matches!(&**divisor, Term::Number(d) if !d.is_zero()) && is_polynomial(x),
        Term::Pow(x, exponent) => matches!(&**exponent, Term::Number(k) if k.is_integer()) && is_polynomial(x),
        _ => false,
    }
}

impl Prover<'_> {
    /// Proves that `formula` is defined and true wherever `given` holds, and keeps the proof in the certificate,
    /// so it must come before `finish`. Where no working is wanted it proves nothing, and cannot fail.
    pub fn line(&mut self, given: &Formula, formula: &Formula, lemmas: &[Lemma]) -> Search<Line> {
        let theorem = self.context.wants_working().then(|| self.aside(|this| this.warrant(given, formula, lemmas)));
        Ok(Line::new(formula, theorem.transpose()?))
    }

    fn warrant(&mut self, given: &Formula, formula: &Formula, lemmas: &[Lemma]) -> Search<Formula> {
        let [given, meaning] = [given, formula].map(|formula| formula.map_terms(&mut |term| self.spell_out(term)));
        let theory = self.context.theory;
        let (given, defined) = (theory.guarded(&given)?, theory.obligations(&meaning, &given.free_variables())?);
        let claim = given.implies(meaning.clone());
        let mut lemma = match unless_stuck(self.with(AT_A_GLANCE, |this| this.prove(&claim, lemmas)))? {
            Some(lemma) => lemma,
            None => self.with(Effort::TRANSPARENT, |this| this.prove(&claim, lemmas))?,
        };
        if defined != Formula::Truth(true) {
            let mut parts = vec![lemma];
            for duty in defined.conjuncts() {
                parts.push(self.duty(&given, given.implies(duty), lemmas)?);
            }
            lemma = self.with(Effort::OPAQUE, |this| this.prove(&given.implies(defined.and(meaning)), &parts))?;
        }
        self.show(&lemma);
        Ok(lemma.formula)
    }

    /// One condition of definedness. The links of a chain share most of theirs.
    fn duty(&mut self, given: &Formula, duty: Formula, lemmas: &[Lemma]) -> Search<Lemma> {
        if let Some(lemma) = self.duties.get(&duty) {
            return Ok(lemma.clone());
        }
        let lemma = self.with(Effort::TRANSPARENT, |this| this.definedness(given, &duty, lemmas))?;
        self.duties.insert(duty, lemma.clone());
        Ok(lemma)
    }

    /// An identity of polynomials with numbers for coefficients. Multiplying out is left to the kernel alone.
    /// `given` serves only to show that it is defined.
    pub fn multiplied_out(&mut self, given: &Formula, formula: &Formula) -> Search<Line> {
        let meaning = formula.map_terms(&mut |term| self.spell_out(term));
        let is_plain =
            matches!(&meaning, Formula::Compare(left, _, right) if is_polynomial(left) && is_polynomial(right));
        if !is_plain && self.context.theory.domain(&meaning)? != Formula::Truth(true) {
            return self.line(given, formula, &[]);
        }
        self.show_identity(meaning.clone());
        Ok(Line::new(formula, Some(meaning)))
    }

    /// A link in the user's own words, of which `lemma` is the meaning.
    pub fn quote(&mut self, written: &Formula, lemma: &Lemma) -> Line {
        self.show(lemma);
        Line::new(written, Some(lemma.formula.clone()))
    }

    /// Runs a search that only the working needs. It has steps of its own, and what it learns is forgotten.
    pub fn aside<T>(&mut self, search: impl FnOnce(&mut Self) -> Search<T>) -> Search<T> {
        let (context, steps) = (self.context, std::mem::replace(&mut self.normaliser.budget.steps, LINE_STEPS));
        let (rules, studied) = (self.rules.len(), self.studied.clone());
        let outcome = context.uncharged(LINE_STEPS, || search(self));
        self.rules.truncate(rules);
        (self.normaliser.budget.steps, self.studied) = (steps, studied);
        match outcome {
            Err(GaveUp::Budget) if !context.has_stopped() => Err(GaveUp::stuck("a line of working took too long")),
            outcome => outcome,
        }
    }

    /// The working that `write` gives, if any is wanted. Its failure does not cost the proof.
    pub fn working(&mut self, write: impl FnOnce(&mut Self) -> Search<Derivation>) -> Derivation {
        match self.context.wants_working() {
            true => self.aside(write).unwrap_or_else(|_| vec![Block::withheld()]),
            false => Vec::new(),
        }
    }

    /// A `line` on its own. Its failure does not cost the proof.
    pub fn display(&mut self, given: &Formula, formula: &Formula, lemmas: &[Lemma]) -> Block {
        self.line(given, formula, lemmas).map_or_else(|_| Block::withheld(), Block::Line)
    }

    /// A chain whose every link is a `line`, without the links that change nothing.
    pub fn chain_under(&mut self, given: &Formula, first: Term, links: Vec<Link>, lemmas: &[Lemma]) -> Search<Block> {
        let (mut steps, mut previous) = (Vec::new(), first);
        for Link { relation, term, reason } in links {
            if term != previous {
                steps.push((self.line(given, &previous.compare(relation, &term), lemmas)?, reason));
                previous = term;
            }
        }
        Ok(Block::chain(steps).unwrap_or(Block::Routine(Vec::new())))
    }

    /// The same with its terms tidied. Its failure does not cost the proof.
    pub fn calculation(&mut self, given: &Formula, first: Term, mut links: Vec<Link>, lemmas: &[Lemma]) -> Block {
        if !self.context.wants_working() {
            return Block::Routine(Vec::new());
        }
        links.iter_mut().for_each(|link| link.term = plain(&link.term));
        self.chain_under(given, plain(&first), links, lemmas).unwrap_or_else(|_| Block::withheld())
    }

    /// Takes the line or chain that ends `derivation` on to an equal term.
    pub fn continue_chain(&mut self, derivation: &mut Derivation, given: &Formula, term: &Term, lemmas: &[Lemma]) {
        let Some(block @ (Block::Line(_) | Block::Chain { .. })) = derivation.last_mut() else { return };
        let reasons = Vec::from_iter(block.proses().into_iter().map(|reason| reason.clone()));
        let mut steps = Vec::from_iter(block.lines().into_iter().zip(reasons.into_iter().chain([prose![]])));
        if let Some(Formula::Compare(_, _, last)) = steps.last().map(|(line, _)| line.formula())
            && last != term
            && let Ok(line) = self.line(given, &last.equals(term), lemmas)
        {
            steps.push((line, prose![]));
            *block = Block::chain(steps).unwrap_or_else(|| block.clone());
        }
    }

    /// The name of the statement at `place`.
    pub fn citation(&self, place: usize) -> Prose {
        Citation::of(&self.context.theory.problem.statements[place]).into()
    }

    /// The names of the earlier statements that `lemma` rests on, as a list. It is empty if there is none.
    pub fn citations(&self, lemma: &Lemma) -> Prose {
        let earlier = |axiom: &Axiom| if let Axiom::Earlier(place) = axiom { Some(*place) } else { None };
        let mut known = Vec::from_iter(self.axioms.iter().filter_map(|(axiom, own)| Some((earlier(axiom)?, own))));
        if !known.is_empty() {
            let is_used = self.ancestry(lemma);
            known.retain(|(_, own)| is_used(own));
        }
        let mut places = Vec::from_iter(known.into_iter().map(|(place, _)| place));
        places.sort_unstable();
        Prose::list(places.into_iter().map(|place| self.citation(place)), "and")
    }

    /// Proves that `formula` holds wherever `given` does, with the working's own names spelt out.
    pub fn establish(&mut self, given: &Formula, formula: &Formula, lemmas: &[Lemma]) -> Search<Lemma> {
        let formula = formula.map_terms(&mut |term| self.spell_out(term));
        let lemma = self.prove(&given.implies(formula), lemmas)?;
        self.show(&lemma);
        Ok(lemma)
    }

    /// Like `establish`, where the lemmas should say all that matters, so that no long sum is added up.
    pub fn follows(&mut self, given: &Formula, formula: &Formula, lemmas: &[Lemma]) -> Search<Lemma> {
        self.opaque_first(|this| this.establish(given, formula, lemmas))
    }

    /// Like `establish`, for what may well be false.
    pub fn attempt(&mut self, given: &Formula, formula: &Formula, lemmas: &[Lemma]) -> Search<Option<Lemma>> {
        self.check_time()?;
        Ok(self.prove(&given.implies(formula.clone()), lemmas).ok())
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
}
