import Gnomon.Root
/-! ## Exact arithmetic with rationals and square roots

What runs often is written with recursors, which Lean's kernel reduces fastest. -/
namespace Gnomon
noncomputable section
open Lean.Grind Std

/-- A rational, or q√d added to a number with smaller radicands. -/
inductive Number | rat (q : Rat) | surd (q : Rat) (d : Nat) (rest : Number)

def root (d : Nat) : ℝ := sqrt (d : Int)
theorem root_spec (d : Nat) : 0 ≤ root d ∧ root d * root d = (d : Int) := sqrt_spec (Cast.nonneg d)

/-! The operations of `Int` and `Rat`, in fewer steps. -/
namespace Quick
/-- m - (n + 1) -/
def difference (m n : Nat) : Int := (Nat.ble m n).rec (.ofNat (Nat.sub m n.succ)) (.negSucc (Nat.sub n m))
def negative (n : Nat) : Int := n.rec (.ofNat (nat_lit 0)) fun p _ => .negSucc p

theorem difference_eq (m n) : difference m n = m + Int.negSucc n := by
  unfold difference; cases e : Nat.ble m n
  · have := Nat.not_le_of_not_ble_eq_true (n := m) (m := n) (by simp [e]); show ((m - (n + 1) : Nat) : Int) = _; omega
  · have := Nat.le_of_ble_eq_true e; show Int.negSucc (n - m) = _; omega
theorem negative_eq (n) : negative n = Int.negOfNat n := by cases n <;> rfl

def add (a b : Int) : Int := a.rec (fun m => b.rec (fun n => .ofNat (Nat.add m n)) fun n => difference m n)
  fun m => b.rec (fun n => difference n m) fun n => .negSucc (Nat.add m n).succ
def mul (a b : Int) : Int := a.rec (fun m => b.rec (fun n => .ofNat (Nat.mul m n)) fun n => negative (Nat.mul m n.succ))
  fun m => b.rec (fun n => negative (Nat.mul m.succ n)) fun n => .ofNat (Nat.mul m.succ n.succ)
def neg (a : Int) : Int := a.rec (fun n => negative n) fun n => .ofNat n.succ

theorem add_eq : ∀ a b, add a b = a + b
  | .ofNat _, .ofNat _ | .negSucc _, .negSucc _ => rfl
  | .ofNat _, .negSucc _ => difference_eq ..
  | .negSucc _, .ofNat _ => (difference_eq ..).trans (Int.add_comm ..)
theorem mul_eq : ∀ a b, mul a b = a * b
  | .ofNat _, .ofNat _ | .negSucc _, .negSucc _ => rfl
  | .ofNat _, .negSucc _ | .negSucc _, .ofNat _ => negative_eq _
theorem neg_eq : ∀ a, neg a = -a
  | .ofNat _ => negative_eq _
  | .negSucc _ => rfl

def size (a : Int) : Nat := a.rec (fun n => n) fun n => n.succ
def over (a : Int) (g : Nat) : Int := a.rec (fun n => .ofNat (Nat.div n g)) fun n => negative (Nat.div n.succ g)

theorem over_eq (a : Int) (d h) : over a (Nat.gcd (size a) d) = (Rat.normalize a d h).num ∧
    Nat.div d (Nat.gcd (size a) d) = (Rat.normalize a d h).den := by
  rw [show size a = a.natAbs by cases a <;> rfl, Rat.normalize_eq]; refine ⟨?_, rfl⟩
  show _ = a / _; rw [← Int.tdiv_eq_ediv_of_dvd (Int.ofNat_dvd_left.2 (Nat.gcd_dvd_left ..))]
  cases a; rfl; exact negative_eq _

/-- In lowest terms. -/
def fraction (a : Int) (d : Nat) (h : d ≠ 0) : Rat :=
  ⟨over a (Nat.gcd (size a) d), Nat.div d (Nat.gcd (size a) d), (over_eq a d h).2 ▸ Rat.den_nz _,
    by rw [(over_eq a d h).1, (over_eq a d h).2]; exact Rat.reduced _⟩
theorem fraction_eq (a d h) : fraction a d h = Rat.normalize a d h := Rat.ext (over_eq a d h).1 (over_eq a d h).2

def whole (a : Int) : Rat := ⟨a, nat_lit 1, Nat.one_ne_zero, Nat.coprime_one_right _⟩
theorem denominators (a b : Rat) : Nat.mul a.2 b.2 ≠ 0 := Nat.mul_ne_zero a.den_nz b.den_nz

