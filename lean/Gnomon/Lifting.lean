import Gnomon.Valuation
/-! ## Lifting the exponent -/
namespace Gnomon

namespace Lifting
variable {p x y : Int}

/-- The first three terms of the binomial theorem. -/
theorem expand (y d : Int) (n : Nat) : ∃ t c : Int, 2 * t = (n + 2) * (n + 1) ∧
    (y + d) ^ (n + 2) = y ^ (n + 2) + d * ((n + 2) * y ^ (n + 1) + d * (t * y ^ n + d * c)) := by
  induction n with
  | zero => exact ⟨1, 0, rfl, by grind only⟩
  | succ n ih =>
    have ⟨t, c, a, b⟩ := ih; refine ⟨t + n + 2, t * y ^ n + c * (y + d), by clear b ih; grind only, ?_⟩
    rw [Int.pow_succ, b]; clear a b ih; simp only [Int.pow_succ]; generalize y ^ n = z; grind only

/-- x^n - y^n is x - y times a number with as many factors p as n. -/
def Lifts (p x y : Int) (n : Nat) := ∃ s, x ^ n - y ^ n = (x - y) * s ∧ s ≠ 0 ∧ multiplicity p s = multiplicity p n

theorem ne_zero (h : ¬ p ∣ x) : x ≠ 0 := fun e => h (e ▸ Int.dvd_zero p)

theorem coprime (h : Prime p) (d : p ∣ x - y) (unit : ¬ p ∣ y) : ∀ n : Nat, ¬ p ∣ n → Lifts p x y n
  | 0, no => (ne_zero no rfl).elim
  | 1, _ => ⟨1, by simp [Int.pow_one], by decide, rfl⟩
  | n + 2, no => by
    have ⟨t, c, _, e⟩ := expand y (x - y) n; rw [show y + (x - y) = x by omega] at e
    have k : ¬ p ∣ (n + 2) * y ^ (n + 1) + (x - y) * (t * y ^ n + (x - y) * c) := fun k =>
      (h.dvd_mul ((Int.dvd_add_left (Int.dvd_mul_of_dvd_left d)).1 k)).elim no (h.not_dvd_pow unit _)
    exact ⟨_, by omega, ne_zero k, by rw [multiplicity.zero k, multiplicity.zero no]⟩

theorem prime {n : Nat} (h : Prime p) (d : p ∣ x - y) (four : p = 2 → 4 ∣ x - y) (unit : ¬ p ∣ y) (size : p = n) :
    Lifts p x y n := by
  have l := h.two_le; obtain ⟨n, rfl⟩ : ∃ m, n = m + 2 := ⟨n - 2, by omega⟩
  have ⟨t, c, half, e⟩ := expand y (x - y) n; rw [show y + (x - y) = x by omega] at e
  rw [show (n + 2 : Int) = p from size.symm] at e half
  have ⟨u, f⟩ : p * p ∣ (x - y) * (t * y ^ n + (x - y) * c) := by
    rcases h.dvd_mul ⟨_, half⟩ with k | k
    · cases Int.le_antisymm (Int.le_of_dvd (by decide) k) l; exact Int.dvd_mul_of_dvd_left (four rfl)
    · exact Int.mul_dvd_mul d (Int.dvd_add (Int.dvd_mul_of_dvd_left k) (Int.dvd_mul_of_dvd_left d))
  have k : ¬ p ∣ y ^ (n + 1) + p * u := fun k => h.not_dvd_pow unit _ ((Int.dvd_add_left ⟨u, rfl⟩).1 k)
  rw [f, Int.mul_assoc, ← Int.mul_add] at e
  exact ⟨p * _, by omega, Int.mul_ne_zero (by omega) (ne_zero k),
    by rw [multiplicity.mul h (by omega) (ne_zero k), multiplicity.zero k, ← size]; rfl⟩

