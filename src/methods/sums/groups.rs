//! Sums and products whose floors and remainders repeat: their terms are taken a period at a time.

use itertools::Itertools;

use super::eliminate::Elimination;
use super::periodic::with_exact_quotients;
use super::piecewise::{is_piecewise, simplified};
use crate::kernel::Axiom;
use crate::logic::{Builtin, Formula, Series, Term};
use crate::solver::tidy::plain;
use crate::solver::working::{Block, prose};
use crate::solver::{Prover, Search};

/// Whether all that is rounded grows at a rate with no other letter in it.
fn may_repeat(prover: &mut Prover, Series { body, index, .. }: &Series) -> Search<bool> {
    let mut rounded = Vec::new();
    body.walk(&mut |part| match part {
        Term::Call(Builtin::Floor | Builtin::Ceil, x) => rounded.push(x[0].clone()),
        Term::Call(Builtin::Mod, x) => rounded.push(&x[0] / &x[1]),
        _ => {}
    });
    let rates: Vec<_> =
        rounded.iter().map(|x| prover.expanded(&(x.replace(index, 1) - x.replace(index, 0)))).try_collect()?;
    Ok(rates.iter().all(|rate| rate.free_variables().is_empty()))
}

impl Elimination {
    pub(super) fn by_groups(&mut self, prover: &mut Prover, series: &Series, longest: i64) -> Search<Option<Term>> {
        let Series { fold, low, high, .. } = series;
        if !may_repeat(prover, series)? {
            return Ok(None);
        }
        let [j, q] = [["j", "i", "t"], ["q", "u", "v"]].map(|letters| prover.unused(&letters));
        let (sum, count, given) = (Term::from(series.clone()), Term::from(&q), self.given.clone());
        let scope = given.and(count.natural());
        let member = |m: i64, r: i64| Term::from(m) * &count + low + r;
        let mut simpler = |m: i64, r: i64| {
            let term = with_exact_quotients(prover, &scope, &series.at(member(m, r)), Some(&q));
            (!term.contains(|part| is_piecewise(part) && part.mentions(&q)))
                .then(|| plain(&prover.collect_brackets(&term)))
        };
        let Some(terms) = (1..=longest).find_map(|m| (0..m).map(|r| simpler(m, r)).collect::<Option<Vec<_>>>()) else {
            return Ok(None);
        };
        if let Some(closed) = self.if_improper(prover, series)? {
            return Ok(Some(closed));
        }

        // The series up to each place in group q, from that up to the group before.
        let m = terms.len() as i64;
        let upto = |r: i64| series.over(low, member(m, r - 1));
        let first = |r: i64| terms[..r as usize].iter().cloned().reduce(|a, b| fold.join(a, b)).unwrap_or(fold.unit());
        let (mut each, mut further) = (Vec::new(), vec![prover.prove(&Formula::Truth(true), &[])?]);
        for (r, term) in (0..).zip(&terms) {
            let simpler = |prover: &mut Prover, part: &Term| with_exact_quotients(prover, &scope, part, Some(&q));
            each.push(simplified(prover, &scope, [&series.at(member(m, r)), term], simpler)?);
            let unfolded = prover.axiom(Axiom::Unfold(upto(r + 1)))?;
            let one = upto(r + 1).equals(fold.join(upto(r), term.clone()));
            let one = prover.follows(&scope, &one, &[unfolded, each[r as usize].clone()])?;
            let all = upto(r + 1).equals(fold.join(upto(0), first(r + 1)));
            let lemmas = [one, further[r as usize].clone()];
            further.push(prover.follows(&scope, &all, &lemmas)?);
        }
        let group = Self::simplify(prover, &scope, &first(m))?;
        let grouped =
            Term::from(Series { fold: *fold, body: group.replace(&q, &j), index: j, low: 0.into(), high: &count - 1 });
        let collected = prover.establish(&scope, &first(m).equals(&group), &[])?;
        let next = prover.follows(
            &scope,
            &upto(m).equals(fold.join(upto(0), group)),
            &[collected, further[m as usize].clone()],
        )?;
        let lemmas = [prover.at(&next, &q, &count - 1)?, prover.axiom(Axiom::Unfold(grouped.clone()))?];
        let same = prover.induct(&given, &q, &0.into(), &upto(0).equals(&grouped), &lemmas)?;
        let mut groups = self.part(scope.clone());
        let whole = groups.rewrite(prover, &grouped)?;
        groups.lemmas.push(same.clone());
        let known = prover.follows(&scope, &upto(0).equals(&whole), &groups.lemmas)?;
        self.derivation.extend(prover.working(|prover| {
            let mut working = vec![Block::Paragraph(prose![
                "Take the terms in groups of ",
                Term::from(m),
                ". Group ",
                &count,
                ", counting from 0, has"
            ])];
            working.extend(prover.rows(terms.len(), |prover, r| {
                let term = prover.collect_brackets(&series.at(member(m, r as i64)));
                Ok(prover.display(&scope, &term.equals(&terms[r]), &each[r..=r]))
            })?);
            let equation = prover.collect_brackets(&upto(0)).equals(&grouped);
            working.extend([
                Block::Paragraph(prose!["So ", &count, " whole groups give"]),
                prover.display(&scope, &equation, &[same]),
            ]);
            Ok(working)
        }));
        self.derivation.extend(groups.derivation);

        let length = prover.expanded(&(high - low + 1))?;
        let quotient = Term::call(Builtin::Floor, [&length / m]);
        let exact = with_exact_quotients(prover, &given, &quotient, None);
        let left_over = prover.poly(&(&length - &exact * m))?.to_i64();
        let (mut cases, mut lemmas, mut shown) = (Vec::new(), Vec::new(), Vec::new());
        for r in (0..m).filter(|r| left_over.is_none_or(|only| only == *r)) {
            let (top, remainder) =
                prover.poly(low)?.to_i64().map_or((&length, r), |low| (high, (low % m + r - 1).rem_euclid(m)));
            let case = match left_over {
                Some(_) => Formula::Truth(true),
                None => Term::call(Builtin::Mod, [top.clone(), m.into()]).equals(remainder),
            };
            let (here, total) = (given.and(case.clone()), fold.join(whole.clone(), first(r)));
            let is_polynomial =
                !total.contains(|x| matches!(x, Term::Pow(_, y) if y.mentions(&q)) || matches!(x, Term::Call(..)));
            let number = if is_polynomial { (&length - r) / m } else { exact.clone() };
            let value = Self::simplify(prover, &here, &total.replace(&q, &number))?;
            let general =
                prover.follows(&scope, &upto(r).equals(&total), &[known.clone(), further[r as usize].clone()])?;
            let last = member(m, r - 1).replace(&q, &number);
            let steps = [
                prover.at(&general, &q, &number)?,
                prover.establish(&here, &number.natural().and(high.equals(&last)), &[])?,
                prover.rewrite(high, &last, |x| sum.equals(series.over(low, x)))?,
                prover.establish(&here, &total.replace(&q, &number).equals(&value), &[])?,
            ];
            lemmas.push(prover.follows(&here, &sum.equals(&value), &steps)?);
            let lead = if left_over.is_some() { prose!["Here "] } else { prose!["If ", &case, ", then "] };
            let rest = match r {
                0 => prose!["no term is"],
                1 => prose!["one term is"],
                _ => prose![Term::from(r), " terms are"],
            };
            let counted = count.equals(prover.tidy(&number)?);
            shown.push([
                Block::Paragraph(prose![lead, counted, " and ", rest, " left over:"]),
                prover.display(&here, &sum.equals(&value), &lemmas[lemmas.len() - 1..]),
            ]);
            cases.push((case, value));
        }
        self.derivation.extend(shown.into_iter().flatten());
        let values = cases.iter().map(|(_, value)| value.clone()).collect_vec();
        let usual = values.iter().max_by_key(|value| values.iter().filter(|other| other == value).count());
        let usual = usual.cloned().unwrap_or(fold.unit());
        let others = cases.into_iter().filter(|(_, value)| *value != usual).rev();
        let closed = others.fold(usual.clone(), |rest, (case, value)| Term::conditional(case, value, rest));
        self.lemmas.extend(lemmas);
        Ok(Some(closed))
    }
}
