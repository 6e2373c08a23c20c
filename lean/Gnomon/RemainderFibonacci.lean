import Gnomon.Remainder
import Gnomon.Fibonacci
/-! ## Remainders of Fibonacci and Lucas numbers -/
namespace Gnomon.Rule
noncomputable section

/-- From F(k) and F(k + 1) to F(2k + bit) and F(2k + bit + 1), modulo m. -/
def fibonacciStep (m bit a b : Nat) : Nat × Nat :=
  withNumeral ((a * a % m + b * b % m) % m) fun odd => withNumeral (b * ((a + (a + b) % m) % m) % m) fun even =>
    bit.rec (withNumeral ((even + odd * (m - 1) % m) % m) (·, odd)) fun _ _ => (odd, even)

def FibonacciPair (m k : Nat) (p : Nat × Nat) :=
  Leaves (Fibonacci.nat k : Int) m p.1 ∧ Leaves (Fibonacci.nat (k + 1) : Int) m p.2

theorem FibonacciPair.step {m k p bit} (positive : 0 < m) (small : bit < 2) (h : FibonacciPair m k p) :
    FibonacciPair m (k * 2 + bit) (fibonacciStep m bit p.1 p.2) := by
  have ⟨a, b⟩ := h; have odd := (a.mul a).add (b.mul b); have even := b.mul (a.add (a.add b))
  simp only [← Cast.add, ← Cast.mul, ← Int.natCast_add, ← Int.natCast_mul] at odd even
  rw [← Fibonacci.odd] at odd; rw [← Nat.add_assoc, ← Nat.two_mul, ← Fibonacci.even] at even
  simp only [fibonacciStep, withNumeral_eq, Nat.mul_comm k]
  match bit, small with
  | 1, _ => exact ⟨odd, even⟩
  | 0, _ =>
    have := even.add (odd.neg positive)
    rw [← Cast.neg, ← Cast.add, Fibonacci.nat, Int.natCast_add, Int.add_right_comm, Int.add_right_neg,
      Int.zero_add] at this
    exact ⟨this, odd⟩

/-- A step for each of the 2^`depth` bits of `n`. It takes them by halves, which keeps the kernel's stack shallow. -/
def fibonacciSteps (m depth : Nat) : (n : Nat) → Nat × Nat → Nat × Nat :=
  depth.rec (fun n p => p.rec (fibonacciStep m n)) fun d again n p =>
    (again (Nat.div n (Nat.pow 2 (Nat.pow 2 d))) p).rec fun a b => again (Nat.mod n (Nat.pow 2 (Nat.pow 2 d))) (a, b)

theorem FibonacciPair.steps {m d k n p} (positive : 0 < m) (small : n < 2 ^ ((2 : Nat) ^ d : Nat))
    (h : FibonacciPair m k p) : FibonacciPair m (k * 2 ^ ((2 : Nat) ^ d : Nat) + n) (fibonacciSteps m d n p) := by
  induction d generalizing k n p with
  | zero => exact h.step positive small
  | succ d ih =>
    rw [Nat.pow_succ, Nat.pow_mul, Nat.pow_two] at small ⊢
    have := ih (Nat.mod_lt n (Nat.two_pow_pos _)) (ih (Nat.div_lt_of_lt_mul small) h)
    rwa [Nat.add_mul, Nat.add_assoc, Nat.div_add_mod', Nat.mul_assoc] at this

def Calculation.fibonacciPair (n : Calculation) (σ : Memory) (m : Nat) : Option (Nat × Nat) := n.withNatural σ fun n =>
  ((List.range 20).find? fun d => Nat.blt n (2 ^ ((2 : Nat) ^ d : Nat))).map (fibonacciSteps m · n (0, 1))

theorem Calculation.fibonacciPair_sound {n : Calculation} {σ ρ m p} (s : Agrees σ ρ) (positive : 0 < m)
    (h : n.fibonacciPair σ m = some p) : ∃ k : Nat, n.value ρ = (k : Int) ∧ FibonacciPair m k p := by
  obtain ⟨k, e, h⟩ := n.withNatural_sound s h; obtain ⟨d, found, rfl⟩ := Option.map_eq_some_iff.1 h
  have small := List.find?_some found
  have := FibonacciPair.steps (k := 0) (p := (0, 1)) positive (Nat.blt_eq.mp small) ⟨.nat .., .nat ..⟩
  rw [Nat.zero_mul, Nat.zero_add] at this; exact ⟨k, e, this⟩

def Remainder.fib (n : Calculation) : Remainder where
  value ρ := Gnomon.fib (n.value ρ)
  run σ m := (n.fibonacciPair σ m).map (·.1)
  sound s m h := by
    obtain ⟨_, p, rfl⟩ := Option.map_eq_some_iff.1 h; have ⟨k, e, a, _⟩ := n.fibonacciPair_sound s m p
    rwa [e, fib_int, Fibonacci.int_nat]

def Remainder.lucas (n : Calculation) : Remainder where
  value ρ := Gnomon.lucas (n.value ρ)
  run σ m := (n.fibonacciPair σ m).map fun p => ((p.2 + p.1 * (m - 1) % m) % m + p.2) % m
  sound s m h := by
    obtain ⟨_, p, rfl⟩ := Option.map_eq_some_iff.1 h; have ⟨k, e, a, b⟩ := n.fibonacciPair_sound s m p
    have step := Fibonacci.step (k + 1); rw [Int.add_sub_cancel, show (k + 1 - 2 : Int) = k - 1 by omega] at step
    rw [← Fibonacci.int_nat] at a b
    rw [e, lucas_int, show Fibonacci.int (k - 1) = Fibonacci.int (k + 1) + -Fibonacci.int k by omega, Cast.add,
      Cast.add, Cast.neg]
    exact (b.add (a.neg m)).add b

end
end Gnomon.Rule
