import Gnomon.Geometric
import Gnomon.RealPower
/-! ## Cauchy's condensation test, and the p-series -/
namespace Gnomon.Limit
open Lean.Grind Std OrderedRing Logarithm
variable {a : Nat → ℝ}

theorem block {m} (h : ∀ n, m ≤ n → a (n + 1) ≤ a n) (k : Nat) :
    k * a (m + k) ≤ total a (m + k) - total a m ∧ total a (m + k) - total a m ≤ k * a m := by
  induction k with
  | zero => rw [cast_zero, Nat.add_zero]; linear
  | succ k ih =>
    have := mul_le_mul_of_nonneg_left (h (m + k) (by omega)) (le_of_lt (succ_pos k))
    have := rises (a := fun n => -a n) (fun n l => by have := h n l; linear) m.le_refl (m.le_add_right k)
    rw [← Nat.add_assoc, total, cast_succ]; generalize (k : ℝ) = x at *; linear

theorem cast_two_pow (k : Nat) : ((2 ^ k : Nat) : ℝ) = (2 : ℝ) ^ k := by
  rw [Cast.nat, Int.natCast_pow, Cast.pow]; exact congrArg (· ^ k) (Cast.numeral 2)

theorem condensation (h : Eventually fun n => 0 ≤ a n ∧ a (n + 1) ≤ a n) :
    Converges (total a) ↔ Converges (total fun k => (2 : ℝ) ^ k * a (2 ^ k)) := by
  have ⟨N, h⟩ := h; have big {k : Nat} : k ≤ 2 ^ k := Nat.le_of_lt Nat.lt_two_pow_self
  have blocks k (l : N ≤ k) : 0 ≤ (2 : ℝ) ^ k * a (2 ^ (k + 1)) ∧ _ :=
    ⟨cast_two_pow k ▸ mul_nonneg (cast_nonneg _) (h _ (Nat.le_trans (Nat.le_succ_of_le l) big)).1,
      block (m := 2 ^ k) (fun n later => (h n (Nat.le_trans l (Nat.le_trans big later))).2) (2 ^ k)⟩
  simp only [← Nat.two_pow_succ, cast_two_pow] at blocks
  refine ⟨fun ⟨_, p⟩ => ?_, fun p => ?_⟩
  · have q := (Tends.const 2).mul (p.along (f := (2 ^ ·)) fun N => ⟨N, fun _ l => Nat.le_trans l big⟩)
    refine (variation ⟨N, fun k l => ?_⟩ ⟨_, q⟩).imp fun _ => Tends.of_next
    have := blocks k l; simp only [abs_le]; rw [total, Semiring.pow_succ]; generalize (2 : ℝ) ^ k = x at *; linear
  · have ⟨x, q⟩ : Converges fun k => total a (2 ^ k) := variation ⟨N, fun k l => by
      have := blocks k l; simp only [abs_le, total]; generalize (2 : ℝ) ^ k = x at *; linear⟩ p
    have up n (l : N ≤ n) := total_rises (h n l).1
    exact Tends.monotone ⟨N, up⟩ <| (q.below (y := x + 1) (by linear)).both (beyond N) fun n p l =>
      le_trans (rises up l big) (le_of_lt p)

/-- The term at 0 has some value, which does not matter. -/
theorem p_series (p : ℝ) : Converges (total fun n => 1 / (n : ℝ) ^ p) ↔ p > 1 := by
  have term {n : Nat} (h : 0 < n) : 1 / (n : ℝ) ^ p = exp (-(p * ln n)) := by
    rw [RealPower.eq (pos_natCast_of_pos n h), one_div, Exp.neg]
  have logs {n : Nat} (h : 0 < n) : ln n ≤ ln (n + 1 : Nat) := Exp.le.1 <| by
    rw [exp_ln (pos_natCast_of_pos n h), exp_ln (pos_natCast_of_pos _ n.succ_pos)]; to_int; omega
  rcases le_total (a := 0) (b := p) with s | s
  · have dense (k : Nat) : (2 : ℝ) ^ k * (1 / ((2 ^ k : Nat) : ℝ) ^ p) = exp ((1 - p) * ln 2) ^ k := by
      have two : (2 : ℝ) ^ k = exp (k * ln 2) := by rw [← RealPower.exp_nat, exp_ln (by linear)]
      rw [term k.two_pow_pos, cast_two_pow, two, ln_exp, ← Exp.add, RealPower.exp_nat]
      clear two; generalize (k : ℝ) = x; exact congrArg exp (by linear)
    rw [condensation ⟨1, fun n l => by
      simp only [term l, term n.succ_pos, Exp.le]
      exact ⟨le_of_lt (Exp.pos _), by have := mul_le_mul_of_nonneg_left (logs l) s; linear⟩⟩]
    simp only [dense]; rw [geometric_iff, abs_eq (le_of_lt (Exp.pos _))]
    conv => lhs; rhs; rw [← Exp.zero, ← Semiring.zero_mul (ln 2)]
    rw [Exp.lt, Field.IsOrdered.mul_lt_mul_iff_of_pos_right (Logarithm.pos (by linear))]; linear
  · refine ⟨fun h => (persist ⟨1, fun n l => ?_⟩ (terms_vanish h)).elim, fun _ => by linear⟩
    simp only [term l, term n.succ_pos, abs_eq (le_of_lt (Exp.pos _)), Exp.le]
    exact ⟨(Std.ne_of_lt (Exp.pos _)).symm, by have := mul_le_mul_of_nonpos_left (logs l) s; linear⟩

end Gnomon.Limit
