"""Reading a printed board and calibrating a camera, beside OpenCV's ChArUco on the same views.

All views are rendered, by tests/grid/scenes.py. Both boards fill a sheet of A4: ours has 54×38
cells of 5 mm, and ChArUco's 12×8 squares of 22.5 mm. OpenCV runs on one thread for both.
"""

import json
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

import numpy as np

from benchmarks.harness import Row, best_of, case, main, peak_memory, peer, seconds, timed
from outplay import grid

SQUARE = 22.5


@cache
def tools():
    cv2 = peer("cv2")
    cv2.setNumThreads(1)
    return cv2, peer("tests.grid.scenes")


@cache
def pattern():
    return grid.make(paper="a4").pattern


class Ours:
    def __init__(self, laser=False, style=None):
        scenes = tools()[1]
        self.sheet = scenes.printed(scenes.artwork(pattern(), style), laser)
        self.locator = grid.Locator(pattern())
        rows, columns = np.indices(pattern().size).reshape(2, -1)
        self.points = scenes.CELL * np.column_stack([columns, rows, 0 * rows])

    def read(self, picture):
        seen = grid.locate_picture(self.locator, picture)
        return seen.object_points, seen.image_points


class Charuco:
    def __init__(self, laser=False):
        cv2, scenes = tools()
        markers = cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_4X4_50)
        board = cv2.aruco.CharucoBoard((8, 12), SQUARE, 0.75 * SQUARE, markers)
        side = round(SQUARE * scenes.PIXELS / scenes.CELL)
        self.sheet = scenes.printed(board.generateImage((8 * side, 12 * side)), laser)
        self.detector = cv2.aruco.CharucoDetector(board)
        self.points = np.reshape(board.getChessboardCorners(), (-1, 3)) - np.array([2.5, 2.5, 0])

    def read(self, picture):
        corners, numbers, *_ = self.detector.detectBoard(picture)
        if numbers is None:
            return np.zeros((0, 3), np.float32), np.zeros((0, 2), np.float32)
        return self.points[numbers.ravel()].astype(np.float32), corners.reshape(-1, 2)


def shares_matched(board, lens, count):
    """The share of visible points that are matched, in each third of the way to a corner."""
    tallies = np.zeros((2, 3))
    for shot in tools()[1].shots(board.sheet, lens, range(count), fill=(1.1, 1.7), tilt=(5, 30)):
        visible, pixels = shot.visible(board.points)
        found = {tuple(point) for point in board.read(shot.picture)[0].tolist()}
        matched = np.array([tuple(point) in found for point in board.points.tolist()])
        third = (6 * np.hypot(*(pixels - np.divide(lens.size, 2)).T) / np.hypot(*lens.size)) // 1
        for tally, which in zip(tallies, (visible & matched, visible), strict=True):
            tally += np.bincount(third[which].astype(int), minlength=3)
    return tallies[0] / tallies[1]


def percents(shares):
    return ", ".join(f"{share:.0%}" for share in shares)


@case
def coverage(setting):
    count, boards = 2 if setting.quick else 12, (Ours(), Ours(style="dots"), Charuco())
    for kind in ("wide", "fisheye"):
        ours, dots, theirs = (shares_matched(b, tools()[1].Lens(kind), count) for b in boards)
        yield Row(
            f"visible dots matched in {count} rendered {kind} views: middle, between, far out",
            "90%",
            f"{percents(ours)}; dots on grey: {percents(dots)}",
            ours.min() >= 0.9,
            f"ChArUco: {percents(theirs)}",
        )


def point_errors(board, lens, count, **how):
    shots = tools()[1].shots(board.sheet, lens, range(count), **how)
    found = [(shot, board.read(shot.picture)) for shot in shots]
    errors = [shot.errors(*points) for shot, points in found if len(points[0]) >= 6]
    return np.concatenate(errors or [[np.nan]]), len(errors)


