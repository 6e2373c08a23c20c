//! Names each exercise, and gives it its stems, its tails and its proof.

use std::ops::Range;

use itertools::Itertools;

use super::context::{Reach, Setting, Use, is_mathematical, laid_down};
use super::lists::{are_exercises, attach, claim, is_condition, joint_fault, pass_over, unnested};
use super::typed::{gathered, with_parts};
use super::words::{Words, joined, paragraphs, sentences, without_asides};
use super::{Block, Entry, fault_in, flattened, letter, roman};
use crate::language::sheets::{Document, Item, Traced};
use crate::logic::Diagnostic;

/// The most passages that may stand ready to bear on later exercises.
const MOST_SETTINGS: usize = 200;
const MOST_ITEMS: usize = 1000;
/// The most bytes that an exercise may take from the text around it.
const MOST_SHARED: usize = 5000;

/// What a part takes from the exercise that it is in.
#[derive(Clone, Default)]
struct Shared {
    name: String,
    heading: String,
    title: Option<String>,
    depth: usize,
    stems: Vec<Traced>,
    tails: Vec<Traced>,
    fault: Option<Diagnostic>,
}

#[derive(Default)]
struct Walk {
    document: Document,
    count: usize,
    /// Each with the level of the section that it ends with.
    settings: Vec<(Setting, Option<usize>)>,
    /// The level of the section in hand, and its first item.
    level: Option<usize>,
    first: usize,
    /// A fault in the prose of this section, which may have hidden a condition.
    fault: Option<Diagnostic>,
}

pub(crate) fn document(blocks: Vec<Block>) -> Document {
    let mut walk = Walk::default();
    let blocks = gathered(blocks, false);
    let has_numbered = blocks.iter().any(|block| match block {
        Block::List(entries) => entries.iter().any(|entry| entry.heading.is_some()),
        _ => matches!(block, Block::Exercise(_)),
    });
    // The paragraph just read, and the items that a proof here would be of.
    let (mut lead, mut last) = (Traced::default(), 0..0);
    // How many settings were there before that paragraph.
    let mut lead_settings = 0;
    let mut blocks = blocks.into_iter().peekable();
    while let Some(block) = blocks.next() {
        let before = std::mem::take(&mut lead);
        let start = walk.document.items.len();
        match block {
            Block::Text(text) | Block::Interlude(text) => {
                let text = claim(&[Block::Text(text)]);
                lead_settings = walk.settings.len();
                // "where n is odd" goes on with the sentence of the list before it.
                let words = Words::of(&text);
                let goes_on = before.is_empty()
                    && words.starts("where here for-all for-every for-each whenever provided in-each-case")
                    && is_mathematical(&text);
                if !last.is_empty() && (goes_on || words.starts("hint hints")) {
                    add_tail(&mut walk.document.items[last.clone()], &text);
                } else {
                    walk.prose(&text);
                    // With no exercise to lead into, it can only be about those before it.
                    if before.is_empty()
                        && Setting::wide(&text).is_none()
                        && matches!(blocks.peek(), None | Some(Block::Heading(..)))
                        && let Some(setting) = Setting::bearing(&text, Reach::Loose)
                    {
                        look_back(&mut walk.document.items[last.clone()], &setting);
                    }
                }
                lead = text;
                continue;
            }
            Block::Heading(level, text) => {
                if walk.level.is_none() && level == 0 {
                    walk.document.title = Some(text.to_string());
                }
                walk.settings.retain(|(_, ends)| ends.is_none_or(|ends| ends < level));
                walk.fault = walk.fault.take().filter(|_| walk.level.is_none());
                (walk.level, walk.first) = (Some(level), start);
                let words = Words::of(&text);
                if words.asks() && !words.has("proof-of proofs-of") || is_condition(&text) || words.has("instructions")
                {
                    walk.keep(Setting::bearing(&text, Reach::Firm));
                    lead = text;
                }
            }
            Block::List(entries) if are_exercises(&entries, &before, has_numbered) => {
                let governing = Setting::wide(&before).is_none_or(|wide| wide.text.len() < before.len());
                let lead = Setting::bearing(&before, Reach::Total).filter(|_| governing);
                let after = if let Some(Block::Text(text)) = blocks.peek() {
                    claim(&[Block::Text(text.clone())])
                } else {
                    Traced::default()
                };
                let fault = lead.as_ref().and_then(|lead| joint_fault(&lead.text, &entries, &after));
                let (is_single, count) = (entries.len() == 1, walk.settings.len());
                for entry in entries {
                    walk.exercise(entry, lead.as_ref(), fault.clone());
                }
                last = start..walk.document.items.len();
                walk.settings[lead_settings.min(count)..count].iter_mut().for_each(|(setting, _)| setting.loosen());
                if let Some(Block::Proof(proof)) = blocks.next_if(|next| !is_single && matches!(next, Block::Proof(_)))
                {
                    pass_over(&mut walk.document.items[last.clone()], &proof);
                }
                continue;
            }
            Block::List(entries) => entries.iter().for_each(|entry| walk.prose(&claim(&entry.blocks))),
            Block::Exercise(entry) => {
                walk.exercise(entry, None, None);
                last = start..walk.document.items.len();
                // Its end is marked, so what follows is not its tail.
                lead = Traced::saying(".", Default::default());
                continue;
            }
            Block::Proof(proof) => {
                walk.notice(&flattened(&proof.blocks), false);
                let of = proof
                    .title
                    .as_ref()
                    .and_then(|title| title.strip_prefix("Proof of ").or(title.strip_prefix("Solution to ")));
                let items = &mut walk.document.items;
                match of.filter(|of| of.contains(|character: char| character.is_numeric() || character == '?')) {
                    Some(of) => {
                        let place =
                            items.iter().rposition(|item| item.heading.as_deref() == Some(of.trim_end_matches('.')));
                        attach(place.map_or(&mut [], |place| &mut items[place..=place]), proof);
                    }
                    None => attach(&mut items[last.clone()], proof),
                }
            }
            Block::Definition(blocks) => {
                let text = claim(&blocks);
                walk.keep(Setting::wide(&text).or_else(|| Setting::definition(text)));
            }
            Block::Convention(blocks) => {
                let mut setting = Setting::new(claim(&blocks), Reach::Firm);
                setting.is_lasting = true;
                walk.keep(Some(setting));
            }
            Block::Aside(blocks) => walk.notice(&claim(&blocks), true),
            aside @ (Block::Hint(_) | Block::Figure(_)) => {
                if let Block::Hint(_) = aside {
                    add_tail(&mut walk.document.items[last.clone()], &flattened(&[aside]));
                }
                lead = before;
                continue;
            }
            Block::Fault(fault) => {
                walk.fault.get_or_insert(fault.clone());
                walk.document.faults.push(fault);
            }
        }
        last = 0..0;
    }
    walk.document
}

