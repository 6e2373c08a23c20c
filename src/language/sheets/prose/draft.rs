//! The blocks of a proof while it is read, and their text in the problem language.

use super::claim::Claim;
use super::formula::{Point, chain, is_among, joined, letters, lower_bound, mentions, normal, spelling, substituted};
use crate::language::sheets::Traced;
use crate::language::sheets::traced::traced;

#[derive(Clone)]
pub(super) enum Line {
    Have(Traced),
    Take(Traced),
    /// A whole `let`, `obtain` or `without loss of generality`.
    Other(Traced),
    Block(Block),
}

/// How a supposition was brought in.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Opening {
    /// "Let" or "write", which may only name things.
    #[default]
    Let,
    Suppose,
    If,
    /// "Case 2".
    Case,
    /// To be contradicted.
    Contrary,
}

#[derive(Clone, Default)]
pub(super) struct Block {
    pub opening: Opening,
    pub condition: Traced,
    pub lines: Vec<Line>,
    /// What it has named.
    pub names: Vec<String>,
}

/// The base, the step, or the whole of a direct proof.
#[derive(Clone, Default)]
pub(super) struct Part {
    root: Block,
    /// The suppositions in force, outermost first.
    pub open: Vec<Block>,
}

/// Suppositions nest no deeper than this.
const NESTING_LIMIT: usize = 16;

impl Part {
    pub fn block(&mut self) -> &mut Block {
        self.open.last_mut().unwrap_or(&mut self.root)
    }

    pub fn is_empty(&self) -> bool {
        self.root.lines.is_empty() && self.open.is_empty()
    }

    pub fn names(&self, letter: &str) -> bool {
        self.open.iter().chain([&self.root]).any(|block| block.names.iter().any(|name| name == letter))
    }

    pub fn supposes(&self, condition: &str) -> bool {
        self.open.iter().any(|block| normal(&block.condition) == normal(condition))
    }

    /// Ends all suppositions but the first `kept`.
    pub fn close(&mut self, kept: usize) {
        while let Some(block) = self.open.split_off(self.open.len().saturating_sub(1).max(kept)).pop() {
            self.block().lines.push(Line::Block(block));
        }
    }

    /// Ends the case that a supposition about `condition` is the alternative to, if there is one.
    pub fn end_alternative(&mut self, opening: Opening, condition: &str) {
        let is_labelled = |block: &Block| block.opening == Opening::Case;
        let labelled = self.open.iter().rposition(is_labelled);
        let is_alike = |block: &Block| {
            let shares = letters(condition).iter().any(|letter| mentions(&block.condition, letter));
            shares && !block.lines.is_empty() && (block.opening == opening || opening == Opening::Case)
        };
        let floor = labelled.map_or(0, |at| at + 1);
        let alike = self.open[floor..].iter().rposition(is_alike).map(|at| at + floor);
        let alike = alike.filter(|at| opening != Opening::Case || self.open[*at].opening == Opening::If);
        if let Some(at) = labelled.filter(|_| opening == Opening::Case).or(alike) {
            self.close(at);
        }
    }

    pub fn suppose(&mut self, opening: Opening, condition: Traced) -> Option<()> {
        self.open.push(Block { opening, condition, ..Block::default() });
        (self.open.len() <= NESTING_LIMIT).then_some(())
    }

    pub fn lines(mut self) -> Vec<Line> {
        self.close(0);
        self.root.lines
    }
}

#[derive(Default)]
pub(super) struct Base {
    /// Empty for the least value.
    pub values: Vec<Traced>,
    pub part: Part,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Stage {
    #[default]
    Start,
    Base(usize),
    Step,
}

#[derive(Default)]
pub(super) struct Draft {
    /// The variable of the induction, unless the proof is read as a direct one.
    pub variable: Option<String>,
    pub is_strong: bool,
    pub stage: Stage,
    pub start: Part,
    pub bases: Vec<Base>,
    pub step: Part,
    /// The letter of the step, and how far above it the claim is last assumed.
    pub letter: Option<String>,
    pub assumed: Option<i64>,
    /// What the step supposes of its letter.
    pub bounds: Vec<Traced>,
    /// Formulas in the variable that are offered as the claim, in other words than its own.
    pub restated: Vec<Traced>,
}

impl Draft {
    pub fn part(&mut self) -> &mut Part {
        match self.stage {
            Stage::Start => &mut self.start,
            Stage::Base(index) => &mut self.bases[index].part,
            Stage::Step => &mut self.step,
        }
    }

