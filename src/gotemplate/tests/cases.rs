//! Runs the files in `cases/`. In each, lines that start with `>` are a template. Then comes its
//! output as a JSON string after `=`, or its errors after `!`. `#` starts a comment.
//!
//! Outside `differences.txt`, Go 1.26 prints the same outputs and refuses the same templates.

use super::zoo::Zoo;
use crate::gotemplate::limits;
use std::fs;

pub struct Case {
    place: String,
    pub template: String,
    expected: Result<String, String>,
}

pub fn all() -> Vec<Case> {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/src/gotemplate/tests/cases");
    let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|it| it.unwrap().path()).collect();
    paths.sort();
    let mut cases: Vec<Case> = Vec::new();
    for path in paths {
        let text = fs::read_to_string(&path).unwrap();
        let mut template = Vec::new();
        for (index, line) in text.lines().enumerate() {
            let place = format!("{}:{}", path.display(), index + 1);
            let rest = line.get(2..).unwrap_or("");
            let expected = match line.chars().next() {
                None | Some('#') => continue,
                Some('>') => {
                    template.push(rest);
                    continue;
                }
                Some('!') if template.is_empty() => {
                    let errors = cases.last_mut().and_then(|case| case.expected.as_mut().err());
                    errors.expect(&place).extend([rest, "\n"]);
                    continue;
                }
                Some('!') => Err(format!("{rest}\n")),
                _ => Ok(serde_json::from_str(rest).expect(&place)),
            };
            cases.push(Case { place, template: template.join("\n"), expected });
            template.clear();
        }
        assert!(template.is_empty(), "{} ends without a result", path.display());
    }
    cases
}

#[test]
fn every_case_gives_its_output_or_its_errors() {
    let cases = all();
    assert!(!cases.is_empty());
    let wrong: Vec<String> = (cases.iter())
        .filter_map(|Case { place, template, expected }| {
            let got = Zoo::default().run(template, limits::STEPS).map_err(|it| it.to_string());
            (got != *expected).then(|| format!("{place}\n  wanted {expected:?}\n  got    {got:?}"))
        })
        .collect();
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}
