{#- The rows of the Rust resolver's table. -#}
use self::runtime::table::{Form, Test};

macro_rules! rows {
    (@one $row:ident ($($field:ident),*) [$($value:expr),*]) => { runtime::table::$row { $($field: $value),* } };
    ($row:ident $fields:tt $($values:tt)*) => { &[$(rows!(@one $row $fields $values)),*] };
}

/// The table of the language. Calls are resolved with [`Table::resolve`].
pub static TABLE: Table = Table {
    texts: &[
{%- for text in resolver.texts %}
        {{ text | rust_string }},
{%- endfor %}
    ],
{%- for list in resolver.records %}
    {{ list.name }}: rows!({{ list.row }}({{ list.fields | join(sep=", ") }})
{%- for row in list.rows %}
        [{{ row }}]{% if list.comments %}  // {{ list.comments[loop.index0] | cpp_comment }}{% endif %}
{%- endfor %}
    ),
{%- endfor %}
{%- for list in resolver.numbers %}
    {{ list.name }}: &[
{%- for line in list.lines %}
        {{ line }}
{%- endfor %}
    ],
{%- endfor %}
    tests: &[
{%- for test in resolver.tests %}
        Test::{{ test.operation }}{% if test.operands %}({{ test.operands | join(sep=", ") }}){% endif %},
{%- endfor %}
    ],
    intrinsics: rows!(Intrinsic(key, name, length, first, count, start, covered, form, has_const_parameter)
{%- for row in resolver.intrinsics %}
        [[{{ row.key }}], {{ row.numbers | join(sep=", ") }}, Form::{{ row.form }}, {{ row.has_const_parameter }}]  // {{ row.comment | cpp_comment }}
{%- endfor %}
    ),
    results: &[
{%- for type in resolver.results %}
        Type::from_words({{ type.id }}, &[{{ type.words | join(sep=", ") }}]),
{%- endfor %}
    ],
    type_start: {{ resolver.type_start }},
};
