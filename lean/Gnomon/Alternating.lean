import Gnomon.Geometric
/-! ## Alternating series -/
namespace Gnomon.Limit
open Lean.Grind Std OrderedRing
variable {a : Nat → ℝ} {x : ℝ}

theorem sign_succ (n : Nat) : (-1 : ℝ) ^ (n + 1) = -(-1) ^ n := by
  rw [Semiring.pow_succ, Ring.mul_neg, Semiring.mul_one]
theorem sign_cases : ∀ n : Nat, (-1 : ℝ) ^ n = 1 ∨ (-1 : ℝ) ^ n = -1
  | 0 => .inl (Semiring.pow_zero _)
  | n + 1 => (sign_cases n).symm.imp (fun e => by rw [sign_succ, e, AddCommGroup.neg_neg]) fun e => by rw [sign_succ, e]
theorem abs_sign (n : Nat) (x : ℝ) : abs ((-1) ^ n * x) = abs x := by
  rw [abs_mul, abs_pow, abs_neg, abs_eq zero_le_one, Semiring.one_pow, Semiring.one_mul]

/-- Leibniz's test. The means of neighbouring partial sums move less than the terms fall. -/
theorem alternating (h : Eventually fun n => a (n + 1) ≤ a n) (p : Tends a 0) :
    Converges (total fun n => (-1) ^ n * a n) := by
  have ⟨_, q⟩ : Converges fun n => 2 * total (fun n => (-1) ^ n * a n) n + (-1) ^ n * a n :=
    variation (h.mono fun n l => by
      simp only [abs_le, total, sign_succ]; rcases sign_cases n with e | e <;> rw [e] <;> clear e <;> linear) ⟨_, p.neg⟩
  have small : Tends (fun n => (-1) ^ n * a n) 0 := (abs_eq (le_refl (0 : ℝ)) ▸ p.abs).squeeze <| always fun n => by
    rw [show ∀ x : ℝ, x - 0 = x from fun _ => by linear, abs_sign]; exact le_refl _
  exact ⟨_, ((q.sub small).mul (.const (1 / 2))).congr (fun n => by rw [AddCommGroup.add_sub_cancel]; linear) rfl⟩

/-- The error has the sign of the first term left out, and is no larger. -/
theorem alternating_error {n : Nat} (h : ∀ k, n ≤ k → a (k + 1) ≤ a k) (p : Tends a 0)
    (q : Tends (total fun n => (-1) ^ n * a n) x) :
    0 ≤ (-1) ^ n * (x - total (fun n => (-1) ^ n * a n) n) ∧
    (-1) ^ n * (x - total (fun n => (-1) ^ n * a n) n) ≤ a n := by
  have step k : total (fun n => (-1) ^ n * a n) (k + 1) = total (fun n => (-1) ^ n * a n) k + (-1) ^ k * a k := rfl
  generalize total (fun n => (-1) ^ n * a n) = s at q step
  have pos k (l : n ≤ k) : 0 ≤ a k := p.le (.const _) ⟨k, fun m later => by
    have := rises (a := fun k => -a k) (fun k l => by have := h k l; linear) l later; linear⟩
  have all m : ∀ k, n ≤ k → 0 ≤ (-1) ^ k * (s (k + m) - s k) ∧ (-1) ^ k * (s (k + m) - s k) ≤ a k := by
    induction m with
    | zero => intro k l; rw [Nat.add_zero, AddCommGroup.sub_self, Semiring.mul_zero]; exact ⟨le_refl _, pos k l⟩
    | succ m ih =>
      intro k l; have next := ih (k + 1) (by omega); have := h k l
      rw [sign_succ, step, show k + 1 + m = k + (m + 1) by omega] at next
      rcases sign_cases k with e | e <;> rw [e] at next ⊢ <;> clear e <;> linear
  have r := (Tends.const ((-1) ^ n)).mul ((q.along (f := (n + ·)) fun N => ⟨N, fun _ _ => by omega⟩).sub (.const (s n)))
  exact ⟨(Tends.const 0).le r (always fun m => (all m n n.le_refl).1),
    r.le (.const _) (always fun m => (all m n n.le_refl).2)⟩

theorem alternating_bound {n : Nat} (h : ∀ k, n ≤ k → a (k + 1) ≤ a k) (p : Tends a 0)
    (q : Tends (total fun n => (-1) ^ n * a n) x) : abs (x - total (fun n => (-1) ^ n * a n) n) ≤ a n := by
  have ⟨l, u⟩ := alternating_error h p q; rwa [← abs_sign n, abs_eq l]

end Gnomon.Limit
