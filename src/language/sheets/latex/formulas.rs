//! Mathematics, without what only changes its look.

use super::tokens::{Cursor, Kind, Token, among, length_until, spelling};
use crate::language::sheets::Traced;
use crate::logic::{Diagnostic, Span};

pub(super) const DEEPEST: usize = 32;

const FONTS: &str = "bf it em rm sf tt sl sc bfseries itshape rmfamily sffamily ttfamily slshape scshape upshape mdseries \
    normalfont tiny scriptsize footnotesize small normalsize large Large LARGE huge Huge boldmath unboldmath";
pub(super) const TEXTS: &str =
    "text textrm textbf textit textsf texttt textsl textsc textup textmd textnormal emph mbox hbox";
const UNWRAPPED: &str = "mathrel mathbin mathop mathord ensuremath boxed smash";
pub(super) const SPACES: &str =
    ", ; : > quad qquad enspace enskip thinspace space hfill hfil dotfill hrulefill nobreakspace";

/// How many arguments a command has, if neither it nor they print a word.
pub(super) fn silent(command: &str) -> Option<usize> {
    let commands = [
        FONTS,
        "! / - @ relax xspace limits nolimits displaystyle textstyle scriptstyle nonumber notag qedhere allowbreak nobreak strut mathstrut \
            noindent indent centering raggedright raggedleft ignorespaces unskip leavevmode sloppy maketitle tableofcontents \
            makeatletter makeatother printanswers noprintanswers addpoints droppoints displaybreak hrule appendix",
        "hspace vspace phantom hphantom vphantom color index tag label pagestyle thispagestyle usepackage documentclass \
            author date theoremstyle setlist geometry hypersetup fillwithlines fillwithdottedlines makeemptybox hint \
            lhead chead rhead lfoot cfoot rfoot fancyhead fancyfoot fancyhf pagenumbering linespread newcounter \
            bibliographystyle bibliography needspace textcolor colorbox href",
        "setlength addtolength rule fontsize markboth epigraph",
        "definecolor addcontentsline firstpageheader runningheader firstpagefooter runningfooter header footer",
    ];
    commands.iter().position(|names| among(command, names)).map(|place| place.saturating_sub(1))
}

pub(super) fn space(text: &mut Traced, span: Span) {
    if !text.ends_with([' ', '\n']) {
        text.push(" ", span);
    }
}

/// What a reference to a label prints.
pub(super) type References<'a> = &'a dyn Fn(&str, &[Token]) -> Option<String>;

pub(super) struct Formula<'a> {
    pub text: Traced,
    pub references: References<'a>,
}

