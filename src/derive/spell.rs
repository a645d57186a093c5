//! Applies `[spell]` rules: how a concrete type, and a value of it, read in the target language.

use crate::def::{Target, Ty};
use crate::rules::{CODE, Rules};

struct Speller<'a> {
    rules: &'a Rules,
    test_value: f64,
    /// Look-ups left. Properties that refer to each other in a circle run out of them.
    budget: usize,
}

/// The property `name` of `ty`, in a parameter with this `@test_value`, if the rules give it.
pub fn property(rules: &Rules, ty: &Ty, test_value: f64, name: &str) -> Option<String> {
    Speller { rules, test_value, budget: 1000 }.property(ty, name)
}

impl Speller<'_> {
    fn property(&mut self, ty: &Ty, name: &str) -> Option<String> {
        self.budget = self.budget.checked_sub(1)?;
        let (rules, value) = (self.rules, self.test_value);
        match name {
            "name" | "number" => return Some(ty.name.to_string()),
            "text" => return Some(ty.text.to_string()),
            "test_value" => return Some(value.to_string()),
            // Away from zero, since a fraction is often there to avoid a zero.
            "test_integer" => return Some((value.abs().ceil().copysign(value) + 0.0).to_string()),
            "test_unsigned" => return Some(value.abs().ceil().to_string()),
            "test_decimal" => {
                return Some(format!("{value}{}", if value.fract() == 0.0 { "." } else { "" }));
            }
            "arguments" => {
                let codes: Option<Vec<_>> =
                    ty.arguments.iter().map(|argument| self.property(argument, CODE)).collect();
                return Some(codes?.join(", "));
            }
            _ => {}
        }
        let mut giving = rules
            .spell
            .iter()
            .filter_map(|rule| Some((&rule.body.types, rule.body.properties.get(name)?)));
        match giving.find(|(types, _)| types.matches(ty, rules)) {
            Some((_, format)) => format.fill(|path, name| {
                self.property(path.iter().try_fold(ty, |ty, &index| ty.arguments.get(index))?, name)
            }),
            None if name == CODE && matches!(ty.target, Target::Number(_) | Target::Entry(..)) => {
                Some(ty.name.to_string())
            }
            None => None,
        }
    }
}
