from tests.support.sandbox import run_script


async def test_the_last_saved_figure_is_judged_else_the_last_open():
    titled = """
        plt.figure()
        plt.plot([1, 2])
        plt.title({!r})
    """
    saved = await run_script(titled.format("saved"), "plt.savefig('a.pdf')", titled.format("open"))
    unsaved = await run_script(titled.format("first"), titled.format("last"))
    assert [each.shot.scene.panels[0].title for each in (saved, unsaved)] == ["saved", "last"]
