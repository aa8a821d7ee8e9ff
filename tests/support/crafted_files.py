"""Build small files of each supported format, with content that the readers must not act on."""

import io
import struct
import zipfile
import zlib
from fractions import Fraction

import av
import numpy as np

WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
RELATED = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
PACKAGE = "http://schemas.openxmlformats.org/package/2006"


def write_video(
    path, *, size=(64, 48), rate=25, frames=5, aspect=1, sound_rate=0, codec="mpeg4", container=None
):
    with av.open(str(path), "w", container) as output:
        stream = output.add_stream(codec, rate, width=size[0], height=size[1])
        stream.codec_context.sample_aspect_ratio = Fraction(aspect)
        audio_stream = sound_rate and output.add_stream("pcm_s16le", sound_rate, layout="mono")
        frame = av.VideoFrame.from_ndarray(np.full((48, 64, 3), 200, np.uint8), "rgb24")
        frame = frame.reformat(*size, "yuv420p")
        for frame.pts in range(frames):
            output.mux(stream.encode(frame))
        output.mux(stream.encode(None))
        if audio_stream:
            silence = av.AudioFrame.from_ndarray(np.zeros((1, 1000), np.int16), "s16", "mono")
            silence.sample_rate = sound_rate
            output.mux([*audio_stream.encode(silence), *audio_stream.encode(None)])
    return path


def build_reference_movie(other):
    """Return a QuickTime file whose frames are stored in the neighbouring file `other`."""
    data, path = bytearray(other.read_bytes()), f"/any/{other.name}\0\0".encode()
    path = path[: len(path) // 2 * 2]
    record = bytes(4 + 130) + struct.pack(">HH16xhH", 1, 1, 2, len(path)) + path + struct.pack(">hH", -1, 0)
    alias = struct.pack(">I4s", 8 + len(record), b"alis") + record
    start, entry = data.index(b"mdat") + 4, data.index(b"dref") + 12
    data[start : data.index(b"moov") - 4] = bytes(data.index(b"moov") - 4 - start)
    data[entry : entry + 12] = alias
    for box in (b"moov", b"trak", b"mdia", b"minf", b"dinf", b"dref"):
        offset = data.index(box) - 4
        struct.pack_into(">I", data, offset, struct.unpack_from(">I", data, offset)[0] + len(alias) - 12)
    return bytes(data)


def build_zip(parts, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(data := io.BytesIO(), "w", method) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return data.getvalue()


def deflate_zeros(megabytes):
    compressor = zlib.compressobj(wbits=-15)
    return (
        compressor.compress(bytes(10**6)) + compressor.flush(zlib.Z_FULL_FLUSH)
    ) * megabytes + compressor.flush()


def build_zip_of_zeros(name, megabytes, declared_size):
    """Return a zip with one member of `megabytes` of zeros, whose header states `declared_size`."""
    data = bytearray(build_zip({name: deflate_zeros(megabytes)}, zipfile.ZIP_STORED))
    for method in (8, data.rindex(b"PK\1\2") + 10):
        struct.pack_into("<H", data, method, zipfile.ZIP_DEFLATED)
        struct.pack_into("<I", data, method + 14, declared_size)
    return bytes(data)


def build_docx(body, prologue="", related="", **others):
    document = (
        f'{prologue}<w:document xmlns:w="{WORD}" xmlns:r="{RELATED}"><w:body>{body}</w:body></w:document>'
    )
    links = f'<Relationships xmlns="{PACKAGE}/relationships">{related}</Relationships>'
    parts = {"word/document.xml": document, "word/_rels/document.xml.rels": links}
    return build_zip(parts | {f"word/{name}.xml": content for name, content in others.items()})


def edit_zip_member(data, name, change):
    """Return the zip `data` with the text of member `name` passed through `change`."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = {part: archive.read(part).decode() for part in archive.namelist()}
    return build_zip(parts | {name: change(parts[name])})


def build_pdf(content, stream_keys=b"", catalog_keys=b""):
    return b"""%%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R %b>> endobj
2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R
/Resources<</Font<</F <</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>> endobj
4 0 obj <</Length %d %b>> stream
%b
endstream endobj
trailer <</Root 1 0 R>>
""" % (catalog_keys, len(content), stream_keys, content)


def build_eaf(value="WATER", prologue="", header="", end=""):
    return f"""{prologue}<ANNOTATION_DOCUMENT><HEADER>{header}</HEADER><TIME_ORDER>
<TIME_SLOT TIME_SLOT_ID="t1" TIME_VALUE="0"/><TIME_SLOT TIME_SLOT_ID="t2" TIME_VALUE="500"/></TIME_ORDER>
<TIER TIER_ID="gloss"><ANNOTATION>
<ALIGNABLE_ANNOTATION ANNOTATION_ID="a" TIME_SLOT_REF1="t1" TIME_SLOT_REF2="t2" CVE_REF="c">
<ANNOTATION_VALUE>{value}</ANNOTATION_VALUE></ALIGNABLE_ANNOTATION></ANNOTATION></TIER>{end}
</ANNOTATION_DOCUMENT>"""


def build_via_project(label="WATER", video_url="a.mp4"):
    return {
        "attribute": {"1": {"aname": "gloss", "type": 1}},
        "file": {"1": {"src": video_url}},
        "view": {"1": {"fid_list": [1]}},
        "metadata": {"a": {"vid": "1", "z": [0, 1.5], "av": {"1": label}}},
    }
