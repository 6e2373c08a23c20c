//! Changes of variables. The claim is proved as a theorem in the new letters, which then get their values.

use itertools::Itertools;

use super::facts::{Fact, Product};
use super::reduce::{Reduction, homogenised, is_homogeneous};
use super::setting::{Equation, Setting};
use super::{Argued, Work, stuck};
use crate::algebra::{Monomial, Number, Ordered, Poly, Var};
use crate::kernel::{Atom, Sign, Signed};
use crate::logic::{Builtin, Formula, Name, Substitution, Term};
use crate::solver::working::{Derivation, Prose, prose};
use crate::solver::{Lemma, Search, cone};

const LETTERS: [&str; 13] = ["x", "y", "z", "u", "v", "w", "p", "q", "r", "s", "t", "h", "k"];

pub(super) struct Letter {
    pub var: Var,
    /// In the old variables.
    pub value: Poly,
    pub sign: Sign,
}

/// No image holds an atom that is replaced.
#[derive(Default)]
pub(super) struct Change {
    pub letters: Vec<Letter>,
    pub images: Vec<(Var, Poly)>,
}

impl Change {
    pub fn image(&self, poly: &Poly) -> Poly {
        self.images.iter().fold(poly.clone(), |poly, (var, image)| poly.substitute(*var, image))
    }
}

/// That the conditions imply the claim, where the differences are not all zero.
pub(super) struct Theorem {
    lemma: Lemma,
    conditions: Vec<Signed>,
    differences: Vec<Poly>,
    claim: Signed,
}

impl Work<'_, '_> {
    pub fn name(&self, var: Var) -> Option<Name> {
        if let Atom::Variable(name) = self.prover.atom(var) { Some(name.clone()) } else { None }
    }

    /// The variables of a polynomial, by name.
    pub fn alphabetical(&self, poly: &Poly) -> Vec<Var> {
        poly.variables().into_iter().ordered_by(|&var| self.name(var)).collect()
    }

    /// Adds a letter that has no meaning yet.
    pub fn new_letter(&mut self, change: &mut Change, value: Poly, sign: Sign) -> Poly {
        let taken = change.letters.iter().filter_map(|letter| self.name(letter.var)).collect_vec();
        let all = LETTERS.into_iter().map(String::from).chain((1..60).map(|number| format!("u{number}")));
        let free =
            all.filter(|x| !self.setting.letters.contains(&**x) && !taken.contains(&Name::from(&**x))).collect_vec();
        let var = self.prover.variable(&self.prover.unused(&free.iter().map(|x| &**x).collect_vec()));
        change.letters.push(Letter { var, value, sign });
        var.into()
    }

    pub fn not_all_equal(&self, differences: &[Poly]) -> Formula {
        match differences {
            [] => Formula::Truth(true),
            _ => Formula::any(differences.iter().map(|poly| self.formula(poly, Sign::NonZero))),
        }
    }

    /// The conditions in the new letters, without those that their signs make plain.
    fn changed_conditions(&self, change: &Change, sign: Sign) -> Vec<Signed> {
        let own = change.letters.iter().map(|letter| Signed { poly: letter.var.into(), sign: letter.sign });
        let old = self.setting.facts.iter().chain(self.setting.equations.iter().map(|equation| &equation.fact));
        let old = old.map(|fact| Signed { poly: change.image(&fact.poly), sign: fact.sign });
        let mut all =
            own.chain(old).filter(|x| x.poly.degree() > 0 && self.is_polynomial(&x.poly)).unique().collect_vec();
        let signs = all.clone();
        let has = |m: &Monomial, wanted: &[Sign]| {
            m.powers().iter().all(|&(var, _)| signs.iter().any(|x| x.poly == var.into() && wanted.contains(&x.sign)))
        };
        all.retain(|Signed { poly, sign: own }| {
            let is_plain =
                poly.terms().iter().all(|(m, c)| c.sign().is_gt() && has(m, &[Sign::Positive, Sign::NonNegative]));
            let adds_nothing = *own == Sign::NonNegative
                || (*own != Sign::Zero && sign == Sign::NonNegative)
                || poly.terms().iter().any(|(m, _)| has(m, &[Sign::Positive]));
            !(is_plain && adds_nothing) || poly.variables().iter().any(|&var| *poly == var.into())
        });
        all
    }

