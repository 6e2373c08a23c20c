import Gnomon.Binomial
import Gnomon.InfiniteSeries
import Gnomon.Mercator
import Gnomon.RealPower
/-! ## The exponential, logarithmic and binomial series -/
namespace Gnomon
noncomputable section
open Lean.Grind Std OrderedRing Logarithm Limit Fate

namespace Newton
variable {x : ℝ}
def term (x p : ℝ) (n : Nat) : ℝ := binomial p (n : Int) * x ^ n

theorem first (x p : ℝ) : term x p 0 = 1 := by rw [term, Binomial.zero, Semiring.pow_zero, Semiring.mul_one]
theorem step (x p : ℝ) (n : Nat) : (n + 1) * term x p (n + 1) = (p - n) * x * term x p n := by
  have h := Binomial.succ p n; rw [term, term, Semiring.pow_succ, ← cast_succ, Cast.nat (n := n + 1), Cast.nat (n := n)]
  generalize (((n + 1 : Nat) : Int) : ℝ) = c, x ^ n = y at *; generalize binomial p c = a at *
  rw [show c * (a * (y * x)) = a * c * (y * x) by ac_rfl, h]; ac_rfl

theorem shrinks {p r : ℝ} {n : Nat} (h : abs (p - n) * abs x ≤ (n + 1) * r) :
    abs (term x p (n + 1)) ≤ r * abs (term x p n) := by
  rw [← Field.IsOrdered.mul_le_mul_iff_of_pos_left (succ_pos n)]
  conv => lhs; rw [← abs_eq (le_of_lt (succ_pos n)), ← abs_mul, step, abs_mul, abs_mul]
  rw [← Semiring.mul_assoc]; exact mul_le_mul_of_nonneg_right h (abs_nonneg _)

theorem absolute (h : abs x < 1) (p : ℝ) : Converges (total fun n => abs (term x p n)) := by
  have gap : 0 < (1 - abs x) / 2 := by linear
  refine ratio (r := abs x + (1 - abs x) / 2) (by linear) <|
    (archimedes (abs p * abs x * ((1 - abs x) / 2)⁻¹)).mono fun n big => shrinks ?_
  rw [Field.IsOrdered.mul_inv_lt_iff_lt_mul _ _ gap] at big
  have n0 := cast_nonneg n; generalize (n : ℝ) = m at *
  have l := mul_le_mul_of_nonneg_right (show abs (p - m) ≤ abs p + m from abs_le.2 (by have := le_abs p; clear big; linear))
    (abs_nonneg x)
  have := abs_nonneg x; generalize abs x = y, abs p = q, abs (p - m) = z at *; linear

def whole (x p : ℝ) := value (total (term x p))
theorem sums (h : abs x < 1) (p : ℝ) : Tends (total (term x p)) (whole x p) := (absolutely (absolute h p)).tends

theorem vandermonde (x p q : ℝ) (n : Nat) : term x (p + q) n = total (fun k => term x p k * term x q (n - k)) (n + 1) := by
  induction n with
  | zero => simp only [total, Nat.sub_self, first]; linear
  | succ n ih =>
    have left : total (fun k => k * term x p k * term x q (n + 1 - k)) (n + 2) =
        total (fun k => (p - k) * x * term x p k * term x q (n - k)) (n + 1) := by
      rw [total_first]
      simp only [cast_zero, cast_succ, step, Semiring.zero_mul, AddCommMonoid.zero_add, Nat.add_sub_add_right]
    have right : total (fun k => term x p k * ((n + 1 - k : Nat) * term x q (n + 1 - k))) (n + 2) =
        total (fun k => term x p k * ((q - (n - k : Nat)) * x * term x q (n - k))) (n + 1) := by
      rw [total, Nat.sub_self, cast_zero, Semiring.zero_mul, Semiring.mul_zero, Semiring.add_zero]
      exact total_congr fun k l => by rw [show n + 1 - k = n - k + 1 by omega, cast_succ, step]
    have split : (n + 1) * total (fun k => term x p k * term x q (n + 1 - k)) (n + 2) =
        total (fun k => k * term x p k * term x q (n + 1 - k)) (n + 2) +
        total (fun k => term x p k * ((n + 1 - k : Nat) * term x q (n + 1 - k))) (n + 2) := by
      rw [← total_add, ← total_mul]; refine total_congr fun k l => ?_
      rw [show (n : ℝ) + 1 = k + (n + 1 - k : Nat) by to_int; omega, Semiring.right_distrib]; ac_rfl
    have both : (n + 1) * term x (p + q) (n + 1) = (n + 1) * total (fun k => term x p k * term x q (n + 1 - k)) (n + 2) := by
      rw [split, left, right, step, ih, ← total_add, ← total_mul]; refine total_congr fun k l => ?_
      rw [show (n : ℝ) = k + (n - k : Nat) by to_int; omega]; clear ih left right split
      generalize term x p k = a, term x q (n - k) = b, ((n - k : Nat) : ℝ) = c, (k : ℝ) = d; linear
    have le {a b : ℝ} := Field.IsOrdered.mul_le_mul_iff_of_pos_left (a := a) (b := b) (succ_pos n)
    exact le_antisymm (le.1 (le_of_eq both)) (le.1 (le_of_eq both.symm))