def sum (a b : Rat) : Rat := (Nat.beq (Nat.mul a.2 b.2) (nat_lit 1)).rec
  (fraction (add (mul a.1 (.ofNat b.2)) (mul b.1 (.ofNat a.2))) (Nat.mul a.2 b.2) (denominators a b)) (whole (add a.1 b.1))
def product (a b : Rat) : Rat := (Nat.beq (Nat.mul a.2 b.2) (nat_lit 1)).rec
  (fraction (mul a.1 b.1) (Nat.mul a.2 b.2) (denominators a b)) (whole (mul a.1 b.1))
def opposite (a : Rat) : Rat := ⟨neg a.1, a.2, a.den_nz, by rw [neg_eq, Int.natAbs_neg]; exact a.reduced⟩

theorem integers {a b : Rat} (h : Nat.beq (Nat.mul a.2 b.2) (nat_lit 1)) : ∃ m n : Int, a = m ∧ b = n :=
  have e : a.den * b.den = 1 := Nat.eq_of_beq_eq_true h
  ⟨a.num, b.num, Rat.ext rfl (Nat.eq_one_of_mul_eq_one_right e), Rat.ext rfl (Nat.eq_one_of_mul_eq_one_left e)⟩

theorem sum_eq (a b) : sum a b = a + b := by
  unfold sum; cases e : Nat.beq _ _
  · exact (fraction_eq ..).trans (by rw [add_eq, mul_eq, mul_eq]; exact (Rat.add_def a b).symm)
  · obtain ⟨m, n, rfl, rfl⟩ := integers e; exact (congrArg whole (add_eq m n)).trans (Rat.intCast_add m n)
theorem product_eq (a b) : product a b = a * b := by
  unfold product; cases e : Nat.beq _ _
  · exact (fraction_eq ..).trans (by rw [mul_eq]; exact (Rat.mul_def a b).symm)
  · obtain ⟨m, n, rfl, rfl⟩ := integers e; exact (congrArg whole (mul_eq m n)).trans (Rat.intCast_mul m n)
theorem opposite_eq (a) : opposite a = -a := Rat.ext (neg_eq _) rfl
end Quick

namespace Number

def real : Number → ℝ
  | rat q => ofRat q
  | surd q d rest => ofRat q * root d + rest.real

def int (k : Int) := rat (Quick.whole k)
/-- k / (d + 1) -/
def fraction (k : Int) (d : Nat) := Quick.fraction k d.succ d.succ_ne_zero
@[simp] theorem int_real (k) : (int k).real = k := ofRat.int k

def insert (q : Rat) (d : Nat) : Number → Number
  | rat r => bif d == 1 then rat (q + r) else surd q d (rat r)
  | surd r e rest =>
    bif Nat.blt e d then surd q d (surd r e rest)
    else bif d == e then bif q + r == 0 then rest else surd (q + r) d rest
    else surd r e (insert q d rest)

theorem root_one : root 1 = 1 := sqrt_eq OrderedRing.zero_le_one ((Semiring.mul_one _).trans Cast.one.symm)

theorem insert_real (q d x) : (insert q d x).real = ofRat q * root d + x.real := by
  induction x with
  | rat r =>
    simp only [insert, Bool.cond_eq_ite, beq_iff_eq]; split
    · subst d; rw [root_one, Semiring.mul_one]; exact ofRat.add ..
    · rfl
  | surd r e rest ih =>
    have := ofRat.add q r; have := ofRat.zero
    simp only [insert, Bool.cond_eq_ite, beq_iff_eq]; repeat' split
    all_goals simp only [real, ih] <;> grind

def addSurds : Number → Number → Number
  | rat q, y => insert q 1 y
  | surd q d rest, y => insert q d (addSurds rest y)

/-- Adds q√d·y, where √d·√e is g√(d/g · e/g) for g = gcd(d, e). -/
def addMultiple (q : Rat) (d : Nat) (sum : Number) : Number → Number
  | rat r => bif q * r == 0 then sum else insert (q * r) d sum
  | surd r e rest => bif q == 0 then sum else
    insert (q * r * (d.gcd e : Int)) (d / d.gcd e * (e / d.gcd e)) (addMultiple q d sum rest)

def mulSurds : Number → Number → Number
  | rat q, y => addMultiple q 1 (int 0) y
  | surd q d rest, y => addMultiple q d (mulSurds rest y) y

