//! Resolves a written proof, and gives each link its place.

use itertools::Itertools;

use super::parameters::Parameters;
use super::resolve::{Resolved, Resolver};
use super::surface::{Argument, Expr, Line, Shape};
use super::{Diagnostic, Formula, Place, Plan, ProofStep, Span, Term, WrittenProof};
use super::{Names, Range};
use crate::logic::Witnesses;

/// Counts lines as it moves forward through the source.
pub(super) struct Cursor {
    pub offset: usize,
    pub line: usize,
}

impl Cursor {
    /// `span`, on the line of the offset `at`.
    fn place(&mut self, source: &str, span: Span, at: usize) -> Place {
        self.line += source[self.offset..at].matches('\n').count();
        self.offset = at;
        Place { span, at, line: self.line }
    }
}

impl<'a> Resolver<'a> {
    pub fn proof(&mut self, argument: &Argument<'a>, mut cursor: Cursor) -> Resolved<WrittenProof> {
        let heading = cursor.place(self.source, argument.heading, argument.heading.start);
        let plan = match argument.measure.as_ref().map(|measure| self.term(measure)).transpose()? {
            None => Plan::Direct,
            Some(measure) if argument.is_strong => Plan::Strong(measure),
            Some(Term::Variable(name)) => Plan::Induction(name),
            Some(measure) => {
                return Err(Diagnostic::new(format!("induction is on a variable, and `{measure}` is not one"))
                    .label(heading.span, "no variable to step")
                    .help("`proof by strong induction on ...` takes any measure"));
            }
        };
        let steps = self.block(&argument.lines, !matches!(plan, Plan::Direct), &mut cursor)?;
        Ok(WrittenProof { heading, plan, steps })
    }

