//! Rewrites a file in the core syntax, with its comments and blank lines.

use std::iter::repeat;

use itertools::{Either, Itertools};

use super::parse::parse_sheet;
use super::scope::OWN;
use super::{
    Content, Division, Domain, Formula, Name, Names, Problem, Reading, Span, Statement, Term, Variable, content_text,
    parse, written_name,
};
use super::{find_text, for_clause};

/// The words that open a line of a game or a board.
const RULES: [&str; 8] = ["game", "positions", "over", "move", "misere", "board", "start", "replace"];

/// `source` with each statement that can be read in its core form, or `None` if that would change a meaning.
/// `problem` is `source`, parsed.
pub(crate) fn formatted(source: &str, problem: &Problem) -> Option<String> {
    let text = rewritten(source, problem, &|index| core_text(source, problem, index));
    let changed = changed_meanings(problem, &parse(&text))?;
    if changed.is_empty() {
        return Some(text);
    }
    // The core syntax has no words for a few things, such as a quantifier that hides a constant and states no kind.
    let text =
        rewritten(source, problem, &|index| core_text(source, problem, index).filter(|_| !changed.contains(&index)));
    changed_meanings(problem, &parse(&text))?.is_empty().then_some(text)
}

/// `source` with the statements that start at `starts` written out as the first release read them, and those texts.
pub(crate) fn upgraded(source: &str, starts: &[usize]) -> (String, Vec<(usize, String)>) {
    let mut problem = parse_sheet(source, Reading::FirstRelease);
    for range in problem.statements.iter_mut().filter_map(|statement| statement.content.as_mut().ok()?.range_mut()) {
        // A condition on constants alone chose no point.
        range
            .conditions
            .retain(|x| !x.free_variables().is_empty() || !x.contains(|part| matches!(part, Term::Apply(_))));
        let is_listed = |name: &Name| {
            let conditions = range.conditions.iter().flat_map(Formula::conjuncts);
            conditions.into_iter().any(|x| matches!(x, Formula::In { value, .. } if value == name.into()))
        };
        let listed = range.variables.iter().positions(|v| v.domain == Domain::Real && is_listed(&v.name)).collect_vec();
        listed.into_iter().for_each(|place| range.variables[place].domain = Domain::Integer);
    }
    for (definition, clause) in problem.definitions.values_mut().flat_map(|d| repeat(&d.parameters).zip(&mut d.clauses))
    {
        let refused =
            clause.parameters().filter(|name| definition.contains(name) && clause.guard.domain(name).is_none());
        let declared = refused.map(|name| Variable { name, domain: Domain::Natural }).collect_vec();
        clause.guard.variables.extend(declared);
    }
    let text = |index: usize| {
        starts.contains(&problem.statements[index].span.start).then(|| core_text(source, &problem, index)).flatten()
    };
    let statements = problem.statements.iter().enumerate().unique_by(|(_, statement)| statement.span.start);
    let notes = statements.filter_map(|(index, statement)| Some((statement.line, text(index)?)));
    (rewritten(source, &problem, &text), notes.collect())
}

/// `source` with the statements for which there is a `core` text replaced by it.
fn rewritten(source: &str, problem: &Problem, core: &dyn Fn(usize) -> Option<String>) -> String {
    let (mut lines, mut copied) = (Vec::<String>::new(), 0);
    let (mut is_unchanged, mut indent) = (true, "");
    let statements =
        problem.statements.iter().enumerate().filter(|(_, x)| x.row.as_ref().is_none_or(|row| row.place == 0));
    let statements = statements.map(|(index, statement)| (statement.span, Either::Right(index)));
    let dividers = problem.dividers.iter().map(|divider| (divider.span, Either::Left(&divider.kind)));
    for (span, part) in dividers.merge_by(statements, |a, b| a.0.start <= b.0.start) {
        if matches!(part, Either::Left(Division::Closing)) {
            indent = "";
        }
        let written = span.text(source);
        // A faulty heading is a statement too.
        if written.is_empty() || span.start < copied {
            continue;
        }
        add_gap(&mut lines, &source[copied..span.start], is_unchanged, true);
        let index = part.right();
        // A proof keeps its own layout, since its links are known by their lines.
        let proof = index.and_then(|index| problem.statements[index].proof.as_ref());
        let (claim, proof) =
            written.split_at(proof.map_or(written.len(), |proof| proof.heading.span.start - span.start));
        let kept = match index.and_then(core) {
            Some(core) => {
                lines.extend(with_comments(&core, claim).iter().map(|line| format!("{indent}{line}")));
                proof
            }
            None => written,
        };
        lines.extend(kept.lines().enumerate().map(|(at, line)| format!("{}{line}", if at == 0 { indent } else { "" })));
        is_unchanged = lines.last().map(|line| line.trim_start()) == written.lines().last().map(str::trim_start);
        copied = span.end;
        if matches!(part, Either::Left(Division::Opening(_))) {
            indent = "  ";
        }
    }
    add_gap(&mut lines, &source[copied..], is_unchanged, false);
    let newline = if source.contains("\r\n") { "\r\n" } else { "\n" };
    lines.iter().flat_map(|line| [line, newline]).collect()
}