    /// Proves `claim`, which is in the new letters. The working opens with `lead`.
    pub fn theorem(&mut self, change: &Change, claim: &Poly, sign: Sign, lead: Prose) -> Search<(Theorem, Derivation)> {
        self.prover.normaliser.budget.spend(100 * claim.terms().len() as u64 * u64::from(claim.degree()))?;
        let conditions = self.changed_conditions(change, sign);
        let mut differences = self.setting.differences.iter().map(|poly| change.image(poly)).collect_vec();
        if !differences.iter().all(|poly| self.is_polynomial(poly)) {
            differences.clear();
        }
        let written = conditions.iter().map(|Signed { poly, sign }| match sign {
            Sign::Zero => self.prover.collected(poly, sign.relation()),
            _ => self.formula(poly, *sign),
        });
        let mut setting = Setting::new(Formula::all(written).and(self.not_all_equal(&differences)));
        setting.differences.clone_from(&differences);
        setting.letters.clone_from(&self.setting.letters);
        setting.letters.extend(change.letters.iter().filter_map(|letter| self.name(letter.var)));
        self.within(setting, |work| {
            work.read_conditions()?;
            work.study(claim)?;
            let Argued { fact, working } = work.aim_at(claim, sign, lead)?;
            let lemma = work.follows(work.formula(claim, sign), &fact.lemmas)?;
            Ok((Theorem { lemma, conditions, differences, claim: fact.signed() }, working))
        })
    }

    /// The sign of `poly`, which is the claim of the theorem at these values.
    pub fn apply(&mut self, theorem: &Theorem, values: &[(Var, Poly)], poly: &Poly) -> Search<Fact> {
        let with: Substitution =
            values.iter().filter_map(|(var, value)| Some((self.name(*var)?, self.prover.term(value)))).collect();
        let at = |work: &mut Self, poly: &Poly| work.prover.poly(&work.prover.term(poly).substitute(&with));
        let mut lemmas = vec![self.prover.instance(&theorem.lemma, &with)?];
        for Signed { poly, sign } in &theorem.conditions {
            let value = at(self, poly)?;
            lemmas.extend(self.side_condition(&value, *sign)?.lemmas);
        }
        lemmas.push(self.searched(self.not_all_equal(&theorem.differences).substitute(&with), &[])?);
        let (value, sign) = (at(self, &theorem.claim.poly)?, theorem.claim.sign);
        if value == *poly {
            return Ok(Fact::new(poly, sign, lemmas));
        }
        self.study(&value)?;
        let parts = [Fact::new(&value, sign, lemmas), self.routinely(&(poly - &value), Sign::Zero)?];
        self.sum(poly, sign, &[], &parts.map(|fact| Product::new(1, [fact])))
    }

    /// "a = x + y and b = y, with x > 0 and y >= 0. The claim becomes"
    pub fn describe(&self, change: &Change) -> Prose {
        let images =
            change.images.iter().filter(|(var, _)| self.is_variable(*var)).ordered_by(|(var, _)| self.name(*var));
        let images = images.map(|(var, image)| self.prover.atom_term(*var).equals(self.written(image)));
        let signs = change.letters.iter().map(|letter| self.formula(&letter.var.into(), letter.sign));
        prose![Prose::list(images, "and"), ", with ", Prose::list(signs, "and"), ". The claim becomes"]
    }

    fn by_change(&mut self, change: &Change, poly: &Poly, claim: &Poly, sign: Sign, opening: &str) -> Search<Argued> {
        let (theorem, working) = self.theorem(change, claim, sign, prose![opening, self.describe(change)])?;
        let values = change.letters.iter().map(|letter| (letter.var, letter.value.clone())).collect_vec();
        Ok(Argued { fact: self.apply(&theorem, &values, poly)?, working })
    }

