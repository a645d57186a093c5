//! The resolver's table as the literals that C++ and Rust share.

use crate::calls::runtime::print::Notation;
use crate::calls::runtime::table::{Callee, Table, Test};
use crate::calls::runtime::types::{Type, Word};
use crate::view::Text;
use serde::Serialize;

const NUMBERS_IN_A_LINE: usize = 12;

/// The lists, and the fields of each row, are in the order of `resolver_detail.h.tera`.
#[derive(Serialize)]
pub struct Rows {
    texts: Vec<Text>,
    records: Vec<Records>,
    numbers: Vec<Numbers>,
    tests: Vec<TestRow>,
    intrinsics: Vec<IntrinsicRow>,
    results: Vec<TypeValue>,
    type_start: u32,
}

/// A list of structs whose fields are plain literals.
#[derive(Serialize)]
struct Records {
    name: &'static str,
    row: &'static str,
    fields: &'static [&'static str],
    rows: Vec<String>,
    /// What each row is, for readers. Most lists have none.
    comments: Vec<String>,
}

#[derive(Serialize)]
struct Numbers {
    name: &'static str,
    lines: Vec<String>,
}

#[derive(Serialize)]
struct TestRow {
    operation: &'static str,
    operands: Vec<u32>,
}

#[derive(Serialize)]
struct IntrinsicRow {
    key: String,
    /// The fields between the key and the form.
    numbers: [u32; 6],
    form: String,
    has_const_parameter: bool,
    comment: Text,
}

#[derive(Serialize)]
pub struct TypeValue {
    id: u16,
    leaf: usize,
    words: Vec<Word>,
}

impl From<&Type> for TypeValue {
    fn from(ty: &Type) -> Self {
        Self { id: ty.id, leaf: ty.leaf(), words: ty.words().into() }
    }
}

pub fn lines(numbers: &[u32]) -> Vec<String> {
    let line = |chunk: &[u32]| Vec::from_iter(chunk.iter().map(u32::to_string)).join(", ") + ",";
    numbers.chunks(NUMBERS_IN_A_LINE).map(line).collect()
}

impl Rows {
    pub fn of(table: &Table) -> Self {
        macro_rules! records {
            ($($list:ident: $row:ident($($field:ident)*) $comments:expr;)*) => {vec![$(Records {
                name: stringify!($list),
                row: stringify!($row),
                fields: &[$(stringify!($field)),*],
                rows: table.$list.iter().map(|row| [$(row.$field.to_string()),*].join(", ")).collect(),
                comments: $comments,
            }),*]};
        }
        macro_rules! numbers {
            ($($list:ident)*) => {
                vec![$(Numbers { name: stringify!($list), lines: lines(&table.$list) }),*]
            };
        }
        let intrinsics = table.intrinsics.iter().map(|row| IntrinsicRow {
            key: row.key.map(|part| format!("{part:#x}")).join(", "),
            numbers: [row.name, row.length, row.first, row.count, row.start, row.covered.into()],
            form: format!("{:?}", row.form),
            has_const_parameter: row.has_const_parameter,
            comment: table.text(row.name).into(),
        });
        Self {
            texts: table.texts.clone(),
            records: records! {
                symbols: Symbol(name display word kind arguments meaning conversions inner)
                    table.symbols.iter().map(|row| table.text(row.name).into()).collect();
                conversions: Conversion(to rank) vec![];
                variables: Variable(name kind test label) vec![];
                parameters: Parameter(name pattern converts is_const attributes) vec![];
                attributes: Attribute(name value) vec![];
                limits: Limit(parameter contains uses returns stages) vec![];
                overloads: Overload(index explicit_count templates parameters result variables flags
                    stages limits attributes evaluator) signatures(table);
            },
            numbers: numbers!(words slots kinds stages steps),
            tests: table.tests.iter().map(test_row).collect(),
            intrinsics: intrinsics.collect(),
            results: table.results.iter().map(TypeValue::from).collect(),
            type_start: table.type_start,
        }
    }
}

fn signatures(table: &Table) -> Vec<String> {
    let printer = table.printer(Notation::Definition);
    let of = |callee| table.overloads(callee).iter().map(move |row| printer.signature(callee, row));
    (0..table.intrinsics.len() as u32).map(Callee).flat_map(of).collect()
}

fn test_row(test: &Test) -> TestRow {
    let (operation, operands) = match *test {
        Test::Any => ("Any", vec![]),
        Test::OneOf(options) => ("OneOf", vec![options]),
        Test::Argument(index, test) => ("Argument", vec![index, test]),
        Test::Innermost(test) => ("Innermost", vec![test]),
        Test::Anywhere(test) => ("Anywhere", vec![test]),
        Test::Not(test) => ("Not", vec![test]),
        Test::Both(first, second) => ("Both", vec![first, second]),
        Test::Either(first, second) => ("Either", vec![first, second]),
    };
    TestRow { operation, operands }
}
