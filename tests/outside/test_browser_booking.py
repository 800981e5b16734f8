"""A customer books, moves and cancels in Chromium: on a phone, with no script, and in three languages."""

from itertools import count

import pytest
from playwright.sync_api import expect

from browser import PHONE, Tab
from test_browser_pages import assert_sound, each_scheme

pytest_plugins = ["browser", "browser_site"]

# The service, what is picked before the day, and a word of the outcome.
ERRANDS = {
    "fern-hair": ("Haircut", ["Jo"], "Haircut with Jo"),
    "gasthaus-linde": ("Abendessen", ["4"], "Abendessen für 4"),
    "still-point-yoga": ("Morning flow", ["2"], "Morning flow with Asha for 2"),
    "arabic": ("ضيافة المناسبات", ["كريم"], "مع كريم"),
}
customers = count(1)


@pytest.fixture
def new_customer(new_tab):
    """Each comes from an address of their own, since one may hold only a few bookings."""

    def new(**options) -> Tab:
        return new_tab(extra_http_headers={"X-Forwarded-For": f"192.0.2.{next(customers)}"}, **options)

    return new


def go(tab: Tab, control) -> int:
    with tab.page.expect_navigation() as navigation:
        control.click()
    return navigation.value.status


def pick_time(tab: Tab, day: int) -> str:
    """Takes a day's first time. Days are counted from the first that has one."""
    go(tab, tab.page.locator("#day a").nth(day))
    radio = tab.page.get_by_role("radio").first
    radio.check()
    return radio.input_value()


def reach_the_form(tab: Tab, url: str, slug: str) -> str:
    service, choices, _ = ERRANDS[slug]
    tab.open(f"{url}/{slug}/")
    tab.fill("find_booking_time", {"service": service})
    tab.send("find_booking_time")
    for choice in choices:
        go(tab, tab.page.get_by_role("link", name=choice, exact=True))
    # Far enough ahead that it can still be changed.
    start = pick_time(tab, 3)
    tab.fill("request_booking", {"name": "Ann", "phone": f"+44 20 7946 {next(customers):04}"})
    return start


@pytest.mark.parametrize("slug", ERRANDS)
def test_booking_moving_and_cancelling_need_no_script(shops, new_customer, slug):
    def stored() -> dict:
        [lead] = [lead for lead in shops.leads() if lead["lead_id"] in main.inner_text()]
        return lead["fields"]

    tab = new_customer(java_script_enabled=False, viewport=PHONE)
    main, start = tab.page.get_by_role("main"), reach_the_form(tab, shops.url, slug)
    assert tab.send("request_booking").status == 200
    expect(main).to_contain_text(ERRANDS[slug][2])
    assert stored()["start"] == start
    thanks, leads = tab.page.url, len(shops.leads())

    go(tab, main.locator(".next a"))
    later = pick_time(tab, 5)
    assert go(tab, main.get_by_role("button")) == 200
    assert stored()["start"] == later != start
    expect(main).to_contain_text(ERRANDS[slug][2])

    main.locator("summary").click()
    assert go(tab, main.get_by_role("button")) == 200
    tab.open(thanks)
    expect(main.locator("summary")).to_have_count(0)
    assert len(shops.leads()) == leads

    with tab.page.expect_request(f"{shops.url}/{slug}/") as back:
        main.locator(".back a").click()
    assert "referer" not in back.value.all_headers()


@each_scheme
@pytest.mark.parametrize("slug", ERRANDS)
def test_each_page_is_sound(shops, new_customer, slug, scheme):
    tab = new_customer(color_scheme=scheme)
    reach_the_form(tab, shops.url, slug)
    assert_sound(tab, shops.url, scheme)
    tab.send("request_booking")
    assert_sound(tab, shops.url, scheme)
    go(tab, tab.page.locator(".next a"))
    assert_sound(tab, shops.url, scheme)
    for path in (f"{slug}/nothing", "nobody/"):
        assert tab.page.goto(f"{shops.url}/{path}").status == 404
        assert_sound(tab, shops.url, scheme)


def test_whoever_comes_second_keeps_what_they_typed(shops, new_customer):
    first, second = new_customer(), new_customer()
    assert reach_the_form(first, shops.url, "fern-hair") == reach_the_form(second, shops.url, "fern-hair")
    second.fill("request_booking", {"notes": "A fringe, please"})
    assert [tab.send("request_booking").status for tab in (first, second)] == [200, 409]
    assert_sound(second, shops.url, "light")
    second.page.get_by_role("radio").first.check()
    assert second.send("request_booking").status == 200
    assert [lead for lead in shops.leads() if lead["fields"].get("notes") == "A fringe, please"] != []


def test_a_keyboard_alone_books_a_table(shops, new_customer):
    tab = new_customer(java_script_enabled=False)
    page = tab.page

    def tab_to(control) -> None:
        for _ in range(40):
            page.keyboard.press("Tab")
            if control.and_(page.locator(":focus")).count():
                return
        pytest.fail("it cannot be reached")

    def enter() -> None:
        with page.expect_navigation():
            page.keyboard.press("Enter")

    tab.open(f"{shops.url}/gasthaus-linde/api/leads/request_booking")
    for link in (page.get_by_role("link", name="6", exact=True), page.locator("#day a").nth(2)):
        tab_to(link)
        enter()
    tab_to(page.get_by_role("radio").first)
    page.keyboard.press("ArrowRight")
    page.keyboard.press("Tab")
    page.keyboard.type("Bea")
    page.keyboard.press("Tab")
    page.keyboard.type("bea@customer.example")
    enter()
    expect(page.get_by_role("main")).to_contain_text("Abendessen für 6")
    expect(page.get_by_role("main")).to_contain_text("17:30")
