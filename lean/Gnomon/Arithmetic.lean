import Gnomon.Number
import Gnomon.Power
/-! ## The values of quotients and powers -/
namespace Gnomon
noncomputable section
open Lean.Grind

namespace Number
def leastFactor (n : Nat) : Nat :=
  n.rec (motive := fun _ => Nat → Nat) id
    (fun _ again d => bif Nat.blt n (d * d) then n else bif n % d == 0 then d else again (d + 1)) 2

/-- Changes the sign of √p. -/
def conjugate (p : Nat) : Number → Number
  | rat q => rat q
  | surd q d rest => surd (bif d % p == 0 then -q else q) d (conjugate p rest)

/-- Each conjugate clears one prime from the roots in the denominator. -/
def rationalise : Nat → Number → Number
  | _, rat q => rat q⁻¹
  | 0, x => x
  | fuel + 1, x@(surd _ d _) => mul (conjugate (leastFactor d) x) (rationalise fuel (mul x (conjugate (leastFactor d) x)))

def inverse : Number → Option Number
  | rat q => some (rat q⁻¹)
  | x => (some (rationalise 64 x)).filter fun y => (mul y x).same (int 1)

theorem inverse_real {x y} (h : inverse x = some y) : x.real⁻¹ = y.real := by
  cases x
  · cases h; exact (ofRat.inv _).symm
  · dsimp only [inverse] at h; have := same_real (Option.filter_eq_some_iff.1 h).2
    rw [mul_real, int_real, Cast.one] at this; exact (Field.eq_inv_of_mul_eq_one this).symm

/-- By repeated squaring. -/
def raise (x : Number) : (fuel n : Nat) → Option Number
  | 0, n => bif n == 0 then some (int 1) else none
  | fuel + 1, n => (raise x fuel (n / 2)).map fun y => bif n % 2 == 0 then mul y y else mul (mul y y) x

def pow (x : Number) (n : Nat) : Option Number := match x with
  | rat q => bif Nat.blt n 16777216 then some (rat (q ^ n)) else raise x (n.log2 + 1) n
  | _ => raise x (n.log2 + 1) n

theorem raise_real {x fuel} : ∀ {n y}, raise x fuel n = some y → x.real ^ n = y.real := by
  induction fuel <;> intro n y h <;> simp only [raise, Bool.cond_eq_ite, beq_iff_eq] at h
  · obtain ⟨rfl, rfl⟩ := Option.ite_some_none_eq_some.1 h; rw [Semiring.pow_zero, int_real, Cast.one]
  · rename_i ih; obtain ⟨y, e, rfl⟩ := Option.map_eq_some_iff.1 h
    split <;> simp only [mul_real, ← ih e, ← Semiring.pow_add, ← Semiring.pow_succ] <;> congr 1 <;> omega

theorem pow_real {x n y} (h : pow x n = some y) : x.real ^ n = y.real := by
  unfold pow at h; split at h
  · rw [Bool.cond_eq_ite] at h; split at h
    · cases h; exact (ofRat.pow ..).symm
    · exact raise_real h
  · exact raise_real h
end Number

def quotient (x y : ℝ) := x / y

def evaluate_div := Evaluator.binary quotient (fun x y => y.inverse.map x.mul) fun h => by
  obtain ⟨_, e, rfl⟩ := Option.map_eq_some_iff.1 h
  rw [quotient, Number.mul_real, ← Number.inverse_real e, Field.div_eq_mul_inv]

def evaluate_power := Evaluator.binary (· ^ ·)
    (fun x y => y.toInt?.bind fun | .ofNat n => x.pow n | .negSucc n => x.inverse.bind (·.pow (n + 1))) fun h => by
  obtain ⟨n | n, e, h⟩ := Option.bind_eq_some_iff.1 h <;> rw [Number.toInt?_real e]
  · exact (power_nat ..).trans (Number.pow_real h)
  · have ⟨_, p, q⟩ := Option.bind_eq_some_iff.1 h
    rw [← Int.neg_ofNat_succ, power_neg, Number.inverse_real p, Number.pow_real q]

end
end Gnomon
