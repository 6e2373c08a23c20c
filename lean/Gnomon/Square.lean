import Gnomon.NaturalTest
import Gnomon.Power
/-! ## Perfect squares -/
namespace Gnomon
open Lean.Grind

def Square (x : ℝ) := ∃ k : Int, x = k * k

theorem Square.nat {x} : Square x → ∃ r : Nat, x = (r * r : Nat) := by
  rintro ⟨k, rfl⟩; exact ⟨k.natAbs, by rw [Cast.nat, Int.natAbs_mul_self, Cast.mul]⟩

theorem fact_square (x : ℝ) : Square x → x ≥ 0 ∧ Integer (sqrt x) := fun h => by
  obtain ⟨r, rfl⟩ := h.nat; rw [Cast.nat]; exact ⟨Cast.nonneg _, r, sqrt_eq (Cast.nonneg r) (Cast.mul ..).symm⟩

theorem fact_square_of_integer (x : ℝ) : Integer x → Square (x ^ (2 : ℝ)) := by
  rintro ⟨k, rfl⟩; exact ⟨k, (power_numeral _ 2).trans (Semiring.pow_two _)⟩

theorem fact_irrational_root (a b d : ℝ) :
    Integer d ∧ d ≥ 0 ∧ ¬ Square d ∧ Integer a ∧ Integer b ∧ a + b * sqrt d = 0 → b = 0 := by
  rintro ⟨⟨d, rfl⟩, l, no, ⟨a, rfl⟩, ⟨b, rfl⟩, e⟩
  have s : (a : ℝ) * a = b * b * d := by have := (sqrt_spec l).2; clear no l; grind only
  refine Classical.byContradiction fun ne => no ?_; to_int at s ne
  obtain ⟨c, rfl⟩ := (Int.pow_dvd_pow_iff (a := b) (b := a) (n := 2) nofun).1
    ⟨d, by rw [Semiring.pow_two, Semiring.pow_two, s]⟩
  exact ⟨c, by to_int; exact Int.eq_of_mul_eq_mul_left (Int.mul_ne_zero ne ne) (by rw [← s]; ac_rfl)⟩

noncomputable def decide_square := Decider.natural Square
    (fun h => ⟨have ⟨k, e⟩ := h; e ▸ .mul (.cast k) (.cast k), (fact_square _ h).1⟩)
    (fun n => let r := Number.isqrt n
      if r * r ≤ n ∧ n < (r + 1) * (r + 1) then some (Nat.beq (r * r) n) else none) fun {n b} h => by
  generalize Number.isqrt n = r at h; obtain ⟨⟨p, q⟩, rfl⟩ := Option.ite_some_none_eq_some.1 h
  rw [Nat.beq_eq]; refine ⟨fun h => ?_, fun e => ⟨r, by rw [← e]; exact Cast.mul r r⟩⟩
  have ⟨s, e⟩ := h.nat; rw [Cast.nat, Cast.eq, Int.natCast_inj] at e; subst e
  rw [Nat.le_antisymm (Nat.mul_self_le_mul_self_iff.1 p) (Nat.le_of_lt_succ (Nat.mul_self_lt_mul_self_iff.1 q))]

end Gnomon
