import Gnomon.Fate
/-! ## The theorem of Stolz and Cesàro -/
namespace Gnomon
namespace Limit
open Lean.Grind Std OrderedRing
variable {a b : Nat → ℝ} {x y : ℝ}

theorem lt_div {z : ℝ} (h : 0 < z) : x < y / z ↔ x * z < y := by
  rw [Field.div_eq_mul_inv, Field.IsOrdered.lt_mul_inv_iff_mul_lt _ _ h]

theorem stolz_above (up : Eventually fun n => b n < b (n + 1)) (big : Unbounded b) (l : x < y)
    (h : Eventually fun n => y < (a (n + 1) - a n) / (b (n + 1) - b n)) : Eventually fun n => x < a n / b n := by
  have ⟨N, h⟩ : Eventually fun n => a n - y * b n ≤ a (n + 1) - y * b (n + 1) := up.both h fun n up h => by
    replace h := (lt_div (OrderedAdd.sub_pos_iff.2 up)).1 h; linear
  refine ((big 0).both (beyond N) fun _ => And.intro).both (big ((y * b N - a N) * (y - x)⁻¹))
    fun n ⟨pos, later⟩ far => ?_
  replace far := (Field.IsOrdered.mul_inv_lt_iff_lt_mul _ _ (OrderedAdd.sub_pos_iff.2 l)).1 far
  have := rises (a := fun n => a n - y * b n) h N.le_refl later
  exact (lt_div pos).2 (by linear)

theorem stolz (up : Eventually fun n => b n < b (n + 1)) (big : Unbounded b)
    (p : Tends (fun n => (a (n + 1) - a n) / (b (n + 1) - b n)) x) : Tends (fun n => a n / b n) x := by
  have above {a : Nat → ℝ} {x y} (p : Tends (fun n => (a (n + 1) - a n) / (b (n + 1) - b n)) x) (l : y < x) :=
    stolz_above (x := y) (y := (x + y) / 2) up big (by linear) (p.above (by linear))
  have neg (u v : ℝ) : -u / v = -(u / v) := by rw [Field.div_eq_mul_inv, Field.div_eq_mul_inv, Ring.neg_mul]
  refine .of_order (fun _ => above p) fun y l => ?_
  refine (above (a := fun n => -a n) (y := -y) (p.neg.congr (fun n => ?_) rfl) (by linear)).mono fun n => ?_
  · rw [← neg]; exact congrArg (· / _) (by linear)
  · rw [neg]; generalize a n / b n = z; linear

theorem stolz_unbounded (up : Eventually fun n => b n < b (n + 1)) (big : Unbounded b)
    (p : Unbounded fun n => (a (n + 1) - a n) / (b (n + 1) - b n)) : Unbounded fun n => a n / b n :=
  fun x => stolz_above up big (by linear) (p (x + 1))

end Limit
open Limit Fate

theorem fact_stolz_cesaro (a b : ℝ → ℝ) (x : ℝ) : eventually (fun ν => b ν < b (ν + 1)) ∧ fate b = 1 →
    (tends (fun ν => (a (ν + 1) - a ν) / (b (ν + 1) - b ν)) x → tends (fun ν => a ν / b ν) x) ∧
    (fate (fun ν => (a (ν + 1) - a ν) / (b (ν + 1) - b ν)) = 1 → fate (fun ν => a ν / b ν) = 1) := by
  simp only [late, tends_iff, one, ← cast_succ]
  exact fun ⟨up, big⟩ => ⟨stolz (a := (a ·)) (b := (b ·)) up big, stolz_unbounded (a := (a ·)) (b := (b ·)) up big⟩

end Gnomon
