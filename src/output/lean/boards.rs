//! Boards: their definitions, the rule `invariant`, and particular plays.

use itertools::Itertools;

use super::axioms::joined;
use super::glossary::Word;
use super::print::{Level, Printer};
use super::quantifiers::{guard, guard_term};
use super::script::{Expr, Local, apply};
use super::shape::{all, any, implies};
use super::steps::{Line, Replay};
use super::table::number;
use super::tidy::Tidier;
use super::{Exported, Obstacle};
use crate::kernel::{Invariant, Limit, Play, Point, Theory};
use crate::logic::{self, Application, Fold, Formula, Name, Series, Start, Term};

/// A board as Lean has it, which says for itself where its terms are defined.
#[derive(Clone)]
pub(super) struct Board {
    pub name: String,
    /// The argument of a theorem that gives a play for all values of the parameters.
    pub play: String,
    pub parameters: Vec<Name>,
    starts: Vec<Listing>,
    pair: [Name; 2],
    merge: Term,
    merges: Formula,
}

#[derive(Clone)]
struct Listing {
    start: Start,
    bounded: Formula,
    defined: Formula,
}

fn definedness(theory: &Theory, formula: &Formula) -> Result<Formula, Limit> {
    let mut parts = theory.exactly(formula)?.conjuncts();
    parts.truncate(parts.len() - formula.conjuncts().len());
    Tidier::new(theory).tidy(&guard(theory, &Formula::all(parts))?)
}

impl Board {
    pub fn new(theory: &Theory, board: &logic::Board, name: String, play: String) -> Result<Self, Limit> {
        let listing = |Start { value, index, low, high, condition }: &Start| {
            let bounded = definedness(theory, &low.equals(high))?;
            let defined = definedness(theory, &condition.implies(value.integer()))?;
            let (value, low, high) = (guard_term(theory, value)?, guard_term(theory, low)?, guard_term(theory, high)?);
            let start = Start { value, index: index.clone(), low, high, condition: guard(theory, condition)? };
            Ok(Listing { start, bounded, defined })
        };
        let starts = board.starts.iter().map(listing).collect::<Result<_, Limit>>()?;
        let (merge, merges) = (guard_term(theory, &board.merge)?, definedness(theory, &board.merge.integer())?);
        Ok(Self { name, play, parameters: board.parameters.clone(), starts, pair: board.pair.clone(), merge, merges })
    }

    /// Whether a call with this many arguments is the last number. With one more it is the flag that there is one.
    pub fn is_number(&self, arity: usize) -> bool {
        arity <= self.parameters.len()
    }
}

impl Printer<'_> {
    pub fn board(&mut self, name: &Name) -> String {
        self.uses("Board");
        let Board { name, parameters, starts, pair, merge, merges, .. } = &self.glossary.boards[name];
        let mut start =
            |Listing { start: Start { value, index, low, high, condition }, bounded, defined }: &Listing| {
                let each = format!("fun {} => ", self.variables([index], ""));
                let [low, high, value] = [low, high, value].map(|term| self.term(term, Level::Loose));
                let mut fields = format!("low := {low}, high := {high}, value := {each}{value}");
                for (field, head, formula) in
                    [("condition", &*each, condition), ("bounded", "", bounded), ("defined", &each, defined)]
                {
                    if *formula != Formula::Truth(true) {
                        fields += &format!(", {field} := {head}{}", self.formula(formula, Level::Loose));
                    }
                }
                format!("{{ {fields} }}")
            };
        let (starts, pair) = (starts.iter().map(&mut start).join(",\n    "), self.variables(pair, " "));
        let binder =
            if parameters.is_empty() { String::new() } else { format!(" ({} : ℝ)", self.variables(parameters, " ")) };
        let mut text = format!("def {name}{binder} : Board where\n  starts := [{starts}]\n");
        text += &format!("  merge {pair} := {}\n", self.term(merge, Level::Loose));
        if *merges != Formula::Truth(true) {
            text += &format!("  merges {pair} := {}\n", self.formula(merges, Level::Loose));
        }
        text + "\n"
    }

    /// The plays of a board as an argument, after a space.
    pub fn play_binder(&self, name: &Name) -> String {
        let Board { name, play, parameters, .. } = &self.glossary.boards[name];
        match self.variables(parameters, " ") {
            bound if bound.is_empty() => format!(" ({play} : Play {name})"),
            bound => format!(" ({play} : ∀ {bound} : ℝ, Play ({name} {bound}))"),
        }
    }

    /// A value for that argument: the plays that a line of a replay makes, or else any.
    pub fn plays(&self, name: &Name, line: Option<&str>) -> String {
        let parameters = &self.glossary.boards[name].parameters;
        let head =
            if parameters.is_empty() { String::new() } else { format!("fun {} => ", self.variables(parameters, " ")) };
        match line {
            Some(line) => format!("({head}by_kernel {line} [{}])", self.variables(parameters, ", ")),
            None => format!("({head}Play.any _)"),
        }
    }
}

