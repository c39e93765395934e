"""SubRip, WebVTT and SubStation subtitles as running text."""

from itertools import groupby

from milaan_engine.reading.plain import decode
from milaan_engine.reading.runs import Body, Run


def subtitles_body(data: bytes) -> Body:
    import pysubs2

    cues = [cue for cue in pysubs2.SSAFile.from_string(decode(data)) if cue.is_text]
    lines = [line.strip() for cue in cues for line in cue.plaintext.splitlines() if line.strip()]
    # Rolling captions repeat each line in the next cue.
    return Body([Run(" ".join(line for line, _ in groupby(lines)))])
