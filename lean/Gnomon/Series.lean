import Gnomon.Integer
/-! ## Sums and products -/
namespace Gnomon
noncomputable section
open Lean.Grind

/-- Joins `count` values of `f`, from `f first` on. -/
def accumulate (join : ℝ → ℝ → ℝ) (unit : ℝ) (f : ℝ → ℝ) (first : Int) : (count : Nat) → ℝ
  | 0 => unit
  | n + 1 => join (accumulate join unit f first n) (f (first + n : Int))

/-- Joins the values of `f` at the integers from `low` to `high`. -/
def series (join : ℝ → ℝ → ℝ) (unit : ℝ) (f : ℝ → ℝ) (low high : ℝ) : ℝ :=
  accumulate join unit f (-toInt (-low)) (toInt high - -toInt (-low) + 1).toNat

theorem series_cast (join unit f) (a b : Int) : series join unit f a b = accumulate join unit f a (b - a + 1).toNat := by
  rw [series, ← Cast.neg, toInt_cast, toInt_cast, Int.neg_neg]

def sum := series (· + ·) 0
def prod := series (· * ·) 1

macro "∑ " i:ident " ∈ " "[" low:term ", " high:term "]" ", " f:term:67 : term => `(sum (fun $i : ℝ => $f) $low $high)
macro "∏ " i:ident " ∈ " "[" low:term ", " high:term "]" ", " f:term:67 : term => `(prod (fun $i : ℝ => $f) $low $high)

structure Fold where
  join : ℝ → ℝ → ℝ
  unit : ℝ
  assoc (a b c) : join (join a b) c = join a (join b c)
  join_unit (a) : join a unit = a
  unit_join (a) : join unit a = a

def sums : Fold := ⟨(· + ·), 0, Semiring.add_assoc, Semiring.add_zero, AddCommMonoid.zero_add⟩
def products : Fold := ⟨(· * ·), 1, Semiring.mul_assoc, Semiring.mul_one, Semiring.one_mul⟩

theorem accumulate_add (F : Fold) (f a m n) : accumulate F.join F.unit f a (m + n) =
    F.join (accumulate F.join F.unit f a m) (accumulate F.join F.unit f (a + m) n) := by
  induction n with
  | zero => exact (F.join_unit _).symm
  | succ n ih => rw [← Nat.add_assoc, accumulate, ih, accumulate, F.assoc, Int.natCast_add, Int.add_assoc]

theorem unfold_series (F : Fold) (f a b) : Integer a ∧ Integer b →
    (b < a → series F.join F.unit f a b = F.unit) ∧
    (b ≥ a → series F.join F.unit f a b = F.join (series F.join F.unit f a (b - 1)) (f b)) := by
  rintro ⟨⟨a, rfl⟩, b, rfl⟩; to_int; simp only [series_cast]; constructor <;> intro h
  · rw [show (b - a + 1).toNat = 0 by omega]; rfl
  · rw [show (b - a + 1).toNat = (b - 1 - a + 1).toNat + 1 by omega, accumulate]; congr; omega

theorem split_series (F : Fold) (f a b m) : Integer a ∧ Integer b ∧ Between m (a - 1) b →
    series F.join F.unit f a b = F.join (series F.join F.unit f a m) (series F.join F.unit f (m + 1) b) := by
  rintro ⟨⟨a, rfl⟩, ⟨b, rfl⟩, ⟨m, rfl⟩, h⟩; to_int at h ⊢; simp only [series_cast]
  rw [show (b - a + 1).toNat = (m - a + 1).toNat + (b - (m + 1) + 1).toNat by omega, accumulate_add,
    show a + (m - a + 1).toNat = m + 1 by omega]

end
end Gnomon
