import Gnomon.Valuation
import Gnomon.Absolute
import Gnomon.Gcd
/-! ## The valuations of sums and of greatest common divisors -/
namespace Gnomon

namespace multiplicity
variable {p x y : Int}

theorem minimum_cast (a b : Nat) : minimum (a : Int) (b : Int) = ((min a b : Nat) : Int) := by
  rw [minimum]; split <;> rename_i h <;> rw [Cast.lt] at h <;> exact congrArg _ (by omega)

theorem le_min_iff (h : Prime p) (a : x ≠ 0) (b : y ≠ 0) (k : Nat) :
    k ≤ min (multiplicity p x) (multiplicity p y) ↔ p ^ k ∣ x ∧ p ^ k ∣ y := by
  rw [Nat.le_min, dvd_iff h a, dvd_iff h b]

theorem add (h : Prime p) (a : x ≠ 0) (b : y ≠ 0) (c : x + y ≠ 0) :
    min (multiplicity p x) (multiplicity p y) ≤ multiplicity p (x + y) :=
  have ⟨d, e⟩ := (le_min_iff h a b _).1 (Nat.le_refl _); (dvd_iff h c _).1 (Int.dvd_add d e)

theorem gcd (h : Prime p) (a : x ≠ 0) (b : y ≠ 0) :
    multiplicity p (x.gcd y) = min (multiplicity p x) (multiplicity p y) :=
  have same (k) : k ≤ multiplicity p (x.gcd y) ↔ k ≤ min (multiplicity p x) (multiplicity p y) := by
    rw [le_min_iff h a b, ← Int.dvd_coe_gcd_iff, dvd_iff h (Int.natCast_ne_zero.2 (Int.gcd_ne_zero_left a))]
  Nat.le_antisymm ((same _).1 (Nat.le_refl _)) ((same _).2 (Nat.le_refl _))
end multiplicity

theorem fact_valuation_of_sum (p x y : ℝ) : Prime p ∧ Integer x ∧ x ≠ 0 ∧ Integer y ∧ y ≠ 0 ∧ x + y ≠ 0 →
    valuation p (x + y) ≥ minimum (valuation p x) (valuation p y) ∧
      (valuation p x ≠ valuation p y → valuation p (x + y) = minimum (valuation p x) (valuation p y)) := by
  rintro ⟨h, ⟨x, rfl⟩, a, ⟨y, rfl⟩, b, c⟩; obtain ⟨p, rfl⟩ := h.1; to_int at a b c
  simp only [← Cast.add, valuation_cast h, multiplicity.minimum_cast]; to_int
  -- What divides the sum and one term divides the other.
  have d := (multiplicity.le_min_iff h a c _).1 (Nat.le_refl _)
  have e := (multiplicity.le_min_iff h b c _).1 (Nat.le_refl _)
  have := (multiplicity.dvd_iff h b _).1 ((Int.dvd_add_right d.1).1 d.2)
  have := (multiplicity.dvd_iff h a _).1 ((Int.dvd_add_left e.1).1 e.2)
  have := multiplicity.add h a b c; clear d e; omega

theorem fact_valuation_of_gcd (p x y : ℝ) : Prime p ∧ Integer x ∧ x ≠ 0 ∧ Integer y ∧ y ≠ 0 →
    valuation p (gcd x y) = minimum (valuation p x) (valuation p y) := by
  rintro ⟨h, ⟨x, rfl⟩, a, ⟨y, rfl⟩, b⟩; obtain ⟨p, rfl⟩ := h.1; to_int at a b
  simp only [gcd_cast, valuation_cast h, multiplicity.minimum_cast, multiplicity.gcd h a b]

end Gnomon
