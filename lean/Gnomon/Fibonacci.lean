import Gnomon.Number
/-! ## Fibonacci and Lucas numbers -/
namespace Gnomon
noncomputable section

namespace Fibonacci
def nat : Nat → Nat
  | 0 => 0
  | 1 => 1
  | n + 2 => nat (n + 1) + nat n

/-- Running the recurrence backwards gives F(-n) = -F(n) for even n, and F(n) for odd n. -/
def int (k : Int) : Int := if k < 0 ∧ k % 2 = 0 then -nat k.natAbs else nat k.natAbs
end Fibonacci

def fib (x : ℝ) : ℝ := Fibonacci.int (toInt x)
def lucas (x : ℝ) := fib (x - 1) + fib (x + 1)

theorem fib_int (k : Int) : fib k = Fibonacci.int k := by rw [fib, toInt_cast]
theorem lucas_int (k : Int) : lucas k = (Fibonacci.int (k - 1) + Fibonacci.int (k + 1) : Int) := by
  rw [lucas, ← Cast.one, ← Cast.sub, ← Cast.add, fib_int, fib_int, Cast.add]

namespace Fibonacci
theorem int_nat (n : Nat) : int n = nat n := if_neg (by omega)

theorem pos : ∀ n, 0 < nat (n + 1)
  | 0 => Nat.one_pos
  | n + 1 => Nat.add_pos_left (pos n) _

theorem step (k : Int) : int k = int (k - 1) + int (k - 2) := by
  match k with
  | 0 | 1 => rfl
  | (n + 2 : Nat) =>
    rw [show ((n + 2 : Nat) - 1 : Int) = (n + 1 : Nat) by omega, show ((n + 2 : Nat) - 2 : Int) = n by omega,
      int_nat, int_nat, int_nat]; rfl
  | .negSucc n =>
    have : nat (Int.negSucc n - 2).natAbs = nat (Int.negSucc n - 1).natAbs + nat (Int.negSucc n).natAbs := rfl
    unfold int; by_cases h : Int.negSucc n % 2 = 0
    · rw [if_pos (by omega), if_neg (by omega), if_pos (by omega)]; omega
    · rw [if_neg (by omega), if_pos (by omega), if_neg (by omega)]; omega

theorem add (m n : Nat) : nat (m + n + 1) = nat m * nat n + nat (m + 1) * nat (n + 1) := by
  induction m generalizing n with
  | zero => simp only [nat, Nat.zero_add, Nat.zero_mul, Nat.one_mul]
  | succ m ih => rw [Nat.add_right_comm m, Nat.add_assoc m, ih]; simp only [nat, Nat.mul_add, Nat.add_mul]; omega

theorem odd (n : Nat) : nat (2 * n + 1) = nat n * nat n + nat (n + 1) * nat (n + 1) := by rw [Nat.two_mul, add]
theorem even (n : Nat) : nat (2 * n + 2) = nat (n + 1) * (2 * nat n + nat (n + 1)) := by
  rw [show 2 * n + 2 = n + (n + 1) + 1 by omega, add]
  simp only [nat, Nat.two_mul, Nat.mul_add, Nat.mul_comm (nat n)]; omega

/-- F(n) and F(n + 1), by doubling. The fuel only affects speed. -/
def pair (fuel : Nat) : Nat → Nat × Nat :=
  fuel.rec (fun n => (nat n, nat (n + 1))) fun _ half n => bif n == 0 then (0, 1) else
    match half (n / 2) with
    | (a, b) => bif n % 2 == 0 then (b * (2 * a + b) - (a * a + b * b), a * a + b * b)
      else (a * a + b * b, b * (2 * a + b))

theorem pair_eq (fuel) : ∀ n, pair fuel n = (nat n, nat (n + 1)) := by
  induction fuel with
  | zero => exact fun _ => rfl
  | succ fuel ih =>
    intro n; unfold pair at ih ⊢; dsimp only at ih ⊢; rw [ih]
    simp only [← odd, ← even, Bool.cond_eq_ite, beq_iff_eq]; split
    · subst n; rfl
    · split
      · rw [show 2 * (n / 2) = n by omega, nat, Nat.add_sub_cancel_left]
      · rw [show 2 * (n / 2) + 2 = n + 1 by omega, show 2 * (n / 2) + 1 = n by omega]

def fast (k : Int) : Int := if k < 0 ∧ k % 2 = 0 then -(pair 64 k.natAbs).1 else (pair 64 k.natAbs).1
theorem fast_eq (k) : fast k = int k := by rw [fast, pair_eq, int]
end Fibonacci

theorem fact_fib (n : ℝ) : Integer n → Integer (fib n) ∧ (n ≥ 0 → fib n ≥ 0) ∧ (n ≥ 1 → fib n ≥ 1) := by
  rintro ⟨k, rfl⟩; refine ⟨.cast _, ?_⟩; rw [fib_int]; to_int; constructor <;> intro h
  · rw [Fibonacci.int, if_neg (by omega)]; omega
  · obtain ⟨n, rfl⟩ := Int.eq_succ_of_zero_lt h
    exact Fibonacci.int_nat (n + 1) ▸ Int.ofNat_le.2 (Fibonacci.pos n)

theorem fact_fib_step (n : ℝ) : Integer n → fib n = fib (n - 1) + fib (n - 2) := by
  rintro ⟨k, rfl⟩; to_int; simp only [fib_int]; rw [← Cast.add, ← Fibonacci.step]

theorem fact_lucas (n : ℝ) : Integer n → lucas n = fib (n - 1) + fib (n + 1) := fun _ => rfl

def evaluate_fib := Evaluator.unary fib (fun x => x.toInt?.map fun k => .int (Fibonacci.fast k)) fun h => by
  obtain ⟨k, e, rfl⟩ := Option.map_eq_some_iff.1 h
  rw [Number.toInt?_real e, fib_int, Number.int_real, Fibonacci.fast_eq]

def evaluate_lucas := Evaluator.unary lucas
    (fun x => x.toInt?.map fun k => .int (Fibonacci.fast (k - 1) + Fibonacci.fast (k + 1))) fun h => by
  obtain ⟨k, e, rfl⟩ := Option.map_eq_some_iff.1 h
  rw [Number.toInt?_real e, lucas_int, Number.int_real, Fibonacci.fast_eq, Fibonacci.fast_eq]

end
end Gnomon