/// To take both of two passages on one letter could make a claim hold of nothing.
fn twice(earlier: &Setting) -> Diagnostic {
    Diagnostic::new("a letter is introduced twice, and it is unclear whether this still holds")
        .label(earlier.text.origin().unwrap_or_default(), "")
}

fn words_of(item: &Item) -> Traced {
    joined(item.stems.iter().chain([&item.text]).chain(&item.tails), " ")
}

fn add_tail(items: &mut [Item], text: &Traced) {
    for item in items.iter_mut().filter(|_| !text.is_empty()) {
        item.tails.push(text.clone());
        limit(&mut item.stems, &mut item.tails, &mut item.fault);
    }
}

fn look_back(items: &mut [Item], setting: &Setting) {
    for item in items.iter_mut().filter(|item| item.fault.is_none()) {
        let own = words_of(item);
        if !own.contains(&*setting.text) && setting.is_for(&Use::of(&own)) {
            item.tails.push(setting.text.clone());
            limit(&mut item.stems, &mut item.tails, &mut item.fault);
        }
    }
}

fn limit(stems: &mut Vec<Traced>, tails: &mut Vec<Traced>, fault: &mut Option<Diagnostic>) {
    if stems.iter().chain(&*tails).map(|text| text.len()).sum::<usize>() > MOST_SHARED {
        let place = stems.drain(..).chain(tails.drain(..)).find_map(|text| text.origin()).unwrap_or_default();
        let message = format!("the words that bear on this exercise pass the limit of {MOST_SHARED} bytes");
        *fault = Some(Diagnostic::new(message).label(place, ""));
    }
}

