import Gnomon.Absolute
import Gnomon.Gcd
/-! ## Least common multiples -/
namespace Gnomon
noncomputable section

def lcm (a b : ℝ) : ℝ := (Int.lcm (toInt a) (toInt b) : Int)

theorem lcm_cast (a b : Int) : lcm a b = (a.lcm b : Int) := by rw [lcm, toInt_cast, toInt_cast]

theorem fact_lcm (a b : ℝ) : Integer a ∧ Integer b →
    Integer (lcm a b) ∧ lcm a b * gcd a b = abs (a * b) ∧ (a = 0 → lcm a b = 0) := by
  rintro ⟨⟨a, rfl⟩, b, rfl⟩; rw [lcm_cast, gcd_cast]
  refine ⟨.cast _, ?_, by to_int; rintro rfl; simp⟩
  rw [← Cast.mul, ← Int.natCast_mul, Int.lcm_mul_gcd, ← Int.natAbs_mul, ← Cast.mul, abs]
  generalize a * b = c; split <;> rename_i h <;> to_int at h ⊢ <;> omega

def evaluate_lcm := Evaluator.binary lcm (fun x y => x.toInt?.bind fun a => y.toInt?.map fun b => .int (a.lcm b))
  fun h => by
    have ⟨_, p, h⟩ := Option.bind_eq_some_iff.1 h; obtain ⟨_, q, rfl⟩ := Option.map_eq_some_iff.1 h
    rw [Number.toInt?_real p, Number.toInt?_real q, lcm_cast, Number.int_real]

end
end Gnomon
