"""Columns of whole numbers in few bytes, and back.

A line of JSON gives each column's name, its lowest value and how many bytes the rest needs. Then
come the first bytes of all a column's values, then their second bytes, and so on, compressed.
"""

import json
import zlib

import numpy as np

from accounting.domain.columns import Columns


def packed(columns: Columns) -> bytes:
    """There must be at least one row."""
    layout, planes = [], []
    for name, values in columns.items():
        lowest = int(values.min())
        narrow = np.min_scalar_type(int(values.max()) - lowest).newbyteorder("<")
        layout.append((name, lowest, narrow.itemsize))
        cells = (values - lowest).astype(narrow).view(np.uint8)
        planes.append(cells.reshape(len(values), -1).T.tobytes())
    packer = zlib.compressobj(strategy=zlib.Z_RLE)
    return b"%b\n%b" % (
        json.dumps(layout).encode(),
        packer.compress(b"".join(planes)) + packer.flush(),
    )


def unpacked(data: bytes | memoryview) -> Columns:
    first_line, _, rest = bytes(data).partition(b"\n")
    layout = json.loads(first_line)
    planes = np.frombuffer(zlib.decompress(rest), np.uint8)
    planes = planes.reshape(sum(width for *_, width in layout), -1)
    columns = {}
    for name, lowest, width in layout:
        cells, planes = np.stack(list(planes[:width]), axis=1), planes[width:]
        columns[name] = cells.view(f"<u{width}")[:, 0].astype(np.int64) + lowest
    return columns
