//! `without loss of generality`: the rest of a block is one case, and changes of letters give the others.

use std::mem::{replace, take};

use itertools::Itertools;

use super::reach::Said;
use super::routine::BRIEF;
use super::scope::Fact;
use super::{Checked, Checker, Objection, Scope, misfit};
use crate::algebra::Ordered;
use crate::kernel::Prop;
use crate::logic::{Builtin, Formula, Name, Place, ProofStep, Substitution, Term};
use crate::solver::working::{Block, Derivation, Prose, prose};
use crate::solver::{Lemma, Prover, Search, unless_stuck};

/// The most letters whose orders are all tried.
const MAX_LETTERS: usize = 5;

impl Checker<'_> {
    /// Makes the target of the scope one of its facts, by `steps` under the condition.
    pub(super) fn by_symmetry(
        &mut self,
        scope: &mut Scope,
        place: Place,
        written: &Formula,
        steps: &[ProofStep],
    ) -> Checked<Derivation> {
        let Some(target) = scope.target.clone() else {
            let help = "write it as a `case`, which also settles its mirror image";
            return Err(misfit(
                place,
                "a proof about a game has no `without loss of generality`",
                "out of place",
                help,
            ));
        };
        let condition = self.context().theory.guarded(&self.meaning(scope, written))?;
        let (changes, known) = (self.symmetries(scope, &condition, &target)?, scope.known());

        // The rest may use those facts that every change keeps, and none of the assumptions so far.
        let (mut inside, mut lemmas) = (Scope { facts: Vec::new(), is_narrowed: true, ..scope.clone() }, Vec::new());
        let mut kept = Vec::new();
        for part in known.conjuncts() {
            let images = changes.iter().map(|change| follows(&mut self.prover, &known, &part.substitute(change)));
            if let Some(images) = images.collect::<Search<Option<Vec<_>>>>()? {
                lemmas.extend(images);
                kept.push(part);
            }
        }
        inside.given = Formula::all(kept);
        inside.suppose(condition.clone());
        let outer = (take(&mut self.assumptions), take(&mut self.obtained), take(&mut self.bridges));
        let used = self.hypothesis.as_mut().map(|hypothesis| take(&mut hypothesis.used));
        let (lemma, working) = self.argue(inside, place, steps, &target, "the claim")?;
        let assumed = replace(&mut self.assumptions, outer.0);
        (self.obtained, self.bridges) = (outer.1, outer.2);
        if let (Some(hypothesis), Some(mut used)) = (&mut self.hypothesis, used) {
            for (instance, change) in hypothesis.used.iter().cartesian_product(&changes) {
                let value = |name: &Name| instance.get(name).cloned().unwrap_or_else(|| name.into()).substitute(change);
                used.push(hypothesis.variables.iter().map(|name| (name.clone(), value(name))).collect());
            }
            hypothesis.used = used;
        }

        let cover = Formula::any(changes.iter().map(|change| condition.substitute(change)));
        let lemma = match self.derive(scope, &cover)? {
            _ if !self.objections.is_empty() => self.grant(scope, &target)?,
            Some((covered, _)) => {
                for change in &changes {
                    self.assumptions.extend(assumed.iter().map(|assumption| assumption.substitute(change)));
                    let (case, image) = (condition.substitute(change), target.substitute(change));
                    let alike = self.derive(scope, &image.implies(target.clone()))?.map(|(lemma, _)| lemma);
                    let own = lemmas.iter().cloned().chain(alike).chain([self.prover.instance(&lemma, change)?]);
                    let own = self.join(scope, &case.implies(target.clone()), own.collect())?;
                    scope.facts.push(Fact { formula: case.implies(target.clone()), lemma: own, is_result: false });
                }
                self.join(scope, &target, vec![covered])?
            }
            None => {
                let explanation = prose![
                    "No exchange of letters or of signs that keeps the hypotheses and the claim leads from ",
                    written,
                    " to every other case."
                ];
                self.objections.push(Objection::gap(place, "this may lose generality", explanation));
                self.grant(scope, &target)?
            }
        };
        scope.said.push(Said::argued(target.clone()));
        scope.facts.push(Fact { formula: target, lemma, is_result: true });
        let moved = changes.iter().flat_map(|change| change.keys()).unique().map(Term::from).collect_vec();
        let cause =
            if moved.is_empty() { prose![] } else { prose![", by the symmetry in ", Prose::list(moved, "and")] };
        Ok([vec![Block::Paragraph(prose!["Without loss of generality ", written, cause, "."])], working].concat())
    }

    /// Changes of order or sign that keep the hypotheses and the target: one for each image of the condition.
    fn symmetries(&mut self, scope: &Scope, condition: &Formula, target: &Formula) -> Search<Vec<Substitution>> {
        let (own, all) = (condition.free_variables(), scope.given.and(target.clone()).free_variables());
        let mut changes = vec![Substitution::new()];
        for letters in [&own, &all].into_iter().filter(|letters| letters.len() <= MAX_LETTERS) {
            for order in letters.iter().permutations(letters.len()) {
                let pairs = letters.iter().zip(order).filter(|(from, to)| from != to);
                changes.push(pairs.map(|(from, to)| (from.clone(), to.into())).collect());
            }
            let negated =
                |names: Vec<&Name>| names.into_iter().map(|x| (x.clone(), Term::Neg(Term::from(x).into()))).collect();
            changes.extend(letters.iter().powerset().map(negated));
        }
        let (prover, known) = (&mut self.prover, scope.known());
        let fixed = self.hypothesis.as_ref().map_or(Formula::Truth(true), |hypothesis| hypothesis.bound.at_least(0));
        let (mut found, mut images) = (Vec::new(), Vec::new());
        for change in changes {
            let mut keeps =
                |x: &Formula| Search::Ok(unordered(prover, x)? == unordered(prover, &x.substitute(&change))?);
            if keeps(target)?
                && keeps(&fixed)?
                && let image = unordered(prover, &condition.substitute(&change))?
                && !images.contains(&image)
                && follows(prover, &known, &scope.given.substitute(&change))?.is_some()
            {
                images.push(image);
                found.push(change);
            }
        }
        Ok(found)
    }
}

fn follows(prover: &mut Prover, known: &Formula, formula: &Formula) -> Search<Option<Lemma>> {
    unless_stuck(prover.with(BRIEF, |prover| prover.prove(&known.implies(formula.clone()), &[])))
}

/// The normal form, in which also the order in `max(x, y)` and the sign in `abs(x - y)` do not count.
fn unordered(prover: &mut Prover, formula: &Formula) -> Search<Prop> {
    fn sorted(prover: &mut Prover, term: &Term) -> Term {
        let term = term.map_children(&mut |child| sorted(prover, child));
        let Term::Call(function, arguments) = &term else { return term };
        let mut spelt = |x: &Term| prover.expanded(x).unwrap_or_else(|_| x.clone());
        let pair = match (function, &arguments[..]) {
            (Builtin::Abs, [x]) => [spelt(x), spelt(&Term::Neg(x.clone().into()))],
            (Builtin::Max | Builtin::Min | Builtin::Gcd | Builtin::Lcm | Builtin::Xor, _) => {
                return Term::call(*function, arguments.iter().map(spelt).ordered_by(Term::to_string));
            }
            _ => return term,
        };
        Term::call(Builtin::Abs, pair.into_iter().min_by_key(Term::to_string))
    }
    let formula = formula.map_terms(&mut |term| sorted(prover, term));
    Ok(prover.normaliser.prop(&formula)?)
}
