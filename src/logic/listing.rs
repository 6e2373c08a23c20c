//! The terms of a `fit`. To the kernel it is a `derive` of the sequence that has them, over their indices alone.

use super::{Content, Domain, Formula, Name, Range, Relation, Term, Variable};

pub(crate) struct Listing {
    pub n: Name,
    pub start: i64,
    /// At least two, with no free variable.
    pub terms: Vec<Term>,
}

impl Listing {
    fn meaning(&self) -> (Term, Range) {
        let (n, last) = (Term::from(&self.n), self.start + self.terms.len() as i64 - 1);
        let each = (self.start..).zip(&self.terms).map(|(i, x)| Term::conditional(n.equals(i), x.clone(), 0.into()));
        let variables = vec![Variable { name: self.n.clone(), domain: Domain::Integer }];
        (Term::Add(each.collect()), Range { variables, conditions: vec![n.at_least(self.start), n.at_most(last)] })
    }

    pub fn content(&self) -> Content {
        let (term, range) = self.meaning();
        Content::Derive { term, range, method: None }
    }

    /// The inverse of `content`.
    pub fn of(content: &Content) -> Option<Self> {
        let Content::Derive { term: whole @ Term::Add(parts), range, method: None } = content else { return None };
        let [Formula::Compare(Term::Variable(n), Relation::Ge, start), _] = &range.conditions[..] else { return None };
        let listed = |part: &Term| match part {
            Term::If(choice) if choice.then.free_variables().is_empty() => Some(choice.then.clone()),
            _ => None,
        };
        let (start, terms) = (start.as_rational()?.to_i64()?, parts.iter().map(listed).collect::<Option<_>>()?);
        let listing = Self { n: n.clone(), start: i32::try_from(start).ok()?.into(), terms };
        let (term, own) = listing.meaning();
        (term == *whole && own.conditions == range.conditions && range.variables.len() == 1).then_some(listing)
    }
}
