import Gnomon.Grundy
import Gnomon.Moves
/-! ## The rule `grundy` -/
namespace Gnomon.Rule
noncomputable section

/-- A certificate writes `grundy(G(x))` as two calls. The inner one has the value here, and this is the outer one. -/
def itself (x : ℝ) := x

def xorAll : List ℝ → ℝ
  | [] => 0
  | x :: xs => xs.foldl bitXor x

theorem xorAll_cast {α} (g : α → Nat) : ∀ l : List α, xorAll (l.map fun a => ((g a : Int) : ℝ)) = (nimSum (l.map g) : Int)
  | [] => Cast.zero.symm
  | a :: l => by
    show List.foldl bitXor ((g a : Int) : ℝ) _ = ((g a ^^^ nimSum (l.map g) : Nat) : Int); generalize g a = n
    induction l generalizing n with
    | nil => simp [nimSum]
    | cons b l ih => rw [List.map_cons, List.foldl_cons, bitXor_cast, ih, Nat.xor_assoc]; rfl

def Rules.worth (R : Rules) (f : Family) (x c : Reals) :=
  xorAll ((partsOf x.length (R.reaches f x c)).map (grundy R.game))

theorem Rules.worth_eq (R : Rules) (f x c) :
    R.worth f x c = (nimSum ((partsOf x.length (R.reaches f x c)).map R.game.value) : Int) := xorAll_cast ..

/-- A family of moves whose every part is a position with a lower measure. -/
structure Lowering (R : Rules) (position : Point → Prop) (μ : Point → ℝ) where
  family : Family
  lowers (x c) : position (R.point x) → R.allows family x c →
    allOf (fun r => position (R.point r) ∧ Natural (μ (R.point r)) ∧ μ (R.point r) < μ (R.point x))
      (partsOf R.coordinates.length (R.reaches family x c))

def lowering (R : Rules) (position : Point → Prop) (μ : Point → ℝ) := @Lowering.mk R position μ

/-- A game with a Grundy value at each position. -/
structure Ending where
  rules : Rules
  position : Point → Prop
  valued (x) : position (rules.point x) → rules.game.HasValue x

theorem least_missing (P : Nat → Prop) (b : Nat) : ¬ P b → ∃ n ≤ b, ¬ P n ∧ ∀ v < n, P v := by
  induction b using Nat.strongRecOn with | _ b ih
  refine fun no => Classical.byContradiction fun none => none ⟨b, Nat.le_refl _, no, fun v less => ?_⟩
  exact Classical.byContradiction fun no => have ⟨n, _, h⟩ := ih v less no; none ⟨n, by omega, h⟩

def ending (R : Rules) (position : Point → Prop) (μ : Point → ℝ) (all : List (Lowering R position μ))
    {listed : all.map (·.family) = R.families} : Ending := ⟨R, position, fun x inside => by
  suffices ∀ (n : Nat) x, position (R.point x) → μ (R.point x) ≤ (n : Int) → ∃ v ≤ 2 ^ n, Valued R.game x v from
    have ⟨_, _, h⟩ := this (toInt (μ (R.point x)) + 1).toNat x inside
      (Std.le_trans (Std.le_of_lt (toInt_spec _).2) (by to_int; omega))
    h.has
  intro n; induction n using Nat.strongRecOn with | _ n ih
  intro x inside within
  have parts (q) (m : R.game.move x q) : ∀ r ∈ partsOf x.length q, R.game.HasValue r ∧ R.game.value r < 2 ^ n := by
    obtain ⟨size, f, own, c, -, rfl, allowed⟩ := R.move_iff.1 m; obtain ⟨d, -, rfl⟩ := List.mem_map.1 (listed ▸ own)
    intro r m; have ⟨stays, natural, lower⟩ := allOf_iff.1 (d.lowers x c inside allowed) r (size ▸ m)
    have ⟨k, e⟩ := natural.nat; have less : k < n := Int.ofNat_lt.1 ((Cast.lt ..).1 (e ▸ Std.lt_of_lt_of_le lower within))
    have ⟨v, small, h⟩ := ih k less r stays (Std.le_of_eq e)
    exact ⟨h.has, h.value ▸ Nat.lt_of_le_of_lt small (Nat.pow_lt_pow_right (by omega) less)⟩
  have ⟨v, small, no, all⟩ := least_missing (R.game.Offers R.game.value x) (2 ^ n) fun ⟨q, m, e⟩ => by
    refine Nat.ne_of_lt ?_ e; have h := parts q m; clear e; generalize partsOf x.length q = l at h
    induction l with
    | nil => exact Nat.two_pow_pos n
    | cons r l ih => exact Nat.xor_lt_two_pow (h r (.head _)).2 (ih fun r m => h r (.tail _ m))
  exact ⟨v, small, .least _ (fun q m r h => (parts q m r h).1) no all⟩⟩

