//! Games against the proved strategy: which a text defines, and the taking of turns.

use std::fmt;

use itertools::Itertools;

use crate::kernel::Theory;
use crate::logic::{self, Content, Position, Problem, statement_text, with_written_names, written_name};
pub use crate::methods::games::shown::{Move, Pile, Words};
use crate::methods::games::{Contest, contest};
use crate::solver::working::prose;
use crate::solver::{Context, GaveUp};
use crate::{engine, language, on_large_stack, output};

/// A game that a text defines.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Game {
    /// As it is written.
    pub name: String,
    /// The names of its coordinates.
    pub coordinates: Vec<String>,
    /// The exercise that defines it.
    pub exercise: Option<String>,
    /// The positions and sums that `solve` statements ask about, and that begin with this game.
    pub starts: Vec<String>,
}

/// Why play cannot start or go on.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PlayError {
    /// The text has no such game, or the position cannot be read.
    #[error("{0}")]
    Unreadable(String),
    /// The position is not one of the game, or is past a limit.
    #[error("cannot play: {0}")]
    Stuck(String),
}

impl From<GaveUp> for PlayError {
    fn from(reason: GaveUp) -> Self {
        Self::Stuck(reason.to_string())
    }
}

/// One side of a [`Match`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Player {
    /// The caller.
    Person,
    /// The proved strategy.
    Gnomon,
}

/// How a [`Match`] begins.
#[derive(Clone, Copy, Debug)]
pub struct Start<'a> {
    /// A position such as `Euclid(25, 7)`, or a sum such as `Heap(3) + Heap(5)`.
    pub position: &'a str,
    /// Where several exercises define a game of that name, the one that is meant.
    pub exercise: Option<&'a str>,
    /// Who moves first.
    pub first: Player,
}

impl Words {
    /// As text and MathML.
    pub fn to_html(&self) -> String {
        output::html::line(&self.0).into_string()
    }
}

impl fmt::Display for Words {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(output::text::paragraph(&self.0).trim_end())
    }
}

/// A way to win.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Hint {
    /// A sentence that gives the move and its reason, or says that there is none.
    pub words: Words,
    /// The move, if one was found.
    pub best: Option<Move>,
}

/// What comes next in a [`Match`].
#[derive(Clone, Debug)]
pub enum Turn {
    /// The person is to [`make`](Match::make) a move.
    Yours,
    /// gnomon has moved, and says how and why.
    Answered(Words),
    /// The winner, and a sentence on the end.
    Over(Player, Words),
}

/// A game in progress, from [`play`].
pub struct Match<'t> {
    contest: Box<dyn Contest + 't>,
    rules: String,
    is_yours: bool,
}

impl Match<'_> {
    /// The definitions of the games in play, in the problem language.
    pub fn rules(&self) -> &str {
        &self.rules
    }

    /// Who wins at the end, and how gnomon chooses its moves.
    pub fn method(&self) -> Words {
        let end = if self.contest.is_misere() { "wins. " } else { "loses. " };
        Words(prose!["Whoever cannot move ", end, self.contest.method()])
    }

    /// How a move is typed at the command line.
    pub fn instructions(&self) -> Words {
        Words(self.contest.instructions())
    }

    /// The position.
    pub fn state(&self) -> Words {
        Words(self.contest.state())
    }

    /// The position as numbers.
    pub fn piles(&self) -> Vec<Pile> {
        self.contest.piles()
    }

    /// Lets gnomon move if it is to, and says what happened.
    pub fn turn(&mut self) -> Result<Turn, PlayError> {
        if self.contest.is_over()? {
            let stuck = if self.is_yours { " you cannot move. " } else { " I cannot move. " };
            let (winner, end) = match self.is_yours == self.contest.is_misere() {
                true => (Player::Person, "You win."),
                false => (Player::Gnomon, "I win."),
            };
            return Ok(Turn::Over(winner, Words(prose!["At ", self.contest.state(), stuck, end])));
        }
        if self.is_yours {
            return Ok(Turn::Yours);
        }
        let answer = self.contest.answer()?;
        self.is_yours = true;
        Ok(Turn::Answered(Words(prose!["I move ", answer])))
    }

    /// Legal moves, at most `limit` of each rule or of each part of a sum; and whether there may be others.
    pub fn moves(&mut self, limit: usize) -> Result<(Vec<Move>, bool), PlayError> {
        let (moves, has_more) = self.contest.moves(limit)?;
        Ok((moves.into_iter().unique_by(|one| one.typed.clone()).collect(), has_more))
    }

    /// A winning move for the player to move.
    pub fn hint(&mut self) -> Result<Hint, PlayError> {
        Ok(match self.contest.hint()? {
            Some((words, best)) => Hint { words: Words(prose!["Move ", words]), best },
            None => Hint { words: Words(prose!["No move wins against best play."]), best: None },
        })
    }

    /// Makes the person's move, or says why it cannot be made.
    pub fn make(&mut self, typed: &str) -> Result<Result<(), Words>, PlayError> {
        if !self.is_yours {
            return Ok(Err(Words(prose!["It is not your turn."])));
        }
        let outcome = self.contest.accept(typed)?;
        self.is_yours = outcome.is_err();
        Ok(outcome.map_err(Words))
    }
}

