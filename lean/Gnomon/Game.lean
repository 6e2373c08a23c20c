import Gnomon.Integer
/-! ## Impartial games -/
namespace Gnomon

/-- A position is the list of its coordinates. -/
structure Game where
  /-- Whether a player who cannot move wins. -/
  misere : Bool
  move : List ℝ → List ℝ → Prop

mutual
/-- The player about to move wins. -/
inductive Winning (G : Game) : List ℝ → Prop
  | move {p} (q) : G.move p q → Losing G q → Winning G p
  | stuck {p} : G.misere → (∀ q, ¬ G.move p q) → Winning G p
/-- The player about to move loses. -/
inductive Losing (G : Game) : List ℝ → Prop
  | intro {p} : (G.misere → ∃ q, G.move p q) → (∀ q, G.move p q → Winning G q) → Losing G p
end

theorem Winning.not_losing {G p} (w : Winning G p) : ¬ Losing G p :=
  Winning.rec (motive_1 := fun p _ => ¬ Losing G p) (motive_2 := fun p _ => ¬ Winning G p)
    (fun q m _ ih ⟨_, all⟩ => ih (all q m)) (fun misere no ⟨moves, _⟩ => (moves misere).elim no)
    (fun moves _ ih w => match w with
      | .move q m l => ih q m l
      | .stuck misere no => (moves misere).elim no) w

end Gnomon
