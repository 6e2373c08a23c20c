import Gnomon.Integer
import Gnomon.Point
/-! ## The rules `induction`, `integer` and `congruence`, and the unfolding of an `if` -/
namespace Gnomon.Rule
noncomputable section

theorem descent {α : Type} {P : α → Prop} (μ : α → ℝ) (step : ∀ x, (∀ y, Natural (μ y) → μ y < μ x → P y) → P x) (x) :
    P x := by
  have natural (n : Nat) : ∀ x, μ x = (n : Int) → P x := by
    induction n using Nat.strongRecOn with | _ n ih
    refine fun x e => step x fun y p q => have ⟨m, h⟩ := p.nat; ih m ?_ y h
    rw [h, e, Cast.lt] at q; omega
  exact step x fun y p _ => have ⟨m, h⟩ := p.nat; natural m y h

theorem induction (P : Point → Prop) (μ : Point → ℝ) (instances : List (Point → Point))
    (step : ∀ ρ, allOf (fun σ => Natural (μ (σ ρ)) ∧ μ (σ ρ) < μ ρ → P (σ ρ)) instances → P ρ) : ∀ ρ, P ρ :=
  descent μ fun ρ ih => step ρ (allOf_iff.2 fun σ _ h => ih (σ ρ) h.1 h.2)

theorem congruence (P : ℝ → Prop) (a b : ℝ) : a = b → (P a ↔ P b) := fun h => h ▸ Iff.rfl

theorem unfold_choice (c : Prop) (a b : ℝ) : (c → choose c a b = a) ∧ (¬ c → choose c a b = b) :=
  ⟨fun h => if_pos h, fun h => if_neg h⟩

/-- One clause of a definition. -/
structure Clause where
  condition : Prop
  value : ℝ

def byClauses (last : ℝ) (clauses : List Clause) : ℝ := clauses.rec last fun c _ rest => choose c.condition c.value rest
def Follows (y last : ℝ) (clauses : List Clause) : Prop :=
  clauses.rec (y = last) fun c _ rest => (c.condition → y = c.value) ∧ (¬ c.condition → rest)

theorem by_definition (x : ℝ) : x = x := rfl

theorem unfold_clauses (y last : ℝ) (clauses : List Clause) : y = byClauses last clauses → Follows y last clauses := by
  induction clauses with
  | nil => exact id
  | cons c _ ih => exact fun e => ⟨fun h => e.trans (if_pos h), fun h => ih (e.trans (if_neg h))⟩

/-- A polynomial with integer coefficients in some numbered parts. -/
structure Whole where
  value : Reals → ℝ
  sound (xs) : (∀ i, Integer (nth xs i)) → Integer (value xs)

def Whole.part (i : Nat) : Whole := ⟨(nth · i), fun _ h => h i⟩
def Whole.num (n : Nat) : Whole := ⟨fun _ => OfNat.ofNat n, fun _ _ => .numeral n⟩
def Whole.add (x y : Whole) : Whole := ⟨fun xs => x.value xs + y.value xs, fun xs h => (x.sound xs h).add (y.sound xs h)⟩
def Whole.mul (x y : Whole) : Whole := ⟨fun xs => x.value xs * y.value xs, fun xs h => (x.sound xs h).mul (y.sound xs h)⟩
def Whole.neg (x : Whole) : Whole := ⟨fun xs => -x.value xs, fun xs h => (x.sound xs h).neg⟩

theorem integer (t : Whole) (xs : Reals) : allOf Integer xs → Integer (t.value xs) ∧ (t.value xs ≤ 0 ∨ t.value xs ≥ 1) := by
  intro h
  have ⟨k, e⟩ := t.sound xs fun i => by
    rw [nth_eq, List.getD_eq_getElem?_getD]; cases e : xs[i]?
    · exact .numeral 0
    · exact allOf_iff.1 h _ (List.mem_of_getElem? e)
  exact ⟨⟨k, e⟩, by rw [e]; to_int; omega⟩

end
end Gnomon.Rule
