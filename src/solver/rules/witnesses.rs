//! Finds the witnesses of an `exists`. The candidates are small numbers, the terms that a variable is compared with,
//! the roots of its equation, and polynomials through the first witnesses. Samples show which serve, and for which remainders of a free variable.

use itertools::Itertools;
use num_integer::Integer;

use super::quantifiers::{denial, unrolled, wanted, within_reach};
use super::{conclude, inapplicable};
use crate::algebra::Ordered;
use crate::algebra::{Number, Poly};
use crate::kernel::{Goal, Point, Prop};
use crate::logic::{Builtin, Domain, Formula, Quantified, Quantifier, Range, Relation, Substitution, Term, Variable};
use crate::solver::linear::guess;
use crate::solver::samples::{Sampler, Trial};
use crate::solver::tidy::plain;
use crate::solver::working::{Block, Derivation, Prose, bracketed, link, prose};
use crate::solver::{Context, Effort, Lemma, Multiple, Prover, Search, Solution, refute};

/// A variable that is not solved for is given the numbers up to this one.
const SMALL: i64 = 24;
const MAX_CANDIDATES: usize = 600;
/// How many of the candidates that samples allow are put to the solver.
const MAX_ATTEMPTS: usize = 5;
const MAX_DEGREE: usize = 4;
const SAMPLES: usize = 72;
const STEPS: u64 = 8_000_000;

/// The search for witnesses to one claim.
struct Hunt<'a, 't> {
    prover: Prover<'t>,
    goal: &'a Goal,
    bound: &'a Quantified,
    variables: Vec<Variable>,
    /// What the witnesses must do.
    property: Formula,
}

/// A value for each variable, with whether they serve at each sample.
struct Candidate {
    values: Vec<Term>,
    serves: Vec<bool>,
}

pub(crate) fn find(context: Context, goal: &Goal) -> Search<Solution> {
    let bound = wanted(&goal.claim).ok_or_else(inapplicable)?;
    let (variables, body) = unrolled(bound, &goal.range.variables.iter().map(|x| x.name.clone()).collect());
    let property = if bound.quantifier == Quantifier::Exists { body } else { denial(&body) };
    let mut hunt = Hunt { prover: Prover::new(context), goal, bound, variables, property };
    let (lemmas, working) = hunt.prove()?;
    conclude(hunt.prover, goal, &lemmas, working)
}

impl Hunt<'_, '_> {
    fn prove(&mut self) -> Search<(Vec<Lemma>, Derivation)> {
        let (context, goal) = (self.prover.context, self.goal);
        for values in self.thresholds()? {
            if let Ok(proved) = context.lend(context.steps / 4, |_| self.take(goal, &values)) {
                return Ok(proved);
            }
        }
        let range =
            Range { conditions: goal.range.conditions.iter().map(within_reach).collect(), ..goal.range.clone() };
        let mut sampler = Sampler::new(context.theory, &range, STEPS);
        let points = sampler.sweep(&Formula::Truth(true), 40 * SAMPLES).filter(|(_, trial)| *trial == Trial::Holds);
        let points = points.map(|(point, _)| point).take(SAMPLES).collect_vec();
        let mut candidates = Vec::new();
        for values in self
            .numbers()
            .into_iter()
            .chain(self.bezout())
            .chain(self.fitted(&points))
            .chain(self.candidates()?)
            .unique()
            .take(MAX_CANDIDATES)
        {
            let test = within_reach(&self.at(&values));
            let mut evaluator = context.evaluator(STEPS / MAX_CANDIDATES as u64);
            let serves = points.iter().map(|point| evaluator.holds(&test, point) != Ok(false)).collect();
            candidates.push(Candidate { values, serves });
        }
        for candidate in candidates.iter().filter(|x| !x.serves.contains(&false)).take(MAX_ATTEMPTS) {
            if let Ok(proved) = context.lend(context.steps / 4, |_| self.take(goal, &candidate.values)) {
                return Ok(proved);
            }
        }
        self.by_remainders(&points, &candidates).or_else(|_| self.by_alternatives(&candidates))
    }

    /// That the values are of the right kinds, and have the property.
    fn at(&self, values: &[Term]) -> Formula {
        let with: Substitution = self.variables.iter().map(|x| x.name.clone()).zip(values.iter().cloned()).collect();
        Formula::all(self.variables.iter().map(Variable::formula)).and(self.property.clone()).substitute(&with)
    }

