//! Rewriting a condition never changes when it holds.

use crate::base::Source;
use crate::dawn::graph::condition::Condition;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

/// The truth tables of the variables `a` to `e`: one bit for each of the 32 assignments.
const VARIABLES: [u32; 5] = [0xAAAA_AAAA, 0xCCCC_CCCC, 0xF0F0_F0F0, 0xFF00_FF00, 0xFFFF_0000];

/// The text of a condition, with a truth table worked out apart from any normal form.
fn formulas() -> impl Strategy<Value = (String, u32)> {
    let variable =
        (0..5_u8).prop_map(|n| (char::from(b'a' + n).to_string(), VARIABLES[usize::from(n)]));
    variable.prop_recursive(4, 12, 2, |inner| {
        prop_oneof![
            inner.clone().prop_map(|(text, table)| (format!("!{text}"), !table)),
            (inner.clone(), inner.clone())
                .prop_map(|((a, x), (b, y))| (format!("({a} && {b})"), x & y)),
            (inner.clone(), inner).prop_map(|((a, x), (b, y))| (format!("({a}||{b})"), x | y)),
        ]
    })
}

fn parse(text: &str) -> Condition {
    Condition::parse(text, &Source::new("formula", text).span(0..text.len())).unwrap()
}

fn table(condition: &Condition) -> u32 {
    condition.0.iter().fold(u32::MAX, |all, clause| {
        all & clause.0.iter().fold(0, |any, literal| {
            let table = VARIABLES[usize::from(literal.variable.as_bytes()[0] - b'a')];
            any | if literal.negated { !table } else { table }
        })
    })
}

proptest! {
    #![proptest_config(Config { cases: 500, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Config::default() })]

    #[test]
    fn simplifying_keeps_the_truth_table((text, truth) in formulas()) {
        let condition = parse(&text);
        let simple = condition.simplified();
        prop_assert_eq!(table(&condition), truth);
        prop_assert_eq!(table(&simple), truth);
        prop_assert_eq!(&simple.simplified(), &simple);
        prop_assert_eq!(parse(&simple.to_string()), simple);
    }

    #[test]
    fn joining_and_assuming_keep_it_too((one, x) in formulas(), (other, y) in formulas()) {
        let (one, other) = (parse(&one), parse(&other));
        prop_assert_eq!(table(&one.narrowed(&other)), x & y);
        prop_assert_eq!(table(&one.assuming(&other)) & y, x & y);
    }
}
