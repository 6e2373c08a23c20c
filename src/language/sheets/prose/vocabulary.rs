//! The words of proofs, in the notation of `Cursor::eat`.

/// Words that neither assert, suppose nor deny anything. None may be a negation, a property or a comparison.
pub(super) const SIGNPOSTS: &str = "a/an/the/our/its/their/these/those/this/that/which/what/i/us/let's/one/you/\
    is/are/be/been/being/was/has/have/having/had/can/may/could/would/will/shall/must/do/does/did/done/\
    and/but/also/too/well/as/to/of/in/into/on/onto/from/with/by/at/out/up/over/through/back/about/via/upon/after/\
    towards/toward/under/there/here/above/below/again/already/just/simply/only/still/exactly/precisely/indeed/\
    clearly/obviously/evidently/trivially/certainly/easily/directly/immediately/similarly/likewise/actually/yes/\
    course/fact/particular/turn/total/general/first/firstly/second/secondly/next/finally/lastly/last/further/\
    furthermore/moreover/additionally/however/together/altogether/overall/same/way/other/words/say/says/said/\
    note/notice/observe/recall/remember/see/sees/seen/know/known/find/found/look/looking/consider/considering/\
    start/starting/starts/begin/beginning/proceed/proceeds/argue/continue/continuing/move/go/goes/work/working/\
    use/uses/used/using/apply/applying/applied/invoke/invoking/make/makes/put/putting/\
    proof/proofs/prove/proves/proved/proven/proving/show/shows/shown/showed/showing/establish/establishes/\
    established/establishing/verify/verifies/verified/verifying/check/checks/checked/confirm/confirms/confirmed/\
    confirming/demonstrated/complete/completes/completed/completing/finish/finishes/finished/finishing/\
    conclude/concludes/concluded/concluding/end/ends/close/closes/closing/settles/follow/follows/following/\
    required/desired/claimed/wanted/needed/expected/stated/asserted/original/given/qed/solution/answer/argument/\
    clear/trivial/obvious/immediate/easy/evident/straightforward/simple/direct/\
    mathematical/principle/weak/ordinary/method/hypothesis/hypotheses/assumption/assumed/ih/definition/\
    recurrence/recursion/recursive/relation/algebra/arithmetic/calculation/computation/form/step/steps/case/cases/\
    side/sides/left/right/hand/lefthand/righthand/lhs/rhs/both/two/term/terms/expression/quantity/sum/product/number/\
    value/values/line/chain/equalities/inequalities/equations/numerator/denominator/common/fractions/brackets/parentheses/\
    simplify/simplifies/simplified/simplification/expand/expansion/factor/factors/factorise/factorize/rearrange/\
    rewrite/rewritten/written/regroup/combine/collect/cancel/compute/calculate/evaluate/substitute/substitution/\
    plug/replace/split/separate/add/subtract/multiply/divide/square/off/like/extra/new/previous/final/\
    resulting/corresponding/closure/properties/addition/multiplication/subtraction/algebraically/solve/doing/based/\
    conditional/biconditional/direction/forward/prior/earlier/preceding/latter/former/sought/\
    respectively/remains/extended/axiom/law/rule/theorem/lemma/distribute/pull/break/group/isolate/recognize/agrees/\
    matches/wished/thereby/hereby/continues/my/me/we've/we're/that's/it's/part/ok/instead/replaced/third";

/// Remarks with a word that is no signpost alone.
pub(super) const ASIDES: &str = "there is nothing to prove/show/do | has/have only one term/factor | has ?just one term/factor \
    | ?the integers are closed | of the integers | of odd/even/divisibility/divides/congruence ?integers/numbers \
    | of the fibonacci numbers/sequence | we/it only | ?the/a/any/every square/squares ?of ?a/any/every ?real ?number/numbers is/are ?always nonnegative \
    | where the/we | such an equation/inequality/identity | for this/the proof/case | and so on ";
/// An aim is not checked, so these may be in it as well.
pub(super) const OF_AIMS: &str = "or/for/examining/logically/every/each/any/integers";

