"""Store an uploaded picture, re-encoded so that no metadata survives."""

import hashlib
import io

from django.contrib.auth.models import User
from PIL import Image, ImageOps

from apps.core.permissions import require_permission
from apps.core.storage import get_media_store
from apps.pages.models import Picture
from sanketvaani.errors import InputError

MAX_BYTES = 20_000_000
MAX_PIXELS = 50_000_000
MAX_SIDE_PIXELS = 1600


def add_picture(user: User, data: bytes) -> Picture:
    """Re-encode the image in `data` as WebP and store it. Identical images share one Picture."""
    require_permission(user, "pages.add_picture")
    image = _decode_image(data)
    encoded = io.BytesIO()
    image.save(encoded, "WEBP", quality=82)
    digest = hashlib.sha256(encoded.getvalue()).hexdigest()
    with get_media_store().write_file(Picture(digest=digest).path) as temporary_path:
        temporary_path.write_bytes(encoded.getvalue())
    size = {"width": image.width, "height": image.height}
    return Picture.objects.get_or_create(digest=digest, defaults=size)[0]


def _decode_image(data: bytes) -> Image.Image:
    """Decode `data` to an upright image without metadata, at most MAX_SIDE_PIXELS a side.

    Raise InputError if it is too large, truncated or in an unsupported format.
    """
    too_large = InputError(
        f"A picture can have {MAX_BYTES // 10**6} MB and {MAX_PIXELS // 10**6} megapixels at most."
    )
    try:
        with Image.open(io.BytesIO(data), formats=["JPEG", "PNG", "WEBP", "GIF", "BMP"]) as source:
            if len(data) > MAX_BYTES or source.width * source.height > MAX_PIXELS:
                raise too_large
            source.draft("RGB", (MAX_SIDE_PIXELS, MAX_SIDE_PIXELS))
            image = ImageOps.exif_transpose(source).convert("RGBA" if source.has_transparency_data else "RGB")
    except Image.DecompressionBombError as error:
        raise too_large from error
    except (OSError, ValueError, SyntaxError) as error:
        raise InputError("The file is not a complete JPEG, PNG, WebP, GIF or BMP picture.") from error
    image.thumbnail((MAX_SIDE_PIXELS, MAX_SIDE_PIXELS))
    image.info.clear()
    return image
