import Gnomon.Recursion
import Gnomon.Series
/-! ## Recursive calls within a sum or product -/
namespace Gnomon
noncomputable section
open Lean.Grind Std Classical

/-- A series whose terms know the bounds of their index, as the proof that a recurrence descends must. -/
def seriesWithin (join : ℝ → ℝ → ℝ) (unit low high : ℝ) (f : (i : ℝ) → Between i low high → ℝ) : ℝ :=
  series join unit (fun i => if h : Between i low high then f i h else 0) low high

theorem series_within (join unit f low high) :
  series join unit f low high = seriesWithin join unit low high fun i _ => f i := by
  have p : low ≤ (-toInt (-low) : Int) := Cast.neg _ ▸ OrderedAdd.le_neg_iff.1 (toInt_spec (-low)).1
  unfold seriesWithin series; generalize -toInt (-low) = a at p
  suffices ∀ n ≤ (toInt high - a + 1).toNat, accumulate join unit f a n =
    accumulate join unit (fun i => if _ : Between i low high then f i else 0) a n from this _ (Nat.le_refl _)
  intro n; induction n with
  | zero => exact fun _ => rfl
  | succ n ih =>
    intro h; rw [accumulate, accumulate, ih (by omega), dif_pos]
    exact ⟨.cast _, le_trans p ((Cast.le ..).2 (by omega)), le_trans ((Cast.le ..).2 (by omega)) (toInt_spec high).1⟩

@[wf_preprocess] theorem sum_within (f low high) : sum f low high = seriesWithin (· + ·) 0 low high fun i _ => f i :=
  series_within ..
@[wf_preprocess] theorem prod_within (f low high) : prod f low high = seriesWithin (· * ·) 1 low high fun i _ => f i :=
  series_within ..

end
end Gnomon
