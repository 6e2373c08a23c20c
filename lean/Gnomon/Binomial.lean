import Gnomon.Rising
/-! ## Binomial coefficients -/
namespace Gnomon
noncomputable section
open Lean.Grind Std

open Classical in
def binomial (x k : ℝ) := if k < 0 then 0 else falling x k / factorial k

namespace Binomial
variable (x : ℝ) (n : Nat)
theorem negative {k : Int} (h : k < 0) : binomial x k = 0 := if_pos (by to_int; exact h)
theorem nat : binomial x (n : Int) = falling x (n : Int) / (Factorial.nat n : Int) :=
  factorial_nat n ▸ if_neg (Std.not_lt.2 (Cast.nonneg n))
theorem times : binomial x (n : Int) * (Factorial.nat n : Int) = falling x (n : Int) := by
  rw [nat, Field.div_mul_cancel]; have := Factorial.pos n; to_int; omega
theorem cancel {a b : ℝ} {n : Nat} (p : 0 < n) (h : a * (n : Int) = b * (n : Int)) : a = b :=
  have le {a b : ℝ} := Field.IsOrdered.mul_le_mul_iff_of_pos_right (a := a) (b := b) (c := (n : Int)) (by to_int; omega)
  le_antisymm (le.1 (le_of_eq h)) (le.1 (le_of_eq h.symm))
theorem zero : binomial x ((0 : Nat) : Int) = 1 :=
  cancel (Factorial.pos 0) (by rw [times, falling, Rising.zero, Semiring.one_mul]; exact Cast.one.symm)

theorem succ :
    binomial x ((n + 1 : Nat) : Int) * ((n + 1 : Nat) : Int) = (x - (n : Int)) * binomial x (n : Int) :=
  cancel (Factorial.pos n) <| by
    rw [Semiring.mul_assoc, Semiring.mul_assoc, times, ← Cast.mul]; refine (times x (n + 1)).trans ?_
    rw [falling, Rising.first, Rising.cast_succ, show ∀ y : ℝ, x - (y + 1) + 1 = x - y by grind, falling]

theorem absorb :
    binomial x ((n + 1 : Nat) : Int) * ((n + 1 : Nat) : Int) = x * binomial (x - 1) (n : Int) :=
  cancel (Factorial.pos n) <| by
    rw [Semiring.mul_assoc, Semiring.mul_assoc, times, ← Cast.mul]; refine (times x (n + 1)).trans ?_
    rw [falling, Rising.succ, Rising.cast_succ, falling, show ∀ y : ℝ, x - (y + 1) + 1 + y = x by grind,
      show ∀ y : ℝ, x - (y + 1) = x - 1 - y by grind]

theorem pascal :
    binomial x ((n + 1 : Nat) : Int) = binomial (x - 1) ((n + 1 : Nat) : Int) + binomial (x - 1) (n : Int) :=
  cancel n.succ_pos <| by
    rw [Semiring.right_distrib, absorb, succ, Rising.cast_succ]
    generalize binomial _ _ = b, ((n : Int) : ℝ) = y; grind

theorem beyond {m n : Nat} (h : m < n) : binomial (m : Int) (n : Int) = 0 := by
  induction h <;> refine cancel (Nat.succ_pos _) ((succ ..).trans ?_) <;>
    simp only [AddCommGroup.sub_self, Semiring.zero_mul, Semiring.mul_zero, *]

theorem integer : ∀ a : Int, Integer (binomial a (n : Int)) := by
  induction n with
  | zero => exact fun _ => zero _ ▸ .numeral 1
  | succ n ih =>
    -- Pascal's rule carries the claim from 0 in both directions.
    have step (a b : Int) (e : a - 1 = b) :
        Integer (binomial a ((n + 1 : Nat) : Int)) ↔ Integer (binomial b ((n + 1 : Nat) : Int)) := by
      rw [pascal a, ← Cast.one, ← Cast.sub, e]
      exact ⟨fun h => by have := h.sub (ih b); rwa [AddCommGroup.add_sub_cancel] at this, (·.add (ih b))⟩
    have start : Integer (binomial ((0 : Nat) : Int) ((n + 1 : Nat) : Int)) := beyond n.succ_pos ▸ .numeral 0
    intro a; obtain ⟨m, rfl | rfl⟩ := a.eq_nat_or_neg <;> induction m <;> try exact start
    · rename_i m h; exact (step _ m (by omega)).2 h
    · rename_i m h; exact (step (-m) _ (by omega)).1 h

