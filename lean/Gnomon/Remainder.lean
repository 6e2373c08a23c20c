import Gnomon.Calculation
/-! ## Remainders of numbers that are too large to write down -/
namespace Gnomon.Rule
noncomputable section
open Lean.Grind

/-- `x` is an integer that is congruent to `r` modulo `m`. -/
def Leaves (x : ℝ) (m r : Nat) := ∃ k : Int, x = (m * k + r : Int)

namespace Leaves
variable {x y : ℝ} {m r s : Nat}
theorem nat (m r : Nat) : Leaves (r : Int) m r := ⟨0, by rw [Int.mul_zero, Int.zero_add]⟩
theorem reduce : Leaves x m r → Leaves x m (r % m)
  | ⟨k, e⟩ => ⟨k + r / m, by rw [e, Int.natCast_emod, Int.mul_add, Int.add_assoc, Int.mul_ediv_add_emod]⟩
theorem add : Leaves x m r → Leaves y m s → Leaves (x + y) m ((r + s) % m) := by
  rintro ⟨a, rfl⟩ ⟨b, rfl⟩; exact reduce ⟨a + b, by rw [← Cast.add, Cast.eq, Int.mul_add]; omega⟩
theorem mul : Leaves x m r → Leaves y m s → Leaves (x * y) m (r * s % m) := by
  rintro ⟨a, rfl⟩ ⟨b, rfl⟩; exact reduce ⟨m * a * b + a * s + r * b, by rw [← Cast.mul, Cast.eq]; grind⟩
theorem neg (positive : 0 < m) : Leaves x m r → Leaves (-x) m (r * (m - 1) % m) := by
  rintro ⟨a, rfl⟩; refine reduce ⟨-a - r, ?_⟩
  rw [← Cast.neg, Cast.eq, Int.natCast_mul, Int.natCast_sub positive]; grind
theorem div {d : Nat} (positive : 0 < d) (divides : r % d = 0) :
    Leaves x (m * d) r → Leaves (x / (d : Int)) m (r / d) := by
  obtain ⟨q, rfl⟩ := Nat.dvd_of_mod_eq_zero divides
  rintro ⟨a, rfl⟩; refine ⟨a, ?_⟩
  rw [Nat.mul_div_cancel_left _ positive, show ((m * d : Nat) * a + (d * q : Nat) : Int) = (m * a + q) * d by grind,
    Cast.mul, Field.div_eq_mul_inv, Semiring.mul_assoc, Field.mul_inv_cancel (by to_int; omega), Semiring.mul_one]

theorem mod_eq (positive : 0 < m) (h : Leaves x m r) : mod x (m : Int) = ((r % m : Nat) : Int) := by
  obtain ⟨k, rfl⟩ := h.reduce; have := Nat.mod_lt r positive; generalize r % m = r at *
  have p : (0 : ℝ) < (m : Int) := by to_int; omega
  rw [mod, floor, toInt_eq (k := k)]
  · to_int; omega
  · rw [Field.div_eq_mul_inv, Field.IsOrdered.le_mul_inv_iff_mul_le _ _ p]; to_int; rw [Int.mul_comm]; omega
  · rw [Field.div_eq_mul_inv, ← Std.not_le, Field.IsOrdered.le_mul_inv_iff_mul_le _ _ p]
    to_int; rw [Int.mul_comm, Int.mul_add]; omega

theorem divides_iff {a : Int} (nonzero : a ≠ 0) (h : Leaves x a.natAbs r) : Divides a x ↔ r % a.natAbs = 0 := by
  obtain ⟨k, rfl⟩ := h
  have ne : (a : ℝ) ≠ 0 := by to_int; exact nonzero
  rw [← Nat.dvd_iff_mod_eq_zero, ← Int.ofNat_dvd, ← Int.dvd_add_right (Int.dvd_mul_right _ k)]
  generalize (a.natAbs * k + r : Int) = b; rw [Int.natAbs_dvd]
  refine ⟨fun ⟨_, _, q, e⟩ => ⟨q, ?_⟩, fun ⟨q, e⟩ => ⟨.cast a, .inl ne, q, ?_⟩⟩
  · rw [← Cast.eq, Cast.mul, ← e, CommSemiring.mul_comm, Field.div_mul_cancel ne]
  · rw [e, Int.mul_comm, Cast.mul, Field.div_eq_mul_inv, Semiring.mul_assoc, Field.mul_inv_cancel ne, Semiring.mul_one]
