//! For a term t that is not a polynomial, finds T with T(k + 1) - T(k) = t(k), one kind of part at a time.
//!
//! A polynomial times a geometric term, and Fibonacci or Lucas numbers, go by comparing coefficients. Rational terms go
//! by partial fractions, with harmonic numbers for the reciprocals that are left. Factorials and binomials go by
//! Gosper's algorithm, and harmonic numbers by parts. An unknown polynomial has degree 40 at most, or 300 beside a
//! geometric term.
//!
//! Gosper's algorithm speaks only of a free upper bound. So its failure rules out nothing for a term that depends on
//! the bound, or where the range bounds a variable above or ties it to another.

use itertools::Itertools;

use super::fibonacci::{self, is_fibonacci};
use super::hypergeometric::Part;
use super::hypergeometric::gosper::{self, Failure};
use super::{at_sight, clean_up, collected, fractions};
use crate::algebra::{Factor, Poly, Quotient, Var};
use crate::kernel::Atom;
use crate::logic::{Builtin, Formula, Name, Property, Relation, Series, Term};
use crate::methods::sums::zeilberger::is_definite;
use crate::solver::Lemma;
use crate::solver::series::within;
use crate::solver::shifts::{Reader, pointwise};
use crate::solver::working::{Block, Derivation, Prose, Section, bracketed, link, prose};
use crate::solver::{GaveUp, Prover, Search, unless_stuck};

/// Summation by parts leaves new parts, and this many are summed in all.
const MAX_PARTS: usize = 16;

/// Not yet proved.
pub(super) struct Telescoping {
    /// T, in the index.
    pub function: Term,
    stages: Vec<Stage>,
}

/// `part` is the difference of `antidifference`, plus a `remainder` that later stages sum.
struct Stage {
    kind: Kind,
    part: Quotient,
    antidifference: Quotient,
    remainder: Quotient,
}

enum Kind {
    Polynomial,
    /// With its ratio.
    Geometric(Term),
    PolynomialTimesGeometric,
    Rational,
    Harmonic,
    Hypergeometric,
    Fibonacci,
    ByParts,
}

/// `term` at the next value of `index`.
pub(super) fn next(prover: &mut Prover, term: &Term, index: &Name) -> Term {
    clean_up::at(prover, term, index, Term::from(index) + 1)
}

fn raw(prover: &Prover, value: &Quotient) -> Term {
    prover.term(&value.numerator) / prover.term(&value.denominator)
}

struct Finder<'a> {
    series: &'a Series,
    given: &'a Formula,
    inside: Formula,
    reader: Reader,
    k: Var,
}

impl Telescoping {
    pub fn find(prover: &mut Prover, given: &Formula, series: &Series) -> Search<Self> {
        let k = prover.variable(&series.index);
        let mut finder = Finder { series, given, inside: within(given, series, 0), reader: Reader::default(), k };
        let stages = match finder.stages(prover) {
            Ok(stages) => stages,
            Err(reason) => {
                return at_sight::antidifference(prover, series)?
                    .map(|function| Self { function, stages: Vec::new() })
                    .ok_or(reason);
            }
        };
        let total = stages.iter().fold(Quotient::from(Poly::zero()), |total, stage| total + &stage.antidifference);
        let function = collected::write(prover, &within(given, series, 1), &raw(prover, &total), Some(k))?;
        Ok(Self { function, stages })
    }

    pub fn is_in_one_stage(&self) -> bool {
        self.stages.len() == 1
    }

    /// Whether there is nothing to say of how T was found, but the name of the algorithm.
    pub fn is_by_gosper(&self, prover: &mut Prover, index: &Name) -> bool {
        let k = prover.variable(index);
        match &self.stages[..] {
            [Stage { kind: Kind::Rational, part, .. }] => fractions::partial(prover, part, k).is_none(),
            [Stage { kind, .. }] => matches!(kind, Kind::Hypergeometric),
            _ => false,
        }
    }

    /// Why a sum of consecutive reciprocals needs only the definition of the harmonic numbers.
    pub fn harmonic_remark(&self, prover: &mut Prover, series: &Series) -> Option<Prose> {
        let [Stage { kind: Kind::Harmonic, part, antidifference, .. }] = &self.stages[..] else { return None };
        let (k, m) = (prover.variable(&series.index), Term::from(&prover.unused(&["m", "r", "s"])));
        antidifference.variables().into_iter().filter(|&var| is_harmonic(prover, var)).exactly_one().ok()?;
        (part.numerator.degree_in(k) == 0 && part.denominator.degree_in(k) == 1).then_some(())?;
        let over = |below: Term| Term::Div(Term::from(1).into(), below.into());
        let ending = match (series.body == over((&series.index).into()), &series.body) {
            (true, _) if series.low.is_one() => ". So",
            (_, Term::Div(top, _))
                if top.is_one()
                    && [self.function.clone(), -self.function.clone()].iter().any(|x| matches!(x, Term::Call(..))) =>
            {
                ". Our terms are a run of these, so"
            }
            _ => ". Apart from a common factor, our terms are a run of these, so",
        };
        let (name, start) = (Term::call(Builtin::Harmonic, [m.clone()]), bracketed([1.into(), over(2.into())]));
        Some(prose!["By definition, ", name, " is ", start, " + ... + ", over(m), ending])
    }

