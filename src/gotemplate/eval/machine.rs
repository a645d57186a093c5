//! The state of one execution, and calls between templates.

use super::failure::{Evaluated, Failure};
use super::memo::Memo;
use super::stack::Stack;
use crate::base::{self, Diagnostic, HashMap, Result, Span, names};
use crate::gotemplate::code::{Arguments, Body, Operand};
use crate::gotemplate::limits::{self, Budget};
use crate::gotemplate::syntax::tree::{DATA_SLOT, Place, ROOT_SLOT, Slot, StringId};
use crate::gotemplate::{Fault, Host, Library, List, Symbol, Template, Value, Vocabulary};
use foldhash::fast::RandomState;
use indexmap::IndexMap;
use std::cell::Cell;
use std::ops::Range;
use std::rc::Rc;

/// Runs `template` on `data` for at most `step_limit` steps, and returns what it prints. The
/// thread needs [`base::limits::STACK_BYTES`] of stack, and templates must have been parsed with the
/// vocabulary of `H` and `L`.
pub fn execute<'a, H: Host<'a>, L: Library<'a, H>>(
    template: &'a Template,
    host: &mut H,
    new_library: &(dyn Fn() -> L + Sync),
    data: Value<'a, H::Object>,
    step_limit: u64,
) -> Result<String> {
    let mut machine = Machine::new(host, new_library, step_limit, Role::Sharing);
    let unit = machine.load(template);
    match machine.enter_with(&unit, &template.body, data) {
        Ok(()) => Ok(machine.out),
        Err(failure) => Err(failure.into_diagnostics()),
    }
}

pub struct Machine<'h, 'a, H: Host<'a>, L> {
    pub host: &'h mut H,
    pub library: L,
    pub new_library: &'h (dyn Fn() -> L + Sync),
    pub role: Role,
    pub stack: Stack<'a, H::Object>,
    /// A template whose output is wanted as a value prints here too, and is then cut off.
    pub out: String,
    /// Where functions build their text.
    pub scratch: String,
    pub budget: Budget,
    pub effects: Effects,
    units: HashMap<*const Template, Rc<Unit<'a, H::Object>>>,
    definitions: IndexMap<&'a str, Definition<'a, H::Object>, RandomState>,
    pub memo: Memo<'a, H::Object>,
    /// For each member, the last list that it gave. A template tends to ask for the same one again.
    pub latest_lists: Vec<Option<OwnedList<'a, H::Object>>>,
    /// Templates in the chain of calls, the main one included.
    pub depth: usize,
    stack_origin: usize,
}

/// An object, and a list that is one of its fields.
type OwnedList<'a, O> = (O, Rc<List<'a, O>>);

/// How a machine stands to other threads; see [`super::share`].
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Sharing,
    Alone,
    Helper,
}

impl Role {
    /// Nobody reads this: the loop's own thread does the work again.
    pub const GIVING_UP: &str = "a helper cannot go on";
}

/// How many effects have happened.
#[derive(Default)]
pub struct Effects {
    pub all: u64,
    /// Those that [cannot wait](Host::can_wait).
    pub ordered: u64,
}

impl Effects {
    pub fn note(&mut self, can_wait: bool, role: Role) -> Result<(), Fault> {
        self.all += 1;
        self.ordered += u64::from(!can_wait);
        if !can_wait && role == Role::Helper { Err(Role::GIVING_UP.into()) } else { Ok(()) }
    }
}

/// A template with its strings as values, which belong to one thread.
pub struct Unit<'a, O> {
    pub template: &'a Template,
    pub strings: Vec<Value<'a, O>>,
    /// For each string that has named a template, that template's number, which never changes.
    numbers: Vec<Cell<Option<usize>>>,
}

impl<'a, O> Unit<'a, O> {
    #[inline]
    pub fn text(&self, id: StringId) -> &'a str {
        &self.template.strings[id as usize]
    }
}

struct Definition<'a, O> {
    unit: Rc<Unit<'a, O>>,
    position: usize,
}

/// One running template.
pub struct Frame<'f, 'a, O> {
    pub unit: &'f Unit<'a, O>,
    /// Where its slots start on the stack.
    pub base: usize,
}

