import Gnomon.NthRoot
import Gnomon.Rounding
/-! ## The floor of a root -/
namespace Gnomon.Rule
noncomputable section
open Lean.Grind Std

def Rounding.rootGap (order x : Number) (k : Int) : Option Number := match order.toNat?, k with
  | some (n + 1), .ofNat k => if Rounding.isPositive x then ((Number.int k).pow (n + 1)).map x.sub else none
  | _, _ => none

def round_nthRoot := Rounding.call nthRoot evaluate_nthRoot
    (fun n x => (n.toNat?.bind fun n => x.locate.map fun k => Int.ofNat (NthRoot.floorOf n k.1.toNat)).toList)
    Rounding.rootGap fun order x k g h => by
  unfold Rounding.rootGap at h; split at h
  next n k e =>
    split at h; rotate_left; cases h; rename_i pos
    obtain ⟨_, p, rfl⟩ := Option.map_eq_some_iff.1 h
    have pos := le_of_lt (Rounding.positive pos); have ⟨r, q, power⟩ := NthRoot.of_nonneg pos n
    rw [Number.toNat?_real e, NthRoot.eq power ⟨fun _ => q, fun _ => pos⟩, Number.sub_real, ← Number.pow_real p,
      Number.int_real, ← power, Int.ofNat_eq_natCast]
    have up := fun l => NthRoot.lt (b := r) (Cast.nonneg k) l n; have down := fun l => NthRoot.lt (b := (k : Int)) q l n
    have same : r = (k : Int) → r ^ (n + 1) = ((k : Int) : ℝ) ^ (n + 1) := fun e => by rw [e]
    clear power pos p h e q
    generalize r ^ (n + 1) = a, ((k : Int) : ℝ) ^ (n + 1) = b at *; generalize ((k : Int) : ℝ) = c at *
    constructor <;> constructor <;> intro <;> grind only
  next => cases h

end
end Gnomon.Rule
