import Lean
import Gnomon.Point
/-! ## Notation for replaying a certificate

`replay` only builds terms and hands them to Lean's kernel, which checks each. It does no search and no unification. -/
namespace Gnomon.Replay
open Lean Elab Meta

declare_syntax_cat replayed
syntax num : replayed
syntax "-" noWs num : replayed
syntax rawIdent : replayed
syntax "(" replayed+ ")" : replayed
syntax "[" replayed* "]" : replayed
/-- A function of one variable: its name, its type, and the body. -/
syntax "{" rawIdent replayed replayed "}" : replayed

/-- A name is a bound variable, an earlier line, a rule, or one of the problem's own. -/
def resolve (scope : NameMap Expr) (name : Name) : MetaM Expr := do
  if let some e := scope.find? name then return e
  let env ← getEnv
  return mkConst (([`Gnomon.Rule ++ name, `Gnomon ++ name].find? env.contains).getD name)

partial def build (scope : NameMap Expr) (expected : Expr) (s : Syntax) : MetaM Expr := do
  let numeral (k : Int) : Expr :=
    if expected.isConstOf ``Nat then mkRawNatLit k.toNat else
    let int := if k < 0 then mkApp (mkConst ``Int.negSucc) (mkRawNatLit (k.natAbs - 1))
      else mkApp (mkConst ``Int.ofNat) (mkRawNatLit k.toNat)
    if expected.isConstOf ``Int then int else mkApp (mkConst `Gnomon.Number.int) int
  -- An implicit argument is the table, or an equation that holds by computation.
  let rec apply (f type : Expr) (arguments : List Syntax) : MetaM Expr := do
    match type, arguments with
    | .forallE _ domain body .implicit, _ =>
      let a := match domain.eq? with
        | some (α, _, right) => mkApp2 (mkConst ``eagerReduce [0]) domain (mkApp2 (mkConst ``Eq.refl [1]) α right)
        | none => scope.getD `table default
      apply (mkApp f a) (body.instantiate1 a) arguments
    | _, [] => return f
    | .forallE _ domain body _, s :: rest =>
      let a ← build scope domain s
      apply (mkApp f a) (body.instantiate1 a) rest
    | _, s :: rest => apply (mkApp f (← build scope (mkConst ``Nat) s)) type rest
  let call (head : Syntax) (arguments : List Syntax) : MetaM Expr := do
    let f ← resolve scope head[0].getId
    apply f (← inferType f) arguments
  if s[0].isIdent then return ← call s []
  if let some n := s[0].isNatLit? then return numeral n
  match s[0].getAtomVal with
  | "-" => return numeral (-s[1].toNat)
  | "(" => call s[1][0] (s[1].getArgs.toList.drop 1)
  | "[" =>
    let α := (← whnfR expected).appArg!
    s[1].getArgs.foldrM (fun x rest => return mkApp3 (mkConst ``List.cons [0]) α (← build scope α x) rest)
      (mkApp (mkConst ``List.nil [0]) α)
  | _ => withLocalDeclD s[1].getId (← build scope default s[2]) fun x => do
    mkLambdaFVars #[x]
      (← build (scope.insert s[1].getId x) (if expected.isForall then expected.bindingBody! else default) s[3])

/-- `replay N (x : T) where a := … b := …` declares `N.a` and `N.b` as functions of `x`, which they call `given.x`. -/
elab "replay " name:ident binders:bracketedBinder* " where " lines:group(atomic(rawIdent " := ") replayed)* : command =>
  Command.liftTermElabM <| Term.elabBinders binders fun xs => do
    Term.synthesizeSyntheticMVarsNoPostponing
    let scope : NameMap Expr ← xs.foldlM (fun scope x => return scope.insert (`given ++ (← x.fvarId!.getUserName)) x) {}
    discard <| lines.foldlM (init := scope) fun scope line => withRef line do
      let value ← instantiateMVars (← mkLambdaFVars xs (← build scope default line[2]))
      let full := (← getCurrNamespace) ++ name.getId ++ line[0].getId
      let type ← inferType value
      addDecl <| .defnDecl { name := full, levelParams := [], type, value, hints := .abbrev, safety := .safe }
      return scope.insert line[0].getId (mkAppN (mkConst full) xs)

/-- Leaves it to the kernel to see that the term has the expected type. -/
elab "by_kernel " e:term : term <= expected => do mkExpectedTypeHint (← Term.elabTermAndSynthesize e none) expected

end Gnomon.Replay
