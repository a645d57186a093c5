//! Prints values as Go's `fmt` package does.

mod directive;
pub(super) mod escape;
mod float;
mod printer;
mod scalar;

pub use directive::printf;
pub use printer::{print, println};

/// One `%…` of a format.
#[derive(Clone, Copy, Default)]
struct Spec {
    verb: char,
    plus: bool,
    minus: bool,
    space: bool,
    zero: bool,
    sharp: bool,
    /// `%#v`.
    go_syntax: bool,
    width: usize,
    precision: Option<usize>,
}

impl Spec {
    fn plain() -> Self {
        Self { verb: 'v', ..Self::default() }
    }

    fn pads_with_zeros(&self) -> bool {
        self.zero && !self.minus
    }

    fn sign(&self, is_negative: bool) -> &'static str {
        match (is_negative, self.plus, self.space) {
            (true, ..) => "-",
            (_, true, _) => "+",
            (.., true) => " ",
            _ => "",
        }
    }

    /// Appends `text`, filled out to the width.
    fn pad(&self, text: &str, out: &mut String) {
        if self.width == 0 {
            return out.push_str(text);
        }
        let filler = if self.pads_with_zeros() { '0' } else { ' ' };
        let filling = std::iter::repeat_n(filler, self.width.saturating_sub(text.chars().count()));
        if self.minus {
            out.push_str(text);
            out.extend(filling);
        } else {
            out.extend(filling);
            out.push_str(text);
        }
    }

    fn pad_with_spaces(&self, text: &str, out: &mut String) {
        Self { zero: false, ..*self }.pad(text, out);
    }
}
