import Gnomon.Power
import Gnomon.Root
/-! ## The square of a square root -/
namespace Gnomon

theorem fact_sqrt (x : ℝ) : x ≥ 0 → sqrt x ≥ 0 ∧ sqrt x ^ (2 : ℝ) = x := fun h =>
  ⟨(sqrt_spec h).1, (power_numeral _ 2).trans ((Lean.Grind.Semiring.pow_two _).trans (sqrt_spec h).2)⟩

end Gnomon
