/-! ## The real numbers

Lean's core has none. `ℝ` is a complete ordered field of which nothing else is known, and Cauchy
sequences show that there is one. As in any field in Lean, x/0 is 0. -/
namespace Gnomon
open Lean.Grind Std

structure CompleteOrderedField where
  carrier : Type
  [field : Field carrier]
  [le : LE carrier]
  [lt : LT carrier]
  [lawful : LawfulOrderLT carrier]
  [linear : IsLinearOrder carrier]
  [ordered : OrderedRing carrier]
  /-- A set with a member and an upper bound has a least upper bound. -/
  complete (S : carrier → Prop) (a b : carrier) : S a → (∀ x, S x → x ≤ b) →
    ∃ s, (∀ x, S x → x ≤ s) ∧ ∀ t, (∀ x, S x → x ≤ t) → s ≤ t

namespace Cauchy
noncomputable section
open Classical

def Eventually (P : Nat → Prop) := ∃ N, ∀ n, N ≤ n → P n

theorem Eventually.both {P Q R : Nat → Prop} : Eventually P → Eventually Q → (∀ n, P n → Q n → R n) → Eventually R
  | ⟨M, p⟩, ⟨N, q⟩, h => ⟨M + N, fun n _ => h n (p n (by omega)) (q n (by omega))⟩
theorem Eventually.mono {P Q : Nat → Prop} (p : Eventually P) (h : ∀ n, P n → Q n) : Eventually Q :=
  p.both p fun n p _ => h n p

def Near (a b ε : Rat) := a - b ≤ ε ∧ b - a ≤ ε

structure Sequence where
  term : Nat → Rat
  cauchy (ε : Rat) : 0 < ε → ∃ c, Eventually fun n => Near (term n) c ε

theorem half {ε : Rat} (h : 0 < ε) : 0 < ε / 2 := by grind
theorem over {a b : Rat} (p : 0 < a) (q : 0 < b) : ∃ c, 0 < c ∧ c * b = a :=
  ⟨a * b⁻¹, Rat.mul_pos p (Rat.inv_pos.2 q), by grind⟩

theorem Near.mul {a b c ε B : Rat} (h : Near a b ε) (k : Near c 0 B) : Near (a * c) (b * c) (ε * B) := by
  have p := Rat.le_iff_sub_nonneg .. |>.1 h.1; have q := Rat.le_iff_sub_nonneg .. |>.1 h.2
  have r := Rat.le_iff_sub_nonneg .. |>.1 k.1; have s := Rat.le_iff_sub_nonneg .. |>.1 k.2
  have := Rat.add_nonneg (Rat.mul_nonneg p r) (Rat.mul_nonneg q s)
  have := Rat.add_nonneg (Rat.mul_nonneg p s) (Rat.mul_nonneg q r)
  clear p q r s h k; constructor <;> grind

theorem bounded (f : Sequence) : ∃ B, 0 < B ∧ Eventually fun n => Near (f.term n) 0 B :=
  have ⟨c, h⟩ := f.cauchy 1 (by decide)
  ⟨if 0 ≤ c then 1 + c else 1 - c, by grind, h.mono (by grind [Near])⟩

def const (q : Rat) : Sequence := ⟨fun _ => q, fun _ _ => ⟨q, 0, by grind [Near]⟩⟩

def add (f g : Sequence) : Sequence := ⟨fun n => f.term n + g.term n, fun _ h =>
  have ⟨a, p⟩ := f.cauchy _ (half h); have ⟨b, q⟩ := g.cauchy _ (half h)
  ⟨a + b, p.both q (by grind [Near])⟩⟩

def mul (f g : Sequence) : Sequence := ⟨fun n => f.term n * g.term n, fun ε h => by
  have ⟨B, b, hB⟩ := bounded g; have ⟨δ, d, hδ⟩ := over (half h) b; have ⟨a, p⟩ := f.cauchy δ d
  have ⟨A, a0, hA⟩ : ∃ A, 0 < A ∧ Near a 0 A := ⟨if 0 ≤ a then 1 + a else 1 - a, by grind [Near]⟩
  have ⟨η, e, hη⟩ := over (half h) a0; have ⟨c, q⟩ := g.cauchy η e
  refine ⟨c * a, (p.both hB fun _ => Near.mul).both (q.mono fun _ q => q.mul hA) fun n => ?_⟩
  rw [hδ, hη, Rat.mul_comm (g.term n) a]; clear hδ hη; grind [Near]⟩