impl Formula<'_> {
    /// Adds mathematics, or the words within it if `is_words`.
    pub fn add(&mut self, tokens: &[Token], is_words: bool, depth: usize) -> Result<(), Diagnostic> {
        let mut rest = Cursor(tokens);
        while let Some(token) = rest.next() {
            let span = token.span;
            let fault = |message: &str| Err(Diagnostic::new(message).label(span, ""));
            if depth > DEEPEST {
                return fault(&format!("this passes the limit of {DEEPEST} groups, one inside another"));
            }
            match &token.kind {
                Kind::Fault(message) => return fault(message),
                Kind::Space(_) | Kind::Paragraph => space(&mut self.text, span),
                Kind::Begin(name) | Kind::End(name) if among(name, "aligned split gathered") => {
                    space(&mut self.text, span)
                }
                Kind::Open | Kind::Close if is_words => {}
                Kind::Open
                    if self.text.trim_end().ends_with("\\in")
                        && rest.0.first().is_some_and(|set| set.command() == Some("mathbb")) =>
                {
                    let length = length_until(rest.0.iter(), |kind| *kind == Kind::Close).unwrap_or(0);
                    self.add(rest.take(length), false, depth + 1)?;
                    rest.next();
                }
                Kind::Dollar | Kind::Command(_) if is_words && among(&token.spelling(), "$ \\(") => {
                    let closer = if token.kind == Kind::Dollar { Kind::Dollar } else { Kind::Command(")".into()) };
                    let Some(length) = length_until(rest.0.iter(), |kind| *kind == closer) else {
                        return fault("this formula never ends");
                    };
                    self.text.push("} ", span);
                    self.add(rest.take(length), false, depth + 1)?;
                    self.text.push(" \\text{", rest.next().map_or(span, |closer| closer.span));
                }
                Kind::Dollar => return fault("this `$` stands inside a formula"),
                Kind::Command(name) => self.command(name, span, &mut rest, is_words, depth)?,
                _ => self.text.push(&token.spelling(), span),
            }
        }
        Ok(())
    }

    fn command(
        &mut self,
        name: &str,
        span: Span,
        rest: &mut Cursor,
        is_words: bool,
        depth: usize,
    ) -> Result<(), Diagnostic> {
        let mut ahead = *rest;
        if name == "tag" {
            rest.eat(&Kind::Char('*'));
            let tag = rest.argument();
            // A tag of several words is a reason or a condition rather than a number.
            let words = spelling(tag);
            if (words.contains([' ', '=', '<', '>']) || words.contains("\\ge") || words.contains("\\le"))
                && !words.contains("mark")
            {
                self.text.push(" \\text{(", span);
                self.add(tag, true, depth + 1)?;
                self.text.push(")}", span);
            }
        } else if let Some(count) = silent(name).filter(|_| name != "hspace") {
            rest.skip_arguments(count);
        } else if name == " " || name == "hspace" || among(name, SPACES) {
            rest.skip_arguments((name == "hspace").into());
            let is_digit = |character: char| character.is_ascii_digit();
            let digits = rest.0.iter().take(4).take_while(|token| matches!(token.kind, Kind::Char('0'..='9'))).count();
            if among(name, "quad qquad hspace hfill") && !is_words && self.parts_operands(*rest) {
                self.text.push(", ", span);
            } else if !(name == "," && digits == 3 && self.text.ends_with(is_digit)) {
                space(&mut self.text, span);
            }
        } else if among(name, TEXTS) {
            let (before, after) = if is_words { ("", "") } else { ("\\text{", "}") };
            self.text.push(before, span);
            self.add(rest.argument(), true, depth + 1)?;
            self.text.push(after, span);
        } else if among(name, UNWRAPPED) && !is_words {
            match rest.argument() {
                [bar] if bar.kind == Kind::Char('|') && name == "mathrel" => self.text.push("\\mid ", bar.span),
                inner => {
                    self.add(inner, false, depth + 1)?;
                    if inner.last().is_some_and(|last| last.command().is_some()) {
                        space(&mut self.text, span);
                    }
                }
            }
        } else if name.ends_with("ref")
            && let Some(printed) = (self.references)(name, ahead.argument())
        {
            *rest = ahead;
            self.text.push(&printed, span);
        } else {
            if name == "\\" {
                rest.skip_leading();
            }
            // A dollar sign would end the formula.
            self.text.push(&if name == "$" { "\\textdollar".into() } else { format!("\\{name}") }, span);
            let follows = rest.0.first().is_some_and(|next| match &next.kind {
                Kind::Char(first) => first.is_alphabetic(),
                Kind::Command(name) if name.ends_with("limits") => {
                    rest.0.get(1).is_some_and(|after| matches!(after.kind, Kind::Char('a'..='z' | 'A'..='Z')))
                }
                Kind::Command(name) => silent(name).is_some() || among(name, UNWRAPPED),
                _ => false,
            });
            if follows && name.starts_with(char::is_alphabetic) {
                self.text.glue(" ");
            }
        }
        Ok(())
    }

    /// Whether a wide space here stands between two expressions, which would be a product without it.
    fn parts_operands(&self, rest: Cursor) -> bool {
        let before = self.text.trim_end();
        let word = before.trim_end_matches(|last: char| last.is_ascii_alphabetic());
        let joiners = "le leq ge geq ne neq equiv mid pmod bmod mod implies iff Rightarrow Leftrightarrow Longrightarrow \
            Longleftrightarrow to land lor wedge vee cdot times \\ qed square blacksquare Box";
        let is_joiner = |name: &str| among(name, joiners) || among(name, TEXTS) || silent(name).is_some();
        let ends_operand = match word.ends_with('\\') {
            true => word.len() < before.len() && !is_joiner(&before[word.len()..]),
            false if before.ends_with('}') => {
                !before.rsplit_once('{').is_some_and(|(head, _)| head.ends_with("\\text"))
            }
            false => before.ends_with(|last: char| last.is_alphanumeric() || ")]!|".contains(last)),
        };
        let is_blank =
            |token: &&Token| token.is_space() || token.command().is_some_and(|name| name == " " || among(name, SPACES));
        ends_operand
            && rest.0.iter().take(DEEPEST).find(|token| !is_blank(token)).is_some_and(|next| match &next.kind {
                Kind::Char(first) => first.is_alphanumeric() || "([|".contains(*first),
                Kind::Command(name) => !is_joiner(name),
                kind => *kind == Kind::Open,
            })
    }
}
