//! Algebraic inequalities in several real variables.
//!
//! The arguments are AM-GM with weights, Cauchy–Schwarz or Hölder, clearing denominators and roots, using an equation
//! to substitute or to make the claim homogeneous, a letter for each linear condition, the differences of the ordered
//! variables, and a sum of squares. Squares from a semidefinite program are rounded to fractions, and the kernel checks
//! the exact identity.

mod cauchy;
mod differences;
mod equality;
mod facts;
mod letters;
mod means;
mod reduce;
mod search;
mod setting;
mod squares;
mod writing;

use itertools::Itertools;

use super::{Inequality, stuck};
use crate::algebra::Poly;
use crate::kernel::{Answer, Goal, Sign};
use crate::logic::{Builtin, Domain, Formula, Relation, Term};
use crate::solver::working::{Block, Derivation, prose};
use crate::solver::{Context, Effort, Lemma, Prover, Search, Solution};
pub(crate) use equality::by_strictness;
use facts::Fact;
use setting::Setting;

/// Which methods a search may use, and what it may spend.
#[derive(Clone, Copy)]
struct Tools {
    /// AM-GM and Cauchy–Schwarz.
    means: bool,
    /// How many times over differences may be substituted.
    levels: u32,
    /// The greatest degree of a sum of squares from a semidefinite program.
    gram: u32,
    steps: u64,
}

const QUICK: Tools = Tools { means: true, levels: 1, gram: 2, steps: 6_000_000 };
const THOROUGH: [Tools; 2] =
    [Tools { gram: 10, steps: 15_000_000, ..QUICK }, Tools { levels: 4, steps: 10_000_000, ..QUICK }];
/// What the remark on the case of equality may spend.
const REMARK: Effort = Effort::TRANSPARENT.within(100, 1_500_000);

struct Work<'a, 't> {
    prover: &'a mut Prover<'t>,
    setting: Setting,
    tools: Tools,
}

struct Argued {
    fact: Fact,
    working: Derivation,
}

/// Whether the formula is algebraic, and the goal has so many real variables.
fn is_in_class(goal: &Goal, formula: &Formula, count: usize) -> bool {
    let is_other = |term: &Term| match term {
        Term::Pow(_, exponent) => exponent.as_rational().is_none(),
        Term::Call(function, _) => !matches!(function, Builtin::Sqrt | Builtin::Root | Builtin::Bounded),
        Term::Series(_) | Term::If(_) | Term::Apply(_) => true,
        _ => false,
    };
    !formula.contains(is_other) && goal.range.variables.iter().filter(|x| x.domain == Domain::Real).count() >= count
}

/// The short arguments. Two variables with no equation between them are left to factoring first, and unknowns that
/// the equations determine to solving.
pub(crate) fn briefly(context: Context, goal: &Goal) -> Search<Solution> {
    let is_equation = |part: &Formula| matches!(part, Formula::Compare(_, Relation::Eq, _));
    let equations = goal.range.formula().conjuncts().into_iter().filter(is_equation).count();
    match is_in_class(goal, &goal.claim, if equations == 0 { 3 } else { equations + 1 }) {
        true => settle(context, goal, QUICK),
        false => Err(stuck()),
    }
}

pub(crate) fn thoroughly(context: Context, goal: &Goal) -> Search<Solution> {
    let count = goal.range.variables.len();
    if count < 2 || !is_in_class(goal, &goal.claim, if count > 2 { 0 } else { 2 }) {
        return Err(stuck());
    }
    THOROUGH.into_iter().find_map(|tools| settle(context, goal, tools).ok()).ok_or_else(stuck)
}

fn settle(context: Context, goal: &Goal, tools: Tools) -> Search<Solution> {
    let parts = Inequality::all_in(&goal.claim).ok_or_else(stuck)?;
    let (mut prover, given) = (Prover::new(context), context.theory.duties(goal)?.hypothesis);
    goal.range.variables.iter().for_each(|variable| prover.reserve(&(&variable.name).into()));
    let mut work = Work { prover: &mut prover, setting: Setting::new(given), tools };
    let (mut lemmas, mut derivation) = (Vec::new(), Vec::new());
    context.lend(tools.steps, |_| {
        let gaps: Vec<Poly> = parts.iter().map(|part| work.prover.poly(&part.gap())).try_collect()?;
        work.read_conditions()?;
        let conditions = work.setting.facts.iter().chain(work.setting.equations.iter().map(|x| &x.fact));
        if conditions.map(|fact| &fact.poly).chain(&gaps).all(|poly| poly.degree() <= 1 && work.is_polynomial(poly)) {
            return Err(stuck());
        }
        for (part, gap) in parts.iter().zip(&gaps) {
            let (lemma, working) = work.compare(part, gap)?;
            lemmas.push(lemma);
            match parts.len() {
                1 => derivation = working,
                _ => derivation.push(Block::section(prose!["To show that ", part.formula(), ":"], working)),
            }
        }
        Ok(())
    })?;
    if let [only] = &parts[..]
        && !only.is_strict()
        && context.wants_working()
        && only.gap().free_variables().len() > 1
    {
        let Inequality { left, right, .. } = if only.left_is_greater() { only.clone() } else { only.reversed() };
        let setting = work.setting.clone();
        derivation.extend(work.prover.aside(|prover| {
            prover.with(REMARK, |prover| Work { prover, setting, tools }.case_of_equality(&left, &right))
        }));
    }
    lemmas.extend(work.setting.defined);
    Ok(Solution { answer: Answer::Holds, proof: prover.finish(goal, &lemmas)?, derivation })
}

impl Work<'_, '_> {
    fn compare(&mut self, inequality: &Inequality, gap: &Poly) -> Search<(Lemma, Derivation)> {
        let sign = if inequality.is_strict() { Sign::Positive } else { Sign::NonNegative };
        let variables = inequality.gap().free_variables().iter().map(|name| self.prover.variable(name)).collect_vec();
        self.find_signs(&variables);
        self.study(gap)?;
        // AM-GM itself is not proved by citing it.
        let (plus, minus) = self.sides(gap);
        let is_root = |poly: &Poly| matches!(poly.variables()[..], [var] if self.as_root(var).is_some());
        self.tools.means &= !(plus.degree() == 1 && self.is_polynomial(&plus) && is_root(&minus));
        let is_term = |term: &Term| !term.contains(|x| matches!(x, Term::Add(_)));
        let is_expanded = |side: &Term| match side {
            Term::Add(terms) => terms.iter().all(is_term),
            _ => is_term(side),
        };
        let is_as_set = !self.is_polynomial(gap) || (is_expanded(&inequality.left) && is_expanded(&inequality.right));
        let Argued { fact, mut working } = self.show(gap, sign)?;
        if !is_as_set {
            let aim = Block::Aim(self.comparison(gap, sign));
            working.splice(..0, [Block::Paragraph(prose!["Multiplied out, the claim is"]), aim]);
        }
        Ok((self.follows(inequality.formula(), &fact.lemmas)?, working))
    }
}
