//! Proves and writes out the closed forms of products, and of sums whose terms are not polynomials.

use super::antidifference::Detail;
use super::eliminate::Elimination;
use super::telescoping::{self, Telescoping, next};
use super::{clean_up, collected, piecewise, product};
use crate::algebra::Poly;
use crate::kernel::Atom;
use crate::logic::{Fold, Formula, Name, Series, Term};
use crate::methods::sums::zeilberger;
use crate::solver::induction::outline;
use crate::solver::series::within;
use crate::solver::tidy::plain;
use crate::solver::working::{Block, Derivation, Prose, link, prose};
use crate::solver::{GaveUp, Lemma, Prover, Search};

/// A longer antidifference is given a name.
const LONGEST_UNNAMED: usize = 30;
/// A longer one is not taken in at a glance, so its difference is displayed and checked.
const LONGEST_WRITTEN_OUT: usize = 18;

/// A series as it was written, and with its inner series in closed form.
pub(super) struct Prepared {
    pub written: Term,
    /// As written, but for the name of the index.
    pub series: Series,
    pub reduced: Series,
    /// They show that the two agree.
    pub lemmas: Vec<Lemma>,
}

/// A value of a variable that needs a formula of its own, such as the ratio 1.
pub(super) struct Exception {
    pub variable: Name,
    pub value: Term,
}

impl Elimination {
    /// The closed form of a series whose range may be empty.
    pub(super) fn close_beyond_polynomials(
        &mut self,
        prover: &mut Prover,
        prepared: &Prepared,
    ) -> Search<(Term, Lemma)> {
        let Prepared { written, reduced, .. } = prepared;
        if let Detail::Worked(Some(_)) = self.detail {
            return Err(GaveUp::Stuck(format!(
                "`by` names a method for sums of polynomials, and {written} is not one"
            )));
        }
        let length = prover.poly(&(&reduced.high - &reduced.low + 1))?;
        let is_proper = piecewise::non_negative(prover, &length);
        let never_empty = prover.attempt(&self.given, &is_proper, &self.lemmas)?;
        let (unit, scope) = (reduced.fold.unit(), self.given.and(is_proper.clone()));
        if never_empty.is_none() && prover.attempt(&self.given, &!is_proper.clone(), &self.lemmas)?.is_some() {
            self.derivation.push(Block::Paragraph(prose!["The range is empty, so ", written.equals(&unit), "."]));
            return Ok((unit.clone(), prover.establish(&self.given, &written.equals(unit), &self.lemmas)?));
        }
        let scope = if never_empty.is_some() { self.given.clone() } else { scope };
        if !collected::is_defined(prover, &within(&scope, reduced, 0), &reduced.body)? {
            return Err(GaveUp::Stuck(format!(
                "{} may be undefined for some {} in the range",
                reduced.body, reduced.index
            )));
        }
        let (value, lemma, working) = match reduced.fold {
            Fold::Product if prover.poly(&reduced.at(&reduced.low))?.is_zero() => {
                return self.starts_with_zero(prover, prepared);
            }
            Fold::Product => self.multiply(prover, &scope, prepared)?,
            Fold::Sum => {
                let found = Telescoping::find(prover, &scope, reduced)?;
                match exception(prover, &self.given, &found.function, &reduced.index) {
                    Ok(Some(exception)) => return self.by_cases(prover, written, exception),
                    Ok(None) => {}
                    Err(reason) => return self.with_named_ratio(prover, written, reduced)?.ok_or(reason),
                }
                self.telescope(prover, &scope, prepared, &found)?
            }
        };
        if never_empty.is_some() {
            self.derivation.extend(working);
            return Ok((value, lemma));
        }
        let empty = prose![!is_proper.clone(), " the range is empty, and ", written.equals(&unit), "."];
        self.derivation.push(Block::Paragraph(prose!["Where ", empty, " So let ", &is_proper, "."]));
        self.derivation.extend(working);
        let closed = Term::conditional(is_proper, value, unit);
        let lemma = prover.establish(&self.given, &written.equals(&closed), &[&self.lemmas[..], &[lemma]].concat())?;
        Ok((closed, lemma))
    }

