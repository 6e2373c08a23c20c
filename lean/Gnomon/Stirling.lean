import Gnomon.Number
/-! ## Stirling numbers -/
namespace Gnomon
noncomputable section

namespace Stirling
/-- The row below, from column `k` on. Each entry is `w k` times the one above, plus the one to the left of that. -/
def next (w : Nat → Nat) (above : List Nat) : (k left : Nat) → List Nat :=
  above.rec (fun _ left => [left]) fun a _ rest k left => Nat.add (Nat.mul (w k) a) left :: rest k.succ a

def row (w : Nat → Nat → Nat) (n : Nat) : List Nat := n.rec [1] fun m above => next (w m) above 0 0

def entry (w : Nat → Nat → Nat) (n : Nat) : Int → Nat
  | .ofNat k => (row w n).getD k 0
  | .negSucc _ => 0

def real (w : Nat → Nat → Nat) (n k : ℝ) : ℝ := (entry w (toInt n).toNat (toInt k) : Int)

variable (w : Nat → Nat → Nat)

theorem next_entry (w : Nat → Nat) (above : List Nat) :
    ∀ j left k, (next w above j left).getD k 0 = w (j + k) * above.getD k 0 + (left :: above).getD k 0 := by
  induction above with
  | nil => intro j left k; cases k <;> simp [next]
  | cons a rest ih =>
    intro j left k; cases k with
    | zero => rfl
    | succ k => exact (ih (j + 1) a k).trans (by rw [Nat.add_right_comm]; rfl)

theorem step (n : Nat) : ∀ k, entry w (n + 1) k = w n k.toNat * entry w n k + entry w n (k - 1)
  | .ofNat 0 => next_entry (w n) _ 0 0 0
  | .ofNat (k + 1) => by
    rw [show Int.ofNat (k + 1) - 1 = .ofNat k from Int.add_sub_cancel (k : Int) 1]
    exact (next_entry (w n) _ 0 0 (k + 1)).trans (by rw [Nat.zero_add]; rfl)
  | .negSucc _ => rfl

theorem outside (n : Nat) : ∀ k : Int, k < 0 ∨ n < k → entry w n k = 0 := by
  induction n with
  | zero => rintro ((_ | _) | _) h <;> first | rfl | exact absurd h (by decide)
  | succ n ih =>
    intro k h; rw [step, ih k (by omega), ih (k - 1) (by omega)]; rfl

theorem diagonal (n : Nat) : entry w n n = 1 := by
  induction n with
  | zero => rfl
  | succ n ih => rw [step, outside w n _ (by omega), show ((n + 1 : Nat) : Int) - 1 = n by omega, ih]; rfl

theorem column (h : ∀ n, w n 0 = 0 ∨ 0 < n) (n : Nat) : entry w (n + 1) 0 = 0 := by
  induction n with
  | zero => rw [step, Int.toNat_zero, (h 0).resolve_right (by decide), Nat.zero_mul]; rfl
  | succ n ih => rw [step, ih]; rfl

theorem cast (n : Nat) (k : Int) : real w (n : Int) k = (entry w n k : Int) := by rw [real, toInt_cast, toInt_cast]; rfl

theorem edges (h : ∀ n, w n 0 = 0 ∨ 0 < n) (k n : ℝ) : Integer n ∧ n ≥ 0 ∧ Integer k →
    Integer (real w n k) ∧ real w n k ≥ 0 ∧ (k < 0 ∨ k > n → real w n k = 0) ∧ (k = n → real w n k = 1) ∧
      (k = 0 ∧ n ≥ 1 → real w n k = 0) := by
  rintro ⟨p, q, k, rfl⟩; obtain ⟨n, rfl⟩ := Natural.nat ⟨p, q⟩; rw [cast]
  refine ⟨.cast _, Cast.nonneg _, ?_⟩; to_int
  refine ⟨fun e => congrArg _ (outside w n k e), by rintro rfl; exact congrArg _ (diagonal w n), ?_⟩
  rintro ⟨rfl, e⟩; cases n with
  | zero => omega
  | succ n => exact congrArg _ (column w h n)

