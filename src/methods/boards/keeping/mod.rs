//! Proves a plan by the kernel's one rule for boards, and tells it.

mod tallied;

use itertools::Itertools;

use super::ideas::{Idea, Outcome, Plan};
use super::{Last, settle};
use crate::kernel::{Goal, Invariant, Step};
use crate::logic::{Board, Fold, Formula, Name, Names, Range, Relation, Series, Term, fresh_name};
use crate::solver::tidy::plain;
use crate::solver::working::{Block, Derivation, Prose, prose};
use crate::solver::{Effort, Lemma, Prover, Search};

/// What has been shown of the last numbers, throughout the goal's range.
#[derive(Default)]
pub(super) struct Known {
    pub facts: Vec<Formula>,
    /// Each last number whose value is known, with that value.
    pub values: Vec<(Term, Term)>,
    pub lemmas: Vec<Lemma>,
    pub working: Derivation,
}

/// The weights of all the starting numbers, joined: as the kernel has it, and as a reader would write it.
struct Total {
    exact: Term,
    shown: Term,
}

struct Keeper<'a, 't> {
    prover: &'a mut Prover<'t>,
    last: &'a Last<'a>,
    plan: &'a Plan,
    /// The goal's range.
    range: &'a Range,
    given: Formula,
    /// What that says of the board's parameters, and the proof that it does.
    region: Vec<Formula>,
    entry: Vec<Lemma>,
    letters: [Name; 2],
    known: &'a mut Known,
}

/// The relation and the other side, if the claim compares the last number with something.
pub(super) fn bound_in(claim: &Formula, last: &Term) -> Option<(Relation, Term)> {
    match claim {
        Formula::Compare(_, Relation::Eq | Relation::Ne, _) => None,
        Formula::Compare(left, relation, right) if left == last => Some((*relation, right.clone())),
        Formula::Compare(left, relation, right) if right == last => Some((relation.reversed(), left.clone())),
        _ => None,
    }
}

pub(super) fn follow<'a>(
    prover: &'a mut Prover,
    last: &'a Last<'a>,
    range: &'a Range,
    claim: Option<&Formula>,
    plan: &'a Plan,
    known: &'a mut Known,
) -> Search<()> {
    let Board { parameters, starts, pair, .. } = last.board;
    let own = parameters.iter().chain(pair).chain(starts.iter().map(|start| &start.index));
    let mut taken: Names = own.chain(range.variables.iter().map(|variable| &variable.name)).cloned().collect();
    let letters = ["u", "v"].map(|hint| {
        let letter = fresh_name(hint, &taken);
        taken.insert(letter.clone());
        letter
    });
    let given = prover.context.theory.guarded(&range.formula())?;
    let mut keeper = Keeper { prover, last, plan, range, given, region: Vec::new(), entry: Vec::new(), letters, known };
    keeper.enter()?;
    let closure = keeper.close()?;
    for idea in &plan.ideas {
        match idea {
            Idea::Closed => keeper.keep(Formula::Truth(true), Fold::Sum, |_| 0.into(), &closure, &[]).map(drop)?,
            Idea::Merged(property) => keeper.merged(property, &closure)?,
            Idea::Inherited { property, start, index } => keeper.inherited(property, *start, index, &closure)?,
            Idea::Tallied(tally) => keeper.tallied(tally, claim, &closure)?,
        }
    }
    keeper.known.facts.extend(plan.set.substitute(&last.outward()).conjuncts());
    if let Outcome::Value(value) = &plan.outcome {
        keeper.pin_down(&value.substitute(&last.outward()))?;
    }
    Ok(())
}

impl Keeper<'_, '_> {
    fn say(&mut self, words: Prose) {
        self.known.working.push(Block::Paragraph(words));
    }

