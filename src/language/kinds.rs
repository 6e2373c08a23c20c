//! The kinds of the variables that a statement does not declare, and the letters of an `assume`.

use std::collections::BTreeMap;

use super::is_whole_letter;
use super::mistakes::ambiguous;
use super::read::NESTING_LIMIT;
use super::resolve::{Mentions, Resolved};
use super::scope::{Kind, Scope, Use};
use super::surface::Mention;
use super::{
    Builtin, Content, Diagnostic, Domain, Formula, Name, Names, Pattern, Property, Relation, Span, Term, Variable,
};

/// Finds the variables that have a whole-number role.
struct Roles<'s> {
    scope: &'s Scope<'s>,
    /// The places at which each function takes whole numbers.
    places: BTreeMap<Name, Vec<bool>>,
    /// The free parameters of those functions that have such a role.
    parameters: Names,
    depth: usize,
}

impl<'s> Roles<'s> {
    fn of(formula: &Formula, scope: &'s Scope) -> Names {
        let (mut roles, mut whole) =
            (Self { scope, places: BTreeMap::new(), parameters: Names::new(), depth: 0 }, Names::new());
        roles.formula(formula, &mut whole);
        &whole | &roles.parameters
    }

    fn formula(&mut self, formula: &Formula, whole: &mut Names) {
        for literal in formula.literals() {
            if let Formula::Quantified(bound) = literal {
                let mut inner = Names::new();
                self.formula(&bound.body, &mut inner);
                whole.extend(inner.into_iter().filter(|name| *name != bound.variable.name));
                continue;
            }
            let is_whole = !matches!(literal, Formula::Compare(..) | Formula::Is(_, Property::Integer));
            literal.for_terms(&mut |term| self.term(term, is_whole, whole));
        }
    }

    /// `is_whole` says that the term stands where a whole number must.
    fn term(&mut self, term: &Term, is_whole: bool, whole: &mut Names) {
        use Builtin::{Abs, Binomial, Ceil, Denominator, Falling, Faulhaber, Floor, Max, Min, Numerator, Rising, Sqrt};
        let places = match term {
            Term::Variable(name) => return whole.extend(is_whole.then(|| name.clone())),
            Term::Pow(..) | Term::Call(Binomial | Rising | Falling, _) => vec![is_whole, true],
            Term::Call(Faulhaber | Builtin::Root, _) => vec![true, is_whole],
            Term::Call(Floor | Ceil | Numerator | Denominator | Builtin::Exp | Builtin::Ln, _) => vec![false],
            Term::Call(Builtin::Log, _) => vec![false; 2],
            Term::Call(Sqrt | Abs | Min | Max | Builtin::Bounded, _) => Vec::new(),
            Term::Call(..) => vec![true; 2],
            Term::Apply(call) => self.places(&call.name),
            Term::Series(series) => {
                let mut inner = Names::new();
                self.term(&series.body, is_whole, &mut inner);
                whole.extend(inner.into_iter().filter(|name| *name != series.index));
                return [&series.low, &series.high].into_iter().for_each(|bound| self.term(bound, true, whole));
            }
            Term::Analytic(analytic) if term.is_limit() => {
                let mut inner = Names::new();
                self.term(&analytic.body, false, &mut inner);
                return whole.extend(inner.into_iter().filter(|name| *name != analytic.index));
            }
            Term::If(choice) => {
                self.formula(&choice.condition, whole);
                return [&choice.then, &choice.otherwise].into_iter().for_each(|x| self.term(x, is_whole, whole));
            }
            _ => Vec::new(),
        };
        let mut places = places.into_iter();
        term.for_children(&mut |child| {
            self.term(child, places.next().unwrap_or(false) || is_whole && passes_on(term), whole)
        });
    }

