"""Draws and encodes images on worker threads, and caches the latest files."""

import asyncio
import hashlib
import os
import pickle
from collections import OrderedDict
from concurrent.futures import ThreadPoolExecutor
from tempfile import TemporaryFile

from PIL.Image import Image

from bot.ui.components import ImageSpec

MAX_CACHED_IMAGES = 32  # of about 50 kB each
# Each thread adds its image's working memory to the peak, and a third would mostly wait for the GIL.
_IMAGE_THREAD_POOL = ThreadPoolExecutor(min(2, os.process_cpu_count() or 1), "image-renderer")
_jpegs_by_digest: OrderedDict[bytes, bytes] = OrderedDict()


def draw_on_image_thread(image: ImageSpec) -> Image:
    """Draw `image` and block until it is done. Screens' images that are queued meanwhile precede the next call's."""
    return _IMAGE_THREAD_POOL.submit(image.draw).result()


async def get_jpeg(image: ImageSpec) -> bytes:
    """Return `image` as a JPEG file. It is drawn unless a recent one had the same function and arguments."""
    digest = hashlib.sha256(pickle.dumps(image.draw)).digest()
    if (jpeg := _jpegs_by_digest.pop(digest, None)) is None:
        jpeg = await asyncio.get_running_loop().run_in_executor(_IMAGE_THREAD_POOL, render_jpeg, image)
    _jpegs_by_digest[digest] = jpeg
    if len(_jpegs_by_digest) > MAX_CACHED_IMAGES:
        _jpegs_by_digest.popitem(last=False)
    return jpeg


def render_jpeg(image: ImageSpec) -> bytes:
    """Draw and encode `image` on the calling thread."""
    # Discord shows an image at about half its size, which hides the loss at this quality.
    return encode_image(image.draw(), quality=64)


def encode_image(image: Image, *, quality: int) -> bytes:
    """Return `image` as a JPEG file without metadata."""
    # Pillow releases the GIL only while it encodes to a real file.
    with TemporaryFile() as file:
        image.save(file, "JPEG", quality=quality)
        file.seek(0)
        return file.read()
