from rest_framework.routers import SimpleRouter

from portal.core.api.changes import ChangeViewSet
from portal.core.api.sites import SiteViewSet, VOViewSet
from portal.core.api.tasks import ScheduleViewSet, TaskRunViewSet
from portal.core.api.tokens import TokenViewSet

router = SimpleRouter()
router.register("sites", SiteViewSet)
router.register("vos", VOViewSet)
router.register("task-runs", TaskRunViewSet)
router.register("schedules", ScheduleViewSet)
router.register("changes", ChangeViewSet)
router.register("tokens", TokenViewSet)

urlpatterns = router.urls