    /// The exceptional value and the others, each with its own closed form.
    pub(super) fn by_cases(
        &mut self,
        prover: &mut Prover,
        series: &Term,
        exception: Exception,
    ) -> Search<(Term, Lemma)> {
        let condition = Term::from(&exception.variable).equals(&exception.value);
        if prover.attempt(&self.given, &condition, &[])?.is_some()
            && let Some(found) = self.with_fixed_variable(prover, series)
        {
            return Ok(found);
        }
        let (then, at_value, working) = self.at_value(prover, series, &exception, Detail::Brief)?;
        let mut general = Self::new(self.given.and(!condition.clone()), self.detail);
        let otherwise = general.rewrite(prover, series)?;
        let elsewhere = prover.establish(&general.given, &series.equals(&otherwise), &general.lemmas)?;
        self.derivation.extend([
            Block::section(prose!["First suppose that ", !condition.clone(), "."], general.derivation),
            Block::section(prose!["For ", &condition, " that would divide by 0, so start again."], working),
        ]);
        let closed = Term::conditional(condition, then, otherwise);
        let lemma = prover.establish(&self.given, &series.equals(&closed), &[at_value, elsewhere])?;
        Ok((closed, lemma))
    }

    /// The closed form at one value of a variable, with the lemma that it holds there.
    fn at_value(
        &self,
        prover: &mut Prover,
        series: &Term,
        at: &Exception,
        detail: Detail,
    ) -> Search<(Term, Lemma, Derivation)> {
        let Exception { variable, value } = at;
        let mut special = Self::new(self.given.replace(variable, value), detail);
        let closed = special.rewrite(prover, &series.replace(variable, value))?;
        let claim = self.given.implies(series.equals(&closed));
        special.lemmas.push(prover.congruence(&claim, variable, value)?);
        let lemma = prover.prove(&Term::from(variable).equals(value).implies(claim), &special.lemmas)?;
        Ok((closed, lemma, special.derivation))
    }

    /// The closed form of a series in which the range leaves a variable only one value.
    pub(super) fn with_fixed_variable(&mut self, prover: &mut Prover, series: &Term) -> Option<(Term, Lemma)> {
        let mut zeros = Vec::new();
        for condition in self.given.conjuncts() {
            let (Formula::Compare(left, _, right) | Formula::In { value: left, low: right, .. }) = condition else {
                continue;
            };
            let gap = prover.poly(&(left - right)).ok()?;
            // A whole number may be fixed by strict bounds.
            zeros.extend([0, 1, -1].into_iter().flat_map(|step| (&gap + Poly::from(step)).factor().factors));
        }
        let candidates = zeros.iter().flat_map(|zero| solutions(prover, &zero.base));
        let candidates = candidates.filter(|at| series.mentions(&at.variable)).collect::<Vec<_>>();
        let (at, equation, fixed) = candidates.into_iter().find_map(|at| {
            let equation = Term::from(&at.variable).equals(&at.value);
            let fixed = prover.attempt(&self.given, &equation, &[]).ok()??;
            Some((at, equation, fixed))
        })?;
        let (closed, there, working) = self.at_value(prover, series, &at, self.detail).ok()?;
        let lemma = prover.establish(&self.given, &series.equals(&closed), &[fixed, there]).ok()?;
        self.derivation.push(Block::Paragraph(prose!["By the conditions, ", equation, ". Put that in."]));
        self.derivation.extend(working);
        Some((closed, lemma))
    }

