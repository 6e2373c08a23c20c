import Gnomon.PowerSeries
/-! ## On which side of their Taylor polynomials exp and ln lie -/
namespace Gnomon
open Lean.Grind Std OrderedRing Logarithm Limit Fate

namespace Taylor
variable {x s : ℝ}

theorem exp_slope (x : ℝ) : Slope (fun u => exp (x * u)) fun u => x * exp (x * u) :=
  ⟨x * x * exp (abs x), fun u h a b c => by
    have small {v : ℝ} (p : 0 ≤ v) (q : v ≤ 1) : exp (x * v) ≤ exp (abs x) := Exp.le.2 <| by
      have := mul_le_mul_of_nonneg_right (le_abs x).1 p; have := mul_le_mul_of_nonneg_left q (abs_nonneg x); linear
    have square : 0 ≤ x * h * (x * h) := Semiring.pow_two (x * h) ▸ sq_nonneg
    have p := mul_le_mul_of_nonneg_left (small a (by linear)) square
    have q := mul_le_mul_of_nonneg_left (small (by linear) c) square
    have r := mul_nonneg square (le_of_lt (Exp.pos (abs x)))
    have up := Exp.tangent (x * u) (x * (u + h)); have down := Exp.tangent (x * (u + h)) (x * u)
    clear small; dsimp only; rw [abs_le]
    generalize exp (x * u) = A at *; generalize exp (x * (u + h)) = B at *; generalize exp (abs x) = M at *
    rcases le_total (a := 0) (b := x * h) with l | l
    · have := mul_le_mul_of_nonneg_left down l; linear
    · have := mul_le_mul_of_nonneg_left up (OrderedAdd.neg_nonneg_iff.2 l); linear⟩

theorem term_mul (x u : ℝ) : ∀ n, Exp.term (x * u) n = Exp.term x n * u ^ n
  | 0 => by simp only [Exp.term, Semiring.pow_zero, Semiring.mul_one]
  | n + 1 => by simp only [Exp.term, term_mul x u n, Semiring.pow_succ, Field.div_eq_mul_inv]; ac_rfl

theorem rest_slope (x : ℝ) : ∀ n, Slope (fun u => exp (x * u) - total (Exp.term (x * u)) (n + 1))
    fun u => x * (exp (x * u) - total (Exp.term (x * u)) n)
  | 0 => ((exp_slope x).add (.const (-1))).congr (fun _ => by simp only [total, Exp.term]; linear)
      fun _ => by simp only [total]; linear
  | n + 1 => ((rest_slope x n).add ((Slope.pow n).scale (-Exp.term x (n + 1)))).congr
      (fun u => by
        rw [total.eq_2 _ (n + 1), term_mul x u (n + 1)]; generalize u ^ (n + 1) = y; linear)
      fun u => by
        have step := congrArg (· * u ^ n) (Exp.step x n); rw [total, term_mul x u n]
        generalize u ^ n = y at *; generalize (n : ℝ) = m at *
        have := le_of_eq step; have := le_of_eq step.symm; clear step; linear

/-- Each remainder grows from 0 at the rate of the one before. -/
theorem exp_rest (n : Nat) : ∀ x, 0 ≤ s * x → 0 ≤ s ^ n * (exp x - total (Exp.term x) n) := by
  induction n with
  | zero => intro x _; have := Exp.pos x; rw [Semiring.pow_zero, total]; linear
  | succ n ih =>
    intro x h
    have start (k : Nat) : total (Exp.term 0) (k + 1) = 1 := by
      induction k with
      | zero => simp only [total, Exp.term]; linear
      | succ k ih => rw [total, ih, Exp.term, Field.div_eq_mul_inv, Semiring.zero_mul, Semiring.zero_mul, Semiring.add_zero]
    have := ((rest_slope x n).scale (s ^ (n + 1))).rises fun u a _ => by
      have := mul_nonneg h (ih (x * u) (Semiring.mul_assoc s x u ▸ mul_nonneg h a))
      rw [Semiring.pow_succ]; generalize s ^ n = y at this; linear
    rwa [Semiring.mul_zero, Semiring.mul_one, start, Exp.zero, AddCommGroup.sub_self, Semiring.mul_zero] at this

theorem ln_rest (high : x < 1) {n : Nat} (h : 0 ≤ s * x ^ (n + 1)) :
    0 ≤ s * (-ln (1 - x) - total (fun n => x ^ (n + 1) / (n + 1)) n) := by
  have ⟨c, pos, far⟩ := Mercator.far high; have ⟨F, f, slope, e, d⟩ := Mercator.error high n
  have := (slope.scale (-s)).rises fun u a b => by
    have p := lt_of_lt_of_le pos (far u a b); have := mul_nonneg h (Powers.le a b n).1
    rw [← Field.IsOrdered.mul_le_mul_iff_of_pos_right p, Semiring.mul_assoc, d u p]
    clear e; generalize x ^ (n + 1) = y at this; generalize u ^ n = z at this; linear
  rw [← AddCommGroup.neg_sub, ← e]; clear e; linear

