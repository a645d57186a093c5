//! Functions that serve any host, and that may run templates.

use super::limits::Budget;
use super::{Args, Fault, Host, Map, Reply, Symbol, Template, Text, Value};

/// What a library function asks of the evaluator.
pub enum Outcome<'a, O> {
    Value(Value<'a, O>),
    /// Runs the named template. Its output is the call's value.
    Render {
        name: Text<'a>,
        data: Value<'a, O>,
    },
    /// Adds the template's definitions and runs its body, without data. The value is empty.
    Include(&'a Template),
}

/// A layer of functions between the host's, which hide them, and Go's, which they hide.
pub trait Library<'a, H: Host<'a>> {
    type Function: Symbol;
    /// The methods of every [`Map`]. They hide its keys.
    type MapMethod: Symbol;
    /// The Go type of the maps that it makes.
    const MAP_TYPE: &'static str;

    /// The evaluator counts the size of the arguments and the result; `budget` is for work
    /// beyond that.
    fn call(
        &mut self,
        host: &H,
        budget: &mut Budget,
        function: Self::Function,
        args: Args<'_, 'a, H::Object>,
    ) -> Result<Outcome<'a, H::Object>, Fault>;

    fn call_on_map(
        host: &H,
        map: &Map<'a, H::Object>,
        method: Self::MapMethod,
        args: Args<'_, 'a, H::Object>,
    ) -> Reply<'a, H::Object>;

    /// Whether a function, given a string and one value, does nothing but [`Outcome::Render`] them.
    /// Given pairs of a string and a value instead of the one, it renders a new map of those.
    fn renders(function: Self::Function) -> bool;

    /// What a function makes of two strings, if all that it does is to test them.
    fn test_texts(function: Self::Function, left: &str, right: &str) -> Option<bool>;

    /// Whether a method, given a key that the map has, returns its value and does nothing else.
    fn reads(method: Self::MapMethod) -> bool;

    /// As [`Host::is_effect`]. Handing out a map that outlives the call is an effect, and so is an
    /// [`Outcome::Include`].
    fn is_effect(function: Self::Function) -> bool;
}