impl Walk {
    fn keep(&mut self, setting: Option<Setting>) {
        let Some(setting) = setting else { return };
        if self.settings.len() >= MOST_SETTINGS {
            let message =
                format!("the sheet passes the limit of {MOST_SETTINGS} passages that may bear on an exercise");
            self.fault = Some(Diagnostic::new(message).label(setting.text.origin().unwrap_or_default(), ""));
            return;
        }
        if setting.looks_back {
            let is_global = Words::of(&setting.text).has("this-sheet all-questions questions problems exercises above");
            look_back(
                &mut self.document.items[if is_global && setting.is_lasting { 0 } else { self.first }..],
                &setting,
            );
        }
        let ends = self.level.filter(|_| !setting.is_lasting);
        self.settings.push((setting, ends));
    }

    fn prose(&mut self, text: &Traced) {
        let at_head = self.first == self.document.items.len();
        for paragraph in paragraphs(text) {
            let wide = Setting::wide(&paragraph);
            let end =
                wide.as_ref().and_then(|wide| paragraph.find(&*sentences(&wide.text)[0])).unwrap_or(paragraph.len());
            self.keep(Setting::passing(&paragraph.slice(0..end), at_head));
            self.keep(wide);
        }
    }

    /// Keeps what an exercise, a proof or a remark lays down for the others.
    fn notice(&mut self, text: &Traced, is_remark: bool) {
        for paragraph in paragraphs(text) {
            let is_plain = |wide: &Setting| {
                is_remark
                    || Words::of(&wide.text)
                        .has("from-now-on henceforth throughout questions problems exercises this-sheet")
            };
            self.keep(Setting::wide(&paragraph).filter(is_plain));
        }
    }

    fn exercise(&mut self, mut entry: Entry, lead: Option<&Setting>, fault: Option<Diagnostic>) {
        self.count += 1;
        let interludes = entry.blocks.extract_if(.., |block| matches!(block, Block::Interlude(_))).collect_vec();
        let start = self.document.items.len();
        let shared = Shared { name: self.count.to_string(), fault: fault.or(self.fault.clone()), ..Shared::default() };
        self.entry(entry, shared);
        let mut texts = Vec::new();
        for item in &mut self.document.items[start..] {
            let own = words_of(item);
            let mut taken = lead.into_iter().filter(|lead| lead.is_for(&Use::of(&own))).collect_vec();
            let mut used = Use::of(&joined(taken.iter().map(|lead| &lead.text).chain([&own]), " "));
            for (setting, _) in self.settings.iter().rev() {
                if setting.is_for(&used) && !taken.iter().any(|later| later.text.contains(&*setting.text)) {
                    if taken.iter().any(|later| later.replaces(setting)) {
                        item.fault.get_or_insert_with(|| twice(setting));
                    }
                    used.extend(setting);
                    taken.push(setting);
                }
            }
            item.stems.splice(0..0, taken.iter().rev().map(|setting| setting.text.clone()));
            limit(&mut item.stems, &mut item.tails, &mut item.fault);
            texts.push(own);
        }
        texts.iter().flat_map(paragraphs).unique_by(|text| text.to_string()).for_each(|text| self.notice(&text, false));
        self.keep(Setting::bearing(&flattened(&interludes), Reach::Firm));
    }

    fn entry(&mut self, entry: Entry, mut shared: Shared) {
        let Entry { heading, label, title, span, blocks } = entry;
        if self.document.items.len() >= MOST_ITEMS {
            let message = format!("the sheet passes the limit of {MOST_ITEMS} exercises");
            if self.document.faults.last().is_none_or(|last| last.message != message) {
                self.document.faults.push(Diagnostic::new(message).label(span, "this and the rest are not read"));
            }
            return;
        }
        let own = label.as_ref().map(|label| without_asides(label).to_string()).or(heading).unwrap_or_default();
        let own = own.trim_end_matches(['.', ':']);
        shared.heading += &match own {
            "" if shared.depth == 0 => shared.name.clone(),
            _ if shared.depth == 0 || own.is_empty() => own.to_owned(),
            _ => format!("({})", own.trim_matches(['(', ')'])),
        };
        let title = title.map(|title| claim(&[Block::Text(title)])).filter(|title| !title.is_empty());
        for words in label.iter().chain(&title) {
            if is_condition(words) || Words::of(words).starts("prove disprove show find true-or-false") {
                shared.stems.push(words.clone());
            }
        }
        shared.title = title.map(|title| title.to_string()).or(shared.title);
        let blocks = gathered(unnested(blocks), true);
        // Typed parts go two deep, as `(a)` and `(i)`.
        let blocks = if shared.depth < 2 { with_parts(blocks) } else { blocks };
        let (proofs, blocks): (Vec<_>, Vec<_>) = blocks.into_iter().partition(|block| matches!(block, Block::Proof(_)));
        let start = self.document.items.len();
        if blocks.iter().any(|block| matches!(block, Block::List(_))) {
            self.parts(blocks, shared);
        } else {
            let text = claim(&blocks);
            let is_name = shared.heading.replace(['(', ')'], "") == shared.name;
            self.document.items.push(Item {
                heading: Some(shared.heading).filter(|_| !is_name),
                name: shared.name,
                title: shared.title,
                span: text.origin().unwrap_or(span),
                stems: shared.stems,
                text,
                tails: shared.tails,
                proof: None,
                shared_proof: None,
                fault: fault_in(&blocks).cloned().or(shared.fault),
            });
        }
        for proof in proofs {
            if let Block::Proof(proof) = proof {
                attach(&mut self.document.items[start..], proof);
            }
        }
    }

