import Gnomon.Number
/-! ## Bitwise exclusive or -/
namespace Gnomon
noncomputable section

def bitXor (a b : ℝ) : ℝ := (((toInt a).toNat ^^^ (toInt b).toNat : Nat) : Int)

def evaluate_bitXor := Evaluator.binary bitXor
    (fun x y => x.toNat?.bind fun a => y.toNat?.map fun b => .int (.ofNat (Nat.xor a b))) fun h => by
  have ⟨_, p, h⟩ := Option.bind_eq_some_iff.1 h; obtain ⟨_, q, rfl⟩ := Option.map_eq_some_iff.1 h
  rw [Number.toNat?_real p, Number.toNat?_real q, bitXor, toInt_cast, toInt_cast, Number.int_real]; rfl

end
end Gnomon
