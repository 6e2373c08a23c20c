import Gnomon.Primefactor
/-! ## The functions of Euler and Möbius -/
namespace Gnomon
noncomputable section
open Classical

namespace Totient
/-- How many natural numbers below `n` have the property. -/
def count (P : Nat → Prop) : (n : Nat) → Nat
  | 0 => 0
  | n + 1 => count P n + if P n then 1 else 0

def phi (n : Nat) : Int := count (Nat.Coprime · n) n
def mu (n : Nat) : Int :=
  if ∃ p : Nat, Prime (p : Int) ∧ p * p ∣ n then 0 else (-1) ^ count (fun p => Prime (p : Int) ∧ p ∣ n) (n + 1)
end Totient

def totient (n : ℝ) : ℝ := Totient.phi (toInt n).toNat
def mobius (n : ℝ) : ℝ := Totient.mu (toInt n).toNat

namespace Totient
variable {P Q : Nat → Prop} {p q m n : Nat}

theorem count_add (P m n) : count P (m + n) = count P m + count (fun k => P (m + k)) n := by
  induction n with
  | zero => rfl
  | succ n ih => rw [← Nat.add_assoc, count, ih, count, Nat.add_assoc]

theorem count_none (h : ∀ k < n, ¬ P k) : count P n = 0 := by
  induction n with
  | zero => rfl
  | succ n ih => rw [count, ih fun k l => h k (by omega), if_neg (h n (by omega))]

theorem count_split (P Q : Nat → Prop) (n) : count P n = count (fun k => P k ∧ Q k) n + count (fun k => P k ∧ ¬ Q k) n := by
  induction n with
  | zero => rfl
  | succ n ih => simp only [count, ih]; by_cases a : P n <;> by_cases b : Q n <;> simp [a, b] <;> omega

theorem count_congr (h : ∀ k, P k ↔ Q k) (n) : count P n = count Q n := by rw [funext fun k => propext (h k)]

theorem count_below (h : ∀ k < n, P k → k < m) (l : m ≤ n) : count P n = count P m := by
  obtain ⟨d, rfl⟩ := Nat.exists_eq_add_of_le l
  rw [count_add, count_none (n := d) fun k _ p => by have := h _ (by omega) p; omega]; rfl

theorem count_periods (p n) : count (Nat.Coprime · n) (p * n) = p * count (Nat.Coprime · n) n := by
  induction p with
  | zero => simp [count]
  | succ p ih =>
    rw [Nat.succ_mul, count_add, ih, Nat.succ_mul, count_congr (P := fun k => Nat.Coprime (p * n + k) n) (Q := (Nat.Coprime · n))]
    simp [Nat.Coprime]

theorem count_multiples (pos : 0 < p) (n) : count (fun k => P k ∧ p ∣ k) (p * n) = count (fun k => P (p * k)) n := by
  induction n with
  | zero => rfl
  | succ n ih =>
    rw [Nat.mul_succ, count_add, ih, count_below (m := 1) (n := p) _ pos]
    · by_cases h : P (p * n) <;> simp [count, h, Nat.dvd_mul_right]
    · intro k l h; have := Nat.eq_zero_of_dvd_of_lt ((Nat.dvd_add_right (Nat.dvd_mul_right p n)).1 h.2) l; omega

theorem two_le (h : Prime (p : Int)) : 2 ≤ p := by have := h.two_le; omega

theorem divisor (h : Prime (p : Int)) (d : q ∣ p) : q = 1 ∨ q = p := by
  have := Nat.pos_of_dvd_of_pos d (by have := two_le h; omega)
  have := fun l => (Prime.cast.1 h).2 q l (Int.ofNat_dvd.2 d); omega

theorem coprime (h : Prime (p : Int)) : n.Coprime p ↔ ¬ p ∣ n :=
  ⟨fun c d => by have := c.symm.eq_one_of_dvd d; have := two_le h; omega,
    fun d => (divisor h (n.gcd_dvd_right p)).resolve_right fun e => d (e ▸ n.gcd_dvd_left p)⟩

/-- Multiplying `n` by a prime p multiplies `f n` by `again p` if p divides `n`, and by `fresh p` if not. -/
def Steps (f : Nat → Int) (again fresh : Int → Int) :=
  f 1 = 1 ∧ ∀ p n : Nat, Prime (p : Int) → 0 < n → f (p * n) = (if p ∣ n then again p else fresh p) * f n

