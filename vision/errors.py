"""The one error that means "the input is at fault"."""

from collections.abc import Callable, Sequence


class InputError(Exception):
    """Bad input, told in one line that names the cause.

    The template is a literal with ``%(name)s`` fields, so that it is collected for translation
    without this package depending on Django.
    """

    def __init__(self, template: str, /, **fields: object) -> None:
        super().__init__(template)
        self.template = template
        self.fields = fields

    def render(self, translate: Callable[[str], str]) -> str:
        """The message in another language; a field that is itself an InputError is translated too."""
        fields = {
            name: value.render(translate) if isinstance(value, InputError) else value
            for name, value in self.fields.items()
        }
        return translate(self.template) % fields

    def __str__(self) -> str:
        return self.render(str)


class Refused(InputError):
    """The other side answered and said no, so asking again at once will not help."""


def raise_first(errors: Sequence[InputError]) -> None:
    """After work that went on past its faults. It does nothing where there were none."""
    if len(errors) > 1:
        raise InputError("%(first)s (and %(count)s more)", first=errors[0], count=len(errors) - 1)
    if errors:
        raise errors[0]
