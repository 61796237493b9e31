from rest_framework.routers import SimpleRouter

from portal.console.api.federations import FederationOverviewViewSet
from portal.console.api.findings import FindingViewSet
from portal.console.api.links import CloudLinkViewSet, SourceLinkViewSet
from portal.console.api.proposals import ProposalViewSet
from portal.console.api.users import RoleViewSet, UserViewSet

router = SimpleRouter()
router.register("findings", FindingViewSet)
router.register("source-links", SourceLinkViewSet)
router.register("cloud-links", CloudLinkViewSet)
router.register("sites", ProposalViewSet, basename="proposal")
router.register("users", UserViewSet)
router.register("roles", RoleViewSet)
router.register("federations", FederationOverviewViewSet, basename="federation")

urlpatterns = router.urls