def Below (f g : Sequence) := ∀ ε : Rat, 0 < ε → Eventually fun n => f.term n ≤ g.term n + ε

theorem Below.of {f g : Sequence} (h : Eventually fun n => f.term n ≤ g.term n) : Below f g :=
  fun _ _ => h.mono (by grind)
theorem Below.refl (f) : Below f f := .of ⟨0, fun _ _ => Rat.le_refl⟩
theorem Below.trans {f g h} (p : Below f g) (q : Below g h) : Below f h :=
  fun _ e => (p _ (half e)).both (q _ (half e)) (by grind)

theorem gap {f g} (h : ¬ Below f g) : ∃ δ : Rat, 0 < δ ∧ Eventually fun n => g.term n + δ ≤ f.term n := by
  refine byContradiction fun no => h fun ε e => ?_
  have ⟨a, p⟩ := f.cauchy (ε / 8) (by grind); have ⟨b, q⟩ := g.cauchy (ε / 8) (by grind)
  by_cases c : a ≤ b + ε / 2
  · clear no; exact p.both q (by grind [Near])
  · exact (no ⟨ε / 8, by clear no; exact ⟨by grind, p.both q (by grind [Near])⟩⟩).elim

theorem Below.total (f g) : Below f g ∨ Below g f :=
  Classical.or_iff_not_imp_left.2 fun h => have ⟨_, _, p⟩ := gap h; .of (p.mono (by grind))

theorem Below.add {f g} (p : Below f g) (h) : Below (add f h) (add g h) :=
  fun ε e => (p ε e).mono (by grind [Cauchy.add])

instance same : Setoid Sequence := ⟨fun f g => Below f g ∧ Below g f,
  fun f => ⟨.refl f, .refl f⟩, And.symm, fun p q => ⟨p.1.trans q.1, q.2.trans p.2⟩⟩

theorem same_of {f g : Sequence} (h : Eventually fun n => f.term n = g.term n) : f ≈ g :=
  ⟨.of (h.mono (by grind)), .of (h.mono (by grind))⟩

theorem mul_same {f g : Sequence} (p : f ≈ g) (h) : Below (mul f h) (mul g h) := fun ε e => by
  have ⟨B, b, hB⟩ := bounded h; have ⟨δ, d, hδ⟩ := over e b
  have near : Eventually fun n => Near (f.term n) (g.term n) δ := (p.1 δ d).both (p.2 δ d) (by grind [Near])
  exact near.both hB fun n p q => by have := (p.mul q).1; rw [hδ] at this; clear hδ; grind [mul]

def Limit := Quotient same
def limit : Sequence → Limit := Quotient.mk _
theorem ind {P : Limit → Prop} (h : ∀ f, P (limit f)) (x) : P x := Quotient.ind h x
theorem pointwise {f g : Sequence} (h : ∀ n, f.term n = g.term n) : limit f = limit g :=
  Quotient.sound (same_of ⟨0, fun n _ => h n⟩)

def lift (op : Sequence → Sequence → Sequence) (comm : ∀ f g, op f g ≈ op g f)
    (left : ∀ f g h, f ≈ g → Below (op f h) (op g h)) : Limit → Limit → Limit :=
  have left f g h (p : f ≈ g) : op f h ≈ op g h := ⟨left f g h p, left g f h p.symm⟩
  Quotient.lift₂ (fun f g => limit (op f g)) fun _ _ _ _ p q => Quotient.sound <|
    Setoid.trans (left _ _ _ p) (Setoid.trans (comm ..) (Setoid.trans (left _ _ _ q) (comm ..)))

