from rest_framework.routers import SimpleRouter

from accounting.api import jobs, months, policies, publishing, sources, summaries, usage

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
router.register("months", months.MonthViewSet)
router.register("publishing-settings", publishing.PublishingSettingsViewSet)
router.register("brokers", publishing.BrokerViewSet)
router.register("publications", publishing.PublicationViewSet)
router.register("outbox-messages", publishing.OutboxMessageViewSet)
router.register("daily-usage", usage.DailyUsageViewSet)
router.register("usage", usage.UsageViewSet, basename="usage")

urlpatterns = router.urls