end Leaves

/-- Lean's kernel passes arguments on unevaluated. This makes it work `n` out first. -/
def withNumeral {α : Type} (n : Nat) (next : Nat → α) : α := n.rec (next 0) fun p _ => next p.succ
theorem withNumeral_eq {α} (n) (next : Nat → α) : withNumeral n next = next n := by cases n <;> rfl

def Calculation.integer? (x : Calculation) (σ : Memory) : Option Int :=
  (x.run σ).rec none fun a => a.rec (fun q => (Nat.beq q.den 1).rec none (some q.num)) fun _ _ _ _ => none
theorem Calculation.integer?_sound {x : Calculation} {σ ρ k} (s : Agrees σ ρ) (h : x.integer? σ = some k) :
    x.value ρ = k := by
  unfold integer? at h; rcases e : x.run σ with _ | q | _ <;> rw [e] at h <;> try cases h
  refine (x.sound s e).trans (Number.toInt?_real ?_)
  dsimp only [Number.toInt?] at h ⊢; generalize Nat.beq q.den 1 = b at h; cases b <;> exact h

/-- Goes on only if the value is a natural number. -/
def Calculation.withNatural {α : Type} (x : Calculation) (σ : Memory) (next : Nat → Option α) : Option α :=
  (x.integer? σ).rec none fun k => k.rec (withNumeral · next) fun _ => none
theorem Calculation.withNatural_sound {α} {x : Calculation} {σ ρ next} {y : α} (s : Agrees σ ρ)
    (h : x.withNatural σ next = some y) : ∃ n : Nat, x.value ρ = (n : Int) ∧ next n = some y := by
  unfold withNatural at h; rcases e : x.integer? σ with _ | n | _ <;> rw [e] at h <;> try cases h
  exact ⟨n, integer?_sound s e, (withNumeral_eq ..).symm.trans h⟩

/-- A run gives `none` where some part is not an integer. -/
structure Remainder where
  value : Point → ℝ
  run : Memory → (modulus : Nat) → Option Nat
  sound {σ ρ m r} : Agrees σ ρ → 0 < m → run σ m = some r → Leaves (value ρ) m r

def Remainder.exact (x : Calculation) : Remainder where
  value := x.value
  run σ m := (x.integer? σ).rec none fun k => some (k.rec (Nat.mod · m) fun n => Nat.mod (Nat.mul n.succ (m - 1)) m)
  sound {σ _ m _} s positive h := by
    rcases e : x.integer? σ with _ | n | n <;> rw [e] at h <;> cases h <;> rw [x.integer?_sound s e]
    · exact (Leaves.nat m n).reduce
    · rw [← Int.neg_ofNat_succ, Cast.neg]; exact (Leaves.nat ..).neg positive

def Remainder.add (x y : Remainder) : Remainder where
  value ρ := x.value ρ + y.value ρ
  run σ m := lift₂ (fun a b => Nat.mod (Nat.add a b) m) (x.run σ m) (y.run σ m)
  sound s m h := by obtain ⟨_, _, p, q, rfl⟩ := lift₂_eq h; exact (x.sound s m p).add (y.sound s m q)

def Remainder.mul (x y : Remainder) : Remainder where
  value ρ := x.value ρ * y.value ρ
  run σ m := lift₂ (fun a b => Nat.mod (Nat.mul a b) m) (x.run σ m) (y.run σ m)
  sound s m h := by obtain ⟨_, _, p, q, rfl⟩ := lift₂_eq h; exact (x.sound s m p).mul (y.sound s m q)

