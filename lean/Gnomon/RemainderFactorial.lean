import Gnomon.Remainder
import Gnomon.Factorial
/-! ## Remainders of factorials -/
namespace Gnomon.Rule
noncomputable section

/-- Takes `r` from a! to (a + n)! modulo m, and stops at 0. The depth only affects speed. -/
def factorialSteps (m depth : Nat) : (a n r : Nat) → Nat :=
  depth.rec (fun a n r => n.rec r fun i rest => Nat.mod (Nat.mul (Nat.add a i).succ rest) m) fun d again a n r =>
    r.rec 0 fun p _ => (Nat.ble n (Nat.pow 2 (Nat.add d 3))).rec
      (withNumeral (again a (Nat.pow 2 (Nat.add d 3)) p.succ)
        (again (Nat.add a (Nat.pow 2 (Nat.add d 3))) (Nat.sub n (Nat.pow 2 (Nat.add d 3)))))
      (again a n p.succ)

theorem factorial_vanishes {m a n} (h : Factorial.nat a % m = 0) : Factorial.nat (a + n) % m = 0 :=
  n.rec h fun _ ih => Nat.mod_eq_zero_of_dvd (Nat.dvd_mul_left_of_dvd (Nat.dvd_of_mod_eq_zero ih) _)

theorem factorialSteps_eq (m d a n) : factorialSteps m d a n (Factorial.nat a % m) = Factorial.nat (a + n) % m := by
  induction d generalizing a n with
  | zero => exact n.rec rfl fun i ih => (congrArg ((a + i + 1) * · % m) ih).trans (Nat.mul_mod_mod ..)
  | succ d ih =>
    rcases e : Factorial.nat a % m with _ | p; exact (factorial_vanishes e).symm
    show ((Nat.ble n (Nat.pow 2 (d + 3))).rec (withNumeral (factorialSteps m d a (Nat.pow 2 (d + 3)) (p + 1))
      (factorialSteps m d (a + Nat.pow 2 (d + 3)) (n - Nat.pow 2 (d + 3)))) (factorialSteps m d a n (p + 1)) : Nat) = _
    rw [← e, withNumeral_eq, ih, ih, ih]; generalize Nat.pow 2 (d + 3) = k; cases short : Nat.ble n k
    · rw [show a + k + (n - k) = a + n by have := Nat.not_le_of_not_ble_eq_true (ne_true_of_eq_false short); omega]
    · rfl

def Remainder.factorial (n : Calculation) : Remainder where
  value ρ := Gnomon.factorial (n.value ρ)
  run σ m := n.withNatural σ fun n => some ((Nat.ble m n).rec (factorialSteps m 24 0 n (Nat.mod 1 m)) 0)
  sound {_ _ m _} s positive h := by
    obtain ⟨n, e, ⟨⟩⟩ := n.withNatural_sound s h
    have := (Leaves.nat m (Factorial.nat n)).reduce; rw [e, factorial_nat]; cases far : Nat.ble m n
    · have steps := factorialSteps_eq m 24 0 n; rw [Nat.zero_add] at steps; rwa [← steps] at this
    · obtain ⟨k, rfl⟩ := Nat.exists_eq_add_of_le (Nat.le_of_ble_eq_true far)
      rwa [factorial_vanishes (by cases m; cases positive; exact Nat.mul_mod_right ..)] at this

end
end Gnomon.Rule
