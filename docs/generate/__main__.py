"""Write the generated reference pages: python -m docs.generate"""

from docs.generate import all_pages

for path, text in all_pages().items():
    path.write_text(text, "utf-8", newline="\n")
