//! The induction step as a chain: unfold one side, put the hypothesis in, and compare with the other side.

use itertools::Itertools;

use super::plan::{Plan, advanced, hole, plans};
use super::signs::{Signs, positive};
use super::{Inequality, Shown, is_root, stuck};
use crate::algebra::{Ordered, Poly};
use crate::logic::{Builtin, Formula, Relation, Term};
use crate::solver::induction::Scheme;
use crate::solver::induction::unfold::order;
use crate::solver::samples::Samples;
use crate::solver::working::{Block, Link, Prose, prose};
use crate::solver::{Lemma, Prover, Search, letter};

/// Proves the statement of `simple`, with as many base cases as the step turns out to need.
pub(super) fn induct(prover: &mut Prover, simple: &Scheme, depth: u32) -> Search<Shown> {
    let parts = Inequality::all_in(&simple.claim).ok_or_else(stuck)?;
    let samples = Samples::along(prover.context, simple);
    let has_fibonacci = parts.iter().flat_map(|part| [&part.left, &part.right]).any(|side| match side {
        Term::Call(Builtin::Fib | Builtin::Lucas, index) => {
            !prover.collect_brackets(&(&index[0] - simple.variable())).mentions(&simple.n)
        }
        _ => false,
    });
    let deepest = order(prover, simple)?.max(if has_fibonacci { 2 } else { 1 });
    // Squaring needs both sides positive, which they often are not at the very first value.
    let extras = 0..=i64::from(simple.claim.contains(is_root));
    for (extra, order) in extras.cartesian_product([deepest, 1].into_iter().dedup().collect_vec()) {
        let mut scheme = simple.of_order(order, simple.delay);
        let mut options = Vec::new();
        for part in &parts {
            let timed = plans(prover, &scheme, part)?.into_iter().filter_map(|plan| {
                let leftover = plan.leftover(prover, &scheme).with_strictness(false);
                Some((samples.delay(&leftover.formula())?, plan))
            });
            options.push(timed.ordered_by(|(delay, _)| *delay).collect_vec());
        }
        scheme.delay = options.iter().filter_map(|plans| Some(plans.first()?.0)).max().unwrap_or(0) + extra;
        let mut step = Step { prover, scheme: &scheme, samples: &samples.starting_at(scheme.delay), depth };
        let shown = parts.iter().zip(&options).map(|(part, plans)| {
            let mut in_time = plans.iter().filter(|(delay, _)| *delay <= scheme.delay);
            in_time.find_map(|(_, plan)| step.chain(plan).ok()).or_else(|| step.difference(part).ok())
        });
        let Some(shown) = shown.collect::<Option<Vec<_>>>() else { continue };
        let (lemmas, mut working): (Vec<_>, Vec<_>) = shown.into_iter().map(|part| (part.lemma, part.working)).unzip();
        if parts.len() > 1 {
            for (part, own) in parts.iter().zip(&mut working) {
                let wanted = part.formula().map_terms(&mut |term| scheme.shifted(prover, term, scheme.reach));
                own.insert(0, Block::Paragraph(prose!["To show that ", wanted, ":"]));
            }
        }
        let step = prover.prove(&scheme.given().implies(scheme.wanted()), &lemmas)?;
        let (lemma, working) = scheme.conclude(prover, &step, working.concat(), &[])?;
        return Ok(Shown { lemma, working });
    }
    Err(stuck())
}

/// The link of a chain that uses the hypothesis.
struct Assumed {
    link: Inequality,
    shown: Shown,
    reason: Prose,
}

struct Step<'a, 't> {
    prover: &'a mut Prover<'t>,
    scheme: &'a Scheme,
    samples: &'a Samples<'a>,
    depth: u32,
}

