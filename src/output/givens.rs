//! Which definitions and assumptions a problem is set with.

use std::collections::{BTreeMap, BTreeSet};

use crate::kernel::Theory;
use crate::logic::{Content, Formula, Name, Problem, Term};

/// For each statement that asks for something, the places of those that it needs.
pub(super) fn needs(problem: &Problem) -> Vec<BTreeSet<usize>> {
    let mut defining = BTreeMap::<&Name, Vec<usize>>::new();
    for (place, statement) in problem.statements.iter().enumerate() {
        let names = match &statement.content {
            Ok(Content::Let(name) | Content::Game(name)) => std::slice::from_ref(name),
            Ok(Content::Sequences(names, _)) => names,
            _ => &[],
        };
        names.iter().for_each(|name| defining.entry(name).or_default().push(place));
    }
    let uses = |place: usize| {
        let (formula, mut places) = (formula(problem, place), Vec::new());
        let mut note = |name: &Name| places.extend(defining.get(name).into_iter().flatten());
        formula.positions().iter().for_each(|outcome| note(&outcome.game));
        formula.walk(&mut |term| {
            if let Term::Apply(call) = term {
                note(&call.name);
            }
        });
        places
    };
    let theory = Theory::new(problem);
    let needs = problem.statements.iter().enumerate().map(|(place, statement)| {
        let mut reached = BTreeSet::new();
        if let Ok(Content::Let(_) | Content::Game(_) | Content::Sequences(..) | Content::Assume { .. }) =
            statement.content
        {
            return reached;
        }
        let mut pending: Vec<usize> = uses(place);
        pending.extend(theory.setting(place).assumptions);
        while let Some(next) = pending.pop() {
            if reached.insert(next) {
                pending.extend(uses(next));
            }
        }
        reached
    });
    needs.collect()
}

/// It has every term of the statement, even of a definition.
fn formula(problem: &Problem, place: usize) -> Formula {
    let formula = match &problem.statements[place].content {
        Ok(Content::Let(name)) => problem.definitions.get(name).and_then(|definition| {
            let clause = definition.clauses.iter().find(|clause| clause.statement == place)?;
            Some(Formula::all(clause.guard.conditions.iter().cloned()).and(clause.body.equals(0)))
        }),
        Ok(Content::Game(name)) if let Some(board) = problem.boards.get(name) => Some(board.formula()),
        Ok(Content::Game(name)) => problem.games.get(name).map(|game| game.formula()),
        content => content.as_ref().ok().map(Content::formula),
    };
    formula.unwrap_or(Formula::Truth(true))
}