    fn take(&mut self, goal: &Goal, values: &[Term]) -> Search<(Vec<Lemma>, Derivation)> {
        let (mut lemmas, mut working) = (self.prover.witnesses(self.bound, values)?, Vec::new());
        let axioms = Formula::all(lemmas.iter().map(|lemma| lemma.formula.clone()));
        lemmas.extend(self.prover.no_gaps(&goal.range, &axioms));
        let (given, mut shown) = (goal.range.formula(), Vec::new());
        let kinds = self.variables.iter().zip(values).map(|(x, value)| x.domain.contains(value));
        let kinds = Formula::all(kinds).conjuncts();
        for part in self.at(values).conjuncts() {
            if let Formula::Compare(left, Relation::Eq, right) = &part
                && self.prover.normaliser.prop(&part)? == Prop::TRUE
            {
                if let Some(chain) = self.put_in(&given, values, &part) {
                    working.push(chain);
                    continue;
                }
                let links = vec![link(self.prover.expanded(left)?), link(right.clone())];
                working.push(self.prover.calculation(
                    &given,
                    left.clone(),
                    links.into_iter().filter(|x| x.term != *left).collect(),
                    &[],
                ));
                continue;
            }
            let is_plain = kinds.contains(&part) || matches!(part, Formula::In { .. });
            let plainly = if is_plain { self.prover.briefly(&given.implies(part.clone()), &[])? } else { None };
            let (lemma, why) = match plainly {
                Some(lemma) => (lemma, Vec::new()),
                None => self.prover.subgoal(&goal.with_claim(part.clone()))?,
            };
            // It goes without saying that a sum of products is whole.
            if is_plain && part.contains(|x| matches!(x, Term::Div(..))) {
                shown.push(self.prover.line(&given, &part, std::slice::from_ref(&lemma))?);
            }
            if self.is_immediate(&part) {
                let line = self.prover.line(&given, &part, std::slice::from_ref(&lemma))?;
                working.push(Block::Paragraph(prose!["It is immediate that ", line, "."]));
            } else {
                working.extend(why);
            }
            lemmas.push(lemma);
        }
        let choice = self.variables.iter().zip(values).map(|(x, value)| Term::from(&x.name).equals(value));
        let reasons = given.conjuncts().into_iter().filter(|part| match part {
            Formula::Compare(Term::Variable(_), _, bound) => !bound.is_zero(),
            part => Multiple::proper(part).is_some() || matches!(part, Formula::Compare(..)),
        });
        let reasons = Prose::list(reasons.unique(), "and").after(", as ");
        let kinds = if shown.is_empty() { prose![] } else { prose![" Here ", Prose::list(shown, "and"), reasons, "."] };
        working.insert(0, Block::Paragraph(prose!["Take ", Prose::list(choice, "and"), ".", kinds]));
        Ok((lemmas, working))
    }

    /// Whether a real witness has made a claim about all values say no more than its premises.
    fn is_immediate(&mut self, part: &Formula) -> bool {
        let Formula::Quantified(bound) = part else { return false };
        let body = unrolled(bound, &part.free_variables()).1;
        bound.quantifier == Quantifier::Forall
            && self.goal.range.variables.is_empty()
            && self.variables.iter().all(|x| x.domain == Domain::Real)
            && matches!(self.prover.with(Effort::OPAQUE, |prover| prover.briefly(&body, &[])), Ok(Some(_)))
    }

    /// The check of an equation that has the witnesses on one side, each term of which is worked out.
    fn put_in(&mut self, given: &Formula, values: &[Term], equation: &Formula) -> Option<Block> {
        let with: Substitution = self.variables.iter().map(|x| x.name.clone()).zip(values.iter().cloned()).collect();
        let asked = self.property.conjuncts().into_iter().find(|part| part.substitute(&with) == *equation)?;
        let Formula::Compare(a, _, b) = &asked else { return None };
        let (side, other) = [(a, b), (b, a)].into_iter().find(|(_, other)| other.substitute(&with) == **other)?;
        let is_fraction = |value: &Term| value.as_rational().is_none() && matches!(value, Term::Div(..));
        let is_new = self.variables.iter().all(|x| !given.mentions(&x.name));
        (is_new && values.iter().any(is_fraction)).then_some(())?;
        let terms = if let Term::Add(terms) = side { terms.to_vec() } else { vec![side.clone()] };
        let mut worked =
            |term: &Term| self.prover.poly(&term.substitute(&with)).map(|x| self.prover.over_denominator(&x));
        let terms = terms.iter().map(|term| {
            if let Term::Neg(size) = term { worked(size).map(|x| Term::Neg(x.into())) } else { worked(term) }
        });
        let terms = terms.filter_ok(|term| !term.is_zero()).collect::<Search<Vec<_>>>().ok()?;
        let middle = if terms.len() > 1 { bracketed(terms) } else { Term::add_all(terms) };
        let chosen = Range { variables: self.variables.clone(), conditions: Vec::new() }.is_at(values);
        self.prover.chain_under(&given.and(chosen), side.clone(), vec![link(middle), link(other.clone())], &[]).ok()
    }

