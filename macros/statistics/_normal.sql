{# Standard errors on each side of a 95% interval. #}
{% macro _z_95() %}
    {{ return('1.959963984540054e0') }}
{% endmacro %}


{# The two-sided p-value of a standard normal z, by Hart's rational approximation (1968): the engines
   share no error function. Past 37 it would underflow. #}
{% macro _normal_p_value(z) %}
    {% set size = 'abs(' ~ z ~ ')' %}
    {% set above = adlift._polynomial(size, [
        0.0352624965998911, 0.700383064443688, 6.37396220353165, 33.912866078383,
        112.079291497871, 221.213596169931, 220.206867912376,
    ]) %}
    {% set below = adlift._polynomial(size, [
        0.0883883476483184, 1.75566716318264, 16.064177579207, 86.7807322029461,
        296.564248779674, 637.333633378831, 793.826512519948, 440.413735824752,
    ]) %}
    {{ return(
        '(case when ' ~ size ~ ' > 37 then 0e0 else 2 * exp(-0.5 * ' ~ size ~ ' * ' ~ size ~ ') * '
        ~ above ~ ' / ' ~ below ~ ' end)'
    ) }}
{% endmacro %}


{# Coefficients start with the highest power. #}
{% macro _polynomial(x, coefficients) %}
    {% set sum = namespace(sql=coefficients[0] ~ 'e0') %}
    {% for coefficient in coefficients[1:] %}
        {% set sum.sql = '(' ~ sum.sql ~ ' * ' ~ x ~ ' + ' ~ coefficient ~ 'e0)' %}
    {% endfor %}
    {{ return(sum.sql) }}
{% endmacro %}
