import Gnomon.Prime
import Gnomon.Number
/-! ## Least prime factors, by trial division -/
namespace Gnomon
noncomputable section

def primefactor (n : ℝ) : ℝ := @Classical.epsilon ℝ ⟨0⟩ fun p => Prime p ∧ p ∣ n ∧ ∀ q, Prime q → q ∣ n → p ≤ q

namespace Primefactor
/-- Nothing from 2 to below `d` divides `n`. -/
def Clear (n d : Nat) := 2 ≤ d ∧ ∀ e, 2 ≤ e → e ∣ n → d ≤ e

theorem Clear.succ {n d} (h : Clear n d) (k : ¬ d ∣ n) : Clear n (d + 1) :=
  ⟨Nat.le_succ_of_le h.1, fun e l m => Nat.lt_of_le_of_ne (h.2 e l m) fun x => k (x ▸ m)⟩

theorem Clear.le {n d : Nat} (h : Clear n d) {e : ℝ} (l : e ≥ 2) (k : e ∣ (n : Int)) : (d : Int) ≤ e := by
  obtain ⟨e, rfl⟩ := k.1; rw [Cast.dvd] at k; rw [Cast.two_le] at l; to_int
  obtain ⟨e, rfl⟩ := Int.eq_ofNat_of_zero_le (a := e) (by omega)
  exact Int.ofNat_le.2 (h.2 e (by omega) (Int.ofNat_dvd.1 k))

theorem Clear.prime {n d : Nat} (h : Clear n d) (k : d ∣ n) : Prime (d : Int) :=
  Prime.cast.2 ⟨Int.ofNat_le.2 h.1, fun e l m => Int.le_antisymm (Int.le_of_dvd (by have := h.1; omega) m) <|
    (Cast.le ..).1 (h.le ((Cast.two_le e).2 l) ((Cast.dvd ..).2 (Int.dvd_trans m (Int.ofNat_dvd.2 k))))⟩

theorem Clear.eq {n d : Nat} (h : Clear n d) (k : d ∣ n) : primefactor (n : Int) = (d : Int) :=
  have m := (Cast.dvd ..).2 (Int.ofNat_dvd.2 k)
  have ⟨p, q, least⟩ := Classical.epsilon_spec_aux ⟨0⟩
    (fun p => Prime p ∧ p ∣ (n : Int) ∧ ∀ q, Prime q → q ∣ (n : Int) → p ≤ q) ⟨_, h.prime k, m, fun _ p => h.le p.2.1⟩
  Std.le_antisymm (least _ (h.prime k) m) (h.le p.2.1 q)

theorem exists_least {x : ℝ} (i : Integer x) (l : x ≥ 2) : ∃ n d : Nat, x = (n : Int) ∧ Clear n d ∧ d ∣ n := by
  obtain ⟨x, rfl⟩ := i; rw [Cast.two_le] at l; obtain ⟨n, rfl⟩ := Int.eq_ofNat_of_zero_le (a := x) (by omega)
  refine ⟨n, Classical.byContradiction fun no => ?_⟩
  have all (d) : Clear n (d + 2) :=
    d.rec ⟨Nat.le_refl 2, fun _ l _ => l⟩ fun _ h => h.succ fun k => no ⟨_, rfl, h, k⟩
  have := (all n).2 n (by omega) (Nat.dvd_refl n); omega

/-- Tries up to 2^depth odd numbers from `d`. Halving keeps the recursion shallow. -/
def advance (n depth : Nat) : Nat → Nat :=
  depth.rec (fun d => (Nat.beq (Nat.mod n d) 0).rec (Nat.add d 2) d) fun _ half d =>
    -- The recursor makes the kernel work out the number, and pass on a numeral.
    (half d).rec d fun e _ => (Nat.ble (Nat.mul e e) n).rec e.succ ((Nat.ble d e).rec d (half e.succ))

theorem advance_clear {n} (odd : ¬ 2 ∣ n) (depth) :
    ∀ d, Clear n d ∧ d % 2 = 1 → Clear n (advance n depth d) ∧ advance n depth d % 2 = 1 := by
  induction depth with
  | zero =>
    intro d h; rw [show advance n 0 d = (Nat.beq (n % d) 0).rec (d + 2) d from rfl]; cases e : Nat.beq _ _
    · refine ⟨(h.1.succ fun k => Nat.ne_of_beq_eq_false e (Nat.mod_eq_zero_of_dvd k)).succ fun k => ?_,
        (Nat.add_mod_right ..).trans h.2⟩
      exact odd (Nat.dvd_trans (by omega) k)
    · exact h
  | succ depth ih =>
    intro d h; have k := ih d h
    generalize e : advance n (depth + 1) d = r; change (advance n depth d).rec _ _ = r at e
    generalize advance n depth d = m at k e; subst e; cases m
    · exact h
    · dsimp only; cases Nat.ble _ n; exact k; cases Nat.ble d _; exact h; exact ih _ k

def least (n : Nat) : Option Nat :=
  bif Nat.blt n 2 then none else bif Nat.beq (n % 2) 0 then some 2 else
  let d := advance n (Nat.min (n.log2 / 2) 40) 3
  bif Nat.blt n (d * d) then some n else bif Nat.beq (n % d) 0 then some d else none

theorem least_clear {n d} (h : least n = some d) : Clear n d ∧ d ∣ n := by
  have two : Clear n 2 := ⟨Nat.le_refl 2, fun _ l _ => l⟩
  simp only [least, Bool.cond_eq_ite, Nat.blt_eq, Nat.beq_eq, ← Nat.dvd_iff_mod_eq_zero] at h
  split at h; cases h; split at h; cases h; exact ⟨two, ‹_›⟩
  have k := (advance_clear ‹_› (Nat.min (n.log2 / 2) 40) 3 ⟨two.succ ‹_›, rfl⟩).1
  generalize advance .. = m at h k; split at h
  · cases h; refine ⟨⟨by omega, fun e l ⟨f, p⟩ => ?_⟩, Nat.dvd_refl n⟩
    rcases f with _ | _ | f; omega; omega
    have := Nat.mul_le_mul (k.2 e l ⟨_, p⟩) (k.2 (f + 1 + 1) (by omega) ⟨e, p.trans (Nat.mul_comm ..)⟩); omega
  · split at h <;> cases h; exact ⟨k, ‹_›⟩
end Primefactor

theorem fact_primefactor (n : ℝ) : Integer n ∧ n ≥ 2 → Prime (primefactor n) ∧ primefactor n ∣ n := by
  rintro ⟨i, l⟩; obtain ⟨n, d, rfl, h, k⟩ := Primefactor.exists_least i l
  rw [h.eq k, Cast.dvd]; exact ⟨h.prime k, Int.ofNat_dvd.2 k⟩

theorem fact_primefactor_is_least (d n : ℝ) : Integer n ∧ n ≥ 2 ∧ d ≥ 2 ∧ d ∣ n → primefactor n ≤ d := by
  rintro ⟨i, l, p, q⟩; obtain ⟨n, d, rfl, h, k⟩ := Primefactor.exists_least i l
  rw [h.eq k]; exact h.le p q

def evaluate_primefactor := Evaluator.unary primefactor
    (fun x => x.toNat?.bind fun n => (Primefactor.least n).map fun d : Nat => .int d) fun h => by
  have ⟨_, p, h⟩ := Option.bind_eq_some_iff.1 h; obtain ⟨_, q, rfl⟩ := Option.map_eq_some_iff.1 h
  have ⟨c, k⟩ := Primefactor.least_clear q
  rw [Number.toNat?_real p, c.eq k, Number.int_real]

end
end Gnomon
