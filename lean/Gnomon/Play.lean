import Gnomon.Moves
import Gnomon.Tabulate
/-! ## The rule `play`: each position is settled from those that it reaches -/
namespace Gnomon.Rule
noncomputable section
open Lean.Grind

/-- A family of moves that can be run, and whose choices are integers no larger in size than `bound`. -/
structure Playable (coordinates : List Nat) (position : Test) (bound : Calculation) where
  choices : List Nat
  target : List Calculation
  legal : Test
  bounded (x c) : let ρ := assign origin coordinates x; position.holds ρ → legal.holds (assign ρ choices c) →
    allOf (fun i => Between (nth c i) (-bound.value ρ) (bound.value ρ)) (List.range choices.length)

def playable (coordinates : List Nat) (position : Test) (bound : Calculation) := @Playable.mk coordinates position bound

structure Board where
  misere : Bool
  coordinates : List Nat
  position : Test
  bound : Calculation
  families : List (Playable coordinates position bound)

/-- Gathers `f` over the lists of `n` integers no larger in size than `b`. -/
def gather {α : Type} (b : Int) : Nat → (List Number → Option (List α)) → Option (List α)
  | 0, f => f []
  | n + 1, f => halves [] (· ++ ·) (fun i => gather b n fun c => f (.int i :: c)) (-b) (2 * b + 1).toNat

theorem gather_sound {α b n} : ∀ {f} {all : List α}, gather b n f = some all →
    (∀ a ∈ all, ∃ c l, c.length = n ∧ f c = some l ∧ a ∈ l) ∧
    ∀ c : Reals, c.length = n → (∀ y ∈ c, ∃ i : Int, y = i ∧ -b ≤ i ∧ i ≤ b) →
      ∃ d l, c = d.map Number.real ∧ f d = some l ∧ l ⊆ all := by
  induction n with
  | zero => exact fun h => ⟨fun _ m => ⟨[], _, rfl, h, m⟩, fun | [], _, _ => ⟨[], _, rfl, h, fun _ => id⟩⟩
  | succ n ih =>
    intro f all h
    have ⟨sound, complete⟩ := halves_sound (fun a m (all : List α) =>
        (∀ x ∈ all, ∃ i l, gather b n (fun c => f (.int i :: c)) = some l ∧ x ∈ l) ∧
        ∀ i, a ≤ i → i < a + m → ∃ l, gather b n (fun c => f (.int i :: c)) = some l ∧ l ⊆ all)
      (fun _ => ⟨fun _ m => (List.not_mem_nil m).elim, by omega⟩)
        (fun a l h => ⟨fun _ m => ⟨a, l, h, m⟩, fun i _ _ => ⟨l, show a = i by omega ▸ h, fun _ => id⟩⟩)
      (fun a m _ _ _ p q => ⟨List.forall_mem_append.2 ⟨p.1, q.1⟩, fun i _ _ =>
        if h : i < a + m then have ⟨l, e, s⟩ := p.2 i ‹_› h; ⟨l, e, List.subset_append_of_subset_left _ s⟩
        else have ⟨l, e, s⟩ := q.2 i (by omega) (by omega); ⟨l, e, List.subset_append_of_subset_right _ s⟩⟩) h
    refine ⟨fun a m => ?_, fun | y :: c, size, within => ?_⟩
    · have ⟨i, _, e, m⟩ := sound a m; have ⟨c, l, size, h⟩ := (ih e).1 a m
      exact ⟨_ :: c, l, congrArg _ size, h⟩
    · have ⟨⟨i, e, p, q⟩, rest⟩ := List.forall_mem_cons.1 within
      have ⟨_, h, s⟩ := complete i p (by omega); have ⟨d, l, r, h, t⟩ := (ih h).2 c (Nat.succ.inj size) rest
      exact ⟨.int i :: d, l, by simp [e, r], h, t.trans s⟩

namespace Board
variable (B : Board)
def family (f : Playable B.coordinates B.position B.bound) : Family := ⟨f.choices, f.target.map (·.value), f.legal.holds⟩
def rules : Rules := ⟨B.misere, B.coordinates, B.families.map B.family⟩
def game := B.rules.game

