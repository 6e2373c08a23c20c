import Gnomon.Divisibility
import Gnomon.Number
/-! ## Greatest common divisors -/
namespace Gnomon
noncomputable section

def gcd (a b : ℝ) : ℝ := (Int.gcd (toInt a) (toInt b) : Int)

theorem gcd_cast (a b : Int) : gcd a b = (a.gcd b : Int) := by rw [gcd, toInt_cast, toInt_cast]

theorem fact_gcd (a b : ℝ) : Integer a ∧ Integer b → gcd a b ≥ 0 ∧ gcd a b ∣ a ∧ gcd a b ∣ b := by
  rintro ⟨⟨a, rfl⟩, b, rfl⟩; rw [gcd_cast, Cast.dvd, Cast.dvd]
  exact ⟨Cast.nonneg _, Int.gcd_dvd_left .., Int.gcd_dvd_right ..⟩

theorem fact_gcd_is_greatest (a b d : ℝ) : Integer a ∧ Integer b ∧ d ∣ a ∧ d ∣ b → d ∣ gcd a b := by
  rintro ⟨⟨a, rfl⟩, ⟨b, rfl⟩, h⟩; obtain ⟨d, rfl⟩ := h.1.1
  simpa only [gcd_cast, Cast.dvd, Int.dvd_coe_gcd_iff] using h

def evaluate_gcd := Evaluator.binary gcd (fun x y => x.toInt?.bind fun a => y.toInt?.map fun b => .int (a.gcd b))
  fun h => by
    have ⟨_, p, h⟩ := Option.bind_eq_some_iff.1 h; obtain ⟨_, q, rfl⟩ := Option.map_eq_some_iff.1 h
    rw [Number.toInt?_real p, Number.toInt?_real q, gcd_cast, Number.int_real]

end
end Gnomon
