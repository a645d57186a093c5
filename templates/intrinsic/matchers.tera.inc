{#- The functions with which Tint tests a type or a number against a name in a signature.
    For each type Foo, the C++ around the tables must declare MatchFoo and BuildFoo. -#}

{%- component type_matcher(type) -%}
{%- set name = type.name | pascal_case -%}
{%- set arguments %}state, ty{% for t in type.templates %}, {{ t.name }}_arg{% endfor %}{% endset -%}
// type {{ type.name }}
constexpr TypeMatcher k{{ name }}Matcher{
    [](MatchState& state, const Type* ty) -> const Type* {
{%- for t in type.templates %}
        {% if t.kind == "type" %}const Type* {{ t.name }}_arg = nullptr{% else %}Number {{ t.name }}_arg = Number::invalid{% endif %};
{%- endfor %}
        if (!Match{{ name }}({{ arguments }})) {
            return nullptr;
        }
{%- for t in type.templates %}
  {%- if t.kind == "type" %}
        if ({{ t.name }}_arg = state.Type({{ t.name }}_arg); !{{ t.name }}_arg) {
  {%- else %}
        if ({{ t.name }}_arg = state.Num({{ t.name }}_arg); !{{ t.name }}_arg.IsValid()) {
  {%- endif %}
            return nullptr;
        }
{%- endfor %}
        return Build{{ name }}({{ arguments }});
    },
    [](MatchState*{% if type.templates %} state{% endif %}, StyledText& out) {
{%- for t in type.templates %}
        StyledText {{ t.name }}_arg;
        state->Print{% if t.kind == "type" %}Type{% else %}Num{% endif %}({{ t.name }}_arg);
{%- endfor %}
        out << style::Type(
{%- for part in type.display %}
  {%- if not loop.first %}, {% endif %}
  {%- if part.text is defined %}{{ part.text | cpp_string }}{% else %}{{ part.template }}_arg{% endif %}
{%- else %}"{{ type.name }}"
  {%- for t in type.templates %}, "{% if loop.first %}<{% else %}, {% endif %}", {{ t.name }}_arg{% endfor %}
  {%- if type.templates %}, ">"{% endif %}
{%- endfor %});
    },
};
{%- endcomponent type_matcher %}

{%- component type_choice(matcher) -%}
// match {{ matcher.name }}
constexpr TypeMatcher k{{ matcher.name | pascal_case }}Matcher{
    [](MatchState& state, const Type* ty) -> const Type* {
{%- for name in matcher.by_precedence %}
        if (Match{{ name | pascal_case }}(state, ty)) {
            return Build{{ name | pascal_case }}(state, ty);
        }
{%- endfor %}
        return nullptr;
    },
    [](MatchState*, StyledText& out) {
{%- for name in matcher.types %}
  {%- if not loop.first %}
        out << style::Plain("{% if loop.last %} or {% else %}, {% endif %}");
  {%- endif %}
        k{{ name | pascal_case }}Matcher.print(nullptr, out);
{%- endfor %}
    },
};
{%- endcomponent type_choice %}

{%- component enum_choice(matcher) -%}
{%- set enum = matcher.namespace ~ "::" ~ (matcher.enum | pascal_case) -%}
// match {{ matcher.name }}
constexpr NumberMatcher k{{ matcher.name | pascal_case }}Matcher{
    [](MatchState&, Number number) -> Number {
{%- if matcher.options | length == 1 %}
        {#- With one option, an unknown number can be inferred. #}
        constexpr auto kOnly = static_cast<uint32_t>({{ enum }}::k{{ matcher.options[0] | pascal_case }});
        return number.IsAny() || number.Value() == kOnly ? Number(kOnly) : Number::invalid;
{%- else %}
        switch (static_cast<{{ enum }}>(number.Value())) {
  {%- for option in matcher.options %}
            case {{ enum }}::k{{ option | pascal_case }}:
  {%- endfor %}
                return number;
            default:
                return Number::invalid;
        }
{%- endif %}
    },
    [](MatchState*, StyledText& out) {
{%- for option in matcher.options %}
        out{% if not loop.first %} << style::Plain("{% if loop.last %} or {% else %}, {% endif %}"){% endif %} << style::Enum("{{ option }}");
{%- endfor %}
    },
};
{%- endcomponent enum_choice %}

{%- component literal_number(number) -%}
// the number {{ number }}
constexpr NumberMatcher k{{ number }}Matcher{
    [](MatchState&, Number number) -> Number {
        return number.IsAny() || number.Value() == {{ number }}u ? Number({{ number }}u) : Number::invalid;
    },
    [](MatchState*, StyledText& out) { out << style::Literal({{ number }}); },
};
{%- endcomponent literal_number %}
