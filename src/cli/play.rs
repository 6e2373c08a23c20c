//! `play`: a game against the proved strategy, on standard input and output.

use std::io::{self, BufRead, IsTerminal};
use std::path::Path;

use itertools::Itertools;

use super::files::{self, Input};
use super::{Stop, print};
use crate::engine;
use crate::kernel::Theory;
use crate::language;
use crate::logic::{Content, Name, Problem, statement_text};
use crate::methods::games::Match;
use crate::output::text::paragraph;
use crate::solver::working::{Prose, prose};
use crate::solver::{Context, GaveUp};

impl From<GaveUp> for Stop {
    fn from(reason: GaveUp) -> Self {
        Self::Failed(format!("cannot play: {reason}"))
    }
}

fn say(words: Prose) -> Result<(), Stop> {
    print(&paragraph(&words))
}

pub(super) fn play(path: &Path, game: &str, start: &[i64], goes_second: bool) -> Result<u8, Stop> {
    if path.as_os_str() == "-" {
        return Err(Stop::Failed("`play` reads your moves from standard input, so the game must be in a file".into()));
    }
    let input = Input::File(path.to_owned());
    let source = input.read(files::PROBLEM_LIMIT).map_err(|fault| Stop::Failed(fault.message))?;
    let game = Name::from(game);
    let file = language::parse(&source);
    let rules = rules_text(&file, &game, start.len());
    let rules = rules.map_err(|fault| Stop::Failed(format!("{}: {fault}", input.name())))?;
    // The kernel checks statements, so the question of who wins is put as one.
    let question = format!("solve {game}({})", start.iter().join(", "));
    let problem = language::parse(&match &file.statements[file.games[&game].statement].exercise {
        Some(exercise) => {
            format!(
                "{}\n{question}\n}}",
                source[..exercise.span.end].trim_end_matches(';').strip_suffix('}').unwrap_or(&source)
            )
        }
        None => format!("{source}\n{question}"),
    });
    let (mut theory, statement) = (Theory::new(&problem), problem.statements.len() - 1);
    if !matches!(problem.statements[statement].content, Ok(Content::Solve { .. })) || theory.fault(statement).is_some()
    {
        return Err(Stop::Failed(format!("{}: `{game}` cannot be used; `gnomon run` shows why", input.name())));
    }
    let solver = engine::solver_for(&mut theory);
    let context = Context::new(&theory, statement, &solver);
    let mut contest = Match::new(context, &game, start)?;

    print(&format!("{rules}\n\n"))?;
    let method = match contest.condition() {
        Some(losing) => prose!["I follow a proved strategy: the player to move loses exactly when ", losing, "."],
        None => prose!["I have no proved strategy for this game, so I play out every line."],
    };
    say(prose!["Whoever cannot move ", if contest.is_misere() { "wins. " } else { "loses. " }, method])?;
    say(prose!["Type the new value of ", contest.names(), ", or `hint`, or `quit`."])?;
    print("\n")?;
    take_turns(&mut contest, !goes_second).map(|()| 0)
}

/// The rules as they were read, or why this game cannot be played from so many coordinates.
fn rules_text(problem: &Problem, name: &Name, coordinates: usize) -> Result<String, String> {
    let Some(game) = problem.games.get(name) else {
        let fault =
            problem.statements.iter().find_map(|statement| Some((statement.line, statement.content.as_ref().err()?)));
        let hint = match fault {
            Some((line, fault)) => format!("line {line} has an error: {}", fault.message),
            None if problem.games.is_empty() => "the file defines none".to_owned(),
            None => format!("the file defines {}", problem.games.keys().join(", ")),
        };
        return Err(format!("there is no game `{name}`; {hint}"));
    };
    if game.coordinates.len() != coordinates {
        return Err(format!("a position of {name} needs a number for each of: {}", game.coordinates.join(", ")));
    }
    Ok(statement_text(problem, game.statement).unwrap_or_default())
}

fn take_turns(contest: &mut Match, mut is_yours: bool) -> Result<(), Stop> {
    while !contest.is_over()? {
        let target = if is_yours {
            let Some(target) = ask(contest)? else { return say(prose!["The game is left unfinished."]) };
            target
        } else {
            let reply = contest.reply()?;
            say(prose!["I move to ", reply.action, ". ", reply.reason])?;
            reply.target
        };
        contest.move_to(target);
        is_yours = !is_yours;
    }
    let (stuck, you_win) = (if is_yours { "you" } else { "I" }, is_yours == contest.is_misere());
    say(prose!["At ", contest.state(), format!(" {stuck} cannot move. "), if you_win { "You win." } else { "I win." }])
}

/// The person's next legal move; `None` if they quit or their input ends.
fn ask(contest: &mut Match) -> Result<Option<Vec<i64>>, Stop> {
    loop {
        print(paragraph(&prose![contest.state(), ". Your move:"]).trim_end())?;
        print(" ")?;
        let mut bytes = Vec::new();
        let read = io::stdin().lock().read_until(b'\n', &mut bytes);
        let has_ended = read.map_err(|error| Stop::Failed(format!("cannot read your move: {error}")))? == 0;
        let line = String::from_utf8_lossy(&bytes).trim().to_lowercase();
        // A terminal shows what was typed; a transcript of piped input should too.
        if has_ended || !io::stdin().is_terminal() {
            say(prose![line.as_str()])?;
        }
        match line.as_str() {
            _ if has_ended => return Ok(None),
            "quit" | "q" | "exit" => return Ok(None),
            "" => {}
            "hint" => say(match contest.best()? {
                Some(best) => prose!["Move to ", best.action, ". ", best.reason],
                None => prose!["No move wins against best play."],
            })?,
            _ => {
                let words =
                    line.split(|c: char| c.is_whitespace() || "(),".contains(c)).filter(|word| !word.is_empty());
                let Ok(typed) = words.map(str::parse).collect::<Result<Vec<i64>, _>>() else {
                    say(prose![
                        "Type ",
                        contest.names(),
                        " in whole numbers of up to 18 digits, or `hint`, or `quit`."
                    ])?;
                    continue;
                };
                match contest.judge(&typed)? {
                    Ok(target) => return Ok(Some(target)),
                    Err(reason) => say(prose!["Not a legal move: ", reason, "."])?,
                }
            }
        }
    }
}
