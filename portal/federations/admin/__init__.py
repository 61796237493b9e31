from portal.federations.admin import collected, pledges
