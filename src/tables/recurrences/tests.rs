use super::*;
use crate::tables::forms;

#[test]
fn rows_agree_with_those_made_from_big_integers() {
    for form in [Form::Triangular, Form::Rising] {
        for range in [0..=0, 0..=70, 2..=3, 239..=242] {
            let (mut equations, mut csv) = (Vec::new(), Vec::new());
            forms::each(range.clone(), form, 1, &mut |k, row| {
                writeln!(equations, "S_{k}(n) = {}", row.formula)?;
                row.coefficients.iter().try_for_each(|term| writeln!(csv, "{k},{},{}", term.power, term.value))
            })
            .unwrap();
            for (layout, expected) in [(Layout::Equations, equations), (Layout::Csv, csv)] {
                let (mut out, mut done) = (Vec::new(), Vec::new());
                write(range.clone(), form, layout, &mut out, &mut |k| done.push(k)).unwrap();
                assert!(out == expected && done.into_iter().eq(range.clone()), "{form:?}, {layout:?}, {range:?}");
            }
        }
    }
}

#[test]
fn a_wrong_row_is_not_written() {
    let (primes, mut rising, [_, mut odd]) = (primes_up_to(10), Rising::default(), Triangular::seeds());
    (0..=9).for_each(|k| rising.advance(k, &primes));
    (3..=9).step_by(2).for_each(|k| odd.advance(k, &primes));
    for is_right in [true, false] {
        for layout in [Layout::Equations, Layout::Csv] {
            for form in [Form::Triangular, Form::Rising] {
                let mut page = Page::new(form, layout);
                page.begin(9);
                if form == Form::Rising {
                    rising.print(&mut page)
                } else {
                    odd.print(&mut page)
                }
                assert_eq!(page.checked().is_ok(), is_right, "{form:?}, {layout:?}");
            }
        }
        for number in [&mut rising.stirling[2], &mut odd.numerators[2]] {
            number.combine(1, &Natural::product(&[]), 1);
        }
    }
}
