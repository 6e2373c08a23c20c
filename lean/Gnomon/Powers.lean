import Gnomon.Power
/-! ## The laws of powers -/
namespace Gnomon
open Lean.Grind Std

namespace Powers
variable {x y : ℝ}
theorem le (p : 0 ≤ x) (h : x ≤ y) (n : Nat) : 0 ≤ x ^ n ∧ x ^ n ≤ y ^ n := by
  induction n with
  | zero => rw [Semiring.pow_zero, Semiring.pow_zero]; exact ⟨OrderedRing.zero_le_one, le_refl _⟩
  | succ n ih =>
    rw [Semiring.pow_succ, Semiring.pow_succ]
    exact ⟨OrderedRing.mul_nonneg ih.1 p, le_trans (OrderedRing.mul_le_mul_of_nonneg_left h ih.1)
      (OrderedRing.mul_le_mul_of_nonneg_right ih.2 (le_trans p h))⟩
theorem pos (p : 0 < x) (n : Nat) : 0 < x ^ n := Std.not_le.1 fun h =>
  Std.ne_of_lt p (Field.of_pow_eq_zero x n (le_antisymm h (le (le_of_lt p) (le_refl x) n).1)).symm
theorem mul (x : ℝ) (m n : Nat) : x ^ (m * n) = (x ^ m) ^ n := by
  induction n with
  | zero => rw [Nat.mul_zero, Semiring.pow_zero, Semiring.pow_zero]
  | succ n ih => rw [Nat.mul_succ, Semiring.pow_add, ih, Semiring.pow_succ]
theorem product (x y : ℝ) (k : Int) : (x * y) ^ (k : ℝ) = x ^ (k : ℝ) * y ^ (k : ℝ) := by
  obtain ⟨n, rfl | rfl⟩ := k.eq_nat_or_neg <;> simp only [power_nat, power_neg, Field.inv_mul, CommSemiring.mul_pow]
end Powers

theorem fact_power_of_integer (n x : ℝ) : Integer x ∧ Integer n ∧ n ≥ 0 → Integer (x ^ n) := by
  rintro ⟨⟨x, rfl⟩, h⟩; obtain ⟨n, rfl⟩ := Natural.nat h
  exact ⟨x ^ n, by rw [power_nat, Cast.pow]⟩

theorem fact_power_of_positive (n x : ℝ) : Integer n ∧ x > 0 → x ^ n > 0 := by
  rintro ⟨⟨k, rfl⟩, h⟩; obtain ⟨n, rfl | rfl⟩ := k.eq_nat_or_neg
  · exact power_nat x n ▸ Powers.pos h n
  · exact power_neg x n ▸ Powers.pos (Field.IsOrdered.inv_pos_iff.2 h) n

theorem fact_power_of_inverse (n x : ℝ) : Integer n ∧ x ≠ 0 → (1 / x) ^ n * x ^ n = 1 := by
  rintro ⟨⟨k, rfl⟩, h⟩; rw [← Powers.product, Field.div_mul_cancel h, one_power]

theorem fact_power_of_non_zero (n x : ℝ) : Integer n ∧ x ≠ 0 → x ^ n ≠ 0 := fun h e =>
  Field.zero_ne_one (α := ℝ) (by rw [← fact_power_of_inverse n x h, e, Semiring.mul_zero])

theorem fact_power_of_zero (n x : ℝ) : Integer n ∧ n ≥ 1 ∧ x = 0 → x ^ n = 0 := by
  rintro ⟨⟨k, rfl⟩, h, rfl⟩; to_int at h
  obtain ⟨n, rfl⟩ := Int.eq_succ_of_zero_lt h
  exact (power_nat 0 (n + 1)).trans (by rw [Semiring.pow_succ, Semiring.mul_zero])

theorem fact_power_bounds (n x : ℝ) : Integer n ∧ n ≥ 0 ∧ x ≥ 0 →
    x ^ n ≥ 0 ∧ (x ≥ 1 → x ^ n ≥ 1) ∧ (x ≤ 1 → x ^ n ≤ 1) := by
  intro ⟨i, h, p⟩; obtain ⟨n, rfl⟩ := Natural.nat ⟨i, h⟩; rw [power_nat]
  exact ⟨(Powers.le p (le_refl x) n).1,
    fun h => le_trans (le_of_eq (Semiring.one_pow n).symm) (Powers.le OrderedRing.zero_le_one h n).2,
    fun h => le_trans (Powers.le p h n).2 (le_of_eq (Semiring.one_pow n))⟩

