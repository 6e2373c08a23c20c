import Gnomon.Real
/-! ## Points and connectives, in the shapes that statements unfold to -/
namespace Gnomon
noncomputable section

/-- A value for each numbered variable. -/
def Point := Nat → ℝ
def origin : Point := fun _ => 0
abbrev Point.set (ρ : Point) (k : Nat) (x : ℝ) : Point := fun j => (Nat.beq j k).rec (ρ j) x
abbrev assign (ρ : Point) (ks : List Nat) (xs : List ℝ) : Point :=
  ks.rec (motive := fun _ => Nat → Point) (fun _ => ρ) (fun k _ next i => (next (Nat.succ i)).set k (nth xs i)) 0

theorem Point.set_eq (ρ : Point) (k x j) : ρ.set k x j = if j = k then x else ρ j := by
  unfold Point.set; cases e : Nat.beq j k
  · exact (if_neg (Nat.ne_of_beq_eq_false e)).symm
  · exact (if_pos (Nat.eq_of_beq_eq_true e)).symm

abbrev allOf {α : Type} (P : α → Prop) (l : List α) : Prop :=
  l.rec True fun a rest others => rest.rec (P a) fun _ _ _ => P a ∧ others
abbrev anyOf {α : Type} (P : α → Prop) (l : List α) : Prop :=
  l.rec False fun a rest others => rest.rec (P a) fun _ _ _ => P a ∨ others

theorem allOf_iff {α P} : ∀ {l : List α}, allOf P l ↔ ∀ a ∈ l, P a
  | [] | [_] => by simp [allOf]
  | _ :: b :: l => (and_congr_right' (allOf_iff (l := b :: l))).trans List.forall_mem_cons.symm
theorem anyOf_iff {α P} : ∀ {l : List α}, anyOf P l ↔ ∃ a ∈ l, P a
  | [] | [_] => by simp [anyOf]
  | _ :: b :: l => (or_congr_right (anyOf_iff (l := b :: l))).trans (by simp)

inductive Relation | eq | ne | lt | le | gt | ge

def Relation.holds : Relation → ℝ → ℝ → Prop
  | eq, a, b => a = b
  | ne, a, b => a ≠ b
  | lt, a, b => a < b
  | le, a, b => a ≤ b
  | gt, a, b => a > b
  | ge, a, b => a ≥ b

open Classical in
def choose (c : Prop) (a b : ℝ) : ℝ := if c then a else b

end
end Gnomon
