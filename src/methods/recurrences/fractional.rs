//! a(n + 1) = (p a(n) + q)/(r a(n) + s). If a(n) = u(n)/v(n), then u and v obey linear recurrences.

use itertools::Itertools;

use super::Found;
use super::constant::equation;
use super::definition::Call;
use super::periodic::Classes;
use crate::algebra::{Number, Order, Poly};
use crate::logic::{Formula, Name, Term, fresh_name};
use crate::solver::induction::Scheme;
use crate::solver::linear::equation::characteristic;
use crate::solver::linear::roots::roots;
use crate::solver::tidy::{sum_from_plus, times};
use crate::solver::working::{Block, Derivation, Prose, Section, prose};
use crate::solver::{Effort, GaveUp, Lemma, Prover, Search};

/// No map with rational coefficients has a longer period than 6, and none with one square root than 12.
const MAX_PERIOD: usize = 12;
/// The greater root must prevail in the denominator within this many terms.
const MAX_DELAY: u32 = 40;

pub(super) struct Fractional {
    call: Call,
    n: Name,
    pub start: u32,
    /// The next term, as the definition writes it in `x`, which stands for this one.
    x: Name,
    body: Term,
    /// q and p, and then s and r.
    above: [Poly; 2],
    below: [Poly; 2],
}

/// A formula, the lemma that it obeys the recurrence with no division by 0, and how it was found.
type Trial = (Term, Lemma, Derivation);

impl Fractional {
    pub fn read(prover: &mut Prover, call: &Call, n: &Name) -> Option<Self> {
        let general = call.general(prover)?;
        let next = general.body.replace(n, Term::from(n) + 1);
        let x = fresh_name("x", &(&next + &call.term).free_variables());
        let spellings = prover.spellings(&next.integer(), &call.term).ok()?;
        let body = spellings.iter().fold(next, |body, old| body.swap(old, &Term::from(&x)));
        if body.mentions(n) {
            return None;
        }
        let (poly, var) = (prover.poly(&body).ok()?, prover.variable(&x));
        let quotient = prover.quotient(&poly).ok().filter(|quotient| quotient.denominator.degree_in(var) == 1)?;
        let scale = Number::from(quotient.numerator.content().gcd(&quotient.denominator.content())).inverse();
        // The greater root is then positive.
        let trace = quotient.numerator.derivative(var) + quotient.denominator.substitute(var, &Poly::zero());
        let scale = if trace.constant_term().sign().is_lt() { -scale } else { scale };
        let [above, below] = [quotient.numerator, quotient.denominator].map(|side| {
            let pair: [Poly; 2] =
                Vec::from_iter(side.scale(&scale).coefficients_in(var).into_iter().pad_using(2, |_| Poly::zero()))
                    .try_into()
                    .ok()?;
            pair.iter().all(|c| !prover.term(c).mentions(&x)).then_some(pair)
        });
        Some(Self {
            call: call.clone(),
            n: n.clone(),
            start: general.from.checked_sub(1)?,
            x,
            body,
            above: above?,
            below: below?,
        })
    }

    /// The numerator and the denominator of the next term, where this one is u/v.
    fn image(&self, prover: &Prover, u: &Term, v: &Term) -> [Term; 2] {
        [&self.above, &self.below].map(|[b, a]| prover.combination([(a, u.clone()), (b, v.clone())]))
    }

    /// That `now` leads to `next`.
    fn leads(&self, prover: &Prover, now: &Term, next: &Term) -> Formula {
        self.image(prover, now, &1.into())[1].differs_from(0).and(next.equals(self.body.replace(&self.x, now)))
    }

