import Gnomon.Primefactor
import Gnomon.NaturalTest
/-! ## Deciding whether a number is prime -/
namespace Gnomon

noncomputable def decide_prime := Decider.natural Prime (fun h => ⟨h.1, Std.le_trans (by to_int; decide) h.2.1⟩)
    (fun n => bif Nat.blt n 2 then some false else (Primefactor.least n).map (Nat.beq n)) fun {n b} h => by
  rw [Bool.cond_eq_ite] at h; split at h <;> rename_i small
  · cases h; exact ⟨fun p => by have := p.two_le; have := Nat.blt_eq ▸ small; omega, nofun⟩
  · obtain ⟨d, e, rfl⟩ := Option.map_eq_some_iff.1 h; have ⟨c, k⟩ := Primefactor.least_clear e
    rw [Nat.beq_eq]
    exact ⟨fun p => (Int.ofNat_inj.1 ((Prime.cast.1 p).2 d (Int.ofNat_le.2 c.1) (Int.ofNat_dvd.2 k))).symm,
      fun e => e ▸ c.prime k⟩

end Gnomon
