"""Whether a page says that something exists today, or speaks of the past, of absence, of a plan or of an example.

English, Spanish and Chinese are read closely, and the commonest phrases of a few more languages.
While a sentence is read, each of its code spans is the character §.
"""

import re
from functools import lru_cache

from handlers.checkout.evidence.findings.phrases import any_of
from handlers.checkout.evidence.findings.sentences import sentence_around
from handlers.wiki.text.blocks import Block

_CHANGED = any_of("""
    removed; deleted; dropped; renamed; replaced; retired; deprecated; superseded; moved; merged; split; changed
    raised; lowered; eliminated; migrated; introduced; added; called; named; known; used
""")
_PAST_OR_ABSENT = any_of(rf"""
    no longer; any ?more; used to be; (?:we|it|this|they|that|which|§) used to; formerly; former; previously; originally
    historically; in the past; (?:deprecation|removal) of §
    at the time; (?:is|are) gone; went away; (?:obsolete|deprecated)(?! (?!in|since|and)\w)
    (?:was|were|been|got|we|since|later) (?:\w+ly |also |later |since )?{_CHANGED}
    (?<!is )(?<!are )(?:renamed|replaced) (?:to|from|by|with); superseded; (?:removed|dropped|retired) in (?:v?\d|§)
    (?:before|until|prior to|up to) (?:version|release|v?\d+\.\d+|20\d\d|the (?:\w+ )?(?:rewrite|refactor|migration))
    (?:older|earlier|previous|old) (?:versions?|releases?|builds?)(?! of (?:each|a|every) )
    (?:does|do|did)(?: not|n't) (?:yet )?exist
    (?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]* 20\d\d; (?:was|were|we) shipped; shipped in; migrated from
    20\d\d-\d\d-\d\d; not yet; will be {_CHANGED}; hypothetical; imagine; suppose; made-up; fictional
    say (?:that )?(?:you|we); you (?:could|might) (?:write|name|call|add|define|have); for (?:example|instance)\W*$
    ya no; antes se; anteriormente; antiguamente; solía\w*; se llamaba; no existen?; existía; había
    (?:es|son|est|qued)\w* obsolet[oa]s?; usaba; eran?; (?:elimin|quit|renombr)amos; supongamos; imagina
    hasta la versión
    (?:se|fue|fueron|sido) (?:ha |han )?(?:elimin|quit|borr|renombr|reemplaz|sustitu|retir)\w*(?:ó|ron|[ai]d[oa]s?)
    nicht mehr; früher; umbenannt; n'\w+ plus; auparavant; été (?:supprim|renomm)\w+; não \w+ mais; больше не; ранее
""")
# Chinese and Japanese have no spaces between words.
_PAST_OR_ABSENT_UNSPACED = any_of(r"""
    不再; 已经?被?(?:删除|移除|废弃|弃用|取代|替换|更名|改名|重命名); [删移]除了; 以前; 曾; 原来; 原先; 过去(?! ?\d)
    此前; 旧版; 不存在(?!时|则); 更名为; 改名为; 重命名为; 假设; 削除され; 廃止
""")
# A line of a log starts with what was done, as in "Fixed §". "Deleted rows are kept by §" is no such line.
_WORK_DONE = any_of("removed; deleted; dropped; renamed; replaced; added; created; fixed; updated; implemented; moved")
_THEN = any_of("antes; before; earlier; old; older; legacy; until [A-Z]\\w+; 之前")
_ANYWHERE = re.compile(
    rf"(?i)(?<!\w){_PAST_OR_ABSENT}(?!\w)|{_PAST_OR_ABSENT_UNSPACED}|^[^\w§]*{_THEN}\**(?:[,:，：]|的? ?§)"
    rf"|^[^\w§]*(?:\d+\W+)?(?:\w+\W*:\W+)?{_WORK_DONE}\b(?!.*\b(?:is|are)\b)"
)
# A condition, or a clause that describes another noun, says nothing of the quote: "§ drops rows that were deleted".
_ABOUT_SOMETHING_ELSE = re.compile(
    r"(?i)(?:\b(?:if|when|unless|whether|once|si|cuando)\b"
    r"|(?<![§,]) (?:that|which|who|que) (?=is|are|will|was|were|ha[sv]|do|no |ya |se |fue))[^§,|:()]*+(?!§)"
    r"|(?<=\w) (?:that|which|who) (?:is|are|were|have)\b[^§,|:()]*? (?:is|are) "
    r"|如果[^§，|]{0,20}，|(?:不再|以前|之前|已经?被?[删移]除|已废弃|不存在)[^§，|]{0,6}的(?! ?§|版本)"
)
# These bear on the quotes that follow them in the clause.
_EXAMPLE_OR_BAN = any_of(r"""
    for example; for instance; an example; examples?[^§:]{0,30}:; e\.g; something like; por ejemplo; ejemplo:
    p\. ?ej; par exemple; z\. ?b; forbids?; forbidden; prohibits?; bans; there (?:is|are) no
    (?:do not|don't) (?:add|create|use|reintroduce); no support for; no hay; no uses
    (?:removed?|un\w+ed|retired|legacy) (?:[\w-]+ ){1,3}such as
""")
_EARLIER = re.compile(rf"(?i)\b{_EXAMPLE_OR_BAN}(?!\w)|例如|比如|譬如|举例|示例|例えば")
_NEXT_CLAUSE = re.compile(r"\b(?:so|but|because|pero|porque|así que)\b")
# These bear only on the next quote, or list of quotes. So do the words that ask the reader to make or name a thing.
_DENIES = any_of(r"""
    no; not; nor; never; (?<=\w )without; instead of; rather than; unlike
    previous; former; old; older; legacy; removed; deleted; retired
    remove; delete; drop; replace; rename; rejects?; replaces; replaced; replacing
    was; were; had; avoid; sin; ni; nunca; en (?:lugar|vez) de; antigu[oa]s?; viej[oa]s?
""")
_JUST_BEFORE = re.compile(
    rf"(?i)(?:\b{_DENIES}(?: (?!by|in|from|with|via|to|when|if|until|por|en|con)[\w'’-]+)?(?: an?| the| any| el| la)?"
    r"|\breplac(?:es|ed|ing) the(?: \w+){2,3}|\b(?:create|save (?:it )?as|like|your own|bad:)(?: an?)?"
    r"|没有|旧的?|而不是|而非|取代了?|不要使用)[\s*_\[]*(?:§(?:,| or|, or| and|, and| o| ni|/) *)*$"
)
_WENT = any_of(r"""
    (?:was|were)(?! (?:designed|built|written|made|chosen|given|provided|passed|set)); had; did; became; existed; lived
    ran; would; fue; fueron; is now §; (?:is|are|to be) (?:now )?(?:removed|retired|absent|deleted$)
    (?:is|are)(?: not|n't) (?:available|supported|implemented|defined)\W*$
""")
_JUST_AFTER = re.compile(
    rf"(?i)[\s*_)]*(?:\w+ )?{_WENT}(?!\w)|\s*(?:→|->|=>) *§"
    r"|(?:\W{1,4}|[^§]{0,60}(?:→|->) )(?:removed|deleted|retired|legacy|new|planned|proposed|eliminado)\W*(?:$|[)|])"
)
_NOT_TODAY = any_of("""
    removed; deprecated; deprecations; legacy; superseded; rejected; proposed; future; planned; historical; old
    previous; former; before; eliminad[oa]s; obsolet[oa]s; anterior; antes; 旧; 原
""")
# "Legacy options" is about the past, while "Legacy importer" is about a part of the program.
_ANY_TOPIC = any_of(r"""
    features?; apis?; names?; options?; flags?; settings?; commands?; functions?; endpoints?; routes?; files?; code
    behaviou?r; work; plans?; notes?; context; design; changes
    (?:improve|enhance)ments; ideas; approach\w*; state; values?; paths?
    implementation; architecture; solution; in .*; and .*; 名称?; 值
""")
_WHOLE_TITLE = any_of(rf"""
    examples?; ejemplos?; background; history; historia; 示例; 例子; 历史; {_NOT_TODAY} ?(?:\w+ )?{_ANY_TOPIC}
    {_NOT_TODAY}
""")
_TITLE_START = any_of(r"""
    removed; proposal; previously; (?:migrating|upgrading) (?:from|to); upgrad(?:e|ing) (?:to )?v?\d
    (?:version |v)\d+\.\d+\.\d+; \d+\.\d+\.\d+(?!\.? [^\W\d])
""")
_IN_TITLE = any_of(r"""
    change ?log(?! [a-z]); release notes; (?:version|revision|change) history; migration (?:guide|notes|from)
    \babsent\b; breaking changes; \bto .* migration\W*$
    alternatives; roadmap; non-goals; historial de cambios; 20\d\d-\d\d-\d\d; (?-i:\bDONE\b)
    [(\[✅] ?(?:removed|deprecated|legacy|obsolete|historical|done|completed?|fixed|resolved)\W*$
    更新日志; 变更记录; 已废弃; 已移除; 已删除; 迁移指南
""")
_TITLE = re.compile(rf"(?i)^[\W\d]*{_WHOLE_TITLE}(?: \(.*)?\W*$|^\W*{_TITLE_START}\b|{_IN_TITLE}")
_IF_IT_EXISTS = re.compile(r"(?i)\b(?:if|whether) $")
_DONE = re.compile(r"^\s*[-*] \[[xX]\]|\*\*DONE\*\*")
_SPAN_OR_LINK = re.compile(r"`[^`]*`|\]\([^()]*\)")


