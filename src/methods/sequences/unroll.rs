//! Claims about numbered terms of a sequence with an assumed recurrence, by working out one term after another.

use itertools::Itertools;

use super::recurrence::{Recurrence, assumed, given_values, numbered};
use crate::kernel::{Answer, Axiom, Goal};
use crate::logic::{Formula, Term, fresh_name};
use crate::solver::matching::atoms;
use crate::solver::working::{Block, Derivation, Prose, link, prose};
use crate::solver::{Context, GaveUp, Lemma, Prover, Search, Solution};

const MAX_TERMS: i64 = 100;
/// In characters. Terms that are not linear in the first ones soon pass it.
const LONGEST_VALUE: usize = 300;

/// A term in terms of the first ones.
#[derive(Clone)]
struct Entry {
    value: Term,
    /// That the two are equal, unless the value is the term itself.
    lemma: Option<Lemma>,
}

struct Unrolling<'r, 't> {
    prover: Prover<'t>,
    recurrence: &'r Recurrence,
    /// The assumptions with no variable.
    facts: Vec<Lemma>,
    first: i64,
    /// From the index `first` on.
    entries: Vec<Entry>,
}

fn stuck() -> GaveUp {
    GaveUp::stuck("no assumed recurrence gives these terms")
}

pub(crate) fn unroll(context: Context, goal: &Goal) -> Search<Solution> {
    let recurrences = Recurrence::all(&mut Prover::new(context));
    recurrences.iter().find_map(|recurrence| along(context, goal, recurrence).ok()).ok_or_else(stuck)
}

fn along(context: Context, goal: &Goal, recurrence: &Recurrence) -> Search<Solution> {
    let mut prover = Prover::new(context);
    let (given, claim) = (goal.range.formula(), goal.claim.map_terms(&mut |term| prover.write_out(term)));
    let mut facts = Vec::new();
    let mut conditions = given.conjuncts();
    for (place, claim, _) in
        assumed(context).filter(|(.., range)| range.variables.is_empty() && range.conditions.is_empty())
    {
        let axiom = prover.axiom(Axiom::Assumption(place))?;
        facts.push(prover.prove(claim, &[axiom])?);
        conditions.extend(claim.conjuncts());
    }
    let is_own = |part: &Term| matches!(part, Term::Apply(call) if call.name == recurrence.sequence);
    let own =
        atoms(&Formula::all(conditions.clone()).and(claim.clone())).into_iter().filter(|atom| atom.contains(is_own));
    let mut terms = Vec::new();
    for atom in own.filter(|atom| is_own(atom) || matches!(atom, Term::Series(_))) {
        terms.push((numbered(&mut prover, &atom).ok_or_else(stuck)?.1, atom));
    }
    terms.retain(|(index, _)| *index >= recurrence.start);
    let (first, last) = terms.iter().map(|(index, _)| *index).minmax().into_option().ok_or_else(stuck)?;
    if last - first <= recurrence.order {
        return Err(stuck());
    }
    let mut unrolling = Unrolling { prover, recurrence, facts, first, entries: Vec::new() };
    let cycle = unrolling.fill(last)?;
    let mut derivation = unrolling.table();
    let (mut values, mut lemmas) = (Vec::new(), unrolling.facts.clone());
    for (index, atom) in terms {
        let entry = match (unrolling.entries.get((index - first) as usize), cycle) {
            (Some(entry), _) => entry.clone(),
            (None, Some(cycle)) => unrolling.by_period(cycle, index, &mut derivation)?,
            (None, None) => return Err(stuck()),
        };
        lemmas.extend(entry.lemma);
        values.push((atom, entry.value));
    }
    let mut prover = unrolling.prover;
    let with_values = |formula: &Formula| {
        formula.map_terms(&mut |term| values.iter().fold(term.clone(), |term, (atom, value)| term.swap(atom, value)))
    };
    let mut known = Vec::new();
    let mut changed = Vec::new();
    for condition in &conditions {
        let restated = with_values(condition);
        if prover.truth(&restated) == Some(true) {
            continue;
        }
        if restated != *condition {
            changed.push(prover.establish(&given, &restated, &lemmas)?);
        }
        known.push((restated != *condition, restated));
    }
    let (rest, hypotheses) = (with_values(&claim), Formula::all(known.iter().map(|(_, part)| part.clone())));
    let is_plain = prover.truth(&rest) == Some(true);
    let (solved, argument) =
        if is_plain { (prover.prove(&rest, &[])?, Vec::new()) } else { prover.explain(&hypotheses, &rest, &[])? };
    derivation.extend(prover.working(|prover| {
        let restated = known.iter().filter(|(is_changed, _)| *is_changed && !is_plain);
        let lines: Vec<_> = restated.map(|(_, part)| prover.line(&given, part, &changed)).try_collect()?;
        let conditions =
            (!lines.is_empty()).then(|| prose!["So what is given says that ", Prose::list(lines, "and"), ". "]);
        let aim = match (is_plain, rest == claim) {
            (true, _) if matches!(&rest, Formula::Compare(left, _, right) if left == right) => Prose::default(),
            (true, _) => prose!["So the claim says that ", &rest, ", which is true."],
            (false, true) => Prose::default(),
            (false, false) => prose!["The claim is that ", &rest, "."],
        };
        let words = prose![conditions.unwrap_or_default(), aim];
        Ok(Vec::from_iter((!words.0.is_empty()).then_some(Block::Paragraph(words))))
    }));
    derivation.extend(argument);
    lemmas.extend(changed.into_iter().chain([solved]));
    let lemma = prover.establish(&given, &claim, &lemmas)?;
    Ok(Solution { answer: Answer::Holds, proof: prover.finish(goal, &[lemma])?, derivation })
}

