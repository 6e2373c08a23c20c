import Gnomon.Convergence
import Gnomon.Infinity
/-! ## The terms of a series, and the geometric series -/
namespace Gnomon.Limit
open Lean.Grind Std OrderedRing
variable {a b : Nat → ℝ} {x r : ℝ}

theorem terms_vanish : Converges (total a) → Tends a 0
  | ⟨_, p⟩ => (p.next.sub p).congr (fun _ => by rw [total]; linear) (by linear)

theorem telescope (a : Nat → ℝ) (n) : total (fun k => a (k + 1) - a k) n = a n - a 0 := by
  induction n <;> simp only [total] <;> linear

/-- The comparison test, said of the partial sums. -/
theorem variation (h : Eventually fun n => abs (a (n + 1) - a n) ≤ b (n + 1) - b n) : Converges b → Converges a
  | ⟨_, q⟩ =>
    have ⟨_, p⟩ := comparison h ⟨_, (q.sub (.const (b 0))).congr (fun n => (telescope b n).symm) rfl⟩
    ⟨_, (p.add (.const (a 0))).congr (fun n => by rw [telescope, AddCommGroup.sub_add_cancel]) rfl⟩

theorem abs_pow (x : ℝ) (n : Nat) : abs (x ^ n) = abs x ^ n := by
  induction n with
  | zero => rw [Semiring.pow_zero, Semiring.pow_zero, abs_eq zero_le_one]
  | succ n ih => rw [Semiring.pow_succ, Semiring.pow_succ, abs_mul, ih]

/-- Terms that are not 0 and stop shrinking do not tend to 0. -/
theorem persist (h : Eventually fun n => a n ≠ 0 ∧ abs (a n) ≤ abs (a (n + 1))) : ¬ Tends a 0 := fun p => by
  have ⟨N, h⟩ := h; have := (h N (Nat.le_refl N)).1
  have l := (Tends.const (abs (a N))).le p.abs
    ⟨N, fun _ => rises (a := fun n => abs (a n)) (fun n l => (h n l).2) (Nat.le_refl N)⟩
  rw [abs_eq (le_refl 0), abs_le] at l; linear

theorem geometric_iff : Converges (total (x ^ ·)) ↔ abs x < 1 := by
  have step (n : Nat) : abs (x ^ (n + 1)) = abs x * abs (x ^ n) := by
    rw [Semiring.pow_succ, abs_mul, CommSemiring.mul_comm]
  refine ⟨fun p => Std.not_le.1 fun l => persist (always fun n => ⟨fun e => ?_, ?_⟩) (terms_vanish p),
    fun l => absolutely (ratio l (always fun n => le_of_eq (step n)))⟩
  · rw [Field.of_pow_eq_zero x n e, abs_eq (le_refl 0)] at l; exact Std.not_le.2 zero_lt_one l
  · have := mul_le_mul_of_nonneg_right l (abs_nonneg (x ^ n)); rwa [Semiring.one_mul, ← step] at this

theorem abs_div_mul (x : ℝ) {y} (h : y ≠ 0) : abs (x / y) * abs y = abs x := by rw [← abs_mul, Field.div_mul_cancel h]

theorem ratio_test (h : Eventually fun n => a n ≠ 0) (p : Tends (fun n => abs (a (n + 1) / a n)) r) :
    (r < 1 → Converges (total fun n => abs (a n))) ∧ (r > 1 → ¬ Tends a 0) :=
  ⟨fun _ => ratio (r := (r + 1) / 2) (by linear) <| h.both (p.below (y := (r + 1) / 2) (by linear)) fun n h l =>
    abs_div_mul (a (n + 1)) h ▸ mul_le_mul_of_nonneg_right (le_of_lt l) (abs_nonneg _),
  fun l => persist <| h.both (p.above l) fun n h l => ⟨h, by
    have := mul_le_mul_of_nonneg_right (le_of_lt l) (abs_nonneg (a n))
    rwa [Semiring.one_mul, abs_div_mul _ h] at this⟩⟩

end Gnomon.Limit
