import Gnomon.Convergence
/-! ## The exponential function -/
namespace Gnomon
noncomputable section
open Lean.Grind Std OrderedRing Limit

/-- xⁿ/n! -/
def Exp.term (x : ℝ) : (n : Nat) → ℝ
  | 0 => 1
  | n + 1 => x * term x n / (n + 1)

@[irreducible] def exp (x : ℝ) : ℝ := value (total (Exp.term x))

namespace Exp
variable {x y : ℝ}
theorem step (x : ℝ) (n : Nat) : (n + 1) * term x (n + 1) = x * term x n := by
  rw [CommSemiring.mul_comm, term, Field.div_mul_cancel (Std.ne_of_lt (succ_pos n)).symm]

theorem absolute (x : ℝ) : Converges (total fun n => abs (term x n)) :=
  ratio (r := 1 / 2) (by linear) <| (archimedes (2 * abs x)).mono fun n big => by
    rw [← Field.IsOrdered.mul_le_mul_iff_of_pos_left (succ_pos n)]
    conv => lhs; rw [← abs_eq (le_of_lt (succ_pos n)), ← abs_mul, step, abs_mul]
    rw [← Semiring.mul_assoc]; generalize (n : ℝ) = m at big
    exact mul_le_mul_of_nonneg_right (by linear) (abs_nonneg _)

theorem tends (x : ℝ) : Tends (total (term x)) (exp x) := by unfold exp; exact (absolutely (absolute x)).tends

theorem binomial (x y : ℝ) (n : Nat) : term (x + y) n = total (fun k => term x k * term y (n - k)) (n + 1) := by
  induction n with
  | zero => simp only [total, Nat.sub_self, term]; linear
  | succ n ih =>
    have left : total (fun k => k * term x k * term y (n + 1 - k)) (n + 2) = x * term (x + y) n := by
      rw [total_first, ih, ← total_mul]
      simp only [cast_zero, cast_succ, step, Semiring.zero_mul, AddCommMonoid.zero_add, Nat.add_sub_add_right]
      simp only [Semiring.mul_assoc]
    have right : total (fun k => term x k * ((n + 1 - k : Nat) * term y (n + 1 - k))) (n + 2) = y * term (x + y) n := by
      rw [total, ih, ← total_mul, Nat.sub_self, cast_zero, Semiring.zero_mul, Semiring.mul_zero, Semiring.add_zero]
      exact total_congr fun k l => by rw [show n + 1 - k = n - k + 1 by omega, cast_succ, step]; ac_rfl
    have both : (n + 1) * total (fun k => term x k * term y (n + 1 - k)) (n + 2) = (x + y) * term (x + y) n := by
      rw [Semiring.right_distrib x, ← left, ← right, ← total_add, ← total_mul]
      refine total_congr fun k l => ?_
      rw [show (n : ℝ) + 1 = k + (n + 1 - k : Nat) by to_int; omega, Semiring.right_distrib]; ac_rfl
    rw [term, ← both, CommSemiring.mul_comm, ← Field.div_mul, Field.div_eq_mul_inv, Semiring.mul_assoc,
      Field.inv_mul_cancel (Std.ne_of_lt (succ_pos n)).symm, Semiring.mul_one]

theorem triangle (x y : ℝ) (n) : total (term (x + y)) n = total (fun k => term x k * total (term y) (n - k)) n := by
  induction n with
  | zero => rfl
  | succ n ih =>
    have : total (term (x + y)) n = total (fun k => term x k * total (term y) (n - k)) (n + 1) := by
      rw [total, ← ih, Nat.sub_self, total, Semiring.mul_zero, Semiring.add_zero]
    rw [total, this, binomial, ← total_add]
    exact total_congr fun k l => by rw [show n + 1 - k = n - k + 1 by omega, total, Semiring.left_distrib]

theorem add (x y : ℝ) : exp (x + y) = exp x * exp y :=
  (tends _).unique <| ((convolution (absolute x) (tends y).error).add ((Tends.const (exp y)).mul (tends x))).congr
    (fun n => by rw [triangle, ← total_mul, ← total_add]; exact total_congr fun _ _ => by linear) (by linear)

