from portal.core.admin import changes, sites, tasks, tokens