def rat (q : Rat) := limit (const q)
local instance (n : Nat) : OfNat Limit n := ⟨rat n⟩
instance : Add Limit := ⟨lift add (fun _ _ => same_of ⟨0, fun _ _ => Rat.add_comm ..⟩) fun _ _ h p => p.1.add h⟩
instance : Mul Limit := ⟨lift mul (fun _ _ => same_of ⟨0, fun _ _ => Rat.mul_comm ..⟩) fun _ _ h p => mul_same p h⟩
instance : LE Limit := ⟨Quotient.lift₂ Below fun _ _ _ _ p q =>
  propext ⟨fun h => p.2.trans (h.trans q.1), fun h => p.1.trans (h.trans q.2)⟩⟩
instance : LT Limit := ⟨fun x y => ¬ y ≤ x⟩

theorem invertible : ∀ x : Limit, x ≠ 0 → ∃ y, x * y = 1 := ind fun f h => by
  have ⟨δ, d, far⟩ : ∃ δ : Rat, 0 < δ ∧ Eventually fun n => δ ≤ f.term n ∨ f.term n ≤ -δ := by
    rcases not_and_iff_not_or_not.1 fun p : f ≈ const 0 => h (Quotient.sound p) with p | p <;>
      exact have ⟨δ, d, p⟩ := gap p; ⟨δ, d, p.mono (by grind [const])⟩
  have small (a : Rat) (h : δ ≤ a) : 0 < a⁻¹ ∧ a⁻¹ ≤ δ⁻¹ := by
    have p := Rat.inv_pos.2 (show 0 < a by grind)
    have := Rat.mul_le_mul_of_nonneg_left h (Rat.le_of_lt (Rat.mul_pos p (Rat.inv_pos.2 d)))
    rw [show a⁻¹ * δ⁻¹ * δ = a⁻¹ by grind, show a⁻¹ * δ⁻¹ * a = δ⁻¹ by grind] at this
    exact ⟨p, this⟩
  have small (a : Rat) (h : δ ≤ a ∨ a ≤ -δ) : a ≠ 0 ∧ Near a⁻¹ 0 δ⁻¹ := by
    have p := small a; have q := small (-a); rw [Field.inv_neg] at q; clear small
    generalize a⁻¹ = b at *; generalize δ⁻¹ = η at *; grind [Near]
  refine ⟨limit ⟨fun n => (f.term n)⁻¹, fun ε e => ?_⟩,
    Quotient.sound (same_of (far.mono fun n h => Rat.mul_inv_cancel _ (small _ h).1))⟩
  have ⟨c, p⟩ := f.cauchy _ (half (Rat.mul_pos (Rat.mul_pos e d) d))
  have ⟨N, q⟩ := p.both far fun _ => And.intro
  refine ⟨(f.term N)⁻¹, N, fun n h => ?_⟩
  have ⟨p, a⟩ := q N (Nat.le_refl N); have ⟨r, b⟩ := q n h
  have near : Near (f.term N) (f.term n) (ε * δ * δ) := by clear small q; grind [Near]
  have := (near.mul (small _ a).2).mul (small _ b).2
  rwa [Rat.mul_inv_cancel _ (small _ a).1, Rat.one_mul, Rat.mul_comm (f.term n), Rat.mul_assoc _ (f.term n),
    Rat.mul_inv_cancel _ (small _ b).1, Rat.mul_one, show ε * δ * δ * δ⁻¹ * δ⁻¹ = ε by clear small q; grind] at this

def inverse (x : Limit) : Limit := if h : x = 0 then 0 else (invertible x h).choose
def power (x : Limit) : Nat → Limit := Nat.rec 1 fun _ y => y * x

theorem rat_le {a b : Rat} : rat a ≤ rat b ↔ a ≤ b :=
  ⟨fun h => byContradiction fun _ => have ⟨N, p⟩ := h ((a - b) / 2) (by grind)
    by have := p N (Nat.le_refl N); grind [const], fun h => Below.of ⟨0, fun _ _ => h⟩⟩

