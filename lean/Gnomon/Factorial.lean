import Gnomon.Number
/-! ## Factorials -/
namespace Gnomon
noncomputable section
open Lean.Grind

def Factorial.nat : Nat → Nat
  | 0 => 1
  | n + 1 => (n + 1) * nat n

def factorial (x : ℝ) : ℝ := (Factorial.nat (toInt x).toNat : Int)

theorem factorial_nat (n : Nat) : factorial (n : Int) = (Factorial.nat n : Int) := by rw [factorial, toInt_cast]; rfl

namespace Factorial
theorem pos : ∀ n, 0 < nat n
  | 0 => Nat.one_pos
  | n + 1 => Nat.mul_pos n.succ_pos (pos n)

/-- (a + 1)(a + 2)…(a + n), by halves to keep the recursion shallow. The fuel only affects speed. -/
def segment (fuel : Nat) : (a n : Nat) → Nat :=
  fuel.rec (fun a n => nat (a + n) / nat a) fun _ half a n => bif Nat.ble n 1 then Nat.pow (Nat.succ a) n
    else Nat.mul (half a (Nat.div n 2)) (half (Nat.add a (Nat.div n 2)) (Nat.sub n (Nat.div n 2)))

theorem segment_eq (fuel) : ∀ a n, segment fuel a n * nat a = nat (a + n) := by
  induction fuel with
  | zero => exact fun a n => Nat.div_mul_cancel (n.rec (Nat.dvd_refl _) fun _ ih => Nat.dvd_mul_left_of_dvd ih _)
  | succ fuel ih =>
    intro a n
    show (bif Nat.ble n 1 then (a + 1) ^ n else segment fuel a (n / 2) * segment fuel (a + n / 2) (n - n / 2)) * _ = _
    cases e : Nat.ble n 1 <;> dsimp only [cond]
    · rw [Nat.mul_right_comm, ih, Nat.mul_comm, ih]; congr 1; omega
    · match n, e with | 0, _ => exact Nat.one_mul _ | 1, _ => rw [Nat.pow_one]; rfl

def fast (n : Nat) := segment 64 0 n
theorem fast_eq (n) : fast n = nat n := by have := segment_eq 64 0 n; rwa [Nat.zero_add, nat, Nat.mul_one] at this
end Factorial

theorem fact_factorial (n : ℝ) : Integer n ∧ n ≥ 0 → Integer (factorial n) ∧ factorial n ≥ 1 :=
  fun _ => ⟨.cast _, by have := Factorial.pos (toInt n).toNat; rw [factorial]; to_int; omega⟩

theorem fact_factorial_step (n : ℝ) : Integer n ∧ n ≥ 1 → factorial n = n * factorial (n - 1) := by
  rintro ⟨⟨k, rfl⟩, h⟩; to_int at h ⊢; obtain ⟨n, rfl⟩ := Int.eq_succ_of_zero_lt h
  rw [Int.add_sub_cancel, factorial_nat, ← Cast.mul]; exact factorial_nat (n + 1)

def evaluate_factorial := Evaluator.unary factorial (fun x => x.toNat?.map fun n => .int (Factorial.fast n)) fun h => by
  obtain ⟨n, e, rfl⟩ := Option.map_eq_some_iff.1 h
  rw [Number.toNat?_real e, factorial_nat, Number.int_real, Factorial.fast_eq]

end
end Gnomon
