import Gnomon.Alternating
/-! ## The number π, by Leibniz's series -/
namespace Gnomon
noncomputable section
open Lean.Grind Std Limit

@[irreducible] def pi : ℝ := 4 * value (total fun n => (-1) ^ n * (2 * (n : ℝ) + 1)⁻¹)

namespace Pi
theorem falls (n : Nat) : (2 * ((n + 1 : Nat) : ℝ) + 1)⁻¹ ≤ (2 * (n : ℝ) + 1)⁻¹ := by
  have := cast_nonneg n; rw [cast_succ]; generalize (n : ℝ) = x at *
  exact le_of_lt (inv_lt_inv (by linear) (by linear))
theorem vanish : Tends (fun n => (2 * (n : ℝ) + 1)⁻¹) 0 :=
  (unbounded_iff.1 (Unbounded.late archimedes (always fun n => by
    have := cast_nonneg n; generalize (n : ℝ) = x at *; linear))).2

theorem leibniz : Tends (total fun n => (-1) ^ n * (2 * (n : ℝ) + 1)⁻¹) (pi / 4) :=
  (alternating (always falls) vanish).tends.congr (fun _ => rfl) (by unfold pi; generalize value _ = x; linear)

theorem error (n : Nat) : abs (pi / 4 - total (fun n => (-1) ^ n * (2 * (n : ℝ) + 1)⁻¹) n) ≤ (2 * (n : ℝ) + 1)⁻¹ :=
  alternating_bound (fun k _ => falls k) vanish leibniz
end Pi

end
end Gnomon
