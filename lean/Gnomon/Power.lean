import Gnomon.Integer
/-! ## Powers -/
namespace Gnomon
noncomputable section
open Lean.Grind Std Classical

def Power.Within (r a b : ℝ) := a ≤ r ∧ r ≤ b ∨ b ≤ r ∧ r ≤ a
/-- Each rⁿ lies between the whole powers of `x` on either side of the exponent ny. This singles out exp(y ln x). -/
def Power.Fits (x y r : ℝ) := 0 < r ∧ ∀ n : Nat, Within (r ^ n) (x ^ toInt (n * y)) (x ^ (toInt (n * y) + 1))

/-- A fractional power of a number that is not positive is 0. -/
def power (x y : ℝ) : ℝ :=
  if Integer y then x ^ toInt y else if 0 < x then @epsilon ℝ ⟨0⟩ (Power.Fits x y) else 0
@[default_instance 10000] instance : HPow ℝ ℝ ℝ := ⟨power⟩

theorem power_int (x : ℝ) (k : Int) : x ^ (k : ℝ) = x ^ k := (if_pos (.cast k)).trans (by rw [toInt_cast])
theorem power_nat (x : ℝ) (n : Nat) : x ^ ((n : Int) : ℝ) = x ^ n := (power_int x n).trans (Field.zpow_natCast x n)
theorem power_numeral (x : ℝ) (n : Nat) : x ^ (OfNat.ofNat n : ℝ) = x ^ n := Cast.numeral n ▸ power_nat x n
theorem inv_npow (x : ℝ) (n : Nat) : (x ^ n)⁻¹ = x⁻¹ ^ n := by
  induction n with
  | zero => rw [Semiring.pow_zero, Semiring.pow_zero, Field.inv_one]
  | succ n ih => rw [Semiring.pow_succ, Semiring.pow_succ, Field.inv_mul, ih]
theorem power_neg (x : ℝ) (n : Nat) : x ^ ((-n : Int) : ℝ) = x⁻¹ ^ n := by
  rw [power_int, Field.zpow_neg, Field.zpow_natCast, inv_npow]
theorem one_power (y : ℝ) : (1 : ℝ) ^ y = 1 := by
  have whole (k : Int) : (1 : ℝ) ^ k = 1 := by
    obtain ⟨n, rfl | rfl⟩ := k.eq_nat_or_neg
    · rw [Field.zpow_natCast, Semiring.one_pow]
    · rw [Field.zpow_neg, Field.zpow_natCast, Semiring.one_pow, Field.inv_one]
  have fits := (epsilon_spec_aux ⟨0⟩ (Power.Fits 1 y) ⟨1, OrderedRing.zero_lt_one, fun n => by
    rw [whole, whole, Semiring.one_pow]; exact .inl ⟨le_refl _, le_refl _⟩⟩).2 1
  rw [whole, whole, Semiring.pow_one, Power.Within, or_self] at fits
  show power 1 y = 1; rw [power, whole, if_pos OrderedRing.zero_lt_one]
  split; rfl; exact le_antisymm fits.2 fits.1

theorem fact_square_is_not_negative (x : ℝ) : x ^ 2 ≥ 0 := power_numeral x 2 ▸ OrderedRing.sq_nonneg

end
end Gnomon
