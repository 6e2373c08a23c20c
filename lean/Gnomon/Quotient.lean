import Gnomon.Deduction
/-! ## Quotients in normal form. Since 1/0 is 0, the inverse of a product is the product of the inverses. -/
namespace Gnomon.Rule
noncomputable section
open Lean.Grind

/-- A term with the normal form of its inverse. -/
structure Divisor (A : Table) extends Term A where
  inverse : Poly
  inverts (ρ) : (value ρ)⁻¹ = inverse.real (A.value ρ)

variable {A : Table}

def reciprocal (xs : Reals) : ℝ := (nth xs 0)⁻¹
def ofPoly (p : Poly) : Term A := ⟨fun ρ => p.real (A.value ρ), p, fun _ => rfl⟩

def div (x : Term A) (y : Divisor A) : Term A := ⟨fun ρ => x.value ρ / y.value ρ, x.poly.mul y.inverse, fun ρ => by
  rw [Poly.mul_real, ← x.sound, ← y.inverts, Field.div_eq_mul_inv]⟩

def Divisor.term (y : Divisor A) : Term A := y.toTerm

def Divisor.like (x : Term A) (y : Divisor A) {h : x.poly.same y.poly} : Divisor A :=
  ⟨x, y.inverse, fun ρ => by rw [x.sound, Poly.same_real _ h, ← y.sound, y.inverts]⟩

def Divisor.number (c d : Number) {h : (c.mul d).same (.int 1) || c.isZero && d.isZero} : Divisor A :=
  ⟨ofPoly (.const c), .const d, fun ρ => by
    simp only [ofPoly, Poly.const_real, Bool.or_eq_true, Bool.and_eq_true] at h ⊢
    rcases h with h | ⟨p, q⟩
    · have := Number.same_real h; rw [Number.mul_real, Number.int_real, Cast.one, CommSemiring.mul_comm] at this
      exact (Field.eq_inv_of_mul_eq_one this).symm
    · rw [Number.isZero_real p, Number.isZero_real q, Field.inv_zero]⟩

def Divisor.atom (p : Poly) (k : Nat) {h : A.find k = some (.call reciprocal [p])} : Divisor A :=
  ⟨ofPoly p, .atom k, fun ρ => by rw [Poly.atom_real, Table.value_eq h]; rfl⟩

def Divisor.flip (y : Divisor A) : Divisor A :=
  ⟨ofPoly y.inverse, y.poly, fun ρ => (congrArg _ (y.inverts ρ).symm).trans ((Field.inv_inv _).trans (y.sound ρ))⟩

def Divisor.mul (x y : Divisor A) : Divisor A := ⟨Rule.mul x.toTerm y.toTerm, x.inverse.mul y.inverse, fun ρ => by
  rw [Poly.mul_real, ← x.inverts, ← y.inverts]; exact Field.inv_mul ..⟩

def Divisor.neg (x : Divisor A) : Divisor A := ⟨Rule.neg x.toTerm, x.inverse.neg, fun ρ => by
  rw [Poly.neg_real, ← x.inverts]; exact Field.inv_neg _⟩

def Divisor.div (x y : Divisor A) : Divisor A := ⟨Rule.div x.toTerm y, x.inverse.mul y.poly, fun ρ => by
  rw [Poly.mul_real, ← x.inverts, ← y.sound]
  exact (congrArg _ (Field.div_eq_mul_inv ..)).trans (by rw [Field.inv_mul, Field.inv_inv])⟩

def Divisor.raise (x : Divisor A) (n : Nat) : Divisor A := n.rec (.number (.int 1) (.int 1) (h := rfl)) fun _ y => x.mul y

end
end Gnomon.Rule