def options (σ : Memory) (b : Int) : List (Playable B.coordinates B.position B.bound) → Option (List (List Number))
  | [] => some []
  | f :: rest => lift₂ (· ++ ·) (gather b f.choices.length fun c => (f.legal.run (σ.assign f.choices c)).bind fun legal =>
      bif legal then (Calculation.runAll f.target (σ.assign f.choices c)).map ([·]) else some []) (options σ b rest)

def successors (x : List Number) : Option (List (List Number)) :=
  let σ := Memory.empty.assign B.coordinates x
  if x.length = B.coordinates.length ∧ B.position.run σ = some true
  then ((B.bound.run σ).bind Number.locate).bind fun b => B.options σ b.1 B.families else none

theorem successors_sound {x all} (h : B.successors x = some all) (q) :
    B.game.move (x.map Number.real) q ↔ ∃ y ∈ all, q = y.map Number.real := by
  simp only [successors, Option.ite_none_right_eq_some, Option.bind_eq_some_iff] at h
  obtain ⟨⟨size, position⟩, ⟨b, _⟩, ⟨_, bound, floor⟩, h⟩ := h
  have s := (Agrees.empty origin).assign B.coordinates x
  have floor := B.bound.sound s bound ▸ (Number.locate_real floor).2.1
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
      have within := allOf_iff.1 (f.bounded _ c ((B.position.sound s position).2 rfl) legal)
      obtain ⟨d, l, rfl, h, subset⟩ := (gather_sound p).2 c size fun y m => by
        obtain ⟨j, less, rfl⟩ := List.getElem_of_mem m
        have := within j (List.mem_range.2 (Nat.lt_of_lt_of_eq less size))
        rw [nth_eq, ← List.getElem_eq_getD (h := less)] at this
        obtain ⟨⟨i, e⟩, low, high⟩ := this; rw [e] at low high
        have p := Std.lt_of_le_of_lt high floor; have q := Std.lt_of_le_of_lt (OrderedAdd.neg_le_iff.1 low) floor
        to_int at p q; exact ⟨i, e, by omega⟩
      obtain ⟨_, e, h⟩ := Option.bind_eq_some_iff.1 h
      cases (f.legal.sound (s.assign _ _) e).1 legal
      obtain ⟨y, lands, rfl⟩ := Option.map_eq_some_iff.1 h
      exact ⟨y, subset (.head _), reaches lands⟩
    · rintro ⟨y, m, rfl⟩
      have ⟨c, l, size, h, m⟩ := (gather_sound p).1 y m
      obtain ⟨_ | _, e, k⟩ := Option.bind_eq_some_iff.1 h
      · cases k; cases m
      obtain ⟨_, lands, rfl⟩ := Option.map_eq_some_iff.1 k; cases List.mem_singleton.1 m
      exact ⟨_, (List.length_map _).trans size, (reaches lands).symm, (f.legal.sound (s.assign _ _) e).2 rfl⟩
end Board

/-- Whether the player about to move loses, at some positions. -/
structure Outcomes (B : Board) where
  run : List Number → Option Bool
  sound {x b} : run x = some b → bif b then Losing B.game (x.map Number.real) else Winning B.game (x.map Number.real)

def noOutcomes (B : Board) : Outcomes B := ⟨fun _ => none, nofun⟩

def settle (B : Board) (K : Outcomes B) (x : List Number) (loses : Bool)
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

def losing (B : Board) (K : Outcomes B) : Decider (Losing B.game) := ⟨K.run, fun {_ b} h => by
  have := K.sound h; cases b; simpa using this.not_losing; simpa using this⟩
def winning (B : Board) (K : Outcomes B) : Decider (Winning B.game) := ⟨fun x => (K.run x).map (!·), fun h => by
  obtain ⟨_ | _, e, rfl⟩ := Option.map_eq_some_iff.1 h <;> have := K.sound e
  · simpa using this
  · simpa using fun w : Winning _ _ => w.not_losing this⟩

end
end Gnomon.Rule
