{# What an item needs for its click groups to be shown: users on each side, and post-click converters.
   Below `sure_converters`, on either side, its intervals are only rough. #}
{% macro _item_limits() %}
    {{ return({'users': 30, 'converters': 5, 'sure_converters': 20}) }}
{% endmacro %}
