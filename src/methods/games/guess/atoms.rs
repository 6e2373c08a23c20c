//! The pool of simple conditions from which a guess is built.

use crate::solver::Context;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Sample;
use super::form::{Form, constant_cost};
use super::rows::Rows;
use crate::algebra::{Order, Ordered};
use crate::logic::{Builtin, Formula, Property, Relation, Term};

/// How many large rows of each outcome a symbolic residue is tried on before it joins the pool.
const TRIAL_ROWS: usize = 16;

pub(super) struct Atom {
    pub formula: Formula,
    /// Where it holds.
    pub rows: Rows,
    /// How hard it is to read, and to prove things about.
    pub cost: u32,
    /// Whether it only says in short what several other atoms would.
    pub abbreviates: bool,
}

pub(super) struct Pool<'s> {
    pub sample: &'s Sample,
    atoms: Vec<Atom>,
    places: FxHashMap<Rows, usize>,
}

/// A form plus a constant.
struct Shifted<'f> {
    form: &'f Form<'f>,
    shift: i64,
}

impl Shifted<'_> {
    fn at(&self, row: usize) -> i64 {
        self.form.values[row] + self.shift
    }

    fn term(&self) -> Term {
        self.form.plus(self.shift)
    }

    fn cost(&self) -> u32 {
        self.form.cost() + constant_cost(self.shift).min(3)
    }
}

impl<'s> Pool<'s> {
    pub fn new(sample: &'s Sample) -> Self {
        Self { sample, atoms: Vec::new(), places: FxHashMap::default() }
    }

    /// In the order in which they read best: equations first, and by the order of the coordinates.
    pub fn into_atoms(mut self) -> Vec<Atom> {
        self.atoms.order_by(|atom| !matches!(atom.formula, Formula::Compare(_, Relation::Eq, _)));
        self.atoms
    }

    fn size(&self) -> usize {
        self.sample.points.len()
    }

    /// Of atoms that the table cannot tell apart, the cheapest is kept.
    fn add(&mut self, rows: Rows, cost: u32, write: impl FnOnce() -> Formula) {
        match self.places.get(&rows) {
            Some(&place) if self.atoms[place].cost <= cost => {}
            Some(&place) => self.atoms[place] = Atom { formula: write(), rows, cost, abbreviates: false },
            None if rows.is_empty() || rows.count() as usize == self.size() => {}
            None => {
                self.places.insert(rows.clone(), self.atoms.len());
                self.atoms.push(Atom { formula: write(), rows, cost, abbreviates: false });
            }
        }
    }

    pub fn add_where(&mut self, cost: u32, formula: Formula, holds: impl Fn(usize) -> bool) {
        self.add(Rows::from_fn(self.size(), holds), cost, || formula);
    }

    /// The rows of each class below `count`.
    fn classes(&self, count: usize, values: &[i64], class: impl Fn(i64) -> usize) -> Vec<Rows> {
        let mut classes = vec![Rows::none(self.size()); count];
        values.iter().enumerate().for_each(|(row, &value)| classes[class(value)].insert(row));
        classes
    }

    /// Comparisons with small constants, and with constants near the numbers in the rules.
    pub fn add_linear(&mut self, form: &Form) {
        let reach = match form {
            _ if form.is_coordinate() => 12,
            _ if form.is_unit() => 6,
            _ if form.coefficients.len() == 2 => 4,
            _ => 2,
        };
        let landmarks = self.sample.landmarks.iter().filter(|_| form.is_unit());
        let near = landmarks.flat_map(|&number| (number - 2..=number + 2).flat_map(|near| [near, -near]));
        let constants = (-reach..=reach).chain(near).sorted().dedup().collect_vec();
        // Odd classes are the constants, and even ones the gaps between them.
        let classes = self.classes(2 * constants.len() + 1, &form.values, |value| match value {
            _ if value < constants[0] => 0,
            _ if value > constants[constants.len() - 1] => 2 * constants.len(),
            _ => constants.binary_search(&value).map_or_else(|gap| 2 * gap, |place| 2 * place + 1),
        });
        let mut below = Rows::none(self.size());
        for (&constant, pair) in constants.iter().zip(classes.chunks(2)) {
            let (less, equal) = (below.or(&pair[0]), &pair[1]);
            below = less.or(equal);
            let mut add = |rows, relation, cost| {
                let strict = matches!((relation, constant), (Relation::Ge, 1) | (Relation::Le, -1));
                let constant_cost = if strict && form.is_difference() { 0 } else { constant_cost(constant) };
                self.add(rows, cost + form.cost() + constant_cost, || form.compare(relation, constant));
            };
            let size = form.values.len();
            add(equal.clone(), Relation::Eq, 1);
            add(less.complement(size), Relation::Ge, 2);
            add(below.clone(), Relation::Le, 2);
            if form.is_unit() || constant == 0 {
                add(equal.complement(size), Relation::Ne, 4);
            }
        }
    }

