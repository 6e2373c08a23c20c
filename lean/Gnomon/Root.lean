import Gnomon.Integer
/-! ## Square roots -/
namespace Gnomon
noncomputable section
open Lean.Grind Std Classical

theorem square_lt {a b : ℝ} (h : 0 ≤ a) (k : a < b) : a * a < b * b :=
  lt_of_le_of_lt (OrderedRing.mul_le_mul_of_nonneg_left (le_of_lt k) h)
    (OrderedRing.mul_lt_mul_of_pos_right k (lt_of_le_of_lt h k))
theorem le_of_square {a b : ℝ} (h : 0 ≤ b) (k : a * a ≤ b * b) : a ≤ b :=
  Std.not_lt.1 fun l => Std.not_lt.2 k (square_lt h l)

theorem exists_root {x : ℝ} (h : 0 < x) : ∃ r, 0 ≤ r ∧ r * r = x := by
  -- For t > 0, the mean of t and x/t is an upper bound, and x over that mean is a member.
  have newton (t : ℝ) (p : 0 < t) : ∃ m, 0 < m ∧ 2 * (m * t) = t * t + x ∧ x ≤ m * m := by
    have ⟨m, e⟩ : ∃ m, m * (t + t) = t * t + x := ⟨_, Field.div_mul_cancel (by grind)⟩
    have := OrderedRing.mul_pos p p; have s := @OrderedRing.sq_nonneg ℝ _ _ _ _ _ _ (m - t)
    rw [show (m - t) ^ (2 : Nat) = m * m - x by grind] at s
    exact ⟨m, Std.not_le.1 fun n => by have := OrderedRing.mul_nonpos_of_nonpos_of_nonneg n (le_of_lt p); grind,
      by grind, by grind⟩
  have bound {m} (p : 0 < m) (q : x ≤ m * m) y (s : y * y ≤ x) : y ≤ m := le_of_square (le_of_lt p) (le_trans s q)
  have member {m} (p : 0 < m) (q : x ≤ m * m) : ∃ y, 0 < y ∧ y * m = x ∧ y * y ≤ x := by
    have y := OrderedRing.mul_pos h (Field.IsOrdered.inv_pos_iff.2 p)
    have e : x * m⁻¹ * m = x := by rw [Semiring.mul_assoc, Field.inv_mul_cancel (Std.ne_of_lt p).symm, Semiring.mul_one]
    have l := (Field.IsOrdered.mul_le_mul_iff_of_pos_right p).1 (e.symm ▸ q : x * m⁻¹ * m ≤ m * m)
    exact ⟨_, y, e, le_trans (OrderedRing.mul_le_mul_of_nonneg_left l (le_of_lt y)) (le_of_eq e)⟩
  have ⟨m, p, _, q⟩ := newton x h; have ⟨y, y0, _, s⟩ := member p q
  have ⟨r, upper, least⟩ := ℝ.complete (fun y => y * y ≤ x) y m s (bound p q)
  have r0 := lt_of_lt_of_le y0 (upper y s)
  have ⟨m, p, e, q⟩ := newton r r0; have ⟨y, _, f, s⟩ := member p q
  have l := least m (bound p q)
  have a := OrderedRing.mul_le_mul_of_nonneg_right l (le_of_lt r0)
  have b := OrderedRing.mul_le_mul_of_nonneg_right (upper y s) (le_of_lt p)
  rw [f, CommSemiring.mul_comm] at b
  refine ⟨r, le_of_lt r0, ?_⟩
  generalize m * r = u at a b e; generalize r * r = v at a e ⊢
  clear newton bound member upper least; grind only

@[irreducible] def sqrt (x : ℝ) : ℝ := if h : 0 < x then (exists_root h).choose else 0

theorem sqrt_spec {x : ℝ} (h : 0 ≤ x) : 0 ≤ sqrt x ∧ sqrt x * sqrt x = x := by
  unfold sqrt; split
  · exact (exists_root ‹_›).choose_spec
  · exact ⟨le_refl _, (Semiring.zero_mul _).trans (le_antisymm h (Std.not_lt.1 ‹_›))⟩

theorem sqrt_eq {x r : ℝ} (h : 0 ≤ r) (e : r * r = x) : sqrt x = r :=
  have ⟨p, q⟩ := sqrt_spec (e ▸ OrderedRing.mul_nonneg h h)
  le_antisymm (le_of_square h (le_of_eq (q.trans e.symm))) (le_of_square p (le_of_eq (e.trans q.symm)))

def phi : ℝ := (1 + sqrt 5) / 2

end
end Gnomon
