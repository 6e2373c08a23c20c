import Gnomon.Deduction
/-! ## The rule `logic`: unit propagation, with every inference listed -/
namespace Gnomon.Rule
noncomputable section
variable {A : Table}

/-- A set of literals is a natural number, one bit for each. -/
def knows (known l : Nat) : Bool := Nat.beq (Nat.mod (Nat.shiftRight known l) (nat_lit 2)) (nat_lit 1)
def learn (known l : Nat) : Nat := Nat.lor known (Nat.pow (nat_lit 2) l)
def Sound (V : Nat → ℝ) (known : Nat) := ∀ l, knows known l → Asserts V l

theorem knows_eq (known l) : knows known l = known.testBit l := by
  rw [Bool.eq_iff_iff, knows, Nat.beq_eq, Nat.testBit_eq_decide_div_mod_eq, ← Nat.shiftRight_eq_div_pow, decide_eq_true_iff]
  rfl
theorem Sound.learn {V known l} (s : Sound V known) (h : Asserts V l) : Sound V (learn known l) := fun j k => by
  rw [knows_eq, show Rule.learn known l = known ||| 2 ^ l from rfl, Nat.testBit_or, Nat.testBit_two_pow, ← knows_eq] at k
  exact (Bool.or_eq_true_iff.1 k).elim (s j) fun e => of_decide_eq_true e ▸ h

def someOf (test : Nat → Bool) (ls : List Nat) : Bool := ls.rec false fun l _ rest => (test l).rec rest true
theorem someOf_eq (test ls) : someOf test ls = ls.any test := by
  induction ls with
  | nil => rfl
  | cons l ls ih => show (test l).rec (someOf test ls) true = (test l || _); rw [ih]; cases test l <;> rfl

/-- Whether `l` follows, given that the literal `whole` is the conjunction of `parts`. -/
def follows (known whole : Nat) (parts : List Nat) (l : Nat) : Bool :=
  bif Nat.beq l whole then every (knows known) parts
  else bif Nat.beq l (opposite whole) then someOf (fun part => knows known (opposite part)) parts
  else bif knows known whole then someOf (Nat.beq l) parts
  else knows known (opposite whole) && every (fun part => (knows known part).or' (Nat.beq l (opposite part))) parts

theorem follows_sound {V known whole parts l} (s : Sound V known) (e : Asserts V whole ↔ ∀ part ∈ parts, Asserts V part)
    (h : follows known whole parts l) : Asserts V l := by
  simp only [follows, every_eq, someOf_eq, Bool.or'_eq_or, Bool.cond_eq_ite, Nat.beq_eq] at h
  repeat' split at h
  all_goals simp only [List.all_eq_true, List.any_eq_true, Bool.and_eq_true, Bool.or_eq_true, Nat.beq_eq] at h
  · subst l; exact e.2 fun p m => s p (h p m)
  · subst l; have ⟨p, m, k⟩ := h; exact asserts_opposite.2 fun w => asserts_opposite.1 (s _ k) (e.1 w p m)
  · obtain ⟨p, m, rfl⟩ := h; exact e.1 (s _ ‹_›) l m
  · exact Classical.byContradiction fun no => asserts_opposite.1 (s _ h.1) <| e.2 fun p m => (h.2 p m).elim (s p)
      fun q => Classical.byContradiction fun n => no (q ▸ asserts_opposite.2 n)

inductive Refutation
  /-- Both a literal and its opposite are known. -/
  | clash (l : Nat)
  /-- The conjunction at entry `k` gives `l`. -/
  | infer (k l : Nat) (rest : Refutation)
  | cases (l : Nat) (yes no : Refutation)

/-- Inferences are listed in pairs, an entry and a literal. -/
def chain (pairs : List Nat) (last : Refutation) : Refutation :=
  pairs.rec (motive := fun _ => Option Nat → Refutation) (fun _ => last)
    (fun l _ rest entry => entry.rec (rest (some l)) fun k => .infer k l (rest none)) none

def Refutation.check (A : Table) (r : Refutation) : Nat → Bool :=
  r.rec (fun l known => knows known l && knows known (opposite l))
    (fun k l _ rest known => (match A.find k with
      | some (.all parts) => follows known (Nat.mul (nat_lit 2) k) parts l
      | _ => false) && rest (learn known l))
    fun l _ _ yes no known => yes (learn known l) && no (learn known (opposite l))

theorem Refutation.sound {ρ} {r : Refutation} : ∀ {known}, Sound (A.value ρ) known → ¬ r.check A known := by
  induction r <;> intro known s h <;> have ⟨p, q⟩ := Bool.and_eq_true_iff.1 h
  case clash => exact asserts_opposite.1 (s _ q) (s _ p)
  case infer ih =>
    split at p
    · exact ih (s.learn (follows_sound s (Table.asserts ‹_› rfl) p)) q
    · cases p
  case cases yes no => exact no (s.learn (asserts_opposite.2 fun h => yes (s.learn h) p)) q

def premises (steps : List (Step A)) : Nat := steps.rec (learn 0 0) fun s _ rest => learn rest s.formula.literal

def logic (F : Formula A) (steps : List (Step A)) (r : Refutation)
    {h : r.check A (learn (premises steps) (opposite F.literal))} : Step A := ⟨F, fun ρ => by
  have known : Sound (A.value ρ) (premises steps) := by
    clear h; induction steps with
    | nil => exact Sound.learn (fun l => by simp [knows_eq]) (by simp [Asserts])
    | cons s _ ih => exact ih.learn ((s.formula.sound ρ).1 (s.valid ρ))
  exact (F.sound ρ).2 (Classical.byContradiction fun no => r.sound (known.learn (asserts_opposite.2 no)) h)⟩

end
end Gnomon.Rule
