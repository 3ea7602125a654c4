"""Sphinx's settings for the book, whose source folder is the whole checkout. tools/book.py builds it."""

project = html_title = "dtnotes"
root_doc = "README"
include_patterns = ["README*.md", "data/README.md", "docs/*.md", "docs/*.rst", "notebooks/**.ipynb"]
exclude_patterns = [".*", "**/.*", "build"]
extensions = ["myst_nb", "sphinx.ext.autodoc", "tools.book_pages"]

myst_enable_extensions = ["dollarmath", "html_image", "strikethrough"]
myst_dmath_double_inline = True
myst_heading_anchors = 4
smartquotes = False  # labels and command-line options are shown as typed

nb_execution_mode = "off"
nb_ipywidgets_js = {}
nb_render_markdown_format = "myst"

default_role = "literal"
autodoc_member_order = "bysource"
autodoc_typehints = "none"
toc_object_entries_show_parents = "hide"

mathjax_path = "mathjax/tex-svg-full.js"
# Its menu would fetch parts of MathJax that the book does not hold.
mathjax3_config = mathjax4_config = {"options": {"enableMenu": False}}

html_theme = "sphinx_book_theme"
html_theme_options = {"use_download_button": False, "use_fullscreen_button": False, "navbar_persistent": []}
html_static_path = ["_static"]
html_css_files = ["book.css"]
html_copy_source = False
html_show_copyright = False
author = ""
