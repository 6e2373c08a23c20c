//! The assumptions, earlier statements and lemmas at hand, and their instances at the terms in view.

use itertools::Itertools;

use crate::algebra::Poly;
use crate::kernel::{Axiom, Goal, Theory};
use crate::logic::{Content, Formula, Name, Substitution, Term};
use crate::solver::matching::atoms;
use crate::solver::working::Derivation;
use crate::solver::{Context, Lemma, Prover, Search};

/// How many cases one step of algebra may look at.
pub(super) const CASES: u32 = 40;
const MAX_RECALLED: usize = 12;
/// The terms between two in view are in view too, if the two are no further apart than this.
const MAX_GAP: i64 = 12;
/// For one statement.
const MAX_INSTANCES: usize = 40;
const MAX_TRIED: usize = 400;

#[derive(Clone)]
pub(super) enum Source {
    Assumption,
    Earlier,
    /// A lemma that the search thought of, with its proof.
    Lemma(Goal, Derivation),
}

/// `lemma` says that `claim` holds throughout some range.
#[derive(Clone)]
pub(super) struct Known {
    pub lemma: Lemma,
    pub claim: Formula,
    pub source: Source,
}

/// What may be assumed of the sequences, and the prover that reasons from it.
pub(super) struct Assumptions<'t> {
    pub prover: Prover<'t>,
    pub known: Vec<Known>,
    /// The problem with particular sequences that seem to meet the assumptions.
    pub examples: &'t [Theory<'t>],
}

impl<'t> Assumptions<'t> {
    pub fn new(context: Context<'t>, examples: &'t [Theory<'t>]) -> Search<Self> {
        let (theory, statement) = (context.theory, context.statement);
        let mut assumptions = Self { prover: Prover::new(context), known: Vec::new(), examples };
        assumptions.prover.cases = CASES;
        let setting = theory.setting(statement);
        for &place in &setting.assumptions {
            let Ok(Content::Assume { claim, .. }) = &theory.problem.statements[place].content else { continue };
            let lemma = assumptions.prover.assumption(place)?;
            assumptions.learn(lemma, claim, Source::Assumption);
        }
        let earlier = theory.theorems_about(&setting.sequences).rev();
        let citable = earlier.filter(|theorem| theorem.lemma().is_some() && theory.may_cite(theorem, statement));
        for theorem in citable.take(MAX_RECALLED) {
            let lemma = assumptions.prover.axiom(Axiom::Earlier(theorem.statement()))?;
            assumptions.learn(lemma, &theory.goal(theorem.statement(), theorem.answer())?.claim, Source::Earlier);
        }
        Ok(assumptions)
    }

    pub fn learn(&mut self, lemma: Lemma, claim: &Formula, source: Source) {
        let claim = claim.map_terms(&mut |term| self.prover.write_out(term));
        self.known.push(Known { lemma, claim, source });
    }

    /// Lets the general prover choose its own instances from now on.
    pub fn allow_known(&mut self) {
        for Known { lemma, .. } in &self.known {
            self.prover.allow(lemma.clone(), lemma.formula.free_variables());
        }
    }

    /// The indices given, those that are known of by number, and the gaps between them.
    fn view(&mut self, indices: &[Term]) -> Search<Vec<Poly>> {
        let numbered = self.known.iter().flat_map(|known| self::indices(&known.claim));
        let all = indices.iter().cloned().chain(numbered.filter(|index| index.as_rational().is_some())).collect_vec();
        let mut view: Vec<Poly> = all.iter().map(|index| self.prover.poly(index)).try_collect()?;
        for (low, high) in view.clone().iter().cartesian_product(&view.clone()) {
            let gap = (high - low).to_i64().filter(|&gap| gap <= MAX_GAP).unwrap_or(0);
            view.extend((1..gap).map(|step| low + Poly::from(step)));
        }
        Ok(view.into_iter().unique().collect())
    }

    /// The values of `variable` that put one of the patterns in view.
    fn values(&mut self, variable: &Name, patterns: &[Term], view: &[Poly]) -> Search<Vec<Term>> {
        let prover = &mut self.prover;
        let mut values = Vec::new();
        for pattern in patterns.iter().filter(|pattern| pattern.free_variables().iter().eq([variable])) {
            let rest = prover.poly(&pattern.replace(variable, 0))?;
            let slope = (prover.poly(&pattern.replace(variable, 1))? - &rest).as_constant();
            let Some(slope) = slope.filter(|slope| !slope.is_zero()) else { continue };
            values.extend(view.iter().map(|index| prover.term(&(index - &rest).scale(&slope.inverse()))));
        }
        values.extend(values.is_empty().then(|| variable.into()));
        Ok(values.into_iter().unique().collect())
    }

    /// What is known about the terms at these indices, and about no others.
    pub fn instances(&mut self, indices: &[Term]) -> Search<Vec<Known>> {
        let (view, mut instances) = (self.view(indices)?, Vec::new());
        for known in self.known.clone() {
            let (patterns, mut view) = (self::indices(&known.claim), view.clone());
            // A term is the difference between two sums.
            if matches!(known.source, Source::Assumption) && known.claim.contains(|x| matches!(x, Term::Series(_))) {
                view.extend(view.clone().into_iter().map(|index| index - Poly::one()));
            }
            let variables = known.lemma.formula.free_variables();
            let choices: Vec<_> = variables.iter().map(|name| self.values(name, &patterns, &view)).try_collect()?;
            let most = instances.len() + MAX_INSTANCES;
            for values in choices.into_iter().multi_cartesian_product().take(MAX_TRIED) {
                let with: Substitution = variables.iter().cloned().zip(values).collect();
                let prover = &mut self.prover;
                let reached: Vec<_> = patterns.iter().map(|x| prover.poly(&x.substitute(&with))).try_collect()?;
                if instances.len() < most && reached.iter().all(|index| view.contains(index)) {
                    let lemma = prover.instance(&known.lemma, &with)?;
                    let claim = known.claim.substitute(&with).map_terms(&mut |x| self.prover.collect_brackets(x));
                    instances.push(Known { lemma, claim, source: known.source.clone() });
                }
            }
        }
        Ok(instances)
    }
}

/// The indices of the terms of sequences, and the upper bounds of sums.
pub(super) fn indices(formula: &Formula) -> Vec<Term> {
    let index = |atom: Term| match atom {
        Term::Apply(call) => call.arguments.first().cloned(),
        Term::Series(series) => Some(series.high.clone()),
        _ => None,
    };
    atoms(formula).into_iter().filter_map(index).unique().collect()
}
