# The public names. Each is loaded on first use, so `import shluk` needs no numeric library.

from .bookmarks.records import Bookmark as Bookmark
from .bookmarks.result import BookmarkResult as BookmarkResult
from .bookmarks.sort import sort_bookmarks as sort_bookmarks
from .bookmarks.write.files import write_bookmarks as write_bookmarks
from .bookmarks.write.files import write_report as write_report
from .config import Settings as Settings
from .config import load_settings as load_settings
from .errors import ShlukError as ShlukError
from .library.library import Library as Library
from .research.evaluate import evaluate as evaluate
from .research.experiment import run_experiment as run_experiment
from .research.train import train as train
from .stories.analyse import blind_spots as blind_spots
from .stories.analyse import brief as brief
from .stories.clusterer import StoryClusterer as StoryClusterer
from .stories.filters import Filters as Filters
from .stories.find import find_stories as find_stories
from .stories.records import Affair as Affair
from .stories.records import Article as Article
from .stories.records import Story as Story
from .stories.result import StoryResult as StoryResult
from .stories.write.briefing import write_briefing as write_briefing
from .stories.write.dossier import write_dossier as write_dossier
from .stories.write.files import write_stories as write_stories
