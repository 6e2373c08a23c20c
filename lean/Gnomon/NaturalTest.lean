import Gnomon.Number
/-! ## Deciding a property that only natural numbers have -/
namespace Gnomon

noncomputable def Decider.natural (P : ℝ → Prop) (only : ∀ {x}, P x → Natural x) (test : Nat → Option Bool)
    (sound : ∀ {n b}, test n = some b → (P (n : Int) ↔ b)) :=
  Decider.unary P (fun x => x.locate.bind fun | (.ofNat n, true) => test n | _ => some false) fun h => by
    obtain ⟨⟨k, exact⟩, e, h⟩ := Option.bind_eq_some_iff.1 h
    have ⟨p, q, r⟩ := Number.locate_real e
    split at h <;> rename_i shape
    · cases shape; rw [r.1 rfl]; exact sound h
    · cases h; refine ⟨fun h => ?_, nofun⟩
      have ⟨n, nat⟩ := (only h).nat; cases toInt_eq p q; rw [nat, toInt_cast] at r shape
      exact (shape n (by rw [r.2 rfl]; rfl)).elim

end Gnomon
