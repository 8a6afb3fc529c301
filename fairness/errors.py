"""The error that bad input raises. The dashboard and the command line each catch it once."""


class InputError(ValueError):
    """Input that cannot be used. The message, in plain text, says what is wrong and what to do.

    Parameters
    ----------
    message : str
        Worded to suit the dashboard, the command line and Python alike.
    setting : str or tuple of str, optional
        The setting that puts it right, such as ``"test_size"``, or several of which any would.

    Attributes
    ----------
    settings : tuple of str
    """

    def __init__(self, message: str, *, setting: str | tuple[str, ...] | None = None) -> None:
        super().__init__(message)
        self.settings = (setting,) if isinstance(setting, str) else setting or ()

    @property
    def flag(self) -> str | None:
        """The settings as command-line flags, or None if there are none.

        >>> InputError("No scores.", setting=("model_file", "score")).flag
        '--model-file or --score'
        """
        if not self.settings:
            return None
        *others, last = map(flag_for, self.settings)
        return f"{', '.join(others)} or {last}" if others else last


def flag_for(setting: str) -> str:
    """A setting's command-line flag.

    >>> flag_for("test_size")
    '--test-size'
    """
    return "--" + setting.replace("_", "-")
