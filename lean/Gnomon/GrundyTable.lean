import Gnomon.GrundyLaws
import Gnomon.Play
/-! ## The rule `tabulate`: each Grundy value is worked out from those of the parts that it leads to -/
namespace Gnomon.Rule
noncomputable section

/-- The values at some positions, as a search tree. The number is only a hint of where to look. -/
structure Values (G : Game) where
  run : Nat → List Number → Option Nat
  sound {k x n} : run k x = some n → Valued G (x.map Number.real) n

def noGrundy (G : Game) : Values G := ⟨fun _ _ => none, nofun⟩
def eitherSide (G : Game) (pivot : Nat) (left right : Values G) : Values G where
  run k x := (Nat.ble pivot k).rec (left.run k x) (right.run k x)
  sound {k _ _} h := by cases e : Nat.ble pivot k <;> rw [e] at h; exact left.sound h; exact right.sound h

namespace Values
variable {G : Game} (K : Values G)
def find (x : List Number) : Option Nat :=
  K.run (x.rec 0 fun y _ key => Nat.add (y.toNat?.getD 0) (Nat.shiftLeft key (nat_lit 64))) x

def total (l : List (List Number)) : Option Nat := l.rec (some 0) fun x _ rest => lift₂ Nat.xor (K.find x) rest

theorem total_sound {l} : ∀ {n}, K.total l = some n →
    (∀ r ∈ l.map (List.map Number.real), G.HasValue r) ∧ nimSum ((l.map (List.map Number.real)).map G.value) = n := by
  induction l with
  | nil => rintro _ ⟨⟩; exact ⟨nofun, rfl⟩
  | cons x l ih =>
    intro n h; obtain ⟨a, b, p, q, rfl⟩ := lift₂_eq h
    exact ⟨List.forall_mem_cons.2 ⟨(K.sound p).has, (ih q).1⟩, congr (congrArg Nat.xor (K.sound p).value) (ih q).2⟩

/-- The values of some moves, as the bits of one number. -/
def offered (width : Nat) (all : List (List Number)) : Option Nat :=
  all.rec (some 0) fun y _ rest => lift₂ Nat.lor ((K.total (partsOf width y)).map (Nat.pow 2)) rest

theorem offered_sound {width all} : ∀ {bits}, K.offered width all = some bits →
    (∀ y ∈ all, ∀ r ∈ partsOf width (y.map Number.real), G.HasValue r) ∧
    ∀ v, bits.testBit v ↔ ∃ y ∈ all, nimSum ((partsOf width (y.map Number.real)).map G.value) = v := by
  induction all with
  | nil => rintro _ ⟨⟩; simp
  | cons y all ih =>
    intro n h; obtain ⟨_, b, p, q, rfl⟩ := lift₂_eq h; obtain ⟨a, total, rfl⟩ := Option.map_eq_some_iff.1 p
    have own := K.total_sound total
    rw [show (partsOf width y).map (List.map Number.real) = partsOf width (y.map Number.real) by simp [partsOf]] at own
    refine ⟨List.forall_mem_cons.2 ⟨own.1, (ih q).1⟩, fun v => ?_⟩
    show (2 ^ a ||| b).testBit v ↔ _; simp [Nat.testBit_two_pow, (ih q).2, own.2]
end Values

def leastMissing (B : Runnable) (K : Values B.game) (x : List Number) (n : Nat)
    {h : ((B.successors x).bind (K.offered x.length)).any fun bits => !bits.testBit n && (List.range n).all bits.testBit} :
    Values B.game where
  run _ y := (sameAll y x).rec none (some n)
  sound {_ y _} k := by
    cases e : sameAll y x <;> rw [e] at k <;> cases k
    rw [sameAll_real e]; have ⟨bits, p, least⟩ := (Option.any_eq_true ..).1 h; have ⟨all, p, q⟩ := Option.bind_eq_some_iff.1 p
    have moves := B.successors_sound p; have ⟨parts, values⟩ := K.offered_sound q
    rw [← List.length_map Number.real] at parts values
    have offers (v) : bits.testBit v ↔ B.game.Offers B.game.value (x.map Number.real) v := (values v).trans
      ⟨fun ⟨y, m, e⟩ => ⟨_, (moves _).2 ⟨y, m, rfl⟩, e⟩, fun ⟨_, m, e⟩ => have ⟨y, m, same⟩ := (moves _).1 m; ⟨y, m, same ▸ e⟩⟩
    have ⟨no, all⟩ := Bool.and_eq_true_iff.1 least
    exact .least B.game.value (fun _ m => have ⟨y, m, e⟩ := (moves _).1 m; e ▸ parts y m)
      (fun h => by rw [(offers n).2 h] at no; cases no) fun v h => (offers v).1 (List.all_eq_true.1 all v (List.mem_range.2 h))

def evaluate_grundy (G : Game) (K : Values G) : Evaluator (grundy G) := ⟨fun x => (K.find x).map (.int <| .ofNat ·), fun h => by
  obtain ⟨n, p, rfl⟩ := Option.map_eq_some_iff.1 h; rw [grundy, (K.sound p).value, Number.int_real]; rfl⟩

/-- One part of a sum, with the table of its game. -/
structure Tabled where
  game : Game
  values : Values game
  position : List Calculation

def Tabled.part (ρ : Point) (t : Tabled) : Part := ⟨t.game, t.position.map (·.value ρ)⟩
def Tabled.total (s : List Tabled) (σ : Memory) : Option Nat :=
  s.rec (some 0) fun t _ rest => lift₂ Nat.xor ((Calculation.runAll t.position σ).bind t.values.find) rest

theorem Tabled.total_sound {σ ρ s} (agrees : Agrees σ ρ) :
    ∀ {n}, total s σ = some n → HaveValues (s.map (part ρ)) ∧ sumValue (s.map (part ρ)) = n := by
  induction s with
  | nil => rintro _ ⟨⟩; exact ⟨nofun, rfl⟩
  | cons t s ih =>
    intro n h; obtain ⟨a, b, p, q, rfl⟩ := lift₂_eq h; have ⟨_, e, p⟩ := Option.bind_eq_some_iff.1 p
    have own := t.values.sound p; rw [← Calculation.runAll_sound agrees e] at own
    exact ⟨List.forall_mem_cons.2 ⟨own.has, (ih q).1⟩, congr (congrArg Nat.xor own.value) (ih q).2⟩

def sumOutcome (loses : Bool) (s : List Tabled) : Test where
  holds ρ := loses.rec (SumWinning (s.map (·.part ρ))) (SumLosing (s.map (·.part ρ)))
  run σ := (Tabled.total s σ).map fun n => (n == 0) == loses
  sound agrees h := by
    obtain ⟨n, p, rfl⟩ := Option.map_eq_some_iff.1 h; have ⟨all, e⟩ := Tabled.total_sound agrees p
    cases loses <;> simp [sum_outcome all, e]

def loneOutcome (loses : Bool) (G : Game) (plain : G.Plain) (K : Values G) :
    Decider (loses.rec (Winning G) (Losing G)) := ⟨fun x => (K.find x).map fun n => (n == 0) == loses, fun h => by
  obtain ⟨n, p, rfl⟩ := Option.map_eq_some_iff.1 h; cases loses <;> simp [lone_outcome plain (K.sound p)]⟩

end
end Gnomon.Rule