local macro "termwise" : tactic => `(tactic|
  ((repeat refine ind fun _ => ?_); exact pointwise fun _ => by simp only [add, mul, const]; grind))

local instance ring : CommRing Limit where
  natCast := ⟨fun n => rat n⟩
  intCast := ⟨fun n => rat n⟩
  nsmul := ⟨fun n x => rat n * x⟩
  zsmul := ⟨fun n x => rat n * x⟩
  npow := ⟨power⟩
  neg x := rat (-1) * x
  sub x y := x + rat (-1) * y
  add_zero := by termwise
  add_comm := by termwise
  add_assoc := by termwise
  mul_assoc := by termwise
  mul_comm := by termwise
  mul_one := by termwise
  one_mul := by termwise
  left_distrib := by termwise
  right_distrib := by termwise
  zero_mul := by termwise
  mul_zero := by termwise
  neg_add_cancel := by termwise
  pow_zero _ := rfl
  pow_succ _ _ := rfl
  sub_eq_add_neg _ _ := rfl
  ofNat_succ n := pointwise fun _ => Rat.natCast_add n 1
  neg_zsmul n := ind fun _ => pointwise fun _ => by simp only [mul, const, Rat.intCast_neg]; grind
  intCast_neg n := pointwise fun _ => by simp only [mul, const, Rat.intCast_neg]; grind

theorem zero_lt_one : (0 : Limit) < 1 := fun h => absurd (rat_le.1 h) (by decide)
local instance : IsLinearOrder Limit where
  le_refl := ind Below.refl
  le_trans := ind fun _ => ind fun _ => ind fun _ => Below.trans
  le_antisymm := ind fun _ => ind fun _ p q => Quotient.sound ⟨p, q⟩
  le_total := ind fun f => ind (Below.total f)
local instance : LawfulOrderLT Limit := ⟨fun _ _ => ⟨fun h => ⟨le_total.resolve_right h, h⟩, And.right⟩⟩

theorem zero_ne_one : (0 : Limit) ≠ 1 := fun h => zero_lt_one (h ▸ le_refl _)
theorem mul_inverse {x : Limit} (h : x ≠ 0) : x * inverse x = 1 := by
  rw [inverse, dif_neg h]; exact (invertible x h).choose_spec
theorem inverse_inverse (x : Limit) : inverse (inverse x) = x := by
  have zero : inverse 0 = 0 := dif_pos rfl
  by_cases h : x = 0
  · rw [h, zero, zero]
  · have p := mul_inverse h
    have q := @mul_inverse (inverse x) fun k => zero_ne_one (by rw [← p, k, Semiring.mul_zero])
    rw [← Semiring.one_mul (inverse _), ← p, Semiring.mul_assoc, q, Semiring.mul_one]

local instance field : Field Limit where
  inv := inverse
  div x y := x * inverse y
  zpow := ⟨fun x n => match n with | .ofNat k => power x k | .negSucc k => inverse (power x (k + 1))⟩
  div_eq_mul_inv _ _ := rfl
  zero_ne_one := zero_ne_one
  inv_zero := dif_pos rfl
  mul_inv_cancel := mul_inverse
  zpow_zero _ := rfl
  zpow_succ _ _ := rfl
  zpow_neg
    | _, .ofNat 0 => (mul_inverse zero_ne_one.symm).symm.trans (Semiring.one_mul _)
    | _, .ofNat (_ + 1) => rfl
    | _, .negSucc _ => (inverse_inverse _).symm

theorem mul_lt : ∀ a b c : Limit, a < b → 0 < c → c * a < c * b :=
  ind fun f => ind fun g => ind fun h p q r => by
    have ⟨δ, d, p⟩ := gap p; have ⟨η, e, q⟩ := gap q; have pos := Rat.mul_pos d e
    have ⟨N, all⟩ := (p.both q fun _ => And.intro).both (r _ (half pos)) fun _ => And.intro
    have ⟨⟨p, q⟩, r⟩ := all N (Nat.le_refl N); clear all
    simp only [mul, const] at q r
    have := Rat.mul_le_mul_of_nonneg_left p (show 0 ≤ h.term N by grind)
    have := Rat.mul_le_mul_of_nonneg_left q (Rat.le_of_lt d)
    grind

theorem add_le : ∀ a b c : Limit, a ≤ b ↔ a + c ≤ b + c := ind fun _ => ind fun _ => ind fun h =>
  ⟨fun p => Below.add p h, fun p ε e => (p ε e).mono (by grind [add])⟩

local instance : OrderedRing Limit where
  add_le_left_iff := add_le _ _
  zero_lt_one := zero_lt_one
  mul_lt_mul_of_pos_left := mul_lt _ _ _
  mul_lt_mul_of_pos_right {a b c} := CommSemiring.mul_comm c a ▸ CommSemiring.mul_comm c b ▸ mul_lt a b c

theorem between : ∀ x y : Limit, x < y → ∃ q, x < rat q ∧ rat q < y := ind fun f => ind fun g h => by
  have ⟨δ, d, p⟩ := gap h; have e : 0 < δ / 8 := by grind
  have ⟨c, q⟩ := f.cauchy _ e
  refine ⟨c + δ / 2, fun r => ?_, fun r => ?_⟩ <;>
  · have ⟨N, all⟩ := (p.both q fun _ => And.intro).both (r _ e) fun _ => And.intro
    have := all N (Nat.le_refl N); clear all; grind [Near, const]

theorem tiny {ε : Rat} (h : 0 < ε) : Eventually fun n => ∀ δ : Rat, δ * (n + 1) = 1 → δ ≤ ε :=
  ⟨(ε⁻¹.floor + 1).toNat, fun n big δ e => by
    have p := Rat.lt_floor_add_one ε⁻¹
    have q : ((ε⁻¹.floor + 1 : Int) : Rat) ≤ (n : Int) := Rat.intCast_le_intCast.2 (by omega)
    rw [Rat.intCast_natCast] at q; have : (0 : Rat) ≤ n := Rat.natCast_nonneg
    have r := Rat.mul_lt_mul_of_pos_left (show ε⁻¹ < n + 1 by grind) h
    rw [Rat.mul_inv_cancel _ (by grind)] at r
    exact Rat.le_of_lt (Rat.lt_of_mul_lt_mul_right (c := n + 1) (e.symm ▸ r) (by grind))⟩

theorem complete (S : Limit → Prop) (a b : Limit) (member : S a) (bound : ∀ x, S x → x ≤ b) :
    ∃ s, (∀ x, S x → x ≤ s) ∧ ∀ t, (∀ x, S x → x ≤ t) → s ≤ t := by
  let Upper (q : Rat) := ∀ x, S x → x ≤ rat q
  have order {p q} (u : Upper q) (n : ¬ Upper p) : p ≤ q :=
    Rat.le_total.resolve_right fun h => n fun x s => le_trans (u x s) (rat_le.2 h)
  -- Rising in steps of 1/(n + 1), some step reaches an upper bound for the first time.
  have cross (n : Nat) : ∃ p δ : Rat, δ * (n + 1) = 1 ∧ ¬ Upper p ∧ Upper (p + δ) := by
    have ⟨δ, d, e⟩ := @over 1 (n + 1) (by decide) (by have : (0 : Rat) ≤ n := Rat.natCast_nonneg; grind)
    have ⟨low, _, l⟩ := between (a - 1) a (by grind); have ⟨high, h, _⟩ := between b (b + 1) (by grind)
    refine byContradiction fun no => ?_
    have never (k : Nat) : ¬ Upper (low + k * δ) := by
      induction k with
      | zero => exact fun u => l (by simpa [Rat.add_zero] using u a member)
      | succ k ih => exact fun u => no ⟨_, δ, e, ih, by simpa [Rat.add_mul, Rat.add_assoc] using u⟩
    have far := order (q := high) (fun x s => le_trans (bound x s) (le_of_lt h))
      (never (((high - low) / δ).floor + 1).toNat)
    have p := Rat.lt_floor_add_one ((high - low) / δ)
    have q := Rat.intCast_le_intCast.2 (Int.self_le_toNat (((high - low) / δ).floor + 1))
    rw [Rat.intCast_natCast] at q
    have := (Rat.div_lt_iff d).1 (lt_of_lt_of_le p q)
    clear no never e p q order bound; grind
  have ⟨p, h⟩ := axiomOfChoice cross
  have close {ε} (e : 0 < ε) : Eventually fun n => Upper (p n + ε) := (tiny e).mono fun n small x s =>
    have ⟨δ, d, _, u⟩ := h n; le_trans (u x s) (rat_le.2 (Rat.add_le_add_left.2 (small δ d)))
  have under n {q} (u : Upper q) : p n ≤ q := have ⟨_, _, no, _⟩ := h n; order u no
  clear h cross order bound
  let f : Sequence := ⟨p, fun ε e => have ⟨N, u⟩ := close e; ⟨p N, N, fun n big => by
    have a := under n (u N (Nat.le_refl N)); have b := under N (u n big)
    clear under u close; grind [Near]⟩⟩
  refine ⟨limit f, fun x s => byContradiction fun (h : limit f < x) => ?_,
    fun t u => byContradiction fun (h : t < limit f) => ?_⟩
  · have ⟨q, l, r⟩ := between _ _ h; have ⟨δ, d, l⟩ := gap l
    have ⟨N, all⟩ := l.both (close d) fun _ l u => r (le_trans (u x s) (rat_le.2 l))
    exact all N (Nat.le_refl N)
  · have ⟨q, l, r⟩ := between _ _ h
    exact r (Below.of ⟨0, fun n _ => under n fun x s => le_trans (u x s) (le_of_lt l)⟩)

def reals : CompleteOrderedField := { carrier := Limit, complete }

end
end Cauchy

noncomputable opaque reals : CompleteOrderedField := Cauchy.reals

def ℝ := reals.carrier

noncomputable section
/-- Subtraction is restated so that a - b is a + -b by definition. -/
instance ℝ.field : Field ℝ :=
  { reals.field with sub := fun a b => reals.field.add a (reals.field.neg b), sub_eq_add_neg := fun _ _ => rfl }
instance : LE ℝ := reals.le
instance : LT ℝ := reals.lt
instance : LawfulOrderLT ℝ := reals.lawful
instance : IsLinearOrder ℝ := reals.linear
instance : OrderedRing ℝ := reals.ordered
instance (n : Nat) : OfNat ℝ n := Semiring.ofNat n
instance : NatCast ℝ := Semiring.natCast
instance : IntCast ℝ := Ring.intCast
instance : Add ℝ := inferInstance
instance : Mul ℝ := inferInstance
instance : Neg ℝ := inferInstance
instance : Sub ℝ := inferInstance
instance : Div ℝ := inferInstance
instance : Associative (α := ℝ) (· + ·) := ⟨Semiring.add_assoc⟩
instance : Commutative (α := ℝ) (· + ·) := ⟨Semiring.add_comm⟩
instance : Associative (α := ℝ) (· * ·) := ⟨Semiring.mul_assoc⟩
instance : Commutative (α := ℝ) (· * ·) := ⟨CommSemiring.mul_comm⟩
end

theorem ℝ.complete (S : ℝ → Prop) (a b : ℝ) : S a → (∀ x, S x → x ≤ b) →
    ∃ s, (∀ x, S x → x ≤ s) ∧ ∀ t, (∀ x, S x → x ≤ t) → s ≤ t := reals.complete S a b

attribute [irreducible] ℝ

/-- Functions of any number of arguments take them as a list. -/
abbrev Reals := List ℝ

/-! Lean's kernel first compares the arguments of two calls of a `def`, and where those differ it may search for long.
So whatever only looks a value up is an `abbrev`, made of recursors. -/

noncomputable abbrev nth (xs : Reals) : Nat → ℝ := xs.rec (fun _ => 0) fun x _ next i => i.rec x fun j _ => next j

theorem nth_eq (xs i) : nth xs i = xs.getD i 0 := by
  induction xs generalizing i with
  | nil => rfl
  | cons x xs ih => cases i; rfl; exact ih _

end Gnomon
