{#- The components of reference.md.tera. -#}

{#- A doc comment. What stands between backquotes is code, and all else is plain text. -#}
{%- component reference_text(text, indent="") -%}
{%- for line in text | split(pat="\n") %}
  {%- if not loop.first %}{{ "\n" }}{{ indent if line else "" }}{% endif %}
  {%- set pieces = line | trim | split(pat="`") %}
  {%- if pieces | length is even or "``" in line %}{{ line | trim | markdown }}
  {%- else %}{% for piece in pieces %}{% if loop.index is even %}`{{ piece }}`{% else %}{{ " " if piece != piece | trim_start else "" }}{{ piece | markdown }}
    {{- " " if piece | trim and piece != piece | trim_end else "" }}{% endif %}{% endfor %}
  {%- endif %}
{%- endfor %}
{%- endcomponent reference_text -%}

{#- A type as its `@display` has it. `known` has the declared types by name. -#}
{%- component reference_type(type, known, depth=0) -%}
{%- set declared = known[type.name][0] if type.kind == "type" else none %}
{%- if not declared or depth > 8 %}{{ type.text }}
{%- else %}
  {%- set arguments = [<reference_type type={each} known={known} depth={depth + 1} /> for each in type.arguments] %}
  {{- <reference_display declared={declared} arguments={arguments} /> }}
{%- endif %}
{%- endcomponent reference_type -%}

{#- A declared type with these texts for its template arguments; without any, with their names. -#}
{%- component reference_display(declared, arguments=[]) -%}
{%- set arguments = arguments or [each.name for each in declared.templates] %}
{%- for part in declared.display %}
  {%- if part.text is defined %}{{ part.text | replace(from="\r", to=" ") }}
  {%- else %}{% for each in declared.templates %}{% if each.name == part.template %}{{ arguments[loop.index0] }}{% endif %}{% endfor %}
  {%- endif %}
{%- else %}{{ declared.name }}{% if arguments %}<{{ arguments | join(sep=", ") }}>{% endif %}
{%- endfor %}
{%- endcomponent reference_display -%}

{#- `a`, `b` or `c`. With `known`, the names are those of types. -#}
{%- component reference_choice(names, known={}) -%}
{%- for name in names %}{% if loop.first %}{% elif loop.last %} or {% else %}, {% endif %}
  {%- set text = <reference_display declared={known[name][0]} /> if name in known else name %}
  {{- text | markdown_code }}
{%- endfor %}
{%- endcomponent reference_choice -%}

{#- The members of a set of types or of entries. -#}
{%- component reference_members(set, known) -%}
{%- if set.types is defined %}{{ <reference_choice names={set.types} known={known} /> }}
{%- else %}{{ <reference_choice names={set.options} /> }}
{%- endif %}
{%- endcomponent reference_members -%}

{#- The attributes that the rules declare, each as a sentence after a space. -#}
{%- component reference_attributes(attributes) -%}
{%- for name, value in attributes %}
  {%- if name == "feature" %} It needs the feature {{ value | str | markdown_code }}.
  {%- elif value is bool %} It is marked `@{{ name }}`.
  {%- else %} `@{{ name }}` is {{ value | str | markdown }}.
  {%- endif %}
{%- endfor %}
{%- endcomponent reference_attributes -%}

{#- What follows the name of a type or an entry in a list. -#}
{%- component reference_note(item) -%}
{%- if item.doc or item.attributes %}:{% endif %}
{%- if item.doc %} {{ <reference_text text={item.doc} indent="  " /> }}{% endif %}
{{- <reference_attributes attributes={item.attributes} /> }}
{%- endcomponent reference_note -%}

{%- component reference_signature(overload, known) -%}
{%- set explicit = [each.name for each in overload.explicit_templates] %}
{%- if overload.kind == "builtin" %}fn {% elif overload.kind == "operator" %}op {% endif %}{{ overload.name }}
{%- if explicit %}<{{ explicit | join(sep=", ") }}>{% endif %}(
{%- for p in overload.parameters %}
  {%- if not loop.first %}, {% endif %}
  {%- for name, value in p.attributes %}@{{ name }}{% if value is not bool %}({{ value | json }}){% endif %} {% endfor %}
  {%- if p.is_const %}@const {% endif %}{% if p.name %}{{ p.name }}: {% endif %}{{ <reference_type type={p.type} known={known} /> }}
{%- endfor %})
{%- if overload.result %} -> {{ <reference_type type={overload.result} known={known} /> }}{% endif %}
{%- endcomponent reference_signature -%}

{#- The signature, its doc comment, and a list of what its template parameters are and where it may be called. -#}
{%- component reference_overload(overload, known, sets, stage_names) -%}
```
{{ <reference_signature overload={overload} known={known} /> }}
```
{% if overload.doc %}
{{ <reference_text text={overload.doc} /> }}
{% endif %}
{%- set facts %}
  {%- if overload.is_deprecated %} It is deprecated.{% endif %}
  {%- if overload.is_member_function %} It is called as a member of its first argument.{% endif %}
  {%- if overload.stages | length < stage_names | length %} It runs only in a {{ <reference_choice names={overload.stages} /> }} shader.{% endif %}
  {%- if overload.const_eval %} It can be evaluated at compile time.{% endif %}
  {%- if overload.must_use and overload.kind == "builtin" %} Its result must be used.{% endif %}
  {{- <reference_attributes attributes={overload.attributes} /> }}
{%- endset %}
{%- set templates = [...overload.explicit_templates, ...overload.implicit_templates] %}
{%- if templates or facts %}
{% for each in templates %}
  {%- set named = sets[each.constraint.text][0] if each.constraint and each.constraint.text in sets else none -%}
- `{{ each.name }}` is {% if each.kind == "number" %}a number
  {%- elif not each.constraint %}any type
  {%- elif named and (named.types if named.types is defined else named.options) | length <= 8 %}{{ <reference_members set={named} known={known} /> }}
  {%- elif named %}in the [set](#sets) `{{ named.name }}`
  {%- elif each.constraint.kind == "enum" %}any `{{ each.constraint.text }}`
  {%- else %}{{ <reference_type type={each.constraint} known={known} /> | markdown_code }}
  {%- endif %}.
{% endfor %}
{%- if facts %}-{{ facts }}
{% endif %}
{%- endif %}
{%- endcomponent reference_overload -%}
