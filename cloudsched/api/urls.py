from django.urls import path
from rest_framework.routers import SimpleRouter

from cloudsched.api import clouds, groups, imports, lives, polls, scheduler, views

router = SimpleRouter()
router.register("groups", groups.GroupViewSet, "cloud-group")
router.register("aliases", groups.AliasViewSet)
router.register("metadata-files", groups.MetadataFileViewSet)
router.register("job-rows", groups.JobRowViewSet)
router.register("clouds", clouds.CloudViewSet)
router.register("flavors", clouds.FlavorViewSet)
router.register("vms", clouds.VMViewSet)
router.register("vm-lives", lives.VMLifeViewSet)
router.register("vm-hours", lives.VMHoursViewSet)
router.register("polls", polls.PollViewSet)

urlpatterns = [
    *router.urls,
    *views.urlpatterns,
    path("import/", imports.ImportView.as_view(), name="cloud-import"),
    path("plan/", scheduler.PlanView.as_view(), name="cloud-plan"),
    path("cycle/", scheduler.CycleView.as_view(), name="cloud-cycle"),
    path("launch/", scheduler.LaunchView.as_view(), name="cloud-launch"),
    path("report/", scheduler.ReportView.as_view(), name="cloud-report"),
]
