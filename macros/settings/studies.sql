{# The studies that this run refreshes: checked, with defaults filled in. `sort` is table or log. #}
{% macro _studies(sort=none) %}
    {% set memory = adlift._memory() %}
    {% if 'studies' not in memory %}
        {% do memory.update(studies=adlift._chosen(adlift._listed_studies())) %}
    {% endif %}
    {{ return(memory.studies | selectattr('sort', 'eq', sort) | list if sort else memory.studies) }}
{% endmacro %}


{% macro _is_demo() %}
    {{ return(project_name == 'adlift' and var('adlift_studies', none) is none) }}
{% endmacro %}


{# The studies as the user wrote them, or none if the var is not set. #}
{% macro _given_studies() %}
    {% set given = adlift._demo_studies() if adlift._is_demo() else var('adlift_studies', none) %}
    {% if given %}{% do adlift._check_engine() %}{% endif %}
    {{ return(none if given is none else adlift._as_list(given)) }}
{% endmacro %}


{# Whether a model that serves only the log studies, or only those with one of `keys`, is enabled.
   dbt asks this of many models while it parses, so it skips the checks. #}
{% macro _is_needed(sort=none, keys=none) %}
    {% for study in adlift._given_studies() or [] if study is mapping %}
        {% if sort in [none, adlift._sort_of(study)] and (keys is none or keys | select('in', study) | list) %}
            {{ return(true) }}
        {% endif %}
    {% endfor %}
    {{ return(false) }}
{% endmacro %}


{% macro _sort_of(given) %}
    {% set looks_like_table = 'table' in given or 'exposure' in given %}
    {{ return('table' if looks_like_table or given.get('kind') == 'table' else 'log') }}
{% endmacro %}


{% macro _listed_studies() %}
    {% set listed = adlift._given_studies() or [] %}
    {% do adlift._check_limit('adlift_studies', 'studies', listed | length) %}
    {% set studies = {} %}
    {% set comparisons = namespace(count=0) %}
    {% for given in listed %}
        {% if given is not mapping or given.get('name') in [none, ''] %}
            {% do adlift._mistake('adlift_studies', 'study number ' ~ loop.index ~ ' needs a "name" key') %}
        {% endif %}
        {% set study = adlift._study(given) %}
        {% if study.name in studies %}
            {% do adlift._mistake(study.place, 'two studies have this name') %}
        {% endif %}
        {% for arm in study.arms %}
            {% set comparisons.count = comparisons.count + 1 %}
            {% do arm.update(comparison_id=comparisons.count, number=loop.index) %}
        {% endfor %}
        {% do studies.update({study.name: study}) %}
    {% endfor %}
    {{ return(studies.values() | list) }}
{% endmacro %}


{% macro _chosen(studies) %}
    {% if var('adlift_only', none) is none %}{{ return(studies) }}{% endif %}
    {% set chosen = adlift._as_names('vars', 'adlift_only', var('adlift_only')) %}
    {% set names = studies | map(attribute='name') | list %}
    {% for name in chosen if name not in names %}
        {% do adlift._mistake('adlift_only', 'no study is named "' ~ name ~ '"' ~ adlift._suggestion(name, names)) %}
    {% endfor %}
    {{ return(studies | selectattr('name', 'in', chosen) | list) }}
{% endmacro %}


{% macro _study(given) %}
    {% set study = adlift._study_defaults() %}
    {% for key, value in given.items() if value is not none %}{% do study.update({key: value}) %}{% endfor %}
    {% set place = 'study "' ~ given.name ~ '"' %}
    {% do study.update(name=given.name | string, place=place, sort=adlift._sort_of(given), given=given) %}
    {% for key in ['outcomes', 'null_outcomes', 'features', 'segments'] %}
        {% do study.update({key: adlift._as_names(place, key, study.get(key))}) %}
    {% endfor %}
    {% if study.user_scores is none %}{% do study.update(user_scores=study.click is not none) %}{% endif %}

    {# Each sort checks its own keys and adds `kind`, `estimand` and `arms`, a list of {name}. #}
    {% do study.update(adlift._table_settings(study) if study.sort == 'table' else adlift._log_settings(study)) %}
    {% do adlift._check_common_keys(study) %}
    {{ return(study) }}
{% endmacro %}


{% macro _check_common_keys(study) %}
    {% set place = study.place %}
    {% do adlift._check_choice(place, 'learner', study.learner, ['lightgbm', 'logistic', 'lasso', 'pca', 'random_forest', 'gci']) %}
    {% do adlift._check_whole_number(place, 'chunks', study.chunks, 1, 1000) %}
    {% do adlift._check_whole_number(place, 'seed', study.seed, 0, 2147483647) %}
    {% do adlift._check_limit(place, 'outcomes', study.outcomes | length + study.null_outcomes | length) %}
    {% if study.user_scores is not boolean %}
        {% do adlift._mistake(place, 'user_scores must be true or false, not "' ~ study.user_scores ~ '"') %}
    {% endif %}
    {% if study.learner == 'gci' and study.click is none %}
        {% do adlift._mistake(place, 'the learner gci models clicks, so it needs the key "click"') %}
    {% endif %}
    {% for name in study.null_outcomes if name in study.outcomes %}
        {% do adlift._mistake(place, '"' ~ name ~ '" is in both outcomes and null_outcomes') %}
    {% endfor %}
    {% if study.spend is mapping %}
        {% do adlift._check_keys(place ~ ', spend', study.spend, [], study.arms | map(attribute='name') | list) %}
    {% endif %}
    {% for amount in (study.spend.values() if study.spend is mapping else [study.spend]) if amount is not none %}
        {% if amount is boolean or not 0 <= amount | float(-1) < 1e150 %}
            {% do adlift._mistake(place, 'spend must be an amount such as 1250.50, not "' ~ amount ~ '"') %}
        {% endif %}
    {% endfor %}
{% endmacro %}


{# The same for the same study, however its keys are ordered and whether or not defaults are written. #}
{% macro _settings_hash(study) %}
    {% set defaults = dict(adlift._study_defaults(), **adlift._table_study_defaults()) %}
    {% do defaults.update(kind='table', user_scores=study.click is not none) %}
    {% set settings = [] %}
    {% for key, value in study.given | dictsort if value is not none and value != defaults.get(key) %}
        {% do settings.append([key, study[key] | sort if key == 'features' else value]) %}
    {% endfor %}
    {{ return(local_md5(toyaml(settings, sort_keys=true))) }}
{% endmacro %}
