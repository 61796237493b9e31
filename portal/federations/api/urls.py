from rest_framework.routers import SimpleRouter

from portal.federations.api.federations import (
    CollectedSiteViewSet,
    FederationViewSet,
    MembershipViewSet,
)
from portal.federations.api.pledges import FederationPledgeViewSet, PledgeViewSet

router = SimpleRouter()
router.register("pledges", PledgeViewSet)
router.register("federations", FederationViewSet)
router.register("federation-memberships", MembershipViewSet)
router.register("federation-pledges", FederationPledgeViewSet)
router.register("collected-sites", CollectedSiteViewSet)

urlpatterns = router.urls
