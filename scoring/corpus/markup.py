"""What inline tags look like, as patterns that ignore case. Recognizing and reading both use them."""

_NAME = r"entity|ent|e|cluster|chain|coref|c|mention|m|span|zero"
# `<e1>`, `</e1>`, `<e1:PER>`, `<entity id="1">`, `</entity>`.
ELEMENT = (
    rf"< ?(?P<slash>\\?/ ?)?(?P<name>{_NAME})(?:[_ :#=-]?(?P<number>[0-9]{{1,12}}))?"
    r"(?P<rest>:[\w.-]{1,30}|(?: [\w-]{1,30} ?= ?[^<>\n]{1,200}))? ?/?>"
)
_ID = r"(?:cluster|chain|entity|coref|ent|e|c)?\\?[_ -]?[0-9]{1,12}"
# What ends `[a kite](#cluster_1)`, `[a kite]{e1}` and `[a kite]_1`, or `[a kite](#)`, which names no entity.
LINK_END = (
    rf"\](?:\((?P<target>#?{_ID}|#)\)|_?\{{(?P<braced>#?{_ID})\}}|_(?P<index>e?[0-9]{{1,12}})(?![0-9]))"
)
