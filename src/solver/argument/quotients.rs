//! The search reads a remainder through a floor. A reader wants a letter for the quotient.

use itertools::Itertools;

use crate::logic::{Builtin, Formula, Relation, Term};
use crate::solver::multiple::Multiple;
use crate::solver::working::{Block, Derivation, Inline, Prose, prose};
use crate::solver::{Prover, Search};

const LETTERS: [&str; 6] = ["q", "s", "t", "u", "v", "w"];

fn is_floor(term: &Term) -> bool {
    matches!(term, Term::Call(Builtin::Floor, _))
}

impl Prover<'_> {
    /// Names the floors in `working`, unless the problem has floors of its own.
    pub(super) fn name_quotients(&mut self, given: &Formula, claim: &Formula, working: &mut Derivation) -> Search<()> {
        let (whole, mut floors) = (given.and(claim.clone()), Vec::new());
        for block in working.iter_mut().filter(|_| !whole.contains(is_floor)) {
            block.respell(&mut |term| {
                term.walk(&mut |part| floors.extend(is_floor(part).then(|| part.clone())));
                term.clone()
            });
        }
        let is_free = |letter: &&str| *self.unused(&[letter]) == **letter && !whole.mentions(letter);
        let mut letters = LETTERS.into_iter().filter(is_free).map(Term::variable).collect_vec().into_iter();
        let (mut named, mut spellings) = (Vec::<(Term, Term)>::new(), Vec::new());
        for floor in floors.into_iter().unique() {
            let normal = self.expanded(&floor)?;
            if named.iter().all(|(other, _)| *other != normal) {
                named.extend(letters.next().map(|letter| (normal.clone(), letter)));
            }
            spellings
                .extend(named.iter().find(|(other, _)| *other == normal).map(|(_, letter)| (floor, letter.clone())));
        }
        let (mut divisions, mut meanings) = (Vec::new(), Vec::new());
        for (floor, letter) in &named {
            match self.division(given, floor, letter)? {
                Some(division) => divisions.push((division, letter)),
                None => {
                    let Term::Call(_, inside) = floor else { return Ok(()) };
                    let inside = self.poly(&inside[0])?;
                    meanings.push(letter.equals(Term::call(Builtin::Floor, [self.over_denominator(&inside)])));
                }
            }
        }
        for block in working.iter_mut() {
            block.respell(&mut |term| spellings.iter().fold(term.clone(), |term, (old, new)| term.swap(old, new)));
            block.for_inlines(&mut |inline| {
                if let Inline::Formula(formula) = inline
                    && let Some(((_, equation), _)) = divisions.iter().find(|((condition, _), _)| condition == formula)
                {
                    *formula = equation.clone();
                }
            });
        }
        let mut opening = Vec::new();
        if !divisions.is_empty() {
            let kind = if divisions.len() == 1 { " for an integer " } else { " for integers " };
            let equations = Prose::list(divisions.iter().map(|((_, equation), _)| equation), "and");
            opening.push(prose!["Write ", equations, kind, Prose::list(divisions.iter().map(|x| x.1), "and"), "."]);
        }
        opening.extend((!meanings.is_empty()).then(|| prose!["Let ", Prose::list(meanings, "and"), "."]));
        working.splice(..0, (!opening.is_empty()).then(|| Block::Paragraph(Prose::joined(opening, " "))));
        Ok(())
    }

    /// The condition of which `floor` is the quotient, and the same as an equation in `letter`.
    fn division(&mut self, given: &Formula, floor: &Term, letter: &Term) -> Search<Option<(Formula, Formula)>> {
        for condition in given.conjuncts() {
            let (quotient, equation) = match (&condition, Multiple::proper(&condition)) {
                (Formula::Compare(Term::Call(Builtin::Mod, x), Relation::Eq, r), _) => {
                    (&x[0] / &x[1], x[0].equals(&x[1] * letter + r))
                }
                (_, Some(multiple)) => (&multiple.dividend / &multiple.divisor, multiple.with_quotient(letter.clone())),
                _ => continue,
            };
            if self.expanded(&Term::call(Builtin::Floor, [quotient]))? == *floor {
                return Ok(Some((condition, equation)));
            }
        }
        Ok(None)
    }
}