    /// How T was found. The lemmas show that the whole term is its difference.
    pub fn working(
        &self,
        prover: &mut Prover,
        given: &Formula,
        series: &Series,
        lemmas: &[Lemma],
    ) -> Search<Derivation> {
        let (index, inside, reach) = (&series.index, within(given, series, 0), within(given, series, 1));
        let (k, mut steps) = (prover.variable(index), Vec::new());
        for Stage { kind, part, antidifference, remainder } in &self.stages {
            let (term, function) = match self.stages.len() {
                1 => (series.body.clone(), self.function.clone()),
                _ => (
                    collected::write(prover, &inside, &raw(prover, part), None)?,
                    collected::write(prover, &reach, &raw(prover, antidifference), Some(k))?,
                ),
            };
            let mut forms = Vec::new();
            if let Kind::Rational | Kind::Harmonic = kind {
                forms.extend(fractions::partial(prover, part, k));
            }
            let title = kind.idea(index, !forms.is_empty());
            let remainder = collected::write(prover, &inside, &raw(prover, remainder), None)?;
            forms.push(difference(next(prover, &function, index), function) + remainder);
            let (mut links, mut lemmas) = (Vec::new(), lemmas.to_vec());
            for form in forms.into_iter().dedup_by(|a, b| a.to_string() == b.to_string()) {
                if form.to_string() != term.to_string() {
                    let equation = term.equals(&form);
                    if self.stages.len() > 1 && is_definite(series) {
                        lemmas.extend(pointwise::prove(prover, &inside, &equation));
                    }
                    links.push(link(form));
                }
            }
            let body = vec![prover.calculation(&inside, term, links, &lemmas)];
            steps.push(Section { title, body });
        }
        Ok(match steps.len() {
            0 | 1 => {
                steps.into_iter().flat_map(|step| [vec![Block::Paragraph(step.title)], step.body].concat()).collect()
            }
            _ => vec![Block::Paragraph(prose!["Write each part of the term as a difference."]), Block::Steps(steps)],
        })
    }
}

/// `later - earlier`, with the brackets that show the two, and no leading minus.
pub(super) fn difference(later: Term, earlier: Term) -> Term {
    let opposite = |term: &Term| {
        let parts = if let Term::Add(parts) = term { parts.to_vec() } else { vec![term.clone()] };
        let is_negative = parts.iter().all(|part| matches!(part, Term::Neg(_)));
        is_negative.then(|| Term::add_all(parts.into_iter().map(|part| -part)))
    };
    match opposite(&later).zip(opposite(&earlier)) {
        Some((later, earlier)) => bracketed([earlier, -later]),
        None if earlier.is_zero() => bracketed([later, Term::Neg(earlier.into())]),
        None => bracketed([later, -earlier]),
    }
}

/// How to check that the term is the difference of `function`: without their common factor, all three are fractions.
pub(super) fn check(prover: &mut Prover, inside: &Formula, series: &Series, function: &Term) -> Search<Derivation> {
    let (mut reader, later) = (Reader::default(), next(prover, function, &series.index));
    let body = reader.read(prover, &series.body)?;
    let parts = Part::split(&body, |var| !matches!(prover.atom(var), Atom::Variable(_)));
    let [part] = &parts[..] else { return Ok(Vec::new()) };
    if part.kernel.is_empty() {
        return Ok(vec![Block::Paragraph(prose!["To check this, put the right side over one denominator."])]);
    }
    let (common, mut fractions) = (part.product(|_| true), Vec::new());
    for term in [&series.body, &later, function] {
        let fraction = reader.read(prover, term)?.over(&common);
        let is_rational = |x: &Quotient| x.variables().into_iter().all(|v| matches!(prover.atom(v), Atom::Variable(_)));
        let Some(fraction) = fraction.filter(is_rational) else { return Ok(Vec::new()) };
        fractions.push(prover.factored_quotient(&fraction));
    }
    let equation = fractions[0].equals(difference(fractions[1].clone(), fractions[2].clone()));
    let opening = prose!["To check this, take out the common factor ", prover.factored_quotient(&common), "."];
    Ok(match unless_stuck(prover.line(inside, &equation, &[]))? {
        Some(line) => {
            vec![Block::Paragraph(prose![opening, " What is left holds on multiplying out:"]), Block::Line(line)]
        }
        None => vec![Block::Paragraph(prose![opening, " Then clear the denominators, and multiply out."])],
    })
}

