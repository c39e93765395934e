"""Makes a picture of a page fit for OCR: dark on white, upright, and of a workable size."""

from collections.abc import Iterator

import numpy as np
from PIL import Image, ImageChops, ImageFilter, ImageOps, ImageStat
from scipy import ndimage

_SHORTEST_SIDE, _LONGEST_SIDE = 1400, 3600
_STEEPEST_SKEW = 15
_SLANTS = (0.18, 0.25)
_MARGIN = 20
_DARKEST_PAPER, _PANEL_CONTRAST = 60, 40
_DARK_SCREEN = 110
_FEWEST_LETTERS, _MOST_PANELS = 8, 100


def prepared(picture: Image.Image) -> Image.Image:
    """Dark on white, whatever the colours were."""
    return ImageOps.expand(against_ground(_resized(in_grey(flattened(picture)))), _MARGIN, 255)


def flattened(picture: Image.Image) -> Image.Image:
    if picture.has_transparency_data:
        picture = picture.convert("RGBA")
        # White letters on a clear ground were meant for a dark page.
        shade = ImageStat.Stat(picture.convert("L"), picture.getchannel("A"))
        is_light = shade.count[0] and shade.extrema[0][0] > 200
        paper = Image.new("RGBA", picture.size, "black" if is_light else "white")
        picture = Image.alpha_composite(paper, picture)
    if picture.mode.startswith("I;16"):
        picture = picture.point(lambda value: value / 256)
    return picture.convert("L" if picture.mode in ("1", "L", "I", "I;16", "F") else "RGB")


