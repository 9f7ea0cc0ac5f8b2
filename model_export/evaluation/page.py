"""An evaluation as JSON, or as one self-contained page."""

from importlib import resources

import jinja2
import msgspec

from model_export.evaluation.comparison import Evaluation


def as_json(evaluation: Evaluation) -> bytes:
    return msgspec.json.format(msgspec.json.encode(evaluation))


def as_html(evaluation: Evaluation) -> bytes:
    source = resources.files(__package__).joinpath("page.html").read_text("utf-8")
    template = jinja2.Template(source, autoescape=True, undefined=jinja2.StrictUndefined)
    return template.render(evaluation=evaluation).encode()