pub(super) fn gosper_remark(index: &Name) -> Prose {
    prose![
        "The ratio of consecutive terms is a rational function of ",
        Term::from(index),
        ", so Gosper's algorithm writes the term as a difference."
    ]
}

impl Kind {
    fn idea(&self, index: &Name, has_partial_fractions: bool) -> Prose {
        let k = Term::from(index);
        let fib = |shift: i64| Term::call(Builtin::Fib, [if shift < 0 { &k - -shift } else { &k + shift }]);
        match self {
            Self::Polynomial => prose!["A polynomial in ", k, " is the difference of one of the next degree."],
            Self::Geometric(ratio) => {
                prose!["A geometric term with the ratio ", ratio, " is the difference of a multiple of itself."]
            }
            Self::PolynomialTimesGeometric => prose![
                "A polynomial times a geometric term is the difference of another such product. \
                 Comparing the powers of ",
                k,
                " gives its coefficients."
            ],
            Self::Rational if has_partial_fractions => prose!["Split into partial fractions, and pair them off."],
            Self::Harmonic if has_partial_fractions => {
                prose!["Split into partial fractions. Those that do not pair off are steps of harmonic numbers."]
            }
            Self::Harmonic => prose!["A reciprocal is the step from one harmonic number to the next."],
            Self::Rational | Self::Hypergeometric => prose!["This part is a difference, as multiplying out confirms."],
            Self::Fibonacci => prose![
                "The term is a difference. To check this, put ",
                fib(1).equals(fib(0) + fib(-1)),
                " and its like into the right side, and multiply out."
            ],
            Self::ByParts => {
                prose![
                    "Sum by parts. The factor beside the harmonic number is a difference, \
 and what is left over comes from the step of the harmonic number."
                ]
            }
        }
    }
}

