import Gnomon.Prime
import Gnomon.Power
/-! ## Fermat's little theorem -/
namespace Gnomon

namespace Fermat
def pascal : Nat → Nat → Int
  | _, 0 => 1
  | 0, _ + 1 => 0
  | n + 1, k + 1 => pascal n k + pascal n (k + 1)

theorem pascal_zero (n) : pascal n 0 = 1 := by cases n <;> rfl

theorem absorb (n : Nat) : ∀ k : Nat, (k + 1) * pascal (n + 1) (k + 1) = (n + 1) * pascal n k := by
  induction n with
  | zero => rintro (_ | k) <;> simp [pascal]
  | succ n ih =>
    rintro (_ | k)
    · have := ih 0; rw [pascal.eq_3]; simp only [pascal_zero] at this ⊢; clear ih; grind only
    · have a := ih k; have b := ih (k + 1); have c := pascal.eq_3 n k; rw [pascal]; clear ih; grind only

theorem diagonal : ∀ n, pascal n n = 1
  | 0 => rfl
  | n + 1 => Int.eq_of_mul_eq_mul_left (a := n + 1) (by omega) (by rw [absorb, diagonal n])

/-- The terms of (x + 1)^n up to degree k. -/
def terms (x : Int) (n : Nat) : Nat → Int
  | 0 => 1
  | k + 1 => terms x n k + pascal n (k + 1) * x ^ (k + 1)

theorem terms_succ (x n k) : terms x (n + 1) (k + 1) = terms x n (k + 1) + x * terms x n k := by
  induction k with
  | zero => simp only [terms, pascal]; grind only
  | succ k ih => rw [terms, ih]; simp only [terms, pascal]; grind only

theorem terms_all (x : Int) : ∀ n k, n ≤ k → terms x n k = (x + 1) ^ n
  | 0, k, h => by clear h; induction k <;> simp_all [terms, pascal]
  | n + 1, k + 1, h => by
    rw [terms_succ, terms_all x n k (by omega), terms_all x n (k + 1) (by omega), Int.pow_succ]; grind only

/-- A prime divides the inner entries of its row. -/
theorem step {p : Nat} (h : Prime (p : Int)) (x : Int) : ↑p ∣ (x + 1) ^ p - (x + 1) - (x ^ p - x) := by
  obtain ⟨n, rfl⟩ : ∃ n, p = n + 1 := ⟨p - 1, by have := h.two_le; omega⟩
  have inner (k) (l : k ≤ n) : ↑(n + 1) ∣ terms x (n + 1) k - 1 := by
    induction k with
    | zero => exact Int.dvd_zero _
    | succ k ih =>
      have d := (h.dvd_mul ⟨_, absorb n k⟩).resolve_left fun d => by have := Int.le_of_dvd (by omega) d; omega
      rw [terms, Int.add_comm, Int.add_sub_assoc]; exact Int.dvd_add (Int.dvd_mul_of_dvd_left d) (ih (by omega))
  rw [← terms_all x _ _ (Nat.le_refl _), terms, diagonal]
  refine Int.dvd_trans (inner n (Nat.le_refl _)) ⟨1, by omega⟩

theorem all {p : Nat} (h : Prime (p : Int)) (x : Int) : ↑p ∣ x ^ p - x := by
  have same (x : Int) := Int.emod_eq_emod_iff_emod_sub_eq_zero.2 (Int.emod_eq_zero_of_dvd (step h x))
  have shift (x : Int) (n : Nat) : ((x + n) ^ p - (x + n)) % p = (x ^ p - x) % p := by
    induction n with
    | zero => simp
    | succ n ih => rw [Int.natCast_succ, ← Int.add_assoc, same, ih]
  have zero : (0 : Int) ^ p = 0 := Int.zero_pow (by have := h.two_le; omega)
  obtain ⟨n, rfl | rfl⟩ := x.eq_nat_or_neg <;> apply Int.dvd_of_emod_eq_zero
  · simpa [zero] using shift 0 n
  · rw [← shift _ n, Int.add_left_neg, zero]; rfl

theorem unit {n : Nat} {x : Int} (h : Prime (n + 1 : Int)) (k : ¬ (n + 1 : Int) ∣ x) : (n + 1 : Int) ∣ x ^ n - 1 :=
  (h.dvd_mul (by rw [Int.sub_mul, Int.one_mul, ← Int.pow_succ]; exact all (p := n + 1) h x)).resolve_right k
end Fermat

theorem fact_fermat (p x : ℝ) : Prime p ∧ Integer x → p ∣ x ^ p - x ∧ (¬ p ∣ x → p ∣ x ^ (p - 1) - 1) := by
  rintro ⟨h, x, rfl⟩; obtain ⟨p, rfl⟩ := h.1
  obtain ⟨n, rfl⟩ : ∃ n : Nat, p = (n + 1 : Nat) := ⟨p.toNat - 1, by have := h.two_le; omega⟩
  rw [show (((n + 1 : Nat) : Int) : ℝ) - 1 = (n : Int) by to_int; omega, power_nat, power_nat]
  to_int; simp only [Cast.dvd]; exact ⟨Fermat.all h x, Fermat.unit h⟩

end Gnomon
