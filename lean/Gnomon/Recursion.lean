import Gnomon.Integer
/-! ## What a recurrence descends on -/
namespace Gnomon
open Classical

noncomputable def rank (x : ℝ) : Nat := if Natural x then (toInt x).toNat + 1 else 0

theorem rank_lt {x y : ℝ} (p : Integer y) (q : 0 ≤ y) (h : Integer x → x < y) : rank x < rank y := by
  rw [rank, rank, if_pos (show Natural y from ⟨p, q⟩)]; split
  · obtain ⟨m, rfl⟩ := Natural.nat ‹_›; obtain ⟨n, rfl⟩ := p
    have := (Cast.lt ..).1 (h (.cast _)); rw [toInt_cast, toInt_cast]; omega
  · omega

theorem rank_le {x y : ℝ} {i j : Nat} (p : Integer y) (q : 0 ≤ y) (h : Integer x → x < y ∨ x = y ∧ i < j) :
    Prod.Lex (· < ·) (· < ·) (rank x, i) (rank y, j) := by
  by_cases e : x = y ∧ i < j
  · exact e.1 ▸ .right _ e.2
  · exact .left _ _ (rank_lt p q fun k => (h k).resolve_right e)

/-- A recursive call lowers the index, by linear arithmetic and the bounds of a floor. -/
macro "descends" : tactic => `(tactic| all_goals
  (refine rank_le ?_ ?_ fun _ => ?_) <;> grind [Natural, Between, ceil])

theorem floor_bounds (x : ℝ) : floor x ≤ x ∧ x < floor x + 1 := toInt_spec x
grind_pattern floor_bounds => floor x

end Gnomon
