//! Which names are variables.

pub(crate) const GREEK: [&str; 24] = [
    "alpha", "beta", "gamma", "delta", "epsilon", "zeta", "eta", "theta", "iota", "kappa", "lambda", "mu", "nu", "xi",
    "omicron", "pi", "rho", "sigma", "tau", "upsilon", "phi", "chi", "psi", "omega",
];

pub(crate) fn is_variable(name: &str) -> bool {
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    stem.len() == 1
        || stem == "ell"
        || GREEK.iter().any(|letter| stem.get(1..) == letter.get(1..) && stem.eq_ignore_ascii_case(letter))
}

pub(crate) fn is_whole_letter(name: &str) -> bool {
    matches!(name.trim_end_matches(|c: char| c.is_ascii_digit()), "i" | "j" | "k" | "l" | "ell" | "m" | "n" | "p" | "q")
}