    fn places(&mut self, function: &Name) -> Vec<bool> {
        if let Some(board) = self.scope.boards.get(function).filter(|_| self.depth == 0) {
            let mut whole = Names::new();
            self.depth += 1;
            self.formula(&board.formula(), &mut whole);
            self.depth -= 1;
            return board.parameters.iter().map(|name| whole.contains(name)).collect();
        }
        let entry = self.scope.entries.get(function).filter(|_| self.depth < NESTING_LIMIT);
        let clauses = entry.map_or(&[][..], |entry| &entry.clauses);
        let (Some(first), None) = (clauses.first(), self.places.get(function)) else {
            return self.places.get(function).cloned().unwrap_or(vec![true]);
        };
        let is_counted = |pattern: &Pattern| !matches!(pattern, Pattern::Variable { offset: 0, .. });
        let mut places =
            Vec::from_iter((0..first.patterns.len()).map(|at| clauses.iter().any(|c| is_counted(&c.patterns[at]))));
        if !places.contains(&true) && entry.is_some_and(|entry| entry.uses.contains(function)) {
            places.iter_mut().take(1).for_each(|place| *place = true);
        }
        self.places.insert(function.clone(), places.clone());
        self.depth += 1;
        for clause in clauses {
            let declared = clause.guard.variables.iter().filter(|variable| variable.domain != Domain::Real);
            let mut whole = declared.map(|variable| variable.name.clone()).collect();
            self.formula(&Formula::all(clause.guard.conditions.iter().cloned()).and(clause.body.equals(0)), &mut whole);
            for (place, pattern) in places.iter_mut().zip(&clause.patterns) {
                *place |= matches!(pattern, Pattern::Variable { name, .. } if whole.remove(name));
            }
            self.parameters.extend(whole);
        }
        self.depth -= 1;
        self.places.insert(function.clone(), places.clone());
        places
    }
}

pub(super) fn has_whole_role(name: &Name, formula: &Formula, scope: &Scope) -> bool {
    Roles::of(formula, scope).contains(name)
}

/// Whether a variable inside the term must be whole for the term to be.
fn passes_on(term: &Term) -> bool {
    !matches!(term, Term::Call(Builtin::Floor | Builtin::Ceil | Builtin::Numerator | Builtin::Denominator, _))
}

/// Whether a bound is written as a negative number, as `-5`, `-n` and `-n + 1` are.
fn is_negative(term: &Term, scope: &Scope, depth: usize) -> bool {
    let negative = |term: &Term| depth < NESTING_LIMIT && is_negative(term, scope, depth + 1);
    match term {
        Term::Neg(inner) => !inner.is_zero() && !negative(inner),
        Term::Add(terms) => match terms.iter().map(Term::as_rational).reduce(|a, b| Some(a? + b?)).flatten() {
            Some(value) => value.sign().is_lt(),
            None => negative(&terms[0]),
        },
        Term::Mul(factors) => negative(&factors[0]),
        Term::Div(top, _) => negative(top),
        Term::Apply(call) if call.arguments.is_empty() => {
            scope.entries.get(&call.name).and_then(|entry| entry.clauses.first()).is_some_and(|c| negative(&c.body))
        }
        _ => false,
    }
}

/// The `open` variables that the conditions compare with a negative number, or let lie above one that is.
pub(super) fn with_negative_bounds(conditions: &[Formula], scope: &Scope, is_open: &dyn Fn(&Name) -> bool) -> Names {
    let literals = conditions.iter().flat_map(Formula::literals);
    let comparisons = Vec::from_iter(literals.flat_map(|literal| literal.comparisons()));
    let mut signed = Names::new();
    loop {
        let found = comparisons.iter().find_map(|(side, relation, bound)| {
            let (name, has_bars) = match side {
                Term::Variable(name) => (name, false),
                Term::Call(Builtin::Abs, inside) if let [Term::Variable(name)] = &inside[..] => (name, true),
                _ => return None,
            };
            let is_below = matches!(relation, Relation::Lt | Relation::Le);
            let is_signed = has_bars
                || is_negative(bound, scope, 0)
                || (is_below && bound.is_zero())
                || matches!(bound, Term::Variable(other) if signed.contains(other));
            let is_bounded = comparisons.iter().any(|(other, relation, least)| {
                *other == name.into()
                    && matches!(relation, Relation::Gt | Relation::Ge)
                    && matches!(least, Term::Number(_))
            });
            (is_signed && !is_bounded && is_open(name) && !signed.contains(name)).then(|| name.clone())
        });
        match found {
            Some(name) => signed.insert(name),
            None => return signed,
        };
    }
}

/// What reading a statement has settled about its variables.
#[derive(Clone, Default)]
pub(super) struct Letters {
    pub undeclared: Names,
    pub doubtful: Names,
    /// The parameters that an `assume` brings in.
    pub parameters: Vec<Variable>,
}

