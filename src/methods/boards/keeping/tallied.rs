//! From a sum or product that every merge keeps, or moves one way, to the last number.

use itertools::Itertools;

use super::super::ideas::{Idea, Outcome};
use super::super::tallies::{Change, Power, Tally};
use super::super::{neatly, settle};
use super::{Keeper, Total, bound_in};
use crate::algebra::Factor;
use crate::kernel::Axiom;
use crate::logic::{Board, Builtin, Fold, Formula, Relation, Term};
use crate::solver::tidy::plain;
use crate::solver::working::{Block, prose};
use crate::solver::{Lemma, Prover, Search};

impl Keeper<'_, '_> {
    pub(super) fn tallied(&mut self, tally: &Tally, claim: Option<&Formula>, closure: &[Lemma]) -> Search<()> {
        let (Board { starts, pair: [x, y], .. }, Tally { fold, measure, change, .. }) = (self.last.board, tally);
        let [u, v] = self.letters.each_ref().map(Term::from);
        let noun = if *fold == Fold::Sum { "sum" } else { "product" };
        let of = if *measure == self.last.x() {
            prose!["the numbers"]
        } else {
            prose![measure, " over all the numbers ", self.last.x()]
        };
        let does = match change {
            Change::Compared(Relation::Ge) => prose![" can only grow"],
            Change::Compared(Relation::Le) => prose![" can only fall"],
            Change::Compared(_) => prose![" never changes"],
            Change::Modulo(modulus) => prose![" never changes modulo ", modulus],
        };
        self.say(prose!["The idea is that the ", noun, " of ", of, " on the board", does, ", because"]);
        let mut laws = vec![self.law(Formula::Truth(true), &tally.law(self.last.board))?];
        let (mut link, other) = (change.between(measure.clone(), u.clone()), measure.replace(x, y));
        match (change, fold) {
            (Change::Modulo(modulus), _) => {
                link = u.integer().and(link);
                let (merged, fold) = (measure.replace(x, &self.last.board.merge), *fold);
                laws.push(self.joined([measure, &other, &u, &v, &merged, modulus], |[a, b, u, v, c, m]| {
                    let whole = Formula::all([&a, &b, &u, &v, &c, &m].map(Term::integer));
                    let like = |left: &Term, right: Term| Change::Modulo(m.clone()).between(left.clone(), right);
                    let given = Formula::all([
                        whole,
                        like(&a, u.clone()),
                        like(&b, v.clone()),
                        like(&c, fold.join(a.clone(), b.clone())),
                    ]);
                    let total = fold.join(u, v);
                    (given, total.integer().and(like(&c, total)))
                })?);
            }
            (&Change::Compared(relation @ (Relation::Ge | Relation::Le)), Fold::Product) => {
                link = u.at_least(0).and(link);
                laws.push(self.joined([measure, &other, &u, &v], |[a, b, u, v]| {
                    let signs = Formula::all([&a, &b, &u, &v].map(|factor| factor.at_least(0)));
                    let given = Formula::all([signs, a.compare(relation, &u), b.compare(relation, &v)]);
                    (given, (&u * &v).at_least(0).and((a * b).compare(relation, u * v)))
                })?);
            }
            (_, Fold::Product) => laws.push(self.joined([measure, &other, &u, &v], |[a, b, u, v]| {
                (a.equals(&u).and(b.equals(&v)), (a * b).equals(u * v))
            })?),
            (_, Fold::Sum) => {}
        }
        let weights = starts.iter().map(|start| neatly(self.prover, &measure.replace(x, &start.value))).collect_vec();
        let total = self.keep(link.clone(), *fold, |place| weights[place].clone(), closure, &laws)?;
        let (value, equal) = self.sum_up(&total)?;
        let about = |formula: &Formula, weight: &Term| {
            let mut at = self.last.outward();
            at.insert(self.letters[0].clone(), weight.clone());
            formula.substitute(&at)
        };
        let (formula, fact) = (about(&link, &u), about(&change.between(measure.clone(), u.clone()), &value));
        let same =
            Axiom::Congruence { formula, variable: self.letters[0].clone(), left: total.exact, right: value.clone() };
        let same = self.prover.axiom(same)?;
        self.known.lemmas.extend(equal.into_iter().chain([same]));
        self.say(prose!["At the end only ", &self.last.term, " is left, so"]);
        let line = self.conclude(fact, &[])?;
        self.known.working.push(line);
        match (&self.plan.outcome, change) {
            (&Outcome::Remainder(low), Change::Modulo(modulus)) => {
                let inverse = tally.inverse(self.prover, x, &self.letters[0])?;
                let least = plain(&(Term::call(Builtin::Mod, [plain(&(inverse - low)), modulus.clone()]) + low));
                let merged = self
                    .plan
                    .ideas
                    .iter()
                    .filter_map(|idea| if let Idea::Merged(x) = idea { Some(x.clone()) } else { None });
                self.solve(Formula::all(merged).and(link), Relation::Eq, &least, &value, &[])
            }
            (Outcome::Inverse, &Change::Compared(relation)) => self.invert(tally, relation, link, value, claim),
            _ => Ok(()),
        }
    }

