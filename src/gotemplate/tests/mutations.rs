//! Whatever is done to a template, the engine gives output or an error that has a place.

use super::zoo::Zoo;
use super::{cases, with_full_stack};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed, TestRunner};

/// `text` from about `start`, for about `length` bytes.
fn piece(text: &str, start: Index, length: usize) -> std::ops::Range<usize> {
    let start = text.floor_char_boundary(start.index(text.len() + 1));
    start..text.ceil_char_boundary(start + length)
}

#[test]
fn spliced_templates_never_panic() {
    let templates: Vec<String> = cases::all().into_iter().map(|case| case.template).collect();
    let donor = templates.concat();
    with_full_stack(|| {
        let splice = (any::<Index>(), 0..4usize, any::<Index>(), 0..10usize);
        let config = Config {
            cases: 3000,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..Config::default()
        };
        let outcome = TestRunner::new(config).run(
            &(select(templates), vec(splice, 1..4)),
            |(mut template, splices)| {
                for (at, removed, from, added) in splices {
                    let cut = piece(&template, at, removed);
                    template.replace_range(cut, &donor[piece(&donor, from, added)]);
                }
                if let Err(errors) = Zoo::default().run(&template, 100_000) {
                    let errors = errors.to_string();
                    let place = errors.split_once(": error: ").map(|(place, _)| place);
                    prop_assert!(place.is_some_and(|it| it.split(':').count() == 3), "{errors}");
                }
                Ok(())
            },
        );
        outcome.unwrap();
    });
}
