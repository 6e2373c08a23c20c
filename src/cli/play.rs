//! `play`: a game against the proved strategy, on standard input and output.

use std::io::{self, BufRead, IsTerminal};
use std::path::Path;

use itertools::Itertools;

use super::files::{self, Input};
use super::{Stop, print};
use crate::engine;
use crate::kernel::Theory;
use crate::language;
use crate::logic::{Content, Game, Name, Problem, statement_text};
use crate::methods::games::{Contest, contest};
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
    let file = language::parse(&source);
    let failed = |fault: String| Stop::Failed(format!("{}: {fault}", input.name()));
    // A sum is written out, as `Kayles(11) + Take(7)`.
    let is_written_out = game.contains('(');
    if is_written_out && (!start.is_empty() || game.contains(['\n', ';', '#', '{', '}'])) {
        return Err(Stop::Failed("give a game and its coordinates, or one sum such as 'Heap(3) + Heap(5)'".into()));
    }
    let question = if is_written_out { game.to_owned() } else { format!("{game}({})", start.iter().join(", ")) };
    let first = Name::from(question.trim_start_matches(['(', ' ']).split('(').next().unwrap_or_default().trim());
    let own = find_game(&file, &first).map_err(failed)?;
    if !is_written_out && own.coordinates.len() != start.len() {
        return Err(failed(format!("a position of {game} needs a number for each of: {}", own.coordinates.join(", "))));
    }
    // The kernel checks statements, so the question of who wins is put as one.
    let question = format!("solve {question}");
    let problem = language::parse(&match &file.statements[own.statement].exercise {
        Some(exercise) => {
            format!(
                "{}\n{question}\n}}",
                source[..exercise.span.end].trim_end_matches(';').strip_suffix('}').unwrap_or(&source)
            )
        }
        None => format!("{source}\n{question}"),
    });
    let (mut theory, statement) = (Theory::new(&problem), problem.statements.len() - 1);
    let parts = match (&problem.statements[statement].content, theory.fault(statement)) {
        (Ok(Content::Solve(parts)), None) => parts,
        (Err(fault), _) if is_written_out => return Err(failed(fault.message.clone())),
        _ => return Err(failed(format!("`{game}` cannot be used; `gnomon run` shows why"))),
    };
    if parts.iter().any(|part| !part.term().free_variables().is_empty()) {
        return Err(Stop::Failed("play starts from a position with a number for each coordinate".into()));
    }
    let solver = engine::solver_for(&mut theory);
    let mut contest = contest(Context::new(&theory, statement, &solver), parts)?;

    let rules = parts.iter().map(|part| problem.games[&part.game].statement).unique();
    print(&format!("{}\n\n", rules.filter_map(|place| statement_text(&problem, place)).join("\n")))?;
    say(prose!["Whoever cannot move ", if contest.is_misere() { "wins. " } else { "loses. " }, contest.method()])?;
    say(contest.instructions())?;
    print("\n")?;
    take_turns(&mut *contest, !goes_second).map(|()| 0)
}

fn find_game<'p>(problem: &'p Problem, name: &Name) -> Result<&'p Game, String> {
    problem.games.get(name).ok_or_else(|| {
        let fault =
            problem.statements.iter().find_map(|statement| Some((statement.line, statement.content.as_ref().err()?)));
        let hint = match fault {
            Some((line, fault)) => format!("line {line} has an error: {}", fault.message),
            None if problem.games.is_empty() => "the file defines none".to_owned(),
            None => format!("the file defines {}", problem.games.keys().join(", ")),
        };
        format!("there is no game `{name}`; {hint}")
    })
}

fn take_turns(contest: &mut dyn Contest, mut is_yours: bool) -> Result<(), Stop> {
    while !contest.is_over()? {
        if !is_yours {
            say(prose!["I move ", contest.answer()?])?;
        } else if !ask(contest)? {
            return say(prose!["The game is left unfinished."]);
        }
        is_yours = !is_yours;
    }
    let (stuck, you_win) = (if is_yours { "you" } else { "I" }, is_yours == contest.is_misere());
    say(prose!["At ", contest.state(), format!(" {stuck} cannot move. "), if you_win { "You win." } else { "I win." }])
}

/// Makes the person's next legal move; false if they quit or their input ends.
fn ask(contest: &mut dyn Contest) -> Result<bool, Stop> {
    loop {
        print(paragraph(&prose![contest.state(), ". Your move:"]).trim_end())?;
        print(" ")?;
        let mut bytes = Vec::new();
        let read = io::stdin().lock().read_until(b'\n', &mut bytes);
        let has_ended = read.map_err(|error| Stop::Failed(format!("cannot read your move: {error}")))? == 0;
        let line = String::from_utf8_lossy(&bytes).trim().to_owned();
        // A terminal shows what was typed; a transcript of piped input should too.
        if has_ended || !io::stdin().is_terminal() {
            say(prose![line.as_str()])?;
        }
        match line.to_lowercase().as_str() {
            _ if has_ended => return Ok(false),
            "quit" | "q" | "exit" => return Ok(false),
            "" => {}
            "hint" => say(match contest.hint()? {
                Some(best) => prose!["Move ", best],
                None => prose!["No move wins against best play."],
            })?,
            _ => match contest.accept(&line)? {
                Ok(()) => return Ok(true),
                Err(reason) => say(reason)?,
            },
        }
    }
}
