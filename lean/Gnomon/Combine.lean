import Gnomon.Deduction
/-! ## The rule `combine`: a sum of multiples of comparisons whose sign is absurd -/
namespace Gnomon.Rule
noncomputable section
open Lean.Grind Std

inductive Sign | zero | positive | nonNegative | nonZero | unknown

namespace Sign
def holds : Sign → ℝ → Prop
  | zero, x => x = 0
  | positive, x => 0 < x
  | nonNegative, x => 0 ≤ x
  | nonZero, x => x ≠ 0
  | unknown, _ => True

def times : Sign → Sign → Sign
  | zero, _ | _, zero => zero
  | positive, s | s, positive => s
  | nonNegative, nonNegative => nonNegative
  | nonZero, nonZero => nonZero
  | _, _ => unknown

def plus : Sign → Sign → Sign
  | zero, s | s, zero => s
  | nonNegative, nonNegative => nonNegative
  | positive, positive | positive, nonNegative | nonNegative, positive => positive
  | _, _ => unknown

theorem times_holds {s t : Sign} {x y} (p : s.holds x) (q : t.holds y) : (s.times t).holds (x * y) := by
  have ne (p : x ≠ 0) (q : y ≠ 0) : x * y ≠ 0 := fun h => (Field.of_mul_eq_zero h).elim p q
  have le := @OrderedRing.mul_nonneg ℝ _ _ _ _ _ _ x y
  cases s
  case zero => cases t <;> exact p ▸ Semiring.zero_mul y
  all_goals cases t
  any_goals exact trivial
  case positive.positive => exact OrderedRing.mul_pos p q
  case positive.nonNegative => exact le (le_of_lt p) q
  case nonNegative.positive => exact le p (le_of_lt q)
  case nonNegative.nonNegative => exact le p q
  case positive.nonZero => exact ne (Std.ne_of_lt p).symm q
  case nonZero.positive => exact ne p (Std.ne_of_lt q).symm
  case nonZero.nonZero => exact ne p q
  all_goals exact q ▸ Semiring.mul_zero x

theorem plus_holds {s t : Sign} {x y} (p : s.holds x) (q : t.holds y) : (s.plus t).holds (x + y) := by
  cases s <;> cases t <;> first | exact trivial | (simp only [holds, plus] at p q ⊢; grind only)

def excludes : Sign → Ordering → Bool
  | zero, order => order != .eq
  | positive, order => order != .gt
  | nonNegative, order => order == .lt
  | nonZero, order => order == .eq
  | unknown, _ => false
end Sign

/-- A polynomial with the sign that it has if some literals hold. -/
structure Signed (A : Table) where
  literals : List Nat
  poly : Poly
  sign : Sign
  sound (ρ) : (∀ l ∈ literals, Asserts (A.value ρ) l) → sign.holds (poly.real (A.value ρ))

variable {A : Table}

def multiplier (p : Poly) : Signed A where
  literals := []
  poly := p
  sign := match p.constant?.bind Number.sign with
    | some .gt => .positive
    | some .lt => .nonZero
    | _ => .unknown
  sound ρ _ := by
    split <;> try exact trivial
    all_goals
      rename_i h; have ⟨c, e, s⟩ := Option.bind_eq_some_iff.1 h; have := Number.sign_real s
      rw [Poly.constant?_real _ e]; simp [Sign.holds] at this ⊢; grind only

def Signed.times (s : Signed A) (d : Sides A) (r : Relation) (l : Nat) {h : compares A d.poly l r} : Signed A where
  literals := l :: s.literals
  poly := s.poly.mul (match r with | .lt | .le => d.poly.neg | _ => d.poly)
  sign := s.sign.times <| match r with
    | .eq => .zero | .ne => .nonZero | .lt | .gt => .positive | .le | .ge => .nonNegative
  sound ρ all := by
    have ⟨a, b⟩ := List.forall_mem_cons.1 all
    have a : r.holds (d.left ρ) (d.right ρ) := ((@compare A d r l h).sound ρ).2 a
    rw [Poly.mul_real]; apply Sign.times_holds (s.sound ρ b); clear all b
    cases r <;> simp only [Poly.neg_real, ← d.sound, Sign.holds, Relation.holds] at a ⊢ <;> grind only

def Signed.plus (s t : Signed A) : Signed A := ⟨s.literals ++ t.literals, s.poly.add t.poly, s.sign.plus t.sign,
  fun ρ all => have ⟨a, b⟩ := List.forall_mem_append.1 all
    Poly.add_real .. ▸ Sign.plus_holds (s.sound ρ a) (t.sound ρ b)⟩

/-- `F` says that one of the `cited` literals fails. -/
def combine (F : Formula A) (cited : List Nat) (s : Signed A) {denies : conjoins A cited (opposite F.literal)}
    {within : s.literals.all cited.contains} {absurd : (s.poly.constant?.bind Number.sign).any s.sign.excludes} :
    Step A := ⟨F, fun ρ => (F.sound ρ).2 <| Classical.byContradiction fun no => by
  have ⟨order, e, h⟩ := (Option.any_eq_true ..).1 absurd; have ⟨c, e, sign⟩ := Option.bind_eq_some_iff.1 e
  have has := s.sound ρ fun l m => (conjoins_iff denies ρ).2 (asserts_opposite.2 no) l
    (List.contains_iff_mem.1 (List.all_eq_true.1 within l m))
  rw [Poly.constant?_real _ e] at has; have ⟨p, q⟩ := Number.sign_real sign
  generalize s.sign = kind at h has
  cases kind <;> cases order <;> try cases h
  case zero.lt | nonZero.eq | zero.gt => first | exact has (q.1 rfl) | cases q.2 has
  case positive.lt => exact Std.not_le.2 has (le_of_lt (p.1 rfl))
  case positive.eq => exact Std.ne_of_lt has (q.1 rfl).symm
  case nonNegative.lt => exact Std.not_lt.2 has (p.1 rfl)⟩

end
end Gnomon.Rule
