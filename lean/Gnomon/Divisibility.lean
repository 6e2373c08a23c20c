import Gnomon.Integer
/-! ## Divisibility of reals is that of integers -/
namespace Gnomon
open Lean.Grind

theorem Cast.two_le (k : Int) : (k : ℝ) ≥ 2 ↔ 2 ≤ k := by to_int

theorem Cast.dvd (a b : Int) : (a : ℝ) ∣ b ↔ a ∣ b := by
  by_cases h : a = 0
  · subst h; rw [Int.zero_dvd, ← Cast.eq, Cast.zero]
    exact ⟨fun h => h.2.1.resolve_left (· rfl), fun h =>
      ⟨.numeral 0, .inr h, by rw [h, Field.div_eq_mul_inv, Semiring.zero_mul]; exact .numeral 0⟩⟩
  · have ne : (a : ℝ) ≠ 0 := by to_int; exact h
    refine ⟨fun ⟨_, _, k, e⟩ => ⟨k, ?_⟩, fun ⟨k, e⟩ => ⟨.cast a, .inl ne, k, ?_⟩⟩
    · rw [Int.mul_comm, ← Cast.eq, Cast.mul, ← e, Field.div_mul_cancel ne]
    · rw [e, Int.mul_comm, Cast.mul, Field.div_eq_mul_inv, Semiring.mul_assoc, Field.mul_inv_cancel ne,
        Semiring.mul_one]

end Gnomon