    pub fn add_residues(&mut self, form: &Form) {
        let plain = form.is_coordinate() || (form.is_unit() && form.coefficients.len() == 2);
        let moduli = match form {
            _ if plain => 2..13,
            _ if form.is_unit() => 2..7,
            _ if form.coefficients.len() == 2 => 4..10,
            _ => 4..6,
        };
        let landmarks = self.sample.landmarks.iter().filter(|&&number| plain && (12..400).contains(&number));
        for modulus in moduli.chain(landmarks.map(|number| number + 1)) {
            let classes = self.classes(modulus as usize, &form.values, |value| value.rem_euclid(modulus) as usize);
            let cost = 2 + form.cost() + constant_cost(modulus - 1);
            let mut below = Rows::none(self.size());
            for (residue, class) in (0..).zip(classes) {
                if plain && modulus < 40 && residue >= 2 && residue + 2 <= modulus {
                    let above = below.complement(self.size());
                    self.add(below.clone(), cost + 2, || form.remainder(modulus).below(residue));
                    self.add(above, cost + 2, || form.remainder(modulus).at_least(residue));
                }
                if (plain && modulus < 40) || (form.is_unit() && modulus == 3) {
                    self.add(class.complement(self.size()), cost + 4, || form.remainder(modulus).differs_from(residue));
                }
                below = below.or(&class);
                self.add(class, cost + u32::from(residue > 0 && modulus > 2), || form.leaves(residue, modulus));
            }
        }
    }

    /// `x mod p = y mod q`, as in a sum of two subtraction games.
    pub fn add_residue_pairs(&mut self) {
        let Sample { names, points, losing, .. } = self.sample;
        for ((i, j), p, q) in itertools::iproduct!((0..names.len()).tuple_combinations(), 2..13i64, 2..13i64) {
            let holds = |row: usize| points[row][i] % p == points[row][j] % q;
            if p != q && (losing / 2..*losing).all(holds) {
                let remainder =
                    |place, modulus: i64| Term::call(Builtin::Mod, [Term::from(&names[place]), modulus.into()]);
                self.add_where(16, remainder(i, p).equals(remainder(j, q)), holds);
            }
        }
    }

    /// `abs(x - y) <= c` and `floor(x/p) = floor(y/q)`.
    pub fn add_abbreviations(&mut self) {
        let (Sample { names, points, losing, .. }, first) = (self.sample, self.atoms.len());
        for (i, j) in (0..names.len()).tuple_combinations() {
            let (x, y) = (Term::from(&names[i]), Term::from(&names[j]));
            for gap in 1..=4 {
                let formula = Term::call(Builtin::Abs, [&x - &y]).at_most(gap);
                self.add_where(14, formula, |row| (points[row][i] - points[row][j]).abs() <= gap);
            }
            for (p, q) in (1..=6).cartesian_product(1..=6) {
                let holds = |row: usize| points[row][i] / p == points[row][j] / q;
                let share =
                    |term: &Term, by: i64| if by == 1 { term.clone() } else { Term::call(Builtin::Floor, [term / by]) };
                if (losing / 2..*losing).all(holds) {
                    self.add_where(16, share(&x, p).equals(share(&y, q)), holds);
                }
            }
        }
        self.atoms[first..].iter_mut().for_each(|atom| atom.abbreviates = true);
    }

    pub fn add_nim_sum(&mut self) {
        let Sample { names, points, is_parameter, .. } = self.sample;
        let piles = is_parameter.iter().positions(|&parameter| !parameter).collect_vec();
        if let [first, middle @ .., last] = &piles[..]
            && !middle.is_empty()
        {
            let xor = |sum, &pile: &usize| Term::call(Builtin::Xor, [sum, Term::from(&names[pile])]);
            let formula = middle.iter().fold(Term::from(&names[*first]), xor).equals(&names[*last]);
            self.add_where(20, formula, |row| piles.iter().fold(0, |sum, &pile| sum ^ points[row][pile]) == 0);
        }
    }

