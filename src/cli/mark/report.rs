//! The marks of a class, as CSV and as a summary.

use itertools::Itertools;

use super::class::Class;
use crate::algebra::Order;
use crate::language::cell::excerpt;
use crate::output::printable;
use crate::{Mark, Marked};

const MARKS: [Mark; 6] = [Mark::Right, Mark::Wrong, Mark::Incomplete, Mark::Blank, Mark::Unreadable, Mark::Undecided];
/// How many wrong answers are shown for each exercise.
const COMMONEST: usize = 3;
const LONGEST_SHOWN: usize = 60;

/// The marks of each student's answers.
pub(super) type Marks<'a> = [Vec<&'a Marked>];

/// A cell that no spreadsheet takes for a formula, even one that cuts the line at its semicolons.
fn inert(text: &str) -> String {
    let is_formula = |part: &str| {
        part.trim_start_matches(|c: char| c.is_whitespace() || c == '"').starts_with(|c| "=+-@＝＋－＠".contains(c))
    };
    printable(text).split(';').map(|part| if is_formula(part) { format!("'{part}") } else { part.to_owned() }).join(";")
}

pub(super) fn csv(class: &Class, marks: &Marks) -> String {
    let mut writer = csv::Writer::from_writer(Vec::new());
    let mut write = |row: [&str; 4]| writer.write_record(row.map(inert)).expect("memory takes any row");
    write(["student", "exercise", "mark", "feedback"]);
    for (student, marks) in class.students.iter().zip(marks) {
        for (exercise, marked) in class.exercises.iter().zip(marks) {
            write([&student.name, exercise, &marked.mark.to_string(), &marked.feedback]);
        }
    }
    String::from_utf8_lossy(&writer.into_inner().expect("memory takes any row")).into_owned()
}

pub(super) fn summary(class: &Class, marks: &Marks) -> String {
    let mut lines = Vec::new();
    for (place, exercise) in class.exercises.iter().enumerate() {
        let cells = class.students.iter().zip(marks).map(|(student, marks)| (&student.answers[place], marks[place]));
        lines.push(format!("Exercise {exercise}: {}", counts(cells.clone().map(|(_, marked)| marked))));
        // A long answer is a proof, and those go together that fail at the same link.
        let wrong = cells.filter(|(_, marked)| marked.mark == Mark::Wrong).map(|(answer, marked)| {
            let shown = if answer.len() <= LONGEST_SHOWN { excerpt(answer) + "    " } else { String::new() };
            shown + &marked.feedback
        });
        let squeezed = |line: &String| line.replace(' ', "");
        let tally = wrong.clone().counts_by(|line| squeezed(&line));
        let mut commonest = wrong.unique_by(squeezed).collect_vec();
        commonest.order_by(|line| usize::MAX - tally[&squeezed(line)]);
        lines.extend(commonest.iter().take(COMMONEST).map(|line| format!("{:5} x {line}", tally[&squeezed(line)])));
    }
    let students = if marks.len() == 1 { "1 student".to_owned() } else { format!("{} students", marks.len()) };
    lines.extend([String::new(), format!("{students}: {}", counts(marks.iter().flatten().copied()))]);
    lines.iter().map(|line| printable(line) + "\n").collect()
}

fn counts<'a>(marks: impl Iterator<Item = &'a Marked>) -> String {
    let tally = marks.counts_by(|marked| marked.mark);
    let counts = MARKS.iter().filter_map(|mark| Some(format!("{} {mark}", tally.get(mark)?))).join(", ");
    if counts.is_empty() { "no answer".to_owned() } else { counts }
}