/// The terms repeat from the place `from` among the entries.
#[derive(Clone, Copy)]
struct Cycle {
    from: usize,
    period: usize,
}

impl Unrolling<'_, '_> {
    /// The recurrence for the term at `index`, with these values for the ones before it, and its instance there.
    fn step(&mut self, index: &Term, before: &[Entry]) -> Search<(Term, Lemma)> {
        let (prover, recurrence) = (&mut self.prover, self.recurrence);
        let mut body = recurrence.at(prover, index);
        let mut swaps = Vec::new();
        for atom in atoms(&body.integer()) {
            if let Term::Apply(call) = &atom
                && let [earlier] = &call.arguments[..]
            {
                let back = prover.poly(&(index - earlier))?.to_i64().and_then(|back| usize::try_from(back - 1).ok());
                swaps.push((back.and_then(|back| before.iter().nth_back(back)).ok_or_else(stuck)?, atom));
            }
        }
        swaps.iter().for_each(|(entry, atom)| body = body.swap(atom, &entry.value));
        let axiom = prover.axiom(Axiom::Assumption(recurrence.place))?;
        Ok((body, prover.at(&axiom, &recurrence.variable, index - recurrence.lead)?))
    }

    /// Works out the terms up to `last`, or until they start to repeat.
    fn fill(&mut self, last: i64) -> Search<Option<Cycle>> {
        let (recurrence, order) = (self.recurrence, self.recurrence.order as usize);
        let values = given_values(&mut self.prover, &recurrence.sequence);
        let is_autonomous = !atoms(&recurrence.body.integer())
            .iter()
            .filter(|atom| matches!(atom, Term::Apply(_)))
            .fold(recurrence.body.clone(), |body, atom| body.swap(atom, &0.into()))
            .mentions(&recurrence.variable);
        for index in self.first..=last.min(self.first + MAX_TERMS) {
            let (term, place) = (recurrence.term(index), self.entries.len());
            let (value, lemmas) = match values.iter().find(|(at, _)| *at == index) {
                Some((_, value)) if place < order => (value.clone(), self.facts.clone()),
                _ if place < order => (term.clone(), Vec::new()),
                _ => {
                    let before = self.entries[place - order..].to_vec();
                    let (body, instance) = self.step(&index.into(), &before)?;
                    let value = match self.prover.value(&body) {
                        Some(value) => value,
                        None => self.prover.expanded(&body)?,
                    };
                    (value, before.into_iter().flat_map(|entry| entry.lemma).chain([instance]).collect())
                }
            };
            if value.to_string().len() > LONGEST_VALUE {
                return Err(stuck());
            }
            let lemma = (value != term).then(|| self.prover.prove(&term.equals(&value), &lemmas)).transpose()?;
            self.entries.push(Entry { value, lemma });
            let states = self.entries.windows(order).map(|state| state.iter().map(|entry| &entry.value).collect_vec());
            if let Some((latest, earlier)) = states.collect_vec().split_last()
                && let Some(from) = earlier.iter().position(|state| state == latest)
                && is_autonomous
                && last - index > 2 * recurrence.order
            {
                return Ok(Some(Cycle { from, period: earlier.len() - from }));
            }
        }
        Ok(None)
    }

