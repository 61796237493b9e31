from portal import old_paths

old_paths.install()
