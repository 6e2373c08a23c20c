//! A whole problem in the exact notation, which is a certificate's `source`. Reading it guesses nothing.

use std::fmt::Write;

use itertools::Itertools;
use pest::iterators::Pair;

use super::notation::{Claim, Exact, Level, Read, Rule, formula, list, named, next, next_term, parse_all, terms};
use super::{
    Application, Arbitrary, Board, Clause, Content, Definition, Diagnostic, Domain, Formula, Game, Method, Move, Name,
    Pattern, Problem, Range, Span, Start, Statement, Term, Variable,
};

fn formulas_text(formulas: &[Formula]) -> String {
    format!("({})", formulas.iter().map(|formula| Claim(formula, false)).format(", "))
}

fn range_text(Range { variables, conditions }: &Range) -> String {
    let variables = variables.iter().map(|Variable { name, domain }| format!("{} {name}", domain.name())).join(", ");
    let variables = if variables.is_empty() { variables } else { format!(" for {variables}") };
    if conditions.is_empty() { variables } else { format!("{variables} with {}", formulas_text(conditions)) }
}

impl Problem {
    pub fn to_exact(&self) -> String {
        let (mut text, mut line) = (String::new(), 1);
        for (place, statement) in self.statements.iter().enumerate() {
            let gap = if place > 0 && statement.line <= line { " ".into() } else { "\n".repeat(statement.line - line) };
            let _ = write!(text, "{gap}{};", self.exact_statement(place).as_deref().unwrap_or("unread"));
            line = line.max(statement.line);
        }
        text
    }

    fn exact_statement(&self, place: usize) -> Option<String> {
        let (term, claim) = (|term| Exact(term, Level::Sum).to_string(), |claim| Claim(claim, false));
        Some(match self.statements[place].content.as_ref().ok()? {
            Content::Let(name) => {
                let Definition { parameters, clauses } = self.definitions.get(name)?;
                let clause = &clauses[clauses.binary_search_by_key(&place, |clause| clause.statement).ok()?];
                let arguments = clause.patterns.iter().map(|pattern| match pattern {
                    Pattern::Numeral(value) => i64::from(*value).into(),
                    Pattern::Variable { name, offset } => Term::from(name) + i64::from(*offset),
                });
                let (arguments, parameters) = (arguments.collect(), parameters.iter().map_into().collect());
                let head = Term::Apply(Application { name: name.clone(), arguments, parameters }.into());
                format!("let {} = {}{}", Exact(&head, Level::Sum), term(&clause.body), range_text(&clause.guard))
            }
            Content::Game(name) if let Some(Board { parameters, starts, pair, merge, .. }) = self.boards.get(name) => {
                let starts = starts.iter().map(|Start { value, index, low, high, condition }| {
                    format!(" start ({}, {index} = {}..{}, {})", term(value), term(low), term(high), claim(condition))
                });
                let head = format!("board {name}({}) replace ({})", parameters.join(", "), pair.join(", "));
                format!("{head} by {}{}", term(merge), starts.format(""))
            }
            Content::Game(name) => {
                let Game { coordinates, positions, over, moves, misere, .. } = self.games.get(name)?;
                let moves = moves.iter().map(|x| format!(" move ({}){}", list(&x.target), range_text(&x.choices)));
                let head = format!("game {name}({}){}", coordinates.join(", "), if *misere { " misere" } else { "" });
                format!("{head} positions {} over when {}{}", formulas_text(positions), claim(over), moves.format(""))
            }
            Content::Prove { label, claim: formula, range } => {
                let label = label.as_ref().map(|label| format!("{label}: ")).unwrap_or_default();
                format!("prove {label}{}{}", claim(formula), range_text(range))
            }
            Content::Derive { term: sum, range, method } => {
                let method = method.map(|method| format!(" by {}", method.name())).unwrap_or_default();
                format!("derive {}{}{method}", term(sum), range_text(range))
            }
            Content::Sequences(names, Arbitrary { domain, is_indexed }) => {
                format!("{} {} {}", domain.name(), if *is_indexed { "sequence" } else { "parameter" }, names.join(", "))
            }
            Content::Assume { claim: formula, range } => format!("assume {}{}", claim(formula), range_text(range)),
            Content::Compute(value) => format!("compute {}", term(value)),
            Content::Find { claim: formula, range } => format!("find {}{}", claim(formula), range_text(range)),
            Content::Solve(parts) => {
                format!("solve {}", parts.iter().map(|x| format!("{}({})", x.game, list(&x.coordinates))).format(" + "))
            }
        })
    }

    pub fn from_exact(text: &str) -> Read<Self> {
        let (mut problem, mut line, mut counted) = (Self::default(), 1, 0);
        for pair in parse_all(Rule::whole_problem, text)?.filter(|pair| pair.as_rule() != Rule::EOI) {
            let span = Span { start: pair.as_span().start(), end: pair.as_span().end() };
            (line, counted) = (line + text[counted..span.start].matches('\n').count(), span.start);
            let content = match pair.as_rule() {
                Rule::unread => Err(Diagnostic::new("the statement had an error")),
                _ => Ok(problem.content(pair, span).map_err(|fault| format!("line {line} of its source: {fault}"))?),
            };
            problem.statements.push(Statement::new(span, line, content));
        }
        problem.check_names()?;
        Ok(problem)
    }

