import Gnomon.Deduction
/-! ## Sums and products in normal form. The index is one more numbered variable. -/
namespace Gnomon.Rule
variable {A : Table}

noncomputable def bind (f : (ℝ → ℝ) → ℝ → ℝ → ℝ) (index : Nat) (body low high : Term A) (k : Nat)
    {h : A.find k = some (.series f index body.poly low.poly high.poly)} : Term A :=
  .atom (fun ρ => f (fun x => body.value (ρ.set index x)) (low.value ρ) (high.value ρ)) k h fun ρ => by
    simp only [Term.sound, Entry.meaning]

end Gnomon.Rule
