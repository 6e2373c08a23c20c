import Gnomon.Binomial
import Gnomon.Power
/-! ## Bernoulli numbers and sums of powers -/
namespace Gnomon
noncomputable section
open Lean.Grind

namespace Bernoulli
/-- C(m, j) b₀ + C(m, j + 1) b₁ + … for the numbers of the list, where `c` is C(m, j). -/
def weighted (m : Nat) (numbers : List Rat) : (j c : Nat) → Rat :=
  numbers.rec (fun _ _ => 0) fun b _ rest j c =>
    let others := rest j.succ (Nat.div (Nat.mul c (Nat.sub m j)) j.succ)
    (Nat.beq (Quick.size b.1) 0).rec (Quick.sum (Quick.product (Quick.whole (.ofNat c)) b) others) others

/-- B(n) from B(n - 1), …, B(0), so that the sum of C(n + 1, j) B(j) over j ≤ n is 0. This gives B(1) = -1/2. -/
def next (n : Nat) (earlier : List Rat) : Rat :=
  if n = 0 then 1 else -weighted (n + 1) earlier 2 ((n + 1) * n / 2) / (n + 1 : Nat)

/-- B(n - 1), …, B(0). -/
def below (n : Nat) : List Rat := n.rec [] fun m earlier => next m earlier :: earlier

def rat (n : Nat) := next n (below n)
end Bernoulli

def bernoulli (n : ℝ) := ofRat (Bernoulli.rat (toInt n).toNat)

/-- Bernoulli's formula for 1^k + … + x^k. -/
def faulhaber (k x : ℝ) := ∑ j ∈ [0, k], (-1 : ℝ) ^ j * binomial (k + 1) j * bernoulli j / (k + 1) * x ^ (k + 1 - j)

theorem bernoulli_nat (n : Nat) : bernoulli (n : Int) = ofRat (Bernoulli.rat n) := by rw [bernoulli, toInt_cast]; rfl

namespace Bernoulli
theorem weighted_cons (m b rest j c) : ofRat (weighted m (b :: rest) j c) =
    (c : Int) * ofRat b + ofRat (weighted m rest (j + 1) (c * (m - j) / (j + 1))) := by
  rw [← ofRat.int c, ← ofRat.mul, ← ofRat.add]; congr 1
  show Bool.rec (motive := fun _ => Rat) _ _ (Nat.beq (Quick.size b.1) 0) = _
  cases e : Nat.beq _ _
  · exact (Quick.sum_eq ..).trans (by rw [Quick.product_eq]; rfl)
  · have size : Quick.size b.num = b.num.natAbs := by cases b.num <;> rfl
    have : b = 0 := Rat.num_eq_zero.1 (by have := size ▸ Nat.eq_of_beq_eq_true e; omega)
    rw [this, Rat.mul_zero, Rat.zero_add]; rfl

theorem weight {m j c : Nat} (l : j ≤ m) (h : binomial (m : Int) (j : Int) = (c : Int)) :
    binomial (m : Int) ((j + 1 : Nat) : Int) = ((c * (m - j) / (j + 1) : Nat) : Int) := by
  have ⟨z, e⟩ := Binomial.integer (j + 1) m
  have step := Binomial.succ (m : Int) j
  rw [h, e, ← Cast.sub, ← Cast.mul, ← Cast.mul, Cast.eq] at step
  rw [e, Cast.eq, Int.natCast_ediv, Int.natCast_mul, Int.ofNat_sub l, Int.mul_comm, ← step,
    Int.mul_ediv_cancel _ (by omega)]

theorem weighted_real (m n) : ∀ j c : Nat, n + j = m + 1 → binomial (m : Int) (j : Int) = (c : Int) →
    ofRat (weighted m (below n) j c) = accumulate (· + ·) 0 (fun i => binomial (m : Int) i * bernoulli i) 0 n := by
  induction n with
  | zero => exact fun _ _ _ _ => ofRat.zero
  | succ n ih =>
    intro j c e h
    refine (weighted_cons m (rat n) (below n) j c).trans ?_
    rw [ih _ _ (by omega) (weight (by omega) h), accumulate, Int.zero_add, bernoulli_nat, ← h,
      ← Binomial.symmetry (show j ≤ m by omega), show m - j = n by omega]
    exact Semiring.add_comm ..
end Bernoulli