    pub fn solve(&self, prover: &mut Prover, given: &Formula) -> Search<Found> {
        let (n, here, later) = (&self.n, &self.call.term, Term::from(&self.n) + 1);
        prover.reserve(&(self.body.replace(&self.x, here) + here));
        let scheme = |formula: &Term| Scheme::upwards(given, n, i64::from(self.start).into(), here.equals(formula));
        let (scope, first) = (scheme(here).scope(), self.call.value(prover, given, self.start)?.0);
        let (formula, obeys, mut derivation) = match self.cycle(prover, given, &scope, &first)? {
            Some(trial) => trial,
            None => self.quotient(prover, given, &scope, &first)?,
        };
        let (scheme, next) = (scheme(&formula), formula.replace(n, &later));
        let leads = self.leads(prover, &Term::from(&self.x), &next);
        let follows = prover.rewrite(here, &formula, |now| leads.replace(&self.x, now))?;
        let (following, body) = (self.call.at(&later).term, self.body.replace(&self.x, here));
        let steps = [
            prover.prove_step(&scope, &following, &body)?,
            prover.law([&following, &body, &next], |[a, b, c]| a.equals(&b).and(c.equals(b)).implies(a.equals(c)))?,
            obeys.clone(),
            follows.clone(),
        ];
        let step = prover.conjoin(&scheme.given().implies(scheme.wanted()), &steps)?;
        let lemma = self.call.conclude(prover, given, self.start, &scheme, &step)?;
        // This shows that every term is defined.
        let divisor = self.image(prover, here, &1.into())[1].differs_from(0);
        let steps = [prover.prove(&scheme.hypothesis.implies(scope), &[])?, lemma.clone(), obeys, follows];
        let defined = prover.conjoin(&scheme.hypothesis.implies(divisor), &steps)?;
        prover.allow(defined, [n.clone()].into());
        derivation.push(prover.display(&scheme.hypothesis, &scheme.claim, std::slice::from_ref(&lemma)));
        Ok(Found { formula, lemma, derivation })
    }

    /// The case where the first value comes round again.
    fn cycle(&self, prover: &mut Prover, given: &Formula, scope: &Formula, first: &Poly) -> Search<Option<Trial>> {
        let first = prover.term(first);
        let mut values = vec![prover.tidy(&first)?];
        let has_parameters = self.above.iter().chain(&self.below).any(|c| c.degree() > 0);
        loop {
            let next = prover.tidy(&self.body.replace(&self.x, &values[values.len() - 1]))?;
            match values.len() {
                _ if next == values[0] => break,
                length if length == if has_parameters { 2 } else { MAX_PERIOD } => return Ok(None),
                _ => values.push(next),
            }
        }
        let listed = (i64::from(self.start)..).zip(values.iter().chain(&values[..1]));
        let listed = Prose::list(listed.map(|(index, value)| self.call.at(index).term.equals(value)), "and");
        let working =
            prose!["The recurrence gives ", listed, ". The first value has come back, so the sequence repeats."];
        let shift = self.start as usize % values.len();
        values.rotate_right(shift);
        let classes = Classes::repeating(prover, values.clone(), 0);
        let formula = classes.table(&self.n, &values);
        let claim = self.leads(prover, &formula, &formula.replace(&self.n, Term::from(&self.n) + 1));
        let obeys = match values.len() {
            1 => prover.prove(&scope.implies(claim), &[])?,
            _ => classes.prove(prover, given, scope, &self.n, &claim)?,
        };
        Ok(Some((formula, obeys, vec![Block::Paragraph(working)])))
    }

