//! `gnomon table --check`.

use insta::assert_snapshot;

use crate::command_line::Desk;

const BERNOULLI: &str = "n,value\n0,1\n1,-1/2\n2,1/6\n3,0\n4,-1/30\n5,0\n6,1/42\n";

/// The exit status, then all that was printed.
fn audit(options: &str, table: impl AsRef<[u8]>) -> String {
    let desk = Desk::new();
    desk.write("t.csv", table);
    let arguments: Vec<_> = ["table", "--check", "t.csv"].into_iter().chain(options.split(' ')).collect();
    let ran = desk.run(&arguments);
    format!("status {}\n{}{}", ran.status, ran.out, ran.err)
}

fn written(options: &str) -> String {
    let arguments: Vec<_> = ["table", "--format", "csv"].into_iter().chain(options.split(' ')).collect();
    Desk::new().run(&arguments).out
}

#[test]
fn every_table_passes_its_own_audit_and_fails_with_one_digit_changed() {
    let forms = ["expanded", "factored", "triangular", "rising"].map(|form| format!("faulhaber --form {form}"));
    for table in forms.iter().map(String::as_str).chain(["bernoulli"]) {
        let right = written(&format!("{table} --from 2 --to 30"));
        let report = audit(table, &right);
        assert!(report.starts_with("status 0\n") && report.contains(" = 2..30"), "{table}: {report}");
        let report = audit(table, format!("{}7\n", right.trim_end()));
        let place = format!("status 1\nt.csv:{}: wrong: ", right.lines().count());
        assert!(report.starts_with(&place) && report.contains("1 fault"), "{table}: {report}");
    }
}

#[test]
fn the_way_a_file_was_saved_changes_nothing() {
    let each_row = |edit: fn(&str, &str) -> String| {
        BERNOULLI.lines().filter_map(|row| row.split_once(',')).map(|(n, value)| edit(n, value)).collect::<String>()
    };
    let files = [
        format!("\u{feff}{}", BERNOULLI.replace('\n', "\r\n")),
        BERNOULLI.replace('\n', "\r"),
        format!("sep=;\nTable 1, Bernoulli numbers;\n;\n{}\nFrom the appendix;", BERNOULLI.replace(',', ";")),
        BERNOULLI.replace(',', "\t").replace('-', "−").to_uppercase(),
        BERNOULLI.replace("-1/2", "\"-0,5\"").replace("1/6", "2/12").replace("5,0", "n,value\n5.0,0.00"),
        each_row(|n, value| format!("\"{n}\", \"{value}\"\n\n,\n")),
        each_row(|n, value| format!(",{value} ,\"a, b\nc\", {n}\n")),
    ];
    for file in files {
        assert_eq!(audit("bernoulli", &file), audit("bernoulli", BERNOULLI), "{file}");
    }
    assert_snapshot!(audit("bernoulli", BERNOULLI));
}

#[test]
fn lines_are_counted_as_an_editor_counts_them() {
    for newline in ["\n", "\r\n", "\r"] {
        let file = "\"A title\nin two lines\"\n\nn,value\n0,1\n\n\n1,7\n".replace('\n', newline);
        assert!(audit("bernoulli", file).contains("t.csv:8: wrong"), "{newline:?}");
    }
}

#[test]
fn damaged_cells() {
    let file =
        "n;value\n0;\n1;1/2\n2;6-Jan\n4;1/30\n6;01/01/1942\n8;-0,0333\n10;5/b6\n12;-691/2370\n14;1 1/6\n16;-7,09E+00\n";
    assert_snapshot!(audit("bernoulli", file));
    assert_snapshot!(audit("bernoulli --b1 plus", BERNOULLI));
    let misprint = "n,value\n60,-1215233140483755572040304994079820246041497/56786730\n";
    assert_snapshot!(audit("bernoulli", misprint));
}

