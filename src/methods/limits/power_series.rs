//! The exponential, logarithmic and binomial series, with polynomial weights, shifts, and even or odd parts.

use super::monomial::{Factor, Monomial};
use super::partial_sums::weighted;
use super::{End, Found, Need, Study, Told, stuck};
use crate::algebra::Poly;
use crate::logic::{Builtin, Formula, Name, Series, Term};
use crate::solver::tidy::{plain, times};
use crate::solver::working::{Block, Derivation, prose};
use crate::solver::{Lemma, Phase, Search};

/// How far the terms may be shifted against those of a known series.
const REACH: i64 = 12;

#[derive(Clone, PartialEq)]
enum Kind {
    Exponential,
    Logarithmic,
    /// With its exponent.
    Binomial(Term),
}

/// One of the known series, at a point.
#[derive(Clone, PartialEq)]
struct Known {
    kind: Kind,
    x: Term,
}

/// A multiple of the term number `stride*n + offset` of a known series. The stride is 1 or 2.
struct Piece {
    weight: Term,
    known: Known,
    stride: i64,
    offset: i64,
}

/// A term as a constant, times a rational function, times powers, times at most one other factor.
struct Shape {
    scale: Term,
    rational: Term,
    /// Each base, and by how much its exponent grows with the index.
    powers: Vec<(Term, i64)>,
    special: Option<Factor>,
}

fn binomial(top: Term, bottom: Term) -> Term {
    Term::call(Builtin::Binomial, [top, bottom])
}

impl Known {
    fn first(&self) -> i64 {
        i64::from(self.kind == Kind::Logarithmic)
    }

    fn at(&self, j: &Term) -> Term {
        let power = if self.x.is_one() { self.x.clone() } else { self.x.pow(j) };
        match &self.kind {
            Kind::Exponential => power / Term::call(Builtin::Factorial, [j.clone()]),
            Kind::Logarithmic => power / j,
            Kind::Binomial(p) => binomial(p.clone(), j.clone()) * power,
        }
    }

    fn up_to(&self, k: &Name, last: Term) -> Term {
        Term::sum(self.at(&k.into()), k, self.first(), last)
    }

    fn condition(&self) -> Formula {
        match self.kind {
            Kind::Exponential => Formula::Truth(true),
            Kind::Logarithmic => Term::from(-1).at_most(&self.x).and(self.x.below(1)),
            Kind::Binomial(_) => Term::call(Builtin::Abs, [self.x.clone()]).below(1),
        }
    }
}

impl Piece {
    fn place(&self, n: &Term) -> Term {
        Term::from(self.stride) * n + self.offset
    }
}

impl Study<'_, '_> {
    fn shape(&mut self, term: &Term) -> Search<Shape> {
        let whole = Monomial::of(self, term);
        let (mut scale, mut rational, mut powers, mut special) = (whole.coefficient, Monomial::one(), Vec::new(), None);
        for factor in whole.factors {
            let is_rational = !factor.base.contains(|part| match part {
                Term::Pow(_, exponent) => {
                    self.varies(exponent) || (self.varies(part) && exponent.as_rational().is_none())
                }
                Term::Call(..) | Term::Apply(_) | Term::Series(_) | Term::If(_) | Term::Analytic(_) => {
                    self.varies(part)
                }
                _ => false,
            });
            match &factor.base {
                _ if is_rational => rational.factors.push(factor),
                Term::Pow(base, exponent) if !self.varies(base) => {
                    let (slope, start) = self.line_of(exponent)?;
                    scale = scale * base.pow(self.prover.expanded(&(start * factor.exponent))?);
                    powers.push(((**base).clone(), slope * factor.exponent));
                }
                _ if special.is_none() => special = Some(factor),
                _ => return Err(stuck()),
            }
        }
        Ok(Shape { scale, rational: rational.term(), powers, special })
    }