theorem triangle (x p q : ℝ) (n) :
    total (term x (p + q)) n = total (fun k => term x p k * total (term x q) (n - k)) n := by
  induction n with
  | zero => rfl
  | succ n ih =>
    have : total (term x (p + q)) n = total (fun k => term x p k * total (term x q) (n - k)) (n + 1) := by
      rw [total, ← ih, Nat.sub_self, total, Semiring.mul_zero, Semiring.add_zero]
    rw [total, this, vandermonde, ← total_add]
    exact total_congr fun k l => by rw [show n + 1 - k = n - k + 1 by omega, total, Semiring.left_distrib]

theorem add (h : abs x < 1) (p q : ℝ) : whole x (p + q) = whole x p * whole x q :=
  (sums h _).unique <|
    ((convolution (absolute h p) (sums h q).error).add ((Tends.const (whole x q)).mul (sums h p))).congr
    (fun n => by rw [triangle, ← total_mul, ← total_add]; exact total_congr fun _ _ => by linear) (by linear)

theorem one (h : abs x < 1) : whole x 1 = 1 + x := by
  have rest (n : Nat) : total (term x 1) (n + 2) = 1 + x := by
    induction n with
    | zero => have := step x 1 0; simp only [total, first, cast_zero, Nat.zero_add] at this ⊢; linear
    | succ n ih =>
      have : binomial 1 ((n + 2 : Nat) : Int) = 0 := Cast.one ▸ Binomial.beyond (m := 1) (n := n + 2) (by omega)
      rw [total, ih, term, this, Semiring.zero_mul, Semiring.add_zero]
  exact (sums h 1).next.next.unique ((Tends.const _).congr (fun n => (rest n).symm) rfl)

theorem pos (h : abs x < 1) (p : ℝ) : 0 < whole x p := by
  have square := add h (p / 2) (p / 2); rw [show p / 2 + p / 2 = p by linear, ← Semiring.pow_two] at square
  refine (le_iff_lt_or_eq.1 (square ▸ sq_nonneg)).resolve_right fun zero => ?_
  have rest := add h p (1 - p); rw [show p + (1 - p) = 1 by linear, one h, ← zero, Semiring.zero_mul] at rest
  have := le_abs x; clear square zero; linear

theorem bounded (h : abs x < 1) : ∃ B, ∀ p, 0 ≤ p → p ≤ 1 → whole x p ≤ B := by
  have ⟨B, far⟩ := (geometric_iff (x := abs x)).2 (by rwa [abs_eq (abs_nonneg x)])
  refine ⟨B, fun p low high => (sums h p).le far (always fun n => ?_)⟩
  have small (k : Nat) : abs (term x p k) ≤ abs x ^ k := by
    induction k with
    | zero => rw [first, Semiring.pow_zero, abs_eq zero_le_one]; exact le_refl _
    | succ k ih =>
      rw [Semiring.pow_succ, CommSemiring.mul_comm]
      refine le_trans (shrinks (mul_le_mul_of_nonneg_right (abs_le.2 ?_) (abs_nonneg x)))
        (mul_le_mul_of_nonneg_left ih (abs_nonneg x))
      have := cast_nonneg k; clear ih; generalize (k : ℝ) = m at *; linear
  have := (abs_le.1 (total_gap (fun k _ => small k) (Nat.zero_le n))).1; simp only [total] at this; linear

