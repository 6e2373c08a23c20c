//! Resolves conditions and `for` clauses.

use itertools::Itertools;

use super::fractions::by_numerator;
use super::mistakes::{ambiguous, excerpt, not_among};
use super::resolve::{Resolved, Resolver};
use super::surface::{Chain, Connective, Expr, Item, Joint, Mention, Shape, Word};
use super::{Diagnostic, Formula, Name, Outcome, Property, Range, Relation, Span, Term, Variable};
use crate::logic::Fate;

/// The place of the `mod` in an expression that ends in an unbracketed `mod m`.
pub(super) fn trailing_modulus(expr: &Expr) -> Option<(Span, Span)> {
    match &expr.shape {
        Shape::Sum(summands) => trailing_modulus(&summands.last()?.value),
        Shape::Product(operands) => {
            let (before, modulus) = operands.iter().tuple_windows().find(|(_, next)| next.joint == Joint::Mod)?;
            Some((before.span, modulus.span))
        }
        _ => None,
    }
}

impl<'a> Resolver<'a> {
    pub fn formula(&mut self, expr: &Expr<'a>) -> Resolved<Formula> {
        match &expr.shape {
            Shape::Name("true") => Ok(Formula::Truth(true)),
            Shape::Name("false") => Ok(Formula::Truth(false)),
            Shape::Group(contents) if contents.len() == 1 => {
                self.nested(1, expr.span, |this| this.formula(&contents[0]))
            }
            Shape::Chain(chain) => Ok(conjunction(self.links(chain, expr.span)?)),
            Shape::Divides(sides) => Ok(Formula::Divides(self.term(&sides[0])?, self.term(&sides[1])?)),
            Shape::In(parts) => Ok(Formula::In {
                value: self.term(&parts[0])?,
                low: self.term(&parts[1])?,
                high: self.term(&parts[2])?,
            }),
            Shape::Is(subject, adjective) => self.property(subject, *adjective),
            Shape::Not(count, inner) => {
                let inner = self.chained(*count, expr.span, |this| this.formula(inner))?;
                Ok((0..*count).fold(inner, |formula, _| Formula::Not(formula.into())))
            }
            Shape::Logic(parts, connectives) => self.logic(parts, connectives),
            Shape::Quantified(binder, body) => self.quantified(binder, body, expr.span),
            _ => Err(self.term(expr).err().unwrap_or_else(|| self.number_as_condition(expr.span))),
        }
    }

    /// One that stands inside a term or a quantifier.
    pub fn inner_condition(&mut self, expr: &Expr<'a>) -> Resolved<Formula> {
        let was_in_claim = std::mem::take(&mut self.is_in_claim);
        let condition = self.formula(expr);
        self.is_in_claim = was_in_claim;
        condition
    }

    fn number_as_condition(&self, span: Span) -> Diagnostic {
        let is_digit = |c: char| c.is_ascii_digit();
        let splits_a_number = self.text(span).starts_with(is_digit)
            && self.source[..span.start].strip_suffix(',').is_some_and(|before| before.ends_with(is_digit));
        let help = if splits_a_number {
            "a comma separates conditions; write numbers without one, as in `1000` or `1.5`"
        } else {
            "compare it with something, using `=`, `<` or `>`; for its value, use `derive` or `compute`"
        };
        Diagnostic::new(format!("expected a condition, but `{}` is a number", excerpt(self.text(span))))
            .label(span, "neither true nor false")
            .help(help)
    }

