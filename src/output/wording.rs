//! Definitions and questions as a textbook words them.

use super::headline::{Headline, range_in_words, stated, unknown_in_words};
use crate::engine::Finding;
use crate::logic::{
    Board, Clause, Content, Domain, Extreme, Formula, Game, Induction, Name, Pattern, Problem, Range, Term,
    written_name,
};
use crate::solver::working::{Prose, prose};

fn spaced(words: Prose) -> Prose {
    if words.0.is_empty() { words } else { prose![" ", words] }
}

/// " for 1 <= k <= 3", with the kinds of the variables that are not natural.
fn guard(range: &Range) -> Prose {
    match range {
        _ if range.variables.iter().any(|variable| variable.domain != Domain::Natural) => spaced(range_in_words(range)),
        _ if range.conditions.is_empty() => Prose::default(),
        _ => prose![" for ", Formula::all(range.conditions.iter().cloned())],
    }
}

fn clause(name: &Name, Clause { patterns, guard: range, body, .. }: &Clause) -> Prose {
    let arguments = patterns.iter().map(|pattern| match pattern {
        Pattern::Numeral(value) => i64::from(*value).into(),
        Pattern::Variable { name, offset } => Term::from(name) + i64::from(*offset),
    });
    prose![Term::called(name, arguments).equals(body.clone()), guard(range)]
}

fn game(name: &Name, game: &Game) -> Prose {
    let here = || game.coordinates.iter().map(Term::from);
    let kind = if game.coordinates.len() == 1 { " is a natural number" } else { " are natural numbers" };
    let positions =
        (!game.positions.is_empty()).then(|| prose![" with ", Formula::all(game.positions.iter().cloned())]);
    let moves = game.moves.iter().map(|x| {
        let is_natural = x.choices.variables.iter().all(|choice| choice.domain == Domain::Natural);
        let choices = x.choices.variables.iter().map(|choice| Term::from(&choice.name));
        let kind = if choices.len() == 1 { " for a natural number " } else { " for natural numbers " };
        let range = match is_natural && choices.len() > 0 {
            true => {
                prose![kind, Prose::list(choices, "and"), Prose::list(&x.choices.conditions, "and").after(" with ")]
            }
            false => guard(&x.choices),
        };
        match game.splits() {
            true => prose!["to ", crate::logic::Position::sum(&game.parts(name, &x.target)), range],
            false => prose!["to ", Prose::tuple(x.target.iter().cloned()), range],
        }
    });
    let moves = if game.moves.is_empty() { prose!["nowhere"] } else { Prose::joined(moves, ", or ") };
    let over = (game.over != Formula::Truth(false)).then(|| prose![" There is no move when ", &game.over, "."]);
    prose![
        "In the game ",
        Term::called(name, here()),
        ", ",
        Prose::list(here(), "and"),
        kind,
        positions.unwrap_or_default(),
        ". Two players take turns to move ",
        moves,
        ".",
        over.unwrap_or_default(),
        " Whoever cannot move ",
        if game.misere { "wins." } else { "loses." }
    ]
}

fn board(name: &Name, Board { parameters, starts, pair, merge, .. }: &Board) -> Prose {
    let numbers = starts.iter().map(|start| {
        let condition = Some(&start.condition).filter(|&condition| *condition != Formula::Truth(true));
        match start.is_lone() {
            true => prose![&start.value],
            false => prose![&start.value, " for each ", start.within(), Prose::list(condition, "and").after(" with ")],
        }
    });
    prose![
        "On a board we write ",
        Prose::list(numbers, "and"),
        ". A move replaces any two of the numbers, ",
        Prose::list(pair.iter().map(Term::from), "and"),
        ", by ",
        merge,
        ". Moves are made until one number is left, which we call ",
        Term::called(name, parameters.iter().map(Term::from)),
        "."
    ]
}

