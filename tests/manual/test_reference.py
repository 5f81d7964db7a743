"""The generated pages of the reference agree with the source."""

from docs.generate import NOTICE, REFERENCE, all_pages


def test_the_generated_pages_are_up_to_date():
    texts = {path: path.read_text("utf-8") for path in REFERENCE.glob("*.md")}
    stored = {path: text for path, text in texts.items() if text.startswith(NOTICE)}
    assert stored == all_pages(), "Run `make reference`."