/-- Cauchy's equation, for a function with the period 1 that is bounded above. -/
theorem cauchy {f : ℝ → ℝ} {B : ℝ} (add : ∀ p q, f (p + q) = f p + f q) (one : f 1 = 0)
    (bound : ∀ p, 0 ≤ p → p ≤ 1 → f p ≤ B) (p : ℝ) : f p = 0 := by
  have zero : f 0 = 0 := by have := add 0 0; rw [Semiring.add_zero] at this; linear
  have neg (p) : f (-p) = -f p := by have := add p (-p); rw [AddCommGroup.add_neg_cancel] at this; linear
  have times (n : Nat) (p) : f (n * p) = n * f p := by
    induction n with
    | zero => rw [cast_zero, Semiring.zero_mul, Semiring.zero_mul, zero]
    | succ n ih => simp only [cast_succ, Semiring.right_distrib, add, ih, Semiring.one_mul]
  have nat (n : Nat) : f (n : Int) = 0 := by
    have := times n 1; rwa [one, Semiring.mul_one, Semiring.mul_zero, Cast.nat] at this
  have all (p) : f p ≤ B := by
    have ⟨⟨k, e⟩, low, high⟩ := fact_floor p; rw [e] at low high
    have whole : f k = 0 := by
      obtain ⟨n, rfl | rfl⟩ := k.eq_nat_or_neg
      · exact nat n
      · rw [Ring.intCast_neg, neg, nat, AddCommGroup.neg_zero]
    clear e; generalize (k : ℝ) = y at *
    have split := add (p - y) y; rw [AddCommGroup.sub_add_cancel, whole, Semiring.add_zero] at split
    exact split ▸ bound (p - y) (by linear) (by linear)
  have low (p) : f p ≤ 0 := Std.not_lt.1 fun up => by
    have ⟨n, big⟩ := sometime (archimedes (B * (f p)⁻¹))
    exact Std.not_lt.2 (times n p ▸ all (n * p)) ((Field.IsOrdered.mul_inv_lt_iff_lt_mul _ _ up).1 big)
  have := low p; have := low (-p); have := neg p; linear

theorem eq (h : abs x < 1) (p : ℝ) : whole x p = (1 + x) ^ p := by
  have ⟨B, bound⟩ := bounded h
  have := cauchy (f := fun p => ln (whole x p) - p * ln (1 + x)) (B := B + abs (ln (1 + x)))
    (fun p q => by
      have : ln (whole x (p + q)) = ln (whole x p) + ln (whole x q) := by
        rw [← ln_exp (_ + ln _), Exp.add, exp_ln (pos h p), exp_ln (pos h q), add h]
      rw [this]; linear)
    (by rw [one h]; linear)
    (fun p low high => by
      have line := Exp.line (ln (whole x p)); rw [exp_ln (pos h p)] at line
      have := bound p low high; have := mul_le_mul_of_nonneg_left (le_abs (ln (1 + x))).2 low
      have := mul_le_mul_of_nonneg_right high (abs_nonneg (ln (1 + x))); linear) p
  rw [RealPower.eq (one h ▸ pos h 1), ← exp_ln (pos h p)]; congr 1; linear
end Newton

theorem Exp.term_eq (x : ℝ) (k : Nat) : Exp.term x k = x ^ (k : ℝ) / factorial k := by
  have times (n : Nat) : Exp.term x n * (Factorial.nat n : Int) = x ^ n := by
    induction n with
    | zero => rw [Exp.term, Semiring.one_mul, Semiring.pow_zero]; exact Cast.one
    | succ n ih =>
      rw [Semiring.pow_succ, ← ih, show ((Factorial.nat (n + 1) : Int) : ℝ) = (n + 1) * (Factorial.nat n : Int) by
        rw [← cast_succ, Cast.nat, ← Cast.mul]; rfl, ← Semiring.mul_assoc, CommSemiring.mul_comm (Exp.term ..), Exp.step]
      ac_rfl
  rw [Cast.nat, power_nat, factorial_nat, ← times, Field.div_eq_mul_inv, Semiring.mul_assoc,
    cancel (by have := Factorial.pos k; to_int; omega), Semiring.mul_one]

theorem fact_exponential_series (x : ℝ) : tends (fun ν => sum (fun ν => x ^ ν / factorial ν) 0 ν) (exp x) :=
  (series_tends ⟨0, Cast.zero.symm⟩).2 <| (Exp.tends x).congr
    (fun _ => total_congr fun k _ => by rw [AddCommMonoid.zero_add, Exp.term_eq]) rfl

