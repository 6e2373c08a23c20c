import Gnomon.Game
import Gnomon.Point
/-! ## The rules of a game as data -/
namespace Gnomon.Rule
noncomputable section

def existsList : Nat → (Reals → Prop) → Prop
  | 0, P => P []
  | n + 1, P => ∃ x, existsList n fun xs => P (x :: xs)

theorem existsList_iff {n} : ∀ {P}, existsList n P ↔ ∃ xs, xs.length = n ∧ P xs := by
  induction n with
  | zero => simp [existsList]
  | succ n ih =>
    simp only [existsList, ih]
    exact ⟨fun ⟨x, xs, l, p⟩ => ⟨x :: xs, congrArg _ l, p⟩, fun ⟨x :: xs, l, p⟩ => ⟨x, xs, Nat.succ.inj l, p⟩⟩

structure Family where
  choices : List Nat
  target : List (Point → ℝ)
  legal : Point → Prop

structure Rules where
  misere : Bool
  coordinates : List Nat
  families : List Family

def Rules.point (R : Rules) (x : Reals) := assign origin R.coordinates x
def Rules.allows (R : Rules) (f : Family) (x c : Reals) := f.legal (assign (R.point x) f.choices c)
def Rules.reaches (R : Rules) (f : Family) (x c : Reals) := f.target.map (· (assign (R.point x) f.choices c))

def Rules.game (R : Rules) : Game := ⟨R.misere, fun p q => existsList R.coordinates.length fun x => p = x ∧
  anyOf (fun f => existsList f.choices.length fun c => q = R.reaches f x c ∧ R.allows f x c) R.families⟩

theorem Rules.move_iff (R : Rules) {p q} : R.game.move p q ↔ p.length = R.coordinates.length ∧
    ∃ f ∈ R.families, ∃ c, c.length = f.choices.length ∧ q = R.reaches f p c ∧ R.allows f p c := by
  simp only [game, existsList_iff, anyOf_iff]
  exact ⟨fun ⟨_, l, e, h⟩ => e ▸ ⟨l, h⟩, fun ⟨l, h⟩ => ⟨p, l, rfl, h⟩⟩

theorem legal_move (R : Rules) (family : Nat) (f : Family) {listed : R.families[family]? = some f} (x c : Reals)
    {p : x.length = R.coordinates.length} {q : c.length = f.choices.length} (h : R.allows f x c) :
    R.game.move x (R.reaches f x c) := R.move_iff.2 ⟨p, f, List.mem_of_getElem? listed, c, q, rfl, h⟩

end
end Gnomon.Rule
