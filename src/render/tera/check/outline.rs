//! The names that one template binds and uses.

use crate::render::tera::tags::{self, Kind, Role, Tag};
use std::ops::Range;

/// The position in [`Outline::scopes`] of the file's own.
pub const TOP: usize = 0;

#[derive(Clone)]
pub struct Word<'a> {
    pub text: &'a str,
    pub range: Range<usize>,
}

/// A file, a component, a loop or a comprehension.
#[derive(Default)]
pub struct Scope<'a> {
    /// `None` for a file or a component.
    pub outer: Option<usize>,
    pub variables: Vec<&'a str>,
}

/// A variable and the fields after it, or the fields in an `attribute="a.b"`.
pub struct Path<'a> {
    /// Where the variable is looked up; `None` if the path starts with a field.
    pub scope: Option<usize>,
    /// Each name, with whether the template allows for its absence right there.
    pub links: Vec<(Word<'a>, bool)>,
}

/// A use of a filter, a test, a function or a component.
pub struct Call<'a> {
    pub role: Role,
    pub name: Word<'a>,
    pub arguments: Vec<Word<'a>>,
    /// The component whose definition it stands in.
    pub caller: Option<&'a str>,
}

pub struct Component<'a> {
    pub name: Word<'a>,
    /// `None` if it takes any.
    pub parameters: Option<Vec<&'a str>>,
}

/// A `set` or a `for` that takes its values from one path, with no filter.
pub struct Binding<'a> {
    pub variable: &'a str,
    /// A position in [`Outline::paths`].
    pub path: usize,
    pub is_loop: bool,
}

/// An `include` or an `extends`.
pub struct Link<'a> {
    pub name: Word<'a>,
    pub scope: usize,
    pub extends: bool,
}

#[derive(Default)]
pub struct Outline<'a> {
    pub scopes: Vec<Scope<'a>>,
    pub paths: Vec<Path<'a>>,
    pub bindings: Vec<Binding<'a>>,
    pub calls: Vec<Call<'a>>,
    pub components: Vec<Component<'a>>,
    pub links: Vec<Link<'a>>,
    /// The keys of the maps that it builds.
    pub fields: Vec<&'a str>,
    /// The names whose presence it tests, each with whether it is a variable.
    pub tested: Vec<(&'a str, bool)>,
    /// The names that may hold the result of `group_by`, whose keys are data.
    pub grouped: Vec<&'a str>,
    /// Each `a = b`.
    pub aliases: Vec<(&'a str, &'a str)>,
}

impl<'a> Outline<'a> {
    pub fn of(text: &'a str) -> Self {
        let outline = Self { scopes: vec![Scope::default()], ..Self::default() };
        let mut reader = Reader { text, outline, scope: TOP, component: None, blocks: Vec::new() };
        tags::read(text).iter().for_each(|tag| reader.tag(tag));
        reader.outline
    }

    /// `scope` and those around it.
    pub fn around(&self, scope: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(scope), |&scope| self.scopes[scope].outer)
    }
}

struct Reader<'a> {
    text: &'a str,
    outline: Outline<'a>,
    scope: usize,
    component: Option<&'a str>,
    /// The scope outside each open block.
    blocks: Vec<usize>,
}

impl<'a> Reader<'a> {
    fn tag(&mut self, tag: &Tag<'a>) {
        self.expression(tag);
        if tag.opens_block() {
            self.blocks.push(self.scope);
        } else if tag.closes_block() {
            self.scope = self.blocks.pop().unwrap_or(TOP);
        }
        match tag.keyword() {
            "for" => {
                self.enter_loop(tag, 0);
                self.outline.scopes[self.scope].variables.push("loop");
            }
            "else" => self.scope = self.blocks.last().copied().unwrap_or(TOP),
            "set" => self.outline.scopes[self.scope].variables.push(tag.text(1)),
            "set_global" => {
                let outermost = self.outline.around(self.scope).last().unwrap_or(TOP);
                self.outline.scopes[outermost].variables.push(tag.text(1));
            }
            "component" if tag.tokens.len() > 1 => self.component(tag),
            "endcomponent" => self.component = None,
            keyword @ ("include" | "extends") if tag.tokens.len() > 1 => {
                let (name, extends) = (word(tag, 1), keyword == "extends");
                self.outline.links.push(Link { name, scope: self.scope, extends });
            }
            _ => {}
        }
    }

    fn enter(&mut self, scope: Scope<'a>) {
        self.scope = self.outline.scopes.len();
        self.outline.scopes.push(scope);
    }

    fn enter_loop(&mut self, tag: &Tag<'a>, word: usize) {
        let bound = [word + 1, word + 3].into_iter().filter(|&at| tag.role(at) == Role::Binding);
        let variables = bound.map(|at| tag.text(at)).collect();
        self.enter(Scope { outer: Some(self.scope), variables });
    }

    fn component(&mut self, tag: &Tag<'a>) {
        let (name, last) = self.dotted(tag, 1);
        let is_parameter = |&at: &usize| {
            tag.tokens[at].kind == Kind::Word
                && matches!(tag.before(at, 1), "(" | "," | "@" | "...")
        };
        let parameters: Vec<_> =
            tag.level(last + 2).filter(is_parameter).map(|at| tag.text(at)).collect();
        self.enter(Scope { outer: None, variables: [&parameters[..], &["body"]].concat() });
        self.component = Some(name.text);
        let takes_any = tag.level(last + 2).any(|at| tag.text(at) == "...");
        self.outline
            .components
            .push(Component { name, parameters: (!takes_any).then_some(parameters) });
    }

