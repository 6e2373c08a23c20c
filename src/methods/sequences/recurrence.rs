//! Assumptions that give each term of a sequence by the ones before it, and their closed forms.

use itertools::Itertools;

use crate::kernel::{Atom, INDEX, Theory};
use crate::language::parse;
use crate::logic::{Content, Formula, Name, Range, Relation, Term, fresh_name};
use crate::solver::matching::atoms;
use crate::solver::{Context, Prover};

const MAX_ORDER: i64 = 6;
const CLOSED_FORM_STEPS: u64 = 5_000_000;

pub(super) struct Recurrence {
    /// The place of its `assume`.
    pub place: usize,
    pub sequence: Name,
    pub variable: Name,
    /// It gives the term at `variable + lead`.
    pub lead: i64,
    /// How far it looks back.
    pub order: i64,
    /// The first index that it speaks of.
    pub start: i64,
    pub body: Term,
}

/// The sequence and the index of a term such as `a(3)`.
pub(super) fn numbered(prover: &mut Prover, term: &Term) -> Option<(Name, i64)> {
    let Term::Apply(call) = term else { return None };
    let [index] = &call.arguments[..] else { return None };
    let index = prover.poly(index).ok()?.to_i64().filter(|index| index.unsigned_abs() < 1 << 40)?;
    prover.context.theory.problem.sequences.contains_key(&call.name).then(|| (call.name.clone(), index))
}

/// The assumptions of the statement, each with its place.
pub(super) fn assumed<'t>(context: Context<'t>) -> impl Iterator<Item = (usize, &'t Formula, &'t Range)> {
    context.theory.setting(context.statement).assumptions.into_iter().filter_map(move |place| {
        match &context.theory.problem.statements[place].content {
            Ok(Content::Assume { claim, range }) => Some((place, claim, range)),
            _ => None,
        }
    })
}

/// The terms to which an assumption gives a value, as `a(1) = 2` does.
pub(super) fn given_values(prover: &mut Prover, sequence: &Name) -> Vec<(i64, Term)> {
    let closed =
        assumed(prover.context).filter(|(.., range)| range.variables.is_empty() && range.conditions.is_empty());
    let sides = closed.flat_map(|(_, claim, _)| claim.conjuncts()).flat_map(|part| part.comparisons());
    let is_term = |part: &Term| matches!(part, Term::Apply(call) if !call.arguments.is_empty());
    let equations = sides.filter(|(_, relation, value)| *relation == Relation::Eq && !value.contains(is_term));
    let valued = equations.filter_map(|(term, _, value)| Some((numbered(prover, &term)?, value)));
    valued.filter(|((name, _), _)| name == sequence).map(|((_, index), value)| (index, value)).collect()
}

impl Recurrence {
    pub fn all(prover: &mut Prover) -> Vec<Self> {
        assumed(prover.context).filter_map(|(place, claim, range)| Self::read(prover, place, claim, range)).collect()
    }

    fn read(prover: &mut Prover, place: usize, claim: &Formula, range: &Range) -> Option<Self> {
        let (Formula::Compare(left, Relation::Eq, right), [n]) = (claim, &range.variables[..]) else { return None };
        let (left, right) = (prover.inline(left), prover.inline(right));
        let mut terms = Vec::new();
        for atom in atoms(&left.equals(&right)) {
            match &atom {
                Term::Series(_) => return None,
                Term::Apply(call) if !call.arguments.is_empty() => {
                    let offset = Term::apply(&call.name, &call.arguments[0] - &n.name);
                    terms.push((numbered(prover, &offset)?, atom));
                }
                _ => {}
            }
        }
        let sequence = terms.iter().map(|((name, _), _)| name.clone()).all_equal_value().ok()?;
        let (((_, earliest), _), ((_, lead), latest)) = terms.iter().minmax_by_key(|((_, at), _)| *at).into_option()?;
        let is_apart = |side: &Term| !side.contains(|part| part == latest);
        let body = if left == *latest && is_apart(&right) {
            right
        } else {
            let unknown = Atom::Apply(sequence.clone(), vec![prover.poly(&(Term::from(&n.name) + *lead)).ok()?]);
            let difference = prover.poly(&(left - right)).ok()?;
            let [rest, factor] = &difference.coefficients_in(prover.normaliser.var(unknown))[..] else { return None };
            let factor = prover.term(factor);
            let quotient = -prover.term(rest) / factor;
            prover.tidy(&quotient).ok()?
        };
        let conditions = Formula::all(range.conditions.iter().cloned());
        let least = (0..=MAX_ORDER * 2).find(|&at| prover.truth(&conditions.replace(&n.name, at)) == Some(true))?;
        let (order, start) = (lead - earliest, (least + earliest).max(0));
        let variable = n.name.clone();
        (1..=MAX_ORDER).contains(&order).then_some(Self { place, sequence, variable, lead: *lead, order, start, body })
    }

