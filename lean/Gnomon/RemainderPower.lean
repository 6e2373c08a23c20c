import Gnomon.Remainder
import Gnomon.Power
/-! ## Remainders of powers -/
namespace Gnomon.Rule
noncomputable section
open Lean.Grind

/-- a^(256^2^`depth`) · x^e modulo m. It takes the bytes of `e` by halves, which keeps the kernel's stack shallow. -/
def powerBytes (x m depth : Nat) : (e a : Nat) → Nat :=
  depth.rec (fun e a => Nat.mod (Nat.mul (Nat.pow a 256) (Nat.pow x e)) m) fun d again e a =>
    withNumeral (again (Nat.div e (Nat.pow 256 (Nat.pow 2 d))) a) (again (Nat.mod e (Nat.pow 256 (Nat.pow 2 d))))

theorem powerBytes_eq (x m d e a) : powerBytes x m d e a = a ^ Nat.pow 256 (Nat.pow 2 d) * x ^ e % m := by
  induction d generalizing e a with
  | zero => rfl
  | succ d ih =>
    let b := Nat.pow 256 (Nat.pow 2 d)
    refine (withNumeral_eq (powerBytes x m d (e / b) a) (powerBytes x m d (e % b))).trans ?_
    rw [ih, ih, show Nat.pow 256 (Nat.pow 2 (d + 1)) = b * b from (Nat.pow_mul ..).trans (Nat.pow_two _)]
    unfold b; generalize Nat.pow 256 _ = b
    rw [← Nat.mod_mul_mod, ← Nat.pow_mod, Nat.mod_mul_mod, Nat.mul_pow, ← Nat.pow_mul, ← Nat.pow_mul, Nat.mul_assoc,
      ← Nat.pow_add, Nat.div_add_mod']

/-- The least depth at which `e` has at most 2^depth bytes. -/
def byteDepth (e : Nat) : Nat :=
  (20 : Nat).rec (motive := fun _ => Nat → Nat) id
    (fun _ again d => (Nat.ble (Nat.pow 256 (Nat.pow 2 d)) e).rec d (again d.succ)) 0

def powerModulo (x e m : Nat) : Nat := withNumeral x fun x => powerBytes x m (byteDepth e) e 1
theorem powerModulo_eq (x e m) : powerModulo x e m = x ^ e % m := by
  rw [powerModulo, withNumeral_eq, powerBytes_eq, Nat.one_pow, Nat.one_mul]

theorem Leaves.pow {x m r} (h : Leaves x m r) (n : Nat) : Leaves (x ^ ((n : Int) : ℝ)) m (r ^ n % m) := by
  rw [power_nat]; induction n with
  | zero => rw [Semiring.pow_zero, ← Cast.one]; exact (nat m 1).reduce
  | succ n ih => rw [Semiring.pow_succ, Nat.pow_succ, ← Nat.mod_mul_mod]; exact ih.mul h

def Remainder.pow (x : Remainder) (e : Calculation) : Remainder where
  value ρ := x.value ρ ^ e.value ρ
  run σ m := e.withNatural σ fun n => (x.run σ m).map (powerModulo · n m)
  sound s m h := by
    obtain ⟨n, p, h⟩ := e.withNatural_sound s h; obtain ⟨r, q, rfl⟩ := Option.map_eq_some_iff.1 h
    rw [p, powerModulo_eq]; exact (x.sound s m q).pow n

end
end Gnomon.Rule
