//! Marking one answer through the library, and a class through the program.

use gnomon::Mark::{Blank, Incomplete, Right, Undecided, Unreadable, Wrong};
use gnomon::{Key, Mark, Options};

use crate::command_line::Desk;

const QUIZ: &str = include_str!("../../docs/examples/quiz.gnomon");

fn key(source: &str) -> Key {
    let mut options = Options::default();
    options.timeout *= 60;
    Key::new(source, &options)
}

fn assert_marks(question: &str, cases: &[(Mark, &[&str])]) {
    let key = key(&format!("exercise 1 {{\n{question}\n}}"));
    for (mark, answers) in cases {
        for answer in *answers {
            let marked = key.mark("1", answer).unwrap();
            assert_eq!(marked.mark, *mark, "`{answer}` for `{question}`: {}", marked.feedback);
            assert_eq!(marked.feedback.is_empty(), matches!(mark, Right | Blank), "{answer}");
        }
    }
}

#[test]
fn a_formula_is_right_if_it_is_equal_and_closed() {
    assert_marks(
        "derive sum(i^2, i = 1..n)",
        &[
            (Right, &["n(n+1)(2n+1)/6", "S_n = n^3/3 + n²/2 + n/6", r"$\boxed{\frac{n(n+1)(2n+1)}{6}}$"]),
            (Wrong, &["n(2n-1)", "n^2(n+1)(2n+1)/(6n)", "n(n+1)(2n+1)/6 + k - k", "n(n+1)(2n+1)/6 + floor(n/1000)"]),
            (Incomplete, &["1 + 4 + ... + n^2", "sum(k^2, k = 1..n)", "faulhaber(2, n)"]),
            (Blank, &["", " \u{a0}", "-"]),
        ],
    );
    assert_marks("let a(n+1) = 2a(n)  derive a(n)", &[(Right, &["a(0)*2^n", "a_0 2^n"]), (Wrong, &["2^n"])]);
    assert_marks(
        "fit 1, 4, 9, 16, 25",
        &[(Right, &["a_n = n*n"]), (Wrong, &["2n-1"]), (Undecided, &["n^2 + (n-1)(n-2)(n-3)(n-4)(n-5)"])],
    );
}

#[test]
fn a_cell_is_only_data() {
    let (deep, long) = ("(".repeat(1500), "n+".repeat(5000));
    assert_marks(
        "derive sum(i^2, i = 1..n)",
        &[
            (Unreadable, &["0 or true", "0 for n = 0", "n) for n = (0", "0 # x", "n\nlet f = 1", "n\nprove 1 < 2"]),
            (Unreadable, &["S(n+1) = n(n+1)(2n+1)/6", "n(n+1)(2n+1)/6 to 3 digits", "n2", "#NAME?", &deep, &long]),
            (Undecided, &["9^9^9^9"]),
        ],
    );
}