    /// A product whose first factor is 0, unless it has no factor.
    fn starts_with_zero(&mut self, prover: &mut Prover, prepared: &Prepared) -> Search<(Term, Lemma)> {
        let Prepared { written, series, reduced, lemmas } = prepared;
        let (index, k) = (&series.index, Term::from(&series.index));
        let claim = series.over(&series.low, &k).equals(0);
        let partial = prover.induct(&self.given.and(k.at_most(&series.high)), index, &series.low, &claim, lemmas)?;
        let lemmas = [&self.lemmas[..], &[prover.at(&partial, index, &series.high)?]].concat();
        let closed = Term::conditional(reduced.high.at_least(&reduced.low), 0.into(), 1.into());
        let closed = Self::simplify(prover, &self.given, &closed)?;
        let reason = prose!["The factor at ", k.equals(&reduced.low), " is 0, and an empty product is 1. So "];
        self.derivation.push(Block::Paragraph(prose![reason, written.equals(&closed), "."]));
        Ok((closed.clone(), prover.establish(&self.given, &written.equals(closed), &lemmas)?))
    }

    fn telescope(
        &mut self,
        prover: &mut Prover,
        scope: &Formula,
        prepared: &Prepared,
        found: &Telescoping,
    ) -> Search<(Term, Lemma, Derivation)> {
        let (Prepared { written, series, reduced, lemmas }, function) = (prepared, &found.function);
        let (index, later) = (&series.index, next(prover, function, &series.index));
        if !collected::is_defined(prover, &within(scope, reduced, 1), function)? {
            return Err(GaveUp::Stuck(format!(
                "{} is the difference of {function}, but that may be undefined in the range",
                reduced.body
            )));
        }
        let past = prover.collect_brackets(&(&reduced.high + 1));
        let [last, first] = [&past, &reduced.low].map(|end| clean_up::at(prover, function, index, end));
        let ends = &last - &first;
        let value = Self::simplify(prover, scope, &ends)?;
        let [lemma, at_ends, step] = match Term::from(reduced.clone()) == *written && zeilberger::is_definite(reduced) {
            true => zeilberger::telescope(prover, scope, reduced, function, [&ends, &value])?,
            false => {
                let step =
                    prover.establish(&within(scope, series, 0), &(&later - function).equals(&reduced.body), &[])?;
                let telescoped =
                    prover.telescope(scope, series, &later, &[&lemmas[..], std::slice::from_ref(&step)].concat())?;
                let at_ends =
                    prover.establish(scope, &written.equals(&ends), &[&self.lemmas[..], &[telescoped]].concat())?;
                let simplified = prover.establish(scope, &ends.equals(&value), &[])?;
                [prover.establish(scope, &written.equals(&value), &[at_ends.clone(), simplified])?, at_ends, step]
            }
        };

        let working = prover.working(|prover| {
            let (inside, step) = (within(scope, series, 0), [&lemmas[..], &[step]].concat());
            let shown = telescoping::difference(last, first.clone());
            let mut links =
                Vec::from_iter((!first.is_zero() && shown.to_string() != value.to_string()).then(|| link(shown)));
            links.push(link(value.clone()));
            if let Some(remark) = found.harmonic_remark(prover, reduced) {
                let known = [&self.lemmas[..], &[lemma.clone(), at_ends.clone()]].concat();
                return Ok(vec![Block::Paragraph(remark), prover.calculation(scope, written.clone(), links, &known)]);
            }
            let mut working = match self.detail {
                Detail::Worked(_) if !found.is_by_gosper(prover, index) => {
                    found.working(prover, scope, reduced, &step)?
                }
                Detail::Worked(_) => vec![Block::Routine(vec![Block::Paragraph(telescoping::gosper_remark(index))])],
                Detail::Brief => Vec::new(),
            };
            let is_derived = working.iter().any(|block| !matches!(block, Block::Routine(_)));
            let is_the_idea = matches!(self.detail, Detail::Worked(_)) && !is_derived;
            if is_the_idea && function.to_string().len() > LONGEST_WRITTEN_OUT {
                let call = prover.define_function(&prover.unused(&["T", "U", "V", "W"]), index, function.clone());
                let equation = plain(&reduced.body).equals(telescoping::difference(later, function.clone()));
                let [last, first] = [&past, &reduced.low].map(|end| call.replace(index, end));
                working.extend([
                    Block::Paragraph(prose!["Each term is a difference:"]),
                    prover.display(&inside, &equation, &step),
                ]);
                working.extend(telescoping::check(prover, &inside, reduced, function)?);
                working.push(Block::Paragraph(prose![
                    "So the term is ",
                    next(prover, &call, index) - &call,
                    ", where ",
                    call.equals(function),
                    ". The sum telescopes, and only the end terms are left."
                ]));
                links.insert(0, link(last - first));
                working.push(prover.calculation(scope, written.clone(), links, &[at_ends, lemma.clone()]));
                return Ok(working);
            }
            working.push(Block::Paragraph(
                if (is_derived && !found.is_in_one_stage()) || function.to_string().len() > LONGEST_UNNAMED {
                    let call = prover.define_function(&prover.unused(&["T", "U", "V", "W"]), index, function.clone());
                    let difference = next(prover, &call, index) - &call;
                    let step = prover.line(&inside, &reduced.body.equals(difference), &step)?;
                    links.insert(0, link(call.replace(index, &past) - call.replace(index, &reduced.low)));
                    prose![
                        if is_derived { "So with " } else { "With " },
                        call.equals(function),
                        " we have ",
                        step,
                        ", and the sum telescopes."
                    ]
                } else {
                    let opening = match is_derived {
                        true => prose!["So"],
                        false => {
                            let equation =
                                plain(&reduced.body).equals(telescoping::difference(later, function.clone()));
                            prose!["Since ", prover.line(&inside, &equation, &step)?, ","]
                        }
                    };
                    prose![opening, " the sum telescopes", written_out(prover, reduced, function), "."]
                },
            ));
            working.push(prover.calculation(scope, written.clone(), links, &[at_ends, lemma.clone()]));
            Ok(working)
        });
        Ok((value, lemma, working))
    }

