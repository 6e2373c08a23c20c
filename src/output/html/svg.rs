//! Drawings in SVG. The colours suit light and dark pages.

use itertools::Itertools;
use maud::{Markup, html};

use crate::engine::picture::Picture;
use crate::output::drawing::{Anchor, BAND_WIDTH, BLUE, Caption, Drawing, GREY, RED, Shape, WIDTH, shortened};

pub(super) fn picture(picture: &Picture) -> Markup {
    let Drawing { shapes, height } = Drawing::of(picture);
    let bottom = height + 10.0;
    html! {
        svg xmlns="http://www.w3.org/2000/svg" viewBox={ "0 0 " (WIDTH) " " (bottom) } width=(WIDTH) height=(bottom)
            role="img" fill="currentColor" font-family="sans-serif" font-size="12" {
            title { (picture.description()) }
            @for one in &shapes { (shape(one)) }
        }
    }
}

fn shape(shape: &Shape) -> Markup {
    match shape {
        // Round dots are strokes of no length.
        Shape::Dots { places, colour, size } => {
            let path = places.iter().map(|[x, y]| format!("M{x} {y}h0")).join("");
            html! { path d=(path) stroke=(colour) stroke-width=(size) stroke-linecap="round" {} }
        }
        Shape::Line { places, pen } => {
            let points = places.iter().map(|[x, y]| format!("{x},{y}")).join(" ");
            let dashes = (!pen.dashes.is_empty()).then(|| pen.dashes.iter().join(" "));
            html! { polyline points=(points) fill="none" stroke=(pen.colour) stroke-width=(pen.width) stroke-dasharray=[dashes] {} }
        }
        Shape::Band { x, top, bottom } => html! {
            path d={ "M" (x) " " (top) "V" (bottom) } stroke=(RED) stroke-width=(BAND_WIDTH) stroke-opacity="0.22" {}
        },
        Shape::Tile { centre: [x, y], size: [width, height], is_marked, text } => {
            let (fill, stroke) = if *is_marked { (BLUE, BLUE) } else { ("none", GREY) };
            html! {
                rect x=(x - width / 2.0) y=(y - height / 2.0) width=(width) height=(height) rx="4" fill=(fill) stroke=(stroke) {}
                @if !text.is_empty() {
                    text x=(x) y=(y + 4.0) text-anchor="middle" fill=[is_marked.then_some("#fff")] { (text) }
                }
            }
        }
        Shape::Label { at: [x, y], anchor, caption } => {
            let anchor = match anchor {
                Anchor::Start => None,
                Anchor::Middle => Some("middle"),
                Anchor::End => Some("end"),
            };
            let (text, is_variable) = match caption {
                Caption::Numeral(numeral) => (numeral.clone(), false),
                Caption::Variable(name) => (name.to_string(), true),
                Caption::Meaning(meaning) => (shortened(meaning), false),
            };
            html! {
                text x=(x) y=(y) text-anchor=[anchor]
                    font-style=[is_variable.then_some("italic")] font-size=[is_variable.then_some(14)] { (text) }
            }
        }
    }
}