def accuracy(size, name, count):
    lens = tools()[1].Lens("normal", size)
    for laser in (False, True):
        boards = Ours(laser), Ours(laser, "dots"), Charuco(laser)
        ours, dots, theirs = (point_errors(board, lens, count)[0] for board in boards)
        yield Row(
            f"point error in {count} rendered views, {name}, {'laser' if laser else 'plain'} print",
            "ChArUco's median; none off by 1 px",
            f"median {np.median(ours):.3f} px, worst {ours.max():.2f}; "
            f"dots on grey: {np.median(dots):.3f}, {dots.max():.2f}",
            np.median(ours) <= np.median(theirs) and ours.max() < 1,
            f"ChArUco: {np.median(theirs):.3f} px, worst {theirs.max():.2f}",
        )


@case
def points_720p(setting):
    count, scenes = 2 if setting.quick else 12, tools()[1]
    yield from accuracy(scenes.HD, "720p", count)
    ours, theirs = (point_errors(b, scenes.Lens(), count, motion=9) for b in (Ours(), Charuco()))
    yield Row(
        f"{count} rendered 720p views with 9 px of motion blur",
        "",
        f"{ours[1]} found; median {np.median(ours[0]):.3f} px, worst {ours[0].max():.2f}",
        beside=f"ChArUco: {theirs[1]} found; median {np.median(theirs[0]):.3f} px",
    )


@case
def points_12mp(setting):
    yield from accuracy(tools()[1].PHOTO, "12 megapixels", 1 if setting.quick else 3)


@case
def frame(setting):
    scenes, boards = tools()[1], (Ours(), Charuco())
    for size, name, count in ((scenes.HD, "720p", 12), (scenes.PHOTO, "12 megapixels", 3)):
        lens, seeds, times = scenes.Lens("normal", size), range(1 if setting.quick else count), []
        for board in boards:
            pictures = [shot.picture for shot in scenes.shots(board.sheet, lens, seeds)]
            times.append(np.mean([best_of(lambda: board.read(p), 3) for p in pictures]))  # noqa: B023
        what, beside = f"read a frame of {name}", f"ChArUco: {seconds(times[1])}"
        yield Row(what, "ChArUco's time", seconds(times[0]), times[0] <= times[1], beside)


def lens_errors(lens, matrix, distortion):
    """Of the focal length; and of the distortion alone, as the root mean square over the picture
    of the difference in a ray's pixel. Both are in pixels."""
    rays = lens.rays(np.mgrid[0:1:9j, 0:1:9j].reshape(2, -1).T * lens.size)
    moved = lens.project(rays, None, lens.matrix, np.ravel(distortion)) - lens.project(rays)
    return abs(matrix[0, 0] - lens.matrix[0, 0]), np.sqrt((moved**2).sum(axis=1).mean())


@case
def lens(setting):
    (cv2, scenes), trials, errors = tools(), 1 if setting.quick else 7, []
    ours, theirs, truth = Ours(laser=True), Charuco(laser=True), scenes.Lens()
    for trial in range(trials):
        seeds = range(100 * trial, 100 * trial + 12)
        pictures = [shot.picture for shot in scenes.shots(ours.sheet, truth, seeds)]
        found = [grid.calibrate(ours.locator, pictures[:count]) for count in (12, 4)]
        lenses = [(each.camera_matrix, each.distortion) for each in found]
        seen = [theirs.read(shot.picture) for shot in scenes.shots(theirs.sheet, truth, seeds)]
        points = zip(*(view for view in seen if len(view[0]) >= 12), strict=True)
        lenses.append(cv2.calibrateCamera(*points, truth.size, None, None)[1:3])
        errors.append([(np.inf,) * 2 if m is None else lens_errors(truth, m, d) for m, d in lenses])
    twelve, four, charuco = np.median(errors, axis=0)
    for count, error, share, target in ((12, twelve, 0.5, "half of "), (4, four, 1, "")):
        yield Row(
            f"error of focal length and distortion from {count} rendered views, median of {trials}",
            f"{target}ChArUco's from 12",
            "{:.3f} and {:.3f} px".format(*error),
            (error <= share * charuco).all(),
            "ChArUco from 12: {:.3f} and {:.3f} px".format(*charuco),
        )


