//! A table as JSON: its schema, and its entries.

use clap::ValueEnum;
use schemars::JsonSchema;
use serde::Deserialize;

use super::sheet::{Cell, Sheet};
use crate::cli::table::Spec;
use crate::output::table::Subject;
use crate::tables::forms::Form;

/// A table of Bernoulli numbers or of power sums. Fractions are strings, in lowest terms.
#[derive(Deserialize, JsonSchema)]
pub(in crate::cli) struct Table {
    #[schemars(extend("const" = 1))]
    format: u32,
    #[serde(flatten)]
    content: Content,
}

#[derive(Deserialize, JsonSchema)]
#[serde(tag = "table", rename_all = "lowercase")]
enum Content {
    Bernoulli {
        /// The value of B_1.
        #[schemars(extend("enum" = ["-1/2", "1/2"]))]
        b1: String,
        rows: Vec<BernoulliNumber>,
    },
    Faulhaber {
        #[schemars(extend("enum" = ["expanded", "factored", "triangular", "rising"]))]
        form: String,
        rows: Vec<PowerSum>,
    },
}

#[derive(Deserialize, JsonSchema)]
struct BernoulliNumber {
    n: u32,
    value: String,
}

/// The polynomial equal to 1^k + ... + n^k.
#[derive(Deserialize, JsonSchema)]
struct PowerSum {
    k: u32,
    /// In the problem language. The expanded form has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    formula: Option<String>,
    /// Those that are not 0, highest power first.
    terms: Vec<Term>,
}

/// A multiple of n^power, N^power or rising(n, power), once the fixed factors of the form are taken out.
#[derive(Deserialize, JsonSchema)]
struct Term {
    power: u32,
    coefficient: String,
}

/// The line of each occurrence of a key.
fn lines<'a>(text: &'a str, key: &'a str) -> impl Iterator<Item = usize> {
    let found = (1..).zip(text.lines()).flat_map(move |(line, text)| text.matches(key).map(move |_| line));
    found.chain(std::iter::repeat(1))
}

pub(super) fn read(text: &str, spec: &Spec) -> Result<Sheet, String> {
    let Table { format, content } = serde_json::from_str(text)
        .map_err(|fault| format!("it is not the JSON that `gnomon schema table` describes: {fault}"))?;
    let mut sheet = Sheet::default();
    match (content, spec.subject()) {
        _ if format != 1 => return Err(format!("it has format {format}, and this release reads format 1")),
        (Content::Bernoulli { b1, rows }, Subject::Bernoulli { .. }) => {
            sheet.has_positive_b1 = b1 == "1/2";
            for (row, line) in rows.into_iter().zip(lines(text, "\"n\"")) {
                sheet.entries.entry(vec![row.n]).or_default().push(Cell { line, text: row.value });
            }
        }
        (Content::Faulhaber { form, rows }, Subject::Faulhaber(_)) => {
            sheet.form = Some(Form::from_str(&form, true).map_err(|_| format!("`{form}` is no form of a power sum"))?);
            for (row, line) in rows.into_iter().zip(lines(text, "\"k\"")) {
                if let Some(text) = row.formula.or_else(|| row.terms.is_empty().then(|| "0".to_owned())) {
                    sheet.formulas.entry(row.k).or_default().push(Cell { line, text });
                }
                for Term { power, coefficient } in row.terms {
                    sheet.entries.entry(vec![row.k, power]).or_default().push(Cell { line, text: coefficient });
                }
            }
        }
        _ => return Err("it holds the other table".to_owned()),
    }
    Ok(sheet)
}
