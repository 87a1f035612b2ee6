"""The one place that decodes, flattens and shrinks pictures."""

import io
from pathlib import Path

from PIL import Image, ImageOps, PngImagePlugin

from figloop.errors import InputError

MAX_PIXELS = 100_000_000
MODEL_SIDE = 1536
"""The longest side that a model is sent. Services shrink larger pictures, and charge for them."""

_SIGNATURE = "figloop contact or annotation sheet"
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


def save(picture: Image.Image, file: Path) -> Path:
    """Replaces an earlier picture that was saved here, and nothing else."""
    signature = PngImagePlugin.PngInfo()
    signature.add_text("Software", _SIGNATURE)
    try:
        if file.exists() and _SIGNATURE.encode() not in file.read_bytes()[:200]:
            raise InputError(f"{file} exists, and figloop did not write it. Choose another folder.")
        file.parent.mkdir(parents=True, exist_ok=True)
        picture.save(file, "PNG", pnginfo=signature)
    except OSError as error:
        raise InputError(f"{file} cannot be written ({error.strerror}). Choose another folder.") from None
    return file


def shrunk(picture: Image.Image, side: int = MODEL_SIDE) -> Image.Image:
    if max(picture.size) <= side:
        return picture
    return ImageOps.contain(picture, (side, side), Image.Resampling.LANCZOS)