theorem phi_steps : Steps phi id (· - 1) := by
  refine ⟨by simp [phi, count], fun p n h _ => ?_⟩
  have all := count_periods p n
  rw [phi, phi, count_congr (Q := fun k => k.Coprime n ∧ ¬ p ∣ k) fun k => by
    rw [Nat.coprime_mul_iff_right, coprime h, and_comm]]
  rw [count_split _ (p ∣ ·), count_multiples (by have := two_le h; omega)] at all; split <;> rename_i d
  · rw [count_none fun k _ c => (coprime h).1 (Nat.Coprime.coprime_dvd_left d c.symm |>.symm) (Nat.dvd_mul_right p k),
      Nat.zero_add] at all
    rw [all]; rfl
  · rw [count_congr (Q := (Nat.Coprime · n)) fun k => by
      rw [Nat.coprime_mul_iff_left]; exact and_iff_right ((coprime h).2 d).symm] at all
    rw [Int.sub_mul, ← Int.natCast_mul]; omega

theorem mu_steps : Steps mu (fun _ => 0) fun _ => -1 := by
  refine ⟨?_, fun p n h pos => ?_⟩
  · rw [mu, if_neg fun ⟨p, h, d⟩ => by have := two_le h; have := Nat.le_of_dvd Nat.one_pos (Nat.dvd_trans (Nat.dvd_mul_right p p) d); omega,
      count_none fun k l h => by have := two_le h.1; omega]; rfl
  split <;> rename_i d
  · rw [mu, if_pos ⟨p, h, Nat.mul_dvd_mul_left p d⟩, Int.zero_mul]
  have two := two_le h
  have other {q : Nat} (k : Prime (q : Int)) (ne : q ≠ p) : q.Coprime p :=
    (coprime h).2 fun d => by have := divisor k d; omega
  have squares : (∃ q : Nat, Prime (q : Int) ∧ q * q ∣ p * n) ↔ ∃ q : Nat, Prime (q : Int) ∧ q * q ∣ n :=
    exists_congr fun q => and_congr_right fun k => ⟨fun e =>
      have c := other k fun same => d (Nat.dvd_of_mul_dvd_mul_left (by omega) (same ▸ e))
      (c.mul_left c).dvd_of_dvd_mul_left e, fun e => Nat.dvd_mul_left_of_dvd e p⟩
  have large := Nat.le_mul_of_pos_left n (show 0 < p by omega); have larger := Nat.le_mul_of_pos_right p pos
  have one : count (fun q => (Prime (q : Int) ∧ q ∣ p * n) ∧ q = p) (p * n + 1) = 1 := by
    rw [count_below (m := p + 1) (by omega) (by omega), count, count_none (by omega),
      if_pos ⟨⟨h, Nat.dvd_mul_right p n⟩, rfl⟩]
  simp only [mu, squares]; split; rfl
  rw [count_split _ (· = p), one, count_congr (Q := fun q => Prime (q : Int) ∧ q ∣ n) fun q =>
      ⟨fun ⟨⟨k, e⟩, ne⟩ => ⟨k, (other k ne).dvd_of_dvd_mul_left e⟩,
        fun ⟨k, e⟩ => ⟨⟨k, Nat.dvd_mul_left_of_dvd e p⟩, fun same => d (same ▸ e)⟩⟩,
    count_below (m := n + 1) (fun k _ h => Nat.lt_succ_of_le (Nat.le_of_dvd pos h.2)) (by omega), Nat.add_comm, Int.pow_succ']

/-- Takes off one least prime factor after another. -/
def byFactors (again fresh : Int → Int) (fuel : Nat) : Nat → Option Int :=
  fuel.rec (fun _ => none) fun _ rest n => bif Nat.beq n 1 then some 1 else (Primefactor.least n).bind fun p =>
    -- The recursor makes the kernel work out the quotient, and pass on a numeral.
    (n / p).rec none fun m _ => (rest m.succ).map ((if p ∣ m.succ then again p else fresh p) * ·)

theorem byFactors_eq {f again fresh} (s : Steps f again fresh) (fuel) : ∀ n y, byFactors again fresh fuel n = some y → f n = y := by
  induction fuel with
  | zero => nofun
  | succ fuel ih =>
    intro n y h; change (bif Nat.beq n 1 then _ else _) = _ at h; cases e : Nat.beq n 1 <;> rw [e] at h
    · have ⟨p, l, h⟩ := Option.bind_eq_some_iff.1 h; have ⟨c, d⟩ := Primefactor.least_clear l
      rw [← Nat.mul_div_cancel' d]; generalize n / p = m at h; cases m; cases h
      obtain ⟨z, r, rfl⟩ := Option.map_eq_some_iff.1 h
      rw [s.2 _ _ (c.prime d) (Nat.succ_pos _), ih _ _ r]
    · cases h; exact Nat.eq_of_beq_eq_true e ▸ s.1

def evaluator {f again fresh} (s : Steps f again fresh) := Evaluator.unary (fun x => f (toInt x).toNat)
    (fun x => x.toNat?.bind fun n => (byFactors again fresh (n.log2 + 1) n).map .int) fun h => by
  have ⟨_, p, h⟩ := Option.bind_eq_some_iff.1 h; obtain ⟨_, q, rfl⟩ := Option.map_eq_some_iff.1 h
  rw [Number.toNat?_real p, toInt_cast, Int.toNat_natCast, byFactors_eq s _ _ _ q, Number.int_real]

theorem Steps.real {f again fresh} (s : Steps f again fresh) {x y : ℝ} (h : Prime x ∧ Integer y ∧ y ≥ 1) :
    ∃ p : Int, x = p ∧ (x ∣ y → (f (toInt (x * y)).toNat : ℝ) = again p * f (toInt y).toNat) ∧
      (¬ x ∣ y → (f (toInt (x * y)).toNat : ℝ) = fresh p * f (toInt y).toNat) := by
  obtain ⟨h, ⟨n, rfl⟩, l⟩ := h; obtain ⟨p, rfl⟩ := h.1; to_int at l
  obtain ⟨p, rfl⟩ := Int.eq_ofNat_of_zero_le (a := p) (by have := h.two_le; omega)
  obtain ⟨n, rfl⟩ := Int.eq_ofNat_of_zero_le (a := n) (by omega)
  refine ⟨p, rfl, ?_⟩
  simp only [← Cast.mul, ← Int.natCast_mul, toInt_cast, Int.toNat_natCast, Cast.dvd, Int.ofNat_dvd, s.2 p n h (by omega)]
  exact ⟨fun d => by rw [if_pos d], fun d => by rw [if_neg d]⟩
end Totient

theorem fact_totient (n : ℝ) : Integer n ∧ n ≥ 1 → Integer (totient n) ∧ totient n ≥ 1 := by
  rintro ⟨⟨k, rfl⟩, l⟩; refine ⟨.cast _, ?_⟩; rw [totient, toInt_cast]; to_int at l ⊢
  obtain ⟨n, e⟩ : ∃ n, k.toNat = n + 1 := ⟨k.toNat - 1, by omega⟩
  rw [e, Totient.phi, Totient.count, if_pos (by simp [Nat.Coprime])]; omega

theorem fact_totient_step (n p : ℝ) : Prime p ∧ Integer n ∧ n ≥ 1 →
    (p ∣ n → totient (p * n) = p * totient n) ∧ (¬ p ∣ n → totient (p * n) = (p - 1) * totient n) := fun h => by
  obtain ⟨p, rfl, k⟩ := Totient.phi_steps.real h; rwa [Cast.sub, Cast.one] at k

theorem fact_mobius_step (n p : ℝ) : Prime p ∧ Integer n ∧ n ≥ 1 →
    (p ∣ n → mobius (p * n) = 0) ∧ (¬ p ∣ n → mobius (p * n) = -mobius n) := fun h => by
  obtain ⟨p, rfl, k⟩ := Totient.mu_steps.real h
  rwa [Cast.neg, Cast.zero, Cast.one, Lean.Grind.Semiring.zero_mul, Lean.Grind.Ring.neg_mul, Lean.Grind.Semiring.one_mul] at k

def evaluate_totient : Evaluator fun xs => totient (nth xs 0) := Totient.evaluator Totient.phi_steps
def evaluate_mobius : Evaluator fun xs => mobius (nth xs 0) := Totient.evaluator Totient.mu_steps

end
end Gnomon
