//! From a guess at the losing positions to a proved strategy.

use super::exceptions::Exceptions;
use super::measure::Descent;
use super::nim::{self, Nim};
use super::table::Table;
use super::{amounts, guess, witness};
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
    /// Where the game is Nim in disguise.
    pub nim: Option<Nim>,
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
        // The plain guesses say better that two heaps are equal, so they come first there.
        let heaps = unless_stuck(nim::guess(context, &table))?.flatten().filter(|heaps| is_last || heaps.len() > 2);
        if let Some(heaps) = heaps
            && let Some((strategy, verdict, nim)) = unless_stuck(nim::certify(prover, &table, &heaps))?
        {
            return Ok(Solved { strategy, verdict, table, nim: Some(nim) });
        }
        let guesses = guess::conditions(context, &table);
        for losing in guesses.iter().filter(|losing| !tried.contains(*losing)) {
            match certify(prover, &table, losing) {
                Ok((strategy, verdict)) => return Ok(Solved { strategy, verdict, table, nim: None }),
                Err(GaveUp::Budget) => {
                    let guess = guess::is_credible(context, &table, losing).then(|| losing.clone().into());
                    return Err(Unsolved { guess, reason: GaveUp::Budget });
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
    let guess = tried.into_iter().next().filter(|guess| guess::is_credible(context, &table, guess)).map(Box::new);
    let patternless =
        || GaveUp::Stuck(format!("no pattern was found in the outcomes of {} positions", table.rows.len()));
    Err(Unsolved { reason: reason.filter(|_| guess.is_some()).unwrap_or_else(patternless), guess })
}

/// Completes a losing condition to a strategy, and proves its obligations.
pub(super) fn certify(prover: &mut Prover, table: &Table, losing: &Formula) -> Search<(Strategy, Lemma)> {
    let stuck = |what: &str| GaveUp::Stuck(what.to_owned());
    let rules = prover.context.theory.rules(&table.game).ok_or_else(|| stuck("the game has an error"))?;
    let mut strategy = outline(rules, table, losing);
    let obligations =
        |strategy: &Strategy| rules.obligations(strategy).ok_or_else(|| stuck("the strategy is ill-formed"));
    let (mut exceptions, mut known) = (Exceptions::of(prover, rules, table, losing), Vec::new());
    for family in 0..rules.moves.len() {
        known.extend(amounts::restrictions(prover, rules, table, losing, family)?.into_iter().map(|x| x.lemma));
    }
    let safe = obligations(&strategy)?.safe;
    let mut lemmas = match &exceptions {
        Some(exceptions) => unless_stuck(exceptions.safe(prover, &strategy, &safe))?,
        None => prove_from(prover, &safe, &known)?,
    }
    .ok_or_else(|| stuck("it was not shown that no move joins two such positions"))?;

    lemmas.extend(ends(prover, rules, table, &mut strategy)?);

    for plan in witness::plans(prover, rules, table, losing)? {
        (strategy.moves, strategy.spare_moves) = (plan.moves, plan.spare_moves);
        let duties = obligations(&strategy)?;
        let reach = match &mut exceptions {
            Some(exceptions) => unless_stuck(exceptions.reach(prover, &strategy, &duties.reach))?,
            None => prove_all(prover, &duties.reach)?,
        };
        let Some(reach) = reach else { continue };
        let Some(spare) = prove_all(prover, duties.spare.as_slice())? else { continue };
        lemmas.extend(reach.into_iter().chain(spare));
        return Ok((strategy.clone(), verdict(prover, rules, strategy, &duties.formula(), &lemmas)?));
    }
    Err(stuck("it was not shown that a move reaches such a position from every other"))
}

/// A strategy that has yet to get its measure and its moves.
pub(super) fn outline(rules: &Rules, table: &Table, losing: &Formula) -> Strategy {
    let pins = rules.coordinates().into_iter().zip(&table.fixed).filter_map(|(name, &value)| Some(name.equals(value?)));
    Strategy {
        game: table.game.clone(),
        region: Formula::all(pins),
        losing: losing.clone(),
        measure: 0.into(),
        ties: Vec::new(),
        moves: Vec::new(),
        spare_moves: Vec::new(),
    }
}

/// Gives the strategy its measure, and proves that every move lowers it.
pub(super) fn ends(prover: &mut Prover, rules: &Rules, table: &Table, strategy: &mut Strategy) -> Search<Vec<Lemma>> {
    let stuck = GaveUp::stuck;
    let obligations =
        |strategy: &Strategy| rules.obligations(strategy).ok_or_else(|| stuck("the strategy is ill-formed"));
    let mut ends = Vec::new();
    let measure = Descent::of(prover.context, rules, table).tuple(|tuple| {
        (strategy.measure, strategy.ties) = (tuple[0].clone(), tuple[1..].to_vec());
        Ok(prove_all(prover, &obligations(strategy)?.measure)?.map(|proved| ends = proved).is_some())
    })?;
    let mut tuple = measure.ok_or_else(|| stuck("no measure was found that every move lowers"))?;
    (strategy.measure, strategy.ties) = (tuple.remove(0), tuple);
    Ok(ends)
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
    prove_from(prover, formulas, &[])
}

fn prove_from(prover: &mut Prover, formulas: &[Formula], known: &[Lemma]) -> Search<Option<Vec<Lemma>>> {
    let is_arithmetic =
        |atom: &Term| matches!(atom, Term::Call(Builtin::Mod | Builtin::Floor | Builtin::Sqrt | Builtin::Phi, _));
    let prove = |formula: &Formula| match prover
        .with(Effort::cases(CASES), |prover| prover.prove_with_powers(formula, known))
    {
        // A move by a power or a prime needs what the other rules and the earlier statements know of those.
        Err(GaveUp::Stuck(reason)) if !known.is_empty() || !atoms(formula).iter().all(is_arithmetic) => {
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
