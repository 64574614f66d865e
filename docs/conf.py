"""Settings for `sphinx-build docs build/manual`, which makes the manual into a site."""

from importlib.metadata import version as installed_version

project = "statesearch"
release = installed_version(project)
extensions = ["myst_parser", "sphinx.ext.autodoc"]
html_theme = "furo"
html_show_copyright = False
myst_heading_anchors = 3

# Docstrings put code in single backticks, as Markdown does.
default_role = "literal"
autodoc_typehints = "none"
autodoc_member_order = "bysource"
autodoc_inherit_docstrings = False