def is_about_today(block: Block, start: int, end: int, introduction: str, table_head: str) -> bool:
    """Judges the quote between two places in a block's text. `introduction` is what leads into its list or table."""
    text = _masked(block.text)
    low, high = sentence_around(text, start, end)
    before, after = _flat(text[low:start].rstrip("§")), _flat(text[end:high].lstrip("§"))
    introduction = _flat(_SPAN_OR_LINK.sub("§", introduction))
    column = column_title(block, start, table_head)
    return not (
        any(_TITLE.search(_SPAN_OR_LINK.sub("§", title[:200]).strip()) for title in (*block.headings, column))
        or _ANYWHERE.search(_ABOUT_SOMETHING_ELSE.sub(" ", f"{before}§{after}"))
        or _ANYWHERE.search(introduction)
        or _EARLIER.search(_NEXT_CLAUSE.split(f"{introduction} {before}")[-1])
        or _JUST_BEFORE.search(before[-120:])
        or _JUST_AFTER.match(after)
        or (_IF_IT_EXISTS.search(before) and after.lstrip().startswith("exists"))
        or _DONE.search(block.text)
        or before.count("~~") % 2
    )


def column_title(block: Block, place: int, table_head: str) -> str:
    """It is empty outside a table."""
    number = _masked(block.text)[:place].lstrip("| ").count("|")
    return "".join(table_head.lstrip("| ").split("|")[number : number + 1])


@lru_cache(maxsize=1)
def _masked(text: str) -> str:
    """The text without its code spans and the full stops of its abbreviations. Nothing in it changes place."""
    masked = _SPAN_OR_LINK.sub(lambda span: "§" * len(span[0]), text)
    return re.sub(r"(?i)\b(e\.g|i\.e|p\. ej|z\. b)\.", r"\1 ", masked)


def _flat(text: str) -> str:
    return re.sub("§+", "§", re.sub(r"\s+", " ", text))
