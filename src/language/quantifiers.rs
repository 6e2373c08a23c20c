//! Resolves `exists` and `forall`, and says what `find least` asks.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::kinds::{has_whole_role, with_negative_bounds};
use super::mistakes::ambiguous;
use super::resolve::{Resolved, Resolver};
use super::scope::Use;
use super::statement::listed_twice;
use super::surface::{Binder, Bound, Expr, Word};
use super::{
    Diagnostic, Domain, Extreme, Formula, Name, Names, Quantifier, Range, Span, Term, Variable, fresh_name,
    is_whole_letter,
};

impl<'a> Resolver<'a> {
    pub fn quantified(&mut self, binder: &Binder<'a>, body: &Expr<'a>, span: Span) -> Resolved<Formula> {
        self.nested(binder.variables.len(), span, |this| {
            let outer = this.bound.len();
            for Bound { word, .. } in &binder.variables {
                if this.bound[outer..].contains(&word.text) {
                    return Err(listed_twice(*word));
                }
                this.binder(*word)?;
                this.bound.push(word.text);
            }
            let (limits, body) = (this.limits(&binder.variables)?, this.inner_condition(body)?);
            this.bound.truncate(outer);
            this.bind_all(binder, &limits, body)
        })
    }

    /// The conditions on each variable. In `a, b in 1..n` both have the bounds.
    fn limits(&mut self, variables: &[Bound<'a>]) -> Resolved<Vec<Vec<Formula>>> {
        let mut limits = Vec::<Vec<Formula>>::new();
        for (place, bound) in variables.iter().enumerate() {
            let mut own = Vec::new();
            if let Some(written) = &bound.limit {
                let (limit, name) = (self.formula(written)?, Name::from(bound.word.text));
                let is_circular = matches!(&limit, Formula::In { low, high, .. } if (low + high).mentions(&name));
                let mut later = variables[place + usize::from(!is_circular)..].iter().map(|later| later.word.text);
                if let Some(later) = later.find(|later| limit.mentions(later)) {
                    return Err(Diagnostic::new(format!("`{later}` has no value yet in the bounds of `{name}`"))
                        .label(written.span, format!("uses `{later}`"))
                        .help("a bound may use the variables before it; put any other condition after the colon"));
                }
                let sharers = &variables[place - bound.sharers..place];
                let is_apart = is_interval(&limit) && bound.domain == Some(Domain::Real);
                if !is_apart && sharers.iter().all(|sharer| !limit.mentions(sharer.word.text)) {
                    for (sharer, theirs) in sharers.iter().zip(&mut limits[place - bound.sharers..]) {
                        theirs.splice(..0, limit.replace(&name, Term::variable(sharer.word.text)).conjuncts());
                    }
                }
                if let (Formula::In { low, high, .. }, true) = (&limit, is_apart && sharers.is_empty()) {
                    let readings = [format!("real {low} <= {name} <= {high}"), format!("integer {limit}")];
                    return Err(ambiguous(self.source, written.span, readings).help("`a..b` holds only integers"));
                }
                own = limit.conjuncts();
            }
            for quality in &bound.qualities {
                own.push(self.formula(quality)?);
            }
            limits.push(own);
        }
        Ok(limits)
    }

    fn bind_all(&self, binder: &Binder, limits: &[Vec<Formula>], body: Formula) -> Resolved<Formula> {
        // In `n is even iff n = 2k for some k`, the words belong to the last part.
        if let (Formula::Implies(first, last) | Formula::Iff(first, last), true) = (&body, binder.follows_body) {
            if let Some(Bound { word, .. }) = binder.variables.iter().find(|bound| first.mentions(bound.word.text)) {
                return Err(Diagnostic::new(format!("it is not clear how far back `for some {}` reaches", word.text))
                    .label(word.span, "ambiguous")
                    .help(format!("write `exists {}:` before the part that it covers, in brackets", word.text)));
            }
            let last = self.bind_all(binder, limits, (**last).clone())?.into();
            let connective = if matches!(body, Formula::Iff(..)) { Formula::Iff } else { Formula::Implies };
            return Ok(connective(first.clone(), last));
        }
        let mut variables = binder.variables.iter().zip(limits);
        variables.try_rfold(body, |body, (bound, limits)| self.bind(binder.quantifier, bound, limits, body))
    }

    fn bind(&self, quantifier: Quantifier, bound: &Bound, limits: &[Formula], body: Formula) -> Resolved<Formula> {
        let (Word { text, span }, mut name) = (bound.word, Name::from(bound.word.text));
        let is_used = body.mentions(text) || limits.iter().any(|limit| !is_interval(limit));
        let mut body = match (quantifier, limits, body) {
            (_, [], body) => body,
            (Quantifier::Forall, _, body) => Formula::Implies(Formula::all(limits.to_vec()).into(), body.into()),
            (_, _, Formula::And(parts)) => Formula::And([limits, &parts].concat().into()),
            (_, _, body) => Formula::And([limits, &[body]].concat().into()),
        };
        let mut used = BTreeMap::new();
        body.walk(&mut |part| {
            if let Term::Apply(call) = part {
                used.insert(call.name.clone(), span);
            }
        });
        if let Some(Use { name: owner, .. }) = self.scope.reached(&used).find(|x| x.entry.parameters.contains(&name)) {
            return Err(Diagnostic::new(format!("`{text}` is bound here, and is also a variable of `{owner}`"))
                .label(span, format!("`{owner}` does not see this"))
                .help(format!("make `{text}` an argument of `{owner}`, or bind another letter")));
        }
        if !is_used {
            return Err(Diagnostic::new(format!("`{text}` is bound, and never used"))
                .label(span, "not in the condition")
                .help("leave it out, or use it; the condition ends at `for`, a comma or a closing bracket"));
        }
        let is_signed = || with_negative_bounds(limits, self.scope, &|other| *other == name).contains(&name);
        let domain = match bound.domain {
            Some(Domain::Natural) => Domain::Natural,
            _ if limits.iter().any(is_interval) => Domain::Integer,
            Some(domain) => domain,
            // The x of `x > 0` is as likely real as whole.
            None if !limits.is_empty() && !is_whole_letter(text) && !has_whole_role(&name, &body, self.scope) => {
                return Err(ambiguous(self.source, span, ["real", "integer"].map(|kind| format!("{kind} {text}"))));
            }
            None if is_signed() => Domain::Integer,
            None => Domain::Natural,
        };
        if let Some(fresh) = self.apart_from_constant(&name, &body.indicator()) {
            (body, name) = (body.replace(&name, &fresh), fresh);
        }
        Ok(quantifier.bind(Variable { name, domain }, body))
    }

    /// A body ends at `for`, so the N of `exists N: ... for n > N` would be two variables.
    pub fn check_reach_of_binders(&self, claim: &Formula, range: &Range) -> Resolved<()> {
        let (own, listed) = (claim.free_variables(), Formula::all(range.conditions.iter().cloned()).free_variables());
        let binders = claim.all_literals().into_iter().filter_map(|literal| match literal {
            Formula::Quantified(bound) => Some(&bound.variable.name),
            _ => None,
        });
        for name in binders.filter(|name| !own.contains(*name)) {
            let declared = self.mentions.listed.iter().find(|(other, ..)| other == name).map(|&(_, span, _)| span);
            if let Some(span) =
                declared.or(self.mentions.variables.get(name).copied().filter(|_| listed.contains(name)))
            {
                return Err(Diagnostic::new(format!("`{name}` is bound in the claim, and means nothing in its range"))
                    .label(span, "outside its quantifier")
                    .help(format!("say it inside, as in `exists real {name}: {name} > 0 and forall n: ...`")));
            }
        }
        Ok(())
    }
}

fn is_interval(limit: &Formula) -> bool {
    matches!(limit, Formula::In { .. })
}

/// That the unknown of `range` meets the condition, and that no better value does. `taken` are the names of the file.
pub(super) fn extremal(extreme: Extreme, condition: &Formula, range: &Range, taken: &Names) -> Formula {
    let Variable { name: unknown, domain } = &range.variables[0];
    let parts = range.conditions.iter().chain([condition]).collect_vec();
    let mut taken = taken.clone();
    taken.insert(unknown.clone());
    for literal in parts.iter().flat_map(|part| part.all_literals()) {
        taken.extend(if let Formula::Quantified(bound) = literal { Some(bound.variable.name.clone()) } else { None });
    }
    let name = fresh_name(if *domain == Domain::Real { "t" } else { "m" }, &taken);
    let rival = Term::from(&name);
    let is_better = if extreme == Extreme::Least { rival.below(unknown) } else { rival.above(unknown) };
    let body = Formula::all([is_better].into_iter().chain(parts.iter().map(|part| part.replace(unknown, &rival))));
    let better = Quantifier::Exists.bind(Variable { name, domain: *domain }, body);
    Formula::And([condition.clone(), !better].into())
}
