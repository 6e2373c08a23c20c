import Gnomon.Moves
import Gnomon.Tabulate
/-! ## The rule `play`: each position is settled from those that it reaches -/
namespace Gnomon.Rule
noncomputable section
open Lean.Grind

/-- The ends of the range of a choice, in terms of the coordinates and the choices before it. -/
structure Choice where
  slot : Nat
  (low high : Calculation)

/-- The choices, from the numbered one of `c` on, are integers within their ranges. -/
def Confined (c : Reals) (ranges : List Choice) : Point → Nat → Prop := ranges.rec (fun _ _ => True)
  fun r _ next ρ i => Between (nth c i) (r.low.value ρ) (r.high.value ρ) ∧ next (ρ.set r.slot (nth c i)) i.succ

/-- A family of moves that can be run. -/
structure Playable (coordinates : List Nat) (position : Test) where
  ranges : List Choice
  target : List Calculation
  legal : Test
  confined (x c) : let ρ := assign origin coordinates x
    position.holds ρ → legal.holds (assign ρ (ranges.map (·.slot)) c) → Confined c ranges ρ 0

def playable (coordinates : List Nat) (position : Test) := @Playable.mk coordinates position
abbrev Playable.choices {coordinates position} (f : Playable coordinates position) := f.ranges.map (·.slot)

structure Runnable where
  misere : Bool
  coordinates : List Nat
  position : Test
  families : List (Playable coordinates position)

/-- Gathers `f` over the lists of integers within the ranges. -/
def gather {α : Type} : List Choice → Memory → (List Number → Option (List α)) → Option (List α)
  | [], _, f => f []
  | r :: rest, σ, f => (Check.floorOf r.low σ).bind fun a => (Check.floorOf r.high σ).bind fun b =>
    halves [] (· ++ ·) (fun i => gather rest (σ.set r.slot (.int i)) fun c => f (.int i :: c)) a (b + 1 - a).toNat

theorem gather_sound {α ranges} : ∀ {σ f} {all : List α}, gather ranges σ f = some all →
    (∀ a ∈ all, ∃ c l, c.length = ranges.length ∧ f c = some l ∧ a ∈ l) ∧
    ∀ {ρ} (c : Reals) (j), Agrees σ ρ → c.length = j + ranges.length → Confined c ranges ρ j →
      ∃ d l, c.drop j = d.map Number.real ∧ f d = some l ∧ l ⊆ all := by
  induction ranges with
  | nil => exact fun h => ⟨fun _ m => ⟨[], _, rfl, h, m⟩,
      fun _ _ _ size _ => ⟨[], _, List.drop_of_length_le (Nat.le_of_eq size), h, fun _ => id⟩⟩
  | cons r rest ih =>
    intro σ f all h
    simp only [gather, Check.floorOf, Option.map_eq_some_iff, Option.bind_eq_some_iff] at h
    obtain ⟨_, ⟨⟨a, _⟩, ⟨_, low, la⟩, rfl⟩, _, ⟨⟨b, _⟩, ⟨_, high, hb⟩, rfl⟩, h⟩ := h
    let each (i : Int) := gather rest (σ.set r.slot (.int i)) fun c => f (.int i :: c)
    have ⟨sound, complete⟩ := halves_sound (fun a m (all : List α) => (∀ x ∈ all, ∃ i l, each i = some l ∧ x ∈ l) ∧
        ∀ i, a ≤ i → i < a + m → ∃ l, each i = some l ∧ l ⊆ all)
      (fun _ => ⟨fun _ m => (List.not_mem_nil m).elim, by omega⟩)
        (fun a l h => ⟨fun _ m => ⟨a, l, h, m⟩, fun i _ _ => ⟨l, show a = i by omega ▸ h, fun _ => id⟩⟩)
      (fun a m _ _ _ p q => ⟨List.forall_mem_append.2 ⟨p.1, q.1⟩, fun i _ _ =>
        if h : i < a + m then have ⟨l, e, s⟩ := p.2 i ‹_› h; ⟨l, e, List.subset_append_of_subset_left _ s⟩
        else have ⟨l, e, s⟩ := q.2 i (by omega) (by omega); ⟨l, e, List.subset_append_of_subset_right _ s⟩⟩) h
    refine ⟨fun a m => ?_, fun {ρ} c j s size ⟨⟨⟨i, e⟩, above, below⟩, later⟩ => ?_⟩
    · have ⟨i, _, e, m⟩ := sound a m; have ⟨c, l, size, h⟩ := (ih e).1 a m
      exact ⟨_ :: c, l, congrArg _ size, h⟩
    · have p := Std.le_trans (Number.locate_real la).1 (r.low.sound s low ▸ above)
      have q := Std.lt_of_le_of_lt (r.high.sound s high ▸ below) (Number.locate_real hb).2.1
      rw [e] at p q; to_int at p q; rw [List.length_cons] at size
      have ⟨_, h, inside⟩ := complete i p (by dsimp only; omega)
      have ⟨d, l, tail, h, t⟩ := (ih h).2 c j.succ (s.set r.slot (.int i)) (by omega) (by rw [Number.int_real, ← e]; exact later)
      have less : j < c.length := by omega
      rw [nth_eq, ← List.getElem_eq_getD (h := less)] at e
      exact ⟨.int i :: d, l, by rw [List.drop_eq_getElem_cons less, e, List.map_cons, Number.int_real, ← tail], h, t.trans inside⟩

namespace Runnable
variable (B : Runnable)
def family (f : Playable B.coordinates B.position) : Family := ⟨f.choices, f.target.map (·.value), f.legal.holds⟩
def rules : Rules := ⟨B.misere, B.coordinates, B.families.map B.family⟩
def game := B.rules.game

