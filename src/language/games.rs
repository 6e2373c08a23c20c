//! Resolves the rules of games, and their positions.

use itertools::Itertools;

use super::kinds::with_negative_bounds;
use super::resolve::{Resolved, Resolver, check_arity, counted};
use super::surface::{Expr, GameRule, Item, Mention, Shape, Word};
use crate::logic::{Content, Diagnostic, Domain, Formula, Game, Move, Name, Position, Span, Term, Variable};

/// The summands, if each is of the form `G(...)`.
fn calls<'e, 'a>(expr: &'e Expr<'a>) -> Option<Vec<(Word<'a>, &'e [Expr<'a>], Span)>> {
    match &expr.shape {
        Shape::Group(contents) if contents.len() == 1 => calls(&contents[0]),
        Shape::Sum(summands) => {
            let parts = summands.iter().map(|summand| calls(&summand.value).filter(|_| !summand.subtracted));
            Some(parts.collect::<Option<Vec<_>>>()?.concat())
        }
        _ => expr.as_call().map(|(game, coordinates)| vec![(game, coordinates, expr.span)]),
    }
}

impl<'a> Resolver<'a> {
    /// A position, or a sum of them. `purpose` ends the sentence "only a position of a game can ...".
    pub fn positions(&mut self, expr: &Expr<'a>, purpose: &str) -> Resolved<Vec<Position>> {
        let Some(calls) = calls(expr) else {
            return Err(Diagnostic::new(format!("only a position of a game can {purpose}"))
                .label(expr.span, "not a position")
                .help("write a position like `Nim(3, 5)`, and a sum of them like `Heap(3) + Heap(5)`"));
        };
        let mut parts = Vec::new();
        for (game, coordinates, span) in calls {
            check_arity(game.text, self.scope.game(game)?.coordinates.len(), coordinates.len(), span)?;
            let coordinates = self.nested(1, span, |this| this.terms(coordinates))?;
            parts.push(Position { game: self.scope.locals.current(game.text), coordinates });
        }
        if parts.len() > 1 {
            self.check_normal_play(&parts, "a sum of games", expr.span)?;
        }
        Ok(parts)
    }

    fn check_normal_play(&self, parts: &[Position], what: &str, span: Span) -> Resolved<()> {
        let Some(part) = parts.iter().find(|part| self.scope.games[&part.game].misere) else { return Ok(()) };
        Err(Diagnostic::new(format!("{what} needs normal play, but `{}` is `misere`", super::written_name(&part.game)))
            .label(span, "played under `misere`")
            .help("give one game a coordinate for each heap, and ask who wins that"))
    }

    /// The value of a sum is the xor of those of its parts.
    pub fn grundy(&mut self, position: &Expr<'a>) -> Resolved<Term> {
        let parts = self.positions(position, "have a Grundy value")?;
        self.check_normal_play(&parts, "a Grundy value", position.span)?;
        self.chained(parts.len() - 1, position.span, |_| Ok(Position::value(&parts)))
    }

    pub fn solution(&mut self, start: &Expr<'a>) -> Resolved<Content> {
        if let Some(game) = start.as_word() {
            let coordinates = self.scope.game(game)?.coordinates.iter().map_into().collect();
            return Ok(Content::Solve(vec![Position { game: self.scope.locals.current(game.text), coordinates }]));
        }
        let parts = self.positions(start, "be solved")?;
        let terms = parts.iter().flat_map(|part| &part.coordinates).collect_vec();
        let written = calls(start).into_iter().flatten().flat_map(|(_, coordinates, _)| coordinates);
        for (place, (term, expr)) in terms.iter().zip(written).enumerate() {
            let is_new_variable = matches!(term, Term::Variable(_)) && !terms[..place].contains(term);
            if !is_new_variable && !term.free_variables().is_empty() {
                let shape = parts.iter().map(|part| format!("{}(...)", super::written_name(&part.game))).join(" + ");
                return Err(Diagnostic::new("a coordinate in `solve` is a number or a variable of its own")
                    .label(expr.span, "neither")
                    .help(format!("for such positions, state a claim: `prove {shape} is losing`")));
            }
        }
        Ok(Content::Solve(parts))
    }

    pub fn game(
        &mut self,
        name: Word<'a>,
        coordinates: &[Expr<'a>],
        rules: &[GameRule<'a>],
        statement: usize,
    ) -> Resolved<Game> {
        let coordinates = coordinates.iter().map(|coordinate| match coordinate.as_word() {
            Some(word) => self.introduce(word),
            None => Err(Diagnostic::new("the coordinates of a game are variables")
                .label(coordinate.span, "not a variable")
                .help("fix a value when solving, as in `solve Race(t, 10, 100)`")),
        });
        let coordinates = coordinates.try_collect()?;
        let (positions, over, moves) = (Vec::new(), Formula::Truth(false), Vec::new());
        let mut game = Game { statement, coordinates, positions, over, moves, misere: false };
        for rule in rules {
            match rule {
                GameRule::Positions(items) => {
                    for item in items {
                        check_natural(item)?;
                        if let Item::Condition(condition) = item {
                            game.positions.push(self.formula(condition)?);
                        }
                    }
                }
                GameRule::Over(condition) => game.over = game.over.or(self.formula(condition)?),
                GameRule::Move { span, target, range } => {
                    game.moves.push(self.moves(name, &game, *span, target, range)?)
                }
                GameRule::Misere => game.misere = true,
            }
            let variables = std::mem::take(&mut self.mentions.variables);
            if let (GameRule::Positions(_) | GameRule::Over(_), Some((stray, span))) =
                (rule, variables.first_key_value())
            {
                return Err(Diagnostic::new(format!("`{stray}` is not a coordinate of `{}`", name.text))
                    .label(*span, "has no value")
                    .help(format!("add it to the coordinates, or define it with `let {stray} = ...`")));
            }
        }
        Ok(game)
    }

    fn moves(
        &mut self,
        name: Word<'a>,
        game: &Game,
        span: Span,
        target: &Expr<'a>,
        items: &[Item<'a>],
    ) -> Resolved<Move> {
        let arity = game.coordinates.len();
        let is_game = |word: &Word| word.text == name.text || self.scope.game(*word).is_ok();
        let is_position = |word: &Word| is_game(word) && !self.bound.contains(&word.text);
        let parts =
            match (calls(target).filter(|calls| calls.iter().all(|(word, ..)| is_position(word))), &target.shape) {
                (Some(calls), _) => calls,
                (_, Shape::Group(contents)) => vec![(name, &contents[..], target.span)],
                _ => vec![(name, std::slice::from_ref(target), target.span)],
            };
        for &(word, written, span) in &parts {
            if word.text != name.text {
                return Err(Diagnostic::new(format!(
                    "a move in `{}` can leave only positions of that game",
                    name.text
                ))
                .label(span, "another game")
                .help("add a coordinate that says which rules apply"));
            }
            if written.len() != arity {
                let message =
                    format!("a position has {}, but this move gives {}", counted(arity, "coordinate"), written.len());
                return Err(Diagnostic::new(message)
                    .label(span, "where the move lands")
                    .help(format!("give the new value of each of ({})", game.coordinates.join(", "))));
            }
        }
        for item in items {
            if matches!(item, Item::Variable(word, _) if game.coordinates.contains(&word.text.into())) {
                check_natural(item)?;
            }
        }
        let declared = self.declare(items)?;
        for (word, is_closed) in self.bounded_constants(items) {
            if !is_closed {
                let fault = format!("`{}` may be the constant, or a choice of the player's", word.text);
                return Err(Diagnostic::new(fault).label(word.span, "ambiguous").help(format!(
                    "for a choice, write `for natural {}, ...`; for the constant, put it on the right of the condition",
                    word.text
                )));
            }
            self.bound.push(word.text);
        }
        let target: Vec<_> = parts.iter().flat_map(|(_, written, _)| *written).map(|x| self.term(x)).try_collect()?;
        let mut choices = self.range(declared, items)?;
        self.bound.truncate(arity);
        if self.is_current() {
            let is_open = |name: &Name| !game.coordinates.contains(name) && choices.domain(name).is_none();
            let signed = with_negative_bounds(&choices.conditions, self.scope, &is_open);
            choices.variables.extend(signed.into_iter().map(|name| Variable { name, domain: Domain::Integer }));
        }
        choices.list_variables(&target);
        choices.variables.retain(|choice| !game.coordinates.contains(&choice.name));
        Ok(Move { span, target, choices })
    }
}

fn check_natural(item: &Item) -> Resolved<()> {
    if !matches!(item, Item::Variable(_, Mention::Declared(Domain::Integer | Domain::Real))) {
        return Ok(());
    }
    Err(Diagnostic::new("the coordinates of a game are natural numbers")
        .label(item.span(), "cannot be declared")
        .help("remove the `real` or `integer`"))
}
