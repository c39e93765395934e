"""Makes a picture of a page fit for OCR: dark on light, upright, and of a workable size."""

from PIL import Image, ImageChops, ImageFilter, ImageOps, ImageStat

_SHORTEST_SIDE, _LONGEST_SIDE = 1400, 3600
_STEEPEST_SKEW = 15


def prepared(picture: Image.Image) -> Image.Image:
    if picture.has_transparency_data:
        paper = Image.new("RGBA", picture.size, "white")
        picture = Image.alpha_composite(paper, picture.convert("RGBA"))
    if picture.mode.startswith("I;16"):
        picture = picture.point(lambda value: value / 256)
    picture = _resized(picture.convert("L"))
    # Light letters on a dark screen: most pixels are darker than the mean.
    shades = ImageStat.Stat(picture)
    return ImageOps.invert(picture) if shades.median[0] < min(shades.mean[0], 80) else picture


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


def _resized(picture: Image.Image) -> Image.Image:
    shorter, longer = sorted(picture.size)
    if longer < _SHORTEST_SIDE:
        scale = min(2, _SHORTEST_SIDE / longer)
    elif longer > _LONGEST_SIDE and shorter > _SHORTEST_SIDE:
        # A long screenshot is narrow, and shrinking it by its length would blur the letters away.
        scale = max(_LONGEST_SIDE / longer, _SHORTEST_SIDE / shorter)
    else:
        return picture
    return ImageOps.scale(picture, scale, Image.Resampling.LANCZOS)
