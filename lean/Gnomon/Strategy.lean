import Gnomon.Axiom
import Gnomon.Moves
/-! ## The rule `strategy` -/
namespace Gnomon.Rule
noncomputable section

/-- A move of the numbered family, with its choices. -/
structure Pick where
  family : Nat
  choices : List (Point → ℝ)

/-- In the order of a dictionary. -/
def Precedes (measures : List (Point → ℝ)) (there here : Point) : Prop :=
  measures.rec False fun μ _ later => μ there < μ here ∨ μ there = μ here ∧ later

theorem lexicographic {α : Type} (point : α → Point) (measures : List (Point → ℝ)) : ∀ {P : α → Prop},
    (∀ x, (∀ y, (∀ μ ∈ measures, Natural (μ (point y))) → Precedes measures (point y) (point x) → P y) → P x) → ∀ x, P x := by
  induction measures with
  | nil => exact fun step x => step x fun _ _ => False.elim
  | cons μ rest ih =>
    refine fun {P} step => descent (fun x => μ (point x)) fun x lower => ?_
    refine ih (P := fun y => μ (point y) = μ (point x) → P y) (fun y tied e => step y fun z natural precedes => ?_) x rfl
    have ⟨own, others⟩ := List.forall_mem_cons.1 natural
    exact Or.elim precedes (fun h => lower z own (e ▸ h)) fun h => tied z others h.2 (h.1.trans e)

structure Plan where
  rules : Rules
  (inside losing : Point → Prop)
  measures : List (Point → ℝ)
  /-- Moves that reach a losing position. -/
  wins : List Pick
  /-- Moves for where the player would lose nothing by having none. -/
  spare : List Pick

namespace Plan
variable (S : Plan)
def family (m : Pick) := S.rules.families.getD m.family ⟨[], [], fun _ => False⟩
def choices (m : Pick) (x : Reals) := m.choices.map (· (S.rules.point x))
def allows (m : Pick) (x : Reals) := S.rules.allows (S.family m) x (S.choices m x)
def loses (x : Reals) := S.losing (S.rules.point x)

def fits : Bool := S.rules.families.all (·.target.length == S.rules.coordinates.length) &&
  (S.wins ++ S.spare).all fun m => Nat.blt m.family S.rules.families.length &&
    m.choices.length == (S.family m).choices.length

def Meets (f : Family) := ∀ x c,
  let here := S.rules.point x; let there := S.rules.point (S.rules.reaches f x c)
  S.inside here → S.rules.allows f x c → S.inside there ∧ allOf (fun μ => Natural (μ there)) S.measures ∧
    Precedes S.measures there here ∧ (S.losing here → ¬ S.losing there) ∧
    (¬ S.losing here → anyOf (fun m => S.allows m x ∧ S.loses (S.rules.reaches (S.family m) x (S.choices m x))) S.wins)
end Plan

structure Duty (S : Plan) where
  family : Family
  met : S.Meets family

def duty (S : Plan) := @Duty.mk S

theorem strategy (S : Plan) (duties : List (Duty S)) {listed : duties.map (·.family) = S.rules.families} {fits : S.fits}
    (moves : ∀ x, S.inside (S.rules.point x) → (bif S.rules.misere then S.loses x else ¬ S.loses x) →
      anyOf (S.allows · x) S.spare)
    (x : Reals) {size : x.length = S.rules.coordinates.length} : S.inside (S.rules.point x) →
    (Losing S.rules.game x ↔ S.loses x) ∧ (Winning S.rules.game x ↔ ¬ S.loses x) := by
  simp only [Plan.fits, Bool.and_eq_true, List.all_eq_true, beq_iff_eq, Nat.blt_eq, List.mem_append] at fits
  have legal {m x} (l : x.length = S.rules.coordinates.length) (listed : m ∈ S.wins ∨ m ∈ S.spare) (h : S.allows m x) :
      S.rules.game.move x (S.rules.reaches (S.family m) x (S.choices m x)) :=
    have ⟨p, q⟩ := fits.2 m listed
    S.rules.move_iff.2 ⟨l, _, by simp [Plan.family, p], _, (List.length_map _).trans q, rfl, h⟩
  suffices ∀ x : Reals, x.length = S.rules.coordinates.length → S.inside (S.rules.point x) →
      (S.loses x → Losing S.rules.game x) ∧ (¬ S.loses x → Winning S.rules.game x) from fun inside =>
    have ⟨l, w⟩ := this x size inside
    ⟨⟨fun h => Classical.byContradiction fun n => (w n).not_losing h, l⟩, fun h k => h.not_losing (l k), w⟩
  refine lexicographic S.rules.point S.measures fun x ih l inside => ?_
  have step {q} (h : S.rules.game.move x q) : (S.loses x → Winning S.rules.game q) ∧ (S.loses q → Losing S.rules.game q) ∧
      (¬ S.loses x → ∃ q, S.rules.game.move x q ∧ S.loses q) := by
    obtain ⟨-, f, m, c, -, rfl, allowed⟩ := S.rules.move_iff.1 h
    have size := fits.1 f m
    obtain ⟨d, -, rfl⟩ := List.mem_map.1 (listed ▸ m)
    have ⟨stays, natural, lower, safe, reach⟩ := d.met x c inside allowed
    have next := ih _ (allOf_iff.1 natural) lower ((List.length_map _).trans size) stays
    exact ⟨fun h => next.2 (safe h), next.1, fun h => have ⟨_, m, p, q⟩ := anyOf_iff.1 (reach h); ⟨_, legal l (.inl m) p, q⟩⟩
  have spare (h) : ∃ q, S.rules.game.move x q := have ⟨_, m, p⟩ := anyOf_iff.1 (moves x inside h); ⟨_, legal l (.inr m) p⟩
  refine ⟨fun h => .intro (fun (misere : S.rules.misere) => spare (misere ▸ h)) fun _ m => (step m).1 h, fun h => ?_⟩
  by_cases some : ∃ q, S.rules.game.move x q
  · have ⟨_, m⟩ := some; have ⟨q, m, loses⟩ := (step m).2.2 h
    exact .move q m ((step m).2.1 loses)
  · cases misere : S.rules.misere
    · exact (some (spare (misere ▸ h))).elim
    · exact .stuck misere fun q m => some ⟨q, m⟩

end
end Gnomon.Rule
