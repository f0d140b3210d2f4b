"""The brief and the explorer's controls in Chromium, offline, against analysis.json."""

import json
import re
from pathlib import Path

import pytest
from matplotlib.figure import Figure
from pqv2x.experiment.sweep import write_report
from report_folders import fading, write_comparison, write_folder

TRACKED = {
    ("ecdsa", None, None): [0.99, 0.96, 0.92],
    ("pqc", "Falcon-512", "OV-Is"): [0.96, 0.7],
    ("stride", None, "OV-Is"): [0.99, 0.96, 0.915],
}
MARKUP = "<script>x</script> @{x} $x$ $$x$$ <i>"
TITLE, CASE, SCHEME = (f"{kind} {MARKUP}" for kind in ("title", "case", "scheme"))
MAP = f"map {MARKUP}".replace("/", "")  # a file's name has no slash
DENSITIES = (20, 100, 300)

# Where the first mark that can be hovered over lies, in the first plot of a figure.
FIRST_MARK = """figure => {
  const view = Bokeh.index.roots.find((each) => figure.contains(each.el));
  const [renderer] = view.model.toolbar.tools[0].renderers, cell = (name) => renderer.data_source.get_column(name)?.[0];
  const x = cell("x") ?? (cell("left") + cell("right")) / 2, y = cell("mean") ?? cell("y");
  view.el.scrollIntoView({ block: "center" });
  const box = view.el.getBoundingClientRect();
  return [box.x + view.frame.x_scale.compute(x), box.y + view.frame.y_scale.compute(y)];
}"""  # noqa: E501
DRAWN = """figure => Bokeh.index.roots.filter((each) => figure.contains(each.el)).flatMap((view) =>
  view.model.toolbar.tools[0].renderers.map((each) =>
    [each.glyph.fill_color.value, [...each.data_source.get_column("mean")]]))"""


def reported(folder):
    """Without the PDF files, which take most of a report's time and are tested elsewhere."""
    save = Figure.savefig

    def svg_only(figure, file, **options):
        return Path(file).touch() if options["format"] != "svg" else save(figure, file, **options)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Figure, "savefig", svg_only)
        write_report(folder)
    return folder


def stored(folder):
    return json.loads((folder / "analysis.json").read_text())


@pytest.fixture(scope="module")
def comparison(tmp_path_factory):
    return reported(write_comparison(tmp_path_factory.mktemp("comparison") / "out", TRACKED))


@pytest.fixture(scope="module")
def crowded(tmp_path_factory):
    """A density sweep of more schemes than the brief holds, with long names that have markup."""
    schemes = ["ecdsa", *(f"{SCHEME} {number} {'long ' * 20}".strip() for number in range(7))]
    places = [
        (scenario, count) for scenario in ("highway", f"{MAP}.sumocfg") for count in DENSITIES
    ]
    runs = [
        fading(
            {"security.scheme": scheme, "scenario": scenario, "traffic.vehicles": count},
            1 - count / (2000 - 100 * number),
            message_bytes=300.0,
        )
        for number, scheme in enumerate(schemes)
        for scenario, count in places
    ]
    names = {f"run{len(places) + number}": CASE for number in range(len(places))}
    folder = tmp_path_factory.mktemp("crowded") / "out"
    return reported(write_folder(folder, runs, title=TITLE, case_names=names))


def drawn(page):
    page.wait_for_selector("#explore[aria-busy=false]")
    return page


def explored(page):
    page.click("#explore > summary")
    return drawn(page)


def slide(page, name, values, value):
    page.locator(f"#target [name={name}]").fill(str(values.index(value)))
    return drawn(page)


def cells(page, table):
    rows = page.locator(f"{table} tbody tr")
    return rows.evaluate_all("all => all.map(row => [...row.cells].map(cell => cell.textContent))")


def hover(page, figure):
    page.mouse.move(*page.locator(figure).evaluate(FIRST_MARK))
    return page.locator(".tip").first.inner_text()


