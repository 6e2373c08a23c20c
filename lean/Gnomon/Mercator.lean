import Gnomon.Geometric
import Gnomon.Logarithm
import Gnomon.Powers
import Gnomon.Slope
/-! ## The logarithmic series -/
namespace Gnomon.Limit
open Lean.Grind Std OrderedRing Logarithm
variable {x y c : ℝ}

theorem ln_tangent (p : 0 < x) (q : 0 < y) : ln y - ln x ≤ (y - x) * x⁻¹ := by
  have := Exp.tangent (ln x) (ln y); rw [exp_ln p, exp_ln q] at this
  exact (Field.IsOrdered.le_mul_inv_iff_mul_le _ _ p).2 (by linear)

theorem inv_le_inv (p : 0 < x) (h : x ≤ y) : y⁻¹ ≤ x⁻¹ :=
  (le_iff_lt_or_eq.1 h).elim (fun l => le_of_lt (inv_lt_inv p l)) fun e => e ▸ le_refl _

theorem Slope.ln (pos : 0 < c) (far : ∀ u, 0 ≤ u → u ≤ 1 → c ≤ 1 - x * u) :
    Slope (fun u => ln (1 - x * u)) fun u => -x * (1 - x * u)⁻¹ := ⟨x * x * (c⁻¹ * c⁻¹), fun u h a b l => by
  have p := far u a (by linear); have q := far (u + h) (by linear) l; dsimp only
  have e : 1 - x * (u + h) = 1 - x * u - x * h := by linear
  rw [e] at q ⊢; clear e far a b l; generalize 1 - x * u = s at p q
  have s0 := lt_of_lt_of_le pos p; have t0 := lt_of_lt_of_le pos q
  have small := le_trans (mul_le_mul_of_nonneg_left (inv_le_inv pos q) (le_of_lt (inv_pos s0)))
    (mul_le_mul_of_nonneg_right (inv_le_inv pos p) (le_of_lt (inv_pos pos)))
  have square : 0 ≤ x * h * (x * h) := Semiring.pow_two (x * h) ▸ sq_nonneg
  have high := mul_le_mul_of_nonneg_left small square
  have := mul_nonneg square (le_of_lt (mul_pos (inv_pos pos) (inv_pos pos)))
  have := ln_tangent s0 t0; have := ln_tangent t0 s0; have i := cancel s0; have j := cancel t0; rw [abs_le]
  generalize s⁻¹ = v at *; generalize (s - x * h)⁻¹ = w at *; generalize c⁻¹ = d at *
  rw [show x * h * (x * h) * (v * w) = x * h * (w * (s * v) - v * ((s - x * h) * w)) by clear i j; linear, i, j] at high
  clear i j; linear⟩

theorem Slope.primitive (n : Nat) : Slope (fun u => ((n : ℝ) + 1)⁻¹ * u ^ (n + 1)) (· ^ n) :=
  ((pow n).scale _).congr (fun _ => rfl) fun _ => by
    rw [← Semiring.mul_assoc, Field.inv_mul_cancel (Std.ne_of_lt (succ_pos n)).symm, Semiring.one_mul]

theorem Mercator.far (high : x < 1) : ∃ c, 0 < c ∧ ∀ u, 0 ≤ u → u ≤ 1 → c ≤ 1 - x * u := by
  rcases le_total (a := 0) (b := x) with s | s
  · exact ⟨1 - x, by linear, fun u _ l => by have := mul_le_mul_of_nonneg_left l s; linear⟩
  · exact ⟨1, zero_lt_one, fun u l _ => by have := mul_nonpos_of_nonpos_of_nonneg s l; linear⟩

/-- With xu for x, the error has the slope -x(xu)ⁿ/(1 - xu). -/
theorem Mercator.error (high : x < 1) (n : Nat) :
    ∃ F f, Slope F f ∧ F 1 - F 0 = total (fun n => x ^ (n + 1) / (n + 1)) n - -ln (1 - x) ∧
      ∀ u, 0 < 1 - x * u → f u * (1 - x * u) = -(x ^ (n + 1) * u ^ n) := by
  have ⟨c, pos, far⟩ := Mercator.far high
  induction n with
  | zero =>
    refine ⟨_, _, Slope.ln pos far, ?_, fun u p => ?_⟩
    · rw [show 1 - x * 0 = exp 0 by rw [Exp.zero]; linear, ln_exp, Semiring.mul_one, total]; linear
    · rw [Semiring.mul_assoc, Field.inv_mul_cancel (Std.ne_of_lt p).symm, Semiring.pow_one, Semiring.pow_zero]; linear
  | succ n ih =>
    obtain ⟨F, f, s, e, d⟩ := ih
    refine ⟨_, _, s.add ((Slope.primitive n).scale (x ^ (n + 1))), ?_, fun u p => ?_⟩
    · rw [total, Semiring.one_pow, Semiring.pow_succ (0 : ℝ), Field.div_eq_mul_inv]
      generalize x ^ (n + 1) = y; generalize (0 : ℝ) ^ n = z; generalize ((n : ℝ) + 1)⁻¹ = v; linear
    · rw [Semiring.right_distrib, d u p, Semiring.pow_succ x (n + 1), Semiring.pow_succ u]
      generalize x ^ (n + 1) = y; generalize u ^ n = z; clear e; linear

/-- That slope is at most a multiple of uⁿ. -/
theorem mercator (low : -1 ≤ x) (high : x < 1) : Tends (total fun n => x ^ (n + 1) / (n + 1)) (-ln (1 - x)) := by
  have ⟨c, pos, far⟩ := Mercator.far high
  refine (reciprocals.next.scale c⁻¹).squeeze (always fun n => ?_)
  have ⟨F, f, s, e, d⟩ := Mercator.error high n; rw [← e]; clear e
  refine le_trans (s.bound ((Slope.primitive n).scale c⁻¹) fun u a b => ?_) ?_
  · have p := lt_of_lt_of_le pos (far u a b); have power := (Powers.le a b n).1
    rw [CommSemiring.mul_comm, Field.IsOrdered.le_mul_inv_iff_mul_le _ _ pos]
    refine le_trans (mul_le_mul_of_nonneg_left (far u a b) (abs_nonneg _)) ?_
    rw [← abs_eq (le_of_lt p), ← abs_mul, d u p, abs_neg, abs_mul, abs_eq power, abs_pow]
    have := mul_le_mul_of_nonneg_right (Powers.le (abs_nonneg x) (y := 1) (abs_le.2 (by linear)) (n + 1)).2 power
    rwa [Semiring.one_pow, Semiring.one_mul] at this
  · rw [Semiring.one_pow, Semiring.pow_succ, cast_succ]
    generalize (0 : ℝ) ^ n = z; generalize ((n : ℝ) + 1)⁻¹ = v; generalize c⁻¹ = w; linear

end Gnomon.Limit
