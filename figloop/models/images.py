"""Pictures as a model is sent them."""

import base64
from typing import Any

from autogen_core import Image
from PIL import Image as Pillow

from figloop.render import pictures


class ModelImage(Image):
    """AutoGen's Image, shrunk to a model's size and encoded once. Its own is encoded anew at every use."""

    def __init__(self, picture: Pillow.Image, *, is_chart: bool = False, detail: str | None = None) -> None:
        super().__init__(pictures.shrunk(picture))
        encoded = pictures.in_few_colors(self.image) if is_chart else pictures.compact(self.image)
        self._encoded = base64.b64encode(encoded).decode()
        self.detail = detail

    @classmethod
    def of(cls, picture: Image) -> "ModelImage":
        return picture if isinstance(picture, ModelImage) else cls(picture.image)

    def to_base64(self) -> str:
        return self._encoded

    def to_openai_format(self, detail: Any = "auto") -> dict[str, Any]:
        return super().to_openai_format(self.detail or detail)  # type: ignore[arg-type]
