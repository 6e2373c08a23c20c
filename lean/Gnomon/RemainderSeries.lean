import Gnomon.Remainder
import Gnomon.Series
/-! ## Remainders of sums and products -/
namespace Gnomon.Rule
noncomputable section

def Remainder.series (F : Fold) (unit : Nat) (join : Nat → Nat → Nat) (empty : ((unit : Int) : ℝ) = F.unit)
    (joins : ∀ x y m a b, Leaves x m a → Leaves y m b → Leaves (F.join x y) m (join a b % m))
    (k : Nat) (body : Remainder) (low high : Calculation) : Remainder where
  value ρ := Gnomon.series F.join F.unit (fun x => body.value (ρ.set k x)) (low.value ρ) (high.value ρ)
  run σ m := (low.integer? σ).bind fun a => (high.integer? σ).bind fun b =>
    halves unit (fun x y => Nat.mod (join x y) m) (fun i => body.run (σ.set k (.int i)) m) a (b - a + 1).toNat
  sound {σ ρ m r} s positive h := by
    simp only [Option.bind_eq_some_iff] at h
    obtain ⟨a, l, b, u, h⟩ := h
    rw [low.integer?_sound s l, high.integer?_sound s u, series_cast]
    refine halves_sound (fun a n y => Leaves (accumulate F.join F.unit _ a n) m y) ?_ ?_ ?_ h
    · intro; rw [accumulate, ← empty]; exact .nat ..
    · intro a y h; have := body.sound (s.set k (.int a)) positive h
      rw [Number.int_real] at this; simpa [accumulate, F.unit_join] using this
    · intro a _ _ _ _ p q; rw [accumulate_add]; exact joins _ _ _ _ _ p q

def Remainder.sum := Remainder.series sums 0 Nat.add Cast.zero fun _ _ _ _ _ => Leaves.add
def Remainder.prod := Remainder.series products 1 Nat.mul Cast.one fun _ _ _ _ _ => Leaves.mul

end
end Gnomon.Rule
