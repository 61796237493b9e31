from portal.federations.models.collected import CollectedCrr, CollectedUsage, CollectedWork
from portal.federations.models.federations import Federation
from portal.federations.models.members import CollectedSite, Membership
from portal.federations.models.pledges import FederationPledge, Pledge
