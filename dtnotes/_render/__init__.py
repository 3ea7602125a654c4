"""Steps as text, Markdown, LaTeX and HTML, and trees as pictures. Only this package escapes text."""
