//! The table of remainders that a proof by cases prints.

use itertools::Itertools;

use super::cases::Variable;
use super::remainders::{Remainders, Residue, evaluate, mod_terms, modulo};
use super::{Multiple, denies_equation};
use crate::kernel::Goal;
use crate::logic::{Builtin, Formula, Property, Relation, Term};
use crate::solver::working::{Block, Derivation, Prose, prose};
use crate::solver::{Lemma, Prover, Search, letter};

/// A longer table is shown only on request.
const MAX_ROWS: usize = 32;
/// So many values of a period fit across the page.
const MAX_ACROSS: usize = 13;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Cycle {
    pub from: i64,
    pub period: i64,
    /// The modulus to which the variable counts outside the sequences. It divides the period.
    pub step: i64,
}

/// What a case says of one variable.
#[derive(Clone, Copy)]
pub(super) enum Label {
    Class(Residue),
    /// This value, and those a whole number of periods later if it is in the cycle.
    Index(i64, Cycle),
}

struct Row {
    labels: Vec<Label>,
    values: Vec<Option<i64>>,
    sides: Vec<Option<Term>>,
    is_excluded: bool,
}

pub(super) struct Table {
    modulus: i64,
    /// Each is a term and the modulus at which it is shown.
    columns: Vec<(Term, i64)>,
    /// How many of the columns the claim needs; the rest are for the conditions.
    claimed: usize,
    /// The later terms of sequences that the problem does not mention.
    helpers: Vec<Term>,
    /// The sides of the claim that are built from remainders.
    sides: Vec<Term>,
    rows: Vec<Row>,
    shows_excluded: bool,
    has_excluded: bool,
    is_equation: bool,
}

impl Table {
    pub fn new(prover: &Prover, goal: &Goal, variables: &[Variable], modulus: i64) -> Self {
        let sequences = variables.iter().flat_map(|variable| &variable.sequence);
        let mut columns =
            sequences.flat_map(|s| &s.successors).map(|s| (prover.atom_term(s.atom), modulus)).collect_vec();
        let whole = goal.range.formula().and(goal.claim.clone());
        let is_written = |term: &Term| whole.contains(|part| part == term);
        let has_kin =
            |term: &Term| columns.iter().any(|(x, _)| is_written(x) && x.free_variables() == term.free_variables());
        let helpers = columns.iter().map(|(x, _)| x.clone()).filter(|x| !is_written(x) && has_kin(x)).collect();
        columns.extend(quantities(&goal.claim, modulus));
        let mut columns = columns.into_iter().unique().collect_vec();
        let claimed = columns.len();
        // What a condition on a single letter rules out goes without saying.
        let conditions = goal.range.conditions.iter().flat_map(|condition| quantities(condition, modulus));
        let conditions = conditions.filter(|(term, _)| !matches!(term, Term::Variable(_))).collect_vec();
        let shows_excluded = !conditions.is_empty();
        columns.extend(conditions);
        let is_equation = denies_equation(&goal.claim);
        let is_mod = |term: &Term| matches!(term, Term::Call(Builtin::Mod, _));
        let mut sides = Vec::new();
        goal.claim.for_terms(&mut |side| sides.extend((side.contains(is_mod) && !is_mod(side)).then(|| side.clone())));
        Self {
            modulus,
            columns,
            claimed,
            helpers,
            sides,
            rows: Vec::new(),
            has_excluded: false,
            shows_excluded,
            is_equation,
        }
    }