def impostors():
    """Pairs of a locator, and a sheet that does not show its pattern."""
    scenes, tori = tools()[1], [grid.make(64, torus=True, seed=seed).pattern for seed in (0, 1)]
    boards = [grid.make(size).pattern for size in ("38x55", "40x55")]
    for sought, other in ((pattern(), grid.make(paper="letter").pattern), boards, tori):
        locator = grid.Locator(sought)
        for style in ("discs", "dots"):
            art = scenes.artwork(sought, style)
            for shown in (scenes.artwork(other, style), 255 - art, art[:, ::-1], 255 - art[::-1]):
                yield locator, scenes.printed(shown)


@case(long=True)
def wrong_places(setting):
    """Each rendered view is cut into four of different sizes: the small ones are the hard ones."""
    scenes, each, views, wrong = tools()[1], 1 if setting.quick else 53, 0, 0
    lens = scenes.Lens("normal", (640, 480))
    for number, (locator, sheet) in enumerate(impostors()):
        seeds = range(number * each, (number + 1) * each)
        for shot in scenes.shots(sheet, lens, seeds, fill=(1, 3), tilt=(0, 45)):
            whole = shot.picture
            for part in (whole, whole[:300, :400], whole[280:, 400:], whole[160:320, 240:400]):
                views, wrong = views + 1, wrong + grid.locate_picture(locator, part).found
    what = (
        f"places given in {views:,} rendered views of other patterns, negatives and mirror images"
    )
    yield Row(what, "none", str(wrong), not wrong)


@case
def folder(setting):
    scenes, count = tools()[1], 4 if setting.quick else 30
    truth = scenes.Lens("normal", scenes.HD if setting.quick else scenes.PHOTO)
    with tempfile.TemporaryDirectory() as name:
        recipe, photos = Path(name, "board.json"), Path(name, "photos")
        recipe.write_bytes(grid.export(pattern(), "json"))
        photos.mkdir()
        # In a process of its own, so that the command does not inherit the renderer's peak.
        render = (
            f"from benchmarks.camera import render; render({str(photos)!r}, {truth.size}, {count})"
        )
        subprocess.run([sys.executable, "-c", render], check=True)
        grid.locate_picture(recipe, photos / "0.jpg")
        script = (
            "import json, sys; from benchmarks.camera import run_command; "
            "print(json.dumps(run_command(sys.argv[1:])))"
        )
        line = [sys.executable, "-c", script, "grid", "calibrate", recipe, photos, "--json"]
        taken, peak, found = json.loads(subprocess.check_output(line))
    error = abs(found["camera_matrix"][0][0] / truth.matrix[0, 0] - 1)
    yield Row(
        f"`grid calibrate`, {count} rendered pictures of {truth.size[0]}×{truth.size[1]}",
        "15 s, 1 GB",
        f"{seconds(taken)}, {peak:,.0f} MB; {len(found['views'])} used, focal length off by "
        f"{error:.4%}",
        taken <= 15 and peak <= 1000,
    )


def render(photos, size, count):
    cv2, scenes = tools()
    for number, shot in enumerate(
        scenes.shots(Ours(True).sheet, scenes.Lens(size=size), range(count))
    ):
        cv2.imwrite(f"{photos}/{number}.jpg", cv2.cvtColor(shot.picture, cv2.COLOR_GRAY2BGR))


def run_command(arguments):
    taken, said = timed(
        lambda: subprocess.check_output([sys.executable, "-m", "outplay", *arguments])
    )
    return taken, peak_memory(children=True), json.loads(said)


if __name__ == "__main__":
    main()
