import Gnomon.Factorial
import Gnomon.InfiniteSeries
import Gnomon.Pi
import Gnomon.Powers
/-! ## Leibniz's series for π, and Euler's transform of it -/
namespace Gnomon
noncomputable section
open Lean.Grind Std OrderedRing Limit Fate

namespace Pi
/-- The differences of order `m` of 1, 1/3, 1/5, … -/
def difference : (m k : Nat) → ℝ
  | 0, k => (2 * (k : ℝ) + 1)⁻¹
  | m + 1, k => difference m k - difference m (k + 1)

theorem odd_pos (k : Nat) : 0 < 2 * (k : ℝ) + 1 := by have := cast_nonneg k; generalize (k : ℝ) = x at *; linear

theorem along (m k : Nat) : difference m (k + 1) * (2 * k + 2 * m + 3) = difference m k * (2 * k + 1) := by
  induction m generalizing k with
  | zero =>
    have p := cancel (odd_pos k); have q := cancel (odd_pos (k + 1))
    simp only [difference, cast_zero, cast_succ] at q ⊢; generalize (k : ℝ) = x at *
    generalize (2 * x + 1)⁻¹ = u at *; generalize (2 * (x + 1) + 1)⁻¹ = v at *; linear
  | succ m ih =>
    have p := ih k; have q := ih (k + 1); clear ih; simp only [difference, cast_succ] at q ⊢
    generalize (k : ℝ) = x at *; generalize (m : ℝ) = y at *; linear

theorem down (m k : Nat) : difference (m + 1) k * (2 * k + 2 * m + 3) = difference m k * (2 * m + 2) := by
  have := along m k; rw [difference]; generalize (k : ℝ) = x at *; generalize (m : ℝ) = y at *; linear

theorem positive (m k : Nat) : 0 < difference m k := by
  induction m with
  | zero => exact inv_pos (odd_pos k)
  | succ m ih =>
    have e := down m k; have := cast_nonneg k; have := cast_nonneg m
    generalize (k : ℝ) = x at *; generalize (m : ℝ) = y at *
    refine (Field.IsOrdered.mul_lt_mul_iff_of_pos_right (c := 2 * x + 2 * y + 3) (by clear e; linear)).1 ?_
    rw [e, Semiring.zero_mul]; exact mul_pos ih (by clear e; linear)

theorem null : ∀ m, Tends (difference m) 0
  | 0 => vanish
  | m + 1 => ((null m).sub (null m).next).congr (fun _ => rfl) (by linear)

def fast (k : ℝ) : ℝ := 2 ^ (k + 1) * factorial k ^ 2 / factorial (2 * k + 1)

theorem two_succ (m : Nat) : (2 : ℝ) ^ ((m : ℝ) + 1) = 2 ^ m * 2 := by
  rw [← cast_succ, Cast.nat, power_nat, Semiring.pow_succ]

theorem first (m : Nat) : fast m * 2 ^ m = 2 * difference m 0 := by
  have step (n : Nat) : factorial (n + 1) = (n + 1) * factorial n := by
    have := fact_factorial_step (n + 1) ⟨(natural n).1.add (.numeral 1), by
      have := cast_nonneg n; generalize (n : ℝ) = x at *; linear⟩
    rwa [AddCommGroup.add_sub_cancel] at this
  have twice (n : Nat) : 2 * (n : ℝ) = (n + n : Nat) := by rw [Semiring.natCast_add]; generalize (n : ℝ) = x; linear
  have key : difference m 0 * factorial (2 * m + 1) = 2 ^ m * 2 ^ m * (factorial m * factorial m) := by
    induction m with
    | zero =>
      have one : factorial (0 : Nat) = 1 := by rw [Cast.nat, factorial_nat]; exact Cast.one
      have := cancel (odd_pos 0); rw [difference]; generalize (2 * ((0 : Nat) : ℝ) + 1)⁻¹ = v at *
      rw [twice] at this ⊢; rw [step, one, Semiring.pow_zero]; simp only [Nat.add_zero, cast_zero] at this ⊢
      clear step twice one; linear
    | succ m ih =>
      have e := down m 0
      rw [twice, step, show m + 1 + (m + 1) = m + m + 1 + 1 by omega, cast_succ, step, cast_succ, ← twice,
        cast_succ m, step, Semiring.pow_succ]
      rw [cast_zero] at e; clear step twice
      generalize (m : ℝ) = y at *; generalize (2 : ℝ) ^ m = p at *; linear
  have pos := (fact_factorial _ (natural (m + m + 1))).2; rw [cast_succ, ← twice] at pos
  rw [fast, two_succ, power_numeral, Semiring.pow_two, Field.div_eq_mul_inv]
  have := cancel (lt_of_lt_of_le zero_lt_one pos); clear step twice pos
  generalize (factorial (2 * m + 1))⁻¹ = v at *; generalize (m : ℝ) = y at *; generalize (2 : ℝ) ^ m = p at *; linear

