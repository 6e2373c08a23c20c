//! Statements as a textbook writes them. The text parses back to the same tree.

use std::fmt::{self, Display, Formatter};

use itertools::Itertools;

use super::{
    Arbitrary, Board, Clause, Content, Domain, Extreme, Formula, Game, Induction, Listing, Name, Pattern, Problem,
    Quantifier, Range, Rounded, Term, Variable, with_written_names, written_name,
};

/// The text after `for`, with the kind of every variable.
impl Display for Range {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let declarations = self.variables.iter().map(|Variable { name, domain }| format!("{} {name}", domain.name()));
        write!(out, "{}", declarations.chain(self.conditions.iter().map(Formula::to_string)).format(", "))
    }
}

impl Display for Induction {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        out.write_str("by induction")?;
        self.on.iter().try_for_each(|name| write!(out, " on {name}"))
    }
}

/// The statement `prove CLAIM for RANGE`.
pub(crate) fn prove_text(claim: &Formula, range: &Range) -> String {
    format!("prove {}", claim_text(claim, range))
}

/// A `forall` that opens a statement would be read as its range.
fn claim_text(claim: &Formula, range: &Range) -> String {
    match claim {
        Formula::Quantified(bound) if bound.quantifier == Quantifier::Forall => {
            format!("({claim}){}", for_clause(range))
        }
        _ => format!("{claim}{}", for_clause(range)),
    }
}

pub(crate) fn find_text(extreme: Option<Extreme>, unknowns: &str, claim: &Formula, range: &Range) -> String {
    match extreme {
        Some(extreme) => {
            format!("find {} {unknowns}: {}{}", extreme.name(), Extreme::condition(claim), for_clause(range))
        }
        None => format!("find {unknowns}: {claim}{}", for_clause(range)),
    }
}

/// The statement at `index` as it was read, unless it or the definition it belongs to is faulty.
pub(crate) fn statement_text(problem: &Problem, index: usize) -> Option<String> {
    content_text(problem, index, problem.statements[index].content.as_ref().ok()?)
}

/// The same, with `content` in place of the statement's own.
pub(crate) fn content_text(problem: &Problem, index: usize, content: &Content) -> Option<String> {
    Some(with_written_names(match content {
        Content::Let(name) => {
            let clauses = &problem.definitions.get(name)?.clauses;
            clause_text(name, &clauses[clauses.binary_search_by_key(&index, |clause| clause.statement).ok()?])
        }
        Content::Game(name) if let Some(board) = problem.boards.get(name) => board_text(name, board),
        Content::Game(name) => game_text(name, problem.games.get(name)?),
        Content::Prove { label: None, claim, range } => prove_text(claim, range),
        Content::Prove { label: Some(label), claim, range } => format!("prove {label}: {}", claim_text(claim, range)),
        _ if let Some(Listing { n, start, terms }) = Listing::of(content) => {
            format!("fit {} from {n} = {start}", terms.iter().format(", "))
        }
        Content::Derive { term, range, method } => {
            let method = method.map(|method| format!(" by {}", method.name())).unwrap_or_default();
            format!("derive {term}{}{method}", for_clause(range))
        }
        Content::Sequences(names, kind) => sequences_text(names, *kind),
        Content::Assume { claim, range } => format!("assume {}", claim_text(claim, range)),
        Content::Compute(term) if let Some(rounded) = Rounded::of(term) => {
            format!("compute {} {}", rounded.term, rounded.precision())
        }
        Content::Compute(term) => format!("compute {term}"),
        Content::Find { claim, range } => {
            let unknowns = range.variables.iter().map(|variable| &variable.name).format(", ");
            find_text(problem.statements[index].extreme, &unknowns.to_string(), claim, range)
        }
        Content::Solve(parts) => format!("solve {}", parts.iter().format(" + ")),
    }))
}

pub(crate) fn sequences_text(names: &[Name], kind: Arbitrary) -> String {
    let (noun, plural) =
        (if kind.is_indexed { "sequence" } else { "parameter" }, if names.len() > 1 { "s" } else { "" });
    format!("{} {noun}{plural} {}", kind.domain.name(), names.iter().map(|name| written_name(name)).format(", "))
}

pub(crate) fn for_clause(range: &Range) -> String {
    let text = range.to_string();
    if text.is_empty() { text } else { format!(" for {text}") }
}

fn clause_text(name: &str, clause: &Clause) -> String {
    let mut patterns = clause.patterns.iter().map(|pattern| match pattern {
        Pattern::Numeral(n) => n.to_string(),
        Pattern::Variable { name, offset: 0 } => name.to_string(),
        Pattern::Variable { name, offset } => format!("{name} + {offset}"),
    });
    let arguments = if clause.patterns.is_empty() { String::new() } else { format!("({})", patterns.join(", ")) };
    format!("let {name}{arguments} = {}{}", clause.body, for_clause(&clause.guard))
}

fn board_text(name: &str, board: &Board) -> String {
    let starts = board.starts.chunk_by(|a, b| a.is_lone() && b.is_lone()).map(|run| match run {
        [start] if !start.is_lone() => {
            let condition = Some(&start.condition).filter(|&condition| *condition != Formula::Truth(true));
            format!("start {} for {}", start.value, [&start.within()].into_iter().chain(condition).format(", "))
        }
        _ => format!("start {}", run.iter().map(|start| &start.value).format(", ")),
    });
    let rules = starts.chain([format!("replace {} by {}", board.pair.join(", "), board.merge)]);
    let parameters =
        if board.parameters.is_empty() { String::new() } else { format!("({})", board.parameters.join(", ")) };
    format!("board {name}{parameters} {{\n  {}\n}}", rules.format("\n  "))
}

fn game_text(name: &Name, game: &Game) -> String {
    let mut rules = Vec::new();
    if !game.positions.is_empty() {
        rules.push(format!("positions {}", game.positions.iter().format(", ")));
    }
    if game.over != Formula::Truth(false) {
        rules.push(format!("over when {}", game.over));
    }
    for family in &game.moves {
        // A choice is always whole, and is natural unless a bound says otherwise.
        let mut choices = family.choices.clone();
        if !choices.conditions.iter().any(|condition| condition.contains(|part| matches!(part, Term::Neg(_)))) {
            let unbounded = family.choices.unmentioned();
            choices.variables.retain(|choice| choice.domain != Domain::Natural || unbounded.contains(&choice));
        }
        rules.push(match &family.target[..] {
            target if target.len() > game.coordinates.len() => {
                format!("move {}{}", game.parts(name, target).iter().format(" + "), for_clause(&choices))
            }
            [target] => format!("move {target}{}", for_clause(&choices)),
            target => format!("move ({}){}", target.iter().format(", "), for_clause(&choices)),
        });
    }
    if game.misere {
        rules.push("misere".into());
    }
    format!("game {name}({}) {{\n  {}\n}}", game.coordinates.join(", "), rules.join("\n  "))
}
