//! The statements proved so far, indexed by what they speak of.

use std::cmp::Reverse;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::matching::atoms;
use super::{GaveUp, Lemma, Prover, Search};
use crate::kernel::{Axiom, Theory};
use crate::logic::{Builtin, Content, Fold, Formula, Name, Term, fresh_name};

/// How many statements are used at once.
const TOGETHER: usize = 12;
/// How many of the latest statements on one subject are looked at, so that a long file costs no more a statement.
const LATEST: usize = 500;

/// What an atom is, whatever its arguments.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Head {
    Builtin(Builtin),
    Own(Name),
    /// With its base, if that has no variable.
    Power(Option<Term>),
    Series(Fold),
    /// A formula with no atom speaks of arithmetic alone.
    Arithmetic,
}

#[derive(Default)]
pub(super) struct Index {
    places: FxHashMap<Head, Vec<usize>>,
    heads: FxHashMap<usize, FxHashSet<Head>>,
    /// The statements before this one have been entered.
    next: usize,
}

fn heads(prover: &Prover, formula: &Formula) -> FxHashSet<Head> {
    let head = |atom: Term| match atom {
        Term::Call(function, _) => Head::Builtin(function),
        Term::Apply(call) => Head::Own(call.name.clone()),
        Term::Series(series) => Head::Series(series.fold),
        Term::Pow(base, _) => Head::Power(base.free_variables().is_empty().then(|| (*base).clone())),
        _ => Head::Arithmetic,
    };
    let found = atoms(&formula.map_terms(&mut |term| prover.inline(term)));
    if found.is_empty() { [Head::Arithmetic].into_iter().collect() } else { found.into_iter().map(head).collect() }
}

impl Index {
    /// The statements that bear on a formula. Those that speak of most of it and of nothing else come first,
    /// and of those the ones that took the most proof, since the prover can do without the trivial.
    fn bearing_on(&mut self, prover: &Prover, formula: &Formula) -> Vec<usize> {
        let (theory, statement): (&Theory, _) = (prover.context.theory, prover.context.statement);
        for place in self.next..statement {
            let Some(lemma) = theory.theorem(place).and_then(|theorem| theorem.lemma()) else { continue };
            let own = self.heads.entry(place).or_insert(heads(prover, lemma));
            own.iter().for_each(|head| self.places.entry(head.clone()).or_default().push(place));
        }
        self.next = self.next.max(statement);
        let mut wanted = heads(prover, formula);
        if wanted.iter().any(|head| matches!(head, Head::Power(_))) {
            wanted.insert(Head::Power(None));
        }
        let places = wanted.iter().flat_map(|head| self.places.get(head)).flat_map(|all| all.iter().rev().take(LATEST));
        let theorems = places.unique().filter_map(|&place| theory.theorem(place));
        let mut ranked =
            Vec::from_iter(theorems.filter(|theorem| theory.may_cite(theorem, statement)).map(|theorem| {
                let own = &self.heads[&theorem.statement()];
                let shared = own.intersection(&wanted).count();
                (Reverse(shared), own.len() - shared, Reverse(theorem.length()), Reverse(theorem.statement()))
            }));
        ranked.sort_unstable();
        ranked.into_iter().map(|(.., Reverse(place))| place).collect()
    }
}

impl Prover<'_> {
    /// An assumption as it was written, without the condition that it is defined if that can be shown.
    pub fn assumption(&mut self, place: usize) -> Search<Lemma> {
        let (axiom, theory) = (self.axiom(Axiom::Assumption(place))?, self.context.theory);
        let Ok(Content::Assume { claim, range }) = &theory.problem.statements[place].content else { return Ok(axiom) };
        let mut lemmas = self.sums_are_defined(&axiom.formula)?;
        lemmas.push(axiom.clone());
        Ok(self.prove(&range.formula().implies(claim.clone()), &lemmas).unwrap_or(axiom))
    }

    /// The kernel says that a sum is defined by counting its undefined terms. These lemmas make the counts 0.
    fn sums_are_defined(&mut self, formula: &Formula) -> Search<Vec<Lemma>> {
        let mut lemmas = Vec::new();
        for atom in atoms(formula) {
            let Term::Series(series) = &atom else { continue };
            let m = fresh_name("m", &formula.free_variables());
            let claim = series.over(&series.low, &m).equals(0);
            if matches!(series.body, Term::If(_))
                && let Ok(lemma) = self.induct(&series.low.natural(), &m, &(&series.low - 1), &claim, &[])
            {
                lemmas.extend([self.at(&lemma, &m, &series.high)?, self.axiom(Axiom::Unfold(atom.clone()))?]);
            }
        }
        Ok(lemmas)
    }

    /// The sets of earlier statements and assumptions to try for a formula: the likeliest together, and then each
    /// alone, since one that is of no use may crowd out the search.
    fn selections(&mut self, formula: &Formula) -> Search<Vec<Vec<Axiom>>> {
        let Some(index) = self.context.index() else { return Ok(Vec::new()) };
        let ranked = index.borrow_mut().bearing_on(self, formula);
        let (own, mut places) = (atoms(&formula.map_terms(&mut |term| self.inline(term))), Vec::new());
        for place in ranked {
            let lemma = self.axiom(Axiom::Earlier(place))?.formula;
            if !self.instances_at(&lemma, lemma.free_variables(), &own)?.is_empty() {
                places.push(Axiom::Earlier(place));
            }
            if places.len() == TOGETHER {
                break;
            }
        }
        let assumed =
            self.context.theory.setting(self.context.statement).assumptions.into_iter().map(Axiom::Assumption);
        let assumed = assumed.collect_vec();
        let alone = places.iter().map(|axiom| vec![axiom.clone()]).collect_vec();
        let all = [places].into_iter().chain(alone).map(|chosen| [chosen, assumed.clone()].concat());
        Ok(all.filter(|chosen| !chosen.is_empty()).unique().collect())
    }

    /// Lets `prove` use these statements at any values of their variables. Returns how many rules there were.
    fn recall(&mut self, selection: &[Axiom]) -> Search<usize> {
        let mark = self.rules.len();
        for axiom in selection {
            let mut lemma = self.axiom(axiom.clone())?;
            if let Axiom::Assumption(place) = *axiom
                && lemma.formula.contains(|term| matches!(term, Term::Series(_)))
            {
                lemma = self.assumption(place)?;
                self.titles.insert(lemma.line, self.citation(place));
            }
            let variables = lemma.formula.free_variables();
            self.allow(lemma, variables);
        }
        Ok(mark)
    }

    /// Tries `attempt` with each selection of earlier statements that bear on `formula`, until it succeeds.
    pub fn recalling<T>(&mut self, formula: &Formula, mut attempt: impl FnMut(&mut Self) -> Search<T>) -> Search<T> {
        let mut outcome = Err(GaveUp::Stuck("no earlier statement bears on it".to_owned()));
        for selection in self.selections(formula)? {
            self.check_time()?;
            let mark = self.recall(&selection)?;
            outcome = attempt(self);
            self.rules.truncate(mark);
            if outcome.is_ok() {
                break;
            }
        }
        outcome
    }
}
