"""Pages that no change to the code makes wrong: plans, reports, frozen copies of a manual, and the data of tests."""

import re

from handlers.checkout.evidence.findings.phrases import any_of
from handlers.errors import Invalid
from handlers.wiki.citations.entries import citing_entries
from handlers.wiki.pages.layout import Layout
from handlers.wiki.text import frontmatter

_PLAN_FOLDER = any_of(r"""
    rfcs?; [a-z]{1,3}[ei]ps(?=/\w+-\d); proposals?; proposed; investigations; work-items; slices; sprints
    archived?[-_]\w+; specs/\d{3}-[\w-]+; version-v?\d[\d.x]*
""")
_NAME_START = any_of(r"(?:issue|pr|slice)-?\d; rfc[-_]; 20\d\d-; changelog[-_](?:next|unreleased)")
_NAME_END = any_of(r"(?-i:PLAN|TASKS|TODO); (?:implementation|migration|refactor\w*)[-_]plan; (?:_|\b)investigation")
_PLAN_OR_REPORT = re.compile(rf"(?i)-2\d[01]\d[0-3]\d-|(?:^|/)(?:{_PLAN_FOLDER}/|{_NAME_START})|{_NAME_END}\.\w+$")
# These hold the data of tests, or tell of one release.
_FROZEN = re.compile(r"(?:^|/)(?:fixtures?|testdata|__snapshots__|upgrading|docs?/v\d[\d.x]*)/|/v\d+\.[\d.]*\.\w+$")
# It stands at the top of the text, as in "**Status:** Proposed".
_STATUS = re.compile(
    r"(?im)^[^\w\n]{0,6}(?:Implementation )?(?-i:Status)\W{1,8}"
    r"(?:draft|proposed|proposal|plann|in progress|implemented|complete|done|superseded)"
)
_TOP = 600

# Each of these words may also be the name of a feature, so one alone decides nothing.
_KIND_OF_WORK = re.compile(
    r"(?<![a-z])"
    + any_of(r"""
        plans?; planning; reports?; research; strategy; proposal; analysis; audit; reviews?; reviewers?; roadmap; todo
        summary; fix(?:es)?; design; prd; adrs?; decisions; tasks; task[ _]list; changes; updates; improvements; notes
        brief; status; bugs; checklist; verification; parity; benchmarks?; study; vision; draft; walkthrough
        inventory; (?:slice|phase|step|task|milestone|wave)[ _-]?\d+; 总结; 计划; 方案
    """)
    + r"(?![a-z])"
)
_STAGE_OF_WORK = re.compile(
    any_of(r"""
        problem(?: statement| identified| solved)?$; goals?$; non\Wgoals; objectives?$; (?:in |out of )?scope$; why now
        motivation; root causes?; current (?:state|behaviou?r|evidence); (?:proposed|target) \w+; alternatives
        decision(?: table| rationale)?$; consequences; risks; open questions; deliverables; (?:\w+ )?criteria
        (?:implementation|test|migration|rollout|verification) (?:plan|steps|status|strategy|phases|roadmap|notes)
        rollout; verification$; findings; assessment; recommendations; conclusion; changes made; next (?:steps|move)
        files (?:changed|modified|to \w+)$; (?:phase|task|milestone|workstream) \w\b; (?:known )?gaps; follow\Wups
    """)
)
# A feature may be called so too, but seldom has a folder of long pages.
_FOLDER_OF_WORK = re.compile(r"(?<![a-z])(?:plans?|planning|adrs?|research|reports|audits|reviews|bugs|tickets)/")
_LONG_PAGE = 1_500
_HEADING = re.compile(r"^```(?s:.*?)(?:^```|\Z)|^#{1,3} [\W\d]{0,12}(.{0,100})", re.MULTILINE)
_TASK_OR_DATE = re.compile(r"[-*] {1,3}\[[ x]\]|20\d\d-\d\d-\d\d")
# A page that points at many lines by number describes the code of one moment.
_LINE_NUMBER = re.compile(r"\w\.[a-z]{1,5}:\d")
_MANY = 3
_STAGES_WITH_A_NAME = 2
_SIGNS_WITHOUT_A_NAME = 4


def is_plan_or_report(path: str, text: str, layout: Layout) -> bool:
    """A page whose front matter cites code is meant to be kept true, whatever its headings are."""
    # The name of the wiki's own folder says nothing about one of its pages.
    path = f"docs/{path.removeprefix(layout.prefix)}" if layout.prefix and path.startswith(layout.prefix) else path
    body = frontmatter.body_of(text)
    is_marked = bool(_PLAN_OR_REPORT.search(path) or _STATUS.search(body, 0, _TOP))
    if not is_marked and not _reads_like_work(path.lower(), body.lower()):
        return False
    try:
        document = frontmatter.read(text)
    except Invalid:
        return True
    is_overruled = document.text_of("textcitations").lower() == "true"
    return not is_overruled and (is_marked or not citing_entries(document, layout.source_keys))


def _reads_like_work(path: str, body: str) -> bool:
    """Tells whether the page's name and headings are those of one piece of work, such as a design or a review."""
    if _FROZEN.search(path) or (len(body) > _LONG_PAGE and _FOLDER_OF_WORK.search(path)):
        return True
    headings = [title.rstrip("*: \r") for title in _HEADING.findall(body) if title]
    stages = {stage[0].split()[0] for title in headings if (stage := _STAGE_OF_WORK.match(title))}
    is_named_so = any(map(_KIND_OF_WORK.search, [path, *headings[:1]]))
    if not stages and not is_named_so:
        return False
    has_tasks = len(_TASK_OR_DATE.findall(body)) >= (1 if stages else _MANY)
    has_line_numbers = len(_LINE_NUMBER.findall(body)) >= _MANY
    if is_named_so:
        is_filed_so = _KIND_OF_WORK.search(path.rpartition("/")[0])
        return len(stages) >= (1 if is_filed_so else _STAGES_WITH_A_NAME) or has_tasks or has_line_numbers
    return len(stages) + has_tasks + has_line_numbers >= _SIGNS_WITHOUT_A_NAME
