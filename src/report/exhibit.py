"""A figure that is fit to print, with the numbers behind it."""

import io
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import pandas as pd
from matplotlib.figure import Figure

from .export import csv_bytes
from .style import png


@dataclass(frozen=True, eq=False)
class Exhibit:
    name: str
    caption: str
    figure: Figure
    data: pd.DataFrame

    @cached_property
    def image(self) -> bytes:
        return png(self.figure)

    @property
    def wide(self) -> bool:
        return self.figure.get_figwidth() > 7


def exhibit_files(exhibits: Sequence[Exhibit]) -> dict[str, bytes]:
    files: dict[str, bytes] = {}
    for exhibit in exhibits:
        image, vector = exhibit.image, io.BytesIO()
        exhibit.figure.set_layout_engine(None)  # The image's layout stays.
        exhibit.figure.savefig(vector, format="pdf")
        forms = {"png": image, "pdf": vector.getvalue(), "csv": csv_bytes(exhibit.data)}
        files |= {f"figures/{exhibit.name}.{suffix}": data for suffix, data in forms.items()}
    return files
