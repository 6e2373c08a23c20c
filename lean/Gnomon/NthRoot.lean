import Gnomon.Arithmetic
import Gnomon.Powers
import Gnomon.Surd
/-! ## Roots of any order -/
namespace Gnomon
noncomputable section
open Lean.Grind Std

/-- The number with the sign of `x` whose power is `x`. -/
def nthRoot (n x : ℝ) : ℝ := @Classical.epsilon ℝ ⟨0⟩ fun r => r ^ n = x ∧ (x ≥ 0 ↔ r ≥ 0)

namespace NthRoot
/-- Between 0 and `m`, a power rises no faster than some line. -/
theorem slope {m : ℝ} (pos : 0 < m) (n : Nat) : ∃ k, 0 < k ∧ ∀ a b : ℝ, 0 ≤ a → a ≤ b → b ≤ m → b ^ n - a ^ n ≤ k * (b - a) := by
  induction n with
  | zero => exact ⟨1, OrderedRing.zero_lt_one, fun a b _ _ _ => by rw [Semiring.pow_zero, Semiring.pow_zero]; grind only⟩
  | succ n ih =>
    obtain ⟨k, p, h⟩ := ih; have := OrderedRing.mul_pos p pos; have := Powers.pos pos n
    refine ⟨k * m + m ^ n, by clear h; grind only, fun a b l o u => ?_⟩
    have gap := OrderedAdd.sub_nonneg_iff.2 o
    have one := le_trans (OrderedRing.mul_le_mul_of_nonneg_right (h a b l o u) (le_trans l o))
      (OrderedRing.mul_le_mul_of_nonneg_left u (OrderedRing.mul_nonneg (le_of_lt p) gap))
    have two := OrderedRing.mul_le_mul_of_nonneg_right (Powers.le l (le_trans o u) n).2 gap
    rw [Semiring.pow_succ, Semiring.pow_succ]; clear h
    generalize a ^ n = x at *; generalize b ^ n = y at *; generalize m ^ n = z at *
    rw [show y * b - x * a = (y - x) * b + x * (b - a) by grind only,
      show (k * m + z) * (b - a) = k * (b - a) * m + z * (b - a) by grind only]
    exact OrderedAdd.add_le_add one two

theorem lt {a b : ℝ} (p : 0 ≤ a) (h : a < b) (n : Nat) : a ^ (n + 1) < b ^ (n + 1) := by
  have := (fact_power_grows_with_base ((n + 1 : Nat) : Int) a b ⟨.cast _, Cast.nonneg _, p, le_of_lt h⟩).2
    ⟨by to_int; omega, h⟩
  rwa [power_nat, power_nat] at this

theorem zero (n : Nat) : (0 : ℝ) ^ (n + 1) = 0 := by rw [Semiring.pow_succ, Semiring.mul_zero]

theorem of_nonneg {x : ℝ} (h : 0 ≤ x) (n : Nat) : ∃ r, 0 ≤ r ∧ r ^ (n + 1) = x := by
  have member : (0 : ℝ) ≤ 0 ∧ (0 : ℝ) ^ (n + 1) ≤ x := ⟨le_refl _, (zero n).symm ▸ h⟩
  have ⟨r, upper, least⟩ := ℝ.complete (fun y => 0 ≤ y ∧ y ^ (n + 1) ≤ x) 0 (x + 1) member fun y ⟨p, q⟩ =>
    Std.not_lt.1 fun l => by
      have one := (Powers.le OrderedRing.zero_le_one (show 1 ≤ y by clear member q; grind only) n).2
      have := OrderedRing.mul_le_mul_of_nonneg_right one p
      rw [Semiring.one_pow, Semiring.one_mul, ← Semiring.pow_succ] at this
      clear member one; generalize y ^ (n + 1) = z at *; grind only
  have r0 := upper 0 member; clear member
  have ⟨k, k0, rise⟩ := slope (m := r + 1) (by clear upper least; grind only) (n + 1)
  have step {e : ℝ} (p : 0 < e) : ∃ d, 0 < d ∧ k * d = e :=
    ⟨k⁻¹ * e, OrderedRing.mul_pos (Field.IsOrdered.inv_pos_iff.2 k0) p, by
      rw [← Semiring.mul_assoc, Field.mul_inv_cancel (Std.ne_of_lt k0).symm, Semiring.one_mul]⟩
  generalize hf : (fun y : ℝ => y ^ (n + 1)) = f; simp only [fun y => congrFun hf y] at *; clear hf
  refine ⟨r, r0, le_antisymm (Std.not_lt.1 fun l => ?_) (Std.not_lt.1 fun l => ?_)⟩
  · -- The least upper bound could be lowered.
    have ⟨d, d0, e⟩ := step (e := f r - x) (by clear upper least rise step; grind only)
    refine absurd (least (r - d) fun y s => ?_) (by clear upper least rise step e; grind only)
    have := rise y r s.1 (upper y s) (by clear upper least rise step e; grind only)
    have := (Field.IsOrdered.mul_le_mul_iff_of_pos_left k0).1
      (show k * d ≤ k * (r - y) by clear upper least rise step; generalize k * (r - y) = z at *; rw [e]; clear e; grind only)
    clear upper least rise step e; grind only
  · -- A greater number would be a member.
    have ⟨d, d0, e⟩ := step (e := x - f r) (by clear upper least rise step; grind only)
    have ⟨c, c0, c1, cd⟩ : ∃ c, 0 < c ∧ c ≤ 1 ∧ c ≤ d := (le_total (a := d) (b := 1)).elim
      (fun h => ⟨d, d0, h, le_refl _⟩) fun h => ⟨1, OrderedRing.zero_lt_one, le_refl _, h⟩
    have p := OrderedRing.mul_le_mul_of_nonneg_left cd (le_of_lt k0); rw [e] at p; clear e step least
    have q := rise r (r + c) r0 (by clear upper rise p; grind only) (by clear upper rise p; grind only)
    rw [show r + c - r = c by clear upper rise p q; grind only] at q; clear rise; generalize k * c = z at *
    have := upper (r + c) (by clear upper; grind only); clear upper; grind only