    fn parts(&mut self, blocks: Vec<Block>, mut shared: Shared) {
        let (mut passages, mut lists) = (vec![Vec::new()], Vec::new());
        for block in blocks {
            if let Block::List(entries) = block {
                lists.push(entries);
                passages.push(Vec::new());
            } else {
                passages[lists.len()].push(block);
            }
        }
        shared.fault = passages.iter().find_map(|blocks| fault_in(blocks)).cloned().or(shared.fault);
        let passages = passages.iter().map(|blocks| claim(blocks)).collect_vec();
        let (last, start) = (lists.len(), self.document.items.len());
        shared.tails.splice(0..0, Some(passages[last].clone()).filter(|tail| !tail.is_empty()));
        let mut count = 0;
        for (place, entries) in lists.into_iter().enumerate() {
            let (stem, after) = (&passages[place], &passages[place + 1]);
            if place > 0 {
                let [later, earlier] =
                    [stem.clone(), joined(&shared.stems, " ")].map(|text| Setting::new(text, Reach::Firm));
                shared.fault = shared.fault.or_else(|| later.replaces(&earlier).then(|| twice(&earlier)));
            }
            shared.stems.extend(Some(stem.clone()).filter(|stem| !stem.is_empty()));
            shared.fault = shared.fault.or_else(|| joint_fault(stem, &entries, after));
            let looks_back = after.starts_with(char::is_lowercase) || Words::of(after).has("here above");
            for mut entry in entries {
                count += 1;
                limit(&mut shared.stems, &mut shared.tails, &mut shared.fault);
                let interludes =
                    entry.blocks.extract_if(.., |block| matches!(block, Block::Interlude(_))).collect_vec();
                let mut part = Shared { depth: shared.depth + 1, ..shared.clone() };
                let numeral = if shared.depth.is_multiple_of(2) { letter(count) } else { roman(count) };
                part.name += &numeral;
                entry.heading.get_or_insert(numeral);
                if place + 1 < last && looks_back {
                    part.tails.insert(0, after.clone());
                }
                self.entry(entry, part);
                shared.stems.extend(Some(claim(&interludes)).filter(|stem| !stem.is_empty()));
            }
        }
        self.relate(start..self.document.items.len());
    }

    /// One part may speak for them all, or lay down what a later one takes for granted.
    fn relate(&mut self, parts: Range<usize>) {
        let items = &mut self.document.items[parts];
        let wide = items.iter().filter_map(|item| Setting::wide(&item.text)).take(MOST_SETTINGS).collect_vec();
        let mut earlier: Vec<Setting> = Vec::new();
        for item in items {
            let own = words_of(item);
            item.tails.extend(wide.iter().map(|wide| &wide.text).filter(|text| !own.contains(&***text)).cloned());
            limit(&mut item.stems, &mut item.tails, &mut item.fault);
            // The stem may say that n is an integer, and an earlier part that it is odd.
            let used = Use::of(&item.text);
            if let Some(setting) = earlier.iter().rev().take(MOST_SETTINGS).find(|setting| setting.is_for(&used)) {
                let fault = Diagnostic::new("this part may rest on what an earlier part supposes").label(item.span, "");
                let fault = fault.label(setting.text.origin().unwrap_or_default(), "supposed here");
                item.fault.get_or_insert(fault.help("put it before the parts, or say it again in this one"));
            }
            earlier.extend(laid_down(&item.text));
        }
    }
}
