import Gnomon.Continuity
import Gnomon.Fate
import Gnomon.Harmonic
import Gnomon.Mercator
/-! ## Harmonic numbers and logarithms -/
namespace Gnomon
open Lean.Grind Std OrderedRing Limit Fate Logarithm

namespace EulerConstant
theorem converges : Converges fun n => harmonic n - ln (n + 1) :=
  variation (b := fun n => -((n + 1 : Nat) : ℝ)⁻¹) (always fun n => by
    have step := fact_harmonic_step _ ⟨(natural (n + 1)).1, by rw [Cast.nat]; to_int; omega⟩
    have p := ln_tangent (succ_pos n) (succ_pos (n + 1)); have q := ln_tangent (succ_pos (n + 1)) (succ_pos n)
    simp only [cast_succ, AddCommGroup.add_sub_cancel, one_div, abs_le] at step p q ⊢
    generalize (n : ℝ) = x at *; generalize (x + 1)⁻¹ = u at *; generalize (x + 1 + 1)⁻¹ = v at *; linear)
    ⟨_, reciprocals.next.neg⟩

theorem ln_div {x y : ℝ} (p : 0 < x) (q : 0 < y) : ln (x * y⁻¹) = ln x - ln y := by
  rw [← ln_exp (ln x - ln y), Ring.sub_eq_add_neg, Exp.add, Exp.neg, exp_ln p, exp_ln q]

theorem scaled {γ m d : ℝ} (p : Tends (fun n => harmonic n - ln (n + 1)) γ) (i : Integer m) (one : m ≥ 1)
    (j : Integer d) : Tends (fun n => harmonic (m * n + d) - ln n) (γ + ln m) := by
  have ratio : Tends (fun n => m + (d + 1) * (n : ℝ)⁻¹) m :=
    ((Tends.const m).add (reciprocals.scale _)).congr (fun _ => rfl) (Semiring.add_zero m)
  have logs := ratio.ln (lt_of_lt_of_le zero_lt_one one)
  obtain ⟨a, rfl⟩ := i; obtain ⟨b, rfl⟩ := j; to_int at one
  have far (n : Nat) : n ≤ a * n := by have := Int.mul_le_mul_of_nonneg_right one (Int.natCast_nonneg n); omega
  refine ((p.along (f := fun n => (a * n + b).toNat) fun N => ⟨N + b.natAbs, fun n _ => by
    have := far n; omega⟩).add logs).late ⟨b.natAbs + 1, fun n _ => ?_⟩
  have := far n
  have e : (((a * n + b).toNat : Nat) : ℝ) = a * n + b := by rw [Cast.nat, Cast.nat]; to_int; omega
  have pos : (0 : ℝ) < n := by rw [Cast.nat]; to_int; omega
  have quotient := ln_div (succ_pos (a * n + b).toNat) pos; dsimp only; rw [e] at quotient ⊢
  rw [Semiring.add_assoc, Semiring.right_distrib, Semiring.mul_assoc, cancel pos, Semiring.mul_one] at quotient
  rw [quotient, Semiring.add_assoc]; exact (show ∀ x y z : ℝ, x - y + (y - z) = x - z from fun _ _ _ => by
    clear e quotient this far; linear) _ _ _
end EulerConstant

theorem fact_harmonic_difference (d m n : ℝ) : Integer m ∧ m ≥ 1 ∧ Integer n ∧ n ≥ 1 ∧ Integer d →
    tends (fun ν => harmonic (m * ν + d) - harmonic (n * ν)) (ln (m / n)) := fun ⟨i, a, j, b, k⟩ => by
  have ⟨γ, p⟩ := EulerConstant.converges
  refine tends_iff.2 (((EulerConstant.scaled p i a k).sub (EulerConstant.scaled p j b (.numeral 0))).congr
    (fun ν => ?_) ?_)
  · rw [Semiring.add_zero]; generalize (ν : ℝ) = x; linear
  · rw [Field.div_eq_mul_inv, EulerConstant.ln_div (by linear) (by linear)]; linear

end Gnomon
