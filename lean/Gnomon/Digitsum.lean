import Gnomon.Divisibility
import Gnomon.Number
/-! ## Sums of digits -/
namespace Gnomon
noncomputable section

def Digitsum.nat (b n : Nat) : Nat := if _ : 2 ≤ b ∧ 0 < n then nat b (n / b) + n % b else 0
decreasing_by exact Nat.div_lt_self (And.right ‹_›) (And.left ‹_›)

def digitsum (b n : ℝ) : ℝ := (Digitsum.nat (toInt b).toNat (toInt n).toNat : Int)

namespace Digitsum
variable {b : Nat}

theorem cast (b n : Nat) : digitsum (b : Int) (n : Int) = (nat b n : Int) := by
  rw [digitsum, toInt_cast, toInt_cast, Int.toNat_natCast, Int.toNat_natCast]

theorem base {x : ℝ} (i : Integer x) (l : x ≥ 2) : ∃ b : Nat, x = (b : Int) ∧ 2 ≤ b := by
  obtain ⟨k, rfl⟩ := i; rw [Cast.two_le] at l; exact ⟨k.toNat, congrArg _ (by omega), by omega⟩

theorem zero : nat b 0 = 0 := by rw [nat]; simp

theorem last (h : 2 ≤ b) : ∀ n, nat b n = nat b (n / b) + n % b
  | 0 => by simp
  | n + 1 => by rw [nat, dif_pos ⟨h, n.succ_pos⟩]

theorem step (h : 2 ≤ b) (q) {r} (l : r < b) : nat b (b * q + r) = nat b q + r := by
  rw [last h, Nat.mul_add_div (by omega), Nat.mul_add_mod, Nat.div_eq_of_lt l, Nat.mod_eq_of_lt l, Nat.add_zero]

theorem pos (h : 2 ≤ b) (n) : 0 < n → 0 < nat b n := by
  induction n using Nat.strongRecOn with | _ n ih
  intro l; have := ih _ (Nat.div_lt_self l h); have := n.div_add_mod b
  rw [last h]; generalize n / b = q at *; cases q <;> omega

theorem cut (h : 2 ≤ b) (k : Nat) : ∀ n, nat b n = nat b (n / b ^ k) + nat b (n % b ^ k) := by
  induction k with
  | zero => simp [Nat.mod_one, zero]
  | succ k ih =>
    intro n; rw [last h n, last h (n % _), ih (n / b), Nat.pow_succ', Nat.div_div_eq_div_mul,
      Nat.mod_mul_right_div_self, Nat.mod_mul_right_mod, Nat.add_assoc]

/-- For up to 2^depth digits. Halving keeps the recursion shallow. -/
def halving (b depth : Nat) : Nat → Nat :=
  depth.rec id fun k half n => Nat.add (half (Nat.div n (b.pow (Nat.pow 2 k)))) (half (Nat.mod n (b.pow (Nat.pow 2 k))))

theorem halving_eq (h : 2 ≤ b) : ∀ k n, n < b ^ 2 ^ k → halving b k n = nat b n
  | 0, n, l => show n = _ by simpa [zero] using (step h 0 (r := n) (by simpa using l)).symm
  | k + 1, n, l => by
    rw [Nat.pow_succ, Nat.mul_two, Nat.pow_add] at l
    rw [cut h (2 ^ k), ← halving_eq h k _ (Nat.div_lt_of_lt_mul l),
      ← halving_eq h k _ (Nat.mod_lt _ (Nat.pow_pos (by omega)))]; rfl
end Digitsum

theorem fact_digitsum (b n : ℝ) : Integer b ∧ b ≥ 2 ∧ Integer n ∧ n ≥ 0 →
    Integer (digitsum b n) ∧ (n = 0 → digitsum b n = 0) ∧ (n ≥ 1 → digitsum b n ≥ 1) := by
  rintro ⟨i, l, k⟩; obtain ⟨b, rfl, h⟩ := Digitsum.base i l; obtain ⟨n, rfl⟩ := Natural.nat k
  rw [Digitsum.cast]; refine ⟨.cast _, ?_⟩; to_int
  exact ⟨fun e => by rw [Int.natCast_eq_zero.1 e, Digitsum.zero]; rfl, by have := Digitsum.pos h n; omega⟩

theorem fact_digitsum_step (b q r : ℝ) : Integer b ∧ b ≥ 2 ∧ Integer q ∧ q ≥ 0 ∧ Integer r ∧ r ≥ 0 ∧ r < b →
    digitsum b (b * q + r) = digitsum b q + r := by
  rintro ⟨i, l, j, q0, k, r0, small⟩; obtain ⟨b, rfl, h⟩ := Digitsum.base i l
  obtain ⟨q, rfl⟩ := Natural.nat ⟨j, q0⟩; obtain ⟨r, rfl⟩ := Natural.nat ⟨k, r0⟩
  rw [← Cast.mul, ← Cast.add, ← Int.natCast_mul, ← Int.natCast_add, Digitsum.cast, Digitsum.cast,
    Digitsum.step h q (Int.ofNat_lt.1 ((Cast.lt ..).1 small)), Int.natCast_add, Cast.add]

def evaluate_digitsum := Evaluator.binary digitsum (fun x y => x.toNat?.bind fun b => y.toNat?.bind fun n =>
    let k := (n.log2 / b.log2).log2 + 1
    if 2 ≤ b ∧ n < b ^ 2 ^ k then some (.int (.ofNat (Digitsum.halving b k n))) else none) fun h => by
  have ⟨_, p, h⟩ := Option.bind_eq_some_iff.1 h; have ⟨_, q, h⟩ := Option.bind_eq_some_iff.1 h
  obtain ⟨⟨l, k⟩, rfl⟩ := Option.ite_some_none_eq_some.1 h
  rw [Number.toNat?_real p, Number.toNat?_real q, Digitsum.cast, Digitsum.halving_eq l _ _ k, Number.int_real]; rfl

end
end Gnomon
