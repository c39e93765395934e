"""Makes a picture of a page fit for OCR: dark on white, upright, and of a workable size."""

from collections.abc import Iterator

from PIL import Image, ImageChops, ImageFilter, ImageMath, ImageOps, ImageStat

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


def evenly_lit(picture: Image.Image) -> Image.Image:
    """Tesseract has one threshold for the page: it would lose everything in a shadow."""
    # Letters close up under these two filters, while the edge of a shadow stays in place.
    paper = picture.reduce(8).filter(ImageFilter.MaxFilter(5)).filter(ImageFilter.MinFilter(5))
    paper = paper.resize(picture.size, Image.Resampling.BILINEAR)
    even: Image.Image = ImageMath.lambda_eval(
        lambda of: (of["picture"] + 1) * 255 / (of["paper"] + 1), picture=picture, paper=paper
    )
    return even.convert("L")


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
        scale = min(2, _SHORTEST_SIDE / longer)
    elif longer > _LONGEST_SIDE and shorter > _SHORTEST_SIDE:
        # A long screenshot is narrow, and shrinking it by its length would blur the letters away.
        scale = max(_LONGEST_SIDE / longer, _SHORTEST_SIDE / shorter)
    else:
        return picture
    return ImageOps.scale(picture, scale, Image.Resampling.LANCZOS)