/// The statement being read.
#[derive(Clone, Copy)]
pub(super) struct Kinds<'s> {
    pub source: &'s str,
    pub scope: &'s Scope<'s>,
    pub mentions: &'s Mentions,
    pub span: Span,
}

impl Kinds<'_> {
    fn mention(&self, name: &Name, test: impl Fn(Mention) -> bool) -> Option<(Span, Mention)> {
        let mut listed = self.mentions.listed.iter();
        listed.find(|(listed, _, mention)| listed == name && test(*mention)).map(|&(_, span, mention)| (span, mention))
    }

    fn place(&self, name: &Name) -> Span {
        self.mentions.variables.get(name).copied().unwrap_or(self.span)
    }

    /// Gives each undeclared variable its kind. `counter` is the variable of a written induction.
    pub fn assign(&self, content: &mut Content, counter: Option<&Name>) -> Resolved<Letters> {
        let formula = content.formula();
        let mut variables = formula.free_variables();
        let index = crate::logic::Listing::of(content).map(|listing| listing.n);
        let is_declared = |name: &Name| {
            index.as_ref() == Some(name)
                || self.mention(name, |mention| matches!(mention, Mention::Declared(_))).is_some()
        };
        for Use { name: owner, entry, usage } in self.scope.reached(&self.mentions.definitions) {
            entry.parameters.iter().try_for_each(|name| self.check_parameter(name, owner, usage, content))?;
            variables.extend(entry.parameters.iter().cloned());
        }
        self.check_distinct(&variables)?;
        let mut whole: Names = variables.iter().filter(|name| is_whole_letter(name)).chain(counter).cloned().collect();
        if !variables.is_subset(&whole) {
            whole = &whole | &Roles::of(&formula, self.scope);
        }
        let mut letters = Letters { parameters: self.fix_parameters(content, &whole)?, ..Letters::default() };
        variables.retain(|name| letters.parameters.iter().all(|parameter| parameter.name != *name));
        let mut bounds =
            Vec::from_iter(if let Content::Prove { claim, .. } = content { claim.premise() } else { None });
        let is_search = matches!(content, Content::Find { .. });
        let Some(range) = content.range_mut() else { return Ok(letters) };
        bounds.extend(range.conditions.iter().cloned());
        let is_open = |name: &Name| !is_declared(name) && (is_search || whole.contains(name));
        let signed = with_negative_bounds(&bounds, self.scope, &is_open);
        for name in variables.into_iter().filter(|name| !is_declared(name)) {
            let beside = self.mention(&name, |mention| mention != Mention::Quantified);
            let domain = match beside.filter(|_| !whole.contains(&name)) {
                Some((_, Mention::Beside(domain))) => domain,
                Some((span, _)) => {
                    return Err(ambiguous(self.source, span, ["real", "natural"].map(|kind| format!("{kind} {name}")))
                        .help(format!("put `real {name},` or `natural {name},` before this condition"))
                        .upgradable());
                }
                None => {
                    letters.doubtful.extend((!whole.contains(&name)).then(|| name.clone()));
                    letters.undeclared.insert(name.clone());
                    if signed.contains(&name) { Domain::Integer } else { Domain::Natural }
                }
            };
            match range.variables.iter_mut().find(|variable| variable.name == name) {
                Some(variable) => variable.domain = domain,
                None if is_search => {}
                None => range.variables.push(Variable { name, domain }),
            }
        }
        for condition in range.conditions.iter().flat_map(Formula::conjuncts) {
            if let Formula::In { value: Term::Variable(name), low, high } = &condition
                && range.domain(name) == Some(Domain::Real)
            {
                let readings =
                    [format!("real {name}, {low} <= {name} <= {high}"), format!("integer {name}, {condition}")];
                let span = self.mention(name, |_| true).map_or(self.span, |(span, _)| span);
                return Err(ambiguous(self.source, span, readings).help("`a..b` holds only integers").upgradable());
            }
        }
        Ok(letters)
    }

    /// A variable that a definition leaves free must not be taken for a constant, nor be fixed by an `assume`.
    fn check_parameter(&self, name: &Name, owner: &Name, usage: Span, content: &Content) -> Resolved<()> {
        if self.mention(name, |mention| matches!(mention, Mention::Declared(_) | Mention::Quantified)).is_some() {
            return Ok(());
        }
        let fault = match self.scope.find(name).map(|(_, entry)| entry) {
            Some(later) if later.kind == Kind::Constant => {
                Diagnostic::new(format!("`{name}` is a variable in `{owner}`, and is given a value only after it"))
                    .label(usage, format!("which `{name}` is meant?"))
                    .label(later.span, format!("`{owner}` does not see this"))
                    .help(format!(
                        "move it above the definition of `{owner}`, or declare the variable: `for real {name}`"
                    ))
            }
            _ if matches!(content, Content::Assume { .. }) => {
                Diagnostic::new(format!("the variable `{name}` of `{owner}` may be fixed, or take every value"))
                    .label(usage, "ambiguous")
                    .help(format!("put `real parameter {name}` above `{owner}`, or declare it here: `for real {name}`"))
            }
            _ => return Ok(()),
        };
        Err(fault.upgradable())
    }

    /// A variable may hide a constant only where the statement does not use both.
    fn check_distinct(&self, variables: &Names) -> Resolved<()> {
        for (name, (key, entry)) in variables.iter().filter_map(|name| Some((name, self.scope.find(name)?))) {
            let is_used = match entry.kind {
                Kind::Constant => self.scope.reached(&self.mentions.definitions).any(|used| used.name == key),
                Kind::Parameter => self.scope.sequence_among(self.mentions).is_some(),
                _ => false,
            };
            if is_used {
                let span = self.mention(name, |_| true).map_or(self.place(name), |(span, _)| span);
                return Err(Diagnostic::new(format!("`{name}` stands for two things in this statement"))
                    .label(span, "a variable here")
                    .label(entry.span, "fixed here")
                    .help("give one of them another letter, or do not declare it again"));
            }
        }
        Ok(())
    }

    /// Makes a parameter of each letter of an `assume` that is no index and is not in its `for`.
    fn fix_parameters(&self, content: &mut Content, whole: &Names) -> Resolved<Vec<Variable>> {
        let Content::Assume { claim, range } = content else { return Ok(Vec::new()) };
        let (own, listed) = (claim.free_variables(), Formula::all(range.conditions.iter().cloned()).free_variables());
        // The n of `for i in 1..n` is only a bound, like that of a sum.
        let (mut fixed, mut bounds) = (&(&own - &listed) | &(&listed - &own), &listed - &own);
        fixed.retain(|name| self.mention(name, |mention| !matches!(mention, Mention::Beside(_))).is_none());
        claim.for_terms(&mut |term| sort_letters(term, &mut fixed, &mut bounds));
        if let Some(name) = fixed.intersection(&bounds).next() {
            return Err(Diagnostic::new(format!("this may be assumed for every `{name}`, or for one `{name}`"))
                .label(self.place(name), "a bound, and no index")
                .help(format!("for every `{name}`, end with `for natural {name}`"))
                .help(format!("for one `{name}`, put `natural parameter {name}` above"))
                .upgradable());
        }
        if let Some(name) = fixed.iter().find(|name| self.scope.written.contains(&***name)) {
            return Err(Diagnostic::new(format!("`{name}` is a parameter here, and is defined further down"))
                .label(self.place(name), "fixed, but arbitrary")
                .help("move the definition above this assumption, or pick another letter"));
        }
        *claim = claim
            .substitute(&fixed.iter().map(|name| (name.clone(), Term::constant(&self.scope.own_name(name)))).collect());
        let domain = |name: &Name| if whole.contains(name) { Domain::Natural } else { Domain::Real };
        Ok(fixed.into_iter().map(|name| Variable { domain: domain(&name), name }).collect())
    }
}

/// Takes the indices out of `fixed`, and notes the letters in the bounds of sums.
fn sort_letters(term: &Term, fixed: &mut Names, bounds: &mut Names) {
    match term {
        Term::Apply(_) => fixed.retain(|name| !term.mentions(name)),
        Term::Series(series) => {
            bounds.extend((&series.low + &series.high).free_variables());
            let body = series.at(0);
            [&body, &series.low, &series.high].into_iter().for_each(|part| sort_letters(part, fixed, bounds));
        }
        _ => term.for_children(&mut |child| sort_letters(child, fixed, bounds)),
    }
}
