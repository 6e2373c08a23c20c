import Gnomon.Series
/-! ## Long sums and products, worked out by halves to keep the kernel's stack shallow -/
namespace Gnomon
noncomputable section

/-- Joins `n` values of `f`, from `f a` on. The fuel only affects speed. -/
def balanced {α : Type} (unit : α) (join : α → α → α) (f : Nat → α) (fuel : Nat := 64) : (a n : Nat) → α :=
  fuel.rec (fun a n => n.rec unit fun i rest => join rest (f (a + i))) fun _ half a n =>
    bif Nat.ble n 1 then n.rec unit fun _ _ => f a
    else join (half a (Nat.div n 2)) (half (Nat.add a (Nat.div n 2)) (Nat.sub n (Nat.div n 2)))

theorem balanced_real {α unit join f} (F : Fold) (real : α → ℝ) (g : ℝ → ℝ) (empty : real unit = F.unit)
    (joins : ∀ x y, real (join x y) = F.join (real x) (real y)) (terms : ∀ i : Nat, real (f i) = g (i : Int)) (fuel) :
    ∀ a n, real (balanced unit join f fuel a n) = accumulate F.join F.unit g a n := by
  induction fuel <;> intro a n
  · induction n with
    | zero => exact empty
    | succ n ih => exact (joins (balanced unit join f 0 a n) _).trans (by rw [ih, terms]; rfl)
  · rename_i fuel ih
    match n with
    | 0 => exact empty
    | 1 => exact (terms a).trans (F.unit_join _).symm
    | n + 2 =>
      refine (joins (balanced unit join f fuel a ((n + 2) / 2))
        (balanced unit join f fuel (a + (n + 2) / 2) (n + 2 - (n + 2) / 2))).trans ?_
      rw [ih, ih, Int.natCast_add, ← accumulate_add, Nat.add_sub_cancel' (Nat.div_le_self ..)]

end
end Gnomon
