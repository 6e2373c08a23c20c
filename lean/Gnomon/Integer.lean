import Gnomon.Real
/-! ## Integers and rationals among the reals, and the floor -/
namespace Gnomon
noncomputable section
open Lean.Grind Std Classical

def Integer (x : ℝ) := ∃ k : Int, x = k
def Natural (x : ℝ) := Integer x ∧ x ≥ 0
/-- `x` is one of the integers from `low` to `high`. -/
def Between (x low high : ℝ) := Integer x ∧ x ≥ low ∧ x ≤ high
def Even (x : ℝ) := Integer (x / 2)
def Odd (x : ℝ) := Integer ((x - 1) / 2)
def Divides (a b : ℝ) := Integer a ∧ (a ≠ 0 ∨ b = 0) ∧ Integer (b / a)
instance : Dvd ℝ := ⟨Divides⟩

namespace Cast
variable (a b : Int) (m n : Nat)
theorem add : ((a + b : Int) : ℝ) = a + b := Ring.intCast_add a b
theorem sub : ((a - b : Int) : ℝ) = a - b := Ring.intCast_sub a b
theorem mul : ((a * b : Int) : ℝ) = a * b := Ring.intCast_mul a b
theorem neg : ((-a : Int) : ℝ) = -a := Ring.intCast_neg a
theorem pow : ((a ^ n : Int) : ℝ) = (a : ℝ) ^ n := Ring.intCast_pow a n
theorem numeral : ((no_index (OfNat.ofNat n) : Int) : ℝ) = OfNat.ofNat n := Ring.intCast_ofNat n
theorem zero : ((0 : Int) : ℝ) = 0 := numeral 0
theorem one : ((1 : Int) : ℝ) = 1 := numeral 1
theorem nat : (n : ℝ) = (n : Int) := (Ring.intCast_natCast n).symm
theorem le : (a : ℝ) ≤ b ↔ a ≤ b := ⟨OrderedRing.le_of_intCast_le_intCast a b, fun h => by
  have := OrderedRing.nonneg_intCast_of_nonneg (R := ℝ) (b - a) (by omega); rw [sub] at this; grind⟩
theorem lt : (a : ℝ) < b ↔ a < b := by rw [← Std.not_le, le]; omega
theorem eq : (a : ℝ) = b ↔ a = b :=
  ⟨fun h => Int.le_antisymm ((le ..).1 (h ▸ le_refl _)) ((le ..).1 (h ▸ le_refl _)), congrArg _⟩
theorem nonneg : (0 : ℝ) ≤ (n : Int) := zero ▸ (le ..).2 (by omega)
end Cast

