//! `play`: a game against the proved strategy, on standard input and output.

use std::fmt::Display;
use std::io::{self, BufRead, IsTerminal};
use std::path::Path;

use itertools::Itertools;

use super::files::{self, Input};
use super::{Stop, print};
use crate::play::{Match, PlayError, Player, Start, Turn, Words, games};
use crate::solver::working::prose;

impl From<PlayError> for Stop {
    fn from(error: PlayError) -> Self {
        Self::Failed(error.to_string())
    }
}

fn say(words: impl Display) -> Result<(), Stop> {
    print(&format!("{words}\n"))
}

pub(super) fn play(path: &Path, game: &str, start: &[i64], goes_second: bool) -> Result<u8, Stop> {
    if path.as_os_str() == "-" {
        return Err(Stop::Failed("`play` reads your moves from standard input, so the game must be in a file".into()));
    }
    let input = Input::File(path.to_owned());
    let source = input.read(files::PROBLEM_LIMIT).map_err(|fault| Stop::Failed(fault.message))?;
    let failed = |fault: String| Stop::Failed(format!("{}: {fault}", input.name()));
    // A sum is written out, as `Kayles(11) + Take(7)`.
    let is_written_out = game.contains('(');
    if is_written_out && !start.is_empty() {
        return Err(Stop::Failed("give a game and its coordinates, or one sum such as 'Heap(3) + Heap(5)'".into()));
    }
    if let Some(own) = games(&source).iter().find(|own| own.name == game)
        && own.coordinates.len() != start.len()
    {
        return Err(failed(format!("a position of {game} needs a number for each of: {}", own.coordinates.join(", "))));
    }
    let position = &if is_written_out { game.to_owned() } else { format!("{game}({})", start.iter().join(", ")) };
    let first = if goes_second { Player::Gnomon } else { Player::Person };
    match crate::play::play(&source, Start { position, exercise: None, first }, take_turns) {
        Err(PlayError::Unreadable(fault)) => Err(failed(fault)),
        played => played?.map(|()| 0),
    }
}

fn take_turns(game: &mut Match) -> Result<(), Stop> {
    say(format!("{}\n\n{}\n{}\n", game.rules(), game.method(), game.instructions()))?;
    loop {
        match game.turn()? {
            Turn::Answered(words) => say(words)?,
            Turn::Yours if ask(game)? => {}
            Turn::Yours => return say("The game is left unfinished."),
            Turn::Over(_, words) => return say(words),
        }
    }
}

/// Makes the person's next legal move; false if they quit or their input ends.
fn ask(game: &mut Match) -> Result<bool, Stop> {
    loop {
        print(&format!("{} ", Words(prose![game.state().0, ". Your move:"])))?;
        let mut bytes = Vec::new();
        let read = io::stdin().lock().read_until(b'\n', &mut bytes);
        let has_ended = read.map_err(|error| Stop::Failed(format!("cannot read your move: {error}")))? == 0;
        let line = String::from_utf8_lossy(&bytes).trim().to_owned();
        // A terminal shows what was typed; a transcript of piped input should too.
        if has_ended || !io::stdin().is_terminal() {
            say(Words(prose![line.as_str()]))?;
        }
        match line.to_lowercase().as_str() {
            _ if has_ended => return Ok(false),
            "quit" | "q" | "exit" => return Ok(false),
            "" => {}
            "hint" => say(game.hint()?.words)?,
            _ => match game.make(&line)? {
                Ok(()) => return Ok(true),
                Err(reason) => say(reason)?,
            },
        }
    }
}