theorem neg_pow (x : ℝ) (n : Nat) : (-x) ^ n = (-1) ^ n * x ^ n := by
  rw [← CommSemiring.mul_pow, Ring.neg_mul, Semiring.one_mul]

theorem unique {a b : ℝ} {n : Nat} (e : a ^ (n + 1) = b ^ (n + 1)) (s : a ≥ 0 ↔ b ≥ 0) : a = b := by
  have nonneg {a b : ℝ} (p : 0 ≤ a) (q : 0 ≤ b) (e : a ^ (n + 1) = b ^ (n + 1)) : a = b :=
    le_antisymm (Std.not_lt.1 fun l => Std.ne_of_lt (lt q l n) e.symm) (Std.not_lt.1 fun l => Std.ne_of_lt (lt p l n) e)
  by_cases p : a ≥ 0
  · exact nonneg p (s.1 p) e
  · have := nonneg (a := -a) (b := -b) (by clear e nonneg; grind only) (by clear e nonneg; grind only)
      (by rw [neg_pow a, neg_pow b, e])
    clear e nonneg; grind only

theorem eq {r x : ℝ} {n : Nat} (e : r ^ (n + 1) = x) (s : x ≥ 0 ↔ r ≥ 0) : nthRoot ((n + 1 : Nat) : Int) x = r :=
  have ⟨p, q⟩ := Classical.epsilon_spec_aux ⟨0⟩ (fun r : ℝ => r ^ (((n + 1 : Nat) : Int) : ℝ) = x ∧ (x ≥ 0 ↔ r ≥ 0))
    ⟨r, (power_nat ..).trans e, s⟩
  unique (((power_nat ..).symm.trans p).trans e.symm) (q.symm.trans s)

/-- The floor of a root, one bit at a time. -/
def floorOf (n m : Nat) : Nat := (m.log2 / n + 1).rec (motive := fun _ => Nat → Nat) id
  (fun bit again r => bif Nat.ble ((r + 2 ^ bit) ^ n) m then again (r + 2 ^ bit) else again r) 0

def ofRational (n : Nat) (q : Rat) : Rat := mkRat (q.num.sign * floorOf n q.num.natAbs) (floorOf n q.den)

def guesses (n : Nat) : Number → List Number
  | .rat q => [.rat (ofRational n q), guessRoot (ofRational (n / 2) q)]
  | x => [x]

def isRoot (n : Nat) (x r : Number) : Bool :=
  (r.pow n).any x.same && x.sign.any fun s => r.sign.any fun t => (s == .lt) == (t == .lt)
end NthRoot

theorem fact_root (n x : ℝ) : Integer n ∧ n ≥ 1 ∧ (x ≥ 0 ∨ Odd n) → nthRoot n x ^ n = x ∧ (x ≥ 0 ↔ nthRoot n x ≥ 0) := by
  rintro ⟨⟨k, rfl⟩, l, h⟩; to_int at l; obtain ⟨n, e⟩ := Int.eq_succ_of_zero_lt l
  refine Classical.epsilon_spec_aux ⟨0⟩ (fun r : ℝ => r ^ (k : ℝ) = x ∧ (x ≥ 0 ↔ r ≥ 0)) ?_
  have power (r : ℝ) : r ^ (k : ℝ) = r ^ (n + 1) := e ▸ power_nat r (n + 1)
  by_cases p : x ≥ 0
  · have ⟨r, q, e⟩ := NthRoot.of_nonneg p n; exact ⟨r, (power r).trans e, fun _ => q, fun _ => p⟩
  have ⟨j, odd⟩ := h.resolve_left p
  have minus : (-1 : ℝ) ^ (n + 1) = -1 := power _ ▸ ((fact_power_of_minus_one k (.cast k)).resolve_left fun ⟨⟨i, even⟩, _⟩ => by
    have : (i : ℝ) + i = j + j + 1 := by clear power e h; grind only
    to_int at this; omega).2
  clear odd h e
  have ⟨r, q, e⟩ := NthRoot.of_nonneg (x := -x) (by clear power minus; grind only) n
  refine ⟨-r, by rw [power, NthRoot.neg_pow, minus, e]; clear power minus e; grind only, fun h => (p h).elim, fun h => ?_⟩
  rw [show r = 0 by clear power minus e; grind only, NthRoot.zero] at e; clear power minus; grind only

def evaluate_nthRoot := Evaluator.binary nthRoot
    (fun k x => k.toNat?.bind fun | 0 => none | n + 1 => (NthRoot.guesses (n + 1) x).find? (NthRoot.isRoot (n + 1) x))
  fun h => by
    obtain ⟨_ | n, e, h⟩ := Option.bind_eq_some_iff.1 h; cases h
    have := List.find?_some h; simp only [NthRoot.isRoot, Bool.and_eq_true, Option.any_eq_true] at this
    obtain ⟨⟨_, p, same⟩, s, a, t, b, signs⟩ := this
    rw [Number.toNat?_real e]; refine NthRoot.eq ((Number.pow_real p).trans (Number.same_real same).symm) ?_
    rw [ge_iff_le, ge_iff_le, ← Std.not_lt, ← Std.not_lt, ← (Number.sign_real a).1, ← (Number.sign_real b).1]
    revert signs; cases s <;> cases t <;> decide

end
end Gnomon
