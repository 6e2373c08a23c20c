import Gnomon.Limit
/-! ## Series that converge absolutely -/
namespace Gnomon.Limit
noncomputable section
open Lean.Grind Std OrderedRing
variable {a b : Nat → ℝ} {x y : ℝ}

/-- The sum of the first `n` terms. -/
def total (a : Nat → ℝ) : (n : Nat) → ℝ
  | 0 => 0
  | n + 1 => total a n + a n

theorem total_congr {n} (h : ∀ k, k < n → a k = b k) : total a n = total b n := by
  induction n with
  | zero => rfl
  | succ n ih => rw [total, total, ih fun k l => h k (by omega), h n (by omega)]
theorem total_add (a b : Nat → ℝ) (n) : total (fun k => a k + b k) n = total a n + total b n := by
  induction n <;> simp only [total] <;> linear
theorem total_mul (x : ℝ) (a : Nat → ℝ) (n) : total (fun k => x * a k) n = x * total a n := by
  induction n <;> simp only [total, Semiring.mul_zero, Semiring.left_distrib, *]
theorem total_first (a : Nat → ℝ) (n) : total a (n + 1) = a 0 + total (fun k => a (k + 1)) n := by
  induction n with
  | zero => exact Semiring.add_comm ..
  | succ n ih => rw [total, ih, total, Semiring.add_assoc]
theorem total_rises {n} (h : 0 ≤ a n) : total a n ≤ total a (n + 1) := by rw [total]; linear
theorem total_gap {m n} (h : ∀ k, m ≤ k → abs (a k) ≤ b k) (l : m ≤ n) :
    abs (total a n - total a m) ≤ total b n - total b m := by
  induction l with
  | refl => exact abs_le.2 (by linear)
  | step l ih => have := abs_le.1 (h _ l); rw [abs_le] at ih ⊢; simp only [total]; linear

theorem comparison (h : Eventually fun n => abs (a n) ≤ b n) : Converges (total b) → Converges (total a) := by
  intro ⟨y, q⟩; have ⟨N, late⟩ := h
  have ⟨x, p⟩ : Converges fun n => total a n + total b n :=
    Tends.monotone (y := total a N - total b N + 2 * (y + 1))
      (h.mono fun n h => by have := (abs_le.1 h).2; simp only [total]; linear)
      ((q.below (y := y + 1) (by linear)).both (beyond N) fun n _ l => by
        have := (abs_le.1 (total_gap late l)).1; linear)
  exact ⟨_, (p.sub q).congr (fun _ => AddCommGroup.add_sub_cancel) rfl⟩

theorem absolutely : Converges (total fun n => abs (a n)) → Converges (total a) :=
  comparison (always fun _ => le_refl _)

theorem ratio {r : ℝ} (l : r < 1) : (Eventually fun n => abs (a (n + 1)) ≤ r * abs (a n)) →
    Converges (total fun n => abs (a n)) := by
  intro ⟨N, h⟩; have pos := OrderedAdd.sub_pos_iff.2 l
  let f n := total (fun n => abs (a n)) n * (1 - r) + abs (a n)
  refine Tends.monotone (y := f N * (1 - r)⁻¹) (always fun _ => total_rises (abs_nonneg _)) ⟨N, fun n big => ?_⟩
  have falls := rises (a := fun n => -f n) (fun n l => by have := h n l; simp only [f, total]; linear)
    (Nat.le_refl N) big
  have := abs_nonneg (a n)
  apply (Field.IsOrdered.le_mul_inv_iff_mul_le _ _ pos).2; simp only [f] at falls ⊢; linear

/-- The heart of Mertens' theorem on the product of two series. -/
theorem convolution (p : Converges (total fun n => abs (a n))) (q : Tends b 0) :
    Tends (fun n => total (fun k => a k * b (n - k)) n) 0 := fun ε e => by
  have head K : Tends (fun n => total (fun k => a k * b (n - k)) K) 0 := by
    induction K with
    | zero => exact .const 0
    | succ K ih =>
      exact (ih.add ((q.along (f := (· - K)) fun N => ⟨N + K, fun _ _ => by omega⟩).scale (a K))).congr
        (fun _ => rfl) (Semiring.add_zero 0)
  have ⟨B, pos, bound⟩ := q.bounded; have ⟨x, p⟩ := p
  replace p := (Tends.const B).mul p
  have ⟨K, near⟩ := sometime (p.above (y := B * x - ε / 4) (by linear))
  refine ((head K _ (half e)).both (beyond K) fun _ => And.intro).both (p.below (y := B * x + ε / 4) (by linear))
    fun n ⟨small, big⟩ far => ?_
  have tail := total_gap (a := fun k => a k * b (n - k)) (b := fun k => B * abs (a k)) (fun k _ => by
    rw [abs_mul, CommSemiring.mul_comm]; exact mul_le_mul_of_nonneg_right (bound _) (abs_nonneg _)) big
  simp only [total_mul, abs_le, abs_lt] at tail small ⊢; linear

end
end Gnomon.Limit