def options (σ : Memory) : List (Playable B.coordinates B.position) → Option (List (List Number))
  | [] => some []
  | f :: rest => lift₂ (· ++ ·) (gather f.ranges σ fun c => (f.legal.run (σ.assign f.choices c)).bind fun legal =>
      bif legal then (Calculation.runAll f.target (σ.assign f.choices c)).map ([·]) else some []) (options σ rest)

def successors (x : List Number) : Option (List (List Number)) :=
  let σ := Memory.empty.assign B.coordinates x
  if x.length = B.coordinates.length ∧ B.position.run σ = some true then B.options σ B.families else none

theorem successors_sound {x all} (h : B.successors x = some all) (q) :
    B.game.move (x.map Number.real) q ↔ ∃ y ∈ all, q = y.map Number.real := by
  simp only [successors, Option.ite_none_right_eq_some] at h
  obtain ⟨⟨size, position⟩, h⟩ := h
  have s := (Agrees.empty origin).assign B.coordinates x
  rw [game, Rules.move_iff, and_iff_right (show _ = B.rules.coordinates.length from (List.length_map _).trans size)]
  show (∃ f ∈ B.families.map B.family, _) ↔ _
  generalize B.families = families at h
  induction families generalizing all with
  | nil => cases h; simp
  | cons f rest ih =>
    obtain ⟨own, others, p, r, rfl⟩ := lift₂_eq h
    simp only [List.map_cons, List.mem_cons, List.mem_append, or_and_right, _root_.exists_or, exists_eq_left]
    refine or_congr ?_ (ih r); clear ih r h
    have reaches {c y} (h : Calculation.runAll f.target ((Memory.empty.assign B.coordinates x).assign f.choices c) = some y) :
        B.rules.reaches (B.family f) (x.map Number.real) (c.map Number.real) = y.map Number.real :=
      List.map_map.trans (Calculation.runAll_sound (s.assign _ _) h)
    constructor
    · rintro ⟨c, size, rfl, legal⟩
      obtain ⟨d, l, (rfl : c = _), h, subset⟩ := (gather_sound p).2 c 0 s (size.trans (by simp [family]))
        (f.confined _ c ((B.position.sound s position).2 rfl) legal)
      obtain ⟨_, e, h⟩ := Option.bind_eq_some_iff.1 h
      cases (f.legal.sound (s.assign _ _) e).1 legal
      obtain ⟨y, lands, rfl⟩ := Option.map_eq_some_iff.1 h
      exact ⟨y, subset (.head _), reaches lands⟩
    · rintro ⟨y, m, rfl⟩
      have ⟨c, l, size, h, m⟩ := (gather_sound p).1 y m
      obtain ⟨_ | _, e, k⟩ := Option.bind_eq_some_iff.1 h
      · cases k; cases m
      obtain ⟨_, lands, rfl⟩ := Option.map_eq_some_iff.1 k; cases List.mem_singleton.1 m
      exact ⟨_, (List.length_map _).trans (size.trans (List.length_map _).symm), (reaches lands).symm, (f.legal.sound (s.assign _ _) e).2 rfl⟩
end Runnable

/-- Whether the player about to move loses, at some positions. -/
structure Outcomes (B : Runnable) where
  run : List Number → Option Bool
  sound {x b} : run x = some b → bif b then Losing B.game (x.map Number.real) else Winning B.game (x.map Number.real)

def noOutcomes (B : Runnable) : Outcomes B := ⟨fun _ => none, nofun⟩

def settle (B : Runnable) (K : Outcomes B) (x : List Number) (loses : Bool)
    {h : (B.successors x).any fun all =>
      bif loses then !(B.misere && all.isEmpty) && all.all (K.run · == some false)
      else B.misere && all.isEmpty || all.any (K.run · == some true)} : Outcomes B where
  run y := (sameAll y x).rec (K.run y) (some loses)
  sound {y _} k := by
    cases e : sameAll y x <;> rw [e] at k
    · exact K.sound k
    cases k; rw [sameAll_real e]; have ⟨all, p, q⟩ := (Option.any_eq_true ..).1 h; have moves := B.successors_sound p
    clear h; cases loses <;> simp only [cond, Bool.or_eq_true, Bool.and_eq_true, List.any_eq_true, List.all_eq_true, beq_iff_eq] at q
    · rcases q with ⟨misere, empty⟩ | ⟨y, m, l⟩
      · exact .stuck misere (by simp [moves, List.isEmpty_iff.1 empty])
      · exact .move _ ((moves _).2 ⟨y, m, rfl⟩) (K.sound l)
    · refine .intro (fun (misere : B.misere) => ?_) fun _ m => have ⟨y, m, e⟩ := (moves _).1 m; e ▸ K.sound (q.2 y m)
      cases all
      · simp [misere] at q
      · exact ⟨_, (moves _).2 ⟨_, .head _, rfl⟩⟩

def losing (B : Runnable) (K : Outcomes B) : Decider (Losing B.game) := ⟨K.run, fun {_ b} h => by
  have := K.sound h; cases b; simpa using this.not_losing; simpa using this⟩
def winning (B : Runnable) (K : Outcomes B) : Decider (Winning B.game) := ⟨fun x => (K.run x).map (!·), fun h => by
  obtain ⟨_ | _, e, rfl⟩ := Option.map_eq_some_iff.1 h <;> have := K.sound e
  · simpa using this
  · simpa using fun w : Winning _ _ => w.not_losing this⟩

end
end Gnomon.Rule