impl Finder<'_> {
    fn stages(&mut self, prover: &mut Prover) -> Search<Vec<Stage>> {
        let index = &self.series.index;
        let mut rest = self.reader.read(prover, &self.series.body)?;
        let mut stages = Vec::new();
        while stages.len() < MAX_PARTS {
            prover.check_time()?;
            let is_chosen =
                |var| var != self.k && prover.atom_term(var).mentions(index) && !is_fibonacci(prover.atom(var));
            let parts = Part::split(&rest, is_chosen);
            let mut is_alone = parts.len() == 1 && stages.is_empty();
            let harmonic_degree = |part: &Part| part.product(|var| is_harmonic(prover, var)).numerator.degree();
            let Some(mut part) = parts.into_iter().max_by_key(harmonic_degree) else { return Ok(stages) };
            // Fibonacci terms are summed together, and apart from the rest.
            let is_varying = |var| is_fibonacci(prover.atom(var)) && prover.atom_term(var).mentions(index);
            let pieces = Part::split(&part.coefficient, is_varying);
            if let [plain, _, ..] = &pieces[..]
                && plain.kernel.is_empty()
            {
                (part.coefficient, is_alone) = (plain.coefficient.clone(), false);
            }
            let (kind, antidifference) = self.sum(prover, &part, is_alone)?;
            let difference = self.reader.next(prover, &antidifference, index)? - &antidifference;
            let part = part.value();
            rest = rest - &difference;
            stages.push(Stage { kind, remainder: &part - difference, part, antidifference });
        }
        Err(self.no_method())
    }

    fn sum(&mut self, prover: &mut Prover, part: &Part, is_alone: bool) -> Search<(Kind, Quotient)> {
        let (index, k, coefficient) = (&self.series.index, self.k, &part.coefficient);
        let harmonic = part.product(|var| is_harmonic(prover, var));
        let kernel = part.product(|var| !is_harmonic(prover, var));
        let varies = |poly: &Poly| poly.variables().into_iter().any(|v| v != k && prover.atom_term(v).mentions(index));
        let has_fibonacci = varies(&coefficient.numerator);
        if varies(&coefficient.denominator) || harmonic.denominator.degree() > 0 {
            return Err(self.no_method());
        }
        let ratio = self.reader.ratio(prover, &kernel, index)?.ok_or_else(|| self.no_method())?;
        let is_geometric = !ratio.variables().contains(&k) && coefficient.denominator.degree_in(k) == 0;
        let by_parts = harmonic.numerator.degree() > 0;
        if has_fibonacci {
            if !is_geometric || by_parts {
                return Err(self.no_method());
            }
            let found = fibonacci::antidifference(prover, &mut self.reader, coefficient, &ratio, index)?;
            return Ok((Kind::Fibonacci, found.ok_or_else(|| self.no_method())? * kernel));
        }
        let is_rational = part.kernel.is_empty();
        let failure = match gosper::telescope(&ratio, coefficient, &[], k) {
            Ok(found) => {
                let kind = match (is_rational, is_geometric) {
                    _ if by_parts => Kind::ByParts,
                    (true, true) => Kind::Polynomial,
                    (true, false) => Kind::Rational,
                    (false, true) if ratio.numerator == ratio.denominator => Kind::Polynomial,
                    (false, true) if coefficient.numerator.degree_in(k) == 0 => {
                        Kind::Geometric(prover.factored_quotient(&ratio))
                    }
                    (false, true) => Kind::PolynomialTimesGeometric,
                    (false, false) => Kind::Hypergeometric,
                };
                return Ok((kind, found.certificate * kernel * harmonic));
            }
            Err(failure) => failure,
        };
        if is_rational && let Some(found) = self.by_harmonic_numbers(prover, &ratio, coefficient)? {
            return Ok((Kind::Harmonic, found));
        }
        let is_shown = failure == Failure::Impossible && is_alone && !by_parts;
        Err(if is_shown && self.is_general(prover, &ratio, coefficient)? {
            self.impossible(prover)?
        } else {
            self.no_method()
        })
    }

    /// Gosper's algorithm takes the parameters to be independent, and the terms to go on for ever.
    fn is_general(&self, prover: &mut Prover, ratio: &Quotient, coefficient: &Quotient) -> Search<bool> {
        let mut atoms = ratio.variables().into_iter().chain(coefficient.variables());
        let has_letters_only = atoms.all(|var| matches!(prover.atom(var), Atom::Variable(_)));
        if !has_letters_only || !self.given.conjuncts().iter().all(leaves_room) {
            return Ok(false);
        }
        for Factor { base, .. } in ratio.numerator.factor().factors {
            let may_end = base.variables() == [self.k] && base.degree() == 1;
            if may_end && prover.attempt(&self.inside, &prover.term(&base).differs_from(0), &[])?.is_none() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn by_harmonic_numbers(
        &mut self,
        prover: &mut Prover,
        ratio: &Quotient,
        term: &Quotient,
    ) -> Search<Option<Quotient>> {
        let reciprocals = fractions::reciprocals(prover, &self.inside, &term.denominator, self.k)?;
        let others = reciprocals.iter().map(|reciprocal| reciprocal.fraction.clone()).collect_vec();
        let Ok(found) = gosper::telescope(ratio, term, &others, self.k) else { return Ok(None) };
        let mut total = found.certificate;
        for (multiple, reciprocal) in found.multiples.iter().zip(reciprocals).filter(|(c, _)| !c.is_zero()) {
            total = total + multiple * self.reader.read(prover, &reciprocal.antidifference)?;
        }
        Ok(Some(total))
    }

    fn no_method(&self) -> GaveUp {
        GaveUp::Stuck(format!("gnomon has no method that sums {} over {}", self.series.body, self.series.index))
    }

    /// Gosper's algorithm speaks of every upper bound at once, so a sum over a special range may still have a closed form.
    fn impossible(&self, prover: &mut Prover) -> Search<GaveUp> {
        let Series { body, index, low, high, .. } = self.series;
        let mut is_free = false;
        for n in high.free_variables().iter().filter(|n| !body.mentions(n) && !low.mentions(n)) {
            is_free |= prover.poly(&(high - n))?.as_constant().is_some();
        }
        let parameters = body.free_variables().into_iter().filter(|name| name != index).join(", ");
        let proviso = if parameters.is_empty() { parameters } else { format!(" for general {parameters}") };
        Ok(GaveUp::Stuck(match is_free {
            true => format!(
                "Gosper's algorithm shows that {} has no hypergeometric closed form{proviso}",
                Term::from(self.series.clone())
            ),
            false => {
                format!("Gosper's algorithm shows that {body} is not the difference of a hypergeometric term{proviso}")
            }
        }))
    }
}

/// Whether the condition is of a kind that, with any others of that kind, all large integers meet.
fn leaves_room(condition: &Formula) -> bool {
    match condition {
        Formula::Is(Term::Variable(_), Property::Integer) => true,
        Formula::Compare(Term::Variable(_), Relation::Ge | Relation::Gt | Relation::Ne, bound)
        | Formula::Compare(bound, Relation::Le | Relation::Lt, Term::Variable(_)) => bound.free_variables().is_empty(),
        _ => false,
    }
}

fn is_harmonic(prover: &Prover, var: Var) -> bool {
    matches!(prover.atom(var), Atom::Call(Builtin::Harmonic, _))
}
