import Gnomon.Alternating
import Gnomon.Condensation
import Gnomon.InfiniteSeries
/-! ## The tests for convergence -/
namespace Gnomon
open Lean.Grind Std OrderedRing Limit Fate

namespace SeriesTests
variable {a b : ℝ → ℝ} {l x : ℝ}
theorem nearby (p : Tends (fun n => a n - b n) x) (h : fate b ≠ 2) : fate a = fate b := by
  rcases cases b with ⟨e, _, q⟩ | ⟨e, q⟩ | ⟨e, q⟩ | e
  · exact (zero.2 ⟨_, (p.add q).congr (fun _ => AddCommGroup.sub_add_cancel) rfl⟩).trans e.symm
  · refine (one.2 fun y => (p.above (y := x - 1) (by linear)).both (q (y - x + 1)) fun n => ?_).trans e.symm
    clear p q; dsimp only; linear
  · refine (minus_one.2 fun y => (p.below (y := x + 1) (by linear)).both (q (y + x + 1)) fun n => ?_).trans e.symm
    clear p q; dsimp only; linear
  · exact (h e).elim

theorem same_fate (p : Tends (fun n => a n - b n) x) : fate a = fate b := by
  have u := nearby p; have v := nearby (a := b) (b := a) (p.neg.congr (fun _ => AddCommGroup.neg_sub ..) rfl)
  clear p; linear

theorem partial_sums_rise (i : Integer l) (h : Eventually fun n => 0 ≤ a n) :
    Eventually fun n => sum a l n ≤ sum a l (n + 1 : Nat) :=
  have ⟨_, N, e⟩ := series_offset a i; have ⟨M, h⟩ := h
  ⟨N + M, fun n _ => by
    have := total_rises (a := (a ·)) (h (n + 1) (by omega)); have := e n (by omega); have := e (n + 1) (by omega)
    clear e h; dsimp only at *; linear⟩

theorem scaled {a : Nat → ℝ} (x : ℝ) : Converges (total a) → Converges (total fun n => x * a n)
  | ⟨_, p⟩ => ⟨_, ((Tends.const x).mul p).congr (fun n => (total_mul x a n).symm) rfl⟩
end SeriesTests
open SeriesTests

theorem fact_terms_vanish (a : ℝ → ℝ) (l : ℝ) : Integer l ∧ fate (sum a l) = 0 → tends a 0 :=
  fun ⟨i, p⟩ => tends_iff.2 (terms_vanish ((series_converges i).1 p))

theorem fact_series_start (a : ℝ → ℝ) (l m : ℝ) : Integer l ∧ Integer m → fate (sum a l) = fate (sum a m) :=
  fun ⟨i, j⟩ => have ⟨c, p⟩ := series_offset a i; have ⟨d, q⟩ := series_offset a j
    same_fate ((Tends.const (c - d)).late (p.both q fun _ p q => by rw [p, q]; clear p q; linear))

theorem fact_adding_a_series (a b : ℝ → ℝ) (l : ℝ) :
    Integer l ∧ fate (sum b l) = 0 → fate (sum (fun ν => a ν + b ν) l) = fate (sum a l) := fun ⟨i, p⟩ => by
  have ⟨_, p⟩ := zero.1 p; obtain ⟨l, rfl⟩ := i
  refine same_fate (p.congr (fun n => ?_) rfl)
  simp only [Cast.nat n, sum_total, total_add]; clear p; linear

theorem fact_terms_of_one_sign (a : ℝ → ℝ) (l : ℝ) : Integer l →
    (eventually (fun ν => a ν ≥ 0) → fate (sum a l) = 0 ∨ fate (sum a l) = 1) ∧
    (eventually (fun ν => a ν ≤ 0) → fate (sum a l) = 0 ∨ fate (sum a l) = -1) := fun i => by
  refine ⟨fun h => (converges_or_unbounded (partial_sums_rise i (late.1 h))).imp zero.2 one.2, fun h => ?_⟩
  have e (n : Nat) : sum (fun ν => -1 * a ν) l n = -sum a l n := by
    obtain ⟨l, rfl⟩ := i; simp only [Cast.nat n, sum_total, total_mul]; clear h; linear
  have up := partial_sums_rise (a := fun ν => -1 * a ν) i ((late.1 h).mono fun _ _ => by clear e h; linear)
  simp only [e] at up
  exact (converges_or_unbounded (a := fun n => -sum a l n) up).imp
    (fun ⟨_, p⟩ => zero.2 ⟨_, p.neg.congr (fun _ => AddCommGroup.neg_neg _) rfl⟩) minus_one.2

theorem fact_comparison (a b : ℝ → ℝ) (l m x : ℝ) :
    Integer l ∧ Integer m ∧ eventually (fun ν => abs (a ν) ≤ x * b ν) ∧ fate (sum b m) = 0 → fate (sum a l) = 0 :=
  fun ⟨i, j, h, p⟩ => (series_converges i).2 (comparison (late.1 h) (scaled x ((series_converges j).1 p)))

