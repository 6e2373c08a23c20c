import Gnomon.Number
/-! ## Absolute values, minima and maxima -/
namespace Gnomon
noncomputable section
open Lean.Grind Std Classical

def abs (x : ℝ) := if x < 0 then -x else x
def minimum (x y : ℝ) := if y < x then y else x
def maximum (x y : ℝ) := if x < y then y else x
instance : Min ℝ := ⟨minimum⟩
instance : Max ℝ := ⟨maximum⟩

theorem fact_abs (x : ℝ) : (x ≥ 0 → abs x = x) ∧ (x < 0 → abs x = -x) :=
  ⟨fun h => if_neg (Std.not_lt.2 h), fun h => if_pos h⟩
theorem fact_min (x y : ℝ) : (x ≤ y → minimum x y = x) ∧ (x > y → minimum x y = y) :=
  ⟨fun h => if_neg (Std.not_lt.2 h), fun h => if_pos h⟩
theorem fact_max (x y : ℝ) : (x ≥ y → maximum x y = x) ∧ (x < y → maximum x y = y) :=
  ⟨fun h => if_neg (Std.not_lt.2 h), fun h => if_pos h⟩

def Number.ifLess (x y a b : Number) : Option Number := (x.sub y).sign.map fun | .lt => a | _ => b

theorem Number.ifLess_real {x y a b c} (h : ifLess x y a b = some c) :
    (if x.real < y.real then a.real else b.real) = c.real := by
  obtain ⟨order, e, rfl⟩ := Option.map_eq_some_iff.1 h
  have := (sign_real e).1; rw [sub_real, ← Std.not_le, OrderedAdd.sub_nonneg_iff, Std.not_le] at this
  cases order
  · exact if_pos (this.1 rfl)
  all_goals exact if_neg fun l => nomatch this.2 l

def evaluate_abs := Evaluator.unary abs (fun x => x.ifLess (.int 0) x.neg x) fun h => by
  rw [← Number.ifLess_real h, Number.int_real, Cast.zero, Number.neg_real, abs]
def evaluate_minimum := Evaluator.binary minimum (fun x y => y.ifLess x y x) Number.ifLess_real
def evaluate_maximum := Evaluator.binary maximum (fun x y => x.ifLess y y x) Number.ifLess_real

end
end Gnomon