def choose (m n : Nat) := Factorial.nat m / (Factorial.nat n * Factorial.nat (m - n))

theorem choose_spec {m n : Nat} (h : n ≤ m) : binomial (m : Int) (n : Int) = (choose m n : Int) ∧
    choose m n * (Factorial.nat n * Factorial.nat (m - n)) = Factorial.nat m := by
  have e := fact_rising_factorial (n : Int) ((m : Int) - (n : Int) + 1)
    ⟨.cast _, Cast.nonneg n, by to_int; exact ⟨.cast _, by omega⟩⟩
  have ⟨c, p⟩ := integer n m
  rw [← falling, ← times, p] at e; to_int at e
  rw [show (m - n + 1 - 1 : Int) = (m - n : Nat) by omega, show (m - n + 1 + n - 1 : Int) = m by omega,
    factorial_nat, factorial_nat, ← Cast.mul, Cast.eq, Int.mul_assoc, ← Int.natCast_mul] at e
  have q : (choose m n : Int) = c := by
    have := Nat.mul_pos (Factorial.pos n) (Factorial.pos (m - n))
    rw [choose, Int.natCast_ediv, ← e, Int.mul_ediv_cancel _ (by omega)]
  subst q; exact ⟨p, Int.ofNat_inj.1 e⟩

theorem symmetry {m n : Nat} (h : n ≤ m) :
    binomial (m : Int) ((m - n : Nat) : Int) = binomial (m : Int) (n : Int) := by
  rw [(choose_spec h).1, (choose_spec (m.sub_le n)).1, choose, choose, Nat.sub_sub_self h, Nat.mul_comm]

def share (n : Nat) : Number := .rat (Rat.ofInt (Factorial.fast n))⁻¹
theorem share_real : (share n).real * falling x (n : Int) = binomial x (n : Int) := by
  rw [nat, Field.div_eq_mul_inv, share, Number.real, ofRat.inv, Factorial.fast_eq, CommSemiring.mul_comm,
    ← ofRat.int (Factorial.nat n)]; rfl

def number (x : Number) (n : Nat) := (share n).mul (Falling.number x n)
theorem number_real (x n) : (number x n).real = binomial x.real (n : Int) := by
  rw [number, Number.mul_real, Falling.number_real, share_real]

/-- A natural top allows the shorter of two products. -/
def shortest (x : Number) (n : Nat) : Number := match x.toNat? with
  | some m => if m < n then .int 0 else if m < 2 * n then number x (m - n) else number x n
  | none => number x n
theorem shortest_real (x n) : (shortest x n).real = binomial x.real (n : Int) := by
  unfold shortest; repeat' split
  any_goals exact number_real ..
  · rw [Number.toNat?_real (x := x) ‹_›, beyond ‹_›, Number.int_real, Cast.zero]
  · rw [number_real, Number.toNat?_real (x := x) ‹_›, symmetry (by omega)]
end Binomial

theorem fact_binomial (k x : ℝ) : Integer k → (k < 0 → binomial x k = 0) ∧ (k = 0 → binomial x k = 1) :=
  fun _ => ⟨fun h => if_pos h, fun h => (congrArg _ (h.trans Cast.zero.symm)).trans (Binomial.zero x)⟩

