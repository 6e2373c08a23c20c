import Gnomon.Number
/-! ## Polynomials in numbered atoms -/
namespace Gnomon
noncomputable section
open Lean.Grind Std

/-- A product of powers, highest atom first. -/
inductive Monomial | one | times (atom exponent : Nat) (rest : Monomial)

namespace Monomial
def real (V : Nat → ℝ) : Monomial → ℝ
  | one => 1
  | times x k rest => V x ^ k * rest.real V

def order (a b : Nat) (tie : Ordering) : Ordering := (Nat.beq a b).rec ((Nat.ble a b).rec .gt .lt) tie
theorem order_eq {a b tie} (h : order a b tie = .eq) : a = b ∧ tie = .eq := by
  unfold order at h; cases e : Nat.beq a b <;> rw [e] at h
  · cases e : Nat.ble a b <;> rw [e] at h <;> cases h
  · exact ⟨Nat.eq_of_beq_eq_true e, h⟩

def compare (a : Monomial) : Monomial → Ordering :=
  a.rec (fun b => b.rec .eq fun _ _ _ _ => .lt) fun x j _ next b =>
    b.rec .gt fun y k rest _ => order x y (order j k (next rest))

theorem compare_eq {a} : ∀ {b}, compare a b = .eq → a = b := by
  induction a <;> intro b h <;> cases b <;> try first | rfl | cases h
  rename_i ih _ _ _
  have ⟨p, h⟩ := order_eq h; have ⟨q, h⟩ := order_eq h
  rw [p, q, ih h]

def mul (a : Monomial) : Monomial → Monomial :=
  a.rec (fun b => b) fun x j a next b => b.rec (times x j a) fun y k b inner =>
    (order x y .eq).rec (times y k inner) (times x (Nat.add j k) (next b)) (times x j (next (times y k b)))

theorem mul_real (V a) : ∀ b, (mul a b).real V = a.real V * b.real V := by
  induction a with
  | one => exact fun _ => (Semiring.one_mul _).symm
  | times x j a ih =>
    intro b; induction b with
    | one => exact (Semiring.mul_one _).symm
    | times y k b inner =>
      show real V ((order x y .eq).rec (times y k (mul (times x j a) b)) (times x (j + k) (mul a b))
        (times x j (mul a (times y k b)))) = _
      cases e : order x y .eq <;> simp only [real, ih, inner, Semiring.pow_add] <;> clear ih inner
      · ac_rfl
      · rw [(order_eq e).1]; ac_rfl
      · ac_rfl

def before (k : Nat) (m : Monomial) : Bool := m.rec true fun x _ _ rest => (Nat.ble k x).rec rest false

theorem before_real {k V W m} (same : ∀ j, j < k → V j = W j) (h : before k m) : m.real V = m.real W := by
  induction m with
  | one => rfl
  | times x j m ih =>
    change (Nat.ble k x).rec (before k m) false = true at h
    cases e : Nat.ble k x <;> rw [e] at h
    · rw [real, real, ih h, same x (Nat.lt_of_not_le (Nat.not_le_of_not_ble_eq_true (by simp [e])))]
    · cases h
end Monomial

structure Multiple where
  coefficient : Number
  monomial : Monomial

/-- Non-zero terms by ascending monomial. -/
abbrev Poly := List Multiple

namespace Poly
def real (V : Nat → ℝ) : Poly → ℝ
  | [] => 0
  | t :: rest => t.coefficient.real * t.monomial.real V + real V rest

def cons (c : Number) (m : Monomial) (p : Poly) : Poly := c.isZero.rec (⟨c, m⟩ :: p) p
theorem cons_real (V c m p) : real V (cons c m p) = c.real * m.real V + real V p := by
  unfold cons; cases e : c.isZero
  · rfl
  · rw [Number.isZero_real e]; grind

def const (c : Number) := cons c .one []
def atom (k : Nat) : Poly := [⟨.int (.ofNat (nat_lit 1)), .times k (nat_lit 1) .one⟩]
def one := const (.int (.ofNat 1))

def add (p : Poly) : Poly → Poly :=
  p.rec (fun q => q) fun s p next q => q.rec (s :: p) fun t q inner =>
    (s.2.compare t.2).rec (s :: next (t :: q)) (cons (s.1.add t.1) s.2 (next q)) (t :: inner)

