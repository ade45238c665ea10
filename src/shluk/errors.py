"""The errors that shluk raises on purpose. One `except ShlukError` catches them all."""


class ShlukError(Exception):
    """A failure whose message names the input, the cause and, where there is one, the remedy.

    `advice` is a remedy that takes a command or an option. It ends the message, and a page leaves it out.
    """

    def __init__(self, cause: str, advice: str = "") -> None:
        super().__init__(f"{cause} {advice}" if advice else cause)
        self.cause, self.advice = cause, advice


class InputError(ShlukError):
    """A file or address cannot be read as what it should be."""


class UsageError(ShlukError):
    """A setting or option is wrong."""


class ModelError(ShlukError):
    """The encoder or a trained model cannot be had, or does not fit the job."""


class LibraryError(ShlukError):
    """The library cannot be opened or changed."""


class NotFoundError(LibraryError):
    """The library holds nothing under that id."""


class DamagedFileError(LibraryError):
    """A database is cut short or overwritten."""


class StoppedError(ShlukError):
    """The user has stopped a download."""