    /// A law of arithmetic, proved for letters so that the search does not look into the merge.
    fn joined<const N: usize>(
        &mut self,
        values: [&Term; N],
        law: impl FnOnce([Term; N]) -> (Formula, Formula),
    ) -> Search<Lemma> {
        let (given, claim) = law(std::array::from_fn(|place| (&crate::solver::letter(place)).into()));
        self.prover.law_from(&given.implies(claim.clone()), &values, |prover| settle(prover, &given, &claim, &[]))
    }

    /// The total in closed form if it has one, with the proof.
    fn sum_up(&mut self, Total { exact, shown }: &Total) -> Search<(Term, Vec<Lemma>)> {
        let closed =
            self.prover.value(shown).or_else(|| match shown.contains(|part| matches!(part, Term::Series(_))) {
                true => self.prover.context.simplify(shown, self.range).ok(),
                false => Some(shown.clone()),
            });
        let value = closed.map_or_else(|| shown.clone(), |closed| neatly(self.prover, &closed));
        let (lemma, working) = self.subgoal(shown.equals(&value))?;
        let mut lemmas = vec![lemma];
        if exact != shown {
            lemmas.push(self.subgoal(exact.equals(shown))?.0);
        }
        if value == *shown {
            self.say(prose!["At the start it is ", shown, "."]);
        } else {
            self.say(prose!["At the start it is"]);
            let line = self.prover.display(&self.given, &shown.equals(&value), &lemmas);
            self.known.working.extend([line, Block::Routine(working)]);
        }
        Ok((value, lemmas))
    }

    /// From f of the last number to the number itself.
    fn invert(
        &mut self,
        tally: &Tally,
        relation: Relation,
        link: Formula,
        mut value: Term,
        claim: Option<&Formula>,
    ) -> Search<()> {
        let (x, u) = (self.last.x(), Term::from(&self.letters[0]));
        let inverse = tally.inverse(self.prover, &self.last.board.pair[0], &self.letters[0])?;
        if relation == Relation::Eq {
            return self.solve(link, relation, &inverse, &value, &[]);
        }
        if tally.measure == x {
            return Ok(());
        }
        let (mut relation, mut lemmas) = (relation, Vec::new());
        // A sum with no closed form is compared with what the claim needs of it.
        if tally.measure == Power::SquareRoot.of(&x)
            && value.contains(|part| matches!(part, Term::Series(_)))
            && let Some((wanted, bound)) = claim.and_then(|claim| bound_in(claim, &self.last.term))
        {
            let needed = square_root(self.prover, &bound)?;
            let (lemma, working) = self.subgoal(value.compare(wanted, &needed))?;
            self.known.working.push(Block::section(prose!["Next, ", value.compare(wanted, &needed), "."], working));
            self.known.lemmas.push(lemma);
            (relation, value) = (wanted, needed);
        }
        if tally.power == Power::SquareRoot {
            lemmas.push(self.joined([&tally.power.of(&x), &u], |[r, u]| {
                (
                    Formula::all([r.at_least(0), u.above(0), r.compare(relation, &u)]),
                    r.pow(2).compare(relation, u.pow(2)),
                )
            })?);
        }
        let (is_positive, _) = self.subgoal(value.above(0))?;
        self.known.lemmas.push(is_positive);
        let turned = if matches!(tally.measure, Term::Div(..)) { relation.reversed() } else { relation };
        self.solve(tally.measure.compare(relation, &u).and(u.above(0)), turned, &inverse, &value, &lemmas)
    }

    /// Concludes how the last number compares with `inverse`, a term in the weight, where that is `value`.
    fn solve(
        &mut self,
        premise: Formula,
        relation: Relation,
        inverse: &Term,
        value: &Term,
        lemmas: &[Lemma],
    ) -> Search<()> {
        let (claim, last) = (self.last.x().compare(relation, inverse), &self.last.term);
        let mut at = self.last.outward();
        at.insert(self.letters[0].clone(), value.clone());
        let raw = inverse.substitute(&at);
        let form = neatly(self.prover, &raw);
        if form != *value
            || *inverse != Term::from(&self.letters[0])
            || !self.known.facts.contains(&last.compare(relation, &form))
        {
            let given = self.in_region(self.plan.set.and(premise), &claim);
            let law = settle(self.prover, &given, &claim, lemmas)?;
            let mut more = vec![self.prover.instance(&law, &at)?, self.subgoal(raw.equals(&form))?.0];
            more.extend(self.entry.iter().cloned());
            self.say(prose!["Hence"]);
            let line = self.conclude(last.compare(relation, &form), &more)?;
            self.known.working.push(line);
            self.known.facts.retain(|fact| {
                *fact == last.compare(relation, &form) || !fact.contains(|part| matches!(part, Term::Series(_)))
            });
        }
        if relation == Relation::Eq {
            self.known.values.push((last.clone(), form));
        }
        Ok(())
    }
}

/// The square root of a term, with its square factors taken out as if they were positive.
fn square_root(prover: &mut Prover, term: &Term) -> Search<Term> {
    let poly = prover.poly(term)?;
    let factored = poly.factor();
    let constant = Power::SquareRoot.of(&(&factored.constant).into());
    let mut parts = vec![prover.value(&constant).unwrap_or(constant)];
    for Factor { base, exponent } in &factored.factors {
        let base = prover.term(base);
        parts.extend((*exponent > 1).then(|| base.pow(i64::from(exponent / 2))));
        parts.extend((exponent % 2 == 1).then(|| Power::SquareRoot.of(&base)));
    }
    Ok(neatly(prover, &Term::mul_all(parts)))
}
