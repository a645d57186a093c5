//! The functions that every template has, and `Map` with its methods.

use super::{Files, lists, strings};
use crate::base::names;
use crate::gotemplate::limits::{self, Budget};
use crate::gotemplate::{self, Args, Fault, Host, Library, Map, Outcome, Reply, Value, symbols};
use std::hash::Hash;
use std::rc::Rc;

symbols! {
    pub enum Function {
        Append, Concat, Contains, Error, Eval, Globals, HasPrefix, HasSuffix, Import, Index, Is,
        Iterate, Join, List, Map, PascalCase, Repeat, Replace, SortUnique, Split, Sum, Title,
        ToLower, ToUpper, TrimLeft, TrimPrefix, TrimRight, TrimSuffix,
    }
}

symbols! {
    pub enum MapMethod { Get, Put }
}

const MAP_TYPE: &str = "template.Map";
/// What making a map, or finding a parsed file, costs.
const STEPS_PER_MAP: usize = 8;
const STEPS_PER_IMPORT: usize = 64;

/// The functions' state during one execution.
pub struct Common<'a, O> {
    files: &'a Files<'a>,
    globals: Rc<Map<'a, O>>,
}

impl<'a, O> Common<'a, O> {
    pub(super) fn new(files: &'a Files) -> Self {
        Self { files, globals: Map::new(MAP_TYPE) }
    }
}

impl<'a, H: Host<'a>> Library<'a, H> for Common<'a, H::Object> {
    type Function = Function;
    type MapMethod = MapMethod;
    const MAP_TYPE: &'static str = MAP_TYPE;

    fn call(
        &mut self,
        host: &H,
        budget: &mut Budget,
        function: Function,
        args: Args<'_, 'a, H::Object>,
    ) -> Result<Outcome<'a, H::Object>, Fault> {
        let one = || args.exactly(1)?.text(0);
        let two = || Ok::<_, Fault>((args.exactly(2)?.text(0)?, args.text(1)?));
        let mut recased = |change: fn(&str) -> String| {
            let changed = change(one()?);
            budget.count(changed.len());
            limits::check_text(changed.len()).map(|()| changed.into())
        };
        Ok(Outcome::Value(match function {
            Function::Eval => return eval(budget, args),
            Function::Import => {
                budget.count(STEPS_PER_IMPORT + one()?.len());
                return Ok(Outcome::Include(self.files.import(one()?)?));
            }
            Function::Error => {
                let mut message = String::new();
                gotemplate::printf(host, args.text(0)?, &args.all()[1..], &mut message)?;
                return Err(message.into());
            }
            Function::Globals => args.exactly(0).map(|_| Value::Map(self.globals.clone()))?,
            Function::Map => {
                budget.count(STEPS_PER_MAP);
                args.exactly(0).map(|_| Value::Map(Map::new(MAP_TYPE)))?
            }
            Function::Is => is(host, args.exactly(2)?.value(0)?, args.text(1)?).into(),
            Function::Sum => (0..args.all().len())
                .try_fold(0, |sum, at| args.int(at).map(|number| number.wrapping_add(sum)))?
                .into(),

            Function::List => Value::list(lists::OF_ANY, args.all().iter().cloned()),
            Function::Append => lists::append(host, budget, args)?,
            Function::Concat => lists::concat(host, budget, args)?,
            Function::Index => lists::index(host, args)?,
            Function::Iterate => lists::iterate(budget, args)?,
            Function::SortUnique => lists::sort_unique(host, budget, args)?,

            Function::Contains | Function::HasPrefix | Function::HasSuffix => {
                two().map(|(text, part)| test_texts(function, text, part) == Some(true))?.into()
            }
            Function::TrimPrefix => two()
                .map(|(text, part)| Value::copy_text(text.strip_prefix(part).unwrap_or(text)))?,
            Function::TrimSuffix => two()
                .map(|(text, part)| Value::copy_text(text.strip_suffix(part).unwrap_or(text)))?,
            Function::TrimLeft | Function::TrimRight => {
                let (text, cutset) = two()?;
                Value::copy_text(strings::trim(
                    budget,
                    text,
                    cutset,
                    function == Function::TrimLeft,
                ))
            }
            Function::PascalCase => recased(names::pascal_case)?,
            Function::Title => recased(strings::title)?,
            Function::ToLower => recased(|text| text.chars().map(strings::lower).collect())?,
            Function::ToUpper => recased(|text| text.chars().map(strings::upper).collect())?,
            Function::Join => strings::join(host, budget, args)?,
            Function::Repeat => strings::repeat(args)?,
            Function::Replace => strings::replace(budget, args)?,
            Function::Split => two().and_then(|(text, gap)| strings::split(budget, text, gap))?,
        }))
    }

    fn call_on_map(
        host: &H,
        map: &Map<'a, H::Object>,
        method: MapMethod,
        args: Args<'_, 'a, H::Object>,
    ) -> Reply<'a, H::Object> {
        Ok(match method {
            MapMethod::Get => {
                map.get(args.exactly(1)?.value(0)?.as_key(host)?).unwrap_or(Value::Nil)
            }
            MapMethod::Put => {
                map.put(args.exactly(2)?.value(0)?.as_key(host)?, args.value(1)?);
                "".into()
            }
        })
    }

    fn renders(function: Function) -> bool {
        function == Function::Eval
    }

    #[inline]
    fn test_texts(function: Function, text: &str, part: &str) -> Option<bool> {
        test_texts(function, text, part)
    }

    fn reads(method: MapMethod) -> bool {
        method == MapMethod::Get
    }

    fn is_effect(function: Function) -> bool {
        matches!(function, Function::Globals | Function::Import)
    }
}

#[inline]
fn test_texts(function: Function, text: &str, part: &str) -> Option<bool> {
    Some(match function {
        Function::Contains => text.contains(part),
        Function::HasPrefix => strings::has_prefix(text, part),
        Function::HasSuffix => text.ends_with(part),
        _ => return None,
    })
}

/// One value after the name is the template's data. Any other number are the pairs of a map.
fn eval<'a, O: Clone + Eq + Hash>(
    budget: &mut Budget,
    args: Args<'_, 'a, O>,
) -> Result<Outcome<'a, O>, Fault> {
    let name = args.pick(0, "a string", |value| match value {
        Value::Text(name) => Some(name.clone()),
        _ => None,
    })?;
    let data = match &args.all()[1..] {
        [data] => data.clone(),
        odd if odd.len() % 2 == 1 => {
            return Err(
                "`Eval` takes one value after the name, or pairs of a key and a value".into()
            );
        }
        pairs => {
            budget.count(STEPS_PER_MAP + pairs.len());
            let map = Map::new(MAP_TYPE);
            for (number, pair) in pairs.chunks_exact(2).enumerate() {
                args.text(1 + 2 * number)?;
                map.put(&pair[0], &pair[1]);
            }
            Value::Map(map)
        }
    };
    Ok(Outcome::Render { name, data })
}

/// Whether `name` is the value's type, without pointers or package. `[]T` and `map[K]V` have no name.
fn is<'a, H: Host<'a>>(host: &H, value: &Value<'a, H::Object>, name: &str) -> bool {
    if matches!(value, Value::Nil | Value::NilPointer(_)) {
        return false;
    }
    let full = value.type_name(host).trim_start_matches('*');
    let is_unnamed = full.starts_with('[') || full.starts_with("map[");
    name == if is_unnamed { "" } else { full.split_once('.').map_or(full, |(_, name)| name) }
}
