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

theorem floor_bounds (x : ℝ) : floor x ≤ x ∧ x < floor x + 1 := toInt_spec x
grind_pattern floor_bounds => floor x

/-- An index that is none of the first few natural numbers is past them all. -/
theorem Integer.past {x : ℝ} (h : Integer x) (k : Nat) : x ≤ OfNat.ofNat k ∨ OfNat.ofNat k + 1 ≤ x :=
  (Classical.em _).imp_right fun above => (Integer.numeral k).gap h (Std.not_le.1 above)

/-- Each recursive call lowers the index, by linear arithmetic and the bounds of a floor. The numerals are the
indices that have a clause of their own, and the names are the functions that only abbreviate a term. -/
macro "descends " index:ident " [" bases:num,* "]" " [" plain:ident,* "]" : tactic => do
  let gaps ← bases.getElems.mapM fun k => `(tactic| have := fun h : Integer $index => h.past $k)
  let known ← (#[``Natural, ``Between, ``ceil, ``mod].map Lean.mkIdent ++ plain.getElems).mapM fun f =>
    `(Lean.Parser.Tactic.grindParam| $f:ident)
  let steps := gaps.push (← `(tactic| refine rank_le ?_ ?_ fun _ => ?_))
  `(tactic| all_goals ($steps;*) <;> grind [$known,*])

end Gnomon