def shares_within(analysis, range_m):
    """By scheme, along the levels, each in the kind of trust that it claims."""
    shares = {
        (each["configuration"], each["measure"].endswith("quantum_safe")): 100 * each["mean"]
        for each in analysis["by_range"]["shares"]
        if each["range"] == range_m
    }
    points = [p for p in analysis["layout"]["points"] if p["configuration"] is not None]
    return [
        [shares[p["configuration"], scheme["is_quantum_safe"]] for p in points if p["scheme"] == n]
        for n, scheme in enumerate(analysis["layout"]["schemes"])
    ]


def test_the_first_screen_is_the_whole_brief_and_the_rest_is_folded(comparison, open_alone):
    page = open_alone(comparison)
    box = page.locator("#brief").bounding_box()
    assert box["y"] + box["height"] < 900 and page.locator("details[open]").count() == 0
    assert not re.search(r"[†*=]|\w\.[a-z_]{2}|\w_\w", page.locator("#brief").inner_text())
    tiles = page.locator(".tile").all_inner_texts()
    outcomes = stored(comparison)["today"]["outcomes"]
    assert len(tiles) == len(outcomes) == 9
    for tile, outcome in list(zip(tiles, outcomes, strict=True))[3:]:
        judged = [each for each in outcome["differences"] if each["measure"] in outcome["judged"]]
        assert tile.startswith(outcome["verdict"] or "not run")
        assert re.findall(r"[\d.]+", tile) == [f"{100 * e['value']['mean']:.1f}" for e in judged]
    sizes = [row[1].split() for row in cells(page, ".cost")[1:]]
    assert sizes == [["300"], ["600", "×2.0"], ["900", "×3.0"]]
    assert [each["times_today"].get("message_bytes") for each in stored(comparison)["costs"]] == [
        None,
        2,
        3,
    ]


@pytest.mark.parametrize("name", ["comparison", "crowded"])
def test_the_brief_prints_as_one_page_and_fits_a_phone(name, request, open_alone):
    page = open_alone(request.getfixturevalue(name))

    def pages(paper):
        return len(re.findall(rb"/Type\s*/Page\b", page.pdf(format=paper)))

    assert (pages("A4"), pages("Letter")) == (1, 1)
    page.click("#security > summary")
    assert pages("A4") > 1
    page.set_viewport_size({"width": 390, "height": 800})
    assert explored(page).evaluate("document.documentElement.scrollWidth") <= 390


def test_the_range_and_the_target_move_over_the_stored_runs(comparison, open_alone):
    page, analysis = explored(open_alone(comparison)), stored(comparison)
    ranges, targets = (analysis["by_range"][each] for each in ("ranges", "targets"))
    for range_m, target, meeting in [
        (300, 0.95, ["free, busy", "free", "free, busy"]),
        (300, 0.98, ["free", "nowhere", "free"]),
        (200, 0.97, ["free, busy", "free", "free, busy"]),
        (150, 0.99, ["everywhere"] * 3),
    ]:
        slide(slide(page, "range", ranges, range_m), "target", targets, target)
        expected = shares_within(analysis, range_m)
        lines = [means for _, means in page.locator("#target").evaluate(DRAWN)]
        assert lines == [pytest.approx(each, abs=0.001) for each in expected]
        _, met, lowest = zip(*cells(page, "#target .summary"), strict=True)
        assert list(met) == meeting
        assert [each.split("%")[0] for each in lowest] == [f"{min(e):.1f}" for e in expected]
    assert shares_within(analysis, 200)[1] == pytest.approx([98, 85])


