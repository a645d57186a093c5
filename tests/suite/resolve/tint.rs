//! Real Tint's verdicts on explicit templates and constructors, which no list of calls has fixed.

use super::calls::{Call, Random};
use super::programs::ask_defgen;
use crate::judges::compilers::{ask_tint, tests_below};
use crate::support::Sandbox;

const CONCRETE: [&str; 5] = ["f32", "f16", "i32", "u32", "bool"];
const ELEMENTS: [&str; 10] = ["f32", "f32", "f16", "fa", "fa", "ia", "ia", "i32", "u32", "bool"];

/// A constant of the type, which is a scalar, `vecN<T>` or `matCxR<T>`.
fn value(ty: &str) -> String {
    match ty.trim_end_matches('>').split_once('<') {
        Some((shape, element)) if shape.starts_with("vec") => {
            format!("{shape}({})", value(element))
        }
        Some((shape, element)) => {
            let (columns, rows) = shape["mat".len()..].split_once('x').unwrap();
            let column = value(&format!("vec{rows}<{element}>"));
            format!("{shape}({})", vec![column; columns.parse().unwrap()].join(", "))
        }
        None if ty == "ia" => "1".into(),
        None if ty == "fa" => "1.0".into(),
        None => format!("{ty}(1)"),
    }
}

/// The call's value goes where no type fits, so that Tint's complaint names its type.
fn shader(call: &Call) -> String {
    let mut text = "enable f16;\nstruct S { a: i32 }\nfn f() {\n".to_owned();
    for (index, (ty, is_const)) in call.arguments.iter().enumerate() {
        let is_const = *is_const || ty.contains("ia") || ty.contains("fa");
        text += &format!("{} a{index} = {};\n", if is_const { "const" } else { "var" }, value(ty));
    }
    let explicit = String::from_iter(call.explicit.iter().map(|ty| format!("<{ty}>")));
    let arguments = String::from_iter((0..call.arguments.len()).map(|index| format!("a{index}, ")));
    text + &format!("let r: S = {}{explicit}({arguments});\n}}\n", call.callee)
}

/// Tint's verdict in the words of `defgen resolve`.
fn verdict(said: &str) -> String {
    let Some((_, rest)) = said.split_once("value of type '") else {
        assert!(said.contains("no matching "), "{said}");
        return "error".into();
    };
    let ty = rest.split('\'').next().unwrap();
    super::generated::without_aliases(
        &ty.replace("abstract-int", "ia").replace("abstract-float", "fa"),
    )
}

fn random_call(random: &mut Random) -> Call {
    let (columns, rows, usual) =
        (2 + random.below(3), 2 + random.below(3), *random.pick(&ELEMENTS));
    let real = if ["f16", "fa"].contains(&usual) { usual } else { "f32" };
    let (vector, matrix) = (|size| format!("vec{size}"), format!("mat{columns}x{rows}"));
    let (callee, explicit, mut shapes) = match random.below(8) {
        0 | 1 => (matrix, *random.pick(&CONCRETE[..2]), vec![String::new(); columns * rows]),
        2 | 3 => (matrix, *random.pick(&CONCRETE[..2]), vec![vector(rows); columns]),
        4 => (matrix.clone(), *random.pick(&CONCRETE[..2]), vec![matrix]),
        5 | 6 => {
            let sizes =
                Vec::from_iter((0..random.below(rows + 1)).map(|_| 1 + random.below(5) / 2));
            let sizes = if sizes.len() == 1 { vec![*random.pick(&[1, rows])] } else { sizes };
            let shapes =
                sizes.into_iter().map(|size| if size == 1 { String::new() } else { vector(size) });
            (vector(rows), *random.pick(&CONCRETE), shapes.collect())
        }
        _ => (
            "bitcast".into(),
            *random.pick(&CONCRETE),
            vec![random.pick(&["", "vec2", "vec4"]).to_string()],
        ),
    };
    match random.below(12) {
        0 => drop(shapes.pop()),
        1 => shapes.push(String::new()),
        2 if !shapes.is_empty() => shapes[0] = vector(columns),
        _ => {}
    }
    let whole = |shape: &str, element: &str| match shape {
        "" => element.to_owned(),
        _ => format!("{shape}<{element}>"),
    };
    let (odd, is_bitcast) = (random.below(2 * shapes.len() + 1), callee == "bitcast");
    let arguments = shapes.iter().enumerate().map(|(index, shape)| {
        let element = if index == odd { *random.pick(&ELEMENTS) } else { usual };
        let element = if shape.starts_with("mat") { real } else { element };
        // Tint would evaluate a constant's bits, and refuse those that are no finite number.
        (whole(shape, element), !is_bitcast && random.below(2) == 0)
    });
    let arguments = arguments.collect();
    let explicit = match is_bitcast {
        true => Some(whole(["", "vec2", "vec4"][random.below(3)], explicit)),
        false => (random.below(2) == 0).then(|| explicit.to_owned()),
    };
    Call { callee, explicit: Vec::from_iter(explicit), arguments }
}

#[test]
fn tint_agrees_on_explicit_templates_and_constructors() {
    let (sandbox, mut random) = (Sandbox::with(&[]), Random(3));
    let calls = Vec::from_iter((0..2000).map(|_| random_call(&mut random)));
    for (index, call) in calls.iter().enumerate() {
        sandbox.write(&format!("tests/calls/{index:04}.wgsl"), shader(call));
    }
    let tests = tests_below(&sandbox.path("tests"));
    let verdicts =
        Vec::from_iter(ask_tint(&tests).into_iter().map(|(_, said)| verdict(&said.unwrap())));
    let accepted = verdicts.iter().filter(|verdict| *verdict != "error").count();
    assert!((500..1500).contains(&accepted), "Tint accepts {accepted}");

    let calls = Vec::from_iter(calls.iter().map(Call::to_string));
    let agree = |language: &str| {
        let answers = ask_defgen(&sandbox, language, &calls);
        let answers = answers.iter().map(|answer| answer.split(':').next().unwrap());
        let all = calls.iter().zip(&verdicts).zip(answers);
        let wrong = Vec::from_iter(all.filter(|((_, tint), ours)| tint != ours));
        assert!(wrong.is_empty(), "{language}: {wrong:?}");
    };
    agree("wgsl");
    #[cfg(feature = "dawn")]
    {
        super::generated::dawns_definitions()
            .iter()
            .for_each(|(path, text)| sandbox.write(path, text));
        agree("src/tint/lang/wgsl/wgsl.def");
    }
}
