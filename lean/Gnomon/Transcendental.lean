import Gnomon.Logarithm
import Gnomon.Number
/-! ## The values of exp and ln that can be held exactly -/
namespace Gnomon
noncomputable section

def evaluate_exp := Evaluator.unary exp (fun x => if x.isZero then some (.int 1) else none) fun h => by
  split at h <;> cases h; rw [Number.isZero_real ‹_›, Exp.zero, Number.int_real, Cast.one]

def evaluate_ln := Evaluator.unary ln (fun x => if x.same (.int 1) then some (.int 0) else none) fun h => by
  split at h <;> cases h
  rw [Number.same_real ‹_›, Number.int_real, Number.int_real, Cast.one, Cast.zero, ← Exp.zero, Logarithm.ln_exp]

end
end Gnomon
