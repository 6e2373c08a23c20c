import Gnomon.Infinity
/-! ## What becomes of a sequence

A sequence is a function on the reals, of which only the values at the natural numbers count. -/
namespace Gnomon
noncomputable section
open Lean.Grind Std Limit Classical

/-- 0 for a finite limit, 1 or -1 for an infinite one, and otherwise 2. -/
@[irreducible] def fate (a : ℝ → ℝ) : ℝ :=
  if Converges (a ·) then 0 else if Unbounded (a ·) then 1 else if Unbounded (-a ·) then -1 else 2
def limit (a : ℝ → ℝ) : ℝ := value (a ·)
abbrev tends (a : ℝ → ℝ) (x : ℝ) := fate a = 0 ∧ limit a = x
abbrev eventually (P : ℝ → Prop) := ∃ N : ℝ, Natural N ∧ ∀ ν : ℝ, Natural ν → ν ≥ N → P ν

namespace Fate
variable {a b : ℝ → ℝ} {x : ℝ}
theorem natural (n : Nat) : Natural n := Cast.nat n ▸ ⟨.cast _, Cast.nonneg n⟩
theorem late {P : ℝ → Prop} : eventually P ↔ Eventually (P ·) := by
  refine ⟨fun ⟨N, i, h⟩ => ?_, fun ⟨N, h⟩ => ⟨N, natural N, fun ν i l => ?_⟩⟩ <;> obtain ⟨m, rfl⟩ := i.nat
  · exact ⟨m, fun n _ => h n (natural n) (by to_int; omega)⟩
  · exact Cast.nat m ▸ h m (by to_int at l; omega)

theorem cases (a : ℝ → ℝ) : fate a = 0 ∧ Converges (a ·) ∨ fate a = 1 ∧ Unbounded (a ·) ∨
    fate a = -1 ∧ Unbounded (-a ·) ∨ fate a = 2 := by
  unfold fate; repeat' split
  all_goals simp only [*, and_self, true_or, or_true]
theorem of_converges (h : Converges (a ·)) : fate a = 0 := by rw [fate, if_pos h]
theorem of_unbounded (h : Unbounded (a ·)) : fate a = 1 := by rw [fate, if_neg h.diverges, if_pos h]
theorem of_neg (h : Unbounded (-a ·)) : fate a = -1 := by
  rw [fate, if_neg fun ⟨_, p⟩ => h.diverges ⟨_, p.neg⟩, if_neg (·.not_neg h), if_pos h]

theorem zero : fate a = 0 ↔ Converges (a ·) := ⟨fun _ => by have := cases a; linear, of_converges⟩
theorem one : fate a = 1 ↔ Unbounded (a ·) := ⟨fun _ => by have := cases a; linear, of_unbounded⟩
theorem minus_one : fate a = -1 ↔ Unbounded (-a ·) := ⟨fun _ => by have := cases a; linear, of_neg⟩
theorem tends_iff : tends a x ↔ Tends (a ·) x :=
  ⟨fun ⟨p, e⟩ => e ▸ (zero.1 p).tends, fun p => ⟨zero.2 ⟨x, p⟩, (Converges.tends ⟨x, p⟩).unique p⟩⟩

/-- A sequence whose late terms are late terms of another shares its limit, finite or not. -/
theorem inherits {f : Nat → Nat} (far : ∀ N, Eventually fun n => N ≤ f n) (h : Eventually fun n => a (f n) = b n)
    (some : fate a ≠ 2) : fate b = fate a ∧ (fate a = 0 → limit b = limit a) := by
  have finite (e : fate a = 0) : tends b (limit a) := tends_iff.2 (((zero.1 e).tends.along far).late h)
  refine ⟨?_, fun e => (finite e).2⟩
  rcases cases a with ⟨e, _⟩ | ⟨e, p⟩ | ⟨e, p⟩ | e
  · exact (finite e).1.trans e.symm
  · exact (one.2 ((p.along far).late (h.mono fun _ => le_of_eq))).trans e.symm
  · exact (minus_one.2 ((p.along far).late (h.mono fun _ e => le_of_eq (congrArg _ e)))).trans e.symm
  · exact (some e).elim
end Fate
open Fate

theorem fact_fate (a : ℝ → ℝ) :
    (fate a = 0 ∨ fate a = 1 ∨ fate a = -1 ∨ fate a = 2) ∧ (fate a = -1 ↔ fate (fun ν => -a ν) = 1) :=
  ⟨(cases a).imp And.left (.imp And.left (.imp_left And.left)), minus_one.trans (one (a := fun ν => -a ν)).symm⟩

theorem fact_infinite_limit (a : ℝ → ℝ) : fate a = 1 ↔ eventually (fun ν => a ν > 0) ∧ tends (fun ν => 1 / a ν) 0 := by
  rw [one, late, tends_iff, unbounded_iff]; simp only [one_div]

theorem fact_limit (a : ℝ → ℝ) (x y : ℝ) : tends a x ∧ y > 0 → eventually fun ν => abs (a ν - x) < y :=
  fun ⟨p, h⟩ => late.2 (tends_iff.1 p y h)

theorem fact_squeeze (a b : ℝ → ℝ) (x : ℝ) : eventually (fun ν => abs (a ν - x) ≤ b ν) ∧ tends b 0 → tends a x :=
  fun ⟨h, p⟩ => tends_iff.2 ((tends_iff.1 p).squeeze (late.1 h))