    /// Whether the remainders give each of the claim's columns a value.
    pub fn is_fixed(&self, prover: &mut Prover, known: &Remainders) -> Search<bool> {
        for (term, modulus) in &self.columns[..self.claimed] {
            if known.remainder(&prover.poly(term)?, *modulus).is_none() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    pub fn add(
        &mut self,
        prover: &mut Prover,
        labels: &[Label],
        known: &Remainders,
        is_excluded: bool,
        lemmas: &mut Vec<Lemma>,
    ) -> Search<()> {
        self.has_excluded |= is_excluded;
        if !is_excluded || self.shows_excluded {
            let mut values = Vec::new();
            for (term, modulus) in &self.columns {
                let poly = prover.poly(term)?;
                values.push(known.reduce(prover, &poly, *modulus, lemmas)?);
            }
            let mut sides = Vec::new();
            for side in &self.sides {
                let filled = evaluate(prover, known, &side.equals(0), &mut Vec::new())?;
                sides.push(if let Formula::Compare(side, ..) = filled { prover.value(&side) } else { None });
            }
            self.rows.push(Row { labels: labels.to_vec(), values, sides, is_excluded });
        }
        Ok(())
    }

    pub fn write(&self, prover: &mut Prover, variables: &[Variable]) -> Derivation {
        let modulus = self.modulus;
        let allowed = self.rows.iter().filter(|row| !row.is_excluded).count();
        if allowed == 0 {
            return vec![Block::Paragraph(prose![format!("No remainders modulo {modulus} meet the conditions.")])];
        }
        let (mut derivation, mut columns) = (Vec::new(), Vec::<(Term, Vec<Prose>)>::new());
        let (mut classes, mut told, mut alike, mut tabled) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for (place, variable) in variables.iter().enumerate() {
            let (x, labels) = (Term::from(&variable.name), self.rows.iter().map(|row| row.labels.get(place)));
            let cells = labels.clone().map(|label| label.map_or(prose!["any"], |label| label.cell())).collect();
            match labels.clone().flatten().next() {
                None | Some(Label::Class(Residue::ANY)) => {}
                Some(Label::Class(residue)) => {
                    classes.push(modulo(&x, residue.modulus));
                    columns.push((modulo(&x, residue.modulus), cells));
                }
                Some(Label::Index(..)) => {
                    let cycles = labels.flatten().filter_map(|label| label.cycle()).dedup().collect_vec();
                    let period = self.one_period(prover, variable, &cycles);
                    tabled.extend(period.is_some().then_some(&variable.name));
                    let sequence = (recurrence(prover, variable), cycles);
                    if told.contains(&sequence) {
                        alike.push(x.clone());
                    } else {
                        derivation.extend(self.repetition(prover, variable, &sequence.1, period));
                        told.push(sequence);
                    }
                    columns.push((x, cells));
                }
            }
        }
        if !alike.is_empty() {
            derivation.push(Block::Paragraph(prose!["The same goes for ", Prose::list(alike, "and"), "."]));
        }
        if !classes.is_empty() {
            let verb = if derivation.is_empty() { "The remainders depend only on " } else { "They also depend on " };
            let text = prose![verb, Prose::list(classes, "and"), "."];
            derivation.push(Block::Paragraph(text));
        }
        for (place, (term, modulus)) in self.columns.iter().enumerate() {
            if self.helpers.contains(term) && tabled.iter().any(|name| term.mentions(name)) {
                continue;
            }
            let cell = |row: &Row| row.values[place].map_or(prose!["varies"], |value| prose![Term::from(value)]);
            columns.push((modulo(term, *modulus), self.rows.iter().map(cell).collect()));
        }
        for (place, side) in self.sides.iter().enumerate() {
            let cells = self.rows.iter().map(|row| row.sides[place].as_ref().map(Prose::from)).collect::<Option<_>>();
            columns.extend(cells.map(|cells| (side.clone(), cells)));
        }
        let columns = columns.into_iter().unique_by(|(header, _)| header.clone());
        let heading = |term| if matches!(term, Term::If(_)) { prose!["value by cases"] } else { prose![term] };
        let mut columns = columns.map(|(header, cells)| (heading(header), cells)).collect_vec();
        if allowed < self.rows.len() {
            let cells = self.rows.iter().map(|row| prose![if row.is_excluded { "no" } else { "yes" }]);
            columns.push((prose!["allowed"], cells.collect()));
        }
        let rows = (0..self.rows.len()).map(|row| columns.iter().map(|(_, cells)| cells[row].clone()).collect());
        let table =
            Block::Table { header: columns.iter().map(|(header, _)| header.clone()).collect(), rows: rows.collect() };
        derivation.insert(0, Block::Paragraph(prose![format!("Work modulo {modulus}.")]));
        derivation.extend(
            (!columns.is_empty()).then(|| if self.rows.len() > MAX_ROWS { Block::Routine(vec![table]) } else { table }),
        );
        let only =
            self.rows.iter().filter(|row| !row.is_excluded).take(1).flat_map(|row| row.labels.iter().zip(variables));
        let only = Prose::list(only.filter_map(|(label, variable)| label.formula(&(&variable.name).into())), "and");
        let cases = match allowed {
            1 if self.has_excluded && !only.0.is_empty() => prose!["The conditions allow only ", only, ", and there"],
            1 => prose!["So"],
            2 if !self.has_excluded => prose!["In both cases"],
            count if self.has_excluded => prose![format!("The conditions allow only {count} cases, and in each")],
            count => prose![format!("In each of the {count} cases")],
        };
        let outcome = if self.is_equation { "the two sides leave different remainders" } else { "the claim holds" };
        derivation.push(Block::Paragraph(prose![cases, " ", outcome, "."]));
        derivation
    }

    /// A sequence's remainders until they come round again, if the table of cases leaves some out.
    fn one_period(&self, prover: &Prover, variable: &Variable, cycles: &[Cycle]) -> Option<Derivation> {
        let ([cycle], true) = (cycles, self.has_excluded && !self.shows_excluded) else { return None };
        let (sequence, nothing) = (variable.sequence.as_ref()?, Remainders::default());
        let orbit = sequence.orbit(variable.var, &nothing, self.modulus, cycle.step)?;
        (orbit.period() == cycle.period && orbit.rows.len() <= 2 * MAX_ROWS).then_some(())?;
        let states = (sequence.first..).zip(orbit.rows.iter().chain([&orbit.rows[orbit.lead]])).collect_vec();
        let line =
            |title: Term, cells: Vec<i64>| [title].into_iter().chain(cells.into_iter().map_into()).map_into().collect();
        let table = |states: &[(i64, &Vec<i64>)]| {
            let rows = sequence.successors.iter().enumerate().map(|(place, successor)| {
                let title = modulo(&prover.atom_term(successor.atom), self.modulus);
                line(title, states.iter().map(|(_, row)| row[place]).collect())
            });
            Block::Table {
                header: line((&variable.name).into(), states.iter().map(|(n, _)| *n).collect()),
                rows: rows.collect(),
            }
        };
        Some(states.chunks(states.len().div_ceil(states.len().div_ceil(MAX_ACROSS))).map(table).collect())
    }

    /// Why a sequence's remainders repeat.
    fn repetition(
        &self,
        prover: &mut Prover,
        variable: &Variable,
        cycles: &[Cycle],
        period: Option<Derivation>,
    ) -> Derivation {
        let n = Term::from(&variable.name);
        let successors = variable.sequence.iter().flat_map(|sequence| &sequence.successors);
        let equations = successors.filter_map(|successor| successor.equation(prover));
        let mut blocks = vec![Block::Paragraph(prose!["The remainders at ", &n, " fix those at ", &n + 1, ", since"])];
        blocks.extend(equations);
        if let Some(&Cycle { step: step @ 2.., .. }) = cycles.first() {
            blocks.push(Block::Paragraph(prose!["Apart from these, only ", modulo(&n, step), " matters."]));
        }
        blocks.extend(period.into_iter().flatten());
        blocks.push(Block::Paragraph(match cycles {
            [Cycle { from, period: 1, .. }] => prose![
                "They are the same at ",
                n.equals(from + 1),
                " as at ",
                n.equals(*from),
                ", so by induction they never change again."
            ],
            [Cycle { from, period, step }] => prose![
                if *step > 1 { "All these remainders are the same at " } else { "They are the same at " },
                n.equals(from + period),
                " as at ",
                n.equals(*from),
                format!(", so by induction they repeat with period {period}.")
            ],
            _ => prose!["So once they come round again, they repeat for ever."],
        }));
        blocks
    }
}

/// The first values and the steps of a variable's sequences, in a form that is the same for any letter.
fn recurrence(prover: &Prover, variable: &Variable) -> Vec<Term> {
    let steps = variable.sequence.iter().flat_map(|sequence| sequence.successors.iter().zip(&sequence.starts));
    let terms = steps.flat_map(|(step, (start, _))| [step.later.clone(), prover.term(&step.next), prover.term(start)]);
    terms.map(|term| term.replace(&variable.name, &letter(0))).collect()
}

impl Label {
    fn formula(self, x: &Term) -> Option<Formula> {
        let class = |rest: i64, m: i64| Formula::Congruent {
            left: x.clone(),
            right: rest.rem_euclid(m).into(),
            modulus: m.into(),
        };
        match self {
            Self::Class(Residue::ANY) => None,
            Self::Class(residue) => Some(class(residue.remainder, residue.modulus)),
            Self::Index(n, cycle) if n < cycle.from => Some(x.equals(n)),
            Self::Index(n, Cycle { period: 1, .. }) => Some(x.at_least(n)),
            Self::Index(n, cycle) => Some(class(n, cycle.period)),
        }
    }

    fn cycle(self) -> Option<Cycle> {
        if let Self::Index(_, cycle) = self { Some(cycle) } else { None }
    }

    fn cell(self) -> Prose {
        match self {
            Self::Class(residue) => prose![Term::from(residue.remainder)],
            Self::Index(n, cycle) if n < cycle.from => prose![Term::from(n)],
            Self::Index(n, cycle) => prose![Term::from(n), ", ", Term::from(n + cycle.period), ", ..."],
        }
    }
}

/// The terms whose remainders decide `formula`, each with its modulus. Equations are taken modulo `modulus`.
fn quantities(formula: &Formula, modulus: i64) -> Vec<(Term, i64)> {
    let mut found = Vec::new();
    for literal in formula.literals() {
        let divisor = Multiple::of(literal).and_then(|multiple| multiple.divisor.as_rational()?.to_i64());
        match (literal, divisor.filter(|&divisor| divisor > 1)) {
            (Formula::Congruent { left, right, .. }, Some(m)) => found.extend([(left.clone(), m), (right.clone(), m)]),
            (Formula::Is(x, Property::Odd), _) => found.push((x.clone(), 2)),
            (Formula::Compare(left, Relation::Eq | Relation::Ne, right), _) => {
                found.extend([(left.clone(), modulus), (right.clone(), modulus)]);
            }
            (_, Some(m)) => found.extend(Multiple::of(literal).map(|multiple| (multiple.dividend, m))),
            (Formula::Is(x, Property::Integer), _) => found.push((Term::from(modulus) * x, modulus)),
            _ => {}
        }
    }
    found.extend(mod_terms(formula));
    let is_mod = |term: &Term| matches!(term, Term::Call(Builtin::Mod, _));
    let is_reduced = |term: &Term, m: i64| term.as_rational().is_some_and(|x| x.sign().is_ge() && x < m.into());
    found.retain(|(term, m)| !is_reduced(term, *m) && !term.contains(is_mod));
    found
}