    /// Enters what the statement defines.
    fn content(&mut self, pair: Pair<Rule>, span: Span) -> Read<Content> {
        let (rule, statement, mut parts) = (pair.as_rule(), self.statements.len(), pair.into_inner().peekable());
        let mut optional = |rule| parts.next_if(|part| part.as_rule() == rule);
        let name = optional(Rule::name).map(|name| Name::from(name.as_str()));
        let twice = |name: &Name| Err(format!("`{name}` is defined twice"));
        Ok(match (rule, name) {
            (Rule::clause, _) => {
                let Term::Apply(head) = next_term(&mut parts)? else { return Err("a clause has no head".into()) };
                let (patterns, parameters) =
                    (head.arguments.iter().map(pattern).try_collect()?, names(&head.parameters)?);
                let clause =
                    Clause { statement, patterns, body: next_term(&mut parts)?, guard: range(next(&mut parts)?)? };
                let new = || Definition { parameters: parameters.clone(), clauses: Vec::new() };
                let known = self.definitions.entry(head.name.clone()).or_insert_with(new);
                known.clauses.push(clause);
                if known.parameters != parameters || known.clauses[0].patterns.len() != head.arguments.len() {
                    return twice(&head.name);
                }
                Content::Let(head.name.clone())
            }
            (Rule::game, Some(name)) => {
                let coordinates = names(&terms(next(&mut parts)?)?)?;
                let misere = parts.next_if(|part| part.as_rule() == Rule::misere).is_some();
                let (positions, over) = (formulas(next(&mut parts)?)?, formula(next(&mut parts)?)?);
                let moves = parts.map(Pair::into_inner).map(|mut parts| {
                    Read::Ok(Move { span, target: terms(next(&mut parts)?)?, choices: range(next(&mut parts)?)? })
                });
                let game = Game { statement, coordinates, positions, over, moves: moves.try_collect()?, misere };
                self.games.insert(name.clone(), game).map_or(Ok(Content::Game(name.clone())), |_| twice(&name))?
            }
            (Rule::arbitrary, _) => {
                let domain = named(&Domain::ALL, Domain::name, &next(&mut parts)?)?;
                let kind = Arbitrary { domain, is_indexed: parts.next_if(|x| x.as_rule() == Rule::sequence).is_some() };
                let names = parts.map(|name| Name::from(name.as_str())).collect_vec();
                let repeated = names.iter().find(|&name| self.sequences.insert(name.clone(), kind).is_some());
                repeated.map_or(Ok(Content::Sequences(names.clone(), kind)), twice)?
            }
            (Rule::board, Some(name)) => {
                let parameters = names(&terms(next(&mut parts)?)?)?;
                let pair = names(&terms(next(&mut parts)?)?)?.try_into().map_err(|_| "a board replaces two numbers")?;
                let merge = next_term(&mut parts)?;
                let starts = parts.map(Pair::into_inner).map(|mut parts| {
                    let (value, index) = (next_term(&mut parts)?, next(&mut parts)?.as_str().into());
                    let (low, high) = (next_term(&mut parts)?, next_term(&mut parts)?);
                    Read::Ok(Start { value, index, low, high, condition: formula(next(&mut parts)?)? })
                });
                let board = Board { statement, parameters, starts: starts.try_collect()?, pair, merge };
                self.boards.insert(name.clone(), board).map_or(Ok(Content::Game(name.clone())), |_| twice(&name))?
            }
            (Rule::solve, _) => Content::Solve(super::notation::positions(parts)?),
            (Rule::compute, _) => Content::Compute(next_term(&mut parts)?),
            (Rule::derive, _) => Content::Derive {
                term: next_term(&mut parts)?,
                range: range(next(&mut parts)?)?,
                method: parts.next().map(|name| named(&Method::ALL, Method::name, &name)).transpose()?,
            },
            (_, label) => {
                let (claim, range) = (formula(next(&mut parts)?)?, range(next(&mut parts)?)?);
                match rule {
                    Rule::find => Content::Find { claim, range },
                    Rule::assume => Content::Assume { claim, range },
                    _ => Content::Prove { label, claim, range },
                }
            }
        })
    }
}

fn formulas(pair: Pair<Rule>) -> Read<Vec<Formula>> {
    pair.into_inner().map(formula).collect()
}

fn range(pair: Pair<Rule>) -> Read<Range> {
    let mut range = Range::default();
    for part in pair.into_inner() {
        if part.as_rule() == Rule::formulas {
            range.conditions = formulas(part)?;
        } else {
            let mut words = part.into_inner();
            let domain = named(&Domain::ALL, Domain::name, &next(&mut words)?)?;
            range.variables.push(Variable { name: next(&mut words)?.as_str().into(), domain });
        }
    }
    Ok(range)
}

fn names(terms: &[Term]) -> Read<Vec<Name>> {
    let name = |term: &Term| {
        if let Term::Variable(name) = term { Ok(name.clone()) } else { Err(format!("`{term}` is no variable")) }
    };
    terms.iter().map(name).collect()
}

fn pattern(term: &Term) -> Read<Pattern> {
    let numeral = |term: &Term| term.as_rational()?.to_i64()?.try_into().ok();
    let pattern = match term {
        Term::Variable(name) => Some(Pattern::Variable { name: name.clone(), offset: 0 }),
        Term::Add(parts) if let [Term::Variable(name), offset] = &parts[..] => {
            numeral(offset).map(|offset| Pattern::Variable { name: name.clone(), offset })
        }
        _ => numeral(term).map(Pattern::Numeral),
    };
    pattern.ok_or_else(|| format!("`{term}` is no argument of a definition"))
}
