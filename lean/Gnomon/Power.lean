import Gnomon.Integer
/-! ## Powers -/
namespace Gnomon
noncomputable section
open Lean.Grind Std Classical

/-- A fractional exponent gives 1. Each theorem shows that its exponents are integers. -/
def power (x y : ℝ) : ℝ := if Integer y then x ^ toInt y else 1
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
  by_cases h : Integer y
  · obtain ⟨k, rfl⟩ := h
    obtain ⟨n, rfl | rfl⟩ := k.eq_nat_or_neg
    · rw [power_nat, Semiring.one_pow]
    · rw [power_neg, Field.inv_one, Semiring.one_pow]
  · exact if_neg h

theorem fact_square_is_not_negative (x : ℝ) : x ^ 2 ≥ 0 := power_numeral x 2 ▸ OrderedRing.sq_nonneg

end
end Gnomon
