import Gnomon.Balanced
import Gnomon.Factorial
import Gnomon.Polynomial
/-! ## Rising and falling factorials -/
namespace Gnomon
noncomputable section
open Lean.Grind Std

def rising (x k : ℝ) := ∏ i ∈ [0, k - 1], (x + i)
def falling (x k : ℝ) := rising (x - k + 1) k

namespace Rising
variable (x : ℝ) (n : Nat)
theorem nat : rising x (n : Int) = accumulate (· * ·) 1 (x + ·) 0 n := by
  rw [rising, prod, ← Cast.zero, ← Cast.one, ← Cast.sub, series_cast]; congr 1; omega
theorem zero : rising x ((0 : Nat) : Int) = 1 := nat x 0
theorem cast_succ : (((n + 1 : Nat) : Int) : ℝ) = (n : Int) + 1 := by to_int; rfl
theorem succ : rising x ((n + 1 : Nat) : Int) = (x + (n : Int)) * rising x (n : Int) := by
  rw [nat, nat, accumulate, Int.zero_add, CommSemiring.mul_comm]
theorem first : rising x ((n + 1 : Nat) : Int) = x * rising (x + 1) (n : Int) := by
  induction n with
  | zero => rw [succ, zero, zero, Int.natCast_zero, Cast.zero, Semiring.add_zero]
  | succ n ih => rw [succ, ih, succ, cast_succ]; ac_rfl
theorem positive {k : ℝ} (h : Integer k ∧ k ≥ 1) : ∃ n : Nat, k = ((n + 1 : Nat) : Int) ∧ k - 1 = (n : Int) := by
  obtain ⟨⟨k, rfl⟩, h⟩ := h; to_int at h ⊢; exact ⟨(k - 1).toNat, by omega⟩

def number (x : Number) (n : Nat) : Number := balanced (.int 1) .mul (fun i => x.add (.int (.ofNat i))) 64 0 n
theorem number_real (x n) : (number x n).real = rising x.real (n : Int) :=
  (balanced_real products Number.real _ ((Number.int_real 1).trans Cast.one) Number.mul_real
    (fun _ => (Number.add_real ..).trans (congrArg _ (Number.int_real _))) ..).trans (nat ..).symm

def poly (p : Poly) (n : Nat) : Poly := balanced .one .mul (fun i => p.add (.const (.int (.ofNat i)))) 64 0 n
theorem poly_real (V p n) : (poly p n).real V = rising (p.real V) (n : Int) :=
  (balanced_real products (Poly.real V) (p.real V + ·) (Poly.one_real V) (Poly.mul_real V)
    (fun _ => by rw [Poly.add_real, Poly.const_real, Number.int_real]; rfl) ..).trans (nat ..).symm
end Rising

namespace Falling
theorem shift (x : ℝ) (k : Int) : falling x k = rising (x + (1 - k : Int)) k := by
  rw [falling, Cast.sub, Cast.one]; exact congrArg (rising · k) (show x + -(k : ℝ) + 1 = x + (1 + -(k : ℝ)) by ac_rfl)

def number (x : Number) (n : Nat) := Rising.number (x.add (.int (1 - n))) n
theorem number_real (x n) : (number x n).real = falling x.real (n : Int) := by
  rw [number, Rising.number_real, Number.add_real, Number.int_real, shift]

def poly (p : Poly) (n : Nat) := Rising.poly (p.add (.const (.int (1 - n)))) n
theorem poly_real (V p n) : (poly p n).real V = falling (p.real V) (n : Int) := by
  rw [poly, Rising.poly_real, Poly.add_real, Poly.const_real, Number.int_real, shift]
end Falling

theorem fact_falling (k x : ℝ) : Integer k ∧ k ≥ 0 → falling x k = rising (x - k + 1) k := fun _ => rfl

theorem fact_rising (k x : ℝ) : Integer k ∧ k ≥ 0 → (Integer x → Integer (rising x k)) ∧ (x > 0 → rising x k > 0) := by
  intro h; obtain ⟨n, rfl⟩ := Natural.nat h; clear h
  induction n generalizing x with
  | zero => rw [Rising.zero]; exact ⟨fun _ => .numeral 1, fun _ => OrderedRing.zero_lt_one⟩
  | succ n ih =>
    rw [Rising.first]
    exact ⟨fun h => h.mul ((ih _).1 (h.add (.numeral 1))),
      fun h => OrderedRing.mul_pos h ((ih _).2 (by clear ih; grind))⟩

theorem fact_rising_step (k x : ℝ) : Integer k ∧ k ≥ 1 → rising x k = (x + k - 1) * rising x (k - 1) := fun h => by
  have ⟨n, p, q⟩ := Rising.positive h
  rw [show x + k - 1 = x + (k - 1) from Semiring.add_assoc x k (-1), q, p, Rising.succ]

theorem fact_rising_first (k x : ℝ) : Integer k ∧ k ≥ 1 → rising x k = x * rising (x + 1) (k - 1) := fun h => by
  have ⟨n, p, q⟩ := Rising.positive h; rw [q, p, Rising.first]

theorem fact_rising_factorial (k x : ℝ) : Integer k ∧ k ≥ 0 ∧ Integer x ∧ x ≥ 1 →
    rising x k * factorial (x - 1) = factorial (x + k - 1) := by
  rintro ⟨i, h, ⟨a, rfl⟩, p⟩; obtain ⟨n, rfl⟩ := Natural.nat ⟨i, h⟩; clear i h; to_int at p
  induction n with
  | zero => rw [Rising.zero, Semiring.one_mul, Int.natCast_zero, Cast.zero, Semiring.add_zero]
  | succ n ih =>
    rw [Rising.succ, Semiring.mul_assoc, ih, ← fact_factorial_step _ ⟨.add (.cast _) (.cast _), by to_int; omega⟩]
    congr 1; to_int; omega

def Evaluator.counted (f : ℝ → ℝ → ℝ) (run : Number → Nat → Number)
    (sound : ∀ x n, (run x n).real = f x.real (n : Int)) :=
  Evaluator.binary f (fun x k => k.toNat?.map (run x)) fun h => by
    obtain ⟨n, e, rfl⟩ := Option.map_eq_some_iff.1 h; rw [Number.toNat?_real e, sound]

/-- Expands where the second argument is a constant. -/
def Expander.counted (f : ℝ → ℝ → ℝ) (run : Poly → Number → Option Poly)
    (sound : ∀ V {p k q}, run p k = some q → f (p.real V) k.real = q.real V) :
    Expander fun xs => f (nth xs 0) (nth xs 1) :=
  ⟨fun | [p, k] => k.constant?.bind (run p) | _ => none, fun V _ _ h => by
    split at h
    · have ⟨_, e, h⟩ := Option.bind_eq_some_iff.1 h
      exact (congrArg (f _) (Poly.constant?_real V e)).trans (sound V h)
    · cases h⟩

def evaluate_rising := Evaluator.counted rising Rising.number Rising.number_real
def evaluate_falling := Evaluator.counted falling Falling.number Falling.number_real

def expand_rising := Expander.counted rising (fun p k => k.toNat?.map (Rising.poly p)) fun V _ _ _ h => by
  obtain ⟨n, e, rfl⟩ := Option.map_eq_some_iff.1 h; rw [Number.toNat?_real e, Rising.poly_real]
def expand_falling := Expander.counted falling (fun p k => k.toNat?.map (Falling.poly p)) fun V _ _ _ h => by
  obtain ⟨n, e, rfl⟩ := Option.map_eq_some_iff.1 h; rw [Number.toNat?_real e, Falling.poly_real]

end
end Gnomon
