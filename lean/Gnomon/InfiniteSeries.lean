import Gnomon.Convergence
import Gnomon.Fate
import Gnomon.Series
/-! ## Sums with no end -/
namespace Gnomon.Fate
open Lean.Grind Std Limit
variable {f : ℝ → ℝ} {low x : ℝ}

theorem sum_total (f : ℝ → ℝ) (l h : Int) : sum f l h = total (fun k => f (l + k)) (h - l + 1).toNat := by
  rw [sum, series_cast]; induction (h - l + 1).toNat with
  | zero => rfl
  | succ n ih => rw [accumulate, ih, total, Cast.add, Cast.nat]

/-- A series that starts anywhere, with its terms numbered from 0. -/
theorem series_tends (i : Integer low) : tends (sum f low) x ↔ Tends (total fun k => f (low + k)) x := by
  obtain ⟨l, rfl⟩ := i; have e (n : Nat) := Cast.nat n ▸ sum_total f l n
  rw [tends_iff]; simp only [e]
  refine ⟨fun p => (p.along (f := fun n => (n + l - 1).toNat) fun N => ⟨N + l.natAbs + 1, fun _ _ => by omega⟩).late
    ⟨l.natAbs + 1, fun _ _ => congrArg (total _) (by omega)⟩,
    fun p => p.along fun N => ⟨N + l.natAbs, fun _ _ => by omega⟩⟩

theorem series_offset (f : ℝ → ℝ) (i : Integer low) :
    ∃ c, Eventually fun n => sum f low n = total (f ·) (n + 1) + c := by
  obtain ⟨l, rfl⟩ := i
  refine ⟨sum f l l.natAbs - total (f ·) (l.natAbs + 1), l.natAbs, fun n big => ?_⟩
  induction big with
  | refl => dsimp only; linear
  | @step n big ih =>
    have next : sum f l (n + 1 : Nat) = sum f l ((n + 1 : Nat) - 1) + f (n + 1 : Nat) :=
      (unfold_series sums f l _ ⟨.cast l, (natural _).1⟩).2 (by have : l.natAbs ≤ n := big; to_int; omega)
    rw [cast_succ, AddCommGroup.add_sub_cancel, ← cast_succ, ih] at next
    refine next.trans ?_; rw [total.eq_2 _ (n + 1)]; ac_rfl

/-- Where a series starts does not affect whether it converges. -/
theorem series_converges (i : Integer low) : fate (sum f low) = 0 ↔ Converges (total (f ·)) := by
  have ⟨c, h⟩ := series_offset f i
  exact zero.trans ⟨fun ⟨_, p⟩ => ⟨_, .of_next (((p.late h).sub (.const c)).congr
      (fun _ => AddCommGroup.add_sub_cancel) rfl)⟩,
    fun ⟨_, p⟩ => ⟨_, (p.next.add (.const c)).late (h.mono fun _ => Eq.symm)⟩⟩

end Gnomon.Fate
