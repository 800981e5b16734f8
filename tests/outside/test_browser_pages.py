"""Every kind of page is accessible, fits a phone, and keeps to its own origin and its content security policy."""

import pytest
from playwright.sync_api import expect

from browser import DESKTOP, PHONE, Tab
from browser_site import ACCENTS
from programs import Project, free_port, program, run

pytest_plugins = ["browser", "browser_site"]

PLUMBER = "green-valley-plumbing"
BACKGROUNDS = {"light": "rgb(247, 246, 243)", "dark": "rgb(21, 24, 27)"}
OTHERS = ["cafe-etoile", "dune-software", "every-key", "hidden-location", "name-only", "luna", "luna-austin/es"]

each_scheme = pytest.mark.parametrize("scheme", BACKGROUNDS)


def assert_sound(tab: Tab, url: str, scheme: str) -> None:
    # A style that the policy refused would leave a bare page, which passes everything below.
    expect(tab.page.locator("body")).to_have_css("background-color", BACKGROUNDS[scheme])
    assert (tab.origins(), tab.policy_violations) == ({url}, [])
    for summary in tab.page.locator("details:not([open]) > summary").element_handles():
        summary.click()
    # One size for each scheme covers both layouts and both palettes in half the runs.
    tab.page.set_viewport_size(PHONE if scheme == "dark" else DESKTOP)
    assert tab.axe_violations() == {}
    tab.page.set_viewport_size(PHONE)
    assert tab.sideways_scroll() == 0


@each_scheme
@pytest.mark.parametrize("slug", [PLUMBER, "arabic", "long-words", *ACCENTS])
def test_a_page_its_error_and_its_confirmation(shops, new_tab, slug, scheme):
    tab = new_tab(color_scheme=scheme)
    tab.open(f"{shops.url}/{slug}/")
    assert_sound(tab, shops.url, scheme)
    for phone, status in [("12", 400), ("+1 512 555 0100", 200)]:
        tab.fill("submit_inquiry", {"name": "Ann", "message": "Are you open today?", "phone": phone})
        assert tab.send("submit_inquiry").status == status
        assert_sound(tab, shops.url, scheme)


@each_scheme
@pytest.mark.parametrize(
    "path",
    [*(f"{slug}/" for slug in OTHERS), f"{PLUMBER}/setup.html", "arabic/setup.html", "yellow/setup.html"],
)
def test_other_pages(shops, new_tab, path, scheme):
    tab = new_tab(color_scheme=scheme)
    tab.open(f"{shops.url}/{path}")
    assert_sound(tab, shops.url, scheme)


@each_scheme
def test_the_index_of_the_samples(runtime, new_tab, scheme):
    tab = new_tab(color_scheme=scheme)
    tab.open(runtime.url)
    assert_sound(tab, runtime.url, scheme)


@each_scheme
def test_a_long_index_leads_to_a_business_on_its_second_page(shops, new_tab, scheme):
    tab = new_tab(color_scheme=scheme)
    tab.open(shops.url)
    expect(tab.page.get_by_role("listitem")).to_have_count(200)
    assert_sound(tab, shops.url, scheme)
    second = tab.page.get_by_role("navigation").get_by_role("link").last
    expect(tab.page.locator("a[rel=next]")).to_have_attribute("href", second.get_attribute("href"))
    second.click()
    tab.page.wait_for_url(f"{shops.url}/directory-2.html")
    assert_sound(tab, shops.url, scheme)
    tab.page.get_by_role("link", name="Yellow Plumbing", exact=True).click()
    expect(tab.page.locator("h1")).to_have_text("Yellow Plumbing")


def test_the_index_finds_a_business_on_any_of_its_pages(shops, new_tab):
    tab = new_tab()
    tab.open(shops.url)
    box, cards = tab.page.get_by_role("searchbox"), tab.page.get_by_role("listitem")
    for typed, names in [
        ("yellow PLUMB", ["Yellow Plumbing"]),
        ("cafe etoile", ["Café de l'Étoile"]),
        ("zeppelin", []),
    ]:
        box.fill(typed)
        expect(cards.get_by_role("link")).to_have_text(names)
        expect(tab.page.get_by_role("status")).to_have_text(f"Found: {len(names)}")
    box.fill("")
    expect(cards).to_have_count(200)
    assert_sound(tab, shops.url, "light")

    plain = new_tab(java_script_enabled=False)
    plain.open(shops.url)
    expect(plain.page.get_by_role("searchbox")).to_have_count(0)


def test_a_customer_goes_from_a_brand_to_a_branch_in_their_language(shops, new_tab):
    tab = new_tab(viewport=PHONE, java_script_enabled=False)
    tab.open(f"{shops.url}/luna/")
    tab.page.get_by_role("link", name="Español").click()
    tab.page.get_by_role("link", name="Luna Barbers El Paso").click()
    tab.fill("submit_inquiry", {"name": "Ana", "message": "¿Abren hoy?", "phone": "+1 915 555 0100"})
    tab.send("submit_inquiry")
    expect(tab.page.locator("h1")).to_have_text("Gracias")
    tab.page.get_by_role("link", name="Luna Barbers El Paso").click()
    assert tab.page.url == f"{shops.url}/luna-el-paso/es/"


@pytest.mark.parametrize("slug", [PLUMBER, "arabic", "long-words"])
def test_a_report_loads_nothing_and_prints_on_one_page(shops, new_tab, tmp_path, slug):
    where = ["--root", shops.log.parent, "--store", shops.store]
    run(program("shopsign"), "report", slug, *where, "--out", tmp_path / "report.html")
    tab = new_tab(viewport=PHONE)
    tab.open((tmp_path / "report.html").as_uri())
    assert (tab.origins(), tab.policy_violations, tab.axe_violations()) == ({"file://"}, [], {})
    assert tab.sideways_scroll() == 0
    assert b"/Count 1\n" in tab.page.pdf(format="Letter")


def test_the_accent_and_the_logo_are_shown(shops, new_tab):
    tab = new_tab()
    tab.open(f"{shops.url}/{PLUMBER}/")
    expect(tab.page.get_by_role("banner")).to_have_css("background-color", "rgb(29, 107, 69)")
    assert tab.page.locator("img").evaluate("logo => logo.naturalWidth") > 0


@pytest.mark.parametrize(("slug", "hours_on_the_left"), [(PLUMBER, False), ("arabic", True)])
def test_the_layout_follows_the_direction_of_the_language(shops, new_tab, slug, hours_on_the_left):
    tab = new_tab()
    tab.open(f"{shops.url}/{slug}/")
    hours, services = (tab.page.locator(part).first.bounding_box() for part in (".rows", ".service"))
    assert (hours["x"] < services["x"]) == hours_on_the_left


def test_the_checks_notice_a_broken_theme(tmp_path, new_tab):
    port, other_port = free_port(), free_port()
    project = Project(tmp_path, {"ace": "name: Ace\n"})
    project.write("themes/default/style.css", "h1 { width: 500px; color: #ddd; }")
    project.write("themes/default/details.html", f'<input><img src="http://127.0.0.1:{other_port}/a.png">')
    project.build(f"http://127.0.0.1:{port}")
    with project.serve(port=port) as running:
        tab = new_tab(viewport=PHONE)
        tab.open(f"{running.url}/ace/")
        assert tab.origins() == {running.url, f"http://127.0.0.1:{other_port}"}
        assert any("img-src" in violation for violation in tab.policy_violations)
        assert tab.axe_violations().keys() >= {"color-contrast", "image-alt", "label"}
        assert tab.sideways_scroll() > 0