#[test]
fn a_damaged_row_is_no_remark() {
    let after = |row: &str| audit("bernoulli", format!("n,value\n2,1/6\n3,0\n{row}\n"));
    for row in ["4 -1/31", "4 -1/30", "4;-1/31", "4\t-1/31,", "4: 6-Jan", "4 -1/31 (sic)"] {
        assert!(after(row).starts_with("status 1\nt.csv:4: wrong: n = 4 is `4"), "{}", after(row));
    }
    for row in ["4-1/31", "-1/31", "B4 = -1/31", "l2 -691/2730"] {
        assert!(after(row).starts_with("status 1\nt.csv:4: surplus"), "{}", after(row));
    }
    for row in ["From page 12 of 300", "1713 edition", "---"] {
        assert!(after(row).starts_with("status 0\n"), "{}", after(row));
    }
    assert!(audit("bernoulli", "note,n,value\n,2,1/6\n3 1\n").contains("wrong: n = 3"));
    assert!(audit("faulhaber", "k,power,coefficient\n0,1,1\n1 2,1/2\n").contains("wrong: k = 1, power = 2"));
}

#[test]
fn missing_repeated_and_surplus_rows() {
    let file = "n,value\n1,-1/2\n2,1/6\n2,1/6\n3,0\n4\u{1b},-1/30\n,0\n6,1/42\n8,-1/30\n";
    assert_snapshot!(audit("bernoulli --to 6", file));
    assert_snapshot!(audit("bernoulli", "n,value\n0,1\n4000000000,1\n"));
    let file = "k,power,coefficient\n2,3,1/3\n,2,1/2\n,0,0\n3,4,1/4\n3,3,1/2\n3,2,1/4\n3,1,1/30\n";
    assert_snapshot!(audit("faulhaber", file));
}

#[test]
fn unreadable_files() {
    let files: [&[u8]; 6] = [
        b"",
        b"k,power,coefficient\n1,2,1/2\n",
        b"n,value\n",
        b"n,value,Value\n0,1,2\n",
        b"n,value,note\n0,1,\"see\n1,7,\n",
        b"n,value\n0,1\n1,\xff\n",
    ];
    assert_snapshot!(files.map(|file| audit("bernoulli", file)).concat());
}

#[test]
fn each_layout_is_read_and_its_misprint_found() {
    let numbers = [
        "0,1\n1,-1/2\n2,1/6\n4,-1/30\n",
        "index;B_n\n2;1/6\n4;-(1/30)\n",
        "n,numerator,denominator\n2,1,6\n4,-1,30\n",
        "# A b-file\n2 1/6\n4 -1/30\n",
        "2  1  6\n4  -1  30\n",
        "B( 2) :  1 / 6\nB( 4) : -1 / 30\n",
        "- B₂ = 1/6\n- B₄ = −1/30\n",
        "1. $B_2 = \\frac16$\n2. $B_4 = -\\frac{1}{30}$\n",
        "B_0 = 1, B_2 = 1/6, B_4 = -1/30.\n",
        "n = 2: 1/6\nn = 4: -1/30\n",
        "[[2, 1/6], [4, -1/30]]\n",
        "%1 = [1, -1/2, 1/6, 0, -1/30]\n",
        "bernoulli(2) = 1//6\nbernoulli(4) = -1//30\n",
        "| n | B_2n |\n|---|---|\n| 1 | 1/6 |\n| 2 | -1/30 |\n",
        "| n | 1 | 2 | 4 |\n|-|-|-|-|\n| B_n | -1/2 | 1/6 | -1/30 |\n",
        "n\tB(n)\tdecimal\n2\t1/6\t0.167\n4\t-1/30\t-0.033\n",
        "\\begin{tabular}{rl|rl}\n$n$ & $B_n$ & $n$ & $B_n$ \\\\ \\hline\n0 & 1 & 2 & $\\tfrac{1}{6}$ \\\\[2pt] % so\n1 & $-1/2$ & 4 & $-\\frac{1}{30}$\n\\end{tabular}\n",
        "\\begin{align*}\nB_{2} &= \\frac{1}{6}, & B_{4} &= -\\frac{1}{30}\n\\end{align*}\n",
    ];
    let sums = [
        "1 n(n+1)/2\n4 n^5/5 + n^4/2 + n^3/3 - n/30\n",
        "k,formula\n4,1/5*x**5 + 1/2*x**4 + 1/3*x**3 - 1/30*x\n",
        "4,5,1/5\n4,4,1/2\n4,3,1/3\n4,1,-1/30\n",
        "1 + 2 + ... + n = n(n+1)/2\n1⁴ + 2⁴ + ... + n⁴ = 1/30 n(n+1)(2n+1)(3n²+3n−1)\n",
        "sum(i^4, i = 1..n) = n^5/5 + n^4/2\n  + n^3/3 - n/30\n",
        "| p | sum |\n|--|--|\n| 1 | $\\binom{n+1}{2}$ |\n| 4 | `(6n^5 + 15n^4 + 10n^3 - n)/30` |\n",
        "\\begin{align}\n\\sum_{i=1}^{n} i &= \\frac{n(n+1)}{2} \\\\\n\\sum_{i=1}^{n} i^4 &= \\frac{n(n+1)(2n+1)(3n^2+3n-1)}{30} \\\\\n&= \\frac15 n^5 + \\frac12 n^4 + \\frac13 n^3 - \\frac{n}{30}.\n\\end{align}\n",
    ];
    for (table, files) in [("bernoulli", &numbers[..]), ("faulhaber", &sums[..])] {
        for file in files {
            let (right, wrong) = (audit(table, file), audit(table, file.replace("30", "31")));
            assert!(right.starts_with("status 0\n"), "{file}{right}");
            assert!(wrong.starts_with("status 1\n") && wrong.contains("wrong: "), "{file}{wrong}");
        }
    }
}

