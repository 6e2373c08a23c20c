import Gnomon.Game
import Gnomon.XorLaws
/-! ## Sums of games and Grundy values, in normal play -/
namespace Gnomon
noncomputable section

/-- A move may split a position. It then lists the coordinates of each part in turn. -/
def partsOf {α : Type} (width : Nat) (q : List α) : List (List α) :=
  (List.range (q.length / width)).map fun i => (q.drop (i * width)).take width

/-- One of several positions that lie side by side. -/
structure Part where
  game : Game
  position : List ℝ

/-- A move in a sum is a move in any one part, which gives way to the parts that the move leaves. -/
inductive SumMove : List Part → List Part → Prop
  | first {G : Game} {p q rest} : G.move p q → SumMove (⟨G, p⟩ :: rest) ((partsOf p.length q).map (⟨G, ·⟩) ++ rest)
  | later {part s t} : SumMove s t → SumMove (part :: s) (part :: t)

mutual
/-- The player about to move wins the sum. -/
inductive SumWinning : List Part → Prop
  | move {s} (t) : SumMove s t → SumLosing t → SumWinning s
/-- The player about to move loses the sum. -/
inductive SumLosing : List Part → Prop
  | intro {s} : (∀ t, SumMove s t → SumWinning t) → SumLosing s
end

def nimSum (values : List Nat) : Nat := values.foldr (· ^^^ ·) 0

/-- Some move from `p` leaves parts whose values, by `g`, have the xor `v`. -/
def Game.Offers (G : Game) (g : List ℝ → Nat) (p : List ℝ) (v : Nat) :=
  ∃ q, G.move p q ∧ nimSum ((partsOf p.length q).map g) = v

/-- A position has the value `n` if all that it leads to have values, and `n` is the least that no move offers. -/
inductive Valued (G : Game) : List ℝ → Nat → Prop
  | least {p n} (g : List ℝ → Nat) : (∀ q, G.move p q → ∀ r ∈ partsOf p.length q, Valued G r (g r)) →
    ¬ G.Offers g p n → (∀ v < n, G.Offers g p v) → Valued G p n

open Classical in
def Game.value (G : Game) (p : List ℝ) : Nat := if h : ∃ n, Valued G p n then h.choose else 0

/-- The Grundy value. It is 0 where there is none. -/
def grundy (G : Game) (p : List ℝ) : ℝ := (G.value p : Int)

theorem Game.offers_congr {G : Game} {f g p v} (h : ∀ q, G.move p q → ∀ r ∈ partsOf p.length q, f r = g r) :
    G.Offers f p v ↔ G.Offers g p v :=
  exists_congr fun q => and_congr_right fun m => by rw [List.map_congr_left (h q m)]

theorem Valued.unique {G p n} (h : Valued G p n) : ∀ {m}, Valued G p m → n = m := by
  induction h with | @least p n f _ avoids reaches ih
  rintro m ⟨g, parts, no, all⟩
  have same {v} := G.offers_congr (v := v) fun q m r h => ih q m r h (parts q m r h)
  exact Nat.le_antisymm (Nat.not_lt.1 fun h => no (same.1 (reaches _ h))) (Nat.not_lt.1 fun h => avoids (same.2 (all _ h)))

theorem Valued.value {G p n} (h : Valued G p n) : G.value p = n := by
  have some : ∃ n, Valued G p n := ⟨n, h⟩
  rw [Game.value, dif_pos some]; exact some.choose_spec.unique h

def Game.HasValue (G : Game) (p : List ℝ) := Valued G p (G.value p)
theorem Valued.has {G p n} (h : Valued G p n) : G.HasValue p := by rw [Game.HasValue, h.value]; exact h

theorem Game.HasValue.laws {G : Game} {p} (h : G.HasValue p) : (∀ q, G.move p q → ∀ r ∈ partsOf p.length q, G.HasValue r) ∧
    ¬ G.Offers G.value p (G.value p) ∧ ∀ v < G.value p, G.Offers G.value p v := by
  obtain ⟨g, parts, no, all⟩ := h
  have same {v} := G.offers_congr (v := v) fun q m r h => (parts q m r h).value
  exact ⟨fun q m r h => (parts q m r h).has, mt same.1 no, fun v h => same.2 (all v h)⟩

def sumValue (s : List Part) := nimSum (s.map fun part => part.game.value part.position)
def HaveValues (s : List Part) := ∀ part ∈ s, part.game.HasValue part.position

theorem sumValue_cons (G p s) : sumValue (⟨G, p⟩ :: s) = G.value p ^^^ sumValue s := rfl
theorem sumValue_parts (G) (l : List (List ℝ)) (s) :
    sumValue (l.map (⟨G, ·⟩) ++ s) = nimSum (l.map G.value) ^^^ sumValue s := by
  induction l with
  | nil => exact (Nat.zero_xor _).symm
  | cons r l ih => exact (congrArg (G.value r ^^^ ·) ih).trans (Nat.xor_assoc ..).symm