/// The games that a text defines, in order.
pub fn games(source: &str) -> Vec<Game> {
    on_large_stack(|| {
        let problem = language::parse(source);
        let asked = problem.statements.iter().filter_map(|statement| match &statement.content {
            Ok(Content::Solve(parts)) if is_numeric(parts) => Some(parts),
            _ => None,
        });
        let describe = |(name, game): (&logic::Name, &logic::Game)| {
            let own = asked.clone().filter(|parts| parts[0].game == *name);
            Game {
                name: written_name(name).to_owned(),
                coordinates: game.coordinates.iter().map(ToString::to_string).collect(),
                exercise: exercise_of(&problem, game).map(|exercise| exercise.name.to_string()),
                starts: own.map(|parts| with_written_names(Position::sum(parts).to_string())).collect(),
            }
        };
        problem.games.iter().sorted_by_key(|(_, game)| game.statement).map(describe).collect()
    })
}

/// Solves a game of `source`, has the kernel check the strategy, and hands the match to `person`.
///
/// ```
/// use gnomon::play::{Player, Start, Turn, games, play};
///
/// let source = "game Take(n) { move n - k for 1 <= k <= 3 }  solve Take(10)";
/// let position = &games(source).remove(0).starts.remove(0);
/// let start = Start { position, exercise: None, first: Player::Person };
/// let winner = play(source, start, |game| loop {
///     match game.turn().unwrap() {
///         Turn::Yours => {
///             let best = game.hint().unwrap().best.unwrap();
///             game.make(&best.typed).unwrap().unwrap();
///         }
///         Turn::Answered(words) => println!("{words}"),
///         Turn::Over(winner, _) => break winner,
///     }
/// });
/// assert_eq!(winner, Ok(Player::Person));
/// ```
pub fn play<T: Send>(source: &str, start: Start, person: impl FnOnce(&mut Match) -> T + Send) -> Result<T, PlayError> {
    on_large_stack(|| {
        let problem = with_question(source, start).map_err(PlayError::Unreadable)?;
        let (mut theory, statement) = (Theory::new(&problem), problem.statements.len() - 1);
        let parts = match (&problem.statements[statement].content, theory.fault(statement)) {
            (Ok(Content::Solve(parts)), None) if is_numeric(parts) => Ok(parts),
            (Ok(Content::Solve(_)), None) => {
                Err("play starts from a position with a number for each coordinate".into())
            }
            (Err(fault), _) => Err(fault.message.clone()),
            _ => Err(format!("`{}` cannot be used; `gnomon run` shows why", start.position)),
        };
        let parts = parts.map_err(PlayError::Unreadable)?;
        let solver = engine::solver_for(&mut theory);
        let contest = contest(Context::new(&theory, statement, &solver), parts)?;
        let places = parts.iter().map(|part| problem.games[&part.game].statement).unique();
        let rules = places.filter_map(|place| statement_text(&problem, place)).join("\n");
        Ok(person(&mut Match { contest, rules, is_yours: start.first == Player::Person }))
    })
}

fn is_numeric(parts: &[Position]) -> bool {
    parts.iter().all(|part| part.term().free_variables().is_empty())
}

fn exercise_of<'p>(problem: &'p Problem, game: &logic::Game) -> Option<&'p logic::Exercise> {
    problem.statements[game.statement].exercise.as_deref()
}

/// The kernel checks statements, so the question of who wins is put as a last one.
fn with_question(source: &str, Start { position, exercise, .. }: Start) -> Result<Problem, String> {
    if position.contains(['\n', ';', '#', '{', '}']) {
        return Err("give one position, or one sum such as `Heap(3) + Heap(5)`".into());
    }
    let file = language::parse(source);
    let name = position.trim_start_matches(['(', ' ']).split('(').next().unwrap_or_default().trim();
    let named = file.games.iter().filter(|(own, _)| written_name(own) == name).map(|(_, game)| game);
    let is_elsewhere = |game| exercise_of(&file, game).map(|own| &*own.name) != exercise;
    let game = named.min_by_key(|&game| (is_elsewhere(game), game.statement)).ok_or_else(|| missing(&file, name))?;
    let text = match exercise_of(&file, game) {
        Some(exercise) => {
            let open = source[..exercise.span.end].trim_end_matches(';').strip_suffix('}').unwrap_or(source);
            format!("{open}\nsolve {position}\n}}")
        }
        None => format!("{source}\nsolve {position}"),
    };
    Ok(language::parse(&text))
}

fn missing(problem: &Problem, name: &str) -> String {
    let fault =
        problem.statements.iter().find_map(|statement| Some((statement.line, statement.content.as_ref().err()?)));
    let hint = match fault {
        Some((line, fault)) => format!("line {line} has an error: {}", fault.message),
        None if problem.games.is_empty() => "the file defines none".to_owned(),
        None => format!("the file defines {}", problem.games.keys().map(|x| written_name(x)).unique().join(", ")),
    };
    format!("there is no game `{name}`; {hint}")
}
