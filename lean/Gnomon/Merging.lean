import Gnomon.Board
import Gnomon.Tabulate
/-! ## Particular plays of a board -/
namespace Gnomon.Rule
noncomputable section

/-- A `start` that can be run. -/
structure Listing where
  index : Nat
  (low high value : Calculation)
  (condition bounded defined : Test)

namespace Listing
variable (s : Listing)
def start (ρ : Point) : Start := ⟨s.low.value ρ, s.high.value ρ, fun i => s.value.value (ρ.set s.index i),
  fun i => s.condition.holds (ρ.set s.index i), s.bounded.holds ρ, fun i => s.defined.holds (ρ.set s.index i)⟩

def numbers (σ : Memory) : List Int → Option (List Number)
  | [] => some []
  | i :: rest => lift₂ (· ++ ·) (if s.defined.run (σ.set s.index (.int i)) = some true
    then (s.condition.run (σ.set s.index (.int i))).bind fun met =>
      bif met then (s.value.run (σ.set s.index (.int i))).map ([·]) else some [] else none) (numbers σ rest)

def run (σ : Memory) : Option (List Number) := if s.bounded.run σ = some true then
  ((s.low.run σ).bind Number.toInt?).bind fun a => ((s.high.run σ).bind Number.toInt?).bind fun b =>
    s.numbers σ (integersFrom a (b - a + 1).toNat) else none

theorem sound {σ ρ l} (agrees : Agrees σ ρ) (h : s.run σ = some l) : (s.start ρ).Proper ∧ (s.start ρ).numbers = l.map Number.real := by
  simp only [run, Option.ite_none_right_eq_some, Option.bind_eq_some_iff] at h
  obtain ⟨bounded, a, ⟨_, p, low⟩, b, ⟨_, q, high⟩, h⟩ := h
  replace low : (s.start ρ).low = a := (s.low.sound agrees p).trans (Number.toInt?_real low)
  replace high : (s.start ρ).high = b := (s.high.sound agrees q).trans (Number.toInt?_real high)
  rw [Start.Proper, Start.numbers, Start.indices, low, high, toInt_cast, toInt_cast, and_iff_right (Integer.cast a),
    and_iff_right (Integer.cast b), and_iff_right (show (s.start ρ).bounded from (s.bounded.sound agrees bounded).2 rfl)]
  generalize integersFrom a _ = indices at h
  induction indices generalizing l with
  | nil => cases h; exact ⟨nofun, rfl⟩
  | cons i rest ih =>
    obtain ⟨own, _, p, q, rfl⟩ := lift₂_eq h; have here := Number.int_real i ▸ agrees.set s.index (.int i)
    simp only [Option.ite_none_right_eq_some, Option.bind_eq_some_iff] at p; obtain ⟨defined, met, e, p⟩ := p
    refine ⟨List.forall_mem_cons.2 ⟨(s.defined.sound here defined).2 rfl, (ih q).1⟩, ?_⟩
    rw [List.flatMap_cons, (ih q).2, List.map_append]; congr 1
    have condition : (s.start ρ).condition i ↔ met := s.condition.sound here e
    cases met
    · cases p; exact if_neg (by simp [condition])
    · obtain ⟨_, value, rfl⟩ := Option.map_eq_some_iff.1 p
      exact (if_pos (condition.2 rfl)).trans (congrArg ([·]) (s.value.sound here value))
end Listing

/-- A board that can be run. -/
structure Merging where
  parameters : List Nat
  starts : List Listing
  (left right : Nat)
  merge : Calculation
  merges : Test

structure Pair where
  (left right : Number)

def strike (x : Number) : List Number → Option (List Number)
  | [] => none
  | y :: l => bif y.same x then some l else (strike x l).map (y :: ·)

theorem strike_sound {x} : ∀ {l rest}, strike x l = some rest → (l.map Number.real).Perm (x.real :: rest.map Number.real)
  | y :: l, _, h => by
    rw [strike] at h; cases e : y.same x <;> rw [e] at h
    · obtain ⟨_, p, rfl⟩ := Option.map_eq_some_iff.1 h; exact ((strike_sound p).cons _).trans (.swap ..)
    · cases h; rw [← Number.same_real e]; rfl

namespace Merging
variable (M : Merging)
def within (ρ : Point) : Board := ⟨M.starts.map (·.start ρ), fun x y => M.merge.value ((ρ.set M.left x).set M.right y),
  fun x y => M.merges.holds ((ρ.set M.left x).set M.right y)⟩
def board (x : Reals) := M.within (assign origin M.parameters x)

def finish (σ : Memory) : List Pair → List Number → Option (Option Number)
  | [], [] => some none
  | [], [x] => some (some x)
  | [], _ :: _ :: _ => none
  | ⟨x, y⟩ :: moves, l => ((strike x l).bind (strike y)).bind fun rest =>
    (M.merges.run ((σ.set M.left x).set M.right y)).bind fun merges =>
      bif merges then (M.merge.run ((σ.set M.left x).set M.right y)).bind fun z => finish σ moves (z :: rest) else some none