def Remainder.neg (x : Remainder) : Remainder where
  value ρ := -x.value ρ
  run σ m := (x.run σ m).map fun a => Nat.mod (Nat.mul a (Nat.sub m 1)) m
  sound s m h := by obtain ⟨_, p, rfl⟩ := Option.map_eq_some_iff.1 h; exact (x.sound s m p).neg m

def Remainder.div (x : Remainder) (y : Calculation) : Remainder where
  value ρ := x.value ρ / y.value ρ
  run σ m := (y.integer? σ).bind fun b => (withNumeral (m * b.natAbs) fun n => if b = 0 then none else x.run σ n).bind
    fun r => if r % b.natAbs = 0 then some (b.rec (r / ·) fun d => r / d.succ * (m - 1) % m) else none
  sound s m h := by
    simp only [withNumeral_eq, Option.bind_eq_some_iff, Option.ite_none_left_eq_some, Option.ite_some_none_eq_some] at h
    obtain ⟨b, e, r, ⟨nonzero, p⟩, divides, rfl⟩ := h
    have positive := Int.natAbs_pos.2 nonzero
    have := (x.sound s (Nat.mul_pos m positive) p).div positive divides
    rw [y.integer?_sound s e]; cases b
    · exact this
    · conv => arg 1; rw [← Int.neg_ofNat_succ, Cast.neg, Field.div_eq_mul_inv, Field.inv_neg, Ring.mul_neg,
        ← Field.div_eq_mul_inv]
      exact this.neg m

def Calculation.remainder (x : Remainder) (m : Calculation) : Calculation where
  value ρ := mod (x.value ρ) (m.value ρ)
  run σ := m.withNatural σ fun n => (Nat.ble 1 n).rec none
    ((x.run σ n).map fun r => .int (.ofNat (Nat.mod r n)))
  sound s h := by
    obtain ⟨_ | n, e, h⟩ := m.withNatural_sound s h; cases h
    obtain ⟨r, p, rfl⟩ := Option.map_eq_some_iff.1 (show Option.map _ _ = _ from h)
    rw [e, Number.int_real]; exact (x.sound s n.succ_pos p).mod_eq n.succ_pos

def Test.divides (a : Calculation) (x : Remainder) : Test where
  holds ρ := Divides (a.value ρ) (x.value ρ)
  run σ := (a.integer? σ).bind fun k => k.natAbs.rec none fun n _ =>
    (x.run σ n.succ).map fun r => Nat.beq (Nat.mod r n.succ) 0
  sound s h := by
    obtain ⟨k, e, h⟩ := Option.bind_eq_some_iff.1 h
    rcases size : k.natAbs with _ | n <;> rw [size] at h; cases h
    obtain ⟨r, p, rfl⟩ := Option.map_eq_some_iff.1 (show Option.map _ _ = _ from h)
    rw [a.integer?_sound s e, Leaves.divides_iff (by omega) (size ▸ x.sound (m := n + 1) s n.succ_pos p), size]
    exact Nat.beq_eq.symm.to_iff

def Test.integer (x : Remainder) : Test :=
  ⟨fun ρ => Integer (x.value ρ), fun σ => (x.run σ 1).map fun _ => true, fun s h => by
  obtain ⟨_, p, rfl⟩ := Option.map_eq_some_iff.1 h; have ⟨_, e⟩ := x.sound s Nat.one_pos p
  exact iff_of_true ⟨_, e⟩ rfl⟩

/-! Each of these runs its second argument only if the first fails. -/

def Calculation.orElse (x y : Calculation) {same : x.value = y.value} : Calculation :=
  ⟨x.value, fun σ => (x.run σ).rec (y.run σ) some, fun {σ _ _} s h => by
    cases e : x.run σ <;> rw [e] at h; exact same ▸ y.sound s h; exact x.sound s (e.trans h)⟩

def Test.orElse (F G : Test) {same : F.holds = G.holds} : Test :=
  ⟨F.holds, fun σ => (F.run σ).rec (G.run σ) some, fun {σ _ _} s h => by
    cases e : F.run σ <;> rw [e] at h; exact same ▸ G.sound s h; exact F.sound s (e.trans h)⟩

end
end Gnomon.Rule
