import Gnomon.Calculation
/-! ## The floor of a number that can only be compared with integers -/
namespace Gnomon.Rule
noncomputable section
open Lean.Grind Std

/-- The floors of a term and of its opposite. -/
structure Rounding where
  value : Point → ℝ
  run : Memory → Option (Int × Int)
  sound {σ ρ p} : Agrees σ ρ → run σ = some p → floor (value ρ) = p.1 ∧ floor (-value ρ) = p.2

namespace Rounding
def neg (x : Rounding) : Rounding := ⟨fun ρ => -x.value ρ, fun σ => (x.run σ).map fun p => (p.2, p.1), fun s h => by
  obtain ⟨_, e, rfl⟩ := Option.map_eq_some_iff.1 h; rw [AddCommGroup.neg_neg]; exact (x.sound s e).symm⟩

def down (x : Rounding) : Calculation := ⟨fun ρ => floor (x.value ρ), fun σ => (x.run σ).map (.int ·.1), fun s h => by
  obtain ⟨_, e, rfl⟩ := Option.map_eq_some_iff.1 h; rw [Number.int_real]; exact (x.sound s e).1⟩

/-- The last number that passes a test, one bit at a time. It is only a guess. -/
def last (test : Nat → Bool) : Nat :=
  (List.range (((List.range 24).find? fun bit => !test (2 ^ bit)).getD 0)).foldr
    (fun bit r => bif test (r + 2 ^ bit) then r + 2 ^ bit else r) 0

/-- `gap k` has the sign of `y - k`. -/
def Measures (gap : Int → Option Number) (y : ℝ) := ∀ k g, gap k = some g → (k ≤ y ↔ 0 ≤ g.real) ∧ (y ≤ k ↔ g.real ≤ 0)

def place (gap : Int → Option Number) (k : Int) : Option (Int × Int) :=
  match (gap k).bind (·.sign) with
  | some .eq => some (k, -k)
  | some .gt => if (gap (k + 1)).bind (·.sign) = some .lt then some (k, -k - 1) else none
  | _ => none

theorem floor_eq {y : ℝ} {k : Int} (p : k ≤ y) (q : y < k + 1) : floor y = k := by rw [floor, toInt_eq p q]

theorem place_sound {gap y k p} (m : Measures gap y) (h : place gap k = some p) : floor y = p.1 ∧ floor (-y) = p.2 := by
  unfold place at h; split at h
  next e =>
    cases h; obtain ⟨g, e, s⟩ := Option.bind_eq_some_iff.1 e
    have z := (Number.sign_real s).2.1 rfl
    have a := (m _ _ e).1.2 (le_of_eq z.symm); have b := (m _ _ e).2.2 (le_of_eq z); clear z
    exact ⟨floor_eq a (by grind only), floor_eq (by rw [Cast.neg]; grind only) (by rw [Cast.neg]; grind only)⟩
  next e =>
    split at h <;> cases h; rename_i next
    obtain ⟨g, e, s⟩ := Option.bind_eq_some_iff.1 e; obtain ⟨_, next, t⟩ := Option.bind_eq_some_iff.1 next
    have a : (k : ℝ) < y := Std.not_le.1 fun l => by
      have l := (m _ _ e).2.1 l; have ⟨u, v⟩ := Number.sign_real s
      exact nomatch v.2 (le_antisymm l (Std.not_lt.1 fun l => nomatch u.2 l))
    have b := Std.not_le.1 fun l => Std.not_le.2 ((Number.sign_real t).1.1 rfl) ((m _ _ next).1.1 l)
    rw [Cast.add, Cast.one] at b
    refine ⟨floor_eq (le_of_lt a) b, floor_eq ?_ ?_⟩ <;> rw [Cast.sub, Cast.neg, Cast.one] <;> grind only
  next => cases h

theorem measures (y : Number) : Measures (fun k => some (y.sub (.int k))) y.real := by
  rintro k _ ⟨⟩; rw [Number.sub_real, Number.int_real]; constructor <;> constructor <;> intro <;> grind only

/-- A function whose value is placed by its gaps near a guess, or else is known exactly. -/
def call (f : ℝ → ℝ → ℝ) (E : Evaluator fun xs => f (nth xs 0) (nth xs 1)) (guesses : Number → Number → List Int)
    (gap : Number → Number → Int → Option Number) (sound : ∀ a b, Measures (gap a b) (f a.real b.real))
    (x y : Calculation) : Rounding :=
  ⟨fun ρ => f (x.value ρ) (y.value ρ), fun σ => (x.run σ).bind fun a => (y.run σ).bind fun b =>
    match (guesses a b).findSome? (place (gap a b)) with
    | some p => some p
    | none => (E.run [a, b]).bind fun z => z.locate.bind fun k => place (fun k => some (z.sub (.int k))) k.1,
  fun s h => by
    obtain ⟨a, p, h⟩ := Option.bind_eq_some_iff.1 h; obtain ⟨b, q, h⟩ := Option.bind_eq_some_iff.1 h
    rw [x.sound s p, y.sound s q]; split at h
    next e => cases h; have ⟨_, _, e⟩ := List.exists_of_findSome?_eq_some e; exact place_sound (sound a b) e
    obtain ⟨z, e, h⟩ := Option.bind_eq_some_iff.1 h; obtain ⟨_, -, h⟩ := Option.bind_eq_some_iff.1 h
    rw [show f a.real b.real = z.real from E.sound e]; exact place_sound (measures z) h⟩

def isPositive (x : Number) : Bool := x.neg.sign == some .lt
theorem positive {x} (h : isPositive x) : 0 < x.real := by
  have := (Number.sign_real (eq_of_beq h)).1.1 rfl; rw [Number.neg_real] at this; grind only
end Rounding

end
end Gnomon.Rule