impl<'a, O> Frame<'_, 'a, O> {
    /// Where a slot lies on the stack.
    #[inline]
    pub fn place(&self, slot: Slot) -> usize {
        self.base + slot as usize
    }

    #[inline]
    pub fn read<'v>(&'v self, stack: &'v [Value<'a, O>], operand: Operand) -> &'v Value<'a, O> {
        match operand {
            Operand::Slot(slot) => &stack[self.place(slot)],
            Operand::String(id) => &self.unit.strings[id as usize],
        }
    }

    #[inline]
    pub fn places(&self, args: &Arguments) -> Range<usize> {
        self.place(args.slots.start)..self.place(args.slots.end)
    }

    pub fn span(&self, at: Place) -> Span {
        at.span(&self.unit.template.source)
    }

    #[cold]
    pub fn error(&self, at: Place, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).at(&self.span(at))
    }

    #[cold]
    #[inline(never)]
    pub fn refusal(&self, at: Place, message: &str) -> Box<Failure> {
        self.error(at, message).into()
    }
}

impl<'h, 'a, H: Host<'a>, L: Library<'a, H>> Machine<'h, 'a, H, L> {
    pub fn new(
        host: &'h mut H,
        new_library: &'h (dyn Fn() -> L + Sync),
        step_limit: u64,
        role: Role,
    ) -> Self {
        Self {
            host,
            library: new_library(),
            new_library,
            role,
            stack: Stack::new(),
            out: String::new(),
            scratch: String::new(),
            budget: Budget::new(step_limit),
            effects: Effects::default(),
            units: HashMap::default(),
            definitions: IndexMap::default(),
            memo: Memo::new(0),
            latest_lists: vec![None; H::Member::ALL.len()],
            depth: 0,
            stack_origin: stack_address(),
        }
    }

