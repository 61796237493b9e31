from crr.models.parts import AccessPoint, Part, Share
from crr.models.publications import Publication, Revision
from crr.models.resources import Resource

__all__ = ["AccessPoint", "Part", "Publication", "Resource", "Revision", "Share"]
