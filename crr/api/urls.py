from django.urls import path
from rest_framework.routers import SimpleRouter

from crr.api.imports import ImportView
from crr.api.publications import PublicationViewSet, RevisionViewSet
from crr.api.resources import AccessPointViewSet, ResourceViewSet, ShareViewSet

router = SimpleRouter()
router.register("resources", ResourceViewSet)
router.register("shares", ShareViewSet)
router.register("access-points", AccessPointViewSet)
router.register("publications", PublicationViewSet, basename="crr-publication")
router.register("revisions", RevisionViewSet)

urlpatterns = [path("import/", ImportView.as_view(), name="crr-import"), *router.urls]
