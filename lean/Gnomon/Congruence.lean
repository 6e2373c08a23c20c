import Gnomon.Divisibility
import Gnomon.Power
/-! ## Congruences between powers -/
namespace Gnomon

namespace Congruence
theorem pow {m x y : Int} (h : m ∣ x - y) : ∀ n : Nat, m ∣ x ^ n - y ^ n
  | 0 => by simp
  | n + 1 => by
    have := Int.dvd_add (Int.dvd_mul_of_dvd_left (c := x) (pow h n)) (Int.dvd_mul_of_dvd_right (b := y ^ n) h)
    rwa [Int.sub_mul, Int.mul_sub, ← Int.add_sub_assoc, Int.sub_add_cancel, ← Int.pow_succ, ← Int.pow_succ] at this

theorem period {m x : Int} {d : Nat} (h : m ∣ x ^ d - 1) (a : Nat) : m ∣ x ^ a - x ^ (a % d) := by
  have := Int.dvd_mul_of_dvd_left (c := x ^ (a % d)) (pow h (a / d))
  rwa [Int.one_pow, Int.sub_mul, Int.one_mul, ← Int.pow_mul, ← Int.pow_add, Nat.div_add_mod] at this
end Congruence

theorem fact_congruent_powers (m n x y : ℝ) :
    Integer x ∧ Integer y ∧ Integer n ∧ n ≥ 0 ∧ m ∣ x - y → m ∣ x ^ n - y ^ n := by
  rintro ⟨⟨x, rfl⟩, ⟨y, rfl⟩, i, l, h⟩; obtain ⟨n, rfl⟩ := Natural.nat ⟨i, l⟩; obtain ⟨m, rfl⟩ := h.1
  rw [power_nat, power_nat]; to_int at h ⊢; rw [Cast.dvd] at h ⊢; exact Congruence.pow h n

theorem fact_periodic_powers (a b d m x : ℝ) :
    Integer x ∧ Integer a ∧ a ≥ 0 ∧ Integer b ∧ b ≥ 0 ∧ d ≥ 0 ∧ d ∣ a - b ∧ m ∣ x ^ d - 1 → m ∣ x ^ a - x ^ b := by
  rintro ⟨⟨x, rfl⟩, i, a0, j, b0, d0, k, h⟩; obtain ⟨m, rfl⟩ := h.1; obtain ⟨d, rfl⟩ := Natural.nat ⟨k.1, d0⟩
  obtain ⟨a, rfl⟩ := Natural.nat ⟨i, a0⟩; obtain ⟨b, rfl⟩ := Natural.nat ⟨j, b0⟩
  simp only [power_nat] at h ⊢; to_int at k h ⊢; rw [Cast.dvd] at k h ⊢
  have e : a % d = b % d := Int.ofNat_inj.1 (Int.emod_eq_emod_iff_emod_sub_eq_zero.2 (Int.emod_eq_zero_of_dvd k))
  rw [show x ^ a - x ^ b = x ^ a - x ^ (a % d) - (x ^ b - x ^ (b % d)) by rw [e]; omega]
  exact Int.dvd_sub (Congruence.period h a) (Congruence.period h b)

end Gnomon
