import json
import shutil

import numpy as np
import pytest
from PIL import Image

import outplay
from outplay import InputError, grid
from tests.conftest import ROOT

cv2 = pytest.importorskip("cv2")
scenes = pytest.importorskip("tests.grid.scenes")

BOARD, VIEWS = ROOT / "examples/grid/a4.json", ROOT / "examples/grid/views"
SIZE = (640, 480)
LENS = scenes.Lens("normal", SIZE)


@pytest.fixture(scope="module")
def sheet():
    return scenes.printed(scenes.artwork(grid.load(BOARD)))


@pytest.fixture(scope="module")
def found():
    return grid.calibrate(BOARD, VIEWS)


def pictures(sheet, lens, seeds, **pose):
    return [
        shot.picture for shot in scenes.shots(sheet, lens, seeds, **{"fill": (1.3, 1.8)} | pose)
    ]


@pytest.mark.parametrize("kind", ["wide", "fisheye"])
def test_the_lens_and_a_pose_are_recovered(sheet, kind, tmp_path):
    lens = scenes.Lens(kind, SIZE)
    *shots, last = scenes.shots(sheet, lens, range(6), fill=(1.5, 2))
    found = grid.calibrate(BOARD, [shot.picture for shot in shots], model=lens.model)
    assert found.camera_matrix == pytest.approx(lens.matrix, abs=0.3)
    assert found.distortion == pytest.approx(lens.distortion, abs=0.005)
    assert abs(found.camera_matrix[0, 0] - lens.matrix[0, 0]) < 4 * found.uncertainty["fx"] < 2
    files = [tmp_path / name for name in ("camera.yaml", "camera.json", "ros.yaml")]
    found.save(files[0])
    found.save(files[1])
    found.save_ros(files[2])
    assert outplay.verify(files[1]).valid
    for camera in (found, *files):
        seen = grid.locate_picture(BOARD, last.picture, camera=camera)
        assert seen.translation == pytest.approx(last.pose[1], abs=0.3)
        turns = (cv2.Rodrigues(rotation)[0] for rotation in (seen.rotation, last.pose[0]))
        assert next(turns) == pytest.approx(next(turns), abs=2e-3)
    assert np.median(last.errors(seen.object_points, seen.image_points)) < 0.04


def test_the_answer_is_opencvs_for_the_same_points(found):
    points = (
        [np.float32(getattr(v, name)) for v in found.views] for name in ("_objects", "_images")
    )
    rms, matrix, distortion, *_ = cv2.calibrateCamera(*points, SIZE, None, None)
    assert found.rms == pytest.approx(rms, abs=1e-4)
    assert found.camera_matrix == pytest.approx(matrix, abs=0.01)
    assert found.distortion == pytest.approx(distortion.ravel(), abs=1e-3)


def test_the_command_saves_what_python_does_and_opencv_reads_it(cli, found, tmp_path):
    yaml, ros = tmp_path / "camera.yaml", tmp_path / "ros.yaml"
    for _ in range(2):  # The second run replaces the first one's files.
        ran = cli("grid", "calibrate", BOARD, VIEWS, "--out", yaml, "--ros", ros, "--json")
        assert (ran.status, len(ran.json["views"])) == (0, 4)
    assert (yaml.read_bytes(), ros.read_bytes()) == (found.to_yaml(), found.to_yaml(ros=True))
    storage = cv2.FileStorage(str(yaml), cv2.FILE_STORAGE_READ)
    assert storage.getNode("camera_matrix").mat().tolist() == ran.json["camera_matrix"]
    said = cli(
        "grid", "locate", BOARD, VIEWS / "1.jpg", "--camera", yaml, "--cell", "10mm", "--json"
    )
    assert said.json["translation"] == pytest.approx(2 * found.views[0].translation, abs=0.1)
    assert found.to_bytes(".png").startswith(b"\x89PNG")


