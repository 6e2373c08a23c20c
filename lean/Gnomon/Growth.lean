import Gnomon.Continuity
import Gnomon.Geometric
import Gnomon.RealPower
/-! ## Exponentials outgrow powers, and powers outgrow logarithms -/
namespace Gnomon
open Lean.Grind Std OrderedRing Logarithm Limit Fate

namespace Growth
variable {a : Nat → ℝ} {ε : ℝ}
theorem scale (p : Unbounded a) (e : 0 < ε) : Unbounded fun n => a n * ε := fun x =>
  (p (x * ε⁻¹)).mono fun _ => (Field.IsOrdered.mul_inv_lt_iff_lt_mul _ _ e).1

theorem outgrows (p : Unbounded a) (e : 0 < ε) (c : ℝ) : Unbounded fun n => ε * a n - c * ln (a n) := by
  have ⟨d, d0, l⟩ : ∃ d, 0 < d ∧ c ≤ d := ⟨abs c + 1, by have := le_abs c; linear⟩
  obtain ⟨t, t0, h⟩ := over (half e) d0; obtain rfl : ε = 2 * (t * d) := by linear
  refine fun x => (p 1).both (scale p (mul_pos t0 d0) (x - d * ln t)) fun n one big => ?_
  have line := Exp.line (ln t + ln (a n)); rw [Exp.add, exp_ln t0, exp_ln (lt_trans zero_lt_one one)] at line
  have := mul_le_mul_of_nonneg_left line (le_of_lt d0)
  have := mul_le_mul_of_nonneg_right l (le_of_lt (Logarithm.pos one)); clear h; linear

theorem vanishes {p q r x : ℝ} (h : abs x ≤ exp r) (far : Unbounded fun n => -(p * ln n + q * ln (ln n) + n * r)) :
    tends (fun ν => ν ^ p * ln ν ^ q * x ^ ν) 0 :=
  tends_iff.2 <| (exp_vanishes.2 far).squeeze <| (archimedes 1).mono fun n one => by
    rw [show ∀ x : ℝ, x - 0 = x from fun _ => by linear, RealPower.eq (lt_trans zero_lt_one one),
      RealPower.eq (Logarithm.pos one), ← Exp.add, Exp.add _ (n * r), abs_mul, abs_eq (le_of_lt (Exp.pos _)),
      ← RealPower.exp_nat r, Cast.nat, power_nat, abs_pow]
    exact mul_le_mul_of_nonneg_left (Powers.le (abs_nonneg x) h n).2 (le_of_lt (Exp.pos _))
end Growth
open Growth

theorem Growth.slope (u : ℝ) : abs ((exp u - 1 - u) / u - 0) ≤ abs (exp u - exp 0) := by
  rw [Exp.zero, show (exp u - 1 - u) / u - 0 = (exp u - 1 - u) / u by generalize (exp u - 1 - u) / u = z; linear]
  by_cases h : u = 0
  · rw [h, Field.div_eq_mul_inv, Field.inv_zero, Semiring.mul_zero, abs_eq (le_refl 0)]; exact abs_nonneg _
  have size : 0 < abs u := by have := le_abs u; linear
  have low := Exp.line u; have high := Exp.tangent u 0; have bound := (le_abs ((exp u - 1) * u)).1
  rw [Exp.zero] at high; rw [abs_mul] at bound
  rw [← Field.IsOrdered.mul_le_mul_iff_of_pos_right size, abs_div_mul _ h, abs_eq (by linear)]
  exact le_trans (by clear bound; grind) bound

theorem fact_slope_of_exp (a : ℝ → ℝ) : tends a 0 → tends (fun ν => (exp (a ν) - 1 - a ν) / a ν) 0 := by
  simp only [tends_iff]
  exact fun p => (p.exp.error.abs.congr (fun _ => rfl) (abs_eq (le_refl 0))).squeeze (always fun _ => Growth.slope _)

theorem fact_growth (p q x : ℝ) : abs x < 1 ∨ abs x = 1 ∧ (p < 0 ∨ p = 0 ∧ q < 0) →
    tends (fun ν => ν ^ p * ln ν ^ q * x ^ ν) 0 := by
  have logs := Unbounded.ln archimedes
  rintro (h | ⟨e, h⟩)
  · have ⟨r, l, s⟩ : ∃ r, abs x ≤ exp r ∧ exp r < exp 0 := ⟨ln ((abs x + 1) / 2), by
      have := abs_nonneg x; rw [exp_ln (by linear), Exp.zero]; linear⟩
    refine vanishes l <| (outgrows archimedes (OrderedAdd.neg_pos_iff.2 (Exp.lt.1 s)) (p + 1)).late <|
      (outgrows logs zero_lt_one q 0).mono fun n => ?_
    dsimp only; generalize (n : ℝ) = y; linear
  · refine vanishes (le_of_eq (e.trans Exp.zero.symm)) ?_; rcases h with h | ⟨rfl, h⟩
    · exact (outgrows logs (OrderedAdd.neg_pos_iff.2 h) q).late (always fun n => by generalize (n : ℝ) = y; linear)
    · exact (scale logs.ln (OrderedAdd.neg_pos_iff.2 h)).late (always fun n => by generalize (n : ℝ) = y; linear)

end Gnomon