    pub fn term(&self, index: impl Into<Term>) -> Term {
        Term::apply(&self.sequence, index)
    }

    /// The body that gives the term at `index`.
    pub fn at(&self, prover: &mut Prover, index: &Term) -> Term {
        let at = prover.collect_brackets(&(index - self.lead));
        prover.collect_brackets(&self.body.replace(&self.variable, at))
    }

    /// A guess at the term at n, with the index from which it should hold. It is in terms of the first terms that have
    /// values, or else the very first, and is found for a defined sequence with the same recurrence.
    pub fn closed_form(&self, prover: &mut Prover) -> Option<(Term, i64)> {
        let values = given_values(prover, &self.sequence);
        let value = |index: i64| values.iter().find(|(at, _)| *at == index).map(|(_, value)| value.clone());
        let is_start = |&first: &i64| first >= self.start && (first..first + self.order).all(|at| value(at).is_some());
        let first = values.iter().map(|(at, _)| *at).filter(is_start).min().unwrap_or(self.start);
        let (n, a) = (Term::variable(INDEX), Name::from("a"));
        let mut body = self.at(prover, &(&n + (first + self.order)));
        for atom in atoms(&body.integer()) {
            if let Term::Apply(call) = &atom
                && let [index] = &call.arguments[..]
            {
                body = body.swap(&atom, &Term::apply(&"earlier".into(), prover.collect_brackets(&(index - first))));
            }
        }
        let starts = (first..first + self.order).map(|at| value(at).unwrap_or_else(|| self.term(at)));
        let mut bodies = starts.chain([body.renamed(&[("earlier".into(), a.clone())].into())]).collect_vec();
        // Whatever else is arbitrary becomes a real variable.
        let (mut taken, mut letters) = ([INDEX.into()].into(), Vec::new());
        let is_fixed = |atom: &Term| matches!(atom, Term::Apply(_)) && atom.free_variables().is_empty();
        for atom in atoms(&Term::add_all(bodies.clone()).integer()).into_iter().filter(is_fixed) {
            let letter = fresh_name("x1", &taken);
            taken.insert(letter.clone());
            bodies.iter_mut().for_each(|body| *body = body.swap(&atom, &(&letter).into()));
            letters.push((letter, atom));
        }
        let patterns = (0..self.order).map(Term::from).chain([&n + self.order]);
        let clauses = patterns.zip(&bodies).map(|(pattern, body)| format!("let a({pattern}) = {body}\n")).join("");
        let kinds = letters.iter().map(|(letter, _)| format!(", real {letter}")).join("");
        let problem = parse(&format!("{clauses}derive a({n}) for natural {n}{kinds}"));
        let Ok(Content::Derive { term, range, .. }) = &problem.statements.last()?.content else { return None };
        let mut theory = Theory::new(&problem);
        theory.meter = prover.context.theory.meter.clone();
        let form = prover.context.in_theory(&theory, |mut context| {
            context.statement = problem.statements.len() - 1;
            context.lend(CLOSED_FORM_STEPS, |context| context.simplify(term, range))
        });
        let form = form.ok()?.replace(&INDEX.into(), &n - first).substitute(&letters.into_iter().collect());
        let is_polynomial = atoms(&form.integer()).iter().all(|atom| !atom.mentions(INDEX));
        let is_polynomial = is_polynomial && !form.contains(|part| matches!(part, Term::If(_)));
        Some((if is_polynomial { prover.tidy(&form).ok()? } else { prover.collect_brackets(&form) }, first))
    }
}
