import Gnomon.Congruence
import Gnomon.Gcd
/-! ## The exponents that give 1 modulo a number -/
namespace Gnomon

theorem Congruence.order {m x : Int} (a b : Nat) : m ∣ x ^ a - 1 → m ∣ x ^ b - 1 → m ∣ x ^ a.gcd b - 1 := by
  induction a, b using Nat.gcd.induction with
  | H0 b => rw [Nat.gcd_zero_left]; exact fun _ => id
  | H1 a b _ ih =>
    intro p q; rw [Nat.gcd_rec]; refine ih ?_ p
    rw [show x ^ (b % a) - 1 = x ^ b - 1 - (x ^ b - x ^ (b % a)) by omega]; exact Int.dvd_sub q (period p b)

theorem fact_order (a b m x : ℝ) :
    Integer x ∧ Integer a ∧ a ≥ 0 ∧ Integer b ∧ b ≥ 0 ∧ m ∣ x ^ a - 1 ∧ m ∣ x ^ b - 1 → m ∣ x ^ gcd a b - 1 := by
  rintro ⟨⟨x, rfl⟩, i, a0, j, b0, p, q⟩; obtain ⟨m, rfl⟩ := p.1
  obtain ⟨a, rfl⟩ := Natural.nat ⟨i, a0⟩; obtain ⟨b, rfl⟩ := Natural.nat ⟨j, b0⟩
  rw [gcd_cast]; rw [power_nat] at p q ⊢; to_int at p q ⊢; rw [Cast.dvd] at p q ⊢; exact Congruence.order a b p q

end Gnomon
