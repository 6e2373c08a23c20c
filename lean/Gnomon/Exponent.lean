import Gnomon.Power
import Gnomon.Quotient
/-! ## Powers in normal form -/
namespace Gnomon.Rule
noncomputable section
open Lean.Grind
variable {A : Table}

theorem exponent_eq {e : Term A} {k} (h : e.poly.constant?.bind Number.toInt? = some k) (ρ) : e.value ρ = k :=
  have ⟨_, p, q⟩ := Option.bind_eq_some_iff.1 h
  (e.sound ρ).trans ((Poly.constant?_real _ p).trans (Number.toInt?_real q))

def pow (x e : Term A) (n : Nat) {h : e.poly.constant?.bind Number.toInt? = some (.ofNat n)} : Term A :=
  ⟨fun ρ => x.value ρ ^ e.value ρ, x.poly.pow n, fun ρ => by
    rw [exponent_eq h, Poly.pow_real, x.sound]; exact power_nat ..⟩

def powerOfOne (x : Term A) (e : Point → ℝ) {h : x.poly.same .one} : Term A :=
  ⟨fun ρ => x.value ρ ^ e ρ, .one, fun ρ => by rw [x.sound, Poly.same_real _ h, Poly.one_real, one_power]⟩

def Divisor.pow (x : Divisor A) (e : Term A) (k : Int) {h : e.poly.constant?.bind Number.toInt? = some k} : Divisor A :=
  have both (ρ) : x.value ρ ^ e.value ρ = (k.rec x.poly.pow fun n => x.inverse.pow n.succ : Poly).real (A.value ρ) ∧
      (x.value ρ ^ e.value ρ)⁻¹ = (k.rec x.inverse.pow fun n => x.poly.pow n.succ : Poly).real (A.value ρ) := by
    rw [exponent_eq h]; cases k <;> simp only [Poly.pow_real, ← x.inverts, ← x.sound]
    · rw [Int.ofNat_eq_natCast, power_nat, inv_npow]; exact ⟨rfl, rfl⟩
    · rw [← Int.neg_ofNat_succ, power_neg, inv_npow, Field.inv_inv]; exact ⟨rfl, rfl⟩
  ⟨⟨fun ρ => x.value ρ ^ e.value ρ, _, fun ρ => (both ρ).1⟩, _, fun ρ => (both ρ).2⟩

end
end Gnomon.Rule
