from portal.console.admin import federations, findings, links, proposals, users
