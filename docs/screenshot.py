"""Makes page.png from the history of `carry demo`. From the repository's root, with Playwright, Pillow and Chromium:

python -m docs.screenshot
"""

import tempfile
from io import BytesIO
from pathlib import Path

from PIL import Image

from carryforward.cli.commands.demo import EXAMPLE
from tests.pages import Carry, chromium

with tempfile.TemporaryDirectory() as folder:
    carry = Carry(Path(folder), "bookings")
    carry("ingest", EXAMPLE)
    with carry.page() as address, chromium() as browser:
        page = browser.new_page(viewport={"width": 1200, "height": 760}, device_scale_factor=1.5, color_scheme="light")
        page.goto(address)
        picture = Image.open(BytesIO(page.screenshot())).convert("RGB")
small = picture.quantize(200, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE)
small.save(Path(__file__).with_name("page.png"), optimize=True)
