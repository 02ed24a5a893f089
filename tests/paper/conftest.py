"""Small papers, written for these tests."""

import pytest

import symbounds as sb
from symbounds.paper import audit as auditing
from symbounds.paper.judge import judge


@pytest.fixture
def audited(tmp_path, monkeypatch):
    """Audit a text with its other files. The steps are judged in this process, which is quicker."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(
        auditing, "judged", lambda questions, _: ((q, [*judge(q, None)][-1]) for q in questions)
    )

    def run(text, files=(), name="paper.tex", **options):
        for file, contents in {name: text, **dict(files)}.items():
            (tmp_path / file).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / file).write_bytes(contents if isinstance(contents, bytes) else contents.encode())
        return sb.audit(name, **options)

    return run


@pytest.fixture
def last(audited):
    """The finding on the last relation of a text."""
    return lambda text, **options: audited(text, **options).findings[-1]
