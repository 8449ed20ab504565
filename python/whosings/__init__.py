"""whosings tells who is singing.

>>> import whosings
>>> db = whosings.Database("singers.db")
>>> db.enroll("ada.mp3", singer="Ada")
>>> db.identify("new-song.m4a").singer
'Ada'

Every call runs the C library without the GIL, and gives the answers that the program would.
"""

from whosings._analysis import (
    embedding,
    group,
    intonation,
    melody,
    mfcc,
    notes,
    separate,
)
from whosings._audio import Audio, Samples
from whosings._database import Database
from whosings._errors import (
    DatabaseError,
    Error,
    InputError,
    ModelError,
    OutputError,
    SomeFilesFailed,
    UsageError,
    WhosingsWarning,
)
from whosings._jobs import list_folder, run
from whosings._native import version
from whosings._results import (
    Analysis,
    BarGrade,
    Candidate,
    Enrolment,
    Identity,
    Indexed,
    Intonation,
    Labels,
    Match,
    Melody,
    Note,
    NoteError,
    Range,
    Recording,
    Segment,
    Singer,
    Stems,
    Track,
    TuneMatch,
    TuneMatches,
    Verification,
    Vibrato,
)
from whosings._stream import Heard, Stream

__version__ = version()
__all__ = [
    "Analysis",
    "Audio",
    "BarGrade",
    "Candidate",
    "Database",
    "DatabaseError",
    "Enrolment",
    "Error",
    "Heard",
    "Identity",
    "Indexed",
    "InputError",
    "Intonation",
    "Labels",
    "Match",
    "Melody",
    "ModelError",
    "Note",
    "NoteError",
    "OutputError",
    "Range",
    "Recording",
    "Samples",
    "Segment",
    "Singer",
    "SomeFilesFailed",
    "Stems",
    "Stream",
    "Track",
    "TuneMatch",
    "TuneMatches",
    "UsageError",
    "Verification",
    "Vibrato",
    "WhosingsWarning",
    "embedding",
    "group",
    "intonation",
    "list_folder",
    "melody",
    "mfcc",
    "notes",
    "run",
    "separate",
]
