//! The case of equality: everywhere else, the inequality is strict.

use itertools::Itertools;

use super::setting::Setting;
use super::{Argued, QUICK, Tools, Work, is_in_class, stuck};
use crate::algebra::{Number, Poly};
use crate::kernel::{Answer, Goal, Sign};
use crate::logic::{Formula, Relation, Term};
use crate::solver::working::{Block, Derivation, prose};
use crate::solver::{Context, Lemma, Phase, Prover, Search, Solution};

/// What the search for a strict inequality may spend.
const STEPS: u64 = 3_000_000;

fn sides(formula: &Formula) -> Option<(&Term, &Term)> {
    if let Formula::Compare(left, Relation::Eq, right) = formula { Some((left, right)) } else { None }
}

impl Work<'_, '_> {
    /// That `greater` can equal `smaller` only in the case, which is made of equations.
    fn only_if(&mut self, greater: &Term, smaller: &Term, case: &Formula) -> Search<(Lemma, Derivation)> {
        let mut setting = self.setting.clone();
        for part in case.conjuncts() {
            let (left, right) = sides(&part).ok_or_else(stuck)?;
            setting.differences.push(self.prover.poly(&(left - right))?);
        }
        let otherwise = self.not_all_equal(&setting.differences);
        setting.given = setting.given.and(otherwise.clone());
        let gap = self.prover.poly(&(greater - smaller))?;
        self.study(&gap)?;
        (setting.inverses, setting.defined) = (self.setting.inverses.clone(), self.setting.defined.clone());
        (setting.facts, setting.equations) = (self.setting.facts.clone(), self.setting.equations.clone());
        let Argued { fact, working } = self.within(setting, |work| work.show(&gap, Sign::Positive))?;
        let law = self.prover.law([greater, smaller], |[p, q]| p.above(&q).implies(p.differs_from(q)))?;
        let lemmas = [&fact.lemmas[..], &[law]].concat();
        let strict = self.follows(otherwise.implies(greater.differs_from(smaller)), &lemmas)?;
        Ok((self.follows(greater.equals(smaller).implies(case.clone()), &[strict])?, working))
    }

    /// A remark on an inequality that is proved, if it is exact just where all its variables are equal.
    pub fn case_of_equality(&mut self, greater: &Term, smaller: &Term) -> Search<Block> {
        let names = (greater - smaller).free_variables().into_iter().collect_vec();
        let case = Formula::all(names.iter().tuple_windows().map(|(a, b)| Term::from(a).equals(b)));
        let equation = greater.equals(smaller);
        let (mut diagonal, mut lemmas) = (equation.clone(), self.setting.defined.clone());
        for (name, next) in names.iter().tuple_windows() {
            lemmas.push(self.prover.congruence(&diagonal, name, &next.into())?);
            diagonal = diagonal.replace(name, next);
        }
        let (left, right) = sides(&diagonal).ok_or_else(stuck)?;
        let gap: Poly = self.prover.poly(&(left - right))?;
        let exact = self.within(self.setting.clone(), |work| {
            work.study(&gap)?;
            work.routinely(&gap, Sign::Zero)
        });
        let if_so = match exact {
            Ok(fact) => self.follows(case.implies(equation.clone()), &[lemmas, fact.lemmas].concat())?,
            Err(_) if self.setting.equations.is_empty() || gap.as_constant().is_some_and(|c| c != Number::zero()) => {
                return Err(stuck());
            }
            Err(_) => self.searched(case.implies(equation.clone()), &lemmas)?,
        };
        // The remark would mislead where the conditions keep the variables apart.
        let (mut evaluator, given) = (self.prover.context.evaluator(STEPS), self.setting.given.clone());
        let mut all_at = |x: Number| {
            evaluator.holds(&given, &names.iter().map(|name| (name.clone(), x.clone())).collect()) == Ok(true)
        };
        let can_meet = all_at(Number::one()) || all_at(Number::from(names.len() as i64).inverse());
        if !can_meet && self.searched(!case.clone(), &[]).is_ok() {
            return Err(stuck());
        }
        self.tools = Tools { means: false, ..QUICK };
        let only = self.only_if(greater, smaller, &case)?.0;
        let both = [self.follows(equation.implies(case.clone()), &[only])?, if_so];
        let both = self
            .follows(equation.iff(case.clone()), &both)
            .or_else(|_| self.searched(equation.iff(case.clone()), &both))?;
        self.prover.line(
            &self.setting.given,
            &equation.iff(case.clone()),
            &[&[both], &self.setting.defined[..]].concat(),
        )?;
        Ok(Block::Paragraph(prose!["Equality holds exactly when ", case, "."]))
    }
}

/// An equation that holds only where some others do, as `a^3 + b^3 + c^3 = 3abc` does for positive numbers.
pub(crate) fn by_strictness(context: Context, goal: &Goal) -> Search<Solution> {
    let mut given = context.theory.duties(goal)?.hypothesis.conjuncts();
    let (equation, case) = match &goal.claim {
        Formula::Iff(equation, case) | Formula::Implies(equation, case) => ((**equation).clone(), (**case).clone()),
        case => (given.remove(given.iter().rposition(|x| sides(x).is_some()).ok_or_else(stuck)?), case.clone()),
    };
    let (left, right) =
        sides(&equation).filter(|_| case.conjuncts().iter().all(|x| sides(x).is_some())).ok_or_else(stuck)?;
    if !is_in_class(goal, &equation, 2) {
        return Err(stuck());
    }
    let (mut prover, given) = (Prover::new(context), Formula::all(given));
    let mut work =
        Work { prover: &mut prover, setting: Setting::new(given.clone()), tools: Tools { means: false, ..QUICK } };
    let (only, mut derivation) = context.lend(STEPS, |_| {
        work.read_conditions()?;
        let mut found = [(left, right), (right, left)].into_iter().filter_map(|(greater, smaller)| {
            let (lemma, mut working) = work.only_if(greater, smaller, &case).ok()?;
            let lead = prose!["Suppose that ", &case, " is false. We show that then ", greater.above(smaller), "."];
            working.insert(0, Block::Paragraph(lead));
            Some((lemma, working))
        });
        found.next().ok_or_else(stuck)
    })?;
    let mut lemmas = [work.setting.defined, vec![only]].concat();
    if matches!(goal.claim, Formula::Iff(..)) {
        let (lemma, working) = prover.solve(&given.and(case), &equation, Phase::Routine)?;
        lemmas.push(lemma);
        let ways = [("From left to right.", derivation), ("From right to left.", working)];
        derivation = ways.map(|(title, working)| Block::section(prose![title], working)).into();
    }
    Ok(Solution { answer: Answer::Holds, proof: prover.finish(goal, &lemmas)?, derivation })
}
