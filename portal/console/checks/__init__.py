"""What looks for findings: a module for each subject, which `registry` lists."""