theorem fact_binomial_of_integer (k x : ℝ) : Integer k ∧ Integer x → Integer (binomial x k) ∧ (x ≥ 0 →
    binomial x k ≥ 0 ∧ (k > x → binomial x k = 0) ∧ (k = x → binomial x k = 1) ∧
      (k ≥ 0 ∧ k ≤ x → binomial x k ≥ 1)) := by
  rintro ⟨⟨k, rfl⟩, a, rfl⟩; by_cases h : k < 0
  · rw [Binomial.negative _ h]; exact ⟨.numeral 0, by to_int; simp only [implies_true, true_and]; omega⟩
  obtain ⟨n, rfl⟩ := Int.eq_ofNat_of_zero_le (Int.not_lt.1 h)
  refine ⟨Binomial.integer n a, fun p => ?_⟩
  to_int at p; obtain ⟨m, rfl⟩ := Int.eq_ofNat_of_zero_le p
  by_cases l : m < n
  · rw [Binomial.beyond l]; to_int; simp only [implies_true, true_and]; omega
  have ⟨e, product⟩ := Binomial.choose_spec (Nat.not_lt.1 l)
  have := Nat.pos_of_mul_pos_right (product ▸ Factorial.pos m)
  have : n = m → Binomial.choose m n = 1 := by
    rintro rfl; rw [Binomial.choose, Nat.sub_self, Factorial.nat, Nat.mul_one, Nat.div_self (Factorial.pos n)]
  rw [e]; to_int; omega

theorem fact_binomial_step (k x : ℝ) : Integer k → k * binomial x k = (x - k + 1) * binomial x (k - 1) := by
  rintro ⟨k, rfl⟩; rw [show (k : ℝ) - 1 = (k - 1 : Int) by to_int]
  match k with
  | (n + 1 : Nat) =>
    rw [CommSemiring.mul_comm, Binomial.succ, Rising.cast_succ, show ∀ y : ℝ, x - (y + 1) + 1 = x - y by grind,
      show ((n + 1 : Nat) - 1 : Int) = n by omega]
  | 0 => rw [Binomial.negative x (k := 0 - 1) (by omega), Cast.zero, Semiring.zero_mul, Semiring.mul_zero]
  | .negSucc n =>
    rw [Binomial.negative x (by omega), Binomial.negative x (by omega), Semiring.mul_zero, Semiring.mul_zero]

theorem fact_binomial_factorial (k x : ℝ) : Integer x ∧ Integer k ∧ k ≥ 0 ∧ k ≤ x →
    binomial x k * factorial k * factorial (x - k) = factorial x := by
  intro ⟨i, j, p, h⟩; obtain ⟨n, rfl⟩ := Natural.nat ⟨j, p⟩; obtain ⟨m, rfl⟩ := Natural.nat ⟨i, le_trans p h⟩
  replace h := Int.ofNat_le.1 ((Cast.le ..).1 h); have ⟨e, product⟩ := Binomial.choose_spec h
  rw [e, ← Cast.sub, ← Int.ofNat_sub h, factorial_nat, factorial_nat, factorial_nat, ← product, ← Nat.mul_assoc]
  simp only [Int.natCast_mul, Cast.mul]

theorem fact_pascal (k x : ℝ) : Integer k → binomial x k = binomial (x - 1) k + binomial (x - 1) (k - 1) := by
  rintro ⟨k, rfl⟩; rw [show (k : ℝ) - 1 = (k - 1 : Int) by to_int]
  match k with
  | (n + 1 : Nat) => rw [Binomial.pascal x, show ((n + 1 : Nat) - 1 : Int) = n by omega]
  | (0 : Nat) => rw [Binomial.zero, Binomial.zero, Binomial.negative _ (by omega), Semiring.add_zero]
  | .negSucc n => simp (disch := omega) only [Binomial.negative, Semiring.add_zero]

def evaluate_binomial := Evaluator.binary binomial
    (fun x k => k.toInt?.map fun | .ofNat n => Binomial.shortest x n | .negSucc _ => .int 0) fun h => by
  obtain ⟨n | n, e, rfl⟩ := Option.map_eq_some_iff.1 h <;> rw [Number.toInt?_real e]
  · exact (Binomial.shortest_real ..).symm
  · rw [Binomial.negative _ (Int.negSucc_lt_zero n), Number.int_real, Cast.zero]

def expand_binomial := Expander.counted binomial (fun p k => k.toInt?.map fun
    | .ofNat n => (Poly.const (Binomial.share n)).mul (Falling.poly p n) | .negSucc _ => []) fun V _ _ _ h => by
  obtain ⟨n | n, e, rfl⟩ := Option.map_eq_some_iff.1 h <;> rw [Number.toInt?_real e]
  · rw [Poly.mul_real, Poly.const_real, Falling.poly_real, Binomial.share_real]; rfl
  · exact Binomial.negative _ (Int.negSucc_lt_zero n)

end
end Gnomon
