import Gnomon.Calculation
import Gnomon.Series
/-! ## The values of sums and products -/
namespace Gnomon.Rule
noncomputable section

def Calculation.series (F : Fold) (unit : Number) (join : Number → Number → Number) (empty : unit.real = F.unit)
    (joins : ∀ x y, (join x y).real = F.join x.real y.real) (k : Nat) (body low high : Calculation) : Calculation where
  value ρ := Gnomon.series F.join F.unit (fun x => body.value (ρ.set k x)) (low.value ρ) (high.value ρ)
  run σ := ((low.run σ).bind Number.toInt?).bind fun a => ((high.run σ).bind Number.toInt?).bind fun b =>
    halves unit join (fun i => body.run (σ.set k (.int i))) a (b - a + 1).toNat
  sound {σ ρ x} s h := by
    simp only [Option.bind_eq_some_iff] at h
    obtain ⟨a, ⟨_, l, la⟩, b, ⟨_, u, ub⟩, h⟩ := h
    rw [low.sound s l, high.sound s u, Number.toInt?_real la, Number.toInt?_real ub, series_cast]
    refine halves_sound (fun a n y => accumulate F.join F.unit _ a n = Number.real y) (fun _ => empty.symm) ?_ ?_ h
    · intro a y h; have := body.sound (s.set k (.int a)) h
      rw [Number.int_real] at this; simpa [accumulate, F.unit_join] using this
    · intro a m n _ _ p q; rw [accumulate_add, p, q, joins]

def Calculation.sum := Calculation.series sums (.int 0) .add ((Number.int_real 0).trans Cast.zero) Number.add_real
def Calculation.prod := Calculation.series products (.int 1) .mul ((Number.int_real 1).trans Cast.one) Number.mul_real

end
end Gnomon.Rule
