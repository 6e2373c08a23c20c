import Gnomon.Point
import Gnomon.Polynomial
/-! ## Terms and formulas with their normal forms

A deduction numbers its atoms and propositions in a table. Each term carries its meaning, its normal form and a
proof that the two agree. A hypothesis in braces is an equation that Lean's kernel checks by computing. -/
namespace Gnomon.Rule
noncomputable section
open Lean.Grind Std Classical

/-- A proposition has the value 1 where it holds. The literal 2k asserts entry k, and 2k + 1 denies it. -/
inductive Entry
  | unknown
  | call (f : List ℝ → ℝ) (arguments : List Poly)
  | series (f : (ℝ → ℝ) → ℝ → ℝ → ℝ) (index : Nat) (body low high : Poly)
  | choice (condition : Nat) (yes no : Poly)
  | property (P : List ℝ → Prop) (arguments : List Poly)
  | zero (p : Poly)
  | nonNegative (p : Poly)
  | all (parts : List Nat)
  | witnessed (index body : Nat)

inductive Table | leaf (entry : Entry) | branch (pivot : Nat) (left right : Table)

def Asserts (V : Nat → ℝ) (l : Nat) : Prop := (l < 2 ∨ V (l / 2) = 1) ↔ l % 2 = 0
def opposite (l : Nat) : Nat := (Nat.beq (Nat.mod l (nat_lit 2)) (nat_lit 0)).rec (Nat.sub l (nat_lit 1)) l.succ

/-! Lean's kernel reduces these much faster than their namesakes in `List`. -/

def every {α : Type} (test : α → Bool) (l : List α) : Bool := l.rec true fun a _ rest => (test a).rec false rest
abbrev images {α β : Type} (f : α → β) (l : List α) : List β := l.rec [] fun a _ rest => f a :: rest

theorem every_eq {α} (test : α → Bool) (l) : every test l = l.all test := by
  induction l with
  | nil => rfl
  | cons a l ih => show (test a).rec false (every test l) = (test a && _); rw [ih]; cases test a <;> rfl
theorem images_eq {α β} (f : α → β) (l) : images f l = l.map f := by
  induction l with
  | nil => rfl
  | cons a l ih => exact congrArg (f a :: ·) ih

theorem asserts_opposite {V l} : Asserts V (opposite l) ↔ ¬ Asserts V l := by
  have ⟨p, q, r⟩ : opposite l / 2 = l / 2 ∧ (opposite l < 2 ↔ l < 2) ∧ (opposite l % 2 = 0 ↔ ¬ l % 2 = 0) := by
    unfold opposite; cases e : Nat.beq _ _
    · have : l % 2 ≠ 0 := Nat.ne_of_beq_eq_false e; show (l - 1) / 2 = _ ∧ (l - 1 < 2 ↔ _) ∧ ((l - 1) % 2 = 0 ↔ _); omega
    · have : l % 2 = 0 := Nat.eq_of_beq_eq_true e; show (l + 1) / 2 = _ ∧ (l + 1 < 2 ↔ _) ∧ ((l + 1) % 2 = 0 ↔ _); omega
  unfold Asserts; rw [p, q, r]; generalize (l < 2 ∨ _) = a; by_cases h : l % 2 = 0 <;> simp [h]

def Entry.meaning (V : Point → Nat → ℝ) (k : Nat) (ρ : Point) : Entry → ℝ
  | unknown => ρ k
  | call f xs => f (xs.map (Poly.real (V ρ)))
  | series f i body low high => f (fun x => body.real (V (ρ.set i x))) (low.real (V ρ)) (high.real (V ρ))
  | choice l yes no => choose (Asserts (V ρ) l) (yes.real (V ρ)) (no.real (V ρ))
  | property P xs => choose (P (xs.map (Poly.real (V ρ)))) 1 0
  | zero p => choose (p.real (V ρ) = 0) 1 0
  | nonNegative p => choose (0 ≤ p.real (V ρ)) 1 0
  | all parts => choose (∀ l ∈ parts, Asserts (V ρ) l) 1 0
  | witnessed i l => choose (∃ x, Asserts (V (ρ.set i x)) l) 1 0

def Entry.before (k : Nat) : Entry → Bool
  | unknown => true
  | call _ xs | property _ xs => every (Poly.before k) xs
  | series _ _ body low high => body.before k && low.before k && high.before k
  | choice l yes no => Nat.blt (l / 2) k && yes.before k && no.before k
  | zero p | nonNegative p => p.before k
  | all parts => every (fun l => Nat.ble (Nat.div l (nat_lit 2)).succ k) parts
  | witnessed _ l => Nat.blt (l / 2) k