    fn multiply(
        &mut self,
        prover: &mut Prover,
        scope: &Formula,
        prepared: &Prepared,
    ) -> Search<(Term, Lemma, Derivation)> {
        let Prepared { written, series, reduced, lemmas } = prepared;
        let (index, k, start) = (&series.index, Term::from(&series.index), &series.low - 1);
        let product::PartialProduct { value, idea } = product::find(prover, scope, reduced)?;
        let context = scope.and(k.at_most(&series.high));
        let reach = Formula::all([context.clone(), k.integer(), k.at_least(&start)]);
        let function = collected::write(prover, &reach, &value, None)?;

        // An exponent such as k(k + 1)/2 is an integer by induction.
        let (mut exponents, mut whole) = (Vec::new(), Vec::new());
        function.walk(&mut |part| exponents.extend(if let Term::Pow(_, x) = part { Some(&**x) } else { None }));
        for exponent in exponents {
            if !prover.poly(exponent)?.content().is_integer() {
                let lemma = prover.induct(scope, index, &start, &exponent.integer(), &[])?;
                self.lemmas.push(prover.at(&lemma, index, &reduced.high)?);
                whole.extend([prover.at(&lemma, index, &k - 1)?, lemma]);
            }
        }
        let step = function.equals(function.replace(index, &k - 1) * &reduced.body);
        let step = prover.attempt(&within(scope, series, 0), &step, &whole)?;
        let step = step.ok_or_else(|| GaveUp::Stuck(format!("no closed form was proved for {written}")))?;
        let claim = series.over(&series.low, &k).equals(&function);
        whole.push(step.clone());
        let partial = prover.induct(&context, index, &start, &claim, &[&lemmas[..], &[step]].concat())?;
        let last = prover.at(&partial, index, &series.high)?;
        let end = clean_up::at(prover, &function, index, &reduced.high);
        let value = if let Term::Variable(_) = reduced.high { end } else { Self::simplify(prover, scope, &end)? };
        let known = [&self.lemmas[..], &[last]].concat();
        let lemma = prover.establish(scope, &written.equals(&value), &known)?;

        let working = prover.working(|prover| {
            let call = prover.define_function(&prover.unused(&["P", "Q", "R"]), index, function.clone());
            let before = prover.tidy(&(&reduced.low - 1))?;
            let base = prover.line(scope, &call.replace(index, before).equals(1), &[])?;
            let step = call.equals(call.replace(index, &k - 1) * &reduced.body);
            let step = prover.line(&within(scope, series, 0), &step, &whole)?;
            let (base, step) = (
                Block::titled("Base.", prose![base, ", the empty product."]),
                Block::titled("Step.", prose![step, "."]),
            );
            let links = vec![link(call.replace(index, &reduced.high)), link(value.clone())];
            Ok(vec![
                Block::Paragraph(prose![idea, " So the product up to ", &k, " should be ", call.equals(function), "."]),
                outline(index, base, step),
                prover.calculation(scope, written.clone(), links, &known),
            ])
        });
        Ok((value, lemma, working))
    }
}

