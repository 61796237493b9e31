from rest_framework.routers import SimpleRouter

from accounting.api import (
    erasures,
    files,
    forgetting,
    inventories,
    jobs,
    months,
    policies,
    publishing,
    reported,
    retention,
    shippers,
    shipping,
    sources,
    summaries,
    usage,
)

router = SimpleRouter()
router.register("log-sources", sources.LogSourceViewSet)
router.register("log-sources", inventories.InventoryViewSet, basename="inventory")
router.register("log-files", files.LogFileViewSet)
router.register("rejected-records", files.RejectedRecordViewSet)
router.register("forgotten-jobs", forgetting.ForgettingViewSet)
router.register("jobs", jobs.JobViewSet)
router.register("ce-records", jobs.CeRecordViewSet)
router.register("batch-accounts", jobs.AccountViewSet)
router.register("grid-identities", jobs.IdentityViewSet)
router.register("summaries", summaries.SummaryViewSet)
router.register("reported-summaries", reported.ReportedSummaryViewSet)
router.register("comparisons", reported.ComparisonViewSet, basename="comparison")
router.register("benchmarks", policies.BenchmarkViewSet)
router.register("mapping-rules", policies.MappingRuleViewSet)
router.register("power-ratings", policies.PowerRatingViewSet)
router.register("energy-factors", policies.EnergyFactorsViewSet)
router.register("erasures", erasures.ErasureViewSet)
router.register("retention-periods", retention.RetentionViewSet)
router.register("months", months.MonthViewSet)
router.register("publishing-settings", publishing.PublishingSettingsViewSet)
router.register("brokers", publishing.BrokerViewSet)
router.register("publications", publishing.PublicationViewSet)
router.register("outbox-messages", publishing.OutboxMessageViewSet)
router.register("daily-usage", usage.DailyUsageViewSet)
router.register("usage", usage.UsageViewSet, basename="usage")
router.register("submit-host-settings", publishing.SubmitHostSettingsViewSet)
router.register("shippers", shippers.ShipperViewSet)
router.register("shipping", shipping.ShippingViewSet, basename="shipping")

urlpatterns = router.urls
