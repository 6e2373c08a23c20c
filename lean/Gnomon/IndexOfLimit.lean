import Gnomon.Fate
/-! ## Limits in normal form. Each binds its index as a sum does, and has no use for the bounds. -/
namespace Gnomon.Rule

noncomputable abbrev limitOf (a : ℝ → ℝ) (_ _ : ℝ) : ℝ := limit a
noncomputable abbrev fateOf (a : ℝ → ℝ) (_ _ : ℝ) : ℝ := fate a

end Gnomon.Rule
