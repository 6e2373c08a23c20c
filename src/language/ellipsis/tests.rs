use crate::language::parse;
use crate::logic::statement_text;

/// Each run with its reading, or its error.
#[test]
fn readings() {
    let reading = |run: &str| {
        let problem = parse(&format!("let N = 9\nlet a(n) = n\nderive {run}"));
        let statement = &problem.statements[2];
        let text = match &statement.content {
            Ok(_) => {
                statement_text(&problem, 2).unwrap().replace("derive ", "").split(" for ").next().unwrap().to_owned()
            }
            Err(error) => format!("error: {}", error.message),
        };
        format!("{run}\n    {text}\n")
    };
    insta::assert_snapshot!(include_str!("runs.txt").lines().map(reading).collect::<String>());
}
