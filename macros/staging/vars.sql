{# A var. dbt fills in env_var only where a whole var is text, so this does it inside one. #}
{% macro _given(name) %}
    {{ return(adlift._with_environment(var(name, none))) }}
{% endmacro %}

{% macro _with_environment(value) %}
    {% if 'env_var' not in value | string %}{{ return(value) }}{% endif %}
    {% set filled = namespace(value={} if value is mapping else value if value is string else []) %}
    {% if value is mapping %}
        {% for key, part in value.items() %}{% do filled.value.update({key: adlift._with_environment(part)}) %}{% endfor %}
    {% elif value is string %}
        {% for call in modules.re.findall('[{]{2} *env_var[(][^{}]*[}]{2}', value) %}{% set filled.value = filled.value.replace(call, render(call)) %}{% endfor %}
    {% else %}
        {% for part in value %}{% do filled.value.append(adlift._with_environment(part)) %}{% endfor %}
    {% endif %}
    {{ return(filled.value) }}
{% endmacro %}


{% macro _is_demo() %}
    {{ return(project_name == 'adlift' and var('adlift_studies', none) is none) }}
{% endmacro %}


{# Whether any study has a `log` or a `click`. dbt must know which models to enable while it parses. #}
{% macro _is_needed(part) %}
    {% for study in adlift._as_list(var('adlift_studies', none)) if study is mapping %}
        {% if ('table' not in study if part == 'log' else part in study) %}{{ return(true) }}{% endif %}
    {% endfor %}
    {{ return(adlift._is_demo()) }}
{% endmacro %}


{# YAML lets people leave the brackets off a list of one. #}
{% macro _as_list(value) %}
    {% if value is none %}{{ return([]) }}{% endif %}
    {{ return(value | list if value is sequence and value is not string and value is not mapping else [value]) }}
{% endmacro %}


{# Stops the run with one sentence. A compiler error would be followed by the stack of macros. #}
{% macro _mistake(sentence) %}
    {% do exceptions.raise_fail_fast_error('adlift: ' ~ sentence) %}
{% endmacro %}