theorem lifts (h : Prime p) (d : p ∣ x - y) (four : p = 2 → 4 ∣ x - y) (unit : ¬ p ∣ y) (n : Nat) :
    n ≠ 0 → Lifts p x y n := by
  induction n using Nat.strongRecOn with | _ n ih
  intro ne; refine Classical.byCases (fun k : p ∣ n => ?_) (coprime h d unit n)
  have l := h.two_le; obtain ⟨p, rfl⟩ := Int.eq_ofNat_of_zero_le (a := p) (by omega)
  obtain ⟨m, rfl⟩ := Int.ofNat_dvd.1 k; have m0 := (Nat.mul_ne_zero_iff.1 ne).2
  have ⟨s, e, s0, a⟩ := ih m (by have := Nat.mul_le_mul_right m (Int.ofNat_le.1 l : 2 ≤ p); omega) m0
  have ⟨t, f, t0, b⟩ := prime (x := x ^ m) h (e ▸ Int.dvd_mul_of_dvd_left d)
    (fun two => e ▸ Int.dvd_mul_of_dvd_left (four two)) (h.not_dvd_pow unit m) rfl
  refine ⟨s * t, by rw [Nat.mul_comm, Int.pow_mul, Int.pow_mul, f, e, Int.mul_assoc], Int.mul_ne_zero s0 t0, ?_⟩
  rw [multiplicity.mul h s0 t0, Int.natCast_mul, multiplicity.mul h (by omega) (by omega)]; omega

theorem real {p x y n : ℝ} (h : Prime p) (i : Integer x) (j : Integer y) (k : Integer n) (l : n ≥ 1)
    (four : p = 2 → 4 ∣ x - y) (d : p ∣ x - y) (unit : ¬ p ∣ x) (ne : x - y ≠ 0) :
    x ^ n - y ^ n ≠ 0 ∧ valuation p (x ^ n - y ^ n) = valuation p (x - y) + valuation p n := by
  obtain ⟨p, rfl⟩ := h.1; obtain ⟨x, rfl⟩ := i; obtain ⟨y, rfl⟩ := j
  obtain ⟨n, rfl⟩ := Natural.nat ⟨k, Std.le_trans Lean.Grind.OrderedRing.zero_le_one l⟩
  rw [power_nat, power_nat]; to_int at l four d ne ⊢; rw [Cast.dvd] at four d unit
  have ⟨s, e, s0, a⟩ := lifts h d four (fun k => unit (by simpa using Int.dvd_add d k)) n (by omega)
  simp only [valuation_cast h, e, multiplicity.mul h ne s0, a, Int.natCast_add]
  exact ⟨Int.mul_ne_zero ne s0, Cast.add ..⟩

theorem two : Prime 2 :=
  Cast.numeral 2 ▸ Prime.cast.2 ⟨by decide, fun _ l d => Int.le_antisymm (Int.le_of_dvd (by decide) d) l⟩

theorem two_dvd (x : Int) : (2 : ℝ) ∣ x ↔ 2 ∣ x := Cast.numeral 2 ▸ Cast.dvd 2 x
theorem four_dvd (x : Int) : (4 : ℝ) ∣ x ↔ 4 ∣ x := Cast.numeral 4 ▸ Cast.dvd 4 x
end Lifting

theorem fact_lifting_the_exponent (n p x y : ℝ) :
    Prime p ∧ Integer x ∧ Integer y ∧ Integer n ∧ n ≥ 1 ∧ p ≠ 2 ∧ p ∣ x - y ∧ ¬ p ∣ x ∧ x - y ≠ 0 →
    x ^ n - y ^ n ≠ 0 ∧ valuation p (x ^ n - y ^ n) = valuation p (x - y) + valuation p n :=
  fun ⟨h, i, j, k, l, odd, d, unit, ne⟩ => Lifting.real h i j k l (absurd · odd) d unit ne