    /// The name of a component that starts at `first`, and its last position.
    fn dotted(&self, tag: &Tag<'a>, first: usize) -> (Word<'a>, usize) {
        let mut last = first;
        while tag.text(last + 1) == "." && last + 2 < tag.tokens.len() {
            last += 2;
        }
        let range = tag.range(first, last);
        (Word { text: &self.text[range.clone()], range }, last)
    }

    fn expression(&mut self, tag: &Tag<'a>) {
        let is_grouping = tag.tokens.iter().any(|token| token.text == "group_by");
        // The end of each open comprehension, and the scope outside it.
        let mut open = Vec::new();
        for (at, token) in tag.tokens.iter().enumerate() {
            if let Some((_, outer)) = open.pop_if(|(end, _)| *end == at) {
                self.scope = outer;
            }
            let after = tag.text(at + 1);
            match tag.role(at) {
                Role::Variable => self.path(tag, at),
                Role::Binding | Role::Other => {}
                role => self.call(tag, at, role),
            }
            if token.text == "["
                && let Some(word) = tag.level(at + 1).find(|&at| tag.text(at) == "for")
            {
                open.push((token.closer, self.scope));
                self.enter_loop(tag, word);
            }
            match (token.kind, after) {
                (Kind::String, ":") => self.outline.fields.push(token.name()),
                (Kind::String, "in" | "not") => self.outline.tested.push((token.name(), false)),
                _ => {}
            }
            if matches!(after, "=" | ":") {
                let value = at + 2 + usize::from(tag.text(at + 2) == "{");
                if is_grouping {
                    self.outline.grouped.push(token.name());
                } else if tag.role(value) == Role::Variable {
                    self.outline.aliases.push((token.name(), tag.text(tag.operand_end(value))));
                }
            }
        }
    }

    fn path(&mut self, tag: &Tag<'a>, first: usize) {
        let last = if tag.text(first) == "loop" { first } else { tag.operand_end(first) };
        let mut links = vec![(word(tag, first), false)];
        for at in tag.level(first).take_while(|&at| at <= last) {
            let mark = tag.text(at);
            if let (true, Some((_, is_optional))) = (mark.starts_with('?'), links.last_mut()) {
                *is_optional = true;
            }
            let is_key = tag.tokens[at].closer == at + 2 && tag.tokens[at + 1].kind == Kind::String;
            if is_key || matches!(mark, "." | "?.") {
                links.push((word(tag, at + 1), false));
            } else if matches!(mark, "[" | "?[") {
                links.push((Word { text: "", range: 0..0 }, false));
            }
        }
        let is_bracketed = (tag.before(first, 1), tag.text(last + 1)) == ("(", ")");
        let next = last + 1 + usize::from(is_bracketed);
        let test = next + 1 + usize::from(tag.text(next + 1) == "not");
        let end = links.len() - 1;
        if tag.text(next) == "is" && matches!(tag.text(test), "defined" | "undefined") {
            self.outline.tested.push((links[end].0.text, end == 0));
        }
        links[end].1 = (tag.text(next), tag.text(next + 1)) == ("|", "default");
        let is_loop = (tag.before(first, 3), tag.before(first, 1)) == ("for", "in");
        let is_set = first == 3 && matches!(tag.keyword(), "set" | "set_global");
        if (is_loop || is_set) && matches!(tag.text(last + 1), "" | "]") {
            let (variable, path) = (tag.before(first, 2), self.outline.paths.len());
            self.outline.bindings.push(Binding { variable, path, is_loop });
        }
        self.outline.paths.push(Path { scope: Some(self.scope), links });
    }

    fn call(&mut self, tag: &Tag<'a>, at: usize, role: Role) {
        let (name, last) = self.dotted(tag, at);
        let positions: Vec<usize> = if role == Role::Component {
            let attributes = tag.level(last + 1).take_while(|&at| tag.text(at) != ">");
            attributes.filter(|&at| tag.tokens[at].kind == Kind::Word).collect()
        } else {
            let inside = tag.level(last + 2).take_while(|_| tag.text(last + 1) == "(");
            inside.filter(|&at| tag.text(at + 1) == "=").collect()
        };
        for &at in &positions {
            if role == Role::Component {
                // `...rest` gathers them in a map.
                self.outline.fields.push(tag.text(at));
            } else if tag.text(at) == "attribute" && matches!(tag.text(at + 3), "," | ")") {
                self.attribute(tag, at + 2);
            }
        }
        let arguments = positions.into_iter().map(|at| word(tag, at)).collect();
        self.outline.calls.push(Call { role, name, arguments, caller: self.component });
    }

    fn attribute(&mut self, tag: &Tag<'a>, at: usize) {
        let token = &tag.tokens[at];
        let fields = token.name().split('.').filter(|part| part.parse::<usize>().is_err());
        let links = fields.map(|text| (Word { text, range: token.range() }, false)).collect();
        if token.kind == Kind::String {
            self.outline.paths.push(Path { scope: None, links });
        }
    }
}

fn word<'a>(tag: &Tag<'a>, at: usize) -> Word<'a> {
    Word { text: tag.tokens[at].name(), range: tag.tokens[at].range() }
}