    /// Finds what the range says of the parameters.
    fn enter(&mut self) -> Search<()> {
        let (last, outward) = (self.last, self.last.outward());
        let mut region = Vec::from_iter(self.range.formula().conjuncts().iter().filter_map(|x| last.inward(x)));
        for (parameter, argument) in last.board.parameters.iter().map(Term::from).zip(&last.arguments) {
            if argument.free_variables().is_empty() {
                region.push(parameter.equals(argument));
            }
            let signs = [parameter.at_least(2), parameter.at_least(1), parameter.above(0), parameter.at_least(0)];
            for choices in [&[parameter.integer()][..], &signs] {
                for choice in choices {
                    if self.prover.briefly(&self.given.implies(choice.substitute(&outward)), &[])?.is_some() {
                        region.push(choice.clone());
                        break;
                    }
                }
            }
        }
        self.region = region.into_iter().unique().collect();
        for condition in self.whole_region().conjuncts() {
            self.entry.push(settle(self.prover, &self.given, &condition.substitute(&outward), &[])?);
        }
        Ok(())
    }

    /// With the conditions that the bounds are integers, and that the board is not empty.
    fn whole_region(&self) -> Formula {
        let starts = &self.last.board.starts;
        let listed = starts
            .iter()
            .zip(&self.plan.members)
            .map(|(start, member)| start.within().and(start.condition.clone()).replace(&start.index, member));
        let bounds = starts.iter().flat_map(|start| [start.low.integer(), start.high.integer()]);
        Formula::all(self.region.iter().cloned().chain(bounds).chain([Formula::any(listed)]).unique())
    }

    /// `given`, with those conditions on the parameters that bear on it and on the claim.
    fn in_region(&self, given: Formula, claim: &Formula) -> Formula {
        let names = given.and(claim.clone()).free_variables();
        let bears = |condition: &&Formula| condition.free_variables().iter().any(|name| names.contains(name));
        Formula::all(self.region.iter().filter(bears).cloned()).and(given)
    }

    /// That a claim in the board's letters is defined and true.
    fn show(&mut self, given: Formula, claim: &Formula) -> Search<(Lemma, Derivation)> {
        self.prover.subgoal(&Goal::under(&self.in_region(given, claim), claim))
    }

    fn both_in_set(&self) -> Formula {
        let [x, y] = &self.last.board.pair;
        self.plan.set.and(self.plan.set.replace(x, y))
    }

    fn of_merge(&self, property: &Formula) -> Formula {
        property.replace(&self.last.board.pair[0], &self.last.board.merge)
    }

    /// Proves and displays what a merge does. Only the argument for an estimate is more than routine.
    fn law(&mut self, premise: Formula, law: &Formula) -> Search<Lemma> {
        let is_plain = premise == Formula::Truth(true);
        let given = self.both_in_set().and(premise);
        let (lemma, working) = self.show(given.clone(), law)?;
        let line = self.prover.display(&self.in_region(given, law), law, std::slice::from_ref(&lemma));
        self.known.working.push(line);
        match law {
            Formula::Compare(_, Relation::Ge | Relation::Le, _) if is_plain => self.known.working.extend(working),
            _ => self.known.working.push(Block::Routine(working)),
        }
        Ok(lemma)
    }

    /// That the starting numbers lie in the set, and that the merge of two members is defined and does too.
    fn close(&mut self) -> Search<Vec<Lemma>> {
        let (Board { starts, pair: [x, y], merge, .. }, set) = (self.last.board, &self.plan.set);
        let (mut lemmas, mut routine) = (Vec::new(), Vec::new());
        let or_defined = |number: &Term| {
            if *set == Formula::Truth(true) { vec![number.equals(number)] } else { set.replace(x, number).conjuncts() }
        };
        for start in starts {
            for claim in or_defined(&start.value) {
                let listed =
                    Formula::all([Term::from(&start.index).integer(), start.within(), start.condition.clone()]);
                lemmas.push(self.show(if start.is_lone() { Formula::Truth(true) } else { listed }, &claim)?.0);
            }
        }
        for claim in or_defined(merge) {
            let (lemma, working) = self.show(self.both_in_set(), &claim)?;
            lemmas.push(lemma);
            routine.extend(working);
        }
        if *set != Formula::Truth(true) {
            let (claim, [x, y]) = (self.of_merge(set), [x, y].map(Term::from));
            self.say(prose![
                "For every number ",
                &x,
                " on the board, ",
                set,
                ". That is so at the start, and if it is so of ",
                x,
                " and ",
                y,
                " then"
            ]);
            let line = self.prover.display(&self.in_region(self.both_in_set(), &claim), &claim, &lemmas);
            self.known.working.extend([line, Block::Routine(routine)]);
        }
        Ok(lemmas)
    }