impl Replay<'_> {
    pub fn invariant(&mut self, invariant: &Invariant, kept: &Line) -> Exported<Line> {
        let Invariant { board: name, letters: [u, v], fold, weights, members, .. } = invariant;
        let glossary = self.glossary();
        let board =
            glossary.boards.get(name).filter(|_| self.givens.plays.contains_key(name)).ok_or(Obstacle::Unmatched)?;
        let (region, relation) = (guard(self.theory, &invariant.region)?, guard(self.theory, &invariant.relation)?);
        let [x, y] = &board.pair;
        let related =
            |number: Term, weight: Term| relation.substitute(&[(x.clone(), number), (u.clone(), weight)].into());
        let within = |formula: Formula| implies(region.clone(), formula);

        let pair = vec![Local::Real, Local::Weight];
        let point = apply!("assign", Local::Point, self.reflector.table.variables([x, u]), pair);
        let predicate = Local::Real.to(Local::Weight.to(self.reflector.holds(&relation)?.applied_to([point])));
        let weighing = apply!(if *fold == Fold::Sum { "weighSums" } else { "weighProducts" }, predicate);
        let frame = [weighing, self.holds_here(&region)?];

        let (mut weighted, mut listed, mut totals) = (Vec::new(), Vec::new(), Vec::new());
        for ((listing, weight), member) in board.starts.iter().zip(weights).zip(members) {
            let Listing { start: start @ Start { value, index, low, high, condition }, bounded, defined } = listing;
            let (weight, at) = (guard_term(self.theory, weight)?, self.reflector.point_with(index));
            let each = all([defined.clone(), implies(condition.clone(), related(value.clone(), weight.clone()))]);
            let sound = all([bounded.clone(), low.integer(), high.integer(), implies(start.within(), each)]);
            let sound = Local::Real.to(self.valid(&within(sound), kept)?.applied_to([at.clone()]));
            let mut function =
                |term| Exported::Ok(Local::Real.to(self.reflector.meaning(term)?.applied_to([at.clone()])));
            let (value, weights) = (function(value)?, function(&weight)?);
            let fields = [value, self.reflector.property(condition, index)?, self.holds_here(bounded)?];
            let written =
                apply!("Start.mk", self.reflector.value(low)?, self.reflector.value(high)?).applied_to(fields);
            let written = written.applied_to([self.reflector.property(defined, index)?]);
            let own = [written, weights, self.reflector.value(member)?, sound];
            weighted.push(apply!("weighted").applied_to(frame.clone()).applied_to(own));
            listed.push(all([start.within(), condition.clone()]).replace(index, member));
            let body = Term::conditional(condition.clone(), weight, fold.unit());
            totals.push(Term::from(Series {
                fold: *fold,
                body,
                index: index.clone(),
                low: low.clone(),
                high: high.clone(),
            }));
        }
        let filled = self.valid(&within(any(listed)), kept)?.applied_to([Local::Point.into()]);
        let merged = all([board.merges.clone(), related(board.merge.clone(), joined(*fold, u.into(), v.into()))]);
        let keeps = within(implies(relation.clone(), implies(related(y.into(), v.into()), merged)));
        let point = apply!("assign", Local::Point, self.reflector.table.variables([x, y, u, v]), Local::Choices);
        let keeps = Local::Choices.to(self.valid(&keeps, kept)?.applied_to([point]));

        let arguments = board.parameters.iter().map(Term::from).collect_vec();
        let values = self.reflector.values(&arguments)?;
        let played = [Word::Declared(&board.name), Word::Given(&board.play)]
            .map(|x| glossary.cite(&x).applied_to(values.clone()));
        let total = totals.into_iter().reduce(|a, b| joined(*fold, a, b)).ok_or(Obstacle::Unmatched)?;
        let last = all([logic::Board::is_played(name, &arguments), related(Term::called(name, arguments), total)]);
        let shown = [weighted.remove(0), weighted.into(), filled, keeps];
        self.at_each_point(within(last), apply!("invariant").applied_to(frame).applied_to(played).applied_to(shown))
    }

    fn holds_here(&mut self, formula: &Formula) -> Exported<Expr> {
        Ok(self.reflector.holds(formula)?.applied_to([Local::Point.into()]))
    }

    /// The prelude's `Merging` for a board, and its `Plays`: those of these that are the board's, and otherwise any.
    pub fn play_out(&mut self, name: &Name, plays: &[Play]) -> Exported<[Expr; 2]> {
        let Board { parameters, starts, pair, merge, merges, .. } = &self.glossary().boards[name];
        let (written, mut listings) = (&self.theory.problem.boards[name], Vec::new());
        for Listing { start: Start { value, index, low, high, condition }, bounded, defined } in starts {
            let listing = apply!("Listing.mk", self.reflector.table.variable(index));
            let tests = [self.test(condition)?, self.test(bounded)?, self.test(defined)?];
            listings.push(listing.applied_to(self.calculations([low, high, value])?).applied_to(tests));
        }
        let [x, y] = pair.each_ref().map(|name| self.reflector.table.variable(name));
        let merging = apply!("Merging.mk", self.reflector.table.variables(parameters), listings, x, y);
        let merging = merging.applied_to([self.calculation(merge)?, self.test(merges)?]);
        let (mut known, evaluator) = (apply!("anyPlays", &merging), &mut self.calculator.evaluator);
        for play in plays.iter().filter(|play| play.board == *name) {
            let mut values =
                |terms: &[Term]| terms.iter().map(|x| evaluator.value(x, &Point::new())).collect::<Result<Vec<_>, _>>();
            let (arguments, pairs) = (values(&play.arguments)?, values(play.moves.as_flattened())?);
            // Lean runs only a board whose first numbers are defined, and that needs no recurrence.
            let point = parameters.iter().cloned().zip(arguments.iter().cloned()).collect();
            if evaluator.starting_numbers(written, &point).is_err() || self.theory.uses_recurrence(&written.formula()) {
                return Err(Obstacle::Unmatched);
            }
            evaluator.replay(play)?;
            let moves = pairs.chunks(2).map(|pair| apply!("Pair.mk").applied_to(pair.iter().map(number))).collect_vec();
            known = apply!("playOut", &merging, known, arguments.iter().map(number).collect_vec(), moves);
        }
        self.calculator.plays.insert(name.clone(), [merging.clone(), known.clone()]);
        Ok([merging, known])
    }

    /// The prelude's `Calculation` of the end of a board that has been played out.
    pub fn ending_of(&mut self, call: &Application, [merging, plays]: [Expr; 2]) -> Exported<Expr> {
        let what = if call.parameters.is_empty() { "last" } else { "finished" };
        let play = apply!("playOf", &merging, &plays, Local::Arguments);
        let function = apply!(&format!("{what}Of"), apply!("Merging.board", &merging, Local::Arguments), play);
        let evaluator = apply!(&format!("evaluate_{what}"), merging, plays);
        Ok(apply!("Calculation.call", Local::Arguments.to(function), evaluator, self.calculations(&call.arguments)?))
    }
}
