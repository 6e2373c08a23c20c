//! Proves a claim straight from what is known, or by induction.

use itertools::Itertools;

use super::bound::{Bounding, Sign};
use super::known::{Assumptions, indices};
use super::split_sums::Opened;
use crate::kernel::{Axiom, Goal};
use crate::logic::{Fold, Formula, Relation, Series, Term};
use crate::solver::induction::Scheme;
use crate::solver::induction::unfold::unfold;
use crate::solver::matching::atoms;
use crate::solver::working::{Block, Derivation, Prose, prose};
use crate::solver::{Lemma, Search};

/// A step may assume the claim at this many values.
const MAX_ORDER: i64 = 3;

pub(super) type Proved = Option<(Lemma, Derivation)>;

impl Assumptions<'_> {
    /// That the range of the goal implies its claim.
    pub fn prove(&mut self, goal: &Goal) -> Search<Proved> {
        let given = self.prover.context.theory.duties(goal)?.hypothesis;
        let claim = goal.claim.map_terms(&mut |term| self.prover.write_out(term));
        let is_free = !self.prover.context.demands_induction();
        if is_free && let Some(proved) = self.directly(&given, &claim)? {
            return Ok(Some(proved));
        }
        if is_free
            && matches!(claim, Formula::Compare(_, Relation::Eq, _))
            && let Some(proved) = self.by_linearity(&given, &claim)?
        {
            return Ok(Some(proved));
        }
        for simple in Scheme::candidates(&mut self.prover, goal)? {
            for order in [1, self.order()].into_iter().dedup() {
                if let Some(proved) = self.induct(&simple.of_order(order, 0))? {
                    return Ok(Some(proved));
                }
            }
        }
        Ok(None)
    }

    /// Induction with a further base case, for assumptions that start later than the claim; then linearity.
    pub fn last_resort(&mut self, goal: &Goal, given: &Formula, claim: &Formula) -> Search<Proved> {
        for simple in Scheme::candidates(&mut self.prover, goal)? {
            if let Some(proved) = self.induct(&Scheme { delay: 1, ..simple })? {
                return Ok(Some(proved));
            }
        }
        self.by_linearity(given, claim)
    }

    /// How far apart the indices within one assumption are.
    fn order(&mut self) -> i64 {
        let pairs = self.known.iter().flat_map(|known| indices(&known.claim).into_iter().tuple_combinations());
        let gaps = pairs.filter_map(|(a, b)| self.prover.poly(&(a - b)).ok()?.to_i64()?.checked_abs());
        gaps.filter(|gap| (1..=MAX_ORDER).contains(gap)).max().unwrap_or(1)
    }

    fn directly(&mut self, given: &Formula, claim: &Formula) -> Search<Proved> {
        let mut opened = Opened::new(claim);
        self.write_out_short_sums(&mut opened, given)?;
        let mut is_empty = |series: &Series| {
            let length = self.prover.poly(&(&series.high - &series.low + 1)).ok().and_then(|x| x.to_i64());
            series.fold == Fold::Sum && length.is_none_or(|length| length <= 0)
        };
        let all_empty = atoms(claim).iter().all(|atom| if let Term::Series(x) = atom { is_empty(x) } else { true });
        let how = if all_empty { "as an empty sum is 0" } else { "writing out the terms" };
        self.settle([given, claim], "the condition", opened, prose![how])
    }

    fn by_linearity(&mut self, given: &Formula, claim: &Formula) -> Search<Proved> {
        let mut opened = Opened::new(claim);
        self.split_sums(&mut opened, given)?;
        if opened.equations.is_empty() {
            return Ok(None);
        }
        let mut derivation = vec![Block::Paragraph(prose!["Multiply out, and sum each part of the term on its own:"])];
        derivation.extend(opened.equations.iter().map(|equation| self.prover.display(given, equation, &opened.lemmas)));
        derivation.push(Block::Paragraph(prose!["Then"]));
        let proved = self.settle([given, claim], "the condition", opened, prose![])?;
        Ok(proved.map(|(lemma, working)| (lemma, [derivation, working].concat())))
    }

    /// Proves `claim` by way of its `opened` form, one conjunct at a time.
    fn settle(
        &mut self,
        [given, claim]: [&Formula; 2],
        name: &'static str,
        opened: Opened,
        how: Prose,
    ) -> Search<Proved> {
        let (mut lemmas, mut derivation) = (opened.lemmas, Vec::new());
        let (premise, parts, before) = match (&opened.claim, claim) {
            (Formula::Implies(premise, parts), Formula::Implies(_, before)) => {
                let supposed = premise.map_terms(&mut |term| self.prover.collect_brackets(term));
                derivation.push(Block::Paragraph(prose!["Suppose that ", supposed, "."]));
                (given.and((**premise).clone()), &**parts, &**before)
            }
            _ => (given.clone(), &opened.claim, claim),
        };
        let mut firsts = Vec::new();
        for part in before.conjuncts() {
            let first = Sign::read(&mut self.prover, &part)?;
            firsts.push(first.map(|(_, difference)| (self.prover.collect_brackets(&difference), how.clone())));
        }
        let mut bounding = Bounding::new(self, &premise, name, parts)?;
        for (part, first) in parts.conjuncts().iter().zip(firsts) {
            let Some((lemma, working)) = bounding.prove(part, first, &lemmas)? else { return Ok(None) };
            lemmas.push(lemma);
            derivation.extend(working);
        }
        Ok(self.prover.attempt(given, claim, &lemmas)?.map(|lemma| (lemma, derivation)))
    }

    /// The claim at the next value, with its sums and recurrences taken one step back.
    pub fn next_claim(&mut self, scheme: &Scheme) -> Search<(Opened, Prose)> {
        let (mut opened, mut reason) = (Opened::new(&scheme.wanted()), prose![]);
        for atom in atoms(&scheme.claim).iter().filter(|atom| matches!(atom, Term::Series(_) | Term::Apply(_))) {
            let Some(unfolded) = unfold(&mut self.prover, scheme, atom) else { continue };
            let next = atom.replace(&scheme.n, scheme.variable() + scheme.reach);
            let by = [self.prover.axiom(Axiom::Unfold(next.clone()))?];
            if self.rewrite(&mut opened, &scheme.scope(), [&next, &unfolded.term], &by)? {
                reason = unfolded.reason;
            }
        }
        Ok((opened, reason))
    }

    fn induct(&mut self, scheme: &Scheme) -> Search<Proved> {
        let (opened, reason) = self.next_claim(scheme)?;
        let claims = [&scheme.given(), &scheme.wanted()];
        let Some((step, working)) = self.settle(claims, "the induction hypothesis", opened, reason)? else {
            return Ok(None);
        };
        let (mut bases, mut checks) = (Vec::new(), Vec::new());
        for base in scheme.bases(&mut self.prover)? {
            let [given, claim] = [&scheme.hypothesis, &scheme.claim].map(|part| part.replace(&scheme.n, &base));
            if let Some((outside, remark)) = scheme.outside(&mut self.prover, &base)? {
                bases.push((base, outside));
                checks.push(remark);
                continue;
            }
            let Some((lemma, working)) = self.directly(&given, &claim)? else { return Ok(None) };
            bases.push((base.clone(), lemma));
            checks.push(Block::Paragraph(prose!["At ", scheme.variable().equals(base), ":"]));
            checks.extend(working);
        }
        let step = self.prover.at(&step, &scheme.n, scheme.variable() - scheme.reach)?;
        let Ok(lemma) = scheme.close(&mut self.prover, &bases, step) else { return Ok(None) };
        Ok(Some((lemma, scheme.write_up(&mut self.prover, checks, working)?)))
    }
}
