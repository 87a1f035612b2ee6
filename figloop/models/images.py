"""Pictures as a model is sent them."""

import base64

from autogen_core import Image
from PIL import Image as Pillow

from figloop.render import pictures


class ModelImage(Image):
    """AutoGen's Image, shrunk to a model's size and encoded once. Its own is encoded anew at every use."""

    def __init__(self, picture: Pillow.Image, *, is_chart: bool = False) -> None:
        super().__init__(pictures.shrunk(picture))
        encoded = pictures.in_few_colors(self.image) if is_chart else pictures.compact(self.image)
        self._encoded = base64.b64encode(encoded).decode()

    def to_base64(self) -> str:
        return self._encoded
