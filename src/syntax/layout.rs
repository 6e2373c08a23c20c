//! Rewrites a file in the core syntax, with its comments and blank lines.

use itertools::Itertools;

use super::print::for_clause;
use super::{Content, Game, Problem, Span, Statement, Term, parse, statement_text};

/// The words that open a line of a game.
const RULES: [&str; 5] = ["game", "positions", "over", "move", "misere"];

/// `source` with each statement that can be read in its core form, or `None` if that would change a meaning.
/// `problem` is `source`, parsed.
pub(crate) fn formatted(source: &str, problem: &Problem) -> Option<String> {
    let (mut lines, mut copied) = (Vec::<String>::new(), 0);
    let mut is_unchanged = true;
    for (index, statement) in problem.statements.iter().enumerate() {
        if statement.row.as_ref().is_some_and(|row| row.place > 0) {
            continue;
        }
        let written = statement.span.text(source);
        add_gap(&mut lines, &source[copied..statement.span.start], is_unchanged, true);
        // A proof keeps its own layout, since its links are known by their lines.
        let claim_length = statement.proof.as_ref().map(|proof| proof.heading.span.start - statement.span.start);
        let (claim, proof) = written.split_at(claim_length.unwrap_or(written.len()));
        match core_text(problem, index) {
            Some(core) => lines.extend(with_comments(&core, claim).into_iter().chain(proof.lines().map(String::from))),
            None => lines.extend(written.lines().map(String::from)),
        }
        is_unchanged = lines.last().map(String::as_str) == written.lines().last();
        copied = statement.span.end;
    }
    add_gap(&mut lines, &source[copied..], is_unchanged, false);
    let newline = if source.contains("\r\n") { "\r\n" } else { "\n" };
    let text: String = lines.iter().flat_map(|line| [line, newline]).collect();
    means_the_same(problem, &parse(&text)).then_some(text)
}

fn core_text(problem: &Problem, index: usize) -> Option<String> {
    let Statement { content, row, .. } = &problem.statements[index];
    match (content.as_ref().ok()?, row) {
        (Content::Derive { method, .. }, Some(row)) => {
            let method = method.map(|method| format!(" by {}", method.name())).unwrap_or_default();
            Some(format!("table {}{}{method}", row.table.term, for_clause(&row.table.range)))
        }
        (Content::Solve { game, position }, _)
            if problem.games.get(game)?.coordinates.iter().map(Term::from).eq(position.iter().cloned()) =>
        {
            Some(format!("solve {game}"))
        }
        _ => statement_text(problem, index),
    }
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

fn means_the_same(old: &Problem, new: &Problem) -> bool {
    fn meanings(problem: &Problem) -> impl Iterator<Item = (Option<&Content>, Option<usize>)> {
        problem.statements.iter().map(|s| (s.content.as_ref().ok(), s.row.as_ref().map(|row| row.place)))
    }
    let rules = |game: &Game| {
        let mut game = game.clone();
        game.moves.iter_mut().for_each(|family| family.span = Span::default());
        game
    };
    meanings(old).eq(meanings(new))
        && old.definitions == new.definitions
        && old.games.values().map(rules).eq(new.games.values().map(rules))
}
