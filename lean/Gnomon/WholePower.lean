import Gnomon.Axiom
import Gnomon.Power
/-! ## Powers in the rule `integer` -/
namespace Gnomon.Rule

noncomputable def Whole.pow (x : Whole) (n : Nat) : Whole := ⟨fun xs => x.value xs ^ (OfNat.ofNat n : ℝ), fun xs h =>
  have ⟨k, e⟩ := x.sound xs h; ⟨k ^ n, by rw [power_numeral, e, Cast.pow]⟩⟩

end Gnomon.Rule
