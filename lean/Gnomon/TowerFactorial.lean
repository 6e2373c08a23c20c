import Gnomon.Tower
import Gnomon.RemainderFactorial
/-! ## Factorials as exponents -/
namespace Gnomon.Rule

noncomputable def Vast.factorial (n : Calculation) : Vast where
  value ρ := Gnomon.factorial (n.value ρ)
  run σ m := n.above 5 σ ((Remainder.factorial n).run σ m)
  sound s m h := (Remainder.factorial n).sound s m (n.above_sound s h).2
  large s _ h := by
    obtain ⟨⟨k, e, least⟩, -⟩ := n.above_sound s h
    refine ⟨_, (congrArg _ e).trans (factorial_nat k), ?_⟩
    clear e; induction least with
    | refl => decide
    | step _ ih => exact Nat.le_trans ih (Nat.le_mul_of_pos_left _ (Nat.succ_pos _))

end Gnomon.Rule
