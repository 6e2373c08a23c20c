import Gnomon.Balanced
import Gnomon.Number
/-! ## Harmonic numbers -/
namespace Gnomon
noncomputable section
open Lean.Grind Std

def harmonic (n : ℝ) := ∑ i ∈ [1, n], 1 / i

theorem harmonic_nat (n : Nat) : harmonic (n : Int) = accumulate (· + ·) 0 (1 / ·) 1 n := by
  rw [harmonic, sum, ← Cast.one, series_cast, Int.sub_add_cancel]; rfl

theorem fact_harmonic (n : ℝ) : Integer n ∧ n ≥ 0 → harmonic n ≥ 0 ∧ (n ≥ 1 → harmonic n ≥ 1) := by
  have bound (n : Nat) : 1 ≤ accumulate (· + ·) 0 (1 / ·) 1 (n + 1) := by
    induction n with
    | zero => show 1 ≤ 0 + 1 / ((1 : Int) : ℝ); rw [Cast.one]; grind
    | succ n ih =>
      have := (OrderedAdd.add_le_right_iff (accumulate (· + ·) 0 (1 / ·) 1 (n + 1))).1
        (Field.IsOrdered.inv_nonneg_iff.2 (Cast.nonneg (1 + (n + 1))))
      rw [Semiring.add_zero, ← Semiring.one_mul _⁻¹, ← Field.div_eq_mul_inv] at this; exact le_trans ih this
  intro h; obtain ⟨_ | n, rfl⟩ := Natural.nat h <;> rw [harmonic_nat]
  · exact ⟨le_refl _, fun h => by to_int at h; omega⟩
  · exact ⟨le_trans OrderedRing.zero_le_one (bound n), fun _ => bound n⟩

theorem fact_harmonic_step (n : ℝ) : Integer n ∧ n ≥ 1 → harmonic n = harmonic (n - 1) + 1 / n :=
  fun h => (unfold_series sums _ 1 n ⟨.numeral 1, h.1⟩).2 h.2

def evaluate_harmonic := Evaluator.unary harmonic
    (fun x => x.toNat?.map (balanced (.int 0) .add (fun i => .rat (Rat.ofInt (.ofNat i)).inv) 64 1)) fun h => by
  obtain ⟨n, e, rfl⟩ := Option.map_eq_some_iff.1 h
  rw [Number.toNat?_real e, harmonic_nat]
  refine (balanced_real sums Number.real _ ((Number.int_real 0).trans Cast.zero) Number.add_real (fun i => ?_) ..).symm
  rw [Field.div_eq_mul_inv, Semiring.one_mul, ← ofRat.int]; exact ofRat.inv _

end
end Gnomon