def in_grey(picture: Image.Image) -> Image.Image:
    """Red on green is all one grey, so a single colour is taken where it shows far more."""
    grey = picture.convert("L")

    def detail(band: Image.Image) -> float:
        small = band.reduce(max(1, min(band.size) // 400))
        return ImageStat.Stat(ImageChops.difference(small, ImageChops.offset(small, 2))).rms[0]

    best = max(picture.split(), key=detail)
    return best if detail(best) > 3 * detail(grey) else grey


def against_ground(picture: Image.Image) -> Image.Image:
    """How far each pixel is from the ground around it, whether darker or lighter.

    Tesseract has one threshold for the page: it would lose what is in a shadow, or white on colour.
    """
    shades = np.array(picture.convert("L"))
    stroke = max(15, min(max(picture.size) // 60, min(picture.size) // 40 + 10)) | 1
    on_panels = np.zeros(shades.shape, bool)
    for darkest_letter in (_DARK_SCREEN, 215):
        on_panels |= _dark_panels(shades, darkest_letter, stroke)
    # Dim or blurred letters on a dark screen make no holes.
    is_dark = not on_panels.any() and np.median(shades[::8, ::8]) < _DARK_SCREEN
    if is_dark and _has_light_marks(shades, ~on_panels, stroke, _PANEL_CONTRAST / 3):
        on_panels = ~on_panels
    shades[on_panels] = 255 - shades[on_panels]
    # Letters close up under this filter, while the edge of a shadow or a panel stays in place.
    ground = np.maximum(ndimage.grey_closing(ndimage.uniform_filter(shades, 3), stroke), shades)
    ground[ndimage.maximum_filter(on_panels, 5) & ~ndimage.minimum_filter(on_panels, 5)] = 0
    darkness = (ground.astype(np.float32) - shades) / np.maximum(ground, _DARKEST_PAPER)
    return Image.fromarray((255 - 255 * darkness.clip(0, 1)).astype(np.uint8))


def _dark_panels(shades: np.ndarray, darkest_letter: int, stroke: int) -> np.ndarray:
    """Where the ground is dark and the letters light: a solid area with many thin, bright holes."""
    panels = np.zeros(shades.shape, bool)
    is_dark = shades < darkest_letter
    solid = ndimage.minimum_filter(is_dark, stroke // 2)
    if not solid.any():
        return panels
    areas = ndimage.label(is_dark)[0]
    boxes = ndimage.find_objects(areas)
    for area in np.unique(areas[solid])[:_MOST_PANELS]:
        box = boxes[area - 1]
        panel = areas[box] == area
        if panel.sum() < 10 * stroke**2:
            continue
        parts = ndimage.label(~panel)[0]
        # A sheet of paper on a dark desk is a hole too, but no letter.
        thick = np.unique(parts[ndimage.minimum_filter(shades[box] >= darkest_letter, stroke)])
        letters = ~np.isin(parts, [0, *thick])
        is_lettered = len(np.unique(parts[letters])) >= _FEWEST_LETTERS
        if is_lettered and 2 * letters.sum() < panel.sum():
            panels[box] |= (panel | letters) & _has_light_marks(
                shades[box], panel | letters, stroke
            )
    return panels


def _has_light_marks(
    shades: np.ndarray, area: np.ndarray, stroke: int, least: float = _PANEL_CONTRAST
) -> bool:
    """A shadow has bright specks too, but what stands out in it is darker."""
    sums, counts = (
        ndimage.uniform_filter(of, 3 * stroke, np.float32) for of in (shades * area, area)
    )
    apart = shades[area] - sums[area] / counts[area]
    return bool((apart**3).mean() > 0 and (apart > least).sum() > stroke)


def is_on_paper(picture: Image.Image) -> bool:
    """Within its white margins, paper is light and has little colour."""
    small = picture.convert("RGB").reduce(4)
    small = small.crop(small.convert("L").point(lambda shade: shade < 245).getbbox())
    _, colour, light = ImageStat.Stat(small.convert("HSV")).median
    return colour < 60 and light > 130 and ImageStat.Stat(small.convert("L")).stddev[0] < 50


def straightened(picture: Image.Image) -> Image.Image:
    """Tesseract mixes up lines at 3 degrees of skew, and at 8 confidently reads a few scraps."""
    small = picture.reduce(max(1, min(picture.size) // 500))
    ink = ImageChops.subtract(small.filter(ImageFilter.BoxBlur(6)), small)

    def sharpness(angle: float) -> float:
        """Level lines make the rows' sums of ink differ most."""
        rows = ink.rotate(angle).convert("F").resize((1, ink.height), Image.Resampling.BOX)
        sums = memoryview(rows.tobytes()).cast("f")
        return sum((below - above) ** 2 for above, below in zip(sums, sums[2:], strict=False))

    rough = max(sorted(range(-_STEEPEST_SKEW, _STEEPEST_SKEW + 1), key=abs), key=sharpness)
    angle = max((rough + step / 4 for step in (0, -1, 1, -2, 2)), key=sharpness)
    if abs(angle) < 1:
        return picture
    paper = ImageStat.Stat(small).median[0]
    return picture.rotate(angle, Image.Resampling.BICUBIC, expand=True, fillcolor=paper)


def unslanted(picture: Image.Image) -> Image.Image:
    """Italics set upright, which Tesseract reads better."""
    ink = ImageOps.invert(picture.reduce(max(1, min(picture.size) // 800)))

    def sharpness(slant: float) -> float:
        """Upright stems make the columns' sums of ink differ most."""
        bands = _sheared(ink, slant, 0).reduce((1, 16))
        return float((np.diff(np.asarray(bands, np.float32)) ** 2).sum())

    slant = max(_SLANTS, key=sharpness)
    return _sheared(picture, slant, 255) if sharpness(slant) > 1.3 * sharpness(0) else picture


def _sheared(picture: Image.Image, slant: float, paper: int) -> Image.Image:
    size = picture.width + round(slant * picture.height), picture.height
    matrix = (1, -slant, 0, 0, 1, 0)
    return picture.transform(
        size, Image.Transform.AFFINE, matrix, Image.Resampling.BICUBIC, fillcolor=paper
    )


def strips(picture: Image.Image, tallest: int) -> Iterator[tuple[int, Image.Image]]:
    """A long screenshot in parts, cut between lines, each with the row at which it starts."""
    shades = picture.resize((1, picture.height), Image.Resampling.BOX).tobytes()
    top = 0
    while top < picture.height:
        bottom = picture.height
        if bottom - top > tallest:
            rows = range(top + tallest // 2, top + tallest)
            bottom = max(rows, key=lambda row: sum(shades[row - 20 : row + 20]))
        yield top, picture.crop((0, top, picture.width, bottom))
        top = bottom


def _resized(picture: Image.Image) -> Image.Image:
    shorter, longer = sorted(picture.size)
    if longer < _SHORTEST_SIDE:
        scale = min(3, _SHORTEST_SIDE / longer)
    elif longer > _LONGEST_SIDE and shorter > _SHORTEST_SIDE:
        # A long screenshot is narrow, and shrinking it by its length would blur the letters away.
        scale = max(_LONGEST_SIDE / longer, _SHORTEST_SIDE / shorter)
    else:
        return picture
    return ImageOps.scale(picture, scale, Image.Resampling.LANCZOS)