theorem fact_exponent_sum (a b x : ℝ) : Integer a ∧ Integer b ∧ (x ≠ 0 ∨ a ≥ 0 ∧ b ≥ 0) →
    x ^ (a + b) = x ^ a * x ^ b := by
  rintro ⟨i, j, h | ⟨p, q⟩⟩
  · obtain ⟨a, rfl⟩ := i; obtain ⟨b, rfl⟩ := j
    simp only [← Cast.add, power_int, Field.zpow_add h]
  · obtain ⟨a, rfl⟩ := Natural.nat ⟨i, p⟩; obtain ⟨b, rfl⟩ := Natural.nat ⟨j, q⟩
    simp only [← Cast.add, ← Int.natCast_add, power_nat, Semiring.pow_add]

theorem fact_exponent_product (a b x : ℝ) : Integer a ∧ Integer b ∧ (x ≠ 0 ∨ a ≥ 0 ∧ b ≥ 0) →
    x ^ (a * b) = (x ^ a) ^ b := by
  rintro ⟨⟨a, rfl⟩, ⟨b, rfl⟩, -⟩; rw [← Cast.mul]
  obtain ⟨m, rfl | rfl⟩ := a.eq_nat_or_neg <;> obtain ⟨n, rfl | rfl⟩ := b.eq_nat_or_neg <;>
    simp only [Int.neg_mul, Int.mul_neg, Int.neg_neg, ← Int.natCast_mul, power_nat, power_neg, Powers.mul, inv_npow,
      Field.inv_inv]

theorem fact_power_of_product (n x y : ℝ) : Integer n ∧ (n ≥ 0 ∨ x ≠ 0 ∧ y ≠ 0) → (x * y) ^ n = x ^ n * y ^ n :=
  fun ⟨⟨k, e⟩, _⟩ => e ▸ Powers.product x y k

theorem fact_power_of_minus_one (n : ℝ) : Integer n → Even n ∧ (-1 : ℝ) ^ n = 1 ∨ Odd n ∧ (-1 : ℝ) ^ n = -1 := by
  have even (j : Int) : (-1 : ℝ) ^ ((j : ℝ) + j) = 1 := by
    rw [fact_exponent_sum _ _ _ ⟨.cast j, .cast j, .inl (by grind)⟩, ← Powers.product,
      show (-1 : ℝ) * -1 = 1 by grind, one_power]
  have half (x : ℝ) : (x + x) / 2 = x := by clear even; grind
  rintro ⟨k, rfl⟩
  obtain ⟨j, rfl | rfl⟩ : ∃ j, k = j + j ∨ k = j + j + 1 := ⟨k / 2, by omega⟩
  · rw [Cast.add]; exact .inl ⟨⟨j, half _⟩, even j⟩
  · refine .inr ⟨⟨j, ?_⟩, ?_⟩
    · rw [Cast.add, Cast.one, AddCommGroup.add_sub_cancel, Cast.add, half]
    · rw [power_int, Field.zpow_add_one (by clear even half; grind), ← power_int, Cast.add, even, Semiring.one_mul]

theorem fact_power_grows_with_base (n x y : ℝ) : Integer n ∧ n ≥ 0 ∧ 0 ≤ x ∧ x ≤ y →
    x ^ n ≤ y ^ n ∧ (n ≥ 1 ∧ x < y → x ^ n < y ^ n) := by
  intro ⟨i, h, p, q⟩; obtain ⟨n, rfl⟩ := Natural.nat ⟨i, h⟩; rw [power_nat, power_nat]
  refine ⟨(Powers.le p q n).2, fun ⟨h, l⟩ => ?_⟩
  to_int at h; obtain _ | n := n; omega
  rw [Semiring.pow_succ, Semiring.pow_succ]
  exact lt_of_le_of_lt (OrderedRing.mul_le_mul_of_nonneg_right (Powers.le p q n).2 p)
    (OrderedRing.mul_lt_mul_of_pos_left l (Powers.pos (lt_of_le_of_lt p l) n))

theorem fact_power_grows_with_exponent (a b x : ℝ) : Integer a ∧ Integer b ∧ x ≥ 1 ∧ a ≤ b → x ^ a ≤ x ^ b := by
  intro ⟨i, j, h, l⟩; have p : 0 < x := lt_of_lt_of_le OrderedRing.zero_lt_one h
  have := OrderedRing.mul_le_mul_of_nonneg_right
    ((fact_power_bounds (b - a) x ⟨j.sub i, OrderedAdd.sub_nonneg_iff.2 l, le_of_lt p⟩).2.1 h)
    (le_of_lt (fact_power_of_positive a x ⟨i, p⟩))
  rwa [← fact_exponent_sum _ _ _ ⟨j.sub i, i, .inl (Std.ne_of_lt p).symm⟩, Semiring.one_mul,
    AddCommGroup.sub_add_cancel] at this

end Gnomon