theorem parity (n : Nat) : (Even ((n : Int) : ℝ) → (-1 : ℝ) ^ n = 1) ∧ (Odd ((n : Int) : ℝ) → (-1 : ℝ) ^ n = -1) := by
  have apart : Even ((n : Int) : ℝ) → Odd ((n : Int) : ℝ) → False := fun ⟨j, p⟩ ⟨k, q⟩ => by
    have : (j : ℝ) + j = k + k + 1 := by linear
    clear p q; to_int at this; omega
  rw [← power_nat]
  rcases fact_power_of_minus_one _ (.cast n) with ⟨p, e⟩ | ⟨p, e⟩
  · exact ⟨fun _ => e, fun q => (apart p q).elim⟩
  · exact ⟨fun q => (apart q p).elim, fun _ => e⟩

theorem flip (h : x ≤ 0) (n : Nat) : 0 ≤ -(-1) ^ n * x ^ (n + 1) := by
  induction n with
  | zero => simp only [Semiring.pow_succ, Semiring.pow_zero]; linear
  | succ n ih =>
    have := mul_nonneg ih (OrderedAdd.neg_nonneg_iff.2 h); rw [Semiring.pow_succ, Semiring.pow_succ x]; clear ih
    generalize x ^ (n + 1) = y at *; generalize (-1 : ℝ) ^ n = z at *; linear
end Taylor

theorem fact_exp_taylor (n x : ℝ) : Integer n ∧ n ≥ 0 →
    (x ≥ 0 ∨ Even n → exp x ≥ sum (fun ν => x ^ ν / factorial ν) 0 (n - 1)) ∧
    (x ≤ 0 ∧ Odd n → exp x ≤ sum (fun ν => x ^ ν / factorial ν) 0 (n - 1)) := by
  rintro ⟨⟨n, rfl⟩, p⟩
  obtain ⟨n, rfl⟩ := Int.eq_ofNat_of_zero_le (a := n) ((Cast.le 0 n).1 (by rwa [Cast.zero]))
  have partial_sum := sum_total (fun ν => x ^ ν / factorial ν) 0 (n - 1)
  rw [Cast.sub, Cast.zero, Cast.one, show ((n : Int) - 1 - 0 + 1).toNat = n by omega] at partial_sum
  rw [partial_sum.trans (total_congr (b := Exp.term x) fun k _ => by rw [AddCommMonoid.zero_add, Exp.term_eq])]
  clear partial_sum p
  have above (h : 0 ≤ x) := Taylor.exp_rest (s := 1) n x (by linear)
  have below (h : x ≤ 0) := Taylor.exp_rest (s := -1) n x (by linear)
  have ⟨even, odd⟩ := Taylor.parity n; rw [Semiring.one_pow] at above
  refine ⟨fun h => ?_, fun ⟨h, o⟩ => by have := odd o ▸ below h; linear⟩
  by_cases l : 0 ≤ x
  · have := above l; clear h; linear
  · have := even (h.resolve_left l) ▸ below (le_of_lt (Std.not_le.1 l)); clear h; linear

theorem fact_ln_taylor (n x : ℝ) : Integer n ∧ n ≥ 0 ∧ x < 1 →
    (x ≥ 0 ∨ Odd n → -ln (1 - x) ≥ sum (fun ν => x ^ ν / ν) 1 n) ∧
    (x ≤ 0 ∧ Even n → -ln (1 - x) ≤ sum (fun ν => x ^ ν / ν) 1 n) := by
  rintro ⟨⟨n, rfl⟩, p, high⟩
  obtain ⟨n, rfl⟩ := Int.eq_ofNat_of_zero_le (a := n) ((Cast.le 0 n).1 (by rwa [Cast.zero]))
  have partial_sum := sum_total (fun ν => x ^ ν / ν) 1 n
  rw [Cast.one, show ((n : Int) - 1 + 1).toNat = n by omega] at partial_sum
  rw [partial_sum.trans (total_congr (b := fun n => x ^ (n + 1) / (n + 1)) fun k _ => by
    rw [Semiring.add_comm (1 : ℝ), ← cast_succ, Cast.nat, power_nat])]
  clear partial_sum p
  have above (h : 0 ≤ x) := Taylor.ln_rest (s := 1) high (mul_nonneg zero_le_one (Powers.le h (le_refl x) (n + 1)).1)
  have below (h : x ≤ 0) := Taylor.ln_rest high (Taylor.flip h n)
  have ⟨even, odd⟩ := Taylor.parity n
  refine ⟨fun h => ?_, fun ⟨h, e⟩ => by have := even e ▸ below h; linear⟩
  by_cases l : 0 ≤ x
  · have := above l; clear h; linear
  · have := odd (h.resolve_left l) ▸ below (le_of_lt (Std.not_le.1 l)); clear h; linear

end Gnomon