    /// The number whose power `stride*n` is the product of the powers.
    fn point(&mut self, shape: &Shape, stride: i64) -> Search<Term> {
        let (mut whole, mut rest) = (Term::from(1), Term::from(1));
        for (base, slope) in &shape.powers {
            if slope % stride == 0 { whole = whole * base.pow(slope / stride) } else { rest = rest * base.pow(*slope) }
        }
        let rest = self.prover.tidy(&rest)?;
        if !rest.is_one() {
            self.knows(&rest.at_least(0)).ok_or_else(stuck)?;
            whole = whole * Term::call(Builtin::Sqrt, [rest]);
        }
        self.prover.tidy(&whole)
    }

    /// The rational function as a polynomial in the index, if it is one.
    fn polynomial(&mut self, rational: &Term) -> Search<Term> {
        let (n, poly) = (self.prover.variable(&self.tail.index), self.prover.poly(rational)?);
        let quotient = self.prover.quotient(&poly)?;
        if quotient.denominator.degree_in(n) > 0 {
            return Err(stuck());
        }
        Ok(self.prover.term(&quotient.numerator) / self.prover.term(&quotient.denominator))
    }

    /// With j for the argument of the factorial or binomial, the weight is written in the products j(j - 1)(j - 2)...,
    /// each of which only shifts the series. A weight such as 1/(j + 1) shifts it the other way.
    fn falling_pieces(&mut self, shape: &Shape, j: &Term, top: Option<&Term>) -> Search<Vec<Piece>> {
        let (n, (stride, offset)) = (self.tail.index.clone(), self.line_of(j)?);
        let offset = self.whole_number(&offset)?;
        if !(1..=2).contains(&stride) || offset.abs() > REACH {
            return Err(stuck());
        }
        let raised = |by: i64| (1..=by).fold(shape.rational.clone(), |all, i| all * (j + i));
        let (by, weight) = (0..=6).find_map(|by| Some((by, self.polynomial(&raised(by)).ok()?))).ok_or_else(stuck)?;
        let (x, offset, mut pieces) = (self.point(shape, stride)?, offset + by, Vec::new());
        let mut scale = (1..=by).fold(shape.scale.clone(), |all, i| top.map_or(all.clone(), |p| all / (p + i)));
        let mut rest = self.prover.expanded(&weight.replace(&n, (self.tail.n() - offset) / stride))?;
        for i in 0..=REACH {
            let weight = self.prover.tidy(&(&scale * rest.replace(&n, 0) * x.pow(i - offset)))?;
            let p = top.map(|p| self.prover.expanded(&(p + (by - i)))).transpose()?;
            scale = scale * p.clone().unwrap_or(1.into()) / (i + 1);
            if !weight.is_zero() {
                let known = Known { kind: p.map_or(Kind::Exponential, Kind::Binomial), x: x.clone() };
                pieces.push(Piece { weight, known, stride, offset: offset - i });
            }
            rest = self.prover.expanded(&(rest.replace(&n, self.tail.n() + 1) - &rest))?;
            if rest.is_zero() {
                return Ok(pieces);
            }
        }
        Err(stuck())
    }

    /// By partial fractions, with simple poles at whole numbers or halves. Also gives the polynomial that is left.
    fn fraction_pieces(&mut self, shape: &Shape) -> Search<(Vec<Piece>, Term)> {
        let (n, poly) = (self.prover.variable(&self.tail.index), self.prover.poly(&shape.rational)?);
        let quotient = self.prover.quotient(&poly)?;
        let (mut rest, mut pieces) = (shape.rational.clone(), Vec::new());
        for twice in -2 * REACH..=2 * REACH {
            let (stride, offset) = if twice % 2 == 0 { (1, twice / 2) } else { (2, twice) };
            let pole: Poly = self.prover.poly(&(Term::from(-twice) / 2))?;
            if !quotient.denominator.substitute(n, &pole).is_zero() {
                continue;
            }
            let (x, place) = (self.point(shape, stride)?, Term::from(stride) * self.tail.n() + offset);
            let cleared = self.prover.poly(&(&shape.rational * &place))?;
            let cleared = self.prover.quotient(&cleared)?;
            let [top, bottom] = [cleared.numerator, cleared.denominator].map(|x| x.substitute(n, &pole));
            if bottom.is_zero() {
                return Err(stuck());
            }
            let residue = self.prover.term(&top) / self.prover.term(&bottom);
            let weight = self.prover.tidy(&(&shape.scale * &residue * x.pow(-offset)))?;
            pieces.push(Piece { weight, known: Known { kind: Kind::Logarithmic, x }, stride, offset });
            rest = rest - residue / place;
        }
        let rest = self.polynomial(&rest)?;
        Ok((pieces, self.prover.tidy(&rest)?))
    }

