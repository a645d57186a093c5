{#- What the tests of GLSL, HLSL and MSL share. The rules give each type of argument:
      declare  its declaration, in which $name is the variable and $slot a free binding number
      place    where in the file that declaration goes
      value    an expression, for an argument that must be constant
    `constants` names the parameters that must be constant although they lack `@const`. -#}

{#- The declarations that go to `place`, each between `before` and `after`. -#}
{%- component declarations(parameters, constants, place, before="", after="") -%}
{%- for p in parameters %}
  {%- if p.is_const or p.name in constants %}
    {%- if p.type.value is undefined %}{{ leave_out(why="the rules give `" ~ p.type.text ~ "` no constant value") }}{% endif %}
  {%- elif p.type.declare is undefined %}{{ leave_out(why="the rules cannot declare `" ~ p.type.text ~ "`") }}
  {%- elif p.type.place == place %}
    {{- before }}{{ p.type.declare | replace(from="$name", to="arg_" ~ loop.index0) | replace(from="$slot", to=loop.index | str) }}{{ after }}
  {%- endif %}
{%- endfor %}
{%- endcomponent declarations -%}

{#- `f(a, b)`, or `a.f(b)` for a member function. The expressions in `more` follow the parameters. -#}
{%- component call(test, parameters, constants, more=[]) -%}
{%- set_global arguments = [] %}
{%- for p in parameters %}
  {%- set argument = p.type.value if p.is_const or p.name in constants else (p.type.address_of or "") ~ "arg_" ~ loop.index0 %}
  {%- set_global arguments = [...arguments, argument] %}
{%- endfor %}
{%- set passed = arguments[1:] if test.is_member_function else arguments %}
{%- if test.is_member_function %}{{ arguments[0] }}.{% endif %}{{ test.builtin }}
{%- if test.explicit %}<{{ [type.code for type in test.explicit] | join(sep=", ") }}>{% endif -%}
({{ [...passed, ...more] | join(sep=", ") }})
{%- endcomponent call -%}