theorem term_nonneg (h : 0 ≤ x) : ∀ n, 0 ≤ term x n
  | 0 => zero_le_one
  | n + 1 => by
    rw [term, Field.div_eq_mul_inv]; exact mul_nonneg (mul_nonneg h (term_nonneg h n)) (le_of_lt (inv_pos (succ_pos n)))

theorem lower (h : 0 ≤ x) : 1 + x ≤ exp x := by
  have l := (tends x).upper (fun n => total_rises (term_nonneg h n)) 2
  simp only [total, term, cast_zero, AddCommMonoid.zero_add] at l; linear

/-- The terms fall faster than those of the geometric series. -/
theorem upper (h : 0 ≤ x) : exp x * (1 - x) ≤ 1 := by
  have all n : total (term x) n * (1 - x) + term x n ≤ 1 := by
    induction n with
    | zero => simp only [total, term]; linear
    | succ n ih =>
      have p := mul_nonneg (cast_nonneg n) (term_nonneg h (n + 1)); have q := le_of_eq (step x n)
      rw [total]; generalize (n : ℝ) = m at p q; linear
  exact ((tends x).mul (.const _)).le (.const 1) (always fun n => by have := all n; have := term_nonneg h n; linear)

theorem zero : exp 0 = 1 := by have := lower (le_refl 0); have := upper (le_refl 0); linear
theorem mul_neg (x : ℝ) : exp x * exp (-x) = 1 := by rw [← add, AddCommGroup.add_neg_cancel, zero]
theorem neg (x : ℝ) : exp (-x) = (exp x)⁻¹ := Field.eq_inv_of_mul_eq_one (CommSemiring.mul_comm (exp x) _ ▸ mul_neg x)
theorem pos (x : ℝ) : 0 < exp x := by
  have nonneg {x} (h : 0 ≤ x) : 0 < exp x := lt_of_lt_of_le (by linear) (lower h)
  rcases le_total (a := 0) (b := x) with h | h
  · exact nonneg h
  · exact Field.IsOrdered.inv_pos_iff.1 (neg x ▸ nonneg (OrderedAdd.neg_nonneg_iff.2 h))

theorem line (x : ℝ) : 1 + x ≤ exp x := (le_total (a := 0) (b := x)).elim lower fun h => by
  have := mul_le_mul_of_nonneg_left (upper (OrderedAdd.neg_nonneg_iff.2 h)) (le_of_lt (pos x))
  rw [← Semiring.mul_assoc, mul_neg] at this; linear

theorem tangent (x y : ℝ) : exp x * (1 + (y - x)) ≤ exp y := by
  have := mul_le_mul_of_nonneg_left (line (y - x)) (le_of_lt (pos x))
  rwa [← add, show x + (y - x) = y by linear] at this

theorem lt : exp x < exp y ↔ x < y := by
  have grows {x y} (h : x < y) : exp x < exp y := by
    have := tangent x y; have := mul_pos (pos x) (OrderedAdd.sub_pos_iff.2 h); linear
  exact ⟨fun h => Std.not_le.1 fun l => (le_iff_lt_or_eq.1 l).elim (fun l => lt_irrefl (lt_trans h (grows l)))
    fun e => Std.ne_of_lt h (e ▸ rfl), grows⟩
theorem le : exp x ≤ exp y ↔ x ≤ y := by rw [← Std.not_lt, lt, Std.not_lt]

theorem strict (h : x ≠ 0) : 1 + x < exp x := by
  obtain ⟨u, rfl⟩ : ∃ u, x = u + u := ⟨x / 2, by linear⟩
  by_cases l : 0 ≤ 1 + u
  · have p := mul_le_mul_of_nonneg_left (line u) l; have q := tangent u (u + u)
    have s := sq_pos (a := u) (by clear p q; linear); clear h; linear
  · exact lt_trans (by linear) (pos _)
end Exp

theorem fact_exp (x : ℝ) : exp x > 0 ∧ (x = 0 → exp x = 1) ∧ (x ≠ 0 → exp x > 1 + x) :=
  ⟨Exp.pos x, fun h => h ▸ Exp.zero, Exp.strict⟩
theorem fact_exp_of_sum (x y : ℝ) : exp (x + y) = exp x * exp y := Exp.add x y

end
end Gnomon
