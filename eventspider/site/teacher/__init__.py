"""A teacher: a language model whose answers about a few pages of each site become examples.

The one entry point works on a store, so it is in `eventspider.asking`:

    config = TeacherConfig.from_settings(os.environ)    # early: it raises for a bad setting; None if no teacher is set
    ...                                                 # store the pages
    counts = ask_teacher(store, sites, options, config) # also without a config, to drop outdated examples
    store.consolidate()
"""

from eventspider.site.teacher.config import TeacherConfig

__all__ = ["TeacherConfig"]