#[test]
fn every_format_and_form_is_read_back() {
    let forms = ["expanded", "factored", "triangular", "rising"].map(|form| format!("faulhaber --to 8 --form {form}"));
    for table in forms.iter().map(String::as_str).chain(["bernoulli --to 130 --b1 plus"]) {
        for format in ["text", "markdown", "latex", "json"] {
            let arguments: Vec<_> = ["table", "--format", format].into_iter().chain(table.split(' ')).collect();
            let report = audit(&arguments[3..6].join(" "), Desk::new().run(&arguments).out);
            assert!(report.starts_with("status 0\n") && report.ends_with("right\n"), "{table}, {format}: {report}");
        }
    }
}

#[test]
fn a_wrong_formula_is_told_by_its_coefficient_and_rows_may_be_picked() {
    let report = audit("faulhaber", "S_2(n) = n^3/3 + n^2/2 + n/5\n");
    assert!(report.contains("k = 2 has `1/5` as the coefficient of n^1; the right value is 1/6"), "{report}");
    let picked = "1 n(n+1)/2\n3 (n(n+1)/2)^2\n";
    assert!(audit("faulhaber", picked).starts_with("status 0\n"));
    assert!(audit("faulhaber --from 1 --to 3", picked).starts_with("status 1\nt.csv:2: missing: k = 2\n"));
}

#[test]
fn what_is_not_read_is_named() {
    for (table, file, words) in [
        ("bernoulli", "1/6\n-1/30\n", "two ways"),
        ("bernoulli", "1 1/6\n2 -1/30\n", "two ways"),
        ("faulhaber", "2 1/3 1/2 1/6\n", "two ways"),
        ("bernoulli", "2 1/6\nl2 -691/2730\n", "t.csv:2: surplus"),
        ("bernoulli", "2,1/6\nfour,-1/30\n", "t.csv:2: surplus"),
        ("bernoulli", "B_2 = 1/6\nWe have B_2 + B_4 = 2/15\n", "not checked, as prose: line 2"),
        ("bernoulli", "B_2 = 1/6\nWe have B_2 + B_4 = 2/15\n", "status 3\n"),
        ("faulhaber", "1 n(n+1/2\n", "cannot be read"),
    ] {
        let report = audit(table, file);
        assert!(report.contains(words), "{file}{report}");
    }
}

#[test]
fn an_equation_in_a_sentence_is_checked() {
    for (table, file, words) in [
        ("bernoulli", "B_2 = 1/6\nWe have B_4 = -1/31\n", "t.csv:2: wrong: n = 4"),
        ("bernoulli", "B_2 = 1/6\nNote that $B_2 = 1/6$, so B_6 = 1/2.\n", "t.csv:2: wrong: n = 6"),
        ("bernoulli", "B_2 = 1/6\nThe denominator of B_4 = 30\n", "status 3\n"),
        ("bernoulli", "B_1 = -1/2\nOthers take B_1 = 1/2 instead.\n", "status 0\n"),
        ("faulhaber", "1 n(n+1)/2\nSo too S_2(n) = n(n + 1)(2n + 1)/6 is known.\n", "status 0\n"),
        ("faulhaber", "1 n(n+1)/2\nSo too S_2(n) = n(n + 1)(n + 2)/6 is known.\n", "t.csv:2: wrong: k = 2"),
    ] {
        let report = audit(table, file);
        assert!(report.contains(words), "{file}{report}");
    }
}