namespace Table
def get (A : Table) (k : Nat) : Entry := A.rec (fun e => e) fun pivot _ _ left right => (Nat.ble pivot k).rec left right
/-- An entry may use only those before it. -/
def find (A : Table) (k : Nat) : Option Entry := ((Nat.ble (nat_lit 1) k).and' ((A.get k).before k)).rec none (some (A.get k))

def value (A : Table) (ρ : Point) (k : Nat) : ℝ :=
  (A.get k).meaning (fun ρ j => if j < k then A.value ρ j else 0) k ρ
termination_by k

theorem value_eq {A : Table} {k e} (h : A.find k = some e) (ρ) : A.value ρ k = e.meaning A.value k ρ := by
  replace h : (Nat.ble 1 k && (A.get k).before k) ∧ A.get k = e := by
    rw [find, Bool.and'_eq_and] at h; generalize (_ && _) = b at h; cases b <;> cases h; exact ⟨rfl, rfl⟩
  have before := h.2 ▸ (Bool.and_eq_true_iff.1 h.1).2
  rw [value, h.2]; clear h
  have poly {p} (h : Poly.before k p) (ρ) : p.real (fun j => if j < k then A.value ρ j else 0) = p.real (A.value ρ) :=
    Poly.before_real (fun _ h => if_pos h) h
  have literal {l} (h : l / 2 < k) : Asserts (fun j => if j < k then A.value ρ j else 0) l = Asserts (A.value ρ) l := by
    simp only [Asserts, if_pos h]
  cases e <;> simp only [Entry.before, every_eq, Bool.and_eq_true, List.all_eq_true, Nat.blt_eq, Nat.ble_eq] at before <;>
    dsimp only [Entry.meaning]
  case call | property => rw [List.map_congr_left fun p h => poly (before p h) ρ]
  case all => exact congrArg (choose · 1 0) (propext (forall₂_congr fun l h => by rw [literal (before l h)]))
  case witnessed => simp only [Asserts, if_pos before]
  all_goals simp only [poly, literal, before]

theorem asserts {A : Table} {k e} (h : A.find k = some e) {ρ P} (means : e.meaning A.value k ρ = choose P 1 0) :
    Asserts (A.value ρ) (2 * k) ↔ P := by
  have : ¬ 2 * k < 2 := by cases k; cases h; omega
  by_cases p : P <;> simp [Asserts, value_eq h, means, this, choose, p, Field.zero_ne_one]
end Table

structure Term (A : Table) where
  value : Point → ℝ
  poly : Poly
  sound (ρ) : value ρ = poly.real (A.value ρ)

structure Formula (A : Table) where
  holds : Point → Prop
  literal : Nat
  sound (ρ) : holds ρ ↔ Asserts (A.value ρ) literal

variable {A : Table}

def written (p : Poly) := p
abbrev value (x : Term A) (ρ : Point) := x.value ρ
abbrev holds (F : Formula A) (ρ : Point) := F.holds ρ
abbrev values (xs : List (Term A)) (ρ : Point) : List ℝ := images (·.value ρ) xs

theorem values_eq (xs : List (Term A)) (ρ) : values xs ρ = (xs.map (·.poly)).map (Poly.real (A.value ρ)) := by
  rw [values, images_eq]; simp [Term.sound]

/-- The values of terms whose normal forms are constants. -/
def constants : List (Term A) → Option (List Number)
  | [] => some []
  | x :: xs => x.poly.constant?.bind fun c => (constants xs).map (c :: ·)

theorem constants_eq {xs : List (Term A)} (ρ) : ∀ {cs}, constants xs = some cs → values xs ρ = cs.map Number.real := by
  induction xs with
  | nil => rintro _ ⟨⟩; rfl
  | cons x xs ih =>
    simp only [constants, Option.bind_eq_some_iff, Option.map_eq_some_iff]
    rintro _ ⟨c, p, cs, q, rfl⟩
    exact congr (congrArg _ ((x.sound ρ).trans (Poly.constant?_real _ p))) (ih q)

def Term.atom (value : Point → ℝ) (k : Nat) {e} (h : A.find k = some e) (same : ∀ ρ, value ρ = e.meaning A.value k ρ) :
    Term A := ⟨value, .atom k, fun ρ => by rw [Poly.atom_real, Table.value_eq h, same]⟩

def num (n : Nat) : Term A := ⟨fun _ => OfNat.ofNat n, .const (.int (.ofNat n)), fun _ => by
  rw [Poly.const_real, Number.int_real]; exact (Cast.numeral n).symm⟩
def unknown (k : Nat) {h : A.find k = some .unknown} : Term A := .atom (fun ρ => ρ k) k h fun _ => rfl
def add (x y : Term A) : Term A := ⟨fun ρ => x.value ρ + y.value ρ, x.poly.add y.poly, by simp [Term.sound]⟩
def mul (x y : Term A) : Term A := ⟨fun ρ => x.value ρ * y.value ρ, x.poly.mul y.poly, by simp [Term.sound]⟩
def neg (x : Term A) : Term A := ⟨fun ρ => -x.value ρ, x.poly.neg, by simp [Term.sound]⟩

/-- Writes out the normal form, so that it is computed once. -/
def pin (x : Term A) (p : Poly) {h : x.poly.same p} : Term A :=
  ⟨x.value, p, fun ρ => (x.sound ρ).trans (Poly.same_real _ h)⟩

def call (f : List ℝ → ℝ) (xs : List (Term A)) (k : Nat) {h : A.find k = some (.call f (xs.map (·.poly)))} : Term A :=
  .atom (fun ρ => f (values xs ρ)) k h fun ρ => congrArg f (values_eq xs ρ)

def evaluate (f : List ℝ → ℝ) (E : Evaluator f) (xs : List (Term A)) (c : Number)
    {h : ((constants xs).bind E.run).any c.same} : Term A := ⟨fun ρ => f (values xs ρ), .const c, fun ρ => by
  have ⟨y, h, same⟩ := (Option.any_eq_true ..).1 h; have ⟨cs, p, q⟩ := Option.bind_eq_some_iff.1 h
  rw [Poly.const_real, constants_eq ρ p, E.sound q, Number.same_real same]⟩

def expand (f : List ℝ → ℝ) (X : Expander f) (xs : List (Term A)) (p : Poly) {h : (X.run (xs.map (·.poly))).any p.same} :
    Term A := ⟨fun ρ => f (values xs ρ), p, fun ρ => by
  have ⟨q, h, same⟩ := (Option.any_eq_true ..).1 h
  rw [values_eq, X.sound _ h, Poly.same_real _ same]⟩

def choice (c : Formula A) (x y : Term A) (k : Nat) {h : A.find k = some (.choice c.literal x.poly y.poly)} : Term A :=
  .atom (fun ρ => choose (c.holds ρ) (x.value ρ) (y.value ρ)) k h fun ρ => by rw [c.sound, x.sound, y.sound]; rfl
def first (c : Formula A) (x : Term A) (y : Point → ℝ) {h : c.literal = 0} : Term A :=
  ⟨fun ρ => choose (c.holds ρ) (x.value ρ) (y ρ), x.poly, fun ρ => by simp [choose, c.sound, h, Asserts, x.sound]⟩
def second (c : Formula A) (x : Point → ℝ) (y : Term A) {h : c.literal = 1} : Term A :=
  ⟨fun ρ => choose (c.holds ρ) (x ρ) (y.value ρ), y.poly, fun ρ => by simp [choose, c.sound, h, Asserts, y.sound]⟩

def equal (ks : List Nat) : List Nat → Bool :=
  ks.rec (fun ls => ls.rec true fun _ _ _ => false)
    fun k _ next ls => ls.rec false fun l rest _ => (Nat.beq k l).rec false (next rest)

theorem equal_eq {ks} : ∀ {ls}, equal ks ls → ks = ls := by
  induction ks <;> intro ls h <;> cases ls <;> try first | rfl | cases h
  rename_i k ks ih l ls; change (Nat.beq k l).rec false (equal ks ls) = true at h
  cases e : Nat.beq k l <;> rw [e] at h; cases h; rw [Nat.eq_of_beq_eq_true e, ih h]

def doubtful (parts : List Nat) : List Nat := parts.rec [] fun l _ rest => (Nat.beq l (nat_lit 0)).rec (l :: rest) rest

def lists (A : Table) (parts : List Nat) (l : Nat) : Bool := match A.find (Nat.div l (nat_lit 2)) with
  | some (.all listed) => (Nat.beq l (Nat.mul (nat_lit 2) (Nat.div l (nat_lit 2)))).and' (equal listed parts)
  | _ => false

/-- Whether the literal `l` is the conjunction of `parts`. -/
def conjoins (A : Table) (parts : List Nat) (l : Nat) : Bool := (Nat.beq l (nat_lit 1)).rec
  ((doubtful parts).rec (Nat.beq l (nat_lit 0))
    fun part rest _ => rest.rec (Nat.beq l part) fun _ _ _ => lists A (doubtful parts) l)
  (parts.contains 1)

theorem conjoins_iff {parts l} (h : conjoins A parts l) (ρ) :
    (∀ part ∈ parts, Asserts (A.value ρ) part) ↔ Asserts (A.value ρ) l := by
  have yes : Asserts (A.value ρ) 0 := by simp [Asserts]
  have no : ¬ Asserts (A.value ρ) 1 := by simp [Asserts]
  unfold conjoins at h; cases e : Nat.beq l (nat_lit 1) <;> rw [e] at h; rotate_left
  · cases Nat.eq_of_beq_eq_true e; exact ⟨fun all => all 1 (List.contains_iff_mem.1 h), fun h => (no h).elim⟩
  refine Iff.trans (b := ∀ part ∈ doubtful parts, Asserts (A.value ρ) part) ?_ ?_
  · clear h; induction parts with
    | nil => rfl
    | cons k parts ih =>
      show _ ↔ ∀ part ∈ ((Nat.beq k 0).rec (k :: doubtful parts) (doubtful parts) : List Nat), _
      rw [List.forall_mem_cons, ih]; cases k
      · exact and_iff_right yes
      · exact List.forall_mem_cons.symm
  generalize doubtful parts = parts at h; rcases parts with _ | ⟨part, _ | _⟩
  · cases Nat.eq_of_beq_eq_true h; simpa using yes
  · cases Nat.eq_of_beq_eq_true h; simp
  dsimp only [lists] at h; split at h
  · have ⟨p, q⟩ := Bool.and_eq_true_iff.1 ((Bool.and'_eq_and ..).symm.trans h)
    rw [Nat.eq_of_beq_eq_true p, ← equal_eq q]; exact (Table.asserts ‹_› rfl).symm
  · cases h

def not (F : Formula A) : Formula A := ⟨fun ρ => ¬ F.holds ρ, opposite F.literal, by simp [asserts_opposite, F.sound]⟩
def all (parts : List (Formula A)) (l : Nat) {h : conjoins A (images (·.2) parts) l} : Formula A :=
  ⟨fun ρ => allOf (·.holds ρ) parts, l, fun ρ => by simp [← conjoins_iff h, images_eq, allOf_iff, Formula.sound]⟩
def any (parts : List (Formula A)) (l : Nat) {h : conjoins A (images (opposite ·.2) parts) (opposite l)} : Formula A :=
  ⟨fun ρ => anyOf (·.holds ρ) parts, l, fun ρ => by
    rw [← Classical.not_not (a := Asserts _ l), ← asserts_opposite, ← conjoins_iff h]
    simp [images_eq, anyOf_iff, Formula.sound, asserts_opposite]⟩
def implies (F G : Formula A) (l : Nat) {h : conjoins A [F.literal, opposite G.literal] (opposite l)} : Formula A :=
  ⟨fun ρ => F.holds ρ → G.holds ρ, l, fun ρ => by
    rw [← Classical.not_not (a := Asserts _ l), ← asserts_opposite, ← conjoins_iff h]; simp [Formula.sound, asserts_opposite]⟩
def iff (F G : Formula A) (forth back l : Nat) {p : conjoins A [F.literal, opposite G.literal] (opposite forth)}
    {q : conjoins A [opposite F.literal, G.literal] (opposite back)} {h : conjoins A [forth, back] l} : Formula A :=
  ⟨fun ρ => F.holds ρ ↔ G.holds ρ, l, fun ρ => by
    have p := conjoins_iff p ρ; have q := conjoins_iff q ρ
    simp only [← conjoins_iff h, List.forall_mem_cons, asserts_opposite, Formula.sound] at p q ⊢
    by_cases a : Asserts (A.value ρ) F.literal <;> by_cases b : Asserts (A.value ρ) G.literal <;>
      simp [a, b] at p q <;> simp [a, b, p, q]⟩

def property (P : List ℝ → Prop) (xs : List (Term A)) (k : Nat) {h : A.find k = some (.property P (xs.map (·.poly)))} :
    Formula A := ⟨fun ρ => P (values xs ρ), 2 * k, fun ρ => by rw [Table.asserts h rfl, values_eq]⟩

def plain (P : List ℝ → Prop) (D : Decider P) (xs : List (Term A)) (l : Nat)
    {h : ((constants xs).bind D.run).map (bif · then 0 else 1) = some l} : Formula A :=
  ⟨fun ρ => P (values xs ρ), l, fun ρ => by
    obtain ⟨b, e, rfl⟩ := Option.map_eq_some_iff.1 h; have ⟨cs, p, q⟩ := Option.bind_eq_some_iff.1 e
    rw [constants_eq ρ p, D.sound q]; cases b <;> simp [Asserts]⟩

/-- The two sides of a comparison, with the normal form of left minus right. -/
structure Sides (A : Table) where
  (left right : Point → ℝ)
  poly : Poly
  sound (ρ) : left ρ - right ρ = poly.real (A.value ρ)

def sides (x y : Term A) (p : Poly) {h : (x.poly.sub y.poly).same p} : Sides A :=
  ⟨x.value, y.value, p, fun ρ => by rw [← Poly.same_real _ h, Poly.sub_real, x.sound, y.sound]⟩

/-- Whether the literal `l` says that `p` is zero, or else that it is not negative. -/
def signs (A : Table) (zero : Bool) (p : Poly) (l : Nat) : Bool :=
  bif Nat.ble l 1 then
    (p.constant?.bind Number.sign).any fun order => (l == 0) == bif zero then order == .eq else order != .lt
  else l == 2 * (l / 2) && (match A.find (l / 2), zero with
    | some (.zero q), true => p.same q || p.same q.neg
    | some (.nonNegative q), false => p.same q
    | _, _ => false)

theorem signs_iff {zero p l} (h : signs A zero p l) (ρ) :
    Asserts (A.value ρ) l ↔ bif zero then p.real (A.value ρ) = 0 else 0 ≤ p.real (A.value ρ) := by
  unfold signs at h; cases small : Nat.ble l 1 <;> rw [small] at h; rotate_left
  · have ⟨order, e, h⟩ := (Option.any_eq_true ..).1 h; have ⟨c, e, s⟩ := Option.bind_eq_some_iff.1 e
    have : l ≤ 1 := Nat.le_of_ble_eq_true small
    have : Asserts (A.value ρ) l ↔ (l == 0) := by simp [Asserts, show l < 2 by omega]; omega
    rw [this, beq_iff_eq.1 h, Poly.constant?_real _ e, ← Std.not_lt, ← (Number.sign_real s).1, ← (Number.sign_real s).2]
    cases zero <;> simp
  obtain ⟨e, k⟩ := Bool.and_eq_true_iff.1 h; clear h; have h := k; clear k
  rw [beq_iff_eq.1 e]; split at h
  · rw [Table.asserts ‹_› rfl]; rcases Bool.or_eq_true_iff.1 h with h | h <;> rw [Poly.same_real _ h]
    · rfl
    · rw [Poly.neg_real]; exact (AddCommGroup.neg_eq_zero _).symm
  · rw [Table.asserts ‹_› rfl, Poly.same_real _ h]; rfl
  · cases h

def compares (A : Table) (p : Poly) (l : Nat) : Relation → Bool
  | .eq => signs A true p l
  | .ne => signs A true p (opposite l)
  | .ge => signs A false p l
  | .lt => signs A false p (opposite l)
  | .le => signs A false p.neg l
  | .gt => signs A false p.neg (opposite l)

def compare (d : Sides A) (r : Relation) (l : Nat) {h : compares A d.poly l r} : Formula A :=
  ⟨fun ρ => r.holds (d.left ρ) (d.right ρ), l, fun ρ => by
    cases r <;> have h := signs_iff h ρ <;>
      simp only [cond, Poly.neg_real, ← d.sound, asserts_opposite, AddCommGroup.sub_eq_zero_iff, AddCommGroup.neg_sub,
        OrderedAdd.sub_nonneg_iff] at h <;>
      simp only [Relation.holds, ge_iff_le, gt_iff_lt, ne_eq, ← Std.not_le, ← h, Classical.not_not]⟩

/-- A step of a deduction: a formula that holds for all real values of its variables. -/
structure Step (A : Table) where
  formula : Formula A
  valid (ρ) : formula.holds ρ

def given (F : Formula A) (h : ∀ ρ, F.holds ρ) : Step A := ⟨F, h⟩
theorem valid (s : Step A) (ρ) : s.formula.holds ρ := s.valid ρ

end
end Gnomon.Rule