def test_each_file_that_cannot_be_used_is_named(cli, sheet, found, tmp_path):
    folder = shutil.copytree(VIEWS, tmp_path / "photos")
    photo, exif = Image.open(folder / "1.jpg"), Image.Exif()
    exif[0x0112] = 3
    (folder / "notes.txt").write_text("ISO 100")
    (folder / "cut.jpg").write_bytes((folder / "2.jpg").read_bytes()[:9000])
    (folder / "phone.heic").write_bytes(b"\0\0\0\x18ftypheic" + bytes(100))
    shutil.copy(folder / "3.jpg", folder / "copy.jpg")
    photo.resize((800, 600)).save(folder / "large.jpg")
    photo.transpose(Image.Transpose.ROTATE_90).save(folder / "portrait.jpg")
    photo.save(folder / "upside-down.jpg", exif=exif)
    Image.new("L", SIZE).save(folder / "dark.png")
    Image.fromarray(pictures(sheet, scenes.Lens("wide", SIZE), [9])[0]).save(folder / "zoomed.png")
    said = cli("grid", "calibrate", BOARD, folder, "--json").json
    reasons = {each["picture"][len(str(folder)) + 1 :]: each["reason"] for each in said["unused"]}
    expected = {
        "notes.txt": "not a picture",
        "cut.jpg": "truncated",
        "phone.heic": "HEIC",
        "copy.jpg": "same picture",
        "large.jpg": "800x600",
        "portrait.jpg": "rotated",
        "upside-down.jpg": "rotated",
        "dark.png": "no lattice",
        "zoomed.png": "zoom",
    }
    assert reasons.keys() == expected.keys()
    assert all(words in reasons[name] for name, words in expected.items())
    assert np.array(said["camera_matrix"]) == pytest.approx(found.camera_matrix, abs=0.05)
    with pytest.raises(InputError, match="is an input"):
        grid.calibrate(BOARD, folder).save(folder / "dark.png", replace=True)


def test_too_few_views_give_no_camera(cli, tmp_path):
    ran = cli(
        "grid", "calibrate", BOARD, VIEWS / "1.jpg", VIEWS / "2.jpg", "--out", tmp_path / "c.yaml"
    )
    assert (ran.status, list(tmp_path.iterdir())) == (1, [])
    assert "Too few views" in ran.out
    cli("grid", "calibrate", BOARD, tmp_path).refused("no pictures")


@pytest.mark.parametrize("model", ["pinhole", "fisheye"])
def test_square_on_views_give_no_camera(sheet, model):
    found = grid.calibrate(BOARD, pictures(sheet, LENS, range(4), tilt=(0, 1)), model=model)
    assert (found.status, found.camera_matrix) == ("undetermined", None)
    assert "square-on" in found.advice[0]


def test_bare_parts_of_the_picture_are_named(sheet):
    shots = pictures(sheet, LENS, range(4))
    for shot in shots:
        shot[:, 430:] = 120
    found = grid.calibrate(BOARD, shots)
    assert found.status == "rough"
    assert "top right, right, bottom right" in found.advice[-1]


@pytest.mark.parametrize("key", ["camera_matrix", "distortion", "rms"])
def test_an_altered_calibration_is_not_valid(found, tmp_path, key):
    saved = json.loads(found.to_bytes(".json"))
    altered = np.array(saved[key])
    altered.flat[0] *= 1.05
    (file := tmp_path / "camera.json").write_text(json.dumps(saved | {key: altered.tolist()}))
    assert not outplay.verify(file).valid


def test_a_camera_is_only_for_its_own_pictures(found):
    with pytest.raises(InputError, match="640x480, and this one is 480x640"):
        grid.locate_picture(BOARD, np.zeros(SIZE), camera=found)


def test_damaged_camera_files_are_read_or_refused(found):
    random, refused = np.random.default_rng(0), 0
    for ros in (False, True) * 150:
        data = bytearray(found.to_yaml(ros=ros))
        place = random.integers(len(data))
        data[place : place + random.integers(30)] = bytes(
            random.choice(list(b"[]:-\n x0"), 2).tolist()
        )
        try:
            assert grid.io.read_camera(outplay.Source("c.yaml", bytes(data))).matrix.shape == (3, 3)
        except InputError:
            refused += 1
    assert refused > 50


def test_a_fisheye_taken_for_a_pinhole_says_so(sheet):
    found = grid.calibrate(BOARD, pictures(sheet, scenes.Lens("fisheye", SIZE), range(4)))
    assert found.status != "calibrated"
    assert any("fisheye model fits better" in advice for advice in found.advice)
