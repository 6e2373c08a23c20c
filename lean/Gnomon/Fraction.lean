import Gnomon.Divisibility
import Gnomon.Number
/-! ## Numerators and denominators, in lowest terms -/
namespace Gnomon
noncomputable section

/-- The rational that equals `x`, if there is one. -/
def toRat (x : ℝ) : Rat := Classical.epsilon fun q => ofRat q = x
def numerator (x : ℝ) : ℝ := (toRat x).num
def denominator (x : ℝ) : ℝ := ((toRat x).den : Int)

theorem toRat_ofRat (q : Rat) : toRat (ofRat q) = q :=
  (ofRat.eq ..).1 (Classical.epsilon_spec (p := fun r => ofRat r = ofRat q) ⟨q, rfl⟩)

theorem fact_denominator (x y : ℝ) : Integer x ∧ Integer y ∧ y ≠ 0 →
    Integer (denominator (x / y)) ∧ denominator (x / y) ≥ 1 ∧ Integer (x / y * denominator (x / y)) := by
  rintro ⟨⟨x, rfl⟩, ⟨y, rfl⟩, -⟩; rw [← ofRat.int, ← ofRat.int, ← ofRat.div, denominator, toRat_ofRat]
  exact ⟨.cast _, by to_int; exact Int.ofNat_le.2 (Rat.den_pos _), _, ofRat.times_den _⟩

theorem fact_numerator (x y : ℝ) : Integer x ∧ Integer y ∧ y ≠ 0 →
    numerator (x / y) = x / y * denominator (x / y) ∧ numerator (x / y) ∣ x := by
  rintro ⟨⟨x, rfl⟩, ⟨y, rfl⟩, h⟩
  have ne : y ≠ 0 := by rintro rfl; exact h Cast.zero
  have e : ofRat (Rat.divInt x y) = (x : ℝ) / (y : ℝ) := by rw [Rat.divInt_eq_div, ofRat.div, ofRat.int, ofRat.int]
  rw [← e, numerator, denominator, toRat_ofRat, Cast.dvd]
  refine ⟨(ofRat.times_den _).symm, ?_⟩
  rcases q : Rat.divInt x y with ⟨n, d, z, c⟩
  obtain ⟨m, -, p, -⟩ := Rat.divInt_num_den ne q
  exact ⟨m, p⟩

def evaluate_numerator := Evaluator.unary numerator (fun x => x.toRat?.map fun q => .int q.num) fun h => by
  obtain ⟨_, e, rfl⟩ := Option.map_eq_some_iff.1 h
  rw [Number.toRat?_real e, numerator, toRat_ofRat, Number.int_real]

def evaluate_denominator := Evaluator.unary denominator (fun x => x.toRat?.map fun q => .int q.den) fun h => by
  obtain ⟨_, e, rfl⟩ := Option.map_eq_some_iff.1 h
  rw [Number.toRat?_real e, denominator, toRat_ofRat, Number.int_real]

end
end Gnomon