    /// The kernel's fact on a known series, which is entered among the limits that have been found.
    fn recall(&mut self, known: &Known, k: &Name) -> Search<Found> {
        let (term, x) = (known.up_to(k, self.tail.n()), &known.x);
        let mut lemmas = vec![self.knows(&known.condition()).ok_or_else(stuck)?];
        let (law, value) = match &known.kind {
            Kind::Exponential => {
                let value = if x.is_one() { Term::call(Builtin::E, []) } else { x.exp() };
                (self.law("exponential-series", &[("x", x)])?, value)
            }
            Kind::Logarithmic => {
                let value = -self.prover.expanded(&(Term::from(1) - x))?.ln();
                (self.law("logarithmic-series", &[("x", x)])?, value)
            }
            Kind::Binomial(p) => {
                let value = self.prover.expanded(&(Term::from(1) + x))?.pow(p);
                (self.law("binomial-series", &[("p", p), ("x", x)])?, value)
            }
        };
        lemmas.push(law);
        let found = self.found(&term, End::Value(value), &lemmas)?;
        let found = self.neater(&term, found);
        self.memo.insert((term, Need::Value), Some(found.clone()));
        Ok(found)
    }

    fn show_known(&mut self, known: &Known, k: &Name) -> Search<Block> {
        let (found, condition) = (self.recall(known, k)?, known.condition());
        let statement = self.statement(&known.up_to(k, self.tail.n()), &found)?;
        let name = match known.kind {
            Kind::Exponential => return Ok(Block::Paragraph(prose!["By the exponential series, ", statement, "."])),
            Kind::Logarithmic => "logarithmic",
            Kind::Binomial(_) => "binomial",
        };
        if known.x.free_variables().is_empty() {
            return Ok(Block::Paragraph(prose![
                "The ",
                name,
                " series converges at ",
                &known.x,
                ", and gives ",
                statement,
                "."
            ]));
        }
        let lemmas = Vec::from_iter(self.knows(&condition));
        let condition = self.prover.line(&self.tail.given, &condition, &lemmas)?;
        Ok(Block::Paragraph(prose!["As ", condition, ", the ", name, " series gives ", statement, "."]))
    }

    /// That the term of the series at -x is that at x, or its negative, at a place of known parity.
    fn mirrored(&mut self, scope: &Formula, pair: [&Known; 2], j: &Term, is_even: bool) -> Search<Lemma> {
        let [own, mirror] = pair;
        let hints = [
            self.prover.fact("power-of-product", [("x", (-1).into()), ("y", own.x.clone()), ("n", j.clone())])?,
            self.prover.fact("power-of-minus-one", [("n", j.clone())])?,
        ];
        self.termwise(scope, &mirror.at(j).equals(own.at(j) * if is_even { 1 } else { -1 }), &hints)
    }