    fn quotient(&self, prover: &mut Prover, given: &Formula, scope: &Formula, first: &Poly) -> Search<Trial> {
        let (n, [q, p], [s, r]) = (&self.n, &self.above, &self.below);
        let coefficients = [q * r - p * s, p + s];
        let shown = equation(prover, &coefficients).0;
        let unsolved = |fault| GaveUp::Stuck(format!("the characteristic equation {shown} {fault}"));
        let mut roots = roots(&characteristic(&coefficients)).map_err(unsolved)?;
        roots.order_by(|root| std::cmp::Reverse(root.value.as_constant().map(|x| x.abs())));
        let (big, small) = (&roots[0].value, &roots[roots.len() - 1].value);
        let first = prover.quotient(first)?;
        let (u, v) = (&first.numerator, &first.denominator);
        let mut weights = [(u, p * u + q * v), (v, r * u + s * v)].map(|(now, next)| match roots.len() {
            1 => [&next - big * now, big * now],
            _ => [&next - small * now, big * now - next],
        });
        let content = weights.iter().flatten().filter(|c| !c.is_zero()).map(Poly::content).reduce(|a, b| a.gcd(&b));
        let is_turned = weights[1][0].leading_coefficient().sign().is_lt();
        let scale =
            content.map_or(Number::one(), |c| Number::from(c).inverse()) * Number::from(if is_turned { -1 } else { 1 });
        weights.iter_mut().flatten().for_each(|c| *c = c.scale(&scale));
        let count = Term::from(n) - i64::from(self.start);
        let power = |root: &Poly| if *root == Poly::one() { 1.into() } else { prover.term(root).pow(&count) };
        // The power of a double root cancels.
        let (modes, factor) = match roots.len() {
            1 => ([count.clone(), 1.into()], prover.term(big)),
            _ => ([power(big), power(small)], 1.into()),
        };
        let part = |c: &Poly, mode: &Term| if c.is_zero() { 0.into() } else { times(prover.term(c), mode.clone()) };
        let parts = weights.each_ref().map(|[a, b]| [part(a, &modes[0]), part(b, &modes[1])]);
        let [mut u, mut v] =
            parts.clone().map(|parts| sum_from_plus(parts.into_iter().filter(|x| !x.is_zero()).collect()));
        if roots.len() == 1 {
            (u, v) = (prover.expanded(&u)?, prover.expanded(&v)?);
        }
        let counted = Scheme::upwards(given, n, i64::from(self.start).into(), v.differs_from(0));
        let non_zero = match self.prevails(prover, &counted, &parts[1], [big, small])? {
            Some(lemma) => lemma,
            None => prover.attempt(&counted.hypothesis, &counted.claim, &[])?.ok_or_else(|| {
                GaveUp::Stuck(format!("the formula {} needs the condition {}", &u / &v, counted.claim))
            })?,
        };
        // This shows that the formula is defined.
        prover.allow(non_zero.clone(), [n.clone()].into());
        let later = Term::from(n) + 1;
        let (formula, z, w) = (&u / &v, u.replace(n, &later), v.replace(n, &later));
        let (next, [top, bottom]) = (self.body.replace(&self.x, &formula), self.image(prover, &u, &v));
        let linear = (&factor * &z).equals(top).and((&factor * &w).equals(bottom));
        let t = |place| Term::from(&crate::solver::letter(place));
        let ([top, bottom], [upper, lower]) = (self.image(prover, &t(2), &t(3)), self.image(prover, &t(0), &1.into()));
        let known = Formula::all([
            (t(0) * t(3)).equals(t(2)),
            (&factor * t(4)).equals(top),
            (&factor * t(5)).equals(bottom),
            factor.differs_from(0),
        ]);
        let cleared = (t(1) * &lower).equals(&upper);
        let values = [&formula, &next, &u, &v, &z, &w];
        let defined = given.and(lower.differs_from(0));
        let lemmas = [
            prover.prove(&scope.implies(linear.and(factor.differs_from(0))), &[])?,
            prover.at(&non_zero, n, &later)?,
            non_zero,
            prover.law([&u, &v], |[u, v]| v.differs_from(0).implies((&u / &v * &v).equals(u)))?,
            prover.law_in_letters(&known.and(t(5).differs_from(0)).implies(lower.differs_from(0)), &values)?,
            prover
                .law_in_letters(&defined.implies((self.body.replace(&self.x, t(0)) * &lower).equals(upper)), &values)?,
            prover.law_in_letters(&known.and(cleared).implies((t(1) * t(5)).equals(t(4))), &values)?,
            prover.law([&next, &z, &w], |[y, z, w]| {
                w.differs_from(0).and((&y * &w).equals(&z)).implies((z / w).equals(y))
            })?,
        ];
        let claim = self.leads(prover, &formula, &formula.replace(n, &later));
        let obeys = prover.conjoin(&scope.implies(claim), &lemmas)?;

        let names = [["u", "p", "f"], ["v", "q", "g"]].map(|letters| Term::apply(&prover.unused(&letters), n));
        let images = self.image(prover, &names[0], &names[1]);
        let system = names.iter().zip(images).map(|(name, image)| Block::Aim(name.replace(n, &later).equals(image)));
        let found = match &roots[..] {
            [only] => {
                prose!["Its root is ", prover.term(&only.value), " (twice), whose powers cancel in the quotient."]
            }
            _ => prose!["Its roots are ", prover.term(big), " and ", prover.term(small), "."],
        };
        let fitted =
            prose!["Up to a common factor, ", names[0].equals(u), " and ", names[1].equals(v), ", which is never 0."];
        let steps = vec![
            Section {
                title: prose!["Write ", self.call.term.equals(&names[0] / &names[1]), ". The recurrence holds if"],
                body: system.collect(),
            },
            Section {
                title: prose!["Solve the characteristic equation of this pair."],
                body: vec![Block::Aim(shown), Block::Paragraph(found)],
            },
            Section { title: prose!["Fit the constants to the first value."], body: vec![Block::Paragraph(fitted)] },
        ];
        Ok((formula, obeys, vec![Block::Steps(steps)]))
    }

