//! Resolves a written proof, and gives each link its place.

use itertools::Itertools;

use super::parameters::Parameters;
use super::resolve::{Resolved, Resolver};
use super::surface::{Argument, Expr, Line, Shape};
use super::{Diagnostic, Formula, Place, Plan, ProofStep, Span, Term, WrittenProof};
use super::{Names, Range};
use crate::logic::{Name, Reason, SIDES, Witnesses, WrittenLink};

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
        self.bound.extend(SIDES);
        let steps = self.block(&argument.lines, &plan, &mut cursor)?;
        Ok(WrittenProof { heading, plan, steps })
    }

    /// Only the outermost block has the plan of the proof.
    fn block(&mut self, lines: &[Line<'a>], plan: &Plan, cursor: &mut Cursor) -> Resolved<Vec<ProofStep>> {
        let (outer, source, mut steps) = (self.bound.len(), self.source, Vec::new());
        let mut admits_base = !matches!(plan, Plan::Direct);
        let mut admits_step = admits_base;
        for line in lines {
            let mut place = |span: &Span| cursor.place(source, *span, span.start);
            let step = match line {
                Line::Have(parts) => {
                    let mut links = self.chain(parts, cursor)?;
                    if let Formula::Compare(Term::Variable(name), relation, value) = links[0].formula.clone()
                        && *name == *SIDES[2]
                    {
                        let [left, right] = [0, 1].map(|at| Term::variable(SIDES[at]).compare(relation, &value));
                        steps.push(ProofStep::Have(vec![WrittenLink { formula: left, ..links[0].clone() }]));
                        links[0].formula = right;
                    }
                    ProofStep::Have(links)
                }
                Line::Lemma(span, formula, inner)
                | Line::Case(span, formula, inner)
                | Line::Suppose(span, formula, inner) => {
                    let step = match line {
                        Line::Lemma(..) => ProofStep::Lemma,
                        Line::Case(..) => ProofStep::Case,
                        _ => ProofStep::Suppose,
                    };
                    step(place(span), self.formula(formula)?, self.block(inner, &Plan::Direct, cursor)?)
                }
                Line::Symmetry(span, condition) => {
                    admits_base = false;
                    ProofStep::Symmetry(place(span), self.formula(condition)?)
                }
                Line::Base(span, at, inner) if admits_base => {
                    if let (Some((word, _)), Plan::Induction(n) | Plan::Strong(Term::Variable(n))) = (at, plan)
                        && word.text != &**n
                    {
                        return Err(Diagnostic::new(format!("the induction is on `{n}`, and not on `{}`", word.text))
                            .label(word.span, "another letter")
                            .help(format!("write `base {n} = ...`")));
                    }
                    let (place, value) = (place(span), at.as_ref().map(|(_, value)| self.term(value)).transpose()?);
                    ProofStep::Base(place, value, self.block(inner, &Plan::Direct, cursor)?)
                }
                Line::Base(span, ..) => {
                    return Err(Diagnostic::new("there can be no `base` here").label(*span, "out of place").help(
                        "a `base` belongs to an induction, outside any other block and before any `obtain` or `take`",
                    ));
                }
                Line::Step(span, at, inner) if std::mem::take(&mut admits_step) => {
                    let (place, mut assumed) = (place(span), None);
                    if let Some((letter, value)) = at {
                        self.bound.push(letter.text);
                        assumed = Some((self.binder(*letter)?, self.term(value)?));
                    }
                    ProofStep::Step(place, assumed, self.block(inner, &Plan::Direct, cursor)?)
                }
                Line::Step(span, ..) => {
                    return Err(Diagnostic::new("there can be no `step` here")
                        .label(*span, "out of place")
                        .help("an induction has one `step`, outside any other block; cases go inside it"));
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
                    ProofStep::Obtain(
                        place(span),
                        Witnesses { domain: *domain, names, property: self.formula(property)? },
                    )
                }
            };
            steps.push(step);
        }
        self.bound.truncate(outer);
        Ok(steps)
    }

    /// Each part after the first goes on from a modulus or a reason.
    fn chain(&mut self, parts: &[(Expr<'a>, Option<Reason>)], cursor: &mut Cursor) -> Resolved<Vec<WrittenLink>> {
        let mut links = Vec::<WrittenLink>::new();
        for (part, reason) in parts {
            let Shape::Chain(chain) = &part.shape else {
                let place = cursor.place(self.source, part.span, part.span.start);
                links.push(WrittenLink { place, formula: self.formula(part)?, reason: reason.clone() });
                continue;
            };
            let mut formulas = self.links(chain, part.span)?;
            if let Some(before) = links.last() {
                let end = match &before.formula {
                    Formula::Congruent { right, .. } | Formula::Compare(_, _, right) => Some(right.clone()),
                    _ => None,
                };
                formulas[0] = match (end, formulas[0].clone()) {
                    (Some(left), Formula::Congruent { right, modulus, .. }) => {
                        Formula::Congruent { left, right, modulus }
                    }
                    (Some(left), Formula::Compare(_, relation, right)) => left.compare(relation, right),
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
                links.push(WrittenLink {
                    place: cursor.place(self.source, span, right.span.start),
                    formula,
                    reason: None,
                });
            }
            if let Some(last) = links.last_mut() {
                last.reason.clone_from(reason);
            }
        }
        Ok(links)
    }
}

impl WrittenProof {
    /// Passes parameters to the applications, and rejects any variable that the claim does not have.
    pub(super) fn complete(&mut self, parameters: &Parameters, range: &Range) -> Resolved<()> {
        let names = range.variables.iter().map(|variable| variable.name.clone()).collect();
        let counter = match &mut self.plan {
            Plan::Direct => Names::new(),
            Plan::Induction(name) => [name.clone()].into(),
            Plan::Strong(measure) => {
                *measure = parameters.term(measure);
                measure.free_variables()
            }
        };
        check_known(self.heading, counter.clone(), &names)?;
        complete(&mut self.steps, parameters, &counter, names)
    }
}

/// `counter` has the letters that the induction is on.
fn complete(steps: &mut [ProofStep], parameters: &Parameters, counter: &Names, mut names: Names) -> Resolved<()> {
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
            ProofStep::Have(links) => {
                let names = names.iter().cloned().chain(SIDES[..2].iter().map(|&side| side.into())).collect();
                links.iter_mut().try_for_each(|link| formula(link.place, &mut link.formula, &names))?;
            }
            ProofStep::Case(place, condition, inner)
            | ProofStep::Suppose(place, condition, inner)
            | ProofStep::Lemma(place, condition, inner) => {
                formula(*place, condition, &names)?;
                complete(inner, parameters, counter, names.clone())?;
            }
            ProofStep::Symmetry(place, condition) => formula(*place, condition, &names)?,
            ProofStep::Base(place, value, inner) => {
                value.iter_mut().try_for_each(|value| term(*place, value, &names))?;
                complete(inner, parameters, counter, names.clone())?;
            }
            ProofStep::Step(place, assumed, inner) => {
                let mut names = names.clone();
                // The step's own letter takes the place of the claim's.
                if let Some((letter, _)) = assumed.as_ref().filter(|(letter, _)| !counter.contains(letter)) {
                    introduce(*place, letter, &mut names)?;
                    names.retain(|name| !counter.contains(name));
                }
                let hidden = counter.iter().find(|name| !names.contains(*name)).cloned();
                complete(inner, parameters, counter, names).map_err(|fault| match (hidden, &assumed) {
                    (Some(n), Some((k, _))) if fault.message.starts_with(&format!("`{n}` is not")) => Diagnostic {
                        message: format!("this step is written in `{k}`, and not in `{n}`"),
                        help: Vec::new(),
                        ..fault
                    },
                    _ => fault,
                })?;
            }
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

fn introduce(place: Place, name: &Name, names: &mut Names) -> Resolved<()> {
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