#[test]
fn an_answer_sees_the_definitions_of_its_own_exercise() {
    let key = key("exercise 1 { let a(0) = 0  let a(n+1) = 2a(n) + 1  let b = 3  derive a(n) }
                   exercise 2 { let a(0) = 1  let a(n+1) = 3a(n)  derive a(n) }");
    assert_eq!(key.exercises().collect::<Vec<_>>(), ["1", "2"]);
    assert_eq!(key.mark("2", "a(n+1)/3").unwrap().mark, Incomplete);
    assert_eq!(key.mark("1", "a(n+1)/3").unwrap().mark, Wrong);
    assert_eq!(key.mark("2", "b^n").unwrap().mark, Wrong);
    assert_eq!(key.mark("2", "n").unwrap().feedback, "at n = 0 yours gives 0, and a(0) is 1");
    assert_eq!(key.mark("3", "n").unwrap_err().to_string(), "there is no exercise 3");
}

#[test]
fn a_value_must_be_exact_and_worked_out() {
    assert_marks(
        "compute 2^10",
        &[(Right, &["1024", "1024.0"]), (Incomplete, &["2^10", "4^5", "1000+24"]), (Unreadable, &["1,024"])],
    );
    assert_marks(
        "compute sum(1/(k(k+1)), k = 1..2)",
        &[
            (Right, &["4/6", "1 - 1/3", "'2/3", "=\"2/3\"", "⅔"]),
            (Wrong, &["0.667", "0,67", "1/0"]),
            (Unreadable, &["02-Mar", "2/3/2026", "46056"]),
        ],
    );
    assert_marks(
        "compute sqrt(2) to 3 digits",
        &[(Right, &["1.414"]), (Incomplete, &["1.41421", "sqrt(2)"]), (Wrong, &["1.415", "1.41"])],
    );
    assert_marks("compute sum(1/k, k = 1..inf)", &[(Right, &["inf", r"\infty", "diverges"]), (Wrong, &["-inf", "7"])]);
    let marked = key("exercise 1 { compute 1/6 + 1/6 }").mark("1", "0.333").unwrap();
    assert_eq!(marked.feedback, "this is a rounded decimal; give the exact value");
}

#[test]
fn solutions_are_read_as_students_list_them() {
    assert_marks(
        "find x: x^2 - 5x + 6 = 0 for real x",
        &[
            (Right, &["2,3", "x = 3 or x = 2", "x ∈ {3; 2}", "x_1 = 2, x_2 = 3", r"$x = 2 \text{ or } x = 3$"]),
            (Incomplete, &["2", "x^2 - 5x + 6 = 0", "(x-2)(x-3) = 0"]),
            (Wrong, &["2, 3, 4", "none", "x = x"]),
            (Unreadable, &["[2, 3]", "2 or true"]),
        ],
    );
    assert_marks("find x: x^2 = 2 for real x", &[(Right, &["±sqrt(2)"]), (Wrong, &["1.414"]), (Unreadable, &["1,4"])]);
    assert_marks(
        "find x, y: x*y = 6 and x < y for natural x, y",
        &[
            (Right, &["(x, y) = (1, 6), (2, 3)", "{(1,6),(2,3)}", "x = 1, y = 6 or x = 2, y = 3"]),
            (Incomplete, &["(2, 3)"]),
            (Wrong, &["(6, 1)", "x = 1 or y = 6"]),
        ],
    );
    assert_marks("find n: n^2 = 2", &[(Right, &["none", "no solutions", "{}", "∅"]), (Wrong, &["1"])]);
    assert_marks(
        "find n: 2^n > n^2",
        &[
            (Right, &["n = 0, 1 or n >= 5", "n <= 1 or n > 4"]),
            (Incomplete, &["n >= 5", "0, 1, 5", "2^n > n^2"]),
            (Wrong, &["n >= 4", "all n"]),
        ],
    );
    assert_marks("find x: x^2 < 4 for real x", &[(Right, &["(-2, 2)", "-2 < x < 2"]), (Wrong, &["x ∈ [-2, 2)"])]);
}

#[test]
fn a_game_is_answered_by_its_outcome_or_its_losing_positions() {
    let game = "game T(n) { move n - k for 1 <= k <= 3 }";
    assert_marks(
        &format!("{game} solve T"),
        &[
            (Right, &["4 | n", "losing iff n is a multiple of 4", "winning when n mod 4 != 0"]),
            (Wrong, &["n is even", "true"]),
            (Incomplete, &["T(n) is losing"]),
            (Undecided, &["n = 4k"]),
        ],
    );
    assert_marks(
        &format!("{game} solve T(10)"),
        &[(Right, &["winning", "First player wins."]), (Wrong, &["losing"]), (Unreadable, &["maybe"])],
    );
}

#[test]
fn a_proof_stands_on_its_own_links() {
    let (base, step) = ("base { have 1 = 1^2 }", "step k { have sum(2i - 1, i = 1..k+1) = k^2 + 2k + 1 = (k + 1)^2 }");
    let whole = format!("proof by induction on n {{ {base} {step} }}");
    let english = r"For $n = 1$ both sides are $1$. Assume it holds for $n = k$.
                    Then $\sum_{i=1}^{k+1} (2i-1) = k^2 + 2k + 1 = (k+1)^2$.";
    let claim = "prove sum(2i - 1, i = 1..n) = n^2 for n >= 1";
    assert_marks(
        &format!("{claim}\n{claim} {whole}"),
        &[
            (Right, &[&whole, english]),
            (Incomplete, &[&whole.replace(base, ""), &whole.replace(step, "")]),
            (Incomplete, &["proof { have sum(2i - 1, i = 1..n) = n^2 }", "proof { have 1 = 1 }"]),
            (Wrong, &[&whole.replace("2k + 1", "2k + 2")]),
            (Unreadable, &[&format!("{whole}\nprove 2 = 2"), "IMG_2041.jpg"]),
        ],
    );
}

#[test]
fn a_proof_cannot_use_what_the_key_derives() {
    let key = key("exercise a { derive sum(2i - 1, i = 1..n) }  exercise b { prove sum(2i - 1, i = 1..m) = m^2 }");
    assert_eq!(key.mark("b", "proof { have sum(2i - 1, i = 1..m) = m*m = m^2 }").unwrap().mark, Incomplete);
}

/// The marks, and what else is printed.
fn marked(class: impl AsRef<[u8]>, options: &[&str]) -> (String, String) {
    let desk = Desk::new();
    desk.write("quiz.gnomon", QUIZ);
    desk.write("class.csv", class);
    let ran = desk.run(&[&["mark", "quiz.gnomon", "class.csv", "--timeout", "600"], options].concat());
    assert_eq!(ran.status, if ran.out.is_empty() { 2 } else { 0 }, "{}", ran.err);
    (ran.out, ran.err)
}

#[test]
fn a_class_gets_the_same_marks_however_it_was_exported() {
    let marks = "student,exercise,mark,feedback\nZoë,2,right,\nZoë,3,right,\nBen,2,blank,\nBen,3,blank,\n";
    for class in [
        "Student,2,3\nZoë,3/4,\"2, 3\"\nBen,,\n",
        "\u{feff}sep=;\r\nName;Q2;Q3;;\r\nZoë;0,75;2, 3;;\r\nBen\r\n;;;;\r\n",
        "Quiz results\n\nName\tE-mail\tQuestion 3\tExercise 2: a sum\nZoë\tz@example.org\t\"2\n3\"\t3/4\nBen\t\t\t\n",
        "Name,Question 2,Response 2,Question 3,Response 3\nZoë,Add up,3/4,Solve,2 or 3\nBen,Add up,-,Solve,-\n",
    ] {
        assert_eq!(marked(class, &[]).0, marks, "{class}");
    }
    let wide: Vec<u8> = "\u{feff}N\t2\t3\r\nZoë\t¾\t2, 3\r\nBen".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(marked(wide, &[]).0, marks);
    assert_eq!(marked("Time,Name,2,3\n9:00,Zoë,3/4,2 3\n9:05,Ben\n", &["--student", "name"]).0, marks);
}

#[test]
fn a_doubtful_class_list_is_refused_with_its_cause() {
    for (class, cause) in [
        ("Name,Age\nAda,36\n", "no row is a header that names exercises of the key"),
        ("Name,Q2,2\nAda,1,1\n", "more than one column for exercise 2"),
        ("Name,3\nAda,2, 3\n", "line 2 has more cells than the header"),
        ("Name,3\nAda,\"2, 3\nBen,2\n", "a quotation mark on line 2 is never closed"),
        ("Q2,Q3,Name\n1,2,Ada\n", "its first column must name the students"),
    ] {
        let (marks, error) = marked(class, &[]);
        assert!(marks.is_empty() && error.contains(cause), "{class}: {error}");
    }
}

#[test]
fn names_stay_apart_and_are_no_formulas() {
    let (marks, warnings) = marked("Name,2\n=1+1,\n@Ada;-2,\nBen,\nBen,3/4\n", &[]);
    let rows = ["'=1+1,2,blank,", "'@Ada;'-2,2,blank,", "Ben,2,blank,", "Ben (line 5),2,right,"];
    assert_eq!(marks.lines().skip(1).collect::<Vec<_>>(), rows);
    assert!(warnings.contains("the student on line 5 is also on line 4"), "{warnings}");
}

#[test]
fn the_key_must_prove_and_no_input_is_overwritten() {
    let desk = Desk::new();
    desk.write("key.gnomon", "exercise 1 { compute 5! }\nexercise 2 { prove n^2 > n }");
    desk.write("key.md", "1. Compute $5!$.\n2. Draw a tree.\n");
    desk.write("one.csv", "Name,1\nAda,120\n");
    desk.write("two.csv", "Name,2\nAda,\n");
    let ran = desk.run(&["mark", "key.gnomon", "two.csv", "-o", "marks.csv"]);
    assert_eq!(ran.err, "error: key.gnomon: exercise 2 cannot be marked: line 2 is refuted at n = 0\n");
    assert!(ran.status == 2 && !desk.path("marks.csv").exists());
    for input in ["one.csv", "key.md"] {
        let before = desk.read(input);
        assert_eq!(desk.run(&["mark", "key.md", "one.csv", "-o", input]).status, 2);
        assert_eq!(desk.read(input), before);
    }
    let ran = desk.run(&["mark", "key.md", "one.csv", "-o", "marks.csv"]);
    assert_eq!((ran.status, &*ran.out), (0, "Exercise 1: 1 right\n\n1 student: 1 right\n"));
    assert_eq!(desk.read("marks.csv"), "student,exercise,mark,feedback\nAda,1,right,\n");
}

#[test]
fn shorthand_is_read_as_meant_or_not_at_all() {
    assert_marks(
        "find n: 2^n > n^2",
        &[
            (Right, &["n != 2,3,4", "n ≠ 2, 3 or 4"]),
            (Wrong, &["n != 2, 3"]),
            (Unreadable, &["n >= 0 and n != 2, 3, 4"]),
        ],
    );
    assert_marks("compute sum(1/3^k, k = 1..inf)", &[(Right, &[".5"]), (Wrong, &["-.5"])]);
    assert_marks("derive sum(2i - 1, i = 1..n)", &[(Unreadable, &["n x n"])]);
}
