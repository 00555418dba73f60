"""Strips scripts from HTML. nbconvert's own filter also breaks headings, paragraphs and pictures."""

import bleach
from bleach.css_sanitizer import CSSSanitizer

TAGS = """a abbr b blockquote br caption center code dd del details div dl dt em figcaption figure h1 h2 h3 h4 h5 h6
hr i img ins kbd li mark ol p pre s small span strong sub summary sup table tbody td tfoot th thead tr u ul""".split()
ATTRIBUTES = "align alt class colspan height href id open rowspan src start style title width".split()


def without_scripts(html: str) -> str:
    protocols = {"http", "https", "mailto", "data"}
    return bleach.clean(html, TAGS, ATTRIBUTES, protocols, strip=True, css_sanitizer=CSSSanitizer())
