"""MQO and OBJ, and the hit boxes that are filled in from them."""

import numpy as np
import pytest

from shared.packs.findings import Findings
from shared.packs.hit_boxes import Box, filling_boxes
from shared.packs.meshes import hull_of
from shared.packs.mqo import read_mqo
from shared.packs.obj import read_obj

SQUARE = "vertex 4 {\n0 0 0\n100 0 0\n100 100 0\n0 100 0\n}"


def mqo(*objects):
    head = (
        'Metasequoia Document\nScene {\ndirlights 1 {\nlight {\ndir 0 0 1\n}\n}\n}\nMaterial 1 {\n"a" col(1 1 1 1)\n}\n'
    )
    return head + "".join(
        f'Object "{name}" {{\n{more}\n{SQUARE}\nface 1 {{\n{faces}\n}}\n}}\n' for name, more, faces in objects
    )


def read(reader, text):
    findings = Findings()
    return reader(text.encode("cp932"), findings), [problem.line for problem in findings.problems]


def test_an_mqo_quad_is_scaled_and_reversed_and_its_tags_may_come_in_any_order():
    more = "scale 9 9 9\nvisible 0\nmirror 1\nshading 1\nfacet 60"
    (piece,), problems = read(
        read_mqo, mqo(("表", more, "4 COL(1 2 3 4) UV(0 0 1 0 1 .5 0 .5) V(0 1 2 3)")).replace("\n", "\r\n")
    )
    a, b, c, d = [0, 0, 0, 0, 0], [1, 0, 0, 1, 0], [1, 1, 0, 1, 0.5], [0, 1, 0, 0, 0.5]
    assert (piece.corners.tolist(), piece.facet_degrees, problems) == ([[c, b, a], [d, c, a]], 60, [])


def test_an_mqo_part_owns_the_plain_objects_after_it_and_odd_faces_are_dropped():
    face = "3 V(0 1 2)"
    text = mqo(
        ("x", "", face),
        ("$Body", "", "2 V(0 1)\n5 V(0 1 2 3 0)"),
        ("a b", "", face),
        ("$lg0", "", face),
        ("c", "", face),
    )
    pieces, problems = read(read_mqo, text)
    assert ([piece.part for piece in pieces], problems) == (["", "body", "lg0", "lg0"], [])
    assert (len(hull_of(pieces)), len(hull_of(pieces[2:]))) == (1, 2)


@pytest.mark.parametrize(
    "face", ["3 V(0 1 4)", "3 V(0 1 -1)", "3 M(0)", "3 V(0 1 2) UV(0 0)", "3 V(0 1 2) UV(0 0 0 0 0 nan)"]
)
def test_a_bad_mqo_face_is_reported_by_its_line(face):
    text = mqo(("a", "", f"3 V(0 1 2)\n{face}"))
    (piece,), problems = read(read_mqo, text)
    assert (len(piece.corners), problems) == (1, [text.split("\n").index(face) + 1])


def test_obj_keeps_its_winding_flips_v_fans_polygons_and_counts_back():
    head = "mtllib a\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0 # top\nv 0 2 0\nvt 0.5 0.25\nvn 0 0 1\n"
    pieces, problems = read(
        read_obj, head + "f 1/1 2/1 3/1\ng $Blade0\no tip\nf 1//1 2//1 3//1 -2//1 -1//-1\nf 1 2 9\nv 1 x"
    )
    assert pieces[0].corners.tolist() == [[[0, 0, 0, 0.5, 0.75], [1, 0, 0, 0.5, 0.75], [1, 1, 0, 0.5, 0.75]]]
    assert (pieces[1].part, pieces[1].corners[:, 2, 1].tolist(), pieces[1].normals.shape) == (
        "blade0",
        [1, 1, 2],
        (3, 3, 3),
    )
    assert problems == [13, 14]


@pytest.mark.parametrize("reader", [read_mqo, read_obj])
def test_a_file_with_no_faces_is_no_model(reader):
    assert read(reader, "hello") == (None, [None])


def is_inside(point, box):
    return (np.abs(np.subtract(point, box.at)) <= np.array([box.width, box.height, box.width]) / 2 + 0.1).all()


def test_boxes_are_filled_in_over_a_bare_wing_and_nowhere_else():
    wing, main = np.array([[[0, 1, -2], [0, 1, 2], [12, 1, 0]]], np.float32), Box((0, 1, 0), 4, 2)
    boxes = filling_boxes(wing, [main])
    assert all(any(is_inside((x, 1, 0.1), box) for box in boxes) for x in np.arange(2.2, 11, 0.4))
    assert not any(is_inside(point, box) for point in ((0, 1, 0), (6, 2, 0), (10, 1, 2)) for box in boxes)
    assert filling_boxes(wing, [main._replace(width=30)]) == filling_boxes(wing[:0], [main]) == []