theorem fact_completeness (a : ℝ → ℝ) : eventually (fun ν => a ν ≤ a (ν + 1)) → fate a = 0 ∨ fate a = 1 := fun h =>
  (converges_or_unbounded ((late.1 h).mono fun n h => (cast_succ n).symm ▸ h)).imp zero.2 one.2

theorem fact_limit_of_constant (x : ℝ) : tends (fun _ => x) x := tends_iff.2 (.const x)

theorem fact_limit_of_equals (a b : ℝ → ℝ) : eventually (fun ν => a ν = b ν) →
    fate a = fate b ∧ (fate a = 0 → limit a = limit b) := fun h => by
  have p := inherits (a := a) (b := b) beyond (late.1 h)
  have q := inherits (a := b) (b := a) beyond ((late.1 h).mono fun _ => Eq.symm)
  clear h; linear

theorem fact_limit_keeps_order (a b : ℝ → ℝ) : eventually (fun ν => a ν ≤ b ν) →
    (fate a = 1 → fate b = 1) ∧ (fate b = -1 → fate a = -1) ∧ (fate a = 0 ∧ fate b = 0 → limit a ≤ limit b) := fun h =>
  ⟨fun p => one.2 ((one.1 p).late (late.1 h)),
    fun p => minus_one.2 ((minus_one.1 p).late ((late.1 h).mono fun _ l => by clear h p; linear)),
    fun ⟨p, q⟩ => (zero.1 p).tends.le (zero.1 q).tends (late.1 h)⟩

theorem fact_limit_of_sum (a b : ℝ → ℝ) (x y : ℝ) : tends a x ∧ tends b y → tends (fun ν => a ν + b ν) (x + y) := by
  simp only [tends_iff]; exact fun ⟨p, q⟩ => p.add q

theorem fact_limit_of_product (a b : ℝ → ℝ) (x y : ℝ) : tends a x ∧ tends b y → tends (fun ν => a ν * b ν) (x * y) := by
  simp only [tends_iff]; exact fun ⟨p, q⟩ => p.mul q

theorem fact_limit_of_inverse (a : ℝ → ℝ) (x : ℝ) : tends a x ∧ x ≠ 0 → tends (fun ν => 1 / a ν) (1 / x) := by
  simp only [tends_iff, one_div]; exact fun ⟨p, h⟩ => p.inv h

theorem fact_subsequence (a b : ℝ → ℝ) : eventually (fun ν => Integer (b ν)) ∧ fate b = 1 ∧ fate a ≠ 2 →
    fate (fun ν => a (b ν)) = fate a ∧ (fate a = 0 → limit (fun ν => a (b ν)) = limit a) := fun ⟨i, p, h⟩ => by
  have big := one.1 p
  have same : Eventually fun n => (((toInt (b n)).toNat : Nat) : ℝ) = b n :=
    (late.1 i).both (big 0) fun n i l => by
      obtain ⟨m, e⟩ := Natural.nat ⟨i, le_of_lt l⟩; rw [e, toInt_cast, Int.toNat_natCast, Cast.nat]
  refine inherits (f := fun n => (toInt (b n)).toNat) (fun N => same.both (big N) fun n e l => ?_)
    (same.mono fun _ => congrArg a) h
  exact OrderedRing.le_of_natCast_le_natCast (R := ℝ) _ _ (e.symm ▸ le_of_lt l)

theorem fact_interleaving (a : ℝ → ℝ) :
    fate (fun ν => a (2 * ν)) = fate (fun ν => a (2 * ν + 1)) ∧
      (fate (fun ν => a (2 * ν)) = 0 → limit (fun ν => a (2 * ν)) = limit (fun ν => a (2 * ν + 1))) →
    fate a = fate (fun ν => a (2 * ν)) ∧ (fate a = 0 → limit a = limit (fun ν => a (2 * ν))) := by
  have twice (n : Nat) : 2 * (n : ℝ) = (2 * n : Nat) := by
    rw [Semiring.natCast_mul]; exact congrArg (· * (n : ℝ)) (Semiring.ofNat_eq_natCast 2)
  have down := inherits (a := a) (b := fun ν => a (2 * ν)) (f := (2 * ·)) (fun N => ⟨N, fun _ _ => by omega⟩)
    (always fun n => congrArg a (twice n).symm)
  intro ⟨same, values⟩; by_cases h : fate a = 2
  · refine ⟨?_, fun _ => by linear⟩
    rcases cases (fun ν => a (2 * ν)) with ⟨e, -⟩ | ⟨e, p⟩ | ⟨e, p⟩ | e <;> rw [e] at same ⊢
    · have p := tends_iff.1 ⟨e, values e⟩; have q := tends_iff.1 ⟨same.symm, rfl⟩
      simp only [twice, ← cast_succ] at p q; exact zero.2 ⟨_, .of_parity p q⟩
    · have q := one.1 same.symm; simp only [twice, ← cast_succ] at p q; exact one.2 (.of_parity p q)
    · have q := minus_one.1 same.symm; simp only [twice, ← cast_succ] at p q; exact minus_one.2 (.of_parity p q)
    · exact h
  · exact ⟨(down h).1.symm, fun e => ((down h).2 e).symm⟩

end
end Gnomon