theorem recurrence (W : ℝ → ℝ → ℝ) (h : ∀ n k : Nat, W (n : Int) (k : Int) = (w n k : Int)) (k n : ℝ) :
    Integer n ∧ n ≥ 1 ∧ Integer k → real w n k = W (n - 1) k * real w (n - 1) k + real w (n - 1) (k - 1) := by
  rintro ⟨⟨n, rfl⟩, q, k, rfl⟩; to_int at q
  obtain ⟨m, rfl⟩ : ∃ m : Nat, n = (m + 1 : Nat) := ⟨(n - 1).toNat, by omega⟩
  rw [← Cast.one, ← Cast.sub, ← Cast.sub, show ((m + 1 : Nat) : Int) - 1 = m by omega, cast, cast, cast, step,
    Int.natCast_add, Int.natCast_mul, Cast.add, Cast.mul]
  cases k with
  | ofNat k => exact congrArg (· * _ + _) (h m k).symm
  | negSucc k => simp only [entry, Int.natCast_zero, Cast.zero, Lean.Grind.Semiring.mul_zero]

def evaluator := Evaluator.binary (real w)
    (fun x y => x.toNat?.bind fun n => y.toInt?.map fun k => .int (.ofNat (entry w n k))) fun h => by
  have ⟨_, p, h⟩ := Option.bind_eq_some_iff.1 h; obtain ⟨_, q, rfl⟩ := Option.map_eq_some_iff.1 h
  rw [Number.toNat?_real p, Number.toInt?_real q, cast, Number.int_real]; rfl
end Stirling

/-- The permutations of n things that have k cycles. -/
def stirling1 := Stirling.real fun n _ => n
/-- The partitions of n things into k blocks. -/
def stirling2 := Stirling.real fun _ k => k

theorem fact_stirling1 (k n : ℝ) : Integer n ∧ n ≥ 0 ∧ Integer k →
    Integer (stirling1 n k) ∧ stirling1 n k ≥ 0 ∧ (k < 0 ∨ k > n → stirling1 n k = 0) ∧ (k = n → stirling1 n k = 1) ∧
      (k = 0 ∧ n ≥ 1 → stirling1 n k = 0) := Stirling.edges _ Nat.eq_zero_or_pos k n
theorem fact_stirling2 (k n : ℝ) : Integer n ∧ n ≥ 0 ∧ Integer k →
    Integer (stirling2 n k) ∧ stirling2 n k ≥ 0 ∧ (k < 0 ∨ k > n → stirling2 n k = 0) ∧ (k = n → stirling2 n k = 1) ∧
      (k = 0 ∧ n ≥ 1 → stirling2 n k = 0) := Stirling.edges _ (fun _ => .inl rfl) k n

theorem fact_stirling1_step (k n : ℝ) : Integer n ∧ n ≥ 1 ∧ Integer k →
    stirling1 n k = (n - 1) * stirling1 (n - 1) k + stirling1 (n - 1) (k - 1) :=
  Stirling.recurrence _ (fun n _ => n) (fun _ _ => rfl) k n
theorem fact_stirling2_step (k n : ℝ) : Integer n ∧ n ≥ 1 ∧ Integer k →
    stirling2 n k = k * stirling2 (n - 1) k + stirling2 (n - 1) (k - 1) :=
  Stirling.recurrence _ (fun _ k => k) (fun _ _ => rfl) k n

def evaluate_stirling1 : Evaluator fun xs => stirling1 (nth xs 0) (nth xs 1) := Stirling.evaluator _
def evaluate_stirling2 : Evaluator fun xs => stirling2 (nth xs 0) (nth xs 1) := Stirling.evaluator _

end
end Gnomon
