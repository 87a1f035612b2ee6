def test_chat_keeps_the_first_picture_and_survives_a_slip(cli, seeing, red):
    server = seeing("Red.", "The same.")
    done = cli("chat", red, input="What is this?\nAnd <img gone.png>?\nAnd <img red.png>?\nexit\n")
    assert done.stdout.split() == ["Red.", "The", "same."]
    assert "gone.png" in done.stderr
    assert [len(request.pictures) for request in server.requests] == [1, 2]
    assert "gone" not in server.requests[1].text


def test_describers_take_turns_and_all_get_the_pixels(cli, seeing, red):
    server = seeing("Embers.", "A red oblong.", "Red. Disagreements: none.")
    done = cli("describe", red, red, "--summary")
    assert done.stdout.split("\n\n")[:3] == [
        "poetic: Embers.",
        "factual: A red oblong.",
        "summary: Red. Disagreements: none.",
    ]
    assert [len(request.pictures) for request in server.requests] == [2, 2, 2]
    assert "poetic: Embers." in server.requests[1].text


def test_review_prints_the_verdict(cli, seeing, red):
    seeing("Looks good. NO_ISSUES", "It has no title.")
    assert [(done.returncode, done.stdout) for done in (cli("review", red), cli("review", red, "a chart"))] == [
        (0, "NO_ISSUES\n"),
        (1, "It has no title.\n"),
    ]
