"""Saved results as plain data, and ways to alter them."""

import copy
import json

import outplay


def saved_form(result):
    return json.loads(result.to_bytes(".json"))


def verdict(document, **options):
    return outplay.verify(outplay.Source.from_text(json.dumps(document), "saved.json"), **options)


def is_proved(document):
    """A refusal is no proof."""
    try:
        return verdict(document).proved
    except outplay.OutplayError:
        return False


def altered(document, path, value):
    holder = document = copy.deepcopy(document)
    *way, last = path.split(".")
    for key in way:
        holder = holder[key]
    holder[last] = value(holder[last]) if callable(value) else value
    return document


def called_optimal(document, value, **more):
    return document | {"value": value, "lower": value, "upper": value, "status": "optimal"} | more