def test_a_reader_picks_schemes_states_and_measures_and_hovers(comparison, open_alone):
    page, analysis = explored(open_alone(comparison)), stored(comparison)
    page.select_option("#figure", "awareness-channel")
    page.locator("#schemes").get_by_label("ECDSA").uncheck()
    page.locator("#levels").get_by_label("free").uncheck()
    busy = {
        each["configuration"]: 100 * each["statistics"]["cbr"]["mean"]
        for each in analysis["configurations"]
    }
    points = [p for p in analysis["layout"]["points"] if p["scheme"] and p["level"]]
    expected = [busy[p["configuration"]] for p in points if p["configuration"] is not None]
    lines = drawn(page).locator("#awareness-channel").evaluate(DRAWN)
    assert [mean for _, means in lines for mean in means] == pytest.approx(expected)
    assert len(cells(page, "#target .numbers")) == len(expected) == 3
    tip = hover(page, "#awareness-channel")
    assert "Falcon-512" in tip and "busy traffic" in tip and f"{expected[0]:.1f}%" in tip
    # A scheme keeps the brief's colour, whichever others are picked.
    colour = "dot => getComputedStyle(dot).getPropertyValue('--scheme')"
    in_brief = [each.evaluate(colour) for each in page.locator(".tiles .named").all()]
    assert [each for each, _ in lines] == in_brief[1:] and len(set(in_brief)) == 3


def test_every_figure_is_drawn_even_with_nothing_picked(comparison, open_alone):
    page = explored(open_alone(comparison))
    for state in ("free", "full"):
        page.locator("#levels").get_by_label(state).uncheck()
    names = page.locator("#figures > :has(.drawn)").evaluate_all("all => all.map(e => e.id)")
    for name in names:
        page.select_option("#figure", name)
        assert drawn(page).locator(f"#{name} canvas").count() > 0, name
    page.locator("#levels").get_by_label("busy").uncheck()
    for name in ("awareness-outcomes", "awareness-tracking", "awareness-delivery-by-distance"):
        page.select_option("#figure", name)
        assert drawn(page).locator(f"#{name} canvas, #target canvas").count() == 0


def test_the_capacity_follows_the_target(crowded, open_alone):
    page, analysis = explored(open_alone(crowded)), stored(crowded)
    series = analysis["series"][0]["id"]
    for target, vehicles in [(0.95, 100), (0.9, 200)]:
        slide(page, "target", analysis["by_range"]["targets"], target)
        [found] = (
            each["value"]
            for each in analysis["by_range"]["capacities"]
            if (each["series"], each["range"], each["target"]) == (series, 300, target)
        )
        shown = cells(page, "#target .summary")[0][-1].split()[0]
        assert float(shown) == pytest.approx(found) == vehicles


def test_names_with_markup_stay_text_everywhere(crowded, open_alone):
    page = explored(open_alone(crowded))
    assert page.locator("h1").text_content() == TITLE and page.title().startswith(TITLE)
    for part in ("#brief figure", ".picks", "#target .drawn"):
        assert all(name in page.locator(part).text_content() for name in (CASE, SCHEME))
    assert MAP in page.locator("#conditions").text_content()
    page.locator("#schemes").get_by_label("ECDSA").uncheck()
    page.locator("#conditions").get_by_label("highway").uncheck()
    assert CASE in drawn(page).locator("#target .key").text_content()
    for figure in ("#target", "#awareness-outcomes"):
        page.mouse.move(0, 0)
        tip = hover(page, figure)
        assert CASE in tip and MAP in tip
    assert page.locator("i:not(.track > i), script:text-is('x')").count() == 0


def test_a_folder_without_tracking_by_distance_says_why_its_range_is_fixed(tmp_path, open_alone):
    run = fading({}, 0.9)
    for band in run.tables["delivery"]:
        band |= dict.fromkeys(("pair_time", "tracked_time", "tracked_time_quantum_safe"))
    page = explored(open_alone(reported(write_folder(tmp_path / "out", [run]))))
    assert page.locator("#no-bands").is_visible() and page.locator("[name=range]").is_disabled()
    assert cells(page, "#target .summary")[0][1:] == ["no", "90.0% (50)"]
