import Gnomon.Infinity
/-! ## Derivatives between 0 and 1 -/
namespace Gnomon.Limit
open Lean.Grind Std OrderedRing
variable {F G f g : ℝ → ℝ}

/-- Between 0 and 1, `F` leaves its tangents, whose slopes are `f`, no faster than some parabola. -/
def Slope (F f : ℝ → ℝ) :=
  ∃ K : ℝ, ∀ u h, 0 ≤ u → 0 ≤ h → u + h ≤ 1 → abs (F (u + h) - F u - h * f u) ≤ K * (h * h)

namespace Slope
theorem congr (p : Slope F f) (e : ∀ u, F u = G u) (d : ∀ u, f u = g u) : Slope G g := funext e ▸ funext d ▸ p
theorem const (x : ℝ) : Slope (fun _ => x) fun _ => 0 := ⟨0, fun _ _ _ _ _ => abs_le.2 (by linear)⟩
theorem add : Slope F f → Slope G g → Slope (fun u => F u + G u) fun u => f u + g u
  | ⟨K, p⟩, ⟨L, q⟩ => ⟨K + L, fun u h a b c => by
    have := abs_le.1 (p u h a b c); have := abs_le.1 (q u h a b c); exact abs_le.2 (by linear)⟩
theorem scale (x : ℝ) : Slope F f → Slope (fun u => x * F u) fun u => x * f u
  | ⟨K, p⟩ => ⟨abs x * K, fun u h a b c => by
    rw [show x * F (u + h) - x * F u - h * (x * f u) = x * (F (u + h) - F u - h * f u) by linear, abs_mul,
      Semiring.mul_assoc]
    exact mul_le_mul_of_nonneg_left (p u h a b c) (abs_nonneg x)⟩

theorem pow (n : Nat) : Slope (· ^ (n + 1)) fun u => (n + 1) * u ^ n := by
  induction n with
  | zero => exact ⟨0, fun u h _ _ _ => by
      simp only [abs_le, Semiring.pow_succ, Semiring.pow_zero, cast_zero]; linear⟩
  | succ n ih =>
    obtain ⟨K, p⟩ := ih; refine ⟨K + (n + 1), fun u h a b c => ?_⟩
    have unit : 0 ≤ u ^ n ∧ u ^ n ≤ 1 := by
      clear p; induction n with
      | zero => rw [Semiring.pow_zero]; linear
      | succ n ih =>
        have := mul_nonneg ih.1 a; have := mul_le_mul_of_nonneg_right ih.2 a
        rw [Semiring.pow_succ]; generalize u ^ n = x at *; linear
    have square := mul_nonneg (le_of_lt (succ_pos n)) (mul_nonneg b b)
    have low := mul_nonneg square unit.1; have high := mul_le_mul_of_nonneg_left unit.2 square
    have error := le_trans (le_trans (mul_le_mul_of_nonneg_left c (abs_nonneg _)) (le_of_eq (Semiring.mul_one _)))
      (p u h a b c)
    conv at error => lhs; rhs; rw [← abs_eq (show 0 ≤ u + h by clear error; linear)]
    simp only [← abs_mul, abs_le, Semiring.pow_succ, cast_succ] at error ⊢; clear p
    generalize u ^ n = x at *; generalize (u + h) ^ n = y at *; generalize (n : ℝ) = m at *; linear

/-- In `n + 1` equal steps, `F` falls by at most K/(n + 1). -/
theorem rises : Slope F f → (∀ u, 0 ≤ u → u ≤ 1 → 0 ≤ f u) → F 0 ≤ F 1 := by
  intro ⟨K, p⟩ pos
  have near (n : Nat) : F 0 - K * ((n + 1 : Nat) : ℝ)⁻¹ ≤ F 1 := by
    rw [cast_succ]; have b := le_of_lt (inv_pos (succ_pos n)); have e := cancel (succ_pos n)
    generalize ((n : ℝ) + 1)⁻¹ = h at b e
    have walk (k : Nat) : k * h ≤ 1 → F 0 - K * h * (k * h) ≤ F (k * h) := by
      clear e; induction k with
      | zero => rw [cast_zero, Semiring.zero_mul]; linear
      | succ k ih =>
        have a := mul_nonneg (cast_nonneg k) b
        rw [cast_succ, Semiring.right_distrib, Semiring.one_mul]; generalize k * h = u at a ih; intro c
        have := (abs_le.1 (p u h a b c)).2; have := mul_nonneg b (pos u a (by linear)); linear
    have := walk (n + 1); rw [cast_succ, e, Semiring.mul_one] at this; exact this (le_refl _)
  have := ((Tends.const (F 0)).sub (reciprocals.next.scale K)).le (.const _) (always near); linear

theorem bound (p : Slope F f) (q : Slope G g) (h : ∀ u, 0 ≤ u → u ≤ 1 → abs (f u) ≤ g u) :
    abs (F 1 - F 0) ≤ G 1 - G 0 := by
  have := (q.add p).rises fun u a b => by have := abs_le.1 (h u a b); linear
  have := (q.add (p.scale (-1))).rises fun u a b => by have := abs_le.1 (h u a b); linear
  exact abs_le.2 (by linear)
end Slope

end Gnomon.Limit
