import Gnomon.RemainderPower
/-! ## Remainders of powers whose exponents are too large to write down -/
namespace Gnomon.Rule
noncomputable section
open Lean.Grind

/-- A term whose shape shows it to be at least 64, wherever it has a remainder. -/
structure Vast extends Remainder where
  large {σ ρ m r} : Agrees σ ρ → 0 < m → run σ m = some r → ∃ n : Nat, value ρ = (n : Int) ∧ 64 ≤ n

/-- The least of 2^`depth` odd numbers from `first` on that divides `n`, or 0. -/
def oddDivisor (n depth : Nat) : (first : Nat) → Nat :=
  depth.rec (fun d => (Nat.mod n d).rec d fun _ _ => 0) fun k again d =>
    (again d).rec (again (Nat.add d (Nat.pow 2 k.succ))) fun p _ => p.succ

/-- Euler's function by trial division, which stops at a factor that acts on `x` as a prime would. It is only a guess:
each use checks it. -/
def guessPeriod (x m : Nat) : Nat :=
  m.rec (motive := fun _ => Nat → Nat) id (fun _ again n => withNumeral n fun n =>
    bif Nat.beq (powerModulo x (n + 63) n) (powerModulo x 64 n) then max 1 (n - 1) else
    withNumeral (bif Nat.beq (n % 2) 0 then 2 else oddDivisor n (bif Nat.ble n (Nat.pow 2 40) then n.log2 / 2 else 8) 3)
      fun p => bif Nat.beq p 0 then 1 else (bif Nat.beq (n / p % p) 0 then p else p - 1) * again (n / p)) m

theorem power_periodic {x m p a b : Nat} (h : x ^ (64 + p) % m = x ^ 64 % m) (same : a % p = b % p) :
    x ^ (64 + a) % m = x ^ (64 + b) % m := by
  have turns (r q) : x ^ (64 + (r + p * q)) % m = x ^ (64 + r) % m := by
    induction q with
    | zero => rfl
    | succ q ih =>
      rw [← ih, show 64 + (r + p * (q + 1)) = 64 + p + (r + p * q) by rw [Nat.mul_succ]; omega, Nat.pow_add,
        ← Nat.mod_mul_mod, h, Nat.mod_mul_mod, ← Nat.pow_add]
  rw [← Nat.mod_add_div a p, ← Nat.mod_add_div b p, turns, turns, same]

def Remainder.tower (x : Remainder) (e : Vast) : Remainder where
  value ρ := x.value ρ ^ e.value ρ
  run σ m := (x.run σ m).bind fun a => withNumeral (guessPeriod a m) fun p =>
    if 0 < p ∧ powerModulo a (64 + p) m = powerModulo a 64 m
    then (e.run σ p).map fun r => withNumeral (r + 64 * p) (powerModulo a · m) else none
  sound {_ _ m _} s positive h := by
    simp only [withNumeral_eq, powerModulo_eq, Option.bind_eq_some_iff, Option.ite_none_right_eq_some,
      Option.map_eq_some_iff] at h
    obtain ⟨a, base, ⟨period, repeats⟩, r, rest, rfl⟩ := h; generalize guessPeriod a m = p at *
    have ⟨n, value, large⟩ := e.large s period rest; have ⟨k, same⟩ := e.sound s period rest
    rw [value, Cast.eq] at same
    have := power_periodic (a := n - 64) (b := r + 64 * p - 64) repeats <| Int.ofNat_inj.1 <| by
      rw [Int.natCast_emod, Int.natCast_emod, show ((n - 64 : Nat) : Int) = r - 64 + p * k by omega,
        show ((r + 64 * p - 64 : Nat) : Int) = r - 64 + p * 64 by omega, Int.add_mul_emod_self_left,
        Int.add_mul_emod_self_left]
    rw [Nat.add_sub_cancel' large, Nat.add_sub_cancel' (by omega)] at this
    rw [value, ← this]; exact (x.sound s positive base).pow n