/-- From here on each term is at most half of the one before. -/
theorem Exp.remainder {x : ℝ} {n : Nat} (h : 2 * abs x ≤ n + 1) :
    abs (exp x - total (Exp.term x) n) ≤ 2 * abs (Exp.term x n) := by
  have halves k (l : n ≤ k) : 2 * abs (Exp.term x (k + 1)) ≤ abs (Exp.term x k) := by
    have step := congrArg abs (Exp.step x k)
    rw [abs_mul, abs_mul, abs_eq (le_of_lt (succ_pos k))] at step
    have later : (n : ℝ) ≤ k := by rw [Cast.nat, Cast.nat, Cast.le]; omega
    rw [← Field.IsOrdered.mul_le_mul_iff_of_pos_left (succ_pos k)]
    generalize (k : ℝ) = m at *; generalize (n : ℝ) = j at *
    have := mul_le_mul_of_nonneg_right (show 2 * abs x ≤ m + 1 by linear) (abs_nonneg (Exp.term x k))
    rw [CommSemiring.mul_left_comm, step]; rwa [Semiring.mul_assoc] at this
  have all k (l : n ≤ k) :
      abs (total (Exp.term x) k - total (Exp.term x) n) ≤ 2 * abs (Exp.term x n) - 2 * abs (Exp.term x k) := by
    induction l with
    | refl => exact abs_le.2 (by linear)
    | @step k l ih =>
      have := halves k l; have := le_abs (Exp.term x k); rw [abs_le] at ih ⊢; simp only [total, Nat.succ_eq_add_one]; linear
  exact ((Exp.tends x).sub (.const _)).abs.le (.const _)
    ⟨n, fun k l => by have := all k l; have := abs_nonneg (Exp.term x k); linear⟩

theorem fact_exp_remainder (n x : ℝ) : Integer n ∧ n ≥ 0 ∧ 2 * abs x ≤ n + 1 →
    exp x ≥ sum (fun ν => x ^ ν / factorial ν) 0 (n - 1) - 2 * abs (x ^ n / factorial n) ∧
    exp x ≤ sum (fun ν => x ^ ν / factorial ν) 0 (n - 1) + 2 * abs (x ^ n / factorial n) := by
  rintro ⟨⟨n, rfl⟩, p, h⟩
  obtain ⟨n, rfl⟩ := Int.eq_ofNat_of_zero_le (a := n) ((Cast.le 0 n).1 (by rwa [Cast.zero]))
  have partial_sum : sum (fun ν => x ^ ν / factorial ν) 0 (((n : Int) : ℝ) - 1) = total (Exp.term x) n := by
    have := sum_total (fun ν => x ^ ν / factorial ν) 0 (n - 1)
    rw [Cast.sub, Cast.zero, Cast.one, show ((n : Int) - 1 - 0 + 1).toNat = n by omega] at this
    exact this.trans (total_congr fun k _ => by rw [AddCommMonoid.zero_add, Exp.term_eq])
  rw [partial_sum]; rw [← Cast.nat] at h ⊢; rw [← Exp.term_eq]
  have := abs_le.1 (Exp.remainder h); linear

theorem fact_logarithmic_series (x : ℝ) :
    -1 ≤ x ∧ x < 1 → tends (fun ν => sum (fun ν => x ^ ν / ν) 1 ν) (-ln (1 - x)) := fun ⟨low, high⟩ =>
  (series_tends ⟨1, Cast.one.symm⟩).2 <| (mercator low high).congr (fun _ => total_congr fun k _ => by
    rw [Semiring.add_comm (1 : ℝ), ← cast_succ, Cast.nat, power_nat]) rfl

theorem fact_binomial_series (p x : ℝ) :
    abs x < 1 → tends (fun ν => sum (fun ν => binomial p ν * x ^ ν) 0 ν) ((1 + x) ^ p) := fun h =>
  (series_tends ⟨0, Cast.zero.symm⟩).2 <| (Newton.sums h p).congr (fun _ => total_congr fun k _ => by
    rw [AddCommMonoid.zero_add, Cast.nat, power_nat, Newton.term]) (Newton.eq h p)

end
end Gnomon
