import Gnomon.Absolute
/-! ## The limit of a sequence -/
namespace Gnomon.Limit
noncomputable section
open Lean.Grind Std OrderedRing
export Cauchy (Eventually)
variable {a b c : Nat → ℝ} {x y : ℝ}

/-- Linear arithmetic, which leaves quantified hypotheses alone. -/
scoped macro "linear" : tactic => `(tactic| grind (ematch := 0) only)

theorem abs_le : abs x ≤ y ↔ x ≤ y ∧ -x ≤ y := by unfold abs; linear
theorem abs_lt : abs x < y ↔ x < y ∧ -x < y := by unfold abs; linear
theorem le_abs (x : ℝ) : x ≤ abs x ∧ -x ≤ abs x := abs_le.1 (le_refl _)
theorem abs_nonneg (x : ℝ) : 0 ≤ abs x := by have := le_abs x; linear
theorem abs_eq (h : 0 ≤ x) : abs x = x := (fact_abs x).1 h
theorem abs_neg (x : ℝ) : abs (-x) = abs x := by unfold abs; linear
theorem abs_mul (x y : ℝ) : abs (x * y) = abs x * abs y := by
  have sign (x : ℝ) : abs x = x ∨ abs x = -x := by unfold abs; split <;> simp
  rw [← abs_eq (mul_nonneg (abs_nonneg x) (abs_nonneg y))]
  rcases sign x with p | p <;> rcases sign y with q | q <;> simp only [p, q, Ring.neg_mul, Ring.mul_neg, abs_neg]

theorem half (h : 0 < x) : 0 < x / 2 := by linear
theorem inv_pos (h : 0 < x) : 0 < x⁻¹ := Field.IsOrdered.inv_pos_iff.2 h
theorem cancel (h : 0 < x) : x * x⁻¹ = 1 := Field.mul_inv_cancel (Std.ne_of_lt h).symm
theorem over (p : 0 < x) (q : 0 < y) : ∃ z, 0 < z ∧ z * y = x :=
  ⟨x * y⁻¹, mul_pos p (inv_pos q), by rw [Semiring.mul_assoc, CommSemiring.mul_comm _ y, cancel q, Semiring.mul_one]⟩
theorem cast_zero : ((0 : Nat) : ℝ) = 0 := Semiring.natCast_zero
theorem cast_succ (n : Nat) : ((n + 1 : Nat) : ℝ) = n + 1 := Semiring.natCast_succ n
theorem cast_nonneg (n : Nat) : (0 : ℝ) ≤ n := Cast.nat n ▸ Cast.nonneg n
theorem succ_pos (n : Nat) : (0 : ℝ) < n + 1 := by have := cast_nonneg n; generalize (n : ℝ) = x at *; linear

theorem always {P : Nat → Prop} (h : ∀ n, P n) : Eventually P := ⟨0, fun n _ => h n⟩
theorem sometime {P : Nat → Prop} : Eventually P → ∃ n, P n | ⟨N, h⟩ => ⟨N, h N (Nat.le_refl N)⟩
theorem beyond (N : Nat) : Eventually (N ≤ ·) := ⟨N, fun _ => id⟩
theorem archimedes (x : ℝ) : Eventually fun n => x < n :=
  ⟨(toInt x + 1).toNat, fun n _ => lt_of_lt_of_le (toInt_spec x).2 (by to_int; omega)⟩
theorem rises {N : Nat} (h : ∀ n, N ≤ n → a n ≤ a (n + 1)) {m n} (p : N ≤ m) (q : m ≤ n) : a m ≤ a n := by
  induction q with
  | refl => exact le_refl _
  | step q ih => exact le_trans ih (h _ (Nat.le_trans p q))

def Tends (a : Nat → ℝ) (x : ℝ) := ∀ ε : ℝ, 0 < ε → Eventually fun n => abs (a n - x) < ε
def Converges (a : Nat → ℝ) := ∃ x, Tends a x
def Unbounded (a : Nat → ℝ) := ∀ x : ℝ, Eventually fun n => x < a n
/-- The limit, where there is one. -/
@[irreducible] def value (a : Nat → ℝ) : ℝ := @Classical.epsilon ℝ ⟨0⟩ (Tends a)

namespace Tends
theorem below (h : Tends a x) (l : x < y) : Eventually fun n => a n < y :=
  (h _ (OrderedAdd.sub_pos_iff.2 l)).mono fun n p => by have := (abs_lt.1 p).1; clear p; linear
theorem above (h : Tends a x) (l : y < x) : Eventually fun n => y < a n :=
  (h _ (OrderedAdd.sub_pos_iff.2 l)).mono fun n p => by have := (abs_lt.1 p).2; clear p; linear
theorem of_order (p : ∀ y, y < x → Eventually fun n => y < a n) (q : ∀ y, x < y → Eventually fun n => a n < y) :
    Tends a x := fun ε _ =>
  (p (x - ε) (by linear)).both (q (x + ε) (by linear)) fun _ _ _ => abs_lt.2 (by linear)
theorem const (x : ℝ) : Tends (fun _ => x) x := of_order (fun _ h => always fun _ => h) fun _ h => always fun _ => h
theorem between (p : Tends a x) (q : Tends c x) (h : Eventually fun n => a n ≤ b n ∧ b n ≤ c n) : Tends b x :=
  of_order (fun _ l => (p.above l).both h fun _ l h => lt_of_lt_of_le l h.1)
    fun _ l => (q.below l).both h fun _ l h => lt_of_le_of_lt h.2 l
theorem late (p : Tends a x) (h : Eventually fun n => a n = b n) : Tends b x :=
  fun ε e => (p ε e).both h fun _ p h => h ▸ p
theorem congr (p : Tends a x) (h : ∀ n, a n = b n) (e : x = y) : Tends b y := e ▸ p.late (always h)
theorem le (p : Tends a x) (q : Tends b y) (h : Eventually fun n => a n ≤ b n) : x ≤ y := Std.not_lt.1 fun _ =>
  have apart := (p.above (y := (x + y) / 2) (by linear)).both (q.below (by linear)) fun _ p q => lt_trans q p
  (sometime (apart.both h fun _ l h => Std.not_lt.2 h l)).elim fun _ => id
theorem unique (p : Tends a x) (q : Tends a y) : x = y :=
  le_antisymm (p.le q (always fun _ => le_refl _)) (q.le p (always fun _ => le_refl _))
theorem along (p : Tends a x) {f : Nat → Nat} (h : ∀ N, Eventually fun n => N ≤ f n) : Tends (fun n => a (f n)) x :=
  fun ε e => have ⟨N, p⟩ := p ε e; (h N).mono fun _ => p _
theorem next (p : Tends a x) : Tends (fun n => a (n + 1)) x := p.along fun N => ⟨N, fun _ => Nat.le_succ_of_le⟩

theorem add (p : Tends a x) (q : Tends b y) : Tends (fun n => a n + b n) (x + y) := fun _ e =>
  (p _ (half e)).both (q _ (half e)) fun n => by simp only [abs_lt]; linear
theorem neg (p : Tends a x) : Tends (fun n => -a n) (-x) := fun ε e =>
  (p ε e).mono fun n => by simp only [abs_lt]; linear
theorem sub (p : Tends a x) (q : Tends b y) : Tends (fun n => a n - b n) (x - y) := p.add q.neg
theorem error (p : Tends a x) : Tends (fun n => a n - x) 0 := (p.sub (const x)).congr (fun _ => rfl) (by linear)
theorem abs (p : Tends a x) : Tends (fun n => abs (a n)) (abs x) := fun ε e =>
  (p ε e).mono fun n => by simp only [abs_lt]; unfold Gnomon.abs; linear
theorem squeeze (p : Tends b 0) (h : Eventually fun n => Gnomon.abs (a n - x) ≤ b n) : Tends a x :=
  fun _ e => h.both (p.below e) fun _ => lt_of_le_of_lt
theorem bounded (p : Tends a x) : ∃ B, 0 < B ∧ ∀ n, Gnomon.abs (a n) ≤ B := by
  have ⟨N, h⟩ := p.abs.below (y := Gnomon.abs x + 1) (by linear)
  have pos : 0 < Gnomon.abs x + 1 := by have := abs_nonneg x; linear
  replace h := fun n l => le_of_lt (h n l); generalize Gnomon.abs x + 1 = B at h pos
  induction N generalizing B with
  | zero => exact ⟨B, pos, fun n => h n n.zero_le⟩
  | succ N ih =>
    have := abs_nonneg (a N)
    refine ih (B + Gnomon.abs (a N)) (fun n l => ?_) (by linear)
    rcases Nat.eq_or_lt_of_le l with rfl | l
    · linear
    · exact le_trans (h n l) (by linear)
theorem mul (p : Tends a x) (q : Tends b y) : Tends (fun n => a n * b n) (x * y) := by
  have small {a b : Nat → ℝ} {y} (p : Tends a 0) (q : Tends b y) : Tends (fun n => a n * b n) 0 := fun ε e => by
    have ⟨B, pos, h⟩ := q.bounded; obtain ⟨δ, d, rfl⟩ := over e pos
    refine (p δ d).mono fun n => ?_
    simp only [show ∀ x : ℝ, x - 0 = x from fun _ => by linear, abs_mul]
    exact fun l => lt_of_le_of_lt (mul_le_mul_of_nonneg_left (h n) (abs_nonneg _)) (mul_lt_mul_of_pos_right l pos)
  exact (((small p.error q).add (small q.error (const x))).add (const (x * y))).congr (fun _ => by linear) (by linear)
theorem scale (p : Tends a 0) (y : ℝ) : Tends (fun n => y * a n) 0 :=
  ((const y).mul p).congr (fun _ => rfl) (Semiring.mul_zero y)

/-- A sequence that rises and is bounded has a limit. -/
theorem monotone (h : Eventually fun n => a n ≤ a (n + 1)) (bound : Eventually fun n => a n ≤ y) : Converges a := by
  have ⟨N, h⟩ := h.both bound fun _ => And.intro
  have ⟨s, upper, least⟩ := ℝ.complete (fun x => ∃ n, N ≤ n ∧ a n = x) _ y ⟨N, Nat.le_refl N, rfl⟩
    fun _ ⟨n, l, e⟩ => e ▸ (h n l).2
  refine ⟨s, of_order (fun z l => Classical.byContradiction fun no => Std.not_le.2 l (least z ?_))
    fun z l => ⟨N, fun n big => lt_of_le_of_lt (upper _ ⟨n, big, rfl⟩) l⟩⟩
  exact fun _ ⟨m, big, e⟩ => e ▸ Std.not_lt.1 fun l =>
    no ⟨m, fun n later => lt_of_lt_of_le l (rises (fun n l => (h n l).1) big later)⟩
theorem upper (p : Tends a x) (h : ∀ n, a n ≤ a (n + 1)) (m : Nat) : a m ≤ x :=
  (const _).le p ⟨m, fun _ => rises (fun n _ => h n) m.zero_le⟩
end Tends

theorem Converges.tends (h : Converges a) : Tends a (value a) := by
  unfold value; exact Classical.epsilon_spec_aux ⟨0⟩ _ h

end
end Gnomon.Limit
