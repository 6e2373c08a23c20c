import Gnomon.Calculation
/-! ## The values of a recurrence, each worked out from those before it -/
namespace Gnomon.Rule
noncomputable section

def sameAll : List Number → List Number → Bool
  | [], [] => true
  | x :: xs, y :: ys => x.same y && sameAll xs ys
  | _, _ => false

theorem sameAll_real : ∀ {xs ys}, sameAll xs ys → xs.map Number.real = ys.map Number.real
  | [], [], _ => rfl
  | _ :: _, _ :: _, h =>
    have ⟨p, q⟩ := Bool.and_eq_true_iff.1 h; List.cons_eq_cons.2 ⟨Number.same_real p, sameAll_real q⟩

structure Unfolding (f : Reals → ℝ) where
  formals : List Nat
  body : Calculation
  equation (xs) : f xs = body.value (assign origin formals xs)

def unfolding (f : Reals → ℝ) := @Unfolding.mk f
def noValues (f : Reals → ℝ) : Evaluator f := ⟨fun _ => none, nofun⟩

def tabulate (f : Reals → ℝ) (E : Evaluator f) (U : Unfolding f) (xs : List Number) (y : Number)
    {h : (U.body.run (Memory.empty.assign U.formals xs)).any y.same} : Evaluator f where
  run as := (sameAll as xs).rec (E.run as) (some y)
  sound {as _} k := by
    cases e : sameAll as xs <;> rw [e] at k
    · exact E.sound k
    · cases k; have ⟨_, p, q⟩ := (Option.any_eq_true ..).1 h
      rw [sameAll_real e, U.equation, U.body.sound ((Agrees.empty _).assign _ _) p, Number.same_real q]

end
end Gnomon.Rule