    /// Laws that join the powers of a term into one of `x`.
    fn power_laws(&mut self, shape: &Shape, piece: &Piece) -> Search<Vec<Lemma>> {
        let (n, x, mut all) = (self.tail.n(), piece.known.x.clone(), Term::from(1));
        let mut lemmas = Vec::new();
        for (base, slope) in shape.powers.iter().chain([&(x.clone(), piece.stride)]) {
            let size = base.pow(slope.abs());
            let with = [("x", base.clone()), ("a", slope.abs().into()), ("b", n.clone())];
            lemmas.extend((slope.abs() > 1).then(|| self.prover.fact("exponent-product", with)).transpose()?);
            if *slope < 0 {
                lemmas.push(self.prover.fact("power-of-inverse", [("x", size.clone()), ("n", n.clone())])?);
            }
            let own = if *slope < 0 { Term::from(1) / size } else { size };
            if !all.is_one() && *base != x {
                lemmas.push(
                    self.prover.fact("power-of-product", [("x", all.clone()), ("y", own.clone()), ("n", n.clone())])?,
                );
            }
            all = all * own;
        }
        Ok(lemmas)
    }
}

/// The exponential and the binomial series.
pub(super) fn by_known_series(study: &mut Study, term: &Term, _: Need) -> Search<Found> {
    let shape = study.shape(&study.as_sum(term)?.at(study.tail.n()))?;
    let pieces = match &shape.special {
        Some(Factor { base: Term::Call(Builtin::Factorial, j), exponent: -1 }) => {
            study.falling_pieces(&shape, &j[0], None)?
        }
        Some(Factor { base: Term::Call(Builtin::Binomial, x), exponent: 1 }) if !study.varies(&x[0]) => {
            study.falling_pieces(&shape, &x[1], Some(&x[0]))?
        }
        _ => return Err(stuck()),
    };
    from_pieces(study, term, &shape, &pieces, 0.into())
}

pub(super) fn by_logarithmic_series(study: &mut Study, term: &Term, _: Need) -> Search<Found> {
    let shape = study.shape(&study.as_sum(term)?.at(study.tail.n()))?;
    if shape.special.is_some() || shape.powers.is_empty() {
        return Err(stuck());
    }
    let (pieces, rest) = study.fraction_pieces(&shape)?;
    from_pieces(study, term, &shape, &pieces, rest)
}

/// The term is the sum of the pieces, and of the polynomial `rest` times its powers.
fn from_pieces(study: &mut Study, term: &Term, shape: &Shape, pieces: &[Piece], rest: Term) -> Search<Found> {
    let (series, n) = (study.as_sum(term)?, study.tail.n());
    let (summand, k, low) = (series.at(&n), &series.index, study.whole_number(&series.low)?);
    // From here on no known series is taken before its beginning.
    let starts =
        pieces.iter().map(|piece| (piece.known.first() - piece.offset + piece.stride - 2).div_euclid(piece.stride));
    let from = starts.max().ok_or_else(stuck)?.max(low - 1).max(0);
    let scope = study.tail.beyond(from + 1, &[]);
    let (mut terms, mut sums, mut used, mut lemmas, mut hints) = (vec![], vec![], Vec::<Known>::new(), vec![], vec![]);
    for piece in pieces {
        let (j, own) = (study.prover.expanded(&piece.place(&n))?, piece.known.clone());
        terms.push((piece.weight.clone(), own.at(&j)));
        let mut halves = vec![(piece.weight.clone(), own.clone())];
        if piece.stride == 2 {
            let (mirror, is_even) =
                (Known { x: study.prover.tidy(&-own.x.clone())?, ..own.clone() }, piece.offset % 2 == 0);
            lemmas.push(study.mirrored(&scope, [&own, &mirror], &j, is_even)?);
            lemmas.push(study.mirrored(&scope, [&own, &mirror], &(&j - 1), !is_even)?);
            let [half, other] = [2, if is_even { 2 } else { -2 }].map(|by| study.prover.tidy(&(&piece.weight / by)));
            halves = vec![(half?, own), (other?, mirror)];
        }
        for (weight, known) in halves {
            sums.push((weight, known.up_to(k, j.clone())));
            if !used.contains(&known) {
                study.recall(&known, k)?;
                used.push(known);
            }
        }
        hints.extend(study.power_laws(shape, piece)?);
    }
    let mut geometric = Vec::new();
    if !rest.is_zero() {
        let body = times(study.prover.tidy(&(rest * &shape.scale))?, study.point(shape, 1)?.pow(&n));
        geometric.push(Term::from(study.with_term(&series, &body)));
        terms.push((1.into(), body));
        sums.push((1.into(), geometric[0].clone()));
    }
    let is_known = |known: &&Known| study.prover.poly(&known.up_to(k, n.clone())).ok() == study.prover.poly(term).ok();
    if let Some(known) = used.iter().find(is_known) {
        let working = study.is_telling.then(|| study.show_known(known, k).unwrap_or_else(|_| Block::withheld()));
        return Ok(Found { working: Vec::from_iter(working), ..study.recall(known, k)? });
    }
    let identity = summand.equals(plain(&weighted(terms)));
    let pointwise = study.termwise(&scope, &identity, &hints)?;
    lemmas.push(pointwise.clone());
    let (constant, rewritten) = study.regrouped(term, &weighted(sums.clone()), from, &lemmas)?;
    let limit = study.weighted_limit(&constant, &sums)?.found();
    let found = study.through(term, &rewritten, limit)?;
    study.tell(term, found, |study| {
        let mut before = Derivation::new();
        if !matches!(&identity, Formula::Compare(left, _, right) if left == right) {
            before = study.show_terms("Bring the term to a known form:", k, from + 1, &pointwise, &identity)?;
        }
        if pieces.iter().any(|piece| piece.stride == 2) {
            let words = "Every second term is picked out by adding or subtracting the series at the opposite point.";
            before.push(Block::Paragraph(prose![words]));
        }
        let lead = if constant.is_zero() { "Add up:" } else { "Add up, and count the first terms apart:" };
        before.extend(study.show_rewritten(lead, term, &rewritten));
        before.extend(used.iter().map(|known| study.show_known(known, k)).collect::<Search<Vec<_>>>()?);
        before.extend(study.each(&geometric)?);
        Ok(Told { before, reason: prose!["So "] })
    })
}

