"""The one error that is meant for people. It imports no framework, so any layer may raise it."""


class Refusal(Exception):
    """Input or a request that the portal turns down.

    Each fault is a sentence that names the place, the cause and, where there is one, the way out.
    Commands, the API, the admin and task runs all show the faults as they are, with no traceback.
    """

    def __init__(self, *faults: str) -> None:
        super().__init__(*faults)
        self.faults = faults

    def __str__(self) -> str:
        return "\n".join(self.faults)


class Conflict(Refusal):
    """A sound request that clashes with what is stored now, such as another operator's edit."""
