import Gnomon.Calculation
/-! ## The values of bounded quantifiers -/
namespace Gnomon.Rule
noncomputable section
open Std

/-- Whether one of `n` consecutive integers passes. It goes by halves, and stops at the first that does. -/
def seek (f : Int → Option Bool) (first : Int) (fuel : Nat) : Nat → Nat → Option Bool :=
  fuel.rec (fun _ _ => none) fun _ again offset n => (Nat.ble n 1).rec
    ((again offset (Nat.div n 2)).rec none fun found =>
      found.rec (again (Nat.add offset (Nat.div n 2)) (Nat.sub n (Nat.div n 2))) (some true))
    (n.rec (some false) fun _ _ => f (Int.add first (.ofNat offset)))

theorem seek_sound {f first} {P : Int → Prop} (sound : ∀ i (b : Bool), f i = some b → (P i ↔ b)) (fuel) :
    ∀ (offset n : Nat) (b : Bool), seek f first fuel offset n = some b →
      ((∃ i, first + offset ≤ i ∧ i < first + offset + n ∧ P i) ↔ b) := by
  induction fuel with
  | zero => nofun
  | succ fuel ih =>
    rintro offset (_ | _ | n) b h
    · cases h; exact ⟨fun ⟨_, _, _, _⟩ => by omega, nofun⟩
    · rw [← sound (first + offset) b h]
      exact ⟨fun ⟨i, _, _, p⟩ => (by omega : i = first + offset) ▸ p, fun p => ⟨_, by omega, by omega, p⟩⟩
    · change ((seek f first fuel offset ((n + 2) / 2)).rec none fun found =>
        found.rec (seek f first fuel (offset + (n + 2) / 2) (n + 2 - (n + 2) / 2)) (some true) : Option Bool) = _ at h
      rcases e : seek f first fuel offset ((n + 2) / 2) with _ | _ | _ <;> rw [e] at h
      · cases h
      · rw [← ih _ _ _ h]; refine ⟨fun ⟨i, _, _, p⟩ => ⟨i, ?_, by omega, p⟩, fun ⟨i, _, _, p⟩ => ⟨i, by omega, by omega, p⟩⟩
        exact Int.not_lt.1 fun _ => nomatch (ih _ _ _ e).1 ⟨i, by omega, by omega, p⟩
      · cases h; have ⟨i, _, _, p⟩ := (ih _ _ _ e).2 rfl
        exact ⟨fun _ => rfl, fun _ => ⟨i, by omega, by omega, p⟩⟩

/-- For a quantifier with no bounds, which an evaluation never reaches. -/
def Test.untried (P : Point → Prop) : Test := ⟨P, fun _ => none, nofun⟩

/-- Two bounds on an integer, which hold where they are `defined`. -/
structure Limits where
  defined : Test
  above : Relation
  low : Calculation
  below : Relation
  high : Calculation

def Limits.Confine (L : Limits) (k : Nat) (F : Test) := ∀ (ρ : Point) (x : ℝ), L.defined.holds ρ → F.holds (ρ.set k x) →
  Integer x ∧ L.above.holds (L.low.value ρ) x ∧ L.below.holds x (L.high.value ρ)

def Test.existential (k : Nat) (L : Limits) (F : Test) (within : L.Confine k F)
    {ordered : Check.bounds L.above && Check.bounds L.below} : Test where
  holds ρ := ∃ x, F.holds (ρ.set k x)
  run σ := ((L.defined.run σ).filter id).bind fun _ => (Check.floorOf L.low σ).bind fun a =>
    (Check.floorOf L.high σ).bind fun b =>
      seek (fun i => F.run (σ.set k (.int i))) a ((b + 1 - a).toNat.log2 + 2) 0 (b + 1 - a).toNat
  sound {σ ρ _} s h := by
    simp only [Check.floorOf, Option.bind_eq_some_iff, Option.map_eq_some_iff, Option.filter_eq_some_iff,
      Bool.and_eq_true] at h ordered
    obtain ⟨_, ⟨d, yes⟩, _, ⟨⟨a, _⟩, ⟨_, l, la⟩, rfl⟩, _, ⟨⟨b, _⟩, ⟨_, u, ub⟩, rfl⟩, h⟩ := h
    rw [← seek_sound (P := fun i => F.holds (ρ.set k i))
      (fun i _ h => Number.int_real i ▸ F.sound (s.set k (.int i)) h) _ _ _ _ h]
    refine ⟨fun ⟨x, holds⟩ => ?_, fun ⟨i, _, _, p⟩ => ⟨i, p⟩⟩
    obtain ⟨⟨i, rfl⟩, above, below⟩ := within ρ x ((L.defined.sound s d).2 yes) holds
    have p := le_trans (Number.locate_real la).1 (L.low.sound s l ▸ Check.bounds_le ordered.1 above)
    have q := lt_of_le_of_lt (L.high.sound s u ▸ Check.bounds_le ordered.2 below) (Number.locate_real ub).2.1
    to_int at p q; exact ⟨i, by dsimp only; omega, by dsimp only; omega, holds⟩

def Test.universal (k : Nat) (L : Limits) (F : Test) (within : L.Confine k F.not)
    {ordered : Check.bounds L.above && Check.bounds L.below} : Test :=
  let search := (@Test.existential k L F.not within ordered).not
  ⟨fun ρ => ∀ x, F.holds (ρ.set k x), search.run, fun s h =>
    (not_exists.trans (forall_congr' fun _ => Classical.not_not)).symm.trans (search.sound s h)⟩

end
end Gnomon.Rule