/// The sentences for the statements at these places. Neighbouring clauses share one. `dress` sees each statement's words.
pub(super) fn definitions(problem: &Problem, places: &[usize], dress: &dyn Fn(usize, Prose) -> Prose) -> Prose {
    let words = |place: usize| {
        Some(dress(
            place,
            match problem.statements[place].content.as_ref().ok()? {
                Content::Let(name) => {
                    clause(name, problem.definitions.get(name)?.clauses.iter().find(|x| x.statement == place)?)
                }
                Content::Game(name) if let Some(rules) = problem.boards.get(name) => board(name, rules),
                Content::Game(name) => game(name, problem.games.get(name)?),
                Content::Assume { claim, range } => prose!["Assume that ", stated(claim, range), "."],
                Content::Sequences(names, kind) => {
                    let plural = if names.len() > 1 { "s" } else { "" };
                    let numbers = |plural| match kind.domain {
                        Domain::Integer => format!("integer{plural}"),
                        domain => format!("{} number{plural}", domain.name()),
                    };
                    let noun =
                        if kind.is_indexed { format!("sequence{plural} of {}", numbers("s")) } else { numbers(plural) };
                    let article = if names.len() > 1 {
                        ""
                    } else if noun.starts_with('i') {
                        "an "
                    } else {
                        "a "
                    };
                    let names = names.iter().map(|name| Term::variable(written_name(name)));
                    prose!["Let ", Prose::list(names, "and"), format!(" be {article}{noun}.")]
                }
                _ => return None,
            },
        ))
    };
    let is_clause = |place: &usize| matches!(problem.statements[*place].content, Ok(Content::Let(_)));
    let sentences = places.chunk_by(|a, b| is_clause(a) && is_clause(b)).filter_map(|run| {
        let parts = Vec::from_iter(run.iter().filter_map(|&place| words(place)));
        match parts.is_empty() {
            true => None,
            false if is_clause(&run[0]) => Some(prose!["Let ", Prose::list(parts, "and"), "."]),
            false => Some(Prose::concat(parts)),
        }
    });
    Prose::joined(sentences, " ")
}

/// The statement at `place` as a question. It owes nothing to the answer, so it leaves a doubtful kind unsaid.
pub(super) fn question(problem: &Problem, place: usize, finding: &Finding) -> Option<Prose> {
    let statement = &problem.statements[place];
    let said = |range: &Range| {
        let mut range = range.clone();
        range.variables.retain(|variable| !statement.doubtful.contains(&variable.name));
        range
    };
    Some(match (statement.content.as_ref().ok()?, &statement.row) {
        (_, Some(row)) => {
            let (table, Headline { range, .. }) = (&row.table, Headline::of_table(row, finding));
            let rows = table.range.conditions.iter().flat_map(Formula::conjuncts);
            let rows = match Formula::all(rows.filter(|x| !table.conditions.contains(x))) {
                list @ Formula::In { .. } => prose![list],
                other => prose![Prose::tuple(table.variables.iter().map(Term::from)), " with ", other],
            };
            let holds = if range.0.is_empty() { range } else { prose![" that holds ", range] };
            prose!["For each ", rows, ", find a closed form for ", &table.term, holds, "."]
        }
        (Content::Prove { claim, range, .. }, _) => {
            let method = match &statement.induction {
                Some(Induction { on: Some(name) }) => prose!["by induction on ", Term::from(name), " "],
                Some(_) => prose!["by induction "],
                None => Prose::default(),
            };
            prose!["Prove ", method, "that ", stated(claim, &said(range)), "."]
        }
        (content, _) if let Some(crate::logic::Listing { n, start, terms }) = crate::logic::Listing::of(content) => {
            prose![
                "Find a formula that gives ",
                Prose::joined(terms, ", "),
                " from ",
                Term::from(&n).equals(start),
                "."
            ]
        }
        (Content::Derive { term, range, .. }, _) => {
            let range = spaced(range_in_words(&said(range)));
            prose!["Find a closed form for ", term, if range.0.is_empty() { "" } else { " that holds" }, range, "."]
        }
        (Content::Compute(term), _) if let Some(rounded) = crate::logic::Rounded::of(term) => {
            prose!["Compute ", &rounded.term, format!(" {}.", rounded.precision())]
        }
        (Content::Compute(term), _) => prose!["Compute ", term, "."],
        (Content::Find { claim, range }, _) if let Some(extreme) = statement.extreme => {
            prose![format!("Find the {} ", extreme.name()), unknown_in_words(range, Extreme::condition(claim)), "."]
        }
        (Content::Find { claim, range }, _) => {
            let mut unknowns = range_in_words(range);
            unknowns.0.drain(..1);
            prose!["Find all ", unknowns, " such that ", claim, "."]
        }
        (Content::Solve(parts), _) => {
            let start = crate::logic::Position::sum(parts);
            match Vec::from_iter(
                parts
                    .iter()
                    .flat_map(|part| &part.coordinates)
                    .flat_map(Term::free_variables)
                    .map(|name| Term::from(&name)),
            ) {
                free if free.is_empty() => prose!["Who wins ", start, ", and how?"],
                free => prose!["For which ", Prose::list(free, "and"), " does the player to move lose ", start, "?"],
            }
        }
        _ => return None,
    })
}
