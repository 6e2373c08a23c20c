//! From a guess at the losing positions to a proved strategy.

use itertools::Itertools;

use super::table::Table;
use super::{guess, measure, witness};
use crate::kernel::{Budget, Move, Point, Rules, Step, Strategy};
use crate::logic::{Builtin, Formula, Name, Term};
use crate::solver::matching::atoms;
use crate::solver::{Context, Effort, GaveUp, Lemma, Phase, Prover, Search, unless_stuck};

/// How many cases the proof of one obligation may look at.
const CASES: u32 = 4000;
/// What the solver's other rules may spend on one.
const RULE_STEPS: u64 = 10_000_000;

pub(crate) struct Solved {
    pub strategy: Strategy,
    /// Within the region, a position is losing exactly if it meets the condition, and otherwise winning.
    pub verdict: Lemma,
    pub table: Table,
}

pub(crate) struct Unsolved {
    /// A condition that fits every position tried.
    pub guess: Option<Box<Formula>>,
    pub reason: GaveUp,
}

impl From<GaveUp> for Unsolved {
    fn from(reason: GaveUp) -> Self {
        Self { guess: None, reason }
    }
}

/// Solves a game, with the parameters in `fixed` pinned.
pub(crate) fn solve(prover: &mut Prover, game: &Name, fixed: &[Option<i64>]) -> Result<Solved, Unsolved> {
    let context = prover.context;
    let mut table = Table::new(context, game, fixed)?;
    let (mut tried, mut reason) = (Vec::new(), None);
    for is_last in [false, true] {
        let guesses = guess::conditions(context, &table);
        for losing in guesses.iter().filter(|losing| !tried.contains(*losing)) {
            match certify(prover, &table, losing) {
                Ok((strategy, verdict)) => return Ok(Solved { strategy, verdict, table }),
                Err(GaveUp::Budget) => {
                    return Err(Unsolved { guess: Some(losing.clone().into()), reason: GaveUp::Budget });
                }
                Err(gave_up) => reason = reason.or(Some(gave_up)),
            }
        }
        tried = guesses;
        match (!is_last).then(|| table.enlarged(context)) {
            Some(Ok(larger)) => table = larger,
            _ => break,
        }
    }
    let guess = tried.into_iter().next().map(Box::new);
    let patternless =
        || GaveUp::Stuck(format!("no pattern was found in the outcomes of {} positions", table.rows.len()));
    Err(Unsolved { reason: reason.filter(|_| guess.is_some()).unwrap_or_else(patternless), guess })
}

/// Completes a losing condition to a strategy, and proves its obligations.
pub(super) fn certify(prover: &mut Prover, table: &Table, losing: &Formula) -> Search<(Strategy, Lemma)> {
    let stuck = |what: &str| GaveUp::Stuck(what.to_owned());
    let rules = prover.context.theory.rules(&table.game).ok_or_else(|| stuck("the game has an error"))?;
    let pins = rules.coordinates().into_iter().zip(&table.fixed).filter_map(|(name, &value)| Some(name.equals(value?)));
    let mut strategy = Strategy {
        game: table.game.clone(),
        region: Formula::all(pins),
        losing: losing.clone(),
        measure: 0.into(),
        ties: Vec::new(),
        moves: Vec::new(),
        spare_moves: Vec::new(),
    };
    let obligations =
        |strategy: &Strategy| rules.obligations(strategy).ok_or_else(|| stuck("the strategy is ill-formed"));
    let mut lemmas = prove_all(prover, &obligations(&strategy)?.safe)?
        .ok_or_else(|| stuck("it was not shown that no move joins two such positions"))?;

    let mut ends = Vec::new();
    let measure = measure::find(rules, table, |measure| {
        let duties = obligations(&Strategy { measure: measure.clone(), ..strategy.clone() })?;
        Ok(prove_all(prover, &duties.measure)?.map(|proved| ends = proved).is_some())
    })?;
    strategy.measure = measure.ok_or_else(|| stuck("no measure was found that every move lowers"))?;
    lemmas.extend(ends);

    for plan in witness::plans(prover, rules, table, losing)? {
        (strategy.moves, strategy.spare_moves) = (plan.moves, plan.spare_moves);
        let duties = obligations(&strategy)?;
        let Some(reach) = prove_all(prover, &duties.reach.iter().chain(&duties.spare).cloned().collect_vec())? else {
            continue;
        };
        lemmas.extend(reach);
        return Ok((strategy.clone(), verdict(prover, rules, strategy, &duties.formula(), &lemmas)?));
    }
    Err(stuck("it was not shown that a move reaches such a position from every other"))
}

/// Who wins in the strategy's region, from lemmas that prove its `duties`.
pub(crate) fn verdict(
    prover: &mut Prover,
    rules: &Rules,
    strategy: Strategy,
    duties: &Formula,
    lemmas: &[Lemma],
) -> Search<Lemma> {
    let premise = prover.conjoin(duties, lemmas)?;
    let outcomes = Rules::verdict(&strategy.game, &rules.coordinates(), strategy.losing.clone());
    let conclusion = rules.position.and(strategy.region.clone()).implies(outcomes);
    prover.step(conclusion, &premise, move |from| Step::Strategy { strategy: strategy.clone(), from })
}

/// `None` if one of them stays open.
pub(super) fn prove_all(prover: &mut Prover, formulas: &[Formula]) -> Search<Option<Vec<Lemma>>> {
    let is_arithmetic =
        |atom: &Term| matches!(atom, Term::Call(Builtin::Mod | Builtin::Floor | Builtin::Sqrt | Builtin::Phi, _));
    let prove =
        |formula: &Formula| match prover.with(Effort::cases(CASES), |prover| prover.prove_with_powers(formula, &[])) {
            // A move by a power or a prime needs what the other rules and the earlier statements know of those.
            Err(GaveUp::Stuck(reason)) if !atoms(formula).iter().all(is_arithmetic) => {
                let found =
                    prover.context.lend(RULE_STEPS, |_| prover.solve(&Formula::Truth(true), formula, Phase::Induct));
                found.map(|(lemma, _)| lemma).map_err(|_| GaveUp::Stuck(reason))
            }
            outcome => outcome,
        };
    unless_stuck(formulas.iter().map(prove).collect())
}

impl Solved {
    /// The strategy's move from a position with no variable, its choices as numerals.
    pub fn winning_move(&self, context: Context, position: &[Term]) -> Option<Move> {
        let rules = context.theory.rules(&self.strategy.game)?;
        let mut evaluator = context.evaluator(Budget::KERNEL);
        let (here, nowhere) = (rules.at(position), Point::new());
        self.strategy.moves.iter().find_map(|Move { family, choices }| {
            let choices = choices
                .iter()
                .map(|choice| Some(Term::from(&evaluator.value(&choice.substitute(&here), &nowhere).ok()?)));
            let chosen = Move { family: *family, choices: choices.collect::<Option<_>>()? };
            let step = rules.play(position, &chosen)?;
            let wins = step.legal.and(self.strategy.losing.substitute(&rules.at(&step.target)));
            evaluator.holds(&wins, &nowhere).ok()?.then_some(chosen)
        })
    }
}
