import Gnomon.ValuationOrder
import Gnomon.Primefactor
/-! ## A prime that shows why one number does not divide another -/
namespace Gnomon
open Lean.Grind

theorem fact_prime_by_prime (a b p : ℝ) :
    Integer a ∧ a ≠ 0 ∧ Integer b ∧ b ≠ 0 ∧ ¬ a ∣ b ∧ p = primefactor (abs a / gcd a b) →
    Prime p ∧ valuation p a > valuation p b := by
  rintro ⟨⟨a, rfl⟩, a0, ⟨b, rfl⟩, b0, no, e⟩; to_int at a0 b0; rw [Cast.dvd, ← Int.gcd_eq_natAbs_left_iff_dvd] at no
  have ⟨n, split⟩ := a.gcd_dvd_natAbs_left b; have g0 := Int.gcd_ne_zero_left (b := b) a0
  have big : 2 ≤ n := by rcases n with _ | _ | n <;> omega
  have size : abs a = (a.natAbs : Int) := by rw [abs]; split <;> rename_i h <;> to_int at h ⊢ <;> omega
  rw [size, split, gcd_cast, Nat.mul_comm, Int.natCast_mul, Cast.mul, Field.div_eq_mul_inv, Semiring.mul_assoc,
    Field.mul_inv_cancel (by to_int; omega), Semiring.mul_one] at e
  have ⟨h, d⟩ := e ▸ fact_primefactor (n : Int) ⟨.cast n, (Cast.two_le n).2 (by omega)⟩
  clear e size; obtain ⟨p, rfl⟩ := h.1; rw [Cast.dvd] at d
  have power := (multiplicity.dvd_iff h (x := a.gcd b) (by omega) _).2 (Nat.le_refl _)
  have more := Int.mul_dvd_mul power d
  rw [← Int.natCast_mul, ← split, Int.dvd_natAbs, ← Int.pow_succ, multiplicity.dvd_iff h a0,
    multiplicity.gcd h a0 b0] at more
  rw [valuation_cast h, valuation_cast h]; exact ⟨h, by to_int; clear power d; omega⟩

end Gnomon
