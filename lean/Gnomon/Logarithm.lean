import Gnomon.Exp
import Gnomon.Power
/-! ## Logarithms -/
namespace Gnomon
noncomputable section
open Lean.Grind Std OrderedRing Limit

@[irreducible] def ln (x : ℝ) : ℝ := @Classical.epsilon ℝ ⟨0⟩ fun y => exp y = x
def log (b x : ℝ) : ℝ := ln x / ln b

namespace Logarithm
variable {x y : ℝ}
theorem onto (h : 0 < x) : ∃ y, exp y = x := by
  have member {y d} (p : 0 < d) (e : d * x = exp y) : exp (y + (1 - d)) ≤ x := by
    have := Exp.tangent (y + (1 - d)) y
    rwa [show 1 + (y - (y + (1 - d))) = d by clear e this; linear, ← e, CommSemiring.mul_comm,
      Field.IsOrdered.mul_le_mul_iff_of_pos_left p] at this
  have ⟨_, p, e⟩ := over (Exp.pos 0) h
  have ⟨s, upper, least⟩ := ℝ.complete (fun y => exp y ≤ x) _ x (member p e) fun y l => by
    have := Exp.line y; clear e; linear
  clear e; refine ⟨s, le_antisymm ?_ ?_⟩
  · obtain ⟨d, _, rfl⟩ := over h (Exp.pos s)
    have l := least (s + (d - 1)) fun y l => Exp.le.1 (le_trans l (by have := Exp.tangent s (s + (d - 1)); linear))
    have := mul_le_mul_of_nonneg_right (show 1 ≤ d by linear) (le_of_lt (Exp.pos s)); rwa [Semiring.one_mul] at this
  · have ⟨d, p, e⟩ := over (Exp.pos s) h; have l := upper _ (member p e)
    have := mul_le_mul_of_nonneg_right (show 1 ≤ d by clear e; linear) (le_of_lt h); rwa [Semiring.one_mul, e] at this

theorem exp_ln (h : 0 < x) : exp (ln x) = x := by unfold ln; exact Classical.epsilon_spec_aux ⟨0⟩ _ (onto h)
theorem ln_exp (x : ℝ) : ln (exp x) = x :=
  have e := exp_ln (Exp.pos x); le_antisymm (Exp.le.1 (le_of_eq e)) (Exp.le.1 (le_of_eq e.symm))
theorem pos (h : 1 < x) : 0 < ln x := Exp.lt.1 (by rwa [Exp.zero, exp_ln (lt_trans zero_lt_one h)])

theorem whole_power (h : 0 < x) (i : Integer y) : x ^ y = exp (y * ln x) := by
  have nat (n : Nat) : x ^ n = exp (n * ln x) := by
    induction n with
    | zero => rw [Semiring.pow_zero, cast_zero, Semiring.zero_mul, Exp.zero]
    | succ n ih => rw [Semiring.pow_succ, ih, cast_succ, Semiring.right_distrib, Exp.add, Semiring.one_mul, exp_ln h]
  obtain ⟨k, rfl⟩ := i; obtain ⟨n, rfl | rfl⟩ := k.eq_nat_or_neg
  · rw [power_nat, nat, Cast.nat]
  · rw [power_neg, ← inv_npow, nat, Cast.neg, Ring.neg_mul, Exp.neg, Cast.nat]
end Logarithm

theorem fact_ln (x : ℝ) : x > 0 → exp (ln x) = x := Logarithm.exp_ln

theorem fact_log (b x : ℝ) : b > 0 ∧ b ≠ 1 ∧ x > 0 → log b x * ln b = ln x := by
  intro ⟨p, q, _⟩
  rw [log, Field.div_mul_cancel fun z => q (by rw [← Logarithm.exp_ln p, z, Exp.zero])]

theorem fact_log_order (b n x : ℝ) : b > 1 ∧ x > 0 ∧ Integer n →
    (n ≤ log b x ↔ b ^ n ≤ x) ∧ (log b x ≤ n ↔ x ≤ b ^ n) := by
  intro ⟨p, q, i⟩; have pos := Logarithm.pos p
  have e : exp (log b x * ln b) = x := by
    rw [log, Field.div_mul_cancel (Std.ne_of_lt pos).symm, Logarithm.exp_ln q]
  rw [Logarithm.whole_power (lt_trans zero_lt_one p) i]; generalize log b x = y at e
  simp only [← e, Exp.le, Field.IsOrdered.mul_le_mul_iff_of_pos_right pos, and_self]

end
end Gnomon