/-- Goes on only if the value is a natural number of at least `least`. -/
def Calculation.above {α : Type} (x : Calculation) (least : Nat) (σ : Memory) (next : Option α) : Option α :=
  x.withNatural σ fun n => if least ≤ n then next else none
theorem Calculation.above_sound {α} {x : Calculation} {least σ ρ next} {y : α} (s : Agrees σ ρ)
    (h : x.above least σ next = some y) : (∃ n : Nat, x.value ρ = (n : Int) ∧ least ≤ n) ∧ next = some y :=
  have ⟨n, e, h⟩ := x.withNatural_sound s h; have ⟨p, q⟩ := Option.ite_none_right_eq_some.1 h; ⟨⟨n, e, p⟩, q⟩

theorem Vast.power_large {x e : ℝ} {a b : Nat} : (∃ n : Nat, x = (n : Int) ∧ a ≤ n) →
    (∃ n : Nat, e = (n : Int) ∧ b ≤ n) → 0 < a ∧ 64 ≤ a ^ b → ∃ n : Nat, x ^ e = (n : Int) ∧ 64 ≤ n := by
  rintro ⟨x, rfl, p⟩ ⟨e, rfl, q⟩ h
  refine ⟨x ^ e, ?_, Nat.le_trans h.2 (Nat.le_trans (Nat.pow_le_pow_right h.1 q) (Nat.pow_le_pow_left p e))⟩
  rw [power_nat, Int.natCast_pow, Cast.pow]

def Vast.pow (x e : Calculation) : Vast where
  value ρ := x.value ρ ^ e.value ρ
  run σ m := x.above 2 σ (e.above 6 σ (((Remainder.exact x).pow e).run σ m))
  sound s m h := ((Remainder.exact x).pow e).sound s m (e.above_sound s (x.above_sound s h).2).2
  large s _ h := power_large (x.above_sound s h).1 (e.above_sound s (x.above_sound s h).2).1 (by decide)

theorem Remainder.tower_large {x : Remainder} {e σ ρ m r} (s : Agrees σ ρ) (h : (x.tower e).run σ m = some r) :
    (∃ a, x.run σ m = some a) ∧ ∃ n : Nat, e.value ρ = (n : Int) ∧ 64 ≤ n := by
  simp only [tower, withNumeral_eq, Option.bind_eq_some_iff, Option.ite_none_right_eq_some, Option.map_eq_some_iff] at h
  have ⟨a, base, ⟨period, _⟩, _, rest, _⟩ := h; exact ⟨⟨a, base⟩, e.large s period rest⟩

def Vast.tower (x : Calculation) (e : Vast) : Vast where
  value ρ := x.value ρ ^ e.value ρ
  run σ m := x.above 2 σ (((Remainder.exact x).tower e).run σ m)
  sound s m h := ((Remainder.exact x).tower e).sound s m (x.above_sound s h).2
  large s _ h := power_large (x.above_sound s h).1 (Remainder.tower_large s (x.above_sound s h).2).2 (by decide)

def Vast.raise (x : Vast) (e : Calculation) : Vast where
  value ρ := x.value ρ ^ e.value ρ
  run σ m := e.above 1 σ ((x.toRemainder.pow e).run σ m)
  sound s m h := (x.toRemainder.pow e).sound s m (e.above_sound s h).2
  large s m h :=
    have ⟨_, _, p⟩ := e.withNatural_sound s (e.above_sound s h).2; have ⟨_, p, _⟩ := Option.map_eq_some_iff.1 p
    power_large (x.large s m p) (e.above_sound s h).1 (by decide)

def Vast.stack (x e : Vast) : Vast where
  toRemainder := x.toRemainder.tower e
  large s m h := have ⟨⟨_, p⟩, q⟩ := Remainder.tower_large s h; power_large (x.large s m p) q (by decide)

end
end Gnomon.Rule
