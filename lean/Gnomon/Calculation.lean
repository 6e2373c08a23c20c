import Gnomon.Number
import Gnomon.Point
/-! ## Evaluation: the meaning of a term or formula at a point, worked out exactly -/
namespace Gnomon.Rule
noncomputable section
open Lean.Grind Std

/-- The values of some numbered variables. -/
def Memory := Nat → Option Number
def Memory.empty : Memory := fun _ => none
def Memory.set (σ : Memory) (k : Nat) (x : Number) : Memory := fun j => (Nat.beq j k).rec (σ j) (some x)
def Memory.assign (σ : Memory) (ks : List Nat) (xs : List Number) : Memory :=
  ks.rec (motive := fun _ => Nat → Memory) (fun _ => σ) (fun k _ next i => (next i.succ).set k (xs.getD i (.int 0))) 0

def Agrees (σ : Memory) (ρ : Point) := ∀ k x, σ k = some x → ρ k = x.real

theorem Agrees.empty (ρ) : Agrees .empty ρ := nofun
theorem Agrees.set {σ ρ} (h : Agrees σ ρ) (k x) : Agrees (σ.set k x) (ρ.set k x.real) := fun j y => by
  unfold Memory.set Point.set; cases Nat.beq j k
  · exact h j y
  · rintro ⟨⟩; rfl
theorem Agrees.assign {σ ρ} (h : Agrees σ ρ) (ks xs) : Agrees (σ.assign ks xs) (assign ρ ks (xs.map Number.real)) := by
  have real (i) : nth (xs.map Number.real) i = (xs.getD i (.int 0)).real := by
    simp only [nth_eq, List.getD_eq_getElem?_getD, List.getElem?_map]; cases xs[i]? <;> simp [Cast.zero]
  unfold Memory.assign Gnomon.assign; simp only [real]; generalize (0 : Nat) = i
  induction ks generalizing i with
  | nil => exact h
  | cons k ks ih => exact (ih _).set k _

structure Calculation where
  value : Point → ℝ
  run : Memory → Option Number
  sound {σ ρ x} : Agrees σ ρ → run σ = some x → value ρ = x.real

structure Test where
  holds : Point → Prop
  run : Memory → Option Bool
  sound {σ ρ b} : Agrees σ ρ → run σ = some b → (holds ρ ↔ b)

def lift₂ {α : Type} (f : α → α → α) (x y : Option α) : Option α := x.rec none fun a => y.rec none fun b => some (f a b)
theorem lift₂_eq {α f} {x y : Option α} {c} (h : lift₂ f x y = some c) : ∃ a b, x = some a ∧ y = some b ∧ c = f a b := by
  cases x <;> cases y <;> cases h; exact ⟨_, _, rfl, rfl, rfl⟩

def split {α : Type} (unit : α) (join : α → α → α) (f : Int → Option α) (first : Int) (fuel : Nat) : Nat → Nat → Option α :=
  fuel.rec (fun _ _ => none) fun _ again offset n => (Nat.ble n 1).rec
    (lift₂ join (again offset (Nat.div n 2)) (again (Nat.add offset (Nat.div n 2)) (Nat.sub n (Nat.div n 2))))
    (n.rec (some unit) fun _ _ => f (Int.add first (.ofNat offset)))

/-- Joins the values at `n` consecutive integers by halves, which keeps the kernel's stack shallow. -/
def halves {α : Type} (unit : α) (join : α → α → α) (f : Int → Option α) (first : Int) (n : Nat) : Option α :=
  split unit join f first (n.log2 + 2) 0 n