    fn unit(&mut self, template: &'a Template) -> Rc<Unit<'a, H::Object>> {
        let unit = self.units.entry(template).or_insert_with(|| {
            let vocabulary = Vocabulary {
                host_functions: H::Function::NAMES,
                members: H::Member::NAMES,
                library_functions: L::Function::NAMES,
                map_methods: L::MapMethod::NAMES,
            };
            debug_assert_eq!(template.vocabulary, vocabulary, "the template is for another host");
            let strings = template.strings.iter().map(|text| Value::from(&**text)).collect();
            let numbers = vec![Cell::new(None); template.strings.len()];
            Rc::new(Unit { template, strings, numbers })
        });
        unit.clone()
    }

    /// Makes a template's definitions callable. They replace earlier ones, unless they are blank.
    fn load(&mut self, template: &'a Template) -> Rc<Unit<'a, H::Object>> {
        /// What replacing one definition costs.
        const STEPS_PER_DEFINITION: usize = 8;
        let unit = self.unit(template);
        for (position, (name, body)) in template.definitions.iter().enumerate() {
            self.budget.count_text(name.len());
            if !body.is_blank || !self.definitions.contains_key(name.as_str()) {
                self.definitions.insert(name, Definition { unit: unit.clone(), position });
            }
        }
        self.budget.count(STEPS_PER_DEFINITION * self.definitions.len());
        self.memo = Memo::new(self.definitions.len());
        unit
    }

    /// The definitions in force, each as its file and its position there.
    pub fn definitions(&self) -> Vec<(&'a Template, usize)> {
        self.definitions.values().map(|it| (it.unit.template, it.position)).collect()
    }

    /// Puts a new machine inside the body of `main`, with another's [`Self::definitions`].
    pub fn resume(
        &mut self,
        main: &'a Template,
        definitions: &[(&'a Template, usize)],
    ) -> Rc<Unit<'a, H::Object>> {
        for &(template, position) in definitions {
            let definition = Definition { unit: self.unit(template), position };
            self.definitions.insert(&template.definitions[position].0, definition);
        }
        (self.memo, self.depth) = (Memo::new(definitions.len()), 1);
        self.unit(main)
    }

    fn enter_with(
        &mut self,
        unit: &Unit<'a, H::Object>,
        body: &Body,
        data: Value<'a, H::Object>,
    ) -> Evaluated<()> {
        let place = self.stack.push(data);
        self.enter(unit, body, place).map(|()| self.stack.pop_to(place))
    }

    /// Runs `body` on the value in the place `data`.
    #[inline]
    fn enter(&mut self, unit: &Unit<'a, H::Object>, body: &Body, data: usize) -> Evaluated<()> {
        const SLOTS_PER_STEP: usize = 4;
        let frame = Frame { unit, base: self.stack.grow(body.slots) };
        self.stack.copy(data, frame.place(DATA_SLOT));
        if body.reads_root {
            self.stack.copy(data, frame.place(ROOT_SLOT));
        }
        self.budget.count(body.slots / SLOTS_PER_STEP);
        self.depth += 1;
        self.run(&frame, &body.code)?;
        self.depth -= 1;
        self.stack.pop_to(frame.base);
        Ok(())
    }

    /// As [`Self::find_template`], for a name that stands in the running template.
    #[inline]
    pub fn number_of(
        &mut self,
        frame: &Frame<'_, 'a, H::Object>,
        at: Place,
        name: StringId,
    ) -> Evaluated<usize> {
        let known = &frame.unit.numbers[name as usize];
        if let Some(number) = known.get() {
            return Ok(number);
        }
        let number = self.find_template(frame, at, frame.unit.text(name))?;
        known.set(Some(number));
        Ok(number)
    }

    /// The number of a definition.
    #[inline(never)]
    pub fn find_template(
        &mut self,
        frame: &Frame<'_, 'a, H::Object>,
        at: Place,
        name: &str,
    ) -> Evaluated<usize> {
        self.budget.count_text(name.len());
        self.definitions.get_index_of(name).ok_or_else(|| {
            let error = frame.error(at, format!("there is no template named `{name}`"));
            error.suggest(name, self.definitions.keys().copied()).into()
        })
    }

    /// Prints what a definition makes of the value in the place `data`. Says whether it had no effects.
    pub fn run_template(
        &mut self,
        frame: &Frame<'_, 'a, H::Object>,
        at: Place,
        number: usize,
        data: usize,
    ) -> Evaluated<bool> {
        self.check_depth(frame, at)?;
        let Definition { unit, position } = &self.definitions[number];
        let ((name, body), unit) = (&unit.template.definitions[*position], unit.clone());
        let effects = self.effects.all;
        self.enter(&unit, body, data).map_err(|failure| {
            failure.called_at(frame.span(at), format!("`{name}` is called here"))
        })?;
        Ok(self.effects.all == effects)
    }

    /// Loads a template and runs its body, dropping what that prints.
    pub fn include(
        &mut self,
        frame: &Frame<'_, 'a, H::Object>,
        at: Place,
        template: &'a Template,
    ) -> Evaluated<()> {
        self.check_depth(frame, at)?;
        let (unit, start) = (self.load(template), self.out.len());
        self.enter_with(&unit, &template.body, Value::Nil).map_err(|failure| {
            let label = format!("`{}` is imported here", template.source.path);
            failure.called_at(frame.span(at), label)
        })?;
        self.out.truncate(start);
        Ok(())
    }

    fn check_depth(&self, frame: &Frame<'_, 'a, H::Object>, at: Place) -> Evaluated<()> {
        // Few calls that each nest many blocks or hold many arguments can also fill a stack.
        let message = if self.depth > limits::CALL_DEPTH {
            format!("templates call each other past the limit of {} levels", limits::CALL_DEPTH)
        } else if self.stack_origin.abs_diff(stack_address()) > base::limits::STACK_BYTES / 2
            || self.stack.top() > limits::LIST_ITEMS
        {
            "templates call each other past the limit of the stack".to_owned()
        } else {
            return self.check_limits(frame, at);
        };
        Err(frame.error(at, message).help("a recursion may lack the case that ends it").into())
    }

    #[inline]
    pub fn check_budget(&self, frame: &Frame<'_, 'a, H::Object>, at: Place) -> Evaluated<()> {
        self.budget.check().map_err(|fault| self.locate(frame, at, fault, &[]))
    }

    #[inline]
    pub fn check_limits(&self, frame: &Frame<'_, 'a, H::Object>, at: Place) -> Evaluated<()> {
        self.check_budget(frame, at)?;
        limits::check_text(self.out.len()).map_err(|fault| self.locate(frame, at, fault, &[]))
    }

    /// Puts a fault into words. `at` is the name of what was called with `args`.
    #[cold]
    #[inline(never)]
    pub fn locate(
        &self,
        frame: &Frame<'_, 'a, H::Object>,
        at: Place,
        fault: Fault,
        args: &[Value<'a, H::Object>],
    ) -> Box<Failure> {
        let name = at.text(&frame.unit.template.source).trim_start_matches('.');
        let message = match fault {
            Fault::Elsewhere(errors) => return Box::new(Failure::Elsewhere(errors)),
            Fault::Message(message) => message,
            Fault::NoSuchMember => format!("`{name}` is not available here"),
            Fault::Count { wanted, or_more } => format!(
                "`{name}` takes {}{}, but was given {}",
                if or_more { "at least " } else { "" },
                names::count(wanted, "argument"),
                args.len()
            ),
            Fault::Argument { position, wanted } => format!(
                "argument {} of `{name}` must be {wanted}, but is {}",
                position + 1,
                args.get(position).map_or("missing".to_owned(), |arg| arg.describe(self.host))
            ),
        };
        frame.error(at, message).into()
    }
}

/// About where the thread's stack ends now.
fn stack_address() -> usize {
    let local = 0u8;
    std::ptr::from_ref(std::hint::black_box(&local)).addr()
}
