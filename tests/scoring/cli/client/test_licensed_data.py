from tests.callers import offer


def test_the_client_says_what_to_do_and_accepts_the_terms_it_showed(run, live_cast, tmp_path, monkeypatch):
    task, phase, command = live_cast.task, live_cast.dev, ("download", "--task", "demo", "--phase", "dev")
    task.terms, phase.data_access = "Research only.\nCite the data.", "participants"
    task.save()
    phase.save()
    phase.datasets.update(licence="CC BY-NC 4.0")
    offer(phase, "input", b"words")
    told = run(*command, "--list")
    assert told.status == 1 and "input" in told.out
    assert all(part in told.err for part in ("CC BY-NC 4.0", "only.\nCite the data.", "--accept-terms 1"))

    task.terms = "Other."
    task.save()
    assert "Nothing was accepted" in run(*command, "--accept-terms", 1).err
    assert not (tmp_path / "demo-dev").exists()
    assert run(*command, "--accept-terms", 2).status == 0
    assert (tmp_path / "demo-dev" / "a.zip").read_bytes() == b"words"

    monkeypatch.delenv("COREFBOARD_TOKEN")
    for more in ((), ("--accept-terms", 2)):
        assert "run: corefboard login http" in run(*command, *more).err