/// It declares only what the statement did.
fn core_text(source: &str, problem: &Problem, index: usize) -> Option<String> {
    let Statement { content, row, undeclared, span, induction, extreme, .. } = &problem.statements[index];
    let mut content = content.clone().ok()?;
    let unknowns = content.range_mut().map(|range| range.variables.iter().map(|variable| &variable.name).join(", "));
    content.range_mut().into_iter().for_each(|range| range.variables.retain(|v| !undeclared.contains(&v.name)));
    let text = match (&content, row) {
        (Content::Derive { method, range, .. }, Some(row)) => {
            let method = method.map(|method| format!(" by {}", method.name())).unwrap_or_default();
            let mut whole = row.table.range.clone();
            whole
                .variables
                .extend(range.variables.iter().filter(|v| row.table.range.domain(&v.name).is_none()).cloned());
            format!("table {}{}{method}", row.table.term, for_clause(&whole))
        }
        (Content::Find { claim, range }, _) => find_text(*extreme, &unknowns?, claim, range),
        (Content::Solve(parts), _)
            if let [crate::logic::Position { game, coordinates }] = &parts[..]
                && problem.games.get(game)?.coordinates.iter().map(Term::from).eq(coordinates.iter().cloned()) =>
        {
            format!("solve {}", written_name(game))
        }
        _ => content_text(problem, index, &content)? + &induction.iter().map(|demand| format!(" {demand}")).join(""),
    };
    // The file keeps the user's own name for a definition that hides a built-in.
    (text.matches(OWN).count() <= span.text(source).matches(OWN).count()).then_some(text)
}

/// Copies the comments and blank lines between two statements. A comment after an unchanged line keeps its column.
fn add_gap(lines: &mut Vec<String>, gap: &str, is_unchanged: bool, has_sequel: bool) {
    let mut pieces = gap.trim_start_matches('\u{feff}').split('\n').map(str::trim_end);
    if let Some(last) = lines.last_mut()
        && let Some(comment) = pieces.next().filter(|comment| !comment.is_empty())
    {
        *last += &if is_unchanged { comment.to_owned() } else { format!("  {}", comment.trim_start()) };
    }
    let mut pieces = pieces.collect_vec();
    // The last piece is the start of the next statement's line.
    let kept = if has_sequel {
        pieces.len().saturating_sub(1)
    } else {
        pieces.iter().rposition(|piece| !piece.is_empty()).map_or(0, |last| last + 1)
    };
    lines.extend(pieces.drain(..kept).map(String::from));
}

/// The lines of `core`, with the comments that stand inside `written`.
fn with_comments(core: &str, written: &str) -> Vec<String> {
    let printed = core.lines().collect_vec();
    let opens = |line: usize, rule: &str| printed[line].split_whitespace().next() == Some(rule);
    let mut unclaimed =
        RULES.map(|rule| (0..printed.len()).filter(|&line| opens(line, rule)).collect_vec().into_iter());
    let (mut above, mut beside) = (vec![Vec::new(); printed.len()], vec![None; printed.len()]);
    let (mut waiting, mut current) = (Vec::new(), 0);
    for line in written.lines() {
        let (code, comment) = line.split_at(line.find('#').unwrap_or(line.len()));
        for word in code.split(|c: char| !c.is_alphanumeric() && c != '_') {
            if let Some(rule) = RULES.iter().position(|rule| rule.eq_ignore_ascii_case(word)) {
                current = unclaimed[rule].next().unwrap_or(current);
                above[current].append(&mut waiting);
            }
        }
        let is_last = current + 1 == printed.len();
        match comment.trim_end() {
            "" => {}
            comment if code.trim().is_empty() => waiting.push(comment),
            // The place after the last line belongs to the comment that follows the statement.
            comment if is_last || beside[current].is_some() => {
                above[current].extend(waiting.drain(..).chain([comment]));
            }
            comment => beside[current] = Some(comment),
        }
    }
    above[printed.len() - 1].append(&mut waiting);
    let mut lines = Vec::new();
    for (place, line) in printed.iter().enumerate() {
        let indent = if place == 0 { "" } else { "  " };
        lines.extend(above[place].iter().map(|comment| format!("{indent}{comment}")));
        lines.push([*line].into_iter().chain(beside[place]).join("  "));
    }
    lines
}

/// The statements that mean something else in `new`; `None` if the two do not even pair up.
fn changed_meanings(old: &Problem, new: &Problem) -> Option<Vec<usize>> {
    let rules = |problem: &Problem, name: &Name| {
        let mut game = problem.games.get(name).cloned();
        game.iter_mut().flat_map(|game| &mut game.moves).for_each(|family| family.span = Span::default());
        (game, problem.boards.get(name).cloned())
    };
    let redefined =
        Names::from_iter(old.definitions.keys().filter(|&x| old.definitions.get(x) != new.definitions.get(x)).cloned());
    let differs = |(a, b): (&Statement, &Statement)| match (&a.content, &b.content) {
        (Ok(Content::Let(name)), _) if redefined.contains(name) => true,
        (Ok(Content::Game(name)), _) if rules(old, name) != rules(new, name) => true,
        (x, y) => x.as_ref().ok() != y.as_ref().ok() || a.doubtful != b.doubtful,
    };
    let pairs = old.statements.iter().zip(&new.statements);
    let first_rows = pairs.positions(differs).map(|at| at - old.statements[at].row.as_ref().map_or(0, |row| row.place));
    (old.statements.len() == new.statements.len()).then(|| first_rows.collect())
}
