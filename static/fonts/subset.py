"""Makes the fonts beside this file: python3 subset.py FOLDER_WITH_LIBERATION_2"""

import sys
from pathlib import Path

from fontTools import subset
from fontTools.ttLib import TTFont

LATIN_1 = "".join(map(chr, [*range(0x20, 0x7F), *range(0xA0, 0x100)]))
SIGNS = "μ≈×→←↑↓↔−–—…·•∞²≤≥≠‹›“”‘’"
FAMILY = "Tilescope Sans"

for weight in ["Regular", "Bold"]:
    font = TTFont(Path(sys.argv[1]) / f"LiberationSans-{weight}.ttf", recalcTimestamp=False)
    options = subset.Options(hinting=False, layout_features=[], name_IDs=[0, 1, 2, 4, 6, 13, 14])
    options.drop_tables += ["FFTM", "kern"]
    subsetter = subset.Subsetter(options)
    subsetter.populate(text=LATIN_1 + SIGNS)
    subsetter.subset(font)
    # The licence reserves the name "Liberation" for the unmodified fonts.
    new_names = {1: FAMILY, 4: f"{FAMILY} {weight}", 6: f"TilescopeSans-{weight}"}
    for record in font["name"].names:
        if record.nameID in new_names:
            record.string = new_names[record.nameID]
    font.save(Path(__file__).parent / f"TilescopeSans-{weight}.ttf")
