import Gnomon.Number
/-! ## The values of square roots -/
namespace Gnomon
noncomputable section
open Lean.Grind

/-- The greatest s whose square divides `n`. Once no factor up to its cube root is left, `n` is a square or squarefree. -/
def squarePart : (fuel d n : Nat) → Nat
  | 0, _, _ => 1
  | fuel + 1, d, n =>
    bif Number.isqrt n * Number.isqrt n == n then Number.isqrt n
    else bif Nat.blt n (d * d * d) then 1
    else bif n % (d * d) == 0 then d * squarePart fuel d (n / (d * d))
    else squarePart fuel (d + 1) (bif n % d == 0 then n / d else n)

def guessRoot (q : Rat) : Number :=
  let n := q.num.toNat * q.den
  let s := squarePart n 2 n
  bif n == 0 then .int 0 else .insert (mkRat s q.den) (n / (s * s)) (.int 0)

def evaluate_sqrt := Evaluator.unary sqrt
    (fun x => (x.toRat?.map guessRoot).filter fun y => (y.mul y).same x && y.sign.any (· != .lt)) fun h => by
  have ⟨p, q⟩ := Bool.and_eq_true_iff.1 (Option.filter_eq_some_iff.1 h).2
  have ⟨order, e, q⟩ := (Option.any_eq_true ..).1 q
  exact sqrt_eq (Std.not_lt.1 fun l => bne_iff_ne.1 q ((Number.sign_real e).1.2 l))
    ((Number.mul_real ..).symm.trans (Number.same_real p))

end
end Gnomon