theorem fact_ratio_test (a : ℝ → ℝ) (l x : ℝ) : Integer l →
    (x < 1 ∧ eventually (fun ν => abs (a (ν + 1)) ≤ x * abs (a ν)) → fate (sum a l) = 0) ∧
    (eventually (fun ν => a ν ≠ 0 ∧ abs (a ν) ≤ abs (a (ν + 1))) → fate (sum a l) ≠ 0) := fun i =>
  ⟨fun ⟨s, h⟩ => (series_converges i).2 (absolutely (ratio s ((late.1 h).mono fun n h => (cast_succ n).symm ▸ h))),
    fun h p => persist ((late.1 h).mono fun n h => (cast_succ n).symm ▸ h) (terms_vanish ((series_converges i).1 p))⟩

theorem fact_p_series (l p : ℝ) : Integer l → (fate (sum (fun ν => 1 / ν ^ p) l) = 0 ↔ p > 1) :=
  fun i => (series_converges i).trans (p_series p)

theorem fact_p_series_of_roots (a : ℝ → ℝ) (l m p : ℝ) :
    Integer l ∧ Integer m ∧ m ≥ 1 ∧ eventually (fun ν => a ν > 0 ∧ a ν ^ m * ν ^ p = 1) →
    (fate (sum a l) = 0 ↔ p > m) := fun ⟨i, _, one, h⟩ => by
  have pos : 0 < m := by clear h; linear
  obtain ⟨q, rfl⟩ : ∃ q, p = q * m := ⟨p / m, (Field.div_mul_cancel (Std.ne_of_lt pos).symm).symm⟩
  have same : Eventually fun n => 0 < a n ∧ a n = 1 / (n : ℝ) ^ q :=
    (late.1 h).both (archimedes 0) fun n ⟨s, e⟩ big => ⟨s, by
      rw [RealPower.eq s, RealPower.eq big, ← Exp.add] at e
      have z := congrArg ln (e.trans Exp.zero.symm); rw [Logarithm.ln_exp, Logarithm.ln_exp] at z
      rw [RealPower.eq big, one_div, ← Exp.neg, ← Logarithm.exp_ln s]; refine congrArg exp ?_
      generalize ln (a n) = u at z; generalize ln (n : ℝ) = v at z; clear e h s big
      have := (Field.of_mul_eq_zero (a := m) (b := u + q * v) (by linear)); clear z; linear⟩
  have order := Field.IsOrdered.mul_lt_mul_iff_of_pos_right (a := 1) (b := q) pos; rw [Semiring.one_mul] at order
  rw [series_converges i]; refine Iff.trans ⟨comparison ?_, comparison ?_⟩ ((p_series q).trans order.symm)
  · exact same.mono fun n ⟨s, e⟩ => by rw [← e, abs_eq (le_of_lt s)]; exact le_refl _
  · exact same.mono fun n ⟨s, e⟩ => by rw [← e, abs_eq (le_of_lt s)]; exact le_refl _

theorem fact_condensation (a : ℝ → ℝ) (l m : ℝ) :
    Integer l ∧ Integer m ∧ eventually (fun ν => a ν ≥ 0 ∧ a (ν + 1) ≤ a ν) →
    (fate (sum a l) = 0 ↔ fate (sum (fun ν => 2 ^ ν * a (2 ^ ν)) m) = 0) := fun ⟨i, j, h⟩ => by
  rw [series_converges i, series_converges j, condensation ((late.1 h).mono fun n h => (cast_succ n).symm ▸ h)]
  have e (n : Nat) : (2 : ℝ) ^ (n : ℝ) = (2 : ℝ) ^ n := by rw [Cast.nat, power_nat]
  simp only [cast_two_pow, e]

theorem fact_alternating_series (a b : ℝ → ℝ) (l x : ℝ) :
    Integer l ∧ eventually (fun ν => a ν = x * (-1) ^ ν * b ν ∧ b (ν + 1) ≤ b ν) ∧ tends b 0 → fate (sum a l) = 0 :=
  fun ⟨i, h, p⟩ => by
  have q := scaled x (alternating ((late.1 h).mono fun n h => (cast_succ n).symm ▸ h.2) (tends_iff.1 p))
  have ⟨_, q⟩ := q
  have ⟨_, r⟩ := comparison (a := fun n => a n + -1 * (x * ((-1) ^ n * b n))) (b := fun _ => 0 * 0)
    ((late.1 h).mono fun n h => by
      have e : (-1 : ℝ) ^ (n : ℝ) = (-1 : ℝ) ^ n := by rw [Cast.nat, power_nat]
      rw [h.1, e]; generalize (-1 : ℝ) ^ n = s; clear e h; exact abs_le.2 (by linear))
    ⟨0, (Tends.const 0).congr (fun n => by rw [total_mul, Semiring.zero_mul]) rfl⟩
  exact (series_converges i).2 ⟨_, (r.add q).congr (fun n => by simp only [total_add, total_mul]; linear) rfl⟩

end Gnomon
