import Gnomon.Valuation
import Gnomon.Digitsum
import Gnomon.Factorial
/-! ## Legendre's formula -/
namespace Gnomon

namespace Legendre
variable {p : Nat}

/-- Adding 1 carries once for each factor p of the result. -/
theorem carry (h : Prime (p : Int)) (n : Nat) :
    (p - 1 : Int) * multiplicity p (n + 1) = 1 + Digitsum.nat p n - Digitsum.nat p (n + 1) := by
  have l : 2 ≤ p := Int.ofNat_le.1 h.two_le
  induction n using Nat.strongRecOn with | _ n ih
  obtain ⟨q, r, small, rfl⟩ : ∃ q r, r < p ∧ p * q + r = n := ⟨_, _, Nat.mod_lt n (by omega), n.div_add_mod p⟩
  rw [Digitsum.step l q small]; by_cases top : r + 1 = p
  · have e : p * q + r + 1 = p * (q + 1) + 0 := by rw [Nat.mul_succ]; omega
    have := ih q (by have := Nat.le_mul_of_pos_left q (show 0 < p by omega); omega)
    rw [← Int.natCast_succ, Nat.succ_eq_add_one, e, Digitsum.step l _ (by omega), Nat.add_zero, Int.natCast_mul,
      multiplicity.mul h (by omega) (by omega), multiplicity.self h, Int.natCast_add, Int.mul_add, Int.natCast_succ q]
    omega
  · rw [Nat.add_assoc, Digitsum.step l q (by omega), multiplicity.zero fun d => ?_]; omega
    have := Nat.le_of_dvd r.succ_pos ((Nat.dvd_add_right ⟨q, rfl⟩).1 (Int.ofNat_dvd.1 d : p ∣ p * q + (r + 1))); omega

theorem nat (h : Prime (p : Int)) : ∀ n : Nat, (p - 1 : Int) * multiplicity p (Factorial.nat n) = n - Digitsum.nat p n
  | 0 => by rw [Digitsum.zero, multiplicity.zero (x := Factorial.nat 0) h.not_dvd_one]; exact Int.mul_zero _
  | n + 1 => by
    rw [Factorial.nat, Int.natCast_mul, multiplicity.mul h (by omega) (by have := Factorial.pos n; omega),
      Int.natCast_add, Int.mul_add, Int.natCast_succ, carry h, nat h n]; omega
end Legendre

open Lean.Grind in
theorem fact_legendre (n p : ℝ) :
    Prime p ∧ Integer n ∧ n ≥ 0 → valuation p (factorial n) = (n - digitsum p n) / (p - 1) := by
  rintro ⟨h, i⟩; obtain ⟨p, rfl, l⟩ := Digitsum.base h.1 h.2.1; obtain ⟨n, rfl⟩ := Natural.nat i
  rw [factorial_nat, valuation_cast h, Digitsum.cast]; to_int
  rw [← Legendre.nat h, Int.mul_comm, Cast.mul, Field.div_eq_mul_inv, Semiring.mul_assoc,
    Field.mul_inv_cancel (by to_int; omega), Semiring.mul_one]

end Gnomon