theorem fact_lifting_the_exponent_sum (n p x y : ℝ) :
    Prime p ∧ Integer x ∧ Integer y ∧ Integer n ∧ n ≥ 1 ∧ p ≠ 2 ∧ Odd n ∧ p ∣ x + y ∧ ¬ p ∣ x ∧ x + y ≠ 0 →
    x ^ n + y ^ n ≠ 0 ∧ valuation p (x ^ n + y ^ n) = valuation p (x + y) + valuation p n := by
  rintro ⟨h, i, j, k, l, ne, odd, rest⟩
  have flip : (-y) ^ n = -y ^ n := by
    obtain ⟨y, rfl⟩ := j; obtain ⟨n, rfl⟩ := Natural.nat ⟨k, Std.le_trans Lean.Grind.OrderedRing.zero_le_one l⟩
    have d := (Lifting.two_dvd (n - 1)).1 ⟨.numeral 2, .inl (by to_int; decide), by rwa [Cast.sub, Cast.one]⟩
    rw [power_nat, power_nat]; to_int; rw [Int.neg_pow, show n % 2 = 1 by omega, Int.pow_one, Int.neg_one_mul]
  have sub (a b : ℝ) : a - -b = a + b := congrArg (a + ·) (Lean.Grind.AddCommGroup.neg_neg b)
  have := fact_lifting_the_exponent n p x (-y); rw [flip, sub, sub] at this; exact this ⟨h, i, j.neg, k, l, ne, rest⟩

theorem fact_lifting_the_exponent_four (n x y : ℝ) :
    Integer x ∧ Integer y ∧ Integer n ∧ n ≥ 1 ∧ 4 ∣ x - y ∧ ¬ 2 ∣ x ∧ x - y ≠ 0 →
    x ^ n - y ^ n ≠ 0 ∧ valuation 2 (x ^ n - y ^ n) = valuation 2 (x - y) + valuation 2 n := by
  rintro ⟨i, j, k, l, d, unit, ne⟩; refine Lifting.real Lifting.two i j k l (fun _ => d) ?_ unit ne
  have ⟨z, e⟩ := i.sub j; rw [e] at d ⊢; rw [Lifting.four_dvd] at d; rw [Lifting.two_dvd]; omega

theorem fact_lifting_the_exponent_even (n x y : ℝ) :
    Integer x ∧ Integer y ∧ Integer n ∧ n ≥ 1 ∧ Even n ∧ ¬ 2 ∣ x ∧ ¬ 2 ∣ y ∧ x - y ≠ 0 ∧ x + y ≠ 0 →
    x ^ n - y ^ n ≠ 0 ∧
      valuation 2 (x ^ n - y ^ n) = valuation 2 (x - y) + valuation 2 (x + y) + valuation 2 n - 1 := by
  rintro ⟨⟨x, rfl⟩, ⟨y, rfl⟩, k, l, even, a, b, c, d⟩
  obtain ⟨n, rfl⟩ := Natural.nat ⟨k, Std.le_trans Lean.Grind.OrderedRing.zero_le_one l⟩
  obtain ⟨m, rfl⟩ : 2 ∣ n := Int.ofNat_dvd.1 ((Lifting.two_dvd n).1 ⟨.numeral 2, .inl (by to_int; decide), even⟩)
  have h : Prime (2 : Int) := (Cast.numeral 2).symm ▸ Lifting.two
  rw [Lifting.two_dvd] at a b; rw [power_nat, power_nat, ← (Cast.numeral 2 : ((2 : Int) : ℝ) = 2)]; to_int at l c d ⊢
  -- The squares differ by a multiple of 4.
  have squares : x ^ (2 : Nat) - y ^ (2 : Nat) = (x - y) * (x + y) := by clear a b c d l k even h; grind only
  have four : 4 ∣ x ^ (2 : Nat) - y ^ (2 : Nat) := squares ▸ Int.mul_dvd_mul (a := 2) (c := 2) (by omega) (by omega)
  have ⟨s, e, s0, f⟩ :=
    Lifting.lifts h (Int.dvd_trans (by decide) four) (fun _ => four) (h.not_dvd_pow b 2) m (by omega)
  rw [Int.pow_mul, Int.pow_mul, e, squares]; have ne := Int.mul_ne_zero c d; refine ⟨Int.mul_ne_zero ne s0, ?_⟩
  have v := multiplicity.mul h (x := 2) (y := m) (by decide) (by omega); rw [multiplicity.self h] at v
  simp only [valuation_cast h]; to_int
  rw [multiplicity.mul h ne s0, multiplicity.mul h c d, show ((2 * m : Nat) : Int) = 2 * m from rfl]; omega

end Gnomon
