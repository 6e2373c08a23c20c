import Gnomon.Divisibility
/-! ## Primes -/
namespace Gnomon

def Prime (p : ℝ) := Integer p ∧ p ≥ 2 ∧ ∀ d : ℝ, d ≥ 2 → d ∣ p → d = p

theorem fact_prime (p : ℝ) : Prime p → Integer p ∧ p ≥ 2 := fun h => ⟨h.1, h.2.1⟩
theorem fact_prime_divisor (d p : ℝ) : Prime p ∧ d ≥ 2 ∧ d ∣ p → d = p := fun ⟨h, l, k⟩ => h.2.2 d l k

namespace Prime
variable {p a b : Int}

theorem cast : Prime p ↔ 2 ≤ p ∧ ∀ d, 2 ≤ d → d ∣ p → d = p := by
  refine ⟨fun ⟨_, l, h⟩ => ⟨(Cast.two_le p).1 l, fun d => ?_⟩,
    fun ⟨l, h⟩ => ⟨.cast p, (Cast.two_le p).2 l, fun d l k => ?_⟩⟩
  · simpa only [Cast.two_le, Cast.dvd, Cast.eq] using h d
  · obtain ⟨d, rfl⟩ := k.1; rw [h d ((Cast.two_le d).1 l) ((Cast.dvd ..).1 k)]

theorem two_le (h : Prime p) : 2 ≤ p := (cast.1 h).1
theorem not_dvd_one (h : Prime p) : ¬ p ∣ 1 := fun k => by have := Int.le_of_dvd (by decide) k; have := h.two_le; omega

theorem dvd_mul (h : Prime p) (k : p ∣ a * b) : p ∣ a ∨ p ∣ b := by
  have := Int.gcd_pos_of_ne_zero_left a (show p ≠ 0 by have := h.two_le; omega)
  by_cases e : p.gcd a = 1
  · rw [← Int.dvd_gcd_mul_iff_dvd_mul, e] at k; exact .inr (by simpa using k)
  · exact .inl ((cast.1 h).2 _ (by omega) (Int.gcd_dvd_left p a) ▸ Int.gcd_dvd_right p a)

theorem not_dvd_pow (h : Prime p) (k : ¬ p ∣ a) : ∀ n : Nat, ¬ p ∣ a ^ n
  | 0 => Int.pow_zero a ▸ h.not_dvd_one
  | n + 1 => fun d => (h.dvd_mul (Int.pow_succ a n ▸ d)).elim (not_dvd_pow h k n) k

end Prime
end Gnomon