    /// A real number that must serve for all values of other variables is likely to be a constant of what is said of
    /// those, or the ratio at which a comparison between them turns. Samples could only come close to it.
    fn thresholds(&mut self) -> Search<Vec<Vec<Term>>> {
        let ([x], property) = (&self.variables.clone()[..], self.property.clone()) else { return Ok(Vec::new()) };
        if x.domain != Domain::Real || !property.has_quantifier() || !self.goal.range.variables.is_empty() {
            return Ok(Vec::new());
        }
        let mut marks = Vec::new();
        property.walk(&mut |term| {
            marks.extend((term.free_variables().is_empty() && term.as_rational().is_none()).then(|| term.clone()));
        });
        for literal in property.all_literals().into_iter().filter(|literal| !literal.mentions(&x.name)) {
            let names = literal.free_variables();
            for name in &names {
                let ones = names.iter().filter(|other| *other != name).map(|other| (other.clone(), 1.into()));
                let unknown = Variable { name: name.clone(), domain: Domain::Real };
                marks.extend(self.roots(&literal.substitute(&ones.collect()), &unknown)?);
            }
        }
        let serves = |mark: &Term| {
            let test = within_reach(&self.at(std::slice::from_ref(mark)));
            self.prover.context.evaluator(STEPS / 8).holds(&test, &Point::new()) != Ok(false)
        };
        Ok(marks.into_iter().unique().filter(serves).take(2).map(|mark| vec![mark]).collect())
    }

    /// The first numbers that serve, where nothing else is free.
    fn numbers(&mut self) -> Option<Vec<Term>> {
        let own = Range { variables: self.variables.clone(), conditions: within_reach(&self.property).conjuncts() };
        let absurd = Goal { claim: Formula::Truth(false), range: own };
        absurd.range.formula().free_variables().iter().all(|name| absurd.range.domain(name).is_some()).then_some(())?;
        let found =
            refute::briefly(self.prover.context, &absurd).or_else(|_| refute::thoroughly(self.prover.context, &absurd));
        let answer = found.ok()?.answer;
        self.variables.iter().map(|variable| answer.point()?.get(&variable.name).cloned()).collect()
    }

    /// For `a x + b y = t` with numbers a and b, the multiples of t that Euclid's algorithm gives.
    fn bezout(&mut self) -> Option<Vec<Term>> {
        let ([x, y], Formula::Compare(left, Relation::Eq, right)) = (&self.variables[..], &self.property) else {
            return None;
        };
        let (poly, [x, y]) = (self.prover.poly(&(left - right)).ok()?, [x, y].map(|x| self.prover.variable(&x.name)));
        let bezout = i64::extended_gcd(&poly.derivative(x).to_i64()?, &poly.derivative(y).to_i64()?);
        let rest = poly.substitute(x, &Poly::zero()).substitute(y, &Poly::zero());
        let share =
            |times: i64| self.prover.over_denominator(&rest.scale(&(Number::from(-times) / Number::from(bezout.gcd))));
        (bezout.gcd != 0).then(|| vec![share(bezout.x), share(bezout.y)])
    }

    /// Polynomials in the one free variable, through the first witnesses at the points of one remainder.
    fn fitted(&mut self, points: &[Point]) -> Vec<Vec<Term>> {
        let ([n], true) = (&self.goal.range.variables[..], self.variables.len() <= 2) else { return Vec::new() };
        let mut rows = Vec::new();
        for point in points.iter().take(2 * (MAX_DEGREE + 2)) {
            let range = Range { variables: self.variables.clone(), conditions: Vec::new() };
            let test = within_reach(&self.property.replace(&n.name, &point[&n.name]));
            let mut sampler = Sampler::new(self.prover.context.theory, &range, STEPS / 40);
            let found = sampler.sweep(&test, 20 * MAX_CANDIDATES).find(|(_, trial)| *trial == Trial::Holds);
            rows.extend(found.map(|(witness, _)| (point[&n.name].clone(), witness)));
        }
        let var = self.prover.variable(&n.name);
        let through = |rows: &[&(Number, Point)], x: &Variable| {
            let points = rows.iter().map(|(at, witness)| (at.clone(), witness[&x.name].clone())).collect_vec();
            Some(self.prover.over_denominator(&guess::polynomial(&points, var, MAX_DEGREE, 1)?))
        };
        let classes = [(0, 1), (0, 2), (1, 2)].map(|(first, step)| rows.iter().skip(first).step_by(step).collect_vec());
        classes.iter().filter_map(|rows| self.variables.iter().map(|x| through(rows, x)).collect()).collect()
    }

