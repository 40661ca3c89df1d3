"""Fills the templates, for the server and for pages that stand without it."""

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from pydantic import BaseModel, Field

from .._version import __version__
from ..analysis.questions import ANSWER_WORDS, ASKED, Asked
from ..analysis.titles import FINDING_TITLES
from ..figures.plot import DARK
from ..figures.view import FORMER_PANES, PARTS, TABS, VIEW_FIELDS, ViewField
from ..files.labels.rows import SEPARATORS
from ..frameworks import DEFAULT, labels_in_words
from ..lessons.examples import Example, examples
from ..lessons.lesson import Lesson, LessonPage
from . import assets
from .palette import Palette, palette
from .prepared import Prepared

_templates = Environment(
    loader=FileSystemLoader(assets.ROOT / "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)

_templates.policies["json.dumps_kwargs"] = {"separators": (",", ":")}  # and unsorted: menus keep their order
_templates.globals["version"] = __version__


class Config(BaseModel):
    """What the page's scripts start from."""

    root: str
    embeddable: bool = False
    lesson: LessonPage | None = None
    opens_a_file: bool = False
    prepared: Prepared | None = None  # in place of a server
    palette: Palette = Field(default_factory=palette)
    view_fields: dict[str, ViewField] = VIEW_FIELDS
    former_panes: dict[str, str] = FORMER_PANES
    questions: dict[str, Asked] = {str(question): asked for question, asked in ASKED.items()}
    answers: dict[str, str] = {str(answer): words for answer, words in ANSWER_WORDS.items()}
    examples: list[Example] = Field(default_factory=examples)
    finding_titles: dict[str, str] = FINDING_TITLES  # by code
    dark: dict[str, str] = DARK  # the colour that takes the place of each in dark mode


def render(template: str, root: str, **context: object) -> str:
    """`inline` has the page's own files, if it is to hold them. `suffix` ends the addresses of other pages."""
    usual = {"static": f"{root}static/{assets.version()}", "inline": None, "suffix": "", "prepared": None}
    return _templates.get_template(template).render(usual | context, root=root)


def workbench(config: Config, following: Lesson | None = None, **context: object) -> str:
    return render(
        "page.html",
        config.root,
        config=config.model_dump(mode="json"),
        frameworks=labels_in_words(),
        sample_code=DEFAULT.sample_code,
        lesson=config.lesson,
        prepared=config.prepared,
        following=following,
        tabs=TABS,
        parts=PARTS,
        separators=SEPARATORS,
        **context,
    )
