"""One small client per outside system. None of them imports Django.

Their libraries are slow to import, so nothing that `django.setup()` loads may import them.
"""
