"""The settings of the stories job."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Literal, Self

from shluk.errors import UsageError
from shluk.settings import ALL_CALLS, SharedSettings, positive, setting
from shluk.text.addresses import is_web
from shluk.text.languages import checked_language
from shluk.text.zones import checked_zone

# When a standing briefing is sent, unless it is given a time.
BRIEFING_TIME = "07:00"
Granularity = Literal["fine", "normal", "broad"]
_grouping = partial(setting, shapes=("stories",))
_of_one_run = partial(setting, calls=("find_stories",))


@dataclass(frozen=True)
class TextSettings:
    """How the thesis's methods turn a text into terms."""

    lowercase: bool = True
    strip_html: bool = True
    strip_punctuation: bool = True
    min_length: int = 3
    stop_words: bool = True
    stop_word_files: tuple[str, ...] = ()
    stem: bool = True
    min_documents: int = 2
    max_document_share: float = positive(0.5)
    min_count: int = 1
    max_count: int | None = positive(None)
    max_terms: int = positive(22_000)
    tfidf: bool = True


@dataclass(frozen=True)
class TrainSettings:
    """The sizes of the thesis's trained models."""

    dimensions: int = positive(500)
    max_concepts: int = positive(16_000)
    languages: tuple[str, ...] = ()
    regularisation: float = positive(0.1)
    word_dimensions: int = positive(100)
    profile_words: int = positive(100)


@dataclass(frozen=True)
class ByLanguageSettings:
    """The first stage of `by-language`, within each language."""

    weights: Mapping[str, float] = field(default_factory=dict)
    cut: float | None = None


@dataclass(frozen=True)
class TranslateSettings:
    """An OpenAI-compatible server that translates headlines."""

    url: str = field(default="", repr=False)
    model: str = ""
    key: str = field(default="", repr=False)
    # The longest wait for all the headlines of a page.
    seconds: float = positive(30.0)


@dataclass(frozen=True)
class StorySettings(SharedSettings):
    weights: Mapping[str, float] = _grouping({}, family="method")
    models: tuple[str, ...] = _grouping(
        (), "A model made by `shluk train`.", metavar="FILE", option="--model", family="method"
    )
    stories: int | None = _of_one_run(None, "Make exactly this many stories.", positive=True)
    granularity: Granularity = _grouping(
        "normal", "How much one story may span.", overrules=("stories", "threshold"), family="cut"
    )
    threshold: float | None = _grouping(None, family="cut")
    since: str = _of_one_run("")
    until: str = _of_one_run("")
    section: str = _of_one_run("")
    match: str = _of_one_run(
        "", "Only stories in which some article holds this text.", metavar="TEXT"
    )
    zone: str = setting(
        "", "Your time zone, as in Europe/Prague. By default, this machine's.", metavar="NAME"
    )
    translate: TranslateSettings = setting(
        TranslateSettings(),
        "Have foreign headlines translated by this OpenAI-compatible server.",
        metavar="URL",
        calls=("Library",),
    )
    full_text: bool = setting(False, "Download each article's page and use its text.")
    # From a publisher's name to the one that it counts as.
    publishers: Mapping[str, str] = _grouping({})
    text: TextSettings = _grouping(TextSettings(), calls=ALL_CALLS)
    esa: TextSettings | None = setting(None, calls=("train",))
    train: TrainSettings = setting(TrainSettings(), calls=("train",))
    by_language: ByLanguageSettings = _grouping(ByLanguageSettings())
    # How many of the best-fitting ones stand for an article.
    eurovoc_descriptors: int = _grouping(30, positive=True)
    esa_concepts: int = _grouping(100, positive=True)

    def with_options(self, options: Mapping[str, object]) -> Self:
        for name in ("granularity", "threshold"):
            if options.get("stories") is not None and options.get(name) is not None:
                raise UsageError(f"Give --stories or --{name}, not both.")
        if isinstance(url := options.get("translate"), str):
            options = {**options, "translate": {"url": url}}
        result = super().with_options(options)
        if result.translate.url and not is_web(result.translate.url):
            raise UsageError("--translate needs a whole address, such as http://localhost:11434.")
        languages = tuple(map(checked_language, result.train.languages))
        train = replace(result.train, languages=languages)
        return replace(result, train=train, zone=checked_zone(result.zone))