    /// A letter for each linear condition. For the sides of a triangle this is Ravi's substitution.
    pub fn by_letters_for_bounds(&mut self, poly: &Poly, sign: Sign) -> Search<Argued> {
        let is_linear = |x: &&Fact| x.is_bound() && x.poly.degree() == 1 && self.is_polynomial(&x.poly);
        let mut bounds = self.setting.facts.iter().filter(is_linear).cloned().collect_vec();
        if bounds.iter().all(|fact| self.has_no_minus(&fact.poly)) {
            return Err(stuck());
        }
        for place in (0..bounds.len()).rev() {
            let others = bounds.iter().enumerate().filter(|(own, _)| *own != place).map(|(_, fact)| fact.poly.clone());
            let others = others.chain([Poly::one()]).collect_vec();
            if cone::weights(&bounds[place].poly, &others, &[], &mut self.prover.normaliser.budget)?.is_some() {
                bounds.remove(place);
            }
        }
        let (kept, bounds): (Vec<_>, Vec<_>) = bounds.into_iter().partition(|fact| self.has_no_minus(&fact.poly));
        let is_side = |x: &Fact| x.poly.terms().len() == 3 && x.poly.variables() == bounds[0].poly.variables();
        let is_triangle =
            bounds.len() == 3 && bounds.iter().all(|x| is_side(x) && self.sides(&x.poly).1.terms().len() == 1);
        let mut change = Change::default();
        for fact in bounds
            .iter()
            .ordered_by(|fact| self.alphabetical(&self.sides(&fact.poly).1).first().map(|&var| self.name(var)))
        {
            let value = fact.poly.scale(&Number::from(1 + i64::from(is_triangle)).inverse());
            let image = change.image(&value);
            let is_old = |var: &Var| {
                kept.iter().all(|fact| fact.poly.degree_in(*var) == 0) && change.letters.iter().all(|x| x.var != *var)
            };
            // A variable that is bounded on both sides gains nothing by a letter for one of them.
            let var = image.variables().into_iter().rfind(is_old).ok_or_else(stuck)?;
            let root = (image - self.new_letter(&mut change, value, fact.sign)).root_in(var).ok_or_else(stuck)?;
            change.images.iter_mut().for_each(|(_, earlier)| *earlier = earlier.substitute(var, &root));
            change.images.push((var, root));
        }
        if change.images.is_empty() {
            return Err(stuck());
        }
        self.by_change(
            &change,
            poly,
            &change.image(poly),
            sign,
            if is_triangle { "Make Ravi's substitution " } else { "Put " },
        )
    }

    /// Positive numbers whose product is 1 are the ratios round a cycle.
    pub fn by_ratios(&mut self, poly: &Poly, sign: Sign) -> Search<Argued> {
        let [equation] = &self.setting.equations[..] else { return Err(stuck()) };
        let variables = self.alphabetical(&equation.fact.poly);
        let product = |variables: &[Var]| variables.iter().fold(Poly::one(), |product, &var| product * Poly::from(var));
        if equation.fact.poly.primitive() != product(&variables) - Poly::one() || variables.len() < 2 {
            return Err(stuck());
        }
        let (mut change, last) = (Change::default(), variables.len() - 1);
        let letters = (0..=last).map(|i| self.new_letter(&mut change, product(&variables[i..last]), Sign::Positive));
        let letters = letters.collect_vec();
        for (&var, (above, below)) in variables.iter().zip(letters.iter().circular_tuple_windows()) {
            change.images.push((var, self.prover.poly(&(self.prover.term(above) / self.prover.term(below)))?));
        }
        let mut claim = change.image(poly);
        for letter in &letters {
            let unit = self.prover.poly(&(self.prover.term(letter) / self.prover.term(letter)))?;
            let head = &unit.terms()[0].0;
            let cancelled = |m: &Monomial| std::iter::successors(Some(m.clone()), |m| m.over(head)).last();
            claim = claim.terms().iter().filter_map(|(monomial, c)| Some((cancelled(monomial)?, c.clone()))).collect();
        }
        self.by_change(&change, poly, &claim, sign, "As the product is 1, we may put ")
    }