impl<'t> Step<'_, 't> {
    fn signs(&mut self, given: Formula) -> Signs<'_, 't> {
        Signs::new(self.prover, given, self.samples, Some(self.scheme), self.depth)
    }

    fn next(&mut self, side: &Term) -> Term {
        self.scheme.shifted(self.prover, side, self.scheme.reach)
    }

    fn chain(&mut self, plan: &Plan) -> Search<Shown> {
        let (scheme, claim) = (self.scheme, &plan.claim);
        let (first, unfolded) = (self.next(&claim.left), plan.filled(self.prover, scheme, &claim.left));
        let leftover = plan.leftover(self.prover, scheme);
        let Assumed { link: assumed, shown: by_hypothesis, reason } =
            self.assume(plan, &claim.between(&unfolded, &leftover.left))?;
        let leftover = leftover.with_strictness(claim.is_strict() && !assumed.is_strict());

        let equation = leftover.left.equals(&leftover.right);
        let equal = if !leftover.is_strict() && self.samples.allow(&equation) {
            self.prover.attempt(&scheme.scope(), &equation, &[])?
        } else {
            None
        };
        let (relation, last) = match equal {
            Some(lemma) => (Relation::Eq, Shown { lemma, working: Vec::new() }),
            None => {
                let lead = "The last inequality holds because";
                (leftover.relation, self.signs(scheme.scope()).compare(&leftover, lead)?)
            }
        };
        let (opening, definition) = match &plan.bound {
            Some(bound) => (claim.with_strictness(false).relation, Some(bound.clone())),
            None => (Relation::Eq, self.prover.attempt(&scheme.scope(), &first.equals(&unfolded), &[])?),
        };
        let is_recurrence = relation == Relation::Eq && matches!(leftover.right, Term::Apply(_));
        let closing = if is_recurrence { prose!["by the recurrence"] } else { prose![] };
        let links = vec![
            Link { relation: opening, term: unfolded, reason: plan.reason.clone() },
            Link { relation: assumed.relation, term: leftover.left, reason },
            Link { relation, term: leftover.right, reason: closing },
        ];
        let lemmas = [definition.ok_or_else(stuck)?, by_hypothesis.lemma, last.lemma];
        let lemma = self.join(&first, &links, claim.relation, &lemmas)?;
        let chain = self.prover.calculation(&scheme.given(), first, links, &lemmas);
        Ok(Shown { lemma, working: [vec![chain], by_hypothesis.working, last.working].concat() })
    }

    /// That the ends of a chain stand in `relation`, from a lemma for each link.
    fn join(&mut self, first: &Term, links: &[Link], relation: Relation, lemmas: &[Lemma]) -> Search<Lemma> {
        let terms = [first].into_iter().chain(links.iter().map(|link| &link.term)).collect_vec();
        let letters = (0..terms.len()).map(|place| Term::from(&letter(place))).collect_vec();
        let steps = letters.iter().tuple_windows().zip(links).map(|((a, b), link)| a.compare(link.relation, b));
        let rule = Formula::all(steps).implies(letters[0].compare(relation, &letters[links.len()]));
        let rule = self.prover.law_in_letters(&rule, &terms)?;
        let ends = first.compare(relation, terms[links.len()]);
        self.prover.prove(&self.scheme.given().implies(ends), &[lemmas, &[rule]].concat())
    }

    /// The link that uses the hypothesis, as strict as it can be shown to be.
    fn assume(&mut self, plan: &Plan, link: &Inequality) -> Search<Assumed> {
        let strictness = [link.is_strict(), false].into_iter().dedup();
        let proved = strictness
            .map(|strict| link.with_strictness(strict))
            .find_map(|link| self.samples.allow(&link.formula()).then(|| self.monotone(plan, link))?.ok());
        proved.ok_or_else(stuck)
    }

    /// A linear shape keeps an inequality if its coefficients are not negative.
    fn monotone(&mut self, plan: &Plan, link: Inequality) -> Search<Assumed> {
        let mut reason = prose!["by the induction hypothesis"];
        let (scheme, shape) = (self.scheme, self.prover.poly(&plan.shape)?);
        let (mut lemmas, mut rest) = (Vec::new(), shape.clone());
        let mut slopes = Vec::new();
        for offset in 0..scheme.order {
            let var = self.prover.variable(&hole(offset));
            if let [_, slope] = &shape.coefficients_in(var)[..] {
                rest = rest - slope * Poly::from(var);
                slopes.push((offset, slope.clone()));
            }
        }
        let parts = slopes.iter().map(|(_, slope)| slope).chain([&rest]).map(|poly| self.prover.term(poly));
        if parts.cartesian_product(0..scheme.order).any(|(part, offset)| part.mentions(&hole(offset))) {
            let shown = self.signs(scheme.given()).compare(&link, "The hypothesis gives that inequality because")?;
            return Ok(Assumed { link, shown, reason });
        }
        for (offset, slope) in slopes.iter().filter(|(_, slope)| slope.degree() > 0) {
            let sign = self.signs(scheme.scope()).show(slope, link.is_strict())?;
            let (slope, gap) = (self.prover.term(slope), scheme.shifted(self.prover, &plan.claim.gap(), *offset));
            if slope.free_variables().iter().any(|name| *name != scheme.n) {
                reason = prose![reason, ", as ", positive(&slope, link.is_strict())];
            }
            let strict = [link.is_strict(), plan.claim.is_strict()];
            lemmas.push(self.signs(scheme.given()).multiply([&slope, &gap], strict, &[sign.lemma])?);
        }
        let lemma = self.signs(scheme.given()).deduce(&link.formula(), &lemmas)?;
        Ok(Assumed { link, shown: Shown { lemma, working: Vec::new() }, reason })
    }

    /// Where no chain works, both sides are unfolded, and the hypothesis gives the sign of their difference.
    fn difference(&mut self, claim: &Inequality) -> Search<Shown> {
        let (scheme, gap) = (self.scheme, claim.gap());
        if !gap.contains(|part| matches!(part, Term::Apply(_) | Term::Call(Builtin::Fib | Builtin::Lucas, _))) {
            return Err(stuck());
        }
        let (first, unfolded) = (self.next(&gap), advanced(self.prover, scheme, &gap));
        let definition = self.prover.attempt(&scheme.scope(), &first.equals(&unfolded.term), &[])?.ok_or_else(stuck)?;
        let relation = if claim.is_strict() { Relation::Gt } else { Relation::Ge };
        let sign = Inequality { left: unfolded.term.clone(), relation, right: 0.into() };
        let Shown { lemma, mut working } = self.signs(scheme.given()).compare(&sign, "")?;
        let mut links = vec![Link::equal(unfolded.term, unfolded.reason)];
        let last = Link { relation, term: 0.into(), reason: prose!["by the induction hypothesis"] };
        let lemmas = [definition, lemma];
        let lemma = self.join(&first, &[links[0].clone(), last.clone()], relation, &lemmas)?;
        // The comparison's own chain, which has the factored form, becomes part of this one.
        if let Some(Block::Chain { links: own, .. }) = working.drain(..working.len().min(2)).next_back() {
            links.extend(own.iter().dropping_back(1).cloned());
        }
        links.push(last);
        working.insert(0, self.prover.calculation(&scheme.given(), first, links, &lemmas));
        Ok(Shown { lemma, working })
    }
}
