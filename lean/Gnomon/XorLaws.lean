import Gnomon.Xor
/-! ## The laws of xor -/
namespace Gnomon
noncomputable section

theorem xor_cancel (a b : Nat) : a ^^^ b ^^^ b = a := by rw [Nat.xor_assoc, Nat.xor_self, Nat.xor_zero]
theorem xor_zero_iff {a b : Nat} : a ^^^ b = 0 ↔ a = b :=
  ⟨fun h => by rw [← xor_cancel a b, h, Nat.zero_xor], fun h => h ▸ Nat.xor_self a⟩
theorem xor_halves (a b : Nat) : a ^^^ b = 2 * (a / 2 ^^^ b / 2) + (a + b) % 2 := by
  have := @Nat.xor_div_two a b; have := @Nat.xor_mod_two_eq_one a b; omega

theorem xor_le (a b : Nat) : a ^^^ b ≤ a + b := by
  if h : a = 0 then simp [h] else have := xor_le (a / 2) (b / 2); have := xor_halves a b; omega
termination_by a

theorem xor_lowers {v a b : Nat} (h : v < a ^^^ b) : v ^^^ b < a ∨ v ^^^ a < b := by
  have := xor_halves a b; have := xor_halves v b; have := xor_halves v a; have := xor_le a b
  if lower : v / 2 < a / 2 ^^^ b / 2 then have := xor_lowers lower; omega else
  have odd : v % 2 = 0 ∧ (a % 2 = 1 ∧ b % 2 = 0 ∨ a % 2 = 0 ∧ b % 2 = 1) := by omega
  have e : v / 2 = a / 2 ^^^ b / 2 := by omega
  have : v / 2 ^^^ b / 2 = a / 2 := by rw [e, xor_cancel]
  have : v / 2 ^^^ a / 2 = b / 2 := by rw [e, Nat.xor_comm (a / 2), xor_cancel]
  rcases odd with ⟨_, _ | _⟩
  · left; omega
  · right; omega
termination_by a + b
decreasing_by omega

theorem bitXor_cast (a b : Nat) : bitXor (a : Int) (b : Int) = ((a ^^^ b : Nat) : Int) := by
  rw [bitXor, toInt_cast, toInt_cast]; rfl

theorem fact_xor (a b : ℝ) : Integer a ∧ a ≥ 0 ∧ Integer b ∧ b ≥ 0 → Integer (bitXor a b) ∧ bitXor a b ≥ 0 ∧
    bitXor a b ≤ a + b ∧ (bitXor a b = 0 ↔ a = b) ∧ (a = 0 → bitXor a b = b) ∧ (b = 0 → bitXor a b = a) := by
  rintro ⟨p, q, r⟩; obtain ⟨a, rfl⟩ := Natural.nat ⟨p, q⟩; obtain ⟨b, rfl⟩ := Natural.nat r
  rw [bitXor_cast]; refine ⟨.cast _, ?_⟩; to_int
  have := xor_le a b; have := @xor_zero_iff a b
  have : a = 0 → a ^^^ b = b := fun h => by simp [h]
  have : b = 0 → a ^^^ b = a := fun h => by simp [h]
  omega

theorem fact_xor_commutes (a b : ℝ) : Integer a ∧ a ≥ 0 ∧ Integer b ∧ b ≥ 0 → bitXor a b = bitXor b a :=
  fun _ => by rw [bitXor, bitXor, Nat.xor_comm]

theorem fact_xor_associates (a b c : ℝ) : Integer a ∧ a ≥ 0 ∧ Integer b ∧ b ≥ 0 ∧ Integer c ∧ c ≥ 0 →
    bitXor (bitXor a b) c = bitXor a (bitXor b c) :=
  fun _ => by simp only [bitXor, toInt_cast, Int.toNat_natCast, Nat.xor_assoc]

theorem fact_xor_step (a b r s : ℝ) : Integer a ∧ a ≥ 0 ∧ Integer b ∧ b ≥ 0 ∧ (r = 0 ∨ r = 1) ∧ (s = 0 ∨ s = 1) →
    (r = s → bitXor (2 * a + r) (2 * b + s) = 2 * bitXor a b) ∧
    (r ≠ s → bitXor (2 * a + r) (2 * b + s) = 2 * bitXor a b + 1) := by
  have bit {r : ℝ} : r = 0 ∨ r = 1 → ∃ k : Nat, k < 2 ∧ r = (k : Int)
    | .inl h => ⟨0, by omega, h.trans Cast.zero.symm⟩
    | .inr h => ⟨1, by omega, h.trans Cast.one.symm⟩
  rintro ⟨p, q, t, u, x, y⟩; obtain ⟨a, rfl⟩ := Natural.nat ⟨p, q⟩; obtain ⟨b, rfl⟩ := Natural.nat ⟨t, u⟩
  obtain ⟨r, _, rfl⟩ := bit x; obtain ⟨s, _, rfl⟩ := bit y
  have cast (a r : Nat) : (2 * (a : Int) + (r : Int) : ℝ) = ((2 * a + r : Nat) : Int) := by
    rw [Int.natCast_add, Int.natCast_mul, Cast.add, Cast.mul]; exact congrArg (· * _ + _) (Cast.numeral 2).symm
  rw [cast, cast, bitXor_cast, bitXor_cast, xor_halves, show (2 * a + r) / 2 = a by omega, show (2 * b + s) / 2 = b by omega]
  rw [← cast, Cast.eq, ne_eq, Cast.eq]; constructor <;> intro
  · rw [show (2 * a + r + (2 * b + s)) % 2 = 0 by omega, Int.natCast_zero, Cast.zero, Lean.Grind.Semiring.add_zero]
  · rw [show (2 * a + r + (2 * b + s)) % 2 = 1 by omega, Int.natCast_one, Cast.one]

theorem fact_xor_lowers (a b v : ℝ) : Integer a ∧ a ≥ 0 ∧ Integer b ∧ b ≥ 0 ∧ Integer v ∧ v ≥ 0 ∧ v < bitXor a b →
    bitXor v b < a ∨ bitXor v a < b := by
  rintro ⟨p, q, r, s, t, u, h⟩; obtain ⟨a, rfl⟩ := Natural.nat ⟨p, q⟩; obtain ⟨b, rfl⟩ := Natural.nat ⟨r, s⟩
  obtain ⟨v, rfl⟩ := Natural.nat ⟨t, u⟩
  simp only [bitXor_cast, Cast.lt, Int.ofNat_lt] at h ⊢; exact xor_lowers h

end
end Gnomon