    /// Splits at the loosest connective.
    fn logic(&mut self, parts: &[Expr<'a>], connectives: &[Connective]) -> Resolved<Formula> {
        let Some(&loosest) = connectives.iter().min() else { return self.formula(&parts[0]) };
        let span = parts[0].span.to(parts[connectives.len()].span);
        let ends = connectives.iter().positions(|&connective| connective == loosest).chain([connectives.len()]);
        let ends: Vec<_> = ends.collect();
        let arrows = if loosest == Connective::Implies { ends.len() - 1 } else { 0 };
        let (mut operands, mut start) = (Vec::new(), 0);
        for &end in &ends {
            match &parts[start].shape {
                Shape::Chain(chain) if loosest == Connective::And => {
                    operands.extend(self.links(chain, parts[start].span)?);
                }
                _ => operands.push(
                    self.chained(arrows, span, |this| this.logic(&parts[start..=end], &connectives[start..end]))?,
                ),
            }
            start = end + 1;
        }
        match (loosest, &operands[..]) {
            (Connective::And, _) => Ok(Formula::And(operands.into())),
            (Connective::Or, _) => Ok(Formula::Or(operands.into())),
            (Connective::Implies, [premises @ .., last]) => {
                Ok(premises.iter().rfold(last.clone(), |conclusion, premise| {
                    Formula::Implies(premise.clone().into(), conclusion.into())
                }))
            }
            (_, [left, right]) => Ok(left.iff(right.clone())),
            _ => {
                let [p, q, r] = [0, ends[0] + 1, ends[1] + 1].map(|start| parts[start].span);
                let [p, q, r] =
                    [p.to(parts[ends[0]].span), q.to(parts[ends[1]].span), r.to(span)].map(|s| self.text(s));
                let readings = [format!("({p} iff {q}) and ({q} iff {r})"), format!("{p} iff ({q} iff {r})")];
                Err(ambiguous(self.source, span, readings))
            }
        }
    }

    pub fn links(&mut self, chain: &Chain<'a>, span: Span) -> Resolved<Vec<Formula>> {
        if let Some(fated) = self.infinite_limit(chain) {
            return Ok(vec![fated?]);
        }
        self.check_chain(chain, span)?;
        let sides = self.terms(&chain.sides)?;
        let modulus = chain.modulus.as_ref().map(|modulus| self.term(modulus)).transpose()?;
        let mut repeated = sides[1..sides.len() - 1].iter().chain(modulus.iter().filter(|_| sides.len() > 2));
        if repeated.any(|term| term.contains(|part| matches!(part, Term::If(_))) && parts(term) > REPEATED_PARTS) {
            return Err(Diagnostic::new("a term that this chain uses twice is past the limit of 10,000 parts")
                .label(span, "too large when written out")
                .help("give the inner term a name with `let`"));
        }
        let links = sides.into_iter().tuple_windows().zip(&chain.relations);
        links
            .map(|((left, right), &(relation, sign))| match (modulus.clone(), relation) {
                (None, _) => Ok(Formula::Compare(left, relation, right)),
                (Some(modulus), Relation::Eq) => Ok(self.congruence(left, right, modulus)),
                (Some(modulus), Relation::Ne) => Ok(!self.congruence(left, right, modulus)),
                (Some(_), _) => Err(Diagnostic::new(format!("`{}` has no meaning modulo a number", relation.symbol()))
                    .label(sign, "a congruence takes `=` or `!=`")
                    .help("to compare remainders, write `a mod m < b mod m`")),
            })
            .collect()
    }

    /// Number theorists read a congruence between fractions by its numerator. Where a claim has variables, the
    /// engine first tries to show that there is no fraction.
    fn congruence(&self, left: Term, right: Term, modulus: Term) -> Formula {
        let congruence = Formula::Congruent { left, right, modulus };
        let is_left_open = self.is_in_claim && !congruence.free_variables().is_empty();
        let clauses = |name: &Name| self.scope.entries.get(name).map(|entry| &entry.clauses[..]);
        let by_numerator = by_numerator(&congruence, &clauses).filter(|_| self.is_current() && !is_left_open);
        by_numerator.unwrap_or(congruence)
    }

    /// Rejects the comparisons that people read in two ways.
    fn check_chain(&self, chain: &Chain, span: Span) -> Resolved<()> {
        let mut after_inequation = None;
        for ((left, right), &(relation, sign)) in chain.sides.iter().tuple_windows().zip(&chain.relations) {
            let (a, b, symbol) = (self.text(left.span), self.text(right.span), relation.symbol());
            let link = left.span.to(right.span);
            if self.text(sign) == "!=" && left.span.end == sign.start {
                return Err(ambiguous(self.source, link, [format!("{a}! = {b}"), format!("{a} != {b}")]));
            }
            if let (Relation::Ne, Some(first)) = (relation, after_inequation) {
                let links = format!("{first} != {a} and {a} != {b}");
                return Err(ambiguous(self.source, span, [links.clone(), format!("{links} and {first} != {b}")]));
            }
            after_inequation = (relation == Relation::Ne).then_some(a);
            if matches!(relation, Relation::Eq | Relation::Ne)
                && chain.modulus.is_none()
                && trailing_modulus(left).is_none()
                && let Some((dividend, modulus)) = trailing_modulus(right)
            {
                let (value, modulus) = (self.text(right.span.to(dividend)), self.text(modulus.to(right.span)));
                let readings = [format!("{a} {symbol} {value} (mod {modulus})"), format!("{a} {symbol} ({b})")];
                return Err(ambiguous(self.source, link, readings));
            }
        }
        Ok(())
    }

    fn property(&mut self, subject: &Expr<'a>, adjective: Word) -> Resolved<Formula> {
        const OUTCOMES: [Outcome; 2] = [Outcome::Winning, Outcome::Losing];
        match adjective.text.to_ascii_lowercase().as_str() {
            "converges" | "convergent" => return self.fated(subject, Fate::Converges),
            "diverges" | "divergent" => return Ok(!self.fated(subject, Fate::Converges)?),
            "oscillates" => return self.fated(subject, Fate::Oscillates),
            _ => {}
        }
        if let Some(property) =
            Property::ALL.into_iter().find(|property| property.name().eq_ignore_ascii_case(adjective.text))
        {
            return Ok(Formula::Is(self.term(subject)?, property));
        }
        let Some(outcome) = OUTCOMES.into_iter().find(|outcome| outcome.name().eq_ignore_ascii_case(adjective.text))
        else {
            let known = [&Property::ALL.map(Property::name)[..], &OUTCOMES.map(Outcome::name)].concat();
            return Err(not_among(adjective, "a known property", &known));
        };
        Ok(outcome.of(&self.positions(subject, &format!("be {}", outcome.name()))?))
    }

    /// Brings the declared variables into scope, which must precede reading the text before `for`.
    pub fn declare(&mut self, items: &[Item<'a>]) -> Resolved<Vec<Variable>> {
        let (mut variables, mut running) = (Vec::<Variable>::new(), None);
        for item in items {
            let (word, mention) = match (item, running.take()) {
                (Item::Variable(word, mention), _) => (*word, *mention),
                // The y of `x in R, y`.
                (Item::Condition(value), Some(domain)) if let Some(word) = bare(value) => {
                    (word, Mention::Declared(domain))
                }
                (Item::Condition(_), _) => continue,
            };
            if let Mention::Declared(domain) = mention {
                if variables.iter().any(|variable| &*variable.name == word.text) {
                    return Err(Diagnostic::new(format!("`{}` is declared twice", word.text))
                        .label(word.span, "declared again")
                        .help("keep one of the declarations"));
                }
                variables.push(Variable { name: self.binder(word)?, domain });
                running = Some(domain);
            }
            if matches!(mention, Mention::Declared(_) | Mention::Quantified) {
                self.binder(word)?;
                self.bound.push(word.text);
            }
            self.mentions.listed.push((word.text.into(), word.span, mention));
        }
        Ok(variables)
    }

    /// Reads the conditions. The result lists only the declared `variables`.
    pub fn range(&mut self, variables: Vec<Variable>, items: &[Item<'a>]) -> Resolved<Range> {
        let mut conditions = Vec::new();
        for item in items {
            let Item::Condition(value) = item else { continue };
            if bare(value).is_none_or(|word| variables.iter().all(|variable| &*variable.name != word.text)) {
                conditions.push(self.formula(value)?);
            }
        }
        Ok(Range { variables, conditions })
    }
}

fn bare<'a>(value: &Expr<'a>) -> Option<Word<'a>> {
    value.as_word().filter(|word| !["true", "false"].contains(&word.text))
}

/// A chain repeats its inner terms, so chains nested through `if` double in size at each level.
const REPEATED_PARTS: usize = 10_000;

fn parts(term: &Term) -> usize {
    let mut count = 1;
    term.for_children(&mut |child| count += parts(child));
    count
}

fn conjunction(mut links: Vec<Formula>) -> Formula {
    if links.len() == 1 { links.remove(0) } else { Formula::And(links.into()) }
}