    fn table(&mut self) -> Derivation {
        let (recurrence, first, entries, always) = (self.recurrence, self.first, &self.entries, Formula::Truth(true));
        let order = recurrence.order as usize;
        self.prover.working(|prover| {
            let rows = prover.rows(entries.len() - order, |prover, row| {
                let index = Term::from(first + (row + order) as i64);
                let axiom = prover.axiom(Axiom::Assumption(recurrence.place))?;
                let mut lemmas = vec![prover.at(&axiom, &recurrence.variable, &index - recurrence.lead)?];
                lemmas.extend(entries[row..=row + order].iter().flat_map(|entry| entry.lemma.clone()));
                let (body, value) = (recurrence.at(prover, &index), &entries[row + order].value);
                let is_new = prover.poly(&body)? != prover.poly(value)? || value.as_rational().is_some();
                let links = [link(body)].into_iter().chain(is_new.then(|| link(value.clone()))).collect();
                prover.chain_under(&always, recurrence.term(index), links, &lemmas)
            })?;
            Ok([vec![Block::Paragraph(prose!["Work out the terms one by one, by the recurrence."])], rows].concat())
        })
    }

    /// A term beyond the entries, by induction on the number of periods.
    fn by_period(&mut self, Cycle { from, period }: Cycle, index: i64, working: &mut Derivation) -> Search<Entry> {
        let (recurrence, order, start) = (self.recurrence, self.recurrence.order as usize, self.first + from as i64);
        let cycle = self.entries[from..].to_vec();
        let name = fresh_name("j", &recurrence.body.free_variables());
        let place = |offset: usize| Term::from(period as i64) * &name + (start + offset as i64);
        let is_as_before = |offset: usize| recurrence.term(place(offset)).equals(&cycle[offset].value);
        let state = Formula::all((0..order).map(is_as_before));
        let (given, mut rounds) = (Term::from(&name).natural().and(state.clone()), Vec::<Lemma>::new());
        for offset in order..cycle.len() {
            let (_, instance) = self.step(&place(offset), &cycle[offset - order..offset])?;
            let lemmas = rounds.iter().rev().take(order).cloned().chain([instance]).collect_vec();
            rounds.push(self.prover.establish(&given, &is_as_before(offset), &lemmas)?);
        }
        let prover = &mut self.prover;
        let again = prover.establish(&given, &state.replace(&name, Term::from(&name) + 1), &rounds)?;
        let mut lemmas = vec![prover.at(&again, &name, Term::from(&name) - 1)?];
        lemmas.extend(cycle[..order].iter().flat_map(|entry| entry.lemma.clone()));
        rounds.push(prover.induct(&Formula::Truth(true), &name, &0.into(), &state, &lemmas)?);
        let (count, offset) = ((index - start) / period as i64, (index - start) as usize % period);
        let offset_is = prover.establish(&Term::from(&name).natural(), &is_as_before(offset), &rounds)?;
        let (there, value) = (prover.at(&offset_is, &name, count)?, cycle[offset].value.clone());
        let lemma = prover.prove(&recurrence.term(index).equals(&value), &[there])?;
        let lemmas = cycle[offset].lemma.iter().cloned().chain([lemma.clone()]).collect_vec();
        let links = vec![link(recurrence.term(start + offset as i64)), link(value.clone())];
        let remark = prose!["So from ", recurrence.term(start), format!(" on, the terms repeat with period {period}.")];
        working.extend([
            Block::Paragraph(remark),
            prover.calculation(&Formula::Truth(true), recurrence.term(index), links, &lemmas),
        ]);
        Ok(Entry { value, lemma: Some(lemma) })
    }
}