theorem halves_sound {α unit join f} (M : Int → Nat → α → Prop) (empty : ∀ a, M a 0 unit)
    (single : ∀ a x, f a = some x → M a 1 x) (both : ∀ a m n x y, M a m x → M (a + m) n y → M a (m + n) (join x y))
    {first n x} (h : halves unit join f first n = some x) : M first n x := by
  suffices ∀ fuel (offset n : Nat) x, split unit join f first fuel offset n = some x → M (first + offset) n x by
    simpa using this _ _ _ _ h
  intro fuel; induction fuel with
  | zero => nofun
  | succ fuel ih =>
    rintro offset (_ | _ | n) x h
    · cases h; exact empty _
    · exact single _ _ h
    · obtain ⟨a, b, p, q, rfl⟩ := lift₂_eq h
      have := both _ _ _ _ _ (ih offset ((n + 2) / 2) a p)
        (by rw [Int.add_assoc, ← Int.natCast_add]; exact ih (offset + (n + 2) / 2) (n + 2 - (n + 2) / 2) b q)
      rwa [Nat.add_sub_cancel' (Nat.div_le_self ..)] at this

namespace Calculation
def num (n : Nat) : Calculation := ⟨fun _ => OfNat.ofNat n, fun _ => some (.int (.ofNat n)), by
  rintro _ _ _ - ⟨⟩; rw [Number.int_real]; exact (Cast.numeral n).symm⟩
def unknown (k : Nat) : Calculation := ⟨fun ρ => ρ k, fun σ => σ k, fun h => h k _⟩

def add (x y : Calculation) : Calculation :=
  ⟨fun ρ => x.value ρ + y.value ρ, fun σ => lift₂ .add (x.run σ) (y.run σ), fun s h => by
    obtain ⟨a, b, p, q, rfl⟩ := lift₂_eq h; rw [x.sound s p, y.sound s q, Number.add_real]⟩
def mul (x y : Calculation) : Calculation :=
  ⟨fun ρ => x.value ρ * y.value ρ, fun σ => lift₂ .mul (x.run σ) (y.run σ), fun s h => by
    obtain ⟨a, b, p, q, rfl⟩ := lift₂_eq h; rw [x.sound s p, y.sound s q, Number.mul_real]⟩
def neg (x : Calculation) : Calculation := ⟨fun ρ => -x.value ρ, fun σ => (x.run σ).map .neg, fun s h => by
  obtain ⟨a, p, rfl⟩ := Option.map_eq_some_iff.1 h; rw [x.sound s p, Number.neg_real]⟩

def runAll (xs : List Calculation) (σ : Memory) : Option (List Number) :=
  xs.rec (some []) fun x _ rest => (x.run σ).rec none fun a => rest.rec none fun as => some (a :: as)

theorem runAll_sound {σ ρ xs} (s : Agrees σ ρ) :
  ∀ {as}, runAll xs σ = some as → xs.map (·.value ρ) = as.map Number.real := by
  induction xs with
  | nil => rintro _ ⟨⟩; rfl
  | cons x xs ih =>
    intro as (h : ((x.run σ).rec none fun a => (runAll xs σ).rec none fun as => some (a :: as) : Option _) = _)
    cases p : x.run σ <;> cases q : runAll xs σ <;> rw [p, q] at h <;> cases h
    exact congr (congrArg _ (x.sound s p)) (ih q)

def call (f : Reals → ℝ) (E : Evaluator f) (xs : List Calculation) : Calculation :=
  ⟨fun ρ => f (xs.map (·.value ρ)), fun σ => (runAll xs σ).bind E.run, fun s h =>
    have ⟨_, p, q⟩ := Option.bind_eq_some_iff.1 h; runAll_sound s p ▸ E.sound q⟩

def choice (c : Test) (x y : Calculation) : Calculation :=
  ⟨fun ρ => choose (c.holds ρ) (x.value ρ) (y.value ρ), fun σ => (c.run σ).bind fun b => b.rec (y.run σ) (x.run σ),
    fun s h => by
      obtain ⟨_ | _, p, q⟩ := Option.bind_eq_some_iff.1 h
      · exact (if_neg (by simp [c.sound s p])).trans (y.sound s q)
      · exact (if_pos ((c.sound s p).2 rfl)).trans (x.sound s q)⟩
end Calculation

namespace Test
def truth (b : Bool) : Test := ⟨fun _ => b.rec False True, fun _ => some b, by rintro _ _ _ - ⟨⟩; cases b <;> simp⟩
def not (F : Test) : Test := ⟨fun ρ => ¬ F.holds ρ, fun σ => (F.run σ).map (!·), fun s h => by
  obtain ⟨a, p, rfl⟩ := Option.map_eq_some_iff.1 h; simp [F.sound s p]⟩

/-- `G` is not run where `F` is `stop`; the answer is then `early`. -/
def join (op : Prop → Prop → Prop) (stop early : Bool)
    (law : ∀ P : Prop, (op stop P ↔ early) ∧ (op (!stop) P ↔ P)) (F G : Test) : Test :=
  ⟨fun ρ => op (F.holds ρ) (G.holds ρ),
    fun σ => (F.run σ).rec none fun a => (a.rec (!stop) stop : Bool).rec (G.run σ) (some early),
    fun {σ _ _} s h => by
      cases p : F.run σ <;> rw [p] at h; cases h
      rename_i a; rw [F.sound s p]; cases a <;> cases stop <;>
        first | (cases h; exact (law _).1) | exact (law _).2.trans (G.sound s h)⟩

def and := join And false false (by simp)
def or := join Or true true (by simp)
def implies := join (· → ·) false true (by simp)
def iff (F G : Test) : Test := ⟨fun ρ => F.holds ρ ↔ G.holds ρ, fun σ => lift₂ (· == ·) (F.run σ) (G.run σ), fun s h => by
  obtain ⟨a, b, p, q, rfl⟩ := lift₂_eq h; simp [F.sound s p, G.sound s q]⟩

def admits : Relation → Ordering → Bool
  | .eq, order => order.isEq
  | .ne, order => !order.isEq
  | .lt, order => order.isLT
  | .le, order => order.isLE
  | .gt, order => order.isGT
  | .ge, order => order.isGE

def compare (r : Relation) (x y : Calculation) : Test :=
  ⟨fun ρ => r.holds (x.value ρ) (y.value ρ),
    fun σ => ((lift₂ .sub (x.run σ) (y.run σ)).bind Number.sign).map (admits r),
    fun s h => by
      obtain ⟨order, e, rfl⟩ := Option.map_eq_some_iff.1 h; obtain ⟨_, e, sign⟩ := Option.bind_eq_some_iff.1 e
      obtain ⟨a, b, p, q, rfl⟩ := lift₂_eq e; have ⟨lt, eq⟩ := Number.sign_real sign
      rw [Number.sub_real, ← Std.not_le, OrderedAdd.sub_nonneg_iff] at lt; rw [Number.sub_real, AddCommGroup.sub_eq_zero_iff] at eq
      have le : a.real ≤ b.real ↔ ¬ b.real ≤ a.real ∨ a.real = b.real := by rw [Std.not_le, Std.le_iff_lt_or_eq]
      have ge := not_congr lt; rw [Classical.not_not] at ge
      rw [x.sound s p, y.sound s q]
      cases r <;> simp only [Relation.holds, ge_iff_le, gt_iff_lt, ne_eq, ← Std.not_le, le, ← ge, ← eq] <;>
        cases order <;> decide⟩

def property (P : Reals → Prop) (D : Decider P) (xs : List Calculation) : Test :=
  ⟨fun ρ => P (xs.map (·.value ρ)), fun σ => (Calculation.runAll xs σ).bind D.run, fun s h =>
    have ⟨_, p, q⟩ := Option.bind_eq_some_iff.1 h; Calculation.runAll_sound s p ▸ D.sound q⟩
end Test

/-- A formula, and a run that shows it at every point that agrees with the memory. -/
structure Check where
  holds : Point → Prop
  run : Memory → Bool
  sound {σ ρ} : Agrees σ ρ → run σ → holds ρ

theorem evaluation (F : Check) {h : F.run .empty} (ρ : Point) : F.holds ρ := F.sound (.empty ρ) h

namespace Check
def test (F : Test) : Check := ⟨F.holds, fun σ => (F.run σ).any id, fun s h =>
  have ⟨_, p, q⟩ := (Option.any_eq_true ..).1 h; (F.sound s p).2 q⟩
def and (F G : Check) : Check := ⟨fun ρ => F.holds ρ ∧ G.holds ρ, fun σ => F.run σ && G.run σ, fun s h =>
  have ⟨p, q⟩ := Bool.and_eq_true_iff.1 h; ⟨F.sound s p, G.sound s q⟩⟩
def implies (F : Test) (G : Check) : Check := ⟨fun ρ => F.holds ρ → G.holds ρ, fun σ => (F.run σ).any fun b => !b || G.run σ,
  fun s h k => by
    have ⟨_, p, q⟩ := (Option.any_eq_true ..).1 h; rw [(F.sound s p).1 k] at q; exact G.sound s q⟩

def bounds : Relation → Bool
  | .eq | .lt | .le => true
  | _ => false
theorem bounds_le {r a b} (h : bounds r) (k : r.holds a b) : a ≤ b := by
  cases r <;> first | cases h; done | exact le_of_eq k | exact le_of_lt k | exact k

/-- `F` runs to true with each integer from `first` up to `past` for the variable `k`. -/
def Passes (k : Nat) (F : Check) (σ : Memory) (first past : Int) := ∀ i, first ≤ i → i < past → F.run (σ.set k (.int i))

def sweep (k : Nat) (F : Check) (σ : Memory) (first past : Int) : Bool :=
  (halves () (fun _ _ => ()) (fun i => (F.run (σ.set k (.int i))).rec none (some ())) first (past - first).toNat).isSome

theorem sweep_passes {k F σ first past} (h : sweep k F σ first past) : Passes k F σ first past := fun i p q =>
  have ⟨_, h⟩ := Option.isSome_iff_exists.1 h
  halves_sound (fun a n _ => a ≤ i → i < a + n → F.run (σ.set k (.int i))) (by omega)
    (fun a _ h _ _ => by rw [show i = a by omega]; cases e : F.run _ <;> rw [e] at h; cases h)
    (fun a m n _ _ p q _ _ => if h : i < a + m then p ‹_› h else q (by omega) (by omega)) h p (by omega)

def floorOf (x : Calculation) (σ : Memory) : Option Int := ((x.run σ).bind Number.locate).map (·.1)

theorem Passes.holds {k F σ ρ r t a b} {low high : Calculation} (all : Passes k F σ a (b + 1)) (s : Agrees σ ρ)
    (ordered : bounds r && bounds t) (l : floorOf low σ = some a) (u : floorOf high σ = some b) :
    Integer (ρ k) ∧ r.holds (low.value ρ) (ρ k) ∧ t.holds (ρ k) (high.value ρ) → F.holds ρ := by
  rintro ⟨⟨i, e⟩, above, below⟩
  simp only [floorOf, Option.map_eq_some_iff, Option.bind_eq_some_iff, Bool.and_eq_true] at l u ordered
  obtain ⟨⟨a, _⟩, ⟨_, l, la⟩, rfl⟩ := l; obtain ⟨⟨b, _⟩, ⟨_, u, ub⟩, rfl⟩ := u
  have p := le_trans (Number.locate_real la).1 (low.sound s l ▸ bounds_le ordered.1 above)
  have q := lt_of_le_of_lt (high.sound s u ▸ bounds_le ordered.2 below) (Number.locate_real ub).2.1
  rw [e] at p q; to_int at p q
  have same : ρ.set k (Number.int i).real = ρ := funext fun j => by rw [Point.set_eq]; split <;> simp [*]
  exact F.sound (same ▸ s.set k (.int i)) (all i p q)

/-- Runs `F` with each integer between the bounds for the variable `k`. -/
def every (k : Nat) (r : Relation) (low : Calculation) (t : Relation) (high : Calculation) (F : Check)
    {ordered : bounds r && bounds t} : Check where
  holds ρ := Integer (ρ k) ∧ r.holds (low.value ρ) (ρ k) ∧ t.holds (ρ k) (high.value ρ) → F.holds ρ
  run σ := (floorOf low σ).any fun a => (floorOf high σ).any fun b => sweep k F σ a (b + 1)
  sound s h := by
    simp only [Option.any_eq_true] at h
    obtain ⟨_, l, _, u, h⟩ := h; exact (sweep_passes h).holds s ordered l u

/-! The same in stretches. Lean's kernel keeps all that it works out until a declaration ends. -/

theorem stretch (k : Nat) (F : Check) (first past : Int) {h : sweep k F .empty first past} :
    Passes k F .empty first past := sweep_passes h

theorem stretches (k : Nat) (F : Check) (a b c : Int) (p : Passes k F .empty a b) (q : Passes k F .empty b c) :
    Passes k F .empty a c := fun i l u => if h : i < b then p i l h else q i (by omega) u

theorem throughout (k : Nat) (r : Relation) (low : Calculation) (t : Relation) (high : Calculation) (F : Check)
    (a b : Int) {ordered : bounds r && bounds t} {l : floorOf low .empty = some a} {u : floorOf high .empty = some b}
    (all : Passes k F .empty a (b + 1)) (ρ : Point) : (@every k r low t high F ordered).holds ρ :=
  all.holds (.empty ρ) ordered l u
end Check

end
end Gnomon.Rule
