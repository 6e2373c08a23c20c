import Gnomon.Fate
import Gnomon.Logarithm
import Gnomon.NthRoot
/-! ## Functions that keep limits -/
namespace Gnomon
open Lean.Grind Std OrderedRing Logarithm

namespace Limit
variable {a : Nat → ℝ} {x : ℝ}

/-- The inverse of a function that increases on a ray `D` is continuous. -/
theorem Tends.inverse {f : ℝ → ℝ} {D : ℝ → Prop} (ray : ∀ {u v}, D u → u ≤ v → D v)
    (grows : ∀ {u v}, D u → u < v → f u < f v) (inside : D x) (late : Eventually fun n => D (a n))
    (p : Tends (fun n => f (a n)) (f x)) : Tends a x := by
  have back {u v} (d : D v) (h : f u < f v) : u < v := Std.not_le.1 fun l =>
    (le_iff_lt_or_eq.1 l).elim (fun l => lt_irrefl (lt_trans h (grows d l))) fun e => Std.ne_of_lt h (e ▸ rfl)
  refine of_order (fun y l => ?_) fun y l => (p.below (grows inside l)).mono fun _ => back (ray inside (le_of_lt l))
  by_cases d : D y
  · exact late.both (p.above (grows d l)) fun _ => back
  · exact late.mono fun _ h => Std.not_le.1 fun l => d (ray h l)

theorem Tends.exp (p : Tends a x) : Tends (fun n => exp (a n)) (exp x) :=
  inverse (f := ln) (D := (0 < ·)) lt_of_lt_of_le (fun p l => Exp.lt.1 (by rwa [exp_ln p, exp_ln (lt_trans p l)]))
    (Exp.pos x) (always fun _ => Exp.pos _) (by simpa only [ln_exp] using p)

theorem Tends.ln (p : Tends a x) (h : 0 < x) : Tends (fun n => ln (a n)) (ln x) :=
  inverse (f := Gnomon.exp) (D := fun _ => True) (fun _ _ => trivial) (fun _ => Exp.lt.2) trivial
    (always fun _ => trivial) ((exp_ln h).symm ▸ p.late ((p.above h).mono fun _ h => (exp_ln h).symm))

theorem Tends.sqrt (p : Tends a x) (h : Eventually fun n => 0 ≤ a n) : Tends (fun n => sqrt (a n)) (sqrt x) :=
  have ⟨s, e⟩ := sqrt_spec ((const 0).le p h)
  inverse (f := fun u => u * u) (D := (0 ≤ ·)) le_trans square_lt s (h.mono fun _ h => (sqrt_spec h).1)
    (e.symm ▸ p.late (h.mono fun _ h => (sqrt_spec h).2.symm))

theorem odd_grows {k u v : ℝ} (i : Integer k) (one : k ≥ 1) (odd : Odd k) (l : u < v) : u ^ k < v ^ k := by
  have grows {u v : ℝ} (p : 0 ≤ u) (l : u < v) : u ^ k < v ^ k :=
    (fact_power_grows_with_base k u v ⟨i, by linear, p, le_of_lt l⟩).2 ⟨one, l⟩
  have sign : (-1 : ℝ) ^ k = -1 := ((fact_power_of_minus_one k i).resolve_left fun ⟨even, _⟩ => by
    have := Integer.gap odd even; linear).2
  have neg (u : ℝ) : (-u) ^ k = -u ^ k := by
    rw [show -u = -1 * u by linear, fact_power_of_product _ _ _ ⟨i, .inl (by linear)⟩, sign,
      Ring.neg_mul, Semiring.one_mul]
  have p := @grows u v; have q := @grows (-v) (-u); have r := @grows 0 v; have s := @grows 0 (-u)
  simp only [neg, fact_power_of_zero k 0 ⟨i, one, rfl⟩] at q r s; clear sign; linear

theorem Tends.nthRoot {k : ℝ} (p : Tends a x) (i : Integer k) (one : k ≥ 1) (h : Eventually fun n => a n ≥ 0 ∨ Odd k) :
    Tends (fun n => nthRoot k (a n)) (nthRoot k x) := by
  have root {u} (h : u ≥ 0 ∨ Odd k) := fact_root k u ⟨i, one, h⟩
  have inside : x ≥ 0 ∨ Odd k := Classical.or_iff_not_imp_right.2 fun no =>
    (const 0).le p (h.mono fun _ h => h.resolve_right no)
  refine inverse (f := (· ^ k)) (D := fun u => u ≥ 0 ∨ Odd k) (fun d l => d.imp_left (le_trans · l)) (fun d l => ?_)
    (inside.imp_left (root inside).2.1) (h.mono fun _ h => h.imp_left (root h).2.1)
    ((root inside).1.symm ▸ p.late (h.mono fun _ h => (root h).1.symm))
  exact d.elim (fun p => (fact_power_grows_with_base k _ _ ⟨i, le_trans zero_le_one one, p, le_of_lt l⟩).2 ⟨one, l⟩)
    (odd_grows i one · l)

theorem Unbounded.ln (p : Unbounded a) : Unbounded fun n => ln (a n) := fun x =>
  (p (exp x)).mono fun _ l => Exp.lt.1 (by rwa [exp_ln (lt_trans (Exp.pos x) l)])

theorem exp_vanishes : Tends (fun n => exp (a n)) 0 ↔ Unbounded fun n => -a n :=
  ⟨fun p x => (p.below (Exp.pos (-x))).mono fun _ l => OrderedAdd.lt_neg_iff.1 (Exp.lt.1 l), fun p =>
    .of_order (fun _ l => always fun _ => lt_trans l (Exp.pos _)) fun y l =>
      (p (-ln y)).mono fun _ h => exp_ln l ▸ Exp.lt.2 (by linear)⟩
end Limit
open Limit Fate

theorem fact_limit_of_root (a : ℝ → ℝ) (m x : ℝ) : Integer m ∧ m ≥ 1 ∧ eventually (fun ν => a ν ≥ 0) →
    (fate (fun ν => a ν ^ m) = 1 → fate a = 1) ∧ (x ≥ 0 ∧ tends (fun ν => a ν ^ m) (x ^ m) → tends a x) := by
  simp only [one, tends_iff, late]; intro ⟨i, l, h⟩
  have grows {u v} (p : 0 ≤ u) (q : u ≤ v) := fact_power_grows_with_base m u v ⟨i, le_trans zero_le_one l, p, q⟩
  exact ⟨fun p y => h.both (p (y ^ m)) fun _ h big => Std.not_le.1 fun l => Std.not_le.2 big (grows h l).1,
    fun ⟨s, p⟩ => .inverse (f := (· ^ m)) (D := (0 ≤ ·)) le_trans (fun p q => (grows p (le_of_lt q)).2 ⟨l, q⟩) s h p⟩

theorem fact_limit_of_exp (a : ℝ → ℝ) (x : ℝ) : (tends a x ↔ tends (fun ν => exp (a ν)) (exp x)) ∧
    (fate a = 1 ↔ fate (fun ν => exp (a ν)) = 1) ∧ (fate a = -1 ↔ tends (fun ν => exp (a ν)) 0) := by
  simp only [one, minus_one, tends_iff]
  exact ⟨⟨Tends.exp, fun p => by simpa only [ln_exp] using p.ln (Exp.pos x)⟩,
    ⟨fun p => p.late (always fun n => by have := Exp.line (a n); linear), fun p => by simpa only [ln_exp] using p.ln⟩,
    exp_vanishes.symm⟩

end Gnomon