theorem SumMove.changes {s t} (m : SumMove s t) : HaveValues s → HaveValues t ∧ sumValue t ≠ sumValue s := by
  induction m with intro h <;> have ⟨own, rest⟩ := List.forall_mem_cons.1 h
  | @first G p q s m =>
    refine ⟨List.forall_mem_append.2 ⟨List.forall_mem_map.2 (own.laws.1 q m), rest⟩, fun e => own.laws.2.1 ⟨q, m, ?_⟩⟩
    simpa only [sumValue_parts, sumValue_cons, xor_cancel] using congrArg (· ^^^ sumValue s) e
  | @later part s t _ ih =>
    refine ⟨List.forall_mem_cons.2 ⟨own, (ih rest).1⟩, fun e => (ih rest).2 ?_⟩
    obtain ⟨G, p⟩ := part
    simpa only [sumValue_cons, Nat.xor_comm (G.value p), xor_cancel] using congrArg (· ^^^ G.value p) e

theorem SumMove.lowers : ∀ {s v}, HaveValues s → v < sumValue s → ∃ t, SumMove s t ∧ sumValue t = v
  | ⟨G, p⟩ :: s, v, h, lower => by
    have ⟨own, rest⟩ := List.forall_mem_cons.1 h
    rcases xor_lowers (sumValue_cons .. ▸ lower) with h | h
    · have ⟨q, m, e⟩ := own.laws.2.2 _ h; exact ⟨_, .first m, by rw [sumValue_parts, e, xor_cancel]⟩
    · have ⟨t, m, e⟩ := lowers rest h; exact ⟨_, .later m, by rw [sumValue_cons, e, Nat.xor_comm, xor_cancel]⟩

theorem SumMove.ends {s} (h : HaveValues s) : Acc (fun t s => SumMove s t) s := by
  have add {G p n} (h : Valued G p n) : ∀ {s}, Acc (fun t s => SumMove s t) s → Acc (fun t s => SumMove s t) (⟨G, p⟩ :: s) := by
    induction h with | @least p _ _ _ _ _ ih
    intro s ends; induction ends with | intro s next later
    refine ⟨_, fun t m => ?_⟩; cases m with
    | later m => exact later _ m
    | @first _ _ q _ m =>
      have ih := ih q m; generalize partsOf p.length q = l at ih
      induction l with
      | nil => exact ⟨_, next⟩
      | cons r l rest => exact ih r (.head _) (rest fun r m => ih r (.tail _ m))
  induction s with
  | nil => exact ⟨_, nofun⟩
  | cons _ _ ih => have ⟨own, rest⟩ := List.forall_mem_cons.1 h; exact add own (ih rest)

/-- Sprague and Grundy. -/
theorem sum_outcome {s} (h : HaveValues s) : (SumLosing s ↔ sumValue s = 0) ∧ (SumWinning s ↔ ¬ sumValue s = 0) := by
  have ends := SumMove.ends h; induction ends with | intro s _ ih
  have next {t} (m : SumMove s t) := ih t m (m.changes h).1
  have zero (no : ¬ sumValue s = 0) := SumMove.lowers h (Nat.pos_of_ne_zero no)
  exact ⟨⟨fun ⟨all⟩ => Classical.byContradiction fun no => have ⟨t, m, e⟩ := zero no; (next m).2.1 (all t m) e,
      fun e => ⟨fun t m => (next m).2.2 (e ▸ (m.changes h).2)⟩⟩,
    fun ⟨t, m, l⟩ e => (m.changes h).2 (((next m).1.1 l).trans e.symm),
    fun no => have ⟨t, m, e⟩ := zero no; ⟨t, m, (next m).1.2 e⟩⟩

/-- The game is in normal play, and no move splits a position. -/
def Game.Plain (G : Game) := G.misere = false ∧ ∀ p q, G.move p q → partsOf p.length q = [q]

theorem lone_outcome {G : Game} (plain : G.Plain) {p n} (h : Valued G p n) :
    (Losing G p ↔ n = 0) ∧ (Winning G p ↔ ¬ n = 0) := by
  induction h with | @least p n g _ avoids reaches ih
  have next {q} (m : G.move p q) := ih q m q (plain.2 p q m ▸ .head _)
  have value {q} (m : G.move p q) : nimSum ((partsOf p.length q).map g) = g q := plain.2 p q m ▸ Nat.xor_zero _
  have loses (e : n = 0) : Losing G p :=
    .intro (by simp [plain.1]) fun q m => (next m).2.2 fun z => avoids ⟨q, m, (value m).trans (z.trans e.symm)⟩
  have wins (no : ¬ n = 0) : Winning G p :=
    have ⟨q, m, e⟩ := reaches 0 (Nat.pos_of_ne_zero no); .move q m ((next m).1.2 (value m ▸ e))
  exact ⟨⟨fun l => Classical.byContradiction fun no => (wins no).not_losing l, loses⟩, fun w e => w.not_losing (loses e), wins⟩

end
end Gnomon