def scale (s : Multiple) (p : Poly) : Poly := p.rec [] fun t _ rest => ⟨s.1.mul t.1, s.2.mul t.2⟩ :: rest
def mul (p q : Poly) : Poly := p.rec [] fun s _ rest => add (scale s q) rest
def neg (p : Poly) : Poly := p.rec [] fun t _ rest => ⟨t.1.neg, t.2⟩ :: rest
def sub (p q : Poly) := add p (neg q)
def pow (p : Poly) (n : Nat) : Poly := n.rec one fun _ rest => mul p rest
def same (p q : Poly) : Bool := (sub p q).rec true fun _ _ _ => false
def before (k : Nat) (p : Poly) : Bool := p.rec true fun t _ rest => (t.2.before k).and' rest

def constant? : Poly → Option Number
  | [] => some (.int 0)
  | [⟨c, .one⟩] => some c
  | _ => none

variable (V : Nat → ℝ)
@[simp] theorem const_real (c) : real V (const c) = c.real := by
  rw [const, cons_real, Monomial.real, real, Semiring.mul_one, Semiring.add_zero]
@[simp] theorem one_real : real V one = 1 := by rw [one, const_real, Number.int_real]; exact Cast.one
@[simp] theorem atom_real (k) : real V (atom k) = V k := by
  have : ((Int.ofNat 1 : Int) : ℝ) = 1 := Cast.one
  simp only [atom, real, Monomial.real, Number.int_real, this]; grind

@[simp] theorem add_real (p) : ∀ q, real V (add p q) = real V p + real V q := by
  induction p with
  | nil => exact fun _ => (AddCommMonoid.zero_add _).symm
  | cons s p ih =>
    intro q; induction q with
    | nil => exact (Semiring.add_zero _).symm
    | cons t q inner =>
      show real V ((s.2.compare t.2).rec (s :: add p (t :: q)) (cons (s.1.add t.1) s.2 (add p q))
        (t :: add (s :: p) q)) = _
      cases e : s.2.compare t.2 <;> simp only [real, cons_real, ih, inner, Number.add_real] <;> clear ih inner
      · ac_rfl
      · rw [Monomial.compare_eq e, Semiring.right_distrib]; ac_rfl
      · ac_rfl

@[simp] theorem mul_real (p q) : real V (mul p q) = real V p * real V q := by
  have scaled (s) : real V (scale s q) = s.1.real * s.2.real V * real V q := by
    induction q with
    | nil => exact (Semiring.mul_zero _).symm
    | cons t q ih =>
      show (s.1.mul t.1).real * (s.2.mul t.2).real V + real V (scale s q) = _
      rw [ih, Number.mul_real, Monomial.mul_real, real, Semiring.left_distrib]; ac_rfl
  induction p with
  | nil => exact (Semiring.zero_mul _).symm
  | cons s p ih => exact (add_real V _ (mul p q)).trans (by rw [scaled, ih, real, Semiring.right_distrib])

@[simp] theorem neg_real (p) : real V (neg p) = -real V p := by
  induction p with
  | nil => exact AddCommGroup.neg_zero.symm
  | cons t p ih =>
    show t.1.neg.real * _ + real V (neg p) = _
    rw [ih, Number.neg_real, real, Ring.neg_mul, AddCommGroup.neg_add]
@[simp] theorem sub_real (p q) : real V (sub p q) = real V p - real V q := by rw [sub, add_real, neg_real]; rfl

@[simp] theorem pow_real (p n) : real V (pow p n) = real V p ^ n := by
  induction n with
  | zero => exact (one_real V).trans (Semiring.pow_zero _).symm
  | succ n ih => exact (mul_real V p (pow p n)).trans (by rw [ih, Semiring.pow_succ, CommSemiring.mul_comm])

theorem same_real {p q} (h : same p q) : real V p = real V q :=
  AddCommGroup.sub_eq_zero_iff.1 (by rw [← sub_real]; unfold same at h; generalize sub p q = d at h; cases d; rfl; cases h)

theorem constant?_real {p c} (h : constant? p = some c) : real V p = c.real := by
  unfold constant? at h; split at h <;> cases h
  · exact ((Number.int_real 0).trans Cast.zero).symm
  · exact (Semiring.add_zero _).trans (Semiring.mul_one _)

theorem before_real {k V W p} (same : ∀ j, j < k → V j = W j) (h : before k p) : real V p = real W p := by
  induction p with
  | nil => rfl
  | cons t p ih =>
    have ⟨a, b⟩ := Bool.and_eq_true_iff.1 ((Bool.and'_eq_and ..).symm.trans h)
    rw [real, real, ih b, Monomial.before_real same a]
end Poly

/-- Multiplies out `f` at some polynomials. -/
structure Expander (f : List ℝ → ℝ) where
  run : List Poly → Option Poly
  sound (V) {ps q} : run ps = some q → f (ps.map (Poly.real V)) = q.real V

end
end Gnomon
