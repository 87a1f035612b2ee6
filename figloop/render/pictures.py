"""The one place that decodes, flattens and shrinks pictures."""

import io

from PIL import Image, ImageOps

from figloop.errors import InputError

MAX_PIXELS = 100_000_000
MODEL_SIDE = 1536
"""The longest side that a model is sent. Services shrink larger pictures, and charge for them."""

WHITE = (1.0, 1.0, 1.0, 1.0)


def decode(data: bytes, name: str, backdrop: tuple[float, ...] = WHITE) -> Image.Image:
    """An upright RGB picture, with any transparency laid on the backdrop."""
    try:
        picture = Image.open(io.BytesIO(data), formats=["PNG", "JPEG", "WEBP", "GIF", "TIFF"])
        if picture.width * picture.height > MAX_PIXELS:
            raise Image.DecompressionBombError
        upright = ImageOps.exif_transpose(picture).convert("RGBA")
    except Image.DecompressionBombError:
        raise InputError(f"{name} has more than {MAX_PIXELS:,} pixels. Save it at a smaller size.") from None
    except (OSError, ValueError, SyntaxError):
        raise InputError(f"{name} is not a picture that can be read. Save it as PNG or JPEG.") from None
    flat = Image.new("RGB", upright.size, tuple(round(255 * part) for part in backdrop[:3]))
    flat.paste(upright, mask=upright)
    return flat


def encode(picture: Image.Image) -> bytes:
    file = io.BytesIO()
    picture.save(file, "PNG")
    return file.getvalue()


def shrunk(picture: Image.Image, side: int = MODEL_SIDE) -> Image.Image:
    if max(picture.size) <= side:
        return picture
    return ImageOps.contain(picture, (side, side), Image.Resampling.LANCZOS)
