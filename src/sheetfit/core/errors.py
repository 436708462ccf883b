"""Why a fit can't be made."""


class FitError(ValueError):
    """The input can't be fitted. The message says what to do."""


class TooLittleDataError(FitError):
    """There are too few rows, or no x varies."""
