//! The rows of a CSV file, each with its line.

use csv::{ReaderBuilder, StringRecord};

pub(super) struct Row {
    pub line: usize,
    pub cells: StringRecord,
    pub has_open_quote: bool,
}

pub(super) fn rows(text: &str, delimiter: u8) -> impl Iterator<Item = Row> {
    let bytes = text.as_bytes();
    let mut reader = ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(bytes);
    let (mut counted, mut line) = (0, 1);
    std::iter::from_fn(move || {
        // The reader's own count of lines stops short of blank lines and of the LF in a CRLF.
        let from = reader.position().byte() as usize;
        let start = from + bytes[from..].iter().take_while(|byte| b"\r\n".contains(byte)).count();
        let ends_line = |&at: &usize| bytes[at] == b'\n' || (bytes[at] == b'\r' && bytes.get(at + 1) != Some(&b'\n'));
        line += (counted..start).filter(ends_line).count();
        counted = start;
        let mut cells = StringRecord::new();
        // Text in memory, with rows of any length, gives no error.
        reader.read_record(&mut cells).ok().filter(|&found| found)?;
        let raw = text.get(start..reader.position().byte() as usize).unwrap_or_default().trim_end();
        let has_open_quote = raw.contains(['\r', '\n']) && raw.matches('"').count() % 2 == 1;
        Some(Row { line, cells, has_open_quote })
    })
}

pub(super) fn bare(cell: &str) -> &str {
    cell.trim_matches(|c: char| c.is_whitespace() || matches!(c, '"' | '\u{feff}' | '\u{200b}'))
}
