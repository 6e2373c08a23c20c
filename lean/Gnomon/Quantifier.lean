import Gnomon.Deduction
/-! ## Quantifiers in normal form, and the rules `witness` and `obtain` -/
namespace Gnomon.Rule
noncomputable section
variable {A : Table}

/-- As in a sum, the bound variable is one more numbered variable. -/
def existential (index : Nat) (F : Formula A) (k : Nat) {h : A.find k = some (.witnessed index F.literal)} : Formula A :=
  ⟨fun ρ => ∃ x, F.holds (ρ.set index x), 2 * k, fun ρ => by rw [Table.asserts h rfl]; simp only [Formula.sound]⟩

def universal (index : Nat) (F : Formula A) (k : Nat) {h : A.find k = some (.witnessed index (opposite F.literal))} :
    Formula A :=
  ⟨fun ρ => ∀ x, F.holds (ρ.set index x), opposite (2 * k), fun ρ => by
    rw [asserts_opposite, Table.asserts h rfl]; simp only [asserts_opposite, Formula.sound, not_exists, Classical.not_not]⟩

theorem witness (P : ℝ → Prop) (a : ℝ) : P a → ∃ x, P x := fun h => ⟨a, h⟩
theorem specialise (P : ℝ → Prop) (a : ℝ) : (∀ x, P x) → P a := fun h => h a

theorem obtain (P : ℝ → Prop) (C : Prop) (h : ∀ x, P x → C) : (∃ x, P x) → C := fun ⟨x, p⟩ => h x p
theorem generalise (P : ℝ → Prop) (C : Prop) (h : ∀ x, ¬ P x → C) : ¬ (∀ x, P x) → C :=
  fun no => obtain _ C h (Classical.not_forall.1 no)

end
end Gnomon.Rule
