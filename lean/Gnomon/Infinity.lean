import Gnomon.Limit
/-! ## Reciprocals, infinite limits and subsequences -/
namespace Gnomon.Limit
open Lean.Grind Std OrderedRing
variable {a b : Nat → ℝ} {x y : ℝ}

theorem one_div (x : ℝ) : 1 / x = x⁻¹ := by rw [Field.div_eq_mul_inv, Semiring.one_mul]
theorem inv_lt (p : 0 < x) (q : 0 < y) : x⁻¹ < y ↔ y⁻¹ < x := by
  rw [← Field.IsOrdered.mul_lt_mul_iff_of_pos_left p, cancel p, ← Field.IsOrdered.mul_inv_lt_iff_lt_mul _ _ q,
    Semiring.one_mul]
theorem inv_lt_inv (p : 0 < x) (h : x < y) : y⁻¹ < x⁻¹ := by rwa [inv_lt (lt_trans p h) (inv_pos p), Field.inv_inv]

theorem Tends.inv (p : Tends a x) (h : x ≠ 0) : Tends (fun n => (a n)⁻¹) x⁻¹ := by
  have pos {a x} (p : Tends a x) (h : 0 < x) : Tends (fun n => (a n)⁻¹) x⁻¹ := by
    refine of_order (fun y l => ?_) fun y l => ?_
    · by_cases s : 0 < y
      · exact (p.above h).both (p.below (Field.inv_inv x ▸ inv_lt_inv s l)) fun _ p q =>
          Field.inv_inv y ▸ inv_lt_inv p q
      · exact (p.above h).mono fun _ p => lt_of_le_of_lt (Std.not_lt.1 s) (inv_pos p)
    · have s := lt_trans (inv_pos h) l
      exact (p.above h).both (p.above ((inv_lt h s).1 l)) fun _ p => (inv_lt p s).2
  rcases (fact_trichotomy x).resolve_left h with l | l
  · exact (pos p.neg (OrderedAdd.neg_pos_iff.2 l)).neg.congr
      (fun _ => by rw [Field.inv_neg, AddCommGroup.neg_neg]) (by rw [Field.inv_neg, AddCommGroup.neg_neg])
  · exact pos p l

theorem Unbounded.late (p : Unbounded a) (h : Eventually fun n => a n ≤ b n) : Unbounded b :=
  fun x => (p x).both h fun _ => lt_of_lt_of_le
theorem Unbounded.along (p : Unbounded a) {f : Nat → Nat} (h : ∀ N, Eventually fun n => N ≤ f n) :
    Unbounded fun n => a (f n) := fun x => have ⟨N, p⟩ := p x; (h N).mono fun _ => p _
theorem Unbounded.not_below (p : Unbounded a) : ¬ Eventually fun n => a n < x := fun h =>
  (sometime ((p x).both h fun _ p q => lt_irrefl (lt_trans p q))).elim fun _ => id
theorem Unbounded.diverges (p : Unbounded a) : ¬ Converges a := fun ⟨x, q⟩ =>
  p.not_below (q.below (y := x + 1) (by linear))
theorem Unbounded.not_neg (p : Unbounded a) : ¬ Unbounded fun n => -a n := fun q =>
  p.not_below (x := 0) ((q 0).mono fun _ => OrderedAdd.neg_pos_iff.1)

theorem unbounded_iff : Unbounded a ↔ (Eventually fun n => 0 < a n) ∧ Tends (fun n => (a n)⁻¹) 0 := by
  refine ⟨fun p => ⟨p 0, .of_order (fun _ l => (p 0).mono fun _ p => lt_trans l (inv_pos p))
    fun y l => (p 0).both (p y⁻¹) fun _ p => (inv_lt p l).2⟩, fun ⟨p, q⟩ x => ?_⟩
  have ⟨y, pos, l⟩ : ∃ y, 0 < y ∧ x < y := ⟨abs x + 1, by have := le_abs x; linear⟩
  exact p.both (q.below (inv_pos pos)) fun _ p q => lt_trans l (Field.inv_inv y ▸ (inv_lt p (inv_pos pos)).1 q)

theorem reciprocals : Tends (fun n => (n : ℝ)⁻¹) 0 := (unbounded_iff.1 archimedes).2

theorem converges_or_unbounded (h : Eventually fun n => a n ≤ a (n + 1)) : Converges a ∨ Unbounded a :=
  Classical.or_iff_not_imp_left.2 fun no x => Classical.byContradiction fun low => have ⟨N, up⟩ := h
    no <| Tends.monotone h ⟨N, fun m big => Std.not_lt.1 fun (l : x < a m) =>
      low ⟨m, fun _ later => lt_of_lt_of_le l (rises up big later)⟩⟩

theorem Tends.of_next (p : Tends (fun n => a (n + 1)) x) : Tends a x :=
  (p.along (f := (· - 1)) fun N => ⟨N + 1, fun _ _ => by omega⟩).late ⟨1, fun _ l => congrArg a (Nat.sub_add_cancel l)⟩

theorem eventually_of_parity {P : Nat → Prop} :
    (Eventually fun n => P (2 * n)) → (Eventually fun n => P (2 * n + 1)) → Eventually P
  | ⟨M, p⟩, ⟨N, q⟩ => ⟨2 * (M + N), fun n _ => by
    obtain ⟨k, rfl | rfl⟩ : ∃ k, n = 2 * k ∨ n = 2 * k + 1 := ⟨n / 2, by omega⟩
    exact p k (by omega); exact q k (by omega)⟩
theorem Tends.of_parity (p : Tends (fun n => a (2 * n)) x) (q : Tends (fun n => a (2 * n + 1)) x) : Tends a x :=
  fun ε e => eventually_of_parity (p ε e) (q ε e)
theorem Unbounded.of_parity (p : Unbounded fun n => a (2 * n)) (q : Unbounded fun n => a (2 * n + 1)) : Unbounded a :=
  fun x => eventually_of_parity (p x) (q x)

end Gnomon.Limit
