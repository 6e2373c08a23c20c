//! What the kernel takes for granted about the names in a problem, checked where no parser has seen to it.

use itertools::Itertools;

use super::{Content, Formula, Name, Problem, Range, Term};

impl Content {
    /// Whether it has a variable and a constant of one name, which would print alike.
    pub fn has_lookalikes(&self) -> bool {
        let (formula, range) = (self.formula(), self.clone().range_mut().cloned().unwrap_or_default());
        formula.contains(
            |x| matches!(x, Term::Apply(call) if call.arguments.is_empty() && range.domain(&call.name).is_some()),
        )
    }
}

impl Problem {
    /// Every variable is bound once, and each name has one meaning and takes the arguments that it is given.
    pub(super) fn check_names(&self) -> Result<(), String> {
        let defined =
            self.definitions.keys().chain(self.games.keys()).chain(self.boards.keys()).chain(self.sequences.keys());
        if let Some(name) = defined.duplicates().next() {
            return Err(format!("its source defines `{name}` twice"));
        }
        let listed = |range: &Range| range.variables.iter().map(|variable| variable.name.clone()).collect_vec();
        let clauses = self.definitions.values().flat_map(|definition| {
            definition.clauses.iter().map(|clause| {
                let bound = clause.arguments().chain(&definition.parameters).cloned().collect_vec();
                let formula = Formula::all(clause.guard.conditions.iter().cloned()).and(clause.body.equals(0));
                let is_sound = listed(&clause.guard).iter().all(|name| bound.contains(name));
                (clause.statement, is_sound && self.is_well_named(&formula, &bound))
            })
        });
        let games = self.games.values().map(|game| {
            let fixed = Formula::all(game.positions.iter().cloned()).and(game.over.clone());
            let is_sound = game.moves.iter().all(|family| {
                let bound = [game.coordinates.clone(), listed(&family.choices)].concat();
                let fits = !family.target.is_empty() && family.target.len().is_multiple_of(game.coordinates.len());
                fits && self.is_well_named(&family.formula(), &bound)
            });
            (game.statement, is_sound && !game.coordinates.is_empty() && self.is_well_named(&fixed, &game.coordinates))
        });
        let boards = self.boards.values().map(|board| {
            let fits =
                |formula: Formula, own: &[Name]| self.is_well_named(&formula, &[&board.parameters, own].concat());
            let starts = board.starts.iter().all(|start| {
                fits(start.low.equals(&start.high), &[]) && fits(start.formula(), std::slice::from_ref(&start.index))
            });
            (board.statement, starts && fits(board.merge.integer(), &board.pair))
        });
        let questions = self.statements.iter().enumerate().filter_map(|(place, statement)| {
            let mut content = statement.content.clone().ok()?;
            let bound = match &content {
                Content::Solve(parts) => {
                    parts.iter().flat_map(|part| &part.coordinates).flat_map(Term::free_variables).collect()
                }
                _ => content.range_mut().map(|range| listed(range)).unwrap_or_default(),
            };
            Some((place, !content.has_lookalikes() && self.is_well_named(&content.formula(), &bound)))
        });
        match clauses.chain(games).chain(boards).chain(questions).find(|(_, is_sound)| !is_sound) {
            Some((place, _)) => Err(format!("line {} of its source misuses a name", self.statements[place].line)),
            None => Ok(()),
        }
    }

    fn is_well_named(&self, formula: &Formula, bound: &[Name]) -> bool {
        let fits = |game: &Name, given: usize| self.games.get(game).is_none_or(|game| game.coordinates.len() == given);
        bound.iter().all_unique()
            && formula.free_variables().iter().all(|name| bound.contains(name))
            && formula.positions().iter().all(|position| fits(&position.game, position.coordinates.len()))
            && self.has_sound_calls(formula)
            && !formula.hides_a_domain()
    }

    /// Parameters are not printed, so each must be passed under its own name.
    fn has_sound_calls(&self, formula: &Formula) -> bool {
        let hides = |name: &Name, inner: &Term| {
            matches!(inner, Term::Apply(call) if call.parameters.contains(&name.into())
                || (call.arguments.is_empty() && call.name == *name))
        };
        let is_captured = |literal: &Formula| matches!(literal, Formula::Quantified(bound) if bound.body.contains(|x| hides(&bound.variable.name, x)));
        !formula.all_literals().into_iter().any(is_captured)
            && !formula.contains(|term| match term {
                Term::Apply(call) => match self.definitions.get(&call.name) {
                    Some(definition) => {
                        definition.clauses[0].patterns.len() != call.arguments.len()
                            || !definition.parameters.iter().map(Term::from).eq(call.parameters.iter().cloned())
                    }
                    None => {
                        let is_board =
                            self.boards.get(&call.name).is_some_and(|x| x.parameters.len() == call.arguments.len());
                        let is_known =
                            is_board || self.games.contains_key(&call.name) || self.arbitrary(call).is_some();
                        !is_known || !call.parameters.is_empty()
                    }
                },
                Term::Series(series) => series.body.contains(|inner| hides(&series.index, inner)),
                Term::Analytic(analytic) => analytic.body.contains(|inner| hides(&analytic.index, inner)),
                _ => false,
            })
    }
}