    /// Goes to the base for `values`, or with none, to the latest.
    pub fn enter_base(&mut self, values: Vec<Traced>) {
        let has =
            |base: &Base, value: &Traced| base.values.iter().any(|other| Point::read(other) == Point::read(value));
        let known = self.bases.iter().rposition(|base| values.iter().all(|value| has(base, value)));
        let unnamed = self.bases.iter().position(|base| base.values.is_empty());
        let index = known.or(unnamed).unwrap_or(self.bases.len());
        if index == self.bases.len() {
            self.bases.push(Base::default());
        }
        if known.is_none() {
            let new = values.into_iter().filter(|value| !self.bases.iter().any(|base| has(base, value))).collect();
            self.bases[index].values = new;
        }
        self.stage = Stage::Base(index);
    }

    pub fn written(mut self, claim: &Claim) -> Traced {
        let Some(variable) = self.variable.take() else { return block(&traced!["proof"], &self.start.lines()) };
        let last = Point::at(self.letter.as_ref().unwrap_or(&variable), self.assumed.unwrap_or(0));
        let letter = Point { offset: 0, ..last.clone() };
        let (mut first, mut step) = (Vec::new(), Vec::new());
        // What comes before any heading is a base if it has no variable, and otherwise serves the step.
        for line in self.start.lines() {
            match line {
                Line::Have(fact) if !letters(&fact).is_empty() => {
                    step.push(Line::Have(substituted(&fact, &variable, &letter)))
                }
                Line::Have(_) | Line::Take(_) => first.push(line),
                _ => step.push(line),
            }
        }
        step.extend(self.restated.iter().map(|fact| Line::Have(substituted(fact, &variable, &last))));
        step.extend(self.step.lines());
        let least = claim.least(&variable).map(|least| least - last.offset);
        for condition in
            self.bounds.into_iter().filter(|bound| lower_bound(bound).is_none_or(|(_, low)| least < Some(low)))
        {
            step = vec![Line::Block(Block { condition, lines: step, ..Block::default() })];
        }
        if self.bases.is_empty() && !first.is_empty() {
            self.bases.push(Base::default());
        }
        let mut whole =
            traced!["proof by ", if self.is_strong { "strong " } else { "" }, "induction on ", variable, " {\n"];
        let mut is_first = true;
        for Base { values, part } in self.bases {
            let lines = std::mem::take(&mut first).into_iter().chain(part.lines()).collect::<Vec<_>>();
            if values.is_empty() && is_first {
                whole.append(&block(&traced!["base"], &lines));
            }
            for value in values {
                whole.append(&block(&traced!["base ", variable, " = ", value], &lines));
            }
            is_first = false;
        }
        traced![whole, block(&traced!["step ", last.written()], &step), "}\n"]
    }
}

fn block(heading: &Traced, lines: &[Line]) -> Traced {
    let mut whole = traced![heading, " {\n"];
    for line in lines {
        whole.append(&match line {
            Line::Have(fact) => have(fact),
            Line::Take(choices) => traced!["take ", choices, "\n"],
            Line::Other(text) => traced![text, "\n"],
            Line::Block(Block { opening, condition, lines, .. }) => {
                block(&traced![if *opening == Opening::Contrary { "suppose " } else { "case " }, condition], lines)
            }
        });
    }
    traced![whole, "}\n"]
}

/// Only the start of a `have` can name a side of the claim, so a chain is broken at any other.
fn have(fact: &Traced) -> Traced {
    let name = |side: &Traced| {
        let names = [("LHS", "left side"), ("RHS", "right side"), ("BOTH", "both sides")];
        let (_, name) = names.iter().find(|(short, _)| *short == &**side)?;
        Some(Traced::saying(name, side.origin().unwrap_or_default()))
    };
    let pieces = chain(fact);
    let mut chains = vec![vec![name(&pieces[0]).unwrap_or_else(|| pieces[0].clone())]];
    for link in pieces.windows(3).step_by(2) {
        let Some(side) = name(&link[2]) else {
            chains.last_mut().into_iter().for_each(|chain| chain.extend_from_slice(&link[1..]));
            continue;
        };
        // `LHS = RHS` only says that the claim holds.
        if name(&link[0]).is_none() {
            let sign = spelling(&link[1]);
            let turned = if is_among(sign, "< <=") { sign.replace('<', ">") } else { sign.replace('>', "<") };
            chains.push(vec![
                side.clone(),
                Traced::saying(&turned, link[1].origin().unwrap_or_default()),
                link[0].clone(),
            ]);
        }
        chains.push(vec![side]);
    }
    let mut whole = Traced::default();
    for chain in chains.iter().filter(|chain| chain.len() > 1 || pieces.len() == 1) {
        whole.append(&traced!["have ", joined(chain), "\n"]);
    }
    whole
}
