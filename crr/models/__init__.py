from crr.models.parts import AccessPoint, Share
from crr.models.publications import Publication, Revision
from crr.models.resources import Resource