/-- Turns arithmetic on the images of integers into arithmetic on the integers. -/
macro "to_int" location:(Lean.Parser.Tactic.location)? : tactic => `(tactic|
  simp -failIfUnchanged only [Cast.nat, ← Cast.zero, ← Cast.one, ← Cast.numeral 2, ← Cast.numeral 4, ← Cast.add,
    ← Cast.sub, ← Cast.mul, ← Cast.neg, ← Cast.pow, Cast.le, Cast.lt, Cast.eq, ge_iff_le, gt_iff_lt, ne_eq] $(location)?)

theorem Integer.cast (k : Int) : Integer k := ⟨k, rfl⟩
theorem Integer.numeral (n : Nat) : Integer (OfNat.ofNat n) := ⟨_, (Cast.numeral n).symm⟩
theorem Integer.add {x y} : Integer x → Integer y → Integer (x + y)
  | ⟨a, p⟩, ⟨b, q⟩ => ⟨a + b, by rw [p, q, Cast.add]⟩
theorem Integer.mul {x y} : Integer x → Integer y → Integer (x * y)
  | ⟨a, p⟩, ⟨b, q⟩ => ⟨a * b, by rw [p, q, Cast.mul]⟩
theorem Integer.neg {x} : Integer x → Integer (-x)
  | ⟨a, p⟩ => ⟨-a, by rw [p, Cast.neg]⟩
theorem Integer.sub {x y} (p : Integer x) (q : Integer y) : Integer (x - y) := p.add q.neg
theorem Integer.gap {x y} : Integer x → Integer y → x < y → x + 1 ≤ y := by
  rintro ⟨a, rfl⟩ ⟨b, rfl⟩; to_int; omega
theorem Natural.nat {x} : Natural x → ∃ n : Nat, x = (n : Int) := by
  rintro ⟨⟨k, rfl⟩, h⟩; to_int at h ⊢; exact ⟨k.toNat, by omega⟩

theorem exists_floor (x : ℝ) : ∃ k : Int, k ≤ x ∧ x < k + 1 := by
  have below (x : ℝ) (a : Int) (h : a ≤ x) : ∃ k : Int, k ≤ x ∧ x < k + 1 := by
    have ⟨s, upper, least⟩ := ℝ.complete (fun y => Integer y ∧ y ≤ x) a x ⟨.cast a, h⟩ fun _ => And.right
    refine byContradiction fun no => absurd (least (s - 1) ?_) (by clear no upper least; grind)
    rintro _ ⟨⟨k, rfl⟩, h⟩
    have := upper (k + 1) ⟨.add (.cast k) (.numeral 1), Std.not_lt.1 fun l => no ⟨k, h, l⟩⟩
    clear no upper least; grind
  rcases le_total (a := 0) (b := x) with h | h
  · exact below x 0 (Cast.zero ▸ h)
  · have ⟨k, _, q⟩ := below (-x) 0 (by rw [Cast.zero]; clear below; grind)
    exact below x (-(k + 1)) (by rw [Cast.neg, Cast.add, Cast.one]; clear below; grind)

/-- The greatest integer that is at most `x`. -/
@[irreducible] def toInt (x : ℝ) : Int := (exists_floor x).choose
def floor (x : ℝ) : ℝ := toInt x
def ceil (x : ℝ) := -floor (-x)
def mod (a b : ℝ) := a - b * floor (a / b)

theorem toInt_spec (x : ℝ) : toInt x ≤ x ∧ x < toInt x + 1 := by unfold toInt; exact (exists_floor x).choose_spec
theorem toInt_eq {x : ℝ} {k : Int} (p : k ≤ x) (q : x < k + 1) : toInt x = k := by
  have a := lt_of_le_of_lt p (toInt_spec x).2; have b := lt_of_le_of_lt (toInt_spec x).1 q
  to_int at a b; omega
@[simp] theorem toInt_cast (k : Int) : toInt k = k := toInt_eq (le_refl _) (by to_int; omega)

theorem fact_trichotomy (x : ℝ) : x = 0 ∨ x < 0 ∨ x > 0 := by grind
theorem fact_inverse (x : ℝ) : x ≠ 0 → x * (1 / x) = 1 := by grind
theorem fact_floor (x : ℝ) : Integer (floor x) ∧ floor x ≤ x ∧ x < floor x + 1 := ⟨.cast _, toInt_spec x⟩
theorem fact_floor_of_integer (x : ℝ) : (Integer x → floor x = x) ∧ (¬ Integer x → floor x < x) :=
  ⟨by rintro ⟨k, rfl⟩; rw [floor, toInt_cast],
    fun h => Std.not_le.1 fun k => h ⟨_, le_antisymm k (toInt_spec x).1⟩⟩

def ofRat (q : Rat) : ℝ := q.num / (q.den : Int)

namespace ofRat
theorem den_pos (q : Rat) : (0 : ℝ) < (q.den : Int) := by have := q.den_pos; to_int; omega
theorem times_den (q : Rat) : ofRat q * (q.den : Int) = q.num :=
  Field.div_mul_cancel (Std.ne_of_lt (den_pos q)).symm
theorem int (k : Int) : ofRat k = k := by
  have := times_den k; rwa [Rat.den_intCast, Int.natCast_one, Cast.one, Semiring.mul_one] at this
theorem zero : ofRat 0 = 0 := (int 0).trans Cast.zero
theorem one : ofRat 1 = 1 := (int 1).trans Cast.one
theorem normalize (n : Int) (d : Nat) (h) : ofRat (Rat.normalize n d h) * (d : Int) = n := by
  have ⟨g, _, p, q⟩ := Rat.normalize_num_den' n d h
  generalize Rat.normalize n d h = r at *
  rw [p, q, Int.natCast_mul, Cast.mul, Cast.mul, ← Semiring.mul_assoc, times_den]
theorem of_mul {x y : ℝ} (a b : Rat) (h : x * ((a.den * b.den : Nat) : Int) = y * ((a.den : Int) * (b.den : Int))) :
    x = y := by
  rw [Int.natCast_mul, Cast.mul] at h
  have ne := (Std.ne_of_lt (OrderedRing.mul_pos (den_pos a) (den_pos b))).symm
  rw [← Semiring.mul_one x, ← Field.mul_inv_cancel ne, ← Semiring.mul_assoc, h, Semiring.mul_assoc,
    Field.mul_inv_cancel ne, Semiring.mul_one]
theorem add (a b : Rat) : ofRat (a + b) = ofRat a + ofRat b := of_mul a b <| by
  rw [Rat.add_def, normalize, Cast.add, Cast.mul, Cast.mul, ← times_den a, ← times_den b]; grind
theorem mul (a b : Rat) : ofRat (a * b) = ofRat a * ofRat b := of_mul a b <| by
  rw [Rat.mul_def, normalize, Cast.mul, ← times_den a, ← times_den b]; grind
theorem neg (a : Rat) : ofRat (-a) = -ofRat a := by
  have := add (-a) a; rw [Rat.neg_add_cancel, zero] at this; grind
theorem sub (a b : Rat) : ofRat (a - b) = ofRat a - ofRat b := by rw [Rat.sub_eq_add_neg, add, neg]; rfl
theorem inv (a : Rat) : ofRat a⁻¹ = (ofRat a)⁻¹ := by
  by_cases h : a = 0
  · rw [h, Rat.inv_zero, zero, Field.inv_zero]
  · exact Field.eq_inv_of_mul_eq_one (by rw [← mul, Rat.inv_mul_cancel _ h, one])
theorem div (a b : Rat) : ofRat (a / b) = ofRat a / ofRat b := by rw [Rat.div_def, mul, inv, Field.div_eq_mul_inv]
theorem pow (a : Rat) (n : Nat) : ofRat (a ^ n) = ofRat a ^ n := by
  induction n with
  | zero => rw [Rat.pow_zero, Semiring.pow_zero, one]
  | succ n ih => rw [Rat.pow_succ, Semiring.pow_succ, mul, ih]
theorem le (a b : Rat) : ofRat a ≤ ofRat b ↔ a ≤ b := by
  rw [Rat.le_iff_sub_nonneg, ← Rat.num_nonneg, ← Cast.le, ← times_den, Cast.zero,
    ← Semiring.zero_mul (((b - a).den : Int) : ℝ), Field.IsOrdered.mul_le_mul_iff_of_pos_right (den_pos _), sub]
  grind
theorem lt (a b : Rat) : ofRat a < ofRat b ↔ a < b := by rw [← Std.not_le, le, Rat.not_le]
theorem eq (a b : Rat) : ofRat a = ofRat b ↔ a = b :=
  ⟨fun h => Rat.le_antisymm ((le ..).1 (h ▸ le_refl _)) ((le ..).1 (h ▸ le_refl _)), congrArg _⟩
end ofRat

end
end Gnomon
