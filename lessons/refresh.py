"""Run the lessons, and save them with their outputs: python lessons/refresh.py [NOTEBOOK ...]"""

import base64
import io
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import nbclient
import nbformat
from PIL import Image


def in_fewer_colours(png: str) -> str:
    """Return a notebook's picture in 256 colours, which takes much less room."""
    picture = Image.open(io.BytesIO(base64.b64decode(png))).convert("RGB")
    smaller = picture.quantize(256)
    smaller.save(buffer := io.BytesIO(), "PNG", optimize=True)
    return base64.b64encode(buffer.getvalue()).decode()


def refresh(path: Path, folder: str) -> None:
    """Run a notebook in a working folder, and save it with nothing that describes this machine."""
    notebook = nbformat.read(path, as_version=4)
    client = nbclient.NotebookClient(notebook, record_timing=False, coalesce_streams=True)
    client.execute(cwd=folder)
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            if png := output.get("data", {}).get("image/png"):
                output.data["image/png"] = in_fewer_colours(png)
    notebook.metadata.language_info = {"name": "python", "pygments_lexer": "ipython3"}
    nbformat.write(notebook, path)


if __name__ == "__main__":
    for lesson in sys.argv[1:] or sorted(Path(__file__).parent.glob("*.ipynb")):
        print(f"Running {lesson}", flush=True)
        with TemporaryDirectory() as empty:  # so that no earlier run is taken for a finished one
            refresh(Path(lesson), empty)
