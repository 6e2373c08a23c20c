import Gnomon.Arithmetic
import Gnomon.Logarithm
import Gnomon.Rounding
/-! ## The values of logarithms, and their floors -/
namespace Gnomon.Rule
noncomputable section
open Lean.Grind Std

namespace Rounding
/-- The integers near a logarithm. -/
def exponents (b x : Number) : List Int :=
  let large (y : Number) := bif isPositive (y.sub (.int 1)) then y else y.inverse.getD y
  let m : Int := last fun k => ((large b).pow k).any fun p => !isPositive (p.sub (large x))
  [m, -m, -m - 1]

def logGap (b x : Number) (k : Int) : Option Number :=
  if isPositive (b.sub (.int 1)) && isPositive x then (evaluate_power.run [b, .int k]).map x.sub else none

theorem power_real {b k y} (h : evaluate_power.run [b, .int k] = some y) : b.real ^ (k : ℝ) = y.real :=
  Number.int_real k ▸ evaluate_power.sound h

/-- The logarithm is `p / (q + 1)` if the powers agree. -/
def ratio (b x : Number) (q : Nat) : Option Number := (evaluate_power.run [x, .int (q + 1)]).bind fun y =>
  ((exponents b y).find? fun p => (evaluate_power.run [b, .int p]).any y.same).bind fun p =>
    evaluate_div.run [.int p, .int (q + 1)]
end Rounding

open Rounding in
def evaluate_log := Evaluator.binary log (fun b x =>
    if isPositive b && isPositive x && (isPositive (b.sub (.int 1)) || isPositive ((Number.int 1).sub b))
    then (List.range 64).findSome? (ratio b x) else none) fun {b x z} h => by
  split at h; rotate_left; cases h; rename_i sides
  simp only [Bool.and_eq_true, Bool.or_eq_true] at sides; obtain ⟨⟨pb, px⟩, other⟩ := sides
  have ⟨q, _, h⟩ := List.exists_of_findSome?_eq_some h
  obtain ⟨y, e, h⟩ := Option.bind_eq_some_iff.1 h; obtain ⟨p, found, h⟩ := Option.bind_eq_some_iff.1 h
  have ⟨_, power, same⟩ := (Option.any_eq_true ..).1 (List.find?_some found :)
  have e := (power_real e).trans ((Number.same_real same).trans (power_real power).symm)
  rw [Logarithm.whole_power (positive px) (.cast _), Logarithm.whole_power (positive pb) (.cast _)] at e
  have e := congrArg ln e; rw [Logarithm.ln_exp, Logarithm.ln_exp] at e
  have base : ln b.real ≠ 0 := fun zero => by
    have one := Logarithm.exp_ln (positive pb); rw [zero, Exp.zero] at one; clear e
    rcases other with h | h <;> have := positive h <;> rw [Number.sub_real, Number.int_real, Cast.one] at this <;> grind only
  have count : (((q : Int) + 1 : Int) : ℝ) ≠ 0 := fun h => by rw [← Cast.zero, Cast.eq] at h; omega
  rw [← show (Number.int p).real / (Number.int (q + 1)).real = z.real from evaluate_div.sound h, Number.int_real,
    Number.int_real, log]
  generalize (((q : Int) + 1 : Int) : ℝ) = c, (p : ℝ) = d at e count; grind only

def round_log := Rounding.call log evaluate_log Rounding.exponents Rounding.logGap fun b x k g h => by
  unfold Rounding.logGap at h; split at h; rotate_left; cases h; rename_i sides
  have ⟨p, q⟩ := Bool.and_eq_true_iff.1 sides; have p := Rounding.positive p
  rw [Number.sub_real, Number.int_real, Cast.one] at p; obtain ⟨y, e, rfl⟩ := Option.map_eq_some_iff.1 h
  have ⟨u, v⟩ := fact_log_order b.real k x.real ⟨by grind only, Rounding.positive q, .cast k⟩
  rw [u, v, Rounding.power_real e, Number.sub_real]; clear u v p
  constructor <;> constructor <;> intro <;> grind only

end
end Gnomon.Rule
