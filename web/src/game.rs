//! Play. Nothing is kept between requests: each gives all the person's moves so far. Words are sent as HTML.

use gnomon::play::{self, Match, PlayError, Player, Start, Turn};
use serde::{Deserialize, Serialize};

/// How many moves of each rule get a button.
const LISTED_MOVES: usize = 30;

#[derive(Serialize)]
pub struct Game {
    name: String,
    coordinates: Vec<String>,
    exercise: Option<String>,
    starts: Vec<String>,
}

pub fn list(source: &str) -> Vec<Game> {
    let game = |play::Game { name, coordinates, exercise, starts, .. }| Game { name, coordinates, exercise, starts };
    play::games(source).into_iter().map(game).collect()
}

#[derive(Deserialize)]
#[serde(remote = "Player", rename_all = "lowercase")]
enum PlayerName {
    Person,
    Gnomon,
}

#[derive(Deserialize)]
pub struct Record {
    source: String,
    position: String,
    exercise: Option<String>,
    #[serde(with = "PlayerName")]
    first: Player,
    moves: Vec<String>,
}

#[derive(Serialize)]
struct Move {
    typed: String,
    within: String,
    target: String,
}

impl From<play::Move> for Move {
    fn from(play::Move { typed, within, target, .. }: play::Move) -> Self {
        Self { typed, within: within.to_html(), target: target.to_html() }
    }
}

#[derive(Serialize)]
struct Pile {
    name: String,
    size: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Event {
    is_yours: bool,
    words: String,
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
enum Standing {
    Open {
        moves: Vec<Move>,
        has_more: bool,
        hint: String,
        best: Option<Move>,
    },
    Over {
        you_win: bool,
        words: String,
    },
    /// The last move is not legal.
    Refused {
        words: String,
    },
}

#[derive(Serialize)]
pub struct Board {
    rules: String,
    method: String,
    state: String,
    piles: Vec<Pile>,
    history: Vec<Event>,
    standing: Standing,
}

impl Record {
    pub fn replay(&self) -> Result<Board, PlayError> {
        let start = Start { position: &self.position, exercise: self.exercise.as_deref(), first: self.first };
        play::play(&self.source, start, |game| self.board(game))?
    }

    fn board(&self, game: &mut Match) -> Result<Board, PlayError> {
        let (mut typed, mut history) = (self.moves.iter(), Vec::new());
        let standing = loop {
            match game.turn()? {
                Turn::Answered(words) => history.push(Event { is_yours: false, words: words.to_html() }),
                Turn::Over(winner, words) => {
                    break Standing::Over { you_win: winner == Player::Person, words: words.to_html() };
                }
                Turn::Yours => {
                    let Some(next) = typed.next() else { break choices(game)? };
                    if let Err(reason) = game.make(next)? {
                        break Standing::Refused { words: reason.to_html() };
                    }
                    history.push(Event { is_yours: true, words: format!("You move to {}.", game.state().to_html()) });
                }
            }
        };
        Ok(Board {
            rules: game.rules().to_owned(),
            method: game.method().to_html(),
            state: game.state().to_html(),
            piles: game.piles().into_iter().map(|pile| Pile { name: pile.name.to_html(), size: pile.size }).collect(),
            history,
            standing,
        })
    }
}

fn choices(game: &mut Match) -> Result<Standing, PlayError> {
    let ((moves, has_more), hint) = (game.moves(LISTED_MOVES)?, game.hint()?);
    let moves = moves.into_iter().map(Move::from).collect();
    Ok(Standing::Open { moves, has_more, hint: hint.words.to_html(), best: hint.best.map(Move::from) })
}