    fn total(&self, fold: Fold, weights: &[Term]) -> Total {
        let parts = self.last.board.starts.iter().zip(weights).map(|(start, weight)| {
            let body = match &start.condition {
                Formula::Truth(true) => weight.clone(),
                condition => Term::conditional(condition.clone(), weight.clone(), fold.unit()),
            };
            let (index, low, high) = (start.index.clone(), start.low.clone(), start.high.clone());
            let exact = Term::from(Series { fold, body, index, low, high });
            Total { shown: if start.is_lone() { weight.replace(&start.index, 1) } else { exact.clone() }, exact }
        });
        let join =
            |a: Total, b: Total| Total { exact: fold.join(a.exact, b.exact), shown: fold.join(a.shown, b.shown) };
        parts.reduce(join).unwrap_or(Total { exact: fold.unit(), shown: fold.unit() })
    }

    /// Applies the kernel's rule to `link`, between a number and its weight. Gives the total in the goal's letters.
    fn keep(
        &mut self,
        link: Formula,
        fold: Fold,
        weight: impl FnMut(usize) -> Term,
        closure: &[Lemma],
        laws: &[Lemma],
    ) -> Search<Total> {
        let (Board { starts, pair: [x, _], .. }, outward) = (self.last.board, self.last.outward());
        let weights = (0..starts.len()).map(weight).collect_vec();
        let invariant = Invariant {
            board: self.last.name.clone(),
            region: self.whole_region(),
            relation: self.plan.set.and(link.clone()),
            letters: self.letters.clone(),
            fold,
            weights: weights.clone(),
            members: self.plan.members.clone(),
        };
        let duties = self.prover.context.theory.bookkeeping(&invariant)?;
        let (lemmas, mut parts) = ([closure, laws].concat(), Vec::new());
        for ((start, weight), duty) in starts.iter().zip(&weights).zip(&duties.starts) {
            let linked =
                link.substitute(&[(x.clone(), start.value.clone()), (self.letters[0].clone(), weight.clone())].into());
            let listed = Formula::all([Term::from(&start.index).integer(), start.within(), start.condition.clone()]);
            let first = settle(self.prover, &Formula::all(self.region.clone()).and(listed), &linked, &lemmas)?;
            let lemmas = [closure, &[first]].concat();
            parts.push(self.prover.opaque_first(|prover| prover.prove(duty, &lemmas))?);
        }
        parts.push(self.prover.prove(&duties.is_not_empty, &[])?);
        parts.push(self.prover.opaque_first(|prover| prover.prove(&duties.merge, &lemmas))?);
        let premise = self.prover.conjoin(&duties.premise(), &parts)?;
        let step = move |from| Step::Invariant { invariant: invariant.clone(), from };
        let general = self.prover.step(duties.conclusion, &premise, step)?;
        let parameters = self.last.board.parameters.iter().cloned().zip(self.last.arguments.iter().cloned()).collect();
        let instance = self.prover.instance(&general, &parameters)?;
        let Total { exact, shown } = self.total(fold, &weights);
        let total = Total { exact: exact.substitute(&parameters), shown: shown.substitute(&parameters) };
        let mut at = outward;
        at.insert(self.letters[0].clone(), total.exact.clone());
        let outcome =
            Board::is_played(&self.last.name, &self.last.arguments).and(self.plan.set.and(link).substitute(&at));
        let (outcome, lemmas) = (self.given.implies(outcome), [&self.entry[..], &[instance]].concat());
        self.known.lemmas.push(self.prover.with(Effort::OPAQUE, |prover| prover.prove(&outcome, &lemmas))?);
        Ok(total)
    }

