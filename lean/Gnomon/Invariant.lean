import Gnomon.Board
import Gnomon.Point
/-! ## The rule `invariant` -/
namespace Gnomon.Rule
noncomputable section

structure Weighing extends Fold where
  comm (a b) : join a b = join b a
  /-- Between a number and its weight. -/
  related : ℝ → ℝ → Prop

def weighSums (related : ℝ → ℝ → Prop) : Weighing := ⟨sums, Lean.Grind.Semiring.add_comm, related⟩
def weighProducts (related : ℝ → ℝ → Prop) : Weighing := ⟨products, Lean.Grind.CommSemiring.mul_comm, related⟩

/-- The numbers are related to weights that have this total. -/
def Weighs (W : Weighing) : List ℝ → ℝ → Prop
  | [], w => w = W.unit
  | x :: l, w => ∃ u v, W.related x u ∧ Weighs W l v ∧ w = W.join u v

theorem Weighs.append {W : Weighing} {m v} (h : Weighs W m v) : ∀ {l u}, Weighs W l u → Weighs W (l ++ m) (W.join u v)
  | [], _, e => by rw [show _ = W.unit from e, W.unit_join]; exact h
  | _ :: _, _, ⟨a, _, p, q, e⟩ => ⟨a, _, p, h.append q, by rw [e, W.assoc]⟩

theorem Weighs.perm {W : Weighing} {l m} (p : List.Perm l m) : ∀ {w}, Weighs W l w → Weighs W m w := by
  induction p with
  | nil => exact id
  | cons _ _ ih => exact fun ⟨u, v, p, q, e⟩ => ⟨u, v, p, ih q, e⟩
  | swap => exact fun ⟨a, _, p, ⟨b, v, q, r, e⟩, f⟩ => ⟨b, _, q, ⟨a, v, p, r, rfl⟩, by rw [f, e, ← W.assoc, W.comm a, W.assoc]⟩
  | trans _ _ p q => exact fun h => q (p h)

/-- A `start` with the weight at each index, and one index that may give a number. -/
structure Weighted (W : Weighing) (region : Prop) where
  start : Start
  weight : ℝ → ℝ
  member : ℝ
  sound (i) : region → start.bounded ∧ Integer start.low ∧ Integer start.high ∧
    (Between i start.low start.high → start.defined i ∧ (start.condition i → W.related (start.value i) (weight i)))

def weighted (W : Weighing) (region : Prop) := @Weighted.mk W region

def Weighted.total {W region} (s : Weighted W region) :=
  series W.join W.unit (fun i => choose (s.start.condition i) (s.weight i) W.unit) s.start.low s.start.high

theorem Weighted.weighs {W region} (s : Weighted W region) (inside : region) : s.start.Proper ∧ Weighs W s.start.numbers s.total ∧
    (Between s.member s.start.low s.start.high ∧ s.start.condition s.member → s.start.numbers ≠ []) := by
  have ⟨bounded, ⟨a, low⟩, ⟨b, high⟩, _⟩ := s.sound 0 inside
  have listed (i : Int) : i ∈ s.start.indices ↔ Between i s.start.low s.start.high := by
    simp only [Start.indices, integersFrom, Between, low, high, toInt_cast, Integer.cast, true_and, List.mem_map, List.mem_range]
    to_int; exact ⟨fun ⟨_, _⟩ => by omega, fun _ => ⟨(i - a).toNat, by omega⟩⟩
  have each (i : Int) (m) := (s.sound i inside).2.2.2 ((listed i).1 m)
  refine ⟨⟨bounded, ⟨a, low⟩, ⟨b, high⟩, fun i m => (each i m).1⟩, ?_, fun ⟨within, met⟩ none => ?_⟩
  · clear listed; revert each; simp only [Start.numbers, total, Start.indices, low, high, toInt_cast, series_cast]
    induction (b - a + 1).toNat with
    | zero => exact fun _ => rfl
    | succ n ih =>
      simp only [integersFrom, List.range_succ, List.map_append, List.forall_mem_append, List.flatMap_append]
      refine fun ⟨earlier, last⟩ => .append ?_ (ih earlier)
      by_cases met : s.start.condition (a + n : Int) <;> simp only [List.map, List.flatMap_singleton, choose, met, ↓reduceIte]
      · exact ⟨_, _, (last _ (.head _)).2 met, rfl, (W.join_unit _).symm⟩
      · rfl
  · have ⟨i, e⟩ := within.1; rw [e] at within met
    have := List.flatMap_eq_nil_iff.1 none i ((listed i).2 within); simp [met] at this

theorem invariant (W : Weighing) (region : Prop) (B : Board) (play : Play B) (first : Weighted W region)
    (rest : List (Weighted W region)) {listed : (first :: rest).map (·.start) = B.starts}
    (filled : region → anyOf (fun s => Between s.member s.start.low s.start.high ∧ s.start.condition s.member) (first :: rest))
    (keeps : ∀ c : Reals, region → W.related (nth c 0) (nth c 2) → W.related (nth c 1) (nth c 3) →
      B.merges (nth c 0) (nth c 1) ∧ W.related (B.merge (nth c 0) (nth c 1)) (W.join (nth c 2) (nth c 3))) :
    region → play.finished = 1 ∧ W.related play.last (rest.foldl (fun w s => W.join w s.total) first.total) := by
  intro inside; obtain ⟨result, legal⟩ := play
  have all (rest : List (Weighted W region)) : ∀ l w, Weighs W l w →
      Weighs W (l ++ (rest.map (·.start)).flatMap Start.numbers) (rest.foldl (fun w s => W.join w s.total) w) := by
    induction rest with
    | nil => simp
    | cons s _ ih => exact fun l w h => List.append_assoc .. ▸ ih _ _ ((s.weighs inside).2.1.append h)
  have weighs : Weighs W (B.starts.flatMap Start.numbers) (rest.foldl (fun w s => W.join w s.total) first.total) := by
    rw [← listed]; exact all rest _ _ (first.weighs inside).2.1
  have some : B.starts.flatMap Start.numbers ≠ [] := fun none =>
    have ⟨s, m, h⟩ := anyOf_iff.1 (filled inside)
    (s.weighs inside).2.2 h (List.flatMap_eq_nil_iff.1 none _ (listed ▸ List.mem_map_of_mem m))
  simp only [Play.finished, Play.last]
  rw [Board.CanEnd, if_pos (listed ▸ List.forall_mem_map.2 fun s _ => (s.weighs inside).1)] at legal
  generalize B.starts.flatMap Start.numbers = l at legal weighs some
  induction legal with
  | empty => exact (some rfl).elim
  | last x => obtain ⟨u, _, p, (rfl : _ = W.unit), e⟩ := weighs; exact ⟨rfl, by rw [e, W.join_unit]; exact p⟩
  | stuck x y _ order no => have ⟨u, _, p, ⟨v, _, q, _⟩, _⟩ := weighs.perm order; exact (no (keeps [x, y, u, v] inside p q).1).elim
  | merged x y _ order _ _ ih =>
    have ⟨u, _, p, ⟨v, w, q, r, e⟩, f⟩ := weighs.perm order
    exact ih ⟨W.join u v, w, (keeps [x, y, u, v] inside p q).2, r, by rw [f, e, W.assoc]⟩ nofun

end
end Gnomon.Rule