theorem rest (m : Nat) : ∃ s, Tends (total fun k => (-1) ^ k * difference m k) s ∧
    (pi - total (fast ·) m) * 2 ^ m = 4 * s := by
  induction m with
  | zero => exact ⟨_, leibniz, by rw [total, Semiring.pow_zero]; linear⟩
  | succ m ih =>
    obtain ⟨s, p, e⟩ := ih
    refine ⟨_, ((p.add p.next).sub (.const (difference m 0))).congr (fun n => ?_) rfl, ?_⟩
    · clear p e; induction n with
      | zero => simp only [total, Semiring.pow_zero]; linear
      | succ n ih =>
        simp only [total] at ih ⊢; rw [← ih, sign_succ, difference]; clear ih; generalize (-1 : ℝ) ^ n = u; linear
    · have := first m; rw [total, Semiring.pow_succ]; clear p; generalize (2 : ℝ) ^ m = q at *; linear
end Pi

theorem fact_pi (n : ℝ) : Integer n ∧ n ≥ 0 →
    pi ≥ (∑ ν ∈ [0, n - 1], 2 ^ (ν + 1) * factorial ν ^ 2 / factorial (2 * ν + 1)) ∧
    pi ≤ (∑ ν ∈ [0, n - 1], 2 ^ (ν + 1) * factorial ν ^ 2 / factorial (2 * ν + 1)) +
      2 ^ (n + 2) * factorial n ^ 2 / factorial (2 * n + 1) := fun h => by
  obtain ⟨m, rfl⟩ := Natural.nat h; have ⟨s, p, e⟩ := Pi.rest m
  have sums : sum Pi.fast 0 ((m : Int) - 1) = total (Pi.fast ·) m := by
    have := sum_total Pi.fast 0 (m - 1)
    simpa only [Cast.zero, Cast.sub, Cast.one, AddCommMonoid.zero_add, Int.sub_zero, Int.sub_add_cancel,
      Int.toNat_natCast] using this
  have last : 2 ^ ((m : ℝ) + 2) * factorial m ^ 2 / factorial (2 * m + 1) = 2 * Pi.fast m := by
    rw [Pi.fast, show (m : ℝ) + 2 = (m + 1 : Nat) + 1 by rw [cast_succ]; generalize (m : ℝ) = x; linear,
      Pi.two_succ, Pi.two_succ, Semiring.pow_succ]; simp only [Field.div_eq_mul_inv]; ac_rfl
  have bounds := alternating_error (n := 0) (fun k _ => by
    have := Pi.positive (m + 1) k; rw [Pi.difference] at this; clear e; linear) (Pi.null m) p
  show pi ≥ sum Pi.fast _ _ ∧ pi ≤ sum Pi.fast _ _ + _
  rw [sums, ← Cast.nat, last]; rw [total, Semiring.pow_zero] at bounds
  have first := Pi.first m; have pos := Powers.pos (x := 2) (by linear) m; clear p sums last h
  generalize (2 : ℝ) ^ m = q at *
  constructor <;> refine (Field.IsOrdered.mul_le_mul_iff_of_pos_right pos).1 ?_ <;> linear

theorem fact_leibniz_series : tends (fun ν => ∑ ν ∈ [1, ν], (-1) ^ (ν - 1) / (2 * ν - 1)) (pi / 4) :=
  (series_tends (.numeral 1)).2 <| Pi.leibniz.congr (fun _ => total_congr fun k _ => by
    rw [show ∀ x : ℝ, 1 + x - 1 = x from fun _ => by linear, Field.div_eq_mul_inv,
      show ∀ x : ℝ, 2 * (1 + x) - 1 = 2 * x + 1 from fun _ => by linear, Cast.nat, power_nat]) rfl

end
end Gnomon
