"""Writes PNG files of two pixels each, in several of the format's kinds."""

import struct
import zlib
from pathlib import Path


def write(name, depth, kind, row, width=2, **chunks):
    header = struct.pack(">IIBBBBB", width, 1, depth, kind, 0, 0, 0)
    chunks = {"IHDR": header, **chunks, "IDAT": zlib.compress(b"\0" + bytes(row)), "IEND": b""}
    data = b"\x89PNG\r\n\x1a\n"
    for tag, body in chunks.items():
        chunk = tag.encode() + bytes(body)
        data += struct.pack(">I", len(body)) + chunk + struct.pack(">I", zlib.crc32(chunk))
    Path(name).write_bytes(data)


write("grey.png", 1, 0, [0b01000000])
write("palette.png", 8, 3, [0, 1], PLTE=[255, 0, 0, 0, 51, 255], tRNS=[51])
write("wide.png", 16, 2, struct.pack(">6H", 32768, 16384, 0, 65535, 65535, 65535))
write("gamma.png", 8, 4, [51, 102, 153, 204], gAMA=struct.pack(">I", 100000))
write("huge.png", 8, 0, [0, 0], width=1 << 30)
