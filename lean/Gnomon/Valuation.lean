import Gnomon.Prime
import Gnomon.Fraction
import Gnomon.Power
/-! ## How often a prime divides a rational -/
namespace Gnomon
noncomputable section

def multiplicity (p n : Int) : Nat := Classical.epsilon fun k : Nat => p ^ k ∣ n ∧ ¬ p ^ (k + 1) ∣ n
def valuation (p x : ℝ) : ℝ :=
  (multiplicity (toInt p) (toRat x).num - multiplicity (toInt p) (toRat x).den : Int)

namespace multiplicity
variable {p x y : Int} {k : Nat}

theorem mono {j} (l : j ≤ k) (h : p ^ k ∣ x) : p ^ j ∣ x :=
  Int.dvd_trans ⟨p ^ (k - j), by rw [← Int.pow_add, Nat.add_sub_cancel' l]⟩ h

theorem eq (a : p ^ k ∣ x) (b : ¬ p ^ (k + 1) ∣ x) : multiplicity p x = k :=
  have ⟨c, d⟩ := Classical.epsilon_spec (p := fun k : Nat => p ^ k ∣ x ∧ ¬ p ^ (k + 1) ∣ x) ⟨k, a, b⟩
  Nat.le_antisymm (Nat.not_lt.1 fun l => b (mono l c)) (Nat.not_lt.1 fun l => d (mono l a))

theorem zero (h : ¬ p ∣ x) : multiplicity p x = 0 := eq (by simp) (by simpa [Int.pow_one] using h)

theorem dvd_iff (h : Prime p) (ne : x ≠ 0) (k : Nat) : p ^ k ∣ x ↔ k ≤ multiplicity p x := by
  have ⟨j, a, b⟩ : ∃ j : Nat, p ^ j ∣ x ∧ ¬ p ^ (j + 1) ∣ x := Classical.byContradiction fun no => by
    have all (j : Nat) : p ^ j ∣ x := j.rec (by simp) fun j a => Classical.byContradiction fun b => no ⟨j, a, b⟩
    have l := Nat.le_of_dvd (by omega) (Int.natAbs_dvd_natAbs.2 (all x.natAbs))
    rw [Int.natAbs_pow] at l; exact Nat.not_lt.2 l (Nat.lt_pow_self (by have := h.two_le; omega))
  rw [eq a b]; exact ⟨fun c => Nat.not_lt.1 fun l => b (mono l c), (mono · a)⟩

theorem pow_mul (h : Prime p) (no : ¬ p ∣ x) : multiplicity p (p ^ k * x) = k := eq ⟨x, rfl⟩ <| by
  rwa [Int.pow_succ, Int.mul_dvd_mul_iff_left (Int.pow_ne_zero (by have := h.two_le; omega))]

theorem self (h : Prime p) : multiplicity p p = 1 := by simpa [Int.pow_one] using pow_mul (k := 1) h h.not_dvd_one

theorem factor (h : Prime p) (ne : x ≠ 0) : ∃ (k : Nat) (u : Int), x = p ^ k * u ∧ ¬ p ∣ u :=
  have ⟨u, e⟩ := (dvd_iff h ne _).2 (Nat.le_refl _)
  ⟨_, u, e, fun ⟨v, f⟩ => Nat.not_succ_le_self _ <|
    (dvd_iff h ne _).1 ⟨v, by rw [Int.pow_succ, Int.mul_assoc, ← f]; exact e⟩⟩

theorem mul (h : Prime p) (a : x ≠ 0) (b : y ≠ 0) : multiplicity p (x * y) = multiplicity p x + multiplicity p y := by
  obtain ⟨j, u, rfl, c⟩ := factor h a; obtain ⟨k, v, rfl, d⟩ := factor h b
  rw [pow_mul h c, pow_mul h d, ← pow_mul (k := j + k) h fun e => (h.dvd_mul e).elim c d, Int.pow_add]; ac_rfl

theorem pow (h : Prime p) (ne : x ≠ 0) : ∀ n : Nat, multiplicity p (x ^ n) = n * multiplicity p x
  | 0 => by rw [Int.pow_zero, zero h.not_dvd_one, Nat.zero_mul]
  | n + 1 => by rw [Int.pow_succ, mul h (Int.pow_ne_zero ne) ne, pow h ne n, Nat.succ_mul]

/-- Finds the binary digits of the multiplicity from the top. Each use checks the result. -/
def guess (p n : Nat) : Nat :=
  ((n.log2 / p.log2).log2 + 1).rec (motive := fun _ => Nat → Nat) id
    (fun i again k => (Nat.beq (n % p ^ (k + 2 ^ i)) 0).rec (again k) (again (k + 2 ^ i))) 0

def find (p n : Nat) : Option Nat :=
  (some (guess p n)).filter fun k => Nat.beq (n % p ^ k) 0 && Nat.blt 0 (n % p ^ (k + 1))

theorem find_eq {p : Nat} (h : find p x.natAbs = some k) : multiplicity p x = k := by
  have ⟨a, b⟩ := Bool.and_eq_true_iff.1 (Option.filter_eq_some_iff.1 h).2
  rw [Nat.beq_eq] at a; rw [Nat.blt_eq] at b
  apply eq <;> rw [← Int.natCast_pow, Int.ofNat_dvd_left, Nat.dvd_iff_mod_eq_zero] <;> omega
end multiplicity

theorem valuation_cast {p : Int} (h : Prime p) (x : Int) : valuation p x = (multiplicity p x : Int) := by
  rw [valuation, toInt_cast, ← ofRat.int x, toRat_ofRat, Rat.den_intCast, Int.natCast_one,
    multiplicity.zero h.not_dvd_one]; exact congrArg _ (Int.sub_zero _)

theorem fact_valuation (p x : ℝ) : Prime p ∧ Integer x ∧ x ≠ 0 → Integer (valuation p x) ∧ valuation p x ≥ 0 := by
  rintro ⟨h, ⟨x, rfl⟩, -⟩; obtain ⟨p, rfl⟩ := h.1; rw [valuation_cast h]; exact ⟨.cast _, Cast.nonneg _⟩

theorem fact_valuation_divides (k p x : ℝ) :
    Prime p ∧ Integer x ∧ x ≠ 0 ∧ Integer k ∧ k ≥ 0 → (p ^ k ∣ x ↔ k ≤ valuation p x) := by
  rintro ⟨h, ⟨x, rfl⟩, ne, i⟩; obtain ⟨p, rfl⟩ := h.1; obtain ⟨k, rfl⟩ := Natural.nat i
  rw [valuation_cast h, power_nat]; to_int at ne ⊢; rw [Cast.dvd, multiplicity.dvd_iff h ne, Int.ofNat_le]

theorem fact_valuation_of_prime (p q : ℝ) :
    Prime p ∧ Prime q → (p = q → valuation p q = 1) ∧ (p ≠ q → valuation p q = 0) := by
  rintro ⟨h, k⟩; obtain ⟨p, rfl⟩ := h.1; obtain ⟨q, rfl⟩ := k.1; rw [valuation_cast h]; to_int
  exact ⟨fun e => by rw [← e, multiplicity.self h]; rfl,
    fun ne => by rw [multiplicity.zero fun d => ne ((Prime.cast.1 k).2 p h.two_le d)]; rfl⟩

theorem fact_valuation_of_product (p x y : ℝ) : Prime p ∧ Integer x ∧ x ≠ 0 ∧ Integer y ∧ y ≠ 0 →
    valuation p (x * y) = valuation p x + valuation p y := by
  rintro ⟨h, ⟨x, rfl⟩, a, ⟨y, rfl⟩, b⟩; obtain ⟨p, rfl⟩ := h.1; to_int at a b
  simp only [← Cast.mul, valuation_cast h, multiplicity.mul h a b, Int.natCast_add, Cast.add]

theorem fact_valuation_of_quotient (p x y : ℝ) : Prime p ∧ Integer x ∧ x ≠ 0 ∧ Integer y ∧ y ≠ 0 →
    valuation p (x / y) = valuation p x - valuation p y := by
  rintro ⟨h, ⟨x, rfl⟩, a, ⟨y, rfl⟩, b⟩; obtain ⟨p, rfl⟩ := h.1; to_int at a b
  rw [valuation_cast h, valuation_cast h, ← ofRat.int x, ← ofRat.int y, ← ofRat.div, valuation, toRat_ofRat,
    toInt_cast, ← Rat.divInt_eq_div]; to_int
  generalize e : Rat.divInt x y = q; obtain ⟨g, c, rfl, rfl⟩ := Rat.divInt_num_den b e
  rw [multiplicity.mul h (Int.mul_ne_zero_iff.1 a).1 c, multiplicity.mul h (Int.mul_ne_zero_iff.1 b).1 c]; omega

theorem fact_valuation_of_power (n p x : ℝ) :
    Prime p ∧ Integer x ∧ x ≠ 0 ∧ Integer n ∧ n ≥ 0 → valuation p (x ^ n) = n * valuation p x := by
  rintro ⟨h, ⟨x, rfl⟩, ne, i⟩; obtain ⟨p, rfl⟩ := h.1; obtain ⟨n, rfl⟩ := Natural.nat i; to_int at ne
  simp only [power_nat, ← Cast.pow, valuation_cast h, multiplicity.pow h ne, Int.natCast_mul, Cast.mul]

def evaluate_valuation := Evaluator.binary valuation (fun x y => x.toNat?.bind fun p => y.toRat?.bind fun q =>
    (multiplicity.find p q.num.natAbs).bind fun a => (multiplicity.find p q.den).map fun b : Nat => .int (a - b))
  fun h => by
    simp only [Option.bind_eq_some_iff, Option.map_eq_some_iff] at h; obtain ⟨p, e, q, f, a, g, b, h, rfl⟩ := h
    rw [Number.toNat?_real e, Number.toRat?_real f, valuation, toInt_cast, toRat_ofRat, multiplicity.find_eq g,
      multiplicity.find_eq (x := q.den) h, Number.int_real]

end
end Gnomon