theorem grundy_natural (G : Game) (x : Reals) : Natural (grundy G x) := ⟨.cast _, Cast.nonneg _⟩

theorem grundy_avoids (E : Ending) (family : Nat) (f : Family) {listed : E.rules.families[family]? = some f} (x c : Reals)
    {p : x.length = E.rules.coordinates.length} {q : c.length = f.choices.length} :
    E.position (E.rules.point x) → E.rules.allows f x c → E.rules.worth f x c ≠ grundy E.rules.game x :=
  fun inside allowed e => (E.valued x inside).laws.2.1
    ⟨_, @legal_move E.rules family f listed x c p q allowed, Int.ofNat_inj.1 ((Cast.eq ..).1 (E.rules.worth_eq .. ▸ e))⟩

/-- A family of moves, any of which gives `C` if it has the value `v`. -/
structure Reaching (E : Ending) (x : Reals) (v : ℝ) (C : Prop) where
  family : Family
  gives (c) : E.rules.allows family x c → E.rules.worth family x c = v → C

def reaching (E : Ending) (x : Reals) (v : ℝ) (C : Prop) := @Reaching.mk E x v C

theorem grundy_reaches (E : Ending) (x : Reals) (v : ℝ) (C : Prop) (all : List (Reaching E x v C))
    {listed : all.map (·.family) = E.rules.families} :
    E.position (E.rules.point x) → Natural v → v < grundy E.rules.game x → C := fun inside natural lower => by
  have ⟨n, e⟩ := natural.nat
  have ⟨q, m, value⟩ := (E.valued x inside).laws.2.2 n (Int.ofNat_lt.1 ((Cast.lt ..).1 (e ▸ lower)))
  obtain ⟨-, f, own, c, -, rfl, allowed⟩ := E.rules.move_iff.1 m; obtain ⟨d, -, rfl⟩ := List.mem_map.1 (listed ▸ own)
  exact d.gives c allowed (by rw [Rules.worth_eq, value, e])

theorem cast_zero_iff (n : Nat) : ((n : Int) : ℝ) = 0 ↔ n = 0 := by to_int; omega

structure Placed where
  ending : Ending
  position : Reals

theorem grundy_sum (s : List Placed) : allOf (fun p => p.ending.position (p.ending.rules.point p.position)) s →
    let sum := s.map fun p => Part.mk p.ending.rules.game p.position
    let zero := xorAll (s.map fun p => grundy p.ending.rules.game p.position) = 0
    (SumLosing sum ↔ zero) ∧ (SumWinning sum ↔ ¬ zero) := fun h => by
  have := sum_outcome (s := s.map fun p => Part.mk p.ending.rules.game p.position)
    (List.forall_mem_map.2 fun p m => p.ending.valued _ (allOf_iff.1 h p m))
  simp only [grundy, xorAll_cast, cast_zero_iff]; rwa [sumValue, List.map_map] at this

theorem plain_game (R : Rules)
    {h : !R.misere && Nat.blt 0 R.coordinates.length && R.families.all (·.target.length == R.coordinates.length)} :
    R.game.Plain := by
  simp only [Bool.and_eq_true, List.all_eq_true, beq_iff_eq, Nat.blt_eq, Bool.not_eq_true'] at h
  refine ⟨h.1.1, fun p q m => ?_⟩; have ⟨size, f, m, c, _, e, _⟩ := R.move_iff.1 m
  have same : q.length = R.coordinates.length := e ▸ (List.length_map _).trans (h.2 f m)
  rw [partsOf, size, same, Nat.div_self h.1.2, ← same]; simp

theorem grundy_lone (E : Ending) (plain : E.rules.game.Plain) (x : Reals) : E.position (E.rules.point x) →
    (Losing E.rules.game x ↔ grundy E.rules.game x = 0) ∧ (Winning E.rules.game x ↔ ¬ grundy E.rules.game x = 0) :=
  fun inside => by rw [grundy, cast_zero_iff]; exact lone_outcome plain (E.valued x inside)

end
end Gnomon.Rule
