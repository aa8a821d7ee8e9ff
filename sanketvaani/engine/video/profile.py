"""The video format that all of a site's clips share, so that their packets can be spliced."""

from dataclasses import dataclass

from sanketvaani.storage.hashing import stored_as
from sanketvaani.storage.store import compute_fingerprint

PRESET = "veryfast"
# stitchable makes the stream's headers independent of its content.
X264_PARAMS = (
    "stitchable=1:bframes=0:keyint=infinite:scenecut=0:weightp=0:"
    "colorprim=bt709:transfer=bt709:colormatrix=bt709"
)
_VERSION_1_ENCODER_HASH = "2aff0de5ef84beaf77528aafc92e7165af68d22d"


@stored_as("Rendition", "name", "width", "height", "crf")
@dataclass(frozen=True)
class Rendition:
    """An output size and its x264 constant rate factor."""

    name: str
    width: int
    height: int
    crf: int


@stored_as("Profile", "fps", "renditions", "backdrop")
@dataclass(frozen=True)
class Profile:
    """The frame rate, the renditions (largest first) and the RGB backdrop colour of a site's video."""

    fps: int = 25
    renditions: tuple[Rendition, ...] = (Rendition("full", 960, 720, 23), Rendition("low", 480, 360, 27))
    # A mid tone: hands of any colour stand out from it, and it is not far from a white or a grey studio.
    backdrop: tuple[int, int, int] = (182, 196, 194)

    @property
    def full(self) -> Rendition:
        return self.renditions[0]


def get_format_inputs(profile: Profile) -> tuple[object, ...]:
    """Return the hash inputs that decide whether packets can be spliced: profile and encoder settings.

    Format version 1 hashed the profile alone, so its encoder settings are the implied default.
    """
    return (
        (profile,)
        if compute_fingerprint(PRESET, X264_PARAMS) == _VERSION_1_ENCODER_HASH
        else (profile, PRESET, X264_PARAMS)
    )
