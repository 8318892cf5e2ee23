<?xml version="1.0" encoding="utf-8"?>
{% import "common/digest/blocks.html" as blocks with context %}
<feed xmlns="http://www.w3.org/2005/Atom">
<id>urn:fieldpost:{{ secret_hash }}</id>
<title>{{ name }}</title>
<author><name>{{ club }}</name></author>
<updated>{{ updated.isoformat() }}</updated>
<link rel="self" href="{{ base }}feed.xml"/>
<link href="{{ base }}index.html"/>
{% for issue, document in entries %}
{% set is_voided = issue.edition.number in voided_issues %}
<entry>
<id>urn:fieldpost:{{ secret_hash }}:{{ issue.edition.number }}</id>
<title>{{ document.title }}: {{ phrase("digest", "voided_headline") if is_voided else issue.headline }}</title>
<updated>{{ issue.edition.at.isoformat() }}</updated>
<link href="{{ base }}digest-{{ issue.edition.number }}.html"/>
<content type="html">{{ phrase("digest", "voided_note")|forceescape if is_voided else blocks.show(document.blocks)|forceescape }}</content>
</entry>
{% endfor %}
</feed>
