"""The parts of a .docx file, as XML trees without namespaces."""

import io
import posixpath
import zipfile
from dataclasses import dataclass
from urllib.parse import unquote

from lxml import etree

from sanketvaani.engine.formats.zips import check_zip, read_member
from sanketvaani.errors import InputError

type Element = etree._Element

MAX_XML_BYTES = 12_000_000
TOO_LARGE = "The Word file is too large once unpacked. Split it, or shrink its pictures."
_MAX_UNPACKED_BYTES = 100_000_000
_MAX_PARTS = 5000


@dataclass(frozen=True)
class Relationship:
    kind: str  # the last segment of its type, such as "image"
    target: str  # a part's name, or a URL if it is external
    is_external: bool


@dataclass(frozen=True)
class Part:
    root: Element
    relationships: dict[str, Relationship]

    def get_targets(self, kind: str) -> list[str]:
        """Return the names of the parts of `kind` that this part refers to."""
        return [link.target for link in self.relationships.values() if link.kind == kind]


class Package:
    """An open .docx file. Raises InputError if `data` passes a size limit or declares XML entities."""

    def __init__(self, data: bytes) -> None:
        self._archive = zipfile.ZipFile(io.BytesIO(data))
        _check_archive(self._archive)
        self._members = {member.filename.lower(): member for member in self._archive.infolist()}
        package_part = Part(etree.Element("package"), self._read_relationships(""))
        self.document = self.read_part([*package_part.get_targets("officeDocument"), "word/document.xml"][0])

    def close(self) -> None:
        self._archive.close()

    def read_bytes(self, name: str) -> bytes:
        """Return the content of the part `name`, which is empty if there is none."""
        member = self._members.get(name.lower()) or self._members.get(unquote(name).lower())
        return read_member(self._archive, member) if member else b""

    def read_part(self, name: str) -> Part:
        """Parse the part `name`. A missing part is an empty element."""
        return Part(self._parse_xml(name), self._read_relationships(name))

    def read_related_part(self, kind: str) -> Part:
        """Parse the main document's part of `kind`, such as "styles"."""
        return self.read_part([*self.document.get_targets(kind), f"word/{kind}.xml"][0])

    def _parse_xml(self, name: str) -> Element:
        parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
        root = etree.fromstring(self.read_bytes(name) or b"<missing/>", parser)
        _strip_namespaces(root)
        _choose_alternatives(root)
        return root

    def _read_relationships(self, name: str) -> dict[str, Relationship]:
        directory, file_name = posixpath.split(name)
        relationships = {}
        for link in self._parse_xml(posixpath.join(directory, "_rels", f"{file_name}.rels")):
            target, is_external = link.get("Target", ""), link.get("TargetMode") == "External"
            if not is_external:
                target = posixpath.normpath(posixpath.join("/", directory, target)).lstrip("/")
            kind = link.get("Type", "").rpartition("/")[2]
            relationships[link.get("Id", "")] = Relationship(kind, target, is_external)
        return relationships


def get_value(element: Element | None, path: str, default: str = "") -> str:
    """Return the `val` attribute of the element at `path` below `element`."""
    result = None if element is None else element.find(path)
    return default if result is None else result.get("val", default)


def parse_integer(text: str | None, default: int = 0) -> int:
    """Return the integer in `text`, or `default` if it holds none."""
    return int(text) if text and len(text) < 10 and text.removeprefix("-").isdecimal() else default


def is_enabled(element: Element | None) -> bool:
    """Return whether the on/off property `element` is present and on."""
    return element is not None and element.get("val") not in ("0", "false", "off", "none")


def _strip_namespaces(root: Element) -> None:
    """Leave local names, which strict and transitional files share. `r:id` becomes `r-id`."""
    for element in root.iter("*"):
        element.tag = element.tag.rpartition("}")[2]
        for name, value in element.items():
            namespace, _, local_name = name.rpartition("}")
            element.set("r-" * namespace.endswith("/relationships") + local_name, value)
    etree.cleanup_namespaces(root)


def _choose_alternatives(root: Element) -> None:
    """Keep one branch of each AlternateContent: the first that has text, or else the last."""
    for content in list(root.iter("AlternateContent")):
        branches = list(content)
        with_text = [branch for branch in branches if branch.find(".//t") is not None]
        content[:] = with_text[:1] or [branch for branch in branches if len(branch)][-1:]
    etree.strip_tags(root, "AlternateContent", "Choice", "Fallback")


def _check_archive(archive: zipfile.ZipFile) -> None:
    check_zip(archive, "The Word file", _MAX_PARTS, _MAX_UNPACKED_BYTES)
    xml_bytes = 0
    for member in archive.infolist():
        # A part can have any name, so XML is known by its first character.
        content = read_member(archive, member).replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
        if content.startswith(b"<"):
            if (xml_bytes := xml_bytes + len(content)) > MAX_XML_BYTES:
                raise InputError(TOO_LARGE)
            if b"<!ENTITY" in content:
                raise InputError("The Word file declares XML entities, which Word itself never does.")
