"""Small packs, written here."""

import io
import zipfile

from PIL import Image

CUBE = """v -1 0 -3\nv 1 0 -3\nv 1 2 -3\nv -1 2 -3\nv -1 0 3\nv 1 0 3\nv 1 2 3\nv -1 2 3\ng $body
f 4 3 2 1\nf 5 6 7 8\nf 1 2 6 5\nf 3 4 8 7\nf 2 3 7 6\nf 4 1 5 8\n"""


def picture(colour="red", size=(2, 2), kind="PNG"):
    Image.new("RGB", size, colour).save(file := io.BytesIO(), kind)
    return file.getvalue()


def tank_files(name="mule", lines="", colour="red"):
    """Its second line is bad."""
    return {
        f"assets/mcheli/tanks/{name}.txt": f"AddSeat = 0,0,0\nMaxHp = many\n{lines}".encode(),
        f"assets/mcheli/models/tanks/{name}.obj": CUBE.encode(),
        f"assets/mcheli/textures/tanks/{name}.png": picture(colour),
    }


def zip_of(files):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for path, data in files.items():
            archive.writestr(path, data)
    return file.getvalue()