    fn block(&mut self, lines: &[Line<'a>], mut admits_base: bool, cursor: &mut Cursor) -> Resolved<Vec<ProofStep>> {
        let (outer, source, mut steps) = (self.bound.len(), self.source, Vec::new());
        for line in lines {
            let mut place = |span: &Span| cursor.place(source, *span, span.start);
            steps.push(match line {
                Line::Have(parts) => ProofStep::Have(self.chain(parts, cursor)?),
                Line::Case(span, condition, inner) => {
                    ProofStep::Case(place(span), self.formula(condition)?, self.block(inner, false, cursor)?)
                }
                Line::Base(span, inner) if std::mem::take(&mut admits_base) => {
                    ProofStep::Base(place(span), self.block(inner, false, cursor)?)
                }
                Line::Base(span, _) => {
                    return Err(Diagnostic::new("there can be no `base` here")
                        .label(*span, "out of place")
                        .help("an induction has one `base`, outside any `case` and before any `obtain` or `take`; other first values are cases"));
                }
                Line::Let(span, name, value) => {
                    let step = ProofStep::Let(place(span), self.binder(*name)?, self.term(value)?);
                    self.bound.push(name.text);
                    step
                }
                Line::Move(span, target) => ProofStep::Move(place(span), self.terms(target)?),
                Line::Take(span, written) => {
                    let mut choices = Vec::new();
                    for (name, value) in written {
                        choices.push((name.text.into(), self.term(value)?));
                        self.bound.push(name.text);
                    }
                    admits_base = false;
                    ProofStep::Take(place(span), choices)
                }
                Line::Obtain(span, domain, words, property) => {
                    let names = words.iter().map(|word| self.binder(*word)).try_collect()?;
                    self.bound.extend(words.iter().map(|word| word.text));
                    admits_base = false;
                    ProofStep::Obtain(place(span), Witnesses { domain: *domain, names, property: self.formula(property)? })
                }
            });
        }
        self.bound.truncate(outer);
        Ok(steps)
    }

    /// Each part after the first goes on from a modulus.
    fn chain(&mut self, parts: &[Expr<'a>], cursor: &mut Cursor) -> Resolved<Vec<(Place, Formula)>> {
        let mut links = Vec::<(Place, Formula)>::new();
        for part in parts {
            let Shape::Chain(chain) = &part.shape else {
                links.push((cursor.place(self.source, part.span, part.span.start), self.formula(part)?));
                continue;
            };
            let mut formulas = self.links(chain, part.span)?;
            if let Some((_, before)) = links.last() {
                formulas[0] = match (before, formulas[0].clone()) {
                    (Formula::Congruent { right: left, .. }, Formula::Congruent { right, modulus, .. }) => {
                        Formula::Congruent { left: left.clone(), right, modulus }
                    }
                    (Formula::Congruent { right: left, .. }, Formula::Compare(_, relation, right)) => {
                        left.compare(relation, right)
                    }
                    _ => {
                        return Err(Diagnostic::new("only a chain of comparisons or congruences can go on")
                            .label(chain.relations[0].1, "nothing to go on from")
                            .help("start a new `have`"));
                    }
                };
            }
            for (((left, right), (_, sign)), formula) in
                chain.sides.iter().tuple_windows().zip(&chain.relations).zip(formulas)
            {
                let shows_left = links.is_empty() && !self.text(left.span.to(*sign)).contains('\n');
                let span = if shows_left { left.span } else { *sign }.to(right.span);
                links.push((cursor.place(self.source, span, right.span.start), formula));
            }
        }
        Ok(links)
    }
}

impl WrittenProof {
    /// Passes parameters to the applications, and rejects any variable that the claim does not have.
    pub(super) fn complete(&mut self, parameters: &Parameters, range: &Range) -> Resolved<()> {
        let names = range.variables.iter().map(|variable| variable.name.clone()).collect();
        match &mut self.plan {
            Plan::Direct => {}
            Plan::Induction(name) => check_known(self.heading, [name.clone()].into(), &names)?,
            Plan::Strong(measure) => {
                *measure = parameters.term(measure);
                check_known(self.heading, measure.free_variables(), &names)?;
            }
        }
        complete(&mut self.steps, parameters, names)
    }
}

fn complete(steps: &mut [ProofStep], parameters: &Parameters, mut names: Names) -> Resolved<()> {
    let formula = |place: Place, formula: &mut Formula, names: &Names| {
        *formula = parameters.formula(formula);
        check_known(place, formula.free_variables(), names)
    };
    let term = |place: Place, term: &mut Term, names: &Names| {
        *term = parameters.term(term);
        check_known(place, term.free_variables(), names)
    };
    for step in steps {
        match step {
            ProofStep::Have(links) => links.iter_mut().try_for_each(|(place, link)| formula(*place, link, &names))?,
            ProofStep::Case(place, condition, inner) => {
                formula(*place, condition, &names)?;
                complete(inner, parameters, names.clone())?;
            }
            ProofStep::Base(_, inner) => complete(inner, parameters, names.clone())?,
            ProofStep::Let(place, name, value) => {
                term(*place, value, &names)?;
                introduce(*place, name, &mut names)?;
            }
            ProofStep::Obtain(place, witnesses) => {
                witnesses.names.iter().try_for_each(|name| introduce(*place, name, &mut names))?;
                formula(*place, &mut witnesses.property, &names)?;
            }
            ProofStep::Move(place, target) => target.iter_mut().try_for_each(|x| term(*place, x, &names))?,
            ProofStep::Take(place, choices) => {
                for (name, value) in choices {
                    term(*place, value, &names)?;
                    names.insert(name.clone());
                }
            }
        }
    }
    Ok(())
}

fn introduce(place: Place, name: &crate::logic::Name, names: &mut Names) -> Resolved<()> {
    if names.insert(name.clone()) {
        return Ok(());
    }
    Err(Diagnostic::new(format!("`{name}` already has a meaning in this proof"))
        .label(place.span, "named again")
        .help("pick another letter; to suppose that a variable has some value, use `case`"))
}

fn check_known(place: Place, used: Names, known: &Names) -> Resolved<()> {
    let Some(stray) = used.difference(known).next() else { return Ok(()) };
    Err(Diagnostic::new(format!("`{stray}` is not a variable of the claim"))
        .label(place.span, format!("`{stray}` has no value"))
        .help(format!("keep to the claim's own letters, or first say what it stands for: `let {stray} = ...`")))
}
