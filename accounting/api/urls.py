from rest_framework.routers import SimpleRouter

from accounting.api import jobs, policies, sources, summaries

router = SimpleRouter()
router.register("log-sources", sources.LogSourceViewSet)
router.register("log-files", sources.LogFileViewSet)
router.register("rejected-records", sources.RejectedRecordViewSet)
router.register("jobs", jobs.JobViewSet)
router.register("ce-records", jobs.CeRecordViewSet)
router.register("batch-accounts", jobs.AccountViewSet)
router.register("grid-identities", jobs.IdentityViewSet)
router.register("summaries", summaries.SummaryViewSet)
router.register("benchmarks", policies.BenchmarkViewSet)
router.register("mapping-rules", policies.MappingRuleViewSet)
router.register("retention-periods", policies.RetentionViewSet)

urlpatterns = router.urls