    /// The values of `x` at which the two sides of a comparison meet.
    fn roots(&mut self, comparison: &Formula, x: &Variable) -> Search<Vec<Term>> {
        let difference = match comparison {
            Formula::Compare(left, _, right) => left - right,
            Formula::In { value, low, high } if *value == (&x.name).into() => {
                return Ok(vec![low.clone(), high.clone()]);
            }
            _ => return Ok(Vec::new()),
        };
        let (poly, var) = (self.prover.poly(&difference)?, self.prover.variable(&x.name));
        let numerator = self.prover.quotient(&poly)?.numerator;
        let factors = if numerator.degree_in(var) > 1 {
            numerator.factor().factors.into_iter().map(|x| x.base).collect()
        } else {
            vec![numerator]
        };
        let mut roots = Vec::new();
        for factor in factors {
            let coefficients = factor.coefficients_in(var);
            match &coefficients.iter().map(|c| self.prover.term(c)).collect_vec()[..] {
                [b, a] => roots.push(self.prover.tidy(&(-b.clone() / a))?),
                [c, b, a] if b.is_zero() => {
                    roots.push(Term::call(Builtin::Sqrt, [self.prover.tidy(&(-c.clone() / a))?]))
                }
                [c, b, a] => {
                    let root = Term::call(Builtin::Sqrt, [self.prover.expanded(&(b.pow(2) - a * c * 4))?]);
                    let below = self.prover.expanded(&(a * 2))?;
                    roots.extend([(&root - b) / &below, (-root - b) / below]);
                }
                [c, middle @ .., a] if middle.iter().all(Term::is_zero) && !middle.is_empty() => {
                    let order = Term::from(coefficients.len() as i64 - 1);
                    roots.push(Term::call(Builtin::Root, [order, self.prover.tidy(&(-c.clone() / a))?]));
                }
                _ => {}
            }
        }
        Ok(roots.into_iter().filter(|root| !root.mentions(&x.name)).collect())
    }

    /// What to try for one variable, where the property has no equation to settle it.
    fn pool(&mut self, property: &Formula, x: &Variable) -> Search<Vec<Term>> {
        let mut marks = Vec::new();
        for literal in property.literals() {
            marks.extend(self.roots(literal, x)?);
        }
        marks.retain(|mark| self.variables.iter().all(|other| !mark.mentions(&other.name)));
        marks.extend(self.goal.range.variables.iter().map(|variable| Term::from(&variable.name)));
        let between = marks.iter().tuple_combinations().map(|(a, b)| (a + b) / 2).collect_vec();
        let mut pool = vec![0.into(), 1.into()];
        for mark in marks.iter().unique() {
            let (floor, size) = (Term::call(Builtin::Floor, [mark.clone()]), Term::call(Builtin::Abs, [mark.clone()]));
            pool.extend([mark.clone(), mark + 1, mark - 1, -mark.clone(), mark * 2, mark / 2, &floor + 1, floor]);
            pool.push(Term::call(Builtin::Floor, [size]) + 1);
        }
        pool.extend(
            marks.iter().tuple_combinations().map(|(a, b)| Term::call(Builtin::Max, [a.clone(), b.clone()]) + 1),
        );
        let signs: &[i64] = if x.domain == Domain::Natural { &[1] } else { &[1, -1] };
        pool.extend(
            between.into_iter().chain((1..=SMALL).cartesian_product(signs).map(|(size, sign)| (size * sign).into())),
        );
        Ok(pool)
    }

    fn candidates(&mut self) -> Search<Vec<Vec<Term>>> {
        let property = self.property.map_terms(&mut |term| self.prover.inline(term));
        let found = self.assign(&property, &self.variables.clone(), MAX_CANDIDATES)?;
        let values = |with: Substitution| self.variables.iter().map(|x| with[&x.name].clone()).collect_vec();
        let found = found.into_iter().map(values).collect_vec();
        let mut tidy = |value: &Term| match self.prover.poly(value) {
            Ok(poly) if !self.prover.has_fraction(&poly) => self.prover.over_denominator(&poly),
            _ => plain(value),
        };
        Ok(found.into_iter().map(|values| values.iter().map(&mut tidy).collect()).collect())
    }