    /// Adds a fact that follows from what is known, and gives its line.
    fn conclude(&mut self, fact: Formula, more: &[Lemma]) -> Search<Block> {
        let (claim, lemmas) = (self.given.implies(fact.clone()), [&self.known.lemmas[..], more].concat());
        let lemma = self.prover.opaque_first(|prover| prover.prove(&claim, &lemmas))?;
        self.known.lemmas.push(lemma);
        let line = self.prover.display(&self.given, &fact, &[&self.known.lemmas[..], more].concat());
        self.known.facts.push(fact);
        Ok(line)
    }

    fn subgoal(&mut self, claim: Formula) -> Search<(Lemma, Derivation)> {
        self.prover.subgoal(&Goal { claim, range: self.range.clone() })
    }

    /// A number weighs as many starting numbers as have gone into it, so only a board of one escapes the property.
    fn merged(&mut self, property: &Formula, closure: &[Lemma]) -> Search<()> {
        self.say(prose!["Whatever two numbers are merged,"]);
        let mut laws = vec![self.law(Formula::Truth(true), &self.of_merge(property))?];
        let count = self.total(Fold::Sum, &vec![1.into(); self.last.board.starts.len()]).exact;
        let region = Formula::all(self.region.clone());
        let closed = self.prover.context.simplify(&count, &Goal::under(&region, &count.integer()).range)?;
        laws.push(settle(self.prover, &region, &count.equals(closed), &[])?);
        self.keep(property.or(count.differs_from(&self.letters[0])), Fold::Sum, |_| 1.into(), closure, &laws)?;
        self.say(prose![
            "The last number comes from a merge, and any board of a single number is checked directly. So"
        ]);
        let line = self.conclude(property.substitute(&self.last.outward()), &[])?;
        self.known.working.push(line);
        Ok(())
    }

    /// The one number weighs 1 and the others 0, and whatever has weight has the property.
    fn inherited(&mut self, property: &Formula, place: usize, index: &Term, closure: &[Lemma]) -> Search<()> {
        let Board { starts, pair: [x, y], .. } = self.last.board;
        let (start, either) = (&starts[place], property.or(property.replace(x, y)));
        let number = plain(&start.value.replace(&start.index, index));
        self.say(prose![
            "Follow the starting number ",
            &number,
            ", and the numbers that it is merged into. If ",
            &either,
            ", then"
        ]);
        let law = self.law(either, &self.of_merge(property))?;
        let marked = Term::from(&start.index).equals(index);
        let first = self.prover.congruence(&property.replace(x, &start.value), &start.index, index)?;
        let weight = |own| match own == place {
            true if start.is_lone() => 1.into(),
            true => Term::conditional(marked.clone(), 1.into(), 0.into()),
            false => 0.into(),
        };
        let total = self.keep(
            Term::from(&self.letters[0]).equals(0).or(property.clone()),
            Fold::Sum,
            weight,
            closure,
            &[law, first],
        )?;
        let (is_counted, _) = self.subgoal(total.exact.equals(1))?;
        self.say(prose!["The last number is one of them, so"]);
        let line = self.conclude(property.substitute(&self.last.outward()), &[is_counted])?;
        self.known.working.push(line);
        Ok(())
    }

    fn pin_down(&mut self, value: &Term) -> Search<()> {
        let claim = self.last.term.equals(value);
        let lemma = super::deduce(self.prover, &Goal { claim, range: self.range.clone() }, self.known)?;
        self.known.lemmas.push(lemma);
        self.known.values.push((self.last.term.clone(), value.clone()));
        Ok(())
    }
}
