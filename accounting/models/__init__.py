from accounting.models.broker import Broker
from accounting.models.clocks import ClockOffset
from accounting.models.corrections import Forgetting, FrozenShare, Placement
from accounting.models.energy import EnergyFactors, PowerRating
from accounting.models.erasures import Erasure, FrozenNames
from accounting.models.files import LogFile, RejectedRecord
from accounting.models.inventories import Inventory
from accounting.models.job_records import job_record
from accounting.models.jobs import Account, CeRecord, Identity, Job, jobs_between
from accounting.models.late import LateRecord
from accounting.models.months import Month
from accounting.models.policies import ATTRIBUTION_ROWS, Benchmark, MappingRule, attribution_for
from accounting.models.publishing import (
    OutboxMessage,
    Publication,
    PublishingSettings,
    Review,
    SubmitHostSettings,
)
from accounting.models.reported import ReportedSummary
from accounting.models.retention import Retention
from accounting.models.sent_jobs import HeldMonth, SentJobs
from accounting.models.sheets import StoredSheet
from accounting.models.shippers import Shipper
from accounting.models.sources import LogSource, log_folders
from accounting.models.summaries import DailyUsage, Summary
from accounting.models.uploads import Upload
