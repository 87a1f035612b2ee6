"""The one place that decodes, flattens and shrinks pictures."""

import io
import warnings
from pathlib import Path

import numpy as np
from PIL import Image, ImageChops, ImageOps, PngImagePlugin

from figloop.errors import InputError

MAX_PIXELS = 100_000_000
MODEL_SIDE = 1536
"""The longest side that a model is sent. Services shrink larger pictures, and charge for them."""

_PHOTO, _LARGE_PNG = "photo", 1_500_000
_VISIBLE_LEVELS = 6
_SIGNATURE = "figloop contact or annotation sheet"
WHITE = (1.0, 1.0, 1.0, 1.0)


def decode(data: bytes, name: str, backdrop: tuple[float, ...] = WHITE) -> Image.Image:
    """An upright RGB picture, with any transparency laid on the backdrop. Of several frames, the first."""
    try:
        with warnings.catch_warnings(action="ignore"):
            picture = Image.open(io.BytesIO(data), formats=["PNG", "JPEG", "WEBP", "GIF", "TIFF", "BMP"])
    except Image.DecompressionBombError:
        raise _too_large(name) from None
    except (OSError, ValueError, SyntaxError):
        raise _unreadable(name) from None
    return flattened(picture, name, backdrop)


def flattened(picture: Image.Image, name: str, backdrop: tuple[float, ...] = WHITE) -> Image.Image:
    if picture.width * picture.height > MAX_PIXELS:
        raise _too_large(name)
    if not picture.width * picture.height:
        raise _unreadable(name)
    try:
        upright = _eight_bit(ImageOps.exif_transpose(picture)).convert("RGBA")
    except (OSError, ValueError, SyntaxError):
        raise _unreadable(name) from None
    flat = Image.new("RGB", upright.size, tuple(round(255 * part) for part in backdrop[:3]))
    flat.paste(upright, mask=upright)
    flat.info[_PHOTO] = picture.format in ("JPEG", "MPO") or bool(picture.info.get(_PHOTO))
    return flat


def _eight_bit(picture: Image.Image) -> Image.Image:
    """Pillow would clip deep grey to white. Instruments often use only the low bits, so a dim range is stretched."""
    if picture.mode != "F" and not picture.mode.startswith("I"):
        return picture
    levels = np.nan_to_num(np.asarray(picture, dtype=np.float32), posinf=0, neginf=0)
    low, high = min(0.0, float(levels.min())), float(levels.max())
    high = 65535 if picture.mode != "F" and 4095 < high <= 65535 else max(high, 1.0)
    return Image.fromarray(((levels - low) * 255 / (high - low)).round().astype(np.uint8))


def _too_large(name: str) -> InputError:
    return InputError(f"{name} has more than {MAX_PIXELS:,} pixels. Save it at a smaller size.")


def _unreadable(name: str) -> InputError:
    return InputError(f"{name} is not a picture that can be read. Save it as PNG, JPEG, WebP, GIF, TIFF or SVG.")


def encode(picture: Image.Image) -> bytes:
    file = io.BytesIO()
    picture.save(file, "PNG")
    return file.getvalue()


def compact(picture: Image.Image) -> bytes:
    """PNG keeps thin lines sharp. A photograph is many times smaller as JPEG."""
    if not picture.info.get(_PHOTO) and len(png := encode(picture)) <= _LARGE_PNG:
        return png
    file = io.BytesIO()
    picture.save(file, "JPEG", quality=90)
    return file.getvalue()


def in_few_colors(picture: Image.Image) -> bytes:
    """A chart keeps its look in 256 colours, at a third of the size. One with smooth shades is left as it is."""
    reduced = picture.quantize(256, Image.Quantize.FASTOCTREE)
    palette, ground = np.reshape(reduced.getpalette() or [], (-1, 3)), np.asarray(reduced)[0, 0]
    palette[ground] = picture.getpixel((0, 0))  # Averaging would turn white into nearly white.
    reduced.putpalette(palette.ravel().tolist())
    errors = np.reshape(ImageChops.difference(picture, reduced.convert("RGB")).histogram(), (3, 256))
    is_faithful = errors[:, _VISIBLE_LEVELS:].sum(axis=1).max() < 0.03 * picture.width * picture.height
    return encode(reduced) if is_faithful else compact(picture)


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
    scale = side / max(picture.size)
    return picture.resize(
        (max(1, round(picture.width * scale)), max(1, round(picture.height * scale))), Image.Resampling.LANCZOS
    )


def is_one_color(png: bytes) -> bool:
    return Image.open(io.BytesIO(png)).getcolors(1) is not None