theorem root_mul (d e : Nat) : (d.gcd e : Int) * root (d / d.gcd e * (e / d.gcd e)) = root d * root e := by
  have p := Nat.div_mul_cancel (d.gcd_dvd_left e); have q := Nat.div_mul_cancel (d.gcd_dvd_right e)
  generalize d.gcd e = g at *; generalize d / g = a at *; generalize e / g = b at *; subst p q
  have ⟨x0, x⟩ := root_spec (a * b); have ⟨y0, y⟩ := root_spec (a * g); have ⟨z0, z⟩ := root_spec (b * g)
  rw [Int.natCast_mul, Cast.mul] at x y z
  refine (sqrt_eq (OrderedRing.mul_nonneg (Cast.nonneg g) x0) rfl).symm.trans (sqrt_eq (OrderedRing.mul_nonneg y0 z0) ?_)
  clear x0 y0 z0; generalize ((a : Int) : ℝ) = u, ((b : Int) : ℝ) = v, ((g : Int) : ℝ) = w at *; grind

theorem addMultiple_real (q d sum y) : (addMultiple q d sum y).real = ofRat q * root d * y.real + sum.real := by
  have := ofRat.zero
  induction y with
  | rat r =>
    have := ofRat.mul q r
    simp only [addMultiple, Bool.cond_eq_ite, beq_iff_eq]; split <;> simp only [insert_real, real] <;> grind
  | surd r e rest ih =>
    simp only [addMultiple, Bool.cond_eq_ite, beq_iff_eq]; split
    · subst q; rw [this]; grind
    · rw [insert_real, ih, ofRat.mul, ofRat.int, Semiring.mul_assoc, root_mul, ofRat.mul, real]; grind

def add (x y : Number) : Number :=
  x.rec (fun p => y.rec (fun q => rat (Quick.sum p q)) fun _ _ _ _ => addSurds x y) fun _ _ _ _ => addSurds x y
def mul (x y : Number) : Number :=
  x.rec (fun p => y.rec (fun q => rat (Quick.product p q)) fun _ _ _ _ => mulSurds x y) fun _ _ _ _ => mulSurds x y
def neg (x : Number) : Number := x.rec (fun q => rat (Quick.opposite q)) fun q d _ rest => surd (Quick.opposite q) d rest
def sub (x y) := add x (neg y)

@[simp] theorem add_real (x y) : (add x y).real = x.real + y.real := by
  have general (x) : (addSurds x y).real = x.real + y.real := by
    induction x <;> simp only [addSurds, insert_real, real, root_one, Semiring.mul_one, Semiring.add_assoc, *]
  cases x <;> cases y <;> try exact general _
  exact (congrArg ofRat (Quick.sum_eq ..)).trans (ofRat.add ..)

@[simp] theorem mul_real (x y) : (mul x y).real = x.real * y.real := by
  have general (x) : (mulSurds x y).real = x.real * y.real := by
    induction x <;> simp only [mulSurds, addMultiple_real, real, root_one, Semiring.mul_one, Semiring.right_distrib,
      int_real, Cast.zero, Semiring.add_zero, *]
  cases x <;> cases y <;> try exact general _
  exact (congrArg ofRat (Quick.product_eq ..)).trans (ofRat.mul ..)

@[simp] theorem neg_real (x) : (neg x).real = -x.real := by
  induction x with
  | rat q => exact (congrArg ofRat (Quick.opposite_eq q)).trans (ofRat.neg q)
  | surd q d rest ih =>
    show ofRat (Quick.opposite q) * _ + (neg rest).real = _
    rw [ih, Quick.opposite_eq, ofRat.neg, real, Ring.neg_mul, AddCommGroup.neg_add]
@[simp] theorem sub_real (x y) : (sub x y).real = x.real - y.real := by rw [sub, add_real, neg_real]; rfl

def isZero (x : Number) : Bool := x.rec (fun q => q.1.rec (fun n => Nat.beq (nat_lit 0) n) fun _ => false) fun _ _ _ _ => false

theorem isZero_real {x} (h : isZero x) : x.real = 0 := by
  rcases x with ⟨n | n, d, _, _⟩ | _ <;> try cases h
  cases Nat.eq_of_beq_eq_true h
  exact (congrArg ofRat (Rat.num_eq_zero.1 rfl)).trans ofRat.zero

def same (x y) := isZero (sub x y)
theorem same_real {x y} (h : same x y) : x.real = y.real := by have := isZero_real h; rw [sub_real] at this; grind

def toRat? : Number → Option Rat
  | rat q => some q
  | _ => none
theorem toRat?_real {x q} (h : toRat? x = some q) : x.real = ofRat q := by cases x <;> cases h; rfl

def toInt? : Number → Option Int
  | rat q => bif Nat.beq q.den 1 then some q.num else none
  | _ => none
