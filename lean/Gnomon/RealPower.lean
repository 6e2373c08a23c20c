import Gnomon.Logarithm
/-! ## Powers with any exponent -/
namespace Gnomon
open Lean.Grind Std OrderedRing Limit Logarithm

namespace RealPower
variable {x y : ℝ}
theorem exp_nat (x : ℝ) (n : Nat) : exp x ^ n = exp (n * x) := by
  rw [← power_nat, whole_power (Exp.pos x) (.cast _), ln_exp, Cast.nat]

theorem fits (h : 0 < x) (z : ℝ) : Power.Fits x y (exp z) ↔ z = y * ln x := by
  have whole (k : Int) : x ^ k = exp (k * ln x) := (power_int x k).symm.trans (whole_power h (.cast k))
  simp only [Power.Fits, Exp.pos, true_and, whole, exp_nat, Power.Within, Exp.le, Cast.add, Cast.one]
  generalize ln x = l; clear whole
  have near (t : ℝ) : Power.Within (t * l) (toInt t * l) ((toInt t + 1) * l) :=
    have ⟨p, q⟩ := toInt_spec t
    (le_total (a := 0) (b := l)).imp
      (fun s => ⟨mul_le_mul_of_nonneg_right p s, mul_le_mul_of_nonneg_right (le_of_lt q) s⟩)
      fun s => ⟨mul_le_mul_of_nonpos_right (le_of_lt q) s, mul_le_mul_of_nonpos_right p s⟩
  refine ⟨fun all => Classical.byContradiction fun no => ?_, fun e n => e ▸ Semiring.mul_assoc _ y l ▸ near (n * y)⟩
  have pos : 0 < abs (z - y * l) := by unfold abs; linear
  have ⟨n, big⟩ := sometime (archimedes (abs l * (abs (z - y * l))⁻¹))
  rw [Field.IsOrdered.mul_inv_lt_iff_lt_mul _ _ pos, ← abs_eq (cast_nonneg n), ← abs_mul] at big
  refine Std.not_le.2 big (abs_le.2 ?_); clear big pos no
  have p := all n; have q := near (n * y); have := le_abs l; unfold Power.Within at q
  generalize (toInt (n * y) : ℝ) = k at p q; generalize (n : ℝ) = m at p q; linear

theorem eq (h : 0 < x) (y : ℝ) : x ^ y = exp (y * ln x) := by
  by_cases i : Integer y
  · exact whole_power h i
  have p := Classical.epsilon_spec_aux ⟨0⟩ (Power.Fits x y) ⟨_, (fits h _).2 rfl⟩
  refine ((if_neg i).trans (if_pos h)).trans ((exp_ln p.1).symm.trans (congrArg exp ((fits h _).1 ?_)))
  rwa [exp_ln p.1]

theorem zero (h : 0 < y) : (0 : ℝ) ^ y = 0 := by
  by_cases i : Integer y
  · obtain ⟨k, rfl⟩ := i; to_int at h; obtain ⟨n, rfl⟩ := Int.eq_succ_of_zero_lt h
    exact (power_nat 0 (n + 1)).trans (by rw [Semiring.pow_succ, Semiring.mul_zero])
  · exact (if_neg i).trans (if_neg lt_irrefl)
end RealPower

theorem fact_real_power (x y : ℝ) : (x > 0 → x ^ y = exp (y * ln x)) ∧ (x = 0 ∧ y > 0 → x ^ y = 0) :=
  ⟨fun h => RealPower.eq h y, fun ⟨e, h⟩ => e ▸ RealPower.zero h⟩

end Gnomon