    /// Values for the `open` variables. One that an equation gives goes first, and otherwise the last is chosen freely.
    fn assign(&mut self, property: &Formula, open: &[Variable], room: usize) -> Search<Vec<Substitution>> {
        let Some(last) = open.last() else { return Ok(vec![Substitution::new()]) };
        let mut choices = Vec::new();
        for (equation, x) in property.conjuncts().iter().cartesian_product(open) {
            if matches!(equation, Formula::Compare(_, Relation::Eq, _)) {
                let roots = self.roots(equation, x)?.into_iter();
                let is_settled = |root: &Term| open.iter().all(|other| !root.mentions(&other.name));
                choices.extend(roots.filter(is_settled).map(|root| (x, root)));
            }
        }
        if choices.is_empty() {
            // A difference of like powers is linear once one variable is a step from the other.
            let steps =
                open[..open.len() - 1].iter().cartesian_product([-1, -2, 1, 0]).map(|(x, by)| Term::from(&x.name) + by);
            let pool =
                self.pool(property, last)?.into_iter().ordered_by(|x| x.as_rational().is_none() && open.len() > 1);
            choices.extend(steps.chain(pool).unique().map(|value| (last, value)));
        }
        let (share, mut found) = ((room / choices.len().max(1)).max(2), Vec::new());
        for (x, value) in choices.into_iter().take(room) {
            let others = open.iter().filter(|other| other.name != x.name).cloned().collect_vec();
            for mut with in self.assign(&property.replace(&x.name, &value), &others, share)?.into_iter().take(share) {
                let value = value.substitute(&with);
                with.insert(x.name.clone(), value);
                found.push(with);
            }
        }
        Ok(found)
    }

    /// One candidate for each remainder of a free variable.
    fn by_remainders(&mut self, points: &[Point], candidates: &[Candidate]) -> Search<(Vec<Lemma>, Derivation)> {
        let wholes = self.goal.range.variables.iter().filter(|variable| variable.domain != Domain::Real);
        let (n, modulus, chosen) = (2..=SMALL)
            .cartesian_product(wholes)
            .find_map(|(modulus, variable)| {
                let class = |point: &Point| point[&variable.name].to_i64().map(|value| value.rem_euclid(modulus));
                let serves =
                    |x: &&Candidate, r| points.iter().zip(&x.serves).all(|(point, &is)| is || class(point) != Some(r));
                let chosen =
                    (0..modulus).map(|r| candidates.iter().find(|x| serves(x, r))).collect::<Option<Vec<_>>>()?;
                (points.len() as i64 >= 2 * modulus).then(|| (Term::from(&variable.name), modulus, chosen))
            })
            .ok_or_else(inapplicable)?;
        let (mut lemmas, mut working, mut cases) = (Vec::new(), Vec::new(), Vec::new());
        for (remainder, candidate) in (0..).zip(chosen) {
            let case = Formula::Congruent { left: n.clone(), right: Term::from(remainder), modulus: modulus.into() };
            let inner = self.goal.clone().supposing(&case);
            let whole = self.prover.context.theory.duties(&inner)?.formula();
            cases.push(case.clone());
            if let Some(empty) = self.prover.briefly(&!inner.range.formula(), &[])? {
                lemmas.push(empty);
                continue;
            }
            let (own, body) = self.take(&inner, &candidate.values)?;
            lemmas.push(self.prover.by_logic(&whole, &own)?);
            working.push(Block::section(prose!["Case ", case, "."], body));
        }
        lemmas.push(self.prover.some_remainder(&n, modulus)?);
        Ok((lemmas, working))
    }

    /// Two candidates, of which one or the other serves.
    fn by_alternatives(&mut self, candidates: &[Candidate]) -> Search<(Vec<Lemma>, Derivation)> {
        let mut pairs = candidates.iter().take(4 * SMALL as usize).tuple_combinations();
        let (a, b) =
            pairs.find(|(a, b)| a.serves.iter().zip(&b.serves).all(|(a, b)| *a || *b)).ok_or_else(inapplicable)?;
        let either = self.goal.with_claim(self.at(&a.values).or(self.at(&b.values)));
        let (lemma, working) = self.prover.subgoal(&either)?;
        let [first, second] = [a, b].map(|x| Prose::tuple(x.values.iter().cloned()));
        let unknowns = Prose::tuple(self.variables.iter().map(|variable| Term::from(&variable.name)));
        let lead = prose!["One of ", first, " and ", second, " serves for ", unknowns, ", since ", either.claim, ":"];
        let lemmas =
            [vec![lemma], self.prover.witnesses(self.bound, &a.values)?, self.prover.witnesses(self.bound, &b.values)?];
        Ok((lemmas.concat(), [vec![Block::Paragraph(lead)], working].concat()))
    }
}
