"""Pydantic's faults in words that can be translated. None quotes a value, which might be a password."""

from pydantic_core import ErrorDetails

from vision.errors import InputError


def cause_of(fault: ErrorDetails) -> InputError:
    """A validator's own words are translated if it raises ``ValueError(InputError(…))``."""
    context = fault.get("ctx", {})
    match fault["type"]:
        case "value_error" if context["error"].args and isinstance(own := context["error"].args[0], InputError):
            return own
        case "json_invalid":
            return InputError("Invalid JSON: %(cause)s", cause=context["error"])
        case "missing":
            return InputError("a value is needed")
        case "extra_forbidden":
            return InputError("unknown key")
        case "greater_than":
            return InputError("must be greater than %(limit)s", limit=f"{context['gt']:.12g}")
        case "greater_than_equal":
            return InputError("must be at least %(limit)s", limit=f"{context['ge']:.12g}")
        case "less_than":
            return InputError("must be less than %(limit)s", limit=f"{context['lt']:.12g}")
        case "less_than_equal":
            return InputError("must be at most %(limit)s", limit=f"{context['le']:.12g}")
        case "int_type" | "int_parsing" | "int_parsing_size" | "int_from_float":
            return InputError("must be a whole number")
        case "float_type" | "float_parsing" | "finite_number":
            return InputError("must be a finite number")
        case "bool_type" | "bool_parsing":
            return InputError("must be true or false")
        case "string_type" | "string_unicode":
            return InputError("must be text")
        case "string_too_short":
            return InputError("is too short (fewest characters: %(count)s)", count=context["min_length"])
        case "string_too_long":
            return InputError("is too long (most characters: %(count)s)", count=context["max_length"])
        case "string_pattern_mismatch":
            return InputError("must match the pattern %(pattern)s", pattern=context["pattern"])
        case "too_short":
            return InputError("needs at least %(count)s items", count=context["min_length"])
        case "too_long":
            return InputError("takes at most %(count)s items", count=context["max_length"])
        case "literal_error" | "enum":
            return InputError("must be one of %(choices)s", choices=context["expected"].replace(" or ", ", "))
        case "list_type" | "tuple_type" | "set_type" | "frozen_set_type":
            return InputError("expected a list in square brackets")
        case "dict_type" | "model_type" | "model_attributes_type":
            return InputError("expected an object in braces")
    return InputError("%(cause)s", cause=fault["msg"].removeprefix("Value error, "))