theorem toInt?_real {x k} (h : toInt? x = some k) : x.real = k := by
  rcases x with q | _ <;> simp [toInt?, Bool.cond_eq_ite] at h
  exact (congrArg ofRat (Rat.ext h.2 h.1)).trans (ofRat.int k)

def toNat? (x : Number) : Option Nat := x.toInt?.bind Int.toNat?
theorem toNat?_real {x n} (h : toNat? x = some n) : x.real = (n : Int) := by
  have ⟨k, p, q⟩ := Option.bind_eq_some_iff.1 h
  cases k <;> cases q; exact toInt?_real p

/-- The integer square root, by Newton's method. Each use checks the result. -/
def isqrt (n : Nat) : Nat :=
  (n.log2 + 2).rec (motive := fun _ => Nat → Nat) id
    (fun _ again x => bif Nat.blt ((x + n / x) / 2) x then again ((x + n / x) / 2) else x) (2 ^ (n.log2 / 2 + 1))

/-- A centre and a radius for the number, from roots taken to within 1/`scale`. -/
def estimate (scale : Nat) : Number → Option (Rat × Rat)
  | rat q => some (q, 0)
  | surd q d rest => (estimate scale rest).bind fun (centre, radius) =>
    let step : Rat := mkRat 1 scale
    let low := step * (isqrt (d * scale * scale) : Int)
    if low * low ≤ (d : Int) ∧ (d : Int) ≤ (low + step) * (low + step) ∧ 0 ≤ low + step
    then some (q * low + centre, (if 0 ≤ q then q else -q) * step + radius) else none

theorem estimate_real {scale x} : ∀ {c r}, estimate scale x = some (c, r) →
    ofRat c - ofRat r ≤ x.real ∧ x.real ≤ ofRat c + ofRat r := by
  induction x with
  | rat q => rintro _ _ ⟨⟩; rw [ofRat.zero, real]; grind
  | surd q d rest ih =>
    intro c r h
    obtain ⟨⟨c, r⟩, e, h⟩ := Option.bind_eq_some_iff.1 h
    replace ih := ih e; clear e; dsimp only at h
    generalize mkRat 1 scale = step at h; generalize step * _ = low at h
    obtain ⟨⟨a, b, p⟩, ⟨⟩⟩ := Option.ite_none_right_eq_some.1 h; clear h
    rw [← ofRat.le] at a b p; rw [ofRat.zero] at p; rw [ofRat.mul, ofRat.int, ← (root_spec d).2] at a b
    replace a := le_of_square (root_spec d).1 a; replace b := le_of_square p b; clear p
    split <;> rename_i sign <;> rw [← ofRat.le, ofRat.zero] at sign <;>
      simp only [ofRat.add, ofRat.mul, ofRat.neg, real] at b ⊢
    · have := OrderedRing.mul_le_mul_of_nonneg_left a sign; have := OrderedRing.mul_le_mul_of_nonneg_left b sign
      grind
    · replace sign := le_of_lt (Std.not_le.1 sign)
      have := OrderedRing.mul_le_mul_of_nonpos_left a sign; have := OrderedRing.mul_le_mul_of_nonpos_left b sign
      grind

/-- The floor, and whether the number equals it. -/
def locate : Number → Option (Int × Bool)
  | rat q => bif Nat.beq q.den 1 then some (q.num, true) else some (q.floor, q == q.floor)
  | x => [32, 256, 2048, 16384].findSome? fun bits => (estimate (2 ^ bits) x).bind fun (c, r) =>
    if c.floor < c - r ∧ c + r < (c.floor + 1 : Int) then some (c.floor, false) else none

theorem locate_real {x k exact} (h : locate x = some (k, exact)) :
    k ≤ x.real ∧ x.real < k + 1 ∧ (exact ↔ x.real = k) := by
  cases x with
  | rat q =>
    simp only [locate, Bool.cond_eq_ite, Nat.beq_eq] at h; split at h <;> cases h
    · rw [show (rat q).real = q.num from toInt?_real (by simp [toInt?, *])]; to_int; simp; omega
    · rw [← Cast.one, ← Cast.add, ← ofRat.int, ← ofRat.int, real, ofRat.le, ofRat.lt, ofRat.eq]
      exact ⟨q.floor_le, q.lt_floor_add_one, beq_iff_eq⟩
  | surd =>
    obtain ⟨_, -, h⟩ := List.exists_of_findSome?_eq_some h
    obtain ⟨⟨c, r⟩, e, h⟩ := Option.bind_eq_some_iff.1 h
    obtain ⟨⟨a, b⟩, ⟨⟩⟩ := Option.ite_none_right_eq_some.1 h
    rw [← ofRat.lt, ofRat.int] at a b; rw [ofRat.sub] at a; rw [ofRat.add, Cast.add, Cast.one] at b
    have p := lt_of_lt_of_le a (estimate_real e).1
    exact ⟨le_of_lt p, lt_of_le_of_lt (estimate_real e).2 b, nofun, fun q => absurd q.symm (Std.ne_of_lt p)⟩

