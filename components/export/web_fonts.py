"""A typeface inside a style sheet, with only the letters that a file needs."""

import base64
import io
from functools import lru_cache


@lru_cache(maxsize=32)
def font_rule(family: str, weight: int | str, path: str, characters: frozenset[str]) -> str:
    """The @font-face rule for these characters of the font at `path`."""
    from fontTools import subset  # type: ignore[import-untyped]

    options = subset.Options(flavor="woff", font_number=0, hinting=False)
    options.drop_tables += ["FFTM"]
    subsetter, font, file = subset.Subsetter(options), subset.load_font(path, options), io.BytesIO()
    subsetter.populate(text="".join(characters))
    subsetter.subset(font)
    subset.save_font(font, file, options)
    source = f"url(data:font/woff;base64,{base64.b64encode(file.getvalue()).decode()})"
    return f"@font-face{{font-family:'{family}';font-weight:{weight};src:{source}}}"
