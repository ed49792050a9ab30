"""Render the example photographs and the manual's picture: `python -m scripts.grid_pictures`."""

from pathlib import Path

from PIL import Image, ImageDraw, ImageOps

from outplay import grid
from tests.grid import scenes

ROOT = Path(__file__).parent.parent
EXAMPLES = ROOT / "examples" / "grid"


def main():
    sheet = scenes.printed(scenes.artwork(grid.load(EXAMPLES / "a4.json")), laser=True)
    shots = scenes.shots(sheet, scenes.Lens(size=(640, 480)), range(4), fill=(1.3, 1.8))
    (EXAMPLES / "views").mkdir(exist_ok=True)
    for number, shot in enumerate(shots, 1):
        Image.fromarray(shot.picture).save(EXAMPLES / "views" / f"{number}.jpg", quality=50)
    photo = Image.open(EXAMPLES / "views" / "1.jpg")
    marked = ImageOps.autocontrast(photo).quantize(7).convert("RGB")
    for point in grid.locate_picture(EXAMPLES / "a4.json", photo).image_points:
        ImageDraw.Draw(marked).circle(point.tolist(), 1.5, fill="#E69F00")
    marked.quantize(8).save(ROOT / "docs" / "images" / "grid-photo.png", optimize=True)


if __name__ == "__main__":
    main()