/// ": it is (2! - 1!) + (3! - 2!) + ...", where that is short enough to take in.
fn written_out(prover: &mut Prover, series: &Series, function: &Term) -> Prose {
    if series.low.as_rational().is_none()
        || series.high.as_rational().is_some()
        || function.to_string().len() > LONGEST_WRITTEN_OUT
    {
        return prose![];
    }
    let [first, second, last] = [series.low.clone(), &series.low + 1, series.high.clone()].map(|index| {
        let [later, earlier] = [&index + 1, index].map(|at| {
            let at = prover.collect_brackets(&at);
            let term = plain(&prover.collect_brackets(&function.replace(&series.index, at)));
            // A product with a negative factor reads better as its value.
            let is_awkward = matches!(term, Term::Mul(_)) && term.contains(|part| matches!(part, Term::Neg(_)));
            is_awkward.then(|| prover.value(&term)).flatten().unwrap_or(term)
        });
        // A negative number keeps its sign, so that it is seen to cancel.
        match matches!(earlier, Term::Neg(_)) && !matches!(later, Term::Neg(_)) {
            true => prose!["(", Term::Add([later, Term::Neg(earlier.into())].into()), ")"],
            false => prose!["(", telescoping::difference(later, earlier), ")"],
        }
    });
    prose![": it is ", first, " + ", second, " + ... + ", last]
}

/// A value of a parameter, allowed by `given`, at which `function` divides by zero whatever the index.
fn exception(prover: &mut Prover, given: &Formula, function: &Term, index: &Name) -> Search<Option<Exception>> {
    let mut divisors = Vec::new();
    function.walk(&mut |part| divisors.extend(if let Term::Div(_, x) = part { Some(&**x) } else { None }));
    for divisor in divisors {
        for factor in prover.poly(divisor)?.factor().factors {
            let (base, term) = (&factor.base, prover.term(&factor.base));
            if term.mentions(index) || prover.attempt(given, &term.differs_from(0), &[])?.is_some() {
                continue;
            }
            let reason = format!("the closed form divides by {term}; add `{}` to the range", term.differs_from(0));
            return solutions(prover, base).into_iter().next().map(Some).ok_or(GaveUp::Stuck(reason));
        }
    }
    Ok(None)
}

/// Each way to solve `zero = 0` for a variable in which it is linear.
fn solutions(prover: &Prover, zero: &Poly) -> Vec<Exception> {
    let solved = zero.variables().into_iter().filter_map(|var| {
        let Atom::Variable(variable) = prover.atom(var) else { return None };
        let value = prover.term(&zero.root_in(var)?);
        (!value.mentions(variable)).then(|| Exception { variable: variable.clone(), value })
    });
    solved.collect()
}
