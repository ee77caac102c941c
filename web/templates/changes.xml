<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
  <id>{{ origin }}{{ here }}</id>
  <title type="text">Changes to Agent Skills on {{ subject }}{% if is_simulated %} (simulated){% endif %}</title>
  <updated>{{ updated }}</updated>
  <author><name>skillcensus</name></author>
  <link rel="self" href="{{ origin }}{{ here }}"/>
  <link rel="alternate" href="{{ origin }}/changes"/>
  {%- if let Some(next) = next %}
  <link rel="next" href="{{ origin }}{{ next }}"/>
  {%- endif %}
  {%- for change in changes %}
  <entry>
    <id>{{ origin }}/changes#{{ change.id }}</id>
    <title type="text">{{ change.target }} {{ self::describe(change) }}</title>
    <updated>{{ change.seen_at.to_rfc3339() }}</updated>
    <link rel="alternate" href="{{ origin }}{{ self::evidence(change).0 }}"/>
    <category term="{{ change.kind }}"/>
    <summary type="text">{% if let Some(before) = change.before %}Before: {{ before }}
{% endif %}{% if let Some(after) = change.after %}New: {{ after }}
{% endif %}Seen in scan {{ change.scan }}{% if change.previous_scan != change.scan %}, against scan {{ change.previous_scan }}{% endif %}.</summary>
  </entry>
  {%- endfor %}
</feed>
