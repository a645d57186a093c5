{#- The language's functions, enums and types in Rust. -#}
macro_rules! named {
    ($enum:ty: $($variant:ident $name:literal,)*) => {
        impl $enum {
            /// Every one, in order.
            pub const ALL: &'static [Self] = &[$(Self::$variant),*];

            /// As the language spells it.
            pub const fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }
        }

        impl std::fmt::Display for $enum {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.name())
            }
        }
    };
}

/// The builtin functions, in the order of the table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum BuiltinFn {
{%- for function in resolver.functions %}
{%- if function.doc %}
    #[doc = {{ function.doc | markdown | rust_string }}]
{%- endif %}
    {{ function.rust }},
{%- endfor %}
}

named! { BuiltinFn:
{%- for function in resolver.functions %}
    {{ function.rust }} {{ function.name | rust_string }},
{%- endfor %}
}

impl BuiltinFn {
    /// The function that the language spells so.
    pub fn from_name(name: &str) -> Option<Self> {
        TABLE.function(name).map(|callee| Self::ALL[callee.0 as usize])
    }
{% for group in resolver.groups %}
{%- if group.doc %}
    #[doc = {{ ("Whether it " ~ group.doc ~ ".") | markdown | rust_string }}]
{%- endif %}
    pub const fn {{ group.rust }}(self) -> bool {
        {% if group.members %}matches!(self, Self::{{ group.members | join(sep=" | Self::") }}){% else %}false{% endif %}
    }
{% endfor -%}
}

impl From<BuiltinFn> for Callee {
    fn from(function: BuiltinFn) -> Self {
        Self(function as u32)
    }
}

/// The enums of the language.
pub mod enums {
{%- for enum in resolver.enums %}
{%- if enum.doc %}
    #[doc = {{ enum.doc | markdown | rust_string }}]
{%- endif %}
    #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
    pub enum {{ enum.rust }} {
{%- for entry in enum.entries %}
{%- if entry.doc %}
        #[doc = {{ entry.doc | markdown | rust_string }}]
{%- endif %}
        {{ entry.rust }},
{%- endfor %}
    }
{% endfor -%}
}
{% for enum in resolver.enums %}
named! { enums::{{ enum.rust }}:
{%- for entry in enum.entries %}
    {{ entry.rust }} {{ entry.name | rust_string }},
{%- endfor %}
}

impl enums::{{ enum.rust }} {
    /// The entry that the language spells so.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|entry| entry.name() == name)
    }

    /// The entry that a template argument is.
    pub fn from_type(ty: &Type) -> Option<Self> {
        Self::from_name(TABLE.name_of(ty)).filter(|&entry| Type::from(entry) == *ty)
    }
}

impl From<enums::{{ enum.rust }}> for Type {
    fn from(entry: enums::{{ enum.rust }}) -> Self {
        const WORDS: &[u32] = &[
{%- for line in enum.words %}
            {{ line }}
{%- endfor %}
        ];
        TABLE.apply(WORDS[entry as usize], &[])
    }
}
{% endfor %}
/// The types of the language, and the aliases of its rules.
pub mod types {
    use super::{Type, enums};
{% for type in resolver.types %}
{%- if type.doc %}
    #[doc = {{ type.doc | markdown | rust_string }}]
{%- endif %}
{%- if type.value %}
    pub const {{ type.rust }}: Type = Type::from_words({{ type.value.id }}, &[{{ type.value.words | join(sep=", ") }}]);
{%- else %}
    pub fn {{ type.rust }}(
{%- for each in type.parameters -%}
{{ each.rust }}: {% if each.sort == "type" %}Type{% elif each.sort == "number" %}u32{% else %}enums::{{ each.enum.rust }}{% endif %}{% if not loop.last %}, {% endif %}
{%- endfor %}) -> Type {
        super::TABLE.apply({{ type.word }}, &[
{%- for each in type.parameters -%}
{% if each.sort == "type" %}{{ each.rust }}{% elif each.sort == "number" %}Type::number({{ each.rust }}){% else %}{{ each.rust }}.into(){% endif %}{% if not loop.last %}, {% endif %}
{%- endfor -%} ])
    }
{%- endif %}
{% endfor -%}
}