theorem finish_sound {σ ρ} (agrees : Agrees σ ρ) : ∀ {moves l r}, M.finish σ moves l = some r →
    (M.within ρ).Leaves (l.map Number.real) (r.map Number.real)
  | [], [], _, h => by cases h; exact .empty
  | [], [_], _, h => by cases h; exact .last _
  | ⟨x, y⟩ :: moves, l, r, h => by
    simp only [finish, Option.bind_eq_some_iff] at h; obtain ⟨rest, ⟨_, p, q⟩, merges, e, h⟩ := h
    have order := (strike_sound p).trans ((strike_sound q).cons _); have here := (agrees.set M.left x).set M.right y
    cases merges
    · cases h; exact .stuck _ _ _ order fun h => nomatch (M.merges.sound here e).1 h
    · have ⟨z, value, h⟩ := Option.bind_eq_some_iff.1 h
      refine .merged _ _ _ order ((M.merges.sound here e).2 rfl) ?_
      rw [show (M.within ρ).merge x.real y.real = z.real from M.merge.sound here value]; exact finish_sound agrees h

def run (x : List Number) (moves : List Pair) : Option (Option Number) :=
  let σ := Memory.empty.assign M.parameters x
  (M.starts.foldr (fun s => lift₂ (· ++ ·) (s.run σ)) (some [])).bind (M.finish σ moves)

theorem run_sound {x moves r} (h : M.run x moves = some r) : (M.board (x.map Number.real)).CanEnd (r.map Number.real) := by
  have ⟨l, p, q⟩ := Option.bind_eq_some_iff.1 h; have agrees := (Agrees.empty origin).assign M.parameters x
  suffices h : (∀ s ∈ (M.board (x.map Number.real)).starts, s.Proper) ∧
      (M.board (x.map Number.real)).starts.flatMap Start.numbers = l.map Number.real by
    rw [Board.CanEnd, if_pos h.1, h.2]; exact M.finish_sound agrees q
  clear q h; simp only [board, within]; generalize M.starts = starts at p
  induction starts generalizing l with
  | nil => cases p; exact ⟨nofun, rfl⟩
  | cons s _ ih =>
    obtain ⟨_, _, own, rest, rfl⟩ := lift₂_eq p; have own := s.sound agrees own
    exact ⟨List.forall_mem_cons.2 ⟨own.1, (ih _ rest).1⟩, by rw [List.map_cons, List.flatMap_cons, own.2, (ih _ rest).2, List.map_append]⟩
end Merging

def apart : List Number → List Number → Bool
  | x :: xs, y :: ys => (x.sub y).sign.any (!·.isEq) || apart xs ys
  | _, _ => false

theorem apart_real : ∀ {xs ys}, apart xs ys → xs.map Number.real ≠ ys.map Number.real
  | x :: _, y :: _, h, e => by
    have ⟨same, rest⟩ := List.cons_eq_cons.1 e; rcases Bool.or_eq_true_iff.1 h with h | h
    · have ⟨order, p, q⟩ := (Option.any_eq_true ..).1 h
      cases (Number.sign_real p).2.2 (by rw [Number.sub_real, same, Lean.Grind.AddCommGroup.sub_self]); cases q
    · exact apart_real h rest

/-- A play for all values of the parameters, with its end at some. -/
structure Plays (M : Merging) where
  play (x) : Play (M.board x)
  run : List Number → Option (Option Number)
  sound {x r} : run x = some r → (play (x.map Number.real)).result = r.map Number.real

def anyPlays (M : Merging) : Plays M := ⟨fun _ => .any _, fun _ => none, nofun⟩

open Classical in
def playOut (M : Merging) (S : Plays M) (x : List Number) (moves : List Pair) {h : (M.run x moves).isSome} : Plays M where
  play y := if e : y = x.map Number.real then ⟨_, e ▸ M.run_sound (Option.some_get h).symm⟩ else S.play y
  run y := bif sameAll y x then M.run x moves else bif apart y x then S.run y else none
  sound {y r} k := by
    cases e : sameAll y x <;> rw [e] at k
    · cases e : apart y x <;> rw [e] at k; cases k; rw [dif_neg (apart_real e)]; exact S.sound k
    · rw [dif_pos (sameAll_real e)]; exact congrArg (Option.map _) (Option.get_of_eq_some h k)

def playOf (M : Merging) (S : Plays M) (x : Reals) := S.play x

def evaluate_last (M : Merging) (S : Plays M) : Evaluator fun x => (S.play x).last := ⟨fun x => (S.run x).join, fun h => by
  rw [Play.last, S.sound (Option.join_eq_some_iff.1 h)]; rfl⟩

def evaluate_finished (M : Merging) (S : Plays M) : Evaluator fun x => (S.play x).finished :=
  ⟨fun x => (S.run x).map fun r => .int (r.elim 0 fun _ => 1), fun h => by
    obtain ⟨r, p, rfl⟩ := Option.map_eq_some_iff.1 h; rw [Play.finished, S.sound p, Number.int_real]
    cases r; exact Cast.zero.symm; exact Cast.one.symm⟩

end
end Gnomon.Rule