theorem fact_bernoulli (n : ℝ) : Integer n ∧ n ≥ 1 → ∑ j ∈ [0, n], binomial (n + 1) j * bernoulli j = 0 := by
  rintro ⟨⟨n, rfl⟩, h⟩; to_int at h; obtain ⟨n, rfl⟩ := Int.eq_ofNat_of_zero_le (show 0 ≤ n by omega)
  have one : binomial ((n + 1 : Nat) : Int) ((1 : Nat) : Int) = ((n + 1 : Nat) : Int) := by
    have := Bernoulli.weight (Nat.zero_le (n + 1)) (c := 1) ((Binomial.zero _).trans Cast.one.symm)
    rwa [Nat.one_mul, Nat.div_one] at this
  have last := (Binomial.symmetry (Nat.le_add_left 1 n)).trans one
  have earlier := Bernoulli.weighted_real (n + 1) n 2 ((n + 1) * n / 2) rfl (Bernoulli.weight (by omega) one)
  have positive : (0 : ℝ) < ((n + 1 : Nat) : Int) := by to_int; omega
  have whole (f) : sum f 0 (n : Int) = accumulate (· + ·) 0 f 0 (n + 1) := by
    rw [sum, ← Cast.zero, series_cast, Cast.zero]; rfl
  rw [Nat.add_sub_cancel] at last
  rw [whole, ← Rising.cast_succ, accumulate, ← earlier, Int.zero_add, last, bernoulli_nat, Bernoulli.rat, Bernoulli.next,
    if_neg (by omega), ofRat.div, ofRat.neg, ← Rat.intCast_natCast, ofRat.int]
  generalize ofRat _ = w, (((n + 1 : Nat) : Int) : ℝ) = m at positive ⊢
  grind

theorem fact_faulhaber (k x : ℝ) : Integer k ∧ k ≥ 0 →
    faulhaber k x = ∑ j ∈ [0, k], (-1 : ℝ) ^ j * binomial (k + 1) j * bernoulli j / (k + 1) * x ^ (k + 1 - j) :=
  fun _ => rfl

namespace Faulhaber
def coefficient (k j : Nat) : Rat :=
  ((-1) ^ j * Binomial.choose (k + 1) j : Int) * Bernoulli.rat j / ((k + 1 : Nat) : Int)

def poly (p : Poly) (k : Nat) : Poly := balanced [] .add
  (fun j => if j ≤ k then (Poly.const (.rat (coefficient k j))).mul (p.pow (k + 1 - j)) else []) 64 0 (k + 1)

theorem poly_real (V p k) : (poly p k).real V = faulhaber (k : Int) (p.real V) := by
  have same {f g : ℝ → ℝ} (n : Nat) (h : ∀ j < n, f (j : Int) = g (j : Int)) :
      accumulate (· + ·) 0 f 0 n = accumulate (· + ·) 0 g 0 n := by
    induction n with
    | zero => rfl
    | succ n ih => rw [accumulate, accumulate, ih fun j l => h j (by omega), Int.zero_add, h n (by omega)]
  refine (balanced_real sums (Poly.real V) (fun x => Poly.real V <| (fun j : Nat => if j ≤ k
    then (Poly.const (.rat (coefficient k j))).mul (p.pow (k + 1 - j)) else []) (toInt x).toNat) rfl (Poly.add_real V)
    (fun _ => by rw [toInt_cast]; rfl) ..).trans ?_
  rw [faulhaber, sum, ← Cast.zero, series_cast, Cast.zero]
  refine same (k + 1) fun j h => ?_
  dsimp only
  rw [toInt_cast, Int.toNat_natCast, if_pos (by omega), Poly.mul_real, Poly.const_real, Poly.pow_real, Number.real,
    coefficient, ofRat.div, ofRat.mul, ofRat.int, ofRat.int, ← Rising.cast_succ, ← Cast.sub,
    ← Int.ofNat_sub (Nat.le_of_lt h), power_nat, power_nat, bernoulli_nat, (Binomial.choose_spec (Nat.le_of_lt h)).1,
    Cast.mul, Cast.pow, Cast.neg, Cast.one]
end Faulhaber

def evaluate_bernoulli := Evaluator.unary bernoulli (fun x => x.toNat?.map fun n => .rat (Bernoulli.rat n)) fun h => by
  obtain ⟨n, e, rfl⟩ := Option.map_eq_some_iff.1 h; rw [Number.toNat?_real e, bernoulli_nat, Number.real]

def evaluate_faulhaber := Evaluator.binary faulhaber
    (fun k x => k.toNat?.bind fun k => (Faulhaber.poly (.const x) k).constant?) fun h => by
  have ⟨k, e, h⟩ := Option.bind_eq_some_iff.1 h
  rw [Number.toNat?_real e, ← Poly.constant?_real (fun _ => 0) h, Faulhaber.poly_real, Poly.const_real]

def expand_faulhaber : Expander fun xs => faulhaber (nth xs 0) (nth xs 1) :=
  ⟨fun | [k, p] => (k.constant?.bind Number.toNat?).map (Faulhaber.poly p) | _ => none, fun V _ _ h => by
    split at h
    · obtain ⟨n, e, rfl⟩ := Option.map_eq_some_iff.1 h; have ⟨_, p, q⟩ := Option.bind_eq_some_iff.1 e
      rw [Faulhaber.poly_real, ← Number.toNat?_real q, ← Poly.constant?_real V p]; rfl
    · cases h⟩

end
end Gnomon
