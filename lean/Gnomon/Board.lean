import Gnomon.Series
/-! ## Numbers on a board -/
namespace Gnomon
noncomputable section
open Classical

/-- A value for each integer from `low` to `high` that meets the condition. -/
structure Start where
  (low high : ℝ)
  value : ℝ → ℝ
  condition : ℝ → Prop := fun _ => True
  /-- That `low` and `high` are defined. -/
  bounded : Prop := True
  /-- That the condition is defined at an index, and so is the value if the condition holds. -/
  defined : ℝ → Prop := fun _ => True

def integersFrom (first : Int) (count : Nat) : List Int := (List.range count).map fun i : Nat => first + i
def Start.indices (s : Start) := integersFrom (toInt s.low) (toInt s.high - toInt s.low + 1).toNat
def Start.numbers (s : Start) : List ℝ := s.indices.flatMap fun i : Int => if s.condition i then [s.value i] else []
def Start.Proper (s : Start) := s.bounded ∧ Integer s.low ∧ Integer s.high ∧ ∀ i ∈ s.indices, s.defined (i : Int)

structure Board where
  starts : List Start
  merge : ℝ → ℝ → ℝ
  /-- That the merge is defined. -/
  merges : ℝ → ℝ → Prop := fun _ _ => True

/-- A play from these numbers can end so. It leaves no number if it has none, or meets a merge that is undefined. -/
inductive Board.Leaves (B : Board) : List ℝ → Option ℝ → Prop
  | empty : B.Leaves [] none
  | last (x) : B.Leaves [x] (some x)
  | stuck {l} (x y rest) : List.Perm l (x :: y :: rest) → ¬ B.merges x y → B.Leaves l none
  | merged {l r} (x y rest) : List.Perm l (x :: y :: rest) → B.merges x y → B.Leaves (B.merge x y :: rest) r → B.Leaves l r

def Board.CanEnd (B : Board) (r : Option ℝ) :=
  if ∀ s ∈ B.starts, s.Proper then B.Leaves (B.starts.flatMap Start.numbers) r else r = none

/-- The end of one play. -/
structure Play (B : Board) where
  result : Option ℝ
  legal : B.CanEnd result

def Play.last {B} (play : Play B) : ℝ := play.result.getD 0
/-- It is 1 if the play leaves a number, and 0 otherwise. -/
def Play.finished {B} (play : Play B) : ℝ := play.result.elim 0 fun _ => 1

theorem Board.can_end (B : Board) : ∃ r, B.CanEnd r := by
  have go (rest : List ℝ) : ∀ x, ∃ r, B.Leaves (x :: rest) r := by
    induction rest with
    | nil => exact fun x => ⟨_, .last x⟩
    | cons y rest ih =>
      exact fun x => if h : B.merges x y then (ih _).imp fun _ => .merged x y rest .rfl h else ⟨_, .stuck x y rest .rfl h⟩
  unfold CanEnd; by_cases h : ∀ s ∈ B.starts, s.Proper
  · simp only [if_pos h]; cases B.starts.flatMap Start.numbers; exact ⟨_, .empty⟩; exact go ..
  · exact ⟨none, by rw [if_neg h]⟩

/-- Every board has a play. -/
def Play.any (B : Board) : Play B := ⟨_, B.can_end.choose_spec⟩

def Rule.lastOf (B : Board) (play : Play B) := play.last
def Rule.finishedOf (B : Board) (play : Play B) := play.finished

end
end Gnomon