    /// Residues modulo a form in the parameters. They are many, so most must earn their place.
    pub fn add_symbolic_residues(&mut self, forms: &[Form], context: Context) {
        let sample = self.sample;
        let parameters = sample.is_parameter.iter().positions(|&parameter| parameter).take(3).collect_vec();
        let (losing, winning) = sample.live.split_at(sample.live.partition_point(|&row| row < sample.losing));
        if parameters.is_empty() || losing.is_empty() || winning.is_empty() {
            return;
        }
        let largest = if parameters.len() == 1 { 5 } else { 2 };
        let combinations = itertools::repeat_n(0..=largest, parameters.len()).multi_cartesian_product();
        let in_parameters = combinations.filter(|chosen| chosen.iter().sum::<i64>() <= largest + 1).map(|chosen| {
            let mut coefficients = vec![0; sample.names.len()];
            parameters.iter().zip(chosen).for_each(|(&place, c)| coefficients[place] = c);
            Form::new(sample, coefficients)
        });
        let in_parameters = in_parameters.ordered_by(Form::cost).collect_vec();
        let shifted = |form, shifts: Vec<i64>| shifts.into_iter().map(move |shift| Shifted { form, shift });
        let with_landmarks = |small: &[i64]| [small, &sample.landmarks].concat();
        let moduli = in_parameters[1..].iter().flat_map(|form| shifted(form, with_landmarks(&[0, 1, 2, -1])));
        let moduli = moduli.filter(|modulus| sample.live.iter().all(|&row| modulus.at(row) > 0)).collect_vec();
        let simple = in_parameters.iter().filter(|form| form.cost() == 0 || form.is_coordinate());
        let bounds = simple.flat_map(|form| shifted(form, with_landmarks(&[0, 1, 2, -1]))).collect_vec();
        let moving =
            |form: &&Form| form.coefficients.iter().zip(&sample.is_parameter).any(|(&c, &fixed)| c != 0 && !fixed);
        let units = forms.iter().filter(|form| form.is_unit()).filter(moving);
        let units = units.flat_map(|form| [form.clone(), form.negated()]).collect_vec();
        let near = sample.landmarks.iter().flat_map(|&number| [number, number - 1, number + 1]);
        let shifts = [0, -1, 1, -2, 2].into_iter().chain(near.flat_map(|number| [number, -number])).collect_vec();
        let spread = |rows: &[usize]| {
            (0..TRIAL_ROWS).map(|i| rows[rows.len() - 1 - i * rows.len() / (2 * TRIAL_ROWS)]).collect_vec()
        };
        let trial = [spread(losing), spread(winning)].concat();
        for dividend in
            units.iter().flat_map(|form| shifted(form, shifts.clone())).take_while(|_| !context.has_stopped())
        {
            // The remainder of a negative number is not how people think of it.
            let negative = trial.iter().filter(|&&row| dividend.at(row) < 0).count();
            if dividend.form.is_difference() || 2 * negative < trial.len() {
                moduli.iter().for_each(|modulus| self.add_remainders(&dividend, modulus, &bounds, &trial, negative));
            }
        }
    }

    fn add_remainders(
        &mut self,
        dividend: &Shifted,
        modulus: &Shifted,
        bounds: &[Shifted],
        trial: &[usize],
        negative: usize,
    ) {
        let at = |row| dividend.at(row).rem_euclid(modulus.at(row).max(1));
        // Where play is over the modulus may vanish, and then a guard must come first.
        let defined = |row| modulus.at(row) > 0;
        let guarded = |formula| {
            let needed = !(0..modulus.form.values.len()).all(defined);
            Formula::all(
                needed.then(|| modulus.form.compare(Relation::Ge, 1 - modulus.shift)).into_iter().chain([formula]),
            )
        };
        let tried = trial.iter().map(|&row| at(row)).collect_vec();
        let bare = dividend.shift == 0 && dividend.form.is_coordinate() && modulus.form.is_unit();
        let cost = 2 + dividend.cost() + modulus.cost() + u32::from(2 * negative > trial.len());
        let remainder = || Term::call(Builtin::Mod, [dividend.term(), modulus.term()]);
        if bare {
            let even = Formula::Is(remainder(), Property::Even);
            self.add_where(cost + 4, guarded(even), |row| defined(row) && at(row) % 2 == 0);
        }
        for bound in bounds {
            let sides = || tried.iter().zip(trial).map(|(value, &row)| value.cmp(&bound.at(row)));
            let relations = [Relation::Eq, Relation::Lt, Relation::Ge, Relation::Ne];
            for relation in relations.into_iter().take(if bare { 4 } else { 2 }) {
                let telling = || {
                    let hits = |skip| sides().skip(skip).take(TRIAL_ROWS).filter(|&side| relation.holds(side)).count();
                    let mut winning = sides().skip(TRIAL_ROWS);
                    (sides().take(TRIAL_ROWS).all(|side| relation.holds(side))
                        && 3 * hits(TRIAL_ROWS) <= 2 * TRIAL_ROWS)
                        || (winning.all(|side| !relation.holds(side)) && 3 * hits(0) >= TRIAL_ROWS)
                };
                if (bare && bound.shift == 0) || telling() {
                    let (cost, formula) = match (relation, bound.cost()) {
                        (Relation::Eq, 0) => (cost, Formula::Divides(modulus.term(), dividend.term())),
                        (_, extra) => (cost + 1 + extra, remainder().compare(relation, bound.term())),
                    };
                    self.add_where(cost, guarded(formula), |row| {
                        defined(row) && relation.holds(at(row).cmp(&bound.at(row)))
                    });
                }
            }
        }
    }
}