    /// Where each radicand is a product of variables, these become powers of new letters.
    pub fn by_letters_for_roots(&mut self, poly: &Poly, sign: Sign) -> Search<Argued> {
        let mut roots = Vec::new();
        for var in poly.variables().into_iter().filter(|&var| !self.is_variable(var)) {
            let (index, radicand) = self.as_root(var).ok_or_else(stuck)?;
            match radicand.terms() {
                [(monomial, c)] if c.is_one() && self.is_polynomial(&radicand) => {
                    roots.push((var, index, monomial.clone()))
                }
                _ => return Err(stuck()),
            }
        }
        let n = roots.iter().fold(1, |n, (_, index, _)| num_integer::lcm(n, *index));
        let all: Poly = roots.iter().map(|(.., monomial)| Poly::term(monomial.clone(), Number::one())).sum();
        let (mut change, mut equations) = (Change::default(), Vec::new());
        self.within(self.setting.clone(), |work| {
            for var in work.alphabetical(&all) {
                let (own, x) = (work.sign_of(var).ok_or_else(stuck)?.sign, work.prover.atom_term(var));
                let root = if n == 2 {
                    Term::call(Builtin::Sqrt, [x])
                } else {
                    Term::call(Builtin::Root, [i64::from(n).into(), x])
                };
                let root = work.prover.poly(&root)?;
                work.study(&root)?;
                let fact = work.routinely(&(root.pow(n) - Poly::from(var)), Sign::Zero)?;
                equations.push(Equation { head: Monomial::power(var, 1), fact, written: None });
                let image = work.new_letter(&mut change, root, own).pow(n);
                change.images.push((var, image));
            }
            for (var, index, monomial) in &roots {
                let product = |of: fn(&Letter) -> Poly| {
                    let each = change.images.iter().zip(&change.letters);
                    each.fold(Poly::one(), |all, ((old, _), x)| all * of(x).pow(monomial.degree_in(*old) * n / index))
                };
                let (value, image) = (product(|letter| letter.value.clone()), product(|letter| letter.var.into()));
                if value != (*var).into() {
                    let fact = work.equal_roots(&(*var).into(), &value, *index)?;
                    equations.push(Equation { head: Monomial::power(*var, 1), fact, written: None });
                }
                change.images.push((*var, image));
            }
            // What defines the roots is now read the other way. The conditions come over as they are.
            work.setting.equations.retain(|equation| equation.written.is_some());
            let (theorem, working) =
                work.theorem(&change, &change.image(poly), sign, prose!["Put ", work.describe(&change)])?;
            let conditions = std::mem::replace(&mut work.setting.equations, equations);
            for fact in conditions.into_iter().map(|x| x.fact).chain(work.setting.facts.clone()) {
                if fact.sign != Sign::NonZero {
                    let moved = work.carry(Reduction::of(&fact.poly).rewrite(&work.setting.equations), &fact)?;
                    work.setting.facts.push(moved);
                }
            }
            let values = change.letters.iter().map(|letter| (letter.var, letter.value.clone())).collect_vec();
            Ok(Argued { fact: work.apply(&theorem, &values, poly)?, working })
        })
    }

    /// Two numbers that are not negative are equal if their nth powers are.
    fn equal_roots(&mut self, a: &Poly, b: &Poly, n: u32) -> Search<Fact> {
        let terms = [a, b].map(|poly| self.prover.term(poly));
        let antisymmetry = |[p, q]: [Term; 2]| p.at_least(&q).and(q.at_least(&p)).implies(p.equals(q));
        let mut lemmas = vec![self.prover.law([&terms[0], &terms[1]], antisymmetry)?];
        for (p, q) in [(a, b), (b, a)] {
            let (greater, powers) =
                (self.plainly(p, Sign::NonNegative)?, self.routinely(&(p.pow(n) - q.pow(n)), Sign::NonNegative)?);
            lemmas.extend(self.take_roots(&greater, q, n, &powers)?.lemmas);
        }
        self.fact(&(a - b), Sign::Zero, &lemmas)
    }

    /// With a letter for 1, the variables can be ordered against that too.
    pub fn by_a_letter_for_one(&mut self, poly: &Poly, sign: Sign) -> Search<Argued> {
        if self.tools.levels < 2 || is_homogeneous(poly) || self.setting.equations.iter().any(|x| x.written.is_some()) {
            return Err(stuck());
        }
        let mut change = Change::default();
        let one = self.new_letter(&mut change, Poly::one(), Sign::Positive);
        let lead = prose![
            "The claim is the case ",
            self.written(&one).equals(1),
            " of this, for positive ",
            self.written(&one),
            ":"
        ];
        let (theorem, working) =
            self.theorem(&change, &homogenised(poly, &one, &Poly::one()).ok_or_else(stuck)?.0, sign, lead)?;
        Ok(Argued { fact: self.apply(&theorem, &[(change.letters[0].var, Poly::one())], poly)?, working })
    }
}