def signOfSurd (x : Number) : Option Ordering := x.locate.map fun
  | (.negSucc _, _) => .lt
  | (.ofNat n, exact) => bif Nat.beq n 0 && exact then .eq else .gt

def sign (x : Number) : Option Ordering :=
  x.rec (fun q => some (q.1.rec (fun n => (Nat.beq n (nat_lit 0)).rec .gt .eq) fun _ => .lt)) fun _ _ _ _ => signOfSurd x

theorem sign_real {x order} (h : sign x = some order) :
    (order = .lt ↔ x.real < 0) ∧ (order = .eq ↔ x.real = 0) := by
  rcases x with q | ⟨q, d, rest⟩
  · cases h; rw [real, ← ofRat.zero, ofRat.lt, ofRat.eq, ← Rat.not_le, ← Rat.num_nonneg, ← Rat.num_eq_zero]
    rcases q.num with (_ | n) | n <;> simp [Nat.beq] <;> omega
  obtain ⟨⟨k, exact⟩, e, rfl⟩ := Option.map_eq_some_iff.1 (show signOfSurd _ = _ from h)
  have := locate_real e; clear h e; generalize real _ = y at *
  rcases k with (_ | n) | n
  · rw [show ((Int.ofNat 0 : Int) : ℝ) = 0 from Cast.zero] at this; cases exact <;> simp <;> grind
  · have : (0 : ℝ) < (Int.ofNat (n + 1) : Int) := by to_int; exact Int.natCast_succ_pos n
    generalize ((Int.ofNat (n + 1) : Int) : ℝ) = z at *; simp [Nat.beq]; grind
  · have : (Int.negSucc n : Int) + 1 ≤ (0 : ℝ) := by to_int; omega
    generalize ((Int.negSucc n : Int) : ℝ) = z at *; simp; grind

end Number

/-- Works out some values of `f`. -/
structure Evaluator (f : List ℝ → ℝ) where
  run : List Number → Option Number
  sound {xs y} : run xs = some y → f (xs.map Number.real) = y.real

/-- Decides `P` at some arguments. -/
structure Decider (P : List ℝ → Prop) where
  run : List Number → Option Bool
  sound {xs b} : run xs = some b → (P (xs.map Number.real) ↔ b)

def Evaluator.unary (f : ℝ → ℝ) (run : Number → Option Number) (sound : ∀ {x y}, run x = some y → f x.real = y.real) :
    Evaluator fun xs => f (nth xs 0) :=
  ⟨fun | [x] => run x | _ => none, fun h => by split at h; exact sound h; cases h⟩

def Evaluator.binary (f : ℝ → ℝ → ℝ) (run : Number → Number → Option Number)
    (sound : ∀ {x y z}, run x y = some z → f x.real y.real = z.real) : Evaluator fun xs => f (nth xs 0) (nth xs 1) :=
  ⟨fun | [x, y] => run x y | _ => none, fun h => by split at h; exact sound h; cases h⟩

def Decider.unary (P : ℝ → Prop) (run : Number → Option Bool) (sound : ∀ {x b}, run x = some b → (P x.real ↔ b)) :
    Decider fun xs => P (nth xs 0) :=
  ⟨fun | [x] => run x | _ => none, fun h => by split at h; exact sound h; cases h⟩

def evaluate_floor := Evaluator.unary floor (fun x => x.locate.map fun place => .int place.1) fun h => by
  obtain ⟨_, e, rfl⟩ := Option.map_eq_some_iff.1 h
  rw [Number.int_real, floor, toInt_eq (Number.locate_real e).1 (Number.locate_real e).2.1]

def decide_integer := Decider.unary Integer (fun x => x.locate.map (·.2)) fun h => by
  obtain ⟨_, e, rfl⟩ := Option.map_eq_some_iff.1 h
  have ⟨p, q, r⟩ := Number.locate_real e
  exact ⟨fun ⟨k, e⟩ => r.2 (by rw [← toInt_eq p q, e, toInt_cast]), fun h => ⟨_, r.1 h⟩⟩

end
end Gnomon
