{%- for file in group.files %} {{ file.name }}{% if file.is_generated %}*{% endif %}{% endfor %}
{%- for dependency in group.dependencies %} [{{ dependency.name }}]{% endfor %}
{%- for external in group.externals %} <{{ external.name }}>{% endfor -%}