    /// The sum of `parts` is never 0, as the power of the greater root outgrows the other.
    fn prevails(
        &self,
        prover: &mut Prover,
        scheme: &Scheme,
        parts: &[Term; 2],
        roots: [&Poly; 2],
    ) -> Search<Option<Lemma>> {
        let (n, [x, y]) = (&self.n, parts);
        let exceeds = |x: &Term, y: &Term| x.pow(2).above(y.pow(2));
        let greater = exceeds(x, y);
        let is_reached = |index: &i64| prover.truth(&greater.replace(n, *index)) == Some(true);
        let from = (self.start..self.start + MAX_DELAY).map(i64::from).find(is_reached);
        let [big, small] = roots.map(|root| root.as_constant().map(|x| x.abs()));
        let Some(from) = from.filter(|_| small.is_some() && big > small) else { return Ok(None) };
        let (late, [a, b]) = (
            Scheme::upwards(&Formula::Truth(true), n, from.into(), greater.clone()),
            roots.map(|root| prover.term(root)),
        );
        let later = Term::from(n) + 1;
        let (z, w) = (x.replace(n, &later), y.replace(n, &later));
        let [big, small, high, low] = [&a, &b, x, y].map(|term| term.pow(2));
        let scaled = |[x, z, a]: [Term; 3]| z.equals(&a * &x).implies(z.pow(2).equals(a.pow(2) * x.pow(2)));
        let lemmas = [
            prover.prove(&late.scope().implies(z.equals(&a * x).and(w.equals(&b * y))), &[])?,
            prover.law([x, &z, &a], scaled)?,
            prover.law([y, &w, &b], scaled)?,
            prover.law([y], |[y]| y.pow(2).at_least(0))?,
            prover.law([&high, &low, &big], |[x, y, a]| x.above(&y).and(a.above(0)).implies((&a * x).above(a * y)))?,
            prover.law([&low, &big, &small], |[y, a, b]| {
                y.at_least(0).and(a.above(&b)).implies((a * &y).at_least(b * y))
            })?,
            prover.law([&z.pow(2), &(&big * high), &(big * &low), &(small * low), &w.pow(2)], |[z, p, q, r, w]| {
                Formula::all([z.equals(&p), p.above(&q), q.at_least(&r), w.equals(r)]).implies(z.above(w))
            })?,
        ];
        let step = prover.conjoin(&late.given().implies(late.wanted()), &lemmas)?;
        let (step, base) = (prover.at(&step, n, Term::from(n) - 1)?, prover.prove(&greater.replace(n, from), &[])?);
        let mut lemmas = vec![
            prover.with(Effort::OPAQUE, |prover| late.close(prover, &[(from.into(), base)], step))?,
            prover.law([x, y], |[x, y]| exceeds(&x, &y).implies((x + y).differs_from(0)))?,
        ];
        let mut cases = vec![Term::from(n).at_least(from)];
        for index in i64::from(self.start)..from {
            if prover.truth(&scheme.claim.replace(n, index)) != Some(true) {
                return Ok(None);
            }
            cases.push(Term::from(n).equals(index));
            lemmas.push(prover.congruence(&scheme.claim, n, &index.into())?);
        }
        lemmas.push(prover.prove(&scheme.hypothesis.implies(Formula::any(cases)), &[])?);
        prover.conjoin(&scheme.statement(), &lemmas).map(Some)
    }
}
