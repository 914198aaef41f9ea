from leaderboard.published import import_published


def test_the_leaderboard_explains_published_derived_and_other_data(run, live_cast):
    sheet = b"system,cs_demo,en_demo,es_demo,he_demo,other data\nOld,10,20,30,40,Release 2"
    import_published(live_cast.dev, sheet, "t.csv", citation="A paper", actor=None)
    lines = run("leaderboard", "--phase", "dev").out.splitlines()
    assert lines[2].split()[1::3] == ["Old^~!", "25.00"]
    assert [line[0] for line in lines[3:]] == ["^", "~", "!"]
    assert lines[3].endswith("A paper") and lines[5].endswith("Release 2")