/// What is done to a formula. The words up to the result are free, since the result is checked.
pub(super) const OPERATIONS: &str = "adding/subtracting/multiplying/dividing/squaring/cubing/expanding/factoring/\
    factorising/factorizing/simplifying/rearranging/rewriting/regrouping/grouping/combining/collecting/cancelling/\
    canceling/substituting/plugging/replacing/splitting/separating/pulling/distributing/computing/calculating/\
    evaluating/solving/summing/reducing/comparing/using/applying/by";

/// A term may be named after one of these without anything being said of it.
pub(super) const BEFORE_TERM: &str = "add adding subtract subtracting multiply multiplying divide dividing by consider \
    considering out factor factoring with of to from on at for about term expression expand expanding rewrite rewriting \
    substitute substituting replace replacing compute evaluate simplify simplifying off quantity use using in into";

/// These end a supposition, and what follows is asserted.
pub(super) const CONSEQUENCES: &str = "then/so/hence/thus/therefore/consequently/whence/accordingly/now/we/\
    get/gets/obtain/obtains/give/gives/giving/yield/yields/yielding/means/meaning/implies/implying/imply/reads/becomes/\
    deduce/infer/leads/arrive/tells/say/follows/note/notice/observe/clearly/consider";

pub(super) const CLAIMS: &str = "claim/statement/result/formula/identity/inequality/equation/equality/proposition/\
    assertion/property/conclusion/implication/bound/it/holds/hold/held/true/valid/correct/works/satisfied/truth";

pub(super) const NAMED_RESULTS: &str = "lemma/theorem/proposition/corollary/exercise/problem/question/part/equation/\
    definition/example/step/identity/inequality/formula";

pub(super) const PROVE: &str = "show/prove/establish/verify/check/demonstrate/deduce/derive";
pub(super) const INTENTIONS: &str = "must/will/shall/should/we/we'll/i/us/let's/and/to/now/first/next";
pub(super) const AIMS: &str = "we/i ?now/still/only/just/then claim/want/need/require/wish ?that | need/want | our/the goal/aim/target ?now is | goal/aim/want/wts/rtp/nts | claim : \
    | we are trying | it ?thus/therefore/now suffices/remains | it is enough/sufficient";

pub(super) const RESTATEMENTS: &str = "or that/equivalently/simply | or in other words | which is to say | that is to say | that is | i.e./ie/namely/equivalently/specifically/explicitly | in other words | that/this/which means | meaning";

pub(super) const BASES: &str =
    "base/basis/initial/anchor case/cases/step | basecase/basis/anchor/base | induction start/base/basis";
pub(super) const STEPS: &str = "inductive/induction step/case | step case";
pub(super) const HYPOTHESES: &str = "inductive/induction hypothesis/assumption | ih/hypothesis/assumption";

pub(super) const CONTRARIES: &str = "?for/by/towards/toward/seeking ?the ?sake/way/purpose ?of ?a contradiction \
    | to/on the contrary | contrapositive/contraposition";
pub(super) const CONTRADICTIONS: &str = "contradiction/contradicts/contradicting/impossible/absurd | contrary to";
pub(super) const AFTER_CASES: &str = "in either/both/all/each/every/any ?the ?two/three/four ?of ?these/the case/cases/event \
    | either way | conversely | for the converse | for the other/reverse direction";

/// What may stand with the kind of a variable and add nothing.
pub(super) const ARBITRARY: &str = "a/an/the/some/any/arbitrary/arbitrarily/chosen/unique/fixed/particular/given/certain/suitable/specific/two/three/\
    both/also/again/clearly/always/itself/indeed/value/values/number/numbers";
pub(super) const KINDS: [(&str, &str); 9] = [
    ("integer/integers/whole", " is integer"),
    ("natural/naturals/nonnegative", " >= 0"),
    ("real/reals", ""),
    ("positive", " > 0"),
    ("negative", " < 0"),
    ("nonzero", " != 0"),
    ("odd", " is odd"),
    ("even", " is even"),
    ("prime", " is prime"),
];

/// No reason in free words goes past one of these, since it would change what is claimed.
pub(super) const WEIGHTY: &str = "not no never cannot can't isn't doesn't don't false fails neither nor unless except \
    if when whenever for provided assume assuming suppose supposing let or only wrong";
/// Where a phrase ends and the next begins.
pub(super) const BOUNDARIES: &str = "and or for where with when whenever if then so since because as which we hence thus \
    therefore such i.e. say implies it this there but too also both lhs rhs from in";