/// A binomial coefficient whose top grows with the index is one of a negative top, and exp(k) is a power of e.
pub(super) fn by_fixing_the_base(study: &mut Study, term: &Term, need: Need) -> Search<Found> {
    let (series, n) = (study.as_sum(term)?, study.tail.n());
    let (k, own) = (Term::from(&series.index), study.shape(&series.at(&n))?.special.ok_or_else(stuck)?.base);
    let (fixed, lead) = match &own {
        Term::Call(Builtin::Binomial, x) => {
            let (slope, start) = study.line_of(&x[0])?;
            let (ratio, top) = match (slope, study.line_of(&x[1])?) {
                (2, (1, low)) if low.is_zero() && start.is_zero() => (-4, Term::from(-1) / 2),
                (1, (1, low)) if low.is_zero() => (-1, -start - 1),
                (1, (0, low)) if low == start => (-1, -start - 1),
                _ => return Err(stuck()),
            };
            let fixed = Term::from(ratio).pow(&k) * binomial(study.prover.expanded(&top)?, k.clone());
            (fixed, "Write the binomial coefficient with a fixed top")
        }
        Term::Call(Builtin::Exp, x) => {
            let start = study.prover.expanded(&x[0].replace(&study.tail.index, 0))?;
            let slope = study.prover.expanded(&(x[0].replace(&study.tail.index, 1) - &start))?;
            if study.whole_number(&(&slope * &n + &start - &x[0])) != Ok(0) {
                return Err(stuck());
            }
            (study.prover.expanded(&start.exp())? * slope.exp().pow(&k), "Write the exponential as a power")
        }
        _ => return Err(stuck()),
    };
    let own = own.replace(&study.tail.index, &k);
    let other = series.body.swap(&own, &fixed);
    study.end_of(&Series { body: other.clone(), ..series.clone() }.into(), need)?;
    let law = study.prover.solve(&study.tail.given.and(k.natural()), &own.equals(fixed), Phase::Induct)?.0;
    study.by_combination(term, &[(1.into(), other)], &[law], need, lead)
}
